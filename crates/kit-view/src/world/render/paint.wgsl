// The one material. On Low, light is worked out for each vertex, and a pixel gets as few numbers as
// will do, because a software renderer pays for each. FINE works the same light out for each pixel,
// and SHADOWED puts real lamps and shadow maps in place of the baked ones.

// It matches `canvas.rs`.
struct Outlook {
    clip_from_world: mat4x4<f32>,
    torch_from_world: mat4x4<f32>,
    eye: vec3<f32>,
    flash: f32,
    lift: f32,
}

// It matches `torches.rs`.
struct Beam {
    at: vec3<f32>,
    range: f32,
    along: vec3<f32>,
    edge: f32,
    colour: vec3<f32>,
    shadow: i32,
    room: vec4<f32>,
}

// These two match `uploads.rs`.
struct Lights {
    own_strength: f32,
    own_shadow: i32,
    beam_count: u32,
    beams: array<Beam, 8>,
    shadows: array<mat4x4<f32>, 16>,
    lamps: array<vec4<f32>, 128>,
}

struct Stroke {
    @location(6) to_x: vec4<f32>,
    @location(7) to_y: vec4<f32>,
    @location(8) to_z: vec4<f32>,
    // The lamps' colour, and then how much the torch reaches it.
    @location(9) tint: vec4<f32>,
    // Whether it is loose, whether it is aimed at, and where its room's lamps start and end.
    @location(10) state: vec4<f32>,
}

// It matches `mould.rs`.
struct Vertex {
    @location(0) position: vec3<f32>,
    // Then the `Shine`, in 127ths.
    @location(1) normal: vec4<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) uv: vec2<f32>,
    // Steady light in rgb, and the share of the ceiling lamps' light in a.
    @location(4) baked: vec4<f32>,
    // That share without their direct light, how much of that counts, and how clear of shadow it is.
    // Then the pattern's layer.
    @location(5) parted: vec4<f32>,
}

// A point of a surface, in the level.
struct Spot {
    @builtin(position) clip: vec4<f32>,
    @location(0) at: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    // The texture's u, v and layer, then the `Shine`.
    @location(3) surface: vec4<f32>,
    @location(4) baked: vec4<f32>,
    @location(5) parted: vec3<f32>,
    @location(6) @interpolate(flat) tint: vec4<f32>,
    @location(7) @interpolate(flat) state: vec4<f32>,
}

// A spot that is lit, but for its texture and the round edge of the player's torch.
struct Lit {
    @builtin(position) clip: vec4<f32>,
    // Its a is the opacity of ink, or else the pattern's layer.
    @location(0) colour: vec4<f32>,
#ifdef DARK
    // The texture's u and v, then x and y in the torch's space.
    @location(1) place: vec4<f32>,
    // What the middle of the beam adds, then z in the torch's space.
    @location(2) torch: vec4<f32>,
#else ifdef PICTURED
    @location(1) place: vec2<f32>,
#endif
}

@group(0) @binding(0) var<uniform> outlook: Outlook;
@group(0) @binding(1) var<uniform> lights: Lights;
#ifdef SHADOWED
@group(0) @binding(2) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(3) var comparing: sampler_comparison;
#endif
#ifdef PRINT
@group(1) @binding(0) var picture: texture_2d<f32>;
#else
@group(1) @binding(0) var picture: texture_2d_array<f32>;
#endif
@group(1) @binding(1) var filtering: sampler;

const SHADE = vec3(0.62, 0.86, 1.2);
#ifdef DARK
const HAZE = vec3(0.004, 0.006, 0.011);
#else
const HAZE = vec3(0.012, 0.02, 0.026);
#endif
const TORCH = vec3(1.0, 0.92, 0.76);
const OUTLINE_COLOUR = vec3(1.0, 0.86, 0.45);
// It matches `uploads.rs`.
const SHADOW_SIDE = 1024.0;
// It matches `bake.rs`.
const POOL = 2.55;

#ifdef SHADOWED
// How clear of shadow a spot is, from 0 to 1. Toward the edge of the map it becomes `outside`.
fn clearance(map: i32, spot: Spot, outside: f32) -> f32 {
    let clip_from_world = lights.shadows[map];
    let zoom = length(vec3(clip_from_world[0].x, clip_from_world[1].x, clip_from_world[2].x));
    let texel = 2.0 * (clip_from_world * vec4(spot.at, 1.0)).w / (zoom * SHADOW_SIDE);
    // Lifted off its surface by as far as the samples spread, so that it does not shade itself.
    let clip = clip_from_world * vec4(spot.at + spot.normal * (0.004 + 2.2 * texel), 1.0);
    let seen = clip.xyz / clip.w;
    let within = saturate(10.0 - 10.0 * max(abs(seen.x), abs(seen.y)));
    if clip.w <= 0.0 || within <= 0.0 {
        return outside;
    }
    var clear = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2(f32(tap % 3 - 1), f32(tap / 3 - 1)) / SHADOW_SIDE;
        let uv = seen.xy * vec2(0.5, -0.5) + 0.5 + offset;
        clear += textureSampleCompareLevel(shadow_maps, comparing, uv, map, seen.z * 1.002);
    }
    return mix(outside, clear / 9.0, within);
}

