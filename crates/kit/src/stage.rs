//! The state of the level being played, and of the things fixed in it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{clock::Tick, content::Difficulty, lease::Lease, turn::Turn};

/// One visit to a level. Its things have the ids that follow its own, in the level's order.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[require(Signals, Meters, Hazard, Steps, Notice)]
pub struct Stage {
    /// Index into [`Content::levels`](crate::Content::levels).
    pub level: u16,
    /// It picks each [`Scaled`](crate::content::Scaled) figure, and is fixed for the visit.
    pub difficulty: Difficulty,
    /// The host's clock runs on from stage to stage, so this is seldom 0.
    pub started: Tick,
    /// How and when. None while the shift is under way, and always in a lobby.
    pub ended: Option<(Outcome, Tick)>,
}

/// How a shift ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// Its `win` came to hold.
    Won,
    /// Its `lose` came to hold, or the whole crew was down.
    Lost,
}

impl Outcome {
    /// As the log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Lost => "lost",
        }
    }
}

/// The value of each of the level's signals.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signals(pub Vec<bool>);

/// Each of the level's meters, rounded down.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meters(pub Vec<i32>);

/// How dangerous each room is, from 0 to 100.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hazard(pub Vec<u8>);

/// How far each of the level's readouts has come.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steps(pub Vec<Stepped>);

/// The progress of one readout, which everyone knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stepped {
    /// How many steps have been got right.
    pub done: u8,
    /// Counts steps and mistakes, so that a call about an earlier cue can be told from a fresh one.
    pub round: u16,
}

/// The latest announcement to the whole crew, and when it was made.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notice(pub Option<(String, Tick)>);

/// The yes-or-no state of a thing. Its content names the bits after the built-in ones.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[require(Lease, Turn)]
pub struct Flags(pub u16);

impl Flags {
    /// What content calls the lowest bits, in order.
    pub(crate) const BUILT_IN: [&str; 4] = ["on", "held", "broken", "stuck"];
    /// For a door: open.
    pub const ON: Self = Self(1);
    /// Kept turned by a player, or, for a plate, stood on.
    pub const HELD: Self = Self(2);
    /// It needs repair. Every fault sets this.
    pub const BROKEN: Self = Self(4);

    /// Whether any of `flags` is set.
    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    /// With all of `flags` set to `value`, and the rest as they were.
    #[must_use]
    pub fn with(self, flags: Self, value: bool) -> Self {
        Self(if value { self.0 | flags.0 } else { self.0 & !flags.0 })
    }
}

/// Text that the host writes on a thing's screen.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sign(pub String);
