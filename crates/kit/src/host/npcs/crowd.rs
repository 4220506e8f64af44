//! Keeps NPCs from piling into each other.

use bevy::prelude::*;

use crate::{
    Id, Scene,
    clock::DT,
    level::on_floor,
    movement::{Body, RADIUS},
    npc::Npc,
};

/// The metres that two keep between their middles.
const ELBOW_ROOM: f32 = 2.5 * RADIUS;
/// The fastest that a crowd moves one of them, in m/s.
const JOSTLE: f32 = 4.0;
/// Each also gives way to one side by this many radians, so that two who meet head on get past.
const VEER: f32 = 0.5;

pub(super) struct Walker {
    pub id: Id,
    pub npc: Npc,
    pub body: Body,
    pub yields: bool,
}

pub(super) fn spread(scene: &Scene, walkers: &mut [Walker]) {
    // In order from west to east, each need look only at the next few.
    walkers.sort_by(|a, b| a.body.feet.x.total_cmp(&b.body.feet.x));
    let (mut pushes, veer) = (vec![Vec2::ZERO; walkers.len()], Vec2::from_angle(VEER));
    for (first, walker) in walkers.iter().enumerate() {
        let ways = walkers
            .iter()
            .enumerate()
            .skip(first + 1)
            .map(|(second, other)| (second, (other.body.feet - walker.body.feet).xz()));
        for (second, way) in ways.take_while(|(_, way)| way.x < ELBOW_ROOM) {
            let overlap = ELBOW_ROOM - way.length();
            if overlap > 0.0 {
                let apart =
                    veer.rotate(way.normalize_or(Vec2::from_angle(second as f32))) * overlap / 2.0;
                pushes[first] -= apart;
                pushes[second] += apart;
            }
        }
    }
    for (walker, by) in walkers.iter_mut().zip(pushes).filter(|(walker, _)| walker.yields) {
        push(scene, &mut walker.body, by.clamp_length_max(JOSTLE * DT));
    }
}

/// Moves a body as far as the open ground lets it, sliding along what is in the way.
pub(super) fn push(scene: &Scene, body: &mut Body, by: Vec2) {
    let tries = [by, by.with_x(0.0), by.with_y(0.0)].into_iter().filter(|by| *by != Vec2::ZERO);
    let is_open = |to: &Vec2| scene.level.is_open_ground(*to, |door| scene.shut_by(door).is_none());
    if let Some(to) = tries.map(|by| body.feet.xz() + by).find(is_open) {
        body.feet = on_floor(to);
    }
}
