//! The mystery shift.

pub mod case;

use bevy::prelude::*;
use oddshift_kit::{
    content::{Mechanic, Pack},
    pack,
};

pub const MECHANIC: Mechanic =
    Mechanic { id: "case", figures: &["variables"], lists: case::FORMS, ..Mechanic::PLAIN };
pub const MECHANICS: &[Mechanic] = &[MECHANIC];

pub fn content() -> Pack {
    pack!("mystery": "shift.toml", "case.toml", "rooms.toml", "things.toml", "thing_models.toml", "colours.toml", "cast_models.toml", "fittings.toml", "wall_props.toml", "parlour_props.toml", "service_props.toml", "bedroom_props.toml", "garden_props.toml", "furniture.toml", "task_models.toml", "van_models.toml")
}

/// Adds the mystery's rules to a host.
pub fn plugin(_: &mut App) {}
