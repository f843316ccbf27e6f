// Fuses segments into a layer of ice. The depth test keeps the highest blade over each pixel's point of the model.
//
// Lengths here are in steps.

#import lib/blade
#import raster/ice/decal

// Whether a plate's last 16 bits are its birth, for `raster/ice/passes`.
override KEEPS_BIRTH: bool = false;

// In footprints.
const SHORTEST_TWIG: f32 = 1.9;
// Turns a branch's number into a share, by which twigs differ in that.
const TWIG_LOTTERY: f32 = 0.001;
// The share of its room that a quad has at its ends.
const END_ROOM: f32 = 0.8;
// Seen edge on, a quad keeps this share of its width.
const EDGE_ON_ROOM: f32 = 0.5;
// Heights are ranked within this of the middle of the depth range, and this height is half-way out.
const RANK_RANGE: f32 = 0.4;
const RANK_KNEE: f32 = 8.0;

// A `Blade`, packed.
struct Fragment {
    @builtin(position) clip: vec4f,
    // The last numbers are its length, its half-width at each end, and the steps of its branch before it.
    @location(0) @interpolate(flat) start: vec4f,
    @location(1) @interpolate(flat) along: vec4f,
    @location(2) @interpolate(flat) across: vec4f,
    @location(3) @interpolate(flat) tilt: vec4f,
    // Its footprint, as bits; its shares; and its branch, under its birth.
    @location(4) @interpolate(flat) rest: vec3u,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    let index = visible[corner >> 2u];
    let seen = segments[index % CHUNK];
    let fate = tapers[index % CHUNK];
    let start = to_camera(start_of(seen));
    let footprint = footprint_at(start);
    let blade = blade_of(at_rest(index, seen), fate, index, footprint, frame.run);

    let eye = toward_eye(start);
    let offset = turn(offset_of(seen)) * length_of(seen);
    let facing = dot(turn(unpack_direction(seen.normal)), eye);
    let flatness = mix(EDGE_ON_ROOM, 1.0, saturate(abs(facing) / max(length(cross(normalize(offset), eye)), SMALL)));
    let widest = max(blade.half_widths.x, blade.half_widths.y);
    let room = (widest * (1.0 + TOOTH_ROOM * TOOTH_DEPTH) + SKIRT + 0.5 * footprint) * stretch_of(index);
    let reach = room * frame.step / abs(pixel_size(start));
    let quad = quad_corner(corner, start, start + offset * blade.run, reach * vec2f(END_ROOM, flatness));
    // A twig too short to see is left to the halos. Each goes at a distance of its own, so that none is seen to.
    let shortest = footprint * (SHORTEST_TWIG + fract(f32(blade.branch) * TWIG_LOTTERY) - 0.5);
    let is_twig = level_of(seen) > 1u && blade.behind + f32(steps_ahead(fate)) + 1.0 < shortest;
    return Fragment(
        select(quad, OFF_SCREEN, is_twig || left_of(fate) == 0.0),
        vec4f(blade.start, blade.length),
        vec4f(blade.along, blade.half_widths.x),
        vec4f(blade.across, blade.half_widths.y),
        vec4f(blade.tilt, blade.behind),
        vec3u(bitcast<u32>(footprint), pack4x8unorm(blade.shares), blade.branch | pack2x16unorm(vec2f(0.0, birth_of(index, frame.total)))),
    );
}

struct Layer {
    @location(0) plate: vec2u,
    @builtin(frag_depth) rank: f32,
}

@fragment
fn fragment(in: Fragment) -> Layer {
    var blade: Blade;
    blade.start = in.start.xyz;
    blade.along = in.along.xyz;
    blade.across = in.across.xyz;
    blade.tilt = in.tilt.xyz;
    blade.length = in.start.w;
    blade.half_widths = vec2f(in.along.w, in.across.w);
    blade.behind = in.tilt.w;
    blade.shares = unpack4x8unorm(in.rest.y);
    blade.branch = in.rest.z & 0xffffu;

    let depth = depth_at(depths, vec2u(in.clip.xy));
    let footprint = bitcast<f32>(in.rest.x);
    let plate = plate_of(blade, surface_at(in.clip.xy, depth), footprint);
    if depth == 0.0 || object_at(depths, vec2u(in.clip.xy)) != frame.object || plate.height < -SKIRT - 0.5 * footprint {
        discard;
    }
    let rank = plate.height + select(0.0, LAYER_RISE * own().layering * unpack2x16unorm(in.rest.z).y, plate.height > 0.0);
    var packed = pack_plate(plate);
    if KEEPS_BIRTH {
        packed.y = (packed.y & 0xffffu) | (in.rest.z & 0xffff0000u);
    }
    return Layer(packed, 0.5 + RANK_RANGE * rank / (RANK_KNEE + abs(rank)));
}
