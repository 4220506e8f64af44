//! Sends each client replicon's messages, the poses of all that moves, and what only it may know.

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use super::{connections::Connections, inputs::Intent, physics, readouts, scene};
use crate::{
    Id,
    link::Lane,
    movement::Body,
    wire::{self, OwnState, Pose, ToClient},
    writing::Writing,
};

/// So many poses always fit one datagram.
const POSES_IN_A_FRAME: usize = 48;

/// While this is there, the next snapshot goes at the end of the tick, due or not.
#[derive(Resource)]
pub(super) struct Urgent;

pub(super) fn send(world: &mut World) {
    let mut connections = std::mem::take(&mut world.resource_mut::<Connections>().all);
    let replicated: Vec<_> = world.resource_mut::<ServerMessages>().drain_sent().collect();
    let written: Vec<Id> = world
        .run_system_cached(|all: Query<&Id, With<Writing>>| Vec::from_iter(all.iter().copied()))
        .unwrap_or_default();
    let channels = world.resource::<RepliconChannels>().server_channels();
    let scene = scene(world);
    let poses: Vec<_> = (scene.loose::<Body>().map(|(id, body)| (id, Pose::of_body(body))))
        .chain(physics::moving(world).filter_map(|id| Some((id, Pose::of_item(scene.get(id)?)))))
        .collect();

    for connection in &mut connections {
        let Some(member) = connection.member else { continue };
        let (outbox, link) = (&mut connection.outbox, &mut *connection.link);
        let applied = scene.get::<Intent>(member.player).map_or(0, Intent::applied);
        let own = OwnState {
            tick: scene.now,
            stage: scene.stage_id,
            applied,
            look: (applied == 0).then(|| scene.body(member.player).look.into()),
            body: scene.body(member.player).into(),
            readings: readouts::readable_by(world, member.player).collect(),
        };
        outbox.put(Lane::Unreliable, &ToClient::Own(own));
        let others: Vec<_> = poses.iter().filter(|(id, _)| *id != member.player).copied().collect();
        for some in others.chunks(POSES_IN_A_FRAME) {
            outbox.put(Lane::Unreliable, &ToClient::Poses(scene.now, some.to_vec()));
        }
        for (_, channel, bytes) in replicated.iter().filter(|(client, ..)| *client == member.client)
        {
            outbox.put(
                wire::lane(channels[*channel]),
                &ToClient::Replicon(*channel as u8, bytes.clone()),
            );
        }
        // After replicon's, which bring the things that these are on.
        for frame in connection.legible.changes(&scene, member.player, &written) {
            outbox.put(Lane::Reliable, &frame);
        }
        outbox.flush(link);
    }
    world.resource_mut::<Connections>().all = connections;
}
