// Draws the model's material, normal and depth at each pixel. Nothing is lit here.

#import Material
#import lib/colour
#import lib/maps
#import raster/ice/gbuffer

// A bit for each texture that the material has, by `Slot` in src/mesh/host/mod.rs.
override MAPS: u32 = 0u;
// For the layer behind glass, whether this material is opaque or is more glass.
const UNPEELED: u32 = 0u;
const PEELED_OPAQUE: u32 = 1u;
const PEELED_GLASS: u32 = 2u;
override PEEL: u32 = UNPEELED;
override HAS_HOLES: bool = false;

// Behind glass, the shares of the depth range that opaque surfaces have at its near end, and glass at its far end.
const OPAQUE_DEPTHS: f32 = 0.5;
const GLASS_DEPTHS: f32 = 0.25;
// In model radii: a surface this near behind the nearest is that one.
const PEEL_GAP: f32 = 1e-4;
// What the square of the roughness is at least, for the change of the normal over a footprint.
const CURVATURE_ROUGHNESS: f32 = 0.5;
// In model radii.
const MOST_BULGE: f32 = 0.03;
// Of a tangent that is not yet normalised.
const SHORTEST_SQUARED_TANGENT: f32 = 1e-36;

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var colour_map: texture_2d<f32>;
@group(1) @binding(2) var colour_sampler: sampler;
@group(1) @binding(3) var finish_map: texture_2d<f32>;
@group(1) @binding(4) var finish_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emission_map: texture_2d<f32>;
@group(1) @binding(10) var emission_sampler: sampler;
@group(1) @binding(11) var transmission_map: texture_2d<f32>;
@group(1) @binding(12) var transmission_sampler: sampler;
@group(1) @binding(13) var opacity_map: texture_2d<f32>;
@group(1) @binding(14) var opacity_sampler: sampler;
@group(1) @binding(15) var roughness_map: texture_2d<f32>;
@group(1) @binding(16) var roughness_sampler: sampler;
@group(1) @binding(17) var metallic_map: texture_2d<f32>;
@group(1) @binding(18) var metallic_sampler: sampler;
@group(1) @binding(19) var clearcoat_map: texture_2d<f32>;
@group(1) @binding(20) var clearcoat_sampler: sampler;
@group(1) @binding(21) var clearcoat_roughness_map: texture_2d<f32>;
@group(1) @binding(22) var clearcoat_roughness_sampler: sampler;
// The depth of the nearest surface, for peeling.
@group(2) @binding(0) var nearest: texture_2d<u32>;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
    @location(3) uvs: vec4f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(2) colour: vec4f, @location(3) uv: vec2f, @location(4) normal: u32, @location(5) second_uv: vec2f) -> Fragment {
    let point = to_camera(position);
    var clip = frame.projection * vec4f(point, 1.0);
    // Behind glass, the nearest opaque surface wins; and where there is none, the farthest glass, which has the frost.
    if PEEL == PEELED_OPAQUE {
        clip.z = OPAQUE_DEPTHS * (clip.w + clip.z);
    } else if PEEL == PEELED_GLASS {
        clip.z = GLASS_DEPTHS * (clip.w - clip.z);
    }
    let tint = mix(vec3f(1.0), to_linear(colour.rgb), colour.a * material.takes_corner_colours);
    return Fragment(clip, point, turn(unpack_direction(normal)), tint, vec4f(uv.x, 1.0 - uv.y, second_uv.x, 1.0 - second_uv.y));
}

// In levels. A traced picture's samples average a map by themselves, so each may read it more sharply.
var<private> sharpening: f32;

fn has(slot: u32) -> bool {
    return ((MAPS >> slot) & 1u) == 1u;
}

fn uv_for(slot: u32, uvs: vec4f) -> vec2f {
    let placement = material.placements[slot];
    return mat2x2f(placement.axes.xy, placement.axes.zw) * mix(uvs.xy, uvs.zw, placement.uses_second_uvs) + placement.offset;
}

fn read(slot: u32, map: texture_2d<f32>, filtered: sampler, uvs: vec4f) -> vec4f {
    if has(slot) {
        return textureSampleBias(map, filtered, uv_for(slot, uvs), sharpening);
    }
    return vec4f(1.0);
}

// The tangents follow from how the UVs change across the screen, so mirrored and turned UVs need no care.
fn bumped(in: Fragment, normal: vec3f, is_front: bool) -> vec3f {
    if !has(NORMAL_SLOT) {
        return normal;
    }
    let uv = uv_for(NORMAL_SLOT, in.uvs);
    let side = select(-1.0, 1.0, is_front);
    let turning = sign(dpdx(uv.x) * dpdy(uv.y) - dpdy(uv.x) * dpdx(uv.y));
    let along_u = (dpdx(in.point) * dpdy(uv.y) - dpdy(in.point) * dpdx(uv.y)) * turning;
    let down_v = (dpdy(in.point) * dpdx(uv.x) - dpdx(in.point) * dpdy(uv.x)) * turning;
    let flat = along_u - normal * dot(normal, along_u);
    let tangent = flat * inverseSqrt(max(dot(flat, flat), SHORTEST_SQUARED_TANGENT));
    let up_v = cross(normal, tangent) * -sign(dot(cross(normal, tangent), down_v));
    return bump(normal, tangent, up_v, read(NORMAL_SLOT, normal_map, normal_sampler, in.uvs).xyz, material.normal_scale * side);
}

