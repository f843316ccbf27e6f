// Fuses segments into a layer of ice. Each is a roof-shaped blade, and the depth test keeps the highest over each
// pixel's point of the model. A second, sparser pass adds up soft halos, which say how much frost is near.
//
// Lengths here are in steps. In a pose, only a quad's corners are posed: all else is as the camera would see it at rest.

@group(1) @binding(1) var<storage, read> tapers: array<Taper>;
@group(1) @binding(2) var<storage, read> visible: array<u32>;
@group(1) @binding(3) var<storage, read> resting: array<Segment>;
@group(1) @binding(4) var<storage, read> strains: array<Strain>;
@group(2) @binding(0) var depths: texture_2d<u32>;
@group(2) @binding(1) var rests: texture_2d<u32>;

// How far past its edge a blade is recorded, for its ragged rim and its shadow.
const SKIRT: f32 = 0.45;
// A blade is made of small crystals that lean toward its tip: how many a step, and how far they stand out.
const TEETH: f32 = 1.9;
const TOOTH_DEPTH: f32 = 0.5;
// The share of the timeline over which a blade fills out.
const RIPENING: f32 = 0.25;
// In footprints.
const SHORTEST_TWIG: f32 = 1.9;

// Stems are no wider than their ribs.
fn full_half_width(level: u32) -> f32 {
    return select(select(select(0.56, 0.7, level == 2u), 0.88, level == 1u), 0.82, level == 0u);
}

// It comes to a point over its last steps.
fn taper_at(ahead: f32) -> f32 {
    return 1.0 - 0.7 * exp2(-0.95 * max(ahead, 0.0));
}

// The arms of a nucleus spread out at the root, and close the hole that their first ribs leave.
fn root_at(behind: f32, ahead: f32, segment: Segment) -> f32 {
    return 1.0 + 4.0 * exp2(-0.028 * behind * behind) * smoothstep(2.0, 30.0, ahead) * f32(segment.arrival >> 31u);
}

// A segment at rest, given the one that is `seen`.
fn at_rest(index: u32, seen: Segment) -> Segment {
    if IS_POSED {
        return resting[index % CHUNK];
    }
    return seen;
}

// How many times wider than at rest it may be.
fn stretch_of(index: u32) -> f32 {
    if IS_POSED {
        return strains[index % CHUNK].most;
    }
    return 1.0;
}

// The model's point at a pixel, at rest.
fn surface_at(pixel: vec2f, depth: f32) -> vec3f {
    if IS_POSED {
        return to_camera(unpack_rest(textureLoad(rests, vec2u(pixel), 0)).local);
    }
    return point_at(pixel, depth);
}

// A corner of a quad around a line from `start` to `end`, with this much room in pixels at its ends and its sides.
fn quad_corner(corner: u32, start: vec3f, end: vec3f, room: vec2f) -> vec4f {
    let a = on_screen(start, 0.0).xy;
    let b = on_screen(end, 0.0).xy;
    let along = direction_or(b - a, vec2f(1.0, 0.0));
    let way = vec2f(f32(corner & 1u), f32((corner >> 1u) & 1u)) * 2.0 - 1.0;
    let position = select(a, b, way.x > 0.0) + along * (way.x * room.x) + vec2f(-along.y, along.x) * (way.y * room.y);
    return vec4f(position * 2.0 / frame.size, 0.5, 1.0);
}

struct Blade {
    @builtin(position) clip: vec4f,
    // The last numbers are its length, its half-width at each end, and the steps of its branch before it.
    @location(0) @interpolate(flat) start: vec4f,
    @location(1) @interpolate(flat) along: vec4f,
    @location(2) @interpolate(flat) across: vec4f,
    @location(3) @interpolate(flat) tilt: vec4f,
    // Its footprint, as bits; its body, youth, lot and wetness, packed; and a number for its branch.
    @location(4) @interpolate(flat) rest: vec3u,
}

