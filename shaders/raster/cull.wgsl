// Lists the segments of a chunk that can be seen. The list keeps their order, so the picture never depends on timing.
// The file that imports this one gives `is_visible`.

#import Range
#import raster/chunk

@group(1) @binding(1) var<uniform> range: Range;
// A bit for each segment.
@group(1) @binding(2) var<storage, read_write> masks: array<u32>;
@group(1) @binding(3) var<storage, read_write> visible: array<u32>;
// The arguments of an indexed draw.
@group(1) @binding(4) var<storage, read_write> draw: array<u32, 5>;

// How many times each is drawn.
override COPIES: u32 = 1u;

const GROUP: u32 = 64u;
const MASK_BITS: u32 = 32u;
const INDICES_A_QUAD: u32 = 6u;

@compute @workgroup_size(GROUP)
fn mark(@builtin(global_invocation_id) id: vec3u) {
    var mask = 0u;
    for (var slot = id.x * MASK_BITS; slot < min((id.x + 1u) * MASK_BITS, range.count); slot++) {
        mask |= u32(is_visible(slot)) << (slot % MASK_BITS);
    }
    masks[id.x] = mask;
}

var<workgroup> earlier: array<u32, GROUP>;
var<workgroup> counts: array<u32, GROUP>;

@compute @workgroup_size(GROUP)
fn gather(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
    var sum = 0u;
    for (var word = lane; word < id.x - lane; word += GROUP) {
        sum += countOneBits(masks[word]);
    }
    earlier[lane] = sum;
    counts[lane] = countOneBits(masks[id.x]);
    workgroupBarrier();
    var next = 0u;
    for (var other = 0u; other < GROUP; other++) {
        next += earlier[other] + select(0u, counts[other], other < lane);
    }
    for (var mask = masks[id.x]; mask != 0u; mask &= mask - 1u) {
        visible[next] = range.first + id.x * MASK_BITS + firstTrailingBit(mask);
        next++;
    }
    if id.x == groups.x * GROUP - 1u {
        draw = array(INDICES_A_QUAD * next, COPIES, 0u, 0u, 0u);
    }
}
