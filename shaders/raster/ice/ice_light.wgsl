// The light that leaves a coat. Ice has no light of its own, so every term here is a share of the world's, and under an
// even sky the shares add up to about 1.

#import raster/ice/host_light

// Whether the backdrop is left clear; and the model too, so that it only hides what is behind it.
override IS_TRANSPARENT: bool = false;
override IS_FROST_ONLY: bool = false;

// The share of the scattered light that comes from behind at the outline of any model.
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
// In place of `EXTINCTION`, on the far wall of glass.
const FAR_WALL_EXTINCTION: f32 = 0.3;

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

// Sparkles: the level of the sky that they show, how many times its mean is too dull for one, and the share that they mirror.
const SPARKLE_LEVEL: f32 = 2.5;
const DULL_SKY: f32 = 5.0;
const SPARKLE_SHINE: f32 = 0.25;
// For the frost layer: the most of the light through a facet that counts as turned aside, and the slopes over which it does.
const TURNED_ASIDE: f32 = 0.6;
const TURNING_SLOPES = vec2f(0.1, 0.9);

// The light of ice under the open sky, by where it comes from.
struct IceParts {
    // Scattered from in front, and from behind.
    front: vec3f,
    back: vec3f,
    // From a facet, and the way that it looks.
    glint: vec3f,
    mirrored: vec3f,
    // The shares of the light that are scattered, and that are the model's; and of the first, what comes from behind.
    scattered: f32,
    passed: f32,
    backlit: f32,
}

fn light_from_behind(host: Host, view: vec3f, coat: Coat) -> vec3f {
    let forward = normalize(view - FORWARD_TURN * PRISM * coat.slope);
    let halo = sky(forward, HALO_LEVEL - FORWARD_SHARPENING + FORWARD_SHARPENING * coat.lost);
    return mix(halo, irradiance(forward), FORWARD_DIFFUSE + LOST_DIFFUSE * coat.lost) * wall_tint(host);
}

fn light_from_before(host: Host, view: vec3f, coat: Coat, facet: vec3f) -> vec3f {
    let gleam = sky(reflect(view, facet), HALO_LEVEL - GLEAM_SHARPENING + LOST_GLEAM_BLUR * coat.lost);
    return mix(irradiance(facet), gleam, GLEAM + GLASS_GLEAM * clearness(host)) * mix(1.0, host.occlusion, ICE_OCCLUSION);
}

fn ice_parts(host: Host, view: vec3f, coat: Coat) -> IceParts {
    let facet = normalize(host.normal + SLOPE_LEAN * coat.slope);
    let facing = -dot(view, host.normal);
    let clear = clearness(host);
    let milk = milk_of(coat, mix(EXTINCTION, select(GLASS_EXTINCTION, FAR_WALL_EXTINCTION, IS_FAR_WALL), clear), facing);
    // A flashing facet is a mirror inside the crystal, which may face any way.
    let mirror = normalize(facet + coat.flash * coat.flash_tilt);
    let grazing = fresnel(max(-dot(view, facet), LOST_FACING * coat.lost));
    let usual_shine = HEAD_ON_SHINE + WET_SHINE * coat.wet + GRAZING_SHINE * grazing;
    let shine = min(mix(usual_shine, FLASH_SHINE, coat.flash) * frame.glints, MOST_SHINE);
    // Mirrors too small to see show the mean of the sky.
    let mean_flash = MEAN_FLASH * frame.glints * min(coat.lost / FLASHES_LOST, 1.0);
    let unmirrored = coat.openness * (1.0 - shine) * (1.0 - mean_flash);
    // What passes through comes back from a pale model, so ice is never duller than what it lies on.
    let tint = ice_tint() * (1.0 + RETURNED * host.colour * (1.0 - host.transmission) * (1.0 - host.metallic));
    let slant = 1.0 - facing;

    var parts: IceParts;
    parts.scattered = milk * unmirrored;
    parts.passed = (1.0 - milk) * unmirrored;
    // Light comes from behind if the model lets it through, or if the ice stands at its outline.
    parts.backlit = max(GLASS_BACKLIGHT * clear, OUTLINE_BACKLIGHT * slant * slant * slant);
    parts.front = light_from_before(host, view, coat, facet) * tint * parts.scattered * (1.0 - parts.backlit) + mean_flash * mean_light();
    parts.back = light_from_behind(host, view, coat) * tint * parts.scattered * parts.backlit;
    parts.mirrored = reflect(view, mirror);
    parts.glint = sky(parts.mirrored, FLASH_LEVEL + LOST_FLASH_BLUR * coat.lost) * shine * (1.0 - mean_flash);
    if HAS_DEPOSITS && HAS_GRAIN {
        // A facet of hoar shows only if it looks at something far brighter than the rest of the sky.
        let mirrored = reflect(view, coat.sparkle);
        let sparkle = max(sky(mirrored, SPARKLE_LEVEL) - DULL_SKY * mean_light(), vec3f()) * SPARKLE_SHINE * frame.glints;
        let is_sparkling = dot(coat.sparkle, view) < 0.0 && largest(sparkle) > 0.0;
        parts.mirrored = select(parts.mirrored, mirrored, is_sparkling);
        parts.glint += select(vec3f(), sparkle, is_sparkling);
    }
    return parts;
}

// Of the share that is `passed`, what goes on unturned. Alpha cannot bend what is behind it, so in the frost layer the rest
// counts as the ice's own light.
fn straight_through(host: Host, coat: Coat, passed: f32) -> f32 {
    return passed * (1.0 - TURNED_ASIDE * clearness(host) * ramp(TURNING_SLOPES, length(coat.slope)));
}
