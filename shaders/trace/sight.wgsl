// Follows each pixel's line of sight, in three dispatches: past the model, from its rasterised surface, and on from there.

#import trace/facets

// The triangle's own normal and the roughness of its curvature; then its material, its clearcoat's roughness and its bulge.
@group(1) @binding(7) var shapes: texture_2d<u32>;

// A rasterised point is off its triangle by up to this share of a pixel.
const RASTER_GAP: f32 = 0.03;
// In steps: the finest frost that can be made out through ice.
const BLURRED_FOOTPRINT: f32 = 2.0;
// The share of its depth that ice has on glass behind glass. In full, it would wash out the fronds on the near wall.
const FAR_ICE: f32 = 0.4;
// The level of the sky that a mirror shows, and how fast the turn of wet ice blurs it.
const MIRRORED_LEVEL: f32 = 0.5;
const TURNED_BLUR: f32 = 4.0;

@compute @workgroup_size(TRACE_GROUP)
fn past_model(@builtin(global_invocation_id) id: vec3u) {
    let place = place_of(id.x);
    let is_there = id.x < trace.pixel_count;
    if is_there && (HAS_UNDRAWN || depth_at(depths, place) != 0.0) {
        pass_on(id.x);
    } else if is_there {
        let pixel = vec2f(place) + 0.5;
        let backdrop = backdrop_at(pixel);
        if HAS_FLOOR {
            start_line(id.x, point_at(pixel, 0.0), -toward_eye(point_at(pixel, 1.0)));
            meet_world(backdrop);
            hand_on(id.x, true);
        } else if !IS_TRANSPARENT {
            sums[SUMS * (trace.first_pixel + id.x) + DIRECT_SUM] += vec4f(backdrop, 1.0);
        }
    }
}

fn surface_seen(sight: Sight) -> Surface {
    let shape = textureLoad(shapes, vec2u(sight.pixel), 0).xy;
    var surface: Surface;
    surface.point = sight_line.origin;
    surface.face = unpack_normal(shape.x);
    surface.gap = GAP * (1.0 - sight.point.z) + RASTER_GAP * abs(pixel_size(sight.point));
    surface.bulge = unpack2x16float(shape.y & 0xff000000u).y;
    surface.curving = f32(shape.x >> 24u) / MOST_IN_8_BITS;
    surface.host = sight.host;
    surface.host.occlusion = 1.0;
    surface.substance = substance_of(material_of(shape.y & 0xffffu));
    surface.substance.clearcoat *= sight.host.occlusion;
    surface.substance.clearcoat_roughness *= unpack4x8unorm(shape.y).z;
    surface.coat = BARE;
    if HAS_FROST && (!IS_SCENE || met_object().has_frost != 0u) {
        surface.coat = whole_coat(site_of(sight), key_light());
    }
    return surface;
}

// A needle comes with the light that it has under the open sky, and is shaded as the surface under it would be.
fn meet_needle(packed: vec4u) {
    let light = bitcast<vec3f>(packed.xyz);
    var surface: Surface;
    surface.point = sight_line.origin;
    surface.face = unpack_normal(packed.w);
    surface.host.bumped = surface.face;
    let open = open_light(surface.face);
    let share = share_for(light, ice_tint(), open);
    offer_matt(surface, surface.face, open, 1.0, Media(), share, ice_tint());
    guide_matt(surface, share);
    tally.direct.a = 1.0;
}

@compute @workgroup_size(TRACE_GROUP)
fn at_model(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= given.count {
        return;
    }
    let pixel = given.slots[id.x];
    let place = place_of(pixel);
    let depth = depth_at(depths, place);
    let point = point_at(vec2f(place) + 0.5, abs(depth));
    if HAS_UNDRAWN {
        let eye = point_at(vec2f(place) + 0.5, frame.near);
        let way = -toward_eye(eye);
        if depth == 0.0 || cast_among(frame.eye + to_local(eye), way, distance(eye, point), true, true).triangle != NOTHING {
            start_line(pixel, eye, way);
            hand_on(pixel, false);
            return;
        }
    }
    start_line(pixel, point, -toward_eye(point));
    meet(object_at(depths, place));
    var goes_on = false;
    let packed = textureLoad(hosts, place, 0);
    if HAS_FROST && depth < 0.0 && packed.w >> 24u == NEEDLE {
        meet_needle(packed);
    } else if HAS_FROST && HAS_DEPOSITS && depth < 0.0 {
        goes_on = meet_facet(unpack_facet(packed));
    } else {
        goes_on = meet_surface(surface_seen(sight_at(vec2f(place) + 0.5)), draw_pair(sequence_at(pixel), 1u), true);
    }
    hand_on(pixel, !goes_on);
}

@compute @workgroup_size(TRACE_GROUP)
fn beyond_model(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= given.count {
        return;
    }
    let pixel = given.slots[id.x];
    let sequence = sequence_at(pixel);
    sight_line = lines[pixel];
    var is_free = false;
    for (var wall = 0u; wall < MOST_BOUNCES; wall++) {
        var hit = first_hit(sight_line.origin, sight_line.way);
        if HAS_PIECES {
            hit = nearer_piece(sight_line.origin, sight_line.way, hit, false);
        }
        if HAS_EMITTERS && !IS_FROST_ONLY && (sight_line.flags & (TURNED_BACK | BENT)) != 0u {
            let level = mix(-1.0, HALO_LEVEL, sqrt(sight_line.blur));
            let seen = emitters_met(to_camera(sight_line.origin), sight_line.way, vec2f(0.0, hit.distance), 0.0, level);
            tally.direct += vec4f(held_down(sight_line.weight * seen), 0.0);
        }
        is_free = hit.triangle >= FLOOR;
        if is_free {
            break;
        }
        // These purposes count down, so that they are not those of the bounces.
        let lots = draw_pair(sequence, ~wall);
        sight_line.depth += hit.distance;
        sight_line.width += hit.distance * frame.pixel * ice.footprint * (1.0 - frame.orthographic);
        sight_line.weight *= unabsorbed(sight_line.media, hit.distance);
        var surface = surface_at(hit, sight_line.origin, sight_line.way, sight_line.width, true, BLURRED_FOOTPRINT * sight_line.blur, lots);
        surface.coat.depth *= mix(1.0, select(FAR_ICE, 1.0, (sight_line.flags & TURNED_BACK) != 0u), surface.host.transmission);
        if is_piece(hit) {
            surface = piece_surface(hit, sight_line.origin, sight_line.way);
        }
        if HAS_DEPOSITS && (sight_line.flags & IN_A_DROP) != 0u {
            surface.coat = BARE;
            sight_line.flags -= IN_A_DROP;
        }
        if !meet_surface(surface, lots.yx, false) {
            break;
        }
    }
    if is_free {
        let way = normalize(sight_line.way + sight_line.turned);
        let backdrop = backdrop_beyond(to_camera(sight_line.origin), way, sight_line.blur);
        let in_mirror = sky_alone(way, mix(MIRRORED_LEVEL, HALO_LEVEL, saturate(max(sight_line.blur, TURNED_BLUR * length(sight_line.turned)))));
        meet_world(held_down(select(backdrop, in_mirror, (sight_line.flags & TURNED_BACK) != 0u)));
    }
    hand_on(pixel, true);
}
