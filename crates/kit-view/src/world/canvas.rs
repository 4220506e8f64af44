//! The list of all that this frame may draw, and what each camera and shadow takes from it.
//!
//! The list is made anew on every frame. A software renderer pays for each triangle and each pixel,
//! so a camera takes only what is in its view, in the order that leaves the least to be painted over.

use std::ops::Range;

use bevy::{
    camera::{
        CameraUpdateSystems,
        primitives::{Aabb, Frustum},
    },
    math::{Affine3A, FloatOrd, primitives::ViewFrustum},
    prelude::*,
    render::{
        extract_component::ExtractComponent, extract_resource::ExtractResource,
        render_resource::ShaderType,
    },
};

use super::{
    Drawing, Watching,
    doorways::{Doorway, WHOLE, cropped},
    lamps::Lamps,
    lens::{Flash, Lens},
    paint::{Kind, Lighting},
    torches::Beams,
};
use crate::Quality;

pub const MOST_SHADOWS: usize = 16;

pub fn plugin(app: &mut App) {
    app.init_resource::<Canvas>()
        .init_resource::<Drawn>()
        .add_systems(Update, wipe.before(Drawing))
        .add_systems(PostUpdate, (compose.after(CameraUpdateSystems), find_casters));
}

#[derive(Resource, ExtractResource, Clone, Default)]
pub struct Canvas {
    pub quality: Quality,
    /// The level has torches. Other levels are spared what they cost.
    pub is_dark: bool,
    pub strokes: Vec<Stroke>,
    /// Those of the eye's room that can be seen through.
    pub doorways: Vec<Doorway>,
    pub beams: Beams,
    pub lamps: Lamps,
    pub shadows: Vec<Shadow>,
}

/// Some of one mesh, in one kind of paint.
#[derive(Clone)]
pub struct Stroke {
    pub mesh: AssetId<Mesh>,
    /// It may run past the mesh's last.
    pub indices: Range<u32>,
    pub kind: Kind,
    /// What a kind that reads a texture reads.
    pub picture: AssetId<Image>,
    pub layer: Layer,
    pub placing: Affine3A,
    pub bounds: Aabb,
    pub lighting: Lighting,
    pub room: Option<usize>,
    /// That is not the eye's room.
    pub is_beyond: bool,
    /// Only this player sees it, so it is in no photo and casts no shadow.
    pub is_own: bool,
}

/// In the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Contents,
    /// Floors, walls and ceilings, which the contents of their room hide some of.
    Shell,
    Ink,
    Particles,
}

/// One light's view, from which its shadow map is drawn.
#[derive(Clone)]
pub struct Shadow {
    pub clip_from_world: Mat4,
    /// If all that it lights is in one room.
    room: Option<usize>,
    /// Places among the strokes.
    pub casters: Vec<u32>,
}

/// What a camera draws.
#[derive(Component, ExtractComponent, Clone, Default)]
pub struct Picture {
    pub outlook: Outlook,
    /// Places among the strokes, each with the part of clip space that it keeps to.
    pub order: Vec<(u32, Rect)>,
}

/// It matches `paint.wgsl`.
#[derive(ShaderType, Clone, Default)]
pub struct Outlook {
    pub clip_from_world: Mat4,
    /// To the space of the player's own torch.
    pub torch_from_world: Mat4,
    pub eye: Vec3,
    pub flash: f32,
    /// What faint light is multiplied by.
    pub lift: f32,
}

/// The solids that the eye drew on the last frame.
#[derive(Resource, Default)]
pub struct Drawn {
    pub strokes: usize,
    pub triangles: usize,
}

impl Stroke {
    pub const WHOLE: Range<u32> = 0..u32::MAX;

    /// All of a mesh that is in the level's space, and is drawn whichever way the eye looks.
    pub fn anywhere(mesh: &Handle<Mesh>, kind: Kind, picture: AssetId<Image>) -> Self {
        Self {
            mesh: mesh.id(),
            indices: Self::WHOLE,
            kind,
            picture,
            layer: Layer::Particles,
            placing: Affine3A::IDENTITY,
            bounds: Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(1e6) },
            lighting: default(),
            room: None,
            is_beyond: false,
            is_own: false,
        }
    }

    /// Solids go from near to far, and then ink from far to near.
    fn rank(&self, eye: &Transform) -> (bool, bool, Layer, i32, Kind, FloatOrd) {
        let middle = Vec3::from(self.placing.transform_point3a(self.bounds.center));
        let offset = middle - eye.translation;
        if self.layer >= Layer::Ink {
            return (true, false, self.layer, 0, self.kind, FloatOrd(offset.dot(*eye.back())));
        }
        // Each change of kind has a cost, so those at much the same distance go by kind.
        let band = (2.0 * offset.length().log2()) as i32;
        (false, self.is_beyond, self.layer, band, self.kind, FloatOrd(offset.length()))
    }

    fn is_within(&self, frustum: &Frustum) -> bool {
        frustum.intersects_obb(&self.bounds, &self.placing, true, false)
    }
}

