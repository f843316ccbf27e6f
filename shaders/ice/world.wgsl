// The light of the world, and what is seen behind the model.

override HAS_FLOOR: bool = false;
override HAS_PLATE: bool = false;

// This one repeats around the horizon.
@group(2) @binding(0) var around: sampler;
@group(2) @binding(1) var clamped: sampler;
// Each level is twice as blurred as the last.
@group(2) @binding(2) var light: texture_2d<f32>;
@group(2) @binding(3) var backdrop: texture_2d<f32>;
@group(2) @binding(4) var soft_backdrop: texture_2d<f32>;
// How much of each quarter of the sky the model hides from the floor.
@group(2) @binding(5) var shadow: texture_2d<f32>;
// When dew begins to form, how thick it becomes, and when the frost there melts.
@group(2) @binding(6) var veil: texture_3d<f32>;

// Levels of the light, whose blur is about 0.6° times two to the level.
const FLASH_LEVEL: f32 = 2.0;
const HALO_LEVEL: f32 = 5.0;
const LAST_LEVEL: f32 = 6.0;

fn to_sky(way: vec3f) -> vec3f {
    return (ice.to_sky * vec4f(way, 0.0)).xyz;
}

// `way` need not have unit length.
fn sky_uv(way: vec3f) -> vec2f {
    let sky = to_sky(way);
    return vec2f(atan2(sky.x, -sky.z + 1e-9) / 6.2831853 + 0.5, atan2(length(sky.xz), sky.y) / 3.14159265);
}

fn sky(way: vec3f, level: f32) -> vec3f {
    return textureSampleLevel(light, around, sky_uv(way), level).rgb;
}

// The light that a white, matt surface gives back.
fn irradiance(normal: vec3f) -> vec3f {
    let n = to_sky(normal);
    let h = ice.harmonics;
    let first = h[1] * n.x + h[2] * n.y + h[3] * n.z;
    let second = h[4] * (n.x * n.y) + h[5] * (n.y * n.z) + h[6] * (n.z * n.x) + h[7] * (3.0 * n.y * n.y - 1.0) + h[8] * (n.x * n.x - n.z * n.z);
    return max(h[0] + first * (2.0 / 3.0) + second * 0.25, 0.05 * h[0]).rgb;
}

// Toward where most light comes from. It is about 1 long under one lamp, and 0 under an even sky.
fn key_light() -> vec3f {
    let h = ice.harmonics;
    return (vec4f(h[1].g, h[2].g, h[3].g, 0.0) * ice.to_sky).xyz / (3.0 * h[0].g + 1e-6);
}

// What a surface of this roughness mirrors.
fn mirrored(way: vec3f, roughness: f32) -> vec3f {
    let level = log2(max(roughness * roughness * 150.0, 1.0));
    return mix(sky(way, min(level, LAST_LEVEL)), irradiance(way), saturate(level - LAST_LEVEL));
}

fn backdrop_uv(way: vec3f) -> vec2f {
    if HAS_PLATE {
        // Past its edges the plate is mirrored.
        let uv = 0.5 + way.xy / max(-way.z, 0.05) * ice.plate_scale;
        return clamp(1.0 - abs(1.0 - 2.0 * fract(0.5 * uv)), vec2f(1e-4), vec2f(0.9999));
    }
    return sky_uv(way);
}

fn read_backdrop(picture: texture_2d<f32>, uv: vec2f) -> vec3f {
    // A plate must not wrap, and OpenGL allows a texture only one sampler.
    let margin = select(0.0, 0.5 / f32(textureDimensions(picture).x), HAS_PLATE);
    return textureSampleLevel(picture, around, vec2f(clamp(uv.x, margin, 1.0 - margin), uv.y), 0.0).rgb * ice.backdrop_gain.rgb;
}

struct Floor {
    // How much of the backdrop it hides. It fades away with distance, as a studio's sweep does.
    cover: f32,
    shade: f32,
}

fn floor_along(origin: vec3f, way: vec3f) -> Floor {
    let height = dot(origin, ice.floor.xyz) + ice.floor.w;
    let descent = -dot(way, ice.floor.xyz);
    let place = (ice.to_shadow * vec4f(origin + way * (height / max(descent, 1e-4)), 1.0)).xy;
    let is_hit = f32(descent > 1e-4 && ice.floor.w > 0.0);
    let out = length(place - 0.5);
    let open = 1.0 - dot(textureSampleLevel(shadow, clamped, place, 0.0), ice.shadow_weights);
    let hidden = (1.0 - open * sqrt(open)) * (1.0 - smoothstep(0.3, 0.5, out));
    // A backplate has a floor of its own, which takes only the shadow.
    return Floor(select(is_hit * exp2(-3.0 * out * out), 0.0, HAS_PLATE), is_hit * hidden);
}

fn with_floor(seen: vec3f, origin: vec3f, way: vec3f) -> vec3f {
    if !HAS_FLOOR {
        return seen;
    }
    let floor = floor_along(origin, way);
    let grazing = 1.0 - saturate(-dot(normalize(way), ice.floor.xyz));
    let lit = ice.floor_colour.rgb * irradiance(ice.floor.xyz);
    // At a slant it takes on a sheen of what is beyond it.
    return mix(seen, mix(lit, seen, 0.4 * grazing * grazing * grazing), floor.cover) * (1.0 - floor.shade);
}

// What is seen along a ray that leaves the model. `blur` runs from 0 for clear glass to 1 for ice.
fn beyond(origin: vec3f, way: vec3f, blur: f32) -> vec3f {
    let uv = backdrop_uv(way);
    return with_floor(mix(read_backdrop(backdrop, uv), read_backdrop(soft_backdrop, uv), blur), origin, way);
}

// The direction in which a pixel sees the sky. Even an orthographic view sees it in perspective, or it would be one colour.
fn sky_ray(pixel: vec2f) -> vec3f {
    let across = point_at(pixel, 1.0).xy;
    return normalize(vec3f(across * mix(1.0, 0.25 / ice.radius, frame.orthographic), -1.0));
}

// Ice has no colour. It takes a faint cast of the frost's.
fn ice_tint() -> vec3f {
    return pow(frame.frost_colour.rgb, vec3f(0.12));
}
