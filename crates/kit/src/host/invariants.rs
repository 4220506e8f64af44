//! What must be true on every tick.

use bevy::prelude::*;

use super::{npcs::Minds, physics, scene};
use crate::{
    Scene,
    id::Index,
    item::{ItemState, POCKETS},
    lease::{Holder, Lease},
    level::Manner,
    movement::Body,
    player::Player,
    turn::Turn,
};

pub(super) fn check(world: &World) -> Vec<String> {
    let (scene, mut broken) = (scene(world), Vec::new());
    for (&id, &entity) in world.resource::<Index>().iter() {
        let entity = world.entity(entity);
        let user = entity.get::<Lease>().and_then(|lease| lease.user());
        if user.is_some_and(|user| scene.get::<Player>(user).is_none()) {
            broken.push(format!("the lease of {id} is owned by nobody who exists"));
        }
        if let Some(Turn::Turning(run) | Turn::Kept(run)) = entity.get()
            && user.is_none()
            && !matches!(scene.lease(id).locked_by(), Some(Holder::Npc(_)))
            && scene.action(id, run.deed).is_none_or(|action| action.manner != Manner::Rule)
        {
            broken.push(format!("{id} turns with nobody holding its lease"));
        }
    }
    check_items(world, &scene, &mut broken);
    for id in world.resource::<Minds>().stuck() {
        broken.push(format!("NPC {id} has been stuck for 5 s, in {}", scene.room_name(id)));
    }
    for (id, &Body { feet, .. }) in scene.loose() {
        if scene.level.room_at(feet).is_none()
            || scene.level.space.is_solid(feet + Vec3::Y, &|door| scene.is_shut(door))
        {
            broken.push(format!(
                "player or NPC {id} is outside the level or inside a solid, at {feet}"
            ));
        }
    }
    broken
}

fn check_items(world: &World, scene: &Scene, broken: &mut Vec<String>) {
    let mut carried = Vec::new();
    for (id, item) in scene.items() {
        if physics::has_body(world, id)
            && !matches!(item.state, ItemState::World(_))
            && !is_fresh(scene, item.state)
        {
            broken.push(format!("item {id} has a body while {}", item.state.name()));
        }
        if !physics::has_body(world, id)
            && matches!(item.state, ItemState::World(_))
            && !is_fresh(scene, item.state)
        {
            broken.push(format!("loose item {id} has no body"));
        }
        match item.state.owner() {
            Some(owner) if scene.get::<Player>(owner).is_none() => {
                broken.push(format!("item {id} is carried by nobody who exists"));
            }
            Some(_)
                if carried.contains(&item.state)
                    || matches!(item.state, ItemState::Inventory { pocket: POCKETS.., .. }) =>
            {
                broken.push(format!("item {id} is in a hand or pocket that is not free for it"));
            }
            Some(_) => carried.push(item.state),
            None if scene.room_of(id).is_none() => {
                broken.push(format!("item {id} is outside the level"))
            }
            None => {}
        }
    }
}

/// Let go after this tick's physics, so its body is not due until the next.
fn is_fresh(scene: &Scene, state: ItemState) -> bool {
    state.spot().is_some_and(|spot| spot.tick == scene.now)
}
