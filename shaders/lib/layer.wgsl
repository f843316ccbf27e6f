// The deposits that are too fine to be kept piece by piece, at a point. src/frost/deposit/layer.rs has the same rules.

#import lib/grain
#import lib/lattice

struct Deposit {
    // Optical depths: of the grains, and of the crystals that are also drawn one by one.
    grains: f32,
    crystals: f32,
    glaze: f32,
    mist: f32,
    exposure: f32,
            // How far the ferns give way to hoar.
    yielding: f32,
    // From 0 to 1, as it nears its death.
    wet: f32,
    birth: f32,
    death: f32,
    // The depth of all of its ice, if none had melted.
    unmelted: f32,
}

// `probe` counts from 1. src/render/deposits.rs packs the words.
fn add_probe(sum: ptr<function, Deposit>, probe: u32, weight: f32) {
    let words = layer_words(own().lattice_buckets + max(probe, 1u) - 1u);
    let depths = unpack2x16float(words.x);
    let shares = unpack4x8unorm(words.y);
    let span = unpack2x16unorm(words.z);
    let fate = unpack2x16unorm(words.w);
    let left = saturate((fate.y - own().melt) / clamp(fate.y, TINY, LAYER_MELTING));
    let grown = saturate((own().playhead - span.x) / max(span.y - span.x, TINY));
    let share = grown * left;
    (*sum).grains += weight * depths.x * share;
    (*sum).crystals += weight * depths.y * share * share;
    (*sum).glaze += weight * shares.x * share;
    (*sum).mist += weight * shares.y * sqrt(share) * f32(fate.x == 1.0 || own().playhead < fate.x);
    (*sum).exposure += weight * shares.z * MOST_EXPOSURE;
        (*sum).yielding += weight * shares.w;
    (*sum).wet += weight * (1.0 - left);
    (*sum).birth += weight * span.x;
    (*sum).death += weight * fate.y;
    (*sum).unmelted += weight * (depths.x + depths.y + shares.x + shares.y) * grown;
}

// Where rays see it, the nearest probe will do.
fn deposit_at(local: vec3f, normal: vec3f) -> Deposit {
    let square = square_at(local, normal);
    var sum: Deposit;
    var total = TINY;
    for (var tap = 0u; tap < select(1u, 4u, HAS_GRAIN); tap++) {
        let corner = select(vec2u(square.within + 0.5), vec2u(tap & 1u, tap >> 1u), HAS_GRAIN);
        let probe = probe_at(square.first + square.across * corner.x + square.along * corner.y, square.way);
        let shares = 1.0 - abs(square.within - vec2f(corner));
        let weight = shares.x * shares.y * f32(probe != 0u);
        add_probe(&sum, probe, weight);
        total += weight;
    }
    let amounts = vec4f(sum.grains, sum.crystals, sum.glaze, sum.mist) / total;
    let shares = vec3f(sum.exposure, sum.yielding, sum.wet) / total;
    let fate = vec3f(sum.birth, sum.death, sum.unmelted) / total;
    return Deposit(amounts.x, amounts.y, amounts.z, amounts.w, shares.x, shares.y, shares.z, fate.x, fate.y, fate.z);
}
