//! Builds each level from its definition: first the rooms and where everything stands, then what
//! every name means, and last whether it can all be walked to.

use std::{collections::BTreeMap, ops::Range};

use bevy::prelude::*;

use super::{
    Action, Door, Fault, Finish, Level, Paths, Placed, Room, Space, Stock, Thing, floor_plan,
    script,
    space::Solid,
    wiring::{Own, Wiring},
};
use crate::{
    Content,
    condition::Condition,
    content::{
        Defined, Definitions, Mechanic, Notes, Scaled,
        defs::{FinishDef, LevelDef, RoomDef, StockDef, Text, ThingDef},
    },
    stage::Flags,
};

const MAX_ROOMS: usize = 255;
const MAX_THINGS: usize = 4096;
const MAX_ACTIONS: usize = 64;
const SMALLEST_ROOM: Vec3 = Vec3::new(2.0, 2.5, 2.0);

pub(crate) fn compile(
    definitions: &Definitions,
    content: &Content,
    mechanics: &[Mechanic],
    notes: &mut Notes,
) -> Vec<Level> {
    for (id, kind) in &definitions.thing {
        check_kind(id, kind, content, notes);
    }
    let lobbies = definitions.lobby.iter().map(|level| (level, true));
    let levels = lobbies.chain(definitions.shift.iter().map(|level| (level, false)));
    let build = |((id, def), is_lobby): ((&String, &Defined<LevelDef>), bool)| {
        if !is_lobby && definitions.lobby.contains_key(id) {
            notes.add(def.file, def.span.clone(), format!("`{id}` already names a lobby"));
        }
        let wiring = Wiring::new(notes);
        Builder { definitions, content, def, file: def.file, wiring }.level(id, is_lobby, mechanics)
    };
    levels.filter_map(build).collect()
}

/// Finds the mistakes in a kind of thing that do not depend on where it is placed.
fn check_kind(id: &str, kind: &Defined<ThingDef>, content: &Content, notes: &mut Notes) {
    let model = kind.model.clone().unwrap_or(Text::new(kind.span.clone(), id.into()));
    notes.find(kind.file, &model, "model", &content.models);
    let most = u16::BITS as usize - Flags::BUILT_IN.len();
    if kind.flags.len() > most || kind.uses.len() + kind.rule.len() > MAX_ACTIONS {
        let cause = format!("a thing can have {most} flags, and {MAX_ACTIONS} uses and rules");
        notes.add(kind.file, kind.span.clone(), cause);
    }
    let mut wiring = Wiring { unplaced: true, ..Wiring::new(notes) };
    let own = Own {
        file: kind.file,
        thing: 0,
        label: String::new(),
        flags: flag_names(kind),
        wires: default(),
    };
    actions(kind, &own, &mut wiring, content);
}

fn flag_names(kind: &ThingDef) -> Vec<String> {
    let own = kind.flags.iter().map(|flag| flag.get_ref().clone());
    Flags::BUILT_IN.map(String::from).into_iter().chain(own).take(u16::BITS as usize).collect()
}

fn actions(kind: &ThingDef, own: &Own, wiring: &mut Wiring, content: &Content) -> Vec<Action> {
    let mut actions: Vec<_> =
        kind.uses.iter().map(|def| Action::of_use(def, own, wiring, content)).collect();
    actions.extend(kind.rule.iter().map(|def| Action::of_rule(def, own, wiring)));
    actions
}

/// A thing whose place is known, and whose conditions are not yet resolved.
struct Site<'a> {
    span: Range<usize>,
    is: &'a Text,
    kind: &'a Defined<ThingDef>,
    id: &'a Option<Text>,
    wire: &'a BTreeMap<Text, Text>,
    start: &'a Option<Text>,
    maybe: &'a Option<Text>,
    spared: bool,
    door: Option<usize>,
    placed: Placed,
}

struct Builder<'a, 'n, 'f> {
    definitions: &'a Definitions,
    content: &'a Content,
    def: &'a Defined<LevelDef>,
    file: usize,
    wiring: Wiring<'n, 'f>,
}

