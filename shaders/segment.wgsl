// How frost is stored, and which of it can be seen. The culling and the drawing share this.

// Mirrors `Segment` in src/render/segments.rs.
struct Segment {
    x: f32,
    y: f32,
    z: f32,
    // To the end, in steps.
    offset_xy: u32,
    // The level is in bits 16 to 19, and above it is the length of the offset, in sixteenths of a step.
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
    // For a grain or a needle, the low half is its width in 4096ths of a step.
    future: u32,
    death_and_thickness: u32,
}

// What a pose does to a triangle, or to the surface under a segment. Mirrors `GpuStrain` in src/render/riding/mod.rs.
struct Strain {
    turn: vec2u,
    most: f32,
    least: f32,
}

// In the pose, if there is one.
@group(1) @binding(0) var<storage, read> segments: array<Segment>;

// Mirrors `CHUNK` in src/render/store.rs.
const CHUNK: u32 = 131072u;
// In place of a level.
const GRAIN: u32 = 8u;
const NEEDLE: u32 = 9u;
// Fine segments shorter than this many pixels are thinned out, and those that are left are made as much brighter.
const SPECK: f32 = 0.2;

// On the scale of `melt`: how long before its death ice starts to turn clear, and to shrink.
const WETTING: f32 = 0.3;
const SHRINKING: f32 = 0.055;

// What the masks multiply its thickness by.
fn thickness_of(taper: Taper) -> f32 {
    return f32(taper.death_and_thickness >> 16u) / 4096.0;
}

// 1 until it starts to shrink, and 0 once it has melted.
fn left_of(taper: Taper) -> f32 {
    return saturate((unpack2x16unorm(taper.death_and_thickness).x - frame.melt) / SHRINKING);
}

fn wetness_of(taper: Taper) -> f32 {
    let death = unpack2x16unorm(taper.death_and_thickness).x;
    return smoothstep(max(death - WETTING, 0.0), death, frame.melt);
}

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
    return f32(segment.offset_z_and_level >> 20u) / 16.0 * frame.step;
}

// The same rule as `birth` in src/frost/pacing.rs.
fn birth_of(index: u32, total: f32) -> f32 {
    let share = min(f32(index) / total, 1.0);
    return select(1.0 - sqrt(0.5 - 0.5 * share), sqrt(0.5 * share), share < 0.5);
}

// The same rule as `width` in src/frost/pacing.rs.
fn width(remaining: f32, level: u32) -> f32 {
    return 0.16 + select(0.06, 0.075, level == 0u) * sqrt(remaining);
}

// Below 0 before it is born. A line's birth follows from its index.
fn age_of(segment: Segment, index: u32) -> f32 {
    let birth = birth_of(index, frame.total);
    return frame.playhead - select(unpack2x16unorm(segment.frond_and_birth).x, birth, level_of(segment) < GRAIN);
}

// Whether a segment is drawn, and not left to the first of its run.
fn leads(segment: Segment) -> bool {
    return level_of(segment) >= GRAIN || (segment.frond_and_birth & 0xffffu) % frame.run == 0u;
}

// What a segment's coverage is multiplied by; at 0 it need not be drawn. `facing` is the cosine from its normal to the eye.
fn weight_of(level: u32, index: u32, facing: f32, pixel: f32) -> f32 {
    let strength = select(1.0, 0.55 * frame.haze, level == GRAIN);
    // A needle can show over the horizon.
    let shown = mix(frame.see_through, 1.0, smoothstep(-0.1, -0.02, facing + select(0.0, 0.45, level == NEEDLE)));
    // Each fades out at a distance of its own, so none pops.
    let kept = pow(frame.step / (SPECK * pixel), 2.0);
    let lot = f32(scramble(index ^ 0x5bd1e995u) >> 8u) / 16777216.0;
    let thinned = saturate((1.1 * kept - lot) / (0.2 * kept)) / min(kept, 1.0);
    let culled = shown * select(thinned, 1.0, level == 0u || level == NEEDLE);
    return strength * select(culled, 1.0, frame.culls == 0u);
}

// Whether anything within `reach` of a point may be in the picture.
fn is_on_screen(start: vec3f, reach: f32) -> bool {
    let clip = frame.projection * vec4f(start, 1.0);
    let margin = reach * (vec2f(frame.projection[0].x, frame.projection[1].y) + abs(frame.projection[2].xy) + 1.0 - frame.orthographic);
    return all(abs(clip.xy) <= clip.w + margin);
}
