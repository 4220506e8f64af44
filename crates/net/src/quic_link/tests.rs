//! A link over a line that can delay and lose packets, and with a peer that misbehaves.

use std::{
    cell::Cell,
    collections::VecDeque,
    net::SocketAddr,
    time::{Duration, Instant},
};

use iroh::{
    Endpoint, EndpointAddr, RelayMode, SecretKey,
    endpoint::{QuicTransportConfig, VarInt},
};
use oddshift_kit::{
    dice::dice,
    link::{Bytes, Ending, Lane, Link, MAX_DATAGRAM_BYTES, MAX_REQUEST_BYTES},
};
use rand::RngExt;
use tokio::{
    net::UdpSocket,
    time::{sleep, sleep_until, timeout},
};

use super::{QuicLink, Wire, pair, queue};
use crate::endpoint::{self, ALPN, SILENCE};

#[derive(Default)]
struct Line {
    /// Each way.
    delay: Duration,
    loss: Cell<f64>,
}

impl Line {
    /// Passes what `from` receives to `to`, by way of `by`.
    async fn forward(&self, from: &UdpSocket, by: &UdpSocket, to: SocketAddr) {
        let (mut packet, mut dice) = ([0; 2048], dice(to.is_ipv4().into(), "loss"));
        let mut delayed = VecDeque::<(Instant, Vec<u8>)>::new();
        loop {
            let due = delayed.front().map_or(Instant::now() + SILENCE, |(due, _)| *due);
            tokio::select! {
                Ok(size) = from.recv(&mut packet) => if !dice.random_bool(self.loss.get()) {
                    delayed.push_back((Instant::now() + self.delay, packet[..size].into()));
                },
                () = sleep_until(due.into()) => if let Some((_, packet)) = delayed.pop_front() {
                    _ = by.send_to(&packet, to).await;
                },
            }
        }
    }

    /// Connects a joiner and a host, each with its own `transports`, and gives `play` their wires.
    async fn carry(
        &self,
        transports: [QuicTransportConfig; 2],
        play: impl AsyncFnOnce(Wire, Wire),
    ) {
        // With an IP version each, the two cannot find a path around the line.
        let Ok(near) = UdpSocket::bind("[::1]:0").await else {
            return eprintln!("Skipped: this machine has no IPv6 loopback.");
        };
        let (far, [joiner, host]) = (UdpSocket::bind("127.0.0.1:0").await.unwrap(), transports);
        let (joiner, host) = (bind("[::1]:0", joiner).await, bind("127.0.0.1:0", host).await);
        let address = EndpointAddr::new(host.id()).with_ip_addr(near.local_addr().unwrap());
        let dial = async {
            let connection = joiner.connect(address, ALPN).await.unwrap();
            let (mut send, receive) = connection.open_bi().await.unwrap();
            send.write_all(b"!").await.unwrap();
            Wire { connection, send, receive }
        };
        let answer = async {
            let connection = host.accept().await.unwrap().await.unwrap();
            let (send, mut receive) = connection.accept_bi().await.unwrap();
            receive.read_exact(&mut [0]).await.unwrap();
            Wire { connection, send, receive }
        };
        let played = async {
            let (guest, hosted) = tokio::join!(dial, answer);
            play(guest, hosted).await;
        };
        tokio::select! {
            played = timeout(Duration::from_secs(300), played) => played.unwrap(),
            () = self.forward(&near, &far, host.bound_sockets()[0]) => unreachable!(),
            () = self.forward(&far, &near, joiner.bound_sockets()[0]) => unreachable!(),
        }
    }
}

async fn bind(address: &str, transport: QuicTransportConfig) -> Endpoint {
    let sockets = [address.parse().unwrap()];
    let builder = endpoint::builder(SecretKey::generate(), RelayMode::Disabled, &sockets);
    builder.transport_config(transport).alpns(vec![ALPN.into()]).bind().await.unwrap()
}

fn usual() -> [QuicTransportConfig; 2] {
    [(); 2].map(|()| endpoint::steady_transport().build())
}

fn run(wire: Wire) -> QuicLink {
    let (link, pump) = pair(wire.connection.remote_id(), MAX_REQUEST_BYTES);
    tokio::spawn(pump.run(wire));
    link
}

async fn ending(link: &QuicLink) -> Ending {
    timeout(3 * SILENCE, link.fate.ended()).await.expect("the link stays open")
}

#[tokio::test]
async fn a_reason_outlasts_the_loss_of_every_packet_sent_as_the_link_closed() {
    let line = Line::default();
    let play = async |guest, hosted| {
        let (mut guest, mut hosted) = (run(guest), run(hosted));
        let why = Ending::BadName("as long as a ticket ".repeat(30));
        line.loss.set(1.0);
        hosted.send(Lane::Reliable, Bytes::from("last"));
        hosted.close(why.clone());
        drop(hosted);
        sleep(Duration::from_millis(600)).await;
        assert_eq!(guest.ended(), None);
        line.loss.set(0.0);
        assert_eq!(ending(&guest).await, why);
        assert_eq!(guest.receive(), ["last"]);
    };
    line.carry(usual(), play).await;
}

