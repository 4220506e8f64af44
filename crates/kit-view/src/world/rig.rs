//! Where each part of a teammate or an NPC goes, for how they stand and what they are doing.
//!
//! The figure's feet are at the origin and it faces +Z, so its right hand is toward -X. The lengths
//! here agree with the models in `crew.toml`.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;

use super::gesture::Gesture;

const HIPS: (f32, f32) = (0.7, 0.33);
const NECK: f32 = 0.8;
const SHOULDER: Vec3 = vec3(0.25, 0.46, 0.0);
const ANKLE: f32 = 0.13;
/// Each half of a limb.
const ARM: f32 = 0.27;
const LEG: f32 = 0.3;

/// Amounts run from 0 to 1, and angles are in radians.
#[derive(Clone, Copy, Default)]
pub struct Stance {
    pub crouch: f32,
    pub down: f32,
    pub airborne: f32,
    /// Metres a second: X to the figure's left, and Y forward.
    pub velocity: Vec2,
    /// The angle that the walk has come round to.
    pub stride: f32,
    /// The look's yaw and pitch from straight ahead, and as much of it as the head has followed.
    pub gaze: Vec2,
    pub head: Vec2,
    pub carrying: f32,

    /// Its left hand points a torch where it looks.
    pub torch: f32,
    pub reaching: f32,
    pub target: Vec3,
    pub breath: f32,
    pub anger: f32,
    pub flinch: f32,
    /// It hunches, with its head on one side.
    pub stoop: f32,
    /// How far it has taken up the gesture, and how far through the blow it is.
    pub gesture: Gesture,
    pub gesturing: f32,
    pub through: f32,
}

/// Sides are -1 for the right and 1 for the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bone {
    Torso,
    Head,
    Pupils,
    Brow(f32),
    UpperArm(f32),
    Forearm(f32),
    /// Its -Z points the way that an item in it does.
    Hand(f32),
    Thigh(f32),
    Shin(f32),
    Foot(f32),
}

impl Stance {
    pub fn place(&self, bone: Bone) -> Transform {
        let upright = match bone {
            Bone::Torso => self.torso(),
            Bone::Head => self.head(),
            Bone::Pupils => {
                let lead = (self.gaze - self.head) * vec2(0.05, 0.06);
                self.head() * Transform::from_translation(lead.clamp_length_max(0.028).extend(0.0))
            }
            Bone::Brow(side) => {
                let at = vec3(side * 0.076, 0.135 - 0.035 * self.anger, 0.25 + 0.025 * self.anger);
                let slant = 0.05 + 0.45 * self.anger - 0.7 * self.flinch.max(self.down);
                let turn = Quat::from_euler(EulerRot::YXZ, side * 0.3, 0.0, side * slant);
                self.head() * Transform::from_translation(at).with_rotation(turn)
            }
            Bone::UpperArm(side) => hanging(self.arm(side)[0], self.arm(side)[1]),
            Bone::Forearm(side) => hanging(self.arm(side)[1], self.arm(side)[2]),
            Bone::Hand(side) => {
                Transform::from_translation(self.arm(side)[2]).with_rotation(self.wrist(side))
            }
            Bone::Thigh(side) => hanging(self.leg(side)[0], self.leg(side)[1]),
            Bone::Shin(side) => hanging(self.leg(side)[1], self.leg(side)[2]),
            Bone::Foot(side) => Transform::from_translation(self.leg(side)[2])
                .with_rotation(Quat::from_rotation_y(side * (0.15 + 0.4 * self.down))),
        };
        // The downed topple onto their backs, with their middle where they stood.
        let fall = Transform::from_translation(vec3(0.0, 0.28, 0.8) * self.down);
        fall.with_rotation(Quat::from_rotation_x(-FRAC_PI_2 * self.down)) * upright
    }

    fn effort(&self) -> f32 {
        (self.velocity.length() / 2.0).min(1.0)
    }

