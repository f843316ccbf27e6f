// Sampling the sky, the models' glowing triangles and the scene's lamps, and what stands between them and a point.

#import trace/pieces

// The most thin walls that a shadow ray goes through, and the share of its light below which it is given up.
const MOST_SHADOW_WALLS: u32 = 32u;
const LEAST_UNSHADED: f32 = 1e-3;
// The width of a shadow ray's cone, in local units, and the share of the way to a lamp that it tests.
const SHADOW_WIDTH: f32 = 1e-3;
const SHORT_OF_LAMP: f32 = 0.999;

struct Beam {
    way: vec3f,
    distance: f32,
    light: vec3f,
    // For each steradian, the chance that it was drawn. 0 if there is none.
    density: f32,
}

fn power_weight(own: f32, other: f32) -> f32 {
    let ratio = other / own;
    return select(0.0, 1.0 / (1.0 + ratio * ratio), own > 0.0);
}

// What a white, matt surface gives back under the open sky.
fn open_sky(normal: vec3f) -> vec3f {
    return textureSampleLevel(matt_light, around, matt_uv(normal), 0.0).rgb * ice.sky_unit;
}

// The same with the scene's lamps. `irradiance` is its softer likeness.
fn open_light(normal: vec3f) -> vec3f {
    return open_sky(normal) + emitted_onto(normal);
}

// The table of src/render/trace/sky.rs lists cells, each as often as it should be drawn, and has that share for each cell.
fn cell_density(cell: vec2u, ring: f32) -> f32 {
    let share = bitcast<f32>(textureLoad(sky_table, cell, 0).y);
    return share * f32(SKY_CELLS * SKY_CELLS / 2u) / (TAU * PI * max(ring, TINY));
}

fn sky_density(way: vec3f) -> f32 {
    let cells = vec2u(SKY_CELLS, SKY_CELLS / 2u);
    return cell_density(min(vec2u(sky_uv(way) * vec2f(cells)), cells - 1u), length(to_sky(way).xz));
}

fn sample_sky(choice: f32, lots: vec2f) -> Beam {
    let entry = u32(choice * f32(SKY_CELLS * SKY_CELLS));
    let packed = textureLoad(sky_table, vec2u(entry % SKY_CELLS, entry / SKY_CELLS), 0).x;
    let cell = vec2u(packed & 0xffffu, packed >> 16u);
    let uv = (vec2f(cell) + lots) / vec2f(vec2u(SKY_CELLS, SKY_CELLS / 2u));
    let bearing = (uv.x - 0.5) * TAU;
    let ring = sin(uv.y * PI);
    let way = (vec4f(ring * sin(bearing), cos(uv.y * PI), -ring * cos(bearing), 0.0) * ice.to_sky).xyz;
    return Beam(way, FAR, textureSampleLevel(light, around, uv, 0.0).rgb * ice.sky_unit, cell_density(cell, ring));
}

// A lamp shines from both of its sides.
fn lamp_density(for_area: f32, distance: f32, cosine: f32) -> f32 {
    return for_area * distance * distance / max(abs(cosine), TINY);
}

// Meets an object as often as its glow says. Returns what is left of the `choice`, from 0 to 1.
fn meet_glowing(choice: f32) -> f32 {
    if !IS_SCENE {
        return choice;
    }
    var span = vec2u(0u, arrayLength(&objects) - 1u);
    while span.x < span.y {
        let middle = (span.x + span.y) / 2u;
        span = select(vec2u(middle + 1u, span.y), vec2u(span.x, middle), choice < objects[middle].lamp_span.y);
    }
    meet(span.x);
    let own_span = met_object().lamp_span;
    return clamp((choice - own_span.x) / (own_span.y - own_span.x), 0.0, 1.0 - DARKNESS);
}

// Lamps are drawn by Walker's alias method. Each has a texel for that, one for a corner and two for its edges.
fn sample_lamp(origin: vec3f, choice: f32, lots: vec2f) -> Beam {
    let within_object = meet_glowing(choice);
    let object = met_object();
    let place = within_object * f32(object.lamp_count);
    let drawn = triangle_words(object.first_lamp + LAMP_TEXELS * u32(place));
    let first = object.first_lamp + LAMP_TEXELS * select(drawn.y, u32(place), fract(place) < bitcast<f32>(drawn.x));
    let corner = triangle_words(first + 1u);
    let first_edge = triangle_numbers(first + 2u);
    let second_edge = triangle_words(first + 3u);
    let weights = select(lots, 1.0 - lots, lots.x + lots.y > 1.0);
    let point = bitcast<vec3f>(corner.xyz) + first_edge.xyz * weights.x + bitcast<vec3f>(second_edge.xyz) * weights.y;
    let offset = (point - own_point(origin)) * own().scale;
    let distance = max(length(offset), GAP);
    let cosine = dot(normalize(cross(first_edge.xyz, bitcast<vec3f>(second_edge.xyz))), offset) / distance;
    let mapping = Mapping(material_of(second_edge.w), uvs_at(corner.w, weights), -FAR);
    let light = emission_at(mapping) * paint_at(mapping, vec4f()).opacity;
    return Beam(own_turn(offset) / distance, SHORT_OF_LAMP * distance - GAP, light, lamp_density(first_edge.w * object.lamp_density, distance, cosine));
}

// The share of a beam that gets to a point. Thin walls and ice let some by. A solid lets none: its light comes by paths.
fn unshaded(origin: vec3f, beam: Beam, lots: vec2f) -> vec3f {
    var share = vec3f(1.0);
    if HAS_FLOOR {
        let distance = distance_to_floor(origin, beam.way);
        share *= select(1.0, 1.0 - floor_cover(to_camera(origin) + beam.way * distance), distance < beam.distance);
    }
    if !HAS_THIN_WALLS {
        return select(vec3f(), share, cast_ray(origin, beam.way, beam.distance, true).triangle == NOTHING);
    }
    var start = origin;
    var reach = beam.distance;
    for (var wall = 0u; wall <= MOST_SHADOW_WALLS && largest(share) > LEAST_UNSHADED; wall++) {
        // Any hit will do if it is opaque. If it is not, the walls are taken in order.
        let is_first = wall == 0u;
        let hit = cast_ray(start, beam.way, reach, is_first);
        if hit.triangle == NOTHING {
            return share;
        }
        let surface = surface_at(hit, start, beam.way, SHADOW_WIDTH, false, 0.0, lots);
        let passed = shares_of(surface, beam.way, Media()).straight * ice_shares_of(surface, beam.way).passed;
        share *= select(passed, vec3f(f32(largest(passed) > 0.0)), is_first);
        start = select(start_off(surface, -1.0), start, is_first);
        reach -= select(hit.distance, 0.0, is_first);
    }
    return vec3f();
}
