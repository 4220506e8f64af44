//! Every sound, as a recipe of noise and oscillators.

use fundsp::prelude32::*;

/// A mono generator.
pub type Unit = Box<dyn AudioUnit>;

pub struct Recipe {
    pub name: &'static str,
    /// None for a loop.
    pub seconds: Option<f32>,
    /// It is given the sound's intensity, from 0 to 1, which may change while it plays.
    pub make: fn(&Shared) -> Unit,
}

const fn looping(name: &'static str, make: fn(&Shared) -> Unit) -> Recipe {
    Recipe { name, seconds: None, make }
}

const fn once(name: &'static str, seconds: f32, make: fn(&Shared) -> Unit) -> Recipe {
    Recipe { name, seconds: Some(seconds), make }
}

static RECIPES: &[Recipe] = &[
    // Faults are louder and less even than machines that are well.
    looping("hiss", |_| rush(2200.0, 0.4, |t| 0.9 + 0.2 * spline_noise(1, t * 6.0))),
    looping("crackle", |_| {
        both(
            rush(1800.0, 0.6, |t| 0.9 * bursts(t, 45.0, 0.3)),
            drone(100.0, 900.0, |t| 0.15 * bursts(t, 5.0, 0.5)),
        )
    }),
    looping("water", |_| rush(650.0, 1.5, |t| 0.45 + 0.3 * spline_noise(2, t * 11.0))),
    looping("hum", |_| drone(100.0, 260.0, |_| 0.08)),
    looping("buzz", |_| drone(120.0, 1500.0, |_| 0.05)),
    looping("core", |_| {
        both(drone(41.0, 190.0, |t| 0.25 + 0.1 * sin_hz(0.6, t)), tone(|_| (164.5, 0.05)))
    }),
    looping("turbine", |_| {
        both(rush(320.0, 0.8, |_| 0.7), tone(|t| (880.0 + 5.0 * sin_hz(0.4, t), 0.015)))
    }),
    looping("pump", |_| drone(52.0, 240.0, |t| 0.05 + 0.25 * strike(t % 0.7, 5.0))),
    looping("fan", |_| rush(420.0, 0.7, |t| 0.3 + 0.08 * sin_hz(9.0, t))),
    looping("rain", |_| {
        both(
            rush(2600.0, 0.4, |t| 0.1 + 0.03 * spline_noise(4, t * 0.4)),
            rush(1400.0, 2.0, |t| 0.3 * bursts(t, 160.0, 0.07)),
        )
    }),
    looping("wind", |_| {
        sweep(3.0, |t| {
            let gust = spline_noise(5, t * 0.35);
            (380.0 + 190.0 * gust, 0.9 + 0.55 * gust)
        })
    }),
    looping("fire", |_| {
        both(
            rush(170.0, 0.6, |t| 0.7 + 0.3 * spline_noise(6, t * 5.0)),
            rush(2600.0, 1.0, |t| 0.35 * bursts(t, 220.0, 0.025)),
        )
    }),
    looping("clock", |_| {
        sweep(5.0, |t| (if t % 2.0 < 1.0 { 1900.0 } else { 1350.0 }, 2.2 * strike(t % 1.0, 70.0)))
    }),
    looping("piano", |_| {
        both(
            keys(
                &[
                    659.3, 622.3, 659.3, 523.3, 493.9, 440.0, 415.3, 493.9, 698.5, 659.3, 523.3,
                    440.0,
                ],
                0.5,
            ),
            keys(&[110.0, 87.3, 82.4, 103.8], 1.5),
        )
    }),
    looping("phone", |_| {
        let ringing =
            |t: f32| f32::from(t % 3.0 < 1.0 && t % 3.0 % 0.6 < 0.4) * strike(t % 0.05, 30.0);
        both(
            tone(move |t| (1320.0, 0.3 * ringing(t))),
            tone(move |t| (1710.0, 0.2 * ringing(t + 0.025))),
        )
    }),
    looping("engine", |_| {
        both(
            drone(46.0, 520.0, |t| 0.1 + 0.3 * strike(t % 0.085, 30.0)),
            rush(900.0, 1.0, |t| 0.3 * strike(t % 0.17, 40.0)),
        )
    }),
    // Things that turn.
    once("bell", 2.2, |_| {
        both(tone(|t| (1245.0, 0.35 * strike(t, 2.2))), tone(|t| (3020.0, 0.18 * strike(t, 4.5))))
    }),
    looping("rustle", |_| rush(3800.0, 0.7, |t| 0.22 * spline_noise(7, t * 17.0).abs())),
    looping("hinge", |_| {
        let pitch =
            lfo(|t| 150.0 + 70.0 * spline_noise(8, t * 2.5) + 15.0 * spline_noise(9, t * 30.0));
        Box::new(pitch >> saw() >> (bandpass_hz(1100.0, 3.0) * 0.25))
    }),
    once("clunk", 0.3, |_| knock(95.0, 900.0, 0.5)),
    once("beep", 0.3, |_| tune(&[990.0], 0.08)),
    looping("squeak", |_| {
        tone(|t| (1050.0 + 500.0 * (t % 0.55), 0.1 * sin_hz(0.5 / 0.55, t).powi(4)))
    }),
    looping("creak", |_| drone(68.0, 1100.0, |t| 0.13 + 0.11 * spline_noise(3, t * 16.0))),
    looping("slide", |_| both(rush(280.0, 1.0, |_| 0.9), drone(62.0, 300.0, |_| 0.08))),
    looping("ratchet", |_| rush(2100.0, 4.0, |t| 0.6 * strike(t % 0.11, 90.0))),
    // The crew and the shift.
    once("step", 0.2, |_| knock(70.0, 500.0, 0.2)),
    once("take", 0.2, |_| rush(1500.0, 1.0, |t| 0.5 * strike(t, 30.0))),
    once("drop", 0.3, |_| knock(160.0, 1900.0, 0.35)),
    looping("geiger", |hazard| {
        let hazard = hazard.clone();
        rush(3200.0, 1.0, move |t| 0.6 * bursts(t, 250.0, 0.006 + 0.15 * hazard.value()))
    }),
    looping("alarm", |_| {
        tone(|t| (480.0 + 260.0 * (t % 1.4), if t % 1.4 < 1.0 { 0.12 } else { 0.0 }))
    }),
    once("ping", 0.4, |_| tune(&[1175.0, 1568.0], 0.09)),
    once("done", 0.8, |_| tune(&[659.0, 784.0, 1047.0], 0.13)),
    once("won", 2.0, |_| tune(&[392.0, 523.0, 659.0, 784.0, 659.0, 1047.0], 0.2)),
    once("lost", 3.5, |_| {
        both(tune(&[311.0, 294.0, 262.0, 196.0], 0.45), rush(110.0, 0.7, |t| 2.5 * strike(t, 1.6)))
    }),
];

