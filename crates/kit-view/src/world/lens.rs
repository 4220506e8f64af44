//! Takes photos. For one frame a second camera draws what the eye sees, off screen and by flash,
//! without the HUD or anything else that only this player sees.

use std::collections::BTreeMap;

use bevy::{
    asset::RenderAssetUsages,
    camera::RenderTarget,
    ecs::schedule::ScheduleLabel,
    prelude::*,
    render::{camera::CameraRenderGraph, render_resource::*, view::screenshot::Screenshot},
};
use oddshift_kit::{
    Id,
    photo::{Rewinding, SHOT_EVERY},
};

use super::{
    Latest, Step, Watching, eye, lettering::Stamp, particles::Effects, render::Direct, sketch::Coat,
};
use crate::{
    Eye, Quality,
    photo::{Photography, film, frame::Frame},
};

/// How strong a flash is in its photo, and how strong it starts on screen.
const FLASH: f32 = 1.0;
const DAZZLE: f32 = 7.0;
const FLASH_SECONDS: f32 = 0.35;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, expose.in_set(Step::Show))
        .add_systems(Update, (dazzle, show_others_flashes).in_set(Step::Survey));
}

#[derive(Component)]
pub struct Lens;

/// How strongly a flash lights what a camera sees.
#[derive(Component, Default)]
pub struct Flash(pub f32);

/// On a piece that is only a guide to this player, and so is in no photo.
#[derive(Component, Default)]
pub struct Unphotographed;

fn expose(
    watching: Watching,
    quality: Res<Quality>,
    eye: Single<(&Transform, &Projection, &CameraRenderGraph), With<Eye>>,
    used: Query<Entity, With<Lens>>,
    mut photography: ResMut<Photography>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    used.iter().for_each(|lens| commands.entity(lens).despawn());
    let Some((shot, (client, ..))) = photography.shot.take().zip(watching.view()) else { return };
    let (at, Projection::Perspective(view), schedule) = *eye else { return };
    let Frame { pixels, field_of_view } = Frame::of(view.fov, view.aspect_ratio);
    // It is drawn as the eye is and to the same format, so that no shader need be compiled for it.
    let format = match schedule.0 == Direct.intern() {
        true => TextureFormat::Bgra8UnormSrgb,
        false => TextureFormat::Rgba8UnormSrgb,
    };
    let mut film = Image::new_uninit(
        Extent3d { width: pixels.x, height: pixels.y, ..default() },
        TextureDimension::D2,
        format,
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
        schedule.clone(),
    ));
    eye::equip(lens.insert(Flash(FLASH)), &quality);
    commands.spawn(Screenshot::image(film)).observe(film::develop(shot));
}

/// What is left of a flash, from 1 to 0.
fn afterglow(seconds: f32) -> f32 {
    (1.0 - seconds / FLASH_SECONDS).max(0.0).powi(3)
}

fn dazzle(
    watching: Watching,
    photography: Res<Photography>,
    mut flash: Single<&mut Flash, With<Eye>>,
    mut since: Local<Option<f32>>,
) {
    *since =
        photography.shot.map(|_| 0.0).or(since.map(|since| since + watching.time.delta_secs()));
    flash.0 = DAZZLE * watching.flashing() * since.map_or(0.0, afterglow);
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
