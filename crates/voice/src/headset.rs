//! Joins the microphone to the link and the link to the ears, as the game wishes.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

use oddshift_kit::{
    Id,
    panics::lock,
    voice::{Frame, Intercom},
};

#[cfg(target_os = "linux")]
use crate::sound_server::{self, Server, Socket};
use crate::{
    FLOOR, RATE,
    device::{self, Health},
    mixer::{Mixer, Placements},
    resample::Conversion,
    speaker::Placement,
    transmitter::Transmitter,
};

/// Whose voice a rehearsal is. No player has this id.
const MYSELF: Id = Id(0);
const IN_MY_HEAD: Placement = Placement { ears: [0.6; 2], hertz: 12_000.0, radio: 0.0 };
/// The frames of a rehearsal that wait for an output device which is not taking them.
const MOST_ECHOES: usize = 10;

/// By default both devices are closed.
#[derive(Clone, Default)]
pub struct Wishes {
    /// The microphone to keep open, by its id. An empty one is the system's choice.
    pub microphone: Option<String>,
    pub gain: f32,
    /// Sound above so many decibels is sent. With none, nothing is.
    pub threshold: Option<f32>,
    /// What would be sent is played back instead.
    pub is_rehearsing: bool,
    pub intercom: Option<Intercom>,
    /// Everyone who may be heard.
    pub placements: Placements,
}

/// Levels are in decibels from full scale.
#[derive(Clone, Debug)]
pub struct Report {
    pub microphone: Health,
    pub level: f32,
    pub is_sending: bool,
    /// Of each who is speaking, at their mouth.
    pub voices: BTreeMap<Id, f32>,
}

/// Dropping it closes both devices.
pub struct Headset(Shared);

/// The lock is held only to copy, so no thread waits on it for long.
#[derive(Clone)]
struct Shared(Arc<Mutex<Desk>>);

struct Desk {
    /// None once the headset is dropped.
    wishes: Option<Arc<Wishes>>,
    report: Report,
    echoes: Vec<Frame>,
}

impl Shared {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        lock(&self.0)
    }

    fn wishes(&self) -> Option<Arc<Wishes>> {
        self.desk().wishes.clone()
    }

    fn keep_microphone(self) {
        #[cfg(target_os = "linux")]
        let socket = Socket::default();
        device::keep(
            || Some(self.wishes()?.microphone.clone()),
            |id, heartbeat| {
                #[cfg(target_os = "linux")]
                if let Some(server) =
                    sound_server::IDS.contains(&&**id).then(Server::connect).flatten()
                {
                    return server.record(&socket, heartbeat.clone(), self.clone().listener(RATE)?);
                }
                device::record(id, heartbeat, |rate| self.clone().listener(rate))
            },
            |health| self.desk().report.microphone = health,
        );
    }

    fn keep_ears(self) {
        device::keep(
            || Some((!self.wishes()?.placements.is_empty()).then_some(())),
            |(), heartbeat| {
                device::play(device::PERIOD_MS, heartbeat, |rate| self.clone().source(rate))
            },
            |health| self.desk().report.voices.retain(|_, _| health == Health::Working),
        );
    }

    fn listener(self, rate: u32) -> Option<impl FnMut(&[f32]) + Send> {
        let (mut conversion, mut sound) = (Conversion::new(rate, RATE)?, Vec::new());
        let mut transmitter = Transmitter::new().ok()?;
        Some(move |samples: &[f32]| {
            let wishes = self.wishes().unwrap_or_default();
            sound.clear();
            conversion.convert(samples, |sample| sound.push(sample * wishes.gain));
            let frames = transmitter.take(&sound, wishes.threshold);
            if let Some(intercom) = wishes.intercom.as_ref().filter(|_| !wishes.is_rehearsing) {
                frames.iter().for_each(|frame| intercom.speak(frame));
            }
            let mut desk = self.desk();
            (desk.report.level, desk.report.is_sending) =
                (transmitter.level, transmitter.is_sending());
            if wishes.is_rehearsing && desk.echoes.len() < MOST_ECHOES {
                desk.echoes.extend(frames);
            }
        })
    }

    fn source(self, rate: u32) -> Option<impl FnMut() -> [f32; 2] + Send> {
        let ear = || Some((Conversion::new(RATE, rate)?, VecDeque::new()));
        let (mut mixer, mut ears) = (Mixer::new(), [ear()?, ear()?]);
        Some(move || {
            while ears[0].1.is_empty() {
                let wishes = self.wishes().unwrap_or_default();
                let echoes = std::mem::take(&mut self.desk().echoes);
                mixer.hear(wishes.intercom.iter().flat_map(Intercom::listen), &wishes.placements);
                mixer.hear(echoes.into_iter().map(|frame| (MYSELF, frame)), &wishes.placements);
                let block = mixer.mix(&wishes.placements);
                for (side, (conversion, sound)) in ears.iter_mut().enumerate() {
                    conversion
                        .convert(&block.map(|pair| pair[side]), |sample| sound.push_back(sample));
                }
                self.desk().report.voices = mixer.levels();
            }
            ears.each_mut().map(|(_, sound)| sound.pop_front().unwrap_or(0.0))
        })
    }
}

impl Default for Headset {
    fn default() -> Self {
        let report = Report {
            microphone: Health::Closed,
            level: FLOOR,
            is_sending: false,
            voices: BTreeMap::new(),
        };
        let desk = Desk { wishes: Some(Arc::default()), report, echoes: Vec::new() };
        let shared = Shared(Arc::new(Mutex::new(desk)));
        for keep in [Shared::keep_microphone, Shared::keep_ears] {
            let shared = shared.clone();
            thread::spawn(move || keep(shared));
        }
        Self(shared)
    }
}

impl Headset {
    pub fn wish(&self, mut wishes: Wishes) {
        wishes.placements.extend(wishes.is_rehearsing.then_some((MYSELF, IN_MY_HEAD)));
        self.0.desk().wishes = Some(Arc::new(wishes));
    }

    pub fn report(&self) -> Report {
        let report = self.0.desk().report.clone();
        match report.microphone {
            Health::Working => report,
            _ => Report { level: FLOOR, is_sending: false, ..report },
        }
    }
}

impl Drop for Headset {
    fn drop(&mut self) {
        self.0.desk().wishes = None;
    }
}