/// A name that no recipe has is silent.
pub fn recipe(name: &str) -> Option<&'static Recipe> {
    RECIPES.iter().find(|recipe| recipe.name == name)
}

/// A value for each second of a sound.
trait Curve<T>: Fn(f32) -> T + Clone + Send + Sync + 'static {}

impl<T, F: Fn(f32) -> T + Clone + Send + Sync + 'static> Curve<T> for F {}

/// Noise in a band around `hertz`.
fn rush(hertz: f32, q: f32, level: impl Curve<f32>) -> Unit {
    Box::new((noise() >> bandpass_hz(hertz, q)) * lfo(level))
}

/// Noise in a band that moves. Its curve gives its hertz and its level.
fn sweep(q: f32, curve: impl Curve<(f32, f32)>) -> Unit {
    let level = curve.clone();
    let band = (noise() | lfo(move |t| curve(t).0)) >> bandpass_q(q);
    Box::new(band * lfo(move |t| level(t).1 / q.sqrt()))
}

/// Struck strings, round and round.
fn keys(notes: &'static [f32], seconds_each: f32) -> Unit {
    let partial = |multiple: f32| {
        tone(move |t| {
            let note = notes[(t / seconds_each) as usize % notes.len()];
            (
                note * multiple,
                0.22 / multiple * strike(t % seconds_each, 2.0 * multiple / seconds_each),
            )
        })
    };
    both(partial(1.0), partial(2.005))
}

