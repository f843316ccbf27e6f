// Starts a line of sight at a crystal, a drop or an icicle that the raster found.

#import lib/facet
#import trace/sight_line

// A flag of the line: it is inside a drop or a glaze, which has washed the surface under it.
const IN_A_DROP: u32 = 4u;

// Returns whether the line goes on.
fn meet_facet(facet: Facet) -> bool {
    let view = sight_line.way;
    let parts = facet_parts(facet, view);
    var surface: Surface;
    surface.point = sight_line.origin;
    // One normal for all lets the denoiser smooth a fur's shadows from one crystal to the next.
    surface.face = -view;
    surface.host.bumped = -view;
    let open = open_light(parts.normal);
    let open_behind = open_light(view);
    let behind = parts.back * parts.behind;
    offer_matt(surface, parts.normal, open, 1.0, Media(), parts.front, parts.front);
    offer_matt(surface, view, open_behind, 1.0, Media(), share_for(behind, parts.back, open_behind), parts.back);
    guide_matt(surface, share_for(parts.front * open + behind, parts.front + parts.back, mix(open_light(facet.ground), mean_light(), 0.5)));
    let is_shaded = cast_ray(surface.point, parts.mirrored, FAR, true).triangle != NOTHING;
    tally.direct = vec4f(held_down(select(parts.glint, min(parts.glint, CLEAR_SHINE * mean_light()), is_shaded)), 1.0);
    let is_drop = facet.shape == DROP || facet.shape == FROZEN_DROP;
    if IS_FROST_ONLY && facet.shape != RING {
        tally.direct.a = saturate(1.0 - parts.passed);
        return false;
    }
    if IS_FROST_ONLY || facet.shape <= BARB {
        tally.direct += vec4f(held_down(parts.passed * sky_alone(facet.through, HALO_LEVEL)), 0.0);
        return false;
    }
    sight_line.way = facet.through;
    sight_line.weight = vec3f(parts.passed);
    // Ice bends the view too far for a backdrop to stand for the world.
    sight_line.flags = select(TURNED_BACK, IN_A_DROP, is_drop || (facet.shape == GLAZE_BALL && (!HAS_FERNS || own().has_ferns == 0u)));
    return true;
}
