//! Takes connections from those who hold the ticket.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
};

use iroh::{
    Endpoint,
    endpoint::{BindError, Incoming},
};
use oddshift_kit::link::{Ending, Link};
use tokio::sync::{mpsc, oneshot};

use crate::{
    Ticket,
    endpoint::{self, SILENCE, Worker},
    quic_link::{self, QuicLink, hang_up},
    ticket::Secret,
};

pub struct Listener {
    ticket: Ticket,
    /// Dropped before `_worker`, which tells that to stop.
    arrivals: mpsc::UnboundedReceiver<QuicLink>,
    _worker: Worker,
}

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error("Port {0} is in use. Close the program that has it, or choose another port.")]
    PortInUse(u16),
    #[error(
        "This machine does not have the address {0}. Choose one of its own, or 0.0.0.0 for all."
    )]
    NotOurs(std::net::IpAddr),
    #[error("Cannot listen for players: {0}.")]
    Other(String),
}

impl Listener {
    /// With no address, it takes any free port on every interface.
    pub fn bind(address: Option<SocketAddr>) -> Result<Self, ListenError> {
        let ((arrive, arrivals), (report, bound)) = (mpsc::unbounded_channel(), oneshot::channel());
        let worker = Worker::spawn(async move {
            let endpoint = match endpoint::bind(address).await {
                Ok(endpoint) => endpoint,
                Err(error) => return drop(report.send(Err(explain(&error, address)))),
            };
            let ticket = ticket(&endpoint);
            let secret = ticket.secret;
            _ = report.send(Ok(ticket));
            while let Some(Some(incoming)) = tokio::select! {
                incoming = endpoint.accept() => Some(incoming),
                () = arrive.closed() => None,
            } {
                tokio::spawn(greet(incoming, secret, arrive.clone()));
            }
            endpoint::close(endpoint).await;
        });
        let ticket =
            bound.blocking_recv().map_err(|error| ListenError::Other(error.to_string()))??;
        Ok(Self { ticket, arrivals, _worker: worker })
    }

    pub fn ticket(&self) -> &Ticket {
        &self.ticket
    }

    /// The next connection that has shown the ticket's secret, if one is waiting.
    pub fn accept(&mut self) -> Option<Box<dyn Link>> {
        Some(Box::new(self.arrivals.try_recv().ok()?))
    }
}

fn ticket(endpoint: &Endpoint) -> Ticket {
    let mut addresses: Vec<_> = endpoint.addr().ip_addrs().copied().collect();
    // A machine with no network still lets a second copy on it join.
    let everywhere =
        endpoint.bound_sockets().into_iter().find(|bound| bound.ip() == Ipv4Addr::UNSPECIFIED);
    addresses.extend(everywhere.map(|bound| SocketAddr::from((Ipv4Addr::LOCALHOST, bound.port()))));
    addresses.sort();
    addresses.dedup();
    Ticket { host: endpoint.id(), secret: rand::random(), addresses }
}

fn explain(error: &BindError, address: Option<SocketAddr>) -> ListenError {
    match (error, address) {
        (BindError::Sockets { source, .. }, Some(address)) => match source.kind() {
            io::ErrorKind::AddrInUse => ListenError::PortInUse(address.port()),
            io::ErrorKind::AddrNotAvailable => ListenError::NotOurs(address.ip()),
            _ => ListenError::Other(source.to_string()),
        },
        _ => ListenError::Other(error.to_string()),
    }
}

async fn greet(
    incoming: Incoming,
    secret: Secret,
    arrive: mpsc::UnboundedSender<QuicLink>,
) -> Option<()> {
    let shown = async {
        let connection = incoming.await.ok()?;
        let (send, mut receive) = connection.accept_bi().await.ok()?;
        let mut shown = Secret::default();
        receive.read_exact(&mut shown).await.ok()?;
        Some((connection, send, receive, shown))
    };
    let (connection, send, receive, shown) = tokio::time::timeout(SILENCE, shown).await.ok()??;
    // Hashes compare in constant time.
    if blake3::hash(&shown) != blake3::hash(&secret) {
        hang_up(&connection, &Ending::WrongTicket);
        return None;
    }
    let (link, pump) = quic_link::pair();
    arrive.send(link).ok()?;
    pump.run(connection, send, receive).await;
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_and_key_without_the_secret_let_nobody_in() {
        let mut listener = Listener::bind("127.0.0.1:0".parse().ok()).unwrap();
        let link = crate::join(&Ticket { secret: [0; 16], ..listener.ticket().clone() });
        while link.ended().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert_eq!(link.ended(), Some(Ending::WrongTicket));
        assert!(listener.accept().is_none());
    }
}
