//! The turned box that stands for a model in every rule: reach, aim, collision and paths.

use bevy::{
    math::bounding::{Aabb3d, RayCast3d},
    prelude::*,
};

use crate::{content::Model, movement::HEIGHT};

/// A box in the level, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// Its middle, which need not be its model's origin.
    pub centre: Vec3,
    /// Along its own axes.
    pub half_size: Vec3,
    /// From its own axes to the level's.
    pub rotation: Quat,
}

impl Block {
    /// The bounds of a model that stands `at` a place. Any scale there does not change its size.
    pub fn around(model: &Model, at: Transform) -> Self {
        Self { centre: at * model.centre, half_size: model.half_size, rotation: at.rotation }
    }

    /// An unturned box from its lowest corner to its highest.
    pub fn between(low: Vec3, high: Vec3) -> Self {
        Self { centre: low.midpoint(high), half_size: (high - low) / 2.0, rotation: Quat::IDENTITY }
    }

    /// Larger by `margin` on every side.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { half_size: self.half_size + margin, ..self }
    }

    /// A point of the level, from this box's middle and along its own axes.
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.centre)
    }

    /// The point of the box that is closest to `point`, which is `point` itself if that is inside.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.centre + self.rotation * self.local(point).clamp(-self.half_size, self.half_size)
    }

    /// True if any of it is within `range` of `point`, and for little else. It is quicker than
    /// [`nearest`](Self::nearest).
    pub(crate) fn may_be_within(&self, range: f32, point: Vec3) -> bool {
        self.centre.distance_squared(point) <= (range + self.half_size.element_sum()).powi(2)
    }

    /// Its faces count as inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.local(point).abs().cmple(self.half_size).all()
    }

    /// How far a player standing at `feet` has to reach for it, stooping if need be.
    pub fn reach_from(&self, feet: Vec3) -> f32 {
        let shoulder = feet.with_y(self.centre.y.clamp(feet.y, feet.y + HEIGHT));
        self.nearest(shoulder).distance(shoulder)
    }

    /// The distance along a ray at which it is hit.
    pub fn hit(&self, from: Vec3, direction: Vec3, range: f32) -> Option<f32> {
        let direction = Dir3::new(self.rotation.inverse() * direction).ok()?;
        RayCast3d::new(self.local(from), direction, range)
            .aabb_intersection_at(&Aabb3d::new(Vec3::ZERO, self.half_size))
    }

    /// Its corners on the plan.
    pub fn footprint(&self) -> [Vec2; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| {
            (self.centre + self.rotation * (Vec3::new(x, 0.0, z) * self.half_size)).xz()
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_quick_look_misses_nothing_in_range(
            half_size in [0.0f32..4.0, 0.0..4.0, 0.0..4.0],
            turn in [-2.0f32..2.0, -2.0..2.0, -2.0..2.0],
            point in [-9.0f32..9.0, -9.0..9.0, -9.0..9.0],
        ) {
            let (point, rotation) = (Vec3::from(point), Quat::from_scaled_axis(turn.into()));
            let block = Block { centre: Vec3::ONE, half_size: half_size.into(), rotation };
            let range = block.nearest(point).distance(point);
            prop_assert!(block.may_be_within(range + 1e-4, point));
            prop_assert!(!block.may_be_within(range, point + Vec3::X * 99.0));
        }
    }
}
