// The veil of frozen dew that runs ahead of the frost. src/bake/ice/dew.rs has the same.

#import lib/grain

// From afar halos are wider. Over these radii the moat moves to higher densities, so that it is not wider too.
const WIDE_HALOS = vec2f(4.0, 7.0);
const WIDE_MOAT_DENSITIES = vec2f(0.15, 0.8);

// How thick the dew is, from 0 to about 1. `cell` is the veil's, and `density` the frost's.
fn dew_at(local: vec3f, cell: vec3f, density: f32) -> f32 {
    let broad = swell(local * (BROAD_PATCH_RATE / own().radius) + BROAD_PATCH_PHASE);
    let patches = broad + FINE_PATCH_WEIGHT * swell(local.zxy * (FINE_PATCH_RATE / own().radius));
    let begun = smoothstep(0.0, DEW_FORMING, own().playhead * (1.0 + PATCH_HASTE * patches) - cell.x);
    let formed = begun * ramp(DEWY_VEILS, cell.y + PATCH_THICKENING * patches * cell.y);
    // Growing frost draws the damp from beside it, which leaves a bare moat.
    let moat = mix(ramp(MOAT_DENSITIES, density), ramp(WIDE_MOAT_DENSITIES, density), ramp(WIDE_HALOS, own().halo_radius));
    return frame.haze * formed * max(MEAN_DEW + CLIMATE_DEW * climate(local) + PATCH_DEW * patches, LEAST_DEW) * (1.0 - moat);
}

// Droplets, which from afar fade into a mist.
struct Mist {
    cover: f32,
    slope: vec3f,
}

// `offset` is along the surface from the middle of a cell of the coarse grain, and `lot` is that cell's.
fn mist_of(dew: f32, offset: vec3f, lot: f32, footprint: f32) -> Mist {
    let radius = DROPLET_RADIUS * sqrt(dew) * (1.0 + DROPLET_SPREAD * lot);
    let rim = DROPLET_BLUR + 0.5 * footprint / COARSE_GRAIN;
    let droplet = smoothstep(-rim, rim, radius - length(offset)) * ramp(DROPLET_DEWS, dew);
    let cover = mix(1.0 - exp(-MIST_AREA * dew), max(droplet, MIST_BETWEEN * min(dew, 1.0)), grain_seen(COARSE_GRAIN, footprint));
    return Mist(cover, offset / max(radius, SMALLEST_DROPLET) * DROPLET_STEEPNESS * droplet);
}
