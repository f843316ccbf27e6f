// Makes the frost map from a chunk's segments at rest: `claim` finds the tiles that it needs, and `lay` fills them.

#import Range
#import Trace
#import lib/blade
#import trace/tiles

@group(1) @binding(0) var<storage, read> segments: array<Segment>;
@group(1) @binding(1) var<storage, read> tapers: array<Taper>;
@group(1) @binding(2) var<uniform> range: Range;
@group(1) @binding(3) var<uniform> trace: Trace;
// The table, the count of tiles, and the tiles.
@group(1) @binding(4) var<storage, read_write> frost_map: array<atomic<u32>>;

// A segment is also laid along any axis that its normal is within this of being nearest to, and not too far across.
const AXIS_SLACK: f32 = 0.28;
const LEAST_RISE_ALONG: f32 = 0.3;
// In texels: the furthest that a segment reaches, which keeps it within two by two tiles, and its least halo.
const FURTHEST_REACH: f32 = 7.9;
const LEAST_HALO: f32 = 3.0;
// One segment in this many has a halo.
const HALO_STRIDE: u32 = 2u;

// A segment as it is seen along one axis, in texels.
struct Aspect {
    axis: u32,
    middle: vec3f,
    normal: vec3f,
    // The first of its two by two tiles.
    tile: vec3i,
    is_used: bool,
}

// `rank` is 0 for the axis that its normal is nearest to.
fn aspect_of(segment: Segment, rank: u32) -> Aspect {
    let normal = unpack_direction(segment.normal);
    let nearest = nearest_axis(abs(normal));
    let farthest = nearest_axis(select(-abs(normal), vec3f(-2.0), vec3u(0u, 1u, 2u) == vec3u(nearest)));
    let axis = select(select(farthest, 3u - nearest - farthest, rank == 1u), nearest, rank == 0u);
    let seen = seen_along(normal, axis);
    let middle = seen_along(start_of(segment) + 0.5 * offset_of(segment) * length_of(segment), axis) / trace.frost_texel;
    let tile = vec3i(floor(middle / f32(TILE_SIDE) - vec3f(0.5, 0.5, 0.0)));
    return Aspect(axis, middle, seen, tile, abs(seen.z) >= max(largest(abs(normal)) - AXIS_SLACK, LEAST_RISE_ALONG));
}

fn key_at(aspect: Aspect, corner: u32) -> u32 {
    return key_of(aspect.tile + vec3i(vec3u(corner & 1u, corner >> 1u, 0u)), aspect.axis, aspect.normal.z);
}

fn claim_tile(key: u32) {
    var probe = 0u;
    while probe < MOST_PROBES {
        let entry = entry_of(key, probe);
        let attempt = atomicCompareExchangeWeak(&frost_map[entry], 0u, key);
        if attempt.exchanged {
            atomicStore(&frost_map[entry + 1u], FIRST_TILE + TILE_WORDS * atomicAdd(&frost_map[TILE_COUNT], 1u));
        }
        probe = select(probe + u32(attempt.old_value != 0u), MOST_PROBES, attempt.exchanged || attempt.old_value == key);
    }
}

// Every segment claims its tiles, born or not, so the size of a texel stays the same through a clip.
@compute @workgroup_size(TRACE_GROUP)
fn claim(@builtin(global_invocation_id) id: vec3u) {
    let segment = segments[id.x];
    let is_there = id.x < range.count && length_of(segment) > 0.0;
    for (var tile = 0u; is_there && tile < 12u; tile++) {
        let aspect = aspect_of(segment, tile / 4u);
        if !aspect.is_used {
            break;
        }
        claim_tile(key_at(aspect, tile % 4u));
    }
}

fn tile_at(key: u32) -> u32 {
    var probe = 0u;
    while probe < MOST_PROBES && atomicLoad(&frost_map[entry_of(key, probe)]) != key {
        probe++;
    }
    return atomicLoad(&frost_map[entry_of(key, probe) + 1u]);
}

