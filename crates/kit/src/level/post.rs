//! Posts: which NPCs a level has, where they patrol, and when.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{Paths, Room, wiring::Wiring};
use crate::{
    Content,
    condition::Condition,
    content::{
        Definitions, Notes, Scaled,
        defs::{PostDef, RoomDef},
    },
};

/// The most NPCs that a level has at once.
pub const MAX_NPCS: usize = 1024;
/// Derived points keep this many metres from walls, and lie about this far apart.
const INSET: f32 = 1.3;
const SPACING: f32 = 3.5;
/// The most that are derived along one side of a room.
const MOST_ALONG: f32 = 6.0;

/// Some NPCs of one kind, and their patrol.
#[derive(Debug)]
pub struct Post {
    /// In a condition it names their health, and the signal that they have fallen.
    pub id: String,
    /// Index into [`Content::npcs`].
    pub kind: usize,
    /// Those that it patrols, as indices into [`Level::rooms`](super::Level::rooms).
    pub rooms: Vec<usize>,
    /// Those of its rooms, one room after another.
    pub points: Vec<Vec2>,
    /// The rooms that it never enters, and in which it leaves players alone.
    pub keeps_out: Vec<usize>,
    /// It is manned while this holds.
    pub when: Condition,
    /// How many NPCs it has for a crew of one.
    pub count: Scaled,
    /// More for each player beyond the first.
    pub per_player: f32,
    /// Seconds until a fallen one is replaced.
    pub returns: Option<f32>,
    /// The post that it shields.
    pub guards: Option<usize>,
    /// While this holds its NPCs neither attack nor can be harmed.
    pub rests: Condition,
    /// The signal, named after it, that is true while all of it have fallen.
    pub signal: usize,
}

pub(super) fn compile(
    file: usize,
    def: &PostDef,
    rooms: &BTreeMap<String, usize>,
    definitions: &Definitions,
    content: &Content,
    wiring: &mut Wiring,
) -> Option<Post> {
    if def.rooms.get_ref().is_empty() {
        wiring.notes.add(file, def.rooms.span(), "name at least one room for it to patrol");
    }
    let [rooms, keeps_out]: [Vec<_>; 2] = [def.rooms.get_ref(), &def.keeps_out].map(|names| {
        names
            .iter()
            .filter_map(|room| wiring.notes.find(file, room, "room", rooms).copied())
            .collect()
    });
    if rooms.iter().any(|room| keeps_out.contains(room)) {
        wiring.notes.add(file, def.rooms.span(), "it cannot patrol a room that it `keeps_out` of");
    }
    let when = wiring.optional(file, def.when.as_ref(), None, true);
    let rests = wiring.optional(file, def.rests.as_ref(), None, false);
    let guards = (def.guards.as_ref())
        .and_then(|post| wiring.notes.find(file, post, "NPC with the id", &wiring.posts).copied());
    let kind = wiring.notes.find(file, &def.is, "kind of NPC", &definitions.npc)?;
    if let Some(faster) = &kind.faster {
        wiring.notes.find(kind.file, &faster.meter, "meter", &wiring.meters);
    }
    Some(Post {
        id: def.id.get_ref().clone(),
        kind: content.npcs.iter().position(|kind| kind.id == *def.is.get_ref())?,
        count: def.count.unwrap_or(Scaled::Same(1.0)),
        per_player: def.per_player,
        returns: def.returns.map(|seconds| *seconds),
        signal: wiring.signals[def.id.get_ref()],
        points: Vec::new(),
        rooms,
        keeps_out,
        when,
        guards,
        rests,
    })
}

/// Where NPCs walk to in room number `index`: the points that it gives, or else a grid of open floor.
pub(super) fn points(
    (index, room): (usize, &Room),
    (file, def): (usize, &RoomDef),
    paths: &Paths,
    notes: &mut Notes,
) -> Vec<Vec2> {
    let mut points = Vec::new();
    for given in &def.points {
        let point = room.area.min + Vec2::from(*given.get_ref());
        if !paths.is_walkable(index, point) {
            notes.add(file, given.span(), "nobody can walk to this point");
        }
        points.push(point);
    }
    if points.is_empty() {
        let span = room.area.inflate(-INSET.min(room.area.half_size().min_element()));
        let gaps = (span.size() / SPACING).ceil().clamp(Vec2::ONE, Vec2::splat(MOST_ALONG));
        let grid = (0..=gaps.x as u8)
            .flat_map(|x| (0..=gaps.y as u8).map(move |z| vec2(x.into(), z.into())));
        for wanted in grid.map(|step| span.min + span.size() * step / gaps) {
            let found = paths.nearest(index, wanted).filter(|point| {
                paths.is_walkable(index, *point)
                    && points.iter().all(|other| other.distance(*point) > 1.0)
            });
            points.extend(found);
        }
    }
    if points.is_empty() { vec![paths.anchor(index)] } else { points }
}
