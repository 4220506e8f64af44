//! Voice, as the kit knows it: sealed frames, and who can hear whom.
//!
//! Frames travel on a link's [hotline](crate::link::Hotline), so that they wait for no frame of the
//! picture. The kit never decodes, logs or saves one.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Id, Scene,
    link::{Bytes, Hotline},
    wire,
};

/// How many a speaker sends. The host drops what comes much faster.
pub const FRAMES_PER_SECOND: u32 = 50;
/// With every header, a speaker then costs a listener under 6 kB/s.
pub const MAX_FRAME_BYTES: usize = 50;
/// The tag of an item that carries its bearer's voice to everyone else who bears one.
pub const RADIO: &str = "radio";

/// How many metres of open air a shut door is worth, and how many any number of walls are.
const SHUT_DOOR: f32 = 6.0;
const WALLS: f32 = 14.0;

/// A fiftieth of a second of someone's voice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Counts the frames that its speaker has sent, round and round.
    #[serde(with = "postcard::fixint::le")]
    pub number: u16,
    /// Decibels from the loudest that a microphone can give, so never above 0.
    pub loudness: i8,
    /// Silence follows, and not a lost frame.
    pub is_last: bool,
    /// Encoded as the game likes, in at most [`MAX_FRAME_BYTES`]. The host drops a larger one.
    pub sound: Bytes,
}

/// A client's end of the hotline, for any thread.
#[derive(Clone)]
pub struct Intercom(pub(crate) Arc<dyn Hotline>);

impl Intercom {
    /// Sends a frame to the host, which passes it to whoever [hears](Scene::hears) this player.
    pub fn speak(&self, frame: &Frame) {
        self.0.send(wire::encode(frame).into());
    }

    /// The frames that have arrived, each with its speaker, in no sure order.
    pub fn listen(&self) -> Vec<(Id, Frame)> {
        self.0
            .receive()
            .iter()
            .flat_map(|message| wire::frames(message).map_while(Result::ok))
            .collect()
    }
}

/// How a voice gets to a listener through the air.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carry {
    /// Where it seems to come from: the speaker, or the last doorway on its way.
    pub from: Vec3,
    /// The length of its way, round any corners.
    pub metres: f32,
    /// It has come through a shut door or a wall.
    pub is_muffled: bool,
    /// How much of its range it has left, from 0 to 1.
    pub left: f32,
}

impl Scene<'_> {
    /// Whether the host sends `listener` the voice of `speaker`.
    pub fn hears(&self, listener: Id, speaker: Id) -> bool {
        listener != speaker
            && (self.by_radio(listener, speaker) || self.by_air(listener, speaker).is_some())
    }

    /// Whether both carry a [`RADIO`], so that distance and walls do not matter.
    pub fn by_radio(&self, listener: Id, speaker: Id) -> bool {
        self.has_radio(listener) && self.has_radio(speaker)
    }

    /// In the hand or in a pocket.
    pub fn has_radio(&self, player: Id) -> bool {
        let is_radio =
            |id| self.item_kind(id).is_some_and(|kind| kind.tags.iter().any(|tag| tag == RADIO));
        self.items().any(|(id, item)| item.state.owner() == Some(player) && is_radio(id))
    }

    /// The way that leaves the most of the voice: straight, or from doorway to doorway.
    pub fn by_air(&self, listener: Id, speaker: Id) -> Option<Carry> {
        let (ear, mouth) = (self.body(listener).eye(), self.body(speaker).eye());
        let range = self.rules.voice_range;
        let straight = Some(ear.distance(mouth)).filter(|metres| *metres < range)?;
        let carry = |from, metres: f32, dulled: f32| Carry {
            from,
            metres,
            is_muffled: dulled > 0.0,
            left: 1.0 - (metres + dulled) / range,
        };
        if self.is_clear(ear, mouth, None) {
            return Some(carry(mouth, straight, 0.0));
        }
        let toll = |door: &_| self.shut_by(door).map_or(0.0, |_| SHUT_DOOR);
        let by_doorways = self.level.room_at(mouth).and_then(|room| {
            let route = self.level.route(ear, (room, mouth.xz()), |door| Some(toll(door)))?;
            let doors = || route.doors.iter().map(|(door, _)| &self.level.doors[*door]);
            let from = doors().next().map_or(mouth, |door| vec3(door.at.x, ear.y, door.at.y));
            let dulled: f32 = doors().map(toll).sum();
            Some(carry(from, route.metres - dulled, dulled))
        });
        let ways = by_doorways.into_iter().chain([carry(mouth, straight, WALLS)]);
        ways.filter(|way| way.left > 0.0).max_by(|a, b| a.left.total_cmp(&b.left))
    }
}
