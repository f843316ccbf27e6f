// Lights each pixel once: the model with the coat over it, or the backdrop.

#import raster/ice/ice_light

override IS_TRANSPARENT: bool = false;
// Whether the model is left out, and only hides what is behind it.
override IS_FROST_ONLY: bool = false;

// For the frost layer: the most of the light through a facet that counts as turned aside, and the slopes over which it does.
const TURNED_ASIDE: f32 = 0.6;
const TURNING_SLOPES = vec2f(0.1, 0.9);

// The ice as a layer to lay over the model, multiplied by its alpha.
fn frost_alone(sight: Sight, coat: Coat, over: IceLight, under: vec3f) -> vec4f {
    let clear = clearness(sight.host);
    // Alpha cannot bend what is behind it, so what the ice turns aside counts as its own light.
    let straight = over.passed * (1.0 - TURNED_ASIDE * clear * ramp(TURNING_SLOPES, length(coat.slope)));
    let layer = vec4f(max(over.light - straight * under, vec3f()), 1.0 - straight) * coat.cover;
    if !HAS_FAR_WALL {
        return layer;
    }
    let wall = textureSampleLevel(far_wall, clamped, in_picture(sight.pixel), 0.0);
    return layer + vec4f(wall.rgb / ice.stored_share, wall.a) * sqrt(clear) * (1.0 - layer.a);
}

@fragment
fn shade(in: Corner) -> @location(0) vec4f {
    let sight = sight_at(in.clip.xy);
    let coat = coat_at(site_of(sight), key_light());
    let under = host_light(sight, coat);
    let over = ice_light(sight, coat, under);
    var light = vec4f(mix(under, over.light, coat.cover), 1.0);
    if IS_FROST_ONLY {
        light = frost_alone(sight, coat, over, under);
    }
    return vec4f(stored(light.rgb * min(ice.brightest / max(largest(light.rgb) * ice.grade.g, DARKNESS), 1.0)), light.a);
}

// Where there is no model.
@fragment
fn background(in: Corner) -> @location(0) vec4f {
    let origin = point_at(in.clip.xy, 0.0);
    let way = sky_ray(in.clip.xy);
    let view = select(way, vec3f(0.0, 0.0, -1.0), frame.orthographic > 0.5);
    if IS_TRANSPARENT {
        // Of the floor, only the shadow is kept.
        return vec4f(0.0, 0.0, 0.0, select(0.0, floor_along(origin, view).shade, HAS_FLOOR));
    }
    // A plate fills the picture, however wide that is.
    let uv = backdrop_uv(select(way, way / -way.z, HAS_PLATE));
    return vec4f(stored(with_floor(sharp_backdrop(uv), origin, view)), 1.0);
}
