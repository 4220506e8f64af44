//! Makes a [`Thing`] from its kind and its site.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    Action, Fault, Thing,
    layout::Site,
    wiring::{Own, Wiring},
};
use crate::{
    Content,
    condition::Condition,
    content::{
        Defined, Notes, SOUNDS,
        defs::{LevelDef, Text, ThingDef},
    },
    stage::Flags,
};

const MAX_ACTIONS: usize = 64;

/// Finds the mistakes in a kind that do not depend on where it is placed.
pub(super) fn check(id: &str, kind: &Defined<ThingDef>, content: &Content, notes: &mut Notes) {
    let model = kind.model.clone().unwrap_or(Text::new(kind.span.clone(), id.into()));
    notes.find(kind.file, &model, "model", &content.models);
    notes.expect_among(kind.file, kind.sound.as_ref(), "sound", &SOUNDS);
    if let Some(tag) = kind.socket.as_ref().filter(|_| kind.surface.is_none()) {
        notes.add(kind.file, tag.span(), "a `socket` needs a `surface`, which is its height");
    }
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
        filled: default(),
    };
    actions(kind, &own, &mut wiring, content);
}

pub(super) fn flag_names(kind: &ThingDef) -> Vec<String> {
    let own = kind.flags.iter().map(|flag| flag.get_ref().clone());
    Flags::BUILT_IN.map(String::from).into_iter().chain(own).take(u16::BITS as usize).collect()
}

fn actions(kind: &ThingDef, own: &Own, wiring: &mut Wiring, content: &Content) -> Vec<Action> {
    let mut actions: Vec<_> =
        kind.uses.iter().map(|def| Action::of_use(def, own, wiring, content)).collect();
    actions.extend(kind.rule.iter().map(|def| Action::of_rule(def, own, wiring)));
    actions
}

/// Thing number `index` of `level`. Where to stand for it is left for when the paths are known.
pub(super) fn thing(
    index: usize,
    site: &Site,
    level: &Defined<LevelDef>,
    wiring: &mut Wiring,
    content: &Content,
) -> Thing {
    let kind = site.kind;
    let mut wires = BTreeMap::new();
    for (name, text) in site.wire {
        wiring.notes.find(site.file, name, "wire", &kind.wires);
        wires.insert(name.get_ref().clone(), wiring.plain(site.file, text, None));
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
        filled: default(),
    };

    let faults = level.director.iter().flat_map(|director| &director.faults);
    let fault = faults
        .enumerate()
        .find(|(_, fault)| !site.spared && kind.tags.contains(fault.tag.get_ref()));
    let mut change = |file, text: &Text| wiring.change(file, text, &own.flags);
    let thing = Thing {
        id: site.id.as_ref().map(|id| id.get_ref().clone()).unwrap_or_default(),
        key: site
            .id
            .as_ref()
            .map_or_else(|| format!("{}/{}", site.room_id, site.is), |id| id.get_ref().clone()),
        name: own.fill(kind.name.as_ref().unwrap_or(site.is.get_ref())),
        tags: kind.tags.iter().map(|tag| own.fill(tag)).collect(),
        placed: site.placed.clone(),
        block: site.placed.block(),
        stand: Vec2::ZERO,
        door: site.door,
        start: site.start.as_ref().map(|text| change(site.file, text)).unwrap_or_default(),
        maybe: site.maybe.as_ref().map(|text| change(site.file, text)),
        fault: fault.map(|(kind, fault)| Fault {
            kind,
            then: change(level.file, &fault.then),
            sometimes: fault
                .sometimes
                .as_ref()
                .map(|also| (also.chance, change(level.file, &also.then))),
        }),
        actions: actions(kind, &own, wiring, content),
        idle: kind.idle.as_ref().map(|text| own.fill(text)).unwrap_or_default(),
        surface: kind.surface.map(|height| *height),
        socket: kind.socket.as_ref().map(|tag| own.fill(tag.get_ref())),
        hides: kind.hides,
        noise: (kind.noise.as_ref())
            .map(|noise| (wiring.plain(kind.file, &noise.when, Some(&own)), *noise.metres)),
        legible: wiring.optional(kind.file, kind.legible.as_ref(), Some(&own), true),
        legible_within: kind.legible_within.map_or(4.0, |metres| *metres),
        plate: kind.plate,
        heals: kind.heals,
        sound: kind.sound.clone().map(Text::into_inner),
        shown: (site.placed.model.groups.iter())
            .map(|group| match &group.when {
                Some((file, text)) => wiring.plain(*file, text, Some(&own)),
                None => Condition::Always(true),
            })
            .collect(),
        flags: own.flags,
    };
    let texts =
        own.filled.get() + thing.key.len() + thing.flags.iter().map(String::len).sum::<usize>();
    let lists = size_of_val(&thing.actions[..])
        + size_of_val(&thing.shown[..])
        + size_of_val(&thing.tags[..]);
    wiring.notes.afford(site.file, site.span.clone(), size_of::<Thing>() + texts + lists);
    thing
}
