//! The player's own hand.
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
use crate::{Eye, hud::Covered};

const SHRUNK: f32 = 0.16;
/// Where it is before the eye, in metres at full size.
const EMPTY: Vec3 = vec3(0.44, -0.39, -0.68);
const CARRYING: Vec3 = vec3(0.44, -0.34, -0.7);
const REACHING: Vec3 = vec3(0.19, -0.2, -0.82);

/// The way that the forearm runs in the model. An empty hand turns about it, palm down.
const FOREARM: Vec3 = vec3(0.4, 0.407, 0.821);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (add.in_set(Step::Cast), follow.in_set(Step::Place)));
}

/// Amounts run from 0 to 1.
#[derive(Component, Default)]
struct Hand {
    item: Option<Id>,
    raised: f32,
    reaching: f32,
    working: f32,
    walking: f32,
    stride: f32,
    /// The eye's rotation a moment ago, which the hand trails toward.
    trailing: Option<Quat>,
}

fn add(watching: Watching, hands: Query<(), With<Hand>>, mut pieces: Pieces) {
    if let Some((_, scene, me)) = watching.view().filter(|_| hands.is_empty())
        && let Some(player) = scene.get::<Player>(me)
        && let Some(model) = scene.content.models.get("crew_own_hand")
    {
        let form = Form::of(model, Livery::of(player), Detail::InHand);
        pieces.spawn(&form, Home::Eye, None).insert((Hand::default(), Grip(me)));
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
    let offset = held + bob + lag + heave.extend(0.0) * 0.02 - Vec3::Y * 0.4 * (1.0 - hand.raised);
    let pitch = 0.75 + 0.15 * hand.reaching + 0.1 * heave.y;
    let rotation = Quat::from_euler(EulerRot::YXZ, -0.15 * hand.reaching, pitch, 0.15 * heave.x)
        * Quat::from_axis_angle(FOREARM.normalize(), if item.is_some() { 0.0 } else { 1.25 });
    piece.shown = hand.raised > 0.05;
    *at = eye.with_scale(Vec3::splat(SHRUNK))
        * Transform::from_translation(offset).with_rotation(rotation);
}
