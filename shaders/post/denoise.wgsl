// From the sums of the traced samples to a picture.
//
// The light of the matt paths, and then of the glossy ones, is divided by the colours of their lobes, filtered, and multiplied
// by them again. The filter is the edge-avoiding wavelet of Dammertz and others (2010), held back by each pixel's variance
// as in Schied and others (2017). So it fades away as samples are added, and it uses no other frame.

#import Trace
#import lib/colour
#import lib/packing
#import lib/sky
#import post/screen
#import trace/sums

// Whether this pass is of the glossy light, and how many pixels apart its taps are.
override IS_GLOSS: bool = false;
override STRIDE: i32 = 1;
override IS_TRANSPARENT: bool = false;

@group(1) @binding(1) var<uniform> trace: Trace;
@group(1) @binding(2) var matt_light: texture_2d<f32>;
@group(1) @binding(3) var<storage, read> sums: array<vec4f>;
@group(1) @binding(4) var<storage, read> guides: array<vec4f>;
// Each holds the bits of floats: a light and its variance, or a `Shape`.
@group(1) @binding(5) var first_input: texture_2d<u32>;
@group(1) @binding(6) var second_input: texture_2d<u32>;

// The shares of its open light that a pixel has, over which the error of the sky's samples comes to be taken off it.
const OPENNESS = vec2f(0.3, 0.9);
// A tap counts for less as it differs: in standard deviations of the light, in one less the cosine between normals, and in
// depth as a share of what the surface's slope would give.
const LIGHT_TOLERANCE: f32 = 1.5;
const NORMAL_SHARPNESS: f32 = 24.0;
const DEPTH_TOLERANCE: f32 = 2.0;
const STEEPEST_FACING: f32 = 0.08;
// How fast the last two count for less as a pixel's own light is less sure.
const LENIENCE: f32 = 8.0;
// The weights of the taps, from the middle outward.
const KERNEL = vec3f(1.0, 0.6667, 0.1667);
const NO_WEIGHT: f32 = 1e-12;

struct Shape {
    normal: vec3f,
    depth: f32,
    // Of the lobes that are being filtered.
    weight: f32,
}

fn index_of(pixel: vec2u) -> u32 {
    return pixel.y * trace.width + pixel.x;
}

fn light_at(input: texture_2d<u32>, pixel: vec2i) -> vec4f {
    return bitcast<vec4f>(textureLoad(input, pixel, 0));
}

fn shape_at(pixel: vec2i) -> Shape {
    let packed = textureLoad(second_input, pixel, 0);
    return Shape(unpack_direction(packed.x), bitcast<f32>(packed.y), bitcast<f32>(select(packed.z, packed.w, IS_GLOSS)));
}

@fragment
fn shapes(in: Place) -> @location(0) vec4u {
    let first = GUIDES * index_of(vec2u(in.clip.xy));
    let weights = vec2f(dot(guides[first + MATT_GUIDE].rgb, LUMINANCE), dot(guides[first + GLOSS_GUIDE].rgb, LUMINANCE));
    let shape = guides[first + SHAPE_GUIDE] / max(weights.x + weights.y, NO_WEIGHT);
    return vec4u(pack_direction(shape.xyz + vec3f(0.0, 0.0, TINY)), bitcast<vec3u>(vec3f(shape.w, weights)));
}

// The light that falls on the lobes, and the variance of its mean.
@fragment
fn demodulate(in: Place) -> @location(0) vec4u {
    let index = index_of(vec2u(in.clip.xy));
    let sum = sums[SUMS * index + select(MATT_SUM, GLOSS_SUM, IS_GLOSS)];
    let guide = guides[GUIDES * index + select(MATT_GUIDE, GLOSS_GUIDE, IS_GLOSS)];
    let worth = max(dot(guide.rgb, LUMINANCE), NO_WEIGHT);
    let mean = dot(sum.rgb, LUMINANCE) / worth;
    var light = sum.rgb;
    var spread = sum.w / worth - mean * mean;
    if !IS_GLOSS {
        // The open sky's light is known, so where most of it arrives its samples are a control variate.
        let correction = sums[SUMS * index + CORRECTION_SUM];
        let sampled = (guide.w - dot(correction.rgb, LUMINANCE)) / worth;
        let trust = ramp(OPENNESS, mean / max(sampled, NO_WEIGHT));
        light = max(light + trust * correction.rgb, vec3f());
        spread = mix(spread, min(spread, correction.w / worth - (mean - sampled) * (mean - sampled)), trust);
    }
    // One sample says nothing of its own variance.
    let variance = select(max(spread, 0.0) / f32(max(trace.sample, 1u)), mean * mean, trace.sample == 0u);
    return bitcast<vec4u>(vec4f(light / max(guide.rgb, vec3f(NO_WEIGHT)), variance));
}

