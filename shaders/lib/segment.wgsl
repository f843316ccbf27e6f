// How frost is stored, and what time does to it.

#import lib/frame
#import lib/maths

// Mirrors `Segment` in src/render/segments.rs.
struct Segment {
    x: f32,
    y: f32,
    z: f32,
    // To the end, in steps.
    offset_xy: u32,
    // The level is in bits 16 to 19, and above it is the length of the offset, in `LENGTH_UNITS`.
    offset_z_and_level: u32,
    normal: u32,
    // For lines, the direction of the segment before it. For ice, what `Lineage` in src/frost/attributes/lineage.rs packs.
    arrival: u32,
    // The low half is a grain's or a needle's birth; for a line, how many segments of its branch come before it.
    frond_and_birth: u32,
}

// Mirrors `Taper` in src/render/segments.rs.
struct Taper {
    // Low half: the steps that the branch goes on past this segment. High half: the time until its next step.
    // For a grain or a needle, the low half is its width in `WIDTH_UNITS`.
    future: u32,
    death_and_thickness: u32,
}

// What a pose does to a triangle, or to the surface under a segment. Mirrors `GpuStrain` in src/render/riding/mod.rs.
struct Strain {
    turn: vec2u,
    most: f32,
    least: f32,
}

// How many make a step.
const LENGTH_UNITS: f32 = 16.0;
const WIDTH_UNITS: f32 = 4096.0;
// In steps: the width of a line at its tip, and what it gains for the square root of the steps that lie ahead.
const TIP_WIDTH: f32 = 0.16;
const STEM_GAIN: f32 = 0.075;
const BRANCH_GAIN: f32 = 0.06;

fn level_of(segment: Segment) -> u32 {
    return (segment.offset_z_and_level >> 16u) & 15u;
}

fn start_of(segment: Segment) -> vec3f {
    return vec3f(segment.x, segment.y, segment.z);
}

// To its end, as a share of `length_of`.
fn offset_of(segment: Segment) -> vec3f {
    return vec3f(unpack2x16snorm(segment.offset_xy), unpack2x16snorm(segment.offset_z_and_level).x);
}

fn length_of(segment: Segment) -> f32 {
    return f32(segment.offset_z_and_level >> 20u) / LENGTH_UNITS * frame.step;
}

fn frond_of(segment: Segment) -> u32 {
    return segment.frond_and_birth >> 16u;
}

fn steps_behind(segment: Segment) -> u32 {
    return segment.frond_and_birth & 0xffffu;
}

fn steps_ahead(taper: Taper) -> u32 {
    return taper.future & 0xffffu;
}

// The time until its branch's next step.
fn pace_of(taper: Taper) -> f32 {
    return unpack2x16unorm(taper.future).y;
}

// What the masks multiply its thickness by.
fn thickness_of(taper: Taper) -> f32 {
    return f32(taper.death_and_thickness >> 16u) / WIDTH_UNITS;
}

// 1 until it starts to shrink, and 0 once it has melted.
fn left_of(taper: Taper) -> f32 {
    return saturate((unpack2x16unorm(taper.death_and_thickness).x - frame.melt) / SHRINKING);
}

fn wetness_of(taper: Taper) -> f32 {
    let death = unpack2x16unorm(taper.death_and_thickness).x;
    return smoothstep(max(death - WETTING, 0.0), death, frame.melt);
}

// The same rule as `birth` in src/frost/pacing.rs.
fn birth_of(index: u32, total: f32) -> f32 {
    let share = min(f32(index) / total, 1.0);
    return select(1.0 - sqrt(0.5 - 0.5 * share), sqrt(0.5 * share), share < 0.5);
}

// The same rule as `width` in src/frost/pacing.rs.
fn width(remaining: f32, level: u32) -> f32 {
    return TIP_WIDTH + select(BRANCH_GAIN, STEM_GAIN, level == 0u) * sqrt(remaining);
}

// Below 0 before it is born. A line's birth follows from its index.
fn age_of(segment: Segment, index: u32) -> f32 {
    let birth = birth_of(index, frame.total);
    return frame.playhead - select(unpack2x16unorm(segment.frond_and_birth).x, birth, level_of(segment) < GRAIN);
}

// Toward the end of the timeline all frost comes of age, and this goes from 0 to 1.
fn settling() -> f32 {
    return ramp(SETTLING, frame.playhead);
}
