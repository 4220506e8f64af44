//! Text that the host puts on things and items in play.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Id, Scene};

/// What an item or a thing is called in place of its kind's name. Everyone knows it.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label(pub String);

/// Secret text on a thing. A client has it only while its player [can read](Scene::can_read) it.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Writing(pub String);

/// A thing's writing, once someone has read it out to the crew, and until it changes.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quoted(pub String);

impl<'w> Scene<'w> {
    /// On a client, only what its player can read now.
    pub fn writing(&self, thing: Id) -> Option<&'w str> {
        self.get::<Writing>(thing).map(|writing| writing.0.as_str())
    }

    /// A thing's writing, if someone has read it out since it last changed.
    pub fn quoted(&self, thing: Id) -> Option<&'w str> {
        self.get::<Quoted>(thing).map(|quoted| quoted.0.as_str())
    }

    /// What this client can read, or has heard read out.
    pub fn known(&self, thing: Id) -> Option<&'w str> {
        self.writing(thing).or(self.quoted(thing))
    }

    /// Whether a player could read a thing's writing, whichever way they face.
    pub fn can_read(&self, player: Id, id: Id) -> bool {
        self.thing(id).is_some_and(|thing| {
            thing.block.reach_from(self.body(player).feet) <= thing.legible_within
                && self.holds(&thing.legible)
                && self.sees(player, id)
        })
    }
}
