// Whole-picture passes: the glow, and the last one, which lays frost over the model and encodes the result.

@group(1) @binding(0) var smooth_sampler: sampler;
@group(1) @binding(1) var source: texture_2d<f32>;
@group(1) @binding(2) var model: texture_2d<f32>;
@group(1) @binding(3) var glow: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Corner {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// Where lines pile up, they cover the pixel once, in their mean colour.
fn settle(sum: vec4f) -> vec4f {
    return sum / max(sum.a, 1.0);
}

// Averages the frost down to the glow's small size.
@fragment
fn shrink(in: Corner) -> @location(0) vec4f {
    let footprint = vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    let taps = clamp(i32(ceil(footprint.x * f32(textureDimensions(source).x) / 2.0)), 1, 6);
    var sum = vec4f();
    for (var i = 0; i < taps * taps; i++) {
        let offset = (vec2f(f32(i % taps), f32(i / taps)) + 0.5) / f32(taps) - 0.5;
        sum += settle(textureSampleLevel(source, smooth_sampler, in.uv + offset * footprint, 0.0));
    }
    return sum / f32(taps * taps);
}

// A narrow peak with wide skirts, as light scatters in ice.
fn blur(uv: vec2f, axis: vec2f) -> vec4f {
    let texel = axis / vec2f(textureDimensions(source));
    var sum = textureSampleLevel(source, smooth_sampler, uv, 0.0) * 0.2;
    var weights = array(0.22, 0.1, 0.05, 0.022, 0.008);
    for (var i = 0; i < 5; i++) {
        let offset = texel * (1.4 + 2.0 * f32(i));
        sum += (textureSampleLevel(source, smooth_sampler, uv + offset, 0.0) + textureSampleLevel(source, smooth_sampler, uv - offset, 0.0)) * weights[i];
    }
    return sum;
}

@fragment
fn blur_across(in: Corner) -> @location(0) vec4f {
    return blur(in.uv, vec2f(1.0, 0.0));
}

@fragment
fn blur_down(in: Corner) -> @location(0) vec4f {
    return blur(in.uv, vec2f(0.0, 1.0));
}

// Leaves dark tones alone and rolls bright ones off toward white.
fn tone(light: vec3f) -> vec3f {
    let over = max(light - 0.55, vec3f(0.0));
    return min(light, vec3f(0.55)) + 0.45 * over / (over + 0.45);
}

@fragment
fn compose(in: Corner) -> @location(0) vec4f {
    let at = frame.tile.xy + in.uv * frame.tile.zw;
    let halo = textureSampleLevel(glow, smooth_sampler, at, 0.0).rgb * frame.glow * mix(vec3f(0.03), frame.frost_colour.rgb * frame.frost_colour.rgb, 0.3);
    let from_light = (at - vec2f(0.46, 0.42)) * vec2f(frame.aspect, 1.0) / sqrt(frame.aspect);
    let pool = exp2(-5.0 * dot(from_light, from_light));
    let backdrop = frame.background.rgb * (0.16 + 1.1 * pool) + 0.05 * frame.backlit * pool * pool * frame.rim.colour.rgb;
    let opaque = f32(frame.transparent == 0u);

    var sum = vec4f();
    let count = frame.supersample;
    for (var i = 0u; i < count * count; i++) {
        let texel = vec2u(in.clip.xy) * count + vec2u(i % count, i / count);
        let frost = settle(textureLoad(source, texel, 0));
        let under = textureLoad(model, texel, 0) * f32(frame.transparent < 2u);
        let alpha = frost.a + under.a * (1.0 - frost.a);
        let light = (frost.rgb + under.rgb * (1.0 - 0.8 * frost.a) + halo * mix(alpha, 1.0, 0.35 * opaque)) * frame.exposure;
        let shown = max(alpha, opaque);
        sum += vec4f(tone((light + backdrop * (1.0 - alpha) * opaque) / max(shown, 1e-4)) * shown, shown);
    }
    // A little noise hides the bands in dark gradients.
    let pixel = vec2u(in.clip.xy) & vec2u(63u);
    let noise = (random(pixel.x + pixel.y * 64u).x - 0.5) / 255.0;
    return vec4f(to_srgb(sum.rgb / max(sum.a, 1e-4)) + noise, sum.a / f32(count * count));
}
