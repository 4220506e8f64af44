//! The school shift.

use bevy::prelude::*;
use oddshift_kit::{
    content::{Mechanic, Pack},
    pack,
};

pub const MECHANICS: &[Mechanic] = &[];

pub fn content() -> Pack {
    pack!("school": "shift.toml", "rooms.toml", "things.toml", "items.toml", "colours.toml", "thing_models.toml", "item_models.toml")
}

/// Adds the school's rules to a host.
pub fn plugin(_: &mut App) {}
