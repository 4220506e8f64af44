//! The one material, which is cheap enough for a software renderer.
//!
//! It has no uniforms. What changes, such as a room's dimmer, travels in each mesh's tag or in the
//! buffer of torches, so no material is uploaded again in play.

use bevy::{
    asset::{RenderAssetUsages, embedded_asset},
    camera::visibility::NoFrustumCulling,
    image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    mesh::{MeshTag, MeshVertexAttribute, MeshVertexBufferLayoutRef},
    pbr::{MaterialPipeline, MaterialPipelineKey, MeshPipelineKey},
    prelude::*,
    render::render_resource::*,
    render::{renderer::RenderAdapterInfo, storage::ShaderBuffer},
    shader::ShaderRef,
};

use super::{
    Watching,
    lettering::{self, Stamp},
    patterns,
    sketch::{Coat, Sketch},
    torches::Torches,
};
use crate::Quality;

pub const SURFACE: MeshVertexAttribute =
    MeshVertexAttribute::new("Surface", 0x0dd5_0001, VertexFormat::Float32x4);
pub const BAKED: MeshVertexAttribute =
    MeshVertexAttribute::new("Baked", 0x0dd5_0002, VertexFormat::Float32x4);
const SHADER: &str = "embedded://oddshift_kit_view/world/paint.wgsl";

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "paint.wgsl");
    app.add_plugins(MaterialPlugin::<Paint>::default())
        .init_resource::<Paints>()
        .add_systems(Startup, prime)
        .add_systems(PreUpdate, (mix.run_if(resource_changed::<Quality>), darken).chain());
}

#[derive(Asset, TypePath, AsBindGroup, Clone, PartialEq)]
#[bind_group_data(Recipe)]
pub struct Paint {
    #[texture(0, dimension = "2d_array")]
    #[sampler(1)]
    pictures: Handle<Image>,
    #[storage(2, read_only)]
    torches: Handle<ShaderBuffer>,
    #[texture(3)]
    #[sampler(4)]
    photo: Option<Handle<Image>>,
    recipe: Recipe,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Recipe {
    kind: Kind,
    quality: Quality,
    /// The level has torches. Other levels are spared what they cost.
    dark: bool,
}

/// The opaque kinds are drawn in this order, which is roughly near to far, so that few pixels are
/// shaded and then covered. The engine's phases are the only way to ask for an order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// It has no pattern, so it reads no texture.
    Plain,
    Patterned,
    /// A photo's picture. Each has a copy of the material, [showing](Paint::showing) it.
    Print,
    /// The inside of a slightly larger copy, which shows only round the edges.
    Outline,
    /// The floor, walls and ceiling of the room that the eye is in.
    Shell,
    /// Whatever is in another room.
    Beyond,
    /// Blended through the glyph atlas: text, screens and particles.
    Ink,
}

impl Kind {
    const ALL: [Self; 7] = [
        Self::Plain,
        Self::Patterned,
        Self::Print,
        Self::Outline,
        Self::Shell,
        Self::Beyond,
        Self::Ink,
    ];
}

#[derive(Resource)]
pub struct Paints([Handle<Paint>; Kind::ALL.len()]);

/// How one mesh is lit at present.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lighting {
    /// Linear. It multiplies the baked lamps, or is all the light that a loose mesh gets.
    pub tint: Vec3,
    /// From 0 to 1.
    pub torch: f32,
    /// It moves, so it has no baked light.
    pub loose: bool,
    pub aimed: bool,
}

impl Lighting {
    const BRIGHTEST: f32 = 2.0;

    pub fn tag(self) -> MeshTag {
        // The square root spends the bits on dim light, where steps would show.
        let [red, green, blue] =
            self.tint.to_array().map(|part| ((part / Self::BRIGHTEST).sqrt() * 255.0) as u8);
        let torch = (self.torch.clamp(0.0, 1.0) * 63.0) as u8;
        let rest = torch | u8::from(self.loose) << 6 | u8::from(self.aimed) << 7;
        MeshTag(u32::from_le_bytes([red, green, blue, rest]))
    }
}

impl Paint {
    pub fn showing(&self, photo: &Handle<Image>) -> Self {
        Self { photo: Some(photo.clone()), ..self.clone() }
    }
}

impl Paints {
    pub fn of(&self, kind: Kind) -> MeshMaterial3d<Paint> {
        MeshMaterial3d(self.0[kind as usize].clone())
    }
}

impl FromWorld for Paints {
    fn from_world(world: &mut World) -> Self {
        Self(std::array::from_fn(|_| world.resource::<Assets<Paint>>().reserve_handle()))
    }
}

impl From<&Paint> for Recipe {
    fn from(paint: &Paint) -> Self {
        paint.recipe
    }
}

