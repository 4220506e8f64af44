//! Lets players in, reads what they send, and sees them out.

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use super::{calls, despawn, inputs::Intent, items, now, scene, spawn, vitals::Harm};
use crate::{
    Id, VERSION,
    call::Errand,
    clock::{Tick, ticks},
    id::ById,
    journal::{Event, log},
    link::{Bytes, Ending, Lane, Link},
    movement::Body,
    player::{MAX_NAME_CHARS, MAX_PLAYERS, Player, valid_name},
    wire::{self, Hello, Outbox, ToClient, ToHost},
};

/// How long a connection may take to introduce itself.
const HELLO_WITHIN: Tick = ticks(10.0);
/// What a frame adds to replicon's message, at most.
const FRAME_OVERHEAD: usize = 8;

#[derive(Resource, Default)]
pub(super) struct Connections(pub Vec<Connection>);

pub(super) struct Connection {
    pub link: Box<dyn Link>,
    pub outbox: Outbox,
    pub member: Option<Member>,
    opened: Tick,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub player: Id,
    /// Replicon's entity for the client.
    pub client: Entity,
}

pub(super) fn admit(world: &mut World, link: Box<dyn Link>) {
    let connection = Connection { link, outbox: default(), member: None, opened: now(world) };
    world.resource_mut::<Connections>().0.push(connection);
}

pub(super) fn close_all(world: &mut World, why: &Ending) {
    for connection in &mut world.resource_mut::<Connections>().0 {
        connection.link.close(why.clone());
    }
}

pub(super) fn receive(world: &mut World) {
    let mut connections = std::mem::take(&mut world.resource_mut::<Connections>().0);
    connections.retain_mut(|connection| {
        let messages = connection.link.receive();
        if let Err(why) = messages.iter().try_for_each(|message| connection.read(world, message)) {
            connection.link.close(why);
        } else if connection.member.is_none() && now(world) - connection.opened > HELLO_WITHIN {
            connection.link.close(Ending::Lost);
        }
        let open = connection.link.ended().is_none();
        if let Some(member) = connection.member.filter(|_| !open) {
            leave(world, member);
        }
        open
    });
    world.resource_mut::<Connections>().0 = connections;
}

impl Connection {
    fn read(&mut self, world: &mut World, message: &Bytes) -> Result<(), Ending> {
        let Some(member) = self.member else {
            let player = join(world, message)?;
            let max_size = self.link.max_unreliable().saturating_sub(FRAME_OVERHEAD);
            self.member =
                Some(Member { player, client: world.spawn(ConnectedClient { max_size }).id() });
            self.outbox.put(&*self.link, Lane::Reliable, &ToClient::Welcome(player));
            return Ok(());
        };
        let channels = world.resource::<RepliconChannels>().client_channels().len();
        for frame in wire::frames(message).ok_or(Ending::Garbled)? {
            match frame {
                ToHost::Replicon(channel, bytes) if usize::from(channel) < channels => {
                    world.resource_mut::<ServerMessages>().insert_received(
                        member.client,
                        channel,
                        bytes,
                    );
                }
                ToHost::Replicon(..) => return Err(Ending::Garbled),
                ToHost::Inputs { newest, runs } => {
                    let now = now(world);
                    if let Some(mut intent) = world.of_mut::<Intent>(member.player) {
                        intent.receive(newest, &runs, now);
                    }
                }
                ToHost::Call(call) => calls::make(world, member.player, call),
                ToHost::Errand(job) => world.set(member.player, Errand(job)),
            }
        }
        Ok(())
    }
}

fn join(world: &mut World, message: &[u8]) -> Result<Id, Ending> {
    let (version, _) = postcard::take_from_bytes::<&str>(message).map_err(|_| Ending::Garbled)?;
    if version != VERSION {
        let yours = version.chars().filter(|c| !c.is_control()).take(40).collect();
        return Err(Ending::OtherVersion { host: VERSION.into(), yours });
    }
    let hello: Hello = postcard::from_bytes(message).map_err(|_| Ending::Garbled)?;
    let scene = scene(world);
    if hello.content != scene.content.digest {
        return Err(Ending::OtherContent);
    }
    let wanted = valid_name(&hello.name).map_err(Ending::BadName)?;
    let free = |seat: &u8| scene.players().all(|(_, player)| player.seat != *seat);
    let seat = (0..MAX_PLAYERS as u8).find(free).ok_or(Ending::Full)?;

    // The log and the report know a player by name, so no two may share one.
    let stem: String = wanted.chars().take(MAX_NAME_CHARS - 2).collect();
    let mut names =
        std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{stem} {number}")));
    let name = names
        .find(|name| scene.players().all(|(_, player)| player.name != *name))
        .unwrap_or(wanted);

    let body = Body { feet: scene.level.arrival(seat), ..default() };
    let player = Player { name: name.clone(), seat, bot: hello.bot };
    let id = spawn(world, (player, body, Intent::default(), Harm::default()));
    log(world, Event::Player { by: name, state: "joined" });
    Ok(id)
}

fn leave(world: &mut World, member: Member) {
    super::uses::cancel_all_of(world, member.player);
    items::spill(world, member.player, |_| true);
    let by = scene(world).name(member.player).into();
    log(world, Event::Player { by, state: "left" });
    despawn(world, member.player);
    world.despawn(member.client);
}