    /// How far a foot swings each way. It is less at a stroll.
    fn reach(&self) -> f32 {
        0.27 * (self.velocity.length() / 3.0).min(1.0).sqrt()
    }

    /// Short steps come quicker, so that a foot keeps pace with the ground that it is on.
    pub fn walk(&mut self, seconds: f32) {
        let angle = self.velocity.length() * seconds / self.reach().max(0.01);
        self.stride = (self.stride + 1.15 * angle) % TAU;
    }

    /// How far ahead of the hips a foot is.
    fn step(&self, side: f32) -> Vec3 {
        let length = self.velocity.normalize_or_zero() * vec2(0.6, 1.0) * self.reach();
        vec3(length.x, 0.0, length.y) * side * self.stride.sin()
    }

    fn torso(&self) -> Transform {
        let bob = self.effort() * (0.025 * (2.0 * self.stride).cos() - 0.035) + 0.006 * self.breath;
        let trunk = self.gesture.pose(self.through).trunk * self.gesturing;
        let bent = 0.55 * self.crouch + 0.22 * self.reaching + 0.2 * self.stoop;
        let lean = 0.04 * self.velocity.y + bent + trunk.y - 0.55 * self.flinch;
        let sway = 0.07 * self.effort() * self.stride.cos() - 0.04 * self.velocity.x;
        Transform::from_xyz(
            0.0,
            HIPS.0.lerp(HIPS.1, self.crouch) + bob - trunk.z,
            -0.2 * self.crouch,
        )
        .with_rotation(Quat::from_euler(
            EulerRot::YXZ,
            self.head.x * 0.3 + trunk.x,
            lean,
            sway,
        ))
    }

    fn head(&self) -> Transform {
        let awake = vec2(self.head.x, -self.head.y).lerp(vec2(0.5, 0.25), self.down);
        Transform::from_translation(self.torso() * (Vec3::Y * NECK)).with_rotation(
            Quat::from_euler(EulerRot::YXZ, awake.x, awake.y - 0.5 * self.flinch, 0.3 * self.stoop),
        )
    }

    fn wrist(&self, side: f32) -> Quat {
        let pitch = 1.0 - 0.8 * self.reaching.max(self.down);
        let rest = Quat::from_euler(EulerRot::YXZ, PI, pitch, 0.0);
        if side > 0.0 {
            let aimed = Quat::from_euler(EulerRot::YXZ, PI + self.gaze.x, self.gaze.y, 0.0);
            let aloft = Quat::from_euler(EulerRot::YXZ, PI, FRAC_PI_2, 0.0);
            return rest.slerp(aloft, self.gesturing).slerp(aimed, self.torch);
        }
        let to_blade =
            Quat::from_rotation_arc(rest * Vec3::NEG_Z, self.gesture.pose(self.through).blade);
        rest.slerp(to_blade * rest, self.gesturing)
    }

    fn arm(&self, side: f32) -> [Vec3; 3] {
        let shoulder = self.torso() * (SHOULDER * vec3(side, 1.0, 1.0));
        let spread = 0.12 + 0.3 * self.down.max(self.airborne).max(self.flinch);
        let slack = vec3(side * spread, 0.4 * self.airborne - 0.48 + 0.2 * self.down, 0.06);
        let pose = self.gesture.pose(self.through);
        let (carrying, posed) =
            if side < 0.0 { (self.carrying, pose.right) } else { (self.torch, pose.left) };
        let idle = (slack - self.step(side) * 0.9)
            .lerp(vec3(0.0, -0.24, 0.36), carrying)
            .lerp(posed, self.gesturing);
        let hand = (shoulder + idle).lerp(self.target + Vec3::X * side * 0.13, self.reaching);
        limb(shoulder, hand, ARM, vec3(side * 0.5, -0.5, -1.0))
    }

