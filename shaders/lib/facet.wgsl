// The point of a crystal, a drop or an icicle that a pixel shows, and its light under the open sky.

#import lib/packing
#import lib/sky

// A crystal's matt normal is this much of its facet's, and this much of the ground's, since light is scattered from one to another.
const FACET_SHARE: f32 = 0.62;
const GROUND_SHARE: f32 = 0.7;
// The share of its light that comes from behind: deep in the fur, and how much more at the outline.
const FUR_BACKLIGHT: f32 = 0.1;
const FRINGE_BACKLIGHT: f32 = 0.42;
// Ice scatters mostly forward. So as the sky behind it goes over these multiples of the light in front, more of its light comes
// from behind: this much of the rest in the fur, and at the outline.
const AGAINST_THE_LIGHT = vec2f(0.9, 2.0);
const GLOWS = vec2f(0.35, 0.8);
// How far its facet turns that light, and the share of it that is diffuse.
const FRINGE_TURN: f32 = 0.55;
const FRINGE_DIFFUSE: f32 = 0.2;
// The share that a crystal's facet mirrors, with what comes back from inside it; and the level of the sky that it shows.
const CRYSTAL_SHINE: f32 = 0.07;
const SHARP_LEVEL: f32 = 1.5;
// What clear ice and water mirror head on, from both of their faces.
const CLEAR_SHINE: f32 = 0.035;
// A facet's shade is stored as a share of this.
const MOST_SHADE: f32 = 2.0;

struct Facet {
    shape: u32,
    normal: vec3f,
    // Of the surface that it stands on.
    ground: vec3f,
    // For what is clear: the way that the view goes on, and the share that it scatters instead.
    through: vec3f,
    milk: f32,
    // What its light is multiplied by; or for what is clear, the light that comes through it.
    shade: f32,
}

fn pack_facet(facet: Facet) -> vec4u {
    let shares = vec2u(saturate(vec2f(facet.milk, facet.shade / MOST_SHADE)) * MOST_IN_8_BITS + 0.5);
    return vec4u(pack_direction(facet.normal), pack_normal(facet.ground), pack_direction(facet.through), facet.shape | (shares.x << 8u) | (shares.y << 16u));
}

fn unpack_facet(packed: vec4u) -> Facet {
    let shares = unpack4x8unorm(packed.w);
    return Facet(packed.w & 0xffu, unpack_direction(packed.x), unpack_normal(packed.y), unpack_direction(packed.z), shares.y, shares.z * MOST_SHADE);
}

// Where a piece's light comes from.
struct FacetParts {
    // The side that it scatters light from, and the share of that which it gives.
    normal: vec3f,
    front: vec3f,
    // The same of the light from behind, and that light.
    back: vec3f,
    behind: vec3f,
    // What it mirrors, and from where.
    glint: vec3f,
    mirrored: vec3f,
    // The share that goes on along `through`.
    passed: f32,
}

fn facet_parts(facet: Facet, view: vec3f) -> FacetParts {
    let is_crystal = facet.shape <= BARB;
    let outline = 1.0 - saturate(-dot(facet.ground, view));
        let against = ramp(AGAINST_THE_LIGHT, largest(sky(view, LAST_LEVEL)) / max(largest(irradiance(-view)), DARKNESS));
    let in_the_fur = FUR_BACKLIGHT + FRINGE_BACKLIGHT * select(1.0, outline * outline, is_crystal || facet.shape == FROZEN_DROP);
    let backlit = mix(in_the_fur, 1.0, against * mix(GLOWS.x, GLOWS.y, outline));

    let grazing = mix(CLEAR_SHINE, 1.0, fresnel(-dot(view, facet.normal)));
    let shine = min(select(grazing, CRYSTAL_SHINE * frame.glints, is_crystal), MOST_SHINE);
    let scattered = (1.0 - shine) * facet.milk * select(1.0, facet.shade, is_crystal) * ice_tint();
    let forward = normalize(view - FRINGE_TURN * along_surface(facet.normal, view));
    var parts: FacetParts;
    parts.normal = normalize(FACET_SHARE * facet.normal + select(0.0, GROUND_SHARE, is_crystal) * facet.ground - TINY * view);
    parts.front = scattered * (1.0 - backlit);
    parts.back = scattered * backlit;
    parts.behind = mix(sky(forward, HALO_LEVEL - FORWARD_SHARPENING), irradiance(forward), FRINGE_DIFFUSE);
    parts.mirrored = reflect(view, facet.normal);
    parts.glint = sky(parts.mirrored, SHARP_LEVEL) * shine;
    parts.passed = (1.0 - shine) * (1.0 - facet.milk) * facet.shade;
    return parts;
}
