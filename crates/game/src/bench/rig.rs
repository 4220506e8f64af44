//! A host and eight players in one process, with the host's share of the time kept apart.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use oddshift_kit::{
    Bot, Client, Content,
    client::Introduction,
    clock::{seconds, ticks},
    link::{Conditions, PeerKey},
};

use crate::{BOT_NAMES, Lobby, Setup};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Players {
    Still,
    Circling,
    Bots,
}

pub(super) struct Rig {
    pub lobby: Lobby,
    pub clients: Vec<(Client, Bot)>,
    players: Players,
    host_time: Duration,
}

/// What a stretch of play cost.
pub(super) struct Cost {
    pub host_tick: Duration,
    /// To each client, without the transport's own.
    pub bytes_a_second: f32,
}

impl Rig {
    /// Gives the players three seconds to arrive in `level`.
    pub fn new(content: &Arc<Content>, level: &str, players: Players, link: Conditions) -> Self {
        let (shift, bots) = (content.level(level), Some(0));
        let setup = Setup { shift, players: BOT_NAMES.len(), bots, seed: 1, ..default() };
        let mut lobby = Lobby::new(content.clone(), setup);
        let clients = BOT_NAMES.map(|name| {
            let link = lobby.connect(PeerKey::named(name), link);
            (Client::new(content.clone(), link, Introduction::bot(name)), Bot::default())
        });
        let mut rig = Self { lobby, clients: clients.into(), players, host_time: default() };
        rig.run(3.0, |_| {});
        rig
    }

    /// Plays for `length` seconds, calling `after` on each tick.
    pub fn run(&mut self, length: f32, mut after: impl FnMut(&mut Self)) -> Cost {
        let received = |rig: &Self| rig.clients.iter().map(|(it, _)| it.bytes_received()).sum();
        let (count, bytes, time): (_, u64, _) = (ticks(length), received(self), self.host_time);
        for _ in 0..count {
            self.tick();
            after(self);
        }
        let each = (received(self) - bytes) as f32 / self.clients.len() as f32;
        Cost { host_tick: (self.host_time - time) / count, bytes_a_second: each / seconds(count) }
    }

    fn tick(&mut self) {
        for ((client, bot), seat) in self.clients.iter_mut().zip(1u8..) {
            match self.players {
                Players::Still => {}
                Players::Bots => bot.play(client),
                Players::Circling => {
                    client.controls.walk = Vec2::Y;
                    client.controls.look.yaw += 0.004 * f32::from(seat);
                }
            }
            client.tick();
        }
        let began = Instant::now();
        self.lobby.tick();
        self.host_time += began.elapsed();
        self.lobby.host.take_entries();
    }
}
