//! Cuts the microphone's sound into frames, and encodes those that the player means to send.

use oddshift_kit::voice::{FRAMES_PER_SECOND, Frame, MAX_FRAME_BYTES};
use opus::{Application, Bitrate, Channels, Encoder};

use crate::{FLOOR, FRAME, RATE, decibels};

/// The decibels below which nothing is sent, even with the key down.
pub const SILENCE: f32 = -60.0;
/// Frames that are still sent once the voice has dropped, so that a pause for breath cuts nothing.
const LINGER: u32 = 20;
/// With this much loss expected, Opus repeats most frames in the next and keeps a band of 8 kHz.
const EXPECTED_LOSS_PERCENT: i32 = 25;

pub struct Transmitter {
    encoder: Encoder,
    waiting: Vec<f32>,
    number: u16,
    /// Frames left to send if the voice stays low. With none, nothing is being sent.
    lingering: u32,
    /// Of the last frame, sent or not, in decibels.
    pub level: f32,
}

impl Transmitter {
    pub fn new() -> opus::Result<Self> {
        let mut encoder = Encoder::new(RATE, Channels::Mono, Application::Voip)?;
        encoder
            .set_bitrate(Bitrate::Bits(MAX_FRAME_BYTES as i32 * 8 * FRAMES_PER_SECOND as i32))?;
        // Packets of varying size would give away something of what is said.
        encoder.set_vbr(false)?;
        encoder.set_inband_fec(true)?;
        encoder.set_packet_loss_perc(EXPECTED_LOSS_PERCENT)?;
        Ok(Self { encoder, waiting: Vec::new(), number: 0, lingering: 0, level: FLOOR })
    }

    pub fn is_sending(&self) -> bool {
        self.lingering > 0
    }

    /// The frames that `samples` complete, of a voice above `threshold` decibels. With no
    /// threshold, none of this sound is sent, then or later.
    pub fn take(&mut self, samples: &[f32], threshold: Option<f32>) -> Vec<Frame> {
        let mut frames = Vec::new();
        for sample in samples {
            self.waiting.push(if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 });
            if self.waiting.len() == FRAME {
                frames.extend(self.frame(threshold));
                self.waiting.clear();
            }
        }
        frames
    }

    fn frame(&mut self, threshold: Option<f32>) -> Option<Frame> {
        self.level = decibels(&self.waiting);
        let was_sending = self.is_sending();
        self.lingering = match threshold {
            Some(threshold) if self.level > threshold => LINGER,
            Some(_) => self.lingering.saturating_sub(1),
            None => {
                self.waiting.fill(0.0);
                0
            }
        };
        if !was_sending {
            self.is_sending().then_some(())?;
            // It would otherwise begin with the end of the last thing said.
            self.encoder.reset_state().ok()?;
        }
        self.number = self.number.wrapping_add(1);
        Some(Frame {
            number: self.number,
            loudness: decibels(&self.waiting) as i8,
            is_last: !self.is_sending(),
            sound: self.encoder.encode_vec_float(&self.waiting, MAX_FRAME_BYTES).ok()?.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vowel;

    #[test]
    fn nothing_is_sent_unless_the_player_chose_to_and_silence_is_never_sent() {
        let mut transmitter = Transmitter::new().unwrap();
        assert!(transmitter.take(&vowel(140.0, 0.5, 50), None).is_empty());
        assert!(transmitter.level > -20.0);
        assert!(transmitter.take(&[0.0; FRAME * 50], Some(SILENCE)).is_empty());
        assert!(transmitter.take(&[f32::NAN; FRAME], Some(SILENCE)).is_empty());
        assert!(transmitter.take(&vowel(140.0, 0.01, 50), Some(-40.0)).is_empty());
    }

    #[test]
    fn letting_go_of_the_key_ends_with_one_silent_frame() {
        let (mut transmitter, voice) = (Transmitter::new().unwrap(), vowel(140.0, 0.5, 10));
        let spoken = transmitter.take(&voice, Some(SILENCE));
        assert!(spoken.iter().map(|frame| frame.number).eq(1..=10));
        assert!(spoken.iter().all(|it| it.sound.len() == MAX_FRAME_BYTES && it.loudness > -20));
        let after = transmitter.take(&voice, None);
        assert!(matches!(after[..], [Frame { is_last: true, loudness: -100, .. }]));
    }

    #[test]
    fn a_voice_is_followed_through_a_breath_and_no_further() {
        let mut transmitter = Transmitter::new().unwrap();
        let (word, quiet) = (vowel(140.0, 0.5, 5), |frames| vec![0.0; FRAME * frames]);
        let frames =
            transmitter.take(&[word.clone(), quiet(15), word, quiet(99)].concat(), Some(-40.0));
        assert_eq!(frames.iter().position(|frame| frame.is_last), Some(frames.len() - 1));
        assert_eq!(frames.len(), 25 + LINGER as usize);
    }
}
