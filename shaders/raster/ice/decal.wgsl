// What blades and halos share. Each is a quad on the screen, whose pixels measure from the model's point there to a
// segment. In a pose, only the quad's corners are posed: all else is as the camera would see it at rest.

#import raster/ice/gbuffer
#import raster/quads

@group(2) @binding(0) var depths: texture_2d<u32>;
@group(2) @binding(1) var rests: texture_2d<u32>;

// A segment at rest, given the one that is `seen`.
fn at_rest(index: u32, seen: Segment) -> Segment {
    if IS_POSED {
        return resting[index % CHUNK];
    }
    return seen;
}

// How many times wider than at rest it may be.
fn stretch_of(index: u32) -> f32 {
    if IS_POSED {
        return strains[index % CHUNK].most;
    }
    return 1.0;
}

// The model's point at a pixel, at rest.
fn surface_at(pixel: vec2f, depth: f32) -> vec3f {
    if IS_POSED {
        return to_camera(unpack_rest(textureLoad(rests, vec2u(pixel), 0)).local);
    }
    return point_at(pixel, depth);
}

// A corner of a quad around a line from `start` to `end`, with this much room in pixels at its ends and its sides.
fn quad_corner(corner: u32, start: vec3f, end: vec3f, room: vec2f) -> vec4f {
    let a = on_screen(start, 0.0).xy;
    let b = on_screen(end, 0.0).xy;
    let along = direction_or(b - a, vec2f(1.0, 0.0));
    let way = vec2f(f32(corner & 1u), f32((corner >> 1u) & 1u)) * 2.0 - 1.0;
    let position = select(a, b, way.x > 0.0) + along * (way.x * room.x) + vec2f(-along.y, along.x) * (way.y * room.y);
    return vec4f(position * 2.0 / frame.size, 0.5, 1.0);
}
