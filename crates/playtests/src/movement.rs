//! Walking, and its prediction over a bad link.

use bevy::prelude::*;
use oddshift_kit::input::Look;

use crate::playtest::{BAD_LINK, Playtest, assert_near};

fn speed(game: &Playtest) -> f32 {
    game.scene().body(game.id("ada")).velocity.xz().length()
}

#[test]
fn walking_is_3_metres_a_second_in_any_direction_and_a_sprint_is_faster_for_6_seconds() {
    let mut game = Playtest::office();
    game.player("ada").controls().walk = Vec2::ONE;
    game.wait(0.4);
    assert_near!(speed(&game), 3.0, 0.01);

    game.player("ada").controls().sprint = true;
    game.wait(5.9);
    assert_near!(speed(&game), 5.2, 0.01);
    game.wait(0.4);
    assert_near!(speed(&game), 3.0, 0.01);
}

#[test]
fn a_player_can_jump_onto_low_furniture_stand_there_and_step_off() {
    let mut game = Playtest::proving_ground();
    let height = |game: &Playtest| game.scene().body(game.id("ada")).feet.y;
    game.player("ada").stand_at(2.0, 4.0).controls().jump = true;
    game.player("ada").walk(Vec3::NEG_X, 1.5).controls().jump = false;
    game.wait(1.5);
    assert_near!(height(&game), 0.8, 0.05);

    game.player("ada").walk(Vec3::X, 1.0).wait(0.5);
    assert_eq!(height(&game), 0.0);
}

#[test]
fn a_player_slides_along_a_wall_without_catching() {
    let mut game = Playtest::proving_ground();
    game.player("ada").stand_at(9.3, 7.0).walk(Vec3::new(0.3, 0.0, -1.0), 0.6);
    let before = game.scene().body(game.id("ada")).feet;
    game.player("ada").walk(Vec3::new(0.3, 0.0, -1.0), 0.1);
    assert_near!(before.z - game.scene().body(game.id("ada")).feet.z, 0.287, 0.02);
}

#[test]
fn own_movement_answers_on_the_next_tick_and_does_not_rubber_band_on_a_bad_link() {
    let mut game =
        Playtest::new(default()).over(BAD_LINK).with_players(&["ada", "bo"]).starting("reactor", 1);
    let feet = |game: &Playtest| game.seen_by("ada").body(game.id("ada")).feet;
    let start = feet(&game);
    game.player("ada").walk(Vec3::NEG_Z, 1.0 / 60.0);
    assert!(feet(&game).z < start.z);

    for place in ["rack", "injector", "crank", "main_fuse", "tool_bench"] {
        game.player("ada").go_to(place);
    }
    let made = game.client("ada").corrections();
    assert!(made.ticks > 1500 && made.over_5_cm * 500 < made.ticks, "{made:?}");
    assert_eq!(feet(&game), game.scene().body(game.id("ada")).feet);
}

#[test]
fn others_are_drawn_smoothly_on_a_bad_link() {
    let mut game = Playtest::new(default())
        .over(BAD_LINK)
        .with_players(&["ada", "bo"])
        .starting("proving_ground", 1);
    let drawn =
        |game: &Playtest| game.client("bo").drawn_at(game.id("ada"), 1.0).unwrap().translation;
    let mut steps = Vec::new();
    for tick in 0..3600 {
        let controls = Look { yaw: tick as f32 * 0.04, pitch: 0.0 };
        game.player("ada").controls().look = controls;
        game.player("ada").controls().walk = Vec2::Y;
        let before = drawn(&game);
        game.tick();
        steps.push(drawn(&game).distance(before));
    }
    // A walk is 5 cm a tick.
    let even = steps.iter().filter(|step| (0.03..0.07).contains(*step)).count();
    assert!(
        even > 3400 && steps.iter().all(|step| *step < 0.25),
        "{even}, {:?}",
        steps.iter().copied().reduce(f32::max)
    );
}
