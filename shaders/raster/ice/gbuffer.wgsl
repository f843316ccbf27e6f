// How the passes of the ice pack what they find at each pixel.

#import lib/ice
#import lib/packing

// A coordinate at rest is within this of 0.
const REST_RANGE: f32 = 2.0;
const STEEPEST_PLATE: f32 = 2.0;
const MOST_IN_5_BITS: f32 = 31.0;
const MOST_IN_7_BITS: f32 = 127.0;
// The steps to each side of 0 in a signed number of 10 bits.
const SIGNED_10_BITS: f32 = 511.0;

// Depths are stored as their bits, since not every adapter can draw into 32-bit floats, and in the scene's units. Beside each
// are the object's number and, for what stands off its surface, a birth.
fn pack_depth(depth: f32, birth: f32) -> vec2u {
    return vec2u(bitcast<u32>(depth * frame.unit), frame.object | pack2x16unorm(vec2f(0.0, birth)));
}

fn depth_at(depths: texture_2d<u32>, pixel: vec2u) -> f32 {
    return bitcast<f32>(textureLoad(depths, pixel, 0).r) / frame.unit;
}

fn object_at(depths: texture_2d<u32>, pixel: vec2u) -> u32 {
    return textureLoad(depths, pixel, 0).g & 0xffffu;
}

fn pack_rest(local: vec3f, x_axis: vec3f, y_axis: vec3f) -> vec4u {
    let place = vec3u(saturate(local / (2.0 * REST_RANGE) + 0.5) * MOST_IN_24_BITS);
    return vec4u((place << vec3u(8u)) | ((vec3u(pack_normal(x_axis)) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu)), pack_normal(y_axis));
}

fn unpack_rest(packed: vec4u) -> Rest {
    let x_axis = unpack_normal(dot(packed.xyz & vec3u(0xffu), vec3u(1u, 0x100u, 0x10000u)));
    let y_axis = unpack_normal(packed.w);
    let local = (vec3f(packed.xyz >> vec3u(8u)) / MOST_IN_24_BITS - 0.5) * 2.0 * REST_RANGE;
    return Rest(local, mat3x3f(x_axis, y_axis, cross(x_axis, y_axis)));
}

fn pack_host(host: Host) -> vec4u {
    let glow = vec3u(sqrt(sqrt(saturate(host.emission / max(ice.brightest_lamp, largest(host.emission))))) * MOST_IN_7_BITS + ice.lamp_rounding);
    let most = vec4f(MOST_IN_8_BITS, MOST_IN_8_BITS, MOST_IN_5_BITS, MOST_IN_5_BITS);
    let shares = vec4u(saturate(vec4f(host.occlusion, host.roughness, host.transmission, host.opacity)) * most + 0.5);
    return vec4u(
        pack_normal(host.normal) | (shares.x << 24u),
        pack_normal(host.bumped) | (shares.y << 24u),
        pack4x8unorm(vec4f(sqrt(saturate(host.colour)), host.metallic)),
        glow.r | (glow.g << 7u) | (glow.b << 14u) | (shares.z << 21u) | (shares.w << 26u) | (u32(host.is_front) << 31u),
    );
}

fn unpack_host(packed: vec4u) -> Host {
    let paint = unpack4x8unorm(packed.z);
    let glow = vec3f((vec3u(packed.w) >> vec3u(0u, 7u, 14u)) & vec3u(0x7fu)) / MOST_IN_7_BITS;
    return Host(
        unpack_normal(packed.x),
        unpack_normal(packed.y),
        paint.rgb * paint.rgb,
        glow * glow * glow * glow * ice.brightest_lamp,
        paint.a,
        f32(packed.y >> 24u) / MOST_IN_8_BITS,
        f32(packed.x >> 24u) / MOST_IN_8_BITS,
        f32((packed.w >> 21u) & 0x1fu) / MOST_IN_5_BITS,
        f32((packed.w >> 26u) & 0x1fu) / MOST_IN_5_BITS,
        (packed.w >> 31u) == 1u,
    );
}

fn pack_plate(plate: Plate) -> vec2u {
    let slope = vec3u(clamp(plate.slope / STEEPEST_PLATE, vec3f(-1.0), vec3f(1.0)) * SIGNED_10_BITS + (SIGNED_10_BITS + 0.5));
    let height = (plate.height - PLATE_HEIGHTS.x) / (PLATE_HEIGHTS.y - PLATE_HEIGHTS.x);
    return vec2u(slope.x | (slope.y << 10u) | (slope.z << 20u) | (1u << 31u), pack4x8unorm(vec4f(height, plate.body, plate.youth, plate.lot)));
}

// Where there is no blade, all is 0 and the height is the lowest.
fn unpack_plate(packed: vec2u) -> Plate {
    let slope = vec3f((vec3u(packed.x) >> vec3u(0u, 10u, 20u)) & vec3u(0x3ffu)) / SIGNED_10_BITS - 1.0;
    let rest = unpack4x8unorm(packed.y);
    return Plate(slope * STEEPEST_PLATE * f32(packed.x >> 31u), mix(PLATE_HEIGHTS.x, PLATE_HEIGHTS.y, rest.x), rest.y, rest.z, rest.w);
}
