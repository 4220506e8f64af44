//! Carries a link's two lanes over one QUIC connection: a stream of sized messages, and datagrams.

use std::sync::{Arc, OnceLock};

use iroh::endpoint::{Connection, ConnectionError, RecvStream, SendStream};
use oddshift_kit::link::{Bytes, Ending, Lane, Link, MAX_MESSAGE_BYTES, Path, PeerKey, Route};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    sync::{mpsc, watch},
};

use crate::endpoint::Worker;

/// Messages that may wait in either direction. A peer that lets more pile up is dropped.
const QUEUE: usize = 1024;
/// What fits a datagram on any path, until the connection says otherwise.
const SMALLEST_DATAGRAM: usize = 1000;

/// The game's end. It never blocks.
pub(crate) struct QuicLink {
    reliable: mpsc::Sender<Bytes>,
    arrived: mpsc::Receiver<Bytes>,
    ending: watch::Sender<Option<Ending>>,
    connection: Arc<OnceLock<Connection>>,
    /// The thread, for a link that has one to itself.
    pub worker: Option<Worker>,
}

/// The network's end.
pub(crate) struct Pump {
    reliable: mpsc::Receiver<Bytes>,
    arrived: mpsc::Sender<Bytes>,
    ending: watch::Sender<Option<Ending>>,
    connection: Arc<OnceLock<Connection>>,
}

pub(crate) fn pair() -> (QuicLink, Pump) {
    let (out, into) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
    let (ending, connection) = (watch::Sender::new(None), Arc::new(OnceLock::new()));
    let pump = Pump {
        reliable: out.1,
        arrived: into.0,
        ending: ending.clone(),
        connection: connection.clone(),
    };
    (QuicLink { reliable: out.0, arrived: into.1, ending, connection, worker: None }, pump)
}

/// The first ending is the one that counts.
fn end(ending: &watch::Sender<Option<Ending>>, why: Ending) {
    ending.send_modify(|ending| _ = ending.get_or_insert(why));
}

/// Ends a connection, with the reason where the peer can read it.
pub(crate) fn hang_up(connection: &Connection, why: &Ending) {
    connection.close(0u8.into(), &postcard::to_stdvec(why).unwrap_or_default());
}

impl Link for QuicLink {
    fn send(&mut self, lane: Lane, message: Bytes) {
        match (lane, self.connection.get()) {
            (Lane::Reliable, _) => {
                if let Err(mpsc::error::TrySendError::Full(_)) = self.reliable.try_send(message) {
                    self.close(Ending::Lost);
                }
            }
            // This lane may lose a message, so one that cannot be sent is no error.
            (Lane::Unreliable, Some(connection)) => _ = connection.send_datagram(message),
            (Lane::Unreliable, None) => {}
        }
    }

    fn receive(&mut self) -> Vec<Bytes> {
        std::iter::from_fn(|| self.arrived.try_recv().ok()).take(QUEUE).collect()
    }

    fn max_unreliable(&self) -> usize {
        self.connection.get().and_then(Connection::max_datagram_size).unwrap_or(SMALLEST_DATAGRAM)
    }

    fn close(&mut self, why: Ending) {
        if let Some(connection) = self.connection.get().filter(|_| self.ended().is_none()) {
            hang_up(connection, &why);
        }
        end(&self.ending, why);
    }

    fn peer(&self) -> PeerKey {
        self.connection
            .get()
            .map(|connection| PeerKey(*connection.remote_id().as_bytes()))
            .unwrap_or_default()
    }

    fn route(&self) -> Route {
        Route { path: Path::Direct, round_trip_ms: 0 }
    }

    fn ended(&self) -> Option<Ending> {
        self.ending.borrow().clone()
    }
}

impl Drop for QuicLink {
    fn drop(&mut self) {
        self.close(Ending::Lost);
    }
}

impl Pump {
    pub fn fail(&self, why: Ending) {
        end(&self.ending, why);
    }

    /// Waits until either side has ended the link.
    pub fn ended(&self) -> impl Future<Output = Ending> + use<> {
        let mut ending = self.ending.subscribe();
        async move {
            ending
                .wait_for(Option::is_some)
                .await
                .ok()
                .and_then(|why| why.clone())
                .unwrap_or(Ending::Lost)
        }
    }

    /// Moves messages until the link ends.
    pub async fn run(
        mut self,
        connection: Connection,
        mut send: SendStream,
        mut receive: RecvStream,
    ) {
        let (ended, arrived) = (self.ended(), self.arrived.clone());
        _ = self.connection.set(connection.clone());
        let write = async {
            while let Some(message) = self.reliable.recv().await {
                send.write_u32(message.len() as u32).await.ok()?;
                send.write_chunk(message).await.ok()?;
            }
            None::<()>
        };
        let read = async {
            loop {
                let size = receive.read_u32().await.ok()? as usize;
                if size > MAX_MESSAGE_BYTES {
                    return Some(Ending::Garbled);
                }
                let mut message = vec![0; size];
                receive.read_exact(&mut message).await.ok()?;
                arrived.send(message.into()).await.ok()?;
            }
        };
        let datagrams = async {
            while let Ok(message) = connection.read_datagram().await {
                _ = arrived.try_send(message);
            }
        };
        let own_reason = tokio::select! {
            why = ended => Some(why),
            why = read => why,
            _ = write => None,
            () = datagrams => None,
        };
        let peer_reason = match connection.close_reason() {
            Some(ConnectionError::ApplicationClosed(close)) => {
                postcard::from_bytes(&close.reason).ok()
            }
            _ => None,
        };
        let why = own_reason.or(peer_reason).unwrap_or(Ending::Lost);
        hang_up(&connection, &why);
        self.fail(why);
    }
}
