//! What is kept for a player who has gone, and for how long.

use bevy::prelude::*;
use oddshift_game::Setup;
use oddshift_kit::{
    client::{Introduction, Status},
    input::Verb,
    item::ItemState,
    link::Ending,
    player::Presence,
};

use crate::playtest::{CONTENT, Playtest};

/// Ada has the plug in a pocket and the crowbar, which the shift needs, in hand.
fn laden() -> Playtest {
    let mut game = Playtest::proving_ground();
    game.player("ada").tap("plug").tap("crowbar").stand_at(7.0, 2.5).suffers(40.0);
    game
}

#[test]
fn a_player_who_rejoins_has_the_same_character_place_and_pockets_less_what_was_dropped_for_the_crew()
 {
    for leaves in [Playtest::leave, Playtest::drop_out] {
        let mut game = laden();
        let (ada, plug, before) =
            (game.id("ada"), game.id("plug"), game.scene().body(game.id("ada")));
        leaves(&mut game, "ada");
        game.wait(290.0);
        assert_eq!((game.seen_by("bo").crew(), game.seen_by("bo").position(plug)), (1, None));
        game.join("ada");
        game.wait(0.5);

        assert_eq!(game.client("ada").view().unwrap().1, ada);
        let seen = game.seen_by("bo");
        assert!(seen.body(ada).feet.distance(before.feet) < 0.02);
        assert!((game.client("ada").controls.look.yaw - before.look.yaw).abs() < 0.01);
        assert_eq!((seen.pocket(ada, 0), seen.hand(ada)), (Some(plug), None));
        assert!(seen.get::<oddshift_kit::player::Vitals>(ada).unwrap().harm() > 30);
        assert_eq!(game.state("crowbar").name(), "world");
        game.player("ada").does(Verb::Slot(0)).go_to("socket").hold("socket", 1.2);
        assert_eq!(game.states("item", plug).last(), Some(&"consumed"));
    }
}

#[test]
fn a_person_who_takes_their_character_back_from_the_autopilot_is_no_longer_a_bot() {
    let mut game = Playtest::office();
    game.try_join(CONTENT.clone(), Introduction::bot("cy"));
    let cy = game.id("cy");
    game.leave("cy");
    game.wait(0.5);
    game.join("cy");
    game.wait(0.5);
    assert!(game.seen_by("cy").players().any(|(id, player)| id == cy && !player.bot));
}

#[test]
fn after_five_minutes_a_player_starts_anew() {
    let mut game = laden();
    let ada = game.id("ada");
    game.leave("ada");
    game.wait(301.0);
    game.join("ada");
    assert!(game.id("ada") != ada && game.scene().pocket(game.id("ada"), 0).is_none());
}

#[test]
fn what_the_shift_needs_drops_from_a_silent_players_hands_after_ten_seconds_and_no_sooner() {
    let silences: [fn(&mut Playtest); 2] =
        [|game| game.drop_out("ada"), |game| _ = game.player("ada").loses_packets(u32::MAX)];
    for fall_silent in silences {
        let mut game = laden();
        let ada = game.id("ada");
        fall_silent(&mut game);
        game.wait(9.8);
        assert_eq!(game.state("crowbar"), ItemState::Held { by: ada });
        assert_eq!(game.seen_by("bo").get::<Presence>(ada).unwrap().route, None);
        game.wait(0.4);
        assert_eq!(game.state("crowbar").name(), "world");
    }
}

#[test]
fn a_rejoin_replaces_a_connection_that_has_not_timed_out_and_drops_nothing() {
    let mut game = laden();
    let ada = game.id("ada");
    game.join("ada");
    game.wait(0.5);

    assert_eq!(game.client("ada").status(), Status::Ended(Ending::Replaced));
    assert_eq!((game.scene().crew(), game.state("crowbar")), (2, ItemState::Held { by: ada }));
}

