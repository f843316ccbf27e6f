// The model where a ray meets it, from the tables of src/render/trace/triangles.rs and materials.rs.

#import lib/maps
#import trace/bvh
#import trace/frost

// In local units: how far off a surface a ray starts.
const GAP: f32 = 8e-6;

// What a material has beside a `Host`.
struct Substance {
    material: u32,
    index: f32,
    // Whether its surface bounds a solid, and is not a thin wall.
    is_solid: bool,
    clearcoat: f32,
    clearcoat_roughness: f32,
}

struct Surface {
    point: vec3f,
    // The triangle's own normal, toward the ray, and how far along it a ray must start.
    face: vec3f,
    gap: f32,
    // How far the smooth surface that the normals imply stands over the triangle.
    bulge: f32,
    // The roughness that its curvature gives it within one sample.
    curving: f32,
    host: Host,
    substance: Substance,
    coat: Coat,
    // For each unit of area, the chance that a lamp is sampled here.
    lamp_density: f32,
}

// In the table, given its number in the model of the object that was met.
fn material_of(number: u32) -> u32 {
    return min(met_object().first_material + number, met_object().last_material);
}

fn substance_of(material: u32) -> Substance {
    let numbers = material_numbers(material, SUBSTANCE_TEXEL);
    return Substance(material, numbers.x, HAS_VOLUMES && numbers.y > 0.0, select(0.0, numbers.z, HAS_CLEARCOAT), numbers.w);
}

// Where a hit is in a material's maps.
struct Mapping {
    material: u32,
    // The first set, and the second.
    uvs: vec4f,
    // The width that is seen of the first, as a power of two.
    level: f32,
}

fn is_mapped(slot: u32) -> bool {
    return ((MAPS >> slot) & 1u) == 1u;
}

fn uvs_at(triangle: u32, weights: vec2f) -> vec4f {
    if MAPS == 0u {
        return vec4f();
    }
    let first = trace.triangle_texels * triangle + UV_TEXEL;
    let start = triangle_numbers(first);
    return start + (triangle_numbers(first + 1u) - start) * weights.x + (triangle_numbers(first + 2u) - start) * weights.y;
}

// `otherwise` where the material has no such map.
fn read_map(mapping: Mapping, slot: u32, otherwise: vec4f) -> vec4f {
    if !is_mapped(slot) {
        return otherwise;
    }
    let axes = material_numbers(mapping.material, PLACEMENT_TEXEL + 2u * slot);
    let rest = material_words(mapping.material, PLACEMENT_TEXEL + 2u * slot + 1u);
    let placed = mat2x2f(axes.xy, axes.zw) * select(mapping.uvs.xy, mapping.uvs.zw, (rest.w & SECOND_UVS) != 0u) + bitcast<vec2f>(rest.xy);
    let wraps = (vec2u(rest.w) >> vec2u(0u, 2u)) & vec2u(3u);
    let margin = 0.5 / trace.map_side;
    let folded = select(placed, 1.0 - abs(1.0 - 2.0 * fract(0.5 * placed)), wraps == vec2u(MIRRORED_WRAP));
    let uv = select(clamp(folded, vec2f(margin), vec2f(1.0 - margin)), placed, wraps == vec2u(REPEATED_WRAP));
    let level = round(mapping.level + log2(trace.map_side * length(axes.xy)));
    let texel = textureSampleLevel(maps, repeating, uv, i32(rest.z), select(level, 0.0, (rest.w & KEEPS_EDGES) != 0u));
    // Colours are stored as their square roots.
    return select(select(texel, vec4f(texel.rgb * texel.rgb, texel.a), (rest.w & IS_COLOUR) != 0u), otherwise, (rest.w & HAS_MAP) == 0u);
}

fn emission_at(mapping: Mapping) -> vec3f {
    return material_numbers(mapping.material, EMISSION_TEXEL).rgb * read_map(mapping, EMISSION_SLOT, vec4f(1.0)).rgb;
}

