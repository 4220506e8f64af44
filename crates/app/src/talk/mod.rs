//! Talking to the crew: by voice, by chat, and by the wheel of calls.

mod chat;
mod fonts;
mod mark;
mod voice;
mod wheel;

use bevy::prelude::*;

pub use self::voice::{Heard, Mode, Tuning, Voice, Volumes};

pub fn plugin(app: &mut App) {
    app.add_plugins((chat::plugin, fonts::plugin, mark::plugin, voice::plugin, wheel::plugin));
}
