//! Adds every speaker's voice together.

use std::collections::{BTreeMap, btree_map::Entry};

use oddshift_kit::{Id, voice::Frame};

use crate::{
    FRAME, RATE,
    limiter::{self, Limiter},
    speaker::{Placement, Speaker},
};

/// Samples mixed at a time.
pub const BLOCK: usize = FRAME / 4;
const BLOCK_MS: u64 = BLOCK as u64 * 1000 / RATE as u64;
/// A speaker who is silent for so many milliseconds begins afresh, from any number.
const FORGET_AFTER: u64 = 500;

pub type Placements = BTreeMap<Id, Placement>;

pub struct Mixer {
    speakers: BTreeMap<Id, Speaker>,
    limiter: Limiter,
    /// The milliseconds that have been mixed.
    now: u64,
}

impl Mixer {
    pub fn new() -> Self {
        Self { speakers: BTreeMap::new(), limiter: Limiter::new(limiter::VOICES, RATE), now: 0 }
    }

    /// Whoever has no placement is not heard.
    pub fn hear(&mut self, frames: impl IntoIterator<Item = (Id, Frame)>, places: &Placements) {
        for (id, frame) in frames.into_iter().filter(|(id, _)| places.contains_key(id)) {
            let speaker = match self.speakers.entry(id) {
                Entry::Occupied(known) => Ok(known.into_mut()),
                Entry::Vacant(new) => Speaker::new(self.now).map(|speaker| new.insert(speaker)),
            };
            if let Ok(speaker) = speaker {
                speaker.frames.put(frame, self.now);
            }
        }
    }

    /// The next block, for the left ear and the right.
    pub fn mix(&mut self, places: &Placements) -> [[f32; 2]; BLOCK] {
        let (mut mix, now) = ([[0.0; 2]; BLOCK], self.now);
        self.speakers.retain(|id, speaker| {
            places.get(id).inspect(|place| speaker.add_to(&mut mix, **place, now)).is_some()
                && now - speaker.spoke_at < FORGET_AFTER
        });
        self.now += BLOCK_MS;
        mix.map(|pair| self.limiter.limit(pair))
    }

    /// How loudly each is speaking, in decibels.
    pub fn levels(&self) -> BTreeMap<Id, f32> {
        self.speakers.iter().map(|(id, speaker)| (*id, speaker.level)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{SILENCE, decibels, transmitter::Transmitter, vowel};

    const NEAR: Placement = Placement { ears: [0.7; 2], hertz: 12_000.0, radio: 0.0 };

    fn encoded(sound: &[f32]) -> Vec<Frame> {
        Transmitter::new().unwrap().take(sound, Some(SILENCE))
    }

    /// Each ear's sound, as each speaker's frames come on time but for those that are `lost`.
    fn heard(voices: &[Vec<Frame>], place: Placement, lost: fn(usize) -> bool) -> [Vec<f32>; 2] {
        let places = (1..).map(Id).zip(voices).map(|(id, _)| (id, place)).collect();
        let (mut mixer, mut out) = (Mixer::new(), Vec::new());
        for n in 0..voices[0].len() {
            let frames = (1..).map(Id).zip(voices.iter().map(|frames| frames[n].clone()));
            mixer.hear(frames.filter(|_| !lost(n)), &places);
            out.extend((0..FRAME / BLOCK).flat_map(|_| mixer.mix(&places)));
        }
        [0, 1].map(|ear| out.iter().map(|pair| pair[ear]).collect())
    }

    fn one_voice(place: Placement) -> [Vec<f32>; 2] {
        heard(&[encoded(&vowel(140.0, 0.4, 40))], place, |_| false)
    }

    /// The decibels by which the steps from sample to sample, which are mostly treble, fall short of the sound.
    fn dullness(sound: &[f32]) -> f32 {
        decibels(sound) - decibels(&Vec::from_iter(sound.windows(2).map(|it| it[1] - it[0])))
    }

    #[test]
    fn a_voice_is_heard_as_it_is_placed() {
        let [open, _] = one_voice(NEAR);
        let [left, right] = one_voice(Placement { ears: [0.07, 0.7], ..NEAR });
        assert!((decibels(&right) - decibels(&left) - 20.0).abs() < 1.0);
        let [muffled, _] = one_voice(Placement { hertz: 600.0, ..NEAR });
        assert!(dullness(&muffled) > dullness(&open) + 4.0);
        let [radio, _] = one_voice(Placement { ears: [0.0; 2], radio: 0.7, ..NEAR });
        assert!(dullness(&radio) < dullness(&open) - 3.0 && decibels(&radio) > -30.0);
        let [absent, _] = one_voice(Placement { ears: [0.0; 2], ..NEAR });
        assert!(decibels(&absent) < -90.0);
    }

    #[test]
    fn the_codec_the_cushion_and_the_limiter_take_under_forty_milliseconds() {
        let onset = one_voice(NEAR)[0].iter().position(|sample| sample.abs() > 0.03).unwrap();
        assert!(onset < 2 * FRAME, "{onset}");
    }

    /// The decibels by which each frame's time falls short of how it sounds with nothing lost.
    fn dips(lost: fn(usize) -> bool) -> Vec<f32> {
        let voices = [encoded(&vowel(140.0, 0.4, 100))];
        let [[whole, _], [holed, _]] =
            [heard(&voices, NEAR, |_| false), heard(&voices, NEAR, lost)];
        let frames = whole.chunks(FRAME).zip(holed.chunks(FRAME));
        frames.map(|(whole, holed)| decibels(whole) - decibels(holed)).collect()
    }

    #[test]
    fn losing_one_frame_in_ten_leaves_no_gap() {
        let dips = dips(|n| n % 10 == 9);
        assert!(dips.iter().all(|dip| *dip < 6.0), "{dips:?}");
    }

    /// Opus fades out what it has to guess.
    #[test]
    fn losing_three_in_a_row_leaves_twenty_milliseconds_faint_at_most() {
        let dips = dips(|n| (62..65).contains(&n));
        assert!(dips.iter().filter(|dip| **dip > 15.0).count() <= 1, "{dips:?}");
    }

    #[test]
    fn eight_who_shout_at_once_at_double_volume_do_not_clip() {
        let voices =
            [0, 1, 2, 3, 4, 5, 6, 7].map(|n| encoded(&vowel(100.0 + 17.0 * n as f32, 1.0, 30)));
        let [sound, _] =
            heard(&voices, Placement { ears: [2.0; 2], radio: 1.0, ..NEAR }, |_| false);
        let peak = sound.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        assert!((0.5..limiter::VOICES).contains(&peak), "{peak}");
    }

    #[test]
    fn frames_of_rubbish_with_any_numbers_stay_within_bounds() {
        let rubbish = (0..200u32).map(|n| Frame {
            number: if n % 50 == 0 { n.wrapping_mul(40_503) } else { n } as u16,
            loudness: i8::MAX,
            is_last: n % 7 == 0,
            sound: (0..n % 51)
                .map(|at| ((n + at).wrapping_mul(2_654_435_761) >> 24) as u8)
                .collect(),
        });
        let [sound, _] = heard(&[rubbish.collect()], NEAR, |_| false);
        assert!(sound.iter().all(|sample| sample.abs() <= limiter::VOICES));
    }
}
