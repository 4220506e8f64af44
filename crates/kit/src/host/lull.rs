//! Says when a host can put its ticks off until the next snapshot, and then run them all at once.
//!
//! Players see nothing of a tick before that snapshot, and their input has longer to arrive. One
//! waking costs much less than three. What cannot wait is voice, pictures, a person's pin, and a joiner.

use super::{Host, connections::Connections};
use crate::{
    clock::{SEND_EVERY, Tick},
    item::{Item, ItemState},
    photo::Picture,
    player::Player,
};

impl Host {
    /// For how many ticks the next call of [`tick`](Self::tick) can be put off, with nobody the
    /// worse for it. Those that are put off must then be made up at once.
    pub fn can_wait(&self) -> Tick {
        let (scene, connections) = (self.scene(), &self.world.resource::<Connections>().all);
        let is_about_to_be_pinned = |id| match scene.get(id) {
            Some(Item { state: ItemState::Held { by }, .. }) => {
                scene.get::<Player>(*by).is_some_and(|by| !by.bot)
            }
            _ => false,
        };
        let is_lull = connections.iter().all(|connection| connection.can_wait())
            && scene.photos().all(|(id, photo)| {
                photo.picture != Picture::Developing && !is_about_to_be_pinned(id)
            });
        if is_lull { SEND_EVERY - 1 - self.age % SEND_EVERY } else { 0 }
    }
}
