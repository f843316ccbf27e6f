// Columns of hoar and barbs of rime. Each is a quad that turns to the eye, and is shaded as a prism of six sides.

#import raster/ice/facets

// In its radius: how far it is moved toward the eye, and how far its end slants.
const BULK: f32 = 0.8;
const END_SLANT: f32 = 1.6;
// The angle from one side of the prism to the next, and the angle that half of the quad's width stands for.
const SIDE_ANGLE: f32 = PI / 3.0;
const HALF_ANGLE: f32 = 1.25;
// Any way that few crystals grow in. Their sides are counted from it, so that they stay put as the camera moves.
const DATUM = vec3f(0.48, 0.6, 0.64);
// How bright it is on the surface, and the share of a well-fed crystal's length over which it rises out of that shade.
const FOOT_SHADE: f32 = 0.72;
const SHADED_HEIGHT: f32 = 0.35;
const SHADE_SPREAD: f32 = 0.2;
// The share of the light that it scatters, at a `whiteness` of 1, as a depth: for hoar, and for rime.
const CRYSTAL_DEPTHS = vec2f(3.0, 6.0);
// What its lots tilt each side by.
const SIDE_TILT: f32 = 0.5;

struct Crystal {
    @builtin(position) clip: vec4f,
    // The last number runs from -1 to 1 across it.
    @location(0) point: vec4f,
    @location(1) shade: f32,
    // Its frame. The last numbers are how far it is twisted, its milk, and its shape.
    @location(2) @interpolate(flat) axis: vec4f,
    @location(3) @interpolate(flat) across: vec4f,
    @location(4) @interpolate(flat) ground: vec4f,
    @location(5) @interpolate(flat) seed: u32,
    @location(6) @interpolate(flat) birth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Crystal {
    let piece = listed_piece(corner);
    let seed = visible[corner >> 2u];
    let lots = random(seed) - 0.5;
    let place = corner_place(corner);
    let eye = toward_eye(piece.start);
    let axis = normalize(piece.axis);
    let across = across_view(axis, eye);
    let along = 0.5 + 0.5 * place.x;
    let radius = mix(piece.radii.x, piece.radii.y, along);
    // Seen end on, it is as long as it is wide.
    let lengthwise = cross(eye, across) * (place.x * abs(dot(axis, eye))) + axis * (END_SLANT * lots.x * place.y * along);
    let point = piece.start + piece.axis * along + radius * (across * place.y + lengthwise + BULK * eye);
    let datum = turn(DATUM);
    let twist = atan2(dot(datum, across), dot(datum, cross(across, axis)) + TINY) + TAU * lots.y;
    let height = unpack4x8unorm(frond_of(segments[seed % CHUNK])).x * own().crystal + along * length(piece.axis);
    let shade = mix(FOOT_SHADE, 1.0, saturate(height / (SHADED_HEIGHT * own().crystal))) * (1.0 + SHADE_SPREAD * lots.z);
    let depth = select(CRYSTAL_DEPTHS.x, CRYSTAL_DEPTHS.y, piece.shape == BARB) * ice.whiteness * (1.0 - WET_CLEARING * piece.wet);
    let clip = select(frame.projection * vec4f(point, 1.0), OFF_SCREEN, is_under_floor(piece.start + piece.axis));
    return Crystal(clip, vec4f(point, place.y), shade, vec4f(axis, twist), vec4f(across, 1.0 - exp(-depth)), vec4f(piece.ground, f32(piece.shape)), seed, piece.birth);
}

fn facet_at(in: Crystal) -> Facet {
    let eye = toward_eye(in.point.xyz);
    let side = round((HALF_ANGLE * in.point.w - in.axis.w) / SIDE_ANGLE);
    let angle = side * SIDE_ANGLE + in.axis.w;
    let flank = cross(in.across.xyz, in.axis.xyz) * cos(angle) + in.across.xyz * sin(angle);
    let end_on = dot(in.axis.xyz, eye);
    let tilt = turn(random(in.seed * 8u + u32(side + f32(24)) % 6u).xyz - 0.5) * SIDE_TILT;
    let normal = normalize(mix(flank, in.axis.xyz * sign(end_on), end_on * end_on * end_on * end_on) + tilt);
    return Facet(u32(in.ground.w), normal, in.ground.xyz, -eye, in.across.w, in.shade);
}

@fragment
fn fragment(in: Crystal) -> @location(0) vec4f {
    light_at_point(in.point.xyz);
    return facet_light(facet_at(in), -toward_eye(in.point.xyz));
}

@fragment
fn for_tracing(in: Crystal) -> TracedFacet {
    return TracedFacet(pack_depth(in.point.z, in.birth), pack_facet(facet_at(in)));
}
