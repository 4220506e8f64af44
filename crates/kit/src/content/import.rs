//! Reads a glTF file into one mesh with a colour at each vertex, which is all that the one material draws.

use std::borrow::Cow;

use bevy::prelude::*;
use bytes::Bytes;
use gltf::{
    Accessor, Gltf, Node, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    mesh::Mode,
};

use super::texture::{self, Texture};
use crate::panics::contained;

/// With no more than these, a room full of such models still draws on a software renderer.
const MAX_TRIANGLES: usize = 20_000;
const MAX_NODES: usize = 4096;
/// Triangles are cut up, to show a texture, only while a model has fewer than this.
const FINEST: usize = 6000;
const MAX_TEXELS: usize = 32 * (texture::MAX_SIDE as usize).pow(2);
/// No model is a kilometre wide, and geometry stays exact below that.
const MAX_METRES: f32 = 1000.0;

/// All the triangles of a glTF scene, with its nodes' transforms applied.
#[derive(Debug, Default)]
pub struct Mesh {
    /// Each three make a triangle.
    pub corners: Vec<Vertex>,
}

/// One corner of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// In metres from the file's origin.
    pub at: Vec3,
    /// Of length 1.
    pub normal: Vec3,
    /// Linear.
    pub colour: Vec3,
}

/// Gives the bytes of a file in the pack, or says why not.
pub(super) type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Bytes, String>;

struct Import<'a> {
    /// The folder that the file's own names are from, with its last slash.
    folder: &'a str,
    fetch: Fetch<'a>,
    buffers: Vec<Bytes>,
    /// The image that was last used, by its index.
    texture: Option<(usize, Texture)>,
    /// The texels that have been read, in all.
    decoded: usize,
    mesh: Mesh,
    /// How many corners the file itself has given.
    read: usize,
}

/// Also gives the bytes that it had to build and decode.
pub(super) fn read(path: &str, fetch: Fetch) -> Result<(Mesh, usize), String> {
    // The library's own check panics at some faults, and misses others that it then panics at.
    contained(|| read_on_trust(path, fetch)).map_err(|_| "it is not glTF that can be read")?
}

fn read_on_trust(path: &str, fetch: Fetch) -> Result<(Mesh, usize), String> {
    let Gltf { document, mut blob } = Gltf::from_slice(&fetch(path)?)
        .map_err(|error| format!("it is not glTF that can be read: {error}"))?;
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut import = Import {
        folder,
        fetch,
        buffers: Vec::new(),
        texture: None,
        decoded: 0,
        mesh: default(),
        read: 0,
    };
    for buffer in document.buffers() {
        let bytes = match buffer.source() {
            gltf::buffer::Source::Bin => blob.take().ok_or("its data is missing")?.into(),
            gltf::buffer::Source::Uri(uri) => import.follow(uri)?,
        };
        import.buffers.push(bytes);
    }
    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
    let mut waiting: Vec<(Node, Mat4)> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    for _ in 0..MAX_NODES {
        let Some((node, parent)) = waiting.pop() else {
            return if import.mesh.corners.is_empty() {
                Err("it has no triangles".into())
            } else {
                let bytes = import.decoded + size_of_val(&import.mesh.corners[..]);
                Ok((import.mesh, bytes))
            };
        };
        let place = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node
            .mesh()
            .iter()
            .flat_map(gltf::Mesh::primitives)
            .filter(|primitive| primitive.mode() == Mode::Triangles)
        {
            import.add(&primitive, place)?;
        }
        waiting.extend(node.children().take(MAX_NODES).map(|child| (child, place)));
        waiting.truncate(MAX_NODES);
    }
    Err(format!("it has more than {MAX_NODES} objects, or one that holds itself"))
}

/// The reader takes these on trust.
fn is_sound(accessor: &Accessor, shapes: &[Dimensions], types: &[DataType]) -> bool {
    shapes.contains(&accessor.dimensions())
        && types.contains(&accessor.data_type())
        && (1..=3 * MAX_TRIANGLES).contains(&accessor.count())
        && accessor.sparse().is_none()
        && accessor.view().is_some_and(|view| {
            view.stride().is_none_or(|stride| stride >= accessor.size())
                && u32::try_from(view.offset() | view.length() | accessor.offset()).is_ok()
        })
}

