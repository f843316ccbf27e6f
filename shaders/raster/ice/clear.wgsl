// Icicles, drops and thick glaze. Each is a ball that is swept along its axis, which every pixel of its quad casts a ray at.

#import raster/ice/facets

const ICE_INDEX: f32 = 1.31;
const WATER_INDEX: f32 = 1.33;
// How much wider than the piece its quad is, for perspective.
const QUAD_ROOM: f32 = 1.15;
// As a share of a drop's height: how far below its contact it is still drawn, where the surface curves away.
const SINKING: f32 = 0.2;
// Of the square of the way out from a drop's middle: where its rim darkens, and by how much.
const DROP_RIM = vec2f(0.45, 1.0);
const RIM_SHADE: f32 = 0.62;
// How much of the light a drop gathers on its side away from the lamp.
const CAUSTIC: f32 = 1.5;
// The depths of what scatters: in clear ice, in an icicle's core of bubbles, and in a frozen drop.
const CLEAR_DEPTH: f32 = 0.12;
const CORE_DEPTH: f32 = 0.6;
const FROZEN_DEPTH: f32 = 0.55;
// Of the square of the way out from an icicle's axis: where that core ends.
const CORE = vec2f(0.0, 0.3);
// The slope of the lumps on clear ice, and how many radians they turn through in a radius.
const LUMP_SLOPE: f32 = 0.14;
const LUMP_RATE: f32 = 1.3;
// An icicle's slopes are made steeper, for the light that real ripples pass from one to the next.
const RIPPLE_GAIN: f32 = 1.8;
// The cosines from the ground over which a ball of glaze takes the surface's normal for its own.
const SHELL = vec2f(0.45, 0.85);

// Thick glaze: how much lumpier it is, its depth for each millimetre that the view goes through, and the least cosine of that way.
const GLAZE_LUMPS: f32 = 1.3;
const CLOUD_DEPTH: f32 = 0.018;
const LEAST_DIVE: f32 = 0.3;
// Veins of bubbles: the swells over which they fade, what they add to the depth, and the millimetres over which a shell has them.
const VEINS = vec2f(0.0, 0.7);
const VEIN_DEPTH: f32 = 2.5;
const VEINED = vec2f(1.5, 4.0);

