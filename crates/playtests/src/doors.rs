//! Doors, and what stands in them.

use bevy::prelude::*;
use oddshift_kit::{input::Verb, stage::Flags};

use crate::playtest::Playtest;

#[test]
fn a_shut_door_stops_a_player_and_an_open_one_does_not() {
    let mut game = Playtest::proving_ground();
    game.player("ada").stand_at(8.0, 4.0).walk(Vec3::X, 2.0);
    assert_eq!(game.scene().room_name(game.id("ada")), "Front");
    game.player("bo").tap("door");
    game.player("ada").walk(Vec3::X, 0.4);
    assert_eq!(game.scene().room_name(game.id("ada")), "Back");
}

#[test]
fn a_player_up_against_a_shut_door_aims_at_it_and_once_it_is_open_aims_past_it() {
    let mut game = Playtest::proving_ground();
    let aimed = |game: &Playtest| {
        game.seen_by("ada").aimed_at(game.id("ada"), oddshift_kit::input::Look::along(Vec3::X))
    };
    game.player("ada").stand_at(8.0, 4.0).walk(Vec3::X, 2.0);
    assert_eq!(aimed(&game), Some(game.id("door")));
    game.player("ada").hold("door", 0.1).wait(1.0);
    assert_ne!(aimed(&game), Some(game.id("door")));
}

#[test]
fn a_door_does_not_close_on_a_player_whenever_they_step_in() {
    let mut reopened = 0;
    for late in 0..20 {
        let mut game = Playtest::proving_ground();
        game.player("bo").tap("door");
        game.player("ada").stand_at(8.6, 4.0);
        game.player("bo").hold("door", 0.05).wait(late as f32 / 40.0);
        game.player("ada").walk(Vec3::X, 0.5).wait(1.5);

        if game.is("door", Flags::ON) {
            reopened += 1;
            assert_eq!(game.told("bo"), "Someone is in the doorway");
        }
        game.player("ada").stand_at(3.0, 3.0);
    }
    assert!((1..20).contains(&reopened), "{reopened}");
}

#[test]
fn a_door_that_closes_on_an_item_sweeps_it_aside() {
    let mut game = Playtest::proving_ground();
    game.player("ada")
        .tap("pass")
        .tap("door")
        .stand_at(8.0, 4.0)
        .walk(Vec3::X, 0.0)
        .controls()
        .walk = Vec2::Y * 0.2;
    game.wait_until(9.0, |game| game.scene().body(game.id("ada")).feet.x > 9.45);
    game.player("ada").walk(Vec3::X, 0.0).does(Verb::Drop).wait(3.0);
    let doorway = game.scene().block(game.id("door")).unwrap().grown(0.15);
    assert!(doorway.contains(game.scene().position(game.id("pass")).unwrap()));

    game.player("ada").walk(Vec3::NEG_X, 0.3);
    game.player("bo").tap("door").wait(3.0);
    assert!(!game.is("door", Flags::ON));
    assert!(
        !game
            .scene()
            .level
            .space
            .is_solid(game.scene().position(game.id("pass")).unwrap(), &|_| true)
    );
    game.player("bo").tap("pass");
    assert_eq!(game.state("pass").name(), "held");
}

#[test]
fn eight_players_who_meet_in_one_doorway_all_get_through() {
    let names = ["ada", "bo", "cy", "di", "ed", "flo", "gus", "hal"];
    let mut game = Playtest::new(default()).with_players(&names).starting("proving_ground", 1);
    game.player("ada").tap("door");
    for (index, name) in names.iter().enumerate() {
        game.player(name).stand_at(if index % 2 == 0 { 9.0 } else { 11.0 }, 4.0);
    }
    for (index, name) in names.iter().enumerate() {
        game.player(name).controls().look =
            oddshift_kit::input::Look::along(if index % 2 == 0 { Vec3::X } else { Vec3::NEG_X });
        game.player(name).controls().walk = Vec2::Y;
    }
    game.wait(1.0);
    assert_eq!(
        names.map(|name| game.scene().room_name(game.id(name))),
        ["Back", "Front"].repeat(4)[..]
    );
}
