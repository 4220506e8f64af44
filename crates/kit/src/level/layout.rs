//! The first step in building a level: its rooms and doorways, and where everything stands.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use bevy::prelude::*;

use super::{Door, Finish, Placed, Room};
use crate::{
    Content,
    condition::Condition,
    content::{
        Defined, Definitions, Model, Notes, Written,
        defs::{DoorDef, FinishDef, PlacedDef, RoomDef, Text, ThingDef},
    },
};

const SMALLEST_ROOM: Vec3 = Vec3::new(2.0, 2.5, 2.0);

#[derive(Default)]
pub(super) struct Layout<'a> {
    pub rooms: Vec<Room>,
    pub room_ids: BTreeMap<String, usize>,
    pub doors: Vec<Door>,
    pub sites: Vec<Site<'a>>,
    pub props: Vec<Placed>,
}

/// A thing whose place is known, and whose conditions are not yet resolved.
pub(super) struct Site<'a> {
    /// Where it is placed. Its kind may be in another file.
    pub file: usize,
    pub span: Range<usize>,
    pub is: &'a Text,
    pub kind: &'a Defined<ThingDef>,
    pub id: &'a Option<Text>,
    pub wire: &'a BTreeMap<Text, Text>,
    pub start: &'a Option<Text>,
    pub maybe: &'a Option<Text>,
    pub spared: bool,
    pub door: Option<usize>,
    /// For a door, those of both its rooms.
    pub room_id: String,
    pub placed: Placed,
}

pub(super) struct Surveyor<'a, 'n, 'f> {
    pub definitions: &'a Definitions,
    pub content: &'a Content,
    pub notes: &'n mut Notes<'f>,
    pub layout: Layout<'a>,
}

impl<'a> Surveyor<'a, '_, '_> {
    pub fn add_room(&mut self, file: usize, def: &'a RoomDef) {
        let room = self.room(file, def);
        let (size, rooms) = (room.area.size(), &self.layout.rooms);
        let overlapped =
            rooms.iter().find(|other| !other.area.inflate(-0.01).intersect(room.area).is_empty());
        let mistake = if self.layout.room_ids.insert(room.id.clone(), rooms.len()).is_some() {
            Some(format!("there is already a room `{}`", room.id))
        } else if Vec3::new(size.x, room.height, size.y).cmplt(SMALLEST_ROOM).any() {
            let Vec3 { x, y, z } = SMALLEST_ROOM;
            Some(format!("a room must be at least {x} by {z} m, and {y} m high"))
        } else {
            overlapped.map(|other| format!("room `{}` overlaps room `{}`", room.id, other.id))
        };
        self.notes.add(file, def.id.span(), mistake.unwrap_or_default());
        self.layout.rooms.push(room);
        def.things.iter().for_each(|def| self.furnish(file, def));
    }

    fn room(&mut self, file: usize, def: &RoomDef) -> Room {
        let mut colour = |name: Option<&Text>, usual| {
            let found =
                name.and_then(|name| self.notes.find(file, name, "colour", &self.content.colours));
            found.copied().unwrap_or(usual)
        };
        let mut finish = |def: &Option<FinishDef>, usual| Finish {
            colour: colour(def.as_ref().map(|def| &def.colour), usual),
            pattern: def.as_ref().map(|def| def.pattern).unwrap_or_default(),
        };
        let corner = Vec2::from(def.at);
        Room {
            id: def.id.get_ref().clone(),
            name: def.name.clone(),
            area: Rect::from_corners(corner, corner + Vec2::from(def.size.map(|side| *side))),
            height: def.height.map_or(3.2, |height| *height),
            outdoors: def.outdoors,
            floor: finish(&def.floor, [110; 3]),
            walls: finish(&def.walls, [170; 3]),
            ceiling: def.ceiling.is_some().then(|| finish(&def.ceiling, default())),
            has_lamps: def.lamps.unwrap_or(true),
            trim: colour(def.trim.as_ref(), [60; 3]),
            light: colour(def.light.as_ref(), [255, 244, 224]),
            lit: Condition::Always(true),
            points: Vec::new(),
            neighbours: Vec::new(),
        }
    }

