// What the passes of the ice share. Vectors are in the camera's frame unless they say otherwise.

// Mirrors `IceUniforms` in src/render/ice/uniforms.rs.
struct Ice {
    // From the camera's frame to the environment's.
    to_sky: mat4x4f,
    harmonics: array<vec4f, 9>,
    // From a local point to the veil's texture.
    veil_origin: vec4f,
    veil_scale: vec4f,
    // The floor's normal, and the eye's height over it.
    floor: vec4f,
    floor_colour: vec4f,
    // From the camera's frame to the texture of the floor's shadow.
    to_shadow: mat4x4f,
    // How much of the floor's light comes from each quarter of the sky, times how solid the model is.
    shadow_weights: vec4f,
    // What each channel's light is multiplied by for the picture, and the saturation.
    grade: vec4f,
    // Undoes `grade`, for a backdrop that must come out as it was given.
    backdrop_gain: vec4f,
    // From a slope across the view to the backplate's texture.
    plate_scale: vec2f,
    // Segments are listed if the cosine from their normal to the eye is within this range.
    facings: vec2f,
    // Whether frost grows on the fronts of faces, and on their backs.
    sides: vec2f,
    // The width of detail that one sample should leave out, in pixels, and in blur circles of the lens.
    footprint: f32,
    lens_radius: f32,
    focus: f32,
    whiteness: f32,
    // The model's radius.
    radius: f32,
    // 0 for a flat sheet, which shifts no view, and 1 for a vessel.
    bend: f32,
    // Of the soft footprints that add up to the frost's density: their radius in steps, and one segment in how many has one.
    halo_radius: f32,
    halo_stride: u32,
    // The share that this sample has of the running mean.
    weight: f32,
}

@group(0) @binding(1) var<uniform> ice: Ice;

// In steps: the lowest and highest that the ice layer can record.
const HEIGHTS: vec2f = vec2f(-1.0, 2.0);
// The steepest slope that it can record.
const STEEPEST: f32 = 2.0;

struct Corner {
    @builtin(position) clip: vec4f,
}

// One triangle over the whole target, at the far plane.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> Corner {
    return Corner(vec4f(vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0));
}

fn to_local(direction: vec3f) -> vec3f {
    return (vec4f(direction, 0.0) * frame.view).xyz;
}

// Depths are stored as their bits, since not every adapter can draw into 32-bit floats.
fn depth_at(depths: texture_2d<u32>, pixel: vec2u) -> f32 {
    return bitcast<f32>(textureLoad(depths, pixel, 0).r);
}

// The point that a pixel's centre shows at a depth.
fn point_at(pixel: vec2f, depth: f32) -> vec3f {
    let screen = (pixel / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let across = screen * mix(depth, 1.0, frame.orthographic) + frame.projection[2].xy * depth - frame.projection[3].xy;
    return vec3f(across / vec2f(frame.projection[0].x, frame.projection[1].y), -depth);
}

// In steps: detail finer than this would shimmer at a point, and is replaced by its mean.
fn footprint_at(point: vec3f) -> f32 {
    let blur = ice.lens_radius * abs(point.z / ice.focus + 1.0);
    return ice.footprint * (abs(pixel_size(point)) + blur) / frame.step;
}

// 1 where features this many steps across can be seen, and 0 where they cannot.
fn resolved(size: f32, footprint: f32) -> f32 {
    return 1.0 - smoothstep(0.4 * size, 1.5 * size, footprint);
}

fn hash_cell(cell: vec3i) -> u32 {
    return scramble(dot(vec3u(cell), vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu)));
}

// Smooth noise from -1 to 1 that is cheap enough for every vertex: three waves, each bent by the others.
fn swell(place: vec3f) -> f32 {
    let bent = place + 0.9 * sin(place.yzx * vec3f(1.31, 1.73, 1.17) + vec3f(0.4, 2.1, 4.7));
    return dot(sin(bent * vec3f(1.0, 1.21, 0.87) + bent.zxy * 0.63), vec3f(0.4));
}

// Where the air was damper and the ice is thicker, from -1 to 1. `local` is in the mesh's frame.
fn climate(local: vec3f) -> f32 {
    return swell(local * (5.5 / ice.radius));
}

// A unit vector as a point of the unfolded octahedron, in the low 24 bits.
fn pack_normal(normal: vec3f) -> u32 {
        let bits = vec2u(fold(normal) * 2047.0 + 2047.5);
    return bits.x | (bits.y << 12u);
}

fn unpack_normal(packed: u32) -> vec3f {
    return unfold(vec2f(vec2u(packed, packed >> 12u) & vec2u(4095u)) / 2047.0 - 1.0);
}

