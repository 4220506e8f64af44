//! Lays a case into the house, and keeps its notes and the case sheet up to date.
//!
//! Only the host has the case. Clients get the files, which tasks are live, and what they can read.

use std::sync::Arc;

use bevy::prelude::*;
use oddshift_kit::{
    clock::{Tick, ticks},
    host::{Seed, announce, label, scene, write},
    id::ById,
    save::{RegisterState, Remap, Saved},
    stage::Sign,
};
use serde::{Deserialize, Serialize};

use crate::{
    MECHANIC,
    case::{Case, DICE, Wording},
    evidence::Evidence,
    house,
};

/// How often the board is looked over.
const REVIEW_EVERY: Tick = ticks(0.25);

/// The case that is being played. A host has it only in a level that has the mechanic.
#[derive(Resource, Clone, Deref, Serialize, Deserialize)]
pub struct Inquiry(Arc<Case>);

impl Saved for Inquiry {
    fn restore(self, _: Option<&Self>, _: &Remap) -> Option<Self> {
        (self.culprit < self.suspects.len()).then_some(self)
    }
}

pub(crate) fn state(app: &mut App) {
    app.saved_resource::<Inquiry>("case");
}

pub(crate) fn open(world: &mut World) {
    world.remove_resource::<Inquiry>();
    let scene = scene(world);
    if !scene.level.has_mechanic(MECHANIC.id) {
        return;
    }
    let mut dice = world.resource::<Seed>().dice(DICE);
    let case = match Case::draw(scene.content, scene.level, scene.stage.difficulty, &mut dice) {
        Ok(case) => case,
        Err(flaw) => {
            let words = scene.content.say("house_no_case", &[("why", &flaw.to_string())]);
            return announce(world, words);
        }
    };
    let wording = Wording::of(scene.content);
    let dossiers: Vec<_> = (house::files(&scene).zip(house::warrants(&scene)).zip(&case.suspects))
        .map(|((file, warrant), suspect)| (file, warrant, &suspect.name, wording.file(suspect)))
        .collect();
    let notes: Vec<_> = (case.tasks.iter())
        .filter_map(|task| Some((scene.thing_called(&task.note())?, wording.note(&case, task))))
        .collect();

    for (file, warrant, name, text) in dossiers {
        world.set(file, Sign(text));
        label(world, file, name);
        label(world, warrant, name);
    }
    notes.into_iter().for_each(|(note, text)| write(world, note, text));
    world.insert_resource(Inquiry(case.into()));
}

pub(crate) fn advance(world: &mut World) {
    let scene = scene(world);
    let left = (house::figure(&scene, "dawn_minute") - scene.seconds() / 60.0).ceil().max(0.0);
    let is_due = scene.now.is_multiple_of(REVIEW_EVERY);
    house::change_meter(world, house::NIGHT, |_| left);
    if is_due {
        review(world, &world.resource::<Inquiry>().clone());
    }
}

fn review(world: &mut World, case: &Case) {
    let scene = scene(world);
    let evidence = Evidence::on_the_board(&scene, case);
    let (sheet, text) = (scene.thing_called(house::CASE_SHEET), evidence.sheet(&scene));
    let mut marks = Vec::from_iter(sheet.map(|sheet| (sheet, "on", evidence.is_enough(&scene))));
    let is_found = |task: &usize| evidence.leads.get(*task).is_some_and(|lead| lead.is_found);
    for lead in &evidence.leads {
        marks.extend(lead.note.map(|note| (note, "live", lead.task.after.iter().all(is_found))));
        marks.extend(lead.note.map(|note| (note, "pinned", lead.photo.is_some())));
    }
    marks.into_iter().for_each(|(thing, flag, value)| house::mark(world, thing, flag, value));
    if let Some(sheet) = sheet {
        world.set(sheet, Sign(text));
    }
}
