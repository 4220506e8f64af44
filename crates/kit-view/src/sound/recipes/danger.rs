//! The sounds of fights and of the dark, and the beds of ambience.

use fundsp::prelude32::{sin_hz, spline_noise};

use crate::sound::synth::*;

pub static RECIPES: &[Recipe] = &[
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
    // Beds. The strain climbs, and begins to throb, as the shift nears its loss.
    looping("ducts", |_| rush(190.0, 0.6, |t| 0.22 + 0.04 * spline_noise(16, t * 0.3))),
    looping("strain", |peril| {
        let string = |hertz: f32| {
            let peril = peril.clone();
            rasp(620.0, move |t| {
                let throb = 1.0 - 0.8 * peril.value() * swell(t % 0.6, 0.6);
                (hertz * (1.0 + 0.5 * peril.value()), 0.16 * throb)
            })
        };
        both(string(73.4), string(103.8))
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
];
