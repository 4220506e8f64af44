//! Works out a room's light once: pools under its lamps, shadows of furniture and shade in corners.

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume, IntersectsVolume},
    prelude::*,
};
use oddshift_kit::level::{Level, Room};

use super::sketch::{Form, Shine};

/// The share of the lamps' light that reaches everywhere.
const BOUNCE: f32 = 0.08;
/// The light that fills a room besides: under the sky, by day, and by night.
const SKY: f32 = 0.75;
const DAY: f32 = 0.52;
const NIGHT: f32 = 0.14;
/// The radius of the pool under a lamp, in metres.
const POOL: f32 = 2.55;
/// How far shade spreads from a corner or from furniture, in metres.
const CORNER: f32 = 0.8;
const CONTACT: f32 = 0.45;
/// A part of a model this close to the floor is a marking, and is shaded as the floor is.
const MARKING: f32 = 0.06;
/// Light weaker than this casts no shadow.
const FAINT: f32 = 0.02;
/// So many vertices in a row lie close together, and share the search for what shades them.
const RUN: usize = 32;

pub struct RoomLight {
    low: Vec3,
    high: Vec3,
    pub lamps: Vec<Vec3>,
    fill: f32,
    /// Panes that the sky shines through, along their +Z.
    pub windows: Vec<Transform>,
    /// The `light` parts of models, which need no power.
    pub glows: Vec<Glow>,
    /// The bulky parts of furniture.
    pub blockers: Vec<Aabb3d>,
}

pub struct Glow {
    pub at: Vec3,
    /// Linear.
    pub colour: Vec3,
    pub range: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    /// Floors and walls, whose vertices are close enough together to show a shadow.
    Shell,
    Model,
}

impl RoomLight {
    pub fn new(level: &Level, room: &Room, lamps: Vec<Vec3>) -> Self {
        let Rect { min, max } = room.inside();
        let (low, high) = (vec3(min.x, 0.0, min.y), vec3(max.x, room.height, max.y));
        let fill = match () {
            _ if room.outdoors => SKY,
            _ if level.torches => NIGHT,
            _ if level.daylight => DAY,
            _ => 0.0,
        };
        Self {
            low,
            high,
            lamps,
            fill,
            windows: Vec::new(),
            glows: Vec::new(),
            blockers: Vec::new(),
        }
    }

    /// `form` is in the level's space.
    pub fn bake(&self, form: &mut Form, receiver: Receiver) {
        let mut close = Vec::new();
        for run in form.sketches().flat_map(|sketch| sketch.vertices.chunks_mut(RUN)) {
            let points = run.iter().map(|vertex| vertex.at.clamp(self.low, self.high));
            let reach = Aabb3d::from_point_cloud(Isometry3d::IDENTITY, points)
                .grow(Vec3::splat(2.0 * CONTACT));
            close.clear();
            close.extend(self.blockers.iter().filter(|blocker| blocker.intersects(&reach)));
            for vertex in run.iter_mut().filter(|vertex| vertex.coat.shine == Shine::Lit) {
                let marking = vertex.at.y < MARKING && vertex.normal.y > 0.9;
                let receiver = if marking { Receiver::Shell } else { receiver };
                (vertex.baked, vertex.parted) = self.on(vertex.at, vertex.normal, receiver, &close);
            }
        }
    }

    /// The light on something loose at `at`, whichever way it faces: steady, then the lamps' share.
    pub fn around(&self, at: Vec3) -> Vec4 {
        let level = at.with_y(at.y.min(1.0));
        let lamps: f32 = self
            .lamps
            .iter()
            .map(|lamp| beam(*lamp, level))
            .map(|(cone, wash)| cone + 0.4 * wash)
            .sum();
        let steady: Vec3 = self.glows.iter().map(|glow| glow.at(at) * 0.6).sum();
        let sky: f32 = self.windows.iter().map(|window| through(window, at)).sum();
        steady.extend((0.36 + 0.55 * (lamps + sky) + 0.6 * self.fill).min(1.1))
    }

