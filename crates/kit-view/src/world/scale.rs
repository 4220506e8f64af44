//! Draws the world at less than the window's size, and stretches it under a HUD that stays sharp.
//!
//! The world fills a corner of the camera's own texture, so at full scale none of this runs.

use bevy::{
    asset::embedded_asset,
    camera::{CameraUpdateSystems, MainPassResolutionOverride},
    core_pipeline::{
        Core3d, Core3dSystems,
        fullscreen_material::{FullscreenMaterial, FullscreenMaterialPlugin},
    },
    ecs::{schedule::ScheduleConfigs, system::BoxedSystem},
    prelude::*,
    render::{
        Extract, RenderApp, camera::CameraRenderGraph, extract_component::ExtractComponent,
        render_resource::ShaderType, sync_world::RenderEntity,
    },
    shader::ShaderRef,
};

use super::render::Direct;
use crate::{Eye, Quality};

/// The share of the window's width and height at which the world is drawn.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct RenderScale(pub f32);

impl RenderScale {
    pub const LEAST: f32 = 0.25;

    fn of(self, camera: &Camera) -> Option<Vec2> {
        self.pixels(camera.physical_viewport_size()?)
    }

    /// None if that is all of `window`.
    fn pixels(self, window: UVec2) -> Option<Vec2> {
        let drawn = (window.as_vec2() * self.0.max(Self::LEAST)).ceil();
        drawn.cmplt(window.as_vec2()).any().then_some(drawn)
    }
}

impl Default for RenderScale {
    fn default() -> Self {
        Self(1.0)
    }
}

/// Unblended pixels are square, and cost a software renderer far less. It matches both shaders.
#[derive(Component, ExtractComponent, ShaderType, Clone, Copy, Default)]
struct Stretch<const BLENDED: bool> {
    drawn: Vec2,
}

impl<const BLENDED: bool> FullscreenMaterial for Stretch<BLENDED> {
    fn fragment_shader() -> ShaderRef {
        match BLENDED {
            true => "embedded://oddshift_kit_view/world/scale_blended.wgsl".into(),
            false => "embedded://oddshift_kit_view/world/scale_square.wgsl".into(),
        }
    }

    fn schedule_configs(system: ScheduleConfigs<BoxedSystem>) -> ScheduleConfigs<BoxedSystem> {
        system.in_set(Core3dSystems::EarlyPostProcess)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<RenderScale>();
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    renderer.add_systems(ExtractSchedule, shrink);
    embedded_asset!(app, "scale_blended.wgsl");
    embedded_asset!(app, "scale_square.wgsl");
    app.add_plugins(FullscreenMaterialPlugin::<Stretch<true>>::default())
        .add_plugins(FullscreenMaterialPlugin::<Stretch<false>>::default())
        .add_systems(
            PostUpdate,
            (route, stretch::<true>, stretch::<false>).after(CameraUpdateSystems),
        );
}

/// On Low at full scale, nothing is done to the picture once it is drawn.
fn route(
    (scale, quality): (Res<RenderScale>, Res<Quality>),
    mut eye: Single<(&Camera, &mut CameraRenderGraph), With<Eye>>,
) {
    match *quality == Quality::Low && scale.of(eye.0).is_none() {
        true => eye.1.set(Direct),
        false => eye.1.set(Core3d),
    }
}

fn stretch<const BLENDED: bool>(
    (scale, quality): (Res<RenderScale>, Res<Quality>),
    eye: Single<(Entity, &Camera), With<Eye>>,
    mut commands: Commands,
) {
    let (mut eye, drawn) = (commands.entity(eye.0), scale.of(eye.1));
    match drawn.filter(|_| BLENDED == (*quality != Quality::Low)) {
        Some(drawn) => eye.insert(Stretch::<BLENDED> { drawn }),
        None => eye.remove::<Stretch<BLENDED>>(),
    };
}

fn shrink(
    scale: Extract<Res<RenderScale>>,
    eyes: Extract<Query<(RenderEntity, &Camera), With<Eye>>>,
    mut commands: Commands,
) {
    for (eye, camera) in &eyes {
        let mut eye = commands.entity(eye);
        match scale.of(camera) {
            Some(drawn) => eye.insert(MainPassResolutionOverride(drawn.as_uvec2())),
            None => eye.remove::<MainPassResolutionOverride>(),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_scale_draws_more_than_the_window_or_nothing_at_all() {
        let pixels = |scale| RenderScale(scale).pixels(uvec2(960, 540));
        assert_eq!(pixels(0.5), Some(vec2(480.0, 270.0)));
        assert_eq!([pixels(1.0), pixels(2.0)], [None; 2]);
        assert_eq!([pixels(0.0), pixels(f32::NAN)], [Some(vec2(240.0, 135.0)); 2]);
    }
}
