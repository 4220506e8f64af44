//! Going down and getting up.

use oddshift_kit::{player::Vitals, report::Report};

use crate::playtest::Playtest;

#[test]
fn a_teammate_revives_a_downed_player_with_a_four_second_hold() {
    let mut game = Playtest::proving_ground();
    let ada = game.id("ada");
    game.player("ada").tap("crowbar").suffers(100.0).wait(0.3);
    let fell_at = game.scene().body(ada).feet;
    game.player("ada").walk(bevy::math::Vec3::X, 1.0);
    assert_eq!(game.scene().body(ada).feet, fell_at);
    assert_eq!(game.state("crowbar").name(), "world");

    game.player("bo").go_to("ada").press("ada").wait(3.9);
    assert!(!game.scene().is_standing(ada));
    game.wait(0.4);
    assert!(game.seen_by("ada").is_standing(ada));
    assert_eq!(game.scene().meter(0), 0);
}

#[test]
fn after_45_seconds_a_downed_player_returns_at_the_entrance_at_a_cost() {
    let mut game = Playtest::proving_ground();
    let ada = game.id("ada");
    game.player("ada").stand_at(12.0, 1.5).suffers(100.0).wait(44.9);
    assert!(!game.scene().is_standing(ada));
    game.wait(0.4);

    assert!(game.seen_by("bo").is_standing(ada));
    assert_eq!(
        [game.seen_by("ada").room_name(ada), game.seen_by("bo").room_name(ada)],
        ["Front"; 2]
    );
    assert_eq!(game.scene().meter(0), 10);
}

#[test]
fn health_comes_back_out_of_danger() {
    let mut game = Playtest::proving_ground();
    game.player("ada").suffers(50.5).wait(10.0);
    assert_eq!(game.seen_by("bo").get(game.id("ada")), Some(&Vitals::Standing { harm: 47 }));
}

#[test]
fn the_shift_is_lost_when_nobody_is_standing_and_the_report_goes_back_to_the_office() {
    let mut game = Playtest::proving_ground();
    game.player("ada").suffers(100.0);
    game.player("bo").suffers(100.0).wait(7.0);

    let seen = game.seen_by("bo");
    let report = seen.get::<Report>(seen.stage_id).unwrap();
    assert!(seen.level.is_lobby && seen.is_standing(game.id("bo")));
    assert_eq!((report.won, report.verdict.as_str()), (false, "Nobody was left standing."));
    assert_eq!(report.crew["ada"].downed, 1);
}
