//! The school's tests: boards, lecterns, tiles and bells.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use bevy::prelude::*;
use oddshift_game::{Lobby, Setup};
use oddshift_kit::{
    Client, Id, Scene,
    client::Introduction,
    input::Verb,
    item::Item,
    journal::Event,
    link::PeerKey,
    stage::{Flags, Sign},
};
use oddshift_school::{
    questions::{Question, Subject},
    solver::{Seen, note_on, solve},
};

use crate::{
    playtest::{CONTENT, Playtest},
    tap::recorded,
};

pub fn is_so(scene: &Scene, signal: &str) -> bool {
    scene.signal(scene.level.script.signals.iter().position(|own| own.id == signal).unwrap())
}

/// Starts the school on the first seed that makes maths a test.
pub fn with_a_maths_test(mut game: Playtest) -> Playtest {
    for seed in 1.. {
        game = game.starting("school", seed);
        if is_so(&game.scene(), "maths_test") {
            break;
        }
    }
    game
}

/// Ada is at the tray in Maths, and Bo has read the lectern out and holds it.
pub fn in_maths() -> Playtest {
    let mut game = with_a_maths_test(Playtest::office());
    game.player("bo").go_to("maths_lectern").press("maths_lectern");
    game.player("ada").go_to("maths_tray");
    game.player("bo").ping("maths_lectern").wait(0.5);
    game
}

fn sign(game: &Playtest, thing: &str) -> String {
    game.seen_by("ada").get::<Sign>(game.id(thing)).unwrap().0.clone()
}

/// In the order of their ids.
fn tiles<'w>(scene: &Scene<'w>, near: Id) -> Vec<(Id, &'w str)> {
    let is_tile = |id: &Id| {
        scene.item_kind(*id).unwrap().has_tag("tile") && scene.room_of(*id) == scene.room_of(near)
    };
    scene.items().map(|(id, _)| id).filter(is_tile).map(|id| (id, scene.name(id))).collect()
}

/// What Ada makes of the board, the tiles, and what was read out to her.
fn worked_out(game: &Playtest, place: &str) -> Vec<String> {
    let (scene, id) = (game.seen_by("ada"), |what: &str| game.id(&format!("{place}_{what}")));
    let seen = Seen {
        board: &sign(game, &format!("{place}_board")),
        note: note_on(scene.content, scene.known(id("lectern")).unwrap()).unwrap(),
        stands: (1..=4)
            .filter(|stand| scene.flags(id(&format!("stand_{stand}"))).has(Flags::ON))
            .count(),
        tiles: tiles(&scene, id("tray")).into_iter().map(|(_, text)| text).collect(),
    };
    solve(scene.content, &seen).pop_first().unwrap().into_iter().map(String::from).collect()
}

/// The question as the host has saved it.
fn saved(game: &Playtest, place: &str) -> Question {
    let day = &game.lobby.host.checkpoint().resources["school_day"];
    serde_json::from_value(day["sittings"][place]["step"]["Asking"]["question"].clone()).unwrap()
}

/// Ada takes the tile that says `text` from the tray.
fn take(game: &mut Playtest, place: &str, text: &str) {
    let tray = format!("{place}_tray");
    let (scene, block) = (game.scene(), game.scene().thing(game.id(&tray)).unwrap());
    let is_it =
        |(id, own): &(Id, &str)| *own == text && block.is_under(scene.position(*id).unwrap());
    let (tile, _) = tiles(&scene, game.id(&tray)).into_iter().find(is_it).unwrap();
    let (at, mut ada) = (scene.position(tile).unwrap(), game.player("ada"));
    ada.stand_at(at.x, at.z);
    (ada.controls().target, ada.controls().using) = (Some(tile), true);
    ada.wait(0.2).release().wait(0.2);
}

fn lay_out(game: &mut Playtest, place: &str, texts: &[String]) {
    for (text, stand) in texts.iter().zip(1..) {
        take(game, place, text);
        let stand = format!("{place}_stand_{stand}");
        game.player("ada").go_to(&stand).hold(&stand, 0.2).wait(0.2);
    }
}

