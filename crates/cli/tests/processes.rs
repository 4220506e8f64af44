//! The real program, as separate processes that talk over loopback.

#[path = "processes/printing.rs"]
mod printing;

use std::{
    fs,
    io::{BufRead, BufReader, Lines, Write},
    net::UdpSocket,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

fn cli(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddshift-cli"));
    command.args(arguments).env("ODDSHIFT_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/home"));
    command
}

/// A process whose lines can be read, and which does not outlive its test.
struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(arguments: &[&str]) -> Self {
        let mut child =
            cli(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// A host, and its ticket.
    fn host(arguments: &[&str]) -> (Self, String) {
        let mut host = Self::start(&[&["serve", "--bind", "127.0.0.1:0"], arguments].concat());
        let ticket = host.lines.next().unwrap().unwrap();
        (host, ticket)
    }

    fn player(ticket: &str, name: &str) -> Self {
        let mut player = Self::start(&["drive", ticket, "--name", name]);
        assert_eq!(player.answer(), json!({"ok": true}));
        player
    }

    fn answer(&mut self) -> Value {
        serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap()
    }

    fn ask(&mut self, line: &Value) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        let answer = self.answer();
        assert_eq!(answer["ok"], true, "{line}: {answer}");
        answer
    }

    fn sees(&mut self, tag: &str) -> Value {
        let seen = self.ask(&json!({"do": "look"}));
        seen["things"]
            .as_array()
            .unwrap()
            .iter()
            .find(|thing| thing["tags"] == json!([tag]))
            .unwrap()
            .clone()
    }

    fn takes(&mut self, tag: &str, own_name: &str) {
        let id = self.sees(tag)["id"].clone();
        self.ask(&json!({"do": "goto", "id": id}));
        self.ask(&json!({"do": "press", "id": id}));
        self.waits_to_see(tag, "holder", own_name);
    }

    #[cfg(unix)]
    fn terminate(&mut self) {
        Command::new("kill").args(["-TERM", &self.child.id().to_string()]).status().unwrap();
        assert!(self.child.wait().unwrap().success());
    }

    fn waits_to_see(&mut self, tag: &str, field: &str, value: &str) {
        assert!(
            (0..1800).any(|_| self.sees(tag)[field] == value),
            "the {tag}'s {field} never was {value}"
        );
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[track_caller]
fn assert_fails_in_one_line(arguments: &[&str], status: i32, cause: &str) {
    let output = cli(arguments).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.lines().count() == 1 && said.contains(cause), "{said}");
    assert_eq!(output.status.code(), Some(status));
}

#[cfg(unix)]
#[test]
fn a_host_and_two_clients_play_together_and_the_host_stops_cleanly() {
    let folder = tempfile::tempdir().unwrap();
    let [log, ticket_file] =
        ["log", "ticket"].map(|name| folder.path().join(name).display().to_string());
    let (mut host, ticket) = Running::host(&["--log", &log, "--ticket-file", &ticket_file]);
    assert_eq!(fs::read_to_string(&ticket_file).unwrap().trim(), ticket);
    let (mut ada, mut bo) = (Running::player(&ticket, "ada"), Running::player(&ticket, "bo"));

    ada.takes("crowbar", "ada");
    bo.waits_to_see("crowbar", "holder", "ada");

    drop(ada.child.stdin.take());
    assert!(ada.child.wait().unwrap().success());
    bo.waits_to_see("crowbar", "item", "world");

    host.terminate();
    assert!(bo.answer()["why"].as_str().unwrap().contains("closed the lobby"));

    let log = fs::read_to_string(log).unwrap();
    let events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let players = events.filter(|event| event["event"] == "player" && event["t"].is_f64());
    let comings: Vec<_> = players
        .map(|event| format!("{} {}", event["by"], event["state"]).replace('"', ""))
        .collect();
    assert_eq!(comings, ["ada joined", "bo joined", "ada left"]);
}

#[cfg(unix)]
#[test]
fn a_stopped_or_killed_host_resumes_under_its_old_ticket_and_its_players_come_back_by_themselves() {
    let folder = tempfile::tempdir().unwrap();
    let save = ["--save", folder.path().to_str().unwrap()];
    let (mut host, ticket) = Running::host(&save);
    let mut cy = Running::player(&ticket, "cy");
    cy.takes("crowbar", "cy");

    host.terminate();
    for _ in 0..2 {
        let (_killed_when_dropped, same) = Running::host(&save);
        assert_eq!(same, ticket);
        // Only a host that is back, and that knows who holds the crowbar, can swap it.
        cy.ask(&json!({"do": "wait", "seconds": 4}));
        let swapped = if cy.sees("crowbar")["item"] == "held" { "inventory" } else { "held" };
        cy.ask(&json!({"do": "slot", "n": 1}));
        cy.waits_to_see("crowbar", "item", swapped);
    }
}

#[test]
fn a_host_killed_at_50_random_moments_loses_at_most_five_seconds_each_time() {
    let five_kills = |seed: u64| {
        let (folder, mut dice) =
            (tempfile::tempdir().unwrap(), oddshift_kit::dice::dice(seed, "kills"));
        let (save, log) = (folder.path().join("save"), folder.path().join("log"));
        for _ in 0..5 {
            let (host, _) = Running::host(&[
                "--shift",
                "reactor",
                "--bots",
                "2",
                "--players",
                "2",
                "--save",
                save.to_str().unwrap(),
                "--log",
                log.to_str().unwrap(),
            ]);
            std::thread::sleep(std::time::Duration::from_millis(rand::RngExt::random_range(
                &mut dice,
                100..9000,
            )));
            drop(host);

            // A copy, since a lock taken here could pass to a process that another thread is starting.
            let copy = tempfile::tempdir().unwrap();
            for file in fs::read_dir(&save).unwrap().flatten() {
                fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
            }
            let found = oddshift_game::saves::SaveFolder::open(copy.path())
                .unwrap()
                .read()
                .unwrap()
                .unwrap();
            let saved_at =
                serde_json::to_value(&found.save.game).unwrap()["tick"].as_f64().unwrap() / 60.0;
            let logged = fs::read_to_string(&log).unwrap();
            let last =
                logged.lines().rev().find_map(|line| serde_json::from_str::<Value>(line).ok());
            let lost = last.map_or(0.0, |event| event["t"].as_f64().unwrap()) - saved_at;
            assert!(found.warning.is_none() && lost <= 5.0, "lost {lost} s");
        }
    };
    std::thread::scope(|scope| (0..10).for_each(|seed| _ = scope.spawn(move || five_kills(seed))));
}

#[cfg(unix)]
#[test]
fn a_host_that_stops_in_an_unsaved_shift_hands_it_to_a_player_and_so_does_that_player() {
    let (mut host, ticket) = Running::host(&["--shift", "reactor"]);
    let mut players = ["di", "ed"].map(|name| Running::player(&ticket, name));
    players[1].takes("crowbar", "ed");

    host.terminate();
    let mut new_ticket = |player: &mut Running| {
        let mut looks = std::iter::repeat_with(|| player.ask(&json!({"do": "look"})));
        looks.find(|seen| seen["ticket"] != *ticket).unwrap()
    };
    let seen = players.each_mut().map(&mut new_ticket);
    assert!(seen[0]["ticket"] == seen[1]["ticket"] && seen[0]["hosting"] != seen[1]["hosting"]);
    assert_eq!(
        (&seen[0]["level"], &players[0].sees("crowbar")["holder"]),
        (&json!("reactor"), &json!("ed"))
    );

    players.rotate_left(usize::from(seen[1]["hosting"] == true));
    let [second_host, last] = &mut players;
    drop(second_host.child.stdin.take());
    assert!(second_host.child.wait().unwrap().success());
    assert!((0..600).any(|_| last.ask(&json!({"do": "look"}))["hosting"] == true));
}

#[test]
fn from_its_console_a_host_removes_a_player_locks_the_lobby_and_renews_the_ticket() {
    let (mut host, ticket) = Running::host(&["--console"]);
    let mut order = |line: &str| {
        writeln!(host.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        host.lines.next().unwrap().unwrap()
    };
    let mut flo = Running::player(&ticket, "flo");
    assert_eq!([order("players"), order("remove flo")], ["flo", "Done."]);
    assert!(flo.answer()["why"].as_str().unwrap().contains("removed you"));

    order("lock");
    assert_fails_in_one_line(&["bot", &ticket], 1, "locked the lobby");
    order("unlock");
    let renewed = order("renew");
    assert_fails_in_one_line(&["bot", &ticket], 1, "not for this lobby");
    assert!(cli(&["bot", &renewed, "--seconds", "0"]).status().unwrap().success());
}

#[test]
fn bots_join_over_the_network_and_start_the_shift() {
    let (_host, ticket) = Running::host(&["--shift", "reactor", "--players", "3"]);
    let mut ada = Running::player(&ticket, "ada");
    assert_eq!(ada.ask(&json!({"do": "look"}))["level"], "office");
    assert!(cli(&["bot", &ticket, "--count", "2", "--seconds", "1"]).status().unwrap().success());
    assert_eq!(ada.ask(&json!({"do": "look"}))["level"], "reactor");
}

#[test]
fn a_wrong_ticket_gives_its_cause() {
    let (_host, ticket) = Running::host(&[]);
    assert_fails_in_one_line(&["bot", "hello"], 1, "not a ticket");
    assert_fails_in_one_line(&["drive", &ticket[..60], "--name", "ada"], 1, "cut short");
}

#[test]
fn a_host_that_has_gone_is_unreachable_and_its_ticket_is_wrong_for_the_next_on_its_port() {
    let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let serve = || Running::start(&["serve", "--bind", &address]);
    let ticket = serve().lines.next().unwrap().unwrap();
    assert_fails_in_one_line(&["bot", &ticket], 1, "unreachable");

    let mut next = serve();
    next.lines.next();
    assert_fails_in_one_line(&["bot", &ticket], 1, "not for this lobby");
}

#[test]
fn a_port_in_use_gives_its_cause() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    assert_fails_in_one_line(
        &["serve", "--bind", &taken.local_addr().unwrap().to_string()],
        1,
        "is in use",
    );
}

#[test]
fn a_full_lobby_gives_its_cause() {
    let (_host, ticket) = Running::host(&["--bots", "8"]);
    assert_fails_in_one_line(&["drive", &ticket, "--name", "ada"], 1, "lobby is full");
}

#[test]
fn another_version_gives_its_cause() {
    use oddshift_kit::{
        Client,
        client::{Introduction, Status},
    };
    let (_host, ticket) = Running::host(&[]);
    let dialler = oddshift_net::Dialler::new(oddshift_net::Identity::throwaway());
    let old = Introduction { version: "0.0.1".into(), ..Introduction::person("ada") };
    let client = Client::new(
        oddshift_game::load_content(None).unwrap(),
        dialler.dial(&ticket.parse().unwrap()),
        old,
    );
    while client.status() == Status::Joining {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(
        matches!(client.status(), Status::Ended(why) if why.to_string().contains("another version"))
    );
}

#[cfg(unix)]
#[test]
fn a_photo_reaches_another_player_byte_for_byte_and_outlasts_its_taker_and_its_host() {
    let folder = tempfile::tempdir().unwrap();
    let [save, log, taken, copy] = ["save", "log", "a.jpg", "b.jpg"]
        .map(|name| folder.path().join(name).display().to_string());
    let noise: Vec<u8> = (0..320 * 300u32).map(|at| (at.wrapping_mul(at) % 251) as u8).collect();
    let encoder = jpeg_encoder::Encoder::new_file(&taken, 70).unwrap();
    encoder.encode(&noise, 320, 300, jpeg_encoder::ColorType::Luma).unwrap();
    let arguments = ["--save", &save, "--log", &log];
    let (mut host, ticket) = Running::host(&arguments);

    let mut ada = Running::player(&ticket, "ada");
    let board = ada.sees("board")["id"].clone();
    ada.ask(&json!({"do": "goto", "id": board}));
    let photo = ada.ask(&json!({"do": "photo", "file": taken}))["id"].clone();
    ada.ask(&json!({"do": "pin", "id": board}));
    drop(ada.child.stdin.take());
    assert!(ada.child.wait().unwrap().success());

    let assert_is_on_the_board = |ticket: &str| {
        let mut bo = Running::player(ticket, "bo");
        assert!((0..1800).any(|_| bo.sees("photo")["photo"]["picture"] == "here"));
        assert_eq!(bo.sees("photo")["photo"]["on"], board);
        bo.ask(&json!({"do": "save_photo", "id": photo, "file": copy}));
        assert!(fs::read(&copy).unwrap() == fs::read(&taken).unwrap());
        fs::remove_file(&copy).unwrap();
    };
    assert_is_on_the_board(&ticket);
    host.terminate();
    let (_host, ticket) = Running::host(&arguments);
    assert_is_on_the_board(&ticket);

    let bytes = fs::metadata(&taken).unwrap().len();
    for state in ["taken", "pinned"] {
        let event =
            format!(r#""photo","thing":{photo},"by":"ada","bytes":{bytes},"state":"{state}""#);
        assert!(fs::read_to_string(&log).unwrap().contains(&event), "{event}");
    }
}
