//! Bytes and smoothness over the simulated link, which no machine changes.

use oddshift_game::bench::{self, Arena};

use crate::playtest::CONTENT;

#[test]
fn a_shift_costs_each_of_eight_players_under_two_kilobytes_a_second() {
    for (shift, most) in [("reactor", 1200.0), ("school", 1900.0), ("mystery", 1200.0)] {
        let bytes = bench::play_traffic(&CONTENT, shift, 20.0);
        assert!((200.0..most).contains(&bytes), "{shift}: {bytes} B/s");
    }
}

#[test]
fn two_hundred_and_fifty_tumbling_bodies_cost_under_33_kilobytes_a_second() {
    let bytes = bench::tumbling_traffic(2.0);
    assert!((10_000.0..33_000.0).contains(&bytes), "{bytes} B/s");
}

#[test]
fn things_at_rest_cost_nothing() {
    let [few, many] =
        [[2, 2], [8, 5]].map(|rooms| bench::resting_traffic(Arena { rooms, npcs: 0 }));
    assert!(few == many && few < 300.0, "{few} and {many} B/s");
}

#[test]
fn on_a_bad_link_those_few_bytes_still_keep_everyone_on_their_path() {
    let seen = bench::smoothness(&CONTENT, "school", 30.0);
    assert!(seen.corrected < 0.01 && seen.astray < 0.01 && seen.jumped < 0.001, "{seen:?}");
}