// Discards a fragment that is not seen.
fn host_at(in: Fragment, is_front: bool) -> Host {
    let paint = material.colour * read(COLOUR_SLOT, colour_map, colour_sampler, in.uvs);
    let finish = read(FINISH_SLOT, finish_map, finish_sampler, in.uvs);
    let mask = read(OPACITY_SLOT, opacity_map, opacity_sampler, in.uvs);
    let opacity = paint.a * select(mask.r, mask.a, mask.a < 1.0);
    var host: Host;
    host.normal = normalize(in.normal) * select(-1.0, 1.0, is_front);
    host.bumped = bumped(in, host.normal, is_front);
    host.colour = paint.rgb * in.colour;
    host.emission = material.emission * read(EMISSION_SLOT, emission_map, emission_sampler, in.uvs).rgb;
    host.metallic = material.metallic * finish.b * read(METALLIC_SLOT, metallic_map, metallic_sampler, in.uvs).r;
    host.roughness = material.roughness * finish.g * read(ROUGHNESS_SLOT, roughness_map, roughness_sampler, in.uvs).r;
    host = from_specular(host, vec4f(material.specular, material.is_specular), material.roughness, finish);
    host.occlusion = mix(1.0, read(OCCLUSION_SLOT, occlusion_map, occlusion_sampler, in.uvs).r, material.occlusion_strength);
    host.transmission = material.transmission * read(TRANSMISSION_SLOT, transmission_map, transmission_sampler, in.uvs).r;
    host.opacity = mix(1.0, opacity, material.blends);
    host.is_front = is_front;

    if HAS_HOLES && opacity < material.cutoff {
        discard;
    }
    if PEEL != UNPEELED && -in.point.z < depth_at(nearest, vec2u(in.clip.xy)) + PEEL_GAP * own().radius {
        discard;
    }
    return host;
}

// Where the normal changes fast from pixel to pixel, a sharp reflection would flicker. It is given this roughness.
fn curving_at(in: Fragment) -> f32 {
    return sqrt(CURVATURE_ROUGHNESS * ice.footprint * length(fwidth(normalize(in.normal))));
}

struct Targets {
    @location(0) depth: vec2u,
    @location(1) host: vec4u,
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> Targets {
    let curving = curving_at(in);
    var host = host_at(in, is_front);
    host.roughness = max(host.roughness, curving);
    return Targets(pack_depth(-in.point.z, 0.0), pack_host(host));
}

struct TracedTargets {
    @location(0) depth: vec2u,
    @location(1) host: vec4u,
    // As `trace/sight.wgsl` reads it.
    @location(2) shape: vec2u,
}

@fragment
fn for_tracing(in: Fragment, @builtin(front_facing) is_front: bool) -> TracedTargets {
    sharpening = 0.5 * log2(ice.footprint);
    let across = cross(dpdx(in.point) / pixel_size(in.point), dpdy(in.point) / pixel_size(in.point));
    let face = normalize(across * sign(dot(across, toward_eye(in.point))));
    // A blend of unit normals falls short of 1 by the share of the radius that the chord sinks.
    let radius = length(fwidth(in.point)) / max(length(fwidth(in.normal)), TINY * TINY);
    let bulge = min(radius * max(1.0 - length(in.normal), 0.0), MOST_BULGE * own().radius);
    let curving = u32(saturate(curving_at(in)) * MOST_IN_8_BITS);
    let clearcoat = read(CLEARCOAT_SLOT, clearcoat_map, clearcoat_sampler, in.uvs).r;
    let clearcoat_roughness = read(CLEARCOAT_ROUGHNESS_SLOT, clearcoat_roughness_map, clearcoat_roughness_sampler, in.uvs).g;
    let rest = (pack2x16float(vec2f(0.0, bulge)) & 0xff000000u) | (u32(clearcoat_roughness * MOST_IN_8_BITS) << 16u) | material.number;
    var host = host_at(in, is_front);
    // Rays find what the occlusion map stands for, which leaves its place free.
    host.occlusion = clearcoat;
    return TracedTargets(pack_depth(-in.point.z, 0.0), pack_host(host), vec2u(pack_normal(face) | (curving << 24u), rest));
}

@fragment
fn depth_alone(in: Fragment) -> @location(0) vec2u {
    if HAS_HOLES && (material.colour * read(COLOUR_SLOT, colour_map, colour_sampler, in.uvs)).a < material.cutoff {
        discard;
    }
    return pack_depth(-in.point.z, 0.0);
}
