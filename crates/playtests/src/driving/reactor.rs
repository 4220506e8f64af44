//! A script that works the reactor through `drive`'s lines alone, beside bots.

use super::*;

impl Script {
    /// Walks up to something and asks the bot to take the other half of the job.
    fn ask_for_help_at(&mut self, name: &str) {
        let id = self.named(name);
        assert!(self.on("goto", &id) && self.on("ping", &id));
    }

    fn is_open(&mut self, objective: &str) -> bool {
        self.look()["objectives"].as_array().unwrap().iter().any(|open| open["id"] == objective)
    }

    /// Does what the bot calls out, until the procedure is done.
    fn run(&mut self, objective: &str, control: &str, mut obey: impl FnMut(&mut Self, &str)) {
        if self.is_open(objective) {
            self.ask_for_help_at(control);
        }
        while self.is_open(objective) && self.look()["outcome"].is_null() {
            if let Some(call) = self.look()["players"][0]["call"].as_str() {
                obey(self, call);
            }
            self.wait(0.2);
        }
        self.line(r#"{"do": "release"}"#);
    }

    fn open_the_hallways(&mut self) {
        self.use_named("Keycard", 0.2);
        self.use_named("Keycard door", 1.0);
        self.use_named("Red key", 0.2);
        self.use_named("Key station, red", 1.3);

        let breaker = self
            .thing(|thing| thing["name"] == "Breaker" && thing["room"] == "switchgear")["id"]
            .clone();
        self.use_named("Main fuse", 0.2);
        self.work(&breaker, 0.5);
        self.use_named("90 A fuse box", 1.3);
        self.use_named("90 A fuse box", 1.8);
        self.work(&breaker, 1.0);
        self.use_named("Blue key", 0.2);
        self.use_named("Key station, blue", 1.3);

        self.ask_for_help_at("Gate crank");
        let pin = self.named("Gate pin");
        assert!((0..20).any(|_| self.on("goto", &pin)), "the bot did not hold the crank");
        self.work(&pin, 0.8);
        self.use_named("Logic board", 0.2);
        self.use_named("Shutdown rack", 2.3);
    }

    fn run_the_procedures(&mut self) {
        self.run("run_rods", "Rod 1", |me, call| me.use_named(call.trim_end_matches(" next"), 1.2));
        self.run("run_boron", "Boron injector", |me, call| {
            me.use_named(call.trim_end_matches(" next"), 0.2);
            me.use_named("Boron injector", 1.8);
        });
        self.run("run_pads", "Detector pad 1", |me, call| {
            let pad = me.named(&call.replace("Stand on", "Detector"));
            me.on("goto", &pad);
        });
        self.run("run_purge", "Purge wheel", |me, call| {
            let room = [("Cooling", "cooling"), ("Pump", "pumps"), ("Waste", "waste")]
                .iter()
                .find(|(word, _)| call.contains(word))
                .unwrap()
                .1;
            let wheel = me.thing(|thing| thing["name"] == "Purge wheel" && thing["room"] == room);
            me.work(&wheel["id"], 2.2);
        });
        self.run("run_grid", "Bus A", |me, call| {
            for (bus, wanted) in call.split(", ").filter_map(|part| part.split_once(' ')) {
                let switch = me.thing(|thing| thing["name"] == format!("Bus {bus}"));
                if switch["state"] != wanted {
                    me.work(&switch["id"], 0.5);
                }
            }
        });
        self.run("run_steam", "Steam throttle", |me, call| {
            let throttle = me.thing(|thing| thing["name"] == "Steam throttle");
            match call {
                "More pressure" if throttle["locked_by"].is_null() => {
                    _ = me.on("press", &throttle["id"])
                }
                "Less pressure" => _ = me.line(r#"{"do": "release"}"#),
                _ => {}
            }
        });
    }
}

#[test]
fn one_driven_player_and_one_bot_that_follows_pings_win_on_easy() {
    let mut procedures = std::collections::BTreeSet::new();
    for seed in [3, 6] {
        let shift = find_shift(&CONTENT, "reactor").ok();
        let mut script = Script::new(Setup {
            shift,
            players: 1,
            seed,
            difficulty: Difficulty::Easy,
            bots: None,
        });
        script.open_the_hallways();
        procedures.extend(
            script.look()["objectives"]
                .as_array()
                .unwrap()
                .iter()
                .map(|open| open["id"].to_string()),
        );
        script.run_the_procedures();
        script.ask_for_help_at("Key station, blue");
        while script.look()["outcome"].is_null() {
            script.use_named("Key station, red", 1.0);
        }
        assert_eq!(script.look()["outcome"], "won", "seed {seed}: {}", script.look()["report"]);
    }
    assert_eq!(procedures.len(), 6, "{procedures:?}");
}

#[test]
fn a_person_can_read_the_consoles_out_to_a_bot_and_turn_a_key_while_bots_hold_the_rest() {
    let shift = find_shift(&CONTENT, "reactor").ok();
    let mut script = Script::new(Setup {
        shift,
        players: 5,
        seed: 1,
        difficulty: Difficulty::Easy,
        bots: Some(4),
    });
    script.open_the_hallways();
    for (objective, console) in [
        ("rods", "Rod"),
        ("steam", "Steam"),
        ("boron", "Boron"),
        ("grid", "Grid"),
        ("purge", "Purge"),
        ("pads", "Detector"),
    ] {
        let (objective, console) =
            (format!("run_{objective}"), script.named(&format!("{console} console")));
        if script.is_open(&objective) {
            assert!(script.on("goto", &console) && script.on("press", &console));
        }
        while script.is_open(&objective) && script.look()["outcome"].is_null() {
            script.on("ping", &console);
            script.wait(0.5);
        }
        script.line(r#"{"do": "release"}"#);
    }
    while script.look()["outcome"].is_null() {
        script.use_named("Key station, red", 1.0);
    }
    assert_eq!(script.look()["outcome"], "won", "{}", script.look()["report"]);
}

#[test]
fn only_a_player_at_a_console_is_sent_what_it_shows() {
    let shift = find_shift(&CONTENT, "reactor").ok();
    let mut script =
        Script::new(Setup { shift, players: 1, seed: 1, difficulty: Difficulty::Easy, bots: None });
    script.open_the_hallways();
    let open = script.look()["objectives"][0]["id"].clone();
    let control = [
        ("run_rods", "Rod 1"),
        ("run_steam", "Steam throttle"),
        ("run_boron", "Boron injector"),
        ("run_grid", "Bus A"),
    ]
    .iter()
    .find(|(id, _)| open == *id)
    .unwrap()
    .1;
    script.ask_for_help_at(control);
    while script.look()["players"][0]["call"].is_null() {
        script.wait(0.5);
    }
    assert!(script.driver.client.readings().is_empty());

    let console =
        script.thing(|thing| thing["tags"] == json!(["console"]) && thing["locked_by"] == "Bolt");
    assert!(script.on("goto", &console["id"]));
    script.wait(0.3);
    assert_eq!(script.driver.client.readings().len(), 1);
}
