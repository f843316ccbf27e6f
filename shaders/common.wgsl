// What every pass shares. Lighting is in linear light, in the camera's frame: X right, Y up, Z toward the viewer.

struct Light {
    direction: vec4f,
    colour: vec4f,
}

// No `if` on a uniform alone may skip most of a shader. Mesa 22's software Vulkan then compiles it again for every
// frame, and never frees the result. Use `select`, or a pipeline constant.
//
// Mirrors `Uniforms` in src/render/uniforms.rs.
struct Frame {
    view: mat4x4f,
    projection: mat4x4f,
    eye: vec4f,
    key: Light,
    rim: Light,
    sky: vec4f,
    frost_colour: vec4f,
    surface_colour: vec4f,
    background: vec4f,
    // This tile's corner and size, as shares of the whole picture.
    tile: vec4f,
    // Of the target, in its own pixels.
    size: vec2f,
    // The width of a pixel at depth 1, or at any depth in an orthographic view.
    pixel: f32,
    near: f32,
    orthographic: f32,
    step: f32,
    // The number of points in the finished frost.
    total: f32,
    playhead: f32,
    thickness: f32,
    glints: f32,
    glow: f32,
    front: f32,
    exposure: f32,
    // How much of the frost on the far side shows through.
    see_through: f32,
    material: u32,
    // 1 leaves out the background, and 2 the model too.
    transparent: u32,
    supersample: u32,
    aspect: f32,
    // How much light from behind shines through the frost.
    backlit: f32,
    // Pixels of the target to an interface point.
    point: f32,
    haze: f32,
    // The baked map on show: 0 for none, 1 for all together, and more for one alone.
    map: u32,
    // 0 draws every segment, for comparison.
    culls: u32,
    // How many segments of a branch are drawn as one straight line.
    run: u32,
    melt: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

fn to_camera(point: vec3f) -> vec3f {
    return turn(point - frame.eye.xyz);
}

fn turn(direction: vec3f) -> vec3f {
    return (frame.view * vec4f(direction, 0.0)).xyz;
}

fn toward_eye(point: vec3f) -> vec3f {
    return select(normalize(-point), vec3f(0.0, 0.0, 1.0), frame.orthographic > 0.5);
}

fn pixel_size(point: vec3f) -> f32 {
    return frame.pixel * mix(-point.z, 1.0, frame.orthographic);
}

fn scramble(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

// Four numbers from 0 to 1.
fn random(seed: u32) -> vec4f {
    return unpack4x8unorm(scramble(seed));
}

// A unit vector from a point of the unfolded octahedron.
fn unfold(flat: vec2f) -> vec3f {
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    let crease = max(-z, 0.0);
    return normalize(vec3f(flat + select(vec2f(crease), vec2f(-crease), flat >= vec2f(0.0)), z));
}

// The inverse of `unfold`.
fn fold(direction: vec3f) -> vec2f {
    let point = direction / dot(abs(direction), vec3f(1.0));
    let folded = (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point.xy >= vec2f(0.0));
    return select(folded, point.xy, point.z >= 0.0);
}

// A unit quaternion.
fn unpack_rotation(packed: vec2u) -> vec4f {
    return normalize(vec4f(unpack2x16snorm(packed.x), unpack2x16snorm(packed.y)));
}

fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn unpack_direction(packed: u32) -> vec3f {
    return unfold(unpack2x16snorm(packed));
}

fn to_srgb(colour: vec3f) -> vec3f {
    return select(1.055 * pow(colour, vec3f(1.0 / 2.4)) - 0.055, colour * 12.92, colour <= vec3f(0.0031308));
}

fn to_linear(colour: vec3f) -> vec3f {
    return select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
}

// In pixels from the middle of the target, then depth. The point is moved toward the eye by `lift`.
fn on_screen(point: vec3f, lift: f32) -> vec3f {
    let clip = frame.projection * vec4f(point, 1.0);
    let lifted = frame.projection * vec4f(point.xy, min(point.z + lift, -frame.near), 1.0);
    return vec3f(clip.xy / clip.w * frame.size * 0.5, min(lifted.z / lifted.w, 1.0));
}

fn direction_or(offset: vec2f, fallback: vec2f) -> vec2f {
    return select(fallback, normalize(offset), dot(offset, offset) > 1e-10);
}