@vertex
fn blade_vertex(@builtin(vertex_index) corner: u32) -> Blade {
    let index = visible[corner >> 2u];
    let seen = segments[index % CHUNK];
    let segment = at_rest(index, seen);
    let fate = tapers[index % CHUNK];
    let taper = fate.future;
    let local = start_of(segment);
    let start = to_camera(local);
    let normal = turn(unpack_direction(segment.normal));
    let offset = turn(offset_of(segment));
    let along = normalize(offset);
    let across = normalize(cross(normal, along) + 1e-6);

    // Toward the end of the timeline all frost comes of age.
    let settled = smoothstep(0.8, 1.0, frame.playhead);
    let age = age_of(segment, index);
    let steps_since = age / max(unpack2x16unorm(taper).y, 1e-5) + 4.0 * settled * settled * settled * settled;
    let ahead = min(f32(taper & 0xffffu) + 1.0, steps_since);
    let run = min(f32(frame.run), ahead);
    let ripeness = smoothstep(0.0, RIPENING, age + 0.5 * RIPENING * settled);
    let behind = f32(segment.frond_and_birth & 0xffffu);

    let frond = random(segment.frond_and_birth >> 16u) * 2.0 - 1.0;
    let rib = random((segment.arrival & 0xffffu) + 0x10000u) * 2.0 - 1.0;
    let damp = climate(local);
    let scale = frame.thickness * sqrt(sqrt(thickness_of(fate)) * left_of(fate)) * full_half_width(level_of(segment)) * (0.6 + 0.4 * ripeness) * exp2(0.36 * damp + 0.22 * frond.w + 0.2 * rib.w);
    let widths = scale * vec2f(taper_at(ahead) * root_at(behind, ahead, segment), taper_at(ahead - run) * root_at(behind + run, ahead - run, segment));

    let seen_start = to_camera(start_of(seen));
    let footprint = footprint_at(seen_start);
    // A frond is one crystal, so all of it leans one way; but a long one bends as it goes.
    let bending = sin(local.yzx * (9.0 / ice.radius) + frond.zxy * 3.0);
    let tilt = turn(0.44 * frond.xyz + 0.1 * bending + 0.2 * rib.xyz * resolved(3.0, footprint));
    let body = thickness_of(fate) * (0.4 + 0.6 * ripeness) * exp2(0.55 * damp + 0.6 * frond.w + 0.2 * rib.w) * (0.7 + 0.3 * taper_at(0.2 * ahead));
    let youth = (1.0 - settled) * exp2(-age * 30.0);

    let eye = toward_eye(seen_start);
    let seen_offset = turn(offset_of(seen)) * length_of(seen);
    let facing = dot(turn(unpack_direction(seen.normal)), eye);
    let flatness = 0.5 + 0.5 * saturate(abs(facing) / max(length(cross(normalize(seen_offset), eye)), 1e-3));
    let room = (max(widths.x, widths.y) * (1.0 + 0.4 * TOOTH_DEPTH) + SKIRT + 0.5 * footprint) * stretch_of(index);
    let reach = room * frame.step / abs(pixel_size(seen_start));
    let span = run * length(offset);
    let quad = quad_corner(corner, seen_start, seen_start + seen_offset * run, reach * vec2f(0.8, flatness));
    // A twig too short to see is left to the halos. Each goes at a distance of its own, so that none is seen to.
    let shortest = footprint * (SHORTEST_TWIG + fract(f32(segment.arrival >> 16u) * 0.001) - 0.5);
    let is_twig = level_of(segment) > 1u && behind + f32(taper & 0xffffu) + 1.0 < shortest;
    let clip = select(quad, vec4f(2.0, 2.0, 0.5, 1.0), is_twig || left_of(fate) == 0.0);
    let rest = vec3u(bitcast<u32>(footprint), pack4x8unorm(vec4f(body / 3.0, youth, rib.w * 0.5 + 0.5, wetness_of(fate))), segment.arrival >> 16u);
    return Blade(clip, vec4f(start, span), vec4f(along, widths.x), vec4f(across, widths.y), vec4f(tilt, behind), rest);
}

struct Layer {
    @location(0) plate: vec2u,
    @builtin(frag_depth) rank: f32,
}

