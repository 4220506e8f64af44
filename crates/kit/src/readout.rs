//! What a readout's screen shows. The host sends it only to players who can see that screen.

use serde::{Deserialize, Serialize};

use crate::{
    Scene,
    condition::Condition,
    level::{Puzzle, Readout},
};

/// What one readout's screen shows at a moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// Index into [`Script::readouts`](crate::level::Script::readouts).
    pub readout: u16,
    /// The [`round`](crate::stage::Stepped::round) that it belongs to.
    pub round: u16,
    /// The secret that the player at the controls needs.
    pub shows: Shown,
}

/// The two kinds of screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shown {
    /// Index into the readout's [`Cues`](Puzzle::Cues).
    Cue(u8),
    /// All from 0 to 100.
    Needle {
        /// Where the needle stands.
        at: u8,
        /// The least that counts as right.
        low: u8,
        /// The most that counts as right.
        high: u8,
    },
}

impl Reading {
    /// The readout that it is from. None if the level has no such readout.
    pub fn source<'w>(self, scene: &Scene<'w>) -> Option<&'w Readout> {
        scene.level.script.readouts.get(usize::from(self.readout))
    }

    /// False once a step or a mistake has been made since it was read.
    pub fn is_current(self, scene: &Scene) -> bool {
        scene.stepped(self.readout.into()).round == self.round
    }

    /// What it tells the player at the controls: its words, and a condition to make true or false.
    pub fn advice<'w>(self, scene: &Scene<'w>) -> Option<(&'w str, &'w Condition, bool)> {
        match (&self.source(scene)?.puzzle, self.shows) {
            (Puzzle::Cues(cues), Shown::Cue(cue)) => {
                cues.get(usize::from(cue)).map(|cue| (cue.say.as_str(), &cue.until, true))
            }
            (Puzzle::Gauge(gauge), Shown::Needle { at, low, high }) => {
                let more = at < low.midpoint(high);
                Some((if more { &gauge.more } else { &gauge.less }, &gauge.control, more))
            }
            _ => None,
        }
    }

    /// The words of its [`advice`](Self::advice), or nothing.
    pub fn words(self, scene: &Scene) -> String {
        self.advice(scene).map_or("", |(words, ..)| words).to_owned()
    }
}
