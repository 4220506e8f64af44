//! An NPC that goes by sight and hearing: hiding from it, drawing it away, and its pacing.

use bevy::prelude::*;
use oddshift_kit::{
    input::{Look, Verb},
    npc::NpcState,
};

use crate::playtest::Playtest;

/// Ada stands here, and Bo is safe on the porch.
fn ada_at(x: f32, z: f32) -> Playtest {
    let mut game = Playtest::yard();
    game.player("ada").stand_at(x, z);
    game
}

#[test]
fn it_sees_twelve_metres_ahead_and_not_behind_nor_through_walls_nor_far_to_a_crouch() {
    for (ada, prowler, crouch, is_seen) in [
        ((34.0, 20.0), (45.5, 20.0), false, true),
        ((34.0, 20.0), (46.8, 20.0), false, false),
        ((40.0, 20.0), (37.0, 20.0), false, false),
        ((30.0, 1.0), (34.0, 1.0), false, false),
        ((34.0, 20.0), (41.0, 20.0), true, false),
        ((34.0, 20.0), (38.0, 20.0), true, true),
    ] {
        let mut game = ada_at(ada.0, ada.1);
        game.player("ada").controls().crouch = crouch;
        game.wait(0.2);
        let npc = game.summon_at("prowlers", prowler.0, prowler.1);
        game.tick();
        assert_eq!(game.is_after(npc, "ada"), is_seen, "{ada:?} {prowler:?}");
    }
}

#[test]
fn it_hears_a_sprint_through_a_wall_and_not_a_walk() {
    for sprint in [false, true] {
        let mut game = ada_at(31.0, 0.8);
        let npc = game.summon_at("prowlers", 35.0, 1.0);
        game.player("ada").controls().sprint = sprint;
        game.player("ada").walk(Vec3::NEG_X, 0.6);
        assert_eq!(game.npc(npc).lured, sprint);
    }
}

#[test]
fn a_friend_draws_it_away_with_a_noisy_thing_or_a_throw() {
    let mut game = Playtest::yard();
    game.player("bo").tap("pebble").stand_at(12.0, 2.0);
    game.player("ada").go_to("gong");
    let npc = game.summon_at("prowlers", 50.0, 22.0);
    game.player("ada").hold("gong", 0.5).stand_at(25.2, 1.2);
    let gong = game.scene().position(game.id("gong")).unwrap();
    game.wait_until(15.0, |game| game.feet(npc).xz().distance(gong.xz()) < 2.0);

    game.player("bo").controls().look = Look::along(Vec3::X);
    game.player("bo").does(Verb::Throw).stand_at(5.0, 1.0);
    game.wait_until(15.0, |game| game.scene().room_name(npc) == "Yard");
    assert_eq!((game.harm("ada"), game.harm("bo")), (0, 0));
}

#[test]
fn a_hiding_place_works_unless_it_watched_the_player_get_in() {
    for watched in [false, true] {
        let mut game = if watched { ada_at(25.2, 2.6) } else { ada_at(25.2, 1.2) };
        let npc = game.summon_at("prowlers", 31.0, 2.0);
        game.wait(0.1);
        game.player("ada").stand_at(25.2, 1.2).wait(4.0);
        assert_eq!(game.scene().is_standing(game.id("ada")), !watched, "{:?}", game.npc(npc));
    }
}

#[test]
fn it_withdraws_after_a_catch_so_that_a_friend_can_come_to_the_rescue() {
    let mut game = ada_at(13.0, 6.0);
    let npc = game.summon_at("prowlers", 18.0, 6.0);
    game.wait_until(4.0, |game| game.harm("ada") == 100);
    game.player("bo").go_to("ada").hold("ada", 4.3);
    assert_eq!(
        (game.harm("ada") < 100, game.harm("bo"), game.npc(npc).state),
        (true, 0, NpcState::Walking)
    );
    game.carry(npc, game.feet(game.id("bo")) + Vec3::Z);
    game.wait(8.0);
    assert_eq!(game.npc(npc).state.target(), None);
    game.wait_until(4.0, |game| game.npc(npc).state.target().is_some());
}

#[test]
fn it_never_follows_into_a_room_that_it_keeps_out_of() {
    let mut game = ada_at(11.0, 6.0);
    let npc = game.summon_at("prowlers", 22.0, 6.0);
    game.wait(0.1);
    assert!(game.is_after(npc, "ada"));
    game.player("ada").stand_at(8.5, 6.0).wait(10.0);
    assert_eq!(
        (game.harm("ada"), game.scene().room_name(npc), game.npc(npc).state.target()),
        (0, "Yard", None)
    );
}

#[test]
fn a_long_chase_is_cut_short() {
    let mut game = ada_at(36.0, 12.0);
    let (ada, npc) = (game.id("ada"), game.summon_at("prowlers", 44.0, 12.0));
    game.wait(0.1);
    // Ada keeps just ahead of it, round and round, as no sprint would last.
    for tick in 0..780 {
        let feet =
            vec3(44.0, 0.0, 12.0) + Quat::from_rotation_y(tick as f32 * 0.02) * Vec3::NEG_X * 8.0;
        game.carry(ada, feet);
        game.tick();
        assert!(tick > 700 || game.is_after(npc, "ada"));
    }
    assert_eq!((game.npc(npc).state, game.harm("ada")), (NpcState::Walking, 0));
}
