//! How fast pictures may go down a link: as fast as makes its round trip no longer.
//!
//! A queue shows as delay well before it shows as loss, so this slows down before movement suffers.

use crate::{
    clock::{DT, Tick, ticks},
    link::{Path, Route},
};

/// In bytes a second.
const FIRST_RATE: f32 = 96_000.0;
const LEAST_RATE: f32 = 24_000.0;
const MOST_RATE: f32 = 1_000_000.0;
/// How often the round trip is looked at.
pub(super) const WATCH_EVERY: Tick = ticks(0.25);
/// A round trip this much longer than at rest has a queue in it.
const QUEUE_MS: f32 = 35.0;

pub(super) struct Pace {
    rate: f32,
    /// Bytes that may be sent now.
    credit: f32,
    /// Whether the rate has held anything back since the last look. Only then is it worth raising.
    held_back: bool,
    last: Route,
    resting_ms: f32,
}

impl Pace {
    pub fn new(route: Route) -> Self {
        let resting_ms = route.round_trip_ms.into();
        Self { rate: FIRST_RATE, credit: 0.0, held_back: false, last: route, resting_ms }
    }

    /// Whether the link is a real one, on which a queue can form.
    pub fn is_needed(&self) -> bool {
        self.last.path != Path::Local
    }

    pub fn watch(&mut self, route: Route, is_sending: bool) {
        let now = f32::from(route.round_trip_ms);
        if route.path != self.last.path || self.last.round_trip_ms == 0 {
            self.resting_ms = now;
        }
        // While sending it can only creep up, or a queue would soon pass for the usual.
        let drift = if is_sending { 0.25 } else { (now - self.resting_ms) * 0.2 };
        self.resting_ms = (self.resting_ms + drift).min(now);
        let is_queueing = now > self.resting_ms + QUEUE_MS;
        if is_sending && is_queueing && route.round_trip_ms >= self.last.round_trip_ms {
            self.rate = (self.rate * 0.7).max(LEAST_RATE);
        } else if self.held_back && !is_queueing {
            self.rate = (self.rate * 1.05).min(MOST_RATE);
        }
        (self.last, self.held_back) = (route, false);
    }

    /// Earns a tick's worth. `among` links are sending, and share this machine's way out.
    pub fn earn(&mut self, among: usize) {
        self.credit = self.credit.min(0.0) + self.rate * DT / among.max(1) as f32;
    }

    /// Whether so many bytes may be sent now, in which case they are paid for.
    pub fn spend(&mut self, bytes: usize) -> bool {
        let may = self.credit > 0.0 || !self.is_needed();
        self.credit -= if may && self.is_needed() { bytes as f32 } else { 0.0 };
        self.held_back |= !may;
        may
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    /// Sends for a minute on `links` links that share one line of `capacity` bytes a second. Gives
    /// the share of the line that was used, and the longest wait in its queue after five seconds.
    fn fill(capacity: f32, links: usize) -> (f32, f32) {
        let route =
            |wait: f32| Route { path: Path::Direct, round_trip_ms: 150 + (wait * 1e3) as u16 };
        let mut paces: Vec<_> = (0..links).map(|_| Pace::new(route(0.0))).collect();
        let (mut queued, mut sent, mut longest) = (0.0f32, 0.0, 0.0f32);
        // The sender hears of a wait a round trip later.
        let mut waits = VecDeque::from(vec![0.0; ticks(0.2) as usize]);
        for tick in 1..=ticks(60.0) {
            let heard = waits.pop_front().unwrap();
            for pace in &mut paces {
                if tick.is_multiple_of(WATCH_EVERY) {
                    pace.watch(route(heard), true);
                }
                pace.earn(links);
                while pace.spend(1000) {
                    (queued, sent) = (queued + 1000.0, sent + 1000.0);
                }
            }
            queued = (queued - capacity * DT).max(0.0);
            waits.push_back(queued / capacity);
            longest = if tick > ticks(5.0) { longest.max(queued / capacity) } else { 0.0 };
        }
        (sent / (capacity * 60.0), longest)
    }

    #[test]
    fn it_uses_most_of_a_line_and_keeps_its_queue_short() {
        for (capacity, links) in [(64_000.0, 1), (250_000.0, 1), (250_000.0, 7), (900_000.0, 3)] {
            let (used, wait) = fill(capacity, links);
            assert!(used > 0.6 && wait < 0.15, "{capacity} B/s, {links} links: {used}, {wait} s");
        }
    }
}
