//! The host's end of each link: greets it, reads what it sends, and notices when it ends.

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use super::{
    calls, inputs::Intent, now, photos, pictures::Supply, ration::Ration, roll, scene,
    talk::Talker, writings::Legible,
};
use crate::{
    Id, VERSION,
    call::Errand,
    clock::{SEND_EVERY, TICKS_PER_SECOND, Tick, ticks},
    content::Loaded,
    id::ById,
    link::{Bytes, Ending, Lane, Link, MAX_DATAGRAM_BYTES, Path, Route},
    photo::courier::Parcel,
    player::Presence,
    wire::{self, Hello, Outbox, ToClient, ToHost},
};

/// How long a connection may take to introduce itself.
const HELLO_WITHIN: Tick = ticks(10.0);
/// A joiner is given time to take in the pack at so many bytes a second.
const SLOWEST_FETCH: f32 = 8000.0;
/// How many connections may have yet to be let in.
const MAX_WAITING: usize = 32;
/// A game on another machine that sends nothing for so long has stopped, whatever its link says.
const STOPPED_AFTER: Tick = ticks(60.0);
/// How often the crew is told how each link is doing.
const ROUTE_EVERY: Tick = ticks(2.0);
/// What a host that [waits](super::Host::can_wait) can add to a link's estimate of its round trip.
const WAIT_MS: u16 = (1000 * SEND_EVERY / TICKS_PER_SECOND) as u16;
/// What a frame adds to replicon's message, at most.
const FRAME_OVERHEAD: usize = 8;

#[derive(Resource, Default)]
pub(super) struct Connections {
    pub all: Vec<Connection>,
    /// What players have sent for the game around the kit, and it has not yet taken.
    pub notes: Vec<(Id, Bytes)>,
    /// The pack as it travels, once a joiner has needed it.
    pack: Option<Bytes>,
}

pub(super) struct Connection {
    pub link: Box<dyn Link>,
    pub outbox: Outbox,
    pub member: Option<Member>,
    pub supply: Supply,
    pub legible: Legible,
    pub talker: Talker,
    /// The last two snapshots that the client has had whole, the later first.
    pub confirmed: [Option<Tick>; 2],
    ration: Ration,
    age: Tick,
    /// Its age when something last came.
    heard_at: Tick,
    /// The ticks that it is given to fetch the pack, if it has been sent that.
    fetching: Option<Tick>,
    /// The least that the link has lately estimated.
    round_trip_ms: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub player: Id,
    /// Replicon's entity for the client.
    pub client: Entity,
}

impl Connections {
    pub fn admit(&mut self, link: Box<dyn Link>) {
        // The oldest makes room: refusing the newest would let idlers keep friends out.
        let waiting = || self.all.iter().enumerate().filter(|(_, other)| other.member.is_none());
        if let Some((oldest, _)) = waiting().nth(MAX_WAITING - 1).and_then(|_| waiting().next()) {
            self.all.remove(oldest).link.close(Ending::Lost);
        }
        self.all.push(Connection {
            supply: Supply::new(link.route()),
            link,
            outbox: default(),
            member: None,
            legible: default(),
            talker: default(),
            confirmed: [None; 2],
            ration: default(),
            age: 0,
            heard_at: 0,
            fetching: None,
            round_trip_ms: u16::MAX,
        });
    }

    /// The players who have a link, however quiet.
    pub fn players(&self) -> impl Iterator<Item = Id> {
        self.all.iter().filter_map(|connection| Some(connection.member?.player))
    }

    pub fn of(&mut self, player: Id) -> Option<&mut Connection> {
        self.all
            .iter_mut()
            .find(|connection| connection.member.is_some_and(|member| member.player == player))
    }
}

/// Ends a player's connection, and leaves their character as it is.
pub(super) fn cut(world: &mut World, player: Id, why: Ending) {
    let mut connections = world.resource_mut::<Connections>();
    if let Some(connection) = connections.of(player) {
        connection.link.close(why);
        if let Some(member) = connection.member.take() {
            world.despawn(member.client);
        }
    }
}

pub(super) fn receive(world: &mut World) {
    // One at a time, so that the others are there for a rejoin to replace.
    for _ in 0..world.resource::<Connections>().all.len() {
        let mut connection = world.resource_mut::<Connections>().all.remove(0);
        match (connection.serve(world), connection.member) {
            (None, _) => world.resource_mut::<Connections>().all.push(connection),
            (Some(why), Some(Member { player, client })) => {
                world.despawn(client);
                world.set(player, Presence::default());
                if why == Ending::Left {
                    roll::depart(world, player, false);
                }
            }
            (Some(_), None) => {}
        }
    }
}

impl Connection {
    /// Not before its round trip has been measured once, with no waiting in it.
    pub fn can_wait(&self) -> bool {
        self.member.is_some()
            && self.age > ROUTE_EVERY
            && self.supply.courier.is_done()
            && !self.talker.is_engaged()
    }

    /// Says why the link has ended, once all that came before its end has been read.
    fn serve(&mut self, world: &mut World) -> Option<Ending> {
        self.age += 1;
        self.ration.tick();
        // Asked first, as the network's thread can add last messages and end the link at any moment.
        let (ended, messages) = (self.link.ended(), self.link.receive());
        // A hello that was overtaken by its own goodbye, or by a rejoin, admits nobody.
        if self.member.is_none() && self.link.ended().is_some() {
            return self.link.ended();
        }
        let why = match (
            messages.iter().try_for_each(|message| self.read(world, message)),
            self.member,
        ) {
            (Err(why), _) => why,
            (Ok(()), None) if self.age > HELLO_WITHIN + self.fetching.unwrap_or(0) => Ending::Lost,
            (Ok(()), Some(_))
                if self.age - self.heard_at > STOPPED_AFTER
                    && self.link.route().path != Path::Local =>
            {
                Ending::Lost
            }
            (Ok(()), Some(member)) if self.age.is_multiple_of(ROUTE_EVERY) => {
                self.report_route(world, member.player);
                return ended;
            }
            _ => return ended,
        };
        self.link.close(why);
        self.link.ended()
    }

