// The whole coat at a point: the ferns', and over that glaze, mist and the grains of hoar. src/bake/ice/deposited.rs has the same.

#import lib/coat
#import lib/layer
#import lib/melt_water

// What the frost has.
override HAS_FERNS: bool = true;
override HAS_DEPOSITS: bool = false;

// As a share of a well-fed crystal: the usual length of those that are drawn one by one.
const USUAL_CRYSTAL: f32 = 0.45;
// The least cosine to the eye at which grains still hide more, and the power by which they do.
const FLATTEST_SIGHT: f32 = 0.2;
const SLANT_POWER: f32 = 0.7;
// How much sky a grain sees at its top, and at its foot; and the share of the model's light that grains take.
const GRAIN_OPENNESS = vec2f(1.08, 0.8);
const GRAIN_SHADE: f32 = 0.4;
// The share of the slope that is too fine to see, even from near.
const LEAST_LOST: f32 = 0.6;
// Sparkles: the least side of their cells in pixels, the share of the cells that have one, and what lots tilt it by.
const SPARKLE_PIXELS: f32 = 1.4;
const SPARKLES: f32 = 0.4;
const SPARKLE_TILT: f32 = 3.0;
// How like water mist is, and the share of the model's light that glaze takes.
const MIST_WETNESS: f32 = 0.25;
const GLAZE_SHADE: f32 = 0.25;
// The depths of deposits over which they leave water as they melt; and in model radii, the spacing of the mist that stays.
const WATERY_DEPTHS = vec2f(0.02, 0.3);
const MIST_SPACING: f32 = 0.004;
// The tints of no exposure, of open ground's, and of the most.

const SHELTERED = vec3f(0.01, 0.03, 0.25);
const OPEN_GROUND = vec3f(0.1, 0.55, 0.2);
const RIM = vec3f(0.9, 0.08, 0.02);

fn laid_over(under: Coat, over: Coat) -> Coat {
    let cover = over.cover + under.cover * (1.0 - over.cover);
    let share = over.cover / max(cover, TINY);
    var coat = under;
    coat.cover = cover;
    coat.slope = mix(under.slope, over.slope, share);
    coat.depth = mix(under.depth, over.depth + under.depth * under.cover, share);
    coat.openness = mix(under.openness, over.openness, share);
    coat.unshaded *= over.unshaded;
    coat.lost = mix(under.lost, over.lost, share);
    coat.flash *= 1.0 - share;
    coat.wet = mix(under.wet, over.wet, share);
    return coat;
}

fn glaze_of(site: Site, glaze: f32) -> Coat {
    let place = site.rest.local * (GLAZE_LUMP_RATE / own().millimetre);
    let seen = grain_seen(own().millimetre / (GLAZE_LUMP_RATE * own().step), site.footprint);
    let lumps = carried(site.rest, own_turn(lumps_of(place)));
    var coat = BARE;
    coat.cover = ramp(GLAZING, glaze);
    coat.slope = along_surface(lumps, site.normal) * GLAZE_SLOPE * seen;
    coat.depth = GLAZE_DEPTH * ice.whiteness;
    coat.unshaded = 1.0 - GLAZE_SHADE * coat.cover;
    coat.wet = 1.0;
    return coat;
}

// `footprint` is in the size of the grain's cells.
fn fog_of(mist: f32, grain: Grain, footprint: f32) -> Coat {
    let droplets = mist_of(MIST_THICKNESS * mist, grain.offset, grain.lots.w, footprint * COARSE_GRAIN);
    let seen = grain_seen(1.0, footprint);
    var coat = BARE;
    coat.cover = droplets.cover;
    coat.slope = droplets.slope * seen;
    coat.depth = FOG_DEPTH * ice.whiteness;
    coat.lost = 1.0 - seen;
    coat.wet = MIST_WETNESS;
    return coat;
}

// A place's rank among the grains, from 0 at the top of the first to 1 in the last gap. Ranks are evenly spread, so those
// under any share cover that share.
fn grain_rank(grain: Grain) -> f32 {
    let sum = 0.5 * (grain.lots.w + 0.5 + saturate(dot(grain.offset, grain.offset) / GRAIN_REACH));
    return select(1.0 - 2.0 * (1.0 - sum) * (1.0 - sum), 2.0 * sum * sum, sum < 0.5);
}

fn grains_of(site: Site, deposit: Deposit, ferns: f32, grain: Grain, footprint: f32) -> Coat {
    let drawn = grain_seen(CRYSTAL_SIGHT * USUAL_CRYSTAL / GRAIN_CELL, footprint);
    let clump = grain_at(site.rest.local, CLUMP_CELLS * GRAIN_CELL * own().crystal / own().step).lots.w * grain_seen(CLUMP_CELLS, footprint);
    let gathered = select(1.0, BETWEEN_FERNS + ON_FERNS * ferns, HAS_FERNS && own().has_ferns != 0u) * (1.0 + CLUMPING * clump) * frame.thickness;
    let depth = deposit.grains * gathered + deposit.crystals * (1.0 - drawn);
    let mean = 1.0 - exp(-depth / pow(max(site.facing, FLATTEST_SIGHT), SLANT_POWER));
    let seen = grain_seen(1.0, footprint);
    let rank = grain_rank(grain);
    let edge = min(GRAIN_BLUR, mean);
    var coat = BARE;
    coat.cover = mix(mean, saturate((mean - rank) / max(edge, TINY) + 0.5), seen);
    coat.slope = (GRAIN_DOMING * grain.offset + along_surface(carried(site.rest, own_turn(grain.lots.xyz)), site.normal) * GRAIN_TILT) * seen;
    coat.depth = GRAIN_DEPTH * ice.whiteness * (1.0 - WET_CLEARING * deposit.wet);
    coat.openness = mix(GRAIN_OPENNESS.x, GRAIN_OPENNESS.y, mix(0.5, saturate(rank / max(mean, TINY)), seen));
    coat.unshaded = 1.0 - GRAIN_SHADE * mean;
    coat.lost = mix(1.0, LEAST_LOST, seen);
    coat.wet = deposit.wet;
    return coat;
}