// The word for a cell of a grid with `side` cells to a tile.
fn word_of(aspect: Aspect, tiles: vec4u, cell: vec2i, side: i32) -> u32 {
    let inside = cell - aspect.tile.xy * side;
    let row = select(tiles.xy, tiles.zw, inside.y >= side);
    return select(row.x, row.y, inside.x >= side) + u32((inside.y % side) * side + inside.x % side);
}

// The point of the segment's own plane at a place across the axis.
fn on_plane(aspect: Aspect, across: vec2f) -> vec3f {
    return vec3f(across, aspect.middle.z - dot(across - aspect.middle.xy, aspect.normal.xy) / aspect.normal.z);
}

fn lay_blade(aspect: Aspect, tiles: vec4u, blade: Blade, footprint: f32) {
    let widest = max(blade.half_widths.x, blade.half_widths.y);
    let reach = min((0.5 * blade.length + widest + SKIRT) / footprint, FURTHEST_REACH);
    let first = vec2i(round(aspect.middle.xy - reach));
    let size = vec2i(round(aspect.middle.xy + reach)) - first;
    var texel = first;
    while texel.y < first.y + size.y {
        let point = on_plane(aspect, vec2f(texel) + 0.5);
        let plate = plate_of(blade, to_camera(unseen_along(point, aspect.axis) * trace.frost_texel), footprint);
        if plate.height > -SKIRT {
            let slope = seen_along(to_local(plate.slope), aspect.axis).xy;
            let word = pack_texel(plate.height, plate.body, slope, point.z - f32(aspect.tile.z * TILE_SIDE));
            atomicMax(&frost_map[word_of(aspect, tiles, texel, TILE_SIDE)], word);
        }
        texel = select(texel + vec2i(1, 0), vec2i(first.x, texel.y + 1), texel.x + 1 >= first.x + size.x);
    }
}

fn lay_halo(aspect: Aspect, tiles: vec4u, weight: f32, footprint: f32) {
    let radius = clamp(HALO_RADIUS / footprint, LEAST_HALO, FURTHEST_REACH);
    let peak = weight / (HALO_KERNEL_AREA * radius * radius * footprint * footprint);
    let first = vec2i(round(0.5 * (aspect.middle.xy - radius)));
    let size = vec2i(round(0.5 * (aspect.middle.xy + radius))) - first;
    var cell = first;
    while weight > 0.0 && cell.y < first.y + size.y {
        let offset = (on_plane(aspect, 2.0 * vec2f(cell) + 1.0) - aspect.middle) / radius;
        let falloff = 1.0 - dot(offset, offset);
        if falloff > 0.0 {
            atomicAdd(&frost_map[PLATE_WORDS + word_of(aspect, tiles, cell, DENSITY_SIDE)], u32(DENSITY_UNITS * peak * falloff * falloff + 0.5));
        }
        cell = select(cell + vec2i(1, 0), vec2i(first.x, cell.y + 1), cell.x + 1 >= first.x + size.x);
    }
}

@compute @workgroup_size(TRACE_GROUP)
fn lay(@builtin(global_invocation_id) id: vec3u) {
    let segment = segments[id.x];
    let fate = tapers[id.x];
    let index = range.first + id.x;
    let is_there = id.x < range.count && length_of(segment) > 0.0 && age_of(segment, index) >= 0.0 && left_of(fate) > 0.0;
    let footprint = trace.frost_texel / frame.step;
    let blade = blade_of(segment, fate, index, footprint, 1u);
    let halo = f32(HALO_STRIDE) * halo_weight(segment, fate, index) * f32(has_halo(segment, HALO_STRIDE));
    for (var rank = 0u; is_there && rank < 3u; rank++) {
        let aspect = aspect_of(segment, rank);
        if !aspect.is_used {
            break;
        }
        let tiles = vec4u(tile_at(key_at(aspect, 0u)), tile_at(key_at(aspect, 1u)), tile_at(key_at(aspect, 2u)), tile_at(key_at(aspect, 3u)));
        lay_blade(aspect, tiles, blade, footprint);
        lay_halo(aspect, tiles, halo, footprint);
    }
}