fn ring(game: &mut Playtest, place: &str) {
    let bell = format!("{place}_bell");
    game.player("ada").go_to(&bell).hold(&bell, 1.0).wait(0.2);
}

/// Bo takes hold of the lectern afresh and reads it out.
pub fn read_out(game: &mut Playtest, place: &str) {
    let (board, lectern) = (format!("{place}_board"), format!("{place}_lectern"));
    game.wait_until(5.0, |game| game.is(&board, Flags::ON));
    game.player("bo")
        .release()
        .go_to(&lectern)
        .wait(0.5)
        .press(&lectern)
        .wait(1.0)
        .ping(&lectern)
        .wait(0.3);
}

pub fn answer_rightly(game: &mut Playtest, place: &str) {
    lay_out(game, place, &worked_out(game, place));
    ring(game, place);
}

pub fn answer_wrongly(game: &mut Playtest, place: &str) {
    lay_out(game, place, &saved(game, place).mistakes[0].tiles);
    ring(game, place);
}

/// The families of the answers that were handed in, with whether each was right.
pub fn marked(game: &Playtest) -> Vec<(String, bool)> {
    let marks = game.log.iter().filter_map(|entry| match &entry.event {
        Event::Mark { kind, text } => {
            Some((text.split_once(':')?.0.into(), *kind == "right_answer"))
        }
        _ => None,
    });
    marks.collect()
}

#[test]
fn the_seed_makes_two_subjects_fights_and_two_tests() {
    let (mut game, mut drawn) = (Playtest::office(), BTreeSet::new());
    for seed in 0..30 {
        game = game.starting("school", seed);
        let scene = game.seen_by("bo");
        let fights = Subject::ALL.map(Subject::id).map(|subject| {
            let posted =
                |who| scene.posted(scene.level.post(&format!("{subject}_{who}")).unwrap()).count();
            let is_test = game.is(&format!("{subject}_board"), Flags::ON);
            assert_eq!(
                [posted("teacher"), posted("monitors")],
                if is_test { [0, 0] } else { [1, 2] }
            );
            assert_eq!(tiles(&scene, game.id(&format!("{subject}_tray"))).len() >= 2, is_test);
            !is_test
        });
        assert_eq!(fights.iter().filter(|fight| **fight).count(), 2);
        drawn.insert(fights);
    }
    assert_eq!(drawn.len(), 6);
}

#[test]
fn three_right_answers_of_three_families_earn_a_pass_that_fits_its_own_slot() {
    let mut game = in_maths();
    for right in 0..3 {
        read_out(&mut game, "maths");
        assert!(sign(&game, "maths_slate").starts_with(&format!("{right} of 3 right")));
        answer_rightly(&mut game, "maths");
        assert!(sign(&game, "maths_board").starts_with("Right"));
    }
    assert_eq!(
        marked(&game).into_iter().filter(|(_, right)| *right).collect::<BTreeSet<_>>().len(),
        3
    );

    game.player("ada")
        .wait(4.0)
        .tap("school_pass_maths")
        .go_to("english_pass")
        .hold("english_pass", 1.0);
    assert_eq!(game.told("ada"), "Needs the English pass");
    game.player("ada").go_to("maths_pass").hold("maths_pass", 1.2);
    assert!(is_so(&game.scene(), "hand_in_maths") && !game.is("office_door", Flags::ON));
    assert_eq!(tiles(&game.scene(), game.id("maths_tray")), []);
}

#[test]
fn the_bell_needs_every_stand_filled_and_the_lectern_held() {
    let mut game = in_maths();
    game.player("ada").go_to("maths_bell").hold("maths_bell", 0.3);
    assert_eq!(game.told("ada"), "Put a tile on each lit stand first");

    let answer = worked_out(&game, "maths");
    game.player("bo").release();
    lay_out(&mut game, "maths", &answer);
    ring(&mut game, "maths");
    assert_eq!(
        (game.told("ada").as_str(), marked(&game).len()),
        ("Someone must hold the lectern next door", 0)
    );

    game.player("bo").press("maths_lectern").wait(1.0);
    ring(&mut game, "maths");
    assert!(marked(&game)[0].1);
}