@fragment
fn smooth_light(in: Place) -> @location(0) vec4u {
    let pixel = vec2i(in.clip.xy);
    let size = vec2i(textureDimensions(first_input));
    let own = light_at(first_input, pixel);
    let shape = shape_at(pixel);
    var about = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        about += light_at(first_input, clamp(pixel + vec2i(tap % 3, tap / 3) - 1, vec2i(), size - 1)).w / f32(9);
    }
    let variance = max(about, own.w);
    let depth_step = DEPTH_TOLERANCE * f32(STRIDE) * abs(pixel_size(vec3f(0.0, 0.0, shape.depth))) / max(abs(shape.normal.z), STEEPEST_FACING);
    // At an edge a pixel has no neighbour like it, and would stay a firefly.
    let strictness = 1.0 / (1.0 + LENIENCE * own.w / (dot(own.rgb, LUMINANCE) * dot(own.rgb, LUMINANCE) + NO_WEIGHT));
    var sum = own;
    var total = 1.0;
    for (var tap = 0; tap < 25; tap++) {
        let offset = vec2i(tap % 5, tap / 5) - 2;
        let at = pixel + offset * STRIDE;
        let inside = clamp(at, vec2i(), size - 1);
        let light = light_at(first_input, inside);
        let other = shape_at(inside);
        let kernel = select(select(KERNEL.zz, KERNEL.yy, abs(offset) == vec2i(1)), KERNEL.xx, offset == vec2i());
        let apart = dot(abs(light.rgb - own.rgb), LUMINANCE) / (LIGHT_TOLERANCE * sqrt(variance + light.w) + NO_WEIGHT);
        let bent = NORMAL_SHARPNESS * (1.0 - dot(shape.normal, other.normal));
        let deeper = abs(other.depth - shape.depth) / (depth_step * length(vec2f(offset)) + NO_WEIGHT);
        let likeness = kernel.x * kernel.y * exp(-apart * apart - strictness * (bent + deeper)) * min(other.weight / max(shape.weight, NO_WEIGHT), 1.0);
        let weight = select(0.0, likeness, tap != 12 && all(at == inside));
        sum += weight * light;
        total += weight;
    }
    // Taps come to share their errors, so the variance falls more slowly than it would if they did not.
    return bitcast<vec4u>(sum / vec4f(vec3f(total), total * sqrt(total)));
}

struct Composed {
    @location(0) mean: vec4f,
    // The same, for the glow.
    @location(1) light: vec4f,
}

// The inputs are the matt light and the glossy.
@fragment
fn compose(in: Place) -> Composed {
    let index = index_of(vec2u(in.clip.xy));
    let matt = light_at(first_input, vec2i(in.clip.xy)).rgb;
    let gloss_guide = guides[GUIDES * index + GLOSS_GUIDE];
    let matt_guide = guides[GUIDES * index + MATT_GUIDE].rgb;
    let count = f32(trace.sample + 1u);
    let direct = sums[SUMS * index + DIRECT_SUM] / count;
    var scattered = (matt_guide * matt + gloss_guide.rgb * light_at(second_input, vec2i(in.clip.xy)).rgb) / count;
    var alpha = 1.0;
    if IS_TRANSPARENT {
        let caught = gloss_guide.w / count;
        let eye = point_at(in.clip.xy, 0.0);
        let view = -toward_eye(point_at(in.clip.xy, 1.0));
        light_at_point(eye - view * (dot(eye, ice.floor_normal) + ice.eye_height) / min(dot(view, ice.floor_normal), -TINY));
        let open = textureSampleLevel(matt_light, smooth_sampler, matt_uv(ice.floor_normal), 0.0).rgb * ice.sky_unit + emitted_onto(ice.floor_normal);
        scattered = max(scattered - caught * matt, vec3f());
        alpha = saturate(direct.a + caught * saturate(1.0 - dot(matt, LUMINANCE) / max(dot(open, LUMINANCE), DARKNESS)));
    }
    let light = vec4f(stored(direct.rgb + held_down(scattered)), alpha);
    return Composed(light, light);
}
