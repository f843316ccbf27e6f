// Lights each pixel once: the model, the veil of dew on it, and the ice over both. Ice has no light of its own, so every
// term here is a share of the world's, and under an even sky the shares add up to about 1.
//
// Lengths on the surface are in steps.

// Whether any of the model lets light through, and whether a layer behind this one has been drawn.
override HAS_GLASS: bool = false;
override HAS_FAR_WALL: bool = false;
// Whether this is that layer. It has no halos.
override IS_FAR_WALL: bool = false;
override IS_TRANSPARENT: bool = false;
// Whether the model is left out, and only hides what is behind it.
override IS_FROST_ONLY: bool = false;
override IS_MELTING: bool = false;

@group(1) @binding(0) var depths: texture_2d<u32>;
@group(1) @binding(1) var hosts: texture_2d<u32>;
@group(1) @binding(2) var plates: texture_2d<u32>;
@group(1) @binding(3) var halos: texture_2d<f32>;
// Of the whole picture, with its cover in alpha.
@group(1) @binding(4) var far_wall: texture_2d<f32>;
@group(1) @binding(5) var soft_far_wall: texture_2d<f32>;
@group(1) @binding(6) var rests: texture_2d<u32>;

// The sizes of the grain, whose larger cells are also the beads of dew.
const FINE_GRAIN: f32 = 0.3;
const COARSE_GRAIN: f32 = 0.72;
// How far a facet turns the view through it, for its slope.
const PRISM: f32 = 0.5;
// The share of the coarse grains that are mirrors.
const FLASHES: f32 = 0.08;
// The share of the light that they and the finer facets give, taken together.
const MEAN_FLASH: f32 = 0.04;
// For the frost layer: the most of the light through a facet that counts as turned aside.
const TURNED_ASIDE: f32 = 0.6;
// One sample is never brighter, or a sun in one facet would need thousands to settle.
const BRIGHTEST: f32 = 60.0;
// Turns the lattice of grains so that it lines up with no flat face.
const SKEW: mat3x3f = mat3x3f(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);

fn rest_at(pixel: vec2f, point: vec3f) -> Rest {
    if IS_POSED {
        return unpack_rest(textureLoad(rests, vec2u(pixel), 0));
    }
    return Rest(frame.eye.xyz + to_local(point), mat3x3f());
}

// From a direction at rest into the pose.
fn carried(rest: Rest, direction: vec3f) -> vec3f {
    if IS_POSED {
        return rest.turn * direction;
    }
    return direction;
}

struct Grain {
    // From its centre, in its own size.
    offset: vec3f,
    // Each from -0.5 to 0.5.
    lots: vec4f,
}

// The nearest of a jittered lattice of centres. `local` is in the mesh's frame, so grains stay fixed to the surface.
fn grain_at(local: vec3f, size: f32) -> Grain {
    let place = SKEW * local / (size * frame.step);
    let first = floor(place);
    var nearest = vec4f(0.0, 0.0, 0.0, 9.0);
    var seed = 0u;
    for (var corner = 0u; corner < 8u; corner++) {
        let cell = first + vec3f(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u));
        let bits = hash_cell(vec3i(cell));
        let offset = place - cell - 0.7 * (unpack4x8unorm(bits).xyz - 0.5);
        let is_nearer = dot(offset, offset) < nearest.w;
        nearest = select(nearest, vec4f(offset, dot(offset, offset)), is_nearer);
        seed = select(seed, bits, is_nearer);
    }
    return Grain(turn(nearest.xyz * SKEW), random(seed) - 0.5);
}

fn along_surface(vector: vec3f, normal: vec3f) -> vec3f {
    return vector - normal * dot(vector, normal);
}

fn fresnel(cosine: f32) -> f32 {
    let rest = 1.0 - saturate(cosine);
    return rest * rest * rest * rest * rest;
}

// The ice or dew at one pixel.
struct Coat {
    // The share of the pixel that it covers.
    cover: f32,
    slope: vec3f,
    // How much it scatters, looking straight through.
    depth: f32,
    // How much of the sky it sees, down in a groove; and how much the model beside it does.
    openness: f32,
    unshaded: f32,
    // How much of the slope has been left out as too fine, from 0 to 1.
    lost: f32,
    // How much of a mirror it is, and which way that faces.
    flash: f32,
    flash_tilt: vec3f,
    // From 0 for dry ice to 1 for water, which is smooth.
    wet: f32,
}

