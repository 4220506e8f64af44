//! Builds each level from its definition: first where everything stands, then what every name
//! means, and last whether it can all be walked to.

use std::{collections::BTreeMap, ops::Range};

use bevy::prelude::*;

use super::{
    Level, Manner, Stock, Thing, footing, kind,
    layout::{Layout, Site, Surveyor},
    post, script, spoilers,
    wiring::Wiring,
};
use crate::{
    Content,
    content::{
        Defined, Definitions, Mechanic, Notes, Scaled,
        defs::{LevelDef, RoomDef, StockDef, Text},
        heft_of_box,
    },
    item::MAX_ITEMS,
    stage::Flags,
    vet::MAX_ENTRIES,
};

const MAX_ROOMS: usize = 255;
const MAX_DOORS: usize = 1024;
const MAX_THINGS: usize = 8192;
const MAX_SIGNALS: usize = 4096;
/// Of all that is drawn in a level. See [`Model::heft`](crate::content::Model).
const MAX_HEFT: usize = 100_000;
/// About what a room's walls and paths take up.
const ROOM_BYTES: usize = 16 * 1024;

pub(crate) fn compile(
    definitions: &Definitions,
    content: &Content,
    mechanics: &[Mechanic],
    notes: &mut Notes,
) -> Vec<Level> {
    for (id, def) in &definitions.thing {
        kind::check(id, def, content, notes);
    }
    let Definitions { lobby, shift, room, .. } = definitions;
    for (id, rooms) in
        room.iter().filter(|(id, _)| !lobby.contains_key(*id) && !shift.contains_key(*id))
    {
        notes.add(
            rooms.file,
            rooms.span.clone(),
            notes.unknown("shift", id, shift.keys().chain(lobby.keys())),
        );
    }
    let levels =
        lobby.iter().map(|level| (level, true)).chain(shift.iter().map(|level| (level, false)));
    let build = |((id, def), is_lobby): ((&String, &Defined<LevelDef>), bool)| {
        if !is_lobby && lobby.contains_key(id) {
            notes.add(def.file, def.span.clone(), format!("`{id}` already names a lobby"));
        }
        let Some(rooms) = room.get(id) else {
            notes.add(
                def.file,
                def.span.clone(),
                format!("`{id}` has no rooms: add a [[room.{id}]]"),
            );
            return None;
        };
        let builder = Builder {
            definitions,
            content,
            def,
            rooms,
            file: def.file,
            wiring: Wiring::new(notes),
        };
        builder.level(id, is_lobby, mechanics)
    };
    levels.filter_map(build).collect()
}

struct Builder<'a, 'n, 'f> {
    definitions: &'a Definitions,
    content: &'a Content,
    def: &'a Defined<LevelDef>,
    rooms: &'a Defined<Vec<RoomDef>>,
    file: usize,
    wiring: Wiring<'n, 'f>,
}

impl<'a> Builder<'a, '_, '_> {
    fn note(&mut self, span: Range<usize>, cause: impl Into<String>) {
        self.wiring.notes.add(self.file, span, cause);
    }

    /// None, with a note, if the level has more than the `most` of something.
    fn keep_within(&mut self, count: usize, most: usize, what: &str) -> Option<()> {
        if count > most {
            self.note(
                self.def.span.clone(),
                format!("a level can have {most} {what}, and this has {count}"),
            );
        }
        (count <= most).then_some(())
    }

