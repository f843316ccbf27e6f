// The camera. Lighting is in linear light, in the camera's frame: X right, Y up, Z toward the viewer.
//
// No `if` on a uniform alone may skip most of a shader. Mesa 22's software Vulkan then compiles it again for every
// frame, and never frees the result. Use `select`, or a pipeline constant.

#import Frame

@group(0) @binding(0) var<uniform> frame: Frame;

fn to_camera(point: vec3f) -> vec3f {
    return turn(point - frame.eye);
}

// A direction from the mesh's frame to the camera's.
fn turn(direction: vec3f) -> vec3f {
    return (frame.view * vec4f(direction, 0.0)).xyz;
}

// The inverse of `turn`.
fn to_local(direction: vec3f) -> vec3f {
    return (vec4f(direction, 0.0) * frame.view).xyz;
}

fn toward_eye(point: vec3f) -> vec3f {
    return select(normalize(-point), vec3f(0.0, 0.0, 1.0), frame.orthographic > 0.5);
}

fn pixel_size(point: vec3f) -> f32 {
    return frame.pixel * mix(-point.z, 1.0, frame.orthographic);
}

// In pixels from the middle of the target, then depth. The point is moved toward the eye by `lift`.
fn on_screen(point: vec3f, lift: f32) -> vec3f {
    let clip = frame.projection * vec4f(point, 1.0);
    let lifted = frame.projection * vec4f(point.xy, min(point.z + lift, -frame.near), 1.0);
    return vec3f(clip.xy / clip.w * frame.size * 0.5, min(lifted.z / lifted.w, 1.0));
}

// The point that a pixel's centre shows at a depth.
fn point_at(pixel: vec2f, depth: f32) -> vec3f {
    let screen = (pixel / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let across = screen * mix(depth, 1.0, frame.orthographic) + frame.projection[2].xy * depth - frame.projection[3].xy;
    return vec3f(across / vec2f(frame.projection[0].x, frame.projection[1].y), -depth);
}

// Whether anything within `reach` of a point may be in the picture.
fn is_on_screen(start: vec3f, reach: f32) -> bool {
    let clip = frame.projection * vec4f(start, 1.0);
    let margin = reach * (vec2f(frame.projection[0].x, frame.projection[1].y) + abs(frame.projection[2].xy) + 1.0 - frame.orthographic);
    return all(abs(clip.xy) <= clip.w + margin);
}
