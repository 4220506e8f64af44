//! One playing sound: its recipe, run on the audio thread, and how it reaches each ear.

use bevy::prelude::*;
use fundsp::prelude32::{AttoHash, Shared, follow, lowpole, pass, var};
use oddshift_kit::voice::Carry;

use super::synth::{Recipe, Unit};

/// Metres at which a sound is half as loud.
const HALF_DISTANCE: f32 = 3.0;
/// The share that gets through a wall or a shut door, and the hertz above which it is dulled.
const THROUGH_WALL: (f32, f32) = (0.35, 900.0);
const OPEN_AIR_HERTZ: f32 = 12_000.0;
/// The last share of a teammate's range, over which their voice fades to nothing.
const FADING: f32 = 0.3;
/// Leaves room for many sounds at once.
const MASTER: f32 = 0.6;

/// How a sound arrives at the listener.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub gain: f32,
    /// From -1, left, to 1.
    pan: f32,
    pub hertz: f32,
}

impl Arrival {
    pub const NONE: Self = Self { gain: 0.0, pan: 0.0, hertz: OPEN_AIR_HERTZ };

    pub fn all_round(is_clear: bool) -> Self {
        let (gain, hertz) = if is_clear { (1.0, OPEN_AIR_HERTZ) } else { THROUGH_WALL };
        Self { gain, pan: 0.0, hertz }
    }

    pub fn from(source: Vec3, eye: &Transform, is_clear: bool) -> Self {
        let (toward, metres) = (source - eye.translation).normalize_and_length();
        let Self { gain: share, hertz, .. } = Self::all_round(is_clear);
        // What is behind is a little duller, which tells it from what is ahead.
        let behind = toward.dot(*eye.back()).max(0.0);
        Self {
            gain: share * HALF_DISTANCE / (HALF_DISTANCE + metres),
            pan: toward.dot(*eye.right()) * metres.min(1.0) * 0.85,
            hertz: hertz * (1.0 - 0.7 * behind),
        }
    }

    /// A teammate's voice, which dies away before the host stops sending it.
    pub fn of_voice(carry: Carry, eye: &Transform) -> Self {
        let source =
            eye.translation + (carry.from - eye.translation).normalize_or_zero() * carry.metres;
        let arrival = Self::from(source, eye, !carry.is_muffled);
        Self { gain: arrival.gain * (carry.left / FADING).min(1.0), ..arrival }
    }

    /// The gain at the left ear and at the right.
    pub fn ears(self) -> [f32; 2] {
        [-1.0, 1.0].map(|side| self.gain * ((1.0 + side * self.pan) / 2.0).sqrt())
    }
}

/// Its clones share their knobs.
#[derive(Clone)]
pub struct Voice {
    /// No other has the same.
    pub serial: u64,
    recipe: &'static Recipe,
    intensity: Shared,
    ears: [Shared; 2],
    hertz: Shared,
}

impl Voice {
    pub fn new(serial: u64, recipe: &'static Recipe) -> Self {
        let knob = || Shared::new(0.0);
        Self { serial, recipe, intensity: knob(), ears: [knob(), knob()], hertz: knob() }
    }

    pub fn tune(&self, arrival: Arrival, intensity: f32) {
        for (ear, gain) in self.ears.iter().zip(arrival.ears()) {
            ear.set(MASTER * gain);
        }
        self.hertz.set(arrival.hertz);
        self.intensity.set(intensity);
    }

    pub fn hush(&self) {
        self.ears.iter().for_each(|ear| ear.set(0.0));
    }

    /// From its start, at `rate` samples a second.
    pub fn samples(&self, rate: u32) -> Samples {
        let smooth = |knob| var(knob) >> follow(0.03);
        let ear = |side: usize| pass() * smooth(&self.ears[side]);
        let mut ears = Box::new((pass() | smooth(&self.hertz)) >> lowpole() >> (ear(0) ^ ear(1)));
        let mut source = (self.recipe.make)(&self.intensity);
        ears.set_sample_rate(rate.into());
        source.set_sample_rate(rate.into());
        // Two leaks with the very same noise would be heard as one, between them.
        source.allocate();
        source.ping(false, AttoHash::new(self.serial));
        let left = self.recipe.seconds.map_or(usize::MAX, |it| (it * rate as f32) as usize);
        Samples { source, ears, left }
    }
}

/// For the left ear and the right.
pub struct Samples {
    source: Unit,
    ears: Unit,
    /// How many are still to come.
    left: usize,
}

impl Iterator for Samples {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        self.left = self.left.checked_sub(1)?;
        let mut pair = [0.0; 2];
        self.ears.tick(&[self.source.get_mono()], &mut pair);
        Some(pair)
    }
}

#[cfg(test)]
mod tests {
    use super::{super::recipes::recipe, *};

    /// The energy of a hiss in the left ear and the right, for a listener who faces north.
    fn heard(source: Vec3, is_clear: bool) -> Vec2 {
        let voice = Voice::new(0, recipe("hiss").unwrap());
        voice.tune(Arrival::from(source, &Transform::IDENTITY, is_clear), 1.0);
        voice.samples(48_000).take(10_000).map(|pair| Vec2::from(pair).powf(2.0)).sum()
    }

    #[test]
    fn no_two_fires_crackle_alike() {
        let start = |serial| {
            let voice = Voice::new(serial, recipe("fire").unwrap());
            voice.tune(Arrival::all_round(true), 1.0);
            Vec::from_iter(voice.samples(48_000).take(100))
        };
        assert!(start(1) == start(1) && start(1) != start(2));
    }

    #[test]
    fn a_leak_can_be_found_by_ear() {
        let right = heard(Vec3::X * 4.0, true);
        assert!(right.y > 4.0 * right.x);
        assert!(heard(Vec3::X * 12.0, true).y < right.y / 4.0);
        assert!(heard(Vec3::Z * 4.0, true).x < heard(Vec3::NEG_Z * 4.0, true).x);
        let through_wall = heard(Vec3::X * 4.0, false).y;
        assert!(through_wall > 0.0 && through_wall < right.y / 8.0);
    }
}
