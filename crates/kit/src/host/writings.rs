//! Puts text on things and items, and tells each player what they can read of it.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::scene;
use crate::{
    Id, Scene,
    id::ById,
    journal::{Event, log},
    stage::Notice,
    wire::ToClient,
    writing::{Label, Quoted, Writing},
};

/// Gives a thing its secret [`Writing`]. Empty text wipes it.
pub fn write(world: &mut World, thing: Id, text: impl Into<String>) {
    let text = Some(Writing(text.into())).filter(|writing| !writing.0.is_empty());
    if world.of(thing) != text.as_ref() {
        world.put(thing, text);
        world.put(thing, None::<Quoted>);
    }
}

/// Renames an item or a thing. Empty text gives it its own name back.
pub fn label(world: &mut World, id: Id, text: impl Into<String>) {
    world.put(id, Some(Label(text.into())).filter(|label| !label.0.is_empty()));
}

/// Says something to the whole crew.
pub fn announce(world: &mut World, text: impl Into<String>) {
    let (scene, text) = (scene(world), text.into());
    world.set(scene.stage_id, Notice(Some((text.clone(), scene.now))));
    log(world, Event::Notice { text });
}

/// What one client has been sent, and still has.
#[derive(Default)]
pub(super) struct Legible(BTreeMap<Id, String>);

impl Legible {
    /// The frames that bring it up to date. `written` is every thing that has a writing.
    pub fn changes(&mut self, scene: &Scene, player: Id, written: &[Id]) -> Vec<ToClient> {
        let readable: BTreeMap<_, _> = (written.iter().filter(|id| scene.can_read(player, **id)))
            .filter_map(|id| Some((*id, scene.writing(*id)?)))
            .collect();
        let lost = self.0.extract_if(.., |id, _| !readable.contains_key(id));
        let mut frames: Vec<_> = lost.map(|(id, _)| ToClient::Writing(id, None)).collect();
        for (id, text) in readable {
            if self.0.get(&id).is_none_or(|sent| sent != text) {
                self.0.insert(id, text.into());
                frames.push(ToClient::Writing(id, Some(Writing(text.into()))));
            }
        }
        frames
    }
}
