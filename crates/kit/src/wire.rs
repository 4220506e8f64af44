//! What travels between host and client.
//!
//! Replicon carries the discrete state. Input and poses travel beside it in small unreliable frames,
//! because as components they would cost more and would freeze whenever a reliable update is lost.
//! A message is a run of frames, so each tick sends at most one packet on each lane.

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*, state::app::StatesPlugin};
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Id,
    call::{Call, Job},
    chat::Line,
    clock::{Clock, Tick},
    content::Loaded,
    id::Index,
    input::{Input, PackedLook},
    link::{Bytes, Ending, Lane, Link, MAX_DATAGRAM_BYTES, MAX_REQUEST_BYTES},
    movement::Body,
    photo::{Edit, courier::Parcel},
    readout::Reading,
    scene::remember_stage,
    writing::Writing,
};

/// Both sides must agree on this. Raise the protocol with any change to what travels.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (protocol 3)");

/// A client's first message. The version comes first, so that any other version can read it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub version: String,
    pub content: [u8; 8],
    pub name: String,
    pub bot: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToHost {
    Replicon(u8, Bytes),
    /// The inputs up to number `newest`, oldest first, each with how often it repeats.
    Inputs {
        newest: u32,
        runs: Vec<(u8, Input)>,
    },
    Call(Call),
    Errand(Option<Job>),
    Ready(bool),
    Edit(Edit),
    Parcel(Parcel),
    /// For the game around the kit.
    Note(Bytes),
    Chat(String),
    /// From a joiner who has loaded the host's pack.
    Hello(Hello),
    /// The latest snapshot that has come whole, and where the input of this number led.
    Seen {
        poses: Option<Tick>,
        input: u32,
        led_to: Checksum,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToClient {
    Replicon(u8, Bytes),
    Welcome(Id),
    Parcel(Parcel),
    /// For the game around the kit.
    Note(Bytes),
    Own(OwnState),
    /// A further part of a tick's poses.
    Poses(Tick, Bytes),
    /// What this player can now read on a thing, or can no longer.
    Writing(Id, Option<Writing>),
    Chat(Line),
}

/// What only one client is told.
#[derive(Serialize, Deserialize)]
pub(crate) struct OwnState {
    pub tick: Tick,
    /// The number of the last input that the host has played.
    pub applied: u32,
    /// None while the client is known to have predicted it.
    pub whereabouts: Option<Whereabouts>,
    pub readings: Vec<Reading>,
    /// The first [part](crate::pose::tell) of this tick's poses.
    pub poses: Bytes,
}

/// The body is exact, so that the client's replay matches the host's.
#[derive(Serialize, Deserialize)]
pub(crate) struct Whereabouts {
    pub stage: Id,
    pub body: ExactBody,
    /// Sent only until the first input has come.
    pub look: Option<PackedLook>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ExactBody {
    feet: Vec3,
    velocity: Option<Vec3>,
    fatigue: Option<f32>,
    airborne: bool,
    winded: bool,
}

impl From<Body> for ExactBody {
    fn from(body: Body) -> Self {
        Self {
            feet: body.feet,
            velocity: Some(body.velocity).filter(|velocity| *velocity != Vec3::ZERO),
            fatigue: Some(body.fatigue).filter(|fatigue| *fatigue != 0.0),
            airborne: body.airborne,
            winded: body.winded,
        }
    }
}

impl ExactBody {
    /// `own` supplies what follows from the input alone.
    pub fn over(&self, own: Body) -> Body {
        let (velocity, fatigue) =
            (self.velocity.unwrap_or_default(), self.fatigue.unwrap_or_default());
        Body {
            feet: self.feet,
            velocity,
            fatigue,
            airborne: self.airborne,
            winded: self.winded,
            ..own
        }
    }
}

/// Short, as a false match is put right by the next.
pub(crate) type Checksum = [u8; 2];

pub(crate) fn checksum(stage: Id, body: Body) -> Checksum {
    let hash = blake3::hash(&encode(&(stage, ExactBody::from(body))));
    [hash.as_bytes()[0], hash.as_bytes()[1]]
}

/// Gathers a tick's frames into as few messages as the link allows.
#[derive(Default)]
pub(crate) struct Outbox {
    reliable: Vec<Vec<u8>>,
    unreliable: Vec<Vec<u8>>,
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("frames hold nothing that postcard cannot write")
}

impl Outbox {
    /// An unreliable frame that is too large for a datagram goes reliably.
    pub fn put(&mut self, lane: Lane, frame: &impl Serialize) {
        let bytes = encode(frame);
        let (messages, room) = match lane {
            Lane::Unreliable if bytes.len() <= MAX_DATAGRAM_BYTES => {
                (&mut self.unreliable, MAX_DATAGRAM_BYTES)
            }
            _ => (&mut self.reliable, MAX_REQUEST_BYTES),
        };
        match messages.last_mut() {
            Some(message) if message.len() + bytes.len() <= room => message.extend(bytes),
            _ => messages.push(bytes),
        }
    }

    pub fn flush(&mut self, link: &mut dyn Link) {
        self.reliable.drain(..).for_each(|message| link.send(Lane::Reliable, message.into()));
        self.unreliable.drain(..).for_each(|message| link.send(Lane::Unreliable, message.into()));
    }
}

/// The frames of a message, up to the first that cannot be read.
pub(crate) fn frames<F: DeserializeOwned>(
    mut message: &[u8],
) -> impl Iterator<Item = Result<F, Ending>> {
    std::iter::from_fn(move || {
        let rest = Some(std::mem::take(&mut message)).filter(|rest| !rest.is_empty())?;
        let taken = postcard::take_from_bytes(rest).map_err(|_| Ending::Garbled);
        Some(taken.map(|(frame, rest)| {
            message = rest;
            frame
        }))
    })
}

pub(crate) fn lane(channel: Channel) -> Lane {
    if channel == Channel::Unreliable { Lane::Unreliable } else { Lane::Reliable }
}

/// What the host's app and a client's have in common, `side` being replicon's plugin for either.
pub(crate) fn app(content: Loaded, side: impl Plugin) -> App {
    let mut app = App::empty();
    app.init_resource::<AppTypeRegistry>()
        .init_resource::<Time>()
        .init_resource::<Time<Real>>()
        .init_resource::<Clock>()
        .init_resource::<Index>()
        .insert_resource(content.clone())
        .add_plugins((bevy::app::MainSchedulePlugin, StatesPlugin))
        .add_plugins((RepliconSharedPlugin { auth_method: AuthMethod::None }, side))
        .add_systems(PreUpdate, bevy::ecs::message::message_update_system)
        .add_observer(remember_stage)
        .add_plugins((crate::state::plugin, crate::photo::state));
    for mechanic in &content.mechanics {
        (mechanic.state)(&mut app);
    }
    app
}

/// The finished app's world, with every schedule on one thread so that a seed replays.
pub(crate) fn into_world(mut app: App) -> World {
    app.finish();
    app.cleanup();
    let mut world = std::mem::take(app.world_mut());
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    world.run_schedule(bevy::state::state::StateTransition);
    world
}
