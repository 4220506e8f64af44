//! What everyone knows about a player.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    call::{Calling, Errand},
    clock::Tick,
    fight::{Struck, Swung},
    lease::Lease,
    link::Route,
    movement::Body,
    offer::Refusal,
    turn::Turn,
};

/// The seats at one host, bots included.
pub const MAX_PLAYERS: usize = 8;
/// The longest name, in Unicode characters.
pub const MAX_NAME_CHARS: usize = 24;

/// A member of the crew, whether a person or a bot.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[require(Body, Vitals, Presence, Idle, Told, Calling, Errand, Lease, Turn, Struck, Swung)]
pub struct Player {
    /// Nobody else's: the host adds a number to one that is taken.
    pub name: String,
    /// Below [`MAX_PLAYERS`], and nobody else's: picks a colour, a hat and a place to start.
    pub seat: u8,
    /// As its client [said](crate::client::Introduction) on joining.
    pub bot: bool,
}

/// Whether a player is on their feet.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Vitals {
    /// `harm` runs from 0 to 100.
    Standing {
        /// Rounded down. They go down when it reaches 100.
        harm: u8,
    },
    /// Returns at the entrance at `until`, unless revived first.
    Downed {
        /// The level's `downed_seconds` after they fell.
        until: Tick,
    },
}

impl Default for Vitals {
    fn default() -> Self {
        Self::Standing { harm: 0 }
    }
}

impl Vitals {
    /// A player who is not can only look round and talk.
    pub fn is_standing(self) -> bool {
        matches!(self, Self::Standing { .. })
    }

    /// From 0 to 99, or 100 for one who is down.
    pub fn harm(self) -> u8 {
        match self {
            Self::Standing { harm } => harm,
            Self::Downed { .. } => 100,
        }
    }
}

/// How a player's connection stands.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// They are ready to leave the lobby for a shift.
    pub ready: bool,
    /// None while they have no connection, or it has gone quiet.
    pub route: Option<Route>,
}

/// Whether a person has left their controls for a minute. A bot never has.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Idle(pub bool);

/// Why the host last refused or cancelled this player's use, and when.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Told(pub Option<(Refusal, Tick)>);

/// A name without what cannot be seen in it, so that nobody passes for another by adding that.
pub(crate) fn as_seen(name: &str) -> String {
    // Unicode's default ignorable code points, and the blank Braille pattern.
    let is_unseen = |c| matches!(u32::from(c), 0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff);
    name.replace(is_unseen, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The name without the space around it, or why it cannot be one.
pub fn valid_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    if as_seen(name).is_empty() || name.chars().count() > MAX_NAME_CHARS {
        Err(format!("a name needs 1 to {MAX_NAME_CHARS} characters"))
    } else if name.chars().any(char::is_control) {
        Err("a name cannot hold control characters".into())
    } else if as_seen(name) == crate::journal::DIRECTOR {
        Err(format!("the name `{name}` is the fault director's"))
    } else {
        Ok(name.into())
    }
}
