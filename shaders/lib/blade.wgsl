// A segment as a roof-shaped blade of ice, and its height and slope over a point. src/bake/ice/blades.rs has the same.
//
// Lengths are in steps, and all is as the camera would see it at rest.

#import lib/ice
#import lib/packing
#import lib/segment

// How many times a blade's youth halves over the timeline.
const YOUTH_DECAY: f32 = 30.0;
// Keeps a blade that lies along its normal from having no direction across it.
const NUDGE: f32 = 1e-6;
// The integral of a halo's kernel over a disc of radius 1.
const HALO_KERNEL_AREA: f32 = PI / 3.0;

struct Blade {
    // Not in steps.
    start: vec3f,
    along: vec3f,
    across: vec3f,
    tilt: vec3f,
    length: f32,
    // At each end.
    half_widths: vec2f,
    // The steps of its branch before it, and how many segments it stands for.
    behind: f32,
    run: f32,
    // From 0 to 1: its `Plate`'s body, youth and lot, and its wetness.
    shares: vec4f,
    // A number for its branch.
    branch: u32,
}

// It comes to a point over its last steps.
fn taper_at(ahead: f32) -> f32 {
    return 1.0 - TIP_NARROWING * exp2(-TIP_RATE * max(ahead, 0.0));
}

// The arms of a nucleus spread out at the root, and close the hole that their first ribs leave.
fn root_at(behind: f32, ahead: f32, segment: Segment) -> f32 {
    return 1.0 + ROOT_SPREAD * exp2(-ROOT_FALLOFF * behind * behind) * ramp(ROOT_ARMS, ahead) * f32(segment.arrival >> 31u);
}

fn full_half_width(level: u32) -> f32 {
    return select(select(select(HALF_WIDTHS.w, HALF_WIDTHS.z, level == 2u), HALF_WIDTHS.y, level == 1u), HALF_WIDTHS.x, level == 0u);
}

// What a width or a body is multiplied by. `chances` are the climate's, the frond's and the rib's, each from -1 to 1.
fn varied(spread: vec3f, chances: vec3f) -> f32 {
    return exp2(spread.x * chances.x + spread.y * chances.y + spread.z * chances.z);
}

// `segment` is at rest. It stands for up to `longest_run` of its branch.
fn blade_of(segment: Segment, fate: Taper, index: u32, footprint: f32, longest_run: u32) -> Blade {
    let local = start_of(segment);
    let offset = turn(offset_of(segment));
    let settled = settling();
    let age = age_of(segment, index);
    let steps_since = age / max(pace_of(fate), QUICKEST_PACE) + SETTLED_STEPS * settled * settled * settled * settled;
    let ahead = min(f32(steps_ahead(fate)) + 1.0, steps_since);
    let run = min(f32(longest_run), ahead);
    let ripeness = smoothstep(0.0, RIPENING, age + SETTLED_RIPENING * RIPENING * settled);
    let behind = f32(steps_behind(segment));

    let frond = random(frond_of(segment)) * 2.0 - 1.0;
    let rib = random((segment.arrival & 0xffffu) + RIB_SEED) * 2.0 - 1.0;
    let chances = vec3f(climate(local), frond.w, rib.w);
    let usual = frame.thickness * sqrt(sqrt(thickness_of(fate)) * left_of(fate)) * full_half_width(level_of(segment));
    let scale = usual * mix(UNRIPE_WIDTH, 1.0, ripeness) * varied(WIDTH_SPREAD, chances);
    // A frond is one crystal, so all of it leans one way; but a long one bends as it goes.
    let bending = sin(local.yzx * (BENDING_RATE / own().radius) + frond.zxy * BENDING_PHASE);
    let gathered = thickness_of(fate) * mix(UNRIPE_BODY, 1.0, ripeness) * varied(BODY_SPREAD, chances);
    let body = gathered * mix(TIP_BODY, 1.0, taper_at(BODY_TIP_RATE * ahead));
    let youth = (1.0 - settled) * exp2(-age * YOUTH_DECAY);

    var blade: Blade;
    blade.start = to_camera(local);
    blade.along = normalize(offset);
    blade.across = normalize(cross(turn(unpack_direction(segment.normal)), blade.along) + NUDGE);
    blade.tilt = turn(FROND_TILT * frond.xyz + BENDING_TILT * bending + RIB_TILT * rib.xyz * resolved(RIB_SIZE, footprint));
    blade.length = run * length(offset);
    blade.half_widths = scale * vec2f(
        taper_at(ahead) * root_at(behind, ahead, segment),
        taper_at(ahead - run) * root_at(behind + run, ahead - run, segment),
    );
    blade.behind = behind;
    blade.run = run;
    blade.shares = vec4f(body / MOST_BODY, youth, rib.w * 0.5 + 0.5, wetness_of(fate));
    blade.branch = segment.arrival >> 16u;
    return blade;
}