// The way that the largest facet about a point faces, as long as it is bright; or zero. From afar the cells double, a few at
// a time, so that there is as much sparkle at any distance and none of it swims.
fn sparkle_at(site: Site, cover: f32) -> vec3f {
    let finest = GRAIN_CELL * own().crystal;
    let doublings = max(log2(SPARKLE_PIXELS * site.footprint * own().step / (ice.footprint * finest)), 0.0);
    let place = GRAIN_SKEW * site.rest.local / (finest * exp2(floor(doublings)));
    let coarse = hash_cell(vec3i(floor(0.5 * place)));
    let lots = random(select(hash_cell(vec3i(floor(place))), coarse, random(~coarse).x < fract(doublings)));
    let tilt = carried(site.rest, own_turn(lots.xyz - 0.5)) * SPARKLE_TILT;
    return normalize(site.normal + tilt) * f32(lots.w < SPARKLES * cover);
}

fn frozen_coat(site: Site, deposit: Deposit, key: vec3f) -> Coat {
    var coat = BARE;
    if HAS_FERNS {
        var narrowed = site;
        narrowed.plate.height -= YIELDING_HEIGHT * deposit.yielding;
        narrowed.cell.y *= 1.0 - deposit.yielding;
        coat = coat_at(narrowed, key);
    }
    if !HAS_DEPOSITS {
        return coat;
    }
    let ferns = coat.cover * saturate(coat.depth);
    let kept = mix(1.0, YIELDING_COVER * sqrt(saturate(deposit.exposure)), deposit.yielding);
    coat.cover *= kept;
    coat.unshaded = mix(1.0, coat.unshaded, kept);

    let size = GRAIN_CELL * own().crystal / own().step;
    var grain = grain_at(site.rest.local, size);
    grain.offset = along_surface(carried(site.rest, grain.offset), site.normal);
    let grains = grains_of(site, deposit, ferns, grain, site.footprint / size);
    coat = laid_over(laid_over(laid_over(coat, glaze_of(site, deposit.glaze)), fog_of(deposit.mist, grain, site.footprint / size)), grains);
    if HAS_GRAIN {
        coat.sparkle = sparkle_at(site, grains.cover * (1.0 - deposit.wet));
    }
    return coat;
}

// The mist that stays where ice was, the beads that deposits leave, and the runs.
fn with_melt_water(frozen: Coat, site: Site, deposit: Deposit, key: vec3f) -> Coat {
    let is_of_deposits = HAS_DEPOSITS && (!HAS_FERNS || own().has_ferns == 0u || deposit.yielding > 0.5);
    let cell = select(site.cell, vec3f(0.0, FROSTED_VEILS.y * ramp(WATERY_DEPTHS, deposit.unmelted), deposit.death), is_of_deposits);
    let thaw = thaw_of(cell);
    let had_ice = ramp(FROSTED_VEILS, cell.y) * f32(site.is_frosted && own().playhead > cell.x);
    let run = run_at(site.rest, site.normal, site.footprint, clamp(cell.z, USUAL_DEATHS.x, USUAL_DEATHS.y), had_ice);
    var grain = grain_at(site.rest.local, MIST_SPACING * own().radius / own().step);
    grain.offset = along_surface(carried(site.rest, grain.offset), site.normal);
    var coat = laid_over(fog_of(ice.melt_mist * had_ice * thaw.wet, grain, site.footprint * own().step / (MIST_SPACING * own().radius)), frozen);
    coat.unshaded = frozen.unshaded;
    coat.sparkle = frozen.sparkle;
    coat.flash = frozen.flash;
    coat.flash_tilt = frozen.flash_tilt;
    coat.cover *= 1.0 - run.cleared;
    let bead = bead_at(site.rest, site.normal, site.footprint, thaw);
    let beaded = bead.cover * f32((is_of_deposits || ice.melt_mist > 0.0) && site.is_frosted) * (1.0 - run.cleared) * (1.0 - frozen.cover * (1.0 - frozen.wet));
    let water = Bead(max(beaded, run.water.cover) * f32(HAS_GRAIN), select(bead.slope, run.water.slope, run.water.cover > 0.0));
    return under_water(coat, water, water.cover, key);
}

// `key` is as for `coat_at`.
fn whole_coat(site: Site, key: vec3f) -> Coat {
    var deposit: Deposit;
    if HAS_DEPOSITS {
        deposit = deposit_at(site.rest.local, site.outward);
    }
    let coat = frozen_coat(site, deposit, key);
    if IS_MELTING {
        return with_melt_water(coat, site, deposit, key);
    }
    return coat;
}

fn exposure_tint(site: Site) -> vec3f {
    let exposure = deposit_at(site.rest.local, site.outward).exposure;
    return mix(mix(SHELTERED, OPEN_GROUND, saturate(exposure)), RIM, saturate(exposure - 1.0));
}