#[test]
fn a_wrong_answer_shows_the_working_lets_a_monitor_in_and_brings_a_new_question() {
    let mut game = in_maths();
    let missed = saved(&game, "maths");
    answer_wrongly(&mut game, "maths");
    let scene = game.seen_by("ada");
    assert_eq!(scene.posted(scene.level.post("maths_let_in").unwrap()).count(), 1);
    assert!(sign(&game, "maths_board").contains(&missed.answer.text));

    game.wait(3.5);
    let next = saved(&game, "maths");
    assert!(next.family == missed.family && next.text != missed.text);
    assert!(
        sign(&game, "maths_slate").starts_with("0 of 3")
            && sign(&game, "maths_slate").ends_with(&missed.working)
    );
    assert_eq!(game.seen_by("ada").known(game.id("maths_lectern")), None);
}

#[test]
fn no_lectern_can_be_read_from_where_its_board_can_be_seen() {
    let game = Playtest::office().starting("school", 1);
    let scene = game.scene();
    for place in Subject::ALL.map(Subject::id).into_iter().chain(["exam"]) {
        let [board, lectern] = ["board", "lectern"]
            .map(|what| scene.thing(game.id(&format!("{place}_{what}"))).unwrap());
        let floor =
            (-30..30).flat_map(|x| (-30..30).map(move |z| vec3(x as f32, 0.0, z as f32) * 0.15));
        for feet in floor.map(|offset| lectern.block.centre.with_y(0.0) + offset) {
            let eye = feet + Vec3::Y * 1.6;
            let reads = lectern.block.reach_from(feet) <= lectern.legible_within
                && !scene.level.space.is_solid(eye, &|_| false)
                && scene.is_clear(eye, lectern.block.centre, None);
            assert!(!reads || !scene.is_clear(eye, board.block.centre, None), "{place}: at {feet}");
        }
    }
}

#[test]
fn one_player_alone_reads_the_lectern_without_holding_it_and_rings_the_bell() {
    let alone = Playtest::new(Setup { bots: Some(0), ..default() }).with_players(&["ada"]);
    let mut game = with_a_maths_test(alone);
    game.player("ada").go_to("maths_lectern");
    answer_rightly(&mut game, "maths");
    assert!(marked(&game)[0].1);
}

#[test]
fn nothing_that_a_client_is_sent_tells_the_answer() {
    let mut game = Playtest::office();
    let bytes = Arc::<Mutex<Vec<u8>>>::default();
    let link = recorded(game.lobby.connect(PeerKey::named("cy"), default()), bytes.clone());
    let mut cy = Client::new(CONTENT.clone(), link, Introduction::person("cy"));
    let (mut firsts, mut by_chance) = (0.0f32, 0.0f32);
    for seed in 0..60 {
        bytes.lock().unwrap().clear();
        game = game.starting("school", seed);
        for _ in 0..30 {
            cy.tick();
            game.tick();
        }
        let sent = String::from_utf8_lossy(&bytes.lock().unwrap()).into_owned();
        for place in Subject::ALL
            .map(Subject::id)
            .into_iter()
            .filter(|place| game.is(&format!("{place}_board"), Flags::ON))
        {
            let (question, scene) = (saved(&game, place), cy.view().unwrap().0);
            assert!(sent.contains(&question.board));
            assert!(
                [&question.note, &question.working, &question.text]
                    .iter()
                    .all(|secret| !sent.contains(*secret)),
                "{question:?}"
            );

            // Ids and places on the tray follow the shuffle, and tiles differ in nothing else.
            let tiles = tiles(&scene, game.id(&format!("{place}_tray")));
            assert!(tiles.iter().map(|(_, text)| text).eq(&question.tiles));
            let kinds = tiles
                .iter()
                .map(|(id, _)| scene.get::<Item>(*id).unwrap())
                .map(|item| (item.kind, item.state.spot().unwrap().tick));
            assert_eq!(kinds.collect::<BTreeSet<_>>().len(), 1);
            let is_right = |text: &str| f32::from(text == question.answer.tiles[0]);
            firsts += is_right(tiles[0].1);
            by_chance +=
                tiles.iter().map(|(_, text)| is_right(text)).sum::<f32>() / tiles.len() as f32;
        }
    }
    assert!((firsts - by_chance).abs() < 3.0 * by_chance.sqrt(), "{firsts}, not {by_chance}");
}

