// Adds up a soft halo about some of the segments, which says how much frost is near each pixel's point of the model.

#import lib/blade
#import raster/ice/decal

// The share of a halo's radius that its quad has room for. Little lies beyond.
const HALO_ROOM: f32 = 0.92;

struct Halo {
    @builtin(position) clip: vec4f,
    // The last is how many segments a square step it adds at its centre.
    @location(0) @interpolate(flat) center: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Halo {
    let index = visible[corner >> 2u];
    let segment = segments[index % CHUNK];
    let center = to_camera(start_of(segment));
    let weight = f32(ice.halo_stride) * halo_weight(segment, tapers[index % CHUNK], index);
    let density = weight / (HALO_KERNEL_AREA * own().halo_radius * own().halo_radius);
    let reach = HALO_ROOM * own().halo_radius * stretch_of(index) * frame.step / abs(pixel_size(center));
    return Halo(quad_corner(corner, center, center, vec2f(reach)), vec4f(to_camera(start_of(at_rest(index, segment))), density));
}

// Its target is half the size of the others.
@fragment
fn fragment(in: Halo) -> @location(0) vec4f {
    let pixel = min(floor(in.clip.xy) * 2.0, frame.size - 1.0);
    let offset = (surface_at(pixel + 0.5, depth_at(depths, vec2u(pixel))) - in.center.xyz) / (own().halo_radius * frame.step);
    let falloff = saturate(1.0 - dot(offset, offset));
    return vec4f(in.center.w * falloff * falloff * f32(object_at(depths, vec2u(pixel)) == frame.object));
}
