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

/// One line of the log. [`Host::take_entries`](crate::Host::take_entries) gives them out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// By the host's clock. In JSON it is `t`, in seconds.
    #[serde(rename = "t", serialize_with = "as_seconds")]
    pub tick: Tick,
    /// In JSON its fields stand beside `t`, and `event` names its kind.
    #[serde(flatten)]
    pub event: Event,
}

/// `docs/commands.md` lists each event's states.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A shift has begun or ended.
    Shift {
        /// `started`, `won` or `lost`.
        state: &'static str,
        /// The level's id.
        shift: String,
    },
    /// Someone has come, gone, fallen or got up.
    Player {
        /// Their name.
        by: String,
        /// `joined`, `left`, `rejoined`, `downed` or `revived`.
        state: &'static str,
    },
    /// A [`Lease`](crate::lease::Lease) has changed state.
    Lease {
        /// The thing, item or downed player that it is on.
        thing: Id,
        /// The name of its latest holder.
        by: String,
        /// `acquiring`, `owned`, `releasing` or `idle`.
        state: &'static str,
    },
    /// A player's toggle, hold or keep has begun or ended.
    Hold {
        /// What is turned, or who is revived.
        thing: Id,
        /// The name of the player who last turned it.
        by: String,
        /// From 0 to 1.
        progress: f32,
        /// `started`, `cancelled`, `rewound` or `completed`.
        state: &'static str,
    },
    /// An item has appeared, changed state or gone.
    Item {
        /// The item.
        thing: Id,
        /// The name of the player who moved it, or else [`DIRECTOR`].
        by: String,
        /// `world`, `held`, `on_surface`, `inventory` or `consumed`.
        state: &'static str,
        /// What players call the item.
        name: String,
    },
    /// The director is breaking something, or a player has mended it.
    Fault {
        /// What the fault is in.
        thing: Id,
        /// [`DIRECTOR`], or for a repair, the player's name.
        by: String,
        /// The [`FaultKind::name`](crate::level::FaultKind::name).
        kind: String,
        /// `asked`, `timed_out`, `broken` or `repaired`.
        state: &'static str,
        /// The name of the thing's room.
        room: String,
    },
    /// An objective has opened, or is done.
    Objective {
        /// As in content, where it also names a signal.
        id: String,
        /// What the crew is asked to do.
        text: String,
        /// `open` or `done`.
        state: &'static str,
    },
    /// A step of a readout has been judged.
    Readout {
        /// As in content, where it also names a signal.
        id: String,
        /// `step` or `mistake`.
        state: &'static str,
        /// How many are now done.
        step: u8,
    },
    /// A meter that has a name has started, or changed by a whole number.
    Meter {
        /// What players read, and not its id.
        name: String,
        /// Rounded down.
        value: i32,
    },
    /// A player has pinged or called out.
    Call {
        /// The caller's name.
        by: String,
        /// The caption that the crew saw.
        text: String,
    },
    /// A line of chat has been passed on.
    Chat {
        /// The speaker's name.
        by: String,
        /// Made [plain](crate::chat::plain).
        text: String,
    },
    /// Something was [announced](crate::host::announce) to the whole crew.
    Notice {
        /// As the crew read it.
        text: String,
    },
    /// An NPC has appeared, or changed state.
    Npc {
        /// The NPC.
        thing: Id,
        /// `minion`, `boss` or `murderer`.
        role: &'static str,
        /// `walking`, `idle` or `attacking`.
        state: &'static str,
    },
    /// An NPC has reached a point of its patrol.
    NpcArrived {
        /// The NPC.
        thing: Id,
        /// Index into its post's [`points`](crate::level::Post::points).
        point: usize,
    },
    /// An NPC has made its timed look for a player.
    NpcCheck {
        /// The NPC.
        thing: Id,
        /// If so, it attacks.
        found: bool,
    },
    /// A blow has taken the last of an NPC's health.
    NpcFell {
        /// The NPC, which is gone a few seconds later.
        thing: Id,
        /// What players call it.
        name: String,
        /// The name of the player who dealt the blow.
        by: String,
    },
    /// An NPC has begun a wind-up.
    Attack {
        /// The NPC.
        thing: Id,
        /// `minion`, `boss` or `murderer`.
        role: &'static str,
        /// `basic_melee`, `full_melee` or `ranged`.
        kind: &'static str,
    },
    /// `thing` is the player or the NPC that took it.
    Hit {
        /// A player or an NPC.
        thing: Id,
        /// The name of whoever dealt it.
        by: String,
        /// What got past any guards, to a tenth.
        damage: f32,
    },
    /// A photo has developed, been pinned or been torn up.
    Photo {
        /// The photo, which is an item.
        thing: Id,
        /// The name of the player who did it.
        by: String,
        /// The size of its picture, or 0 for an index card.
        bytes: usize,
        /// `taken`, `pinned` or `torn`.
        state: &'static str,
    },
    /// Where a player stands on the plan, every few seconds of a shift.
    Position {
        /// The player's name.
        by: String,
        /// X and Z, to a tenth of a metre.
        at: [f32; 2],
    },
    /// A shift's own.
    Mark {
        /// A word of the shift's choosing, such as `accusation`.
        kind: &'static str,
        /// The detail, for a person to read.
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
