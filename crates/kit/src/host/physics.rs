//! Gives loose items their bodies, lets them fall and fly, and brings back any that get lost.

use std::collections::BTreeMap;

use bevy::prelude::*;
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::scene;
use crate::{
    Id, Scene,
    clock::{DT, Tick, ticks},
    id::ById,
    item::{Item, ItemState, Spot},
    level::{Block, Solid, WALL},
    movement::RADIUS,
    save::Saved,
};

/// The speed in m/s at which a foot sends an item sliding.
const KICK: f32 = 1.2;
/// An item that is wedged may never lie still, so one that moves is checked for reach this often.
const RESTLESS: Tick = ticks(10.0);

/// With an item's state and `Transform`, all that its body is made from.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Flight {
    pub velocity: Vec3,
    pub spin: Vec3,
    /// The last place where it lay still and could be reached.
    pub safe: Option<Vec3>,
}

impl Saved for Flight {}

#[derive(Resource, Default)]
pub(super) struct Physics {
    world: PhysicsWorld,
    /// Each loose item's body, and the spot of the state that it stands for.
    bodies: BTreeMap<Id, (RigidBodyHandle, Spot)>,
    doors: Vec<(usize, ColliderHandle)>,
}

pub(super) fn open(world: &mut World) {
    let (level, mut physics) = (scene(world).level, Physics::default());
    physics.world.integration_parameters.dt = DT;
    for (solid, block) in &level.space.solids {
        let collider = physics.world.insert_collider(block.collider(), None);
        if let Solid::Door(thing) = solid {
            physics.doors.push((*thing, collider));
        }
    }
    for room in &level.rooms {
        let Rect { min, max } = room.area.inflate(WALL);
        for bottom in [-1.0, room.height] {
            let slab = Block::between(
                Vec3::new(min.x, bottom, min.y),
                Vec3::new(max.x, bottom + 1.0, max.y),
            );
            physics.world.insert_collider(slab.collider(), None);
        }
    }
    world.insert_resource(physics);
}

/// Sets an item that nobody carries flying, at so many metres and radians a second.
pub fn shove(world: &mut World, item: Id, velocity: Vec3, spin: Vec3) {
    let physics = world.resource_mut::<Physics>().into_inner();
    if let Some((body, _)) = physics.bodies.get(&item) {
        physics.world.bodies[*body].set_linvel(velocity, true);
        return physics.world.bodies[*body].set_angvel(spin, true);
    }
    if let Some(spot) = world.of::<Item>(item).and_then(|item| item.state.spot()) {
        let spot = Spot { tick: super::now(world), ..spot };
        super::items::set(world, item, ItemState::World(spot), None);
        if let Some(mut flight) = world.of_mut::<Flight>(item) {
            (flight.velocity, flight.spin) = (velocity, spin);
        }
    }
}

pub(super) fn moving(world: &World) -> impl Iterator<Item = Id> {
    let physics = world.resource::<Physics>();
    physics
        .bodies
        .iter()
        .filter(|(_, (body, _))| !physics.world.bodies[*body].is_sleeping())
        .map(|(id, _)| *id)
}

pub(super) fn has_body(world: &World, item: Id) -> bool {
    world.resource::<Physics>().bodies.contains_key(&item)
}

/// Whether a loose item has come to rest at `spot`, and was not just let go there.
pub(super) fn has_settled(world: &World, item: Id, spot: Spot) -> bool {
    let physics = world.resource::<Physics>();
    (physics.bodies.get(&item))
        .is_some_and(|(body, own)| *own == spot && physics.world.bodies[*body].is_sleeping())
}

/// Whether a player who has got into its room can take an item from where it lies.
pub(super) fn is_within_reach(scene: &Scene, item: Id) -> bool {
    scene.block(item).zip(scene.room_of(item)).is_some_and(|(block, room)| {
        scene.level.paths.stand_by(room, &block, *scene.rules.reach).is_some()
    })
}

/// Makes the bodies of a resumed game before its first tick.
pub(super) fn resume(world: &mut World) {
    world.resource_scope(|world, mut physics: Mut<Physics>| physics.derive_bodies(&scene(world)));
}

pub(super) fn step(world: &mut World) {
    world.resource_scope(|world, mut physics: Mut<Physics>| {
        let scene = scene(world);
        let has_lost_a_body = physics.derive_bodies(&scene);
        physics.follow_doors(&scene);
        physics.kick(&scene);
        let awake =
            |physics: &Physics, body: RigidBodyHandle| !physics.world.bodies[body].is_sleeping();
        let moving: Vec<_> = physics
            .bodies
            .iter()
            .filter(|(_, (body, _))| awake(&physics, *body))
            .map(|(id, _)| *id)
            .collect();
        // Only a step wakes what lay on a body that has gone.
        if has_lost_a_body || !moving.is_empty() {
            physics.world.step();
        }

        moving.into_iter().for_each(|item| physics.read_back(world, item));
    });
}