fn frustum(clip_from_world: Mat4) -> Frustum {
    Frustum(ViewFrustum::from_clip_from_world(&clip_from_world))
}

impl Canvas {
    /// Asks for a shadow map of a cone that is `spread` radians across, and gives its number.
    pub fn shadow(&mut self, from: Transform, spread: f32, room: Option<usize>) -> Option<usize> {
        // What is nearer to a light than this is its own fitting.
        const NEAR: f32 = 0.12;
        (self.quality == Quality::High && self.shadows.len() < MOST_SHADOWS).then(|| {
            let lens = Mat4::perspective_infinite_reverse_rh(spread, 1.0, NEAR);
            let clip_from_world = lens * from.to_matrix().inverse();
            self.shadows.push(Shadow { clip_from_world, room, casters: Vec::new() });
            self.shadows.len() - 1
        })
    }

    /// What a camera sees, and in which part of its picture.
    fn seen(&self, clip_from_world: Mat4, eye: &Transform, is_lens: bool) -> Vec<(u32, Rect)> {
        let view = |area| (area, frustum(cropped(clip_from_world, area)));
        let doorways = self.doorways.iter().filter_map(|it| it.in_picture(clip_from_world));
        let (whole, doorways) = ([view(WHOLE)], Vec::from_iter(doorways.map(view)));
        let strokes = (0..).zip(&self.strokes).filter(|(_, it)| !(is_lens && it.is_own));
        let mut seen = Vec::from_iter(strokes.filter_map(|(place, stroke)| {
            let views = if stroke.is_beyond { &doorways[..] } else { &whole[..] };
            let views = views.iter().filter(|(_, frustum)| stroke.is_within(frustum));
            Some((place, views.map(|(area, _)| *area).reduce(|a, b| a.union(b))?))
        }));
        seen.sort_by_cached_key(|(place, _): &(u32, Rect)| self.strokes[*place as usize].rank(eye));
        seen
    }
}

fn wipe(watching: Watching, quality: Res<Quality>, mut canvas: ResMut<Canvas>) {
    let is_dark = watching.view().is_some_and(|(_, scene, _)| scene.level.torches);
    let strokes = Vec::with_capacity(canvas.strokes.len());
    *canvas = Canvas { quality: *quality, is_dark, strokes, ..default() };
}

fn compose(
    watching: Watching,
    canvas: Res<Canvas>,
    mut cameras: Query<(&mut Picture, &Transform, &Projection, &Flash, Has<Lens>)>,
    mut drawn: ResMut<Drawn>,
) {
    for (mut picture, at, projection, flash, is_lens) in &mut cameras {
        let eye_from_world = at.to_matrix().inverse();
        let clip_from_world = projection.get_clip_from_view() * eye_from_world;
        let order = canvas.seen(clip_from_world, at, is_lens);
        if !is_lens {
            let strokes = order.iter().map(|(place, _)| &canvas.strokes[*place as usize]);
            let solids = strokes.filter(|stroke| stroke.indices != Stroke::WHOLE);
            let triangles = solids.clone().map(|stroke| stroke.indices.len() / 3).sum();
            *drawn = Drawn { strokes: solids.count(), triangles };
        }
        let outlook = Outlook {
            clip_from_world,
            torch_from_world: canvas.beams.own_from_world.unwrap_or(eye_from_world),
            eye: at.translation,
            flash: flash.0,
            lift: if is_lens { 1.0 } else { watching.preferences.brightness.powi(2) },
        };
        *picture = Picture { outlook, order };
    }
}

fn find_casters(canvas: ResMut<Canvas>) {
    let Canvas { strokes, shadows, .. } = canvas.into_inner();
    for Shadow { clip_from_world, room, casters } in shadows {
        let frustum = frustum(*clip_from_world);
        let casts = |stroke: &Stroke| {
            let is_in_the_way =
                room.is_none() || stroke.room == *room && stroke.layer == Layer::Contents;
            let is_solid = matches!(stroke.kind, Kind::Plain | Kind::Patterned);
            is_in_the_way && is_solid && !stroke.is_own && stroke.is_within(&frustum)
        };
        *casters =
            (0..).zip(&*strokes).filter(|(_, it)| casts(it)).map(|(place, _)| place).collect();
    }
}