/// A motor's note, with its overtones up to `bright` hertz.
fn drone(hertz: f32, bright: f32, level: impl Curve<f32>) -> Unit {
    Box::new((saw_hz(hertz) >> lowpass_hz(bright, 1.0)) * lfo(level))
}

/// A soft note whose curve gives its hertz and its level.
fn tone(curve: impl Curve<(f32, f32)>) -> Unit {
    Box::new(lfo(curve) >> (triangle() * pass()))
}

/// The last note rings on.
fn tune(notes: &'static [f32], seconds_each: f32) -> Unit {
    tone(move |t| {
        let note = Ord::min((t / seconds_each) as usize, notes.len() - 1);
        (notes[note], 0.3 * strike(t - note as f32 * seconds_each, 1.0 / seconds_each))
    })
}

fn knock(body: f32, click: f32, level: f32) -> Unit {
    let body = tone(move |t| (body * (1.0 + strike(t, 40.0)), level * strike(t, 24.0)));
    both(body, rush(click, 1.0, move |t| level * strike(t, 50.0)))
}

fn both(one: Unit, other: Unit) -> Unit {
    Box::new(Net::wrap(one) + Net::wrap(other))
}

/// Falls away from 1.
fn strike(t: f32, rate: f32) -> f32 {
    (-t * rate).exp()
}

/// 1 for a random `share` of the slots, of which there are `rate` a second, and 0 for the rest.
fn bursts(t: f32, rate: f32, share: f32) -> f32 {
    f32::from(rnd1((t * rate) as u64) < f64::from(share))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(recipe: &Recipe, intensity: f32) -> Vec<f32> {
        let mut unit = (recipe.make)(&shared(intensity));
        let samples = f64::from(recipe.seconds.unwrap_or(3.0)) * DEFAULT_SR;
        (0..samples as usize).map(|_| unit.get_mono()).collect()
    }

    fn peak(samples: &[f32]) -> f32 {
        samples.iter().map(|sample| sample.abs()).fold(0.0, f32::max)
    }

    fn loudness(name: &str, intensity: f32) -> f32 {
        let samples = render(recipe(name).unwrap(), intensity);
        (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
    }

    #[test]
    fn every_sound_is_heard_and_none_clips() {
        for recipe in RECIPES {
            let (name, samples) = (recipe.name, render(recipe, 1.0));
            assert!(samples.iter().all(|sample| sample.is_finite()), "{name}");
            assert!(loudness(name, 1.0) > 0.01, "{name} is too quiet: {}", loudness(name, 1.0));
            assert!(peak(&samples) < 1.0, "{name} clips: {}", peak(&samples));
        }
    }

    #[test]
    fn a_sound_that_ends_has_died_away_by_then() {
        for recipe in RECIPES.iter().filter(|recipe| recipe.seconds.is_some()) {
            let tail = peak(render(recipe, 1.0).last_chunk::<200>().unwrap());
            assert!(tail < 0.02, "{} is cut off at {tail}", recipe.name);
        }
    }

    #[test]
    fn the_geiger_counter_clicks_more_as_the_hazard_rises() {
        assert!(loudness("geiger", 0.0) > 0.0);
        assert!(loudness("geiger", 1.0) > 2.0 * loudness("geiger", 0.05));
    }
}
