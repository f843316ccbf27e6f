// The running mean of the samples.

#import lib/ice
#import post/screen

@group(1) @binding(1) var newest: texture_2d<f32>;
@group(1) @binding(2) var mean: texture_2d<f32>;

@fragment
fn accumulate(in: Place) -> @location(0) vec4f {
    let pixel = vec2u(in.clip.xy);
    return mix(textureLoad(mean, pixel, 0), textureLoad(newest, pixel, 0), ice.weight);
}
