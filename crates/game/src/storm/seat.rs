//! One player in a storm: their line, their session while they have one, and who is at their controls.

use std::sync::{Arc, MutexGuard};

use bevy::prelude::*;
use oddshift_kit::{
    Bot, Client, Content,
    client::Introduction,
    clock::Tick,
    dice::dice,
    input::Controls,
    link::{Conditions, Trouble},
};
use rand::RngExt;

use super::{Exchange, Masher, Phone};
use crate::{Connection, Lobby, Session, Temp};

/// The worst line that anyone has.
const WORST: Conditions = Conditions { round_trip_ms: 300.0, jitter_ms: 80.0, loss_percent: 10.0 };
/// The most that a line duplicates, and the most that it holds back.
const WORST_PERCENT: f32 = 5.0;

pub(super) struct Seat {
    pub who: Introduction,
    pub phone: Arc<Phone>,
    pub playing: Option<(Session, Client)>,
    /// The ages of the storm at which they come back, stop mashing, and are no longer cut off.
    pub returns: Tick,
    pub mashes_until: Tick,
    pub cut_off_until: Tick,
    bot: Bot,
    masher: Masher,
}

impl Seat {
    /// One player in three has the worst line.
    pub fn new(who: Introduction, exchange: &Exchange, seed: u64) -> Self {
        let mut dice = dice(seed, &who.name);
        let is_worst = dice.random_ratio(1, 3);
        let mut up_to =
            |most: f32| if is_worst { most } else { dice.random_range(most / 30.0..most) };
        let conditions = Conditions {
            round_trip_ms: up_to(WORST.round_trip_ms),
            jitter_ms: up_to(WORST.jitter_ms),
            loss_percent: up_to(WORST.loss_percent),
        };
        let [duplicate_percent, straggle_percent] = [WORST_PERCENT; 2].map(up_to);
        let phone = Arc::new(exchange.phone(&who.name, conditions, dice.random()));
        phone.weather.set(Trouble { duplicate_percent, straggle_percent, ..default() });
        Self {
            who,
            phone,
            playing: None,
            returns: 0,
            mashes_until: 0,
            cut_off_until: 0,
            bot: default(),
            masher: Masher::new(dice),
        }
    }

    /// Starts the game afresh, and gets into a lobby by `enter`.
    pub fn arrive(
        &mut self,
        content: &Arc<Content>,
        enter: impl FnOnce(Temp) -> Option<(Session, Client)>,
    ) {
        let (content, who, network) = (content.clone(), self.who.clone(), self.phone.clone());
        (self.playing, self.bot) = (enter(Temp { content, who, network, home: None }), default());
    }

    pub fn tick(&mut self, age: Tick) {
        if age == self.cut_off_until {
            self.phone.weather.cut_off(false, false);
        }
        let Some((session, client)) = &mut self.playing else { return };
        if age < self.mashes_until || !self.who.bot {
            self.masher.play(client);
        } else if age == self.mashes_until {
            client.controls = Controls { look: client.controls.look, ..default() };
        } else {
            self.bot.play(client);
        }
        client.tick();
        session.tick(client);
    }

    pub fn lobby(&self) -> Option<MutexGuard<'_, Lobby>> {
        self.playing.as_ref()?.0.lobby()
    }

    pub fn connection(&self) -> Option<&Connection> {
        Some(self.playing.as_ref()?.0.connection())
    }
}
