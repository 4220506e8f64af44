//! What must be true of a host on every tick. `docs/storms.md` lists the rules.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::{npcs::Minds, physics, roll, scene, uses};
use crate::{
    Id, Scene,
    clock::TICKS_PER_SECOND,
    id::Index,
    item::{ItemState, POCKETS},
    lease::{Holder, Lease},
    level::{Manner, Prospects},
    movement::Body,
    player::Player,
    turn::Turn,
};

/// The items that the shift needs, which it has made and nobody has used up.
#[derive(Resource, Default)]
pub(super) struct Needed(pub BTreeSet<Id>);

/// Counts what is needed afresh, on a stage that has just been set or resumed.
pub(super) fn take_stock(world: &mut World) {
    let scene = scene(world);
    let is_needed = |id: &Id| scene.item_kind(*id).is_some_and(|kind| kind.essential);
    world.insert_resource(Needed(scene.items().map(|(id, _)| id).filter(is_needed).collect()));
}

pub(super) fn check(world: &World) -> Vec<String> {
    let (scene, mut broken) = (scene(world), Vec::new());
    check_leases(world, &scene, &mut broken);
    check_items(world, &scene, &mut broken);
    // What is shut away is so for good, so it cannot be missed between two looks.
    if scene.now.is_multiple_of(TICKS_PER_SECOND) {
        check_doors(world.resource(), &scene, &mut broken);
    }
    for id in world.resource::<Minds>().stuck() {
        broken.push(format!("NPC {id} has been stuck for 5 s, in {}", scene.room_name(id)));
    }
    for (id, &Body { feet, .. }) in scene.loose() {
        let room = scene.level.room_at(feet).map(|room| &scene.level.rooms[room]);
        if room.is_none_or(|room| !(0.0..room.height).contains(&feet.y))
            || scene.level.space.is_solid(feet + Vec3::Y, &|door| scene.is_shut(door))
        {
            broken.push(format!(
                "player or NPC {id} is outside the level or inside a solid, at {feet}"
            ));
        }
    }
    broken
}

fn check_doors(Needed(needed): &Needed, scene: &Scene, broken: &mut Vec<String>) {
    let Some(prospects) = (!needed.is_empty()).then(|| Prospects::from_now(scene)).flatten() else {
        return;
    };
    for &id in needed.iter().filter(|id| scene.room_of(**id).is_some_and(|it| !prospects.rooms[it]))
    {
        broken.push(format!("{} {id} is needed, and no door will ever open to it", scene.name(id)));
    }
}

fn check_leases(world: &World, scene: &Scene, broken: &mut Vec<String>) {
    let Some(mut all) = world.try_query::<(&Id, &Lease, Option<&Turn>)>() else { return };
    for (&id, &lease, turn) in all.iter(world) {
        let holder = match lease {
            Lease::Owned { by, let_go: false, .. } => Some(by),
            _ => None,
        };
        let deed = match turn {
            Some(Turn::Turning(run) | Turn::Kept(run)) => Some(run.deed),
            _ => None,
        };
        let is_rule = |deed| scene.action(id, deed).is_some_and(|it| it.manner == Manner::Rule);
        let fault = match (holder, deed) {
            (Some(Holder::Player(user)), _) if scene.get::<Player>(user).is_none() => {
                "is leased to nobody who exists"
            }
            (Some(Holder::Npc(npc)), _) if scene.npc_kind(npc).is_none() => {
                "is leased to nobody who exists"
            }
            (Some(Holder::Player(user)), Some(_))
                if uses::turned_by(world, id) != scene.name(user) =>
            {
                "is leased to one player and turned by another"
            }
            (Some(Holder::Player(_) | Holder::Npc(_)), None) => {
                "is leased to someone who is doing nothing with it"
            }
            (None | Some(Holder::Director), Some(deed)) if !is_rule(deed) => {
                "turns with nobody holding its lease"
            }
            _ => continue,
        };
        broken.push(format!("{} {id} {fault}", scene.name(id)));
    }
}

fn check_items(world: &World, scene: &Scene, broken: &mut Vec<String>) {
    let (mut carried, Needed(needed)) = (Vec::new(), world.resource());
    for (id, item) in scene.items() {
        let mut report = |fault| broken.push(format!("{} {id} {fault}", scene.name(id)));
        // What was let go after this tick's physics is not due its body until the next.
        let is_fresh = item.state.spot().is_some_and(|spot| spot.tick == scene.now);
        match (item.state, physics::has_body(world, id)) {
            _ if is_fresh => {}
            (ItemState::World(_), false) => report("is loose and has no body"),
            (ItemState::World(_), true) | (_, false) => {}
            (_, true) => report("has a body and is not loose"),
        }
        match item.state {
            ItemState::Inventory { pocket: POCKETS.., .. } => report("is in no pocket"),
            ItemState::Held { by } | ItemState::Inventory { by, .. } => {
                if scene.get::<Player>(by).is_none() {
                    report("is carried by nobody who exists");
                } else if carried.contains(&item.state) {
                    report("shares a hand or a pocket with another item");
                }
                carried.push(item.state);
            }
            ItemState::World(spot) | ItemState::OnSurface(spot) => {
                let at = scene.get::<Transform>(id).map_or(spot.at, |now| now.translation);
                let is_loose = matches!(item.state, ItemState::World(_));
                if scene.level.room_at(at).is_none() {
                    report("is outside the level");
                } else if !is_loose && at != spot.at {
                    report("is not where it was put");
                // The answer changes only when the item does, and it takes a search for a path.
                } else if is_fresh
                    && needed.contains(&id)
                    && scene.pin(id).is_none()
                    && (!is_loose || physics::has_settled(world, id, spot))
                    && !physics::is_within_reach(scene, id)
                {
                    report("is needed, and lies out of reach");
                }
            }
        }
    }
    let present = world.resource::<Index>();
    for id in needed.iter().filter(|id| present.get(id).is_none()) {
        broken.push(format!("item {id} is needed, and has gone"));
    }
    for (id, _) in roll::parked(world).filter(|(id, _)| present.get(id).is_some()) {
        broken.push(format!("{} {id} is both here and away", scene.name(id)));
    }
}
