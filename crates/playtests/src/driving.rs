//! `drive`'s JSON lines.

mod reactor;

use bevy::prelude::default;
use oddshift_game::{Lobby, Session, Setup, Temp, drive::Driver, find_shift, storm::Exchange};
use oddshift_kit::{client::Introduction, content::Difficulty};
use serde_json::{Value, json};

use crate::{camera::encoded, playtest::CONTENT};

/// Knows nothing but the answers to its lines.
struct Script {
    driver: Driver,
}

impl Script {
    fn new(setup: Setup) -> Self {
        let lobby = Lobby::new(CONTENT.clone(), setup);
        let temp = Temp {
            content: CONTENT.clone(),
            who: Introduction::person("ada"),
            network: std::sync::Arc::new(Exchange::default().phone("ada", default(), 1)),
            home: None,
        };
        let mut script = Self { driver: Driver::new(Session::host(temp, lobby, None)) };
        assert_eq!(script.answer(), json!({"ok": true}));
        script.wait(0.5);
        script
    }

    fn answer(&mut self) -> Value {
        loop {
            if let Some(answer) = self.driver.tick() {
                return answer;
            }
        }
    }

    fn line(&mut self, line: &str) -> Value {
        self.driver.command(line).unwrap_or_else(|| self.answer())
    }

    fn on(&mut self, verb: &str, id: &Value) -> bool {
        self.line(&json!({"do": verb, "id": id}).to_string())["ok"] == true
    }

    fn wait(&mut self, seconds: f32) {
        self.line(&json!({"do": "wait", "seconds": seconds}).to_string());
    }

