//! What a host cannot do to a player's machine, whatever it sends.

use bevy::prelude::*;
use oddshift_game::{Home, Lobby, load_with};
use oddshift_kit::{
    Id,
    client::Status,
    content::Pack,
    id::ById,
    item::{Item, ItemState, Spot},
    link::{Bytes, Ending},
    player::Player,
    save::Checkpoint,
    stage::{Notice, Sign},
};
use serde_json::{Value, json};

use crate::{
    crew::Crew,
    forgery::{Changed, Forger, REPLICON, bytes, to_client},
    playtest::{CONTENT, Playtest},
};

/// Replicon's channels, and the first byte of an update that changes entities.
const UPDATES: u8 = 0;
const MUTATIONS: u8 = 1;
const CHANGES: u8 = 0x10;

/// An update that gives each of so many new entities these components, each after its number.
fn update(entities: u32, components: impl Fn(u32) -> Vec<u8>) -> (u8, u8, Bytes) {
    let changes = (0..entities).flat_map(|n| bytes((2 * (50_000 + n), components(n))));
    (REPLICON, UPDATES, bytes((CHANGES, 1u8)).into_iter().chain(changes).collect())
}

#[track_caller]
fn assert_refused(why: Ending, forge: impl FnOnce(&Forger)) {
    let mut game = Playtest::office();
    forge(&game.with_eve(Changed::Host));
    game.assert_eve_is_cut_off(why);
    assert!(game.client("eve").view().is_none());
}

#[track_caller]
fn assert_state_refused(why: Ending, change: impl FnOnce(&mut Playtest)) {
    let mut game = Playtest::proving_ground();
    game.lobby.host.pause();
    change(&mut game);
    for _ in 0..10 {
        game.lobby.tick();
        game.player("ada").client().tick();
    }
    assert_eq!(game.client("ada").status(), Status::Ended(why));
}

#[test]
fn a_message_that_replicon_panics_at_ends_the_link_and_nothing_more() {
    let (unknown_component, id_twice) = (vec![120, 0], vec![0, 7, 0, 7]);
    for components in [unknown_component, id_twice] {
        assert_refused(Ending::Garbled, |host| host.adds(1, update(1, |_| components.clone())));
    }
    let cut_short = vec![CHANGES, 1, 100, 99, 0];
    assert_refused(Ending::Garbled, |host| host.adds(1, (REPLICON, UPDATES, cut_short)));
}

#[test]
fn numbers_that_are_none_ticks_at_the_end_of_time_and_text_that_steers_are_refused() {
    for number in [f32::NAN, f32::INFINITY, 1e30] {
        assert_state_refused(Ending::Garbled, |game| {
            let spot = Spot { at: Vec3::splat(number), turned: default(), tick: 0 };
            let id = game.id("plug");
            game.lobby
                .host
                .world_mut()
                .set(id, Item { kind: 0, state: ItemState::OnSurface(spot) });
        });
    }
    for notice in [("Hello".into(), u32::MAX), ("\x1b[2J".into(), 0), ("a".repeat(70_000), 0)] {
        assert_state_refused(Ending::Garbled, |game| {
            let stage = game.scene().stage_id;
            game.lobby.host.world_mut().set(stage, Notice(Some(notice)));
        });
    }
    // Its tick, stage and input, and its feet. All the rest is nothing.
    for (tick, feet) in [(u32::MAX, 0.0), (1, f32::NAN)] {
        let own = (to_client::OWN, tick, [1u8; 3], [feet; 3], [0u8; 7]);
        assert_refused(Ending::Garbled, |host| host.adds(1, own));
    }
    assert_refused(Ending::Garbled, |host| host.adds(1, (to_client::WELCOME, Id(1))));
}

