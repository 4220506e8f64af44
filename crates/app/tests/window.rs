//! The real program: its window on a virtual screen, worked by real key presses, and its failures.
#![cfg(target_os = "linux")]

#[path = "window/photo.rs"]
mod photo;
#[path = "window/settings.rs"]
mod settings;

use std::{
    fs,
    io::{BufRead, BufReader},
    net::UdpSocket,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use oddshift_game::{Lobby, Setup, load_content};
use serde_json::Value;
use tempfile::TempDir;

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Screen {
    _server: Process,
    display: String,
    /// The server keeps its pixels in a file here.
    folder: TempDir,
}

impl Screen {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "320x180x24"])
            .arg("-fbdir")
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .expect("this test needs Xvfb");
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { _server: server, display: format!(":{}", number.trim()), folder }
    }

    /// In RGB, by rows from the top.
    fn pixels(&self) -> Vec<[u8; 3]> {
        let dump = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let (pixels, _) = dump[dump.len() - 320 * 180 * 4..].as_chunks();
        pixels.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    fn oddshift(&self, arguments: &str) -> Command {
        let mut command = oddshift(arguments);
        command.args(["--size", "320x180"]).env("DISPLAY", &self.display);
        command
    }

    fn xdotool(&self, arguments: &str) -> bool {
        let mut command = Command::new("xdotool");
        command.args(arguments.split(' ')).env("DISPLAY", &self.display);
        command.output().expect("this test needs xdotool").status.success()
    }
}

fn oddshift(arguments: &str) -> Command {
    let program = std::env::var_os("CARGO_BIN_EXE_oddshift");
    let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_oddshift").into()));
    command.env("ODDSHIFT_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/home"));
    command.args(arguments.split(' ')).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn wait_until(what: &str, game: &mut Process, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert_eq!(game.0.try_wait().unwrap(), None, "the game ended before {what}");
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(100));
    }
}

/// Whether the log has an event with all of these fields.
fn has_logged(log: &Path, fields: &[(&str, &str)]) -> bool {
    let text = fs::read_to_string(log).unwrap_or_default();
    let mut events = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    events.any(|event| fields.iter().all(|(name, value)| event[name] == *value))
}

#[test]
fn a_player_walks_to_the_practice_valve_and_turns_it() {
    let (screen, folder) = (Screen::start(), tempfile::tempdir().unwrap());
    let log = folder.path().join("log.jsonl");
    let mut command = screen.oddshift("--solo office --quality low --name ada");
    let game = &mut Process(command.arg("--log").arg(&log).spawn().unwrap());
    let logged =
        |event, state| has_logged(&log, &[("event", event), ("state", state), ("by", "ada")]);

    // With no window manager, nothing else gives it the keyboard.
    wait_until("the window opens", game, || {
        screen.xdotool("search --onlyvisible --name Oddshift windowfocus")
    });
    // Keys count only once play has begun. A ping is the harmless way to tell.
    wait_until("it answers a key", game, || {
        screen.xdotool("key q") && has_logged(&log, &[("event", "call"), ("by", "ada")])
    });

    // The valve is straight ahead and out of reach. A press that is held waits until it is in reach.
    let is_open = || has_logged(&log, &[("id", "try_valve"), ("state", "done")]);
    assert!(screen.xdotool("keydown w keydown e"));
    wait_until("the valve starts to turn", game, || logged("hold", "started"));
    assert!(screen.xdotool("keyup w"));
    // The host cancels the hold of a client that stalls, as one may on a busy machine.
    let cancels = || fs::read_to_string(&log).unwrap().matches("cancelled").count();
    let mut regrips = 0;
    wait_until("the valve is open", game, || {
        if cancels() > regrips {
            regrips = cancels();
            screen.xdotool("keyup e sleep 1 keydown e");
        }
        is_open()
    });
    assert!(logged("hold", "completed"));
}

