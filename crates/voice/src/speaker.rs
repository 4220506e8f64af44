//! One other player's voice: decoded, and made to sound as it would from where they are.

use fundsp::prelude32::{
    AudioUnit, Frame, Tanh, U4, follow, highpass_hz, lowpass, lowpass_hz, map, noise, pass, shape,
};
use opus::{Channels, Decoder};

use crate::{
    FLOOR, FRAME, RATE, decibels,
    jitter::{Beat, JitterBuffer},
};

/// Seconds in which a voice moves halfway to a new place, so that a slow picture makes no steps.
const GLIDE: f32 = 0.02;

/// How a voice reaches this player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The gain through the air, to the left ear and to the right.
    pub ears: [f32; 2],
    /// Above this it is dulled.
    pub hertz: f32,
    /// The gain through the radio.
    pub radio: f32,
}

pub struct Speaker {
    pub frames: JitterBuffer,
    /// Of the frame being played, in decibels.
    pub level: f32,
    /// When it last had anything to play, in milliseconds.
    pub spoke_at: u64,
    decoder: Decoder,
    sound: [f32; FRAME],
    played: usize,
    air: Box<dyn AudioUnit>,
    radio: Box<dyn AudioUnit>,
}

/// From the sound, its cut-off, a Q and the two gains, to the two ears.
fn air() -> impl AudioUnit {
    let dulled = (pass() | follow(GLIDE) | pass()) >> lowpass() >> (pass() ^ pass());
    let to_ears = map(|it: &Frame<f32, U4>| (it[0] * it[2], it[1] * it[3]));
    (dulled | follow(GLIDE) | follow(GLIDE)) >> to_ears
}

/// From the sound and a gain: a narrow band, overdriven, over a hiss.
fn radio() -> impl AudioUnit {
    let driven = highpass_hz(500.0, 1.0) >> shape(Tanh(4.0));
    ((driven * 0.4 + noise() * 0.015) >> highpass_hz(350.0, 0.7) >> lowpass_hz(2800.0, 1.4))
        * follow(GLIDE)
}

impl Speaker {
    pub fn new(now: u64) -> opus::Result<Self> {
        let mut units: [Box<dyn AudioUnit>; 2] = [Box::new(air()), Box::new(radio())];
        units.iter_mut().for_each(|unit| unit.set_sample_rate(RATE.into()));
        let [air, radio] = units;
        Ok(Self {
            frames: JitterBuffer::default(),
            level: FLOOR,
            spoke_at: now,
            decoder: Decoder::new(RATE, Channels::Mono)?,
            sound: [0.0; FRAME],
            played: FRAME,
            air,
            radio,
        })
    }

    /// Adds the next of its sound to `mix`, whose length must divide a frame's.
    pub fn add_to(&mut self, mix: &mut [[f32; 2]], place: Placement, now: u64) {
        if self.played == FRAME {
            let Some(beat) = self.frames.beat(now) else { return self.level = FLOOR };
            self.decode(&beat);
            (self.played, self.spoke_at, self.level) = (0, now, decibels(&self.sound));
        }
        let Placement { ears: [left, right], hertz, radio } = place;
        for (out, &sample) in mix.iter_mut().zip(&self.sound[self.played..]) {
            let (mut by_air, mut by_radio) = ([0.0; 2], [0.0]);
            self.air.tick(&[sample, hertz, 0.7, left, right], &mut by_air);
            self.radio.tick(&[sample, radio], &mut by_radio);
            *out = [0, 1].map(|ear| out[ear] + by_air[ear] + by_radio[0]);
        }
        self.played += mix.len();
    }

    fn decode(&mut self, beat: &Beat) {
        let (packet, is_copy) = match beat {
            Beat::Play(packet) => (&packet[..], false),
            Beat::Rebuild(packet) => (&packet[..], true),
            Beat::Conceal => (&[][..], false),
        };
        let decoded = self.decoder.decode_float(packet, &mut self.sound, is_copy).unwrap_or(0);
        self.sound[decoded..].fill(0.0);
        // A frame is another player's word, and can be made to decode to any size.
        self.sound = self.sound.map(|it| if it.is_finite() { it.clamp(-1.0, 1.0) } else { 0.0 });
    }
}