    /// A vertex's `baked` and `parted`. Any blocker near enough to shade it is among the `close`.
    fn on(&self, at: Vec3, normal: Vec3, receiver: Receiver, close: &[Aabb3d]) -> (Vec4, Vec3) {
        let at = at.clamp(self.low, self.high);
        let (blockers, wrap) = match receiver {
            Receiver::Shell => (&self.blockers[..], 0.05),
            Receiver::Model => (&[][..], 0.25),
        };
        let facing = |source: Vec3| {
            ((normal.dot((source - at).normalize_or_zero()) + wrap) / (1.0 + wrap)).max(0.0)
        };
        let shaded = |light: f32, source: Vec3| {
            light * if light > FAINT { clearance(at, source, blockers) } else { 1.0 }
        };
        let (mut direct, mut unshaded, mut spill) = (0.0, 1e-6, 0.0);
        for &lamp in &self.lamps {
            let ((cone, wash), facing) = (beam(lamp, at), facing(lamp));
            let light = (1.25 * cone + wash * facing * (1.0 - 0.7 * normal.y.max(0.0))) * facing;
            direct += shaded(light, lamp);
            unshaded += light;
            spill += 0.42 / (1.0 + 1.6 * lamp.distance_squared(at));
        }
        let steady: Vec3 =
            self.glows.iter().map(|glow| glow.at(at) * (0.25 + 0.75 * facing(glow.at))).sum();
        let bounce =
            if receiver == Receiver::Model { BOUNCE * (2.1 + 0.7 * normal.y) } else { BOUNCE };
        let sky: f32 = (self.windows.iter())
            .map(|pane| shaded(through(pane, at) * facing(pane.translation), pane.translation))
            .sum();
        // Each way that a surface can face gets a different share, which keeps shapes apart.
        let fill = self.fill * (1.0 + 0.15 * normal.y + 0.1 * normal.x.abs());
        let open = self.openness(at, normal, close);
        let (rest, exposed) =
            ((spill * (1.0 - self.fill) + bounce + fill + sky) * open, (1.0 - self.fill) * open);
        ((steady * open).extend(rest + exposed * direct), vec3(rest, exposed, direct / unshaded))
    }

    /// 1 in the open, and less near the surfaces that this one does not lie along.
    fn openness(&self, at: Vec3, normal: Vec3, blockers: &[Aabb3d]) -> f32 {
        let nearness = |distance: f32, reach: f32| (1.0 - distance / reach).max(0.0).powi(2);
        let gaps = (at - self.low).min(self.high - at);
        let corners = (0..3)
            .map(|axis| 1.0 - 0.5 * nearness(gaps[axis], CORNER) * (1.0 - normal[axis].abs()));
        // Measured from a little way out, so that a surface is not shaded by its own bulk.
        let point = Vec3A::from(at + normal * CONTACT * 0.75);
        let nearest = blockers.iter().fold(CONTACT, |nearest, blocker| {
            nearest.min(point.distance(point.clamp(blocker.min, blocker.max)))
        });
        corners.product::<f32>() * (1.0 - 0.65 * nearness(nearest, CONTACT))
    }
}

impl Glow {
    fn at(&self, point: Vec3) -> Vec3 {
        self.colour * 1.6 * (1.0 - self.at.distance(point) / self.range).max(0.0).powi(2)
    }
}

/// The sky's light at a point, through one window.
fn through(window: &Transform, at: Vec3) -> f32 {
    let (way, metres) = (at - window.translation).normalize_and_length();
    let ahead = way.dot(*window.back()).max(0.0);
    if metres > 0.0 { 4.0 * ahead * ahead / (1.0 + 0.25 * metres * metres) } else { 0.0 }
}

