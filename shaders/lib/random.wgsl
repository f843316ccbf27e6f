// Random numbers and noise. src/bake/ice/chance.rs has the same.

fn scramble(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16u)) * FIRST_SCRAMBLE;
    bits = (bits ^ (bits >> 15u)) * SECOND_SCRAMBLE;
    return bits ^ (bits >> 16u);
}

// Four numbers from 0 to 1.
fn random(seed: u32) -> vec4f {
    return unpack4x8unorm(scramble(seed));
}

fn hash_cell(cell: vec3i) -> u32 {
    return scramble(dot(vec3u(cell), CELL_HASH));
}

// Smooth noise from -1 to 1 that is cheap enough for every vertex: three waves, each bent by the others.
fn swell(place: vec3f) -> f32 {
    let bent = place + SWELL_BEND * sin(place.yzx * SWELL_BEND_RATES + SWELL_BEND_PHASES);
    return dot(sin(bent * SWELL_RATES + bent.zxy * SWELL_CROSS_RATE), vec3f(SWELL_HEIGHT));
}

// A slope that swells every way, with a broader swell that bends it out of its rows.
fn lumps_of(place: vec3f) -> vec3f {
    let far = place * LUMP_BROADENING;
    let broad = vec3f(swell(far), swell(far.yzx), swell(far.zxy));
    let bent = place + 4.0 * broad;
    return 0.5 * vec3f(swell(bent), swell(bent.yzx), swell(bent.zxy)) + broad;
}
