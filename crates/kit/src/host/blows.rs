//! Swings, strikes and throws, and the harm and knock-back that they do.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{hurt, inputs::Intent, items, make_noise, npcs::Minds, physics::Flight, scene};
use crate::{
    Id, Scene,
    clock::{SEND_EVERY, ticks},
    fight::{Blow, Struck, Swung},
    id::ById,
    input::Look,
    item::{Item, ItemState, Spot},
    journal::{Event, log},
    level::on_floor,
    movement::{Body, HEIGHT, RADIUS},
    npc::{Npc, NpcState},
    save::Saved,
};

/// Metres allowed for the rounding of poses, and for their being drawn between ticks.
const SLACK: f32 = 0.15;
/// A blow lifts a player by this share of its knock-back, so that their feet do not stop it at once.
const LIFT: f32 = 0.6;
/// In m/s², as on loose items.
const GRAVITY: f32 = 9.81;
/// A throw is over when one tick has changed its velocity by this many m/s, which gravity does not.
const IMPACT: f32 = 1.0;
/// The share of its speed with which a missile comes back off whom it hit.
const REBOUND: f32 = 0.15;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Force {
    by: Id,
    damage: f32,
    knock_back: f32,
}

/// On an item from when it is thrown until it first hits something.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Thrown {
    force: Force,
    /// On the last tick.
    velocity: Vec3,
}

impl Saved for Thrown {}

/// A player's swing, which they saw land on `victim`. It counts if the NPC stood there a moment ago.
pub(super) fn swing(world: &mut World, player: Id, victim: Option<Id>) {
    let weapon = scene(world).weapon(player);
    if !world
        .of_mut::<Intent>(player)
        .is_some_and(|mut intent| intent.begin_swing(ticks(*weapon.seconds), SEND_EVERY))
    {
        return;
    }
    let scene = scene(world);
    let (body, now) = (scene.body(player), scene.now);
    let lands = |npc: &Id| {
        world
            .resource::<Minds>()
            .past(*npc)
            .any(|feet| scene.swing_reaches(&body, &weapon, feet, SLACK))
    };
    if let Some(npc) = victim.filter(lands) {
        let force = Force { by: player, damage: weapon.swing, knock_back: weapon.knock_back };
        land(world, npc, force, Look::heading(body.look.yaw));
    }
    world.set(player, Swung(Some(now)));
}

/// An NPC's melee, which falls on every player in its arc.
pub(super) fn strike(world: &mut World, npc: Id, yaw: f32) {
    let scene = scene(world);
    let (Some(kind), from) = (scene.npc_kind(npc), scene.body(npc)) else { return };
    let force = Force {
        by: npc,
        damage: kind.melee.damage.on(scene.stage.difficulty),
        knock_back: kind.melee.knock_back,
    };
    let is_covered = |id: &Id| {
        kind.melee.covers(from.feet, yaw, scene.body(*id).feet)
            && scene.is_clear(from.eye(), scene.body(*id).eye(), None)
    };
    for player in scene.players().map(|(id, _)| id).filter(is_covered).collect::<Vec<_>>() {
        land(world, player, force, Look::heading(yaw));
    }
}

/// An NPC throws a new item of this `kind`, on the arc that ends `at` a point.
pub(super) fn hurl(world: &mut World, npc: Id, kind: u16, at: Vec3) -> Id {
    let scene = scene(world);
    let (from, ranged) =
        (scene.body(npc).eye(), scene.npc_kind(npc).and_then(|kind| kind.ranged.as_ref()));
    let (speed, damage, knock_back) = ranged.map_or((1.0, 0.0, 0.0), |ranged| {
        (*ranged.speed, ranged.damage.on(scene.stage.difficulty), ranged.knock_back)
    });
    let seconds = (from.distance(at) / speed).max(0.05);
    let velocity = (at - from) / seconds + Vec3::Y * GRAVITY * seconds / 2.0;
    let spot = Spot { at: from, turned: Quat::IDENTITY, tick: scene.now };
    let item = items::create(world, kind, ItemState::World(spot), None);
    items::launch(world, item, velocity);
    world.put(item, Some(Thrown { force: Force { by: npc, damage, knock_back }, velocity }));
    item
}

/// Notes that a player has thrown an item.
pub(super) fn throw(world: &mut World, player: Id, item: Id, velocity: Vec3) {
    let scene = scene(world);
    let weapon = scene.item_kind(item).and_then(|kind| kind.weapon).unwrap_or(scene.rules.hands);
    let force = Force { by: player, damage: weapon.throw, knock_back: weapon.knock_back };
    world.put(item, Some(Thrown { force, velocity }));
}

