// Which segments can be seen as ice.

// What they are listed for: blades, halos or hoar.
override LIST: u32 = 0u;

@group(2) @binding(0) var depths: texture_2d<u32>;

// Below this cosine a surface slopes too steeply for its depth to say whether a segment lies on it.
const STEEP: f32 = 0.3;

// Whether the layer shows the surface that a segment lies on, at its start or within `reach` of that.
fn is_on_layer(start: vec3f, reach: f32) -> bool {
    let center = on_screen(start, 0.0).xy * vec2f(1.0, -1.0) + 0.5 * frame.size;
    let pixels = 1.0 + 0.7 * reach / abs(pixel_size(start));
    var gap = abs(depth_at(depths, vec2u(clamp(center, vec2f(), frame.size - 1.0))) + start.z);
    for (var corner = 0u; corner < 4u; corner++) {
        let pixel = center + pixels * (2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u)) - 1.0);
        gap = min(gap, abs(depth_at(depths, vec2u(clamp(pixel, vec2f(), frame.size - 1.0))) + start.z));
    }
    let is_at_edge = any(center < vec2f(pixels)) || any(center > frame.size - pixels);
    return is_at_edge || gap < 1.5 * pixels * abs(pixel_size(start)) / STEEP;
}

fn is_visible(slot: u32) -> bool {
    let segment = segments[slot];
    let place = (segment.frond_and_birth & 0xffffu) + ((segment.arrival >> 16u) & 0x7fffu);
    if (LIST == 0u && !leads(segment)) || (LIST == 1u && place % ice.halo_stride != 0u) || length_of(segment) == 0.0 {
        return false;
    }
    let start = to_camera(start_of(segment));
    let facing = dot(turn(unpack_direction(segment.normal)), toward_eye(start));
    // Hoar shows over the horizon.
    let is_facing = facing > ice.facings.x - select(0.0, 0.4, LIST == 2u) && facing < ice.facings.y;
    let reach = length_of(segment) * f32(frame.run) + (ice.halo_radius + 3.0 * frame.thickness) * frame.step;
    let is_in_view = is_facing && start.z < -frame.near && is_on_screen(start, reach) && age_of(segment, range.first + slot) >= 0.0;
    return is_in_view && (LIST == 2u || abs(facing) < STEEP || is_on_layer(start, reach));
}
