//! A mesh in the making.

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume},
    prelude::*,
};
use oddshift_kit::{content::Pattern, level::Finish};

use super::patterns;
use crate::Quality;

/// What a surface is covered with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coat {
    /// Linear, with opacity last.
    pub colour: Vec4,
    pub pattern: Pattern,
    pub shine: Shine,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shine {
    Lit,
    /// Ignores light.
    Glow,
    /// Glows as brightly as the room's lamps are burning.
    Lamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub at: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub coat: Coat,
    /// Steady light, and then the share of the ceiling lamps' light.
    pub baked: Vec4,
    /// That share in parts, for real lamps to take the place of: what it is without their direct
    /// light, what that light is multiplied by, and how clear of shadow it is.
    pub parted: Vec3,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// Applies to whatever is added next.
    pub place: Transform,
    pub detail: Detail,
}

/// How near the eye a shape is meant to be seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Detail {
    Distant,
    Far,
    #[default]
    Near,
    /// In the hand, on Low.
    Close,
    InHand,
}

/// Something to draw: its surfaces, and the lettering on them.
#[derive(Default)]
pub struct Form {
    pub solid: Sketch,
    /// Ever cheaper copies of `solid`, by [`Detail::COARSE`]. For one that is empty, the one before serves.
    pub coarse: [Sketch; 2],
    pub ink: Sketch,
}

impl Detail {
    pub const COARSE: [Self; 2] = [Self::Far, Self::Distant];

    pub fn in_hand(quality: Quality) -> Self {
        if quality == Quality::Low { Self::Close } else { Self::InHand }
    }
}

pub fn linear(srgb: [u8; 3]) -> Vec3 {
    LinearRgba::from(Srgba::from_u8_array_no_alpha(srgb)).to_vec3()
}

impl Coat {
    pub fn of(srgb: [u8; 3]) -> Self {
        Self::linear(linear(srgb))
    }

    pub fn linear(colour: Vec3) -> Self {
        Self { colour: colour.extend(1.0), pattern: Pattern::Plain, shine: Shine::Lit }
    }

    pub fn glowing(self) -> Self {
        Self { shine: Shine::Glow, ..self }
    }

    pub fn shaded(self, by: f32) -> Self {
        Self { colour: self.colour * Vec3::splat(by).extend(1.0), ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { colour: self.colour.with_w(opacity), ..self }
    }
}

impl From<Finish> for Coat {
    fn from(finish: Finish) -> Self {
        Self { pattern: finish.pattern, ..Self::of(finish.colour) }
    }
}

impl Sketch {
    /// `along` is where it lies on its pattern, in metres.
    pub fn vertex(&mut self, at: Vec3, normal: Vec3, along: Vec2, coat: Coat) -> u32 {
        let uv = along * Vec2::new(1.0, -1.0) / patterns::SPAN;
        let (at, normal) = (self.place * at, self.place.rotation * normal);
        self.vertices.push(Vertex { at, normal, uv, coat, baked: Vec4::ZERO, parted: Vec3::ZERO });
        self.vertices.len() as u32 - 1
    }

    /// Wound to face the way that its normals do. One with no area is left out.
    pub fn triangle(&mut self, [a, b, c]: [u32; 3]) {
        let [p, q, r] = [a, b, c].map(|index| &self.vertices[index as usize]);
        let facing = (q.at - p.at).cross(r.at - p.at).dot(p.normal + q.normal + r.normal);
        if facing.abs() > 1e-9 {
            self.triangles.push(if facing > 0.0 { [a, b, c] } else { [a, c, b] });
        }
    }

    pub fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.triangle([a, b, c]);
        self.triangle([a, c, d]);
    }

    /// Joins two rows of as many vertices.
    pub fn strip(&mut self, near: &[u32], far: &[u32]) {
        for (near, far) in near.windows(2).zip(far.windows(2)) {
            self.quad([near[0], near[1], far[1], far[0]]);
        }
    }

    /// A sheet that faces +Z, cut at `xs` and `ys`.
    pub fn sheet(&mut self, xs: &[f32], ys: &[f32], coat: Coat) {
        let mut previous = Vec::new();
        for y in ys {
            let vertex = |x: &f32| self.vertex(vec3(*x, *y, 0.0), Vec3::Z, vec2(*x, *y), coat);
            let row = Vec::from_iter(xs.iter().map(vertex));
            self.strip(&previous, &row);
            previous = row;
        }
    }

    /// A rectangle that shows `uv` of the atlas. `right` and `up` reach from its middle to its edges.
    pub fn card(&mut self, middle: Vec3, right: Vec3, up: Vec3, uv: Rect, coat: Coat) {
        let normal = right.cross(up).normalize_or(Vec3::Z);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| {
            let index = self.vertex(middle + right * x + up * y, normal, Vec2::ZERO, coat);
            self.vertices[index as usize].uv = uv.center() + uv.half_size() * Vec2::new(x, -y);
            index
        });
        self.quad(corners);
    }

    /// The box round its vertices, from number `first` on.
    pub fn bounds(&self, first: usize) -> Option<Aabb3d> {
        let points = self.vertices[first..].iter().map(|vertex| vertex.at);
        (points.len() > 0).then(|| Aabb3d::from_point_cloud(Isometry3d::IDENTITY, points))
    }
}

impl Form {
    /// Draws it once for each distance.
    pub fn graded(draw: impl Fn(&mut Self)) -> Self {
        let drawn = |detail| {
            let mut form = Self { solid: Sketch { detail, ..default() }, ..default() };
            draw(&mut form);
            form
        };
        Self { coarse: Detail::COARSE.map(|detail| drawn(detail).solid), ..drawn(Detail::Near) }
    }

    pub fn at(&mut self, place: Transform) -> &mut Self {
        self.sketches().for_each(|sketch| sketch.place = place);
        self
    }

    pub fn sketches(&mut self) -> impl Iterator<Item = &mut Sketch> {
        [&mut self.solid, &mut self.ink].into_iter().chain(&mut self.coarse)
    }

    pub fn bounds(&self) -> Option<Aabb3d> {
        [&self.solid, &self.ink]
            .iter()
            .filter_map(|sketch| sketch.bounds(0))
            .reduce(|a, b| a.merge(&b))
    }
}

/// `stops`, with more put evenly between them so that none is over `step` from the next.
pub fn cuts(stops: &[f32], step: f32) -> Vec<f32> {
    let between = stops.windows(2).flat_map(|pair| {
        let count = ((pair[1] - pair[0]) / step).ceil().clamp(1.0, 128.0);
        (0..count as u32).map(move |cut| pair[0].lerp(pair[1], cut as f32 / count))
    });
    between.chain(stops.last().copied()).collect()
}
