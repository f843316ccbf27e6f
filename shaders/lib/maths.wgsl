// Small functions of numbers and vectors.

const PI: f32 = 3.14159265;
const TAU: f32 = 6.2831853;
// The least that a share or a length is divided by. It is far below what can be seen.
const TINY: f32 = 1e-4;
const SMALL: f32 = 1e-3;

// From 0 to 1, smoothly, as `value` crosses a range.
fn ramp(range: vec2f, value: f32) -> f32 {
    return smoothstep(range.x, range.y, value);
}

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

fn along_surface(vector: vec3f, normal: vec3f) -> vec3f {
    return vector - normal * dot(vector, normal);
}

// At an outline a smooth normal can face a little away from a ray, and is turned until it does not.
fn toward_ray(normal: vec3f, way: vec3f) -> vec3f {
    const LEAST_FACING: f32 = 0.02;
    return normalize(normal - way * max(dot(way, normal) + LEAST_FACING, 0.0));
}

fn direction_or(offset: vec2f, fallback: vec2f) -> vec2f {
    const SHORTEST_SQUARED: f32 = 1e-10;
    return select(fallback, normalize(offset), dot(offset, offset) > SHORTEST_SQUARED);
}

// `rotation` is a unit quaternion.
fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn rotate_back(rotation: vec4f, vector: vec3f) -> vec3f {
    return rotate(vec4f(-rotation.xyz, rotation.w), vector);
}

// Schlick's weight: 0 head on, and 1 at a graze.
fn fresnel(cosine: f32) -> f32 {
    let rest = 1.0 - saturate(cosine);
    return rest * rest * rest * rest * rest;
}

// Axes whose third is `normal`, by Duff and others (2017).
fn axes_about(normal: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, normal.z >= 0.0);
    let a = -1.0 / (side + normal.z);
    let b = normal.x * normal.y * a;
    return mat3x3f(
        vec3f(1.0 + side * normal.x * normal.x * a, side * b, -side * normal.x),
        vec3f(b, side + normal.y * normal.y * a, -normal.y),
        normal,
    );
}
