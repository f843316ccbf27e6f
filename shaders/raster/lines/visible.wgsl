// Which segments can be seen as lines.

#import lib/packing
#import raster/cull
#import raster/lines/weight

// More than any line's half-width: in steps at a `thickness` of 1, and in pixels for its filter.
const LINE_REACH: f32 = 6.0;
const FILTER_REACH: f32 = 2.0;

fn is_visible(slot: u32) -> bool {
    let segment = segments[slot];
    if !leads(segment) {
        return false;
    }
    let start = to_camera(start_of(segment));
    let pixel = pixel_size(start);
    let facing = dot(turn(unpack_direction(segment.normal)), toward_eye(start));
    let reach = length_of(segment) * f32(frame.run) + LINE_REACH * frame.thickness * frame.step + FILTER_REACH * abs(pixel);
    let is_in_picture = is_on_screen(start, reach) || frame.culls == 0u;
    return is_in_picture && age_of(segment, range.first + slot) >= 0.0 && weight_of(level_of(segment), range.first + slot, facing, abs(pixel)) > 0.0;
}
