// The window's preview of a bake: one map alone, or all together as they grow.

#import lib/frame

@group(1) @binding(0) var map_sampler: sampler;
// Its alpha is the arrival time.
@group(1) @binding(1) var map: texture_2d<f32>;

// The light that revealed ice has in the dark.
const ICE_AMBIENT: f32 = 0.25;
// The light on one map alone: edge on, and how much more head on.
const MAP_LIGHT: f32 = 0.55;
const MAP_FACING_LIGHT: f32 = 0.25;

// `colour` is the model's, under `light`.
fn with_map(colour: vec3f, light: vec3f, facing: f32, uv: vec2f) -> vec3f {
    let baked = textureSample(map, map_sampler, uv);
    let grown = smoothstep(0.0, GROWING_IN, frame.playhead * (1.0 + GROWING_IN) - baked.a);
    let revealed = colour + sqrt(baked.rgb) * baked.rgb * (ICE_AMBIENT + light) * grown;
    return select(baked.rgb * (MAP_LIGHT + MAP_FACING_LIGHT * facing), revealed, frame.map == ALL_MAPS);
}
