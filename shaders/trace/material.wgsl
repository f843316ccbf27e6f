// How the model's own surface shares out the light that reaches it, as glTF has it: metal and dielectric, transmission, a
// clearcoat and alpha. The shares add up to no more than 1, and for a white or a clear surface to just that.

#import lib/coated
#import trace/lobe
#import trace/media

const CLEARCOAT_INDEX: f32 = 1.5;
// From this roughness on, a dielectric mirrors what its facets do on the whole, and not what a smooth one would.
const ROUGH_FRESNEL: f32 = 0.4;
// An index that differs from its surroundings' by so little that this is all it mirrors head on has no sheen at a graze.
const FAINTEST_SHEEN: f32 = 0.02;
// A thin wall that is smoother than this lets shadow rays through.
const CLEAR_ROUGHNESS: f32 = 0.2;

struct Shares {
    matt: vec3f,
    gloss: vec3f,
    clearcoat: f32,
    // What a solid refracts or a rough wall spreads; and what goes straight on, through a clear wall or a hole.
    bent: vec3f,
    straight: vec3f,
    gloss_lobe: Lobe,
    clearcoat_lobe: Lobe,
    bent_lobe: Lobe,
    // What a ray is in once it has passed.
    beyond: Media,
}

// What facets of this roughness mirror is the first times their share head on, and the second.
fn gloss_terms(facing: f32, roughness: f32) -> vec2f {
    return textureSampleLevel(gloss_table, clamped, (sqrt(vec2f(facing, roughness * roughness)) * (GLOSS_SIDE - 1.0) + 0.5) / GLOSS_SIDE, 0.0).rg;
}

fn gloss_lobe(normal: vec3f, view: vec3f, roughness: f32, head_on: f32, terms: vec2f) -> Lobe {
    return Lobe(normal, GLOSS, view, max(roughness * roughness, LEAST_ALPHA), vec2f(head_on, max(head_on * terms.x + terms.y, TINY)));
}

fn head_on_share(ratio: f32) -> f32 {
    return (ratio - 1.0) * (ratio - 1.0) / ((ratio + 1.0) * (ratio + 1.0));
}

fn dielectric_share(facing: f32, ratio: f32, roughness: f32, terms: vec2f) -> f32 {
    let head_on = head_on_share(ratio);
    let of_facets = head_on * terms.x + terms.y * saturate(head_on / FAINTEST_SHEEN);
    return mix(dielectric(facing, ratio), of_facets, select(0.0, saturate(roughness / ROUGH_FRESNEL), ratio >= 1.0));
}

fn shares_of(surface: Surface, view: vec3f, media: Media) -> Shares {
    let host = surface.host;
    let substance = surface.substance;
    let coated = coated_host(host, surface.coat);
    // Ice lies outside a solid, and leaves the way into it as it is.
    let normal = toward_ray(select(coated.normal, host.bumped, substance.is_solid), view);
    let facing = -dot(view, normal);
    let roughness = min(max(coated.roughness, surface.curving), 1.0);
    let crossing = crossing_of(media, surface);
    let terms = gloss_terms(facing, roughness);

    let sheen = dielectric_share(facing, crossing.ratio, select(roughness, host.roughness, substance.is_solid), terms);
    // Ice dulls a sheen, but what cannot get out of a solid is still turned back.
    let mirrored = select(sheen * coated.gloss, sheen, sheen >= 1.0);
    // Light that bounces between facets is given back, by Turquin's factor (2019).
    let of_metal = (host.colour * terms.x + terms.y) * (1.0 + host.colour * (1.0 / (terms.x + terms.y) - 1.0));
    var kept = host.opacity;
    var shares: Shares;
    if HAS_CLEARCOAT {
        let outer_roughness = min(max(substance.clearcoat_roughness, surface.curving), 1.0);
        let outer_facing = -dot(view, host.normal);
        let outer_terms = gloss_terms(outer_facing, outer_roughness);
        shares.clearcoat = kept * substance.clearcoat * dielectric_share(outer_facing, CLEARCOAT_INDEX, outer_roughness, outer_terms);
        shares.clearcoat_lobe = gloss_lobe(host.normal, view, outer_roughness, head_on_share(CLEARCOAT_INDEX), outer_terms);
        kept -= shares.clearcoat;
    }
    let entering = kept * (1.0 - host.metallic) * (1.0 - mirrored);
    let head_on = mix(select(head_on_share(crossing.ratio), mirrored, crossing.ratio < 1.0), dot(host.colour, LUMINANCE), host.metallic);
    shares.gloss = kept * mix(vec3f(mirrored), of_metal, host.metallic);
    shares.gloss_lobe = gloss_lobe(normal, view, roughness, head_on, terms);
    shares.matt = entering * (1.0 - host.transmission) * host.colour;

    var passed = vec3f();
    if HAS_VOLUMES || HAS_THIN_WALLS {
        let power = material_numbers(substance.material, ABSORPTION_TEXEL).w;
        passed = entering * host.transmission * pow(max(host.colour, vec3f(TINY * TINY)), vec3f(power));
    }
    let is_clear = !substance.is_solid && host.roughness < CLEAR_ROUGHNESS;
    let alpha = max(host.roughness * host.roughness, LEAST_ALPHA);
    shares.bent = select(passed, vec3f(), is_clear);
    shares.straight = select(vec3f(), passed, is_clear) + (1.0 - host.opacity);
    shares.bent_lobe = Lobe(normal, select(SPREAD, REFRACTED, substance.is_solid), view, alpha, vec2f(crossing.ratio, 1.0));
    shares.beyond = crossing.media;
    return shares;
}

// What ice takes of the light where it is not seen directly, and sends to each side as a matt surface would.
struct IceShares {
    front: vec3f,
    back: vec3f,
    passed: f32,
}

fn ice_shares_of(surface: Surface, view: vec3f) -> IceShares {
    let clear = clearness(surface.host);
    let taken = surface.coat.cover * milk_of(surface.coat, mix(EXTINCTION, GLASS_EXTINCTION, clear), -dot(view, surface.host.normal));
    let backlit = GLASS_BACKLIGHT * clear;
    return IceShares(taken * (1.0 - backlit) * ice_tint(), taken * backlit * ice_tint() * wall_tint(surface.host), 1.0 - taken);
}

// Where a ray starts that leaves a surface on the side that it came from, or with a `side` of -1 on the other.
fn start_off(surface: Surface, side: f32) -> vec3f {
    return surface.point + to_local(surface.face) * (side * surface.gap);
}