// How thick the veil is, from 0 to about 1.
fn dew_at(local: vec3f, cell: vec3f, density: f32) -> f32 {
    let patches = swell(local * (13.0 / ice.radius) + 3.0) + 0.5 * swell(local.zxy * (41.0 / ice.radius));
    let formed = smoothstep(0.0, 0.22, frame.playhead * (1.0 + 0.12 * patches) - cell.x) * smoothstep(0.05, 1.1, cell.y + 0.22 * patches * cell.y);
    // Growing frost draws the damp from beside it, which leaves a bare moat.
    let moat = mix(smoothstep(0.0, 0.3, density), smoothstep(0.15, 0.8, density), smoothstep(4.0, 7.0, ice.halo_radius));
    return frame.haze * formed * max(0.62 + 0.36 * climate(local) + 0.17 * patches, 0.1) * (1.0 - moat);
}

// `shown` is 0 on a side that has no frost.
fn thaw_coat(coat: ptr<function, Coat>, thaw: Thaw, rest: Rest, normal: vec3f, footprint: f32, shown: f32) {
    (*coat).wet = 0.75 * thaw.wet;
    (*coat).depth *= 1.0 - 0.85 * thaw.wet;
    (*coat).flash *= 1.0 - thaw.wet;
    (*coat).unshaded *= 1.0 - 0.2 * thaw.wet * (*coat).cover;
    let sizes = BEAD_SPACINGS * ice.radius / frame.step;
    let large = grain_at(rest.local, sizes.x);
    let small = grain_at(rest.local + 0.5, sizes.y);
    var bead = bead_at(carried(rest, large.offset), large.lots, normal, footprint / sizes.x, thaw);
    let other = bead_at(carried(rest, small.offset), small.lots, normal, footprint / sizes.y, thaw);
    bead = Bead(max(bead.cover, other.cover) * shown, select(other.slope, bead.slope, bead.cover > 0.0));
    // Ice that is still there stands over the water.
    let water = bead.cover * (1.0 - (*coat).cover * (1.0 - thaw.wet));
    let share = water / max(max(water, (*coat).cover), 1e-4);
    let steepness = dot(bead.slope, bead.slope) / (BEAD_STEEPNESS * BEAD_STEEPNESS);
    (*coat).cover = max((*coat).cover, water);
    (*coat).slope = mix((*coat).slope, bead.slope, share);
    (*coat).depth = mix((*coat).depth, 0.02, share);
    (*coat).lost *= 1.0 - 0.7 * share;
    (*coat).wet = mix((*coat).wet, 1.0, share);
    // Its rim is dark, and it gathers light on its side away from the lamp.
    (*coat).openness = mix((*coat).openness, 1.0 - 0.45 * saturate(steepness * steepness), share);
    (*coat).unshaded = mix((*coat).unshaded, clamp(0.9 - 1.1 * dot(bead.slope, key_light()), 0.45, 1.6), share);
}