impl<'a> Builder<'a, '_, '_> {
    fn note(&mut self, span: Range<usize>, cause: impl Into<String>) {
        self.wiring.notes.add(self.file, span, cause);
    }

    fn level(mut self, id: &str, is_lobby: bool, mechanics: &[Mechanic]) -> Option<Level> {
        let (def, file) = (self.def, self.file);
        let placements =
            def.room.iter().map(|room| room.things.len()).sum::<usize>() + def.doors.len();
        if def.room.len() > MAX_ROOMS || placements > MAX_THINGS {
            self.note(
                def.span.clone(),
                format!("a level can have {MAX_ROOMS} rooms and {MAX_THINGS} things"),
            );
            return None;
        }
        if !is_lobby && def.win.is_none() {
            self.note(def.span.clone(), "a shift needs a `win` condition");
        }
        let problems_before = self.wiring.notes.count();
        let (mut rooms, room_ids) = self.rooms();
        let (mut sites, mut props) = (Vec::new(), Vec::new());
        self.furnish(&rooms, &mut sites, &mut props);
        let doors = self.doors(&rooms, &room_ids, &mut sites);

        self.declare(&sites);
        for (room, def) in rooms.iter_mut().zip(&def.room) {
            room.lit = self.wiring.optional(file, def.lit.as_ref(), None, true);
        }
        let mut things: Vec<_> =
            sites.iter().enumerate().map(|(index, site)| self.thing(index, site)).collect();
        self.check_fault_tags(&things);
        let stock = def.items.iter().filter_map(|def| self.stock(def, &things)).collect();
        let script = script::compile(file, def, &mut self.wiring);
        let mechanics = self.mechanics(mechanics);
        let entrance = *self.wiring.notes.find(file, &def.entrance, "room", &room_ids)?;
        if self.wiring.notes.count() > problems_before {
            return None;
        }

        let (space, paths) = solids(&rooms, &doors, &things, &props);
        for (thing, site) in things.iter_mut().zip(&sites) {
            match stand(thing, &doors, &paths, *def.rules.reach) {
                Some(spot) => thing.stand = spot,
                None => self.note(site.span.clone(), "nobody can get within reach of this"),
            }
        }
        let level = Level {
            id: id.into(),
            name: def.name.clone(),
            briefing: def.briefing.clone(),
            minutes: def.minutes.map_or(15.0, |minutes| *minutes),
            harm: def.harm.clone().unwrap_or_else(|| self.content.say("harm", &[])),
            words: def.words.clone(),
            rules: def.rules.clone(),
            is_lobby,
            rooms,
            doors,
            entrance,
            things,
            props,
            stock,
            script,
            space,
            paths,
            mechanics,
        };
        self.check_walkable(&level);
        Some(level)
    }

    fn rooms(&mut self) -> (Vec<Room>, BTreeMap<String, usize>) {
        let (mut rooms, mut ids) = (Vec::<Room>::new(), BTreeMap::new());
        for def in &self.def.room {
            let room = self.room(def);
            let size = room.area.size();
            if ids.insert(room.id.clone(), rooms.len()).is_some() {
                self.note(def.id.span(), format!("there is already a room `{}`", room.id));
            } else if Vec3::new(size.x, room.height, size.y).cmplt(SMALLEST_ROOM).any() {
                let Vec3 { x, y, z } = SMALLEST_ROOM;
                self.note(
                    def.id.span(),
                    format!("a room must be at least {x} by {z} m, and {y} m high"),
                );
            } else if let Some(other) = rooms
                .iter()
                .find(|other| !other.area.inflate(-0.01).intersect(room.area).is_empty())
            {
                self.note(
                    def.id.span(),
                    format!("room `{}` overlaps room `{}`", room.id, other.id),
                );
            }
            rooms.push(room);
        }
        (rooms, ids)
    }

