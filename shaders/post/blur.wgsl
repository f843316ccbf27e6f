// A small, blurred copy of a picture of ice: for the lens's glow, and for the far wall as it is seen through ice.

#import post/screen

@group(1) @binding(1) var source: texture_2d<f32>;

// Along each side of a texel.
const SHRINK_TAPS: u32 = 4u;
// They lie on a spiral, from this radius in texels out to this much further.
const SOFTEN_TAPS: u32 = 20u;
const INNERMOST_TAP: f32 = 0.6;
const SPIRAL_WIDTH: f32 = 4.5;
const GOLDEN_ANGLE: f32 = 2.39996;

// The mean of `source` over each texel of a smaller target.
@fragment
fn shrink(in: Place) -> @location(0) vec4f {
    let texel = vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    var sum = vec4f();
    for (var tap = 0u; tap < SHRINK_TAPS * SHRINK_TAPS; tap++) {
        let offset = (vec2f(f32(tap % SHRINK_TAPS), f32(tap / SHRINK_TAPS)) + 0.5) / f32(SHRINK_TAPS) - 0.5;
        sum += textureSampleLevel(source, smooth_sampler, in.uv + offset * texel, 0.0);
    }
    return sum / f32(SHRINK_TAPS * SHRINK_TAPS);
}

// A narrow peak with wide skirts.
@fragment
fn soften(in: Place) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    var sum = vec4f();
    for (var tap = 0u; tap < SOFTEN_TAPS; tap++) {
        let out = (f32(tap) + 0.5) / f32(SOFTEN_TAPS);
        let angle = GOLDEN_ANGLE * f32(tap);
        let offset = vec2f(cos(angle), sin(angle)) * (INNERMOST_TAP + SPIRAL_WIDTH * out * out);
        sum += textureSampleLevel(source, smooth_sampler, in.uv + offset * texel, 0.0);
    }
    return sum / f32(SOFTEN_TAPS);
}
