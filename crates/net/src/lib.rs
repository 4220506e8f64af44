//! The kit's [`Link`](oddshift_kit::link::Link) over QUIC, by iroh.
//!
//! A host [listens](Listener) and hands out a [`Ticket`]; a friend [dials](Dialler) with it, under
//! an [`Identity`] that outlives the connection. Whom else they contact is set by the lobby's
//! [`Reach`]. Nothing here publishes an address in the DNS or maps a port.

mod dialler;
mod door;
mod doze;
mod endpoint;
mod identity;
mod listener;
mod lobby_key;
mod nearby;
mod quic_link;
mod ticket;
mod window;
mod worker;

pub use iroh::RelayUrl;

pub use self::{
    dialler::Dialler,
    doze::{Dozer, Turn},
    identity::Identity,
    listener::{ListenError, Listener, Reach},
    lobby_key::LobbyKey,
    nearby::{Browser, Nearby, NoDiscovery},
    ticket::{BadTicket, Ticket},
};
