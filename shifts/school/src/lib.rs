//! The school shift.

use bevy::prelude::*;
use oddshift_kit::{
    content::{Mechanic, Pack},
    pack,
};

pub const MECHANICS: &[Mechanic] = &[];

pub fn content() -> Pack {
    pack!("school":
        "shift.toml",
        "rooms.toml",
        "things.toml",
        "items.toml",
        "colours.toml", "cast_models.toml",
        "thing_models.toml",
        "item_models.toml",
        "classroom_props.toml",
        "wall_props.toml",
        "hall_props.toml",
        "maths_props.toml",
        "science_props.toml",
        "english_props.toml",
        "history_props.toml",
        "office_props.toml",
        "side_room_props.toml"
    )
}

/// Adds the school's rules to a host.
pub fn plugin(_: &mut App) {}
