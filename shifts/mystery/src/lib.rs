//! The mystery shift.

use bevy::prelude::*;
use oddshift_kit::{
    content::{Mechanic, Pack},
    pack,
};

pub const MECHANICS: &[Mechanic] = &[];

pub fn content() -> Pack {
    pack!("mystery": "colours.toml")
}

/// Adds the mystery's rules to a host.
pub fn plugin(_: &mut App) {}
