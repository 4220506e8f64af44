//! Voice, from one player's microphone to another's ears.
//!
//! A [`Headset`] runs on the sound devices' own threads and uses the link's hotline, so speech
//! never waits for a frame of the picture. The game only tells it its [`Wishes`], and reads its
//! [`Report`]. No sound is written anywhere but to the link and the output device.
//!
//! A [`Loudspeaker`] plays the game's own sounds beside it.

mod device;
mod headset;
mod jitter;
mod limiter;
mod loudspeaker;
mod microphones;
mod mixer;
mod resample;
#[cfg(target_os = "linux")]
mod sound_server;
mod speaker;
mod transmitter;

use oddshift_kit::voice::FRAMES_PER_SECOND;

pub use self::{
    device::Health,
    headset::{Headset, Report, Wishes},
    loudspeaker::Loudspeaker,
    microphones::{Microphone, microphones},
    speaker::Placement,
    transmitter::SILENCE,
};

/// Samples a second, between the two resamplers.
const RATE: u32 = 48_000;
/// Samples in a frame.
const FRAME: usize = (RATE / FRAMES_PER_SECOND) as usize;
/// The decibels of no sound at all.
const FLOOR: f32 = -100.0;

/// From full scale, by the mean of the power.
fn decibels(samples: &[f32]) -> f32 {
    let power = samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32;
    (10.0 * power.log10()).max(FLOOR)
}

/// A buzz with the pitch and the overtones of a vowel. `peak` is about its largest sample.
#[cfg(test)]
fn vowel(hertz: f32, peak: f32, frames: usize) -> Vec<f32> {
    let sample = |index: usize| {
        let phase = (index as f32 * hertz / RATE as f32).fract() * std::f32::consts::TAU;
        (1..24).map(|n| (phase * n as f32).sin() / n as f32).sum::<f32>() * peak / 1.8
    };
    (0..frames * FRAME).map(sample).collect()
}
