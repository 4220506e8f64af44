//! The lights that cannot be baked, in a level with torches: everyone's torch, and lamps that come
//! and go. They reach the one material through one small buffer.

use bevy::{
    prelude::*,
    render::{render_resource::ShaderType, storage::ShaderBuffer},
};
use oddshift_kit::{Id, Scene, player::Player};

use super::{
    Step, Watching, figure::Figure, lettering::Stamp, particles::Effects, piece::Piece, rig::Bone,
    sight::Sight, sketch::Coat,
};
use crate::{Eye, Quality};

/// Beyond the player's own torch. Only the nearest shine.
const MOST: usize = 8;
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
/// It matches `paint.wgsl`.
const SHADOW_NEAR: f32 = 0.1;
/// From the fist to the glass.
const BARREL: f32 = 0.22;

pub fn plugin(app: &mut App) {
    // With no renderer, as in a test, nothing else registers it.
    if !app.world().contains_resource::<Assets<ShaderBuffer>>() {
        app.init_asset::<ShaderBuffer>();
    }
    app.init_resource::<Torches>().add_systems(
        Update,
        (shine.in_set(Step::Show), cast_shadow.after(Step::Cast).in_set(super::Drawing)),
    );
}

#[derive(Resource)]
pub struct Torches {
    pub buffer: Handle<ShaderBuffer>,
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

/// This and [`Beam`] match `paint.wgsl`.
#[derive(ShaderType, Default)]
struct Beams {
    own_from_world: Mat4,
    own_strength: f32,
    count: u32,
    others: [Beam; MOST],
}

#[derive(ShaderType, Clone, Copy, Default)]
struct Beam {
    at: Vec3,
    range: f32,
    along: Vec3,
    edge: f32,
    colour: Vec3,
    /// The corners of its room on the plan. It lights nothing outside them, and so no wall leaks.
    room: Vec4,
}

impl FromWorld for Torches {
    fn from_world(world: &mut World) -> Self {
        let buffer = world.add_asset(ShaderBuffer::from(Beams::default()));
        Self { buffer, aim: Quat::IDENTITY, strength: 0.0 }
    }
}

/// One who hides covers the glass.
fn strength(scene: &Scene, player: Id) -> f32 {
    if scene.is_hidden(player) { 0.12 } else { 1.0 }
}

fn shine(
    watching: Watching,
    (quality, sight): (Res<Quality>, Res<Sight>),
    eye: Single<&Transform, With<Eye>>,
    figures: Query<(&Piece, &Figure)>,
    lamps: Query<(&Piece, &Lamp, &Transform)>,
    (mut torches, mut effects): (ResMut<Torches>, ResMut<Effects>),
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) -> Result {
    let Some((_, scene, me)) = watching.view().filter(|(_, scene, _)| scene.level.torches) else {
        return Ok(());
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
            lit.push(Beam { at, range: RANGE, along, edge: EDGE, colour: colour * 1.5, room });
            glare(&mut effects, &eye, at, along, colour);
        }
    }
    for (_, &Lamp { colour, range }, at) in lamps.iter().filter(|(piece, ..)| piece.shown) {
        let lamp =
            Beam { at: at.translation, range, edge: -1.0, colour: colour * 1.6, ..default() };
        lit.extend(room_round(lamp.at).map(|room| Beam { room, ..lamp }));
    }
    lit.sort_by(|a, b| a.at.distance(sight.eye).total_cmp(&b.at.distance(sight.eye)));
    lit.truncate(if *quality == Quality::Low { MOST_ON_LOW } else { MOST });

    torches.aim.smooth_nudge(&eye.rotation, 22.0, watching.time.delta_secs());
    watching.ease(&mut torches.strength, strength(&scene, me), 8.0);
    let own = Mat4::from_rotation_translation(torches.aim, **eye * APEX);
    let beams = Beams {
        own_from_world: own.inverse(),
        own_strength: torches.strength,
        count: lit.len() as u32,
        others: std::array::from_fn(|index| lit.get(index).copied().unwrap_or_default()),
    };
    Ok(buffers.insert(&torches.buffer, beams.into())?)
}

/// On High, one of the engine's lights follows the player's torch. Only its shadow map is used.
fn cast_shadow(
    watching: Watching,
    quality: Res<Quality>,
    eye: Single<&Transform, (With<Eye>, Without<SpotLight>)>,
    light: Option<Single<(Entity, &mut Transform), With<SpotLight>>>,
    mut commands: Commands,
) {
    let is_wanted = *quality == Quality::High
        && watching.view().is_some_and(|(_, scene, _)| scene.level.torches);
    let at = eye.with_translation(**eye * HELD);
    match light {
        Some(mut light) if is_wanted => *light.1 = at,
        Some(light) => commands.entity(light.0).despawn(),
        None if is_wanted => {
            let light = SpotLight {
                range: 2.0 * RANGE,
                outer_angle: 0.9,
                shadow_maps_enabled: true,
                shadow_map_near_z: SHADOW_NEAR,
                ..default()
            };
            commands.spawn((light, at));
        }
        None => {}
    }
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
