//! The kit's [`Link`](oddshift_kit::link::Link) over QUIC, by iroh.
//!
//! A host [listens](Listener) and hands out a [`Ticket`]; a friend [joins](join) with it. The two
//! talk directly. Nothing here contacts a relay, looks a name up or maps a port.

mod endpoint;
mod joining;
mod listener;
mod quic_link;
mod ticket;

pub use self::{
    joining::join,
    listener::{ListenError, Listener},
    ticket::{BadTicket, Ticket},
};
