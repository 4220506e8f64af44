//! The fault director, which has to ask for a lease like anyone else.

use oddshift_kit::{journal::Event, stage::Flags};

use crate::playtest::Playtest;

#[test]
fn it_asks_takes_the_lease_breaks_the_thing_and_lets_go() {
    let mut game = Playtest::proving_ground();
    game.player("ada").tap("breaker");

    let (tap, _) = game.seen_by("bo").faults().next().unwrap();
    let about_it = game.log.iter().filter_map(|entry| match &entry.event {
        Event::Fault { thing, by, state, .. } | Event::Lease { thing, by, state }
            if *thing == tap =>
        {
            assert_eq!(by, "director");
            Some(*state)
        }
        _ => None,
    });
    assert_eq!(
        about_it.collect::<Vec<_>>(),
        ["asked", "acquiring", "owned", "broken", "releasing", "idle"]
    );
}

#[test]
fn it_never_takes_a_thing_from_a_player_and_after_two_seconds_draws_another() {
    let mut timeouts = 0;
    for seed in 1..=6 {
        let mut game = Playtest::office().starting("proving_ground", seed);
        game.player("bo").go_to("tap").press("tap");
        game.player("ada").tap("breaker").wait(3.0);

        assert!(game.is("tap", Flags::HELD) && !game.is("tap", Flags::BROKEN));
        assert!(game.is("other_tap", Flags::BROKEN));
        if let [("asked", asked), ("timed_out", gave_up)] =
            game.timed_states("fault", game.id("tap"))[..]
        {
            assert_eq!(gave_up - asked, 120);
            timeouts += 1;
        }
    }
    assert!(timeouts > 0);
}

#[test]
fn it_gets_a_thing_that_is_let_go_while_it_asks() {
    let mut game = Playtest::proving_ground().with_players(&["cy"]);
    game.player("bo").go_to("tap").press("tap");
    game.player("cy").go_to("other_tap").press("other_tap");
    game.player("ada").tap("breaker").wait(10.0);
    assert_eq!(game.scene().faults().count(), 0);

    game.player("bo").release().wait(5.0);
    assert!(game.is("tap", Flags::BROKEN));
}
