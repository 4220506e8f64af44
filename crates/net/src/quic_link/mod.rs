//! Carries a link's lanes over one QUIC connection: a stream of sized messages, datagrams, and for
//! the bulk lane a stream each way that yields to both. A datagram's first byte says whether it is
//! the hotline's.
//!
//! The reason for closing is the stream's last message, so it is resent if lost and overtakes
//! nothing. QUIC's own closing packet, which is sent only once, repeats it.

mod queue;
mod streams;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use iroh::endpoint::{Connection, ConnectionError, RecvStream, SendStream};
use oddshift_kit::link::{
    Bytes, Ending, HOTLINE_BACKLOG, Hotline, Lane, Link, Path, PeerKey, Route,
};
use tokio::sync::{mpsc, watch};

use self::{
    queue::queue,
    streams::{decode, encode, read, write, write_bulk},
};

/// How long a closed link goes on trying to deliver its last messages and its reason.
const LINGER: Duration = Duration::from_secs(3);

/// More than the largest snapshot takes.
const UNSENT_DATAGRAMS: usize = 256;

const UNRELIABLE: u8 = 0;
const HOTLINE: u8 = 1;

/// How a link ended, if it has. Both of its ends share this.
#[derive(Clone, Default)]
pub(crate) struct Fate(watch::Sender<Option<Ending>>);

impl Fate {
    /// The first ending is the one that counts.
    pub fn end(&self, why: Ending) {
        self.0.send_modify(|ending| _ = ending.get_or_insert(why));
    }

    pub fn ending(&self) -> Option<Ending> {
        self.0.borrow().clone()
    }

    pub async fn ended(&self) -> Ending {
        let mut ending = self.0.subscribe();
        let why = ending.wait_for(Option::is_some).await;
        why.ok().and_then(|why| why.clone()).unwrap_or(Ending::Lost)
    }
}

/// The game's end. It never blocks.
pub(crate) struct QuicLink {
    peer: PeerKey,
    reliable: queue::Sender,
    bulk: queue::Sender,
    unreliable: mpsc::Sender<Bytes>,
    arrived: queue::Receiver,
    fate: Fate,
    connection: watch::Receiver<Option<Connection>>,
    datagrams: Arc<Datagrams>,
}

/// The hotline: it sends from any thread, and holds what has come.
struct Datagrams {
    hot: Mutex<mpsc::Receiver<Bytes>>,
    fate: Fate,
    connection: watch::Receiver<Option<Connection>>,
}

/// The network's end. Dropping it ends the link and the connection.
pub(crate) struct Pump {
    reliable: queue::Receiver,
    bulk: queue::Receiver,
    unreliable: mpsc::Receiver<Bytes>,
    arrived: queue::Sender,
    largest: usize,
    hot: mpsc::Sender<Bytes>,
    pub fate: Fate,
    connection: watch::Sender<Option<Connection>>,
}

/// A connection, and the stream that it begins with.
pub(crate) struct Wire {
    pub connection: Connection,
    pub send: SendStream,
    pub receive: RecvStream,
}

/// `largest` is the most bytes that `peer` may send in one message.
pub(crate) fn pair(peer: iroh::EndpointId, largest: usize) -> (QuicLink, Pump) {
    let [out, bulk, into] = [(); 3].map(|()| queue());
    let (fate, (shared, connection)) = (Fate::default(), watch::channel(None));
    let (hot, unreliable) = (mpsc::channel(HOTLINE_BACKLOG), mpsc::channel(UNSENT_DATAGRAMS));
    let datagrams = Arc::new(Datagrams {
        hot: hot.1.into(),
        fate: fate.clone(),
        connection: connection.clone(),
    });
    let pump = Pump {
        hot: hot.0,
        reliable: out.1,
        bulk: bulk.1,
        unreliable: unreliable.1,
        arrived: into.0,
        largest,
        fate: fate.clone(),
        connection: shared,
    };
    let peer = PeerKey(*peer.as_bytes());
    (
        QuicLink {
            peer,
            reliable: out.0,
            bulk: bulk.0,
            unreliable: unreliable.0,
            arrived: into.1,
            fate,
            connection,
            datagrams,
        },
        pump,
    )
}

/// These may be lost, so one that cannot be sent is no error.
fn send_datagram(connection: &Connection, kind: u8, message: &[u8]) {
    _ = connection.send_datagram([&[kind], message].concat().into());
}

impl Hotline for Datagrams {
    fn send(&self, message: Bytes) {
        let connection = self.connection.borrow().clone();
        if let Some(connection) = connection.filter(|_| self.fate.ending().is_none()) {
            send_datagram(&connection, HOTLINE, &message);
        }
    }

