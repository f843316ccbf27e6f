// The floor as rays meet it: a plane that is seen only from above, and that fades away with distance.

#import lib/backdrop
#import trace/material

// In place of a triangle.
const FLOOR: u32 = 0xfffffffeu;
// It is lowered by this, so that it does not fight with the base of a glass.
const FLOOR_DROP: f32 = 4.0 * GAP;
const FLOOR_INDEX: f32 = 1.5;

// How far a ray goes to the floor; or `FAR`.
fn distance_to_floor(origin: vec3f, way: vec3f) -> f32 {
    if !HAS_FLOOR {
        return FAR;
    }
    let height = dot(to_camera(origin), ice.floor_normal) + ice.eye_height + FLOOR_DROP;
    let descent = -dot(way, ice.floor_normal);
    return select(FAR, height / descent, height > 0.0 && descent > TINY && ice.eye_height > 0.0);
}

// The model or the floor, whichever a ray meets first.
fn first_hit(origin: vec3f, way: vec3f) -> Hit {
    let reach = distance_to_floor(origin, way);
    var hit = cast_ray(origin, way, reach, false);
    hit.triangle = select(hit.triangle, FLOOR, hit.triangle == NOTHING && reach < FAR);
    return hit;
}

fn floor_surface(origin: vec3f, way: vec3f, distance: f32) -> Surface {
    var surface: Surface;
    surface.point = origin + to_local(way) * distance;
    surface.face = ice.floor_normal;
    surface.gap = GAP * (1.0 + distance);
    let cover = floor_cover(to_camera(surface.point));
    surface.host = Host(ice.floor_normal, ice.floor_normal, ice.floor_colour, vec3f(), 0.0, ice.floor_roughness, 1.0, 0.0, cover, true);
    surface.substance.index = FLOOR_INDEX;
    surface.coat = BARE;
    return surface;
}
