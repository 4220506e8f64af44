//! Listeners and diallers over real sockets on loopback.

use std::{
    net::{SocketAddr, UdpSocket},
    thread::sleep,
    time::{Duration, Instant},
};

use oddshift_kit::link::{Bytes, Ending, Lane, Link, Path};
use oddshift_net::{Dialler, Identity, ListenError, Listener, LobbyKey, Reach};

fn loopback() -> Option<SocketAddr> {
    "127.0.0.1:0".parse().ok()
}

fn listen(key: Option<&LobbyKey>) -> Listener {
    Listener::bind(loopback(), &Reach::Direct, key).unwrap()
}

fn dialler() -> Dialler {
    Dialler::new(Identity::throwaway())
}

#[track_caller]
fn soon<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(9) {
        match look() {
            Some(found) => return found,
            None => sleep(Duration::from_millis(2)),
        }
    }
    panic!("it never happened")
}

#[track_caller]
fn assert_carries(from: &mut dyn Link, to: &mut dyn Link, lane: Lane) {
    from.send(lane, Bytes::from("hello"));
    assert_eq!(soon(|| to.receive().pop()), "hello");
}

/// The joiner's end and the host's.
#[track_caller]
fn connect(dialler: &Dialler, listener: &mut Listener) -> [Box<dyn Link>; 2] {
    let mut near = dialler.dial(&listener.ticket().to_string().parse().unwrap());
    let mut far = soon(|| listener.accept());
    assert_carries(&mut *far, &mut *near, Lane::Reliable);
    [near, far]
}

#[test]
fn a_link_carries_every_lane_and_knows_its_peer_and_route() {
    let (dialler, mut listener) = (dialler(), listen(None));
    let [mut near, mut far] = connect(&dialler, &mut listener);
    assert_carries(&mut *near, &mut *far, Lane::Reliable);
    assert_carries(&mut *near, &mut *far, Lane::Unreliable);
    assert_carries(&mut *near, &mut *far, Lane::Bulk);
    assert_carries(&mut *far, &mut *near, Lane::Bulk);
    assert_eq!(far.peer(), dialler.key());
    assert_ne!(near.peer(), dialler.key());
    assert_eq!([near.route().path, far.route().path], [Path::Direct; 2]);
}

#[test]
fn renewing_shuts_out_the_old_ticket_and_keeps_those_who_are_in() {
    let (friend, mut listener) = (dialler(), listen(None));
    let ([mut near, mut far], old) = (connect(&friend, &mut listener), listener.ticket());
    listener.renew();
    let latecomer = dialler();
    let refused = latecomer.dial(&old);
    assert_eq!(soon(|| refused.ended()), Ending::WrongTicket);
    assert!(listener.accept().is_none());
    assert_carries(&mut *near, &mut *far, Lane::Reliable);
    connect(&latecomer, &mut listener);

    let (ticket, key) = (listener.ticket(), listener.key());
    drop(listener);
    assert_eq!(listen(Some(&key)).ticket(), ticket);
}

#[test]
fn a_dial_gets_in_as_soon_as_the_host_is_back() {
    let (dialler, mut listener) = (dialler(), listen(None));
    let (_old, ticket, key) = (connect(&dialler, &mut listener), listener.ticket(), listener.key());
    drop(listener);
    let mut near = dialler.dial(&ticket);
    // By now QUIC alone would be waiting over two seconds between resends.
    sleep(Duration::from_millis(2300));
    let (mut listener, back) = (listen(Some(&key)), Instant::now());
    let mut far = soon(|| listener.accept());
    assert!(back.elapsed() < Duration::from_millis(1500), "{:?}", back.elapsed());
    assert_carries(&mut *far, &mut *near, Lane::Reliable);
    sleep(Duration::from_millis(700));
    assert!(listener.accept().is_none(), "several attempts make one link");
}

#[test]
fn one_identity_dials_while_its_old_link_is_open() {
    let (dialler, mut listener) = (dialler(), listen(None));
    let [old, mut old_far] = connect(&dialler, &mut listener);
    let [mut near, mut far] = connect(&dialler, &mut listener);
    assert_eq!(far.peer(), old_far.peer());
    old_far.close(Ending::Full);
    assert_eq!(soon(|| old.ended()), Ending::Full);
    assert_carries(&mut *near, &mut *far, Lane::Reliable);
}

#[test]
fn a_saved_port_that_is_taken_is_named_and_another_can_be_chosen() {
    let taken = UdpSocket::bind(loopback().unwrap()).unwrap().local_addr().unwrap();
    let key = Listener::bind(Some(taken), &Reach::Direct, None).unwrap().key();
    let squatter = UdpSocket::bind(taken).unwrap();
    let refused = Listener::bind(loopback(), &Reach::Direct, Some(&key));
    assert!(matches!(refused, Err(ListenError::PortInUse(port)) if port == taken.port()));

    let free = UdpSocket::bind(loopback().unwrap()).unwrap().local_addr().unwrap();
    let mut moved = Listener::bind(Some(free), &Reach::Direct, Some(&key)).unwrap();
    connect(&dialler(), &mut moved);
    drop(squatter);
}

#[test]
fn another_lobby_on_the_tickets_port_is_told_from_no_lobby() {
    let socket = UdpSocket::bind(loopback().unwrap()).unwrap().local_addr().ok();
    let (dialler, ticket) =
        (dialler(), Listener::bind(socket, &Reach::Direct, None).unwrap().ticket());
    let other = Listener::bind(socket, &Reach::Direct, None).unwrap();
    let link = dialler.dial(&ticket);
    assert_eq!(soon(|| link.ended()), Ending::WrongTicket);

    drop(other);
    let _silent = UdpSocket::bind(socket.unwrap()).unwrap();
    let link = dialler.dial(&ticket);
    assert_eq!(soon(|| link.ended()), Ending::Unreachable);
}

#[test]
fn a_relay_that_never_answers_is_named() {
    let silent = std::net::TcpListener::bind(loopback().unwrap()).unwrap();
    let url = format!("http://{}/", silent.local_addr().unwrap());
    let refused = Listener::bind(loopback(), &Reach::Online { relay: url.parse().ok() }, None);
    assert!(refused.err().unwrap().to_string().contains(&url));
}

#[test]
fn leaving_delivers_the_last_messages_and_then_the_reason() {
    let (dialler, mut listener) = (dialler(), listen(None));
    let [mut near, mut far] = connect(&dialler, &mut listener);
    let last = Bytes::from(vec![7; 200_000]);
    near.send(Lane::Reliable, last.clone());
    near.close(Ending::Left);
    drop((near, dialler));
    assert_eq!(soon(|| far.ended()), Ending::Left);
    assert!(far.receive() == [last]);
}

#[test]
fn a_dozing_listener_holds_what_arrives_until_it_wakes_and_loses_none_of_it() {
    let (dialler, mut listener) = (dialler(), listen(None));
    let [mut near, mut far] = connect(&dialler, &mut listener);
    let (dozer, until) = (listener.dozer(), Instant::now() + Duration::from_millis(1500));
    far.send(Lane::Unreliable, "good night".into());
    let asleep = std::thread::spawn(move || drop(dozer.doze(until)));
    assert_eq!(soon(|| near.receive().pop()), "good night");
    sleep(Duration::from_millis(500));
    near.send(Lane::Unreliable, "good morning".into());
    assert_eq!(soon(|| far.receive().pop()), "good morning");
    assert!(Instant::now() >= until);
    asleep.join().unwrap();
    assert_carries(&mut *far, &mut *near, Lane::Reliable);
}
