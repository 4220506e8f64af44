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

    fn run(&self, lobby: Lobby) -> Hosting {
        Hosting::on_thread(lobby, None)
    }
}
