// Copies a material's texture into a layer of the tracer's, at that layer's size.

#import post/screen

@group(1) @binding(1) var source: texture_2d<f32>;

@fragment
fn copy_numbers(in: Place) -> @location(0) vec4f {
    return textureSample(source, smooth_sampler, in.uv);
}

// The square roots of linear light, which keep the darks in 8 bits.
@fragment
fn copy_colours(in: Place) -> @location(0) vec4f {
    let texel = textureSample(source, smooth_sampler, in.uv);
    return vec4f(sqrt(texel.rgb), texel.a);
}
