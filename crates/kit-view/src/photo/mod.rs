//! What the picture and the HUD share about photos: what the player is doing with one, how one is
//! framed and encoded, and the pictures that have been decoded.

pub(crate) mod face;
pub(crate) mod film;
pub(crate) mod frame;
pub(crate) mod gallery;
mod photography;

use bevy::prelude::*;

pub use self::photography::{CloseLook, Photography};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Photography>().add_plugins((film::plugin, gallery::plugin));
}