fn coat_at(pixel: vec2f, point: vec3f, host: Host, facing: f32) -> Coat {
    let rest = rest_at(pixel, point);
    var plate = unpack_plate(textureLoad(plates, vec2u(pixel), 0).xy);
    plate.slope = carried(rest, plate.slope);
    var density = 0.7 * smoothstep(HEIGHTS.x, -0.2, plate.height);
    if !IS_FAR_WALL {
        density = textureSampleLevel(halos, clamped, (pixel + 0.5) / (2.0 * vec2f(textureDimensions(halos))), 0.0).r;
    }
    let local = rest.local;
    let cell = textureSampleLevel(veil, clamped, (local - ice.veil_origin.xyz) * ice.veil_scale.xyz, 0.0).rgb;
    var thaw = Thaw(0.0, 1.0, 0.0, 0.0);
    if IS_MELTING {
        thaw = thaw_of(cell);
    }
    let footprint = footprint_at(point) / sqrt(max(facing, 0.1));
    let fine = grain_at(local, FINE_GRAIN);
    let coarse = grain_at(local, COARSE_GRAIN);
    let fine_seen = resolved(FINE_GRAIN, footprint) * (1.0 - thaw.wet);
    let coarse_seen = resolved(COARSE_GRAIN, footprint);
    let blades_seen = resolved(1.3, footprint);

    // The blades, with ragged edges. From afar they fade into the cover that so dense a frost has.
    let height = plate.height + 0.2 * fine.lots.w * fine_seen + 0.2 * coarse.lots.w * coarse_seen * (1.0 - thaw.wet);
    let edge = 0.03 + 0.35 * footprint;
    let mean_cover = 1.0 - exp(-1.7 * frame.thickness * density);
    let blade = mix(mean_cover, smoothstep(-edge, edge, height), blades_seen);
    let ridge = mix(0.3, max(height, 0.0), blades_seen);
    let grain = carried(rest, turn(0.62 * fine.lots.xyz * fine_seen + 0.42 * coarse.lots.xyz * coarse_seen * (1.0 - 0.9 * thaw.wet)));
    let blade_depth = (0.75 * ridge + 0.42 * min(density, 1.2) + 0.08) * max(3.0 * plate.body, 0.55 * (1.0 - blades_seen));

    // The veil: beads of frozen dew, which from afar fade into a mist.
    let dew = dew_at(local, cell, density) * thaw.dew;
    let from_bead = along_surface(carried(rest, coarse.offset), host.normal);
    let bead_radius = 0.5 * sqrt(dew) * (1.0 + 0.9 * coarse.lots.w);
    let rim = 0.04 + 0.5 * footprint / COARSE_GRAIN;
    let beads = smoothstep(-rim, rim, bead_radius - length(from_bead)) * smoothstep(0.0, 0.1, dew);
    let mist = mix(1.0 - exp(-0.9 * dew), max(beads, 0.2 * min(dew, 1.0)), coarse_seen);
    let bead_slope = (from_bead / max(bead_radius, 0.1) * 0.8 * beads + 0.5 * grain) * coarse_seen;

    // Between close blades lies a clear film, which fuses them into a plate.
    let film = 0.6 * smoothstep(0.3, 0.7, density);
    let under = max(mist, film) * (1.0 - blade);
    let share = blade / max(blade + under, 1e-4);

    var coat: Coat;
    let is_on_this_side = select(ice.sides.y, ice.sides.x, host.is_front) > 0.0 || host.transmission > 0.0 || host.opacity < 1.0;
    coat.cover = (blade + under) * f32(is_on_this_side && frame.playhead > 0.0);
    coat.slope = along_surface(mix(mix(0.5 * grain, bead_slope, mist / max(mist + film, 1e-4)), plate.slope + grain, share), host.normal);
    coat.depth = ice.whiteness * mix(0.03 + 0.27 * mist / max(mist + film, 1e-4), blade_depth, share);
    coat.openness = mix(1.0, mix(0.86, 0.72 + 0.36 * smoothstep(0.0, 0.55, height), blades_seen), share);
    coat.lost = 1.0 - 0.5 * (coarse_seen + blades_seen);

    // A blade shades the model on its side away from the light.
    let near_edge = smoothstep(-0.55, 0.05, plate.height) * blades_seen;
    let lee = saturate(0.45 - 1.6 * dot(plate.slope, key_light()));
    // Under a blade, the ice gives back what it takes.
    coat.unshaded = 1.0 - f32(is_on_this_side) * (0.24 * mean_cover + 0.42 * near_edge * lee) * (1.0 - 0.85 * blade);

    let flashes = FLASHES * (1.0 + 4.0 * plate.youth * frame.front);
    coat.flash = f32(fract(37.0 * coarse.lots.x + 11.0 * coarse.lots.y) < flashes && length(from_bead) < 0.36) * resolved(1.0, footprint);
    coat.flash_tilt = carried(rest, turn(coarse.lots.yzx)) * 3.4;
    coat.depth *= 1.0 + 0.8 * plate.youth * frame.front;
    if IS_MELTING {
        thaw_coat(&coat, thaw, rest, host.normal, footprint, f32(is_on_this_side && frame.playhead > 0.0));
    }
    return coat;
}

