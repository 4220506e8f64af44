//! A person who walks away from their controls holds nobody up.

use bevy::prelude::*;
use oddshift_game::Setup;
use oddshift_kit::Scene;

use crate::playtest::Playtest;

/// Ada and Bo look about them, and anyone else does nothing at all.
fn a_minute_passes(game: &mut Playtest) {
    for _ in 0..61 {
        for name in ["ada", "bo"] {
            game.player(name).controls().look.yaw += 0.1;
        }
        game.wait(1.0);
    }
}

fn signal(scene: &Scene, id: &str) -> usize {
    scene.level.script.signals.iter().position(|signal| signal.id == id).unwrap()
}

fn is_on(game: &Playtest, id: &str) -> bool {
    game.seen_by("ada").signal(signal(&game.scene(), id))
}

#[test]
fn neither_finale_waits_for_an_idle_player_and_both_want_them_again_once_they_stir() {
    for (shift, id, is_ready) in [("reactor", "interlocks", true), ("mystery", "slack", false)] {
        let mut game = Playtest::office().with_players(&["cy"]).starting(shift, 1);
        game.wait(21.0);
        assert_eq!(is_on(&game, id), !is_ready, "{shift}");
        a_minute_passes(&mut game);
        assert_eq!(is_on(&game, id), is_ready, "{shift}");
        game.player("cy").walk(Vec3::X, 0.1).wait(0.5);
        assert_eq!(is_on(&game, id), !is_ready, "{shift}");
    }
}

#[test]
fn an_idle_player_drops_what_the_shift_needs_and_one_who_only_holds_a_thing_is_not_idle() {
    let mut game = Playtest::proving_ground().with_players(&["cy", "di"]);
    game.player("cy").tap("plug").tap("pass");
    game.player("di").tap("crowbar").go_to("tap").press("tap");
    a_minute_passes(&mut game);
    let states = ["pass", "plug", "crowbar"].map(|item| game.state(item).name());
    assert_eq!(states, ["world", "inventory", "held"]);
}

#[test]
fn with_only_a_bot_to_wait_for_them_an_idle_player_keeps_what_they_carry() {
    let game = Playtest::new(Setup { bots: Some(1), ..default() }).with_players(&["ada"]);
    let mut game = game.starting("proving_ground", 1);
    game.player("ada").tap("pass").wait(65.0);
    assert_eq!(game.state("pass").name(), "held");
    assert!(game.scene().is_alone(game.id("Bolt")) && !game.scene().is_alone(game.id("ada")));
}
