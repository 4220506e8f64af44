// Stretches the corner in which the world was drawn over the whole window, in square pixels.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput

struct Stretch {
    drawn: vec2<f32>,
}

@group(0) @binding(0) var world: texture_2d<f32>;
@group(0) @binding(2) var<uniform> stretch: Stretch;

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    return textureLoad(world, vec2<i32>(in.uv * stretch.drawn), 0);
}
