//! A cue is one sound that should be heard now, and why.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::{Id, Scene, clock::Tick};

use super::{recipes::recipe, synth::Recipe, voice::Arrival};
use crate::Bus;

/// Metres beyond which nothing is heard.
pub const EARSHOT: f32 = 24.0;
/// How much further a broken thing carries.
const FAULT_GAIN: f32 = 2.0;

/// Why something sounds. A sound starts when its reason appears, and a loop stops when it goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Emitter(usize),
    Turning(Id),
    Step(Id, u32),
    Jump(Id),
    Landed(Id, Tick),
    /// A player has come, or is back on their feet.
    Standing(Id),
    /// An item, and the name of its state.
    Item(Id, &'static str),
    /// Whether it is broken, or mended.
    Fault(Id, bool),
    Refused(Tick),
    Chat(Tick),
    Notice(Tick),
    /// A readout, and how many steps have been so.
    Right(usize, u8),
    Wrong(usize, u16),
    /// A choice in a menu.
    Click,
    Call(Id, Tick),
    /// Whose camera, and when it is ready again.
    Shutter(Id, Tick),
    Objective(usize),
    Hazard,
    Alarm,
    Ended,
    /// An NPC has begun to attack.
    Roused(Id),
    Hunted,
    Lured(Id),
    /// Each with the tick of its blow.
    WindUp(Id, Tick),
    Swing(Id, Tick),
    Blow(Id, Tick),
    OwnSwing,
    Fallen(Id),
    /// A part of the ambience.
    Bed(&'static str),
}

impl Reason {
    pub fn bus(self) -> Bus {
        match self {
            Self::Emitter(_) => Bus::Machines,
            Self::Bed(_) => Bus::Ambience,
            Self::Alarm | Self::Hazard | Self::Hunted | Self::Roused(_) | Self::WindUp(..) => {
                Bus::Alarms
            }
            _ => Bus::Effects,
        }
    }
}

#[derive(Default)]
pub struct Cues(pub BTreeMap<Reason, Cue>);

impl Cues {
    pub fn add(&mut self, reason: Reason, cue: Option<Cue>) {
        self.0.extend(cue.map(|cue| (reason, cue)));
    }
}

#[derive(Clone, Copy)]
pub struct Cue {
    pub recipe: &'static Recipe,
    /// None for what is heard the same everywhere.
    pub at: Option<Vec3>,
    /// The thing that makes it. A door does not muffle itself.
    pub thing: Option<usize>,
    /// It comes from something broken, and so carries further.
    pub is_fault: bool,
    pub intensity: f32,
    pub volume: f32,
    /// It is all round, but beyond the walls.
    pub is_muffled: bool,
    /// What it tells while nothing is broken.
    pub caption: Option<&'static str>,
}

impl Cue {
    pub fn new(name: &str, at: Option<Vec3>) -> Option<Self> {
        Some(Self {
            recipe: recipe(name)?,
            at,
            thing: None,
            is_fault: false,
            intensity: 1.0,
            volume: 1.0,
            is_muffled: false,
            caption: caption(name),
        })
    }

    /// The key of `[words]` for what the HUD says of it, if it tells the player something.
    pub fn caption(&self) -> Option<&'static str> {
        match (self.recipe.name, self.is_fault) {
            ("hiss", true) => Some("heard_hiss"),
            ("crackle", true) => Some("heard_crackle"),
            ("water", true) => Some("heard_water"),
            (_, true) => Some("heard_fault"),
            (_, false) => self.caption,
        }
    }

    pub fn gain(&self) -> f32 {
        self.volume * if self.is_fault { FAULT_GAIN } else { 1.0 }
    }

    pub fn arrival(&self, scene: &Scene, eye: &Transform) -> Arrival {
        let mut arrival = self.at.map_or(Arrival::all_round(!self.is_muffled), |at| {
            Arrival::from(at, eye, scene.is_clear(eye.translation, at, self.thing))
        });
        let metres = self.at.map_or(0.0, |at| at.distance(eye.translation));
        let fade = (1.0 - metres / EARSHOT).max(0.0).sqrt();
        arrival.gain = (arrival.gain * self.gain() * fade).min(1.0);
        arrival
    }
}

/// What a sound tells wherever it is heard. Those with none are decoration, or have a panel of
/// their own, as the alarm, a call and an objective do.
fn caption(name: &str) -> Option<&'static str> {
    Some(match name {
        "piano" => "heard_piano",
        "phone" => "heard_phone",
        "engine" => "heard_engine",
        "bell" | "peal" => "heard_bell",
        "gong" => "heard_gong",
        "geiger" => "heard_geiger",
        "right" => "heard_right",
        "wrong" => "heard_wrong",
        "tread" => "heard_tread",
        "heartbeat" => "heard_heartbeat",
        "crash" => "heard_crash",
        "stir" => "heard_stir",
        "whistle" => "heard_whistle",
        "growl" => "heard_growl",
        "clang" => "heard_clang",
        "swipe_coming" => "heard_swipe_coming",
        "swing_coming" => "heard_swing_coming",
        "throw_coming" => "heard_throw_coming",
        _ => return None,
    })
}
