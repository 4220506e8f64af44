//! Draws other players and moving items a little in the past, between the poses that have arrived.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;

use crate::{
    Id, Scene,
    clock::{DT, SEND_EVERY, Tick},
    id::ById,
    input::Look,
    item::{Item, ItemState},
    mirror::MAX_ENTITIES,
    movement::Body,
    pose::{Pose, Posture},
};

/// How far behind the newest snapshot others are drawn: far enough to ride out one lost packet.
const DELAY: f64 = (2 * SEND_EVERY + 1) as f64;
const KEPT: usize = 16;
/// Two poses further apart than this many metres a tick are a move by the host, not a walk.
const TELEPORT: f32 = 0.5;

#[derive(Default)]
pub(super) struct Trails {
    /// The host's tick as the snapshots show it, steadied.
    now: f64,
    trails: BTreeMap<Id, VecDeque<(Tick, Pose)>>,
}

impl Trails {
    pub fn advance(&mut self) {
        self.now += 1.0;
    }

    pub fn synchronise(&mut self, tick: Tick) {
        let drift = f64::from(tick) - self.now;
        self.now += if drift.abs() > 30.0 { drift } else { drift * 0.05 };
    }

    pub fn record(&mut self, tick: Tick, poses: Vec<(Id, Pose)>) {
        for (id, pose) in poses {
            if self.trails.len() >= MAX_ENTITIES && !self.trails.contains_key(&id) {
                continue;
            }
            let trail = self.trails.entry(id).or_default();
            trail.insert(trail.partition_point(|(earlier, _)| *earlier < tick), (tick, pose));
            if trail.len() > KEPT {
                trail.pop_front();
            }
        }
    }

    pub fn forget_before(&mut self, tick: Tick) {
        self.trails.values_mut().for_each(|trail| trail.retain(|(when, _)| *when >= tick));
    }

    /// Writes the drawn poses into the world, so that a [`Scene`] agrees with the picture.
    pub fn apply(&mut self, world: &mut World, me: Id) {
        let stale = self.now - 10.0 * DELAY;
        self.trails
            .retain(|_, trail| trail.back().is_some_and(|(tick, _)| f64::from(*tick) > stale));
        let Some(scene) = Scene::new(world) else { return };
        let items =
            scene.items().filter_map(|(id, item)| Some((id, self.item_pose(id, item, 1.0)?)));
        for (id, at) in items.filter(|(id, at)| scene.get(*id) != Some(at)).collect::<Vec<_>>() {
            world.set(id, at);
        }
        for (&id, trail) in self.trails.iter().filter(|(id, _)| **id != me) {
            if let Some((at, pose)) = self.between(trail.iter().copied(), 1.0)
                && let Some(mut body) = world.of_mut::<Body>(id)
            {
                body.velocity = (at.translation - body.feet) / DT;
                body.feet = at.translation;
                body.look = Look::along(*at.forward());
                body.crouched = pose.posture == Posture::Crouched;
            }
        }
    }

    pub fn pose(&self, world: &World, id: Id, share: f32) -> Option<Transform> {
        match world.of::<Item>(id) {
            Some(item) => self.item_pose(id, item, share),
            None => Some(self.between(self.trails.get(&id)?.iter().copied(), share)?.0),
        }
    }

    fn item_pose(&self, id: Id, item: &Item, share: f32) -> Option<Transform> {
        let spot = item.state.spot()?;
        let Some(trail) = self.trails.get(&id) else { return Some(spot.into()) };
        // An item's state has the last word on where it lies: it was let go or came to rest there.
        let since = trail
            .iter()
            .copied()
            .filter(|(tick, _)| *tick > spot.tick && matches!(item.state, ItemState::World(_)));
        let start = std::iter::once((spot.tick, Pose::of_item(&spot.into())));
        match since.clone().next() {
            Some(_) => Some(self.between(start.chain(since), share)?.0),
            None => Some(spot.into()),
        }
    }

    fn between(
        &self,
        mut poses: impl Iterator<Item = (Tick, Pose)>,
        share: f32,
    ) -> Option<(Transform, Pose)> {
        let when = self.now - DELAY + f64::from(share) - 1.0;
        let mut from = poses.next()?;
        let mut to = from;
        while f64::from(to.0) < when
            && let Some(next) = poses.next()
        {
            (from, to) = (to, next);
        }
        let span = (to.0.saturating_sub(from.0)).max(1) as f32;
        let jumped = from.1.position().distance(to.1.position()) > TELEPORT * span;
        let part =
            if jumped { 1.0 } else { ((when - f64::from(from.0)) as f32 / span).clamp(0.0, 1.0) };
        let at = Transform::from_translation(from.1.position().lerp(to.1.position(), part))
            .with_rotation(from.1.rotation().slerp(to.1.rotation(), part));
        Some((at, to.1))
    }
}
