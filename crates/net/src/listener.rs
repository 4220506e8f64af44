//! Opens a lobby to the network, and makes its ticket.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

use iroh::{Endpoint, RelayMode, RelayUrl, endpoint::BindError};
use oddshift_kit::{
    link::Link,
    phrase::{Phrase, phrase},
};
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, watch};

use crate::{
    Dozer, LobbyKey, NoDiscovery, Ticket, door,
    endpoint::{self, ALPN},
    nearby::Announcer,
    quic_link::QuicLink,
    ticket::{Secret, Way},
    worker::{self, Worker},
};

/// How long a relay may take to answer. iroh may spend the first three seconds on probes.
const RELAY_PATIENCE: Duration = Duration::from_secs(6);
/// Links that may wait to be accepted.
const ARRIVALS: usize = 64;
/// The most addresses that a ticket takes from the machine's interfaces, to keep it short.
const ADDRESSES: usize = 12;

/// Who can find and reach a lobby.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// It contacts nobody but its players, who need a route to it.
    #[default]
    Direct,
    /// It also announces its ticket by mDNS, so that anyone on its network can join.
    Lan { name: String },
    /// It can also be reached through a relay: with none named, the nearest of iroh's public ones.
    Online { relay: Option<RelayUrl> },
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum ListenError {
    PortInUse(u16),
    NotOurs(IpAddr),
    NoRelay(RelayUrl),
    NoPublicRelay,
    NoDiscovery(#[from] NoDiscovery),
    Other(String),
}

impl ListenError {
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::PortInUse(port) => phrase("listen_port_in_use").with("port", port),
            Self::NotOurs(address) => phrase("listen_not_ours").with("address", address),
            Self::NoRelay(relay) => phrase("listen_no_relay").with("relay", relay),
            Self::NoPublicRelay => phrase("listen_no_public_relay"),
            Self::NoDiscovery(why) => why.phrase(),
            Self::Other(why) => phrase("listen_other").with("why", why),
        }
    }
}

/// Dropping it ends its links, and waits up to a second for their goodbyes.
pub struct Listener {
    ticket: Ticket,
    key: LobbyKey,
    secret: watch::Sender<Secret>,
    announcer: Option<Announcer>,
    /// Dropped before `worker`, which tells that to stop.
    arrivals: mpsc::Receiver<QuicLink>,
    worker: Worker,
}

impl Listener {
    /// With no address it listens on every interface, and with no port on any free one. With a
    /// `key` it returns to the port and relay that it had, so that the old ticket works.
    pub fn bind(
        address: Option<SocketAddr>,
        reach: &Reach,
        key: Option<&LobbyKey>,
    ) -> Result<Self, ListenError> {
        let (key, wanted) = (key.cloned().unwrap_or_else(LobbyKey::fresh), reach.clone());
        let ((secret, current), (arrive, arrivals)) =
            (watch::channel(key.secret), mpsc::channel(ARRIVALS));
        let (report, opened) = std::sync::mpsc::channel();
        let worker = Worker::spawn(async move {
            match open(address, &wanted, &key).await {
                Ok(endpoint) => {
                    let ticket = ticket(&endpoint, &wanted, key.secret);
                    let key = key.at(&endpoint.bound_sockets(), ticket.relay().cloned());
                    _ = report.send(Ok((ticket, key)));
                    door::keep(endpoint, current, arrive).await;
                }
                Err(error) => _ = report.send(Err(error)),
            }
        });
        let (ticket, key) =
            opened.recv().map_err(|error| ListenError::Other(error.to_string()))??;
        let mut listener = Self { ticket, key, secret, announcer: None, arrivals, worker };
        if let Reach::Lan { name } = reach {
            listener.announcer = Some(Announcer::start(name, &listener.ticket)?);
        }
        Ok(listener)
    }

    pub fn ticket(&self) -> Ticket {
        self.ticket.clone()
    }

    pub fn key(&self) -> LobbyKey {
        self.key.clone()
    }

    pub fn dozer(&self) -> Dozer {
        self.worker.dozer.clone()
    }

    /// Takes a new secret. Old tickets stop working, and those who are connected stay.
    pub fn renew(&mut self) {
        let secret = Secret::fresh();
        (self.ticket.secret, self.key.secret) = (secret, secret);
        self.secret.send_replace(secret);
        if let Some(announcer) = &mut self.announcer {
            // It took the last ticket, which differs only in its secret.
            _ = announcer.announce(&self.ticket);
        }
    }

    /// The next connection that has shown the ticket's secret, if one is waiting.
    pub fn accept(&mut self) -> Option<Box<dyn Link>> {
        Some(Box::new(self.arrivals.try_recv().ok()?))
    }
}

async fn open(
    address: Option<SocketAddr>,
    reach: &Reach,
    key: &LobbyKey,
) -> Result<Endpoint, ListenError> {
    let Reach::Online { relay } = reach else {
        return bind(key, RelayMode::Disabled, &key.sockets(address)).await;
    };
    // Old tickets name the saved relay. If that has gone, a new ticket is better than no lobby.
    let saved = key.relay.as_ref().filter(|saved| Some(*saved) != relay.as_ref());
    for relay in saved.map(Some).into_iter().chain([relay.as_ref()]) {
        let relays = if relay.is_some() { endpoint::only(relay) } else { RelayMode::Default };
        let endpoint = match bind(key, relays.clone(), &key.sockets(address)).await {
            // The relay finds a lobby by its key, whatever its port.
            Err(ListenError::PortInUse(_)) => bind(key, relays, address.as_slice()).await,
            bound => bound,
        }?;
        if tokio::time::timeout(RELAY_PATIENCE, endpoint.online()).await.is_ok() {
            return Ok(endpoint);
        }
        worker::close(endpoint).await;
    }
    Err(relay.clone().map_or(ListenError::NoPublicRelay, ListenError::NoRelay))
}

async fn bind(
    key: &LobbyKey,
    relays: RelayMode,
    sockets: &[SocketAddr],
) -> Result<Endpoint, ListenError> {
    let builder = endpoint::builder(key.secret_key(), relays, sockets).alpns(vec![ALPN.into()]);
    builder.bind().await.map_err(|error| match (&error, sockets.first()) {
        (BindError::Sockets { source, .. }, Some(address)) => match source.kind() {
            io::ErrorKind::AddrInUse => ListenError::PortInUse(address.port()),
            io::ErrorKind::AddrNotAvailable => ListenError::NotOurs(address.ip()),
            _ => ListenError::Other(source.to_string()),
        },
        _ => ListenError::Other(error.to_string()),
    })
}

fn ticket(endpoint: &Endpoint, reach: &Reach, secret: Secret) -> Ticket {
    let own = endpoint.addr();
    let way = match (own.relay_urls().next(), reach) {
        (Some(relay), _) => Way::Relay(relay.clone()),
        (None, Reach::Lan { .. }) => Way::Lan,
        (None, _) => Way::Direct,
    };
    let mut addresses: Vec<_> = own.ip_addrs().copied().take(ADDRESSES).collect();
    // A machine with no network still lets a second copy on it join.
    let everywhere =
        endpoint.bound_sockets().into_iter().find(|bound| bound.ip() == Ipv4Addr::UNSPECIFIED);
    addresses.extend(everywhere.map(|bound| SocketAddr::from((Ipv4Addr::LOCALHOST, bound.port()))));
    addresses.sort();
    addresses.dedup();
    Ticket { host: endpoint.id(), secret, way, addresses }
}