    fn level(mut self, id: &str, is_lobby: bool, mechanics: &[Mechanic]) -> Option<Level> {
        let (def, file) = (self.def, self.file);
        let placements =
            self.rooms.iter().map(|room| room.things.len()).sum::<usize>() + def.doors.len();
        for (count, most, what) in [
            (self.rooms.len(), MAX_ROOMS, "rooms"),
            (def.doors.len(), MAX_DOORS, "doors"),
            (placements, MAX_THINGS, "things, props and doors"),
            (def.items.len(), MAX_ITEMS / 4, "items in stock"),
            (script::signal_names(def).count(), MAX_SIGNALS, "signals"),
        ] {
            self.keep_within(count, most, what)?;
        }
        self.wiring
            .notes
            .afford(file, def.span.clone(), self.rooms.len() * ROOM_BYTES)
            .then_some(())?;
        if !is_lobby && def.win.is_none() {
            self.note(def.span.clone(), "a shift needs a `win` condition");
        }
        let mistakes_before = self.wiring.notes.count();
        let Layout { mut rooms, room_ids, doors, sites, props } = self.layout();
        let is_laid_out =
            self.wiring.notes.count() == mistakes_before && doors.len() == def.doors.len();

        let drawn = sites
            .iter()
            .map(|site| &site.placed)
            .chain(&props)
            .map(|placed| placed.model.heft + placed.label.len() / 16);
        let shells = rooms.iter().map(|room| 4 * heft_of_box(room.area.size().extend(room.height)));
        self.keep_within(drawn.chain(shells).sum(), MAX_HEFT, "parts to draw")?;

        self.declare(&sites);
        for (room, def) in rooms.iter_mut().zip(self.rooms.iter()) {
            room.lit = self.wiring.optional(self.rooms.file, def.lit.as_ref(), None, true);
        }
        let mut things: Vec<_> = (sites.iter().enumerate())
            .map(|(index, site)| {
                (!self.wiring.notes.is_overgrown())
                    .then(|| kind::thing(index, site, def, &mut self.wiring, self.content))
            })
            .collect::<Option<_>>()?;
        self.check_fault_tags(&things);
        let stock = def.items.iter().filter_map(|def| self.stock(def, &things)).collect();
        let script = script::compile(file, def, &mut self.wiring);
        let mut posts: Vec<_> = (def.npc.iter())
            .filter_map(|def| {
                post::compile(
                    file,
                    def,
                    &room_ids,
                    self.definitions,
                    self.content,
                    &mut self.wiring,
                )
            })
            .collect();
        let mechanics = self.mechanics(mechanics);
        let entrance = *self
            .wiring
            .notes
            .find(file, &def.entrance, "room", &room_ids)
            .filter(|_| is_laid_out)?;

        let (space, paths) =
            footing::survey((&rooms, &doors), (&things, &props), def, self.wiring.notes)?;
        for (thing, site) in things.iter_mut().zip(&sites) {
            match footing::stand(thing, &doors, &paths, *def.rules.reach) {
                Some(spot) => thing.stand = spot,
                None => self.wiring.notes.add(
                    site.file,
                    site.span.clone(),
                    "nobody can get within reach of this",
                ),
            }
        }
        for (index, def) in self.rooms.iter().enumerate().filter(|_| !posts.is_empty()) {
            rooms[index].points = post::points(
                (index, &rooms[index]),
                (self.rooms.file, def),
                &paths,
                self.wiring.notes,
            );
        }
        for post in &mut posts {
            let points = post.rooms.iter().map(|room| rooms[*room].points.len()).sum();
            self.keep_within(points, MAX_ENTRIES, "points for one post to patrol")?;
            self.wiring
                .notes
                .afford(file, def.span.clone(), points * size_of::<Vec2>())
                .then_some(())?;
            post.points =
                post.rooms.iter().flat_map(|room| rooms[*room].points.iter().copied()).collect();
        }
        for (index, room) in rooms.iter_mut().enumerate() {
            room.neighbours = doors.iter().filter_map(|door| door.beyond(index)).collect();
        }
        let is_lively = |thing: &Thing| {
            thing.plate
                || thing.heals != 0.0
                || thing.actions.iter().any(|it| it.manner == Manner::Rule)
        };
        let level = Level {
            lively: (0..things.len()).filter(|index| is_lively(&things[*index])).collect(),
            id: id.into(),
            name: def.name.clone(),
            briefing: def.briefing.clone(),
            daylight: def.daylight,
            minutes: def.minutes.map_or(15.0, |minutes| *minutes),
            harm: def.harm.clone().unwrap_or_else(|| self.content.say("harm", &[])),
            words: def.words.clone(),
            torches: def.torches,
            rules: def.rules.clone(),
            is_lobby,
            rooms,
            doors,
            entrance,
            things,
            props,
            stock,
            posts,
            script,
            space,
            paths,
            mechanics,
        };
        footing::check_doorways(&level, def, self.wiring.notes);
        footing::check_joined(&level, self.rooms, self.wiring.notes);
        // After a mistake, a condition may not be what was meant.
        if self.wiring.notes.count() == mistakes_before && self.wiring.notes.unreadable.is_empty() {
            spoilers::find(&level, def, &sites, self.content, self.wiring.notes);
        }
        Some(level)
    }

    fn layout(&mut self) -> Layout<'a> {
        let Self { definitions, content, .. } = *self;
        let mut surveyor =
            Surveyor { definitions, content, notes: self.wiring.notes, layout: default() };
        self.rooms.iter().for_each(|room| surveyor.add_room(self.rooms.file, room));
        self.def.doors.iter().for_each(|door| surveyor.add_door(self.file, door));
        surveyor.layout
    }

    fn declare(&mut self, sites: &[Site]) {
        for (index, site) in sites.iter().enumerate() {
            self.wiring.flags.push(kind::flag_names(site.kind));
            if let Some(id) = site.id
                && self.wiring.things.insert(id.get_ref().clone(), index).is_some()
            {
                self.wiring.notes.add(
                    site.file,
                    id.span(),
                    format!("there is already a thing with the id `{id}`"),
                );
            }
        }
        script::declare(self.file, self.def, &mut self.wiring);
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
            kind: self.content.find_item(self.file, &def.is, self.wiring.notes)?,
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
            for wanted in (mechanic.ids)() {
                let Wiring { things, signals, notes, .. } = &self.wiring;
                let is_given = things.contains_key(&wanted) || signals.contains_key(&wanted);
                if !is_given && !notes.unreadable.contains(&wanted) {
                    self.note(id.span(), format!("mechanic `{id}` needs the id `{wanted}`"));
                }
            }
            let figures = given.iter().map(|(name, value)| (name.get_ref().clone(), *value));
            tables.insert(id.get_ref().clone(), figures.collect());
        }
        tables
    }
}
