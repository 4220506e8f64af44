//! Draws teammates: follows what each is doing, and puts their parts where the rig says.

use std::{
    collections::BTreeMap,
    f32::consts::{PI, TAU},
};

use bevy::prelude::*;
use oddshift_kit::{Id, Scene, input::Look, lease::Holder};

use super::{
    Step, Watching,
    items::Grip,
    model::Livery,
    patterns::scatter,
    piece::{Home, Piece, Pieces},
    rig::{Bone, Stance},
    sketch::{Detail, Form},
};
use crate::Eye;

/// Players walk through each other. One this near the eye is hidden, not seen from within.
const OVERLAP: f32 = 0.45;
/// Metres covered by two steps.
const STRIDE: f32 = 1.5;
/// Seconds from one blink to the next, and how long one lasts.
const BLINK: (f32, f32) = (4.0, 0.12);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (muster.in_set(Step::Cast), (follow, pose).chain().in_set(Step::Place)),
    );
}

/// Kept on a teammate's torso.
#[derive(Component, Default)]
struct Figure {
    feet: Vec3,
    /// The way that the body faces, which trails the look. None until it is first placed.
    yaw: Option<f32>,
    stance: Stance,
}

#[derive(Component, Clone, Copy)]
struct Limb {
    bone: Bone,
    /// It is shown only while the eyes are like this.
    eyes: Option<Eyes>,
}

#[derive(Clone, Copy, PartialEq)]
enum Eyes {
    Open,
    Shut,
    Dazed,
}

fn muster(watching: Watching, drawn: Query<(Entity, &Piece), With<Limb>>, mut pieces: Pieces) {
    let Some((_, scene, me)) = watching.view() else { return };
    let mut missing: BTreeMap<_, _> = scene.players().filter(|(id, _)| *id != me).collect();
    let present = missing.clone();
    for (entity, id) in drawn.iter().filter_map(|(entity, piece)| Some((entity, piece.of?))) {
        missing.remove(&id);
        if !present.contains_key(&id) {
            pieces.commands.entity(entity).despawn();
        }
    }
    for (id, player) in missing {
        let hat = format!("crew_hat_{}", player.seat + 1);
        let mut parts = vec![
            ("crew_torso", Bone::Torso, None),
            ("crew_head", Bone::Head, None),
            (&hat, Bone::Head, None),
            ("crew_pupils", Bone::Pupils, Some(Eyes::Open)),
            ("crew_lids", Bone::Head, Some(Eyes::Shut)),
            ("crew_dazed", Bone::Head, Some(Eyes::Dazed)),
        ];
        for side in [-1.0, 1.0] {
            parts.extend([
                ("crew_arm", Bone::UpperArm(side), None),
                ("crew_arm", Bone::Forearm(side), None),
                ("crew_glove", Bone::Hand(side), None),
                ("crew_leg", Bone::Thigh(side), None),
                ("crew_leg", Bone::Shin(side), None),
                ("crew_boot", Bone::Foot(side), None),
            ]);
        }
        for (model, bone, eyes) in parts {
            let Some(model) = scene.content.models.get(model) else { continue };
            let mut piece = pieces.spawn(
                &Form::of(model, Livery::of(player), Detail::Near),
                Home::Roaming,
                Some(id),
            );
            piece.insert(Limb { bone, eyes });
            piece.insert_if(Figure::default(), || bone == Bone::Torso);
            piece.insert_if(Grip(id), || bone == Bone::Hand(-1.0));
        }
    }
}

/// The middle of the thing or the teammate that a player is working on.
fn work_of(scene: &Scene, player: Id) -> Option<Vec3> {
    let mut targets = scene.things().map(|(id, _)| id).chain(scene.players().map(|(id, _)| id));
    scene.position(targets.find(|id| scene.lease(*id).locked_by() == Some(Holder::Player(player)))?)
}

