// The model's own light, as it is seen under a coat; and what is seen through it, if it is glass.

#import lib/backdrop
#import lib/coated
#import raster/ice/layer

// How far a vessel's wall bends the view where it is seen head on, and how much more edge on.
const HEAD_ON_BEND: f32 = 0.1;
const EDGE_ON_BEND: f32 = 0.75;
// In model radii: how far the far wall is shifted for that bend, and for the turn that ice gives.
const BEND_SHIFT: f32 = -0.3;
const PRISM_SHIFT: f32 = 0.06;
// Through ice, the share of the far wall that gives way to the world which each facet looks at.
const FACET_WORLD: f32 = 0.45;

// What a dielectric mirrors head on. What the far wall mirrors has a near wall to cross twice.
const REFLECTANCE: f32 = 0.04;
const FAR_WALL_REFLECTANCE: f32 = 0.012;
// The cosine past which the way through a wall grows no longer.
const LONGEST_WALL_FACING: f32 = 0.18;

// What is seen through the glass. `turned` is how far the ice on it turns the view.
fn behind(sight: Sight, turned: vec3f, blur: f32) -> vec3f {
    let host = sight.host;
    // A vessel's wall bends the view most where it is seen edge on. A pane's two faces undo each other.
    let slant = 1.0 - saturate(-dot(sight.view, host.bumped));
    let outward = along_surface(host.bumped, sight.view) * ice.bend * host.transmission * (HEAD_ON_BEND + EDGE_ON_BEND * slant * slant);
    // The far wall is hollow toward the eye, so its normal leans the other way.
    let way = sight.view + select(outward, -outward, IS_FAR_WALL) + turned;
    let world = with_floor(backdrop_beyond(sight.point, way, blur), sight.point, way);
    if !HAS_FAR_WALL {
        return world;
    }
    let shift = (BEND_SHIFT * outward.xy + PRISM_SHIFT * turned.xy) * own().radius / abs(pixel_size(sight.point)) * vec2f(1.0, -1.0);
    let uv = in_picture(sight.pixel + shift);
    let wall = mix(textureSampleLevel(far_wall, clamped, uv, 0.0), textureSampleLevel(soft_far_wall, clamped, uv, 0.0), blur);
    // Each facet looks at another part of the world, but at much the same far wall.
    return mix(wall.rgb / ice.stored_share + world * (1.0 - wall.a), world * host.colour, FACET_WORLD * blur * blur);
}

fn host_light(sight: Sight, coat: Coat) -> vec3f {
    let host = sight.host;
    let coated = coated_host(host, coat);
    let normal = coated.normal;
    let facing = saturate(-dot(sight.view, normal));
    let roughness = coated.roughness;
    let head_on = mix(vec3f(select(REFLECTANCE, FAR_WALL_REFLECTANCE, IS_FAR_WALL)), host.colour, host.metallic);
    let bare_gloss = head_on + (max(vec3f(1.0 - roughness), head_on) - head_on) * fresnel(facing);
    let gloss = bare_gloss * mix(coated.gloss, 1.0, host.metallic);
    let reflected = mirrored(reflect(sight.view, normal), roughness) * host.occlusion;
    var body = host.colour * irradiance(normal) * host.occlusion * coat.unshaded;
    var through = vec3f();
    if HAS_GLASS {
        through = behind(sight, turned_by(coat), blur_through(host, coat));
        // The way through the wall is longer at a slant.
        let tint = pow(max(host.colour, vec3f(TINY)), vec3f(WALL_TINT / max(facing, LONGEST_WALL_FACING)));
        body = mix(body, through * tint, host.transmission);
    }
    let surface = body * (1.0 - host.metallic) * (1.0 - gloss) + reflected * gloss * mix(1.0, coat.unshaded, host.metallic) + host.emission;
    return mix(through, surface, select(1.0, host.opacity, HAS_GLASS));
}
