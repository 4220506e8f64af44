//! Lets in those who show the ticket's secret, and bounds those who have yet to.

use std::{collections::VecDeque, time::Duration};

use iroh::{Endpoint, endpoint::Incoming};
use oddshift_kit::link::{Ending, MAX_REQUEST_BYTES};
use tokio::{
    sync::{mpsc, watch},
    task::{AbortHandle, JoinSet},
    time::timeout,
};

use crate::{
    quic_link::{self, QuicLink, Wire},
    ticket::Secret,
    worker::Carriers,
};

/// Connections that may be waiting to show the secret, or being told that theirs is wrong.
const STRANGERS: usize = 64;
/// How long each of them may take.
const PATIENCE: Duration = Duration::from_secs(6);

/// Runs until `arrive` has no receiver.
pub(crate) async fn keep(
    endpoint: Endpoint,
    secret: watch::Receiver<Secret>,
    arrive: mpsc::Sender<QuicLink>,
) {
    let (mut carriers, mut greetings) = (Carriers::default(), JoinSet::new());
    let mut strangers = VecDeque::<AbortHandle>::new();
    loop {
        tokio::select! {
            Some(incoming) = endpoint.accept() => {
                strangers.retain(|stranger| !stranger.is_finished());
                // The oldest makes room: refusing the newest would let idlers keep friends out.
                if strangers.len() == STRANGERS && let Some(oldest) = strangers.pop_front() {
                    oldest.abort();
                }
                let greeting = timeout(PATIENCE, greet(incoming, secret.clone()));
                strangers.push_back(greetings.spawn(greeting));
            }
            Some(greeted) = greetings.join_next() => if let Ok(Ok(Some(wire))) = greeted {
                let (link, pump) = quic_link::pair(wire.connection.remote_id(), MAX_REQUEST_BYTES);
                carriers.carry(pump.fate.clone(), pump.run(wire));
                _ = arrive.try_send(link);
            },
            Some(()) = carriers.reap() => {}
            () = arrive.closed() => break,
        }
    }
    drop(greetings);
    carriers.stop([endpoint]).await;
}

async fn greet(incoming: Incoming, secret: watch::Receiver<Secret>) -> Option<Wire> {
    let connection = incoming.await.ok()?;
    let (send, mut receive) = connection.accept_bi().await.ok()?;
    let mut shown = Secret([0; _]);
    receive.read_exact(&mut shown.0).await.ok()?;
    let wire = Wire { connection, send, receive };
    if shown == *secret.borrow() {
        return Some(wire);
    }
    let (link, pump) = quic_link::pair(wire.connection.remote_id(), MAX_REQUEST_BYTES);
    pump.fate.end(Ending::WrongTicket);
    drop(link);
    pump.run(wire).await;
    None
}

#[cfg(test)]
mod tests {
    use iroh::{RelayMode, SecretKey};

    use super::*;
    use crate::{Dialler, Identity, Listener, Reach, endpoint};

    #[tokio::test]
    async fn idle_strangers_are_bounded_and_keep_no_friend_out() {
        let loopback = "127.0.0.1:0".parse().unwrap();
        let mut listener = Listener::bind(Some(loopback), &Reach::Direct, None).unwrap();
        let builder = endpoint::builder(SecretKey::generate(), RelayMode::Disabled, &[loopback]);
        let (stranger, host) = (builder.bind().await.unwrap(), listener.ticket().endpoint());
        let mut idlers = Vec::new();
        for _ in 0..STRANGERS + 5 {
            idlers.push(stranger.connect(host.clone(), endpoint::ALPN).await.unwrap());
        }
        timeout(PATIENCE / 2, idlers[4].closed()).await.expect("the oldest make room");
        assert!(idlers.last().unwrap().close_reason().is_none());
        assert!(listener.accept().is_none());

        let friend = Dialler::new(Identity::throwaway());
        let link = friend.dial(&listener.ticket());
        while listener.accept().is_none() {
            assert_eq!(link.ended(), None);
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}
