//! A lobby that runs beside a player's own client.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    thread::JoinHandle,
};

use oddshift_kit::{link::Ending, panics::lock};

use super::Lobby;
use crate::{EventLog, Pace};

/// Dropping it saves the game, and tells the players that the host has gone.
pub struct Hosting {
    lobby: Arc<Mutex<Lobby>>,
    thread: Option<JoinHandle<()>>,
}

impl Hosting {
    /// Runs it in real time on a thread of its own.
    pub fn on_thread(lobby: Lobby, mut log: Option<EventLog>) -> Self {
        let mut hosting = Self::by_hand(lobby);
        let shared = hosting.lobby.clone();
        hosting.thread = Some(std::thread::spawn(move || {
            let mut pace = Pace::start();
            while !lock(&shared).is_closed() {
                lock(&shared).tick_or_recover();
                let entries = lock(&shared).host.take_entries();
                EventLog::write_or_give_up(&mut log, &entries);
                let rest = lock(&shared).rest();
                pace.rest(rest);
            }
        }));
        hosting
    }

    /// Runs it only when [`tick`](Self::tick) is called.
    pub fn by_hand(lobby: Lobby) -> Self {
        Self { lobby: Arc::new(Mutex::new(lobby)), thread: None }
    }

    pub fn tick(&self) {
        if self.thread.is_none() {
            self.lobby().tick();
        }
    }

    /// It does not tick while this is held.
    pub fn lobby(&self) -> MutexGuard<'_, Lobby> {
        lock(&self.lobby)
    }
}

impl Drop for Hosting {
    fn drop(&mut self) {
        if !self.lobby().is_closed() {
            self.lobby().shut(&Ending::HostLeft);
        }
        _ = self.thread.take().map(JoinHandle::join);
    }
}
