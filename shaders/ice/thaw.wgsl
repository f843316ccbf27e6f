// What melting does to the coat at one pixel: dew goes, ice turns clear and smooth, and beads of water are left, which dry.

// The spacing of the large and the small beads, in model radii, and the largest radius of one, as a share of that.
const BEAD_SPACINGS: vec2f = vec2f(0.042, 0.017);
const BEAD_RADIUS: f32 = 0.46;
// The slope at a bead's rim.
const BEAD_STEEPNESS: f32 = 1.15;

struct Thaw {
    // From 0 to 1: how wet the ice is, and how much of the dew is left.
    wet: f32,
    dew: f32,
    // How large beads are here, from 0 to 1, and how far they have dried.
    beads: f32,
    dried: f32,
}

// `cell` is the veil's. Nothing has changed at a `melt` of 0, and nothing is left at 1.
fn thaw_of(cell: vec3f) -> Thaw {
    let death = clamp(cell.z, 0.05, 0.9);
    let had_frost = smoothstep(0.25, 0.9, cell.y) * smoothstep(0.0, 0.3, frame.playhead - 0.7 * cell.x);
    return Thaw(
        smoothstep(max(death - 0.38, 0.0), death - 0.04, frame.melt),
        1.0 - smoothstep(max(death - 0.45, 0.0), 0.8 * death, frame.melt),
        had_frost * smoothstep(max(death - 0.16, 0.0), death + 0.03, frame.melt),
        saturate((frame.melt - death) / (1.0 - death)),
    );
}

struct Bead {
    cover: f32,
    slope: vec3f,
}

// A bead is where the surface cuts a ball about a point of a lattice, so they come in every size. `offset` is from that
// point and `footprint` is the pixel's, both in the lattice's spacing. Each `lot` is from -0.5 to 0.5.
fn bead_at(offset: vec3f, lots: vec4f, normal: vec3f, footprint: f32, thaw: Thaw) -> Bead {
    let undried = saturate((1.0 - thaw.dried) * (2.0 + 2.0 * lots.x));
    let ball = BEAD_RADIUS * (0.8 + 0.4 * lots.w) * sqrt(thaw.beads * undried);
    let height = dot(offset, normal);
    let radius = sqrt(max(ball * ball - height * height, 0.0));
    let out = offset - normal * height;
    let rim = 0.008 + 0.5 * footprint;
    let cover = smoothstep(-rim, rim, radius - length(out)) * saturate(radius / rim - 0.3);
    return Bead(cover, out / max(radius, rim) * BEAD_STEEPNESS);
}
