//! What a lobby and its players say to each other beside the game.

use oddshift_kit::{link::Bytes, save::Checkpoint};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) enum Note {
    /// From a lobby: its ticket is now this one. From a successor: its lobby is open under this one.
    Ticket(String),
    /// From a player who has been left alone.
    BotWanted,
    /// From a host that is quitting.
    TakeOver(Box<Checkpoint>),
    /// From a player who was asked to, so that the next is asked at once.
    CannotTakeOver,
}

impl Note {
    pub fn write(&self) -> Bytes {
        serde_json::to_vec(self).expect("a note is plain data").into()
    }

    pub fn read(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok()
    }
}
