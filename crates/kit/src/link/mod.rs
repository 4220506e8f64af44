//! The connection between a host and one client, whatever carries it.

mod memory;

pub use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use self::memory::{Conditions, memory_link};

/// The largest message that either side accepts.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// The most that is on its way on the bulk lane, and not yet confirmed.
pub const BULK_IN_FLIGHT: usize = 48 * 1024;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    pub path: Path,
    pub round_trip_ms: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Path {
    /// Inside one process.
    #[default]
    Local,
    Direct,
    Relayed,
}

/// One end of a connection. No call blocks.
pub trait Link: Send + Sync {
    fn send(&mut self, lane: Lane, message: Bytes);

    /// All that has arrived. Call it once a tick: an in-memory link tells the time by these calls.
    fn receive(&mut self) -> Vec<Bytes>;

    /// The largest message that the unreliable lane can carry.
    fn max_unreliable(&self) -> usize;

    /// Ends the connection and tells the other end why.
    fn close(&mut self, why: Ending);

    fn ended(&self) -> Option<Ending>;

    fn peer(&self) -> PeerKey;

    /// How messages travel now.
    fn route(&self) -> Route;
}

/// Every way that a connection ends, as one line for the player. Other versions read these
/// variants by position, so add new ones last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Ending {
    #[error(
        "The host runs another version, {host}, and you run {yours}. You both need the same one."
    )]
    OtherVersion { host: String, yours: String },
    #[error("The host has other content. Start with the same --content pack as the host.")]
    OtherContent,
    #[error("The lobby is full: it holds eight players. Try again when someone has left.")]
    Full,
    #[error("That ticket is not for this lobby. Ask the host for their current ticket.")]
    WrongTicket,
    #[error(
        "The host is unreachable. Check that they are still hosting, and that you can reach their network."
    )]
    Unreachable,
    #[error("The host refused your name: {0}.")]
    BadName(String),
    #[error("The connection to the host was lost. Join again with the same ticket.")]
    Lost,
    #[error("The host has closed the lobby. Ask them to continue it, or host one of your own.")]
    HostLeft,
    #[error("You left the lobby.")]
    Left,
    #[error(
        "The other side sent something that this version cannot read. Check that you both run the same one."
    )]
    Garbled,
    #[error("The host has locked the lobby. Ask them to unlock it, and join again.")]
    Locked,
    #[error(
        "The host has removed you from this lobby. You can host one of your own, or join another."
    )]
    Removed,
    #[error("You have joined this lobby again from somewhere else. Carry on there.")]
    Replaced,
    #[error("The host has stopped for now. Join with the same ticket when it is back.")]
    Suspended,
    #[error("The lobby has moved to another host. Join it with this ticket: {0}")]
    Moved(String),
}
