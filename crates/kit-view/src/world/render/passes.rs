//! The render passes: one for each shadow map, and then one for each camera.

use bevy::{
    camera::MainPassResolutionOverride,
    core_pipeline::{Core3d, Core3dSystems, core_3d::main_opaque_pass_3d},
    ecs::system::SystemParam,
    prelude::*,
    render::{
        RenderApp,
        camera::ExtractedCamera,
        mesh::allocator::MeshAllocator,
        render_phase::TrackedRenderPass,
        render_resource::*,
        renderer::{RenderContext, RenderGraphSystems, ViewQuery},
        view::{ViewDepthTexture, ViewTarget},
    },
};

use super::{
    super::{
        canvas::{Canvas, Picture, Stroke},
        doorways::WHOLE,
        eye::VOID,
    },
    direct::is_direct,
    pipelines::{Brushes, Layouts, ShadowBrush},
    uploads::Uploads,
};

/// A software renderer sets up a pass's triangles on one thread, while others shade the pass before.
const DIRECT_PASSES: usize = 3;

pub fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(RenderGraph, cast_shadows.in_set(RenderGraphSystems::Begin))
        .add_systems(Core3d, paint.in_set(Core3dSystems::MainPass).after(main_opaque_pass_3d));
}

#[derive(SystemParam)]
pub struct Easel<'w> {
    canvas: Res<'w, Canvas>,
    uploads: Res<'w, Uploads>,
    meshes: Res<'w, MeshAllocator>,
    pipelines: Res<'w, PipelineCache>,
}

impl Easel<'_> {
    fn stroke(&self, place: u32) -> &Stroke {
        &self.canvas.strokes[place as usize]
    }

    /// None if what it needs has not reached the GPU.
    fn draw<'a>(
        &'a self,
        pass: &mut TrackedRenderPass<'a>,
        place: u32,
        brush: CachedRenderPipelineId,
    ) -> Option<()> {
        let Stroke { mesh, indices: wanted, .. } = self.stroke(place);
        let vertices = self.meshes.mesh_vertex_slice(mesh)?;
        let indices = self.meshes.mesh_index_slice(mesh)?;
        pass.set_render_pipeline(self.pipelines.get_render_pipeline(brush)?);
        pass.set_vertex_buffer(0, vertices.buffer.slice(..));
        pass.set_vertex_buffer(1, self.uploads.instances.buffer()?.slice(..));
        pass.set_index_buffer(indices.buffer.slice(..), IndexFormat::Uint32);
        let [start, end] = [wanted.start, wanted.end]
            .map(|index| indices.range.start.saturating_add(index).min(indices.range.end));
        pass.draw_indexed(start..end, vertices.range.start as i32, place..place + 1);
        Some(())
    }
}

fn cast_shadows(easel: Easel, brush: If<Res<ShadowBrush>>, mut context: RenderContext) {
    let Uploads { shadow_maps: Some(maps), for_shadows: Some(lights), shadow_offsets, .. } =
        &*easel.uploads
    else {
        return;
    };
    for ((layer, shadow), offset) in (0..).zip(&easel.canvas.shadows).zip(shadow_offsets) {
        let map = maps.create_view(&TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..default()
        });
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("shadow"),
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: &map,
                depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store }),
                stencil_ops: None,
            }),
            ..default()
        });
        pass.set_bind_group(0, lights, &[*offset]);
        for place in &shadow.casters {
            easel.draw(&mut pass, *place, brush.0.0);
        }
    }
}

pub fn paint(
    (easel, layouts): (Easel, Res<Layouts>),
    view: ViewQuery<(
        (&Picture, &Brushes, &ExtractedCamera),
        (&ViewTarget, &ViewDepthTexture, Option<&MainPassResolutionOverride>),
    )>,
    mut context: RenderContext,
) {
    let offset = easel.uploads.camera_offsets.get(&view.entity());
    let Some((lights, offset)) = easel.uploads.for_cameras.as_ref().zip(offset) else { return };
    let ((picture, brushes, camera), (target, depth, corner)) = view.into_inner();
    // While a window is being resized, it can be a frame ahead of the camera.
    let window = target.out_texture().map(|view| view.texture().size());
    if is_direct(camera) && window != Some(depth.texture.size()) {
        return;
    }
    let passes = if is_direct(camera) { DIRECT_PASSES } else { 1 };
    let size = corner.map(|corner| corner.0).or(camera.physical_target_size).unwrap_or_default();
    for batch in picture.order.chunks(picture.order.len().div_ceil(passes).max(1)) {
        let colour = match is_direct(camera) {
            true => target.out_texture_color_attachment(Some(VOID.into())),
            false => Some(target.get_color_attachment()),
        };
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("paint"),
            color_attachments: &[colour],
            depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
            ..default()
        });
        pass.set_viewport(0.0, 0.0, size.x as f32, size.y as f32, 0.0, 1.0);
        pass.set_bind_group(0, lights, &[*offset]);
        let mut kept_to = WHOLE;
        for &(place, area) in batch {
            if std::mem::replace(&mut kept_to, area) != area {
                let pixel = |x: f32, y: f32| (vec2(x, -y) * 0.5 + 0.5) * size.as_vec2();
                let first = pixel(area.min.x, area.max.y).as_uvec2();
                let span = pixel(area.max.x, area.min.y).ceil().as_uvec2() - first;
                pass.set_scissor_rect(first.x, first.y, span.x, span.y);
            }
            let Stroke { kind, picture, .. } = easel.stroke(place);
            if layouts.picture(*kind).is_some() {
                let Some(picture) = easel.uploads.pictures.get(picture) else { continue };
                pass.set_bind_group(1, picture, &[]);
            }
            easel.draw(&mut pass, place, brushes.0[*kind as usize]);
        }
    }
}
