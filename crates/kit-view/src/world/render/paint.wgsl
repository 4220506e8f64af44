// Light is worked out for each vertex, so that a pixel costs at most one texture read.

#import bevy_pbr::{mesh_functions, mesh_view_bindings::view}
#ifdef SHADOWED
#import bevy_pbr::shadows::fetch_spot_shadow
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var pictures: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var filtering: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage, read> beams: Beams;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var photo: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var photo_filtering: sampler;

// These two match `torches.rs`.
struct Beam {
    at: vec3<f32>,
    range: f32,
    along: vec3<f32>,
    edge: f32,
    colour: vec3<f32>,
    room: vec4<f32>,
}

struct Beams {
    own_from_world: mat4x4<f32>,
    own_strength: f32,
    count: u32,
    others: array<Beam, 8>,
}

// These three match `Lighting::tag`.
const BRIGHTEST = 2.0;
const LOOSE = 1u << 30u;
const AIMED = 1u << 31u;

const SHADE = vec3(0.62, 0.86, 1.2);
#ifdef DARK
const HAZE = vec3(0.004, 0.006, 0.011);
#else
const HAZE = vec3(0.012, 0.02, 0.026);
#endif
const TORCH = vec3(1.0, 0.92, 0.76);
// It matches `torches.rs`.
const SHADOW_NEAR = 0.1;
const OUTLINE_COLOUR = vec3(1.0, 0.86, 0.45);

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    // The texture's u, v and layer, then the `Shine`.
    @location(3) surface: vec4<f32>,
    // Steady light in rgb, and the share of the ceiling lamps' light in a.
    @location(4) baked: vec4<f32>,
}

struct Pixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
#ifdef PICTURED
    @location(1) uv: vec2<f32>,
    @location(2) @interpolate(flat) layer: u32,
#endif
#ifdef BEAMED
    @location(3) torch: vec3<f32>,
    @location(4) seen: vec3<f32>,
#endif
#ifdef ALL_BEAMED
    @location(5) paint: vec3<f32>,
    @location(6) at: vec3<f32>,
    @location(7) normal: vec3<f32>,
#endif
}

// Bright paint levels off, as an eye would adjust, so that a note in the beam does not burn out.
fn adjusted(lit: vec3<f32>) -> vec3<f32> {
    return lit / (1.0 + max(lit.r, max(lit.g, lit.b)));
}

// The light of teammates' torches, and of lamps that come and go.
fn other_beams(at: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    var light = vec3(0.0);
    for (var index = 0u; index < beams.count; index++) {
        let beam = beams.others[index];
        let offset = at - beam.at;
        let distance = length(offset) + 0.001;
        let cone = smoothstep(beam.edge, beam.edge + 0.1, dot(offset, beam.along) / distance);
        let reach = saturate(1.0 - distance / beam.range);
        let facing = saturate(0.3 - 0.8 * dot(offset, normal) / distance);
        let inside = all(at.xz > beam.room.xy) && all(at.xz < beam.room.zw);
        light += beam.colour * cone * reach * reach * facing * f32(inside);
    }
    return light;
}

#ifdef DARK
// Adds the player's own torch. `seen` is a point in the torch's space.
fn through_eye(colour: vec3<f32>, torch: vec3<f32>, seen: vec3<f32>) -> vec3<f32> {
    let spread = dot(seen.xy, seen.xy) / (seen.z * seen.z);
    let disc = saturate(3.4 - spread * 26.0);
    let spill = saturate(1.0 - spread * 2.2);
    return colour + torch * (disc * disc * (0.86 - spread * 4.2) + 0.12 * spill * spill + 0.006);
}
#else
// Adds the torch and darkens the edges of the picture. `seen` is a point in the eye's space.
fn through_eye(colour: vec3<f32>, torch: vec3<f32>, seen: vec3<f32>) -> vec3<f32> {
    // The beam starts behind the eye, so that it covers several vertices even on a near wall.
    let slope = seen.xy / (abs(seen.z) + 1.2);
    let spread = dot(slope, slope);
    let beam = saturate(1.25 - spread * 4.5);
    return colour * max(1.0 - 0.35 * spread, 0.55) + torch * (beam * beam + 0.04);
}
#endif

