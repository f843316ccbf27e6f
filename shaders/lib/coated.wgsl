// What a coat does to the light of the model under it, and to the view through it.

#import lib/coat

// How far a facet turns the view through it, for its slope, and the cover from which it does so in full.
const PRISM: f32 = 0.5;
const PRISM_COVER: f32 = 0.7;
// The share of the coat's slope that the model's normal takes on.
const HOST_LEAN: f32 = 0.25;
// Under dry ice the model is at least this rough, and loses this share of its gloss.
const COATED_ROUGHNESS: f32 = 0.42;
const COATED_DULLING: f32 = 0.6;
// How fast rough glass blurs the view, and how much of that is too little to show.
const ROUGH_BLUR: f32 = 2.5;
const UNSEEN_BLUR: f32 = 0.3;
// The cover from which ice blurs it in full, and the share of that which wet ice does not.
const BLURRING_COVER: f32 = 0.62;
const WET_SHARPENING: f32 = 0.85;
// What each channel of glass's colour adds to its clearness.
const CHANNEL_SHARE: f32 = 0.33;
// On clear glass: the share of the scattered light that comes from behind, and what takes the place of `EXTINCTION`.
const GLASS_BACKLIGHT: f32 = 0.6;
const GLASS_EXTINCTION: f32 = 0.95;
// The cosine past which the way through the ice grows no longer.
const LONGEST_ICE_FACING: f32 = 0.25;

struct CoatedHost {
    normal: vec3f,
    roughness: f32,
    // The share of its sheen that a dielectric keeps.
    gloss: f32,
}

fn coated_host(host: Host, coat: Coat) -> CoatedHost {
    return CoatedHost(
        normalize(host.bumped + HOST_LEAN * coat.cover * coat.slope),
        mix(host.roughness, max(host.roughness, COATED_ROUGHNESS), coat.cover * (1.0 - coat.wet)),
        1.0 - COATED_DULLING * coat.cover,
    );
}

// What is added to a ray's way as it goes through.
fn turned_by(coat: Coat) -> vec3f {
    return -coat.slope * PRISM * smoothstep(0.0, PRISM_COVER, coat.cover);
}

// From 0 for clear glass to 1 for ice.
fn blur_through(host: Host, coat: Coat) -> f32 {
    let of_ice = smoothstep(0.0, BLURRING_COVER, coat.cover) * (1.0 - WET_SHARPENING * coat.wet);
    return saturate(max(ROUGH_BLUR * host.roughness * host.transmission - UNSEEN_BLUR, of_ice));
}

// How much of the light from behind the model lets through.
fn clearness(host: Host) -> f32 {
    return max(host.transmission * (1.0 - host.metallic) * dot(host.colour, vec3f(CHANNEL_SHARE)), 1.0 - host.opacity);
}

// The cast that glass gives the light which its ice takes from behind.
fn wall_tint(host: Host) -> vec3f {
    return mix(vec3f(1.0), sqrt(sqrt(host.colour)), host.transmission);
}

// The share of the light that the ice scatters. Thin ice is clear and thick ice is white, the more so at a slant.
fn milk_of(coat: Coat, extinction: f32, facing: f32) -> f32 {
    return 1.0 - exp(-coat.depth * extinction / max(facing, LONGEST_ICE_FACING));
}
