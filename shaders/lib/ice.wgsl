// What all that has to do with ice shares. Vectors are in the camera's frame unless they say otherwise.

#import Ice
#import lib/frame
#import lib/maths
#import lib/random

@group(0) @binding(1) var<uniform> ice: Ice;

// Whether the model is in a pose. The ice is then worked out where each point lies at rest, and turned into the pose.
override IS_POSED: bool = false;

// Whether the frame is that of a whole scene, as it is for the tracer. The raster draws each object in a frame of its own.
override IS_SCENE: bool = false;
// In a scene, the object that was last met.
var<private> met: Own;

// Of the object whose ice is being worked out.
fn own() -> Own {
    if IS_SCENE {
        return met;
    }
    return ice.own;
}

// A direction from that object's frame to the camera's, and back.
fn own_turn(direction: vec3f) -> vec3f {
    if IS_SCENE {
        return turn(rotate(met.rotation, direction));
    }
    return turn(direction);
}

fn to_own(direction: vec3f) -> vec3f {
    if IS_SCENE {
        return rotate_back(met.rotation, to_local(direction));
    }
    return to_local(direction);
}

// From the frame's own coordinates to that object's.
fn own_point(point: vec3f) -> vec3f {
    if IS_SCENE {
        return rotate_back(met.rotation, point - met.origin) / met.scale;
    }
    return point;
}

// Where a point of the model is at rest, in the mesh's frame; and how the pose has turned it, in the camera's.
struct Rest {
    local: vec3f,
    turn: mat3x3f,
}

const UNTURNED = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);

fn is_own_posed() -> bool {
    return IS_POSED && (!IS_SCENE || met.is_posed != 0u);
}

// The model at one point.
struct Host {
    // Both face the eye. The second has the normal map in it.
    normal: vec3f,
    bumped: vec3f,
    colour: vec3f,
    emission: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    transmission: f32,
    opacity: f32,
    is_front: bool,
}

// The highest blade over one point.
struct Plate {
    // Which way, and how steeply, its face looks away from the surface's normal.
    slope: vec3f,
    // In steps. Below 0 it is the distance to the blade's edge.
    height: f32,
    // From 0 to 1: its body as a share of `MOST_BODY`, how young it is, and a number that its rib shares.
    body: f32,
    youth: f32,
    lot: f32,
}

// A rotation in the mesh's frame, as the `turn` of a `Rest`.
fn turn_of(rotation: vec4f) -> mat3x3f {
    let x_axis = own_turn(rotate(rotation, to_own(vec3f(1.0, 0.0, 0.0))));
    let y_axis = own_turn(rotate(rotation, to_own(vec3f(0.0, 1.0, 0.0))));
    return mat3x3f(x_axis, y_axis, cross(x_axis, y_axis));
}

// From a direction at rest into the pose.
fn carried(rest: Rest, direction: vec3f) -> vec3f {
    if IS_POSED {
        return rest.turn * direction;
    }
    return direction;
}

// In steps: detail finer than this would shimmer at a point, and is replaced by its mean.
fn footprint_at(point: vec3f) -> f32 {
    let blur = ice.lens_radius * abs(point.z / ice.focus + 1.0);
    return ice.footprint * (abs(pixel_size(point)) + blur) / (own().step * own().scale);
}

// 1 where features this many steps across can be seen, and 0 where they cannot.
fn resolved(size: f32, footprint: f32) -> f32 {
    return 1.0 - ramp(RESOLVING * size, footprint);
}

// Where the air was damper and the ice is thicker, from -1 to 1. `local` is in the mesh's frame.
fn climate(local: vec3f) -> f32 {
    return swell(local * (CLIMATE_RATE / own().radius));
}

// Light as a layer holds it, in half floats.
fn stored(light: vec3f) -> vec3f {
    return min(light * ice.stored_share, vec3f(ice.most_stored));
}

// Ice has no colour. It takes a faint cast of the frost's.
fn ice_tint() -> vec3f {
    return pow(frame.frost_colour, vec3f(TINT_POWER));
}
