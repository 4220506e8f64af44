//! A link inside one process, with seeded delay and loss: for solo play, tests and simulation.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use rand::RngExt;

use super::{Bytes, Ending, HOTLINE_BACKLOG, Hotline, Lane, Link, Path, PeerKey, Route, Weather};
use crate::{
    clock::{Tick, ticks},
    dice::{Dice, dice},
    panics::lock,
};

/// How often a reliable message can be lost in a row. It bounds the delay when all is lost.
const MAX_RESENDS: u32 = 20;
/// An end that is cut off for this long gives up, as one on a real network does.
const TIMEOUT: Tick = ticks(10.0);

/// How bad a [`memory_link`] is. By default it is perfect: all arrives on the next tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    /// Each direction takes half, rounded to ticks.
    pub round_trip_ms: f32,
    /// The most that one message is delayed beyond the rest.
    pub jitter_ms: f32,
    /// From 0 to 100, in each direction. A lost reliable message is sent again, so it only comes late.
    pub loss_percent: f32,
}

/// The two ends of a new link, the host's first, for the player who has `key`.
pub fn memory_link(key: PeerKey, conditions: Conditions, seed: u64) -> [Box<dyn Link>; 2] {
    memory_link_in(Weather::default(), key, conditions, seed)
}

/// A [`memory_link`] that suffers whatever `weather` is set to.
pub fn memory_link_in(
    weather: Weather,
    key: PeerKey,
    conditions: Conditions,
    seed: u64,
) -> [Box<dyn Link>; 2] {
    let shared = Arc::new(Mutex::new(Shared { inboxes: Default::default(), weather }));
    [0, 1].map(|side| {
        let luck = Mutex::new(dice(seed, ["hotline out", "hotline back"][side]));
        let hotline = Arc::new(HotEnd { shared: shared.clone(), side, conditions, dice: luck });
        let dice = dice(seed, ["link out", "link back"][side]);
        Box::new(End { shared: shared.clone(), side, key, conditions, dice, hotline })
            as Box<dyn Link>
    })
}

struct Shared {
    inboxes: [Inbox; 2],
    weather: Weather,
}

impl Shared {
    fn is_cut_off(&self, side: usize) -> bool {
        let trouble = self.weather.now();
        self.inboxes[side].is_abandoned || [trouble.cuts_off_host, trouble.cuts_off_player][side]
    }
}

#[derive(Default)]
struct Inbox {
    /// How often its owner has received.
    now: Tick,
    /// By the tick on which each is due, then by the order of sending.
    messages: BTreeMap<(Tick, u64), (Lane, Bytes)>,
    hot: BTreeMap<(Tick, u64), Bytes>,
    sent: u64,
    last_reliable_due: Tick,
    last_bulk_due: Tick,
    cut_off_for: Tick,
    /// The other end has gone without a word.
    is_abandoned: bool,
    ended: Option<Ending>,
}

struct End {
    shared: Arc<Mutex<Shared>>,
    side: usize,
    key: PeerKey,
    conditions: Conditions,
    dice: Dice,
    hotline: Arc<HotEnd>,
}

/// It has dice of its own, so that talking does not change what happens on the other lanes.
struct HotEnd {
    shared: Arc<Mutex<Shared>>,
    side: usize,
    conditions: Conditions,
    dice: Mutex<Dice>,
}

impl End {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        lock(&self.shared)
    }

    /// With no dice thrown for what cannot happen, so that fair weather changes nothing else.
    fn befalls(&mut self, percent: f32) -> bool {
        percent > 0.0 && self.dice.random::<f32>() * 100.0 < percent
    }

    fn post(&mut self, lane: Lane, message: Bytes, delay_ms: f32) {
        let inbox = &mut self.shared().inboxes[1 - self.side];
        let mut due = inbox.now + ticks(delay_ms / 1e3);
        let ordered = match lane {
            Lane::Reliable => Some(&mut inbox.last_reliable_due),
            Lane::Bulk => Some(&mut inbox.last_bulk_due),
            Lane::Unreliable => None,
        };
        if let Some(last_due) = ordered {
            due = due.max(*last_due);
            *last_due = due;
        }
        inbox.sent += 1;
        inbox.messages.insert((due, inbox.sent), (lane, message));
    }
}

impl Hotline for HotEnd {
    fn send(&self, message: Bytes) {
        let Conditions { round_trip_ms, jitter_ms, loss_percent } = self.conditions;
        let [luck, lateness]: [f32; 2] = lock(&self.dice).random();
        let mut shared = lock(&self.shared);
        let is_open =
            shared.inboxes[self.side].ended.is_none() && !shared.is_cut_off(1 - self.side);
        let inbox = &mut shared.inboxes[1 - self.side];
        if is_open && luck * 100.0 >= loss_percent && inbox.hot.len() < HOTLINE_BACKLOG {
            let due = inbox.now + ticks((round_trip_ms / 2.0 + jitter_ms * lateness) / 1e3);
            inbox.sent += 1;
            inbox.hot.insert((due, inbox.sent), message);
        }
    }