impl Physics {
    /// An item has a body exactly while its state is `World`. Says whether any has lost one.
    fn derive_bodies(&mut self, scene: &Scene) -> bool {
        let mut has_removed = false;
        let state = |id: Id| scene.get::<Item>(id).map(|item| item.state);
        for (_, (body, _)) in
            self.bodies.extract_if(.., |id, (_, spot)| state(*id) != Some(ItemState::World(*spot)))
        {
            has_removed |= self.world.remove_body(body).is_some();
        }
        for (id, item) in scene.items() {
            if let ItemState::World(spot) = item.state
                && !self.bodies.contains_key(&id)
                && let Some((at, flight)) = scene.get::<Transform>(id).zip(scene.get::<Flight>(id))
            {
                let kind = &scene.content.items[usize::from(item.kind)];
                let body = RigidBodyBuilder::dynamic()
                    .pose(Pose::from_parts(at.translation, at.rotation))
                    .linvel(flight.velocity)
                    .angvel(flight.spin)
                    .angular_damping(1.5)
                    .ccd_enabled(true);
                let Vec3 { x, y, z } = kind.model.half_size.max(Vec3::splat(0.02));
                let collider = ColliderBuilder::cuboid(x, y, z)
                    .mass(kind.mass)
                    .friction(0.8)
                    .restitution(0.15);
                self.bodies.insert(id, (self.world.insert(body, collider).0, spot));
            }
        }
        has_removed
    }

    /// A door that shuts sweeps what lies in its way to the nearer side.
    fn follow_doors(&mut self, scene: &Scene) {
        for &(thing, collider) in &self.doors {
            let shut = scene.is_shut(thing);
            if self.world.colliders[collider].is_enabled() == shut {
                continue;
            }
            self.world.colliders[collider].set_enabled(shut);
            let Some(doorway) = scene.block(scene.thing_id(thing)) else { continue };
            for (id, (body, _)) in &self.bodies {
                let size = scene.item_kind(*id).map_or(0.0, |kind| kind.model.half_size.length());
                let (body, swept) = (&mut self.world.bodies[*body], doorway.grown(size));
                if swept.contains(body.translation()) {
                    let local = doorway.local(body.translation());
                    let beside = local.with_z(swept.half_size.z.copysign(local.z));
                    let at = if shut {
                        doorway.centre + doorway.rotation * beside
                    } else {
                        body.translation()
                    };
                    body.set_translation(at, true);
                    body.wake_up(true);
                }
            }
        }
    }

    /// Players do not collide with items, so that their movement can be predicted. They only kick them.
    fn kick(&mut self, scene: &Scene) {
        if self.bodies.is_empty() {
            return;
        }
        for walker in scene
            .players()
            .map(|(id, _)| scene.body(id))
            .filter(|body| body.velocity.xz() != Vec2::ZERO)
        {
            for (handle, _) in self.bodies.values() {
                let away = self.world.bodies[*handle].translation() - walker.feet;
                if away.xz().length() < RADIUS && (0.0..0.3).contains(&away.y) {
                    self.world.bodies[*handle]
                        .set_linvel(away.with_y(0.0).normalize_or(Vec3::X) * KICK, true);
                }
            }
        }
    }

    fn read_back(&mut self, world: &mut World, item: Id) {
        let (scene, (handle, began)) = (scene(world), self.bodies[&item]);
        let body = &self.world.bodies[handle];
        let spot = Spot { at: body.translation(), turned: *body.rotation(), tick: scene.now };
        let Some(&Item { kind, .. }) = scene.get(item) else { return };
        let is_inside = scene.level.room_at(spot.at).is_some() && spot.at.y > -0.5;
        let is_judged =
            body.is_sleeping() || scene.now.saturating_sub(began.tick) % RESTLESS == RESTLESS - 1;
        let is_lost = !is_inside
            || is_judged
                && (scene.level.space.is_solid(spot.at, &|_| false)
                    || !is_within_reach(&scene, item));
        let mut safe = scene.get::<Flight>(item).and_then(|flight| flight.safe);
        let state = match (is_lost, body.is_sleeping()) {
            (false, false) => {
                world.set(item, Flight { velocity: body.linvel(), spin: body.angvel(), safe });
                return world.set(item, Transform::from(spot));
            }
            (false, true) => {
                safe = Some(spot.at);
                self.bodies.insert(item, (handle, spot));
                spot
            }
            (true, _) => {
                let safe = safe.unwrap_or_else(|| scene.level.arrival(0));
                Spot { at: safe + Vec3::Y * 0.3, turned: Quat::IDENTITY, ..spot }
            }
        };
        world.set(item, Item { kind, state: ItemState::World(state) });
        world.set(item, Transform::from(state));
        world.set(item, Flight { safe, ..default() });
    }
}