    fn leg(&self, side: f32) -> [Vec3; 3] {
        let hip = self.torso().translation + Vec3::X * side * 0.125;
        let lift = 0.13 * self.effort() * (side * self.stride.cos()).max(0.0) + 0.2 * self.airborne;
        let apart = side * (0.14 + 0.06 * self.crouch + 0.12 * self.down + 0.09 * self.gesturing);
        limb(hip, vec3(apart, ANKLE + lift, 0.0) + self.step(side), LEG, vec3(side * 0.2, 0.3, 1.0))
    }
}

/// The three joints of a limb that gets as near to `wanted` as it can, bending toward `bend`.
fn limb(root: Vec3, wanted: Vec3, half: f32, bend: Vec3) -> [Vec3; 3] {
    let span = (wanted - root).clamp_length_max(2.0 * half);
    let bulge = (half * half - span.length_squared() / 4.0).max(0.0).sqrt();
    let out = bend.reject_from(span).normalize_or(Vec3::Z);
    [root, root + span / 2.0 + out * bulge, root + span]
}

fn hanging(from: Vec3, to: Vec3) -> Transform {
    let rotation = Quat::from_rotation_arc(Vec3::NEG_Y, (to - from).normalize_or(Vec3::NEG_Y));
    Transform::from_translation(from).with_rotation(rotation)
}

#[cfg(test)]
mod tests {
    use oddshift_kit::movement::Body;

    use super::*;

    #[test]
    fn a_limb_keeps_its_length_whether_or_not_it_can_reach() {
        for wanted in [vec3(0.1, -0.2, 0.1), vec3(5.0, 0.0, 0.0), Vec3::ZERO] {
            let [root, middle, end] = limb(Vec3::ZERO, wanted, ARM, Vec3::Z);
            assert!((root.distance(middle) - ARM).abs() < 1e-4);
            assert!((middle.distance(end) - ARM).abs() < 1e-4);
        }
    }

    #[test]
    fn the_head_is_about_where_the_player_sees_from() {
        for crouched in [false, true] {
            let head = Stance { crouch: crouched.into(), ..default() }.place(Bone::Head);
            assert!(head.translation.distance(Body { crouched, ..default() }.eye()) < 0.25);
        }
    }

    #[test]
    fn each_wind_up_puts_the_hands_far_from_where_any_other_pose_does() {
        let hands = |gesture, gesturing| {
            let stance = Stance { gesture, gesturing, carrying: 1.0, ..default() };
            [-1.0, 1.0].map(|side| stance.place(Bone::Hand(side)).translation.xy())
        };
        let poses = [
            (Gesture::Chop, 0.0),
            (Gesture::Chop, 1.0),
            (Gesture::Sweep, 1.0),
            (Gesture::Throw, 1.0),
        ]
        .map(|(gesture, gesturing)| hands(gesture, gesturing));
        for (index, one) in poses.iter().enumerate() {
            for other in &poses[..index] {
                assert!(
                    one[0].distance(other[0]).max(one[1].distance(other[1])) > 0.45,
                    "{one:?} {other:?}"
                );
            }
        }
    }

    #[test]
    fn a_foot_on_the_ground_does_not_skate_at_any_speed() {
        for speed in [0.3, 1.0, 2.0, 4.5] {
            let mut stance = Stance { velocity: Vec2::Y * speed, stride: PI, ..default() };
            let before = stance.place(Bone::Foot(1.0)).translation.z;
            stance.walk(0.005);
            let slid = stance.place(Bone::Foot(1.0)).translation.z - before + speed * 0.005;
            assert!(slid.abs() < 0.2 * speed * 0.005, "{slid} at {speed} m/s");
        }
    }

    #[test]
    fn the_downed_lie_on_the_floor() {
        let down = Stance { down: 1.0, ..default() };
        for bone in [Bone::Head, Bone::Torso, Bone::Hand(1.0), Bone::Foot(-1.0)] {
            assert!((0.1..0.5).contains(&down.place(bone).translation.y), "{bone:?}");
        }
    }
}
