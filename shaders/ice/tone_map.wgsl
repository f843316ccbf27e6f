// From samples of light to a picture: their running mean, the lens's glow, and last the filmic curve.

@group(1) @binding(0) var smooth_sampler: sampler;
@group(1) @binding(1) var filtered: texture_2d<f32>;
@group(1) @binding(2) var exact: texture_2d<f32>;

// `light_for` in src/scene/tone.rs undoes the curve with the same numbers.
const CONTRAST: f32 = 1.35;
const KNEE: f32 = 0.33;
const CEILING: f32 = 1.03;
// A channel is full by this much light. A share of any more spills into all three, which takes bright colours to white.
const FULL: f32 = 6.0;
const SPILL: f32 = 0.2;
// The share of the light that the lens scatters, at a glow of 1.
const GLOW: f32 = 0.05;

struct Place {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Place {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Place(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// `filtered` is the new sample, and `exact` the mean so far.
@fragment
fn accumulate(in: Place) -> @location(0) vec4f {
    let pixel = vec2u(in.clip.xy);
    return mix(textureLoad(exact, pixel, 0), textureLoad(filtered, pixel, 0), ice.weight);
}

// The mean of `filtered` over each texel of a smaller target.
@fragment
fn shrink(in: Place) -> @location(0) vec4f {
    let texel = vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    var sum = vec4f();
    for (var tap = 0u; tap < 16u; tap++) {
        let offset = (vec2f(f32(tap & 3u), f32(tap >> 2u)) - 1.5) / 4.0;
        sum += textureSampleLevel(filtered, smooth_sampler, in.uv + offset * texel, 0.0);
    }
    return sum / 16.0;
}

// A narrow peak with wide skirts, about six texels in radius.
@fragment
fn soften(in: Place) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(filtered));
    var sum = vec4f();
    for (var tap = 0u; tap < 20u; tap++) {
        let out = (f32(tap) + 0.5) / 20.0;
        let angle = 2.39996 * f32(tap);
        sum += textureSampleLevel(filtered, smooth_sampler, in.uv + vec2f(cos(angle), sin(angle)) * (0.6 + 4.5 * out * out) * texel, 0.0);
    }
    return sum / 20.0;
}

fn film(light: vec3f) -> vec3f {
    let spilt = light + SPILL * max(max(light.r, max(light.g, light.b)) - FULL, 0.0);
    let raised = pow(max(spilt, vec3f(1e-8)), vec3f(CONTRAST));
    return min(CEILING * raised / (raised + KNEE), vec3f(1.0));
}

// Linear light, multiplied by its alpha. `exact` is the mean of the samples, and `filtered` the whole picture's glow.
fn graded(in: Place) -> vec4f {
    let mean = textureLoad(exact, vec2u(in.clip.xy), 0);
    let halo = textureSampleLevel(filtered, smooth_sampler, frame.tile.xy + in.uv * frame.tile.zw, 0.0);
    let light = mix(mean.rgb, halo.rgb / max(halo.a, 1e-3) * mean.a, GLOW * frame.glow) * ice.grade.rgb;
    return vec4f(max(mix(vec3f(dot(light, vec3f(0.2126, 0.7152, 0.0722))), light, ice.grade.a), vec3f(0.0)), mean.a);
}

@fragment
fn linear_light(in: Place) -> @location(0) vec4u {
    return bitcast<vec4u>(graded(in));
}

@fragment
fn tone_map(in: Place) -> @location(0) vec4f {
    let light = graded(in);
    // A little noise hides the bands in soft gradients.
    let pixel = vec2u(in.clip.xy) & vec2u(63u);
    let noise = (random(pixel.x + pixel.y * 64u).x - 0.5) / 255.0;
    return vec4f(to_srgb(film(light.rgb / max(light.a, 1e-4))) + noise, light.a);
}
