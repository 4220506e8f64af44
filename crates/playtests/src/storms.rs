//! A seeded share of the storms, and that a storm reports what goes wrong in it.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use oddshift_game::{
    find_shift,
    storm::{Outcome, Storm, Weathered},
};

use oddshift_kit::{
    Client,
    client::Introduction,
    link::{Bytes, Conditions, Lane, PeerKey, memory_link},
    stage::Flags,
};

use crate::{
    playtest::{CONTENT, Playtest},
    tap::tapped,
};

fn play(storm: Storm) -> Weathered {
    let Ok(weathered) = storm.play(|_| Ok::<_, Infallible>(()));
    weathered
}

/// Plays the whole shift and one stretch of it, and gives a way to make that stretch again.
fn holds(shift: &str, seed: u64) -> (Weathered, impl Fn(&str) -> Storm) {
    let level = find_shift(&CONTENT, shift).unwrap();
    let mut whole = play(Storm::whole(CONTENT.clone(), level, seed, 1..=1));
    let (number, start) = whole.starts.pop().unwrap();
    let stretch = move |of: &str| {
        let mut start = start.clone();
        start.level = of.into();
        Storm::stretch(CONTENT.clone(), level, seed, number, start)
    };
    assert!(whole.held(), "oddshift-cli storm {shift} --seeds {seed}: {whole:?}");
    for mishap in ["mashing", "hand-over", "resume", "blackout", "one-way failure"] {
        assert!(whole.mishaps.contains_key(mishap), "no {mishap}: {whole:?}");
    }
    let played = play(stretch(shift));
    assert!(played.held(), "oddshift-cli storm {shift} --seeds {seed} --stretch 1: {played:?}");
    (played, stretch)
}

#[test]
fn the_reactor_holds_through_a_storm_which_replays_and_reports_a_panic() {
    let (played, stretch) = holds("reactor", 1);
    assert_eq!(play(stretch("reactor")).digest, played.digest);

    let failed = play(stretch("a level that is not there"));
    assert!(failed.outcome == Outcome::Panicked && !failed.held());
    assert!(failed.violations[0].contains("MissingLevel"), "{failed:?}");
}

#[test]
fn the_school_holds_through_a_storm() {
    _ = holds("school", 2);
}

#[test]
fn the_mystery_holds_through_a_storm() {
    _ = holds("mystery", 1);
}

/// A storm found this: the lever stayed off for good, on one client.
#[test]
fn changes_that_overtake_a_lost_reliable_message_are_all_seen_once_it_has_come() {
    let (mut game, is_late) = (Playtest::proving_ground(), Arc::new(AtomicBool::new(false)));
    let [near, far] = memory_link(PeerKey::named("cy"), Conditions::default(), 1);
    let (holds_back, mut held) = (is_late.clone(), Vec::new());
    let late = move |lane: Lane, message: Bytes| {
        if lane != Lane::Reliable {
            return Some(message);
        }
        held.extend_from_slice(&message);
        (!holds_back.load(Ordering::Relaxed)).then(|| std::mem::take(&mut held).into())
    };
    game.lobby.host.admit(tapped(near, late, |_| {}));
    game.seat("cy", Client::new(CONTENT.clone(), far, Introduction::person("cy")));

    is_late.store(true, Ordering::Relaxed);
    game.join("di");
    game.player("ada").tap("lever");
    assert!(!game.seen_by("cy").flags(game.id("lever")).has(Flags::ON));
    is_late.store(false, Ordering::Relaxed);
    game.join("ed");
    game.wait(1.0);
    assert!(game.seen_by("cy").flags(game.id("lever")).has(Flags::ON));
}