#[test]
fn a_tile_comes_back_when_it_is_thrown_away_pocketed_or_carried_off_or_its_carrier_leaves() {
    let losses: [(fn(&mut Playtest), f32); 4] = [
        (|game| _ = game.player("ada").go_to("porch_desk").does(Verb::Throw), 20.0),
        (|game| _ = game.player("ada").does(Verb::Slot(0)).wait(60.0), 30.0),
        (|game| _ = game.player("ada").go_to("lost_desk"), 20.0),
        (
            |game| {
                game.player("ada").go_to("lost_desk");
                game.drop_out("ada");
                game.join("ada");
            },
            20.0,
        ),
    ];
    for (lose, seconds) in losses {
        let mut game = in_maths();
        let answer = worked_out(&game, "maths");
        take(&mut game, "maths", &answer[0]);
        let taken = game.scene().hand(game.id("ada")).unwrap();
        lose(&mut game);
        assert!(game.scene().get::<Item>(taken).is_some());
        game.wait(seconds + 0.5);
        assert!(game.scene().get::<Item>(taken).is_none());
        read_out(&mut game, "maths");
        answer_rightly(&mut game, "maths");
        assert!(marked(&game)[0].1);
    }
}

#[test]
fn a_half_laid_answer_is_finished_after_a_resume() {
    let mut game = in_maths();
    let answer = worked_out(&game, "maths");
    lay_out(&mut game, "maths", &answer);
    let resumed = Lobby::resume(CONTENT.clone(), &game.lobby.host.checkpoint()).unwrap();
    let mut game = Playtest::around(resumed).with_players(&["ada", "bo"]);
    read_out(&mut game, "maths");
    ring(&mut game, "maths");
    assert!(marked(&game)[0].1);
}

fn ada_and_a_bot() -> Playtest {
    with_a_maths_test(Playtest::new(Setup { bots: Some(1), ..default() }).with_players(&["ada"]))
}

#[test]
fn a_person_passes_a_test_with_one_bot_that_holds_the_lectern_and_reads_it_out() {
    let mut game = ada_and_a_bot();
    game.player("ada").go_to("maths_tray");
    for _ in 0..3 {
        game.wait_until(20.0, |game| {
            game.seen_by("ada").quoted(game.id("maths_lectern")).is_some()
        });
        // She steps back to think.
        game.player("ada").go_to("maths_desk_2").wait(50.0);
        answer_rightly(&mut game, "maths");
    }
    game.wait(4.0);
    assert!(is_so(&game.scene(), "maths_passed"), "{:?}", marked(&game));
}

#[test]
fn a_bot_never_answers_for_a_person() {
    let mut game = ada_and_a_bot();
    game.player("ada")
        .go_to("maths_lectern")
        .press("maths_lectern")
        .wait(1.5)
        .ping("maths_lectern")
        .wait(40.0);
    assert!(game.scene().quoted(game.id("maths_lectern")).is_some());
    let moved = |(tile, _): &(Id, &str)| game.states("item", *tile).len() > 1;
    assert!(
        marked(&game).is_empty() && !tiles(&game.scene(), game.id("maths_tray")).iter().any(moved)
    );
}
