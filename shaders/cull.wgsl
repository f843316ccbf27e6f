// Lists the segments of a chunk that can be seen. The list keeps their order, so the picture never depends on timing.

struct Range {
    first: u32,
    count: u32,
}

@group(1) @binding(1) var<uniform> range: Range;
// A bit for each segment.
@group(1) @binding(2) var<storage, read_write> masks: array<u32>;
@group(1) @binding(3) var<storage, read_write> visible: array<u32>;
// The arguments of an indexed draw.
@group(1) @binding(4) var<storage, read_write> draw: array<u32, 5>;

const GROUP: u32 = 64u;

fn is_visible(slot: u32) -> bool {
    let segment = segments[slot];
    if !leads(segment) {
        return false;
    }
    let start = to_camera(vec3f(segment.x, segment.y, segment.z));
    let pixel = pixel_size(start);
    let facing = dot(turn(unpack_direction(segment.normal)), toward_eye(start));
    // Its length, and more than any line's half-width.
    let reach = length_of(segment) * f32(frame.run) + 6.0 * frame.thickness * frame.step + 2.0 * abs(pixel);
    let clip = frame.projection * vec4f(start, 1.0);
    let margin = reach * (vec2f(frame.projection[0].x, frame.projection[1].y) + abs(frame.projection[2].xy) + 1.0 - frame.orthographic);
    let is_on_screen = all(abs(clip.xy) <= clip.w + margin) || frame.culls == 0u;
    return is_on_screen && age_of(segment, range.first + slot) >= 0.0 && weight_of(level_of(segment), range.first + slot, facing, abs(pixel)) > 0.0;
}

@compute @workgroup_size(GROUP)
fn mark(@builtin(global_invocation_id) id: vec3u) {
    var mask = 0u;
    for (var slot = id.x * 32u; slot < min(id.x * 32u + 32u, range.count); slot++) {
        mask |= u32(is_visible(slot)) << (slot & 31u);
    }
    masks[id.x] = mask;
}

var<workgroup> earlier: array<u32, GROUP>;
var<workgroup> own: array<u32, GROUP>;

@compute @workgroup_size(GROUP)
fn gather(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
    var sum = 0u;
    for (var word = lane; word < id.x - lane; word += GROUP) {
        sum += countOneBits(masks[word]);
    }
    earlier[lane] = sum;
    own[lane] = countOneBits(masks[id.x]);
    workgroupBarrier();
    var next = 0u;
    for (var other = 0u; other < GROUP; other++) {
        next += earlier[other] + select(0u, own[other], other < lane);
    }
    for (var mask = masks[id.x]; mask != 0u; mask &= mask - 1u) {
        visible[next] = range.first + id.x * 32u + firstTrailingBit(mask);
        next++;
    }
    if id.x == groups.x * GROUP - 1u {
        draw = array(6u * next, 1u, 0u, 0u, 0u);
    }
}
