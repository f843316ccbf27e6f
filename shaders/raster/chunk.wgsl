// The chunk of segments that a pass is given.

#import lib/segment

// In the pose, if there is one.
@group(1) @binding(0) var<storage, read> segments: array<Segment>;

// Whether a segment is drawn, and not left to the first of its run.
fn leads(segment: Segment) -> bool {
    return level_of(segment) >= GRAIN || steps_behind(segment) % frame.run == 0u;
}
