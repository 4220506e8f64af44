//! The mystery from first clue to closing screen: secrets, evidence, accusations and the trap.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use oddshift_game::{
    Lobby,
    sim::{Played, Sim, Trial},
};
use oddshift_kit::{
    Client,
    client::Introduction,
    journal::{Entry, Event},
    link::PeerKey,
    photo::Edit,
    stage::{Flags, Sign},
};
use oddshift_mystery::case::{SUSPECTS, Task, Wording};

use crate::{
    camera,
    mystery_house::{BLINDFOLD, case_of, house},
    playtest::{CONTENT, Playtest},
    tap::recorded,
};

/// All that Cy receives, who joins and stands by the van.
fn tap(game: &mut Playtest) -> impl Fn() -> Vec<u8> + use<> {
    let received = Arc::<Mutex<Vec<u8>>>::default();
    let link = recorded(game.lobby.connect(PeerKey::named("cy"), default()), received.clone());
    game.seat("cy", Client::new(BLINDFOLD.clone(), link, Introduction::person("cy")));
    move || received.lock().unwrap().clone()
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// Ada, with a bot that she pings, does every task and pins a photo of every note.
fn gathered(seed: u64) -> Playtest {
    let mut game = house(&BLINDFOLD, seed, &["ada"], 1);
    for task in game.case().tasks {
        game.ada_leads(&format!("do_{}", task.site));
        let photo = game.photographs("ada", &task.site);
        game.pins("ada", photo);
    }
    game
}

fn innocents(game: &Playtest) -> Vec<usize> {
    (0..SUSPECTS).filter(|suspect| *suspect != game.case().culprit).collect()
}

fn open(game: &Playtest) -> Vec<&str> {
    game.scene().open_objectives().map(|(_, objective)| objective.text.as_str()).collect()
}

fn play(crew: usize, seed: u64, idle: bool, mut witness: impl FnMut(&Entry)) -> Played {
    let (level, difficulty, conditions) = (CONTENT.level("mystery").unwrap(), default(), default());
    let trial = Trial { level, difficulty, seed, crew, idle, churn: false, conditions };
    let Ok(played) = Sim::new(CONTENT.clone(), trial).play(|entries| {
        entries.iter().for_each(&mut witness);
        Ok::<_, std::convert::Infallible>(())
    });
    assert_eq!(played.violations, Vec::<String>::new());
    played
}

#[test]
fn the_shift_plays_the_case_of_its_seed_and_a_save_keeps_it() {
    let mut game = house(&CONTENT, 7, &["ada"], 0);
    assert_eq!(game.case(), case_of(7));
    let file = &game.seen_by("ada").get::<Sign>(game.id("file_3")).unwrap().0;
    assert_eq!(Wording::of(&CONTENT).read_file(file).as_ref(), Some(&case_of(7).suspects[2]));

    let mut saved = game.lobby.host.checkpoint();
    saved.resources.insert("case".into(), serde_json::to_value(case_of(8)).unwrap());
    assert_eq!(
        Playtest::around(Lobby::resume(CONTENT.clone(), &saved).unwrap()).case(),
        case_of(8)
    );
    game.lobby.host.return_to_lobby();
    assert!(!game.lobby.host.checkpoint().resources.contains_key("case"));
}

#[test]
fn what_a_client_receives_is_the_same_whoever_did_it() {
    let saved = house(&BLINDFOLD, 7, &["ada"], 0).lobby.host.checkpoint();
    let received = [0, 1].map(|culprit| {
        let mut saved = saved.clone();
        saved.resources.get_mut("case").unwrap()["culprit"] = culprit.into();
        let mut game = Playtest::around(Lobby::resume(BLINDFOLD.clone(), &saved).unwrap());
        let received = tap(&mut game);
        game.wait(20.0);
        received()
    });
    assert!(holds(&received[0], &case_of(7).suspects[0].name));
    assert!(received[0] == received[1]);
}

#[test]
fn a_client_receives_a_clue_only_when_its_player_can_read_it() {
    let mut game = house(&BLINDFOLD, 7, &["ada"], 1);
    let (received, case, wording) = (tap(&mut game), game.case(), Wording::of(&CONTENT));
    let known = || {
        let is_known = |task: &&Task| {
            case.given_by(task).any(|clue| holds(&received(), &wording.clue(&case, task, clue)))
        };
        case.tasks.iter().filter(is_known).map(|task| task.site.as_str()).collect::<Vec<_>>()
    };
    let hidden = case.tasks.last().unwrap().note();
    game.player("cy").go_to(&hidden).ping(&hidden).takes(&camera::picture(1, 2));
    game.player("cy").go_to("board");
    game.ada_leads("do_plates");
    game.player("ada").go_to("plates_note").wait(2.0);
    assert!(game.seen_by("ada").writing(game.id("plates_note")).is_some());
    assert_eq!(known(), [""; 0]);

    game.player("cy").go_to("plates_note");
    assert_eq!(known(), ["plates"]);
}

#[test]
fn only_a_note_in_frame_and_on_the_board_is_evidence_and_the_sheet_says_what_is_missing() {
    let mut game = house(&BLINDFOLD, 7, &["ada"], 1);
    let warrant = format!("warrant_{}", game.case().culprit + 1);
    game.player("ada").go_to(&warrant).hold(&warrant, 0.5);
    assert!(game.told("ada").contains("must rule out six"));
    assert!(game.case_sheet("ada").contains("rule out 0 of the 6 needed\nMissing: the formula"));

    game.ada_leads("do_plates");
    game.player("ada").go_to("plates_note");
    let behind = game.scene().position(game.id("safe")).unwrap();
    let of_a_wall = game.player("ada").looks_at(behind).takes(&camera::picture(1, 2));
    game.pins("ada", of_a_wall);
    let of_the_note = game.photographs("ada", "plates");
    game.wait(0.5);
    assert!(
        game.case_sheet("ada")
            .contains("Missing: the formula for the age\nFound, but not pinned: Study")
    );

    game.pins("ada", of_the_note);
    assert!(
        game.case_sheet("ada")
            .contains("Missing from the formula: a, b, c, d\nClues still hidden: 7")
    );
    game.player("ada").edits(Edit::Tear(of_the_note)).unwrap();
    assert!(game.case_sheet("ada").contains("Missing: the formula"));
}

#[test]
fn one_person_with_a_bot_finishes_and_the_closing_screen_has_her_photos() {
    let mut game = gathered(7);
    let case = game.case();
    assert!(game.case_sheet("ada").contains("rule out 7: you may accuse"));

    // The bot has all that it needs, and is even asked to. The accusation is still hers to make.
    let warrant = format!("warrant_{}", case.culprit + 1);
    game.player("ada").go_to(&warrant).ping(&warrant).wait(60.0);
    assert_eq!(
        open(&game),
        ["Cross out whoever the clues clear", "Accuse the murderer before dawn"]
    );
    game.accuses("ada", innocents(&game)[0]);
    game.accuses("ada", case.culprit);
    assert_eq!(open(&game), ["Net the murderer, in the Hall"]);

    // With nobody at the gong, the lever does not move.
    game.player("ada").go_to("net_lever").hold("net_lever", 0.2);
    assert!(game.told("ada").contains("beat the gong") && !game.is("net_lever", Flags::ON));
    game.ada_leads("net_murderer");
    game.wait(0.5);

    let (report, culprit) = (game.report("ada").unwrap(), &case.suspects[case.culprit].name);
    let (last, clues) = report.story.split_last().unwrap();
    assert!(report.won && report.verdict.contains(culprit) && last.text == *culprit);
    assert_eq!(clues.len(), case.tasks.len());
    assert!(clues.iter().all(|line| game.client("ada").picture(&line.photo.unwrap()).is_some()));
    assert!(
        clues
            .last()
            .unwrap()
            .text
            .contains(&format!("That makes {}.", case.suspects[case.culprit].age))
    );
    for innocent in innocents(&game) {
        let name = &case.suspects[innocent].name;
        assert!(clues.iter().any(|line| {
            line.text.split("That clears").nth(1).is_some_and(|names| names.contains(name))
        }));
    }
}

#[test]
fn a_net_that_is_dropped_too_soon_catches_nobody_and_can_be_wound_up() {
    let mut game = gathered(2);
    game.accuses("ada", game.case().culprit);
    game.player("ada").go_to("net_lever");
    game.wait_until(30.0, |game| game.is("gong", Flags::HELD));
    game.player("ada").wait(0.2).hold("net_lever", 0.2).wait(0.2);
    game.wait_until(30.0, |game| game.is("net", Flags::ON));
    game.wait(3.0);
    assert!(game.is("net_lever", Flags::ON) && game.report("ada").is_none());

    game.player("ada").hold("net_lever", 3.5);
    assert!(!game.is("net_lever", Flags::ON));
}

#[test]
fn the_second_wrong_accusation_loses() {
    let mut game = gathered(3);
    let innocents = innocents(&game);
    game.accuses("ada", innocents[0]);
    game.accuses("ada", innocents[0]);
    assert!(
        game.report("ada").is_none()
            && game.case_sheet("ada").contains("Wrong accusations: 1 of 2")
    );
    game.accuses("ada", innocents[1]);
    let report = game.report("ada").unwrap();
    assert!(!report.won && report.verdict.contains("Two innocent guests"));
}

#[test]
fn crews_of_bots_accuse_the_culprit_from_their_photos_with_two_objectives_open_until_then() {
    for (crew, seed) in [(2, 1), (4, 2), (8, 3)] {
        let (mut accused, mut open, mut fewest) = (Vec::new(), 0, usize::MAX);
        let played = play(crew, seed, false, |entry| match &entry.event {
            Event::Mark { kind: "accusation", text } => accused.push(text.clone()),
            Event::Shift { state: "started", .. } => open = 0,
            Event::Objective { state: "open", .. } => open += 1,
            Event::Objective { state: "done", .. } if accused.is_empty() => {
                open -= 1;
                fewest = fewest.min(open);
            }
            _ => {}
        });
        let case = case_of(seed);
        assert_eq!(played.outcome(), "won", "crew {crew}");
        assert_eq!(accused, [format!("{} (right)", case.suspects[case.culprit].name)]);
        assert!(fewest >= 2);
    }
}

#[test]
fn one_bot_alone_loses_and_an_idle_crew_loses_at_dawn() {
    assert_eq!(play(1, 1, false, |_| {}).outcome(), "lost");
    let idle = play(2, 1, true, |_| {}).report.unwrap();
    assert!(!idle.won && idle.verdict.starts_with("Dawn") && idle.seconds.round() == 35.0 * 60.0);
}
