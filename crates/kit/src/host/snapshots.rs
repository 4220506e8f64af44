//! Sends each client replicon's messages, the poses of all that moves, and what only it may know.

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use super::{connections::Connections, inputs::Intent, physics, readouts, scene};
use crate::{
    Id,
    link::{Bytes, Lane},
    movement::Body,
    pose::{self, History, Pose},
    wire::{self, OwnState, ToClient, Whereabouts},
    writing::Writing,
};

#[derive(Resource, Default)]
pub(super) struct Past(History);

/// While this is there, the next snapshot goes at the end of the tick, due or not.
#[derive(Resource)]
pub(super) struct Urgent;

pub(super) fn send(world: &mut World) {
    let mut connections = std::mem::take(&mut world.resource_mut::<Connections>().all);
    let replicated: Vec<_> = world.resource_mut::<ServerMessages>().drain_sent().collect();
    let written: Vec<Id> = world
        .run_system_cached(|all: Query<&Id, With<Writing>>| Vec::from_iter(all.iter().copied()))
        .unwrap_or_default();
    let Past(mut history) = std::mem::take(&mut *world.resource_mut());
    let channels = world.resource::<RepliconChannels>().server_channels();
    let scene = scene(world);
    history.add(scene.now, || {
        let bodies = scene.loose::<Body>().map(|(id, body)| (id, Pose::of_body(body)));
        let items =
            physics::moving(world).filter_map(|id| Some((id, Pose::of_item(scene.get(id)?))));
        let mut poses: Vec<_> = bodies.chain(items).collect();
        poses.sort_by_key(|(id, _)| *id);
        poses
    });

    for connection in &mut connections {
        let Some(member) = connection.member else { continue };
        let (outbox, link) = (&mut connection.outbox, &mut *connection.link);
        let (intent, body) = (scene.get::<Intent>(member.player), scene.body(member.player));
        let (applied, stage) = (intent.map_or(0, Intent::applied), scene.stage_id);
        let is_known = intent.is_some_and(|intent| intent.in_step.knows(stage, body));
        let look = (applied == 0).then(|| body.look.into());
        let parts = pose::tell(&history, scene.now, connection.confirmed, member.player);
        let mut parts = parts.into_iter().map(Bytes::from);
        let own = OwnState {
            tick: scene.now,
            applied,
            whereabouts: (!is_known).then(|| Whereabouts { stage, body: body.into(), look }),
            readings: readouts::readable_by(world, member.player).collect(),
            poses: parts.next().unwrap_or_default(),
        };
        outbox.put(Lane::Unreliable, &ToClient::Own(own));
        parts.for_each(|part| outbox.put(Lane::Unreliable, &ToClient::Poses(scene.now, part)));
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
    world.resource_mut::<Past>().0 = history;
}
