// The coat at one point of the model: blades, the film between them, dew and melt water, as one layer.
// src/bake/ice/coat.rs has the same, but for what only the light needs.
//
// Lengths on the surface are in steps.

#import lib/dew
#import lib/grain
#import lib/thaw
#import lib/world

override IS_MELTING: bool = false;

// How much sky the ice sees: on the whole, at the bottom of a groove, and how much more over this height.
const MEAN_OPENNESS: f32 = 0.86;
const GROOVE_OPENNESS: f32 = 0.72;
const RIDGE_OPENNESS: f32 = 0.36;
const OPEN_HEIGHT: f32 = 0.55;
// The share of that shade which full layering takes away.
const LAYERED_OPENNESS: f32 = 0.6;
// The heights over which a blade's shadow begins beside it.
const SHADOW_HEIGHTS = vec2f(-0.55, 0.05);
// How deep that shadow is under an even sky, and how much deeper away from a lamp.
const EVEN_LEE: f32 = 0.45;
const LEE_GAIN: f32 = 1.6;
// The shares of the model's light that are taken by the frost about it, and by that shadow.
const COVER_SHADE: f32 = 0.24;
const EDGE_SHADE: f32 = 0.42;
// Under a blade, the ice gives back this share of what it takes.
const GIVEN_BACK: f32 = 0.85;

// The share of the coarse grains that are mirrors, and what mixes two lots into the one that chooses them.
const FLASHES: f32 = 0.08;
const FLASH_LOTTERY = vec2f(37.0, 11.0);
// A mirror's radius in its cell, the size at which it can be made out, and what its lots tilt it by.
const FLASH_RADIUS: f32 = 0.36;
const FLASH_SIZE: f32 = 1.0;
const FLASH_TILT: f32 = 3.4;
// What the youngest ice gains, in mirrors and in depth.
const YOUNG_FLASHES: f32 = 4.0;
const YOUNG_DEPTH: f32 = 0.8;

// How like water wet ice is, and the share of the model's light that it takes.
const WET_SMOOTHNESS: f32 = 0.75;
const WET_SHADE: f32 = 0.2;
// The share of the lost slope that water does not have, and of the sky that a bead's rim does not see.
const WATER_SHARPENING: f32 = 0.7;
const BEAD_RIM_SHADE: f32 = 0.45;
// The light under a bead: at its middle, what it gains away from the lamp, and its range.
const UNDER_BEAD: f32 = 0.9;
const CAUSTIC_GAIN: f32 = 1.1;
const CAUSTICS = vec2f(0.45, 1.6);

// All that the coat at a point follows from.
struct Site {
    rest: Rest,
    normal: vec3f,
    // The cosine from that to the eye; and the normal at rest, in the mesh's frame, on the side whose deposits show.
    facing: f32,
    outward: vec3f,
    // Its slope is in the pose.
    plate: Plate,
    // Of the frost, in segments a square step.
    density: f32,
    // The veil's: when dew begins to form, how thick it becomes, and when the frost there melts.
    cell: vec3f,
    footprint: f32,
    // Whether frost grows on this side of the surface, or shows through to it.
    is_frosted: bool,
}

// The parts of a coat, before they are laid over each other.
struct Strata {
    thaw: Thaw,
    // Of the blades, with ragged edges; and how high they stand, which from afar is their mean.
    height: f32,
    ridge: f32,
    // The shares that the blades cover: here, and on the whole at this density. Then the film's.
    blade: f32,
    mean_cover: f32,
    film: f32,
    blade_depth: f32,
    // The slope that the grain adds; and its coarse cell, with the offset along the surface.
    grain: vec3f,
    coarse: Grain,
    dew: f32,
    mist: Mist,
}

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
    // The normal of a facet of hoar that may flash, or zero.
    sparkle: vec3f,
}

const BARE = Coat(0.0, vec3f(), 0.0, 1.0, 1.0, 0.0, 0.0, vec3f(), 0.0, vec3f());

