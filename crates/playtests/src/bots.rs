//! Bots, beside a person and on their own.

use bevy::prelude::*;
use oddshift_game::{
    Setup,
    sim::{Played, Sim, Trial},
};
use oddshift_kit::{item::ItemState, journal::Event, stage::Flags};

use crate::playtest::{BAD_LINK, CONTENT, Playtest, trial};

fn ada_and_a_bot(shift: &str) -> Playtest {
    Playtest::new(Setup { bots: Some(1), ..default() }).with_players(&["ada"]).starting(shift, 1)
}

fn play(trial: Trial) -> Played {
    let Ok(played) =
        Sim::new(CONTENT.clone(), trial).play(|_| Ok::<_, std::convert::Infallible>(()));
    assert_eq!(played.violations, Vec::<String>::new());
    played
}

#[test]
fn crews_of_two_four_and_eight_win_with_the_heat_high() {
    for (crew, seed) in [(2, 1), (2, 2), (4, 3), (8, 4)] {
        let report = play(trial("reactor", crew, seed)).report.unwrap();
        assert!(report.won && (60..=95).contains(&report.peaks["Heat"]), "crew {crew}: {report:?}");
        assert!(report.repairs > 0 && report.crew.len() == crew);
    }
}

#[test]
fn bots_win_over_a_bad_link_while_dropping_out_and_a_seed_gives_the_same_digest_twice() {
    let stormy = Trial { churn: true, conditions: BAD_LINK, ..trial("reactor", 4, 5) };
    let played = play(stormy);
    assert_eq!(played.outcome(), "won");
    assert_eq!(played.digest, play(stormy).digest);
}

#[test]
fn idle_bots_lose_in_about_five_minutes_and_another_seed_gives_another_digest() {
    let played = [1, 2].map(|seed| play(Trial { idle: true, ..trial("reactor", 2, seed) }));
    assert!(
        played
            .iter()
            .all(|played| played.outcome() == "lost"
                && (200.0..400.0).contains(&played.shift_seconds)),
        "{played:?}"
    );
    assert_ne!(played[0].digest, played[1].digest);
}

#[test]
fn one_bot_alone_keeps_up_with_the_faults_and_still_loses_in_overtime() {
    let played = play(trial("reactor", 1, 1));
    assert!(
        played.outcome() == "lost" && (1080.0..1350.0).contains(&played.shift_seconds),
        "{played:?}"
    );
}

#[test]
fn a_bot_uses_fetches_holds_and_stands_as_it_is_pinged() {
    let mut game = ada_and_a_bot("proving_ground");
    game.player("ada").ping("lever").wait(8.0);
    assert_eq!(game.states("hold", game.id("lever")), ["started", "completed"]);

    game.player("ada").stand_at(8.0, 2.0).ping("plug").wait(10.0);
    assert!(
        matches!(game.state("plug"), ItemState::World(spot) if spot.at.xz().distance(Vec2::new(8.0, 2.0)) < 1.5),
        "{:?}",
        game.state("plug")
    );

    game.player("ada").ping("tap").wait(20.0);
    assert!(game.is("tap", Flags::HELD));

    game.player("ada").ping_spot(2.0, 2.0).wait(6.0);
    assert!(!game.is("tap", Flags::HELD));
    assert!(game.scene().body(game.id("Bolt")).feet.xz().distance(Vec2::new(2.0, 2.0)) < 0.6);

    game.player("ada").ping("pipe");
    game.wait_until(20.0, |game| !game.is("pipe", Flags::BROKEN));
}

#[test]
fn a_bot_hands_over_what_it_fetched_whenever_it_is_asked() {
    for late in 0..15 {
        let mut game = ada_and_a_bot("proving_ground");
        game.player("ada").stand_at(8.0, 2.0).wait(late as f32 / 60.0).ping("plug").wait(10.0);
        assert_eq!(game.states("item", game.id("plug")), ["on_surface", "held", "world"]);
    }
}

#[test]
fn a_bot_that_is_called_over_leaves_the_only_crowbar_for_the_person() {
    let mut game = ada_and_a_bot("reactor");
    let bolt = game.id("Bolt");
    game.wait_until(10.0, |game| game.scene().hand(bolt).is_some());
    game.player("ada").ping("Bolt").wait(15.0);
    assert_eq!(game.states("item", game.id("crowbar")), ["on_surface", "held", "world"]);
}

#[test]
fn two_pings_direct_two_bots_and_one_told_to_stand_goes_back_to_work() {
    let mut game = Playtest::new(Setup { bots: Some(2), ..default() })
        .with_players(&["ada"])
        .starting("proving_ground", 1);
    game.player("ada").ping("tap").wait(3.0).ping("other_tap").wait(6.0);
    assert!(game.is("tap", Flags::HELD) && game.is("other_tap", Flags::HELD));

    let mut game = ada_and_a_bot("proving_ground");
    game.player("ada").ping_spot(2.0, 2.0).wait(15.0);
    assert_eq!(game.scene().get(game.id("Bolt")), Some(&oddshift_kit::call::Errand(None)));
}

#[test]
fn a_bot_does_not_go_on_helping_a_person_who_only_walked_past() {
    let mut game = ada_and_a_bot("reactor");
    game.player("ada").go_to("door_c").go_to("rack").wait(35.0);
    assert!(!game.is("crank", Flags::HELD));
}

#[test]
fn a_bot_revives_a_person() {
    let mut game = ada_and_a_bot("proving_ground");
    game.player("ada").suffers(100.0);
    game.wait_until(10.0, |game| game.scene().is_standing(game.id("ada")));
}

#[test]
fn beside_a_person_a_bot_repairs_but_leaves_the_objectives_to_them() {
    let mut game = ada_and_a_bot("reactor");
    game.wait(120.0);
    let count =
        |wanted: fn(&Event) -> bool| game.log.iter().filter(|entry| wanted(&entry.event)).count();
    assert!(count(|event| matches!(event, Event::Fault { state: "repaired", .. })) >= 2);
    assert_eq!(count(|event| matches!(event, Event::Objective { state: "done", .. })), 0);
}

#[test]
fn a_bot_takes_whichever_half_of_a_job_for_two_the_person_does_not() {
    let mut game = ada_and_a_bot("reactor");
    game.player("ada").go_to("door_c");
    game.wait_until(60.0, |game| game.is("door_c", Flags::ON));
    game.player("ada").tap("pin");
    assert!(game.is("pin", Flags::ON));

    let mut game = ada_and_a_bot("reactor");
    game.player("ada").go_to("crank").press("crank");
    game.wait_until(60.0, |game| game.scene().body(game.id("Bolt")).feet.z < 0.0);
    game.wait_until(5.0, |game| game.is("pin", Flags::ON));
}

#[test]
fn a_simulation_whose_host_stands_still_ends_as_stalled() {
    let mut sim = Sim::new(CONTENT.clone(), trial("reactor", 0, 1));
    sim.lobby.host.pause();
    assert_eq!(sim.play(|_| Ok::<_, ()>(())).unwrap().outcome(), "stalled");
}
