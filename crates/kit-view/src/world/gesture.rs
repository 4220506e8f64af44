//! The poses of a fight. Each attack has an outline of its own: tall, wide, or leaning back.

use bevy::prelude::*;
use oddshift_kit::npc::Attack;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Gesture {
    /// From overhead.
    #[default]
    Chop,
    /// From a crouch, with the whole body.
    Sweep,
    /// With the left hand, while the right points.
    Throw,
    /// Arms folded.
    Rest,
}

/// In the rig's space, where the figure's right is -X. Angles are in radians.
#[derive(Clone, Copy)]
pub struct Pose {
    /// Each hand, from its shoulder.
    pub right: Vec3,
    pub left: Vec3,
    /// The way that what is in the right hand points.
    pub blade: Vec3,
    /// The torso's turn to the left, its lean forward, and the metres that it sinks.
    pub trunk: Vec3,
}

const fn pose(right: [f32; 3], left: [f32; 3], blade: [f32; 3], trunk: [f32; 3]) -> Pose {
    Pose {
        right: Vec3::from_array(right),
        left: Vec3::from_array(left),
        blade: Vec3::from_array(blade),
        trunk: Vec3::from_array(trunk),
    }
}

const FOLDED: Pose =
    pose([0.33, -0.17, 0.33], [-0.33, -0.24, 0.33], [0.7, 0.7, -0.1], [0.0, -0.1, 0.0]);

impl Gesture {
    pub fn of(attack: Attack) -> Self {
        match attack {
            Attack::BasicMelee => Self::Chop,
            Attack::FullMelee => Self::Sweep,
            Attack::Ranged(_) => Self::Throw,
        }
    }

    /// `through` runs from 0, drawn back, to 1, where the blow ends.
    pub fn pose(self, through: f32) -> Pose {
        let [from, to] = match self {
            Self::Chop => [
                pose(
                    [-0.17, 0.52, -0.02],
                    [0.2, -0.15, 0.35],
                    [0.05, 0.95, -0.3],
                    [-0.25, -0.22, 0.0],
                ),
                pose([0.14, -0.14, 0.5], [0.2, -0.35, -0.2], [0.1, -0.25, 1.0], [0.35, 0.45, 0.08]),
            ],
            Self::Sweep => [
                pose(
                    [-0.53, 0.1, -0.05],
                    [0.5, 0.05, 0.2],
                    [-0.9, 0.35, -0.15],
                    [-0.6, 0.25, 0.17],
                ),
                pose([0.36, 0.0, 0.4], [0.3, -0.1, -0.4], [0.85, 0.0, 0.7], [0.9, 0.35, 0.14]),
            ],
            Self::Throw => [
                pose(
                    [0.03, 0.02, 0.54],
                    [0.26, 0.47, -0.08],
                    [0.0, -0.1, 1.0],
                    [0.55, -0.34, 0.04],
                ),
                pose([-0.2, -0.35, -0.1], [-0.1, 0.02, 0.54], [-0.5, 0.3, 0.8], [-0.5, 0.4, 0.08]),
            ],
            Self::Rest => [FOLDED; 2],
        };
        Pose {
            right: from.right.lerp(to.right, through),
            left: from.left.lerp(to.left, through),
            blade: from.blade.lerp(to.blade, through).normalize_or(Vec3::Z),
            trunk: from.trunk.lerp(to.trunk, through),
        }
    }
}