// All of a site but its plate and its density.
fn site_on(host: Host, rest: Rest, facing: f32, footprint: f32) -> Site {
    var site: Site;
    site.rest = rest;
    site.normal = host.normal;
    site.facing = facing;
    // Deposits on the outside of glass show from within.
    let side = select(1.0, -1.0, !host.is_front && host.transmission > 0.0 && own().sides.x > 0.0);
    site.outward = side * to_own(select(host.normal, host.normal * rest.turn, IS_POSED));
    let cell = clamp((rest.local - own().veil_origin) * own().veil_scale, vec3f(0.5), own().veil_size - 0.5) + own().veil_corner;
    site.cell = textureSampleLevel(veil, clamped, cell / vec3f(textureDimensions(veil)), 0.0).rgb;
    site.footprint = footprint;
    site.is_frosted = select(own().sides.y, own().sides.x, host.is_front) > 0.0 || host.transmission > 0.0 || host.opacity < 1.0;
    return site;
}

fn strata_at(site: Site) -> Strata {
    var thaw = FROZEN;
    if IS_MELTING {
        thaw = thaw_of(site.cell);
    }
    let fine = grain_at(site.rest.local, FINE_GRAIN);
    let coarse = grain_at(site.rest.local, COARSE_GRAIN);
    let fine_seen = grain_seen(FINE_GRAIN, site.footprint) * (1.0 - thaw.wet);
    let coarse_seen = grain_seen(COARSE_GRAIN, site.footprint);
    let blades_seen = resolved(BLADE_SIZE, site.footprint);

    var strata: Strata;
    strata.thaw = thaw;
    strata.height = site.plate.height + GRAIN_RAGGEDNESS * fine.lots.w * fine_seen + GRAIN_RAGGEDNESS * coarse.lots.w * coarse_seen * (1.0 - thaw.wet);
    // From afar the blades fade into the cover that so dense a frost has.
    let edge = EDGE_BLUR + EDGE_BLUR_GAIN * site.footprint;
    strata.mean_cover = 1.0 - exp(-SEGMENT_AREA * frame.thickness * site.density);
    strata.blade = mix(strata.mean_cover, smoothstep(-edge, edge, strata.height), blades_seen);
    strata.ridge = mix(MEAN_RIDGE, max(strata.height, 0.0), blades_seen);
    let body = max(MOST_BODY * site.plate.body, MEAN_BODY * (1.0 - blades_seen));
    strata.blade_depth = (RIDGE_DEPTH * strata.ridge + DENSITY_DEPTH * min(site.density, DENSEST) + LEAST_DEPTH) * body;
    // Between close blades lies a clear film, which fuses them into a plate.
    strata.film = FILM_COVER * ramp(FILM_DENSITIES, site.density);

    let coarse_slope = COARSE_GRAIN_SLOPE * coarse.lots.xyz * coarse_seen * (1.0 - WET_GRAIN_LOSS * thaw.wet);
    strata.grain = carried(site.rest, own_turn(FINE_GRAIN_SLOPE * fine.lots.xyz * fine_seen + coarse_slope));
    strata.coarse = Grain(along_surface(carried(site.rest, coarse.offset), site.normal), coarse.lots);
    strata.dew = dew_at(site.rest.local, site.cell, site.density) * thaw.dew;
    strata.mist = mist_of(strata.dew, strata.coarse.offset, coarse.lots.w, site.footprint);
    return strata;
}

