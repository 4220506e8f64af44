//! Follows a storm's game from host to host, and checks it on every tick.

use oddshift_kit::{
    clock::{Tick, ticks},
    host::Agreement,
    link::Ending,
    report::Report,
};
use rand::RngExt;

use super::{Outcome, STRETCH, Storm};
use crate::{Connection, lobby::SAVE_EVERY};

/// How long a player with a clear line and the right ticket may take to get in.
const IN_WITHIN: Tick = ticks(20.0);
/// How long one who missed a hand-over waits before asking a friend for the new ticket.
const ASKS_AFTER: Tick = ticks(10.0);
/// A game whose clock stands still for this long has stalled.
const STANDSTILL: Tick = ticks(60.0);

/// What is kept in mind about one seat.
#[derive(Default)]
pub(super) struct Watch {
    agreement: Agreement,
    /// For how long it has been kept out of the game, or been looking for it in the wrong place.
    out_for: Tick,
    astray_for: Tick,
}

impl Storm {
    /// Some once the run is over.
    pub(super) fn watch(&mut self) -> Option<Outcome> {
        let outcome = self.watch_the_host();
        self.follow_a_hand_over();
        (0..self.seats.len()).for_each(|seat| self.watch_a_seat(seat));
        let is_over = self.stretch && self.age >= STRETCH;
        let has_stalled = self.age - self.last_moved >= STANDSTILL;
        outcome.or(has_stalled.then_some(Outcome::Stalled)).or(is_over.then_some(Outcome::Played))
    }

    fn watch_the_host(&mut self) -> Option<Outcome> {
        let mut lobby = self.seats[self.host].lobby()?;
        self.entries.extend(lobby.host.take_entries());
        let scene = lobby.host.scene();
        if std::mem::replace(&mut self.now, scene.now) != scene.now {
            self.last_moved = self.age;
        }
        self.findings.add(oddshift_kit::clock::seconds(self.now), lobby.host.violations());
        self.has_begun |= !scene.level.is_lobby;
        if lobby.is_closed() || self.age.is_multiple_of(SAVE_EVERY) {
            let checkpoint = self.saved.insert(lobby.host.checkpoint());
            // Each stretch's own dice leave every checkpoint of the shift equally likely.
            self.checkpoints += u32::from(self.has_begun);
            for (dice, start) in self.starts.values_mut().filter(|_| self.has_begun) {
                if dice.random_ratio(1, self.checkpoints) {
                    *start = Some(checkpoint.clone());
                }
            }
        }
        match scene.get::<Report>(scene.stage_id) {
            _ if self.stretch => None,
            Some(report) => Some(if report.won { Outcome::Won } else { Outcome::Lost }),
            None => (self.has_begun && scene.seconds() >= scene.level.minutes * 60.0 * 2.0)
                .then_some(Outcome::Stalled),
        }
    }

    /// A game that nobody took over is resumed by the one who had it.
    fn follow_a_hand_over(&mut self) {
        let old = self.host;
        let Some(why) = self.seats[old].lobby().and_then(|lobby| lobby.ending().cloned()) else {
            return;
        };
        let is_next = |name: &str| why == Ending::Moved(name.into());
        if let Some(new) = self.seats.iter().position(|seat| is_next(&seat.who.name)) {
            self.host = new;
            self.note("hand-over", new);
        }
        self.send_away(old);
    }

    fn watch_a_seat(&mut self, index: usize) {
        let (seat, watch) = (&self.seats[index], &mut self.watches[index]);
        let Some((session, client)) = &seat.playing else { return *watch = Watch::default() };
        let (host, when) = (&self.seats[self.host], oddshift_kit::clock::seconds(self.now));
        let name = &seat.who.name;
        if let Connection::Ended(why) = session.connection() {
            if !matches!(why, Ending::Left | Ending::HostLeft | Ending::Lost | Ending::Unreachable)
            {
                self.findings.add(when, [format!("{name} was sent away: {why}")]);
            }
            return self.send_away(index);
        }
        let is_astray = index != self.host && session.ticket().as_ref() != Some(&host.who.name);
        watch.astray_for = if is_astray { watch.astray_for + 1 } else { 0 };
        if watch.astray_for > ASKS_AFTER {
            self.note("hand-over missed", index);
            return self.pull_the_plug(index);
        }
        let is_clear = !is_astray && seat.phone.weather.is_clear();
        let Some(lobby) = host.lobby().filter(|lobby| is_clear && lobby.is_open()) else {
            return (watch.agreement, watch.out_for) = Default::default();
        };
        if seat.connection() == Some(&Connection::Playing) && client.view().is_some() {
            watch.out_for = 0;
            self.findings.add(when, watch.agreement.check(&lobby.host, client));
        } else {
            (watch.agreement, watch.out_for) = (Agreement::default(), watch.out_for + 1);
            self.findings
                .add(when, (watch.out_for == IN_WITHIN).then(|| format!("{name} cannot get in")));
        }
    }
}
