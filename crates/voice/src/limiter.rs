//! Keeps the sum of many sounds from clipping.

use fundsp::prelude32::{AudioUnit, limiter_stereo};

/// The most that voices reach together, and the game's own sounds. The system adds the two streams,
/// so they share full scale.
pub const VOICES: f32 = 0.6;
pub const GAME: f32 = 0.39;
/// Seconds that it looks ahead, and takes to let go.
const ATTACK: f32 = 0.002;
const RELEASE: f32 = 0.25;

pub struct Limiter {
    unit: Box<dyn AudioUnit>,
    ceiling: f32,
}

impl Limiter {
    pub fn new(ceiling: f32, rate: u32) -> Self {
        let mut unit = Box::new(limiter_stereo(ATTACK, RELEASE));
        unit.set_sample_rate(rate.into());
        Self { unit, ceiling }
    }

    pub fn limit(&mut self, ears: [f32; 2]) -> [f32; 2] {
        let mut limited = [0.0; 2];
        self.unit.tick(&ears.map(|sample| sample / self.ceiling), &mut limited);
        // The very start of a bang can outrun it.
        limited.map(|sample| sample.clamp(-1.0, 1.0) * self.ceiling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{RATE, decibels, vowel};

    fn limited(peak: f32) -> Vec<f32> {
        let mut limiter = Limiter::new(GAME, RATE);
        let sound = vowel(100.0, 0.01, 5).into_iter().chain(vowel(100.0, peak, 20));
        sound.map(|sample| limiter.limit([sample; 2])[0]).collect()
    }

    #[test]
    fn a_quiet_sound_is_left_alone_and_a_din_is_turned_down_with_its_peaks_whole() {
        let change = decibels(&limited(0.2)[RATE as usize / 5..]) - decibels(&vowel(100.0, 0.2, 5));
        assert!(change.abs() < 0.1, "{change}");
        let peak = limited(4.0).into_iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        assert!((0.8 * GAME..GAME).contains(&peak), "{peak}");
    }
}
