// Which segments can be seen as ice.

// What they are listed for: blades, halos or hoar.
override LIST: u32 = 0u;

fn is_visible(slot: u32) -> bool {
    let segment = segments[slot];
    let place = (segment.frond_and_birth & 0xffffu) + ((segment.arrival >> 16u) & 0x7fffu);
    if (LIST == 0u && !leads(segment)) || (LIST == 1u && place % ice.halo_stride != 0u) || length_of(segment) == 0.0 {
        return false;
    }
    let start = to_camera(vec3f(segment.x, segment.y, segment.z));
    let facing = dot(turn(unpack_direction(segment.normal)), toward_eye(start));
    // Hoar shows over the horizon.
    let is_facing = facing > ice.facings.x - select(0.0, 0.4, LIST == 2u) && facing < ice.facings.y;
    let reach = length_of(segment) * f32(frame.run) + (ice.halo_radius + 3.0 * frame.thickness) * frame.step;
    return is_facing && start.z < -frame.near && is_on_screen(start, reach) && age_of(segment, range.first + slot) >= 0.0;
}
