// What the passes of crystals and of clear pieces share: a quad for each, and the two ways in which a facet is written.

#import lib/backdrop
#import lib/facet
#import lib/piece
#import raster/ice/gbuffer
#import raster/quads

// The level of the sky that shows through an icicle.
const THROUGH_LEVEL: f32 = 2.5;

fn listed_piece(corner: u32) -> Piece {
    let slot = visible[corner >> 2u] % CHUNK;
    var piece = piece_of(segments[slot], tapers[slot]);
    if IS_POSED {
        piece.radii *= strains[slot].least;
    }
    return piece;
}

// From -1 to 1: along a quad, and across it.
fn corner_place(corner: u32) -> vec2f {
    return 2.0 * vec2f(f32(corner & 1u), f32((corner >> 1u) & 1u)) - 1.0;
}

// Square to an axis and to the way to the eye.
fn across_view(axis: vec3f, eye: vec3f) -> vec3f {
    const ASKEW = vec3f(3e-4, 5e-4, 0.0);
    return normalize(cross(normalize(axis) + ASKEW, eye));
}

fn is_under_floor(point: vec3f) -> bool {
    return HAS_FLOOR && ice.eye_height > 0.0 && dot(point, ice.floor_normal) + ice.eye_height < 0.0;
}

// To lay over what is behind it. Only an icicle shows another part of the world than that.
fn facet_light(facet: Facet, view: vec3f) -> vec4f {
    let parts = facet_parts(facet, view);
    let own = parts.front * irradiance(parts.normal) + parts.back * parts.behind + parts.glint;
    let bent = select(0.0, parts.passed, facet.shape == RING || facet.shape <= BARB);
    return vec4f(stored(held_down(own + bent * sky(facet.through, THROUGH_LEVEL))), saturate(1.0 - parts.passed + bent));
}

// In place of the model's depth and host, as `trace/sight.wgsl` reads them. A depth below 0 says that it is a facet.
struct TracedFacet {
    @location(0) depth: vec2u,
    @location(1) facet: vec4u,
}
