// Lights each pixel once: the model with the coat over it, or the backdrop.

#import raster/ice/ice_light

override SHOWS_EXPOSURE: bool = false;

// The ice as a layer to lay over the model, multiplied by its alpha.
fn frost_alone(sight: Sight, coat: Coat, over: vec3f, passed: f32, under: vec3f) -> vec4f {
    let straight = straight_through(sight.host, coat, passed);
    let layer = vec4f(max(over - straight * under, vec3f()), 1.0 - straight) * coat.cover;
    if !HAS_FAR_WALL {
        return layer;
    }
    let wall = textureSampleLevel(far_wall, clamped, in_picture(sight.pixel), 0.0);
    return layer + vec4f(wall.rgb / ice.stored_share, wall.a) * sqrt(clearness(sight.host)) * (1.0 - layer.a);
}

@fragment
fn shade(in: Corner) -> @location(0) vec4f {
    discard_others(in.clip.xy);
    let sight = sight_at(in.clip.xy);
    light_at_point(sight.point);
    if SHOWS_EXPOSURE {
        return vec4f(stored(exposure_tint(site_of(sight)) * (0.5 + 0.5 * sight.facing) / ice.grade), 1.0);
    }
    let coat = whole_coat(site_of(sight), key_light());
    let under = host_light(sight, coat);
    let parts = ice_parts(sight.host, sight.view, coat);
    let over = parts.front + parts.back + parts.glint + parts.passed * under;
    var light = vec4f(mix(under, over, coat.cover), 1.0);
    if IS_FROST_ONLY {
        light = frost_alone(sight, coat, over, parts.passed, under);
    }
    return vec4f(stored(held_down(light.rgb)), light.a);
}

// Where there is no model.
@fragment
fn background(in: Corner) -> @location(0) vec4f {
    let origin = point_at(in.clip.xy, 0.0);
    let view = -toward_eye(point_at(in.clip.xy, 1.0));
    if IS_TRANSPARENT {
        // Of the floor, only the shadow is kept.
        return vec4f(0.0, 0.0, 0.0, select(0.0, floor_along(origin, view).shade, HAS_FLOOR));
    }
    return vec4f(stored(with_floor(backdrop_at(in.clip.xy), origin, view)), 1.0);
}
