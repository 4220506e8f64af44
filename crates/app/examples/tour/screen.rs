//! Where the tour is drawn: in a window, or in a texture on a machine with no display.

use std::time::Duration;

use bevy::{
    app::{PluginGroupBuilder, ScheduleRunnerPlugin},
    camera::RenderTarget,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    window::{ExitCondition, PresentMode},
    winit::WinitPlugin,
};
use oddshift_kit_view::Eye;

pub fn window(engine: PluginGroupBuilder, size: UVec2) -> PluginGroupBuilder {
    let window =
        Window { resolution: size.into(), present_mode: PresentMode::AutoNoVsync, ..default() };
    engine.set(WindowPlugin { primary_window: Some(window), ..default() })
}

pub fn none(engine: PluginGroupBuilder, size: UVec2) -> PluginGroupBuilder {
    let exit_condition = ExitCondition::DontExit;
    engine
        .disable::<WinitPlugin>()
        .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
        .add(ScheduleRunnerPlugin::run_loop(Duration::ZERO))
        .add(move |app: &mut App| {
            let format = TextureFormat::Rgba8UnormSrgb;
            let film = Image::new_target_texture(size.x, size.y, format, None);
            let film = RenderTarget::from(app.world_mut().add_asset(film));
            app.add_observer(move |eye: On<Add, Eye>, mut commands: Commands| {
                commands.entity(eye.entity).insert(film.clone());
            });
            app.sub_app_mut(RenderApp).add_systems(Render, wait.in_set(RenderSystems::Cleanup));
        })
}

/// With no window to wait for, a frame would seem to end before it had been drawn.
fn wait(device: Res<RenderDevice>) -> Result {
    device.poll(PollType::wait_indefinitely())?;
    Ok(())
}