    fn room(&mut self, def: &RoomDef) -> Room {
        let mut colour = |name: Option<&Text>, usual| {
            let found = name.and_then(|name| {
                self.wiring.notes.find(self.file, name, "colour", &self.content.colours)
            });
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
            floor: finish(&def.floor, [110; 3]),
            walls: finish(&def.walls, [170; 3]),
            trim: colour(def.trim.as_ref(), [60; 3]),
            light: colour(def.light.as_ref(), [255, 244, 224]),
            lit: Condition::Always(true),
        }
    }

    /// What `is` names: a kind of thing and its model, or else a bare model.
    fn kind(
        &mut self,
        is: &Text,
    ) -> Option<(Option<&'a Defined<ThingDef>>, std::sync::Arc<crate::content::Model>)> {
        let (kinds, models) = (&self.definitions.thing, &self.content.models);
        let kind = kinds.get(is.get_ref());
        let model = kind.and_then(|kind| kind.model.as_ref()).unwrap_or(is);
        if kind.is_none() && !models.contains_key(is.get_ref()) {
            let known = kinds.keys().chain(models.keys());
            self.note(is.span(), self.wiring.notes.unknown("thing or model", is.get_ref(), known));
            return None;
        }
        Some((kind, models.get(model.get_ref()).cloned().unwrap_or_default()))
    }

    fn furnish(&mut self, rooms: &[Room], sites: &mut Vec<Site<'a>>, props: &mut Vec<Placed>) {
        for (room, room_def) in self.def.room.iter().enumerate() {
            for def in &room_def.things {
                let (span, def) = (def.span(), def.get_ref());
                let Some((kind, model)) = self.kind(&def.is) else {
                    self.wiring.notes.unreadable.extend(def.id.clone().map(Text::into_inner));
                    continue;
                };
                let transform = rooms[room].place(def, &model).unwrap_or_else(|cause| {
                    self.note(span.clone(), cause);
                    Transform::IDENTITY
                });
                let placed = Placed { model, transform, room, label: def.label.clone() };
                let (is, id, wire, start, maybe) =
                    (&def.is, &def.id, &def.wire, &def.start, &def.maybe);
                match kind {
                    Some(kind) => {
                        sites.push(Site {
                            span,
                            is,
                            kind,
                            id,
                            wire,
                            start,
                            maybe,
                            spared: def.spared,
                            door: None,
                            placed,
                        });
                    }
                    None if id.is_some()
                        || start.is_some()
                        || maybe.is_some()
                        || !wire.is_empty() =>
                    {
                        self.note(
                            span,
                            format!("`{is}` is only a model, so it has no id, flags or wires"),
                        );
                    }
                    None => props.push(placed),
                }
            }
        }
    }

    fn doors(
        &mut self,
        rooms: &[Room],
        ids: &BTreeMap<String, usize>,
        sites: &mut Vec<Site<'a>>,
    ) -> Vec<Door> {
        let mut doors = Vec::new();
        for def in &self.def.doors {
            let (span, def) = (def.span(), def.get_ref());
            let sides = def
                .between
                .each_ref()
                .map(|name| self.wiring.notes.find(self.file, name, "room", ids));
            let found = sides[0].zip(sides[1]).and_then(|(&first, &second)| {
                let place = Door::place(rooms[first].area, rooms[second].area, def.along);
                let (at, facing) = place.map_err(|cause| self.note(span.clone(), cause)).ok()?;
                Some(Door { rooms: [first, second], at, facing, thing: None })
            });
            let kind = def.is.as_ref().and_then(|is| {
                let kind =
                    self.wiring.notes.find(self.file, is, "thing", &self.definitions.thing)?;
                Some((is, kind, self.kind(is)?.1))
            });
            if found.is_none() || (def.is.is_some() && kind.is_none()) {
                self.wiring.notes.unreadable.extend(def.id.clone().map(Text::into_inner));
            }
            let Some(mut door) = found else { continue };
            if let Some((is, kind, model)) = kind {
                door.thing = Some(sites.len());
                let placed = Placed {
                    model,
                    transform: door.transform(),
                    room: door.rooms[0],
                    label: def.label.clone(),
                };
                let (id, wire, start, maybe) = (&def.id, &def.wire, &def.start, &def.maybe);
                sites.push(Site {
                    span,
                    is,
                    kind,
                    id,
                    wire,
                    start,
                    maybe,
                    spared: false,
                    door: Some(doors.len()),
                    placed,
                });
            }
            doors.push(door);
        }
        doors
    }

