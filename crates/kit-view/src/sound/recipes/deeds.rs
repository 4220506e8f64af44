//! The sounds of what the crew does, and of how the shift is going.

use crate::sound::synth::*;

pub static RECIPES: &[Recipe] = &[
    once("step", 0.2, |_| knock(70.0, 500.0, 0.2)),
    once("jump", 0.2, |_| sweep(1.0, |t| (500.0 + 4000.0 * t, 0.35 * swell(t, 0.16)))),
    once("land", 0.3, |_| knock(58.0, 650.0, 0.4)),
    once("toss", 0.25, |_| sweep(1.5, |t| (1500.0 - 3500.0 * t.min(0.25), 0.4 * swell(t, 0.2)))),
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
    once("click", 0.12, |_| knock(420.0, 2600.0, 0.2)),
    once("line", 0.3, |_| tune(&[784.0], 0.06)),
    once("refused", 0.25, |_| {
        rasp(700.0, |t| (130.0, 0.25 * swell(t % 0.11, 0.08) * f32::from(t < 0.22)))
    }),
    once("arrive", 0.6, |_| tune(&[392.0, 587.0], 0.1)),
    once("mended", 0.6, |_| tune(&[523.0, 784.0], 0.1)),
    once("right", 0.5, |_| tune(&[880.0, 1319.0], 0.08)),
    once("wrong", 0.6, |_| rasp(1100.0, |t| (104.0, 0.3 * swell(t, 0.5).sqrt()))),
    once("tannoy", 1.4, |_| tune(&[659.0, 523.0], 0.3)),
    once("done", 0.8, |_| tune(&[659.0, 784.0, 1047.0], 0.13)),
    once("won", 2.0, |_| tune(&[392.0, 523.0, 659.0, 784.0, 659.0, 1047.0], 0.2)),
    once("lost", 3.5, |_| {
        both(tune(&[311.0, 294.0, 262.0, 196.0], 0.45), rush(110.0, 0.7, |t| 2.5 * strike(t, 1.6)))
    }),
];
