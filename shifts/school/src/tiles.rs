//! A question's tiles. One that goes astray comes back to the tray, so none is ever lost.

use bevy::prelude::*;
use oddshift_kit::{
    Id,
    clock::{Tick, ticks},
    host::{label, put_item, remove_item, scene},
    item::Item,
};
use serde::{Deserialize, Serialize};

use crate::{
    classroom::{Classroom, TILE, tray_offset},
    figure,
};

#[derive(Serialize, Deserialize)]
pub struct Tile {
    text: String,
    item: Option<Id>,
    /// When it last lay on the tray or a stand.
    laid_out: Tick,
    /// When it was last either that, or carried by someone in the room.
    in_use: Tick,
}

impl Tile {
    pub fn new(text: String) -> Self {
        Self { text, item: None, laid_out: 0, in_use: 0 }
    }

    pub fn remove(&self, world: &mut World) {
        self.item.into_iter().for_each(|item| remove_item(world, item));
    }

    /// Sees that it is about, as tile number `index` of this room's tray.
    pub fn keep(&mut self, world: &mut World, room: &Classroom, index: usize) {
        let scene = scene(world);
        let now = scene.now;
        if let Some((id, item)) = self.item.and_then(|id| Some((id, scene.get::<Item>(id)?))) {
            if room.is_laid_out(&scene, id) {
                (self.laid_out, self.in_use) = (now, now);
            } else if item.state.owner().is_some() && room.contains(&scene, id) {
                self.in_use = now;
            }
            let within =
                |since: Tick, seconds| now.saturating_sub(since) < ticks(figure(&scene, seconds));
            if within(self.in_use, "stray_seconds") && within(self.laid_out, "carried_seconds") {
                return;
            }
        }
        let kind = scene.content.item(TILE);
        self.remove(world);
        self.item = kind.and_then(|kind| put_item(world, kind, room.tray, tray_offset(index)));
        (self.laid_out, self.in_use) = (now, now);
        if let Some(item) = self.item {
            label(world, item, &self.text);
        }
    }
}
