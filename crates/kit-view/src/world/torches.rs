//! The lights that cannot be baked, in a level with torches: everyone's torch, and lamps that come
//! and go. On High each torch casts shadows.

use bevy::{prelude::*, render::render_resource::ShaderType};
use oddshift_kit::{Id, Scene, player::Player};

use super::{
    Step, Watching, canvas::Canvas, figure::Figure, lettering::Stamp, particles::Effects,
    piece::Piece, rig::Bone, sight::Sight, sketch::Coat,
};
use crate::{Eye, Quality};

/// Beyond the player's own torch. Only the nearest shine.
pub const MOST_BEAMS: usize = 8;
const MOST_ON_LOW: usize = 3;
/// Linear.
const COLOUR: Vec3 = vec3(1.0, 0.9, 0.72);
const RANGE: f32 = 13.0;
/// The cosine of the angle from a beam's middle to its edge.
const EDGE: f32 = 0.89;
/// The point of the player's own cone, from the eye. From behind, it covers a note at arm's length.
const APEX: Vec3 = vec3(-0.05, -0.05, 0.55);
/// Where its shadows are cast from, which is as far aside as keeps out of walls.
const HELD: Vec3 = vec3(-0.22, -0.17, 0.0);
/// How wide its shadows spread, and a teammate's, in radians.
const SPREADS: (f32, f32) = (1.8, 1.1);
/// From the fist to the glass.
const BARREL: f32 = 0.22;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, shine.in_set(Step::Show));
}

#[derive(Default)]
struct OwnTorch {
    /// The way that the player's own points, which trails the eye.
    aim: Quat,
    strength: f32,
}

/// A `light` part that is not always there.
#[derive(Component)]
pub struct Lamp {
    /// Linear.
    pub colour: Vec3,
    pub range: f32,
}

#[derive(Clone, Default)]
pub struct Beams {
    /// None if the player's torch is only a glow round the middle of their view.
    pub own_from_world: Option<Mat4>,
    pub own_strength: f32,
    pub own_shadow: i32,
    pub others: Vec<Beam>,
}

/// It matches `paint.wgsl`.
#[derive(ShaderType, Clone, Copy, Default)]
pub struct Beam {
    at: Vec3,
    range: f32,
    along: Vec3,
    edge: f32,
    colour: Vec3,
    /// The number of its shadow map, or -1.
    shadow: i32,
    /// The corners of its room on the plan. It lights nothing outside them, and so no wall leaks.
    room: Vec4,
}

/// One who hides covers the glass.
fn strength(scene: &Scene, player: Id) -> f32 {
    if scene.is_hidden(player) { 0.12 } else { 1.0 }
}

fn shine(
    watching: Watching,
    sight: Res<Sight>,
    eye: Single<&Transform, With<Eye>>,
    figures: Query<(&Piece, &Figure)>,
    lamps: Query<(&Piece, &Lamp, &Transform)>,
    (mut canvas, mut effects): (ResMut<Canvas>, ResMut<Effects>),
    mut own: Local<OwnTorch>,
) {
    let Some((_, scene, me)) = watching.view().filter(|(_, scene, _)| scene.level.torches) else {
        return;
    };
    let room_round = |at: Vec3| {
        let room = scene.level.room_at(at).filter(|room| sight.reaches(*room, at, RANGE))?;
        let Rect { min, max } = scene.level.rooms[room].area;
        Some(vec4(min.x, min.y, max.x, max.y))
    };
    let mut lit = Vec::new();
    for (piece, figure) in &figures {
        let Some(id) = piece.of.filter(|id| scene.get::<Player>(*id).is_some()) else { continue };
        let (hand, colour) = (figure.place(Bone::Hand(1.0)), COLOUR * strength(&scene, id));
        let (at, along) = (hand.translation + hand.forward() * BARREL, *hand.forward());
        if let Some(room) = room_round(figure.feet) {
            let beam = Beam { at, range: RANGE, along, edge: EDGE, room, ..default() };
            lit.push(Beam { colour: colour * 1.5, ..beam });
            glare(&mut effects, &eye, at, along, colour);
        }
    }
    for (_, &Lamp { colour, range }, at) in lamps.iter().filter(|(piece, ..)| piece.shown) {
        let lamp =
            Beam { at: at.translation, range, edge: -1.0, colour: colour * 1.6, ..default() };
        lit.extend(room_round(lamp.at).map(|room| Beam { room, ..lamp }));
    }
    lit.sort_by(|a, b| a.at.distance(sight.eye).total_cmp(&b.at.distance(sight.eye)));
    lit.truncate(if canvas.quality == Quality::Low { MOST_ON_LOW } else { MOST_BEAMS });

    own.aim.smooth_nudge(&eye.rotation, 22.0, watching.time.delta_secs());
    watching.ease(&mut own.strength, strength(&scene, me), 8.0);
    let mut shadow = |from, spread| canvas.shadow(from, spread, None).map_or(-1, |map| map as i32);
    let own_shadow = shadow(eye.with_translation(**eye * HELD), SPREADS.0);
    for beam in &mut lit {
        let from = Transform::from_translation(beam.at).looking_to(beam.along, Vec3::Y);
        // A lamp shines every way, which one map cannot hold.
        beam.shadow = if beam.edge == EDGE { shadow(from, SPREADS.1) } else { -1 };
    }
    canvas.beams = Beams {
        own_from_world: Some(Mat4::from_rotation_translation(own.aim, **eye * APEX).inverse()),
        own_strength: own.strength,
        own_shadow,
        others: lit,
    };
}

/// A teammate's torch seen from outside: haze along its beam, and a flare when it points this way.
fn glare(effects: &mut Effects, eye: &Transform, at: Vec3, along: Vec3, colour: Vec3) {
    let (way, metres) = (eye.translation - at).normalize_and_length();
    let (coat, clear) = (Coat::linear(colour).glowing(), (metres - 1.0).clamp(0.0, 1.0));
    if clear > 0.0 {
        let facing = way.dot(along).max(0.0).powi(6);
        effects.0.speck(
            eye,
            at,
            0.08 + 0.14 * facing,
            Stamp::Puff,
            coat.faded(clear * (0.1 + 0.7 * facing)),
        );
        for out in [0.2, 0.4, 0.65] {
            let haze = coat.faded(clear * 0.006 / out);
            effects.0.speck(eye, at + along * out, 0.06 + 0.35 * out, Stamp::Puff, haze);
        }
    }
}
