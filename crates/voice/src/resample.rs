//! Changes the rate of one channel, for a device that does not run at ours.

use resampler::{Attenuation, Latency, ResamplerFir};

/// Samples passed to the resampler at a time. It must be fewer than it can hold.
const CHUNK: usize = 512;

pub struct Conversion {
    /// None if the rates are the same.
    resampler: Option<ResamplerFir>,
    made: Vec<f32>,
}

impl Conversion {
    /// None for a rate that no device is known to have.
    pub fn new(from: u32, to: u32) -> Option<Self> {
        if from == to {
            return Some(Self { resampler: None, made: Vec::new() });
        }
        // The library names no rate as low as a wireless headset's, but only the ratio matters.
        let named = |times: u32| (from * times).try_into().ok().zip((to * times).try_into().ok());
        let (from, to) = named(1).or(named(2))?;
        let resampler = ResamplerFir::new(1, from, to, Latency::Sample32, Attenuation::Db90);
        Some(Self { made: vec![0.0; resampler.buffer_size_output()], resampler: Some(resampler) })
    }

    pub fn convert(&mut self, samples: &[f32], mut each: impl FnMut(f32)) {
        let Some(resampler) = &mut self.resampler else {
            return samples.iter().copied().for_each(each);
        };
        for chunk in samples.chunks(CHUNK) {
            let (_, made) = resampler.resample(chunk, &mut self.made).unwrap_or_default();
            self.made[..made].iter().copied().for_each(&mut each);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{RATE, decibels};

    #[test]
    fn a_second_of_a_note_is_the_same_note_from_any_rate() {
        for rate in [8_000, 16_000, 24_000, 44_100, RATE, 96_000] {
            let note =
                (0..rate).map(|n| (n as f32 * 440.0 / rate as f32 * std::f32::consts::TAU).sin());
            let mut out = Vec::new();
            Conversion::new(rate, RATE)
                .unwrap()
                .convert(&Vec::from_iter(note), |sample| out.push(sample));
            let rises =
                out[500..].windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
            assert!(
                out.len().abs_diff(RATE as usize) < 500 && (430..=440).contains(&rises),
                "{rate}"
            );
            assert!((decibels(&out) + 3.0).abs() < 0.3, "{rate}");
        }
    }
}
