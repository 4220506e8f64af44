//! Joining, refusals, and one shift after another.

use bevy::prelude::*;
use oddshift_game::{Setup, load_content};
use oddshift_kit::{
    Scene, VERSION,
    client::{Introduction, Status},
    content::Difficulty,
    input::Verb,
    item::Item,
    link::Ending,
    stage::{Flags, Sign},
};

use crate::playtest::{CONTENT, Playtest};

/// All that a scene says of its things and items, with ids counted from its stage's.
fn inventory(scene: &Scene) -> Vec<String> {
    let things = scene
        .things()
        .map(|(id, _)| format!("{:?} {:?} {:?}", scene.flags(id), scene.lease(id), scene.turn(id)));
    let items = scene.items().map(|(id, Item { kind, state })| {
        format!("{kind} {} {:?}", state.name(), state.spot().and(scene.position(id)))
    });
    things.chain(items).collect()
}

#[test]
fn a_late_joiner_sees_doors_valves_faults_and_items_as_the_others_do() {
    let mut game = Playtest::proving_ground();
    game.player("ada")
        .tap("door")
        .tap("breaker")
        .tap("plug")
        .does(Verb::Throw)
        .tap("pass")
        .tap("crowbar");
    game.player("bo").go_to("valve").hold("valve", 4.2).wait(1.0).press("valve").wait(1.0);
    game.join("cy");
    game.wait(0.2);

    assert_eq!(inventory(&game.seen_by("cy")), inventory(&game.seen_by("ada")));
    assert_eq!(inventory(&game.seen_by("cy")), inventory(&game.scene()));
    assert!(game.seen_by("cy").flags(game.id("door")).has(Flags::ON));
    assert_eq!(game.seen_by("cy").faults().count(), 1);
}

#[test]
fn the_fiftieth_shift_in_one_lobby_works_like_the_first_and_nothing_is_left_over() {
    let mut game = Playtest::office();
    let (mut first, stocked) = (None, game.scene().items().count());
    for _ in 0..50 {
        game = game.starting("reactor", 7);
        let entities = game.lobby.host.world().entities().count_spawned();
        let start = (inventory(&game.seen_by("bo")), game.seen_by("bo").meter(1), entities);
        assert_eq!(*first.get_or_insert(start.clone()), start);

        game.player("ada").tap("crowbar");
        assert_eq!(game.seen_by("bo").hand(game.id("ada")), Some(game.id("crowbar")));
        game.player("bo").suffers(100.0);
        game.player("ada").go_to("bo").press("bo").wait(0.5);
        game.lobby.host.return_to_lobby();
        game.wait(0.3);
        assert_eq!(game.seen_by("ada").items().count(), stocked);
    }
}

#[test]
fn the_job_board_takes_the_crew_to_the_shift_and_difficulty_that_it_shows() {
    let mut game = Playtest::office();
    game.player("ada").tap("next_job").tap("difficulty");
    let card = game.seen_by("bo").get::<Sign>(game.id("job_board")).unwrap().0.clone();
    assert!(card.starts_with("School\n") && card.ends_with("Difficulty: hard."), "{card}");

    game.player("ada").go_to("job_board").hold("job_board", 2.0).wait(0.3);
    let seen = game.seen_by("bo");
    assert_eq!(
        (seen.level.id.as_str(), seen.stage.difficulty, seen.crew()),
        ("school", Difficulty::Hard, 2)
    );
}

#[test]
fn a_player_who_starts_alone_gets_one_bot_unless_the_host_said_how_many() {
    for (bots, crew) in [(None, 2), (Some(0), 1), (Some(3), 4)] {
        let mut game = Playtest::new(Setup { bots, ..default() }).with_players(&["ada"]);
        game.player("ada").go_to("job_board").hold("job_board", 2.0).wait(0.3);
        assert_eq!((game.scene().level.is_lobby, game.scene().crew()), (false, crew));
    }
}

#[test]
fn a_ninth_player_is_told_that_the_lobby_is_full_and_gets_in_once_someone_has_left() {
    let mut game = Playtest::new(Setup { bots: Some(6), ..default() }).with_players(&["ada", "bo"]);
    assert_eq!(
        game.try_join(CONTENT.clone(), Introduction::person("cy")),
        Status::Ended(Ending::Full)
    );
    game.leave("ada");
    game.join("di");
}

#[test]
fn another_version_other_content_and_a_bad_name_are_each_refused_with_their_cause() {
    let mut game = Playtest::office();
    let old = Introduction { version: "0.0.1".into(), ..Introduction::person("cy") };
    let other_version = Ending::OtherVersion { host: VERSION.into(), yours: "0.0.1".into() };
    assert_eq!(game.try_join(CONTENT.clone(), old), Status::Ended(other_version));
    assert_eq!(
        game.try_join(load_content(None).unwrap(), Introduction::person("cy")),
        Status::Ended(Ending::OtherContent)
    );
    for name in ["", "director", "a\u{1b}[2J", &"x".repeat(25)] {
        assert!(matches!(
            game.try_join(CONTENT.clone(), Introduction::person(name)),
            Status::Ended(Ending::BadName(_))
        ));
    }
    assert_eq!(game.scene().crew(), 2);
}

#[test]
fn two_players_with_one_name_are_told_apart_and_a_name_stays_text() {
    let mut game = Playtest::office();
    let twin = game.lobby.connect(default(), default());
    let _twin = oddshift_kit::Client::new(CONTENT.clone(), twin, Introduction::person("ada"));
    game.join("{name} Ζωή");
    let scene = game.scene();
    let names: Vec<_> = scene.players().map(|(_, player)| player.name.as_str()).collect();
    assert_eq!(names, ["ada", "bo", "ada 2", "{name} Ζωή"]);
    assert_eq!(
        scene.content.say("press", &[("key", "{deed}"), ("deed", "{key}")]),
        "{deed}: {key}"
    );
}