// Whether the model is in a pose. The ice is then worked out where each point lies at rest, and turned into the pose.
override IS_POSED: bool = false;

// Where a pixel's point of the model is at rest, in the mesh's frame; and how the pose has turned it, in the camera's.
struct Rest {
    local: vec3f,
    turn: mat3x3f,
}

// A coordinate at rest is within this of 0, and has 24 bits.
const REST_RANGE: f32 = 2.0;

fn pack_rest(local: vec3f, x_axis: vec3f, y_axis: vec3f) -> vec4u {
    let place = vec3u(saturate(local / (2.0 * REST_RANGE) + 0.5) * 16777215.0);
    return vec4u((place << vec3u(8u)) | ((vec3u(pack_normal(x_axis)) >> vec3u(0u, 8u, 16u)) & vec3u(255u)), pack_normal(y_axis));
}

fn unpack_rest(packed: vec4u) -> Rest {
    let x_axis = unpack_normal(dot(packed.xyz & vec3u(255u), vec3u(1u, 256u, 65536u)));
    let y_axis = unpack_normal(packed.w);
    return Rest((vec3f(packed.xyz >> vec3u(8u)) / 16777215.0 - 0.5) * 2.0 * REST_RANGE, mat3x3f(x_axis, y_axis, cross(x_axis, y_axis)));
}

// The model at one pixel.
struct Host {
    // Both face the eye. The second has the normal map in it.
    normal: vec3f,
    bumped: vec3f,
    colour: vec3f,
    emission: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    transmission: f32,
    opacity: f32,
    is_front: bool,
}

const BRIGHTEST_EMISSION: f32 = 16.0;

fn pack_host(host: Host) -> vec4u {
    let glow = vec3u(sqrt(sqrt(saturate(host.emission / BRIGHTEST_EMISSION))) * 127.0 + 0.5);
    let shares = vec4u(saturate(vec4f(host.occlusion, host.roughness, host.transmission, host.opacity)) * vec4f(255.0, 255.0, 31.0, 31.0) + 0.5);
    return vec4u(
        pack_normal(host.normal) | (shares.x << 24u),
        pack_normal(host.bumped) | (shares.y << 24u),
        pack4x8unorm(vec4f(sqrt(saturate(host.colour)), host.metallic)),
        glow.r | (glow.g << 7u) | (glow.b << 14u) | (shares.z << 21u) | (shares.w << 26u) | (u32(host.is_front) << 31u),
    );
}

fn unpack_host(packed: vec4u) -> Host {
    let paint = unpack4x8unorm(packed.z);
    let glow = vec3f((vec3u(packed.w) >> vec3u(0u, 7u, 14u)) & vec3u(127u)) / 127.0;
    return Host(
        unpack_normal(packed.x),
        unpack_normal(packed.y),
        paint.rgb * paint.rgb,
        glow * glow * glow * glow * BRIGHTEST_EMISSION,
        paint.a,
        f32(packed.y >> 24u) / 255.0,
        f32(packed.x >> 24u) / 255.0,
        f32((packed.w >> 21u) & 31u) / 31.0,
        f32((packed.w >> 26u) & 31u) / 31.0,
        (packed.w >> 31u) == 1u,
    );
}

// The highest blade over one pixel.
struct Plate {
    // Which way, and how steeply, its face looks away from the surface's normal.
    slope: vec3f,
    // In steps. Below 0 it is the distance to the blade's edge.
    height: f32,
    // From 0 to 1: how much ice has gathered on it, how young it is, and a number that its rib shares.
    body: f32,
    youth: f32,
    lot: f32,
}

fn pack_plate(plate: Plate) -> vec2u {
    let slope = vec3u(clamp(plate.slope / STEEPEST, vec3f(-1.0), vec3f(1.0)) * 511.0 + 511.5);
    let height = (plate.height - HEIGHTS.x) / (HEIGHTS.y - HEIGHTS.x);
    return vec2u(slope.x | (slope.y << 10u) | (slope.z << 20u) | (1u << 31u), pack4x8unorm(vec4f(height, plate.body, plate.youth, plate.lot)));
}

// Where there is no blade, all is 0 and the height is the lowest.
fn unpack_plate(packed: vec2u) -> Plate {
    let slope = vec3f((vec3u(packed.x) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 511.0 - 1.0;
    let rest = unpack4x8unorm(packed.y);
    return Plate(slope * STEEPEST * f32(packed.x >> 31u), mix(HEIGHTS.x, HEIGHTS.y, rest.x), rest.y, rest.z, rest.w);
}