#[test]
fn the_seat_of_a_player_who_dropped_out_is_kept_for_them() {
    let mut game = Playtest::new(Setup { bots: Some(6), ..default() }).with_players(&["ada", "bo"]);
    game.drop_out("ada");
    game.wait(20.0);
    assert_eq!(
        game.try_join(CONTENT.clone(), Introduction::person("cy")),
        Status::Ended(Ending::Full)
    );
    game.join("ada");
}

#[test]
fn a_player_who_rejoins_where_a_door_has_shut_is_not_inside_it() {
    let mut game = Playtest::proving_ground();
    game.player("ada").tap("door").stand_at(8.5, 4.0).walk(Vec3::X, 0.0).controls().walk =
        Vec2::Y * 0.2;
    game.wait_until(9.0, |game| game.scene().body(game.id("ada")).feet.x > 9.95);
    game.leave("ada");
    game.player("bo").tap("door");
    game.join("ada");
    game.player("ada").stand_at(3.0, 3.0);
}

#[test]
fn a_player_who_rejoins_in_the_next_level_arrives_at_its_entrance_with_nothing() {
    let mut game = laden();
    game.drop_out("ada");
    game.wait(11.0);
    game.lobby.host.return_to_lobby();
    game.join("ada");
    let (scene, ada) = (game.scene(), game.id("ada"));
    assert_eq!((scene.body(ada).feet, scene.pocket(ada, 0)), (scene.level.arrival(0), None));
}

#[test]
fn a_shift_waits_while_nobody_is_connected_and_is_not_lost_to_a_drop() {
    let mut game = Playtest::proving_ground();
    game.player("bo").suffers(100.0);
    game.drop_out("ada");
    game.wait(20.0);
    assert_eq!(game.scene().stage.ended, None);

    game.drop_out("bo");
    let seconds = game.scene().seconds();
    game.wait(400.0);
    assert_eq!(game.scene().seconds(), seconds);
    game.join("ada");
    assert_eq!(game.scene().crew(), 2);
}

#[test]
fn a_shift_waits_for_a_person_who_has_dropped_out_and_left_only_their_bot() {
    let mut game = Playtest::new(Setup { bots: Some(1), ..default() })
        .with_players(&["ada"])
        .starting("reactor", 1);
    let ada = game.id("ada");
    game.drop_out("ada");
    game.wait(600.0);
    assert!(game.scene().seconds() < 12.0);
    game.join("ada");
    assert_eq!(game.id("ada"), ada);
}

#[test]
fn no_seat_is_kept_for_a_bot() {
    let mut game = Playtest::new(Setup { bots: Some(6), ..default() }).with_players(&["ada"]);
    game.try_join(CONTENT.clone(), Introduction::bot("guest"));
    game.drop_out("guest");
    game.wait(11.0);
    game.join("bo");
}

#[test]
fn difficulty_follows_the_size_of_the_crew() {
    let mut game = Playtest::office().with_players(&["cy", "di", "ed"]).starting("reactor", 1);
    ["cy", "di", "ed"].iter().for_each(|name| game.leave(name));
    game.wait(42.0);

    // Five would have had a fault every 12.5 s. Two have none yet, but those that are open weigh more.
    let scene = game.scene();
    assert_eq!(scene.faults().count(), 2);
    assert_eq!(
        scene.meter(scene.level.meter("heat").unwrap()),
        30 + (42.0 * (0.6 * 2.0 / 3.0 - 0.25)) as i32
    );
}

#[test]
fn the_crew_sees_who_is_ready_and_their_ping_and_leaves_when_everyone_is() {
    let mut game = Playtest::new(default()).over(crate::crew::LINK).with_players(&["ada", "bo"]);
    game.player("ada").is_ready().wait(1.0);
    let Presence { ready, route } = *game.seen_by("bo").get(game.id("ada")).unwrap();
    assert_eq!(
        (ready, route.unwrap().round_trip_ms, game.scene().level.is_lobby),
        (true, 80, true)
    );

    game.player("bo").is_ready().wait(1.0);
    assert_eq!(
        game.seen_by("ada").level.id,
        game.scene().content.levels[game.lobby.office().shift].id
    );
}
