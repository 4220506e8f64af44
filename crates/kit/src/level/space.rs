//! The solid parts of a level, for movement and sight. Host and clients ask the same questions of it.

use std::{fmt, sync::OnceLock};

use bevy::prelude::*;
use rapier3d::{
    control::{CharacterLength, KinematicCharacterController},
    parry::{
        query::ShapeCastOptions,
        shape::{Ball, Capsule},
    },
    prelude::{Collider, ColliderBuilder, PhysicsWorld, Pose, QueryFilter, QueryPipeline, Ray},
};

use super::Block;
use crate::{
    clock::DT,
    movement::{HEIGHT, RADIUS},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Solid {
    Wall,
    /// Stops bodies, but not sight or reach.
    Furniture,
    /// Solid only while this thing is shut.
    Door(usize),
}

/// A level's walls, furniture and doors as colliders. Each question is given `shut`, which says by
/// a thing's index whether that door is.
pub struct Space {
    /// Built at the first question, as most levels are not being played, and never stepped again. A
    /// collider's user data is its index in `solids`.
    world: OnceLock<Box<PhysicsWorld>>,
    pub(crate) solids: Vec<(Solid, Block)>,
}

impl fmt::Debug for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.solids.fmt(f)
    }
}

impl Block {
    pub(crate) fn collider(&self) -> ColliderBuilder {
        ColliderBuilder::cuboid(self.half_size.x, self.half_size.y, self.half_size.z)
            .position(Pose::from_parts(self.centre, self.rotation))
    }
}

impl Space {
    pub(super) fn new(solids: Vec<(Solid, Block)>) -> Self {
        Self { world: OnceLock::new(), solids }
    }

    /// Does now the work that the first question would.
    pub(crate) fn prepare(&self) -> &PhysicsWorld {
        self.world.get_or_init(|| self.build())
    }

    fn build(&self) -> Box<PhysicsWorld> {
        let mut world = Box::new(PhysicsWorld::new());
        for (index, (_, block)) in self.solids.iter().enumerate() {
            world.insert_collider(block.collider().user_data(index as u128), None);
        }
        // A step is what fills the tree that queries search.
        world.step();
        world
    }

    /// How far a player at `feet` gets of a `wanted` move, and whether they end up on top of something.
    pub(crate) fn slide(
        &self,
        feet: Vec3,
        wanted: Vec3,
        shut: &dyn Fn(usize) -> bool,
    ) -> (Vec3, bool) {
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.02),
            snap_to_ground: None,
            ..default()
        };
        let shape = Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS);
        let pose = Pose::from_translation(feet + Vec3::Y * HEIGHT / 2.0);
        self.ask(true, shut, |solids| {
            let moved = controller.move_shape(DT, &solids, &shape, &pose, wanted, |_| {});
            (moved.translation, moved.grounded && moved.translation.y > wanted.y / 2.0)
        })
    }

    /// The distance to the first wall or shut door along a ray, if there is one in `range`.
    pub fn sight(
        &self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        shut: &dyn Fn(usize) -> bool,
    ) -> Option<f32> {
        self.ask(false, shut, |solids| solids.cast_ray(&Ray::new(from, direction), range, true))
            .map(|(_, distance)| distance)
    }

    /// How far a ball gets from `from` toward `to`.
    pub(crate) fn roll(
        &self,
        from: Vec3,
        to: Vec3,
        radius: f32,
        shut: &dyn Fn(usize) -> bool,
    ) -> Vec3 {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = self.ask(true, shut, |solids| {
            solids.cast_shape(&Pose::from_translation(from), to - from, &Ball::new(radius), options)
        });
        hit.map_or(to, |(_, hit)| from.lerp(to, hit.time_of_impact))
    }

    /// Whether a point is inside a wall, furniture or a shut door.
    pub fn is_solid(&self, point: Vec3, shut: &dyn Fn(usize) -> bool) -> bool {
        self.ask(true, shut, |solids| solids.intersect_point(point).next().is_some())
    }

    fn ask<T>(
        &self,
        furniture: bool,
        shut: &dyn Fn(usize) -> bool,
        question: impl FnOnce(QueryPipeline) -> T,
    ) -> T {
        let counts = |_, collider: &Collider| match self.solids[collider.user_data as usize].0 {
            Solid::Wall => true,
            Solid::Furniture => furniture,
            Solid::Door(thing) => shut(thing),
        };
        question(self.prepare().query_pipeline_with_filter(QueryFilter::new().predicate(&counts)))
    }
}
