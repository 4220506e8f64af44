//! The office's job board, where the crew picks a shift and a difficulty.

use bevy::prelude::*;
use oddshift_kit::{
    content::Difficulty,
    host::{Completed, HostTick, Phase, scene},
    id::ById,
    stage::Sign,
};

#[derive(Resource, Clone, Copy)]
pub(crate) struct JobBoard {
    /// The level on the board.
    pub shift: usize,
    pub difficulty: Difficulty,
    /// The crew has asked to go.
    pub taken: bool,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(HostTick, write_board.in_set(Phase::Mechanics)).add_observer(
        |used: On<Completed>, mut commands: Commands| {
            let thing = used.thing;
            commands.queue(move |world: &mut World| work_board(world, thing));
        },
    );
}

fn work_board(world: &mut World, used: oddshift_kit::Id) {
    let (scene, mut board) = (scene(world), *world.resource::<JobBoard>());
    let Some(thing) = scene.thing(used).filter(|_| scene.level.is_lobby) else { return };
    let levels = &scene.content.levels;
    board.taken |= thing.has_tag("job_board");
    if thing.has_tag("difficulty") {
        board.difficulty = Difficulty::ALL[(board.difficulty as usize + 1) % Difficulty::ALL.len()];
    }
    if thing.has_tag("next_job") {
        let mut onward = (1..=levels.len()).map(|step| (board.shift + step) % levels.len());
        board.shift = onward.find(|level| !levels[*level].is_lobby).unwrap_or(board.shift);
    }
    world.insert_resource(board);
}

fn write_board(world: &mut World) {
    let (scene, board) = (scene(world), world.resource::<JobBoard>());
    if !scene.level.is_lobby {
        return;
    }
    let shift = &scene.content.levels[board.shift];
    let difficulty = scene.content.say(board.difficulty.name(), &[]);
    let minutes = shift.minutes.to_string();
    let fill = [
        ("name", &*shift.name),
        ("briefing", &shift.briefing),
        ("minutes", &minutes),
        ("difficulty", &difficulty),
    ];
    let text = scene.content.say("job_card", &fill);
    let boards: Vec<_> =
        scene.things().filter(|(_, thing)| thing.has_tag("job_board")).map(|(id, _)| id).collect();
    boards.into_iter().for_each(|id| world.set(id, Sign(text.clone())));
}
