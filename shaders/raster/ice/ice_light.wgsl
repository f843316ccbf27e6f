// The light that leaves a coat. Ice has no light of its own, so every term here is a share of the world's, and under an
// even sky the shares add up to about 1.

#import raster/ice/host_light

// What each channel of glass's colour adds to its clearness.
const CHANNEL_SHARE: f32 = 0.33;
// The share of the scattered light that comes from behind: on clear glass, and at the outline of any model.
const GLASS_BACKLIGHT: f32 = 0.6;
const OUTLINE_BACKLIGHT: f32 = 0.4;
// How many times further than the view that light is turned by a facet.
const FORWARD_TURN: f32 = 1.5;
// The share of it that is diffuse, and how much more where the slope is lost.
const FORWARD_DIFFUSE: f32 = 0.15;
const LOST_DIFFUSE: f32 = 0.3;
// The share of the light from in front that is a broad gleam, and how much more on clear glass.
const GLEAM: f32 = 0.2;
const GLASS_GLEAM: f32 = 0.2;
// In levels: how much sharper than a halo that gleam is, and how much lost slope blurs it.
const GLEAM_SHARPENING: f32 = 0.5;
const LOST_GLEAM_BLUR: f32 = 1.7;
// The share of the model's occlusion that the ice has too.
const ICE_OCCLUSION: f32 = 0.7;
// The share of the light that a white model gives back into the ice.
const RETURNED: f32 = 0.22;
// In place of `EXTINCTION`: on clear glass, and on its far wall.
const GLASS_EXTINCTION: f32 = 0.95;
const FAR_WALL_EXTINCTION: f32 = 0.3;
// The cosine past which the way through the ice grows no longer.
const LONGEST_ICE_FACING: f32 = 0.25;

// The share that a facet mirrors: head on, how much more when wet and at a graze, and if it is a flashing one.
const HEAD_ON_SHINE: f32 = 0.025;
const WET_SHINE: f32 = 0.03;
const GRAZING_SHINE: f32 = 0.5;
const FLASH_SHINE: f32 = 0.45;
// Where the slope is lost: the least cosine at which facets are seen, and the levels by which they blur the sky.
const LOST_FACING: f32 = 0.6;
const LOST_FLASH_BLUR: f32 = 5.0;
// The share of the light that mirrors too small to see give, taken together, and the lost slope at which all are.
const MEAN_FLASH: f32 = 0.04;
const FLASHES_LOST: f32 = 0.5;

// How much of the light from behind the model lets through.
fn clearness(host: Host) -> f32 {
    return max(host.transmission * (1.0 - host.metallic) * dot(host.colour, vec3f(CHANNEL_SHARE)), 1.0 - host.opacity);
}

// Scattered light comes from in front; and from behind, if the model lets it through or the ice stands at its outline.
fn scattered(sight: Sight, coat: Coat, facet: vec3f, clear: f32) -> vec3f {
    let host = sight.host;
    let slant = 1.0 - sight.facing;
    let backlit = max(GLASS_BACKLIGHT * clear, OUTLINE_BACKLIGHT * slant * slant * slant);
    let forward = normalize(sight.view - FORWARD_TURN * PRISM * coat.slope);
    let halo = sky(forward, HALO_LEVEL - FORWARD_SHARPENING + FORWARD_SHARPENING * coat.lost);
    let wall_tint = mix(vec3f(1.0), sqrt(sqrt(host.colour)), host.transmission);
    let from_behind = mix(halo, irradiance(forward), FORWARD_DIFFUSE + LOST_DIFFUSE * coat.lost) * wall_tint;
    let gleam = sky(reflect(sight.view, facet), HALO_LEVEL - GLEAM_SHARPENING + LOST_GLEAM_BLUR * coat.lost);
    let from_before = mix(irradiance(facet), gleam, GLEAM + GLASS_GLEAM * clear) * mix(1.0, host.occlusion, ICE_OCCLUSION);
    // What passes through comes back from a pale model, so ice is never duller than what it lies on.
    let returned = 1.0 + RETURNED * host.colour * (1.0 - host.transmission) * (1.0 - host.metallic);
    return mix(from_before, from_behind, backlit) * ice_tint() * returned;
}

struct IceLight {
    light: vec3f,
    // The share of the model's light that is in it.
    passed: f32,
}

// `under` is the model's light.
fn ice_light(sight: Sight, coat: Coat, under: vec3f) -> IceLight {
    let facet = normalize(sight.host.normal + SLOPE_LEAN * coat.slope);
    let clear = clearness(sight.host);
    // Thin ice is clear and thick ice is white, the more so at a slant.
    let extinction = mix(EXTINCTION, select(GLASS_EXTINCTION, FAR_WALL_EXTINCTION, IS_FAR_WALL), clear);
    let milk = 1.0 - exp(-coat.depth * extinction / max(sight.facing, LONGEST_ICE_FACING));
    var light = mix(under, scattered(sight, coat, facet, clear), milk) * coat.openness;

    // A flashing facet is a mirror inside the crystal, which may face any way.
    let mirror = normalize(facet + coat.flash * coat.flash_tilt);
    let grazing = fresnel(max(-dot(sight.view, facet), LOST_FACING * coat.lost));
    let usual_shine = HEAD_ON_SHINE + WET_SHINE * coat.wet + GRAZING_SHINE * grazing;
    let shine = min(mix(usual_shine, FLASH_SHINE, coat.flash) * frame.glints, MOST_SHINE);
    light = mix(light, sky(reflect(sight.view, mirror), FLASH_LEVEL + LOST_FLASH_BLUR * coat.lost), shine);
    // Mirrors too small to see show the mean of the sky.
    let mean_flash = MEAN_FLASH * frame.glints * min(coat.lost / FLASHES_LOST, 1.0);
    light = mix(light, ice.harmonics[0], mean_flash);
    return IceLight(light, (1.0 - milk) * coat.openness * (1.0 - shine) * (1.0 - mean_flash));
}
