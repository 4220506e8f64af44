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

pub const MAX_PLAYERS: usize = 8;
pub const MAX_NAME_CHARS: usize = 24;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[require(Body, Vitals, Presence, Told, Calling, Errand, Lease, Turn, Struck, Swung)]
pub struct Player {
    pub name: String,
    /// Below [`MAX_PLAYERS`], and nobody else's: picks a colour, a hat and a place to start.
    pub seat: u8,
    pub bot: bool,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Vitals {
    /// `harm` runs from 0 to 100.
    Standing { harm: u8 },
    /// Returns at the entrance at `until`, unless revived first.
    Downed { until: Tick },
}

impl Default for Vitals {
    fn default() -> Self {
        Self::Standing { harm: 0 }
    }
}

impl Vitals {
    pub fn is_standing(self) -> bool {
        matches!(self, Self::Standing { .. })
    }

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

/// Why the host last refused or cancelled this player's use, and when.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Told(pub Option<(Refusal, Tick)>);

/// The name without the space around it, or why it cannot be one.
pub fn valid_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS {
        Err(format!("a name needs 1 to {MAX_NAME_CHARS} characters"))
    } else if name.chars().any(char::is_control) {
        Err("a name cannot hold control characters".into())
    } else if name == crate::journal::DIRECTOR {
        Err(format!("the name `{name}` is the fault director's"))
    } else {
        Ok(name.into())
    }
}
