//! What sounds are made of: noise, oscillators and the curves that shape them.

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

pub const fn looping(name: &'static str, make: fn(&Shared) -> Unit) -> Recipe {
    Recipe { name, seconds: None, make }
}

pub const fn once(name: &'static str, seconds: f32, make: fn(&Shared) -> Unit) -> Recipe {
    Recipe { name, seconds: Some(seconds), make }
}

/// A value for each second of a sound.
pub trait Curve<T>: Fn(f32) -> T + Clone + Send + Sync + 'static {}

impl<T, F: Fn(f32) -> T + Clone + Send + Sync + 'static> Curve<T> for F {}

/// Noise in a band around `hertz`.
pub fn rush(hertz: f32, q: f32, level: impl Curve<f32>) -> Unit {
    Box::new((noise() >> bandpass_hz(hertz, q)) * lfo(level))
}

/// Noise in a band that moves. Its curve gives its hertz and its level.
pub fn sweep(q: f32, curve: impl Curve<(f32, f32)>) -> Unit {
    let level = curve.clone();
    let band = (noise() | lfo(move |t| curve(t).0)) >> bandpass_q(q);
    Box::new(band * lfo(move |t| level(t).1 / q.sqrt()))
}

/// Struck strings, round and round.
pub fn keys(notes: &'static [f32], seconds_each: f32) -> Unit {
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
pub fn drone(hertz: f32, bright: f32, level: impl Curve<f32>) -> Unit {
    Box::new((saw_hz(hertz) >> lowpass_hz(bright, 1.0)) * lfo(level))
}

/// A harsh note whose curve gives its hertz and its level, with overtones up to `bright` hertz.
pub fn rasp(bright: f32, curve: impl Curve<(f32, f32)>) -> Unit {
    Box::new(lfo(curve) >> (saw() * pass()) >> lowpass_hz(bright, 1.0))
}

/// A soft note whose curve gives its hertz and its level.
pub fn tone(curve: impl Curve<(f32, f32)>) -> Unit {
    Box::new(lfo(curve) >> (triangle() * pass()))
}

/// The last note rings on.
pub fn tune(notes: &'static [f32], seconds_each: f32) -> Unit {
    tone(move |t| {
        let note = Ord::min((t / seconds_each) as usize, notes.len() - 1);
        (notes[note], 0.3 * strike(t - note as f32 * seconds_each, 1.0 / seconds_each))
    })
}

pub fn knock(body: f32, click: f32, level: f32) -> Unit {
    let body = tone(move |t| (body * (1.0 + strike(t, 40.0)), level * strike(t, 24.0)));
    both(body, rush(click, 1.0, move |t| level * strike(t, 50.0)))
}

pub fn both(one: Unit, other: Unit) -> Unit {
    Box::new(Net::wrap(one) + Net::wrap(other))
}

/// Rises to 1 and is back at 0 after so many seconds.
pub fn swell(t: f32, seconds: f32) -> f32 {
    if t < seconds { sin_hz(0.5 / seconds, t).max(0.0) } else { 0.0 }
}

/// Falls away from 1.
pub fn strike(t: f32, rate: f32) -> f32 {
    (-t * rate).exp()
}

/// 1 for a random `share` of the slots, of which there are `rate` a second, and 0 for the rest.
pub fn bursts(t: f32, rate: f32, share: f32) -> f32 {
    f32::from(rnd1((t * rate) as u64) < f64::from(share))
}
