//! Holds: their rewind, and everything that can cut one short.

use bevy::prelude::*;
use oddshift_kit::{input::Verb, stage::Flags, turn::Turn};

use crate::playtest::{BAD_LINK, Playtest, assert_near};

#[test]
fn a_cancelled_hold_runs_back_as_long_as_it_was_held() {
    for held in [0.5, 3.0] {
        let mut game = Playtest::office();
        let valve = game.id("valve");
        game.player("ada").go_to("valve").hold("valve", held).wait(held / 3.0 + 0.1);

        let seen = game.seen_by("bo");
        assert_near!(seen.turn(valve).progress(seen.now), held / 4.0 * 2.0 / 3.0, 0.03);
        game.wait(held);
        let [("started", started), ("cancelled", cancelled), ("rewound", rewound)] =
            game.timed_states("hold", valve)[..]
        else {
            panic!("{:?}", game.states("hold", valve));
        };
        assert_eq!(rewound - cancelled, cancelled - started);
    }
}

#[test]
fn grabbing_a_rewinding_thing_resumes_from_where_it_is() {
    let mut game = Playtest::office();
    game.player("bo").go_to("valve");
    game.player("ada").go_to("valve").hold("valve", 3.0).wait(1.0);
    game.player("bo").hold("valve", 2.2).wait(0.2);

    assert!(game.is("valve", Flags::ON));
    assert_eq!(
        game.states("hold", game.id("valve")),
        ["started", "cancelled", "started", "completed"]
    );
}

#[test]
fn a_keep_is_logged_as_completed_once_and_letting_go_only_rewinds_it() {
    let mut game = Playtest::proving_ground();
    game.player("ada").go_to("tap").hold("tap", 2.0).wait(1.0);
    assert_eq!(game.states("hold", game.id("tap")), ["started", "completed", "rewound"]);
}

#[test]
fn a_full_hand_blocks_no_use() {
    let mut game = Playtest::office();
    game.player("ada").tap("crowbar").go_to("valve").hold("valve", 4.2);
    assert!(game.is("valve", Flags::ON));
}

#[test]
fn a_use_shows_at_once_on_a_slow_link() {
    let mut game = Playtest::new(default()).over(BAD_LINK).with_players(&["ada", "bo"]);
    game.player("ada").go_to("valve").press("valve");
    game.tick();

    assert_eq!(game.scene().turn(game.id("valve")), Turn::Resting);
    assert!(matches!(game.client("ada").turn(game.id("valve")), Turn::Turning(_)));
}

#[test]
fn a_cancel_on_the_tick_of_completion_wins_and_the_press_does_not_fall_through() {
    let hold_for = |ticks: u32| {
        let mut game = Playtest::proving_ground();
        game.player("ada").stand_at(2.2, 1.3).hold("valve", ticks as f32 / 60.0);
        game.player("ada").controls().target = Some(game.id("lever"));
        game.wait(6.0);
        assert!(game.states("lease", game.id("lever")).is_empty());
        game.timed_states("hold", game.id("valve"))
    };
    // The lease takes one tick to grant, so this release lands on the 240th tick of the turn.
    let states = hold_for(241);
    assert_eq!(states[1], ("cancelled", states[0].1 + 240));
    let states = hold_for(242);
    assert_eq!(states[1], ("completed", states[0].1 + 240));
}

#[test]
fn a_press_that_has_been_used_or_cancelled_starts_nothing_else() {
    let mut game = Playtest::proving_ground();
    game.player("ada").stand_at(2.2, 1.3).press("valve").wait(6.0).press("lever").wait(2.0);

    assert_eq!(game.states("hold", game.id("valve")), ["started", "completed"]);
    assert!(!game.is("lever", Flags::ON));
}

#[test]
fn when_the_holder_leaves_is_downed_or_lets_go_of_the_controls_the_hold_rewinds_and_is_free_again()
{
    let interruptions: [fn(&mut Playtest); 3] = [
        |game| game.leave("ada"),
        |game| _ = game.player("ada").suffers(100.0),
        // What a menu, or a window that has lost focus, does.
        |game| *game.player("ada").controls() = default(),
    ];
    for interrupt in interruptions {
        let mut game = Playtest::proving_ground();
        game.player("bo").go_to("valve");
        game.player("ada").go_to("valve").press("valve").wait(1.0);
        interrupt(&mut game);
        game.wait(1.5);

        assert_eq!(game.states("hold", game.id("valve")), ["started", "cancelled", "rewound"]);
        game.player("bo").hold("valve", 4.2);
        assert!(game.is("valve", Flags::ON));
    }
}

#[test]
fn dropping_stowing_or_swapping_the_tool_cancels_with_a_reason() {
    for verb in [Verb::Drop, Verb::Throw, Verb::Slot(1), Verb::Slot(0)] {
        let mut game = Playtest::proving_ground();
        game.player("ada")
            .tap("pass")
            .tap("crowbar")
            .go_to("pipe")
            .press("pipe")
            .wait(2.0)
            .does(verb);

        assert_eq!(game.told("ada"), "Needs a crowbar", "{verb:?}");
        game.wait(5.0);
        assert!(game.seen_by("bo").flags(game.id("pipe")).has(Flags::BROKEN));
    }
}