// The direct light of the room's lamps, and how much more there would be with no shadows.
// It matches `bake.rs`, whose shadows serve where there is no map.
fn lamplight(spot: Spot, baked_clearance: f32) -> vec2<f32> {
    var sum = vec2(0.0);
    for (var index = i32(spot.state.z); index < i32(spot.state.w); index++) {
        let lamp = lights.lamps[index];
        let offset = lamp.xyz - spot.at;
        let way = normalize(offset);
        let depth = offset.y / lamp.y;
        let out = length(offset.xz) / (0.9 + (POOL - 0.9) * max(depth, 0.0));
        let cone = smoothstep(0.0, 1.0, (1.0 - out) * 1.35) * saturate(depth * 5.0);
        let wash = clamp(0.35 + way.y, 0.0, 0.75) * 5.6 / (dot(offset, offset) + 3.0);
        let facing = max((dot(spot.normal, way) + 0.1) / 1.1, 0.0);
        let light = (1.25 * cone + wash * facing * (1.0 - 0.7 * max(spot.normal.y, 0.0))) * facing;
        var clear = baked_clearance;
        if fract(lamp.w) > 0.0 && light > 0.004 {
            clear = mix(clear, 0.08 + 0.92 * clearance(i32(lamp.w), spot, clear), fract(lamp.w));
        }
        sum += light * vec2(clear, 1.0 - clear);
    }
    return sum;
}
#endif

// How much of the ceiling lamps' light a spot gets.
fn share_of_lamps(spot: Spot, facing: f32) -> f32 {
    let is_loose = spot.state.x > 0.5;
    let above = 0.5 + 0.5 * dot(spot.normal, vec3(0.24, 0.94, 0.24));
    let loose = (0.1 + 0.95 * above * above + 0.6 * facing * facing) * (0.6 + 0.4 * saturate(spot.at.y / 1.4));
#ifdef SHADOWED
    if spot.state.w > spot.state.z {
        let direct = lamplight(spot, select(spot.parted.z, 1.0, is_loose));
        // A shadow takes some of the light that fills the room too, or daylight would wash it out.
        let fixed = spot.parted.x * (1.0 - 0.35 * saturate(direct.y)) + spot.parted.y * direct.x;
        return select(fixed, loose * (0.7 + 0.35 * min(direct.x, 1.0)), is_loose);
    }
#endif
    return select(spot.baked.a, loose, is_loose);
}

// The light of teammates' torches, and of lamps that come and go.
fn other_beams(spot: Spot) -> vec3<f32> {
    var sum = vec3(0.0);
    for (var index = 0u; index < lights.beam_count; index++) {
        let beam = lights.beams[index];
        let offset = spot.at - beam.at;
        let distance = length(offset) + 0.001;
        let cone = smoothstep(beam.edge, beam.edge + 0.1, dot(offset, beam.along) / distance);
        let reach = saturate(1.0 - distance / beam.range);
        let facing = saturate(0.3 - 0.8 * dot(offset, spot.normal) / distance);
        let inside = all(spot.at.xz > beam.room.xy) && all(spot.at.xz < beam.room.zw);
        var light = cone * reach * reach * facing * f32(inside);
#ifdef SHADOWED
        if beam.shadow >= 0 && light > 0.0 {
            light *= clearance(beam.shadow, spot, 1.0);
        }
#endif
        sum += beam.colour * light;
    }
    return sum;
}