// All but the normals. `tint` is the corners' colour.
fn paint_at(mapping: Mapping, tint: vec4f) -> Host {
    let white = vec4f(1.0);
    let finishes = material_numbers(mapping.material, FINISH_TEXEL);
    let switches = material_numbers(mapping.material, SWITCHES_TEXEL);
    let paint = material_numbers(mapping.material, 0u) * read_map(mapping, COLOUR_SLOT, white);
    let finish = read_map(mapping, FINISH_SLOT, white);
    let mask = read_map(mapping, OPACITY_SLOT, white);
    let opacity = paint.a * select(mask.r, mask.a, mask.a < 1.0);
    var host: Host;
    host.colour = paint.rgb * mix(vec3f(1.0), tint.rgb, tint.a * switches.x);
    host.metallic = finishes.x * finish.b * read_map(mapping, METALLIC_SLOT, white).r;
    host.roughness = finishes.y * finish.g * read_map(mapping, ROUGHNESS_SLOT, white).r;
    host = from_specular(host, material_numbers(mapping.material, SPECULAR_TEXEL), finishes.y, finish);
    host.transmission = finishes.z * read_map(mapping, TRANSMISSION_SLOT, white).r;
    host.opacity = select(mix(1.0, opacity, switches.y), 0.0, opacity < switches.z);
    host.occlusion = 1.0;
    if HAS_LAMPS {
        host.emission = emission_at(mapping);
    }
    return host;
}

fn blend_corners(a: vec3f, b: vec3f, c: vec3f, weights: vec2f) -> vec3f {
    return a + (b - a) * weights.x + (c - a) * weights.y;
}

// `width` is that of the ray's cone. Only a ray that is seen `in_detail` takes the normal map. `footprint` is for the coat.
fn surface_at(hit: Hit, origin: vec3f, way: vec3f, width: f32, in_detail: bool, footprint: f32, lots: vec2f) -> Surface {
    meet(hit.object);
    let first = trace.triangle_texels * hit.triangle;
    let normals = triangle_words(first);
    let colours = triangle_words(first + 1u);
    let shape = triangle_words(first + 2u);
    let front = normalize(blend_corners(unpack_direction(normals.x), unpack_direction(normals.y), unpack_direction(normals.z), hit.weights));
    let face = own_turn(unpack_direction(shape.x));
    let side = select(-1.0, 1.0, dot(face, way) < 0.0);
    let tints = array(unpack4x8unorm(colours.x), unpack4x8unorm(colours.y), unpack4x8unorm(colours.z));
    let tint = blend_corners(tints[0].rgb * tints[0].rgb, tints[1].rgb * tints[1].rgb, tints[2].rgb * tints[2].rgb, hit.weights);
    let material = material_of(normals.w);
    let mapping = Mapping(material, uvs_at(hit.triangle, hit.weights), log2(width / own().scale * abs(bitcast<f32>(shape.y))));

    var host = paint_at(mapping, vec4f(tint, tints[0].a));
    host.is_front = side > 0.0;
    host.normal = toward_ray(own_turn(front) * side, way);
    host.bumped = host.normal;
    if in_detail && is_mapped(NORMAL_SLOT) {
        let tangent = own_turn(unpack_direction(shape.z));
        let up_v = cross(own_turn(front), tangent) * sign(bitcast<f32>(shape.y));
        let texel = read_map(mapping, NORMAL_SLOT, vec4f(0.5, 0.5, 1.0, 1.0)).xyz;
        host.bumped = bump(host.normal, tangent, up_v, texel, material_numbers(material, FINISH_TEXEL).w * side);
    }

    var surface: Surface;
    surface.point = origin + to_local(way) * hit.distance;
    surface.face = face * side;
    surface.gap = GAP * (1.0 + hit.distance);
    surface.host = host;
    surface.substance = substance_of(material);
    surface.substance.clearcoat *= read_map(mapping, CLEARCOAT_SLOT, vec4f(1.0)).r;
    surface.substance.clearcoat_roughness *= read_map(mapping, CLEARCOAT_ROUGHNESS_SLOT, vec4f(1.0)).g;
    surface.lamp_density = bitcast<f32>(colours.w) * met_object().lamp_density;
    var rest = Rest(own_point(surface.point), UNTURNED);
    var front_at_rest = front;
    if is_own_posed() {
        let a = triangle_words(first + trace.triangle_texels - 3u);
        let b = triangle_words(first + trace.triangle_texels - 2u);
        let c = triangle_words(first + trace.triangle_texels - 1u);
        let rotation = unpack_rotation(vec2u(a.w, b.w));
        rest = Rest(blend_corners(bitcast<vec3f>(a.xyz), bitcast<vec3f>(b.xyz), bitcast<vec3f>(c.xyz), hit.weights), turn_of(rotation));
        front_at_rest = rotate_back(rotation, front);
    }
    light_at_point(to_camera(surface.point));
    surface.coat = mapped_coat(host, rest, front_at_rest, way, footprint, lots);
    // No frost hangs in a hole.
    surface.coat.cover *= f32(host.opacity > 0.0);
    return surface;
}
