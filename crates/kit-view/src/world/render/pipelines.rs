//! The pipelines of the one material: one for each kind of paint, and one for shadow maps.

use bevy::{
    core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT,
    mesh::VertexBufferLayout,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderSystems,
        render_resource::{binding_types::*, *},
        view::ExtractedView,
    },
};

use super::{
    super::{
        canvas::{Canvas, Outlook, Picture},
        mould::ATTRIBUTES,
        paint::Kind,
    },
    uploads::{INSTANCE_ROWS, Lights},
};
use crate::Quality;

pub fn plugin(app: &mut App) {
    let shader =
        app.world_mut().add_asset(Shader::from_wgsl(include_str!("paint.wgsl"), "paint.wgsl"));
    app.sub_app_mut(RenderApp)
        .insert_resource(Layouts::new(shader))
        .init_gpu_resource::<SpecializedRenderPipelines<Layouts>>()
        .add_systems(Render, choose.in_set(RenderSystems::Queue));
}

#[derive(Resource)]
pub struct Layouts {
    shader: Handle<Shader>,
    /// The first group: the outlook and the lights, without and with shadow maps.
    pub unshadowed: BindGroupLayoutDescriptor,
    pub shadowed: BindGroupLayoutDescriptor,
    /// The second group.
    layers: BindGroupLayoutDescriptor,
    photo: BindGroupLayoutDescriptor,
}

/// A camera's pipelines, by [`Kind`].
#[derive(Component)]
pub struct Brushes(pub [CachedRenderPipelineId; Kind::ALL.len()]);

#[derive(Resource)]
pub struct ShadowBrush(pub CachedRenderPipelineId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Recipe {
    Shadow,
    Paint { kind: Kind, quality: Quality, is_dark: bool, format: TextureFormat, samples: u32 },
}

impl Layouts {
    fn new(shader: Handle<Shader>) -> Self {
        let (both, pixel) = (ShaderStages::VERTEX_FRAGMENT, ShaderStages::FRAGMENT);
        let first = BindGroupLayoutEntries::sequential(
            both,
            (
                uniform_buffer::<Outlook>(true),
                uniform_buffer::<Lights>(false),
                texture_2d_array(TextureSampleType::Depth).visibility(pixel),
                sampler(SamplerBindingType::Comparison).visibility(pixel),
            ),
        );
        let second = |texture: fn(TextureSampleType) -> BindGroupLayoutEntryBuilder| {
            let texture = texture(TextureSampleType::Float { filterable: true });
            let entries = (texture, sampler(SamplerBindingType::Filtering));
            let entries = BindGroupLayoutEntries::sequential(pixel, entries);
            BindGroupLayoutDescriptor::new("picture", &entries)
        };
        Self {
            shader,
            unshadowed: BindGroupLayoutDescriptor::new("unshadowed", &first[..2]),
            shadowed: BindGroupLayoutDescriptor::new("shadowed", &first),
            layers: second(texture_2d_array),
            photo: second(texture_2d),
        }
    }

    /// None for a kind that reads no texture.
    pub fn picture(&self, kind: Kind) -> Option<&BindGroupLayoutDescriptor> {
        match kind {
            Kind::Plain | Kind::Outline => None,
            Kind::Patterned | Kind::Ink => Some(&self.layers),
            Kind::Print => Some(&self.photo),
        }
    }

    fn depth_only(&self) -> RenderPipelineDescriptor {
        let vertices = ATTRIBUTES.map(|attribute| attribute.format);
        let rows = [VertexFormat::Float32x4; INSTANCE_ROWS];
        RenderPipelineDescriptor {
            label: Some("paint".into()),
            layout: vec![self.unshadowed.clone()],
            vertex: VertexState {
                shader: self.shader.clone(),
                shader_defs: Vec::new(),
                entry_point: Some("depth_only".into()),
                buffers: vec![
                    VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, vertices),
                    VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, rows)
                        .offset_locations_by(vertices.len() as u32),
                ],
            },
            depth_stencil: Some(depth(true)),
            ..default()
        }
    }
}

fn depth(is_written: bool) -> DepthStencilState {
    DepthStencilState {
        format: CORE_3D_DEPTH_FORMAT,
        depth_write_enabled: Some(is_written),
        depth_compare: Some(CompareFunction::GreaterEqual),
        stencil: default(),
        bias: default(),
    }
}

impl SpecializedRenderPipeline for Layouts {
    type Key = Recipe;

    fn specialize(&self, recipe: Recipe) -> RenderPipelineDescriptor {
        let bare = self.depth_only();
        let Recipe::Paint { kind, quality, is_dark, format, samples } = recipe else { return bare };
        let (picture, is_lit) = (self.picture(kind), kind != Kind::Outline);
        let switches = [
            ("PICTURED", picture.is_some()),
            ("INK", kind == Kind::Ink),
            ("PRINT", kind == Kind::Print),
            ("OUTLINE", kind == Kind::Outline),
            ("DARK", is_lit && is_dark),
            ("FINE", is_lit && quality != Quality::Low),
            ("SHADOWED", is_lit && quality == Quality::High),
        ];
        let shader_defs =
            Vec::from_iter(switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into()));
        let first = if quality == Quality::High { &self.shadowed } else { &self.unshadowed };
        let blend = (kind == Kind::Ink).then_some(BlendState::ALPHA_BLENDING);
        RenderPipelineDescriptor {
            layout: [first].into_iter().chain(picture).cloned().collect(),
            vertex: VertexState {
                shader_defs: shader_defs.clone(),
                entry_point: Some("vertex".into()),
                ..bare.vertex
            },
            primitive: PrimitiveState {
                cull_mode: Some(if kind == Kind::Outline { Face::Front } else { Face::Back }),
                ..default()
            },
            depth_stencil: Some(depth(blend.is_none())),
            multisample: MultisampleState { count: samples, ..default() },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                shader_defs,
                entry_point: Some("fragment".into()),
                targets: vec![Some(ColorTargetState { blend, ..format.into() })],
            }),
            ..bare
        }
    }
}

fn choose(
    (canvas, layouts): (Res<Canvas>, Res<Layouts>),
    cameras: Query<(Entity, &ExtractedView, &Msaa), With<Picture>>,
    mut pipelines: ResMut<SpecializedRenderPipelines<Layouts>>,
    mut cache: ResMut<PipelineCache>,
    mut commands: Commands,
) {
    // A frame waits for its pipelines, as a photo drawn without them would be blank for good.
    let mut brush = |recipe, is_needed| {
        let pipeline = pipelines.specialize(&cache, &layouts, recipe);
        if is_needed {
            cache.block_on_render_pipeline(pipeline);
        }
        pipeline
    };
    let Canvas { quality, is_dark, .. } = *canvas;
    for (camera, view, msaa) in &cameras {
        let (format, samples) = (view.target_format, msaa.samples());
        let recipes = |is_dark| {
            Kind::ALL.map(|kind| Recipe::Paint { kind, quality, is_dark, format, samples })
        };
        commands.entity(camera).insert(Brushes(recipes(is_dark).map(|it| brush(it, true))));
        // The next level may need the others, which can be compiled meanwhile.
        _ = recipes(!is_dark).map(|it| brush(it, false));
    }
    if !canvas.shadows.is_empty() {
        commands.insert_resource(ShadowBrush(brush(Recipe::Shadow, true)));
    }
}
