//! Turns one speaker's frames, which come late, out of order or never, into a steady beat.
//!
//! It holds back as little as the link allows: a late frame lengthens the delay by one, and a
//! stretch with frames to spare shortens it again.

use std::collections::BTreeMap;

use oddshift_kit::{link::Bytes, voice::Frame};

/// Milliseconds that speech waits before it starts: for the frame that can rebuild a lost one.
const CUSHION: u64 = 25;
/// The frames in hand, beyond the one due, that are one more than is needed.
const SPARE: i64 = 2;
/// With one to spare on so many beats in a row, one is skipped.
const SPARE_FOR: u32 = 15;
/// With more in hand than this, as after a stall, it jumps to the present at once.
const BACKLOG: i64 = 8;
/// After so many beats with nothing in hand, the speaker is taken to have stopped.
const PATIENCE: i64 = 6;

/// What to play for one frame's time.
#[derive(Debug, PartialEq)]
pub enum Beat {
    Play(Bytes),
    /// The frame is lost. This, the next one, holds a rough copy of it.
    Rebuild(Bytes),
    Conceal,
}

#[derive(Default)]
pub struct JitterBuffer {
    /// By their numbers, unwound, each with the time that it came.
    frames: BTreeMap<i64, (Frame, u64)>,
    /// The number that is due. None before any has been played.
    due: Option<i64>,
    is_playing: bool,
    /// Beats that were concealed with nothing in hand, and so may stand for lost frames.
    starved: i64,
    spare_for: u32,
}

impl JitterBuffer {
    /// `now` is in milliseconds.
    pub fn put(&mut self, frame: Frame, now: u64) {
        let near = self.due.or(self.frames.keys().next().copied()).unwrap_or(0);
        let number = near + i64::from(frame.number.wrapping_sub(near as u16) as i16);
        if self.due.is_none_or(|due| number >= due) {
            self.frames.entry(number).or_insert((frame, now));
        }
        if self.frames.len() as i64 > 2 * BACKLOG {
            self.frames.pop_first();
        }
    }

    /// Call this when the last beat has been played out. None is silence, of any length.
    pub fn beat(&mut self, now: u64) -> Option<Beat> {
        if !self.is_playing {
            let came = self.frames.values().map(|(_, came)| *came).min()?;
            (now >= came + CUSHION).then_some(())?;
            (self.due, self.is_playing) = (self.frames.keys().next().copied(), true);
            (self.starved, self.spare_for) = (0, 0);
        }
        let numbers = || self.frames.keys().copied();
        let Some((oldest, newest)) = numbers().next().zip(numbers().next_back()) else {
            self.starved += 1;
            self.is_playing = self.starved < PATIENCE;
            return Some(Beat::Conceal);
        };
        let due = (self.due? + std::mem::take(&mut self.starved)).min(oldest);
        let due = self.catch_up(due, newest);
        self.frames = self.frames.split_off(&due);
        self.due = Some(due + 1);
        Some(match (self.frames.remove(&due), self.frames.get(&(due + 1))) {
            (Some((frame, _)), _) => {
                self.is_playing = !frame.is_last;
                Beat::Play(frame.sound)
            }
            (None, Some((next, _))) => Beat::Rebuild(next.sound.clone()),
            (None, None) => Beat::Conceal,
        })
    }

    /// The number to play in place of `due`.
    fn catch_up(&mut self, due: i64, newest: i64) -> i64 {
        let in_hand = newest - due;
        self.spare_for = if in_hand >= SPARE { self.spare_for + 1 } else { 0 };
        if in_hand > BACKLOG || self.spare_for > SPARE_FOR {
            self.spare_for = 0;
            return if in_hand > BACKLOG { newest - SPARE } else { due + 1 };
        }
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers wrap round in every test.
    const FIRST: u16 = u16::MAX - 2;

    /// Frame `n` of `count` is sent at `20 n` ms, and takes as long as `delay` says. Gives each beat
    /// with its time: `Ok(n)` is frame `n` played, and `Err` is `r` if rebuilt or `c` if concealed.
    fn play(count: u8, delay: impl Fn(u8) -> Option<u64>) -> Vec<(u64, Result<u8, char>)> {
        let (mut buffer, mut beats, mut free_at) = (JitterBuffer::default(), Vec::new(), 0);
        for now in 0..6000 {
            for n in (0..count).filter(|n| delay(*n).map(|ms| ms + 20 * u64::from(*n)) == Some(now))
            {
                let (number, is_last) = (FIRST.wrapping_add(n.into()), n == count - 1);
                buffer.put(Frame { number, loudness: 0, is_last, sound: vec![n].into() }, now);
            }
            if let Some(beat) = (now >= free_at).then(|| buffer.beat(now)).flatten() {
                free_at = now + 20;
                beats.push(match beat {
                    Beat::Play(sound) => (now, Ok(sound[0])),
                    Beat::Rebuild(_) => (now, Err('r')),
                    Beat::Conceal => (now, Err('c')),
                });
            }
        }
        beats
    }

    fn spelt(beats: &[(u64, Result<u8, char>)]) -> String {
        beats.iter().map(|(_, beat)| beat.map_or_else(String::from, |n| n.to_string())).collect()
    }

    /// How long after it was sent the last frame was played.
    fn final_delay(beats: &[(u64, Result<u8, char>)]) -> u64 {
        let (when, beat) = beats.last().unwrap();
        when - 20 * u64::from(beat.unwrap())
    }

    #[test]
    fn frames_are_played_in_order_after_the_cushion_and_end_cleanly() {
        let beats = play(8, |n| Some(if n == 3 { 22 } else { 0 }));
        assert_eq!((spelt(&beats), final_delay(&beats)), ("01234567".into(), CUSHION));
    }

    #[test]
    fn lost_frames_are_rebuilt_or_concealed_and_cost_no_time() {
        for (lost, heard) in [(3..4, "012r45678"), (3..5, "012cr5678"), (3..7, "012cccr78")] {
            let beats = play(9, |n| (!lost.contains(&n)).then_some(0));
            assert_eq!((spelt(&beats), final_delay(&beats)), (heard.into(), CUSHION));
        }
    }

    #[test]
    fn a_link_that_slows_is_waited_for_and_loses_nothing() {
        assert_eq!(spelt(&play(8, |n| Some(if n < 4 { 0 } else { 60 }))), "0123cc4567");
    }

    #[test]
    fn the_delay_comes_down_again_after_a_stall() {
        for stall in [90, 150, 700] {
            let held_up = |n| (200u64 + stall).saturating_sub(20 * u64::from(n));
            let beats = play(200, |n| Some(if n < 10 { 0 } else { held_up(n) }));
            assert!(final_delay(&beats) < 40, "{stall}: {}", final_delay(&beats));
        }
    }

    #[test]
    fn speech_whose_end_is_lost_dies_away() {
        assert_eq!(spelt(&play(4, |n| (n < 3).then_some(0))), "012cccccc");
    }
}
