//! Keeps a loop at 60 ticks a second of real time.

use std::time::{Duration, Instant};

use oddshift_kit::clock::TICK;

/// After a longer stall than this, the missed ticks are given up and not rushed through.
const MOST_BEHIND: Duration = Duration::from_millis(500);

pub struct Pace(Instant);

impl Pace {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// Sleeps until the next tick is due.
    pub fn wait(&mut self) {
        let now = Instant::now();
        self.0 = if now > self.0 + MOST_BEHIND { now } else { self.0 + TICK };
        std::thread::sleep(self.0.saturating_duration_since(now));
    }
}
