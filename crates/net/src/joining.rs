//! Dials the host that a ticket names.

use iroh::endpoint::{
    ConnectError, ConnectingError, Connection, ConnectionError, RecvStream, SendStream,
};
use oddshift_kit::link::{Ending, Link};

use crate::{
    Ticket,
    endpoint::{self, ALPN, Worker},
    quic_link,
};

/// How long a host may take to answer.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(6);

/// Returns at once. If the host cannot be reached or refuses, the link ends and says why.
pub fn join(ticket: &Ticket) -> Box<dyn Link> {
    let ((mut link, pump), ticket) = (quic_link::pair(), ticket.clone());
    link.worker = Some(Worker::spawn(async move {
        let Ok(endpoint) = endpoint::bind(None).await else {
            return pump.fail(Ending::Unreachable);
        };
        let dialled = tokio::select! {
            why = pump.ended() => Err(why),
            dialled = tokio::time::timeout(PATIENCE, dial(&endpoint, &ticket)) => dialled.unwrap_or(Err(Ending::Unreachable)),
        };
        match dialled {
            Ok((connection, send, receive)) => pump.run(connection, send, receive).await,
            Err(why) => pump.fail(why),
        }
        endpoint::close(endpoint).await;
    }));
    Box::new(link)
}

async fn dial(
    endpoint: &iroh::Endpoint,
    ticket: &Ticket,
) -> Result<(Connection, SendStream, RecvStream), Ending> {
    let connection =
        endpoint.connect(ticket.endpoint(), ALPN).await.map_err(|error| match error {
            // Someone answers at that address, but not with the ticket's key.
            ConnectError::Connecting {
                source: ConnectingError::ConnectionError { source, .. },
                ..
            }
            | ConnectError::Connection { source, .. }
                if matches!(source, ConnectionError::TransportError(_)) =>
            {
                Ending::WrongTicket
            }
            _ => Ending::Unreachable,
        })?;
    let (mut send, receive) = connection.open_bi().await.map_err(|_| Ending::Unreachable)?;
    send.write_all(&ticket.secret).await.map_err(|_| Ending::Unreachable)?;
    Ok((connection, send, receive))
}
