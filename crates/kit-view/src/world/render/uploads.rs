//! Puts what changes on each frame into buffers, and binds those and the textures for the passes.

use bevy::{
    core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT,
    platform::collections::HashMap,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::{GpuImage, TextureCache},
    },
};

use super::{
    super::{
        canvas::{Canvas, MOST_SHADOWS, Outlook, Picture, Stroke},
        lamps::MOST_LAMPS,
        torches::{Beam, MOST_BEAMS},
    },
    pipelines::Layouts,
};
use crate::Quality;

pub const INSTANCE_ROWS: usize = 5;
/// In texels. It matches `paint.wgsl`.
const SHADOW_SIDE: u32 = 1024;

pub fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp).init_gpu_resource::<Uploads>().add_systems(
        Render,
        (write, bind_lights, bind_pictures).chain().in_set(RenderSystems::PrepareBindGroups),
    );
}

#[derive(Resource)]
pub struct Uploads {
    /// One for each stroke.
    pub instances: RawBufferVec<[[f32; 4]; INSTANCE_ROWS]>,
    outlooks: DynamicUniformBuffer<Outlook>,
    /// Where in `outlooks` each camera's is, and each shadow's.
    pub camera_offsets: HashMap<Entity, u32>,
    pub shadow_offsets: Vec<u32>,
    lights: UniformBuffer<Lights>,
    comparing: Sampler,
    pub shadow_maps: Option<Texture>,
    /// The first group of bindings, for shadows and for cameras.
    pub for_shadows: Option<BindGroup>,
    pub for_cameras: Option<BindGroup>,
    pub pictures: HashMap<AssetId<Image>, BindGroup>,
}

/// It matches `paint.wgsl`.
#[derive(ShaderType)]
pub struct Lights {
    own_strength: f32,
    own_shadow: i32,
    beam_count: u32,
    beams: [Beam; MOST_BEAMS],
    shadows: [Mat4; MOST_SHADOWS],
    lamps: [Vec4; MOST_LAMPS],
}

impl Lights {
    fn of(Canvas { beams, shadows, lamps, .. }: &Canvas) -> Self {
        fn padded<T: Default, const N: usize>(mut items: impl Iterator<Item = T>) -> [T; N] {
            std::array::from_fn(|_| items.next().unwrap_or_default())
        }
        Self {
            own_strength: beams.own_strength,
            own_shadow: beams.own_shadow,
            beam_count: beams.others.len() as u32,
            beams: padded(beams.others.iter().copied()),
            shadows: padded(shadows.iter().map(|shadow| shadow.clip_from_world)),
            lamps: padded(lamps.all.iter().copied()),
        }
    }
}

impl FromWorld for Uploads {
    fn from_world(world: &mut World) -> Self {
        let comparing = SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            compare: Some(CompareFunction::GreaterEqual),
            ..default()
        };
        Self {
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            outlooks: default(),
            camera_offsets: default(),
            shadow_offsets: default(),
            lights: Lights::of(&default()).into(),
            comparing: world.resource::<RenderDevice>().create_sampler(&comparing),
            shadow_maps: None,
            for_shadows: None,
            for_cameras: None,
            pictures: default(),
        }
    }
}

/// It matches `Stroke` in `paint.wgsl`.
fn instance(stroke: &Stroke, canvas: &Canvas) -> [[f32; 4]; INSTANCE_ROWS] {
    let (placing, lighting) = (Mat4::from(stroke.placing), stroke.lighting);
    let lamps = stroke.room.and_then(|room| canvas.lamps.of_room.get(room).cloned());
    let lamps = lamps.unwrap_or_default();
    [
        placing.row(0).into(),
        placing.row(1).into(),
        placing.row(2).into(),
        lighting.tint.extend(lighting.torch).into(),
        [lighting.loose.into(), lighting.aimed.into(), lamps.start as f32, lamps.end as f32],
    ]
}

fn write(
    canvas: Res<Canvas>,
    cameras: Query<(Entity, &Picture)>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    uploads: ResMut<Uploads>,
) {
    let Uploads { instances, outlooks, camera_offsets, shadow_offsets, lights, .. } =
        uploads.into_inner();
    instances.clear();
    instances.extend(canvas.strokes.iter().map(|stroke| instance(stroke, &canvas)));
    instances.write_buffer(&device, &queue);

    outlooks.clear();
    *camera_offsets =
        cameras.iter().map(|(camera, picture)| (camera, outlooks.push(&picture.outlook))).collect();
    *shadow_offsets = (canvas.shadows.iter())
        .map(|it| outlooks.push(&Outlook { clip_from_world: it.clip_from_world, ..default() }))
        .collect();
    outlooks.write_buffer(&device, &queue);

    lights.set(Lights::of(&canvas));
    lights.write_buffer(&device, &queue);
}

fn bind_lights(
    (canvas, layouts): (Res<Canvas>, Res<Layouts>),
    (device, cache): (Res<RenderDevice>, Res<PipelineCache>),
    mut textures: ResMut<TextureCache>,
    uploads: ResMut<Uploads>,
) {
    let Uploads { outlooks, lights, comparing, shadow_maps, for_shadows, for_cameras, .. } =
        uploads.into_inner();
    let Some(buffers) = outlooks.binding().zip(lights.binding()) else { return };
    let layout = cache.get_bind_group_layout(&layouts.unshadowed);
    let entries = BindGroupEntries::sequential(buffers.clone());
    *for_shadows = Some(device.create_bind_group("unshadowed", &layout, &entries));
    (*shadow_maps, *for_cameras) = (None, for_shadows.clone());
    if canvas.quality == Quality::High {
        let (width, layers) = (SHADOW_SIDE, MOST_SHADOWS as u32);
        let descriptor = TextureDescriptor {
            label: Some("shadow maps"),
            size: Extent3d { width, height: width, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: CORE_3D_DEPTH_FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let maps = textures.get(&device, descriptor);
        let layout = cache.get_bind_group_layout(&layouts.shadowed);
        let entries =
            BindGroupEntries::sequential((buffers.0, buffers.1, &maps.default_view, &*comparing));
        *for_cameras = Some(device.create_bind_group("shadowed", &layout, &entries));
        *shadow_maps = Some(maps.texture);
    }
}

/// A binding is kept for as long as each frame uses it.
fn bind_pictures(
    (canvas, layouts): (Res<Canvas>, Res<Layouts>),
    (device, cache): (Res<RenderDevice>, Res<PipelineCache>),
    images: Res<RenderAssets<GpuImage>>,
    mut uploads: ResMut<Uploads>,
) {
    let mut old = std::mem::take(&mut uploads.pictures);
    for &Stroke { kind, picture, .. } in &canvas.strokes {
        if let Some(layout) = layouts.picture(kind)
            && !uploads.pictures.contains_key(&picture)
            && let Some(image) = images.get(picture)
        {
            let bound = old.remove(&picture).unwrap_or_else(|| {
                let entries = BindGroupEntries::sequential((&image.texture_view, &image.sampler));
                device.create_bind_group("picture", &cache.get_bind_group_layout(layout), &entries)
            });
            uploads.pictures.insert(picture, bound);
        }
    }
}