    fn declare(&mut self, sites: &[Site]) {
        for (index, site) in sites.iter().enumerate() {
            self.wiring.flags.push(flag_names(site.kind));
            if let Some(id) = site.id
                && self.wiring.things.insert(id.get_ref().clone(), index).is_some()
            {
                self.note(id.span(), format!("there is already a thing with the id `{id}`"));
            }
        }
        script::declare(self.file, self.def, &mut self.wiring);
    }

    fn thing(&mut self, index: usize, site: &Site) -> Thing {
        let (kind, file, wiring) = (site.kind, self.file, &mut self.wiring);
        let mut wires = BTreeMap::new();
        for (name, text) in site.wire {
            wiring.notes.find(file, name, "wire", &kind.wires);
            wires.insert(name.get_ref().clone(), wiring.plain(file, text, None));
        }
        for (name, usual) in &kind.wires {
            wires.entry(name.clone()).or_insert_with(|| wiring.plain(kind.file, usual, None));
        }
        let own = Own {
            file: kind.file,
            thing: index,
            label: site.placed.label.clone(),
            flags: flag_names(kind),
            wires,
        };

        let faults = self.def.director.iter().flat_map(|director| &director.faults);
        let fault = faults.enumerate().find(|(_, fault)| kind.tags.contains(fault.tag.get_ref()));
        let mut change = |text: &Text| wiring.change(file, text, &own.flags);
        Thing {
            id: site.id.as_ref().map(|id| id.get_ref().clone()).unwrap_or_default(),
            name: own.fill(kind.name.as_ref().unwrap_or(site.is.get_ref())),
            tags: kind.tags.iter().map(|tag| own.fill(tag)).collect(),
            placed: site.placed.clone(),
            block: site.placed.block(),
            stand: Vec2::ZERO,
            door: site.door,
            start: site.start.as_ref().map(&mut change).unwrap_or_default(),
            maybe: site.maybe.as_ref().map(&mut change),
            fault: fault.filter(|_| !site.spared).map(|(kind, fault)| Fault {
                kind,
                then: change(&fault.then),
                sometimes: fault.sometimes.as_ref().map(|also| (also.chance, change(&also.then))),
            }),
            actions: actions(kind, &own, wiring, self.content),
            idle: kind.idle.as_ref().map(|text| own.fill(text)).unwrap_or_default(),
            surface: kind.surface.map(|height| *height),
            plate: kind.plate,
            heals: kind.heals,
            sound: kind.sound.clone(),
            shown: (site.placed.model.groups.iter())
                .map(|group| match &group.when {
                    Some((file, text)) => wiring.plain(*file, text, Some(&own)),
                    None => Condition::Always(true),
                })
                .collect(),
            flags: own.flags,
        }
    }

    fn check_fault_tags(&mut self, things: &[Thing]) {
        for (kind, def) in
            self.def.director.iter().flat_map(|director| &director.faults).enumerate()
        {
            match things.iter().find_map(|thing| thing.fault.filter(|fault| fault.kind == kind)) {
                None => {
                    let tags = things.iter().flat_map(|thing| &thing.tags);
                    self.note(
                        def.tag.span(),
                        self.wiring.notes.unknown(
                            "thing to break with the tag",
                            def.tag.get_ref(),
                            tags,
                        ),
                    );
                }
                Some(fault) if !fault.then.set.has(Flags::BROKEN) => {
                    self.note(def.then.span(), "a fault must make its thing `broken`");
                }
                Some(_) => {}
            }
        }
    }

