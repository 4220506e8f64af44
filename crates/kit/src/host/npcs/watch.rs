//! How an NPC notices players: the timed check, sight and hearing, and the pacing of a hunt.

use bevy::prelude::*;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::{Act, Actor, Quarry};
use crate::{
    Id,
    clock::{Tick, ticks},
    content::{Pacing, Senses},
    fight::in_arc,
    journal::Event,
    npc::{Beat, NpcState},
};

/// Within this many metres it notices a player who is behind it.
const AT_ITS_BACK: f32 = 1.2;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Watch {
    /// None while no player is near.
    next_check: Option<Tick>,
    /// Checks in a row that have found nobody.
    pub failed: u16,
    /// Where its target was when a check last found them.
    pub last_seen: Vec2,
    pub struck_by: Option<Id>,
    /// When the present chase, or the present calm, began.
    since: Tick,
    /// It notices nothing until then.
    respite_until: Tick,
}

impl Watch {
    pub fn new(now: Tick) -> Self {
        Self { since: now, ..default() }
    }
}

impl Actor<'_, '_> {
    /// Its state, once it has taken in what the players are doing.
    pub(super) fn watch(&mut self) -> NpcState {
        let (state, struck_by) = (self.npc.state, self.mind.watch.struck_by.take());
        if self.scene.holds(&self.post.rests) {
            self.mind.watch.next_check = None;
            return self.give_up();
        }
        // Being hit counts as a check that succeeds.
        if let Some(striker) = struck_by.and_then(|id| self.quarry(id)) {
            self.mind.watch.respite_until = 0;
            return self.go_for(striker);
        }
        if let Some(paced) = self.kind.pacing.and_then(|pacing| self.pace(pacing)) {
            return paced;
        }
        if !self.is_anyone_near() {
            self.mind.watch.next_check = None;
            return self.listen().unwrap_or_else(|| self.give_up());
        }
        if self.mind.watch.next_check.is_none_or(|due| self.scene.now >= due) {
            return self.check();
        }
        match state.target() {
            Some(target) if self.quarry(target).is_none() && !self.is_committed() => {
                match self.find() {
                    Some(other) => self.go_for(other),
                    None => self.give_up(),
                }
            }
            _ => self.listen().unwrap_or(state),
        }
    }

    fn is_anyone_near(&self) -> bool {
        let Some(room) = self.scene.level.room_at(self.body.feet) else { return false };
        let neighbours = &self.scene.level.rooms[room].neighbours;
        self.crew.iter().any(|quarry| quarry.room == room || neighbours.contains(&quarry.room))
    }

    fn check(&mut self) -> NpcState {
        self.mind.watch.next_check = Some(self.scene.now + ticks(self.kind.check_every).max(1));
        let found = self.find();
        self.act(Act::Log(Event::NpcCheck { thing: self.id, found: found.is_some() }));
        if let Some(quarry) = found {
            return self.go_for(quarry);
        }
        self.mind.watch.failed = self.mind.watch.failed.saturating_add(1);
        let gives_up = self.mind.watch.failed >= self.kind.patience;
        self.listen().unwrap_or_else(|| if gives_up { self.give_up() } else { self.npc.state })
    }

