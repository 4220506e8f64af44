//! The event log. The end-of-shift report is built from the same events.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Id,
    clock::{Clock, TICKS_PER_SECOND, Tick},
    report::Report,
};

/// What `by` says for the fault director.
pub const DIRECTOR: &str = "director";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    #[serde(rename = "t", serialize_with = "as_seconds")]
    pub tick: Tick,
    #[serde(flatten)]
    pub event: Event,
}

/// `docs/commands.md` lists each event's states.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Shift {
        state: &'static str,
        shift: String,
    },
    Player {
        by: String,
        state: &'static str,
    },
    Lease {
        thing: Id,
        by: String,
        state: &'static str,
    },
    Hold {
        thing: Id,
        by: String,
        progress: f32,
        state: &'static str,
    },
    Item {
        thing: Id,
        by: String,
        state: &'static str,
        name: String,
    },
    Fault {
        thing: Id,
        by: String,
        kind: String,
        state: &'static str,
        room: String,
    },
    Objective {
        id: String,
        text: String,
        state: &'static str,
    },
    Readout {
        id: String,
        state: &'static str,
        step: u8,
    },
    Meter {
        name: String,
        value: i32,
    },
    Call {
        by: String,
        text: String,
    },
    Chat {
        by: String,
        text: String,
    },
    Notice {
        text: String,
    },
    Npc {
        thing: Id,
        role: &'static str,
        state: &'static str,
    },
    NpcArrived {
        thing: Id,
        point: usize,
    },
    NpcCheck {
        thing: Id,
        found: bool,
    },
    NpcFell {
        thing: Id,
        name: String,
        by: String,
    },
    Attack {
        thing: Id,
        role: &'static str,
        kind: &'static str,
    },
    /// `thing` is the player or the NPC that took it.
    Hit {
        thing: Id,
        by: String,
        damage: f32,
    },
    Photo {
        thing: Id,
        by: String,
        bytes: usize,
        state: &'static str,
    },
    /// Where a player stands on the plan, every few seconds of a shift.
    Position {
        by: String,
        at: [f32; 2],
    },
    /// A shift's own.
    Mark {
        kind: &'static str,
        text: String,
    },
    /// Game time goes on from the checkpoint's, which may be before the last event logged.
    Resumed,
}

impl Entry {
    /// One line of JSON, without its line break.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("an entry has only strings and numbers")
    }
}

fn as_seconds<S: serde::Serializer>(tick: &Tick, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((f64::from(*tick) * 1e3 / f64::from(TICKS_PER_SECOND)).round() / 1e3)
}

/// The host's entries that nobody has taken yet.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Journal {
    #[serde(skip)]
    pub entries: Vec<Entry>,
    /// The report on the shift under way.
    pub report: Report,
}

impl crate::save::Saved for Journal {}

/// The report on the shift under way, for a shift to add its own story to.
pub fn report_mut(world: &mut World) -> &mut Report {
    &mut world.resource_mut::<Journal>().into_inner().report
}

/// Records an event on the host.
pub fn log(world: &mut World, event: Event) {
    let entry = Entry { tick: world.resource::<Clock>().0, event };
    let mut journal = world.resource_mut::<Journal>();
    journal.report.count(&entry);
    journal.entries.push(entry);
}
