// Which segments can be seen as ice.

#import lib/blade
#import lib/piece
#import raster/cull
#import raster/ice/gbuffer

// What they are listed for, by `Shape` in src/render/ice/blades.rs, and then by `Standing` in src/render/frost.rs.
const BLADES: u32 = 0u;
const HALOS: u32 = 1u;
const NEEDLES: u32 = 2u;
const CRYSTALS: u32 = 3u;
override LIST: u32 = BLADES;

@group(2) @binding(0) var depths: texture_2d<u32>;
@group(1) @binding(5) var<storage, read> tapers: array<Taper>;

// Below this cosine a surface slopes too steeply for its depth to say whether a segment lies on it.
const STEEP: f32 = 0.3;
// How far along each axis the depth is tried, as a share of the reach, and how many times that slope's gap is allowed.
const CORNER_REACH: f32 = 0.7;
const GAP_MARGIN: f32 = 1.5;
// As a cosine: how far over the horizon a needle shows.
const NEEDLE_OVERHANG: f32 = 0.4;
// In steps: more than any blade's half-width, at a `thickness` of 1.
const BLADE_REACH: f32 = 3.0;

// Whether the layer shows the surface that a segment lies on, at its start or within `reach` of that.
fn is_on_layer(start: vec3f, reach: f32) -> bool {
    let center = on_screen(start, 0.0).xy * vec2f(1.0, -1.0) + 0.5 * frame.size;
    let pixels = 1.0 + CORNER_REACH * reach / abs(pixel_size(start));
    var gap = abs(depth_at(depths, vec2u(clamp(center, vec2f(), frame.size - 1.0))) + start.z);
    for (var corner = 0u; corner < 4u; corner++) {
        let pixel = center + pixels * (2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u)) - 1.0);
        gap = min(gap, abs(depth_at(depths, vec2u(clamp(pixel, vec2f(), frame.size - 1.0))) + start.z));
    }
    let is_at_edge = any(center < vec2f(pixels)) || any(center > frame.size - pixels);
    return is_at_edge || gap < GAP_MARGIN * pixels * abs(pixel_size(start)) / STEEP;
}

// Whether the model is well in front of a point that has this much room about it, and of those beside it.
fn is_hidden(point: vec3f, room: f32) -> bool {
    let pixel = on_screen(point, 0.0).xy * vec2f(1.0, -1.0) + 0.5 * frame.size;
    let depth = depth_at(depths, vec2u(clamp(pixel, vec2f(), frame.size - 1.0)));
    return depth > 0.0 && -point.z > depth + (room + abs(pixel_size(point))) / STEEP;
}

fn is_piece_visible(piece: Piece) -> bool {
    let radius = max(piece.radii.x, piece.radii.y);
    let is_in_view = radius > 0.0 && piece.start.z < -frame.near && is_on_screen(piece.start, length(piece.axis) + 2.0 * radius);
    // Only a piece that faces away is left out, since another may peep past an edge between its ends.
    let is_behind = dot(piece.ground, toward_eye(piece.start)) < -STEEP && piece.shape != RING;
    return is_in_view && !(is_behind && is_hidden(piece.start, radius) && is_hidden(piece.start + piece.axis, radius));
}

fn is_visible(slot: u32) -> bool {
    let segment = segments[slot];
    if LIST >= CRYSTALS {
        return is_piece_visible(piece_of(segment, tapers[slot]));
    }
    if (LIST == BLADES && !leads(segment)) || (LIST == HALOS && !has_halo(segment, ice.halo_stride)) || length_of(segment) == 0.0 {
        return false;
    }
    let start = to_camera(start_of(segment));
    let facing = dot(turn(unpack_direction(segment.normal)), toward_eye(start));
    let is_facing = facing > ice.facings.x - select(0.0, NEEDLE_OVERHANG, LIST == NEEDLES) && facing < ice.facings.y;
    let reach = length_of(segment) * f32(frame.run) + (own().halo_radius + BLADE_REACH * frame.thickness) * frame.step;
    let is_in_view = is_facing && start.z < -frame.near && is_on_screen(start, reach) && age_of(segment, range.first + slot) >= 0.0;
    return is_in_view && (LIST == NEEDLES || abs(facing) < STEEP || is_on_layer(start, reach));
}
