//! What a classroom shows. All of it follows from the test being sat, or from there being none.

use bevy::prelude::*;
use oddshift_kit::{
    Id,
    host::{scene, write},
    id::ById,
    stage::{Flags, Sign},
};

use crate::{
    CLOCK,
    classroom::Classroom,
    sitting::{Sitting, Step},
};

pub fn show(world: &mut World, room: &Classroom, sitting: Option<&Sitting>) {
    let scene = scene(world);
    let minutes = scene.level.meter(CLOCK).map_or(0, |clock| scene.meter(clock) + 1).to_string();
    let say = |key: &str, name, value: &str| {
        scene.content.say(key, &[(name, value), ("minutes", &minutes)])
    };
    let question = match sitting.map(|sitting| &sitting.step) {
        Some(Step::Asking { question, .. }) => Some(question),
        _ => None,
    };
    let passed = room.place.signal(&scene, "passed");

    let board = match sitting.map(|sitting| &sitting.step) {
        Some(Step::Asking { question, .. }) => question.board.clone(),
        Some(Step::Marked { right: true, answer, .. }) => say("school_right", "answer", answer),
        Some(Step::Marked { right: false, answer, .. }) => say("school_wrong", "answer", answer),
        None if passed => say("school_passed", "", ""),
        None => say(&format!("school_{}", room.place.own("rules")), "", ""),
    };
    let slate = match sitting {
        Some(Sitting { paper, working, .. }) => {
            let [right, wanted] = [paper.right, paper.wanted].map(|count| count.to_string());
            let score =
                scene.content.say("school_score", &[("right", &right), ("wanted", &wanted)]);
            let rest = working.as_ref().map_or_else(
                || say("school_how", "", ""),
                |working| say("school_working", "working", working),
            );
            format!("{score}\n{rest}")
        }
        None => say("school_clock", "", ""),
    };
    let note = question.map(|question| say("school_lectern", "note", &question.note));
    let ready = question.is_some() && room.answer(&scene).is_some();

    world.set(room.board, Sign(board));
    world.set(room.slate, Sign(slate));
    write(world, room.lectern, note.unwrap_or_default());
    for (index, stand) in room.stands.into_iter().enumerate() {
        let sign = question.and_then(|question| question.signs.get(index));
        flag(world, stand, "on", sign.is_some());
        world.set(stand, Sign(sign.cloned().unwrap_or_default()));
    }
    flag(world, room.board, "on", question.is_some());
    flag(world, room.board, "passed", passed);
    flag(world, room.bell, "ready", ready);
    flag(world, room.bell, "on", question.is_none() && sitting.is_some());
}

fn flag(world: &mut World, id: Id, name: &str, value: bool) {
    let scene = scene(world);
    if let Some(bit) =
        scene.thing(id).and_then(|thing| thing.flags.iter().position(|flag| flag == name))
    {
        world.set(id, scene.flags(id).with(Flags(1 << bit), value));
    }
}
