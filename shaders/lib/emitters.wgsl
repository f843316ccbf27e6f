// The scene's lamps. Each is a flat face that shines evenly: a panel's own, or else a disc that turns to what it lights.
//
// Points are in the camera's frame, and in the scene's units.

#import lib/ice

override HAS_EMITTERS: bool = false;

// A sun is a disc this far from whatever it lights.
const SUN_DISTANCE: f32 = 1e4;
// In radians: the blur of the sky's first level.
const FIRST_BLUR: f32 = 0.0105;

// Where the light of the world is being asked for.
var<private> lit_point: vec3f;

// `point` is in the frame's own units.
fn light_at_point(point: vec3f) {
    lit_point = point * frame.unit;
}

fn emitter_count() -> u32 {
    return select(0u, ice.emitter_count, HAS_EMITTERS);
}

// A lamp as it is from a point.
struct Shining {
    // To its middle.
    way: vec3f,
    distance: f32,
    // Its half-width, its half-height, and its normal.
    axes: mat3x3f,
    area: f32,
    is_panel: bool,
    radiance: vec3f,
    // The steradians that it fills.
    solid_angle: f32,
}

fn shining_on(point: vec3f, number: u32) -> Shining {
    let emitter = ice.emitters[number];
    let scale = select(1.0, SUN_DISTANCE, emitter.is_sun != 0u);
    let offset = select(emitter.position - point, -emitter.forward * SUN_DISTANCE, emitter.is_sun != 0u);
    let half = emitter.half_size * scale;
    var shining: Shining;
    shining.distance = max(length(offset), TINY * TINY);
    shining.way = offset / shining.distance;
    shining.is_panel = emitter.is_panel != 0u;
    var axes = axes_about(-shining.way);
    if shining.is_panel {
        axes = mat3x3f(emitter.across, cross(emitter.forward, emitter.across), emitter.forward);
    }
    shining.axes = mat3x3f(axes[0] * half.x, axes[1] * half.y, axes[2]);
    shining.area = half.x * half.y * select(PI, 4.0, shining.is_panel);
    shining.radiance = emitter.intensity * (scale * scale * ramp(emitter.cone, -dot(shining.way, emitter.forward)) / shining.area);
    shining.solid_angle = shining.area * saturate(-dot(shining.way, axes[2])) / (shining.distance * shining.distance + shining.area / PI);
    return shining;
}

// What a lamp adds to the sky along a way, at a level of its blur.
fn glare_of(shining: Shining, way: vec3f, level: f32) -> vec3f {
    let blur = FIRST_BLUR * exp2(level);
    let spread = PI * blur * blur + shining.solid_angle;
    let aside = way - shining.way;
    return shining.radiance * (shining.solid_angle / spread * exp(-PI * dot(aside, aside) / spread));
}

fn emitted_along(way: vec3f, level: f32) -> vec3f {
    var sum = vec3f();
    for (var number = 0u; number < emitter_count(); number++) {
        sum += glare_of(shining_on(lit_point, number), normalize(way), level);
    }
    return sum;
}

// What they add to the light that a white, matt surface gives back.
fn emitted_onto(normal: vec3f) -> vec3f {
    var sum = vec3f();
    for (var number = 0u; number < emitter_count(); number++) {
        let shining = shining_on(lit_point, number);
        sum += shining.radiance * (shining.solid_angle * saturate(dot(normal, shining.way)) / PI);
    }
    return sum;
}

// The first band of their green light, and their mean over all ways.
struct Emitted {
    toward: vec3f,
    mean: vec3f,
}

fn emitted_in_all() -> Emitted {
    var sum: Emitted;
    for (var number = 0u; number < emitter_count(); number++) {
        let shining = shining_on(lit_point, number);
        let mean = shining.radiance * (shining.solid_angle / (4.0 * PI));
        sum = Emitted(sum.toward + 3.0 * mean.g * shining.way, sum.mean + mean);
    }
    return sum;
}
