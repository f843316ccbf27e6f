// What melting does at one point: dew goes, ice turns clear and smooth, and beads of water are left, which dry.
// src/bake/ice/thaw.rs has the same.

#import lib/grain
#import lib/ice

struct Thaw {
    // From 0 to 1: how wet the ice is, and how much of the dew is left.
    wet: f32,
    dew: f32,
    // How large beads are here, from 0 to 1, and how far they have dried.
    beads: f32,
    dried: f32,
}

const FROZEN = Thaw(0.0, 1.0, 0.0, 0.0);

// `cell` is the veil's. Nothing has changed at a `melt` of 0, and nothing is left at 1.
fn thaw_of(cell: vec3f) -> Thaw {
    let death = clamp(cell.z, USUAL_DEATHS.x, USUAL_DEATHS.y);
    let had_frost = ramp(FROSTED_VEILS, cell.y) * smoothstep(0.0, FROSTING, own().playhead - FROSTING_START * cell.x);
    return Thaw(
        smoothstep(max(death - COAT_WETTING.x, 0.0), death - COAT_WETTING.y, own().melt),
        1.0 - smoothstep(max(death - DEW_MELTING, 0.0), DEW_LIFE * death, own().melt),
        had_frost * smoothstep(max(death - GATHERING.x, 0.0), death + GATHERING.y, own().melt),
        saturate((own().melt - death) / (1.0 - death)),
    );
}

struct Bead {
    cover: f32,
    slope: vec3f,
}

// A bead is where the surface cuts a ball about a point of a lattice, so they come in every size. `offset` is from that
// point and `footprint` is the pixel's, both in the lattice's spacing.
fn bead_of(offset: vec3f, lots: vec4f, normal: vec3f, footprint: f32, thaw: Thaw) -> Bead {
    let undried = saturate((1.0 - thaw.dried) * BEAD_LASTING * (1.0 + lots.x));
    let ball = BEAD_RADIUS * (USUAL_BEAD + BEAD_SPREAD * lots.w) * sqrt(thaw.beads * undried);
    let height = dot(offset, normal);
    let radius = sqrt(max(ball * ball - height * height, 0.0));
    let out = offset - normal * height;
    let rim = BEAD_BLUR + 0.5 * footprint;
    let cover = smoothstep(-rim, rim, radius - length(out)) * saturate(radius / rim - FAINTEST_BEAD);
    return Bead(cover, out / max(radius, rim) * BEAD_STEEPNESS);
}

// The large bead at a point, or else the small one.
fn bead_at(rest: Rest, normal: vec3f, footprint: f32, thaw: Thaw) -> Bead {
    let sizes = BEAD_SPACINGS * own().radius / own().step;
    let large_cell = grain_at(rest.local, sizes.x);
    let small_cell = grain_at(rest.local + SMALL_BEAD_SHIFT, sizes.y);
    let large = bead_of(carried(rest, large_cell.offset), large_cell.lots, normal, footprint / sizes.x, thaw);
    let small = bead_of(carried(rest, small_cell.offset), small_cell.lots, normal, footprint / sizes.y, thaw);
    return Bead(max(large.cover, small.cover), select(small.slope, large.slope, large.cover > 0.0));
}
