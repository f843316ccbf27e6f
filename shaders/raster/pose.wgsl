// Carries a chunk's segments into a pose. The same rules as src/frost/attributes/riding.rs.

#import lib/packing
#import raster/chunk

// Mirrors `Anchors` in src/render/segments.rs. Each end has a triangle, and the weights of its last two corners.
// What is no part of a branch has, in place of its end's weights, its height over the triangle.
struct Anchors {
    start_weights: vec2f,
    end_weights: vec2f,
    start_triangle: u32,
    end_triangle: u32,
}

@group(1) @binding(1) var<storage, read> anchors: array<Anchors>;
@group(1) @binding(2) var<storage, read_write> posed: array<Segment>;
@group(1) @binding(3) var<storage, read_write> segment_strains: array<Strain>;
// Three vertices a triangle, and three numbers a vertex.
@group(2) @binding(0) var<storage, read> corners: array<u32>;
@group(2) @binding(1) var<storage, read> positions: array<f32>;
@group(2) @binding(2) var<storage, read> strains: array<Strain>;

// A segment is torn if it is this many times longer than its triangles have stretched, and this many steps more.
const SLACK: f32 = 1.4;
const SLACK_STEPS: f32 = 0.2;
// It is also torn if it is this many steps long, at the scale of its surroundings.
const LONGEST: f32 = 5.0;
const GROUP: u32 = 64u;

fn corner_of(triangle: u32, corner: u32) -> vec3f {
    let first = 3u * corners[3u * triangle + corner];
    return vec3f(positions[first], positions[first + 1u], positions[first + 2u]);
}

fn carry(triangle: u32, weights: vec2f) -> vec3f {
    let first = corner_of(triangle, 0u);
    return first + (corner_of(triangle, 1u) - first) * weights.x + (corner_of(triangle, 2u) - first) * weights.y;
}

// Whether the segments are for ice, whose `arrival` is not a direction.
override HAS_LINEAGE: bool = false;

@compute @workgroup_size(GROUP)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    var segment = segments[id.x];
    let anchor = anchors[id.x];
    var start = carry(anchor.start_triangle, anchor.start_weights);
    let first = strains[anchor.start_triangle];
    let last = strains[anchor.end_triangle];
    let rotation = unpack_rotation(last.turn);
    let at_rest = offset_of(segment) * length_of(segment) / frame.step;

    var offset = rotate(rotation, at_rest) * last.least;
    if level_of(segment) < GRAIN {
        offset = (carry(anchor.end_triangle, anchor.end_weights) - start) / frame.step;
        let has_parted = length(offset) > SLACK * max(first.most, last.most) * length(at_rest) + SLACK_STEPS;
        let is_pulled = length(offset) > LONGEST * max(min(first.least, last.least), 1.0);
        offset *= f32(!has_parted && !is_pulled && length_of(segment) > 0.0);
    } else {
        start += rotate(rotation, unpack_direction(segment.normal)) * (anchor.end_weights.x * last.least);
    }
    let units = min(ceil(length(offset) * LENGTH_UNITS - SMALL), MOST_IN_12_BITS);
    let scaled = offset * LENGTH_UNITS / max(units, 1.0);

    segment.x = start.x;
    segment.y = start.y;
    segment.z = start.z;
    segment.offset_xy = pack2x16snorm(scaled.xy);
    segment.offset_z_and_level = (pack2x16snorm(scaled.zz) & 0xffffu) | (level_of(segment) << 16u) | (u32(max(units, 0.0)) << 20u);
    segment.normal = pack_direction(rotate(rotation, unpack_direction(segment.normal)));
    segment.arrival = select(pack_direction(rotate(rotation, unpack_direction(segment.arrival))), segment.arrival, HAS_LINEAGE);
    posed[id.x] = segment;
    segment_strains[id.x] = Strain(last.turn, max(first.most, last.most), last.least);
}
