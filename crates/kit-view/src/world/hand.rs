//! The player's own hand, and in the dark the other with its torch.
//!
//! It is shrunk toward the eye until it fits inside the player's body. That looks no different,
//! and it can never poke through a wall.

use bevy::prelude::*;
use oddshift_kit::{Id, player::Player, turn::Turn};

use super::{
    Step, Watching,
    items::Grip,
    model::Livery,
    piece::{Home, Piece, Pieces},
    sketch::{Detail, Form},
};
use crate::{Eye, Quality, hud::Covered};

const SHRUNK: f32 = 0.16;
/// Where it is before the eye, in metres at full size.
const EMPTY: Vec3 = vec3(0.44, -0.39, -0.68);
const CARRYING: Vec3 = vec3(0.44, -0.34, -0.7);
const REACHING: Vec3 = vec3(0.19, -0.2, -0.82);

const TORCH: Vec3 = vec3(-0.42, -0.47, -0.68);

/// The moments of a swing: how far through it is, and the hand's move and its turn about Y, X and Z.
type Moments = [(f32, Vec3, Vec3); 5];
const AT_REST: [(f32, Vec3, Vec3); 2] =
    [(0.0, Vec3::ZERO, Vec3::ZERO), (1.0, Vec3::ZERO, Vec3::ZERO)];
const SLASH: Moments = [
    AT_REST[0],
    (0.07, vec3(0.1, 0.2, 0.0), vec3(-0.3, 0.35, 0.0)),
    (0.22, vec3(-0.18, 0.12, -0.16), vec3(0.25, -0.15, -0.45)),
    (0.45, vec3(-0.55, -0.02, -0.05), vec3(0.8, -0.5, -1.25)),
    AT_REST[1],
];
const PUNCH: Moments = [
    AT_REST[0],
    (0.05, vec3(0.0, 0.05, 0.08), Vec3::ZERO),
    (0.2, vec3(-0.3, 0.24, -0.2), vec3(-0.1, 0.1, 0.0)),
    (0.4, vec3(-0.28, 0.21, -0.15), vec3(-0.1, 0.1, 0.0)),
    AT_REST[1],
];

/// The way that the forearm runs in the model. An empty hand turns about it, palm down.
const FOREARM: Vec3 = vec3(0.4, 0.407, 0.821);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (add.in_set(Step::Cast), (follow, hold_torch).chain().in_set(Step::Place)),
    );
}

/// Amounts run from 0 to 1.
#[derive(Component, Default)]
struct Hand {
    item: Option<Id>,
    raised: f32,
    reaching: f32,
    working: f32,

    walking: f32,
    /// How far walking and turning have moved it.
    sway: Vec3,
    stride: f32,
    /// The eye's rotation a moment ago, which the hand trails toward.
    trailing: Option<Quat>,
}

#[derive(Component)]
struct OwnTorch;

fn add(
    watching: Watching,
    quality: Res<Quality>,
    hands: Query<(), With<Hand>>,
    mut pieces: Pieces,
) {
    let detail = Detail::in_hand(*quality);
    if let Some((_, scene, me)) = watching.view().filter(|_| hands.is_empty())
        && let Some(player) = scene.get::<Player>(me)
        && let Some(model) = scene.content.models.get("crew_own_hand")
    {
        let form = Form::of(model, Livery::of(player), detail);
        pieces.spawn(&form, Home::Eye, None).insert((Hand::default(), Grip(me)));
        if let Some(model) =
            scene.content.models.get("crew_own_torch").filter(|_| scene.level.torches)
        {
            pieces
                .spawn(&Form::of(model, Livery::of(player), detail), Home::Eye, None)
                .insert(OwnTorch);
        }
    }
}

