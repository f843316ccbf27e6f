// Cells that are fixed to the surface: the grain of ice, the droplets of dew and the beads of melt water.

#import lib/ice

// Off where rays see the coat, which is then as it looks from afar.
override HAS_GRAIN: bool = true;

struct Grain {
    // From its centre, in its own size.
    offset: vec3f,
    // Each from -0.5 to 0.5.
    lots: vec4f,
}

// 1 where cells of this size can be made out, and 0 where they cannot.
fn grain_seen(size: f32, footprint: f32) -> f32 {
    return select(0.0, resolved(size, footprint), HAS_GRAIN);
}

// The nearest of a jittered lattice of centres. `local` is in the mesh's frame, and `size` is in steps.
fn grain_at(local: vec3f, size: f32) -> Grain {
    const FURTHER_THAN_ANY: f32 = 9.0;
    if !HAS_GRAIN {
        return Grain();
    }
    let place = GRAIN_SKEW * local / (size * own().step);
    let first = floor(place);
    var nearest = vec4f(0.0, 0.0, 0.0, FURTHER_THAN_ANY);
    var seed = 0u;
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = first + vec3f(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u));
        let bits = hash_cell(vec3i(cell));
        let offset = place - cell - GRAIN_JITTER * (unpack4x8unorm(bits).xyz - 0.5);
        let is_nearer = dot(offset, offset) < nearest.w;
        nearest = select(nearest, vec4f(offset, dot(offset, offset)), is_nearer);
        seed = select(seed, bits, is_nearer);
    }
    return Grain(own_turn(nearest.xyz * GRAIN_SKEW), random(seed) - 0.5);
}
