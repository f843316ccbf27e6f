// The light of the world.

#import lib/emitters
#import lib/world

// Levels of the light, whose blur is about 0.6° times two to the level.
const FLASH_LEVEL: f32 = 2.0;
const HALO_LEVEL: f32 = 5.0;
const LAST_LEVEL: f32 = 6.0;
// How many levels sharper than its halo the light is that goes on through ice.
const FORWARD_SHARPENING: f32 = 0.8;
// The blur at a roughness of 1, in that of the first level.
const ROUGHEST_BLUR: f32 = 150.0;
// What a matt surface keeps of the first and the second band of the harmonics.
const FIRST_BAND: f32 = 2.0 / 3.0;
const SECOND_BAND: f32 = 0.25;
// The harmonics ring, so no side is given less than this share of the mean.
const DARKEST_SIDE: f32 = 0.05;
// Light below this is none.
const DARKNESS: f32 = 1e-6;
// However high `glints` is, a facet mirrors no more than this share.
const MOST_SHINE: f32 = 0.9;

// For the screen, no sample is brighter than `brightest`.
fn held_down(light: vec3f) -> vec3f {
    return light * min(ice.brightest / max(largest(light) * ice.grade.g, DARKNESS), 1.0);
}

fn to_sky(way: vec3f) -> vec3f {
    return (ice.to_sky * vec4f(way, 0.0)).xyz;
}

// `way` need not have unit length.
fn sky_uv(way: vec3f) -> vec2f {
    // Straight up has no longitude.
    const OFF_THE_POLE: f32 = 1e-9;
    let sky = to_sky(way);
    return vec2f(atan2(sky.x, -sky.z + OFF_THE_POLE) / TAU + 0.5, atan2(length(sky.xz), sky.y) / PI);
}

// The same in the tracer's table of matt light, whose first and last rows are at the poles.
fn matt_uv(normal: vec3f) -> vec2f {
    let uv = sky_uv(normal);
    return vec2f(uv.x, (uv.y * (MATT_ROWS - 1.0) + 0.5) / MATT_ROWS);
}

fn sky_alone(way: vec3f, level: f32) -> vec3f {
    return textureSampleLevel(light, around, sky_uv(way), level).rgb * ice.sky_unit;
}

// With the scene's lamps, as is all that follows.
fn sky(way: vec3f, level: f32) -> vec3f {
    return sky_alone(way, level) + emitted_along(way, level);
}

fn mean_light() -> vec3f {
    return ice.harmonics[0] + emitted_in_all().mean;
}

// The light that a white, matt surface gives back.
fn irradiance(normal: vec3f) -> vec3f {
    let n = to_sky(normal);
    let h = ice.harmonics;
    let first = h[1] * n.x + h[2] * n.y + h[3] * n.z;
    let second = h[4] * (n.x * n.y) + h[5] * (n.y * n.z) + h[6] * (n.z * n.x) + h[7] * (3.0 * n.y * n.y - 1.0) + h[8] * (n.x * n.x - n.z * n.z);
    return max(h[0] + first * FIRST_BAND + second * SECOND_BAND, DARKEST_SIDE * h[0]) + emitted_onto(normal);
}

// Toward where most light comes from. It is about 1 long under one lamp, and 0 under an even sky.
fn key_light() -> vec3f {
    // Under one lamp, the first band is this many times the mean.
    const ONE_LAMP: f32 = 3.0;
    let h = ice.harmonics;
    let emitted = emitted_in_all();
    return ((vec4f(h[1].g, h[2].g, h[3].g, 0.0) * ice.to_sky).xyz + emitted.toward) / (ONE_LAMP * (h[0].g + emitted.mean.g) + DARKNESS);
}

// What a surface of this roughness mirrors.
fn mirrored(way: vec3f, roughness: f32) -> vec3f {
    let level = log2(max(roughness * roughness * ROUGHEST_BLUR, 1.0));
    return mix(sky(way, min(level, LAST_LEVEL)), irradiance(way), saturate(level - LAST_LEVEL));
}
