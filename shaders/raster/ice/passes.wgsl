// What a compositor is given of each pixel. The layer has been drawn as for the tracer, and its plates have their births.

#import lib/facet
#import raster/ice/layer

// Of the coat at a point of the model; or 1.
fn birth_at(sight: Sight) -> f32 {
    let site = site_of(sight);
    var birth = 1.0;
    if HAS_FERNS {
        let plate = textureLoad(plates, vec2u(sight.pixel), 0).xy;
        // Away from the blades there is only dew.
        birth = select(site.cell.x, unpack2x16unorm(plate.y).y, plate.x != 0u);
    }
    if HAS_DEPOSITS {
        let deposit = deposit_at(site.rest.local, site.outward);
        let is_laid = deposit.grains + deposit.crystals + deposit.glaze + deposit.mist > 0.0;
        birth = select(birth, deposit.birth, is_laid && (!HAS_FERNS || site.plate.height < 0.0));
    }
    return birth;
}

// The bits of its depth in the scene's units, its object's number plus one, its normal in the camera's frame, and the bits of
// its birth.
@fragment
fn passes(in: Corner) -> @location(0) vec4u {
    discard_others(in.clip.xy);
    let stored = textureLoad(depths, vec2u(in.clip.xy), 0).xy;
    let packed = textureLoad(hosts, vec2u(in.clip.xy), 0);
    let depth = bitcast<f32>(stored.x);
    var normal = select(unpack_facet(packed).normal, unpack_normal(packed.w), packed.w >> 24u == NEEDLE);
    var birth = unpack2x16unorm(stored.y).y;
    if depth > 0.0 {
        normal = unpack_host(packed).bumped;
        birth = birth_at(sight_at(in.clip.xy));
    }
    return vec4u(bitcast<u32>(abs(depth)), frame.object + 1u, pack_direction(normal), bitcast<u32>(birth));
}
