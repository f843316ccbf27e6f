// Frost: one tapered quad a segment, expanded here from the stored segments.
//
// A fragment's alpha is the share of the pixel that the line covers, and the target adds these up. So a line thinner
// or shorter than a pixel fades instead of flickering, joints leave no seam, and drawing order does not matter.

#import lib/packing
#import raster/lines/line_light
#import raster/lines/weight
#import raster/quads

// The width of the pixel filter.
const FILTER: f32 = 1.25;
// The least time that a quad takes to extend, and the time that a line takes to reach its width.
const QUICKEST_EXTENSION: f32 = 1e-7;
const MATURING: f32 = 0.12;
// The share of its opacity that a wet line loses.
const WET_FADING: f32 = 0.5;
// How far a needle's normal is turned to the eye.
const NEEDLE_TURN: f32 = 0.7;
// The share of its width that a line keeps when it is seen edge on, and that it loses at its tip.
const EDGE_ON_WIDTH: f32 = 0.55;
const POINTING: f32 = 0.65;
// A segment is a chord, and sinks into a ridge; its quad also reaches sideways into a slope. So it is lifted by this many
// steps, and by its width and this many pixels times the slope, up to the steepest.
const CHORD_LIFT: f32 = 0.7;
const PIXEL_LIFT: f32 = 1.5;
const STEEPEST_LIFT: f32 = 4.0;
// A joint is mitred if the segment is this many pixels long, and bends by less than this cosine.
const SHORTEST_MITRE: f32 = 4.0;
const SHARPEST_MITRE: f32 = 0.9;
// How fast one face of the ridge gives way to the other, for each pixel across.
const RIDGE_SHARPNESS: f32 = 0.6;

// In pixels: the half-widths and the lengths over which a line shows its small blades.
const DETAILED_HALF_WIDTHS = vec2f(0.9, 2.6);
const DETAILED_LENGTHS = vec2f(4.0, 10.0);
// Those blades: how many a step, how far they lean, a start that keeps their rows positive, and a segment's seeds for them.
const BLADES_A_STEP: f32 = 3.0;
const BLADE_LEAN: f32 = 0.75;
const FIRST_BLADE: f32 = 8.0;
const SEEDS_A_SEGMENT: u32 = 32u;
// How far they stand out, as a share of the half-width, and the share of each over which it rises.
const BLADE_DEPTH: f32 = 0.55;
const BLADE_RISE: f32 = 0.65;
// The length of the shortest, and what a lot adds.
const SHORTEST_BLADE: f32 = 0.6;
const BLADE_SPREAD: f32 = 0.8;
// A blade's facet: at its dullest, what its lot and its tip add, and the flash of those whose lot is over the last.
const DULLEST_FACET: f32 = 0.42;
const FACET_SPREAD: f32 = 0.55;
const FACET_TIP_GAIN: f32 = 0.4;
const FACET_FLASH: f32 = 0.9;
const FLASHING_LOT: f32 = 0.96;
// A facet brighter than this loses its tint.
const WHITE_FACET: f32 = 0.6;
// The brightness of the blades and of the spine, and how fast the spine halves with the square of the way out.
const BLADE_BRIGHTNESS: f32 = 0.62;
const SPINE_BRIGHTNESS: f32 = 0.9;
const SPINE_FALLOFF: f32 = 14.0;
// The length of a crystal's point, in its half-width.
const CRYSTAL_POINT: f32 = 0.7;

