//! Draws the world and the HUD straight into the window.
//!
//! The engine draws off screen and then copies, which costs a software renderer a fifth of its frame.

use bevy::{
    ecs::schedule::ScheduleLabel,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        render_phase::ViewSortedRenderPhases,
        render_resource::RenderPassDescriptor,
        renderer::{RenderContext, ViewQuery},
        view::{ExtractedView, ViewTarget, prepare_view_targets},
    },
    ui_render::{TransparentUi, UiCameraView},
};

use super::passes;

/// The schedule of a camera that has no use for anti-aliasing, bloom or stretching.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Direct;

pub fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(
            Render,
            take_format.in_set(RenderSystems::PrepareViews).after(prepare_view_targets),
        )
        .add_systems(Direct, (passes::paint, overlay).chain_ignore_deferred());
}

pub fn is_direct(camera: &ExtractedCamera) -> bool {
    camera.schedule == Direct.intern()
}

/// Pipelines are made for a view's format, and a window's need not be that of the texture off screen.
fn take_format(
    cameras: Query<(Entity, &ExtractedCamera, &ViewTarget, Option<&UiCameraView>)>,
    mut views: Query<&mut ExtractedView>,
) {
    for (own, _, target, hud) in cameras.iter().filter(|(_, camera, ..)| is_direct(camera)) {
        let mut views = views.iter_many_mut([own].into_iter().chain(hud.map(|hud| hud.0)));
        while let Some((mut view, format)) =
            views.fetch_next().zip(target.out_texture_view_format())
        {
            view.target_format = format;
        }
    }
}

fn overlay(
    world: &World,
    camera: ViewQuery<(&ViewTarget, &UiCameraView)>,
    phases: Res<ViewSortedRenderPhases<TransparentUi>>,
    mut context: RenderContext,
) {
    let (target, &UiCameraView(hud)) = camera.into_inner();
    let phase = world.get::<ExtractedView>(hud).and_then(|it| phases.get(&it.retained_view_entity));
    if let Some(phase) = phase.filter(|phase| !phase.items.is_empty() && target.needs_present())
        && let Some(window) = target.out_texture_color_attachment(None)
    {
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("hud"),
            color_attachments: &[Some(window)],
            ..default()
        });
        if let Err(error) = phase.render(&mut pass, world, hud) {
            eprintln!("The HUD was not drawn whole: {error}");
        }
    }
}