#[test]
fn state_past_the_limit_of_entities_or_bytes_or_players_is_refused() {
    assert_refused(Ending::TooMuch, |host| host.adds(1, update(500_000, |_| Vec::new())));
    assert_refused(Ending::TooMuch, |host| {
        host.adds(1, update(400_000, |n| bytes((0u8, 900 + n))))
    });
    for is_text in [true, false] {
        assert_state_refused(Ending::TooMuch, |game| {
            for id in game.scene().things().map(|(id, _)| id).collect::<Vec<_>>() {
                let (world, text) = (game.lobby.host.world_mut(), "a".repeat(60_000));
                if is_text {
                    world.put(id, Some(Sign(text.clone())));
                    world.put(id, Some(oddshift_kit::writing::Label(text.clone())));
                    world.put(id, Some(oddshift_kit::writing::Quoted(text)));
                } else {
                    world.put(id, Some(Player { name: "twin".into(), seat: 0, bot: false }));
                }
            }
        });
    }
}

#[test]
fn messages_that_wait_for_one_that_never_comes_reach_a_limit() {
    // It is about tick 1, and waits for the update of tick 1,000,000.
    let early = bytes((4u8, [0u8; 2], 1_000_000u32, 1u32));
    assert_refused(Ending::TooMuch, |host| host.adds(40_000, (REPLICON, MUTATIONS, early)));
}

#[test]
fn notes_that_nobody_takes_stay_within_a_limit() {
    let mut game = Playtest::office();
    game.with_eve(Changed::Host).adds(100_000, (to_client::NOTE, "again"));
    game.wait(0.3);
    assert_eq!(game.player("eve").client().take_notes().len(), 4);
}

fn resumed(change: impl FnOnce(&mut Value)) -> Result<Lobby, String> {
    let mut saved = json!(Playtest::proving_ground().lobby.host.checkpoint());
    change(&mut saved);
    let checkpoint: Checkpoint = serde_json::from_value(saved).unwrap();
    Lobby::resume(CONTENT.clone(), &checkpoint).map_err(|why| why.to_string())
}

#[test]
fn a_checkpoint_that_is_handed_over_keeps_to_the_same_limits() {
    let refusal = |change: fn(&mut Value)| resumed(change).err().unwrap();
    assert!(refusal(|saved| saved["tick"] = json!(u32::MAX)).contains("more than a game can"));
    assert!(refusal(|saved| saved["resources"]["tally"][0] = json!(1e39)).contains("too large"));
    let crowded = refusal(|saved| {
        let twin = json!({ "player": { "name": "twin", "seat": 0, "bot": false } });
        (1000..1009).for_each(|id| saved["entities"][id.to_string()] = twin.clone());
    });
    assert!(crowded.contains("more than a game can"));

    let lobby = resumed(|saved| saved["resources"]["office"]["bots"] = json!(vec!["Bolt"; 9000]));
    assert_eq!(json!(lobby.unwrap().office())["bots"].as_array().unwrap().len(), 8);
}

#[test]
fn no_name_in_a_pack_that_is_handed_over_becomes_a_path() {
    let root = tempfile::tempdir().unwrap();
    let names = |folder: &std::path::Path| {
        let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
        Vec::from_iter(
            entries
                .map(|name| name.into_string().unwrap())
                .collect::<std::collections::BTreeSet<_>>(),
        )
    };
    let mut pack = Pack::of_one_file("../../../escaped.toml", "[words]\nodd = 'Odd'");
    pack.name = Some(root.path().join("escaped").display().to_string());
    let (mut crew, home) = (Crew::default(), root.path().join("home"));
    crew.host("ada", Lobby::new(load_with(Some(pack)).unwrap(), default()));
    (crew.content, crew.home) = (load_with(None).ok(), Some(Home(home.clone())));
    crew.join("bo", "ada");
    crew.wait(3.0);
    crew.leave("ada");
    crew.wait_until(9.0, |crew| crew.members["bo"].session.lobby().is_some());
    drop(crew);

    assert_eq!([names(root.path()), names(&home)], [["home"], ["saves"]]);
    let save = Home(home).saved_games().next().unwrap().folder;
    assert_eq!(names(&save), ["checkpoint.json", "checkpoint.previous.json", "lock", "pack.bin"]);
}
