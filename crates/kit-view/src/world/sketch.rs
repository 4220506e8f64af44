//! A mesh in the making.

use bevy::{
    asset::RenderAssetUsages,
    math::bounding::{Aabb3d, BoundingVolume},
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat},
    prelude::*,
};
use half::{f16, slice::HalfFloatSliceExt};
use oddshift_kit::{content::Pattern, level::Finish};

use super::patterns;
use crate::Quality;

/// In the order of their ids, which is how a mesh packs them. It matches `paint.wgsl`.
/// A level has millions of vertices, so each number is as short as it can be and not show.
pub const ATTRIBUTES: [MeshVertexAttribute; 6] = [
    Mesh::ATTRIBUTE_POSITION,
    MeshVertexAttribute::new("Normal", 0x0dd5_0001, VertexFormat::Snorm8x4),
    MeshVertexAttribute::new("Colour", 0x0dd5_0002, VertexFormat::Float16x4),
    MeshVertexAttribute::new("Uv", 0x0dd5_0003, VertexFormat::Float32x2),
    MeshVertexAttribute::new("Baked", 0x0dd5_0004, VertexFormat::Float16x4),
    MeshVertexAttribute::new("Parted", 0x0dd5_0005, VertexFormat::Float16x4),
];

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

    fn is_plain(&self, triangle: &[u32; 3]) -> bool {
        self.vertices[triangle[0] as usize].coat.pattern == Pattern::Plain
    }

    /// How many have no pattern. They come first in its mesh.
    pub fn plain_triangles(&self) -> usize {
        self.triangles.iter().filter(|triangle| self.is_plain(triangle)).count()
    }

    pub fn mesh(&self) -> Option<Mesh> {
        if self.triangles.is_empty() {
            return None;
        }
        let each = || self.vertices.iter();
        let normal = |v: &Vertex| {
            let shine = f32::from(v.coat.shine as u8);
            (v.normal * 127.0).round().extend(shine).to_array().map(|part| part as i8)
        };
        let halves = |part: fn(&Vertex) -> Vec4| {
            let (whole, mut halves) = (
                Vec::from_iter(each().map(|v| part(v).to_array())),
                vec![[f16::ZERO; 4]; self.vertices.len()],
            );
            halves.as_flattened_mut().convert_from_f32_slice(whole.as_flattened());
            VertexAttributeValues::Float16x4(halves)
        };
        let values = [
            VertexAttributeValues::Float32x3(each().map(|v| v.at.to_array()).collect()),
            VertexAttributeValues::Snorm8x4(each().map(normal).collect()),
            halves(|v| v.coat.colour),
            VertexAttributeValues::Float32x2(each().map(|v| v.uv.to_array()).collect()),
            halves(|v| v.baked),
            halves(|v| v.parted.extend(f32::from(v.coat.pattern as u8))),
        ];
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD);
        for (attribute, values) in ATTRIBUTES.into_iter().zip(values) {
            mesh.insert_attribute(attribute, values);
        }
        let (plain, patterned): (Vec<[u32; 3]>, _) =
            self.triangles.iter().partition(|triangle| self.is_plain(triangle));
        mesh.insert_indices(Indices::U32([plain, patterned].concat().into_flattened()));
        Some(mesh)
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
