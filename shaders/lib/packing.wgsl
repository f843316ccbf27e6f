// Directions and rotations in few bits.

const MOST_IN_8_BITS: f32 = 255.0;
const MOST_IN_12_BITS: f32 = 4095.0;
const MOST_IN_24_BITS: f32 = 16777215.0;
// The steps to each side of 0 in a signed number of 12 bits.
const SIGNED_12_BITS: f32 = 2047.0;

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

fn pack_direction(direction: vec3f) -> u32 {
    return pack2x16snorm(fold(direction));
}

fn unpack_direction(packed: u32) -> vec3f {
    return unfold(unpack2x16snorm(packed));
}

// A direction in the low 24 bits.
fn pack_normal(normal: vec3f) -> u32 {
    let bits = vec2u(fold(normal) * SIGNED_12_BITS + (SIGNED_12_BITS + 0.5));
    return bits.x | (bits.y << 12u);
}

fn unpack_normal(packed: u32) -> vec3f {
    return unfold(vec2f(vec2u(packed, packed >> 12u) & vec2u(0xfffu)) / SIGNED_12_BITS - 1.0);
}

// A unit quaternion.
fn unpack_rotation(packed: vec2u) -> vec4f {
    return normalize(vec4f(unpack2x16snorm(packed.x), unpack2x16snorm(packed.y)));
}