struct Corner {
    @builtin(position) clip: vec4f,
    // In pixels: along from the start, across from the middle, the half-width here, and the whole length.
    @location(0) place: vec4f,
    // The light from the left and the right face of the line's ridge, and its opacity.
    @location(1) @interpolate(flat) left: vec4f,
    // The last number is how many steps of the segment are drawn; 0 for a grain or a needle.
    @location(2) @interpolate(flat) right: vec4f,
    @location(3) @interpolate(flat) seed: u32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Corner {
    let index = visible[corner >> 2u];
    let segment = segments[index % CHUNK];
    let fate = tapers[index % CHUNK];
    let at_end = (corner & 1u) == 1u;
    let level = level_of(segment);
    let is_line = level < GRAIN;

    let age = age_of(segment, index);
    // How many segments this quad stands for.
    let run = select(1.0, f32(min(frame.run, steps_ahead(fate) + 1u)), is_line);
    let grown = saturate(age / max(run * pace_of(fate), QUICKEST_EXTENSION));
    let settled = settling();
    let maturity = saturate(age / MATURING + settled);
    let offset = turn(offset_of(segment));
    var start = to_camera(start_of(segment));
    var end = start + offset * (run * length_of(segment) * max(grown, settled * settled * settled * settled));
    let steps = distance(start, end) / frame.step;
    let eye = toward_eye(start);
    let outward = turn(unpack_direction(segment.normal));
    let facing = dot(outward, eye);
    let opacity = weight_of(level, index, facing, abs(pixel_size(start))) * left_of(fate) * (1.0 - WET_FADING * wetness_of(fate));
    if steps < SMALL || min(start.z, end.z) > -frame.near {
        return Corner(OFF_SCREEN, vec4f(), vec4f(), vec4f(), 0u);
    }
    if max(start.z, end.z) > -frame.near {
        let cut = mix(start, end, (-frame.near - start.z) / (end.z - start.z));
        start = select(start, cut, start.z > -frame.near);
        end = select(end, cut, end.z > -frame.near);
    }

    let tangent = normalize(offset);
    let normal = select(outward * select(1.0, -1.0, facing < HORIZON.x), normalize(outward + NEEDLE_TURN * eye), level == NEEDLE);
    let pixel = pixel_size(select(start, end, at_end));
    let remaining = select(0.0, f32(steps_ahead(fate)) + 1.0 - select(0.0, run, at_end), is_line);
    let is_pointed = at_end && (remaining == 0.0 || grown < 1.0) && level != GRAIN;
    // Seen edge on, a line is as tall as a ridge, not as wide as a ribbon.
    let flatness = mix(EDGE_ON_WIDTH, 1.0, saturate(abs(facing) / max(length(cross(tangent, eye)), SMALL)));
    let sliver_width = f32(fate.future & 0xffffu) / WIDTH_UNITS;
    let own_width = select(sliver_width, width(remaining * maturity, level) * sqrt(thickness_of(fate)), is_line);
    let wide = own_width * select(1.0, 1.0 - POINTING / run, is_pointed) * frame.thickness * frame.step;
    let half_width = 0.5 * wide * flatness / pixel;

    let lift = CHORD_LIFT * frame.step + (wide + PIXEL_LIFT * pixel) / max(abs(facing), 1.0 / STEEPEST_LIFT);
    let a = on_screen(start, lift);
    let b = on_screen(end, lift);
    let span = distance(a.xy, b.xy);
    let along = direction_or(b.xy - a.xy, vec2f(1.0, 0.0));
    // Starting square to the segment before closes the wedge at a bend.
    let behind = start - turn(unpack_direction(segment.arrival)) * frame.step;
    let before = direction_or(a.xy - on_screen(behind, 0.0).xy, along);
    let square = select(along, before, !at_end && span > SHORTEST_MITRE && dot(before, along) > SHARPEST_MITRE);
    let lengthwise = select(-0.5, 0.5, at_end) * FILTER;
    let across = select(-1.0, 1.0, (corner & 2u) == 2u) * (half_width * (1.0 + BLADE_DEPTH * toothed(half_width)) + 0.5 * FILTER);
    let centre = select(a, b, at_end);
    let position = centre.xy + square * lengthwise + vec2f(-square.y, square.x) * across;

    let ridge = ridge_of(segment, fate, index, normal, tangent, eye);
    let place = vec4f(select(0.0, span, at_end) + lengthwise, across, half_width, span);
    let clip = vec4f(position * 2.0 / frame.size, centre.z, 1.0);
    return Corner(clip, place, vec4f(ridge.left, opacity), vec4f(ridge.right, select(0.0, steps, is_line)), index);
}

// How much detail within a line is worth showing, at a half-width in pixels.
fn toothed(half_width: f32) -> f32 {
    return ramp(DETAILED_HALF_WIDTHS, half_width);
}

// The share of the pixel filter that lies within `half` of 0.
fn cover(at: f32, half: f32) -> f32 {
    return max(min(at + 0.5 * FILTER, half) - max(at - 0.5 * FILTER, -half), 0.0) / FILTER;
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let across = in.place.y;
    let span = in.place.w;
    var half_width = max(in.place.z, 0.0);
    var colour = mix(in.right.rgb, in.left.rgb, saturate(0.5 + across * min(half_width, 1.0) * RIDGE_SHARPNESS));

    let detail = toothed(half_width) * ramp(DETAILED_LENGTHS, span);
    if detail > 0.0 && in.right.w > 0.0 {
        // From near, a line is a row of small blades that lean toward its tip, each with a tilt of its own.
        let outward = abs(across) / half_width;
        let is_left = u32(across > 0.0);
        let blades = BLADES_A_STEP * in.right.w;
        let row = in.place.x / span * blades - BLADE_LEAN * outward * half_width / span * blades + 0.5 * f32(is_left) + FIRST_BLADE;
        let blade = random(in.seed * SEEDS_A_SEGMENT + u32(row) * 2u + is_left);
        let phase = fract(row);
        let tooth = min(phase / BLADE_RISE, (1.0 - phase) / (1.0 - BLADE_RISE)) * (SHORTEST_BLADE + BLADE_SPREAD * blade.x);
        half_width *= 1.0 + detail * BLADE_DEPTH * (min(tooth, 1.0) * 2.0 - 1.0);
        let spine = exp2(-SPINE_FALLOFF * outward * outward);
        let flash = FACET_FLASH * frame.glints * step(FLASHING_LOT, blade.z) * tooth;
        let facet = DULLEST_FACET + FACET_SPREAD * blade.y + FACET_TIP_GAIN * tooth * outward + flash;
        // Blades are clearer than the spine, and tinted like thick ice.
        let tint = mix(frame.frost_colour, vec3f(1.0), saturate(facet - WHITE_FACET));
        colour *= mix(vec3f(1.0), mix(BLADE_BRIGHTNESS * facet * facet * tint, vec3f(SPINE_BRIGHTNESS), spine), detail);
    }
    if in.right.w == 0.0 {
        // From near, a grain or a needle is a crystal with pointed ends.
        let pointing = saturate(min(in.place.x, span - in.place.x) / max(CRYSTAL_POINT * half_width, SMALL));
        half_width *= mix(1.0, pointing, toothed(half_width));
    }
    let share = cover(in.place.x - 0.5 * span, 0.5 * span) * cover(across, half_width) * in.left.a;
    return vec4f(colour, 1.0) * share;
}
