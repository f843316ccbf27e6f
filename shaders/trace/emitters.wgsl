// The scene's lamps as paths find them. Each is drawn as often as the light that it gives a point says.

#import trace/lights

// Even a lamp that is seen edge on has a chance.
const LEAST_SLANT: f32 = 0.05;

fn worth_of(shining: Shining) -> f32 {
    return largest(shining.radiance) * max(shining.solid_angle, LEAST_SLANT * shining.area / (shining.distance * shining.distance + shining.area));
}

fn total_worth(point: vec3f) -> f32 {
    var total = 0.0;
    for (var number = 0u; number < emitter_count(); number++) {
        total += worth_of(shining_on(point, number));
    }
    return total;
}

// `point` is in the camera's frame.
fn sample_emitter(point: vec3f, choice: f32, lots: vec2f) -> Beam {
    let total = total_worth(point);
    var left = choice * total;
    var shining: Shining;
    for (var number = 0u; number < emitter_count() && left >= 0.0; number++) {
        shining = shining_on(point, number);
        left -= worth_of(shining);
    }
    let place = select(sqrt(lots.x) * vec2f(cos(TAU * lots.y), sin(TAU * lots.y)), 2.0 * lots - 1.0, shining.is_panel);
    let offset = shining.way * shining.distance + shining.axes * vec3f(place, 0.0);
    let distance = length(offset);
    let cosine = -dot(offset, shining.axes[2]) / distance;
    let density = lamp_density(worth_of(shining) / (total * shining.area), distance, cosine);
    return Beam(offset / distance, distance, shining.radiance, select(0.0, density, cosine > 0.0 && total > 0.0));
}

// How far along a ray the lit side of a lamp is; or `FAR`.
fn distance_to(shining: Shining, way: vec3f) -> f32 {
    let descent = -dot(way, shining.axes[2]);
    let distance = -shining.distance * dot(shining.way, shining.axes[2]) / descent;
    let aside = way * distance - shining.way * shining.distance;
    let place = abs((aside * shining.axes).xy) / vec2f(dot(shining.axes[0], shining.axes[0]), dot(shining.axes[1], shining.axes[1]));
    let is_on_it = select(dot(place, place), max(place.x, place.y), shining.is_panel) < 1.0;
    return select(FAR, distance, descent > 0.0 && distance > 0.0 && is_on_it);
}

// The light of those that a ray from `point` meets within a span of its way. If its way was drawn with a `density`, that is
// weighed against `sample_emitter`. If not, they are as blurred as the sky is at this `level`; and sharp, if that is below 0.
fn emitters_met(point: vec3f, way: vec3f, span: vec2f, density: f32, level: f32) -> vec3f {
    let total = total_worth(point);
    var sum = vec3f();
    for (var number = 0u; number < emitter_count(); number++) {
        let shining = shining_on(point, number);
        var distance = shining.distance;
        var light = glare_of(shining, way, level);
        if density > 0.0 || level < 0.0 {
            distance = distance_to(shining, way);
            let by_beam = lamp_density(worth_of(shining) / (total * shining.area), distance, dot(way, shining.axes[2]));
            light = shining.radiance * select(1.0, power_weight(density, by_beam), density > 0.0);
        }
        sum += select(vec3f(), light, distance > span.x && distance < min(span.y, FAR) && total > 0.0);
    }
    return sum;
}
