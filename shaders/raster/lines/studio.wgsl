// What the model under the lines mirrors: a dome, and a soft box for each lamp.

#import lib/frame
#import lib/maths

// The dome's brightness below, and what it gains over these heights.
const DOME_FLOOR: f32 = 0.25;
const DOME_GAIN: f32 = 1.6;
const DOME_HEIGHTS = vec2f(-0.4, 1.0);
// Each box's half-size as a slope, and its brightness.
const KEY_BOX = vec2f(0.2, 0.36);
const RIM_BOX = vec2f(0.3, 1.2);
const KEY_BOX_GAIN: f32 = 3.2;
const RIM_BOX_GAIN: f32 = 3.5;
// The share of a box that is at full brightness, and the share of the blur that spreads its light.
const BOX_CORE: f32 = 0.6;
const BOX_SPREAD: f32 = 0.4;
// The cosines to a box over which it comes into sight, and the least that a ray is divided by.
const BOX_FACINGS = vec2f(0.0, 0.2);
const LEAST_BOX_FACING: f32 = 0.01;

// A tall soft box, seen along `ray`. Its edges soften with `blur`.
fn soft_box(ray: vec3f, light: Light, half_size: vec2f, blur: f32) -> vec3f {
    let forward = light.direction;
    let across = normalize(cross(vec3f(0.0, 1.0, 0.0), forward));
    let at = vec2f(dot(ray, across), dot(ray, cross(forward, across))) / max(dot(ray, forward), LEAST_BOX_FACING);
    let inside = 1.0 - smoothstep(half_size * BOX_CORE - blur, half_size + blur, abs(at));
    let spread = half_size / (half_size + BOX_SPREAD * blur);
    return light.colour * (inside.x * inside.y * spread.x * spread.y * ramp(BOX_FACINGS, dot(ray, forward)));
}

fn studio(ray: vec3f, blur: f32) -> vec3f {
    let dome = frame.sky * (DOME_FLOOR + DOME_GAIN * ramp(DOME_HEIGHTS, ray.y));
    return dome + KEY_BOX_GAIN * soft_box(ray, frame.key, KEY_BOX, blur) + RIM_BOX_GAIN * soft_box(ray, frame.rim, RIM_BOX, blur);
}
