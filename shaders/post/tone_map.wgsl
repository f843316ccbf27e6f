// From the mean of the samples to a picture: the lens's glow, the grade, and last the filmic curve.

#import lib/colour
#import lib/ice
#import post/screen

// Of the whole picture.
@group(1) @binding(1) var glow: texture_2d<f32>;
@group(1) @binding(2) var samples: texture_2d<f32>;

// The share of the light that the lens scatters, at a glow of 1.
const GLOW: f32 = 0.05;
// Not every driver can raise 0 to a power.
const BLACK: f32 = 1e-8;

// `light_for` in src/scene/tone.rs undoes it.
fn film(light: vec3f) -> vec3f {
    let spilt = light + SPILL * max(largest(light) - FULL, 0.0);
    let raised = pow(max(spilt, vec3f(BLACK)), vec3f(CONTRAST));
    return min(CEILING * raised / (raised + KNEE), vec3f(1.0));
}

// Linear light, multiplied by its alpha.
fn graded(in: Place) -> vec4f {
    let mean = textureLoad(samples, vec2u(in.clip.xy), 0);
    let halo = textureSampleLevel(glow, smooth_sampler, frame.tile.xy + in.uv * frame.tile.zw, 0.0);
    let light = mix(mean.rgb, halo.rgb / max(halo.a, SMALL) * mean.a, GLOW * frame.glow) * ice.grade / ice.stored_share;
    return vec4f(max(mix(vec3f(dot(light, LUMINANCE)), light, ice.saturation), vec3f(0.0)), mean.a);
}

@fragment
fn linear_light(in: Place) -> @location(0) vec4u {
    return bitcast<vec4u>(graded(in));
}

@fragment
fn tone_map(in: Place) -> @location(0) vec4f {
    let light = graded(in);
    return vec4f(to_srgb(film(light.rgb / max(light.a, TINY))) + dither(in.clip.xy + ice.corner), light.a);
}
