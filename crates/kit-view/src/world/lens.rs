//! Takes photos. For one frame a second camera draws what the eye sees, off screen and by flash,
//! without the HUD or anything else that only this player sees.

use std::collections::BTreeMap;

use bevy::{
    asset::RenderAssetUsages,
    camera::{Exposure, RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::{render_resource::*, view::screenshot::Screenshot},
};
use oddshift_kit::{
    Id,
    photo::{Rewinding, SHOT_EVERY},
};

use super::{
    Latest, Step, Watching, eye,
    lettering::Stamp,
    particles::Effects,
    piece::{Home, Piece},
    sketch::Coat,
};
use crate::{
    Eye, Quality,
    photo::{Photography, film, frame::Frame},
};

/// The layer that the eye sees and the lens does not.
const OWN: usize = 1;
/// How strong a flash is in its photo, and how strong it starts on screen.
const FLASH: f32 = 1.0;
const DAZZLE: f32 = 7.0;
const FLASH_SECONDS: f32 = 0.35;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (expose, keep_out).chain().in_set(Step::Show))
        .add_systems(Update, (dazzle, show_others_flashes).in_set(Step::Survey))
        .add_observer(|added: On<Add, Eye>, mut commands: Commands| {
            commands.entity(added.entity).insert((RenderLayers::default().with(OWN), flash(0.0)));
        });
}

#[derive(Component)]
struct Lens;

/// On a mesh or a piece that is only a guide to this player, and so is in no photo.
#[derive(Component, Default)]
pub struct Unphotographed;

/// The picture has no other use for a view's exposure, so the material reads it as its flash.
fn flash(strength: f32) -> Exposure {
    let unit = Exposure { ev100: 0.0 }.exposure();
    Exposure { ev100: (unit / strength.max(f32::EPSILON)).log2() }
}

fn expose(
    watching: Watching,
    quality: Res<Quality>,
    eye: Single<(&Transform, &Projection), With<Eye>>,
    used: Query<Entity, With<Lens>>,
    mut photography: ResMut<Photography>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    used.iter().for_each(|lens| commands.entity(lens).despawn());
    let Some((shot, (client, ..))) = photography.shot.take().zip(watching.view()) else { return };
    let (at, Projection::Perspective(view)) = *eye else { return };
    let Frame { pixels, field_of_view } = Frame::of(view.fov, view.aspect_ratio);
    let mut film = Image::new_uninit(
        Extent3d { width: pixels.x, height: pixels.y, ..default() },
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    film.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    let film = images.add(film);
    let mut lens = commands.spawn((
        Lens,
        eye::camera(field_of_view),
        RenderTarget::Image(film.clone().into()),
        // The host knows nothing of how a blow rocks the eye.
        at.with_rotation(client.controls.look.rotation()),
        flash(FLASH),
    ));
    eye::equip(&mut lens, &quality);
    commands.spawn(Screenshot::image(film)).observe(film::develop(shot));
}

fn keep_out(
    _: Single<(), With<Lens>>,
    pieces: Query<(&Piece, &Children, Has<Unphotographed>)>,
    guides: Query<Entity, (With<Unphotographed>, With<Mesh3d>)>,
    kept_out: Query<Entity, (With<RenderLayers>, With<Mesh3d>)>,
    mut commands: Commands,
) {
    kept_out.iter().for_each(|mesh| _ = commands.entity(mesh).try_insert(RenderLayers::default()));
    let own = pieces.iter().filter(|(piece, _, is_guide)| piece.home == Home::Eye || *is_guide);
    for mesh in own.flat_map(|(_, meshes, _)| meshes.iter()).chain(&guides) {
        commands.entity(mesh).try_insert(RenderLayers::layer(OWN));
    }
}

/// What is left of a flash, from 1 to 0.
fn afterglow(seconds: f32) -> f32 {
    (1.0 - seconds / FLASH_SECONDS).max(0.0).powi(3)
}

fn dazzle(
    watching: Watching,
    photography: Res<Photography>,
    mut exposure: Single<&mut Exposure, With<Eye>>,
    mut since: Local<Option<f32>>,
) {
    *since =
        photography.shot.map(|_| 0.0).or(since.map(|since| since + watching.time.delta_secs()));
    **exposure = flash(DAZZLE * watching.flashing() * since.map_or(0.0, afterglow));
}

fn show_others_flashes(
    watching: Watching,
    eye: Single<&Transform, With<Eye>>,
    mut effects: ResMut<Effects>,
    mut shots: Local<BTreeMap<Id, Latest>>,
) {
    let Some((client, scene, me)) = watching.view() else { return };
    shots.retain(|id, _| scene.get::<Rewinding>(*id).is_some());
    for (id, _) in scene.players().filter(|(id, _)| *id != me) {
        let Some(Rewinding(until)) = scene.get(id) else { continue };
        let taken = Some(until.saturating_sub(SHOT_EVERY));
        let glow = afterglow(shots.entry(id).or_default().follow(&watching, &scene, taken));
        let glow = glow * watching.flashing();
        if let Some(feet) = client.drawn_at(id, watching.share()).filter(|_| glow > 0.0) {
            let body = scene.body(id);
            let at = feet.translation + body.eye() - body.feet + body.look.direction() * 0.45;
            let white = Coat::linear(Vec3::ONE).glowing().faded(glow);
            effects.0.speck(&eye, at, 0.35, Stamp::Puff, white);
        }
    }
}