    fn stock(&mut self, def: &StockDef, things: &[Thing]) -> Option<Stock> {
        if def.on.get_ref().is_empty() {
            self.note(def.on.span(), "name at least one surface for it to lie on");
        }
        let place = |name: &Text| {
            let thing = &things[self.wiring.thing(self.file, name)?];
            let offset = thing.block.rotation * Vec3::new(def.offset[0], 0.0, def.offset[1]);
            let at = thing.on_surface(thing.block.centre + offset, 0.0);
            if at.is_none() {
                self.note(name.span(), format!("`{name}` has no `surface`"));
            }
            Some(Transform::from_translation(at?).with_rotation(thing.block.rotation))
        };
        Some(Stock {
            places: def.on.get_ref().iter().filter_map(place).collect(),
            kind: self.wiring.item(self.file, &def.is, self.content)?,
            crew: def.crew,
            restock: def.restock.map(|seconds| *seconds),
        })
    }

    fn mechanics(&mut self, known: &[Mechanic]) -> BTreeMap<String, BTreeMap<String, Scaled>> {
        let known: BTreeMap<_, _> =
            known.iter().map(|mechanic| (mechanic.id.to_owned(), mechanic)).collect();
        let mut tables = BTreeMap::new();
        for (id, given) in &self.def.mechanic {
            let Some(mechanic) = self.wiring.notes.find(self.file, id, "mechanic", &known) else {
                continue;
            };
            for name in
                given.keys().filter(|name| !mechanic.figures.contains(&name.get_ref().as_str()))
            {
                self.note(
                    name.span(),
                    self.wiring.notes.unknown("figure", name.get_ref(), mechanic.figures),
                );
            }
            for figure in mechanic.figures.iter().filter(|figure| !given.contains_key(**figure)) {
                self.note(id.span(), format!("mechanic `{id}` needs the figure `{figure}`"));
            }
            for meter in
                mechanic.meters.iter().filter(|meter| !self.def.meter.contains_key(**meter))
            {
                self.note(id.span(), format!("mechanic `{id}` needs the meter `{meter}`"));
            }
            let figures = given.iter().map(|(name, value)| (name.get_ref().clone(), *value));
            tables.insert(id.get_ref().clone(), figures.collect());
        }
        tables
    }

    fn check_walkable(&mut self, level: &Level) {
        for (door, def) in level.doors.iter().zip(&self.def.doors) {
            for room in door
                .rooms
                .into_iter()
                .filter(|room| !level.paths.is_walkable(*room, door.approach(*room)))
            {
                self.note(
                    def.span(),
                    format!(
                        "furniture in room `{}` blocks the way to this door",
                        level.rooms[room].id
                    ),
                );
            }
        }
        for (index, (room, def)) in level.rooms.iter().zip(&self.def.room).enumerate() {
            if level.route(level.arrival(0), (index, room.area.center()), |_| Some(0.0)).is_none() {
                self.note(
                    def.id.span(),
                    format!("no door leads from the entrance to room `{}`", room.id),
                );
            }
        }
    }
}

fn solids(rooms: &[Room], doors: &[Door], things: &[Thing], props: &[Placed]) -> (Space, Paths) {
    let standing = things.iter().filter(|thing| thing.door.is_none()).map(|thing| &thing.placed);
    let furniture: Vec<_> = standing
        .chain(props)
        .filter(|placed| placed.model.solid)
        .map(|placed| (placed.room, placed.block()))
        .collect();
    let solids = (floor_plan::walls(rooms, doors).into_iter().map(|block| (Solid::Wall, block)))
        .chain(furniture.iter().map(|(_, block)| (Solid::Furniture, *block)))
        .chain(doors.iter().filter_map(|door| Some((Solid::Door(door.thing?), door.block()))));
    (Space::new(solids.collect()), Paths::new(rooms, doors, &furniture))
}

fn stand(thing: &Thing, doors: &[Door], paths: &Paths, reach: f32) -> Option<Vec2> {
    let (room, middle) = (thing.placed.room, thing.block.centre.xz());
    match thing.door {
        Some(door) => Some(doors[door].approach(room)),
        None if thing.plate || thing.heals > 0.0 => {
            paths.is_walkable(room, middle).then_some(middle)
        }
        None if thing.is_usable() => paths.stand_by(room, &thing.block, reach),
        None => paths.stand_by(room, &thing.block, reach).or(Some(middle)),
    }
}