    fn report_route(&mut self, world: &mut World, player: Id) {
        let Route { path, round_trip_ms: estimate } = self.link.route();
        self.round_trip_ms = self.round_trip_ms.clamp(estimate.saturating_sub(WAIT_MS), estimate);
        // Rounded, so that a steady link is not reported again and again.
        let route =
            Some(Route { path, round_trip_ms: self.round_trip_ms.saturating_add(2) / 5 * 5 });
        let is_heard = world
            .of::<Intent>(player)
            .is_some_and(|intent| now(world).saturating_sub(intent.heard) < ROUTE_EVERY);
        let ready = world.of::<Presence>(player).is_some_and(|presence| presence.ready);
        world.set(player, Presence { ready, route: route.filter(|_| is_heard) });
    }

    fn read(&mut self, world: &mut World, message: &Bytes) -> Result<(), Ending> {
        self.heard_at = self.age;
        self.ration.spend_message(message)?;
        let Some(Member { player, client }) = self.member else {
            return match self.fetching {
                None => self.greet(world, message),
                Some(_) => self.await_loading(world, message),
            };
        };
        let channels = world.resource::<RepliconChannels>().client_channels().len();
        for frame in wire::frames(message) {
            self.ration.spend_frame()?;
            match frame? {
                ToHost::Replicon(channel, bytes) if usize::from(channel) < channels => {
                    world.resource_mut::<ServerMessages>().insert_received(client, channel, bytes);
                }
                ToHost::Replicon(..) | ToHost::Hello(_) => return Err(Ending::Garbled),
                ToHost::Inputs { newest, runs } => {
                    let now = now(world);
                    if let Some(mut intent) = world.of_mut::<Intent>(player) {
                        intent.receive(newest, &runs, now);
                    }
                }
                ToHost::Seen { poses, input, led_to } => {
                    if poses > self.confirmed[0] {
                        self.confirmed = [poses, self.confirmed[0]];
                    }
                    if let Some(mut intent) = world.of_mut::<Intent>(player) {
                        intent.in_step.claim(input, led_to);
                    }
                }
                ToHost::Call(call) => calls::make(world, player, call),
                ToHost::Chat(text) => self.talker.say(world, player, &text, self.age),
                ToHost::Errand(job) => {
                    world.set(player, Errand(job.filter(|job| scene(world).knows(*job))))
                }
                ToHost::Ready(ready) => {
                    if let Some(mut own) = world.of_mut::<Presence>(player) {
                        own.ready = ready;
                    }
                }
                ToHost::Edit(edit) => photos::edit(world, player, edit),
                ToHost::Parcel(parcel) => self.supply.receive(world, player, parcel),
                ToHost::Note(note) => {
                    world.resource_mut::<Connections>().notes.push((player, note))
                }
            }
        }
        Ok(())
    }

    fn greet(&mut self, world: &mut World, message: &[u8]) -> Result<(), Ending> {
        let (version, _) =
            postcard::take_from_bytes::<&str>(message).map_err(|_| Ending::Garbled)?;
        if version != VERSION {
            let yours = version.chars().filter(|c| !c.is_control()).take(40).collect();
            return Err(Ending::OtherVersion { host: VERSION.into(), yours });
        }
        let hello: Hello = postcard::from_bytes(message).map_err(|_| Ending::Garbled)?;
        if hello.content == scene(world).content.digest {
            return self.welcome(world, &hello);
        }
        // Only those who would be let in are sent the pack.
        roll::place_for(world, self.link.peer(), &hello)?;
        let content = world.resource::<Loaded>().0.clone();
        let travelling = || content.shared.as_ref().unwrap_or(&default()).to_bytes().into();
        let pack = world.resource_mut::<Connections>().pack.get_or_insert_with(travelling).clone();
        self.fetching = Some(ticks(pack.len() as f32 / SLOWEST_FETCH));
        self.supply.courier.begin_pack(pack);
        Ok(())
    }

    fn await_loading(&mut self, world: &mut World, message: &[u8]) -> Result<(), Ending> {
        for frame in wire::frames(message) {
            self.ration.spend_frame()?;
            match frame? {
                ToHost::Parcel(receipt @ Parcel::Got(_)) => _ = self.supply.courier.open(receipt),
                ToHost::Hello(hello) if hello.content == scene(world).content.digest => {
                    return self.welcome(world, &hello);
                }
                ToHost::Hello(_) => return Err(Ending::OtherContent),
                _ => {}
            }
        }
        Ok(())
    }

    fn welcome(&mut self, world: &mut World, hello: &Hello) -> Result<(), Ending> {
        let player = roll::enter(world, self.link.peer(), hello)?;
        cut(world, player, Ending::Replaced);
        let max_size = MAX_DATAGRAM_BYTES - FRAME_OVERHEAD;
        self.member =
            Some(Member { player, client: world.spawn(ConnectedClient { max_size }).id() });
        self.outbox.put(Lane::Reliable, &ToClient::Welcome(player));
        self.report_route(world, player);
        world.set(player, Errand(None));
        Ok(())
    }
}
