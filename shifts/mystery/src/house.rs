//! The things, flags and meters of the house that its rules know by name.

use bevy::prelude::*;
use oddshift_kit::{
    Id, Scene,
    content::Role,
    host::{Tally, scene},
    id::ById,
    stage::Flags,
};

pub const BOARD: &str = "board";
pub const CASE_SHEET: &str = "case_sheet";
pub const NET: &str = "net";

/// Counts wrong accusations.
pub const WRONG: &str = "wrong";
/// Seconds for which the murderer's mind is still elsewhere.
pub const DISTRACTED: &str = "distracted";
/// Minutes until dawn, rounded up.
pub const NIGHT: &str = "night";

/// The things without which no case can be solved.
pub fn ids() -> Vec<String> {
    [BOARD, CASE_SHEET, NET].map(String::from).into()
}

pub fn tagged<'w>(scene: &Scene<'w>, tag: &'w str) -> impl Iterator<Item = Id> + use<'w> {
    scene.things().filter(move |(_, thing)| thing.has_tag(tag)).map(|(id, _)| id)
}

/// Each suspect's file, in the order of the roster.
pub fn files<'w>(scene: &Scene<'w>) -> impl Iterator<Item = Id> + use<'w> {
    tagged(scene, "file")
}

/// What accuses each suspect, in the order of the roster.
pub fn warrants<'w>(scene: &Scene<'w>) -> impl Iterator<Item = Id> + use<'w> {
    tagged(scene, "warrant")
}

pub fn murderer(scene: &Scene) -> Option<Id> {
    let is_it = |id: &Id| scene.npc_kind(*id).is_some_and(|kind| kind.role == Role::Murderer);
    scene.npcs().map(|(id, _)| id).find(is_it)
}

fn bit(scene: &Scene, thing: Id, flag: &str) -> Option<Flags> {
    scene.thing(thing)?.flags.iter().position(|name| name == flag).map(|index| Flags(1 << index))
}

pub fn is(scene: &Scene, thing: Id, flag: &str) -> bool {
    bit(scene, thing, flag).is_some_and(|bit| scene.flags(thing).has(bit))
}

pub fn mark(world: &mut World, thing: Id, flag: &str, value: bool) {
    let scene = scene(world);
    if let Some(flags) = bit(&scene, thing, flag).map(|bit| scene.flags(thing).with(bit, value)) {
        world.set(thing, flags);
    }
}

pub fn meter(scene: &Scene, name: &str) -> i32 {
    scene.level.meter(name).map_or(0, |meter| scene.meter(meter))
}

pub fn change_meter(world: &mut World, name: &str, change: impl FnOnce(f32) -> f32) {
    if let Some(meter) = scene(world).level.meter(name) {
        let Tally(meters) = &mut *world.resource_mut::<Tally>();
        meters[meter] = change(meters[meter]);
    }
}

/// One of the mechanic's figures.
pub fn figure(scene: &Scene, name: &str) -> f32 {
    scene.level.figures(crate::MECHANIC.id, scene.stage.difficulty).map_or(0.0, |of| of(name))
}
