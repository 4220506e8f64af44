//! Packs sketches into the meshes that the GPU takes, which any number of pieces can share.

use bevy::{
    asset::RenderAssetUsages,
    camera::primitives::Aabb,
    math::bounding::BoundingVolume,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat},
    prelude::*,
};
use half::{f16, slice::HalfFloatSliceExt};
use oddshift_kit::content::Pattern;

use super::sketch::{Form, Sketch, Vertex};

/// In the order of their ids, which is how a mesh packs them. It matches `paint.wgsl`.
/// A level can have millions of vertices, so each number is as short as it can be and not show.
pub const ATTRIBUTES: [MeshVertexAttribute; 6] = [
    Mesh::ATTRIBUTE_POSITION,
    MeshVertexAttribute::new("Normal", 0x0dd5_0001, VertexFormat::Snorm8x4),
    MeshVertexAttribute::new("Colour", 0x0dd5_0002, VertexFormat::Float16x4),
    MeshVertexAttribute::new("Uv", 0x0dd5_0003, VertexFormat::Float32x2),
    MeshVertexAttribute::new("Baked", 0x0dd5_0004, VertexFormat::Float16x4),
    MeshVertexAttribute::new("Parted", 0x0dd5_0005, VertexFormat::Float16x4),
];

/// The meshes of one form.
#[derive(Clone)]
pub struct Mould<M = Handle<Mesh>> {
    /// From near by, and from ever further off.
    pub solids: [Option<Solid<M>>; 3],
    pub ink: Option<M>,
    /// In the form's own space.
    pub bounds: Aabb,
}

/// One whose meshes are not yet assets, so that any thread can make it.
pub type Meshed = Mould<Mesh>;

/// A mesh whose plain triangles come before its patterned ones.
#[derive(Clone)]
pub struct Solid<M = Handle<Mesh>> {
    pub mesh: M,
    /// How many indices are plain, and how many there are.
    pub plain: u32,
    pub all: u32,
}

impl From<&Form> for Meshed {
    fn from(form: &Form) -> Self {
        let solid = |sketch: &Sketch| {
            let counts = [sketch.plain_triangles(), sketch.triangles.len()];
            let [plain, all] = counts.map(|triangles| 3 * triangles as u32);
            Some(Solid { mesh: sketch.mesh()?, plain, all })
        };
        let bounds = form.bounds().map_or(default(), |bounds| Aabb {
            center: bounds.center(),
            half_extents: bounds.half_size(),
        });
        let solids = [&form.solid, &form.coarse[0], &form.coarse[1]].map(solid);
        Self { solids, ink: form.ink.mesh(), bounds }
    }
}

impl Meshed {
    /// At a distance that has no solid of its own, the one before serves.
    pub fn store(self, meshes: &mut Assets<Mesh>) -> Mould {
        let mut finer = None;
        let solids = self.solids.map(|solid| {
            if let Some(Solid { mesh, plain, all }) = solid {
                finer = Some(Solid { mesh: meshes.add(mesh), plain, all });
            }
            finer.clone()
        });
        Mould { solids, ink: self.ink.map(|mesh| meshes.add(mesh)), bounds: self.bounds }
    }
}

impl Sketch {
    fn is_plain(&self, triangle: &[u32; 3]) -> bool {
        self.vertices[triangle[0] as usize].coat.pattern == Pattern::Plain
    }

    /// How many have no pattern. They come first in its mesh.
    fn plain_triangles(&self) -> usize {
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
            let whole = Vec::from_iter(each().map(|v| part(v).to_array()));
            let mut halves = vec![[f16::ZERO; 4]; whole.len()];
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
