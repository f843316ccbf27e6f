// Casts a ray through the tree of src/render/ice/trace/tree.rs: eight children a node, and four triangles a leaf. In a scene the
// first tree has an object at each leaf, and the ray goes on in that one's own tree and frame.

#import trace/tables

// In place of a triangle.
const NOTHING: u32 = 0xffffffffu;
const FAR: f32 = 1e30;
// A direction is never nearer than this to 0 along an axis.
const LEAST_RUN: f32 = 1e-12;
// As a share of a triangle: how far it reaches past its edges, so that no ray slips between two.
const OVERLAP: f32 = 2e-5;

struct Hit {
    distance: f32,
    // Four times its leaf, and its lane there.
    triangle: u32,
    // Of its last two corners.
    weights: vec2f,
    object: u32,
}

// Some of a node's children, which lie side by side from `first`. `order` has four bits for each, nearest first: 8 and its lane.
struct Children {
    first: u32,
    order: u32,
}

// In a function, it would be cleared for every ray.
var<private> stack: array<Children, DEEPEST_TREE + DEEPEST_SCENE>;

fn bytes_of(word: u32) -> vec4f {
    return vec4f(vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu)));
}

// For four boxes: a key that sorts them by distance, or `NOTHING` for a miss. A plane is at `start` and so many `steps`.
fn box_keys(near: vec3u, far: vec3u, start: vec3f, steps: vec3f, reach: f32, lanes: vec4u, count: u32) -> vec4u {
    let enters = max(max(bytes_of(near.x) * steps.x + start.x, bytes_of(near.y) * steps.y + start.y), max(bytes_of(near.z) * steps.z + start.z, vec4f()));
    let leaves = min(min(bytes_of(far.x) * steps.x + start.x, bytes_of(far.y) * steps.y + start.y), min(bytes_of(far.z) * steps.z + start.z, vec4f(reach)));
    return select(vec4u(NOTHING), (bitcast<vec4u>(enters) & vec4u(0x7ffffff8u)) | lanes, (enters <= leaves) & (lanes < vec4u(count)));
}

// The part of an order that four of the eight keys make.
fn order_of(own: vec4u, others: vec4u) -> u32 {
    let among_own = vec4u(own.yzwx < own) + vec4u(own.zwxy < own) + vec4u(own.wxyz < own);
    let among_others = vec4u(others < own) + vec4u(others.yzwx < own) + vec4u(others.zwxy < own) + vec4u(others.wxyz < own);
    let placed = select(((own & vec4u(7u)) | vec4u(8u)) << ((among_own + among_others) * 4u), vec4u(), own == vec4u(NOTHING));
    return placed.x | placed.y | placed.z | placed.w;
}

// The children of a node that a ray meets within its reach. The highest bit of `first` says that they are leaves.
fn children_met(node: u32, origin: vec3f, inverse: vec3f, reach: f32) -> Children {
    let corner = tree_words(NODE_TEXELS * node);
    let scale = tree_words(NODE_TEXELS * node + 1u);
    // Each has the least planes of the eight boxes, and then the greatest.
    let x = tree_words(NODE_TEXELS * node + 2u);
    let y = tree_words(NODE_TEXELS * node + 3u);
    let z = tree_words(NODE_TEXELS * node + 4u);
    let a = select(x, x.zwxy, inverse.x < 0.0);
    let b = select(y, y.zwxy, inverse.y < 0.0);
    let c = select(z, z.zwxy, inverse.z < 0.0);
    let start = (bitcast<vec3f>(corner.xyz) - origin) * inverse;
    let steps = bitcast<vec3f>(scale.xyz) * inverse;
    let low = box_keys(vec3u(a.x, b.x, c.x), vec3u(a.z, b.z, c.z), start, steps, reach, vec4u(0u, 1u, 2u, 3u), scale.w);
    let high = box_keys(vec3u(a.y, b.y, c.y), vec3u(a.w, b.w, c.w), start, steps, reach, vec4u(4u, 5u, 6u, 7u), scale.w);
    return Children(corner.w, order_of(low, high) | order_of(high, low));
}