#[test]
fn an_item_is_consumed_only_on_completion() {
    let mut game = Playtest::proving_ground();
    let plug = game.id("plug");
    game.player("ada").tap("plug").go_to("socket").hold("socket", 0.9).wait(2.0);
    assert_eq!(game.seen_by("bo").hand(game.id("ada")), Some(plug));

    game.player("ada").hold("socket", 1.2).wait(0.2);
    assert!(game.is("socket", Flags::ON));
    assert_eq!(game.states("item", plug), ["on_surface", "held", "consumed"]);
    assert_eq!(game.seen_by("bo").position(plug), None);
}

#[test]
fn two_uses_that_would_finish_on_the_same_tick_with_one_item_give_one_result() {
    let mut game = Playtest::proving_ground();
    let (plug, socket, feeder) = (game.id("plug"), game.id("socket"), game.id("feeder"));
    game.player("ada")
        .tap("plug")
        .go_to("socket")
        .hold("feeder", 0.1)
        .wait(0.4)
        .press("socket")
        .wait(3.0);

    let ends = [socket, feeder].map(|thing| game.timed_states("hold", thing)[1]);
    assert_eq!(ends[0].1, ends[1].1);
    let completed = ends.map(|(state, _)| state == "completed");
    assert_ne!(completed[0], completed[1]);
    assert_eq!(
        [socket, feeder].map(|thing| game.seen_by("bo").flags(thing).has(Flags::ON)),
        completed
    );
    assert_eq!(game.states("item", plug), ["on_surface", "held", "consumed"]);
}

#[test]
fn a_target_that_vanishes_cancels_with_a_reason() {
    let mut game = Playtest::proving_ground();
    game.player("bo").suffers(100.0).wait(0.5);
    game.player("ada").go_to("bo").press("bo").wait(2.0);
    game.leave("bo");
    game.wait(0.3);
    assert_eq!(game.told("ada"), "It is gone");
}

#[test]
fn blocked_sight_cancels_with_a_reason() {
    let mut game = Playtest::proving_ground();
    game.player("bo").tap("door");
    game.player("ada")
        .stand_at(8.0, 4.0)
        .walk(Vec3::X, 0.47)
        .wait(0.3)
        .press("back_panel")
        .wait(0.5);
    assert!(game.progress("back_panel") > 0.0);

    game.player("bo").hold("door", 0.1).wait(0.8);
    assert_eq!(game.told("ada"), "Out of sight");
    assert_eq!(game.states("hold", game.id("back_panel"))[..2], ["started", "cancelled"]);
}

#[test]
fn a_hold_starts_within_two_metres_and_is_cancelled_beyond_two_and_a_half() {
    let mut game = Playtest::proving_ground();
    let reach = |game: &Playtest| {
        game.scene()
            .block(game.id("valve"))
            .unwrap()
            .reach_from(game.scene().body(game.id("ada")).feet)
    };
    let events = |game: &Playtest| game.states("hold", game.id("valve")).len();
    game.player("ada").stand_at(1.6, 3.2).press("valve").wait(0.5);
    assert_eq!(game.told("ada"), "Too far away");

    game.player("ada").controls().look = default();
    game.player("ada").controls().walk = Vec2::Y * 0.3;
    game.wait_until(3.0, |game| events(game) == 1);
    assert_near!(reach(&game), 2.0, 0.05);
    game.player("ada").controls().walk = Vec2::NEG_Y * 0.3;
    game.wait_until(3.0, |game| events(game) == 2);
    assert_near!(reach(&game), 2.5, 0.05);
}

#[test]
fn a_hold_goes_on_through_a_lost_packet() {
    let mut game = Playtest::office();
    game.player("ada").go_to("valve").press("valve").wait(1.0).loses_packets(1).wait(3.3);
    assert_eq!(game.states("hold", game.id("valve")), ["started", "completed"]);
}

#[test]
fn a_quarter_of_a_second_with_no_input_cancels_a_hold() {
    let mut game = Playtest::office();
    game.player("ada").go_to("valve").press("valve").wait(1.0).loses_packets(100).wait(0.18);
    assert_eq!(game.states("hold", game.id("valve")), ["started"]);
    game.wait(0.1);
    assert_eq!(game.states("hold", game.id("valve")), ["started", "cancelled"]);
}

#[test]
fn after_a_stall_a_button_that_is_still_down_takes_hold_again() {
    let mut game = Playtest::office();
    game.player("ada").go_to("valve").press("valve").wait(2.0).loses_packets(10).wait(5.0);
    assert_eq!(
        game.states("hold", game.id("valve")),
        ["started", "cancelled", "started", "completed"]
    );
}

#[test]
fn the_prompt_says_what_use_would_do_or_why_not() {
    let mut game = Playtest::office();
    let prompt =
        |game: &Playtest, name| game.seen_by("ada").prompt(game.id("ada"), game.id(name), "E");
    game.player("ada").go_to("pipe");
    assert_eq!(prompt(&game, "pipe"), Err("Needs a crowbar".into()));
    game.player("ada").go_to("crowbar");
    assert_eq!(
        game.seen_by("ada").aimed_at(game.id("ada"), game.client("ada").controls.look),
        Some(game.id("crowbar"))
    );
    assert_eq!(prompt(&game, "crowbar"), Ok("E: Take Crowbar".into()));
    game.player("ada").tap("crowbar").go_to("pipe");
    assert_eq!(prompt(&game, "pipe"), Ok("Hold E: Bend the pipe back".into()));
}