    /// Places a thing or a prop in the latest room.
    fn furnish(&mut self, file: usize, def: &'a Written<PlacedDef>) {
        let (span, def, room) = (def.span(), def.get_ref(), self.layout.rooms.len() - 1);
        let (kinds, models) = (&self.definitions.thing, &self.content.models);
        let PlacedDef { is, id, wire, start, maybe, spared, .. } = def;
        let kind = kinds.get(is.get_ref());
        if kind.is_none() && !models.contains_key(is.get_ref()) {
            let cause = self.notes.unknown(
                "thing or model",
                is.get_ref(),
                kinds.keys().chain(models.keys()),
            );
            self.notes.add(file, is.span(), cause);
            return self.give_up_on(id);
        }
        let model = self.model(is, kind);
        let transform = self.layout.rooms[room].place(def, &model).unwrap_or_else(|cause| {
            self.notes.add(file, span.clone(), cause);
            Transform::IDENTITY
        });
        let placed = Placed { model, transform, room, label: def.label.clone() };
        match kind {
            Some(kind) => {
                let site = Site {
                    file,
                    span,
                    is,
                    kind,
                    id,
                    wire,
                    start,
                    maybe,
                    spared: *spared,
                    door: None,
                    room_id: self.layout.rooms[room].id.clone(),
                    placed,
                };
                self.layout.sites.push(site);
            }
            None if id.is_some() || start.is_some() || maybe.is_some() || !wire.is_empty() => {
                self.notes.add(
                    file,
                    span,
                    format!("`{is}` is only a model, so it has no id, flags or wires"),
                );
            }
            None => {
                if placed.model.groups.iter().any(|group| group.when.is_some()) {
                    let cause = format!(
                        "`{is}` has parts with a `when`, which scenery ignores; add `[thing.{is}]` to make it a thing"
                    );
                    self.notes.spoil(file, span, cause);
                }
                self.layout.props.push(placed);
            }
        }
    }

    pub fn add_door(&mut self, file: usize, def: &'a Written<DoorDef>) {
        let (span, DoorDef { between, along, is, id, label, wire, start, maybe }) =
            (def.span(), def.get_ref());
        let Layout { rooms, room_ids, doors, sites, .. } = &self.layout;
        let sides = between.each_ref().map(|name| self.notes.find(file, name, "room", room_ids));
        let door = sides[0].zip(sides[1]).and_then(|(&first, &second)| {
            let place = Door::place(rooms[first].area, rooms[second].area, *along);
            let (at, facing) =
                place.map_err(|cause| self.notes.add(file, span.clone(), cause)).ok()?;
            Some(Door { rooms: [first, second], at, facing, thing: None })
        });
        let kind = is.as_ref().and_then(|is| {
            Some((is, self.notes.find(file, is, "thing", &self.definitions.thing)?))
        });
        match (door, kind) {
            (Some(door), Some((is, kind))) => {
                let (model, label) = (self.model(is, Some(kind)), label.clone());
                let placed =
                    Placed { model, transform: door.transform(), room: door.rooms[0], label };
                let (thing, doorway) = (Some(sites.len()), Some(doors.len()));
                let site = Site {
                    file,
                    span,
                    is,
                    kind,
                    id,
                    wire,
                    start,
                    maybe,
                    spared: false,
                    door: doorway,
                    room_id: format!("{}+{}", between[0], between[1]),
                    placed,
                };
                self.layout.sites.push(site);
                self.layout.doors.push(Door { thing, ..door });
            }
            (Some(arch), None) if is.is_none() => self.layout.doors.push(arch),
            _ => self.give_up_on(id),
        }
    }

    fn model(&self, is: &Text, kind: Option<&Defined<ThingDef>>) -> Arc<Model> {
        let name = kind.and_then(|kind| kind.model.as_ref()).unwrap_or(is);
        self.content.models.get(name.get_ref()).cloned().unwrap_or_default()
    }

    fn give_up_on(&mut self, id: &Option<Text>) {
        self.notes.unreadable.extend(id.clone().map(Text::into_inner));
    }
}