    /// The nearest player whom a check finds.
    fn find(&self) -> Option<Quarry> {
        let apart = |quarry: &Quarry| quarry.body.feet.xz().distance(self.body.feet.xz());
        let metres = |quarry: &Quarry| match self.kind.senses {
            Some(senses) => self.senses(senses, quarry).then(|| apart(quarry)),
            None => Some(self.way_to(quarry.body.feet.xz())?.metres)
                .filter(|metres| *metres <= self.kind.notice_range),
        };
        (self
            .crew
            .iter()
            .filter(|quarry| self.may_attack(quarry) && apart(quarry) <= self.kind.notice_range))
        .filter_map(|quarry| Some((metres(quarry)?, *quarry)))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, quarry)| quarry)
    }

    /// Hiding works only on an NPC that has lost sight of the player.
    fn senses(&self, senses: Senses, quarry: &Quarry) -> bool {
        let (here, there) = (self.body.feet.xz(), quarry.body.feet.xz());
        let is_watched = self.npc.state.target() == Some(quarry.id) && self.mind.watch.failed == 0;
        let range = if quarry.body.crouched { *senses.crouched } else { self.kind.notice_range };
        let is_in_view = in_arc(here, self.body.look.yaw, range, *senses.field, there)
            || here.distance(there) < AT_ITS_BACK;
        (is_watched || (is_in_view && !self.scene.is_hidden(quarry.id)))
            && self.scene.is_clear(self.body.eye(), quarry.body.eye(), None)
    }

    /// Makes for the loudest noise that it hears, unless it has its target in sight. Its target's own
    /// noise keeps a chase going.
    fn listen(&mut self) -> Option<NpcState> {
        let target = self.npc.state.target();
        if self.kind.senses.is_none()
            || self.is_committed()
            || (target.is_some() && self.mind.watch.failed == 0)
        {
            return None;
        }
        let is_its_own = |at: Vec3| {
            self.scene.level.room_at(at).is_some_and(|room| !self.post.keeps_out.contains(&room))
        };
        let heard = self.noises.iter().filter(|noise| {
            noise.at.distance(self.body.feet) <= noise.metres && is_its_own(noise.at)
        });
        let noise = heard.max_by(|a, b| a.metres.total_cmp(&b.metres))?;
        if target.is_some() && noise.by == target {
            (self.mind.watch.last_seen, self.mind.watch.failed) = (noise.at.xz(), 1);
            return Some(self.npc.state);
        }
        let is_there = noise.at.xz().distance(self.body.feet.xz()) < 2.0 * AT_ITS_BACK;
        if is_there && matches!(self.npc.state, NpcState::Idle { .. }) {
            return None;
        }
        self.give_up();
        (self.mind.errand, self.npc.lured) = (Some(noise.at.xz()), true);
        Some(NpcState::Walking)
    }

    /// Cuts long terror and long calm short. None where it leaves the NPC to its watch.
    fn pace(&mut self, pacing: Pacing) -> Option<NpcState> {
        let (now, since) = (self.scene.now, self.mind.watch.since);
        match self.npc.state.target() {
            Some(_) if self.is_committed() => None,
            Some(target) => {
                let is_caught =
                    self.crew.iter().any(|quarry| quarry.id == target && !quarry.standing);
                (is_caught || now.saturating_sub(since) >= ticks(*pacing.terror)).then(|| {
                    let state = self.give_up();
                    self.mind.watch.respite_until = now + ticks(*pacing.respite);
                    self.mind.errand = self.farthest_from(self.body.feet.xz());
                    state
                })
            }
            None if now < self.mind.watch.respite_until => Some(self.npc.state),
            None if now.saturating_sub(since) >= ticks(*pacing.calm) && !self.npc.lured => {
                let rooms: Vec<_> = self
                    .crew
                    .iter()
                    .filter(|quarry| self.may_attack(quarry))
                    .map(|quarry| quarry.room)
                    .collect();
                let room = &self.scene.level.rooms[*rooms.choose(&mut self.mind.dice)?];
                (self.mind.errand, self.mind.watch.since) =
                    (room.points.choose(&mut self.mind.dice).copied(), now);
                Some(NpcState::Walking)
            }
            None => None,
        }
    }

    fn go_for(&mut self, quarry: Quarry) -> NpcState {
        (self.mind.watch.failed, self.mind.watch.last_seen) = (0, quarry.body.feet.xz());
        match self.npc.state {
            NpcState::Attacking { beat: Beat::WindingUp { .. }, .. } => self.npc.state,
            NpcState::Attacking { attack, beat, .. } => {
                NpcState::Attacking { target: quarry.id, attack, beat }
            }
            NpcState::Walking | NpcState::Idle { .. } => {
                (self.mind.watch.since, self.npc.lured) = (self.scene.now, false);
                self.draw_attack(quarry.id)
            }
        }
    }

    /// Ends any attack, once the blow that it has begun has fallen.
    pub(super) fn give_up(&mut self) -> NpcState {
        if self.npc.state.target().is_none() || self.is_committed() {
            return self.npc.state;
        }
        (self.mind.errand, self.mind.watch.since) = (None, self.scene.now);
        NpcState::Walking
    }

    pub(super) fn is_committed(&self) -> bool {
        matches!(self.npc.state, NpcState::Attacking { beat: Beat::WindingUp { .. }, .. })
    }
}