    fn receive(&self) -> Vec<Bytes> {
        let inbox = &mut lock(&self.shared).inboxes[self.side];
        let due = inbox.hot.extract_if(..=(inbox.now, u64::MAX), |_, _| true);
        due.map(|(_, message)| message).collect()
    }
}

impl Link for End {
    fn send(&mut self, lane: Lane, message: Bytes) {
        let Conditions { round_trip_ms, jitter_ms, loss_percent } = self.conditions;
        let losses = (0..MAX_RESENDS)
            .take_while(|_| self.dice.random::<f32>() * 100.0 < loss_percent)
            .count();
        if lane == Lane::Unreliable && losses > 0 {
            return;
        }
        let mut delay_ms =
            round_trip_ms * (0.5 + 1.25 * losses as f32) + jitter_ms * self.dice.random::<f32>();
        let trouble = self.shared().weather.now();
        if lane == Lane::Unreliable && self.befalls(trouble.duplicate_percent) {
            let later_ms = self.dice.random_range(0.0..1e3);
            self.post(lane, message.clone(), delay_ms + later_ms);
        }
        if lane == Lane::Unreliable && self.befalls(trouble.straggle_percent) {
            delay_ms += self.dice.random_range(0.0..1e3);
        }
        self.post(lane, message, delay_ms);
    }

    fn receive(&mut self) -> Vec<Bytes> {
        let mut shared = self.shared();
        let is_cut_off = shared.is_cut_off(self.side);
        let inbox = &mut shared.inboxes[self.side];
        inbox.now += 1;
        inbox.cut_off_for = if is_cut_off { inbox.cut_off_for + 1 } else { 0 };
        let due = (inbox.messages)
            .extract_if(..(inbox.now, 0), |_, (lane, _)| !is_cut_off || *lane == Lane::Unreliable);
        let arrived = due.filter(|_| !is_cut_off).map(|(_, (_, message))| message).collect();
        if inbox.cut_off_for == TIMEOUT {
            inbox.ended.get_or_insert(Ending::Lost);
            shared.inboxes[1 - self.side].is_abandoned = true;
        }
        arrived
    }

    fn close(&mut self, why: Ending) {
        let (mut shared, other) = (self.shared(), 1 - self.side);
        if shared.inboxes[self.side].ended.is_none() {
            shared.inboxes[self.side].ended = Some(why.clone());
            match shared.is_cut_off(other) {
                true => shared.inboxes[other].is_abandoned = true,
                false => _ = shared.inboxes[other].ended.get_or_insert(why),
            }
        }
    }

    fn peer(&self) -> PeerKey {
        self.key
    }

    fn route(&self) -> Route {
        // One with a delay stands for a real network.
        let round_trip_ms = self.conditions.round_trip_ms as u16;
        Route { path: if round_trip_ms == 0 { Path::Local } else { Path::Direct }, round_trip_ms }
    }

    fn hotline(&self) -> Arc<dyn Hotline> {
        self.hotline.clone()
    }

    fn ended(&self) -> Option<Ending> {
        self.shared().inboxes[self.side].ended.clone()
    }
}

impl Drop for End {
    fn drop(&mut self) {
        self.close(Ending::Lost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends the numbers 0 to 999, one a tick, and lists each arrival as (number, ticks taken).
    fn arrivals(lane: Lane, seed: u64) -> Vec<(u32, u32)> {
        let conditions = Conditions { round_trip_ms: 200.0, jitter_ms: 50.0, loss_percent: 10.0 };
        let [mut near, mut far] = memory_link(PeerKey::default(), conditions, seed);
        let mut arrived = Vec::new();
        for tick in 0..1200u32 {
            if tick < 1000 {
                near.send(lane, tick.to_le_bytes().to_vec().into());
            }
            for message in far.receive() {
                let number = u32::from_le_bytes(message[..].try_into().unwrap());
                arrived.push((number, tick - number));
            }
        }
        arrived
    }

    #[test]
    fn the_unreliable_lane_delays_and_loses_as_told_and_the_same_for_one_seed() {
        let arrived = arrivals(Lane::Unreliable, 1);
        assert!((870..930).contains(&arrived.len()), "{}", arrived.len());
        assert!(arrived.iter().all(|(_, took)| (6..=9).contains(took)));
        assert_eq!(arrived, arrivals(Lane::Unreliable, 1));
        assert_ne!(arrived, arrivals(Lane::Unreliable, 2));
    }

    #[test]
    fn the_other_lanes_turn_loss_into_delay_and_keep_the_order() {
        for arrived in [Lane::Reliable, Lane::Bulk].map(|lane| arrivals(lane, 1)) {
            assert!(arrived.iter().map(|(number, _)| *number).eq(0..1000));
            assert!(arrived.iter().any(|(_, took)| *took > 20));
        }
    }
}
