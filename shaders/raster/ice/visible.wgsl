// Which segments can be seen as ice.

#import lib/blade
#import raster/cull
#import raster/ice/gbuffer

// What they are listed for, by `Shape` in src/render/ice/blades.rs.
const BLADES: u32 = 0u;
const HALOS: u32 = 1u;
const HOAR: u32 = 2u;
override LIST: u32 = BLADES;

@group(2) @binding(0) var depths: texture_2d<u32>;

// Below this cosine a surface slopes too steeply for its depth to say whether a segment lies on it.
const STEEP: f32 = 0.3;
// How far along each axis the depth is tried, as a share of the reach, and how many times that slope's gap is allowed.
const CORNER_REACH: f32 = 0.7;
const GAP_MARGIN: f32 = 1.5;
// As a cosine: how far over the horizon hoar shows.
const HOAR_OVERHANG: f32 = 0.4;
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

fn is_visible(slot: u32) -> bool {
    let segment = segments[slot];
    if (LIST == BLADES && !leads(segment)) || (LIST == HALOS && !has_halo(segment, ice.halo_stride)) || length_of(segment) == 0.0 {
        return false;
    }
    let start = to_camera(start_of(segment));
    let facing = dot(turn(unpack_direction(segment.normal)), toward_eye(start));
    let is_facing = facing > ice.facings.x - select(0.0, HOAR_OVERHANG, LIST == HOAR) && facing < ice.facings.y;
    let reach = length_of(segment) * f32(frame.run) + (ice.halo_radius + BLADE_REACH * frame.thickness) * frame.step;
    let is_in_view = is_facing && start.z < -frame.near && is_on_screen(start, reach) && age_of(segment, range.first + slot) >= 0.0;
    return is_in_view && (LIST == HOAR || abs(facing) < STEEP || is_on_layer(start, reach));
}
