//! Dials the hosts that tickets name.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use iroh::{
    Endpoint, EndpointId, RelayUrl, SecretKey,
    endpoint::{ConnectError, ConnectingError, ConnectionError},
};
use oddshift_kit::link::{Ending, Link, MAX_MESSAGE_BYTES, PeerKey};
use tokio::{
    sync::mpsc,
    task::JoinSet,
    time::{interval, sleep},
};

use crate::{
    Identity, Ticket,
    endpoint::{self, ALPN},
    quic_link::{self, Fate, Pump, Wire},
    worker::{self, Carriers, Worker},
};

/// How long a host may take to answer.
const PATIENCE: Duration = Duration::from_secs(6);
/// QUIC waits twice as long before each resend, so a fresh attempt starts this often.
const KNOCK: Duration = Duration::from_millis(500);
/// How long a dial goes unanswered before older links to the same host are given up.
const STALE: Duration = Duration::from_millis(900);

/// Makes one player's links. Dropping it ends them, and waits up to a second for their goodbyes.
pub struct Dialler {
    /// The sender is dropped first, which tells the worker to stop.
    line: OnceLock<(mpsc::UnboundedSender<(Ticket, Pump)>, Worker)>,
    identity: Identity,
}

impl Dialler {
    /// It has no socket and no thread until the first dial.
    pub fn new(identity: Identity) -> Self {
        Self { line: OnceLock::new(), identity }
    }

    pub fn key(&self) -> PeerKey {
        self.identity.key()
    }

    /// Returns at once. If the host cannot be reached or refuses, the link ends and says why.
    pub fn dial(&self, ticket: &Ticket) -> Box<dyn Link> {
        let (dials, _) = self.line.get_or_init(|| {
            let (dials, queue) = mpsc::unbounded_channel();
            (dials, Worker::spawn(serve(self.identity.secret(), queue)))
        });
        let (link, pump) = quic_link::pair(ticket.host, MAX_MESSAGE_BYTES);
        _ = dials.send((ticket.clone(), pump));
        Box::new(link)
    }
}

/// An endpoint that knows one relay, or none. Each link that uses it holds a reference.
struct Outlet {
    relay: Option<RelayUrl>,
    endpoint: Endpoint,
}

async fn serve(key: SecretKey, mut queue: mpsc::UnboundedReceiver<(Ticket, Pump)>) {
    let (mut carriers, mut outlets) = (Carriers::default(), Vec::<Arc<Outlet>>::new());
    let (mut open, mut relay) = (Vec::<(EndpointId, Fate)>::new(), None);
    loop {
        // Only a change of relay makes a second outlet, and the first goes with its last link.
        let is_spent = |old: &mut Arc<Outlet>| old.relay != relay && Arc::strong_count(old) == 1;
        for outlet in outlets.extract_if(.., is_spent) {
            tokio::spawn(worker::close(outlet.endpoint.clone()));
        }
        let dial = tokio::select! {
            dial = queue.recv() => dial,
            Some(()) = carriers.reap() => continue,
        };
        let Some((ticket, pump)) = dial else { break };
        relay = ticket.relay().cloned();
        let Some(outlet) = outlet(&mut outlets, &key, &relay).await else {
            pump.fate.end(Ending::Unreachable);
            continue;
        };
        open.retain(|(_, fate)| fate.ending().is_none());
        let older = open.iter().filter(|(host, _)| *host == ticket.host);
        let older = older.map(|(_, fate)| fate.clone()).collect();
        open.push((ticket.host, pump.fate.clone()));
        carriers.carry(pump.fate.clone(), call(outlet, ticket, pump, older));
    }
    carriers.stop(outlets.iter().map(|outlet| outlet.endpoint.clone())).await;
}

async fn outlet(
    outlets: &mut Vec<Arc<Outlet>>,
    key: &SecretKey,
    relay: &Option<RelayUrl>,
) -> Option<Arc<Outlet>> {
    if !outlets.iter().any(|outlet| outlet.relay == *relay) {
        let builder = endpoint::builder(key.clone(), endpoint::only(relay.as_ref()), &[]);
        let endpoint = builder.bind().await.ok()?;
        outlets.push(Arc::new(Outlet { relay: relay.clone(), endpoint }));
    }
    outlets.iter().find(|outlet| outlet.relay == *relay).cloned()
}

async fn call(outlet: Arc<Outlet>, ticket: Ticket, pump: Pump, older: Vec<Fate>) {
    let give_up = async {
        sleep(STALE).await;
        // While a connection to a host is open, iroh tries only that one's path, dead or not.
        older.iter().for_each(|fate| fate.end(Ending::Lost));
        sleep(PATIENCE - STALE).await;
    };
    let answer = tokio::select! {
        answer = knock(&outlet.endpoint, &ticket) => answer,
        why = pump.fate.ended() => Err(why),
        () = give_up => Err(Ending::Unreachable),
    };
    match answer {
        Ok(wire) => pump.run(wire).await,
        Err(why) => pump.fate.end(why),
    }
}

/// Tries until someone answers. Only the first attempt to get through shows the secret, so the
/// host sees one link.
async fn knock(endpoint: &Endpoint, ticket: &Ticket) -> Result<Wire, Ending> {
    let (mut attempts, mut knocks) = (JoinSet::new(), interval(KNOCK));
    let connection = loop {
        tokio::select! {
            _ = knocks.tick() => {
                let (endpoint, host) = (endpoint.clone(), ticket.endpoint());
                attempts.spawn(async move { endpoint.connect(host, ALPN).await });
            }
            Some(Ok(attempt)) = attempts.join_next() => match attempt {
                Ok(connection) => break connection,
                Err(error) if is_another_key(&error) => return Err(Ending::WrongTicket),
                Err(_) => {}
            },
        }
    };
    let (mut send, receive) = connection.open_bi().await.map_err(|_| Ending::Unreachable)?;
    send.write_all(&ticket.secret.0).await.map_err(|_| Ending::Unreachable)?;
    Ok(Wire { connection, send, receive })
}

/// Whether someone answered at that address, but not with the ticket's key.
fn is_another_key(error: &ConnectError) -> bool {
    match error {
        ConnectError::Connecting {
            source: ConnectingError::ConnectionError { source, .. },
            ..
        }
        | ConnectError::Connection { source, .. } => {
            matches!(source, ConnectionError::TransportError(_))
        }
        _ => false,
    }
}
