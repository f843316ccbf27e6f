// The state of the paths in a band of pixels, and the queues that hand them from one dispatch to the next.
//
// Each pixel has a slot for a matt path and one for a glossy path. The order of a queue depends on timing, and no result does.

#import trace/emitters
#import trace/sequence
#import trace/sums

struct Path {
    origin: vec3f,
    bounces: u32,
    lobe: Lobe,
    // The share of what it finds that gets to the pixel.
    weight: vec3f,
    flags: u32,
    // What it has found.
    light: vec3f,
    // The brightness of all the lobes that it stands for.
    worth: f32,
    media: Media,
    bulge: f32,
    // What its weight is multiplied by for any light but the sky's own.
    indirect: f32,
    // The brightness that its first samples would have had under the open sky.
    open: f32,
    // The density that its way was drawn with, or 0 if no beam could have taken it; and how far it has gone since.
    density: f32,
    travelled: f32,
    // Of its cone.
    width: f32,
}

// Flags: it has been scattered widely, and it has been turned back, so that it sees the sky and not the backdrop.
const DIFFUSED: u32 = 1u;
const TURNED_BACK: u32 = 2u;
// It has left the straight line from the eye, on which lamps do not show.
const BENT: u32 = 8u;

struct Queue {
    count: u32,
    // The arguments of the dispatch that takes it.
    groups: array<u32, 3>,
    slots: array<u32>,
}

struct GrowingQueue {
    count: atomic<u32>,
    groups: array<atomic<u32>, 3>,
    slots: array<u32>,
}

@group(3) @binding(10) var<storage, read> given: Queue;
@group(3) @binding(11) var<storage, read_write> passed_on: GrowingQueue;
@group(3) @binding(12) var<storage, read_write> branched: GrowingQueue;
@group(3) @binding(13) var<storage, read_write> paths: array<Path>;
@group(3) @binding(14) var<storage, read_write> sums: array<vec4f>;
@group(3) @binding(15) var<storage, read_write> guides: array<vec4f>;

fn pass_on(slot: u32) {
    let place = atomicAdd(&passed_on.count, 1u);
    passed_on.slots[place] = slot;
    if place % TRACE_GROUP == 0u {
        atomicAdd(&passed_on.groups[0], 1u);
    }
}

// `pixel` counts from the band's first.
fn place_of(pixel: u32) -> vec2u {
    let index = trace.first_pixel + pixel;
    return vec2u(index % trace.width, index / trace.width);
}

fn sequence_at(pixel: u32) -> Sequence {
    return sequence_of(place_of(pixel) + vec2u(ice.corner), trace.sample, trace.sample_bits);
}

fn is_finite(light: vec3f) -> bool {
    return all((bitcast<vec3u>(light) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}