@fragment
fn blade_fragment(in: Blade) -> Layer {
    let depth = depth_at(depths, vec2u(in.clip.xy));
    let footprint = bitcast<f32>(in.rest.x);
    let offset = (surface_at(in.clip.xy, depth) - in.start.xyz) / frame.step;
    let along = dot(offset, in.along.xyz);
    let across = dot(offset, in.across.xyz);
    // A chord sinks a little under a curved surface, which is no distance across it.
    let over = max(abs(dot(offset, cross(in.along.xyz, in.across.xyz))) - 0.4 - 0.1 * in.start.w, 0.0);
    let share = saturate(along / max(in.start.w, 1e-4));
    let past = along - share * in.start.w;
    let half_width = mix(in.along.w, in.across.w, share);

    let side = sign(across);
    let row = (in.tilt.w + along - 1.1 * abs(across)) * TEETH + 0.25 * side + 16.0;
    let crystal = random((in.rest.z << 17u) + u32(row) * 2u + u32(across > 0.0)) - 0.5;
    let phase = fract(row);
    let tooth = min(phase / 0.7, (1.0 - phase) / 0.3);
    let rest = unpack4x8unorm(in.rest.y);
    // Wet ice loses its teeth.
    let detail = resolved(0.5, footprint) * (1.0 - rest.w);
    let distance = length(vec3f(past, across, over));
    let outward = saturate(distance / half_width);
    let rim = half_width + min(half_width, 1.6 * frame.thickness) * detail * TOOTH_DEPTH * outward * (tooth * (1.0 + 1.2 * crystal.w) - 0.6);
    // A broad root lies flat, under the ribs.
    let height = (rim - distance) * select(1.0, min(1.2 * frame.thickness / half_width, 1.0), rim > distance);
    if depth == 0.0 || height < -SKIRT - 0.5 * footprint {
        discard;
    }

    let away = in.along.xyz * past + in.across.xyz * across;
    let roof = away / max(distance, 1e-3) * mix(0.3, 0.85, outward) * resolved(1.3, footprint);
    let flank = (in.along.xyz - in.across.xyz * side) * select(-0.13, 0.3, phase > 0.7);
    // A root is too broad for rows of crystals, and has only the grain.
    let root = smoothstep(1.5, 2.6, half_width / frame.thickness);
    let facet = (flank + 0.55 * crystal.xyz) * detail * (1.0 - 0.85 * root);
    let plate = Plate(roof + facet + in.tilt.xyz, height, mix(rest.x, max(rest.x, 0.45), root), rest.y, rest.z);
    return Layer(pack_plate(plate), 0.5 + 0.4 * height / (8.0 + abs(height)));
}

struct Halo {
    @builtin(position) clip: vec4f,
    // The last is how many segments a square step it adds at its centre.
    @location(0) @interpolate(flat) center: vec4f,
}

@vertex
fn halo_vertex(@builtin(vertex_index) corner: u32) -> Halo {
    let index = visible[corner >> 2u];
    let segment = segments[index % CHUNK];
    let center = to_camera(start_of(segment));
    let fate = tapers[index % CHUNK];
    let faded_in = saturate(age_of(segment, index) * 80.0 + smoothstep(0.95, 1.0, frame.playhead));
    // The kernel's integral is a third of its disc's area.
    let density = f32(ice.halo_stride) * faded_in * left_of(fate) * sqrt(thickness_of(fate)) * 3.0 / (3.14159 * ice.halo_radius * ice.halo_radius);
    let reach = 0.92 * ice.halo_radius * stretch_of(index) * frame.step / abs(pixel_size(center));
    return Halo(quad_corner(corner, center, center, vec2f(reach)), vec4f(to_camera(start_of(at_rest(index, segment))), density));
}

// Its target is half the size of the others.
@fragment
fn halo_fragment(in: Halo) -> @location(0) vec4f {
    let pixel = min(floor(in.clip.xy) * 2.0, frame.size - 1.0);
    let offset = (surface_at(pixel + 0.5, depth_at(depths, vec2u(pixel))) - in.center.xyz) / (ice.halo_radius * frame.step);
    let falloff = saturate(1.0 - dot(offset, offset));
    return vec4f(in.center.w * falloff * falloff);
}
