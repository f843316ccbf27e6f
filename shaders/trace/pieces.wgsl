// Casts a ray at the crystals and icicles that are large enough to shade something or to show in a mirror. Their tree, of
// src/render/ice/trace/pieces.rs, follows the model's. Each is a capsule here.

#import trace/ground

// In place of a triangle. The hit's weights are then its folded normal.
const A_CRYSTAL: u32 = 0xfffffffdu;
const AN_ICICLE: u32 = 0xfffffffcu;
// In its radius: a piece this near to where a ray starts is the one that it starts from.
const OWN_PIECE: f32 = 3.0;
// The share of the light that a crystal turns aside, for a matt surface near it. The rest goes on, much as it was.
const CRYSTAL_OPACITY: f32 = 0.55;
// From afar an icicle is a mirror with holes in it: its opacity, and its roughness.
const ICICLE_OPACITY: f32 = 0.55;
const ICICLE_ROUGHNESS: f32 = 0.25;

fn scaled(four: Four, by: vec4f) -> Four {
    return Four(four.x * by, four.y * by, four.z * by);
}

fn less(a: Four, b: Four) -> Four {
    return Four(a.x - b.x, a.y - b.y, a.z - b.z);
}

// A leaf has the starts and axes of four, their radii, which are below 0 for icicles, and their births, spans and deaths.
fn nearer_piece_of(leaf: u32, origin: vec3f, direction: vec3f, so_far: Hit) -> Hit {
    let first = trace.first_piece + PIECE_TEXELS * leaf;
    let full = tree_numbers(first + 6u);
    let grown = saturate((own().playhead - tree_numbers(first + 7u)) / tree_numbers(first + 8u)) * vec4f(tree_numbers(first + 9u) > vec4f(own().melt));
    let radius = abs(full) * select(sqrt(grown), grown, full < vec4f());
    let axis = scaled(four_at(first + 3u), select(grown, vec4f(1.0), full < vec4f()));
    let way = Four(vec4f(direction.x), vec4f(direction.y), vec4f(direction.z));
    let offset = less(Four(vec4f(origin.x), vec4f(origin.y), vec4f(origin.z)), four_at(first));
    let sweep = less(axis, scaled(way, dots(axis, way)));
    let along = saturate(dots(offset, sweep) / max(dots(sweep, sweep), vec4f(LEAST_RUN * LEAST_RUN)));
    let from_axis = less(offset, scaled(axis, along));
    let passing = -dots(from_axis, way);
    let aside = less(from_axis, scaled(way, -passing));
    let inside = radius * radius - dots(aside, aside);
    let depth = sqrt(max(inside, vec4f()));
    let distances = select(vec4f(FAR), passing - depth, (inside > vec4f()) & (passing > OWN_PIECE * radius));
    let distance = min(min(distances.x, distances.y), min(distances.z, distances.w));
    let lane = vec4f(distances == vec4f(distance));
    let normal = vec3f(dot(aside.x, lane), dot(aside.y, lane), dot(aside.z, lane)) - direction * dot(depth, lane);
    let is_nearer = distance < so_far.distance;
    let kind = select(A_CRYSTAL, AN_ICICLE, dot(full, lane) < 0.0);
    return Hit(min(distance, so_far.distance), select(so_far.triangle, kind, is_nearer), select(so_far.weights, fold(normal), is_nearer), so_far.object);
}

// A piece that is nearer than a hit, or else that hit. The walk is that of `cast_ray`.
fn nearer_piece(origin: vec3f, way: vec3f, so_far: Hit, any_will_do: bool) -> Hit {
    let whole = tour_from(origin, to_local(way), objects[0].piece_root);
    var tour = whole;
    var hit = so_far;
    loop {
        var walk = tour.walk;
        descend(&walk, tour.origin, tour.inverse, within(tour, hit).distance);
        tour.walk = walk;
        if walk.leaves.order != 0u {
            let leaf = next_leaf(&tour);
            if !IS_SCENE || tour.is_inside {
                meet(tour.object);
                hit = nearer_of(tour, hit, nearer_piece_of(leaf, tour.origin, tour.direction, within(tour, hit)));
            } else {
                enter(&tour, objects[leaf].listed, objects[objects[leaf].listed].piece_root);
            }
        }
        if has_ended(&tour, whole) || (any_will_do && is_piece(hit)) {
            break;
        }
    }
    return hit;
}

fn is_piece(hit: Hit) -> bool {
    return HAS_PIECES && (hit.triangle == A_CRYSTAL || hit.triangle == AN_ICICLE);
}

// The share of a beam that they let by, where `opacity` is the share of the rays that see them.
fn past_pieces(origin: vec3f, way: vec3f, distance: f32, opacity: f32) -> f32 {
    let hit = nearer_piece(origin, way, Hit(distance, NOTHING, vec2f(), 0u), true);
    return 1.0 - f32(is_piece(hit)) * opacity * select(1.0, ICICLE_OPACITY, hit.triangle == AN_ICICLE);
}

fn piece_surface(hit: Hit, origin: vec3f, way: vec3f) -> Surface {
    let is_icicle = hit.triangle == AN_ICICLE;
    meet(hit.object);
    let normal = toward_ray(own_turn(unfold(hit.weights)), way);
    var surface: Surface;
    surface.point = origin + to_local(way) * hit.distance;
    surface.face = normal;
    surface.gap = GAP;
    surface.host = Host(normal, normal, ice_tint(), vec3f(), f32(is_icicle), select(1.0, ICICLE_ROUGHNESS, is_icicle), 1.0, 0.0, select(1.0, ICICLE_OPACITY, is_icicle), true);
    surface.substance.index = 1.0;
    surface.coat = BARE;
    return surface;
}
