// Finds the probes of the exposure about a point. The table is that of src/mesh/exposure/lattice.rs.

#import lib/ice
#import lib/world

fn layer_words(index: u32) -> vec4u {
    return textureLoad(layers, vec2u(index % LAYERS_WIDTH, own().first_layer_row + index / LAYERS_WIDTH), 0);
}

// The probe that a node names, plus one; or 0. `way` says which way the surface faces.
fn probe_at(node: vec3u, way: u32) -> u32 {
    let key = vec2u(node.x | (node.y << 16u), node.z | (way << 12u));
    let mixed = (key.x * FIRST_KEY_FACTOR) ^ (key.y * SECOND_KEY_FACTOR);
    var bucket = mixed ^ (mixed >> 15u);
    var probe = 0u;
    loop {
        let entries = layer_words(bucket & (own().lattice_buckets - 1u));
        let is_found = (entries.xz == vec2u(key.x)) & ((entries.yw >> vec2u(PROBE_BITS)) == vec2u(key.y));
        probe = select(select(0u, entries.w, is_found.y), entries.y, is_found.x) % (1u << PROBE_BITS);
        if probe != 0u || entries.w == 0u {
            break;
        }
        bucket++;
    }
    return probe;
}

// The square of the lattice that a point lies in, across the axis that its normal is nearest to.
struct Square {
    first: vec3u,
    across: vec3u,
    along: vec3u,
    within: vec2f,
    way: u32,
}

// Both vectors are at rest, and in the mesh's frame.
fn square_at(local: vec3f, normal: vec3f) -> Square {
    let rises = abs(normal);
    let axis = select(select(2u, 1u, rises.y >= rises.z), 0u, rises.x >= max(rises.y, rises.z));
    let outward = vec3u(vec3u(0u, 1u, 2u) == vec3u(axis));
    let place = clamp((local + LATTICE_MARGIN) / own().lattice_cell, vec3f(), vec3f(f32(LATTICE_SIDE - 2u))) + 0.5 * vec3f(outward);
    let within = vec2f(dot(fract(place), vec3f(outward.zxy)), dot(fract(place), vec3f(outward.yzx)));
    return Square(vec3u(place), outward.zxy, outward.yzx, within, 2u * axis + u32(dot(normal, vec3f(outward)) < 0.0));
}
