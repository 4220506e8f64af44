//! Noises, which NPCs that have senses hear.

use bevy::prelude::*;

use super::scene;
use crate::Id;

/// The decibels of a voice that NPCs do not hear at all, and of one that carries its furthest.
const MURMUR: f32 = -30.0;
const SHOUT: f32 = -10.0;

pub(super) struct Noise {
    pub at: Vec3,
    /// How far it carries, walls or no walls.
    pub metres: f32,
    /// The player whose own feet or voice made it.
    pub by: Option<Id>,
}

/// Those that have been made since NPCs last listened.
#[derive(Resource, Default)]
pub(super) struct Noises(pub Vec<Noise>);

/// Makes a noise that is heard so many `metres` away.
pub fn make_noise(world: &mut World, at: Vec3, metres: f32) {
    add(world, [Noise { at, metres, by: None }]);
}

pub(super) fn call(world: &mut World, player: Id) {
    from_mouth(world, player, scene(world).rules.call_noise);
}

pub(super) fn voice(world: &mut World, player: Id, loudness: i8) {
    let share = f32::inverse_lerp(MURMUR, SHOUT, loudness.into()).min(1.0);
    if share > 0.0 {
        from_mouth(world, player, share * scene(world).rules.voice_noise);
    }
}

fn from_mouth(world: &mut World, player: Id, metres: f32) {
    add(world, [Noise { at: scene(world).body(player).feet, metres, by: Some(player) }]);
}

fn add(world: &mut World, noises: impl IntoIterator<Item = Noise>) {
    // Once a shift has ended nobody listens, and they would pile up.
    if scene(world).stage.ended.is_none() {
        world.resource_mut::<Noises>().0.extend(noises);
    }
}

/// The noises that go on: sprinting feet, and noisy things.
pub(super) fn gather(world: &mut World) {
    let scene = scene(world);
    if scene.level.posts.is_empty() {
        return;
    }
    let a_jog = scene.rules.walk_speed.midpoint(*scene.rules.sprint_speed);
    let feet = (scene.players().map(|(id, _)| (id, scene.body(id))))
        .filter(|(_, body)| body.velocity.xz().length() > a_jog)
        .map(|(id, body)| Noise { at: body.feet, metres: scene.rules.sprint_noise, by: Some(id) });
    let things = scene.level.things.iter().filter_map(|thing| {
        let (_, metres) = thing.noise.as_ref().filter(|(when, _)| scene.holds(when))?;
        Some(Noise { at: crate::level::on_floor(thing.stand), metres: *metres, by: None })
    });
    add(world, Vec::from_iter(feet.chain(things)));
}