fn follow(
    watching: Watching,
    covered: Option<Res<Covered>>,
    eye: Single<&Transform, (With<Eye>, Without<Hand>)>,
    hand: Single<(&mut Hand, &mut Piece, &mut Transform)>,
) {
    let Some((client, scene, me)) = watching.view() else { return };
    let (mut hand, mut piece, mut at) = hand.into_inner();
    let (item, body, step) = (scene.hand(me), scene.body(me), watching.time.delta_secs());
    if std::mem::replace(&mut hand.item, item) != item {
        hand.raised = 0.3;
    }
    let target = client.controls.target.filter(|_| client.controls.using);
    let (reaching, working) = match target.map(|target| client.turn(target)) {
        None => (0.0, 0.0),
        Some(Turn::Turning(_)) => (1.0, 1.0),
        // It draws back from what it keeps turned, which may be a screen to read.
        Some(Turn::Kept(_)) => (0.25, 0.0),
        Some(_) => (1.0, 0.0),
    };
    let speed = if body.airborne { 0.0 } else { body.velocity.xz().length() };
    let is_up = scene.is_standing(me) && !covered.is_some_and(|covered| covered.0);
    watching.ease(&mut hand.raised, f32::from(is_up), 12.0);
    watching.ease(&mut hand.reaching, reaching, 16.0);
    watching.ease(&mut hand.working, working, 8.0);

    watching.ease(&mut hand.walking, speed / *scene.rules.walk_speed, 8.0);
    hand.stride += speed * step * 2.2;
    let trailing = hand.trailing.get_or_insert(eye.rotation);
    trailing.smooth_nudge(&eye.rotation, 14.0, step);
    let lag = (eye.rotation.inverse() * *trailing * Vec3::NEG_Z).with_z(0.0) * 0.12;

    let bob = vec3(0.012 * hand.stride.sin(), 0.01 * (2.0 * hand.stride).cos(), 0.0) * hand.walking;
    let heave = Vec2::from_angle(watching.seconds() * 8.0) * hand.working;
    let held = if item.is_some() { CARRYING } else { EMPTY }.lerp(REACHING, hand.reaching);
    let moments = if item.is_some() { &SLASH } else { &PUNCH };
    let (thrust, twist) =
        client.swing(watching.share()).map_or(default(), |gone| swung(moments, gone));
    hand.sway = (bob + lag) * watching.bobbing();
    let offset =
        held + thrust + hand.sway + heave.extend(0.0) * 0.02 - Vec3::Y * 0.4 * (1.0 - hand.raised);
    let turn =
        vec3(-0.15 * hand.reaching, 0.75 + 0.15 * hand.reaching + 0.1 * heave.y, 0.15 * heave.x)
            + twist;
    let rotation = Quat::from_euler(EulerRot::YXZ, turn.x, turn.y, turn.z)
        * Quat::from_axis_angle(FOREARM.normalize(), if item.is_some() { 0.0 } else { 1.25 });
    piece.shown = hand.raised > 0.05;
    *at = eye.with_scale(Vec3::splat(SHRUNK))
        * Transform::from_translation(offset).with_rotation(rotation);
}

/// The hand's move and turn when so much of a swing has `gone`.
fn swung(moments: &Moments, gone: f32) -> (Vec3, Vec3) {
    let Some([from, to]) = moments.windows(2).find(|pair| gone <= pair[1].0) else {
        return default();
    };
    let share = SmoothStepCurve.sample_clamped((gone - from.0) / (to.0 - from.0));
    (from.1.lerp(to.1, share), from.2.lerp(to.2, share))
}

fn hold_torch(
    eye: Single<&Transform, (With<Eye>, Without<OwnTorch>)>,
    hand: Single<(&Hand, &Piece), Without<OwnTorch>>,
    torch: Single<(&mut Piece, &mut Transform), With<OwnTorch>>,
) {
    let ((hand, right), (mut piece, mut at)) = (*hand, torch.into_inner());
    piece.shown = right.shown;
    *at = eye.with_scale(Vec3::splat(SHRUNK))
        * Transform::from_translation(TORCH + hand.sway).looking_at(vec3(0.0, 0.0, -2.5), Vec3::Y);
}