/// A lamp's light at a point: that of its cone, which makes the same pool on the floor however high
/// it hangs, and that which it throws all round.
fn beam(lamp: Vec3, at: Vec3) -> (f32, f32) {
    let (offset, depth) = (lamp - at, (lamp.y - at.y) / lamp.y);
    let out = offset.xz().length() / (0.9 + (POOL - 0.9) * depth.max(0.0));
    let cone = SmoothStepCurve.sample_clamped((1.0 - out) * 1.35) * (depth * 5.0).clamp(0.0, 1.0);
    let downward = (0.35 + offset.normalize_or_zero().y).clamp(0.0, 0.75);
    (cone, downward * 5.6 / (offset.length_squared() + 3.0))
}

/// 0 where a blocker hides the lamp, rising to 1 as the ray passes further from all of them.
fn clearance(at: Vec3, lamp: Vec3, blockers: &[Aabb3d]) -> f32 {
    let (direction, length) = Vec3A::from(lamp - at).normalize_and_length();
    let (at, mut clear) = (Vec3A::from(at), 1.0_f32);
    for blocker in blockers {
        // Stepping between the ray and the box closes in on where they come nearest.
        let (mut on_box, mut along, mut gap) = ((blocker.min + blocker.max) * 0.5, 0.0, 0.0);
        for _ in 0..3 {
            along = (on_box - at).dot(direction).min(length - 0.3).max(0.15);
            let on_ray = at + direction * along;
            on_box = on_ray.clamp(blocker.min, blocker.max);
            gap = on_ray.distance(on_box);
            if gap > 1.5 {
                break;
            }
        }
        clear = clear.min(gap / (0.06 + 0.12 * along));
    }
    0.12 + 0.88 * clear
}

#[cfg(test)]
mod tests {
    use super::{
        super::sketch::{Coat, cuts},
        *,
    };

    fn room() -> RoomLight {
        let (low, high, lamps) = (Vec3::ZERO, vec3(8.0, 3.2, 8.0), vec![vec3(4.0, 3.0, 4.0)]);
        RoomLight {
            low,
            high,
            lamps,
            fill: 0.0,
            windows: Vec::new(),
            glows: Vec::new(),
            blockers: Vec::new(),
        }
    }

    fn floor(light: &RoomLight, x: f32, z: f32) -> f32 {
        light.on(vec3(x, 0.0, z), Vec3::Y, Receiver::Shell, &light.blockers).0.w
    }

    #[test]
    fn a_lamp_makes_a_pool_and_leaves_the_corners_dark() {
        assert!(floor(&room(), 4.0, 4.0) > 2.0 * floor(&room(), 4.0, 1.0));
        assert!(floor(&room(), 4.0, 1.0) > 3.0 * floor(&room(), 0.0, 0.0));
    }

    #[test]
    fn a_table_top_shades_the_floor_behind_it_and_no_other() {
        let table = Aabb3d::new(vec3(5.0, 0.8, 4.0), vec3(0.5, 0.02, 0.5));
        let furnished = RoomLight { blockers: vec![table], ..room() };
        assert!(floor(&furnished, 5.4, 4.0) < 0.4 * floor(&room(), 5.4, 4.0));
        assert_eq!(floor(&furnished, 2.6, 4.0), floor(&room(), 2.6, 4.0));
    }

    #[test]
    fn a_whole_floor_is_baked_as_each_of_its_points_would_be() {
        let crate_at = |x, z| Aabb3d::new(vec3(x, 0.4, z), Vec3::splat(0.4));
        let blockers = vec![crate_at(1.0, 1.0), crate_at(6.5, 3.0), crate_at(4.0, 7.0)];
        let (light, mut form) = (RoomLight { blockers, ..room() }, Form::default());
        form.solid.place.rotate_x(-std::f32::consts::FRAC_PI_2);
        form.solid.sheet(&cuts(&[0.0, 8.0], 0.1), &cuts(&[-8.0, 0.0], 0.1), Coat::of([99; 3]));
        light.bake(&mut form, Receiver::Shell);
        for vertex in form.solid.vertices {
            let alone = light.on(vertex.at, vertex.normal, Receiver::Shell, &light.blockers);
            assert_eq!((vertex.baked, vertex.parted), alone, "at {}", vertex.at);
        }
    }
}
