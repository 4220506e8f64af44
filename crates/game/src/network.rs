//! What a [`Session`](crate::Session) needs of a network, so that it can be tested without one.

use oddshift_kit::link::{Ending, Link, PeerKey};
use oddshift_net::{Dialler, Ticket};

use crate::{Hosting, Listening, Lobby, Reception};

pub trait Network: Send + Sync {
    /// Who this player is to any host.
    fn key(&self) -> PeerKey;
    fn dial(&self, ticket: &str) -> Result<Box<dyn Link>, Ending>;
    /// Listens so as to be reached as the host with `ticket` was, under `name`.
    fn listen_like(&self, ticket: &str, name: &str) -> Option<Box<dyn Reception>>;
    /// Whether the host with `ticket` may send its players on to `next`.
    fn may_follow(&self, _ticket: &str, _next: &str) -> bool {
        true
    }
    /// Sets a lobby going, in this network's time.
    fn run(&self, lobby: Lobby) -> Hosting;
}

impl Network for Dialler {
    fn key(&self) -> PeerKey {
        self.key()
    }

    fn dial(&self, ticket: &str) -> Result<Box<dyn Link>, Ending> {
        Ok(self.dial(&ticket.parse().map_err(|_| Ending::WrongTicket)?))
    }

    fn listen_like(&self, ticket: &str, name: &str) -> Option<Box<dyn Reception>> {
        let (address, reach) = ticket.parse::<Ticket>().ok()?.alike(name);
        Listening { address, reach, key: None }.begin().ok()
    }

    fn may_follow(&self, ticket: &str, next: &str) -> bool {
        matches!([ticket, next].map(str::parse::<Ticket>), [Ok(own), Ok(next)] if own.may_lead_to(&next))
    }

    fn run(&self, lobby: Lobby) -> Hosting {
        Hosting::on_thread(lobby, None)
    }
}