impl Import<'_> {
    fn follow(&mut self, uri: &str) -> Result<Bytes, String> {
        match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
            Some((_, text)) => data_encoding::BASE64
                .decode(text.as_bytes())
                .map(Bytes::from)
                .map_err(|error| format!("its data is damaged: {error}")),
            None => {
                let name: Cow<str> = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                (self.fetch)(&format!("{}{name}", self.folder))
            }
        }
    }

    fn add(&mut self, primitive: &Primitive, place: Mat4) -> Result<(), String> {
        use DataType::*;
        let too_many = || format!("it has more than {MAX_TRIANGLES} triangles");
        if primitive
            .indices()
            .into_iter()
            .chain(primitive.get(&Semantic::Positions))
            .any(|accessor| accessor.count() > 3 * MAX_TRIANGLES)
        {
            return Err(too_many());
        }
        let sound = primitive
            .indices()
            .is_none_or(|indices| is_sound(&indices, &[Dimensions::Scalar], &[U8, U16, U32]))
            && primitive.attributes().all(|(semantic, accessor)| match semantic {
                Semantic::Positions | Semantic::Normals => {
                    is_sound(&accessor, &[Dimensions::Vec3], &[F32])
                }
                Semantic::Colors(_) => {
                    is_sound(&accessor, &[Dimensions::Vec3, Dimensions::Vec4], &[U8, U16, F32])
                }
                Semantic::TexCoords(_) => is_sound(&accessor, &[Dimensions::Vec2], &[U8, U16, F32]),
                _ => true,
            });
        if !sound {
            return Err("its vertices are packed in a way that cannot be read; export it without compression".into());
        }
        let surface = primitive.material().pbr_metallic_roughness();
        let painted = surface.base_color_texture();
        let is_painted = painted.is_some();
        if let Some(info) = &painted {
            self.load(&info.texture().source())?;
        }
        let corners = self
            .corners(primitive, painted.map(|info| info.tex_coord()))
            .ok_or("its data is cut short or damaged")?;
        self.read += corners.len();
        if self.read > 3 * MAX_TRIANGLES {
            return Err(too_many());
        }
        let room = FINEST.saturating_sub(self.mesh.corners.len() / 3) / 2;
        let mut corners = match self.texture.as_ref().filter(|_| is_painted) {
            Some((_, texture)) => texture.paint(&corners, room),
            None => corners.into_iter().map(|(corner, _)| corner).collect(),
        };
        if primitive.material().double_sided() && !is_closed(&corners) {
            let backs = corners.iter().map(|corner| Vertex { normal: -corner.normal, ..*corner });
            corners.extend(Vec::from_iter(backs));
        }
        let (tint, turn) = (
            Vec4::from(surface.base_color_factor()).xyz(),
            Mat3::from_mat4(place).inverse().transpose(),
        );
        for corner in corners {
            let at = place.transform_point3(corner.at);
            if !at.abs().cmple(Vec3::splat(MAX_METRES)).all() {
                return Err(format!(
                    "it reaches over {MAX_METRES} m from its origin; export it in metres"
                ));
            }
            let (normal, colour) = (
                (turn * corner.normal).normalize_or(Vec3::Y),
                (corner.colour * tint).max(default()).min(Vec3::ONE),
            );
            self.mesh.corners.push(Vertex { at, normal, colour });
        }
        Ok(())
    }

    /// In its own space, each with its place on the texture by this set of `coordinates`.
    fn corners(
        &self,
        primitive: &Primitive,
        coordinates: Option<u32>,
    ) -> Option<Vec<(Vertex, Vec2)>> {
        let reader =
            primitive.reader(|buffer| self.buffers.get(buffer.index()).map(|bytes| &bytes[..]));
        let points: Vec<_> = reader.read_positions()?.map(Vec3::from).collect();
        let normals: Vec<_> = reader.read_normals().into_iter().flatten().map(Vec3::from).collect();
        let mut colours = vec![Vec3::ONE; points.len()];
        for (colour, own) in colours
            .iter_mut()
            .zip(reader.read_colors(0).into_iter().flat_map(|colours| colours.into_rgb_f32()))
        {
            *colour = own.into();
        }
        let places: Vec<_> = match coordinates {
            Some(set) => reader.read_tex_coords(set)?.into_f32().map(Vec2::from).collect(),
            None => Vec::new(),
        };
        let order: Vec<_> = match primitive.indices() {
            Some(_) => reader.read_indices()?.into_u32().map(|index| index as usize).collect(),
            None => (0..points.len()).collect(),
        };
        let mut corners = Vec::new();
        for triangle in order.chunks_exact(3) {
            let [a, b, c] =
                [*points.get(triangle[0])?, *points.get(triangle[1])?, *points.get(triangle[2])?];
            let normal = |index: usize| normals.get(index).copied().unwrap_or((b - a).cross(c - a));
            corners.extend(triangle.iter().map(|&index| {
                let corner =
                    Vertex { at: points[index], normal: normal(index), colour: colours[index] };
                (corner, places.get(index).copied().unwrap_or_default())
            }));
        }
        Some(corners)
    }

    fn load(&mut self, image: &gltf::Image) -> Result<(), String> {
        if self.texture.as_ref().is_some_and(|(index, _)| *index == image.index()) {
            return Ok(());
        }
        let bytes = match image.source() {
            gltf::image::Source::Uri { uri, .. } => self.follow(uri)?,
            gltf::image::Source::View { view, .. } => {
                let bytes = self.buffers[view.buffer().index()]
                    .get(view.offset()..view.offset().saturating_add(view.length()));
                bytes.ok_or("its texture is cut short")?.to_vec().into()
            }
        };
        let texture = Texture::decode(&bytes).ok_or(format!(
            "its texture must be a PNG of at most {} pixels a side",
            texture::MAX_SIDE
        ))?;
        self.decoded += texture.pixels.len();
        if self.decoded > MAX_TEXELS {
            return Err("it has too many large textures".into());
        }
        self.texture = Some((image.index(), texture));
        Ok(())
    }
}

/// Whether these triangles leave no large opening, through which their backs would be seen.
fn is_closed(corners: &[Vertex]) -> bool {
    let areas = corners.as_chunks::<3>().0.iter().map(|[a, b, c]| (b.at - a.at).cross(c.at - a.at));
    areas.clone().sum::<Vec3>().length() <= 0.02 * areas.map(Vec3::length).sum::<f32>()
}
