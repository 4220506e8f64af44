//! A changed client or host: a real one, to whose messages a test adds frames of its own.

use std::sync::{Arc, Mutex};

use oddshift_kit::{
    Client,
    client::{Introduction, Status},
    link::{Conditions, Ending, PeerKey, memory_link},
};
use serde::Serialize;

use crate::{
    playtest::{CONTENT, Playtest},
    tap::tapped,
};

/// Kinds of frame, by their places on the wire.
pub const REPLICON: u8 = 0;
pub mod to_host {
    pub const INPUTS: u8 = 1;
    pub const READY: u8 = 4;
    pub const EDIT: u8 = 5;
    pub const NOTE: u8 = 7;
}
pub mod to_client {
    pub const WELCOME: u8 = 1;
    pub const NOTE: u8 = 3;
    pub const OWN: u8 = 4;
}

/// With a delay, a link counts as one from another machine.
pub const AFAR: Conditions = Conditions { round_trip_ms: 20.0, jitter_ms: 0.0, loss_percent: 0.0 };

#[derive(Clone, Copy, PartialEq)]
pub enum Changed {
    Client,
    Host,
}

#[derive(Clone, Default)]
pub struct Forger(Arc<Mutex<Vec<u8>>>);

pub fn bytes(value: impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(&value).unwrap()
}

impl Forger {
    /// Adds so many copies of a frame to the next message.
    pub fn adds(&self, copies: usize, frame: impl Serialize) {
        self.0.lock().unwrap().extend(bytes(frame).repeat(copies));
    }
}

impl Playtest {
    /// Eve joins, or joins again, over a link of which one end is changed.
    pub fn with_eve(&mut self, changed: Changed) -> Forger {
        let forger = Forger::default();
        let forge = |link, side| {
            let extra = if side == changed { forger.clone() } else { Forger::default() };
            let add = move |_, message: oddshift_kit::link::Bytes| {
                Some([&message[..], &std::mem::take(&mut *extra.0.lock().unwrap())].concat().into())
            };
            tapped(link, add, |_| {})
        };
        let [near, far] = memory_link(PeerKey::named("eve"), AFAR, 1);
        self.lobby.host.admit(forge(near, Changed::Host));
        let link = forge(far, Changed::Client);
        self.seat("eve", Client::new(CONTENT.clone(), link, Introduction::person("eve")));
        self.wait(0.3);
        forger
    }

    /// Eve's link ends within a second, and Ada and Bo play on.
    #[track_caller]
    pub fn assert_eve_is_cut_off(&mut self, why: Ending) {
        self.wait_until(1.0, |game| game.client("eve").status() != Status::Playing);
        assert_eq!(self.client("eve").status(), Status::Ended(why));
        self.assert_the_others_play_on();
    }

    #[track_caller]
    pub fn assert_the_others_play_on(&mut self) {
        let (ada, look) = (self.id("ada"), self.client("ada").controls.look);
        let before = self.seen_by("bo").body(ada).feet;
        self.player("ada").walk(-look.direction(), 0.3).wait(0.5);
        assert!(self.seen_by("bo").body(ada).feet.distance(before) > 0.3);
    }
}
