//! Keeps a loop at 60 ticks a second of real time.

use std::time::{Duration, Instant};

use oddshift_kit::clock::{TICK, Tick};
use oddshift_net::{Dozer, Turn};

/// After a longer stall than this, the missed ticks are given up and not rushed through.
const MOST_BEHIND: Duration = Duration::from_millis(500);

pub struct Pace {
    due: Instant,
    turn: Option<Turn>,
}

/// How a [lobby](crate::Lobby::rest) may wait for its next tick.
#[derive(Default)]
pub struct Rest {
    /// By how many ticks that can be put off.
    pub(crate) ticks: Tick,
    /// Its network, if that can sleep too.
    pub(crate) dozer: Option<Dozer>,
}

impl Pace {
    pub fn start() -> Self {
        Self { due: Instant::now(), turn: None }
    }

    /// Sleeps until the next tick is due.
    pub fn wait(&mut self) {
        self.rest(Rest::default());
    }

    /// Sleeps until the next tick can wait no longer.
    pub fn rest(&mut self, rest: Rest) {
        let now = Instant::now();
        self.due = if now > self.due + MOST_BEHIND { now } else { self.due + TICK };
        let until = self.due + TICK * rest.ticks;
        if until > now {
            self.turn = None;
            match rest.dozer {
                Some(dozer) => self.turn = Some(dozer.doze(until)),
                None => std::thread::sleep(until - now),
            }
        }
    }
}