#[test]
fn a_killed_game_is_continued_from_the_title_under_its_old_ticket_and_name() {
    let (screen, folder) = (Screen::start(), tempfile::tempdir().unwrap());
    let launch = |arguments: &str| {
        let mut command = screen.oddshift(arguments);
        command.env("ODDSHIFT_HOME", folder.path()).current_dir(folder.path());
        Process(command.spawn().unwrap())
    };
    let read = |file| fs::read_to_string(folder.path().join(file)).unwrap_or_default();
    let pings = |log| {
        screen.xdotool("search --onlyvisible --name Oddshift windowfocus key q")
            && has_logged(&folder.path().join(log), &[("event", "call"), ("by", "ada")])
    };

    let mut game = launch("--host --bind 127.0.0.1:0 --name ada --ticket-file old --log old.log");
    wait_until("it is being played", &mut game, || pings("old.log"));
    drop(game);

    let mut game = launch("--ticket-file new --log new.log");
    wait_until("it offers the save", &mut game, || {
        screen.xdotool("search --onlyvisible --name Oddshift windowfocus key Return sleep 1");
        !read("new").is_empty()
    });
    assert_eq!(read("new"), read("old"));
    wait_until("it is being played again", &mut game, || pings("new.log"));
    assert_eq!(fs::read_dir(folder.path().join("saves")).unwrap().count(), 1);
}

#[test]
fn continuing_says_when_there_is_no_save_or_only_a_damaged_one() {
    let home = tempfile::tempdir().unwrap();
    let said = || {
        let output = oddshift("--continue").env("ODDSHIFT_HOME", home.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(said().contains("no saved game"));
    fs::create_dir_all(home.path().join("saves/1")).unwrap();
    fs::write(home.path().join("saves/1/checkpoint.json"), "torn").unwrap();
    assert!(said().contains("is damaged"));
}

#[test]
fn a_timed_run_prints_its_figures_and_nothing_else() {
    let screen = Screen::start();
    let arguments = "--host --bind 127.0.0.1:0 --autopilot --quality low --seconds 1";
    let output = screen.oddshift(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let figures: serde_json::Map<_, _> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(figures.len(), 9);
    for name in
        ["frames", "fps_median", "frame_ms_p99", "first_frame_seconds", "main_thread_ms_median"]
    {
        assert!(figures[name].as_f64().unwrap() > 0.0, "{name}");
    }
    assert!(
        String::from_utf8_lossy(&output.stderr).lines().any(|line| line.starts_with("oddshift"))
    );
}

#[track_caller]
fn assert_fails(arguments: &str, status: i32, cause: &str) {
    let output = oddshift(arguments).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{said}");
    assert!(said.contains(cause) && output.stdout.is_empty(), "{said}");
    assert!(status == 2 || said.lines().count() == 1, "{said}");
}

#[test]
fn wrong_usage_exits_with_2() {
    assert_fails("--solo moon", 2, "The shifts are: mystery, reactor, school");
    assert_fails("--solo office --bots 8", 2, "no seat");
    assert_fails("--solo office --host", 2, "cannot be used with");
    assert_fails("--continue --seed 1", 2, "cannot be used with");
    assert_fails("--name director", 2, "director");
    assert_fails("--size 0x0", 2, "1280x720");
    assert_fails("--seconds NaN", 2, "above 0");
}

#[test]
fn a_run_that_cannot_start_gives_its_cause_in_one_line() {
    assert_fails("--solo office", 1, "no display");
    assert_fails("--join hello", 1, "not a ticket");

    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    assert_fails(&format!("--host --bind {}", taken.local_addr().unwrap()), 1, "is in use");

    let mut lobby =
        Lobby::new(load_content(None).unwrap(), Setup { bots: Some(8), ..Setup::default() });
    lobby.open(
        oddshift_game::Listening { address: "127.0.0.1:0".parse().ok(), ..Default::default() }
            .begin()
            .unwrap(),
    );
    let ticket = lobby.ticket().unwrap();
    while lobby.host.scene().crew() < 8 {
        lobby.tick();
    }
    let _hosting = oddshift_game::Hosting::on_thread(lobby, None);
    assert_fails(&format!("--join {ticket}"), 1, "The lobby is full");
}
