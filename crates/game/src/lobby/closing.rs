//! How a lobby ends on purpose: it hands the game to another player, or else saves it and shuts.

use oddshift_kit::{
    Id,
    clock::{Tick, ticks},
    link::{Ending, Path},
    player::Presence,
};

use super::Lobby;
use crate::{note::Note, saves::Saver};

/// How long a successor may take to open a lobby before the next is asked.
const SUCCESSOR_WITHIN: Tick = ticks(6.0);

/// How long the first successor is given to be sent the pictures that it lacks.
const PICTURES_WITHIN: Tick = ticks(2.0);

#[derive(Default)]
pub(super) enum Closing {
    #[default]
    Open,
    /// The next tick lets the quitter go, so that what the shift needs stays in it.
    Asked {
        since: Tick,
    },
    /// The checkpoint is with the last of `successors`. Only now has it left the host.
    Offered {
        successors: Vec<Id>,
        since: Tick,
    },
    Closed(Ending),
}

impl Lobby {
    pub(crate) fn is_open(&self) -> bool {
        matches!(self.closing, Closing::Open)
    }

    pub fn is_closed(&self) -> bool {
        self.ending().is_some()
    }

    /// What its players were told, once it has closed.
    pub fn ending(&self) -> Option<&Ending> {
        if let Closing::Closed(why) = &self.closing { Some(why) } else { None }
    }

    /// Begins to hand over, if there is anyone to hand over to. Tick it until it [is closed](Self::is_closed).
    pub fn close(&mut self) {
        match self.closing {
            Closing::Open if self.successors().is_empty() => self.shut(&Ending::HostLeft),
            Closing::Open => self.closing = Closing::Asked { since: self.age },
            _ => {}
        }
    }

    /// Saves and shuts with no hand-over, and waits for that save. [`save_trouble`](Self::save_trouble) then tells of it.
    pub fn stop(&mut self) {
        if !self.is_closed() {
            // A dedicated host that saves is expected back, so its players keep trying.
            let dedicated = self.saver.is_some() && self.resident.is_none();
            self.shut(&if dedicated { Ending::Suspended } else { Ending::HostLeft });
        }
        self.saver.iter_mut().for_each(Saver::finish);
    }

    /// Those who play from another process, the best last: people before bots, those with every
    /// picture before those with fewer, direct before relayed, near before far.
    fn successors(&self) -> Vec<Id> {
        let scene = self.host.scene();
        let routed = scene
            .players()
            .filter_map(|(id, player)| Some((player.bot, scene.get::<Presence>(id)?.route?, id)));
        let mut remote: Vec<_> = routed.filter(|(_, route, _)| route.path != Path::Local).collect();
        remote.sort_by_key(|(bot, route, id)| {
            let owed = self.host.pictures_owed(*id);
            std::cmp::Reverse((*bot, owed, route.path == Path::Relayed, route.round_trip_ms, *id))
        });
        remote.into_iter().map(|(.., id)| id).collect()
    }

    pub(super) fn go_on_closing(&mut self) {
        match &self.closing {
            Closing::Open | Closing::Closed(_) => {}
            Closing::Asked { since } => {
                let successors = self.successors();
                let is_owed =
                    successors.last().is_some_and(|first| self.host.pictures_owed(*first) > 0);
                if !is_owed || self.age - since >= PICTURES_WITHIN {
                    self.offer(successors);
                }
            }
            Closing::Offered { since, .. } => {
                if self.age - since >= SUCCESSOR_WITHIN
                    || !self.successors().into_iter().any(|player| self.has_asked(player))
                {
                    self.ask_the_next();
                }
            }
        }
    }

    pub(super) fn has_asked(&self, player: Id) -> bool {
        matches!(&self.closing, Closing::Offered { successors, .. } if successors.last() == Some(&player))
    }

    pub(super) fn ask_the_next(&mut self) {
        if let Closing::Offered { mut successors, .. } = std::mem::take(&mut self.closing) {
            successors.pop();
            self.offer(successors);
        }
    }

    fn offer(&mut self, successors: Vec<Id>) {
        let Some(&next) = successors.last() else { return self.shut(&Ending::HostLeft) };
        self.host.pause();
        self.host.send_note(next, Note::TakeOver(self.host.checkpoint().into()).write());
        self.closing = Closing::Offered { successors, since: self.age };
    }

    pub(super) fn shut(&mut self, why: &Ending) {
        self.host.pause();
        self.save_now();
        self.host.close(why);
        self.closing = Closing::Closed(why.clone());
    }
}
