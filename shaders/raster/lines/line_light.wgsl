// The light that leaves a line, under the key light, the rim light and the sky.

#import lib/random
#import lib/segment

// The share of each lamp's light that wraps around to a face which is square to it, and how bright each is on frost.
const KEY_WRAP: f32 = 0.38;
const RIM_WRAP: f32 = 0.2;
const KEY_GAIN: f32 = 0.72;
const RIM_GAIN: f32 = 0.75;
// The sky's light on an upright face, and how much more on one that looks up.
const SKY_GAIN: f32 = 0.95;
const SKY_UP_GAIN: f32 = 0.35;
// How far each face of a line's ridge leans.
const RIDGE_SLOPE: f32 = 0.8;

// The rim light's flash, beside the key's.
const RIM_FLASH: f32 = 0.6;
// A frond's facet: what its lots tilt it by, how far it leans along the line, how sharp it is, and how bright.
const SHEEN_TILT: f32 = 0.9;
const SHEEN_LEAN: f32 = 0.16;
const SHEEN_SHARPNESS: f32 = 36.0;
const SHEEN_GAIN: f32 = 1.1;
// The same for a segment's own facet, and the share of segments that have one.
const SPARK_TILT: f32 = 2.2;
const SPARK_SHARPNESS: f32 = 260.0;
const SPARK_GAIN: f32 = 22.0;
const SPARKS: f32 = 0.25;
// Like a fibre, a line shines most when it lies across the light: at the least, how much more, and how sharply.
const SATIN_LEAST: f32 = 0.78;
const SATIN_GAIN: f32 = 0.4;
const SATIN_SHARPNESS: f32 = 9.0;

// A line is bold from this width in steps, and how fast it becomes so. A needle is always this bold.
const BOLD_WIDTH: f32 = 0.2;
const BOLD_RATE: f32 = 1.3;
const NEEDLE_BOLDNESS: f32 = 0.1;
const BOLD_COLOUR = vec3f(0.92, 0.97, 1.0);
// The brightness of a fine line, and how much more a bold one has.
const FINE_BRIGHTNESS: f32 = 0.95;
const BOLD_GAIN: f32 = 0.4;
// The brightness of the dullest segment and of the dullest frond, and what their lots add.
const DULLEST_SEGMENT: f32 = 0.55;
const SEGMENT_SPREAD: f32 = 1.35;
const DULLEST_FROND: f32 = 0.7;
const FROND_SPREAD: f32 = 0.6;
// The share of a segment's own brightness that a bold line evens out.
const BOLD_EVENNESS: f32 = 0.8;
// The light of the growing front, and how many times it halves over the timeline.
const FRONT_LIGHT = vec3f(1.1, 2.0, 2.7);
const FRONT_DECAY: f32 = 38.0;
// The share of a light from behind that comes through.
const TRANSLUCENCY: f32 = 0.55;

fn lit(normal: vec3f) -> vec3f {
    let key = saturate(dot(normal, frame.key.direction) * (1.0 - KEY_WRAP) + KEY_WRAP);
    let rim = saturate(dot(normal, frame.rim.direction) * (1.0 - RIM_WRAP) + RIM_WRAP);
    return KEY_GAIN * frame.key.colour * key * key + RIM_GAIN * frame.rim.colour * rim + frame.sky * (SKY_GAIN + SKY_UP_GAIN * normal.y);
}

// How nearly a facet mirrors each light into the eye.
fn flash(facet: vec3f, eye: vec3f, sharpness: f32) -> vec3f {
    let miss = vec2f(dot(facet, normalize(frame.key.direction + eye)), dot(facet, normalize(frame.rim.direction + eye))) - 1.0;
    let hit = exp2(miss * sharpness);
    return frame.key.colour * hit.x + RIM_FLASH * frame.rim.colour * hit.y;
}

// The light from each face of a line's ridge.
struct Ridge {
    left: vec3f,
    right: vec3f,
}

// Every corner of a quad must agree on it: Vulkan takes what is flat from the first of a triangle, and GL from the last.
fn ridge_of(segment: Segment, fate: Taper, index: u32, normal: vec3f, tangent: vec3f, eye: vec3f) -> Ridge {
    let level = level_of(segment);
    // Facets are fixed to the model: one for the whole frond, and a small steep one on a few segments.
    let frond = random(frond_of(segment));
    let own = random(index);
    let sheen = flash(normalize(normal + SHEEN_TILT * turn(frond.xyz - 0.5) + SHEEN_LEAN * tangent), eye, SHEEN_SHARPNESS);
    let spark = flash(normalize(normal + SPARK_TILT * turn(own.xyz - 0.5)), eye, SPARK_SHARPNESS) * step(own.w, SPARKS);
    let skew = dot(tangent, normalize(frame.key.direction + eye));
    let satin = SATIN_LEAST + SATIN_GAIN * exp2(-SATIN_SHARPNESS * skew * skew);

    let full_width = width(select(0.0, f32(steps_ahead(fate)) + 1.0, level < GRAIN), level);
    let bold = select(saturate((full_width - BOLD_WIDTH) * BOLD_RATE), NEEDLE_BOLDNESS, level == NEEDLE);
    let grain = mix(DULLEST_SEGMENT + SEGMENT_SPREAD * own.w * own.w, 1.0, BOLD_EVENNESS * bold);
    let colour = mix(frame.frost_colour, BOLD_COLOUR, bold) * (FINE_BRIGHTNESS + BOLD_GAIN * bold);
    let albedo = colour * (DULLEST_FROND + FROND_SPREAD * frond.w) * satin * grain;
    let youth = (1.0 - settling()) * exp2(-age_of(segment, index) * FRONT_DECAY) * frame.front * f32(level != GRAIN);
    let glints = frame.glints * (SHEEN_GAIN * sheen * albedo + SPARK_GAIN * spark);
    let shine = glints + youth * FRONT_LIGHT + frame.backlit * albedo * frame.rim.colour * TRANSLUCENCY;
    let side = RIDGE_SLOPE * cross(normal, tangent);
    return Ridge(albedo * lit(normalize(normal + side)) + shine, albedo * lit(normalize(normal - side)) + shine);
}
