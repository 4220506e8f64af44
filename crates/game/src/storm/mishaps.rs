//! What befalls the crew of a storm, and when.

use std::ops::Range;

use oddshift_kit::clock::{Tick, ticks};
use rand::{RngExt, seq::IndexedRandom};

use super::Storm;

/// In seconds: between two mishaps, and how long each kind lasts.
const LULL: Range<f32> = 3.0..15.0;
const BLACKOUT: Range<f32> = 0.3..13.0;
const MASHING: Range<f32> = 3.0..15.0;
const AWAY: Range<f32> = 1.0..20.0;
const HOST_AWAY: Range<f32> = 1.0..8.0;
/// How long the visitor stays, and stays away.
const VISIT: Range<f32> = 8.0..25.0;
const BETWEEN_VISITS: Range<f32> = 40.0..120.0;

#[derive(Clone, Copy)]
enum Mishap {
    Blackout,
    OneWay,
    HostBlackout,
    Mashing,
    Quit,
    Kill,
    HostQuit,
    HostKill,
}

/// Each with its weight.
const MISHAPS: [(Mishap, u32); 8] = [
    (Mishap::Blackout, 2),
    (Mishap::OneWay, 3),
    (Mishap::HostBlackout, 1),
    (Mishap::Mashing, 4),
    (Mishap::Quit, 1),
    (Mishap::Kill, 1),
    (Mishap::HostQuit, 2),
    (Mishap::HostKill, 1),
];

impl Storm {
    /// The age of the storm after a span drawn from these seconds.
    pub(super) fn after(&mut self, seconds: Range<f32>) -> Tick {
        self.age + ticks(self.dice.random_range(seconds))
    }

    pub(super) fn make_trouble(&mut self) {
        let visitor = self.seats.len() - 1;
        if self.seats[visitor].playing.is_none() {
            self.visit_ends = self.after(VISIT);
        } else if self.age == self.visit_ends {
            if self.dice.random() { self.quit(visitor) } else { self.kill(visitor) }
        }
        if self.age < self.next_mishap {
            return;
        }
        // One in five comes on the heels of the last, when a hand-over or a rejoin is half done.
        let lull = if self.dice.random_ratio(1, 5) { 0.0..1.0 } else { LULL };
        self.next_mishap = self.after(lull);
        let seat = self.dice.random_range(0..self.seats.len());
        let drawn = MISHAPS.choose_weighted(&mut self.dice, |(_, weight)| *weight);
        match drawn.expect("the weights are above zero").0 {
            Mishap::Blackout => self.cut_off("blackout", seat..seat + 1, [true, true]),
            Mishap::OneWay => {
                let up: bool = self.dice.random();
                self.cut_off("one-way failure", seat..seat + 1, [up, !up]);
            }
            Mishap::HostBlackout => self.cut_off("host's blackout", 0..self.seats.len(), [true; 2]),
            Mishap::Mashing => {
                self.seats[seat].mashes_until = self.after(MASHING);
                self.note("mashing", seat);
            }
            Mishap::Quit => self.quit(seat),
            Mishap::Kill => self.kill(seat),
            Mishap::HostQuit => self.quit(self.host),
            Mishap::HostKill => self.kill(self.host),
        }
    }

    /// The host's own player has no line to lose, so it befalls the first guest in their place.
    fn cut_off(&mut self, name: &'static str, seats: Range<usize>, [host, player]: [bool; 2]) {
        let (until, count) = (self.after(BLACKOUT), self.seats.len());
        let guest = |seat: usize| if seat == self.host { (seat + 1) % count } else { seat };
        let guests: Vec<_> = seats.map(guest).collect();
        for &seat in &guests {
            self.seats[seat].phone.weather.cut_off(host, player);
            self.seats[seat].cut_off_until = until;
        }
        self.note(name, guests[0]);
    }

    fn quit(&mut self, seat: usize) {
        let Some((session, client)) = &mut self.seats[seat].playing else { return };
        session.leave(client);
        self.note(if seat == self.host { "host quits" } else { "player quits" }, seat);
    }

    fn kill(&mut self, seat: usize) {
        if self.seats[seat].playing.is_some() {
            self.note(if seat == self.host { "host is killed" } else { "player is killed" }, seat);
            self.pull_the_plug(seat);
        }
    }

    /// Ends a player's process, and any lobby in it, with no goodbye to anyone.
    pub(super) fn pull_the_plug(&mut self, seat: usize) {
        let before: Vec<_> = self.seats.iter().map(|seat| seat.phone.weather.now()).collect();
        self.seats.iter().for_each(|seat| seat.phone.weather.cut_off(true, true));
        self.send_away(seat);
        self.seats.iter().zip(before).for_each(|(seat, trouble)| seat.phone.weather.set(trouble));
    }

    pub(super) fn send_away(&mut self, seat: usize) {
        let away = match seat {
            _ if seat == self.host => HOST_AWAY,
            _ if self.seats[seat].who.bot => AWAY,
            _ => BETWEEN_VISITS,
        };
        (self.seats[seat].playing, self.seats[seat].returns) = (None, self.after(away));
    }
}