impl Material for Paint {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.recipe.kind {
            Kind::Plain | Kind::Patterned | Kind::Print | Kind::Outline => AlphaMode::Opaque,
            Kind::Shell => AlphaMode::Mask(0.0),
            Kind::Beyond | Kind::Ink => AlphaMode::Blend,
        }
    }

    /// Sorts [`Kind::Beyond`] before all ink.
    fn depth_bias(&self) -> f32 {
        if self.recipe.kind == Kind::Beyond { -1e4 } else { 0.0 }
    }

    fn enable_prepass() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // The engine's own shader draws the shadow map.
        if key.mesh_key.contains(MeshPipelineKey::DEPTH_PREPASS) {
            return Ok(());
        }
        descriptor.vertex.buffers = vec![layout.0.get_layout(&[
            Mesh::ATTRIBUTE_POSITION.at_shader_location(0),
            Mesh::ATTRIBUTE_NORMAL.at_shader_location(1),
            Mesh::ATTRIBUTE_COLOR.at_shader_location(2),
            SURFACE.at_shader_location(3),
            BAKED.at_shader_location(4),
        ])?];
        let Recipe { kind, quality, dark } = key.bind_group_data;
        // Every beam is worked out for each pixel.
        let fine = quality != Quality::Low;
        let switches = [
            ("PICTURED", !matches!(kind, Kind::Plain | Kind::Outline)),
            ("INK", kind == Kind::Ink),
            ("PRINT", kind == Kind::Print),
            ("OUTLINE", kind == Kind::Outline),
            ("FINE", fine),
            ("DARK", dark),
            ("BEAMED", fine || dark),
            ("ALL_BEAMED", fine && dark),
            ("SHADOWED", dark && quality == Quality::High),
        ];
        let names = switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into());
        descriptor.vertex.shader_defs.extend(names.clone());
        descriptor.primitive.cull_mode =
            Some(if kind == Kind::Outline { Face::Front } else { Face::Back });
        if let Some((fragment, depth)) =
            descriptor.fragment.as_mut().zip(descriptor.depth_stencil.as_mut())
        {
            fragment.shader_defs.extend(names);
            if kind == Kind::Beyond {
                fragment.targets.iter_mut().flatten().for_each(|target| target.blend = None);
                depth.depth_write_enabled = Some(true);
            }
        }
        Ok(())
    }
}

fn mix(
    quality: Res<Quality>,
    torches: Res<Torches>,
    paints: Res<Paints>,
    mut materials: ResMut<Assets<Paint>>,
    mut images: ResMut<Assets<Image>>,
    adapter: Option<Res<RenderAdapterInfo>>,
) -> Result {
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    match *quality {
        Quality::Low => sampler.mipmap_filter = ImageFilterMode::Nearest,
        // Mesa's software renderer can take minutes over one anisotropic sample of a face seen edge on.
        _ if adapter.is_some_and(|adapter| crate::is_software(&adapter)) => {}
        Quality::Medium | Quality::High => _ = sampler.set_anisotropic_filter(8),
    }
    let glyphs = images.add(texture(lettering::SIDE, vec![lettering::atlas()], &sampler));
    let patterns = images.add(texture(patterns::SIDE, patterns::layers(), &sampler));
    for kind in Kind::ALL {
        let pictures = if kind == Kind::Ink { &glyphs } else { &patterns }.clone();
        let recipe = Recipe { kind, quality: *quality, dark: false };
        materials.insert(
            &paints.of(kind).0,
            Paint { pictures, torches: torches.buffer.clone(), photo: None, recipe },
        )?;
    }
    Ok(())
}

fn darken(watching: Watching, paints: Res<Paints>, mut materials: ResMut<Assets<Paint>>) {
    let dark = watching.view().is_some_and(|(_, scene, _)| scene.level.torches);
    for handle in &paints.0 {
        if materials.get(handle).is_some_and(|paint| paint.recipe.dark != dark)
            && let Some(mut paint) = materials.get_mut(handle)
        {
            paint.recipe.dark = dark;
        }
    }
}

/// Keeps a speck of each kind drawn, so that no pipeline is first compiled in the middle of play.
fn prime(mut commands: Commands, paints: Res<Paints>, mut meshes: ResMut<Assets<Mesh>>) {
    let mut speck = Sketch::default();
    speck.stamp(Stamp::Block, Rect::new(0.0, 0.0, 0.001, 0.001), Coat::of([0; 3]));
    let Some(mesh) = speck.mesh().map(|mesh| Mesh3d(meshes.add(mesh))) else { return };
    let buried = Transform::from_translation(Vec3::NEG_Y);
    commands.spawn_batch(
        Kind::ALL.map(|kind| (mesh.clone(), paints.of(kind), buried, NoFrustumCulling)),
    );
}

/// An array of square grey pictures, with mipmaps.
fn texture(side: usize, layers: Vec<Vec<u8>>, sampler: &ImageSamplerDescriptor) -> Image {
    let (width, count) = (side as u32, layers.len() as u32);
    let mut image = Image::new_uninit(
        Extent3d { width, height: width, depth_or_array_layers: count },
        TextureDimension::D2,
        TextureFormat::R8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    );
    let levels = layers
        .into_iter()
        .flat_map(|layer| std::iter::successors(Some(layer), |larger| halved(larger)));
    image.data = Some(levels.collect::<Vec<_>>().concat());
    image.texture_descriptor.mip_level_count = side.ilog2() + 1;
    image.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() });
    image.sampler = ImageSampler::Descriptor(sampler.clone());
    image
}

fn halved(square: &[u8]) -> Option<Vec<u8>> {
    let side = square.len().isqrt();
    let mean = |index: usize| {
        let corner = index / (side / 2) * 2 * side + index % (side / 2) * 2;
        let at = |offset: usize| u16::from(square[corner + offset]);
        ((at(0) + at(1) + at(side) + at(side + 1) + 2) / 4) as u8
    };
    (side > 1).then(|| (0..square.len() / 4).map(mean).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mipmap_is_the_mean_of_the_one_before() {
        let layer = [[0, 0, 40, 40], [0, 0, 40, 40], [0, 200, 8, 8], [200, 0, 8, 8]].concat();
        let image = texture(4, vec![layer], &default());
        assert_eq!(image.data.unwrap()[16..], [0, 40, 100, 8, 37]);
    }

    #[test]
    fn too_much_light_does_not_spill_into_the_tags_flags() {
        let glare = Lighting { tint: Vec3::splat(99.0), torch: 9.0, ..default() };
        assert_eq!(glare.tag().0, u32::MAX >> 2);
    }
}
