//! The parts of Bevy that the game runs on. The rest would cost every frame, and the start, for nothing.

use bevy::{
    app::PluginGroupBuilder,
    audio::AudioPlugin,
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    image::TextureAtlasPlugin,
    light::LightPlugin,
    pbr::PbrPlugin,
    post_process::{PostProcessPlugin, bloom::BloomPlugin},
    prelude::*,
    render::{Render, RenderApp},
    sprite::SpritePlugin,
    sprite_render::{SpriteAssetEvents, SpriteRenderPlugin, extract_sprite_events},
};

/// Use it in place of [`DefaultPlugins`].
pub fn engine() -> PluginGroupBuilder {
    DefaultPlugins
        .build()
        .disable::<AudioPlugin>()
        .disable::<LightPlugin>()
        .disable::<PbrPlugin>()
        .disable::<PostProcessPlugin>()
        .disable::<SpritePlugin>()
        .disable::<SpriteRenderPlugin>()
        .add(BloomPlugin)
        .add(TextureAtlasPlugin)
        .add(Lean)
}

struct Lean;

impl Plugin for Lean {
    fn build(&self, app: &mut App) {
        // All that the HUD needs of the sprites' renderer.
        if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
            renderer
                .init_resource::<SpriteAssetEvents>()
                .add_systems(ExtractSchedule, extract_sprite_events);
        }
    }

    /// Nearly every system takes less time than handing it to another thread does.
    fn finish(&self, app: &mut App) {
        // On macOS the renderer must hand the window's surface to the main thread.
        let needs_threads = cfg!(target_os = "macos").then(|| Render.intern());
        for app in app.sub_apps_mut().iter_mut() {
            let Some(mut schedules) = app.world_mut().get_resource_mut::<Schedules>() else {
                continue;
            };
            for (_, schedule) in schedules.iter_mut() {
                if Some(schedule.label()) != needs_threads {
                    schedule.set_executor(SingleThreadedExecutor::new());
                }
            }
        }
    }
}
