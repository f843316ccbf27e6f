// The ways in which a surface sends a ray on. Each can be evaluated and sampled, and gives back all that it is given:
// how much of the light takes it is a weight beside it.

#import lib/maths

const MATT: u32 = 0u;
// GGX reflection, with Smith's height-correlated masking and Schlick's Fresnel term.
const GLOSS: u32 = 1u;
// Into a solid or out of it, and through a thin wall.
const REFRACTED: u32 = 2u;
const SPREAD: u32 = 3u;
const STRAIGHT: u32 = 4u;

// Below this, single precision cannot tell a lobe's middle from its edge.
const LEAST_ALPHA: f32 = 1e-3;

struct Lobe {
    // On the side that the ray came from, or for a matt lobe on the side that it leaves by.
    normal: vec3f,
    kind: u32,
    // The way that the ray was going.
    view: vec3f,
    // The square of the roughness.
    alpha: f32,
    // For gloss: what it mirrors head on, and in all. For refraction, the first is the far index over the near one.
    fresnel: vec2f,
}

fn matt_lobe(normal: vec3f) -> Lobe {
    return Lobe(normal, MATT, -normal, 1.0, vec2f(1.0));
}

// The share of unpolarised light that a smooth boundary mirrors. `ratio` is the far index over the near one.
fn dielectric(cosine: f32, ratio: f32) -> f32 {
    let squared = ratio * ratio - 1.0 + cosine * cosine;
    let inside = sqrt(max(squared, 0.0));
    let across = (cosine - inside) / (cosine + inside);
    let along = (ratio * ratio * cosine - inside) / (ratio * ratio * cosine + inside);
    return select(0.5 * (across * across + along * along), 1.0, squared <= 0.0);
}

struct Scatter {
    // For each steradian: the chance that sampling takes a way.
    density: f32,
    // The share of the light from there that is sent on, over that chance.
    gain: f32,
}

// Only for matt and glossy lobes.
fn evaluate(lobe: Lobe, way: vec3f) -> Scatter {
    let leaving = max(dot(lobe.normal, way), 0.0);
    let arriving = max(-dot(lobe.normal, lobe.view), TINY);
    let halfway = normalize(way - lobe.view);
    let squared = lobe.alpha * lobe.alpha;
    let tilt = cross(lobe.normal, halfway);
    let rise = dot(lobe.normal, halfway);
    let spread = dot(tilt, tilt) + squared * rise * rise;
    let smith = sqrt(squared + (1.0 - squared) * vec2f(arriving * arriving, leaving * leaving));
    let density = squared / (TAU * spread * spread * (arriving + smith.x));
    let unmasked = leaving * (arriving + smith.x) / (arriving * smith.y + leaving * smith.x);
    let mirrored = mix(lobe.fresnel.x, 1.0, fresnel(dot(way, halfway))) / lobe.fresnel.y;
    let both = select(vec2f(density, unmasked * mirrored), vec2f(leaving / PI, 1.0), lobe.kind == MATT);
    return Scatter(select(0.0, both.x, leaving > 0.0), select(0.0, both.y, leaving > 0.0));
}

// `lots` are from 0 to 1. Facets are drawn as they are seen, by the spherical caps of Dupuy and Benyoub (2023).
fn sample_lobe(lobe: Lobe, lots: vec2f) -> vec3f {
    let axes = axes_about(lobe.normal);
    let around = vec2f(cos(TAU * lots.x), sin(TAU * lots.x));
    let stretch = vec3f(lobe.alpha, lobe.alpha, 1.0);
    let eye = normalize(-lobe.view * axes * stretch);
    let height = (1.0 - lots.y) * (1.0 + eye.z) - eye.z;
    let facet = axes * normalize((vec3f(around * sqrt(saturate(1.0 - height * height)), height) + eye) * stretch);

    let mirrored = reflect(lobe.view, facet);
    var way = lobe.view;
    if lobe.kind == MATT {
        way = axes * vec3f(around * sqrt(lots.y), sqrt(1.0 - lots.y));
    } else if lobe.kind == GLOSS {
        way = mirrored;
    } else if lobe.kind == SPREAD {
        way = mirrored - lobe.normal * (dot(mirrored, lobe.normal) + abs(dot(mirrored, lobe.normal)));
    } else if lobe.kind == REFRACTED {
        // Where the facet would turn the ray back, the surface as a whole lets it through.
        let bent = refract(lobe.view, facet, 1.0 / lobe.fresnel.x);
        way = select(refract(lobe.view, lobe.normal, 1.0 / lobe.fresnel.x) + TINY * lobe.view, bent, dot(bent, lobe.normal) < 0.0);
    }
    return normalize(way);
}
