// The last passes of the lines: their glow, and the one that lays them over the model and encodes the result.

#import lib/colour
#import lib/frame
#import lib/maths
#import post/screen

@group(1) @binding(1) var source: texture_2d<f32>;
@group(1) @binding(2) var model: texture_2d<f32>;
@group(1) @binding(3) var glow: texture_2d<f32>;

// Along each side of a texel of the glow.
const MOST_TAPS: i32 = 6;
// The blur's weight at its middle, and at each tap to a side. The first is this many texels out, and each takes in two.
const MIDDLE_WEIGHT: f32 = 0.2;
const SIDE_TAPS: i32 = 5;
const SIDE_WEIGHTS = array<f32, SIDE_TAPS>(0.22, 0.1, 0.05, 0.022, 0.008);
const FIRST_TAP: f32 = 1.4;
// The glow is this grey, with this share of the square of the frost's colour; and this share of it falls on the background.
const GLOW_GREY: f32 = 0.03;
const GLOW_TINT: f32 = 0.3;
const BACKGROUND_GLOW: f32 = 0.35;
// A pool of light on the background: its place in the picture, and how fast it halves with the square of the distance.
const POOL_PLACE = vec2f(0.46, 0.42);
const POOL_FALLOFF: f32 = 5.0;
// The background's brightness away from it, what the pool adds, and what a light from behind adds.
const BACKGROUND_LIGHT: f32 = 0.16;
const POOL_LIGHT: f32 = 1.1;
const POOL_BACKLIGHT: f32 = 0.05;
// The share of the model's light that a line hides.
const LINE_OPACITY: f32 = 0.8;
// Light above this is rolled off.
const SHOULDER: f32 = 0.55;

// Where lines pile up, they cover the pixel once, in their mean colour.
fn settle(sum: vec4f) -> vec4f {
    return sum / max(sum.a, 1.0);
}

// Averages the frost down to the glow's small size.
@fragment
fn shrink(in: Place) -> @location(0) vec4f {
    let footprint = vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    let taps = clamp(i32(ceil(footprint.x * f32(textureDimensions(source).x) / 2.0)), 1, MOST_TAPS);
    var sum = vec4f();
    for (var i = 0; i < taps * taps; i++) {
        let offset = (vec2f(f32(i % taps), f32(i / taps)) + 0.5) / f32(taps) - 0.5;
        sum += settle(textureSampleLevel(source, smooth_sampler, in.uv + offset * footprint, 0.0));
    }
    return sum / f32(taps * taps);
}

// A narrow peak with wide skirts, as light scatters in ice.
fn blur(uv: vec2f, axis: vec2f) -> vec4f {
    let texel = axis / vec2f(textureDimensions(source));
    var sum = textureSampleLevel(source, smooth_sampler, uv, 0.0) * MIDDLE_WEIGHT;
    var weights = SIDE_WEIGHTS;
    for (var i = 0; i < SIDE_TAPS; i++) {
        let offset = texel * (FIRST_TAP + 2.0 * f32(i));
        sum += (textureSampleLevel(source, smooth_sampler, uv + offset, 0.0) + textureSampleLevel(source, smooth_sampler, uv - offset, 0.0)) * weights[i];
    }
    return sum;
}

@fragment
fn blur_across(in: Place) -> @location(0) vec4f {
    return blur(in.uv, vec2f(1.0, 0.0));
}

@fragment
fn blur_down(in: Place) -> @location(0) vec4f {
    return blur(in.uv, vec2f(0.0, 1.0));
}

// Leaves dark tones alone and rolls bright ones off toward white.
fn tone(light: vec3f) -> vec3f {
    let over = max(light - SHOULDER, vec3f(0.0));
    let headroom = 1.0 - SHOULDER;
    return min(light, vec3f(SHOULDER)) + headroom * over / (over + headroom);
}

@fragment
fn compose(in: Place) -> @location(0) vec4f {
    let at = frame.tile.xy + in.uv * frame.tile.zw;
    let glow_colour = mix(vec3f(GLOW_GREY), frame.frost_colour * frame.frost_colour, GLOW_TINT);
    let halo = textureSampleLevel(glow, smooth_sampler, at, 0.0).rgb * frame.glow * glow_colour;
    let from_light = (at - POOL_PLACE) * vec2f(frame.aspect, 1.0) / sqrt(frame.aspect);
    let pool = exp2(-POOL_FALLOFF * dot(from_light, from_light));
    let backdrop = frame.background * (BACKGROUND_LIGHT + POOL_LIGHT * pool) + POOL_BACKLIGHT * frame.backlit * pool * pool * frame.rim.colour;
    let opaque = f32(frame.transparent == 0u);

    var sum = vec4f();
    let count = frame.supersample;
    for (var i = 0u; i < count * count; i++) {
        let texel = vec2u(in.clip.xy) * count + vec2u(i % count, i / count);
        let frost = settle(textureLoad(source, texel, 0));
        let under = textureLoad(model, texel, 0) * f32(frame.transparent < 2u);
        let alpha = frost.a + under.a * (1.0 - frost.a);
        let light = (frost.rgb + under.rgb * (1.0 - LINE_OPACITY * frost.a) + halo * mix(alpha, 1.0, BACKGROUND_GLOW * opaque)) * frame.exposure;
        let shown = max(alpha, opaque);
        sum += vec4f(tone((light + backdrop * (1.0 - alpha) * opaque) / max(shown, TINY)) * shown, shown);
    }
    return vec4f(to_srgb(sum.rgb / max(sum.a, TINY)) + dither(in.clip.xy), sum.a / f32(count * count));
}
