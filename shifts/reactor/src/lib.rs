//! The reactor shift: keep a core from melting down for long enough to shut it down.
//!
//! Nearly all of it is content. The two rules that content cannot state, heat and radiation, are here.

pub mod heat;
pub mod radiation;

use bevy::prelude::*;
use oddshift_kit::{
    content::{Mechanic, Pack},
    host::{HostTick, Phase, StageOpened},
    pack,
};

pub const MECHANICS: [Mechanic; 2] = [heat::MECHANIC, radiation::MECHANIC];

pub fn content() -> Pack {
    pack!("reactor": "shift.toml", "rooms.toml", "things.toml", "items.toml", "thing_models.toml", "control_models.toml", "item_models.toml", "props.toml", "staff_props.toml", "machine_props.toml", "works_props.toml", "core_props.toml", "fixtures.toml")
}

/// Adds the reactor's rules to a host.
pub fn plugin(app: &mut App) {
    app.add_systems(StageOpened, radiation::open).add_systems(
        HostTick,
        (heat::advance, radiation::advance).chain().in_set(Phase::Mechanics),
    );
}