@vertex
fn vertex(in: Vertex) -> Pixel {
    let placing = mesh_functions::get_world_from_local(in.instance);
    let tag = mesh_functions::get_tag(in.instance);
    var at = (placing * vec4(in.position, 1.0)).xyz;
    let normal = normalize((placing * vec4(in.normal, 0.0)).xyz);
    let to_eye = view.world_position - at;
    let distance = length(to_eye);
    let facing = saturate(dot(normal, to_eye) / distance);

    let packed = unpack4x8unorm(tag).rgb;
    let tint = packed * packed * BRIGHTEST;
    var lamps = in.baked.a;
    if (tag & LOOSE) != 0u {
        let above = 0.5 + 0.5 * dot(normal, vec3(0.24, 0.94, 0.24));
        lamps = (0.1 + 0.95 * above * above + 0.6 * facing * facing) * (0.6 + 0.4 * saturate(at.y / 1.4));
    }
    var light = tint * lamps * mix(SHADE, vec3(1.0), saturate(lamps * 1.5)) + in.baked.rgb;
    // A camera's flash, from `lens.rs`. It makes up only what the lamps leave short.
    let flash = view.exposure;
    light = max(light, vec3(flash * (0.35 + 0.65 * facing) / (1.0 + 0.06 * distance * distance)));
    if (tag & AIMED) != 0u && flash < 0.5 {
        light = light * 1.15 + 0.14;
    }
#ifdef DARK
#ifndef FINE
    light += other_beams(at, normal);
#endif
#endif
    // Strong light levels off, so that pale paint under a lamp keeps its pattern.
    light = 1.4 * light / (1.0 + 0.4 * light);
    // The player's brightness, from `eye.rs`. It multiplies faint light, and leaves full light as it is.
    let lift = exp2(view.color_grading.exposure);
    light = light * lift / (1.0 + (lift - 1.0) * saturate(light));

    var colour = mix(in.colour.rgb * light, HAZE, min(distance * 0.014, 0.5));
    var torch = f32((tag >> 24u) & 63u) / 63.0;
    if in.surface.w > 0.5 {
        colour = in.colour.rgb * select(vec3(1.0), tint * 2.2, in.surface.w > 1.5);
        torch = 0.0;
    }
#ifdef OUTLINE
    // Pushed away as well as outward, which keeps lines off the small parts within the shape.
    at += normal * (0.003 + 0.004 * distance) - to_eye / distance * 0.015;
#endif

    var out: Pixel;
    out.clip = view.clip_from_world * vec4(at, 1.0);
#ifdef DARK
    let seen = (beams.own_from_world * vec4(at, 1.0)).xyz;
    let strength = 5.0 * beams.own_strength * (0.35 + 0.65 * facing) / (1.0 + 0.085 * distance * distance);
    // It adds only what the lamps have left room for.
    let lit = adjusted(in.colour.rgb * TORCH * torch * strength) * saturate(1.0 - colour.g);
#else
    let seen = (view.view_from_world * vec4(at, 1.0)).xyz;
    let lit = in.colour.rgb * TORCH * torch * (0.3 + 0.7 * facing) / (0.8 + 0.035 * distance * distance);
#endif
#ifdef ALL_BEAMED
    out.paint = in.colour.rgb * torch;
    out.at = at;
    out.normal = normal;
#endif
#ifdef BEAMED
    out.colour = vec4(colour, in.colour.a);
    out.torch = lit;
    out.seen = seen;
#else
    out.colour = vec4(through_eye(colour, lit, seen), in.colour.a);
#endif
#ifdef PICTURED
    out.uv = in.surface.xy;
    out.layer = u32(in.surface.z);
#endif
    return out;
}

@fragment
fn fragment(in: Pixel) -> @location(0) vec4<f32> {
    var colour = vec4(in.colour.rgb, 1.0);
#ifdef ALL_BEAMED
    colour += vec4(adjusted(in.paint * other_beams(in.at, normalize(in.normal))), 0.0);
#endif
#ifdef BEAMED
    var torch = in.torch;
#ifdef SHADOWED
    // The torch is the engine's only light, and so its first.
    torch *= 0.06 + 0.94 * fetch_spot_shadow(0u, vec4(in.at, 1.0), normalize(in.normal), SHADOW_NEAR, in.clip.xy);
#endif
    colour = vec4(through_eye(colour.rgb, torch, in.seen), 1.0);
#endif
#ifdef PRINT
    colour = vec4(colour.rgb * textureSample(photo, photo_filtering, in.uv).rgb, 1.0);
#else ifdef PICTURED
    let texel = textureSample(pictures, filtering, in.uv, in.layer).r;
#ifdef INK
    colour.a = in.colour.a * texel;
#else
    // A pattern's usual value is 0.8, which leaves it room to lighten as well as darken.
    colour = vec4(colour.rgb * texel * 1.25, 1.0);
#endif
#endif
#ifdef OUTLINE
    colour = vec4(OUTLINE_COLOUR, 1.0);
#endif
    return colour;
}