impl Figure {
    fn root(&self) -> Transform {
        Transform::from_translation(self.feet)
            .with_rotation(Quat::from_rotation_y(self.yaw.unwrap_or(0.0) + PI))
    }
}

fn follow(watching: Watching, mut figures: Query<(&Piece, &mut Figure)>) {
    let Some((client, scene, _)) = watching.view() else { return };
    for (piece, mut figure) in &mut figures {
        let Some(id) = piece.of else { continue };
        let (body, standing) = (scene.body(id), scene.is_standing(id));
        let drawn = client.drawn_at(id, watching.share());
        let look = drawn.map_or(body.look, |at| Look::along(*at.forward()));
        figure.feet = drawn.map_or(body.feet, |at| at.translation);
        if figure.yaw.is_none() {
            figure.stance.down = f32::from(!standing);
        }
        let yaw = figure.yaw.get_or_insert(look.yaw);
        let mut behind = (look.yaw - *yaw + PI).rem_euclid(TAU) - PI;
        if standing {
            watching.ease(&mut behind, 0.0, 6.0);
            *yaw = look.yaw - behind;
        }

        let to_own = figure.root().compute_affine().inverse();
        let velocity = to_own.transform_vector3(body.velocity).xz().clamp_length_max(6.0);
        let (work, seconds) = (work_of(&scene, id), watching.seconds() + 9.0 * scatter(id.0, 0));
        let stance = &mut figure.stance;
        if let Some(work) = work {
            stance.target =
                to_own.transform_point3(work) + Vec2::from_angle(seconds * 7.0).extend(0.0) * 0.08;
        }
        stance.gaze = vec2(behind.clamp(-1.2, 1.2), look.pitch);
        stance.breath = (seconds * 2.0).sin();
        stance.stride += stance.velocity.length() * watching.time.delta_secs() * TAU / STRIDE;
        stance.stride %= TAU;
        let stoops = work.is_some_and(|work| work.y < 0.6);
        for (value, wanted, rate) in [
            (&mut stance.velocity.x, velocity.x, 10.0),
            (&mut stance.velocity.y, velocity.y, 10.0),
            (&mut stance.head.x, stance.gaze.x * 0.6, 12.0),
            (&mut stance.head.y, stance.gaze.y * 0.6, 12.0),
            (&mut stance.crouch, f32::from(standing && (body.crouched || stoops)), 10.0),
            (&mut stance.down, f32::from(!standing), 6.0),
            (&mut stance.airborne, f32::from(body.velocity.y.abs() > 0.5), 9.0),
            (&mut stance.carrying, f32::from(scene.hand(id).is_some()), 10.0),
            (&mut stance.reaching, f32::from(work.is_some()), 12.0),
        ] {
            watching.ease(value, wanted, rate);
        }
    }
}

fn pose(
    watching: Watching,
    eye: Single<&Transform, (With<Eye>, Without<Limb>)>,
    mut limbs: Query<(&Limb, &mut Piece, &mut Transform, Option<&Figure>)>,
) {
    let figures: BTreeMap<_, _> = (limbs.iter())
        .filter_map(|(_, piece, _, figure)| Some((piece.of?, (figure?.root(), figure?.stance))))
        .collect();
    for (limb, mut piece, mut at, _) in &mut limbs {
        let Some((id, (root, stance))) = piece.of.and_then(|id| figures.get_key_value(&id)) else {
            continue;
        };
        let eyes = match (watching.seconds() + BLINK.0 * scatter(id.0, 1)) % BLINK.0 {
            _ if stance.down > 0.5 => Eyes::Dazed,
            since if since < BLINK.1 => Eyes::Shut,
            _ => Eyes::Open,
        };
        let in_the_way =
            eyes != Eyes::Dazed && root.translation.xz().distance(eye.translation.xz()) < OVERLAP;
        piece.shown = !in_the_way && limb.eyes.is_none_or(|own| own == eyes);
        *at = *root * stance.place(limb.bone);
    }
}
