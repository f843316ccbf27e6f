// Which segments can be seen as lines.

fn is_visible(slot: u32) -> bool {
    let segment = segments[slot];
    if !leads(segment) {
        return false;
    }
    let start = to_camera(start_of(segment));
    let pixel = pixel_size(start);
    let facing = dot(turn(unpack_direction(segment.normal)), toward_eye(start));
    // Its length, and more than any line's half-width.
    let reach = length_of(segment) * f32(frame.run) + 6.0 * frame.thickness * frame.step + 2.0 * abs(pixel);
    let is_in_picture = is_on_screen(start, reach) || frame.culls == 0u;
    return is_in_picture && age_of(segment, range.first + slot) >= 0.0 && weight_of(level_of(segment), range.first + slot, facing, abs(pixel)) > 0.0;
}
