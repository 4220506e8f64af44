//! The school day: it runs the clock, sets each test that the level calls for, and gives out passes.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::{
    clock::{Tick, seconds},
    host::{Tally, put_item, report_mut, scene},
    save::Saved,
};
use serde::{Deserialize, Serialize};

use crate::{
    CLOCK, MECHANIC, boards,
    classroom::{Classroom, Place},
    marks::Marks,
    sitting::Sitting,
};

/// Nothing here needs to be quicker than state is sent.
const EVERY: Tick = 6;

/// It holds the answers, so it is saved and never sent.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Day {
    /// By the id of their place.
    sittings: BTreeMap<String, Sitting>,
    marks: Marks,
}

impl Saved for Day {}

#[derive(Resource)]
pub struct Classrooms(Vec<Classroom>);

pub fn open(world: &mut World) {
    let scene = scene(world);
    if scene.level.has_mechanic(MECHANIC.id) {
        let rooms = Place::all().filter_map(|place| Classroom::find(&scene, place)).collect();
        world.insert_resource(Classrooms(rooms));
        world.insert_resource(Day::default());
    } else {
        world.remove_resource::<Classrooms>();
        world.remove_resource::<Day>();
    }
}

pub fn advance(world: &mut World) {
    let scene = scene(world);
    let due = |_: &&Classrooms| scene.now.is_multiple_of(EVERY);
    let Some((Classrooms(rooms), clock)) =
        world.get_resource().filter(due).zip(scene.level.meter(CLOCK))
    else {
        return;
    };
    let rooms = rooms.clone();
    world.resource_mut::<Tally>().0[clock] -= seconds(EVERY) / 60.0;
    world.resource_scope(|world, mut day: Mut<Day>| {
        day.marks.count_falls(&self::scene(world), &rooms);
        for room in &rooms {
            day.run_test(world, room);
            day.give_pass(world, room);
            boards::show(world, room, day.sittings.get(room.place.id()));
        }
    });
}

impl Day {
    fn run_test(&mut self, world: &mut World, room: &Classroom) {
        let (id, called_for) = (room.place.id(), room.place.signal(&scene(world), "test"));
        let sitting = match (self.sittings.remove(id), called_for) {
            (None, false) => None,
            (None, true) => Sitting::begin(world, room.place, &mut self.marks),
            (Some(sitting), true) => sitting.advance(world, room, &mut self.marks),
            (Some(sitting), false) => return sitting.call_off(world),
        };
        self.sittings.extend(sitting.map(|sitting| (id.into(), sitting)));
    }

    fn give_pass(&mut self, world: &mut World, room: &Classroom) {
        let scene = scene(world);
        if let Place::Lesson(subject) = room.place
            && room.place.signal(&scene, "passed")
            && self.marks.pass(subject)
            && let Some(pass) = scene.content.item(&format!("school_pass_{}", subject.id()))
        {
            put_item(world, pass, room.desk, Vec2::ZERO);
        }
    }
}

pub fn write_report_card(world: &mut World) {
    if let Some(card) = world.get_resource::<Day>().map(|day| day.marks.report_card(&scene(world)))
    {
        report_mut(world).story = card;
    }
}