fn light(spot: Spot) -> Lit {
    let to_eye = outlook.eye - spot.at;
    let distance = length(to_eye);
    let facing = saturate(dot(spot.normal, to_eye) / distance);
    let lamps = share_of_lamps(spot, facing);
    var light = spot.tint.rgb * lamps * mix(SHADE, vec3(1.0), saturate(lamps * 1.5)) + spot.baked.rgb;
    // A camera's flash makes up only what the lamps leave short.
    light = max(light, vec3(outlook.flash * (0.35 + 0.65 * facing) / (1.0 + 0.06 * distance * distance)));
    if spot.state.y > 0.5 && outlook.flash < 0.5 {
        light = light * 1.15 + 0.14;
    }
#ifdef DARK
    light += other_beams(spot);
#endif
    // Strong light levels off, so that pale paint under a lamp keeps its pattern.
    light = 1.4 * light / (1.0 + 0.4 * light);
    // The player's brightness multiplies faint light, and leaves full light as it is.
    light = light * outlook.lift / (1.0 + (outlook.lift - 1.0) * saturate(light));

    var colour = mix(spot.colour.rgb * light, HAZE, min(distance * 0.014, 0.5));
#ifdef SHADOWED
    // What is only lit stays too dim for much bloom.
    colour = min(colour, vec3(0.92));
#endif
    var torch = spot.colour.rgb * TORCH * spot.tint.a;
    if spot.surface.w > 0.5 {
        colour = spot.colour.rgb * select(vec3(1.0), spot.tint.rgb * 2.2, spot.surface.w > 1.5);
        torch = vec3(0.0);
    }

    var out: Lit;
    out.clip = spot.clip;
    let seen = (outlook.torch_from_world * vec4(spot.at, 1.0)).xyz;
#ifdef DARK
    torch *= 5.0 * lights.own_strength * (0.35 + 0.65 * facing) / (1.0 + 0.085 * distance * distance);
    // Bright paint levels off, as an eye would adjust, so that a note in the beam does not burn out.
    torch *= saturate(1.0 - colour.g) / (1.0 + max(torch.r, max(torch.g, torch.b)));
#ifdef SHADOWED
    torch *= 0.06 + 0.94 * clearance(lights.own_shadow, spot, 1.0);
#endif
    out.place = vec4(spot.surface.xy, seen.xy);
    out.torch = vec4(torch, seen.z);
#else
    // The beam starts behind the eye, so that it covers several vertices even on a near wall.
    let slope = seen.xy / (abs(seen.z) + 1.2);
    let spread = dot(slope, slope);
    let beam = saturate(1.25 - spread * 4.5);
    torch *= (beam * beam + 0.04) * (0.3 + 0.7 * facing) / (0.8 + 0.035 * distance * distance);
    // The edges of the picture are darkened.
    colour = colour * max(1.0 - 0.35 * spread, 0.55) + torch;
#ifdef PICTURED
    out.place = spot.surface.xy;
#endif
#endif
#ifdef INK
    out.colour = vec4(colour, spot.colour.a);
#else
    out.colour = vec4(colour, spot.surface.z + 0.5);
#endif
    return out;
}

fn finish(lit: Lit) -> vec4<f32> {
    var colour = lit.colour.rgb;
#ifdef DARK
    let spread = dot(lit.place.zw, lit.place.zw) / (lit.torch.w * lit.torch.w);
    let disc = saturate(3.4 - spread * 26.0);
    let spill = saturate(1.0 - spread * 2.2);
    colour += lit.torch.rgb * (disc * disc * (0.86 - spread * 4.2) + 0.12 * spill * spill + 0.006);
#endif
#ifdef OUTLINE
    return vec4(OUTLINE_COLOUR, 1.0);
#else ifdef PRINT
    return vec4(colour * textureSample(picture, filtering, lit.place.xy).rgb, 1.0);
#else ifdef INK
    return vec4(colour, lit.colour.a * textureSample(picture, filtering, lit.place.xy, 0).r);
#else ifdef PICTURED
    // A pattern's usual value is 0.8, which leaves it room to lighten as well as darken.
    return vec4(colour * (1.25 * textureSample(picture, filtering, lit.place.xy, i32(lit.colour.a)).r), 1.0);
#else
    return vec4(colour, 1.0);
#endif
}

fn placed(in: Vertex, stroke: Stroke) -> Spot {
    let placing = mat3x4(stroke.to_x, stroke.to_y, stroke.to_z);
    var at = vec4(in.position, 1.0) * placing;
    let normal = normalize(vec4(in.normal.xyz, 0.0) * placing);
#ifdef OUTLINE
    // Pushed away as well as outward, which keeps lines off the small parts within the shape.
    let away = at - outlook.eye;
    at += normal * (0.003 + 0.004 * length(away)) + normalize(away) * 0.015;
#endif
    let clip = outlook.clip_from_world * vec4(at, 1.0);
    let surface = vec4(in.uv, in.parted.w, in.normal.w * 127.0);
    return Spot(clip, at, normal, in.colour, surface, in.baked, in.parted.xyz, stroke.tint, stroke.state);
}

@vertex
fn depth_only(in: Vertex, stroke: Stroke) -> @builtin(position) vec4<f32> {
    return placed(in, stroke).clip;
}

#ifdef FINE
@vertex
fn vertex(in: Vertex, stroke: Stroke) -> Spot {
    return placed(in, stroke);
}

@fragment
fn fragment(in: Spot) -> @location(0) vec4<f32> {
    var spot = in;
    spot.normal = normalize(in.normal);
    return finish(light(spot));
}
#else
@vertex
fn vertex(in: Vertex, stroke: Stroke) -> Lit {
    return light(placed(in, stroke));
}

@fragment
fn fragment(in: Lit) -> @location(0) vec4<f32> {
    return finish(in);
}
#endif
