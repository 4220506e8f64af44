//! Draws the red string between photos, the string in hand, and where the photo in hand would hang.

use std::collections::BTreeMap;

use bevy::prelude::*;
use oddshift_kit::{Id, Scene, photo::SIZE};

use super::{
    Step, Watching,
    lens::Unphotographed,
    lettering::Stamp,
    piece::{Home, Piece, Pieces},
    prints::{knot, on_paper},
    sketch::{Coat, Detail, Form},
};
use crate::{Eye, hud::Covered, photo::Photography};

const WOOL: [u8; 3] = [225, 30, 34];
const THICKNESS: f32 = 0.0022;
/// Where the loose end of a string is before the eye.
const LOOSE_END: Vec3 = vec3(0.05, -0.08, -0.4);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (add_guides, tie).in_set(Step::Cast))
        .add_systems(Update, (draw_out, preview).in_set(Step::Place));
}

/// The ends of all the strings in one room, which are one mesh.
#[derive(Component)]
struct Strings(usize, Vec<[Vec3; 2]>);

#[derive(Component)]
#[require(Unphotographed)]
struct LooseString;

#[derive(Component)]
#[require(Unphotographed)]
struct Ghost;

fn knot_of(scene: &Scene, photo: Id) -> Option<Vec3> {
    Some(Transform::from(scene.hanging(photo)?) * knot())
}

fn strung(ends: &[[Vec3; 2]]) -> Form {
    let mut form = Form::default();
    form.solid.detail = Detail::Far;
    ends.iter().for_each(|ends| form.solid.pipe(ends, THICKNESS, Coat::of(WOOL)));
    form
}

fn add_guides(ghosts: Query<(), With<Ghost>>, mut pieces: Pieces) {
    if ghosts.is_empty() {
        let (mut ghost, white) = (Form::default(), Coat::linear(Vec3::ONE).glowing());
        let paper = Rect::from_center_size(Vec2::ZERO, SIZE);
        ghost.ink.place = on_paper(0.02);
        ghost.ink.stamp(Stamp::Block, paper, white.faded(0.1));
        ghost.ink.frame(paper, 0.011, white.faded(0.55));
        let pin = Rect::from_center_size(vec2(knot().x, -knot().z), Vec2::splat(0.02));
        ghost.ink.stamp(Stamp::Disc, pin, Coat::of(WOOL).glowing());
        pieces.spawn(&ghost, Home::Roaming, None).insert(Ghost);
        pieces
            .spawn(&strung(&[[Vec3::ZERO, Vec3::NEG_Z]]), Home::Roaming, None)
            .insert(LooseString);
    }
}

fn tie(watching: Watching, drawn: Query<(Entity, &Strings)>, mut pieces: Pieces) {
    let Some((_, scene, _)) = watching.view() else { return };
    let mut wanted = BTreeMap::<_, Vec<_>>::new();
    for (a, b) in scene.strings() {
        if let Some((a, b)) = knot_of(&scene, a).zip(knot_of(&scene, b))
            && let Some(room) = scene.level.room_at(a)
        {
            wanted.entry(room).or_default().push([a, b]);
        }
    }
    for (entity, Strings(room, ends)) in &drawn {
        if wanted.get(room) == Some(ends) {
            wanted.remove(room);
        } else {
            pieces.commands.entity(entity).despawn();
        }
    }
    for (room, ends) in wanted {
        pieces.spawn(&strung(&ends), Home::Room(room), None).insert(Strings(room, ends));
    }
}

/// The string in hand reaches to the photo that it would be tied to.
fn draw_out(
    watching: Watching,
    photography: Res<Photography>,
    eye: Single<&Transform, (With<Eye>, Without<LooseString>)>,
    string: Single<(&mut Piece, &mut Transform), With<LooseString>>,
) {
    let Some((client, scene, _)) = watching.view() else { return };
    let (mut piece, mut at) = string.into_inner();
    let from = photography.string.and_then(|photo| knot_of(&scene, photo));
    piece.shown = from.is_some();
    if let Some(from) = from {
        let aimed = photography.knot(client).and(photography.subject(client));
        let to = aimed.and_then(|photo| knot_of(&scene, photo)).unwrap_or(**eye * LOOSE_END);
        *at = Transform::from_translation(from)
            .looking_at(to, Vec3::Y)
            .with_scale(Vec3::ONE.with_z(from.distance(to)));
    }
}

fn preview(
    watching: Watching,
    covered: Option<Res<Covered>>,
    ghost: Single<(&mut Piece, &mut Transform), With<Ghost>>,
) {
    let Some((client, scene, me)) = watching.view() else { return };
    let (mut piece, mut at) = ghost.into_inner();
    let spot = scene.pin_spot(me, client.controls.look).ok();
    piece.shown = spot.is_some() && !covered.is_some_and(|covered| covered.0);
    if let Some((spot, _)) = spot {
        *at = spot.into();
    }
}
