//! Holds NPCs still in a row, each in a pose, for their picture.

use anyhow::Context;
use bevy::prelude::*;
use clap::ValueEnum;
use oddshift_kit::{
    Id,
    fight::{Blow, Struck},
    host::{scene, summon},
    id::ById,
    input::Look,
    movement::Body,
    npc::{Attack, Beat, Npc, NpcState},
};

/// Metres from the viewer to the row, and from one in it to the next.
const AHEAD: f32 = 3.2;
const APART: f32 = 1.7;

#[derive(Clone, Copy, ValueEnum)]
enum Pose {
    Idle,
    Angry,
    Swipe,
    Swing,
    Throw,
    Struck,
    Fallen,
}

#[derive(Default)]
pub struct Cast(Vec<(Id, Pose)>);

impl Cast {
    /// Each of `wanted` is `POST` or `POST:POSE`.
    pub fn summon(world: &mut World, wanted: &[String]) -> anyhow::Result<Self> {
        let one = |wanted: &String| {
            let (post, pose) = wanted.split_once(':').unwrap_or((wanted, "idle"));
            let pose = Pose::from_str(pose, true).map_err(anyhow::Error::msg)?;
            let index = scene(world).level.post(post);
            let npc = index.and_then(|index| summon(world, index));
            Ok((npc.with_context(|| format!("The level has no post `{post}`."))?, pose))
        };
        wanted.iter().map(one).collect::<anyhow::Result<_>>().map(Self)
    }

    /// Call it before each of the host's ticks. Those outside the row are kept idle.
    pub fn hold(&self, world: &mut World, viewer: Id) {
        let (now, from) = (scene(world).now, scene(world).body(viewer));
        let idle = NpcState::Idle { until: now + 60 };
        for (id, npc) in Vec::from_iter(scene(world).npcs().map(|(id, npc)| (id, *npc))) {
            let Some(place) = self.0.iter().position(|(posed, _)| *posed == id) else {
                world.set(id, Npc { state: idle, ..npc });
                continue;
            };
            let across = (place as f32 - (self.0.len() - 1) as f32 / 2.0) * APART;
            let offset = Quat::from_rotation_y(from.look.yaw) * vec3(across, 0.0, -AHEAD);
            let look = Look::along(-offset);
            let winding = Beat::WindingUp { since: now - 60, until: now + 40, yaw: look.yaw };
            let attacking = |attack, beat| NpcState::Attacking { target: viewer, attack, beat };
            let (state, health) = match self.0[place].1 {
                Pose::Idle => (idle, 1.0),
                Pose::Angry => (attacking(Attack::BasicMelee, Beat::Closing), 1.0),
                Pose::Swipe => (attacking(Attack::BasicMelee, winding), 1.0),
                Pose::Swing => (attacking(Attack::FullMelee, winding), 1.0),
                Pose::Throw => (attacking(Attack::Ranged(0), winding), 1.0),
                Pose::Struck => {
                    let (tick, along) = (now - now % 12, offset.xz().normalize());
                    world.set(id, Struck(Some(Blow { by: viewer, tick, along, shielded: false })));
                    (idle, 0.5)
                }
                Pose::Fallen => (idle, 0.0),
            };
            world.set(id, Npc { state, health, ..npc });
            world.set(id, Body { feet: from.feet + offset, look, ..default() });
        }
    }
}
