//! The settings, worked by real keys and clicks under a window manager, and read back from the X server.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Command, Stdio},
};

use super::{Process, has_logged, oddshift, wait_until};

const DESKTOP: &str = "1024x640";
/// The game starts in a window of the size that its menus are laid out at. With no relay that
/// it can read, a press that goes astray cannot host online.
const FIRST_FILE: &str = "# Mine\nrelay = \"none\"\n[display]\nresolution = \"960x540\"\n";
/// From the title to the strip at the top of the Display page.
const TO_SETTINGS: &str = "Down Down Down Return";
/// The answer to whether to keep a mode.
const KEEP: &str = "Left Return";

struct Desktop {
    _manager: Option<Process>,
    server: Process,
    display: String,
    home: tempfile::TempDir,
}

impl Desktop {
    fn start(settings: &str) -> Self {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"])
            .arg(format!("{DESKTOP}x24"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .expect("this test needs Xvfb");
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (display, home) = (format!(":{}", number.trim()), tempfile::tempdir().unwrap());
        let mut desktop = Self { _manager: None, server, display, home };
        fs::write(desktop.path("settings.toml"), settings).unwrap();
        desktop.run("xrandr --newmode 800x600 40 800 840 968 1056 600 601 605 628");
        desktop.run("xrandr --addmode screen 800x600");
        assert!(desktop.run("xrandr").contains("800x600"));

        let mut manager = Command::new("openbox");
        manager.env("DISPLAY", &desktop.display).env("HOME", desktop.home.path());
        let manager =
            manager.arg("--sm-disable").stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut manager = Process(manager.expect("this test needs openbox"));
        wait_until("the window manager runs", &mut manager, || {
            desktop.run("xprop -root _NET_SUPPORTING_WM_CHECK").contains("0x")
        });
        desktop._manager = Some(manager);
        desktop
    }

    fn path(&self, file: &str) -> PathBuf {
        self.home.path().join(file)
    }

    /// What it prints.
    fn run(&self, line: &str) -> String {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).env("DISPLAY", &self.display);
        let output = command.output().unwrap_or_else(|_| panic!("this test needs {program}"));
        String::from_utf8_lossy(&output.stdout).into()
    }

    fn oddshift(&self, arguments: &str) -> Command {
        let mut command = oddshift(arguments);
        command.env("DISPLAY", &self.display).env("ODDSHIFT_HOME", self.home.path());
        command.current_dir(self.home.path());
        command
    }

    fn launch(&self, arguments: &str) -> Process {
        let mut game = Process(self.oddshift(arguments).spawn().unwrap());
        wait_until("its window has the focus", &mut game, || {
            self.run("xdotool getactivewindow getwindowname").contains("Oddshift")
        });
        game
    }

    /// A menu takes presses in order however slowly it is drawn, so they need no pauses.
    fn press(&self, keys: &str) {
        self.run(&format!("xdotool key {keys}"));
    }

    fn click(&self, x: i32, y: i32) {
        // xdotool's own `--window` counts the window manager's frame twice.
        let facts = self.run("xwininfo -name Oddshift");
        let [left, top] = ["X", "Y"].map(|axis| {
            let (_, rest) = facts.split_once(&format!("Absolute upper-left {axis}:")).unwrap();
            rest.split_whitespace().next().unwrap().parse::<i32>().unwrap()
        });
        self.run(&format!("xdotool mousemove {} {} click 1", left + x, top + y));
    }

    fn window_is(&self, size: &str, is_full_screen: bool) -> bool {
        let state = self.run("xprop -name Oddshift _NET_WM_STATE");
        self.run("xwininfo -name Oddshift").contains(&format!("-geometry {size}"))
            && state.contains("FULLSCREEN") == is_full_screen
    }

    fn mode_is(&self, size: &str) -> bool {
        self.run("xrandr").lines().any(|line| line.contains(size) && line.contains('*'))
    }

    fn has_saved(&self, line: &str) -> bool {
        fs::read_to_string(self.path("settings.toml")).unwrap().contains(line)
    }

    fn pings_with(&self, key: &str, log: &str) -> bool {
        self.press(key);
        has_logged(&self.path(log), &[("event", "call"), ("by", "ada")])
    }
}

#[test]
fn a_confirmed_resolution_and_mode_are_kept_and_an_unconfirmed_one_goes_back() {
    let mut desktop = Desktop::start(FIRST_FILE);
    let mut game = desktop.launch("--name ada");
    wait_until("it has its saved size", &mut game, || desktop.window_is("960x540", false));

    desktop.press(&format!("{TO_SETTINGS} Down Down Return Up Return {KEEP}"));
    wait_until("the window is smaller", &mut game, || {
        desktop.window_is("800x600", false) && desktop.has_saved("resolution = \"800x600\"")
    });

    desktop.press("Up Right");
    wait_until("it fills the screen", &mut game, || desktop.window_is(DESKTOP, true));
    wait_until("it goes back by itself", &mut game, || desktop.window_is("800x600", false));
    assert!(!desktop.has_saved("mode"));

    desktop.press(&format!("Left {KEEP}"));
    wait_until("it has changed the monitor's mode", &mut game, || {
        desktop.mode_is("800x600") && desktop.has_saved("mode = \"exclusive\"")
    });

    desktop.press("Escape Down Return");
    wait_until("the game has quit", &mut desktop.server, || game.0.try_wait().unwrap().is_some());
    assert!(desktop.mode_is(DESKTOP), "the desktop has its own mode back");

    let mut game = desktop.launch("--name ada");
    wait_until("it is as it was left", &mut game, || {
        desktop.mode_is("800x600") && desktop.window_is("800x600", true)
    });
    assert!(desktop.has_saved("# Mine"));
}

#[test]
fn a_rebound_key_and_what_the_mouse_has_set_outlast_a_restart() {
    let desktop = Desktop::start(FIRST_FILE);
    let mut game = desktop.launch("--name ada --quality low");
    desktop.press(TO_SETTINGS);
    wait_until("a click moves the field of view's slider", &mut game, || {
        desktop.click(450, 309);
        desktop.has_saved("field_of_view")
    });
    desktop.click(450, 181);
    wait_until("a click turns vsync off", &mut game, || desktop.has_saved("vsync = false"));

    // Two pages on, the focus is back on the strip, and Ping is the sixteenth row.
    desktop.press(&format!("Next Next {}Return k", "Down ".repeat(16)));
    wait_until("K is bound", &mut game, || desktop.has_saved("ping = [\"KeyK\", \"MouseMiddle\""));
    assert!(!desktop.has_saved("quality"), "a flag is not saved");
    drop(game);

    let mut game = desktop.launch("--solo office --name ada --log log");
    wait_until("K pings", &mut game, || desktop.pings_with("k", "log"));
    desktop.press("Escape Down Return Down Down Down Down Return");
    wait_until("vsync is turned on from off", &mut game, || desktop.has_saved("vsync = true"));
}

#[test]
fn a_damaged_file_that_names_a_missing_monitor_and_mode_does_not_stop_the_game() {
    let file = "[display]\nmode = \"exclusive\"\nresolution = \"3000x2000\"\nmonitor = \"Attic\"\n\
        brightness = \"dazzling\"\nvsync = fa";
    let desktop = Desktop::start(file);
    let output = desktop.oddshift("--solo office --seconds 1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    for told in ["settings.damaged-1.toml", "Attic", "3000x2000", "display.brightness"] {
        assert!(said.contains(told), "{said}");
    }
    assert_eq!(fs::read_to_string(desktop.path("settings.damaged-1.toml")).unwrap(), file);
    assert!(desktop.has_saved("Attic"), "the monitor may be plugged in again");
}
