//! Reads a glTF file into one mesh with a colour at each vertex, which is all that the one material draws.

use std::borrow::Cow;

use bevy::prelude::*;
use bytes::Bytes;
use gltf::{
    Accessor, Gltf, Node, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    mesh::Mode,
};

/// With no more than these, a room full of such models still draws on a software renderer.
const MAX_TRIANGLES: usize = 20_000;
const MAX_NODES: usize = 4096;
const MAX_TEXTURE_SIDE: u32 = 2048;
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

struct Texture {
    size: UVec2,
    /// sRGB, row by row.
    pixels: Vec<[u8; 3]>,
}

struct Import<'a> {
    /// The folder that the file's own names are from, with its last slash.
    folder: &'a str,
    fetch: Fetch<'a>,
    buffers: Vec<Bytes>,
    /// The image that was last used, by its index.
    texture: Option<(usize, Texture)>,
    mesh: Mesh,
}

pub(super) fn read(path: &str, fetch: Fetch) -> Result<Mesh, String> {
    let Gltf { document, mut blob } = Gltf::from_slice(&fetch(path)?)
        .map_err(|error| format!("it is not glTF that can be read: {error}"))?;
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut import = Import { folder, fetch, buffers: Vec::new(), texture: None, mesh: default() };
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
                Ok(import.mesh)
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
        if let Some(info) = &painted {
            self.load(&info.texture().source())?;
        }
        let corners = self
            .corners(primitive, painted.map(|info| info.tex_coord()))
            .ok_or("its data is cut short or damaged")?;
        if self.mesh.corners.len() + corners.len() > 3 * MAX_TRIANGLES {
            return Err(too_many());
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

    /// In its own space. `coordinates` is the set by which the loaded texture lies on it.
    fn corners(&self, primitive: &Primitive, coordinates: Option<u32>) -> Option<Vec<Vertex>> {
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
        if let Some((set, (_, texture))) = coordinates.zip(self.texture.as_ref()) {
            for (colour, uv) in colours.iter_mut().zip(reader.read_tex_coords(set)?.into_f32()) {
                *colour *= texture.at(uv.into());
            }
        }
        let order: Vec<_> = match primitive.indices() {
            Some(_) => reader.read_indices()?.into_u32().map(|index| index as usize).collect(),
            None => (0..points.len()).collect(),
        };
        let mut corners = Vec::new();
        for triangle in order.chunks_exact(3) {
            let [a, b, c] =
                [*points.get(triangle[0])?, *points.get(triangle[1])?, *points.get(triangle[2])?];
            let normal = |index: usize| normals.get(index).copied().unwrap_or((b - a).cross(c - a));
            corners.extend(triangle.iter().map(|&index| Vertex {
                at: points[index],
                normal: normal(index),
                colour: colours[index],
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
            "its texture must be a PNG of at most {MAX_TEXTURE_SIDE} pixels a side"
        ))?;
        self.texture = Some((image.index(), texture));
        Ok(())
    }
}

impl Texture {
    fn decode(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let size = Some(UVec2::from(reader.info().size()))
            .filter(|size| size.max_element() <= MAX_TEXTURE_SIDE)?;
        let mut data = vec![0; reader.output_buffer_size()?];
        let samples = reader.next_frame(&mut data).ok()?.color_type.samples();
        let rgb =
            |pixel: &[u8]| if samples < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
        Some(Self { size, pixels: data.chunks_exact(samples).map(rgb).collect() })
    }

    /// Linear. Beyond its edges it repeats.
    fn at(&self, uv: Vec2) -> Vec3 {
        let within = Vec2::select(uv.cmpeq(Vec2::ONE), uv, uv.rem_euclid(Vec2::ONE));
        let pixel = (within * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        let srgb = self.pixels[(pixel.y * self.size.x + pixel.x) as usize];
        Vec3::from(srgb.map(|part| (f32::from(part) / 255.0).powf(2.2)))
    }
}
