//! The connection between a host and one client, whatever carries it.

mod memory;
mod weather;

use std::sync::Arc;

pub use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use self::{
    memory::{Conditions, memory_link, memory_link_in},
    weather::{Trouble, Weather},
};
use crate::phrase::{Phrase, phrase};

/// The largest message that a client accepts.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;
/// The largest that a host does.
pub const MAX_REQUEST_BYTES: usize = 256 * 1024;
/// The largest on the unreliable lane. It fits QUIC's smallest packet, so no change of path, and
/// nothing that a peer claims, makes it too large.
pub const MAX_DATAGRAM_BYTES: usize = 1150;
/// The most that is on its way on the bulk lane, and not yet confirmed.
pub const BULK_IN_FLIGHT: usize = 48 * 1024;
/// How many messages a [`Hotline`] keeps for a reader that is not reading.
pub const HOTLINE_BACKLOG: usize = 64;

/// What a link promises about a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Arrives once, in order.
    Reliable,
    /// May be lost or overtaken.
    Unreliable,
    /// Arrives once, in its own order, and holds up neither of the others. What has not arrived
    /// when the link closes is lost.
    Bulk,
}

/// Who is at the other end of a link: a public key that the link has checked. It outlives the link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PeerKey(pub [u8; 32]);

impl PeerKey {
    /// A key for a player who lives inside the host's own process, and so need prove nothing.
    pub fn named(name: &str) -> Self {
        Self(blake3::hash(name.as_bytes()).into())
    }
}

/// How a link's messages travel at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// It can change while the link lasts.
    pub path: Path,
    /// The link's own estimate.
    pub round_trip_ms: u16,
}

/// What lies between the two ends of a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Path {
    /// Inside one process.
    #[default]
    Local,
    /// Over a network, from one machine straight to the other.
    Direct,
    /// Through a third machine, as no direct way has been found.
    Relayed,
}

/// One end of a connection. No call blocks.
pub trait Link: Send + Sync {
    /// Queues one message, which arrives whole or not at all. It holds at most [`MAX_MESSAGE_BYTES`].
    fn send(&mut self, lane: Lane, message: Bytes);

    /// All that has arrived. Call it once a tick: an in-memory link tells the time by these calls.
    fn receive(&mut self) -> Vec<Bytes>;

    /// Ends the connection and tells the other end why.
    fn close(&mut self, why: Ending);

    /// None while it is open. Afterwards, the first reason that was given.
    fn ended(&self) -> Option<Ending>;

    /// The key by which a host knows this player when they come back.
    fn peer(&self) -> PeerKey;

    /// How messages travel now.
    fn route(&self) -> Route;

    /// A handle to this end's lane for voice.
    fn hotline(&self) -> Arc<dyn Hotline>;
}

/// A link's second unreliable lane, for what cannot wait for a tick. Any thread may use it.
pub trait Hotline: Send + Sync {
    /// The message may be lost or overtaken.
    fn send(&self, message: Bytes);

    /// What has arrived. No more than [`HOTLINE_BACKLOG`] messages wait, so nobody need ask.
    fn receive(&self) -> Vec<Bytes>;
}

/// Every way that a connection ends, as one line for the player. Other versions read these
/// variants by position, so add new ones last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum Ending {
    /// The two do not have the same [`VERSION`](crate::VERSION).
    OtherVersion {
        /// The host's version.
        host: String,
        /// The version that the client gave.
        yours: String,
    },
    /// The client's [`digest`](crate::Content::digest) is not the host's.
    OtherContent,
    /// Every seat is taken, or is kept for someone who dropped out.
    Full,
    /// The host answered, and did not accept the ticket's secret.
    WrongTicket,
    /// No connection was ever made.
    Unreachable,
    /// The name is not [valid](crate::player::valid_name), for this reason.
    BadName(String),
    /// It broke with no goodbye. The host expects the player back.
    Lost,
    /// The host closed the lobby, or was dropped.
    HostLeft,
    /// The player chose to go, so their seat is free at once.
    Left,
    /// A message could not be read.
    Garbled,
    /// The host's [`Admission`](crate::host::Admission) lets nobody new in.
    Locked,
    /// The host has [sent this key away](crate::Host::remove).
    Removed,
    /// The same player has joined again on a newer link.
    Replaced,
    /// The host has stopped, and means to come back at the same address.
    Suspended,
    /// Another host has the game now, and this is its ticket.
    Moved(String),
    /// The other side went past a limit.
    TooMuch,
    /// The host panicked, and could not go on from its last checkpoint.
    Crashed,
}

impl Ending {
    /// What happened and what to do about it, for content to put into words.
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::OtherVersion { host, yours } => {
                phrase("ended_other_version").with("host", host).with("yours", yours)
            }
            Self::OtherContent => phrase("ended_other_content"),
            Self::Full => phrase("ended_full"),
            Self::WrongTicket => phrase("ended_wrong_ticket"),
            Self::Unreachable => phrase("ended_unreachable"),
            Self::BadName(why) => phrase("ended_bad_name").with("why", why),
            Self::Lost => phrase("ended_lost"),
            Self::HostLeft => phrase("ended_host_left"),
            Self::Left => phrase("ended_left"),
            Self::Garbled => phrase("ended_garbled"),
            Self::TooMuch => phrase("ended_too_much"),
            Self::Locked => phrase("ended_locked"),
            Self::Removed => phrase("ended_removed"),
            Self::Replaced => phrase("ended_replaced"),
            Self::Suspended => phrase("ended_suspended"),
            Self::Crashed => phrase("ended_crashed"),
            Self::Moved(ticket) => phrase("ended_moved").with("ticket", ticket),
        }
    }
}