struct Clear {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    // The middle of the ball at each end, and its radius there.
    @location(1) @interpolate(flat) start: vec4f,
    @location(2) @interpolate(flat) end: vec4f,
    // The last number is its shape.
    @location(3) @interpolate(flat) ground: vec4f,
    // For an icicle, the slope at each end. For a drop, the radius of its contact and how far its middle is under that.
    @location(4) @interpolate(flat) profile: vec2f,
    // From the camera's frame to one that is fixed to the piece.
    @location(5) @interpolate(flat) to_rest: vec3f,
    @location(6) @interpolate(flat) birth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Clear {
    let piece = listed_piece(corner);
    let slot = visible[corner >> 2u] % CHUNK;
    let place = corner_place(corner);
    let eye = toward_eye(piece.start);
    let is_ring = piece.shape == RING;
    let sweep = piece.axis * f32(is_ring);
    let across = across_view(select(piece.ground, piece.axis, is_ring), eye);
    let room = QUAD_ROOM * max(piece.radii.x, piece.radii.y);
    let point = piece.start + sweep * (0.5 + 0.5 * place.x) + room * (cross(eye, across) * place.x + across * place.y);
    var start = vec4f(piece.start, piece.radii.x);
    var profile = unpack4x8snorm(frond_of(segments[slot])).xy;
    if piece.shape == DROP || piece.shape == FROZEN_DROP {
        let height = DROP_HEIGHT * piece.radii.x;
        let ball = 0.5 * (piece.radii.x / DROP_HEIGHT + height);
        start = vec4f(piece.start + piece.ground * (height - ball), ball);
        profile = vec2f(piece.radii.x, ball - height);
    }
    let end = select(start, vec4f(piece.start + sweep, piece.radii.y), is_ring);
    let to_rest = start_of(resting[slot]) - to_local(piece.start);
    return Clear(frame.projection * vec4f(point, 1.0), point, start, end, vec4f(piece.ground, f32(piece.shape)), profile, to_rest, piece.birth);
}

// Where a pixel's ray meets the piece.
struct Touch {
    point: vec3f,
    view: vec3f,
    // Of the ball that it is on.
    normal: vec3f,
    radius: f32,
    // From 0 to 1: how far along the piece that is, and the square of the way out from its middle as the eye sees it.
    along: f32,
    out: f32,
}

// Discards a miss.
fn touch_at(in: Clear) -> Touch {
    let view = -toward_eye(in.point);
    let sweep = along_surface(in.end.xyz - in.start.xyz, view);
    let offset = along_surface(in.point - in.start.xyz, view);
    let along = saturate(dot(offset, sweep) / max(dot(sweep, sweep), TINY * in.start.w * in.start.w));
    let ball = mix(in.start, in.end, along);
    let aside = (offset - sweep * along) / ball.w;
    let out = dot(aside, aside);
    let normal = aside - view * sqrt(saturate(1.0 - out));
    let point = ball.xyz + normal * ball.w;
    let shape = u32(in.ground.w);
    let is_sunk = (shape == DROP || shape == FROZEN_DROP) && dot(normal, in.ground.xyz) * ball.w < in.profile.y - SINKING * (ball.w - in.profile.y);
    if !(out < 1.0) || is_sunk || is_under_floor(point) {
        discard;
    }
    return Touch(point, view, normal, ball.w, along, out);
}

fn lumps_at(in: Clear, touch: Touch, width: f32) -> vec3f {
    let place = (to_local(touch.point) + in.to_rest) * (LUMP_RATE / width);
    return turn(lumps_of(place)) * LUMP_SLOPE;
}

fn milk_at(depth: f32) -> f32 {
    return 1.0 - exp(-depth * ice.whiteness);
}

// The view goes in at one side, and out at the other.
fn icicle_facet(in: Clear, touch: Touch) -> Facet {
    let axis = normalize(in.end.xyz - in.start.xyz);
    let slope = axis * RIPPLE_GAIN * mix(in.profile.x, in.profile.y, touch.along);
    let lumps = RIPPLE_GAIN * lumps_at(in, touch, own().millimetre);
    let near = normalize(along_surface(touch.normal, axis));
    let normal = toward_ray(normalize(near + slope + lumps), touch.view);
    let inside = refract(touch.view, normal, 1.0 / ICE_INDEX);
    let far = normalize(reflect(near, normalize(along_surface(inside, axis))) + slope - lumps.yzx);
    let leaving = refract(inside, -far, ICE_INDEX);
    let through = select(leaving, reflect(inside, far), dot(leaving, leaving) == 0.0);
    let bubbles = (1.0 - ramp(CORE, touch.out)) * saturate(0.5 + lumps.x / LUMP_SLOPE);
    return Facet(RING, normal, normal, through, milk_at(CLEAR_DEPTH + CORE_DEPTH * bubbles), 1.0);
}

fn drop_facet(in: Clear, touch: Touch) -> Facet {
    let shape = u32(in.ground.w);
    let out = along_surface(touch.normal, in.ground.xyz) * (touch.radius / in.profile.x);
    let gathered = max(1.0 - CAUSTIC * dot(out, key_light()), 0.5);
    let shade = gathered * (1.0 - RIM_SHADE * ramp(DROP_RIM, dot(out, out)));
    let through = refract(touch.view, touch.normal, 1.0 / WATER_INDEX);
    return Facet(shape, touch.normal, in.ground.xyz, through, milk_at(FROZEN_DEPTH * f32(shape == FROZEN_DROP)), shade);
}

fn glaze_facet(in: Clear, touch: Touch) -> Facet {
    let shell = mix(touch.normal, in.ground.xyz, ramp(SHELL, dot(touch.normal, in.ground.xyz)));
        let lumps = lumps_at(in, touch, max(touch.radius, 2.0 * own().millimetre));
    let normal = toward_ray(normalize(shell + GLAZE_LUMPS * lumps), touch.view);
    let through = refract(touch.view, normal, 1.0 / ICE_INDEX);
    let path = touch.radius / (own().millimetre * max(-dot(through, in.ground.xyz), LEAST_DIVE));
    let veins = 1.0 - ramp(VEINS, abs(dot(to_local(lumps), vec3f(1.0)) / LUMP_SLOPE));
    let cloud = CLOUD_DEPTH * path * (1.0 + VEIN_DEPTH * veins * ramp(VEINED, touch.radius / own().millimetre));
    return Facet(GLAZE_BALL, normal, in.ground.xyz, through, milk_at(cloud), 1.0);
}

fn facet_at(in: Clear, touch: Touch) -> Facet {
    light_at_point(touch.point);
    if u32(in.ground.w) == RING {
        return icicle_facet(in, touch);
    }
    if u32(in.ground.w) == GLAZE_BALL {
        return glaze_facet(in, touch);
    }
    return drop_facet(in, touch);
}

fn clip_depth(point: vec3f) -> f32 {
    let clip = frame.projection * vec4f(point, 1.0);
    return clip.z / clip.w;
}

struct Lit {
    @location(0) light: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Pieces overlap, so the nearest is found before any is laid over the picture.
@fragment
fn depth_alone(in: Clear) -> Lit {
    return Lit(vec4f(), clip_depth(touch_at(in).point) * (1.0 - TINY * SMALL * 4.0));
}

@fragment
fn fragment(in: Clear) -> Lit {
    let touch = touch_at(in);
    return Lit(facet_light(facet_at(in, touch), touch.view), clip_depth(touch.point));
}

struct TracedClear {
    @location(0) depth: vec2u,
    @location(1) facet: vec4u,
    @builtin(frag_depth) clip_depth: f32,
}

@fragment
fn for_tracing(in: Clear) -> TracedClear {
    let touch = touch_at(in);
    return TracedClear(pack_depth(touch.point.z, in.birth), pack_facet(facet_at(in, touch)), clip_depth(touch.point));
}
