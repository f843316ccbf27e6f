// What the passes over a whole picture share.

#import lib/packing
#import lib/random

@group(1) @binding(0) var smooth_sampler: sampler;

// The dither repeats every so many pixels. Tiles of lines start at multiples of it, by `DITHER` in src/render/picture.rs.
const DITHER_SIDE: u32 = 64u;

struct Place {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// One triangle over the whole target.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Place {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Place(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// A little noise, which hides the bands in soft gradients.
fn dither(place: vec2f) -> f32 {
    let pixel = vec2u(place) % DITHER_SIDE;
    return (random(pixel.x + pixel.y * DITHER_SIDE).x - 0.5) / MOST_IN_8_BITS;
}