#[tokio::test]
async fn the_largest_datagram_fits_the_smallest_packet_that_quic_allows() {
    let smallest = || endpoint::steady_transport().mtu_discovery_config(None).build();
    let play = async |guest: Wire, _hosted| {
        assert!(guest.connection.max_datagram_size().unwrap() > MAX_DATAGRAM_BYTES);
    };
    Line::default().carry([smallest(), smallest()], play).await;
}

#[tokio::test]
async fn a_reason_that_would_steer_a_terminal_is_not_passed_on() {
    let play = async |guest, hosted| {
        let (guest, mut hosted) = (run(guest), run(hosted));
        hosted.close(Ending::Moved("\x1b[2J".into()));
        assert_eq!(ending(&guest).await, Ending::Garbled);
    };
    Line::default().carry(usual(), play).await;
}

#[tokio::test]
async fn a_message_past_the_limit_is_refused_by_its_size_alone() {
    let play = async |mut guest: Wire, hosted| {
        let hosted = run(hosted);
        guest.send.write_all(&(MAX_REQUEST_BYTES as u32 + 1).to_be_bytes()).await.unwrap();
        assert_eq!(ending(&hosted).await, Ending::TooMuch);
    };
    Line::default().carry(usual(), play).await;
}

#[tokio::test]
async fn a_peer_that_stops_reading_is_dropped_at_the_limit_of_bytes_or_else_of_time() {
    let backlog = async |messages: usize, is_at_once: bool| {
        let play = async |_deaf: Wire, hosted| {
            let mut hosted = run(hosted);
            (0..messages).for_each(|_| hosted.send(Lane::Reliable, vec![0; 100_000].into()));
            assert_eq!(hosted.ended().is_some(), is_at_once);
            assert_eq!(ending(&hosted).await, Ending::Lost);
        };
        Line::default().carry(usual(), play).await;
    };
    tokio::join!(backlog(100, true), backlog(4, false));
}

#[tokio::test]
async fn a_peer_that_floods_a_busy_game_is_held_at_the_limit() {
    let play = async |guest, hosted| {
        let (mut guest, mut hosted) = (run(guest), run(hosted));
        for _ in 0..60 {
            guest.send(Lane::Reliable, vec![0; MAX_REQUEST_BYTES].into());
            sleep(Duration::from_millis(20)).await;
        }
        let waiting: usize = hosted.receive().iter().map(Bytes::len).sum();
        assert!((1..=queue::MAX_BYTES).contains(&waiting), "{waiting}");
    };
    Line::default().carry(usual(), play).await;
}

#[tokio::test]
async fn a_peer_can_open_no_more_streams_than_the_link_uses() {
    let greedy = endpoint::steady_transport().max_concurrent_uni_streams(VarInt::from_u32(9));
    let play = async |guest: Wire, _hosted| {
        let (soon, _bulk) = (Duration::from_millis(300), guest.connection.open_uni().await);
        assert!(timeout(soon, guest.connection.open_uni()).await.is_err());
        assert!(timeout(soon, guest.connection.open_bi()).await.is_err());
    };
    Line::default().carry([greedy.build(), endpoint::steady_transport().build()], play).await;
}

/// Amid play's 20 datagrams a second, how long each of ten pictures takes, and the longest that a datagram does.
async fn race(transport: QuicTransportConfig, loss: f64) -> String {
    let (line, mut figures) = (Line { delay: Duration::from_millis(75), loss: 0.0.into() }, None);
    let play = async |guest, hosted| {
        let (mut guest, mut hosted, start) = (run(guest), run(hosted), Instant::now());
        let now = || start.elapsed().as_millis() as u32;
        let (mut pictures, mut latest, mut due) = (Vec::new(), 0, Some(10_000));
        line.loss.set(loss);
        for step in 0.. {
            let stamped = |size: usize| Bytes::from(now().to_le_bytes().repeat(size / 4));
            if step % 10 == 0 {
                hosted.send(Lane::Unreliable, stamped(200));
                guest.send(Lane::Unreliable, stamped(40));
            }
            if due.take_if(|due| now() >= *due).is_some() {
                hosted.send(Lane::Bulk, stamped(60 * 1024));
            }
            hosted.receive();
            for message in guest.receive() {
                let took = now() - u32::from_le_bytes(*message.first_chunk().unwrap());
                if message.len() > 200 {
                    pictures.push(took);
                    due = Some(now() + 2000);
                } else {
                    latest = latest.max(took);
                }
            }
            if pictures.len() == 10 {
                break;
            }
            sleep(Duration::from_millis(4)).await;
        }
        pictures.sort();
        figures = Some(format!(
            "picture {} ms, at most {}; datagram at most {latest} ms",
            pictures[5], pictures[9]
        ));
    };
    line.carry([transport.clone(), transport], play).await;
    figures.unwrap_or_default()
}

#[tokio::test]
#[ignore = "a measurement, which takes minutes"]
async fn compare_congestion_windows() {
    let compare = async |loss: f64| {
        let (fixed, cubic) = (endpoint::steady_transport().build(), endpoint::transport().build());
        let (fixed, cubic) = tokio::join!(race(fixed, loss), race(cubic, loss));
        println!("{}% loss\n  fixed: {fixed}\n  Cubic: {cubic}", loss * 100.0);
    };
    tokio::join!(Box::pin(compare(0.0)), Box::pin(compare(0.02)), Box::pin(compare(0.05)));
}