pub(super) fn follow_throws(
    world: &mut World,
    flying: &mut QueryState<(&Id, &Item, &Transform, &Flight, &Thrown)>,
) {
    let all = flying
        .iter(world)
        .map(|(id, item, at, flight, thrown)| (*id, item.state, *at, flight.velocity, *thrown));
    let mut all: Vec<_> = all.collect();
    all.sort_by_key(|(id, ..)| *id);
    for (item, state, at, velocity, thrown) in all {
        let scene = scene(world);
        let (now, noise) = (scene.now, scene.item_kind(item).map_or(0.0, |kind| kind.noise));
        let is_players = scene.get::<crate::player::Player>(thrown.force.by).is_some();
        let mut going_on = None;
        if state.owner().is_some() {
            // It was caught.
        } else if let Some(victim) = in_the_way(&scene, is_players, at.translation) {
            land(world, victim, thrown.force, thrown.velocity.xz().normalize_or_zero());
            items::set(
                world,
                item,
                ItemState::World(Spot { at: at.translation, turned: at.rotation, tick: now }),
                None,
            );
            items::launch(world, item, -thrown.velocity * REBOUND);
        } else if velocity.distance(thrown.velocity) < IMPACT && velocity != Vec3::ZERO {
            going_on = Some(Thrown { velocity, ..thrown });
        } else if is_players {
            make_noise(world, on_floor(at.translation.xz()), noise);
        }
        world.put(item, going_on);
    }
}

/// Who a missile at `at` hits. Players' missiles hit only NPCs, and NPCs' only players.
fn in_the_way(scene: &Scene, is_players: bool, at: Vec3) -> Option<Id> {
    // Players aim at where an NPC was a moment ago, so it is the wider target.
    let width = if is_players { 2.0 * RADIUS } else { 1.4 * RADIUS };
    let is_hit = |(id, body): &(Id, &Body)| {
        let height = if body.crouched { 0.6 } else { 1.1 } * HEIGHT;
        body.feet.xz().distance(at.xz()) < width
            && at.y < body.feet.y + height
            && scene.get::<Npc>(*id).is_some() == is_players
            && scene.is_standing(*id)
    };
    scene.loose::<Body>().find(is_hit).map(|(id, _)| id)
}

/// The one place where a blow takes effect, on a player or on an NPC.
fn land(world: &mut World, victim: Id, force: Force, along: Vec2) {
    let scene = scene(world);
    if !scene.is_standing(victim) {
        return;
    }
    let (by, name, body) =
        (scene.name(force.by).to_owned(), scene.name(victim).to_owned(), scene.body(victim));
    let unshielded: f32 = scene
        .guards(victim)
        .filter_map(|guard| Some(1.0 - scene.npc_kind(guard)?.shields))
        .product();
    let npc = scene.get::<Npc>(victim).copied().zip(scene.npc_kind(victim));
    let through = if npc.is_none() || scene.can_be_harmed(victim) { unshielded } else { 0.0 };
    let (damage, blow) = (
        force.damage * through,
        Blow { by: force.by, tick: scene.now, along, shielded: through < 1.0 },
    );
    let npc = npc.map(|(npc, kind)| {
        let full = kind.full_health(scene.stage.difficulty, scene.crew()).unwrap_or(1.0);
        // Less than this is what rounding has left of nothing.
        let health =
            Some(npc.health - damage / full).filter(|share| share * full > 0.01).unwrap_or(0.0);
        (Npc { health, ..npc }, kind.look.scale.powi(3))
    });

    world.set(victim, Struck(Some(blow)));
    log(
        world,
        Event::Hit { thing: victim, by: by.clone(), damage: (damage * 10.0).round() / 10.0 },
    );
    match npc {
        Some((npc, bulk)) if npc.is_standing() => {
            world.set(victim, npc);
            world.resource_mut::<Minds>().provoke(
                victim,
                force.by,
                along * force.knock_back / bulk,
            );
        }
        Some((npc, _)) => {
            world.set(victim, Npc { state: NpcState::Walking, ..npc });
            log(world, Event::NpcFell { thing: victim, name, by });
        }
        None => {
            let velocity = (on_floor(along) + Vec3::Y * LIFT) * force.knock_back;
            if velocity != Vec3::ZERO {
                world.set(victim, Body { velocity, airborne: true, ..body });
            }
            hurt(world, victim, damage);
        }
    }
}
