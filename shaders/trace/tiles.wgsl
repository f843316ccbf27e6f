// Where a point of the model is in the frost map.
//
// The map holds the coat's blades without UVs. A point is seen along the axis that its normal is nearest to, and falls in a
// square tile of a slab across that axis. Only tiles with frost are kept, and a hash table finds them.

#import lib/packing
#import lib/random

// A tile has a word for each texel's highest blade, and then one for the density of each two by two texels.
const TILE_SIDE: i32 = 16;
const DENSITY_SIDE: i32 = 8;
const PLATE_WORDS: u32 = 256u;
// How many make a density of 1.
const DENSITY_UNITS: f32 = 4096.0;
// In texels from its slab's start, the depths that a blade's word can hold.
const SLAB_DEPTHS = vec2f(-16.0, 32.0);
const MOST_IN_6_BITS: f32 = 63.0;
const STEEPEST_MAPPED: f32 = 1.5;
const MOST_PROBES: u32 = 64u;

// The coordinates across an axis, and then along it.
fn seen_along(vector: vec3f, axis: u32) -> vec3f {
    return select(select(vector, vector.zxy, axis == 1u), vector.yzx, axis == 0u);
}

// The inverse of `seen_along`.
fn unseen_along(vector: vec3f, axis: u32) -> vec3f {
    return select(select(vector, vector.yzx, axis == 1u), vector.zxy, axis == 0u);
}

fn nearest_axis(size: vec3f) -> u32 {
    return select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
}

// Never 0. `tile` ends with its slab, and `rise` is the normal along the axis.
fn key_of(tile: vec3i, axis: u32, rise: f32) -> u32 {
    return max(scramble(hash_cell(tile) + 2u * axis + u32(rise < 0.0)), 1u);
}

// The word of the table that holds a key at this try. The next holds its tile's first word.
fn entry_of(key: u32, probe: u32) -> u32 {
    return 2u * ((key + probe * (probe + 1u) / 2u) % TILE_ENTRIES);
}

// Higher blades have greater words. `slope` is across the axis, and `depth` is from the slab's start.
fn pack_texel(height: f32, body: f32, slope: vec2f, depth: f32) -> u32 {
    let level = u32(saturate((height - PLATE_HEIGHTS.x) / (PLATE_HEIGHTS.y - PLATE_HEIGHTS.x)) * (MOST_IN_8_BITS - 1.0)) + 1u;
    let shares = vec4f(body, 0.5 + 0.5 * slope / STEEPEST_MAPPED, (depth - SLAB_DEPTHS.x) / (SLAB_DEPTHS.y - SLAB_DEPTHS.x));
    return (level << 24u) | dot(vec4u(saturate(shares) * MOST_IN_6_BITS + 0.5), vec4u(0x40000u, 0x1000u, 0x40u, 1u));
}

struct MappedBlade {
    height: f32,
    body: f32,
    slope: vec2f,
    depth: f32,
}

fn unpack_texel(word: u32) -> MappedBlade {
    let shares = vec4f((vec4u(word) >> vec4u(18u, 12u, 6u, 0u)) & vec4u(0x3fu)) / MOST_IN_6_BITS;
    let height = mix(PLATE_HEIGHTS.x, PLATE_HEIGHTS.y, f32(word >> 24u) / MOST_IN_8_BITS);
    let slope = (2.0 * shares.yz - 1.0) * STEEPEST_MAPPED * f32(word != 0u);
    return MappedBlade(height, shares.x, slope, mix(SLAB_DEPTHS.x, SLAB_DEPTHS.y, shares.w));
}