    fn receive(&self) -> Vec<Bytes> {
        let Ok(mut hot) = self.hot.lock() else { return Vec::new() };
        std::iter::from_fn(|| hot.try_recv().ok()).take(HOTLINE_BACKLOG).collect()
    }
}

impl Link for QuicLink {
    fn send(&mut self, lane: Lane, message: Bytes) {
        match lane {
            _ if self.ended().is_some() => {}
            Lane::Reliable | Lane::Bulk => {
                let queue = if lane == Lane::Bulk { &self.bulk } else { &self.reliable };
                // A peer that lets so much pile up has stopped reading.
                if !queue.offer(message) {
                    self.close(Ending::Lost);
                }
            }
            // By way of the pump, so that it shares a packet with what the stream has just been given.
            Lane::Unreliable => _ = self.unreliable.try_send(message),
        }
    }

    fn receive(&mut self) -> Vec<Bytes> {
        std::iter::from_fn(|| self.arrived.take()).take(queue::MAX_MESSAGES).collect()
    }

    fn close(&mut self, why: Ending) {
        self.fate.end(why);
    }

    fn ended(&self) -> Option<Ending> {
        self.fate.ending()
    }

    fn hotline(&self) -> Arc<dyn Hotline> {
        self.datagrams.clone()
    }

    fn peer(&self) -> PeerKey {
        self.peer
    }

    fn route(&self) -> Route {
        let connection = self.connection.borrow();
        let paths = connection.as_ref().map(Connection::paths);
        // Until iroh has chosen a path, a direct one is the likeliest to be in use.
        let used = paths.iter().flatten().max_by_key(|path| (path.is_selected(), path.is_ip()));
        let is_relayed = used.as_ref().is_some_and(|path| path.is_relay());
        Route {
            path: if is_relayed { Path::Relayed } else { Path::Direct },
            round_trip_ms: used.map_or(0, |path| path.rtt().as_millis().min(u16::MAX.into()) as _),
        }
    }
}

impl Drop for QuicLink {
    fn drop(&mut self) {
        self.close(Ending::Lost);
    }
}

impl Pump {
    /// Moves messages until the link has ended and the peer knows why.
    pub async fn run(mut self, Wire { connection, mut send, mut receive }: Wire) {
        self.connection.send_replace(Some(connection.clone()));
        let carry = async {
            let unreliable = async {
                loop {
                    tokio::select! { biased;
                      Some(message) = self.unreliable.recv() => send_datagram(&connection, UNRELIABLE, &message),
                      _ = self.fate.ended() => break,
                    }
                }
            };
            let datagrams = async {
                while let Ok(message) = connection.read_datagram().await {
                    match message.first() {
                        Some(&UNRELIABLE) => _ = self.arrived.offer(message.slice(1..)),
                        Some(&HOTLINE) => _ = self.hot.try_send(message.slice(1..)),
                        _ => {}
                    }
                }
            };
            let bulk = async {
                let mut receive = connection.accept_uni().await.ok()?;
                // This lane has no goodbye.
                let why = read(&mut receive, self.largest, &self.arrived).await?;
                self.fate.end(if why == Ending::TooMuch { why } else { Ending::Garbled });
                Some(())
            };
            tokio::join!(
                write(&mut send, &mut self.reliable, &self.fate),
                write_bulk(&connection, &mut self.bulk, &self.fate),
                unreliable,
                datagrams,
                bulk
            );
            // The connection has closed, but the stream may still hold messages.
            tokio::time::sleep(LINGER).await;
        };
        let give_up = async {
            // A peer that hears nothing concludes `Lost` by itself.
            if self.fate.ended().await != Ending::Lost {
                tokio::time::sleep(LINGER).await;
            }
        };
        let heard = tokio::select! {
            why = read(&mut receive, self.largest, &self.arrived) => why,
            () = carry => None,
            () = give_up => None,
        };
        let why = heard.or_else(|| match connection.close_reason()? {
            ConnectionError::ApplicationClosed(close) => decode(&close.reason),
            _ => None,
        });
        self.fate.end(why.unwrap_or(Ending::Lost));
    }
}

impl Drop for Pump {
    fn drop(&mut self) {
        self.fate.end(Ending::Lost);
        // A connection left with the game's end would keep its port taken.
        if let (Some(connection), Some(why)) =
            (self.connection.send_replace(None), self.fate.ending())
        {
            connection.close(0u8.into(), &encode(&why));
        }
    }
}

#[cfg(test)]
mod tests;
