//! How the kit looks and sounds.
//!
//! Insert the [`Loaded`](oddshift_kit::content::Loaded) content and a [`Client`](oddshift_kit::Client),
//! tick it in `FixedUpdate`, and this draws what that client knows.
//! All that is seen is derived from state on each frame, so a late joiner
//! sees the same as everyone else. Remove the resource and the picture clears.

mod engine;
pub mod hud;
pub mod input;
pub mod photo;
mod preferences;
pub mod sound;
mod talking;
mod threat;
pub mod world;

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};

pub use self::{
    engine::engine,
    preferences::{Bus, Preferences},
    talking::Talking,
};

/// The preset that decides what the picture may cost. Insert it before adding [`plugin`].
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Quality {
    /// For a software renderer.
    Low,
    #[default]
    Medium,
    High,
}

/// The camera that is the player's eye. There is always exactly one.
#[derive(Component)]
pub struct Eye;

/// Each seat's colour, told apart by brightness as well as by hue.
pub const SEAT_COLOURS: [Color; 8] = [
    Color::srgb_u8(240, 130, 40),
    Color::srgb_u8(70, 160, 240),
    Color::srgb_u8(110, 200, 80),
    Color::srgb_u8(235, 105, 180),
    Color::srgb_u8(250, 220, 70),
    Color::srgb_u8(140, 100, 220),
    Color::srgb_u8(205, 55, 50),
    Color::srgb_u8(225, 235, 235),
];

/// Whether the picture is drawn by the processor, and not by a GPU.
pub fn is_software(adapter: &RenderAdapterInfo) -> bool {
    adapter.device_type == wgpu_types::DeviceType::Cpu
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Quality>().add_plugins((
        input::plugin,
        world::plugin,
        hud::plugin,
        sound::plugin,
    ));
}
