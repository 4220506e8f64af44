//! Draws the [`Canvas`] on the GPU, or on the processor that stands in for one.
//!
//! The engine keeps the meshes, textures, cameras and window. Its own way to draw meshes is left out:
//! it reads each one's place from a storage buffer, which is slow in software, and cannot be told an order.

mod direct;
mod passes;
mod pipelines;
mod uploads;

use bevy::{
    prelude::*,
    render::{
        RenderApp, extract_component::ExtractComponentPlugin,
        extract_resource::ExtractResourcePlugin,
    },
};

pub use self::direct::Direct;
use super::canvas::{Canvas, Picture};

pub fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_some() {
        app.add_plugins((
            ExtractResourcePlugin::<Canvas>::default(),
            ExtractComponentPlugin::<Picture>::default(),
            direct::plugin,
            passes::plugin,
            pipelines::plugin,
            uploads::plugin,
        ));
    }
}
