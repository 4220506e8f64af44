//! The sounds of faults, machines, weather and things that turn.

use fundsp::prelude32::{bandpass_hz, lfo, saw, sin_hz, spline_noise};

use crate::sound::synth::*;

pub static RECIPES: &[Recipe] = &[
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
    looping("peal", |_| {
        let stroke = |t: f32| strike(t % 0.28, 9.0);
        both(tone(move |t| (1568.0, 0.3 * stroke(t))), tone(move |t| (3790.0, 0.12 * stroke(t))))
    }),
    looping("gong", |_| {
        let partial = |hertz: f32, level: f32| {
            tone(move |t| (hertz, level * strike(t % 1.2, 1.6) * (0.85 + 0.15 * sin_hz(5.0, t))))
        };
        both(both(partial(131.0, 0.4), partial(312.0, 0.25)), partial(587.0, 0.15))
    }),
    once("burst", 0.7, |_| {
        both(knock(85.0, 1600.0, 0.5), rush(2400.0, 0.5, |t| 0.5 * strike(t, 7.0)))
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
];
