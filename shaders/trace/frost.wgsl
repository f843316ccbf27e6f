// The coat at any point of the model, from the frost map.

#import lib/deposited
#import lib/sky
#import trace/tables
#import trace/tiles

@group(3) @binding(9) var<storage, read> frost_map: array<u32>;

// A blade that is further along the axis than this many steps and texels lies on another surface.
const OWN_STEPS: f32 = 1.0;
const OWN_TEXELS: f32 = 2.5;

fn map_word(index: u32) -> u32 {
    return frost_map[met_object().first_frost_word + index];
}

// The first word of a tile, or 0 if it has no frost.
fn find_tile(key: u32) -> u32 {
    var entry = 0u;
    var found = 0u;
    for (var probe = 0u; probe < MOST_PROBES; probe++) {
        entry = entry_of(key, probe);
        found = map_word(entry);
        if found == key || found == 0u {
            break;
        }
    }
    return select(0u, map_word(entry + 1u), found == key);
}

struct MappedFrost {
    plate: Plate,
    density: f32,
}

// Both vectors are at rest and in the mesh's frame. `lots` choose among the nearest texels, so samples blend them.
fn frost_at(local: vec3f, normal: vec3f, lots: vec2f) -> MappedFrost {
    let axis = nearest_axis(abs(normal));
    let seen = seen_along(normal, axis);
    let place = seen_along(local, axis) / met_object().frost_texel;
    let texel = vec2i(floor(place.xy + lots - 0.5));
    let inside = vec2u(texel & vec2i(TILE_SIDE - 1));
    let slack = OWN_TEXELS + OWN_STEPS * own().step / met_object().frost_texel;
    var highest = 0u;
    var density = 0u;
    // A segment is in the slab of its middle, which may be the next one.
    let first_slab = i32(floor(place.z / f32(TILE_SIDE) - 0.5));
    for (var slab = first_slab; slab < first_slab + 2; slab++) {
        let tile = find_tile(key_of(vec3i(texel >> vec2u(4u), slab), axis, seen.z));
        if tile != 0u {
            let word = map_word(tile + inside.y * u32(TILE_SIDE) + inside.x);
            let is_own = word == 0u || abs(unpack_texel(word).depth + f32(slab * TILE_SIDE) - place.z) < slack;
            highest = max(highest, select(0u, word, is_own));
            density += select(0u, map_word(tile + PLATE_WORDS + inside.y / 2u * u32(DENSITY_SIDE) + inside.x / 2u), is_own);
        }
    }
    let blade = unpack_texel(highest);
    let slope = unseen_along(vec3f(blade.slope, -dot(blade.slope, seen.xy) / seen.z), axis);
    return MappedFrost(Plate(own_turn(slope), blade.height, blade.body, 0.0, 0.0), f32(density) / DENSITY_UNITS);
}

// `front` is the normal of the model's front at rest, and `footprint` is in steps.
fn mapped_coat(host: Host, rest: Rest, front: vec3f, way: vec3f, footprint: f32, lots: vec2f) -> Coat {
    if !HAS_FROST || (IS_SCENE && met_object().has_frost == 0u) {
        return BARE;
    }
    var site = site_on(host, rest, -dot(way, host.normal), max(footprint, met_object().frost_texel / own().step));
    site.plate.height = PLATE_HEIGHTS.x;
    if HAS_FERNS && (!IS_SCENE || met_object().has_map != 0u) {
        // Frost on the far side of glass shows through it.
        let is_on_front = select(own().sides.y == 0.0, own().sides.x > 0.0, host.is_front);
        let frost = frost_at(rest.local, select(-front, front, is_on_front), lots);
        site.plate = frost.plate;
        site.plate.slope = carried(rest, frost.plate.slope);
        site.density = frost.density;
    }
    return whole_coat(site, key_light());
}