// What is seen through the glass at a point. `turned` is how far the ice on it turns the view.
fn behind(pixel: vec2f, point: vec3f, view: vec3f, host: Host, turned: vec3f, blur: f32) -> vec3f {
    // A vessel's wall bends the view most where it is seen edge on. A pane's two faces undo each other.
    let facing = saturate(-dot(view, host.bumped));
    let outward = along_surface(host.bumped, view) * ice.bend * host.transmission * (0.1 + 0.75 * (1.0 - facing) * (1.0 - facing));
    // The far wall is hollow toward the eye, so its normal leans the other way.
    let way = view + select(outward, -outward, IS_FAR_WALL) + turned;
    let world = beyond(point, way, blur);
    if !HAS_FAR_WALL {
        return world;
    }
    let shift = (-0.3 * outward.xy + 0.06 * turned.xy) * ice.radius / abs(pixel_size(point)) * vec2f(1.0, -1.0);
    let uv = frame.tile.xy + (pixel + shift) / frame.size * frame.tile.zw;
    let wall = mix(textureSampleLevel(far_wall, clamped, uv, 0.0), textureSampleLevel(soft_far_wall, clamped, uv, 0.0), blur);
    // Each facet looks at another part of the world, but at much the same far wall.
    let own = 0.45 * blur * blur;
    return mix(wall.rgb + world * (1.0 - wall.a), world * host.colour, own);
}

// The model's own light, as it is seen under a coat.
fn host_light(pixel: vec2f, point: vec3f, view: vec3f, host: Host, coat: Coat) -> vec3f {
    let normal = normalize(host.bumped + 0.25 * coat.cover * coat.slope);
    let facing = saturate(-dot(view, normal));
    let roughness = mix(host.roughness, max(host.roughness, 0.42), coat.cover * (1.0 - coat.wet));
    // What the far wall reflects has a near wall to cross twice.
    let head_on = mix(vec3f(select(0.04, 0.012, IS_FAR_WALL)), host.colour, host.metallic);
    let gloss = (head_on + (max(vec3f(1.0 - roughness), head_on) - head_on) * fresnel(facing)) * mix(1.0 - 0.6 * coat.cover, 1.0, host.metallic);
    let reflected = mirrored(reflect(view, normal), roughness) * host.occlusion;
    var body = host.colour * irradiance(normal) * host.occlusion * coat.unshaded;
    var through = vec3f();
    if HAS_GLASS {
        let blur = saturate(max(2.5 * host.roughness * host.transmission - 0.3, smoothstep(0.0, 0.62, coat.cover) * (1.0 - 0.85 * coat.wet)));
        through = behind(pixel, point, view, host, -coat.slope * PRISM * smoothstep(0.0, 0.7, coat.cover), blur);
        // The way through the wall is longer at a slant.
        let tint = pow(max(host.colour, vec3f(1e-4)), vec3f(0.6 / max(facing, 0.18)));
        body = mix(body, through * tint, host.transmission);
    }
    let surface = body * (1.0 - host.metallic) * (1.0 - gloss) + reflected * gloss * mix(1.0, coat.unshaded, host.metallic) + host.emission;
    return mix(through, surface, select(1.0, host.opacity, HAS_GLASS));
}

// The ice as a layer to lay over the model, multiplied by its alpha. `passed` is the share of `under` that is in `ice_light`.
fn frost_alone(pixel: vec2f, ice_light: vec3f, under: vec3f, passed: f32, clear: f32, coat: Coat) -> vec4f {
    // Alpha cannot bend what is behind it, so what the ice turns aside counts as its own light.
    let straight = passed * (1.0 - TURNED_ASIDE * clear * smoothstep(0.1, 0.9, length(coat.slope)));
    let layer = vec4f(max(ice_light - straight * under, vec3f()), 1.0 - straight) * coat.cover;
    if !HAS_FAR_WALL {
        return layer;
    }
    let wall = textureSampleLevel(far_wall, clamped, frame.tile.xy + pixel / frame.size * frame.tile.zw, 0.0);
    return layer + wall * sqrt(clear) * (1.0 - layer.a);
}