fn plate_of(blade: Blade, point: vec3f, footprint: f32) -> Plate {
    let offset = (point - blade.start) / frame.step;
    let along = dot(offset, blade.along);
    let across = dot(offset, blade.across);
    // A chord sinks a little under a curved surface, which is no distance across it.
    let over = max(abs(dot(offset, cross(blade.along, blade.across))) - SAG - SAG_GAIN * blade.length, 0.0);
    let share = saturate(along / max(blade.length, TINY));
    let past = along - share * blade.length;
    let half_width = mix(blade.half_widths.x, blade.half_widths.y, share);

    let side = sign(across);
    let row = (blade.behind + along - TOOTH_LEAN * abs(across)) * TEETH + TOOTH_STAGGER * side + FIRST_ROW;
    let crystal = random((blade.branch << 17u) + u32(row) * 2u + u32(across > 0.0)) - 0.5;
    let phase = fract(row);
    let tooth = min(phase / TOOTH_RISE, (1.0 - phase) / (1.0 - TOOTH_RISE)) * (1.0 + TOOTH_SPREAD * crystal.w) - TOOTH_INSET;
    // Wet ice loses its teeth.
    let detail = resolved(TOOTH_SIZE, footprint) * (1.0 - blade.shares.w);
    let distance = length(vec3f(past, across, over));
    let outward = saturate(distance / half_width);
    let rim = half_width + min(half_width, WIDEST_TOOTHED * frame.thickness) * detail * TOOTH_DEPTH * outward * tooth;
    // A broad root lies flat, under the ribs.
    let height = (rim - distance) * select(1.0, min(TALLEST_BLADE * frame.thickness / half_width, 1.0), rim > distance);

    let away = blade.along * past + blade.across * across;
    let roof = away / max(distance, SMALL) * mix(ROOF_SLOPES.x, ROOF_SLOPES.y, outward) * resolved(BLADE_SIZE, footprint);
    let flank = (blade.along - blade.across * side) * select(FLANK_SLOPES.x, FLANK_SLOPES.y, phase > TOOTH_RISE);
    // A root is too broad for rows of crystals, and has only the grain.
    let root = ramp(ROOT_WIDTHS, half_width / frame.thickness);
    // A crystal's own tilt is in the camera's frame, as the pictures of saved projects have it.
    let facet = (flank + CRYSTAL_TILT * crystal.xyz) * detail * (1.0 - ROOT_SMOOTHING * root);
    let body = mix(blade.shares.x, max(blade.shares.x, ROOT_BODY / MOST_BODY), root);
    return Plate(roof + facet + blade.tilt, height, body, blade.shares.y, blade.shares.z);
}

// Whether a segment is the one in `stride` that has a halo.
fn has_halo(segment: Segment, stride: u32) -> bool {
    return (steps_behind(segment) + ((segment.arrival >> 16u) & 0x7fffu)) % stride == 0u;
}

// How many segments it counts as in the frost's density.
fn halo_weight(segment: Segment, fate: Taper, index: u32) -> f32 {
    let faded_in = saturate(age_of(segment, index) * HALO_FADE_RATE + ramp(HALO_SETTLING, frame.playhead));
    return faded_in * left_of(fate) * sqrt(thickness_of(fate));
}
