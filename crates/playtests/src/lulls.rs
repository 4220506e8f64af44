//! When a host may put its ticks off until the next snapshot, and that no player can tell.

use bevy::prelude::*;
use oddshift_kit::{
    clock::{SEND_EVERY, Tick, ticks},
    input::Verb,
    link::PeerKey,
    voice::Frame,
};

use crate::{camera::picture, forgery::AFAR, playtest::Playtest};

impl Playtest {
    /// The most that it can wait, at any tick of one beat.
    fn lull(&mut self) -> Tick {
        let waits = (0..SEND_EVERY).map(|_| {
            self.tick();
            self.lobby.host.can_wait()
        });
        waits.max().unwrap()
    }
}

#[test]
fn ticks_wait_only_up_to_the_one_that_sends_a_snapshot() {
    let mut game = Playtest::proving_ground();
    game.player("ada").controls().walk = Vec2::Y;
    game.wait(3.0);
    game.wait_until(1.0, |game| game.lobby.host.can_wait() == SEND_EVERY - 1);
    let mut bo = game.unseat("bo");
    bo.tick();
    let beats = Vec::from_iter((0..2 * SEND_EVERY).map(|_| {
        let (wait, before) = (game.lobby.host.can_wait(), bo.bytes_received());
        game.lobby.tick();
        bo.tick();
        (wait, bo.bytes_received() > before)
    }));
    assert_eq!(beats, [[(2, false), (1, false), (0, true)]; 2].concat());
}

#[test]
fn a_joiner_a_voice_a_picture_and_a_photo_in_hand_do_not_wait() {
    let mut game = Playtest::proving_ground();
    game.wait(3.0);
    assert_eq!(game.lull(), SEND_EVERY - 1);

    let joiner = game.lobby.connect(PeerKey([1; 32]), AFAR);
    assert_eq!(game.lull(), 0);
    drop(joiner);
    game.wait(0.5);
    assert_eq!(game.lull(), SEND_EVERY - 1);

    game.player("ada").takes(&picture(1, 20));
    assert_eq!(game.lull(), 0);
    game.wait(2.0);
    assert_eq!(game.lull(), 0);
    game.player("ada").does(Verb::Drop).wait(0.5);
    assert_eq!(game.lull(), SEND_EVERY - 1);

    let frame = Frame { number: 0, loudness: -40, is_last: true, sound: vec![7].into() };
    game.client("bo").intercom().speak(&frame);
    for _ in 0..ticks(59.0) / SEND_EVERY {
        assert_eq!(game.lull(), 0);
    }
    game.wait(2.0);
    assert_eq!(game.lull(), SEND_EVERY - 1);
}
