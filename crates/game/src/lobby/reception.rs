//! Where a lobby's connections come from.

use std::net::SocketAddr;

use oddshift_kit::link::Link;
use oddshift_net::{Dozer, ListenError, Listener, LobbyKey, Reach};
use serde::{Deserialize, Serialize};

pub trait Reception: Send + Sync {
    fn ticket(&self) -> String;
    /// The next connection that has shown the ticket.
    fn accept(&mut self) -> Option<Box<dyn Link>>;
    /// Makes a new ticket, and every earlier one useless.
    fn renew(&mut self);
    /// What it takes to listen again under the same ticket.
    fn listening(&self) -> Option<Listening>;
    /// The thread that carries its links, if it has one.
    fn dozer(&self) -> Option<Dozer> {
        None
    }
}

/// How a lobby listens on the real network.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listening {
    /// With none, any free port on every interface.
    pub address: Option<SocketAddr>,
    pub reach: Reach,
    /// With none, a new one.
    pub key: Option<LobbyKey>,
}

impl Listening {
    pub fn begin(self) -> Result<Box<dyn Reception>, ListenError> {
        Ok(Box::new((Listener::bind(self.address, &self.reach, self.key.as_ref())?, self)))
    }
}

impl Reception for (Listener, Listening) {
    fn ticket(&self) -> String {
        self.0.ticket().to_string()
    }

    fn accept(&mut self) -> Option<Box<dyn Link>> {
        self.0.accept()
    }

    fn renew(&mut self) {
        self.0.renew();
    }

    fn listening(&self) -> Option<Listening> {
        Some(Listening { key: Some(self.0.key()), ..self.1.clone() })
    }

    fn dozer(&self) -> Option<Dozer> {
        Some(self.0.dozer())
    }
}
