//! Where moving things are, as whole numbers, and the recent snapshots that the next is told against.

mod changes;
mod golomb;

use std::{collections::VecDeque, f32::consts::TAU};

use bevy::prelude::*;

pub(crate) use self::changes::{Sighting, tell};
use crate::{Id, clock::Tick, input::Look, movement::Body};

/// Steps in a metre, in a whole turn of the head, and from the horizon to straight up.
const METRE: f32 = 100.0;
const YAW_STEPS: f32 = 1024.0;
const PITCH_STEPS: f32 = 63.0;
/// Steps from no turn to a half turn of an item, which keeps each part of its quaternion within 0.001.
const TUMBLE_STEPS: f32 = 2048.0;
/// In metres from the origin. No level reaches it, and no sum of such positions overflows.
const FURTHEST: f32 = 1e5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Posture {
    #[default]
    Upright,
    Crouched,
    /// An item, which can be turned any way.
    Loose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub posture: Posture,
    at: IVec3,
    /// A body's yaw and pitch. An item's quaternion, projected from its far pole, so that a small
    /// turn is a small change.
    turn: IVec3,
}

impl Pose {
    pub fn of_body(body: &Body) -> Self {
        let Look { yaw, pitch } = body.look;
        // The seam is to the south, as everyone arrives facing north.
        let yaw = (yaw / TAU - (yaw / TAU).round()) * YAW_STEPS;
        let posture = if body.crouched { Posture::Crouched } else { Posture::Upright };
        Self::new(posture, body.feet, vec3(yaw, pitch / Look::MAX_PITCH * PITCH_STEPS, 0.0))
    }

    pub fn of_item(at: &Transform) -> Self {
        let near = at.rotation * at.rotation.w.signum();
        Self::new(Posture::Loose, at.translation, near.xyz() / (1.0 + near.w) * TUMBLE_STEPS)
    }

    fn new(posture: Posture, at: Vec3, turn: Vec3) -> Self {
        Self { posture, at: (at * METRE).round().as_ivec3(), turn: turn.round().as_ivec3() }
    }

    pub fn position(self) -> Vec3 {
        (self.at.as_vec3() / METRE).clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST))
    }

    pub fn rotation(self) -> Quat {
        let turn = self.turn.as_vec3();
        if self.posture == Posture::Loose {
            let flat = turn / TUMBLE_STEPS;
            return Quat::from_vec4((2.0 * flat).extend(1.0 - flat.length_squared())).normalize();
        }
        let pitch = (turn.y / PITCH_STEPS).clamp(-1.0, 1.0) * Look::MAX_PITCH;
        Look { yaw: turn.x / YAW_STEPS * TAU, pitch }.rotation()
    }
}

/// All that was moving at each of the latest snapshots, in id order.
#[derive(Default)]
pub(crate) struct History(VecDeque<(Tick, Vec<(Id, Pose)>)>);

impl History {
    /// A client that has confirmed none of so many is told every pose in full.
    const KEPT: usize = 32;

    pub fn at(&self, tick: Tick) -> Option<&[(Id, Pose)]> {
        self.0.iter().rev().find(|(when, _)| *when == tick).map(|(_, poses)| &poses[..])
    }

    pub fn latest(&self) -> Option<Tick> {
        self.0.back().map(|(tick, _)| *tick)
    }

    /// What has been told of a tick stands, so one that is not the latest yet is passed over.
    pub fn add(&mut self, tick: Tick, poses: impl FnOnce() -> Vec<(Id, Pose)>) {
        if self.latest() < Some(tick) {
            self.0.push_back((tick, poses()));
            self.0.drain(..self.0.len().saturating_sub(Self::KEPT));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_item_is_placed_to_a_centimetre_and_turned_to_a_thousandth(
            at in [-300.0..300f32, -1.0..20f32, -300.0..300f32],
            turn in prop::array::uniform4(-1.0..1f32),
        ) {
            let rotation = Quat::from_vec4(Vec4::from(turn).normalize_or(Vec4::W));
            let pose = Pose::of_item(&Transform { translation: at.into(), rotation, ..default() });
            prop_assert!(pose.position().abs_diff_eq(at.into(), 0.0051));
            let sent = pose.rotation() * pose.rotation().dot(rotation).signum();
            prop_assert!(sent.abs_diff_eq(rotation, 0.001), "{sent} is not {rotation}");
        }

        #[test]
        fn a_head_is_turned_to_a_degree(yaw in -20.0..20f32, pitch in -1.5..1.5f32) {
            let body = Body { look: Look { yaw, pitch }, ..default() };
            let facing = Pose::of_body(&body).rotation() * Vec3::NEG_Z;
            prop_assert!(facing.distance(body.look.direction()) < 1f32.to_radians());
        }
    }
}
