//! A link through a forwarder that can lose packets.

use std::{cell::Cell, net::SocketAddr, time::Duration};

use iroh::{Endpoint, EndpointAddr, RelayMode, SecretKey};
use oddshift_kit::link::{Bytes, Ending, Lane, Link};
use tokio::{
    net::UdpSocket,
    time::{sleep, timeout},
};

use super::{QuicLink, Wire, pair};
use crate::endpoint::{self, ALPN};

async fn bind(address: &str) -> Endpoint {
    let sockets = [address.parse().unwrap()];
    let builder = endpoint::builder(SecretKey::generate(), RelayMode::Disabled, &sockets);
    builder.alpns(vec![ALPN.into()]).bind().await.unwrap()
}

/// Passes what `from` receives to `to`, by way of `by`, unless the line is down.
async fn forward(from: &UdpSocket, by: &UdpSocket, to: SocketAddr, is_down: &Cell<bool>) {
    let mut packet = [0; 2048];
    while let Ok(size) = from.recv(&mut packet).await {
        if !is_down.get() {
            _ = by.send_to(&packet[..size], to).await;
        }
    }
}

fn run(wire: Wire) -> QuicLink {
    let (link, pump) = pair(wire.connection.remote_id());
    tokio::spawn(pump.run(wire));
    link
}

#[tokio::test]
async fn a_reason_outlasts_the_loss_of_every_packet_sent_as_the_link_closed() {
    // With an IP version each, the two cannot find a path around the forwarder.
    let Ok(near) = UdpSocket::bind("[::1]:0").await else {
        return eprintln!("Skipped: this machine has no IPv6 loopback.");
    };
    let (far, is_down) = (UdpSocket::bind("127.0.0.1:0").await.unwrap(), Cell::new(false));
    let (joiner, host) = (bind("[::1]:0").await, bind("127.0.0.1:0").await);

    let play = async {
        let address = EndpointAddr::new(host.id()).with_ip_addr(near.local_addr().unwrap());
        let dial = async {
            let connection = joiner.connect(address, ALPN).await.unwrap();
            let (send, receive) = connection.open_bi().await.unwrap();
            let mut link = run(Wire { connection, send, receive });
            link.send(Lane::Reliable, Bytes::from("hello"));
            link
        };
        let answer = async {
            let connection = host.accept().await.unwrap().await.unwrap();
            let (send, receive) = connection.accept_bi().await.unwrap();
            run(Wire { connection, send, receive })
        };
        let (mut guest, mut hosted) = tokio::join!(dial, answer);

        let why = Ending::BadName("as long as a ticket ".repeat(30));
        is_down.set(true);
        hosted.send(Lane::Reliable, Bytes::from("last"));
        hosted.close(why.clone());
        drop(hosted);
        sleep(Duration::from_millis(600)).await;
        assert_eq!(guest.ended(), None);
        is_down.set(false);
        assert_eq!(guest.fate.ended().await, why);
        assert_eq!(guest.receive(), ["last"]);
    };
    tokio::select! {
        played = timeout(Duration::from_secs(9), play) => played.unwrap(),
        () = forward(&near, &far, host.bound_sockets()[0], &is_down) => unreachable!(),
        () = forward(&far, &near, joiner.bound_sockets()[0], &is_down) => unreachable!(),
    }
}