@fragment
fn shade(in: Corner) -> @location(0) vec4f {
    let pixel = in.clip.xy;
    let point = point_at(pixel, depth_at(depths, vec2u(pixel)));
    let view = -toward_eye(point);
    var host = unpack_host(textureLoad(hosts, vec2u(pixel), 0));
    // At an outline, a smooth normal can face a little away.
    host.normal = normalize(host.normal - view * max(dot(view, host.normal) + 0.02, 0.0));
    let facing = -dot(view, host.normal);
    let coat = coat_at(pixel, point, host, facing);
    let under = host_light(pixel, point, view, host, coat);

    // Scattered light comes from in front; and from behind, if the model lets it through or the ice stands at its outline.
    let facet = normalize(host.normal + 0.9 * coat.slope);
    let clear = max(host.transmission * (1.0 - host.metallic) * dot(host.colour, vec3f(0.33)), 1.0 - host.opacity);
    let backlit = max(0.6 * clear, 0.4 * (1.0 - facing) * (1.0 - facing) * (1.0 - facing));
    let forward = normalize(view - 1.5 * PRISM * coat.slope);
    let from_behind = mix(sky(forward, HALO_LEVEL - 0.8 + 0.8 * coat.lost), irradiance(forward), 0.15 + 0.3 * coat.lost) * mix(vec3f(1.0), sqrt(sqrt(host.colour)), host.transmission);
    let from_before = mix(irradiance(facet), sky(reflect(view, facet), HALO_LEVEL - 0.5 + 1.7 * coat.lost), 0.2 + 0.2 * clear) * mix(1.0, host.occlusion, 0.7);
    // What passes through comes back from a pale model, so ice is never duller than what it lies on.
    let returned = 1.0 + 0.22 * host.colour * (1.0 - host.transmission) * (1.0 - host.metallic);
    let scattered = mix(from_before, from_behind, backlit) * ice_tint() * returned;

    // Thin ice is clear and thick ice is white, the more so at a slant.
    let milk = 1.0 - exp(-coat.depth * mix(1.15, select(0.95, 0.3, IS_FAR_WALL), clear) / max(facing, 0.25));
    var ice_light = mix(under, scattered, milk) * coat.openness;

    // A flashing facet is a mirror inside the crystal, which may face any way.
    let mirror = normalize(facet + coat.flash * coat.flash_tilt);
    let shine = mix(0.025 + 0.03 * coat.wet + 0.5 * fresnel(max(-dot(view, facet), 0.6 * coat.lost)), 0.45, coat.flash) * frame.glints;
    ice_light = mix(ice_light, sky(reflect(view, mirror), FLASH_LEVEL + 5.0 * coat.lost), min(shine, 0.9));
    // Mirrors too small to see show the mean of the sky.
    let mean_flash = MEAN_FLASH * frame.glints * min(2.0 * coat.lost, 1.0);
    ice_light = mix(ice_light, ice.harmonics[0].rgb, mean_flash);

    var light = vec4f(mix(under, ice_light, coat.cover), 1.0);
    if IS_FROST_ONLY {
        let passed = (1.0 - milk) * coat.openness * (1.0 - min(shine, 0.9)) * (1.0 - mean_flash);
        light = frost_alone(pixel, ice_light, under, passed, clear, coat);
    }
    return vec4f(light.rgb * min(BRIGHTEST / max(max(light.r, max(light.g, light.b)) * ice.grade.g, 1e-6), 1.0), light.a);
}

// Where there is no model.
@fragment
fn background(in: Corner) -> @location(0) vec4f {
    let origin = point_at(in.clip.xy, 0.0);
    let way = sky_ray(in.clip.xy);
    let sight = select(way, vec3f(0.0, 0.0, -1.0), frame.orthographic > 0.5);
    if IS_TRANSPARENT {
        // Of the floor, only the shadow is kept.
        return vec4f(0.0, 0.0, 0.0, select(0.0, floor_along(origin, sight).shade, HAS_FLOOR));
    }
    return vec4f(with_floor(read_backdrop(backdrop, backdrop_uv(way)), origin, sight), 1.0);
}
