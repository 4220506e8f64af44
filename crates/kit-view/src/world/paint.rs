//! The one material: its kinds, its textures, and how a mesh is lit. `render` holds its shader.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::{render_resource::*, renderer::RenderAdapterInfo},
};

use super::{
    Drawing,
    canvas::{Canvas, Stroke},
    lettering::{self, Stamp},
    patterns,
    sketch::{Coat, Sketch},
};
use crate::Quality;

pub fn plugin(app: &mut App) {
    app.init_resource::<Paints>()
        .add_systems(PreUpdate, mix.run_if(resource_changed::<Quality>))
        .add_systems(Update, prime.in_set(Drawing));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// It has no pattern, so it reads no texture.
    Plain,
    Patterned,
    /// A photo's picture.
    Print,
    /// The inside of a slightly larger copy, which shows only round the edges.
    Outline,
    /// Blended through the glyph atlas: text, screens and particles.
    Ink,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::Plain, Self::Patterned, Self::Print, Self::Outline, Self::Ink];
}

#[derive(Resource, Default)]
pub struct Paints {
    glyphs: Handle<Image>,
    patterns: Handle<Image>,
}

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

impl Paints {
    /// The texture that a kind reads. For a print it is a blank.
    pub fn of(&self, kind: Kind) -> AssetId<Image> {
        match kind {
            Kind::Ink => self.glyphs.id(),
            Kind::Patterned => self.patterns.id(),
            Kind::Plain | Kind::Print | Kind::Outline => default(),
        }
    }
}

fn mix(
    quality: Res<Quality>,
    mut paints: ResMut<Paints>,
    mut images: ResMut<Assets<Image>>,
    adapter: Option<Res<RenderAdapterInfo>>,
) {
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    match *quality {
        Quality::Low => sampler.mipmap_filter = ImageFilterMode::Nearest,
        // Mesa's software renderer can take minutes over one anisotropic sample of a face seen edge on.
        _ if adapter.is_some_and(|adapter| crate::is_software(&adapter)) => {}
        Quality::Medium | Quality::High => _ = sampler.set_anisotropic_filter(8),
    }
    let glyphs = images.add(texture(lettering::SIDE, vec![lettering::atlas()], &sampler));
    // From afar a texel of the right mipmap is about a pixel, and blending four costs twice as much.
    if *quality == Quality::Low {
        sampler.min_filter = ImageFilterMode::Nearest;
    }
    let patterns = images.add(texture(patterns::SIDE, patterns::layers(), &sampler));
    *paints = Paints { glyphs, patterns };
}

/// Keeps a speck of each kind drawn, because a software renderer compiles a shader when it first draws
/// with it, which must not be in the middle of play.
fn prime(
    paints: Res<Paints>,
    mut canvas: ResMut<Canvas>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut speck: Local<Option<Handle<Mesh>>>,
) {
    let speck = speck.get_or_insert_with(|| {
        let mut speck = Sketch { place: Transform::from_translation(Vec3::NEG_Y), ..default() };
        speck.stamp(Stamp::Block, Rect::new(0.0, 0.0, 0.001, 0.001), Coat::of([0; 3]));
        meshes.add(speck.mesh().expect("a speck has triangles"))
    });
    canvas.strokes.extend(Kind::ALL.map(|kind| Stroke::anywhere(speck, kind, paints.of(kind))));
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
}
