//! Works out what is solid in a level and where a body can stand, and checks that it can all be walked to.

use std::collections::BTreeSet;

use bevy::prelude::*;
use pathfinding::prelude::bfs_reach;

use super::{
    Door, Level, Paths, Placed, Room, Space, Thing, floor_plan, on_floor, paths, space::Solid,
};
use crate::content::{
    Defined, Notes,
    defs::{LevelDef, RoomDef},
};

/// Of [`paths::crowded_pairs`], in all the levels together.
const MAX_CROWDED: usize = 100_000;

/// All that is solid, but for doors.
fn furniture<'a>(
    things: &'a [Thing],
    props: &'a [Placed],
) -> impl Iterator<Item = (&'a String, &'a Placed)> {
    let standing = things.iter().filter(|thing| thing.door.is_none());
    (standing.map(|thing| (&thing.name, &thing.placed)))
        .chain(props.iter().map(|prop| (&prop.model.id, prop)))
        .filter(|(_, placed)| placed.model.solid)
}

/// None, with a note, if the paths would take too long to find.
pub(super) fn survey(
    (rooms, doors): (&[Room], &[Door]),
    (things, props): (&[Thing], &[Placed]),
    def: &Defined<LevelDef>,
    notes: &mut Notes,
) -> Option<(Space, Paths)> {
    let mut footprints = vec![Vec::new(); rooms.len()];
    for (_, placed) in furniture(things, props) {
        footprints[placed.room].extend(paths::footprint(&placed.block()));
    }
    notes.crowded += footprints.iter().map(|all| paths::crowded_pairs(all)).sum::<usize>();
    if notes.crowded > MAX_CROWDED {
        let cause =
            format!("a pack can have {MAX_CROWDED} pairs of solid things that crowd each other");
        notes.add(def.file, def.span.clone(), cause);
        return None;
    }
    let walls = floor_plan::walls(rooms, doors).into_iter().map(|block| (Solid::Wall, block));
    let solids = walls
        .chain(furniture(things, props).map(|(_, placed)| (Solid::Furniture, placed.block())))
        .chain(doors.iter().filter_map(|door| Some((Solid::Door(door.thing?), door.block()))));
    Some((Space::new(solids.collect()), Paths::new(rooms, doors, &footprints)))
}

/// Where a bot goes for a thing. None if nobody can get within `reach` of one that needs it.
pub(super) fn stand(thing: &Thing, doors: &[Door], paths: &Paths, reach: f32) -> Option<Vec2> {
    let (room, middle) = (thing.placed.room, thing.block.centre.xz());
    match thing.door {
        Some(door) => Some(doors[door].approach(room)),
        None if thing.plate || thing.hides || thing.heals > 0.0 => {
            paths.is_walkable(room, middle).then_some(middle)
        }
        None if thing.is_usable() => paths.stand_by(room, &thing.block, reach),
        None => paths.stand_by(room, &thing.block, reach).or(Some(middle)),
    }
}

pub(super) fn check_doorways(level: &Level, def: &Defined<LevelDef>, notes: &mut Notes) {
    for (door, written) in level.doors.iter().zip(&def.doors) {
        let is_blocked = |room: &usize| !level.paths.is_walkable(*room, door.approach(*room));
        for room in door.rooms.into_iter().filter(is_blocked) {
            let away = |placed: &Placed| placed.block().reach_from(on_floor(door.approach(room)));
            let nearest = furniture(&level.things, &level.props)
                .filter(|(_, placed)| placed.room == room)
                .min_by(|a, b| away(a.1).total_cmp(&away(b.1)));
            let (what, room) = (nearest.map_or("", |(name, _)| name), &level.rooms[room].id);
            let cause = format!(
                "the `{what}` in room `{room}` blocks the way to this door; move it, or give the door an `along`"
            );
            notes.add(def.file, written.span(), cause);
        }
    }
}

pub(super) fn check_joined(level: &Level, rooms: &Defined<Vec<RoomDef>>, notes: &mut Notes) {
    let onward = |room: &usize| level.rooms[*room].neighbours.iter().copied();
    let joined: BTreeSet<_> = bfs_reach(level.entrance, onward).collect();
    for (_, def) in rooms.iter().enumerate().filter(|(index, _)| !joined.contains(index)) {
        let cause = format!("no door leads from the entrance to room `{}`", def.id);
        notes.add(rooms.file, def.id.span(), cause);
    }
}
