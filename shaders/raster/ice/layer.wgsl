// Reads back what the earlier passes found at a pixel.

#import lib/deposited
#import lib/world
#import raster/ice/gbuffer

// Whether any of the model lets light through, and whether a layer behind this one has been drawn.
override HAS_GLASS: bool = false;
override HAS_FAR_WALL: bool = false;
// Whether this is that layer. It has no halos.
override IS_FAR_WALL: bool = false;

@group(1) @binding(0) var depths: texture_2d<u32>;
@group(1) @binding(1) var hosts: texture_2d<u32>;
@group(1) @binding(2) var plates: texture_2d<u32>;
@group(1) @binding(3) var halos: texture_2d<f32>;
// Of the whole picture, with its cover in alpha.
@group(1) @binding(4) var far_wall: texture_2d<f32>;
@group(1) @binding(5) var soft_far_wall: texture_2d<f32>;
@group(1) @binding(6) var rests: texture_2d<u32>;

// The far wall takes frost to be this dense wherever the blades reach this height.
const FAR_WALL_DENSITY: f32 = 0.7;
const FAR_WALL_DENSE_HEIGHT: f32 = -0.2;
// The least cosine to the eye that still widens a footprint.
const WIDEST_FOOTPRINT_FACING: f32 = 0.1;

struct Corner {
    @builtin(position) clip: vec4f,
}

// One triangle over the whole target, at the far plane.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Corner {
    return Corner(vec4f(vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0));
}

// The model at a pixel.
struct Sight {
    pixel: vec2f,
    point: vec3f,
    // From the eye, and the cosine from the normal back along that.
    view: vec3f,
    facing: f32,
    host: Host,
}

fn sight_at(pixel: vec2f) -> Sight {
    let point = point_at(pixel, depth_at(depths, vec2u(pixel)));
    let view = -toward_eye(point);
    var host = unpack_host(textureLoad(hosts, vec2u(pixel), 0));
    host.normal = toward_ray(host.normal, view);
    return Sight(pixel, point, view, -dot(view, host.normal), host);
}

// A pass over the whole layer is drawn for each object.
fn discard_others(pixel: vec2f) {
    if object_at(depths, vec2u(pixel)) != frame.object {
        discard;
    }
}

fn rest_at(sight: Sight) -> Rest {
    if is_own_posed() {
        return unpack_rest(textureLoad(rests, vec2u(sight.pixel), 0));
    }
    return Rest(own_point(frame.eye + to_local(sight.point)), UNTURNED);
}

fn site_of(sight: Sight) -> Site {
    var site = site_on(sight.host, rest_at(sight), sight.facing, footprint_at(sight.point) / sqrt(max(sight.facing, WIDEST_FOOTPRINT_FACING)));
    site.plate = unpack_plate(textureLoad(plates, vec2u(sight.pixel), 0).xy);
    site.plate.slope = carried(site.rest, site.plate.slope);
    site.density = FAR_WALL_DENSITY * smoothstep(PLATE_HEIGHTS.x, FAR_WALL_DENSE_HEIGHT, site.plate.height);
    if !IS_FAR_WALL {
        site.density = textureSampleLevel(halos, clamped, (sight.pixel + 0.5) / (2.0 * vec2f(textureDimensions(halos))), 0.0).r;
    }
    return site;
}

// Where a pixel of this tile is in the whole picture, from 0 to 1.
fn in_picture(pixel: vec2f) -> vec2f {
    return frame.tile.xy + pixel / frame.size * frame.tile.zw;
}
