//! The mystery shift: find the clues to a generated murder, name the murderer, and net them.
//!
//! The house, its tasks and the murderer are content. Here are the case, what photos prove of it,
//! and how bots solve it.

pub mod case;
mod ending;
mod evidence;
mod house;
mod hunt;
mod inquiry;
mod solver;

use bevy::prelude::*;
use oddshift_kit::{
    content::{Mechanic, Pack},
    host::{HostTick, Phase, StageEnded, StageOpened},
    pack,
};

pub use self::inquiry::Inquiry;

pub const MECHANIC: Mechanic = Mechanic {
    id: "case",
    figures: &["variables", "to_rule_out", "dawn_minute", "loud_metres", "distraction"],
    meters: &[house::WRONG, house::DISTRACTED, house::NIGHT],
    ids: house::ids,
    state: inquiry::state,
    lists: case::FORMS,
    sets_things: true,
    solver: solver::solve,
};
pub const MECHANICS: &[Mechanic] = &[MECHANIC];

pub fn content() -> Pack {
    pack!("mystery": "shift.toml", "case.toml", "cast.toml", "words.toml", "rooms.toml", "things.toml", "thing_models.toml", "colours.toml", "cast_models.toml", "fittings.toml", "wall_props.toml", "parlour_props.toml", "service_props.toml", "bedroom_props.toml", "garden_props.toml", "furniture.toml", "task_models.toml", "van_models.toml")
}

/// Adds the mystery's rules to a host.
pub fn plugin(app: &mut App) {
    let has_a_case = || resource_exists::<Inquiry>;
    app.add_observer(ending::judge)
        .add_systems(StageOpened, inquiry::open)
        .add_systems(
            HostTick,
            (inquiry::advance, hunt::advance).chain().in_set(Phase::Mechanics).run_if(has_a_case()),
        )
        .add_systems(StageEnded, ending::tell.run_if(has_a_case()));
}
