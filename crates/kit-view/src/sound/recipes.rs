//! Every sound, as a recipe of noise and oscillators.

use fundsp::prelude32::{bandpass_hz, lfo, saw, sin_hz, spline_noise};

use super::synth::*;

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
    // Fights. Each wind-up rises with its intensity, in a voice of its own.
    looping("swipe_coming", |wound| {
        let wound = wound.clone();
        tone(move |_| (330.0 + 520.0 * wound.value(), 0.08 + 0.14 * wound.value()))
    }),
    looping("swing_coming", |wound| {
        let wound = wound.clone();
        rasp(900.0, move |t| (58.0 + 95.0 * wound.value(), 0.24 + 0.12 * sin_hz(14.0, t)))
    }),
    looping("throw_coming", |wound| {
        let wound = wound.clone();
        tone(move |t| (800.0 + 900.0 * wound.value() + 110.0 * sin_hz(11.0, t), 0.13))
    }),
    once("swish", 0.3, |_| sweep(2.0, |t| (2400.0 - 6000.0 * t.min(0.3), 1.1 * swell(t, 0.22)))),
    once("hit", 0.3, |_| {
        both(knock(130.0, 2400.0, 0.55), rush(900.0, 0.7, |t| 0.5 * strike(t, 16.0)))
    }),
    once("clang", 0.6, |_| {
        both(
            knock(150.0, 2400.0, 0.3),
            both(
                tone(|t| (830.0, 0.22 * strike(t, 9.0))),
                tone(|t| (1370.0, 0.16 * strike(t, 11.0))),
            ),
        )
    }),
    once("hurt", 0.4, |_| {
        both(
            knock(65.0, 700.0, 0.55),
            rasp(700.0, |t| (170.0 - 220.0 * t.min(0.4), 0.25 * swell(t, 0.25))),
        )
    }),
    once("fall", 0.9, |_| {
        both(
            tone(|t| (120.0 + 620.0 * strike(t, 3.5), 0.2 * swell(t, 0.5))),
            rush(140.0, 0.8, |t| if t < 0.4 { 0.0 } else { 3.5 * strike(t - 0.4, 12.0) }),
        )
    }),
    once("whistle", 0.55, |_| {
        tone(|t| (2550.0 + 170.0 * sin_hz(34.0, t), 0.16 * swell(t, 0.5).sqrt()))
    }),
    once("growl", 0.6, |_| {
        rasp(800.0, |t| (95.0 + 55.0 * swell(t, 0.5) + 9.0 * sin_hz(27.0, t), 0.4 * swell(t, 0.55)))
    }),
    looping("drums", |_| {
        let kick = tone(|t| (52.0 + 90.0 * strike(t % 0.44, 30.0), 0.45 * strike(t % 0.44, 11.0)));
        let snare = rush(1900.0, 0.6, |t| {
            0.4 * strike((t + 0.44) % 0.88, 22.0) + 0.12 * strike(t % 0.11, 60.0)
        });
        both(both(kick, snare), keys(&[82.4, 82.4, 98.0, 82.4, 110.0, 82.4, 116.5, 110.0], 0.22))
    }),
    looping("playground", |_| {
        let chirp =
            |t: f32| bursts(t, 0.7, 0.35) * bursts(t, 7.0, 0.6) * swell(t % (1.0 / 7.0), 0.1);
        let birds = tone(move |t| (3100.0 + 500.0 * spline_noise(10, t * 21.0), 0.05 * chirp(t)));
        both(
            birds,
            sweep(4.0, |t| {
                (750.0 + 300.0 * spline_noise(11, t * 5.0), 0.35 + 0.15 * spline_noise(12, t * 1.3))
            }),
        )
    }),
    // The dark.
    once("crash", 0.9, |_| {
        both(
            knock(210.0, 3000.0, 0.35),
            rush(4200.0, 2.0, |t| 0.7 * strike(t, 6.0) * bursts(t, 60.0, 0.6)),
        )
    }),
    once("stir", 1.1, |_| {
        both(
            rush(520.0, 2.0, |t| 0.5 * swell(t, 1.0)),
            rasp(400.0, |t| (62.0 + 14.0 * t, 0.1 * swell(t, 1.0))),
        )
    }),
    once("tread", 0.6, |_| {
        both(knock(52.0, 380.0, 0.6), rasp(600.0, |t| (74.0 + 40.0 * t, 0.06 * swell(t, 0.45))))
    }),
    looping("heartbeat", |_| {
        let thump = |t: f32| strike(t % 0.5, 22.0) + 0.7 * strike((t + 0.33) % 0.5, 26.0);
        tone(move |t| (48.0 + 42.0 * thump(t), 0.8 * thump(t)))
    }),
    once("sting", 2.6, |_| {
        let string = |hertz: f32| {
            rasp(3800.0, move |t| {
                (hertz * (1.0 + 0.03 * t + 0.012 * sin_hz(9.0, t)), 0.16 * strike(t, 1.7))
            })
        };
        both(
            both(string(740.0), string(784.0)),
            both(string(1109.0), tone(|t| (46.0, 0.4 * strike(t, 2.0)))),
        )
    }),
    looping("dread", |_| {
        let low = both(drone(49.0, 210.0, |_| 0.13), drone(51.9, 210.0, |_| 0.13));
        both(
            low,
            tone(|t| (1480.0 + 40.0 * spline_noise(13, t * 0.5), 0.012 + 0.01 * sin_hz(0.2, t))),
        )
    }),
    once("thunder", 6.0, |_| {
        sweep(0.6, |t| {
            (
                70.0 + 330.0 * strike(t, 2.0),
                (t * 9.0).min(1.0) * strike(t, 0.85) * (2.2 + spline_noise(14, t * 7.0)),
            )
        })
    }),
    once("timbers", 1.5, |_| {
        rasp(750.0, |t| {
            (38.0 + 26.0 * swell(t, 1.4) + 8.0 * spline_noise(15, t * 14.0), 0.2 * swell(t, 1.4))
        })
    }),
    // The crew and the shift.
    once("step", 0.2, |_| knock(70.0, 500.0, 0.2)),
    once("take", 0.2, |_| rush(1500.0, 1.0, |t| 0.5 * strike(t, 30.0))),
    once("drop", 0.3, |_| knock(160.0, 1900.0, 0.35)),
    once("shutter", 0.9, |_| {
        let blade = |t: f32| if t < 0.0 { 0.0 } else { strike(t, 110.0) };
        both(
            rush(3000.0, 0.8, move |t| 0.9 * blade(t) + 0.7 * blade(t - 0.06)),
            rasp(1900.0, |t| (190.0 + 50.0 * t, 0.12 * swell((t - 0.18).max(0.0), 0.6))),
        )
    }),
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

#[cfg(test)]
mod tests {
    use fundsp::prelude32::{DEFAULT_SR, shared};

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
    fn every_wind_up_rises_in_pitch() {
        for name in ["swipe_coming", "swing_coming", "throw_coming"] {
            let crossings = |wound| {
                render(recipe(name).unwrap(), wound)
                    .windows(2)
                    .filter(|pair| pair[0] * pair[1] < 0.0)
                    .count()
            };
            assert!(crossings(1.0) > crossings(0.0) * 3 / 2, "{name}");
        }
    }

    #[test]
    fn every_sound_that_content_may_name_has_a_recipe() {
        assert!(oddshift_kit::content::SOUNDS.iter().all(|name| recipe(name).is_some()));
    }

    #[test]
    fn the_geiger_counter_clicks_more_as_the_hazard_rises() {
        assert!(loudness("geiger", 0.0) > 0.0);
        assert!(loudness("geiger", 1.0) > 2.0 * loudness("geiger", 0.05));
    }
}