// A vector for each of a leaf's triangles.
struct Four {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

fn four_at(index: u32) -> Four {
    return Four(tree_numbers(index), tree_numbers(index + 1u), tree_numbers(index + 2u));
}

fn crosses(a: Four, b: Four) -> Four {
    return Four(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

fn dots(a: Four, b: Four) -> vec4f {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Möller and Trumbore's test, on the four at once.
fn nearer_hit(leaf: u32, origin: vec3f, direction: vec3f, so_far: Hit) -> Hit {
    let first = trace.first_leaf + LEAF_TEXELS * leaf;
    let corner = four_at(first);
    let first_edge = four_at(first + 3u);
    let second_edge = four_at(first + 6u);
    let way = Four(vec4f(direction.x), vec4f(direction.y), vec4f(direction.z));
    let offset = Four(origin.x - corner.x, origin.y - corner.y, origin.z - corner.z);
    let across = crosses(way, second_edge);
    let along = crosses(offset, first_edge);
    let determinant = dots(first_edge, across);
    let inverse = 1.0 / determinant;
    let u = dots(offset, across) * inverse;
    let v = dots(way, along) * inverse;
    let t = dots(second_edge, along) * inverse;
    let is_inside = (determinant != vec4f()) & (min(min(u, v), 1.0 - u - v) >= vec4f(-OVERLAP)) & (t > vec4f());
    let distances = select(vec4f(FAR), t, is_inside);
    var found = vec4f(so_far.distance, so_far.weights, -1.0);
    found = select(found, vec4f(distances.x, u.x, v.x, 0.0), distances.x < found.x);
    found = select(found, vec4f(distances.y, u.y, v.y, 1.0), distances.y < found.x);
    found = select(found, vec4f(distances.z, u.z, v.z, 2.0), distances.z < found.x);
    found = select(found, vec4f(distances.w, u.w, v.w, 3.0), distances.w < found.x);
    return Hit(found.x, select(4u * leaf + u32(i32(found.w)), so_far.triangle, found.w < 0.0), found.yz, so_far.object);
}

// Where a ray is on its way through a tree.
struct Walk {
    nodes: Children,
    leaves: Children,
    // Of the stack, and of the part of that which is not its own.
    depth: u32,
    bottom: u32,
}

fn inverse_of(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3f(LEAST_RUN), abs(direction) < vec3f(LEAST_RUN));
}

// Opens the next node, unless there are leaves to test first.
fn descend(walk: ptr<function, Walk>, origin: vec3f, inverse: vec3f, reach: f32) {
    if (*walk).leaves.order == 0u {
        if (*walk).nodes.order == 0u {
            (*walk).depth--;
            (*walk).nodes = stack[(*walk).depth];
        }
        let met = children_met((*walk).nodes.first + ((*walk).nodes.order & 7u), origin, inverse, reach);
        (*walk).nodes.order >>= 4u;
        if met.first >= ARE_LEAVES {
            (*walk).leaves = Children(met.first - ARE_LEAVES, met.order);
        } else if met.order != 0u {
            stack[(*walk).depth] = (*walk).nodes;
            (*walk).depth += u32((*walk).nodes.order != 0u);
            (*walk).nodes = met;
        }
    }
}

fn is_over(walk: Walk) -> bool {
    return (walk.leaves.order | walk.nodes.order | (walk.depth - walk.bottom)) == 0u;
}

// A ray in the frame that it is being followed in.
struct Tour {
    origin: vec3f,
    direction: vec3f,
    inverse: vec3f,
    walk: Walk,
    // Within an object: its number, its scale, and the walk through the scene.
    is_inside: bool,
    object: u32,
    scale: f32,
    outer: Walk,
}

fn tour_from(origin: vec3f, direction: vec3f, root: u32) -> Tour {
    return Tour(origin, direction, inverse_of(direction), Walk(Children(select(root, 0u, IS_SCENE), 8u), Children(), 0u, 0u), !IS_SCENE, 0u, 1.0, Walk());
}

fn next_leaf(tour: ptr<function, Tour>) -> u32 {
    let leaves = (*tour).walk.leaves;
    (*tour).walk.leaves.order >>= 4u;
    return leaves.first + (leaves.order & 7u);
}

// From the scene into one of an object's trees. No such tree starts at 0, which stands for none.
fn enter(tour: ptr<function, Tour>, object: u32, root: u32) {
    if root != 0u {
        let place = objects[object].own;
        let direction = rotate_back(place.rotation, (*tour).direction);
        let walk = Walk(Children(root, 8u), Children(), (*tour).walk.depth, (*tour).walk.depth);
        *tour = Tour(rotate_back(place.rotation, (*tour).origin - place.origin) / place.scale, direction, inverse_of(direction), walk, true, object, place.scale, (*tour).walk);
    }
}

// Goes back to the scene if it is done with an object. Returns whether it is done with all.
fn has_ended(tour: ptr<function, Tour>, whole: Tour) -> bool {
    if IS_SCENE && (*tour).is_inside && is_over((*tour).walk) {
        let walk = (*tour).outer;
        *tour = whole;
        (*tour).walk = walk;
    }
    return is_over((*tour).walk);
}

// The hit so far, in the tour's own units.
fn within(tour: Tour, hit: Hit) -> Hit {
    return Hit(min(hit.distance / tour.scale, FAR), hit.triangle, hit.weights, hit.object);
}

// A hit that was `found` from `within`, if it is nearer.
fn nearer_of(tour: Tour, hit: Hit, found: Hit) -> Hit {
    if !IS_SCENE {
        return found;
    }
    if found.distance < within(tour, hit).distance {
        return Hit(found.distance * tour.scale, found.triangle, found.weights, tour.object);
    }
    return hit;
}

// The nearest hit within `reach`; or any, if that will do. It may be only of the objects that the raster has left out.
fn cast_among(origin: vec3f, way: vec3f, reach: f32, any_will_do: bool, is_of_undrawn: bool) -> Hit {
    let whole = tour_from(origin, to_local(way), 0u);
    var tour = whole;
    var hit = Hit(reach, NOTHING, vec2f(), 0u);
    loop {
        var walk = tour.walk;
        descend(&walk, tour.origin, tour.inverse, within(tour, hit).distance);
        tour.walk = walk;
        if walk.leaves.order != 0u {
            let leaf = next_leaf(&tour);
            if !IS_SCENE || tour.is_inside {
                hit = nearer_of(tour, hit, nearer_hit(leaf, tour.origin, tour.direction, within(tour, hit)));
            } else {
                let object = objects[leaf].listed;
                enter(&tour, object, select(objects[object].root, 0u, is_of_undrawn && objects[object].is_drawn != 0u));
            }
        }
        if has_ended(&tour, whole) || (any_will_do && hit.triangle != NOTHING) {
            break;
        }
    }
    return hit;
}

fn cast_ray(origin: vec3f, way: vec3f, reach: f32, any_will_do: bool) -> Hit {
    return cast_among(origin, way, reach, any_will_do, false);
}
