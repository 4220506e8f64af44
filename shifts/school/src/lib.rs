//! The school shift: four subjects, each a fight or a test, and then the Principal.
//!
//! The fights are content. Here are the questions, the tests that ask them, and the report card.

mod boards;
mod chemistry;
mod classroom;
mod day;
mod marks;
mod paper;
mod pupil;
pub mod questions;
mod sitting;
pub mod solver;
mod textbook;
mod tiles;

use bevy::prelude::*;
use oddshift_kit::{
    Scene,
    content::{Mechanic, Pack},
    host::{HostTick, Phase, StageEnded, StageOpened},
    pack,
    save::RegisterState,
};

/// The meters of minutes until the last bell, and of returns at the entrance.
const CLOCK: &str = "minutes_left";
const DEMERITS: &str = "demerits";

const MECHANIC: Mechanic = Mechanic {
    id: "schoolwork",
    figures: &[
        "questions",
        "resit_questions",
        "most_resit_questions",
        "stray_seconds",
        "carried_seconds",
    ],
    meters: &[
        CLOCK,
        DEMERITS,
        "maths_tests",
        "science_tests",
        "english_tests",
        "history_tests",
        "exam_tests",
    ],
    ids: classroom::ids,
    state: |app| _ = app.saved_resource::<day::Day>("school_day"),
    lists: textbook::LISTS,
    sets_things: true,
    solver: pupil::plan,
};

pub const MECHANICS: &[Mechanic] = &[MECHANIC];

pub fn content() -> Pack {
    pack!("school":
        "shift.toml",
        "rooms.toml",
        "things.toml",
        "items.toml",
        "cast.toml",
        "words.toml",
        "questions.toml",
        "science_lists.toml",
        "english_lists.toml",
        "history_lists.toml",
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
pub fn plugin(app: &mut App) {
    app.add_systems(StageOpened, day::open)
        .add_systems(HostTick, day::advance.in_set(Phase::Mechanics))
        .add_systems(StageEnded, day::write_report_card);
}

/// One of the mechanic's figures, on this stage.
fn figure(scene: &Scene, name: &str) -> f32 {
    scene.level.figures(MECHANIC.id, scene.stage.difficulty).map_or(0.0, |figure| figure(name))
}