// `key` points to where most light comes from, as `key_light` gives it.
fn coat_at(site: Site, key: vec3f) -> Coat {
    let strata = strata_at(site);
    let coarse_seen = grain_seen(COARSE_GRAIN, site.footprint);
    let blades_seen = resolved(BLADE_SIZE, site.footprint);
    let under = max(strata.mist.cover, strata.film) * (1.0 - strata.blade);
    let blade_share = strata.blade / max(strata.blade + under, TINY);
    let mist_share = strata.mist.cover / max(strata.mist.cover + strata.film, TINY);
    let film_slope = GRAIN_BETWEEN * strata.grain;
    let under_slope = mix(film_slope, (strata.mist.slope + film_slope) * coarse_seen, mist_share);
    let shown = f32(site.is_frosted && own().playhead > 0.0);

    var coat: Coat;
    coat.cover = (strata.blade + under) * shown;
    coat.slope = along_surface(mix(under_slope, site.plate.slope + strata.grain, blade_share), site.normal);
    coat.depth = ice.whiteness * mix(FILM_DEPTH + MIST_DEPTH * mist_share, strata.blade_depth, blade_share);
    coat.depth *= 1.0 + YOUNG_DEPTH * site.plate.youth * frame.front;
    let openness = GROOVE_OPENNESS + RIDGE_OPENNESS * smoothstep(0.0, OPEN_HEIGHT, strata.height);
    coat.openness = mix(1.0, mix(mix(MEAN_OPENNESS, openness, blades_seen), 1.0, LAYERED_OPENNESS * own().layering), blade_share);
    coat.lost = 1.0 - 0.5 * (coarse_seen + blades_seen);

    // A blade shades the model on its side away from the light.
    let near_edge = ramp(SHADOW_HEIGHTS, site.plate.height) * blades_seen;
    let lee = saturate(EVEN_LEE * (1.0 - own().layering) - LEE_GAIN * dot(site.plate.slope, key));
    let shade = COVER_SHADE * strata.mean_cover + EDGE_SHADE * near_edge * lee;
    coat.unshaded = 1.0 - f32(site.is_frosted) * shade * (1.0 - GIVEN_BACK * strata.blade);

    let lots = strata.coarse.lots;
    let flashes = FLASHES * (1.0 + YOUNG_FLASHES * site.plate.youth * frame.front);
    let is_mirror = fract(FLASH_LOTTERY.x * lots.x + FLASH_LOTTERY.y * lots.y) < flashes;
    coat.flash = f32(is_mirror && length(strata.coarse.offset) < FLASH_RADIUS) * grain_seen(FLASH_SIZE, site.footprint);
    coat.flash_tilt = carried(site.rest, own_turn(lots.yzx)) * FLASH_TILT;
    if IS_MELTING {
        let bead = bead_at(site.rest, site.normal, site.footprint, strata.thaw);
        coat = thawed(coat, strata.thaw.wet, Bead(bead.cover * shown * f32(HAS_GRAIN), bead.slope), key);
    }
    return coat;
}

fn thawed(frozen: Coat, wet: f32, bead: Bead, key: vec3f) -> Coat {
    var coat = frozen;
    coat.depth *= 1.0 - WET_CLEARING * wet;
    coat.unshaded *= 1.0 - WET_SHADE * wet * frozen.cover;
    coat.flash *= 1.0 - wet;
    coat.wet = WET_SMOOTHNESS * wet;
    // Ice that is still there stands over the water.
    return under_water(coat, bead, bead.cover * (1.0 - frozen.cover * (1.0 - wet)), key);
}

// `water` is the share of the pixel in which the bead shows.
fn under_water(under: Coat, bead: Bead, water: f32, key: vec3f) -> Coat {
    let share = water / max(max(water, under.cover), TINY);
    let steepness = dot(bead.slope, bead.slope) / (BEAD_STEEPNESS * BEAD_STEEPNESS);
    // A bead's rim is dark, and it gathers light on its side away from the lamp.
    let bead_openness = 1.0 - BEAD_RIM_SHADE * saturate(steepness * steepness);
    let caustic = clamp(UNDER_BEAD - CAUSTIC_GAIN * dot(bead.slope, key), CAUSTICS.x, CAUSTICS.y);
    var coat = under;
    coat.cover = max(under.cover, water);
    coat.slope = mix(under.slope, bead.slope, share);
    coat.depth = mix(under.depth, WATER_DEPTH, share);
    coat.openness = mix(under.openness, bead_openness, share);
    coat.unshaded = mix(under.unshaded, caustic, share);
    coat.lost *= 1.0 - WATER_SHARPENING * share;
    coat.wet = mix(under.wet, 1.0, share);
    return coat;
}
