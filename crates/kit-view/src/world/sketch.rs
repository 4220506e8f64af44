//! A mesh in the making.

use bevy::{
    asset::RenderAssetUsages,
    math::bounding::{Aabb3d, BoundingVolume},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use oddshift_kit::{content::Pattern, level::Finish};

use super::{paint, patterns};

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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Detail {
    Far,
    #[default]
    Near,
    InHand,
}

/// Something to draw: its surfaces, and the lettering on them.
#[derive(Default)]
pub struct Form {
    pub solid: Sketch,
    /// A cheaper `solid`. If it is empty, `solid` serves at every distance.
    pub far: Sketch,
    pub ink: Sketch,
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
        self.vertices.push(Vertex { at, normal, uv, coat, baked: Vec4::ZERO });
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

    /// A sheet that faces +Z, cut at `xs` and `ys`, of the cells whose middles are `kept`.
    pub fn sheet(&mut self, xs: &[f32], ys: &[f32], coat: Coat, kept: impl Fn(Vec2) -> bool) {
        let first = self.vertices.len();
        for at in ys.iter().flat_map(|y| xs.iter().map(|x| Vec2::new(*x, *y))) {
            self.vertex(at.extend(0.0), Vec3::Z, at, coat);
        }
        for (row, y) in ys.windows(2).enumerate() {
            for (column, x) in xs.windows(2).enumerate() {
                if kept(Vec2::new(x[0].midpoint(x[1]), y[0].midpoint(y[1]))) {
                    let corner = first + row * xs.len() + column;
                    self.quad([0, 1, xs.len() + 1, xs.len()].map(|step| (corner + step) as u32));
                }
            }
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

    pub fn is_plain(&self) -> bool {
        self.vertices.iter().all(|vertex| vertex.coat.pattern == Pattern::Plain)
    }

    pub fn mesh(&self) -> Option<Mesh> {
        if self.triangles.is_empty() {
            return None;
        }
        let each = || self.vertices.iter();
        let surface = |Vertex { uv, coat, .. }: &Vertex| {
            [uv.x, uv.y, f32::from(coat.pattern as u8), f32::from(coat.shine as u8)]
        };
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
        mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(each().map(|v| v.at)));
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, Vec::from_iter(each().map(|v| v.normal)));
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(each().map(|v| v.coat.colour)));
        mesh.insert_attribute(paint::SURFACE, Vec::from_iter(each().map(surface)));
        mesh.insert_attribute(paint::BAKED, Vec::from_iter(each().map(|v| v.baked)));
        mesh.insert_indices(Indices::U32(self.triangles.concat()));
        Some(mesh)
    }
}

impl Form {
    pub fn at(&mut self, place: Transform) -> &mut Self {
        (self.solid.place, self.far.place, self.ink.place) = (place, place, place);
        self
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
