// How strongly a segment shows as a line. The culling and the drawing share this.

#import lib/random
#import lib/segment

// Of a grain, at a `haze` of 1.
const GRAIN_STRENGTH: f32 = 0.55;
// The cosines to the eye over which a line comes over the horizon, and how much sooner a needle does.
const HORIZON = vec2f(-0.1, -0.02);
const NEEDLE_OVERHANG: f32 = 0.45;
// Fine segments shorter than this many pixels are thinned out, and those that are left are made as much brighter.
const SPECK: f32 = 0.2;
// Each fades out over this share of those that are kept, so none pops.
const SPECK_FADE: f32 = 0.2;
// Keeps the lot that thins a segment apart from its others, and how many values that has.
const SPECK_SEED: u32 = 0x5bd1e995u;
const SPECK_LOTS: f32 = 16777216.0;

// What a segment's coverage is multiplied by; at 0 it need not be drawn. `facing` is the cosine from its normal to the eye.
fn weight_of(level: u32, index: u32, facing: f32, pixel: f32) -> f32 {
    let strength = select(1.0, GRAIN_STRENGTH * frame.haze, level == GRAIN);
    let shown = mix(frame.see_through, 1.0, ramp(HORIZON, facing + select(0.0, NEEDLE_OVERHANG, level == NEEDLE)));
    let kept = pow(frame.step / (SPECK * pixel), 2.0);
    let lot = f32(scramble(index ^ SPECK_SEED) >> 8u) / SPECK_LOTS;
    let thinned = saturate(((1.0 + 0.5 * SPECK_FADE) * kept - lot) / (SPECK_FADE * kept)) / min(kept, 1.0);
    let culled = shown * select(thinned, 1.0, level == 0u || level == NEEDLE);
    return strength * select(culled, 1.0, frame.culls == 0u);
}
