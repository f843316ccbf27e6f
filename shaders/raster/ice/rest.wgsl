// For a posed model: records where each pixel's point of it lies at rest, and how the pose has turned it.

#import raster/ice/gbuffer

@group(1) @binding(0) var depths: texture_2d<u32>;

// In model radii: a fragment this near to the layer's depth is the one that the layer shows.
const SAME_DEPTH: f32 = 1e-4;
// From afar, depths are less exact, and this share of the depth counts as the radius.
const FAR_RADIUS: f32 = 0.1;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) depth: f32,
    @location(1) local: vec3f,
    @location(2) x_axis: vec3f,
    @location(3) y_axis: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) local: vec3f, @location(2) packed: vec2u) -> Fragment {
    let point = to_camera(position);
    let axes = turn_of(unpack_rotation(packed));
    return Fragment(frame.projection * vec4f(point, 1.0), -point.z, local, axes[0], axes[1]);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4u {
    if object_at(depths, vec2u(in.clip.xy)) != frame.object || abs(in.depth - depth_at(depths, vec2u(in.clip.xy))) > SAME_DEPTH * max(own().radius, FAR_RADIUS * in.depth) {
        discard;
    }
    return pack_rest(in.local, in.x_axis, in.y_axis);
}
