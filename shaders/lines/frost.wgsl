// Frost: one tapered quad a segment, expanded here from the stored segments.
//
// A fragment's alpha is the share of the pixel that the line covers, and the target adds these up. So a line thinner
// or shorter than a pixel fades instead of flickering, joints leave no seam, and drawing order does not matter.

@group(1) @binding(1) var<storage, read> tapers: array<Taper>;
@group(1) @binding(2) var<storage, read> visible: array<u32>;

// The width of the pixel filter.
const FILTER: f32 = 1.25;
// How far the teeth of a line's edge stand out, as a share of its half-width.
const TEETH: f32 = 0.55;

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

fn lit(normal: vec3f) -> vec3f {
    let key = saturate(dot(normal, frame.key.direction.xyz) * 0.62 + 0.38);
    let rim = saturate(dot(normal, frame.rim.direction.xyz) * 0.8 + 0.2);
    return 0.72 * frame.key.colour.rgb * key * key + 0.75 * frame.rim.colour.rgb * rim + frame.sky.rgb * (0.95 + 0.35 * normal.y);
}

// How nearly a facet mirrors each light into the eye.
fn flash(facet: vec3f, eye: vec3f, sharpness: f32) -> vec3f {
    let miss = vec2f(dot(facet, normalize(frame.key.direction.xyz + eye)), dot(facet, normalize(frame.rim.direction.xyz + eye))) - 1.0;
    let hit = exp2(miss * sharpness);
    return frame.key.colour.rgb * hit.x + 0.6 * frame.rim.colour.rgb * hit.y;
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Corner {
    let index = visible[corner >> 2u];
    let segment = segments[index % CHUNK];
    let fate = tapers[index % CHUNK];
    let taper = fate.future;
    let at_end = (corner & 1u) == 1u;
    let level = level_of(segment);
    let is_line = level < GRAIN;

    let age = age_of(segment, index);
    // How many segments this quad stands for.
    let run = select(1.0, f32(min(frame.run, (taper & 0xffffu) + 1u)), is_line);
    let grown = saturate(age / max(run * unpack2x16unorm(taper).y, 1e-7));
    // Toward the end of the timeline all frost comes of age.
    let settled = smoothstep(0.8, 1.0, frame.playhead);
    let maturity = saturate(age / 0.12 + settled);
    let offset = turn(offset_of(segment));
    var start = to_camera(start_of(segment));
    var end = start + offset * (run * length_of(segment) * max(grown, settled * settled * settled * settled));
    let steps = distance(start, end) / frame.step;
    let eye = toward_eye(start);
    let outward = turn(unpack_direction(segment.normal));
    let facing = dot(outward, eye);
    let opacity = weight_of(level, index, facing, abs(pixel_size(start))) * left_of(fate) * (1.0 - 0.5 * wetness_of(fate));
    if steps < 1e-3 || min(start.z, end.z) > -frame.near {
        return Corner(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(), vec4f(), vec4f(), 0u);
    }
    if max(start.z, end.z) > -frame.near {
        let cut = mix(start, end, (-frame.near - start.z) / (end.z - start.z));
        start = select(start, cut, start.z > -frame.near);
        end = select(end, cut, end.z > -frame.near);
    }

    let tangent = normalize(offset);
    let normal = select(outward * select(1.0, -1.0, facing < -0.1), normalize(outward + 0.7 * eye), level == NEEDLE);
    let side = cross(normal, tangent);
    let point = select(start, end, at_end);
    let pixel = pixel_size(point);
    let remaining = select(0.0, f32(taper & 0xffffu) + 1.0 - select(0.0, run, at_end), is_line);
    let pointed = at_end && (remaining == 0.0 || grown < 1.0);
    // Seen edge on, a line is as tall as a ridge, not as wide as a ribbon.
    let flatness = 0.55 + 0.45 * saturate(abs(facing) / max(length(cross(tangent, eye)), 1e-3));
    let wide = select(f32(taper & 0xffffu) / 4096.0, width(remaining * maturity, level) * sqrt(thickness_of(fate)), is_line) * select(1.0, 1.0 - 0.65 / run, pointed && level != GRAIN) * frame.thickness * frame.step;
    let half_width = 0.5 * wide * flatness / pixel;

    // A segment is a chord, and sinks up to half a step into a ridge; its quad also reaches sideways into a slope.
    let lift = 0.7 * frame.step + (wide + 1.5 * pixel) * min(1.0 / max(abs(facing), 0.01), 4.0);
    let a = on_screen(start, lift);
    let b = on_screen(end, lift);
    let span = distance(a.xy, b.xy);
    let along = direction_or(b.xy - a.xy, vec2f(1.0, 0.0));
    // Starting square to the segment before closes the wedge at a bend.
    let behind = start - turn(unpack_direction(segment.arrival)) * frame.step;
    let before = direction_or(a.xy - on_screen(behind, 0.0).xy, along);
    let square = select(along, before, !at_end && span > 4.0 && dot(before, along) > 0.9);
    let lengthwise = select(-0.5, 0.5, at_end) * FILTER;
    let across = select(-1.0, 1.0, (corner & 2u) == 2u) * (half_width * (1.0 + TEETH * toothed(half_width)) + 0.5 * FILTER);
    let centre = select(a, b, at_end);
    let position = centre.xy + square * lengthwise + vec2f(-square.y, square.x) * across;

    // Facets are fixed to the model: one for the whole frond, and a small steep one on a few segments.
    let frond = random(segment.frond_and_birth >> 16u);
    let own = random(index);
    let sheen = flash(normalize(normal + 0.9 * turn(frond.xyz - 0.5) + 0.16 * tangent), eye, 36.0);
    let spark = flash(normalize(normal + 2.2 * turn(own.xyz - 0.5)), eye, 260.0) * step(own.w, 0.25);
    // Like a fibre, a line shines most when it lies across the light.
    let skew = dot(tangent, normalize(frame.key.direction.xyz + eye));
    let satin = 0.78 + 0.4 * exp2(-9.0 * skew * skew);
    // Every corner must agree on what is flat: Vulkan takes it from the first of a triangle, and GL from the last.
    let bold = select(saturate((width(select(0.0, f32(taper & 0xffffu) + 1.0, is_line), level) - 0.2) * 1.3), 0.1, level == NEEDLE);
    let grain = mix(0.55 + 1.35 * own.w * own.w, 1.0, 0.8 * bold);
    let albedo = mix(frame.frost_colour.rgb, vec3f(0.92, 0.97, 1.0), bold) * (0.95 + 0.4 * bold) * (0.7 + 0.6 * frond.w) * satin * grain;
    let youth = (1.0 - settled) * exp2(-age * 38.0) * frame.front * f32(level != GRAIN);
    let shine = frame.glints * (1.1 * sheen * albedo + 22.0 * spark) + youth * vec3f(1.1, 2.0, 2.7) + frame.backlit * albedo * frame.rim.colour.rgb * 0.55;
    let left = albedo * lit(normalize(normal + 0.8 * side)) + shine;
    let right = albedo * lit(normalize(normal - 0.8 * side)) + shine;

    let place = vec4f(select(0.0, span, at_end) + lengthwise, across, half_width, span);
    return Corner(vec4f(position * 2.0 / frame.size, centre.z, 1.0), place, vec4f(left, opacity), vec4f(right, select(0.0, steps, is_line)), index);
}

// How much detail within a line is worth showing, at a half-width in pixels.
fn toothed(half_width: f32) -> f32 {
    return smoothstep(0.9, 2.6, half_width);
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
    var colour = mix(in.right.rgb, in.left.rgb, saturate(0.5 + across * min(half_width, 1.0) * 0.6));

    let detail = toothed(half_width) * smoothstep(4.0, 10.0, span);
    if detail > 0.0 && in.right.w > 0.0 {
        // From near, a line is a row of small blades that lean toward its tip, each with a tilt of its own.
        let outward = abs(across) / half_width;
        let is_left = u32(across > 0.0);
        let blades = 3.0 * in.right.w;
        let row = in.place.x / span * blades - 0.75 * outward * half_width / span * blades + 0.5 * f32(is_left) + 8.0;
        let blade = random(in.seed * 32u + u32(row) * 2u + is_left);
        let phase = fract(row);
        let tooth = min(phase / 0.65, (1.0 - phase) / 0.35) * (0.6 + 0.8 * blade.x);
        half_width *= 1.0 + detail * TEETH * (min(tooth, 1.0) * 2.0 - 1.0);
        let spine = exp2(-14.0 * outward * outward);
        let facet = 0.42 + 0.55 * blade.y + 0.4 * tooth * outward + 0.9 * frame.glints * step(0.96, blade.z) * tooth;
        // Blades are clearer than the spine, and tinted like thick ice.
        let tint = mix(frame.frost_colour.rgb, vec3f(1.0), saturate(facet - 0.6));
        colour *= mix(vec3f(1.0), mix(0.62 * facet * facet * tint, vec3f(0.9), spine), detail);
    }
    if in.right.w == 0.0 {
        // From near, a grain or a needle is a crystal with pointed ends.
        let pointing = saturate(min(in.place.x, span - in.place.x) / max(0.7 * half_width, 1e-3));
        half_width *= mix(1.0, pointing, toothed(half_width));
    }
    let share = cover(in.place.x - 0.5 * span, 0.5 * span) * cover(across, half_width) * in.left.a;
    return vec4f(colour, 1.0) * share;
}
