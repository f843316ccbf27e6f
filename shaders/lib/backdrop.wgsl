// What is seen behind the model: the sky or a backplate, and the floor.

#import lib/sky

override HAS_FLOOR: bool = false;
override HAS_PLATE: bool = false;

// A ray that runs further from the view's axis than this cosine sees the backplate as if it did not.
const WIDEST_PLATE_RAY: f32 = 0.05;
// As a share of the plate: a place is kept this far inside it, which is well under a texel.
const PLATE_EDGE: f32 = 1e-6;
// In the shadow's texture, from its middle: where the shadow fades out, and how fast the floor does with the square.
const SHADOW_FADING = vec2f(0.3, 0.5);
const FLOOR_FALLOFF: f32 = 3.0;
// The share of what is beyond the floor that it mirrors at a graze.
const FLOOR_SHEEN: f32 = 0.4;
// In its place, for a floor with gloss: what it mirrors head on, and how fast roughness takes away the rest.
const FLOOR_REFLECTANCE: f32 = 0.04;
const FLOOR_DULLING: f32 = 1.1;

fn backdrop_uv(way: vec3f) -> vec2f {
    if HAS_PLATE {
        // Past its edges the plate is mirrored.
        let uv = 0.5 + way.xy / max(-way.z, WIDEST_PLATE_RAY) * ice.plate_scale;
        return clamp(1.0 - abs(1.0 - 2.0 * fract(0.5 * uv)), vec2f(PLATE_EDGE), vec2f(1.0 - PLATE_EDGE));
    }
    return sky_uv(way);
}

fn read_backdrop(picture: texture_2d<f32>, uv: vec2f) -> vec3f {
    // A soft plate must not wrap, and OpenGL allows a texture only one sampler.
    let margin = select(0.0, 0.5 / f32(textureDimensions(picture).x), HAS_PLATE);
    return textureSampleLevel(picture, around, vec2f(clamp(uv.x, margin, 1.0 - margin), uv.y), 0.0).rgb * ice.backdrop_gain;
}

fn sharp_backdrop(uv: vec2f) -> vec3f {
    if HAS_PLATE {
        let place = uv * ice.plate_pages;
        let page = floor(place);
        let size = vec2f(textureDimensions(plate_pages));
        let in_page = ((place - page) * (size - 2.0) + 1.0) / size;
        return textureSampleLevel(plate_pages, clamped, in_page, i32(page.y * ceil(ice.plate_pages.x) + page.x), 0.0).rgb * ice.backdrop_gain;
    }
    return read_backdrop(backdrop, uv);
}

// How much of the backdrop the floor hides at a point of it. It fades away with distance, as a studio's sweep does.
fn floor_cover(point: vec3f) -> f32 {
    let out = (ice.to_shadow * vec4f(point, 1.0)).xy - 0.5;
    return exp2(-FLOOR_FALLOFF * dot(out, out));
}

struct Floor {
    point: vec3f,
    cover: f32,
    shade: f32,
}

fn floor_along(origin: vec3f, way: vec3f) -> Floor {
    let height = dot(origin, ice.floor_normal) + ice.eye_height;
    let descent = -dot(way, ice.floor_normal);
    let point = origin + way * (height / max(descent, TINY));
    let place = (ice.to_shadow * vec4f(point, 1.0)).xy;
    let is_hit = f32(descent > TINY && ice.eye_height > 0.0);
    let out = length(place - 0.5);
    let open = 1.0 - dot(textureSampleLevel(shadow, clamped, place, 0.0), ice.shadow_weights);
    let hidden = (1.0 - open * sqrt(open)) * (1.0 - ramp(SHADOW_FADING, out));
    // A backplate has a floor of its own, which takes only the shadow.
    return Floor(point, select(is_hit * floor_cover(point), 0.0, HAS_PLATE), is_hit * hidden);
}

fn with_floor(seen: vec3f, origin: vec3f, way: vec3f) -> vec3f {
    if !HAS_FLOOR {
        return seen;
    }
    let floor = floor_along(origin, way);
    let grazing = 1.0 - saturate(-dot(normalize(way), ice.floor_normal));
    let beside = lit_point;
    light_at_point(floor.point);
    let lit = ice.floor_colour * irradiance(ice.floor_normal);
    let gloss = FLOOR_REFLECTANCE + max(1.0 - FLOOR_DULLING * ice.floor_roughness, 0.0) * fresnel(1.0 - grazing);
    let glossy = mix(lit, mirrored(reflect(normalize(way), ice.floor_normal), ice.floor_roughness), saturate(gloss));
    lit_point = beside;
    return mix(seen, mix(mix(lit, seen, FLOOR_SHEEN * grazing * grazing * grazing), glossy, ice.floor_gloss), floor.cover) * (1.0 - floor.shade);
}

// The backdrop along a ray that leaves the model. `blur` runs from 0 for clear glass to 1 for ice.
fn backdrop_beyond(origin: vec3f, way: vec3f, blur: f32) -> vec3f {
    let uv = backdrop_uv(way - vec3f(origin.xy * (ice.spread_beyond * way.z), 0.0));
    return mix(sharp_backdrop(uv), read_backdrop(soft_backdrop, uv), blur);
}

// The backdrop at a pixel. Even an orthographic view sees it in perspective, or it would be one colour.
fn backdrop_at(pixel: vec2f) -> vec3f {
    let across = point_at(pixel, 1.0).xy;
    return sharp_backdrop(backdrop_uv(vec3f(across * mix(1.0, ice.orthographic_spread, frame.orthographic), -1.0)));
}
