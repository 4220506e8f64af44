//! Reads what the host sends, and ends the link at anything that no host should.

use bevy::prelude::*;

use super::Client;
use crate::{
    clock::Tick,
    content::Loaded,
    input::Controls,
    link::Ending,
    mirror::{self, MAX_ENTITIES},
    vet::vet,
    wire::{self, OwnState, ToClient},
};

/// Of the notes that the game has not taken, so many of the latest are kept.
const MAX_NOTES: usize = 4;

impl Client {
    pub(super) fn receive(&mut self) {
        if let Err(why) = self.read() {
            self.link.close(why);
            // Nothing that this host has sent is shown, and its world may be half changed.
            (self.me, self.world) = (None, mirror::open(self.world.resource::<Loaded>().0.clone()));
        }
    }

    /// Of the messages themselves, without what the transport adds.
    pub fn bytes_received(&self) -> u64 {
        self.bytes_received
    }

    fn sight(&mut self, tick: Tick, part: &[u8]) {
        self.trails.record(tick, self.sighting.read(tick, part).unwrap_or_default());
    }

    fn read(&mut self) -> Result<(), Ending> {
        let (mut replicated, mut own, mut writings) = (false, None::<OwnState>, Vec::new());
        for message in self.link.receive() {
            self.heard_at = self.age;
            self.bytes_received += message.len() as u64;
            for frame in wire::frames(&message) {
                let frame: ToClient = frame?;
                vet(&frame).map_err(|_| Ending::Garbled)?;
                match frame {
                    ToClient::Replicon(channel, bytes) => {
                        mirror::post(&mut self.world, channel, bytes)?;
                        replicated = true;
                    }
                    ToClient::Note(note) => {
                        self.notes.push_back(note);
                        self.notes.drain(..self.notes.len().saturating_sub(MAX_NOTES));
                    }
                    ToClient::Chat(line) => self.chat.add(line.made_plain()),
                    ToClient::Welcome(_) if self.me.is_some() => return Err(Ending::Garbled),
                    ToClient::Welcome(id) => {
                        self.me = Some(id);
                        self.darkroom.declare();
                    }
                    ToClient::Parcel(parcel) => {
                        self.gather(&parcel)?;
                        self.darkroom.receive(parcel);
                    }
                    ToClient::Own(state) => {
                        self.sight(state.tick, &state.poses);
                        own = own.filter(|own| own.tick > state.tick).or(Some(state));
                    }
                    ToClient::Poses(tick, part) => self.sight(tick, &part),
                    ToClient::Writing(..) if writings.len() > MAX_ENTITIES => {
                        return Err(Ending::TooMuch);
                    }
                    ToClient::Writing(thing, text) => writings.push((thing, text)),
                }
            }
        }
        if replicated {
            mirror::apply(&mut self.world)?;
        }
        for (thing, text) in writings {
            mirror::put(&mut self.world, thing, text)?;
        }
        if let Some((own, me)) = own.zip(self.me) {
            let stage_before = self.prediction.stage;
            if self.prediction.correct(&mut self.world, me, &own) {
                self.trails.synchronise(own.tick);
                self.readings.clone_from(&own.readings);
            }
            if self.prediction.stage != stage_before {
                // On joining, that is where the character was looking. On a new stage it is north.
                let look = own.whereabouts.and_then(|own| own.look).unwrap_or_default();
                self.controls = Controls { look: look.into(), ..default() };
                self.trails.forget_before(own.tick);
            }
        }
        Ok(())
    }
}
