//! Runs every lease: settles claims, grants them, and logs each state.

use std::collections::BTreeMap;

use bevy::prelude::*;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::{Seed, scene, uses};
use crate::{
    Id,
    dice::Dice,
    id::ById,
    journal::{Event, log},
    lease::{Holder, Lease, LeaseInput},
    offer::Refusal,
    save::Saved,
};

/// Who has asked for what since claims were last settled.
#[derive(Resource, Default)]
pub(super) struct Claims(BTreeMap<Id, Vec<Holder>>);

#[derive(Resource, Serialize, Deserialize)]
pub(super) struct Draw(Dice);

/// The name of a lease's latest holder, who may have left by the time that it ends.
#[derive(Component, Serialize, Deserialize)]
pub(super) struct HolderName(String);

impl Saved for Draw {}
impl Saved for HolderName {}

pub(super) fn open(world: &mut World) {
    world.insert_resource(Claims::default());
    world.insert_resource(Draw(world.resource::<Seed>().dice("leases")));
}

pub(super) fn claim(world: &mut World, thing: Id, by: Holder) {
    world.resource_mut::<Claims>().0.entry(thing).or_default().push(by);
}

pub(super) fn release(world: &mut World, thing: Id, by: Holder) {
    drive(world, thing, LeaseInput::Release(by));
}

pub(super) fn advance(world: &mut World, leases: &mut QueryState<(&Id, &Lease)>) {
    let taken = leases.iter(world).filter(|(_, lease)| **lease != Lease::Idle);
    for (thing, before) in taken.map(|(id, lease)| (*id, *lease)).collect::<Vec<_>>() {
        drive(world, thing, LeaseInput::Tick);
        match before {
            Lease::Acquiring { by: Holder::Player(player) } => uses::begin(world, player, thing),
            Lease::Acquiring { by: npc @ Holder::Npc(_) } => uses::begin_opening(world, npc, thing),
            _ => {}
        }
    }
}

pub(super) fn settle(world: &mut World) {
    for (thing, claimants) in std::mem::take(&mut world.resource_mut::<Claims>().0) {
        let Some(&winner) = claimants.choose(&mut world.resource_mut::<Draw>().0) else { continue };
        let (Some(entity), Some(Lease::Idle)) = (world.entity_of(thing), world.of(thing)) else {
            continue;
        };
        let name = HolderName(scene(world).holder_name(winner).into());
        world.entity_mut(entity).insert(name);
        drive(world, thing, LeaseInput::Claim(winner));
        for loser in claimants.into_iter().filter(|claimant| *claimant != winner) {
            if let Holder::Player(player) = loser {
                uses::tell(world, player, Refusal::InUse(winner));
            }
        }
    }
}

fn drive(world: &mut World, thing: Id, input: LeaseInput) {
    let scene = scene(world);
    let before = scene.lease(thing);
    let after = before.after(input, scene.now, scene.rules);
    if after.state() != before.state() {
        let by = scene.get::<HolderName>(thing).map(|name| name.0.clone()).unwrap_or_default();
        log(world, Event::Lease { thing, by, state: after.state() });
    }
    world.set(thing, after);
}
