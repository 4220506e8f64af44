//! Two players, one thing.

use oddshift_kit::{item::ItemState, lease::Lease, stage::Flags};

use crate::playtest::Playtest;

/// Both press on one tick. Gives the name of who got it and of who did not.
fn contest(game: &mut Playtest, name: &str) -> (&'static str, &'static str) {
    game.player("ada").go_to(name);
    game.player("bo").go_to(name);
    game.player("ada").press(name);
    game.player("bo").press(name);
    let thing = game.id(name);
    game.wait_until(1.0, |game| game.scene().lease(thing) != Lease::Idle);
    let holder = game.scene().lease(thing).locked_by().unwrap();
    let ada_won = game.scene().holder_name(holder) == "ada";
    game.wait(0.2);
    if ada_won { ("ada", "bo") } else { ("bo", "ada") }
}

#[test]
fn of_two_who_grab_one_valve_on_the_same_tick_one_has_it_and_the_other_is_told_who() {
    let mut game = Playtest::office();
    let (winner, loser) = contest(&mut game, "valve");

    assert_eq!(game.told(loser), format!("{winner} is using this"));
    assert_eq!(game.told(winner), "");
    game.wait(6.0);
    assert_eq!(game.states("hold", game.id("valve")), ["started", "completed"]);
}

#[test]
fn of_two_who_grab_one_item_on_the_same_tick_one_has_it_and_nothing_is_duplicated() {
    let mut game = Playtest::office();
    let stocked = game.scene().items().count();
    let (winner, loser) = contest(&mut game, "crowbar");

    assert_eq!(game.told(loser), format!("{winner} is using this"));
    game.wait(2.0);
    assert_eq!(game.state("crowbar"), ItemState::Held { by: game.id(winner) });
    for name in ["ada", "bo"] {
        assert_eq!(game.seen_by(name).items().count(), stocked);
        assert_eq!(game.seen_by(name).hand(game.id(loser)), None);
    }
}

#[test]
fn a_tie_is_settled_by_the_seed_and_not_by_who_joined_first() {
    let winners = || {
        (1..=8).map(|seed| {
            contest(&mut Playtest::office().starting("proving_ground", seed), "valve").0
        })
    };
    let first: Vec<_> = winners().collect();
    assert!(first.contains(&"ada") && first.contains(&"bo"), "{first:?}");
    assert!(winners().eq(first));
}

#[test]
fn a_lease_passes_through_all_four_states_and_keeps_its_minimum_and_its_lockout() {
    let mut game = Playtest::office();
    game.player("ada").go_to("valve").hold("valve", 0.05).wait(2.0);

    let states = game.timed_states("lease", game.id("valve"));
    let start = states[0].1;
    assert_eq!(
        states,
        [
            ("acquiring", start),
            ("owned", start + 1),
            ("releasing", start + 16),
            ("idle", start + 46)
        ]
    );
}

#[test]
fn mashing_use_30_times_a_second_toggles_at_most_once_for_each_ownership_and_lockout() {
    let mut game = Playtest::office();
    game.player("bo").go_to("lever");
    game.player("ada").go_to("lever");
    for _ in 0..150 {
        game.player("ada").hold("lever", 1.0 / 60.0).wait(1.0 / 60.0);
    }
    game.wait(1.0);

    let states = game.timed_states("hold", game.id("lever"));
    let toggles: Vec<_> =
        states.iter().filter(|(state, _)| *state == "completed").map(|(_, tick)| tick).collect();
    assert!(toggles.len() >= 4, "{states:?}");
    assert!(toggles.windows(2).all(|pair| pair[1] - pair[0] >= 45), "{toggles:?}");
    assert_eq!(game.seen_by("bo").flags(game.id("lever")).has(Flags::ON), toggles.len() % 2 == 1);
}
