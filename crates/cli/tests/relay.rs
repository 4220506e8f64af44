//! Play through the real `iroh-relay`, started on loopback. `./test` installs it.

use std::{
    fs,
    io::{BufRead, BufReader, Lines, Write},
    net::{SocketAddr, TcpListener, TcpStream, UdpSocket},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use oddshift_kit::link::{Bytes, Lane, Link};
use oddshift_net::{Dialler, Identity, Listener, LobbyKey, Reach, RelayUrl, Ticket};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

/// A process that does not outlive its test.
struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// `oddshift-cli` with no UDP socket, and so with no direct path to anyone.
    fn hidden(home: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oddshift-cli"));
        Self::start(
            command.args(arguments).env("ODDSHIFT_RELAY_ONLY", "1").env("ODDSHIFT_HOME", home),
        )
    }

    fn line(&mut self) -> String {
        self.lines.next().expect("the process has ended").unwrap()
    }

    fn answer(&mut self) -> Value {
        let answer: Value = serde_json::from_str(&self.line()).unwrap();
        assert_eq!(answer["ok"], true, "{answer}");
        answer
    }

    fn ask(&mut self, line: Value) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        self.answer()
    }

    fn crowbar(&mut self) -> Value {
        let seen = self.ask(json!({"do": "look"}));
        let mut things = seen["things"].as_array().unwrap().iter();
        things.find(|thing| thing["tags"] == json!(["crowbar"])).unwrap().clone()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct Relay {
    url: RelayUrl,
    _process: Process,
    folder: TempDir,
}

impl Relay {
    fn start() -> Self {
        let program = std::env::var_os("IROH_RELAY")
            .expect("run ./test, or set IROH_RELAY to the path of the iroh-relay program");
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let folder = tempdir().unwrap();
        let config = folder.path().join("relay.toml");
        fs::write(&config, format!("http_bind_addr = \"{address}\"\nenable_metrics = false\n"))
            .unwrap();
        let process = Process::start(Command::new(program).arg("--config-path").arg(config));
        soon(|| TcpStream::connect(address).ok());
        Self { url: format!("http://{address}").parse().unwrap(), _process: process, folder }
    }

    fn reach(&self) -> Reach {
        Reach::Online { relay: Some(self.url.clone()) }
    }

    fn listen(&self, port: u16, key: Option<&LobbyKey>) -> Listener {
        Listener::bind(Some(SocketAddr::from(([127, 0, 0, 1], port))), &self.reach(), key).unwrap()
    }
}

#[track_caller]
fn soon<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(15) {
        match look() {
            Some(found) => return found,
            None => sleep(Duration::from_millis(10)),
        }
    }
    panic!("it never happened")
}

#[track_caller]
fn assert_carries([near, far]: &mut [Box<dyn Link>; 2]) {
    near.send(Lane::Reliable, Bytes::from("hello"));
    assert_eq!(soon(|| far.receive().pop()), "hello");
}

#[track_caller]
fn connect(dialler: &Dialler, ticket: &Ticket, listener: &mut Listener) -> [Box<dyn Link>; 2] {
    let mut ends = [dialler.dial(ticket), soon(|| listener.accept())];
    assert_carries(&mut ends);
    ends
}

#[test]
fn processes_with_no_direct_path_play_through_the_relay() {
    let relay = Relay::start();
    let home = relay.folder.path();
    let mut host = Process::hidden(home, &["serve", "--relay", relay.url.as_str()]);
    let ticket = host.line();
    let [mut ada, mut bo] = ["ada", "bo"].map(|name| {
        let mut player = Process::hidden(home, &["drive", &ticket, "--name", name]);
        player.answer();
        player
    });

    let crowbar = ada.crowbar()["id"].clone();
    ada.ask(json!({"do": "goto", "id": crowbar}));
    ada.ask(json!({"do": "press", "id": crowbar}));
    soon(|| (bo.crowbar()["holder"] == "ada").then_some(()));
    for player in [&mut ada, &mut bo] {
        soon(|| (player.ask(json!({"do": "look"}))["me"]["path"] == "relayed").then_some(()));
    }
}

#[test]
fn a_lobby_whose_port_is_taken_takes_another_and_its_old_ticket_works() {
    let relay = Relay::start();
    let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let first = relay.listen(address.port(), None);
    let (ticket, key) = (first.ticket(), first.key());
    drop(first);

    let _squatter = UdpSocket::bind(address).unwrap();
    let mut second = relay.listen(0, Some(&key));
    assert_ne!(second.ticket(), ticket);
    connect(&Dialler::new(Identity::throwaway()), &ticket, &mut second);
}

#[test]
fn a_lobby_returns_to_its_saved_relay_unless_that_has_gone() {
    let (old, new) = (Relay::start(), Relay::start());
    let key = old.listen(0, None).key();
    assert_eq!(new.listen(0, Some(&key)).ticket().alike("").1, old.reach());
    drop(old);
    assert_eq!(new.listen(0, Some(&key)).ticket().alike("").1, new.reach());
}

#[test]
fn a_dialler_reaches_a_second_relay_and_keeps_its_link_on_the_first() {
    let (relays, dialler) = ([Relay::start(), Relay::start()], Dialler::new(Identity::throwaway()));
    let [mut one, mut other] = relays.each_ref().map(|relay| relay.listen(0, None));
    let mut first = connect(&dialler, &one.ticket(), &mut one);
    let second = connect(&dialler, &other.ticket(), &mut other);
    assert_carries(&mut first);
    assert_eq!([first[1].peer(), second[1].peer()], [dialler.key(); 2]);
}