    fn look(&mut self) -> Value {
        self.line(r#"{"do": "look"}"#)
    }

    fn thing(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.look()["things"]
            .as_array()
            .unwrap()
            .iter()
            .find(|thing| wanted(thing))
            .cloned()
            .unwrap_or_default()
    }

    fn named(&mut self, name: &str) -> Value {
        let found = self.thing(|thing| thing["name"] == name);
        assert!(!found.is_null(), "there is no {name}: {}", self.look()["report"]);
        found["id"].clone()
    }

    fn work(&mut self, id: &Value, seconds: f32) {
        assert!(self.on("goto", id) && self.on("press", id), "cannot get to {id}");
        self.wait(seconds);
        self.line(r#"{"do": "release"}"#);
        self.wait(0.6);
    }

    fn use_named(&mut self, name: &str, seconds: f32) {
        let id = self.named(name);
        self.work(&id, seconds);
    }
}

#[test]
fn look_gives_the_documented_fields() {
    let mut script = Script::new(default());
    let (crowbar, valve) = (script.named("Crowbar"), script.named("Valve"));
    script.work(&crowbar, 0.2);
    assert!(script.on("goto", &valve) && script.on("press", &valve));
    script.wait(1.6);

    let seen = script.look();
    assert_eq!(seen["prompt"], "Hold E: Open the valve");
    assert_eq!(
        [&seen["me"]["name"], &seen["me"]["room"], &seen["me"]["hand"]],
        [&json!("ada"), &json!("office"), &crowbar]
    );
    assert_eq!(seen["me"]["slots"], json!([null, null, null]));
    let valve = script.thing(|thing| thing["id"] == valve);
    assert_eq!(
        [&valve["tags"], &valve["lease"], &valve["locked_by"]],
        [&json!(["valve"]), &json!("owned"), &json!("ada")]
    );
    assert!((valve["progress"].as_f64().unwrap() - 0.4).abs() < 0.02, "{valve}");
    let crowbar = script.thing(|thing| thing["id"] == crowbar);
    assert_eq!([&crowbar["item"], &crowbar["holder"]], ["held", "ada"]);
}

#[test]
fn a_line_that_cannot_be_done_says_why_and_the_next_one_works() {
    let mut script =
        Script::new(Setup { shift: find_shift(&CONTENT, "reactor").ok(), players: 1, ..default() });
    let (key, rod) = (script.named("Red key"), script.named("Rod 1"));
    for (line, why) in [
        ("".into(), "Not a command"),
        (r#"{"do": "dance"}"#.into(), "unknown variant `dance`"),
        (r#"{"do": "goto"}"#.into(), "either `id` or `at`"),
        (r#"{"do": "press", "id": 99999}"#.into(), "There is no thing 99999"),
        (r#"{"do": "slot", "n": 4}"#.into(), "The pockets are 1 to 3"),
        (r#"{"do": "drop"}"#.into(), "Nothing is in hand"),
        (json!({"do": "ping", "id": rod}).to_string(), "Out of sight"),
        (json!({"do": "goto", "id": key}).to_string(), "A locked door is in the way"),
    ] {
        let answer = script.line(&line);
        assert!(
            answer["ok"] == false && answer["why"].as_str().unwrap().contains(why),
            "{line}: {answer}"
        );
    }
    assert!(script.on("goto", &rod));
}

#[test]
fn a_note_is_read_photographed_pinned_captioned_linked_and_torn_up() {
    let shift = find_shift(&CONTENT, "proving_ground").ok();
    let mut script = Script::new(Setup { shift, players: 1, bots: Some(0), ..default() });
    let (note, board) = (script.named("test_memo"), script.named("Photo board"));
    let thing = serde_json::from_value(note.clone()).unwrap();
    oddshift_kit::host::write(
        script.driver.session.lobby().unwrap().host.world_mut(),
        thing,
        "a = 12",
    );
    assert_eq!(script.look()["text"], json!([]));
    assert!(script.on("goto", &note));
    assert_eq!(script.look()["text"], json!([{"id": note, "text": "a = 12", "heard": false}]));

    let photos = [(); 2].map(|()| {
        let photo = script.line(r#"{"do": "photo"}"#)["id"].clone();
        assert_eq!(script.look()["me"]["hand"], photo);
        assert!(script.on("goto", &board) && script.on("pin", &board));
        script.wait(2.0);
        photo
    });
    let mut does = |line: Value| {
        assert_eq!(script.line(&line.to_string()), json!({"ok": true}));
        script.wait(0.2);
        script.thing(|thing| thing["id"] == photos[0])["photo"].clone()
    };
    does(json!({"do": "caption", "id": photos[0], "text": "The clock"}));
    assert_eq!(
        does(json!({"do": "link", "id": photos[0], "to": photos[1]})),
        json!({"by": "ada", "picture": "card", "bytes": null, "pinned": true, "on": board, "normal": [-1.0, 0.0, 0.0],
            "caption": "The clock", "links": [photos[1]], "evidence": [{"id": note, "text": "a = 12"}]})
    );
    assert_eq!(does(json!({"do": "unlink", "id": photos[1], "to": photos[0]}))["links"], json!([]));
    assert_eq!(
        does(json!({"do": "hide_photos", "by": "ada"})),
        json!({"by": "ada", "picture": "hidden"})
    );
    assert!(does(json!({"do": "tear", "id": photos[0]})).is_null());
}

#[test]
fn a_file_that_cannot_be_a_photo_is_refused_by_its_fault_and_costs_no_shot() {
    let (mut script, folder) = (Script::new(default()), tempfile::tempdir().unwrap());
    let claiming = |width: u16, height: u16| {
        let mut bytes = encoded(1, 8);
        let frame = bytes.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
        bytes.splice(frame + 5..frame + 9, [height, width].into_iter().flat_map(u16::to_be_bytes));
        bytes
    };
    let mut photo = |bytes: Vec<u8>| {
        let file = folder.path().join("a.jpg");
        std::fs::write(&file, bytes).unwrap();
        script.line(&json!({"do": "photo", "file": file}).to_string())
    };
    for (bytes, why) in [
        (encoded(1, 80), "That picture is too large: the most is 64 KiB"),
        (b"GIF89a".into(), "That picture is not a whole JPEG"),
        (encoded(1, 8)[..4000].into(), "That picture is not a whole JPEG"),
        (claiming(30000, 30000), "That picture's dimensions are false, or beyond 960 by 720"),
        (claiming(800, 600), "That picture's dimensions are false, or beyond 960 by 720"),
    ] {
        assert_eq!(photo(bytes), json!({"ok": false, "why": why}));
    }
    assert_eq!(photo(encoded(1, 8))["ok"], true);
    assert_eq!(photo(encoded(2, 8))["why"], "The camera is winding on: one photo every 2 seconds");
}

#[test]
fn what_is_said_shows_in_look_and_what_is_not_says_why() {
    let mut script = Script::new(default());
    let mut say = |text: &str| script.line(&json!({"do": "say", "text": text}).to_string());
    assert_eq!(say(&"x".repeat(501))["why"], "Too long: a line holds 500 characters");
    assert!(["1", "2", "3", "4", "on\u{7} my way"].iter().all(|text| say(text)["ok"] == true));
    assert_eq!(say("6")["why"], "Too fast: 5 lines in 5 seconds is the most");
    script.line(r#"{"do": "call", "what": "carry_on"}"#);
    script.wait(0.3);
    let look = script.look();
    assert_eq!(look["chat"][4], json!({"by": "ada", "text": "on my way"}));
    assert_eq!((&look["chat"][5], &look["me"]["call"]), (&Value::Null, &json!("Carry on")));
}

#[test]
fn a_script_sees_an_npc_and_fells_it() {
    let shift = find_shift(&CONTENT, "yard").ok();
    let mut script = Script::new(Setup { shift, players: 1, bots: Some(0), ..default() });
    script.use_named("Bat", 0.2);
    {
        let mut lobby = script.driver.session.lobby().unwrap();
        let post = lobby.host.scene().level.post("thugs").unwrap();
        oddshift_kit::host::summon(lobby.host.world_mut(), post);
    }
    assert_eq!(script.line(r#"{"do": "goto", "at": [12, 0, 6]}"#)["ok"], true);
    let thug = script.look()["npcs"][0].clone();
    assert_eq!(
        (&thug["name"], &thug["role"], &thug["health"]),
        (&json!("Thug"), &json!("minion"), &json!(100))
    );
    let is_felled = (0..150).any(|_| {
        assert!(script.on("swing", &thug["id"]));
        script.wait(0.2);
        script.look()["npcs"][0]["health"] == 0
    });
    assert!(is_felled, "{}", script.look()["npcs"]);
}
