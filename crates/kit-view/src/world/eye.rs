//! The camera: where it is, and what each quality preset asks of it.

use bevy::{
    camera::Hdr,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter},
    prelude::*,
};
use oddshift_kit::fight::Struck;

use super::{Latest, Step, Watching, canvas::Picture, lens::Flash};
use crate::{Eye, Preferences, Quality};

/// What is seen where nothing is drawn.
pub const VOID: Color = Color::srgb_u8(10, 14, 18);
/// Near enough for the hand, which is drawn small and close.
const NEAR: f32 = 0.02;
/// The eye's height and roll when lying on the floor.
const DOWNED: Vec2 = vec2(0.4, 0.3);

/// How far a blow rocks the view, in radians, and for how many seconds.
const JOLT: (f32, f32) = (0.07, 0.35);
/// How far a step dips the eye at walking speed, and the length of one, in metres.
const BOB: (f32, f32) = (0.022, 1.7);

/// A place for the camera, other than the player's head.
#[derive(Resource, Default)]
pub struct Shot(pub Option<Transform>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Shot>()
        .add_systems(PreStartup, spawn)
        .add_systems(PreUpdate, apply_quality.run_if(resource_changed::<Quality>))
        .add_systems(PreUpdate, apply_preferences.run_if(resource_changed::<Preferences>))
        .add_systems(Update, follow.in_set(Step::Cast));
}

fn spawn(mut commands: Commands) {
    commands.spawn((Eye, camera(Preferences::default().field_of_view.to_radians())));
}

pub fn camera(fov: f32) -> impl Bundle {
    let lens = PerspectiveProjection { fov, near: NEAR, ..default() };
    (
        Camera3d::default(),
        Camera { clear_color: VOID.into(), ..default() },
        Projection::Perspective(lens),
        (Tonemapping::None, DebandDither::Disabled, Picture::default(), Flash::default()),
    )
}

fn apply_quality(mut commands: Commands, quality: Res<Quality>, eye: Single<Entity, With<Eye>>) {
    equip(&mut commands.entity(*eye), &quality);
}

pub fn equip(eye: &mut EntityCommands, quality: &Quality) {
    eye.insert(if *quality == Quality::Low { Msaa::Off } else { Msaa::Sample4 });

    match *quality {
        Quality::Low | Quality::Medium => eye.remove::<(Bloom, Hdr)>(),
        Quality::High => eye.insert(Bloom {
            intensity: 0.22,
            prefilter: BloomPrefilter { threshold: 0.85, threshold_softness: 0.4 },
            composite_mode: BloomCompositeMode::Additive,
            ..Bloom::NATURAL
        }),
    };
}

fn apply_preferences(preferences: Res<Preferences>, mut lens: Single<&mut Projection, With<Eye>>) {
    if let Projection::Perspective(lens) = &mut **lens {
        lens.fov = preferences.field_of_view.to_radians();
    }
}

fn follow(
    watching: Watching,
    shot: Res<Shot>,
    mut eye: Single<&mut Transform, With<Eye>>,
    mut posture: Local<Option<Vec2>>,
    mut struck: Local<Latest>,
    mut gait: Local<(f32, f32)>,
) {
    if let Some(shot) = shot.0 {
        return **eye = shot;
    }
    let Some((client, scene, me)) = watching.view() else { return };
    let Some(feet) = client.drawn_at(me, watching.share()) else { return };
    let body = scene.body(me);
    let wanted = if scene.is_standing(me) { Vec2::X * (body.eye() - body.feet).y } else { DOWNED };
    let posture = posture.get_or_insert(wanted);
    watching.ease(&mut posture.x, wanted.x, 10.0);
    watching.ease(&mut posture.y, wanted.y, 4.0);
    let (walked, pace) = &mut *gait;
    let speed = if body.airborne { 0.0 } else { body.velocity.xz().length() };
    *walked = (*walked + speed * watching.time.delta_secs()) % BOB.1;
    watching.ease(pace, speed / *scene.rules.walk_speed * watching.bobbing(), 8.0);
    let dip = BOB.0 * *pace * (*walked / BOB.1 * std::f32::consts::PI).sin().powi(2);
    eye.translation = feet.translation + Vec3::Y * (posture.x - dip);
    let blow = scene.get::<Struck>(me).and_then(|struck| struck.0);
    let since = struck.follow(&watching, &scene, blow.map(|blow| blow.tick));
    let axis = blow
        .map_or(Vec3::ZERO, |blow| Vec3::Y.cross(blow.along.extend(0.0).xzy()).normalize_or_zero());
    let rocked = JOLT.0 * (1.0 - since / JOLT.1).max(0.0).powi(2) * watching.bobbing();
    let jolt = Quat::from_scaled_axis(axis * rocked);
    eye.rotation = jolt * client.controls.look.rotation() * Quat::from_rotation_z(posture.y);
}
