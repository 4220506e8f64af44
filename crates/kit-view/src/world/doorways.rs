//! Where the open doorways of the eye's room are in a picture. Other rooms are drawn only there.

use bevy::{math::Affine3A, prelude::*};
use oddshift_kit::level::{DOOR_HEIGHT, DOOR_WIDTH, Door};

/// In metres all round, for what stands half through a doorway.
const MARGIN: f32 = 0.45;
/// A whole picture, in clip space.
pub const WHOLE: Rect = Rect { min: Vec2::NEG_ONE, max: Vec2::ONE };

#[derive(Clone, Copy)]
pub struct Doorway(Affine3A);

impl Doorway {
    pub fn of(door: &Door) -> Self {
        Self(door.transform().compute_affine())
    }

    /// The part of the picture that it takes up, if any.
    pub fn in_picture(self, clip_from_world: Mat4) -> Option<Rect> {
        let half = DOOR_WIDTH / 2.0 + MARGIN;
        let (low, high) = (vec3(-half, 0.0, -MARGIN), vec3(half, DOOR_HEIGHT + MARGIN, MARGIN));
        let corners: [Vec4; 8] = std::array::from_fn(|corner| {
            let is_high = BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
            clip_from_world * self.0.transform_point3(Vec3::select(is_high, high, low)).extend(1.0)
        });
        let area = match corners.iter().filter(|corner| corner.w > 0.0).count() {
            0 => return None,
            8 => corners.iter().fold(Rect::EMPTY, |area, it| area.union_point(it.xy() / it.w)),
            // It reaches behind the eye, and so may run off any edge.
            _ => WHOLE,
        };
        Some(area.intersect(WHOLE)).filter(|area| !area.is_empty())
    }
}

/// The view that has only `area` of another's picture.
pub fn cropped(clip_from_world: Mat4, area: Rect) -> Mat4 {
    Mat4::from_scale(area.half_size().recip().extend(1.0))
        * Mat4::from_translation(-area.center().extend(0.0))
        * clip_from_world
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doorway_is_small_from_afar_unseen_from_behind_and_all_from_within() {
        let lens = Mat4::perspective_infinite_reverse_rh(1.2, 1.0, 0.02);
        let from = |z: f32| {
            let eye = Mat4::from_translation(vec3(0.0, 1.6, z));
            Doorway(Affine3A::IDENTITY).in_picture(lens * eye.inverse())
        };
        let afar = from(12.0).unwrap();
        assert!(afar.contains(Vec2::ZERO) && afar.width() < 0.5 && afar.height() < 0.5);
        assert_eq!([from(-3.0), from(0.1)], [None, Some(WHOLE)]);
    }
}
