// Stretches the corner in which the world was drawn over the whole window, blending its pixels.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput

struct Stretch {
    drawn: vec2<f32>,
}

@group(0) @binding(0) var world: texture_2d<f32>;
@group(0) @binding(2) var<uniform> stretch: Stretch;

fn texel(at: vec2<f32>) -> vec4<f32> {
    return textureLoad(world, vec2<i32>(clamp(at, vec2(0.0), stretch.drawn - 1.0)), 0);
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let at = in.uv * stretch.drawn;
    // The engine's sampler for this pass does not filter.
    let corner = floor(at - 0.5);
    let share = at - 0.5 - corner;
    let upper = mix(texel(corner), texel(corner + vec2(1.0, 0.0)), share.x);
    let lower = mix(texel(corner + vec2(0.0, 1.0)), texel(corner + 1.0), share.x);
    return mix(upper, lower, share.y);
}
