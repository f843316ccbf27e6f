// Takes matt and glossy paths from surface to surface. At each, one beam is drawn from the sky and one from each kind of lamp, and
// these are weighed against the path's own way by the power heuristic.
//
// A small sun is never found by chance: after a bounce that drew no beam, the sky is read blurred, with all of its energy.

#import trace/path

// Levels of the sky for such paths: while they are still narrow, and once they are not.
const NARROW_LEVEL: f32 = 2.0;
const DIFFUSED_LEVEL: f32 = 4.0;
// Alphas: from which a lobe scatters widely, and below which a later bounce draws no beam.
const WIDE_ALPHA: f32 = 0.04;
const BEAMLESS_ALPHA: f32 = 0.12;
// How fast a cone widens, for its alpha.
const CONE_SPREAD: f32 = 0.06;
// The cosine below which a shadow ray starts from the smooth surface, so that facets do not shade each other.
const GRAZING_LIGHT: f32 = 0.35;
// Russian roulette spares a path that has this weight for each of its bounces, up to the greatest; and one that has only
// been through a wall, or that is still sharp.
const SAFE_WEIGHT: f32 = 0.5;
const GREATEST_WEIGHT: f32 = 2.0;
// The purposes that a bounce draws numbers for.
const PURPOSES: u32 = 8u;

// The light that a beam would bring if nothing stood in its way.
fn beam_light(lobe: Lobe, beam: Beam) -> vec3f {
    let scatter = evaluate(lobe, beam.way);
    let share = scatter.gain * scatter.density / beam.density * power_weight(beam.density, scatter.density);
    return select(vec3f(), beam.light * share, beam.density > 0.0);
}

struct Gathered {
    light: vec3f,
    // From the sky, with nothing in the way.
    open: vec3f,
}

// The chance that a path's next ray sees crystals and icicles. Only its first does. So light that they scatter is not trapped
// among them, and a fur is as white as many bounces would make it.
fn piece_opacity(path: Path) -> f32 {
    return select(1.0, CRYSTAL_OPACITY, path.lobe.kind == MATT) * f32(path.bounces == 0u);
}

fn gather_beams(path: Path, choice: f32, sequence: Sequence, purpose: u32) -> Gathered {
    var gathered: Gathered;
    let lots = draw_lots(sequence, purpose);
    for (var source = 0u; source <= u32(HAS_LAMPS) + u32(HAS_EMITTERS); source++) {
        var beam = sample_sky(choice, lots.xy);
        if HAS_LAMPS && source == 1u {
            beam = sample_lamp(path.origin, choice, draw_pair(sequence, purpose + 1u));
            beam.light *= path.indirect;
        } else if HAS_EMITTERS && source > 0u {
            beam = sample_emitter(to_camera(path.origin), choice, draw_pair(sequence, purpose + 1u));
        }
        let light = beam_light(path.lobe, beam);
        gathered.open += select(vec3f(), light, source == 0u);
        // No beam from the sky gets into a solid.
        if largest(light) > 0.0 && (source > 0u || in_air(path.media)) {
            let lift = path.bulge * saturate(2.0 - 2.0 * dot(beam.way, path.lobe.normal) / GRAZING_LIGHT);
            var arriving = light * unshaded(path.origin + to_local(path.lobe.normal) * lift, beam, lots.zw);
            if HAS_PIECES && piece_opacity(path) * largest(arriving) > 0.0 {
                arriving *= past_pieces(path.origin, beam.way, beam.distance, piece_opacity(path));
            }
            gathered.light += arriving;
        }
    }
    return gathered;
}

fn blur_of(path: Path) -> f32 {
    return select(NARROW_LEVEL, DIFFUSED_LEVEL, (path.flags & DIFFUSED) != 0u);
}

fn sky_seen(path: Path, way: vec3f) -> vec3f {
    let has_beam = path.density > 0.0;
    let light = sky_alone(way, select(blur_of(path), 0.0, has_beam)) * select(1.0, power_weight(path.density, sky_density(way)), has_beam);
    if !HAS_VOLUMES && !HAS_THIN_WALLS {
        return light;
    }
    return select(backdrop_beyond(to_camera(path.origin), way, f32((path.flags & DIFFUSED) != 0u)), light, (path.flags & TURNED_BACK) != 0u);
}

// Chooses one of a surface's lobes by its share, and starts the path along it. Returns whether any light goes on.
fn scatter(path: ptr<function, Path>, surface: Surface, way: vec3f, choice: f32) -> bool {
    let shares = shares_of(surface, way, (*path).media);
    let frost = ice_shares_of(surface, way);
    let host = surface.host;
    let matt = frost.front + frost.passed * shares.matt;
    let of_front = largest(matt);
    let of_back = of_front + largest(frost.back);
    let of_gloss = of_back + frost.passed * largest(shares.gloss);
    let of_clearcoat = of_gloss + frost.passed * shares.clearcoat;
    let of_bent = of_clearcoat + frost.passed * largest(shares.bent);
    let of_all = of_bent + frost.passed * largest(shares.straight);
    let drawn = choice * of_all;

    var lobe = Lobe(host.normal, STRAIGHT, way, 0.0, vec2f(1.0));
    var colour = shares.straight;
    var side = -1.0;
    if drawn < of_front {
        lobe = matt_lobe(host.normal);
        colour = matt;
        side = 1.0;
    } else if drawn < of_back {
        lobe = matt_lobe(-host.normal);
        colour = frost.back;
    } else if drawn < of_gloss {
        lobe = shares.gloss_lobe;
        colour = shares.gloss;
        side = 1.0;
    } else if drawn < of_clearcoat {
        lobe = shares.clearcoat_lobe;
        colour = vec3f(1.0);
        side = 1.0;
    } else if drawn < of_bent {
        lobe = shares.bent_lobe;
        colour = shares.bent;
    }
    let is_turned_back = lobe.kind <= GLOSS;
    (*path).origin = start_off(surface, side);
    (*path).lobe = lobe;
    (*path).weight *= colour * (of_all / largest(colour) * select(1.0, (*path).indirect, is_turned_back));
    (*path).indirect = select((*path).indirect, 1.0, is_turned_back);
    (*path).media = select(shares.beyond, (*path).media, side > 0.0);
    (*path).bulge = 0.0;
    return largest(colour) > 0.0;
}

// One bounce. Returns whether the path goes on.
fn advance(path: ptr<function, Path>, sequence: Sequence, purpose: u32, open: ptr<function, vec3f>) -> bool {
    let lobe = (*path).lobe;
    let is_first = (*path).bounces == 0u;
    let choices = draw_pair(sequence, purpose);
    let draws_beams = lobe.kind == MATT || (lobe.kind == GLOSS && (is_first || lobe.alpha >= BEAMLESS_ALPHA));
    var gathered: Gathered;
    if draws_beams {
        gathered = gather_beams(*path, choices.x, sequence, purpose + 1u);
    }
    let arriving = (*path).weight;
    (*path).light += arriving * gathered.light;

    let way = sample_lobe(lobe, draw_pair(sequence, purpose + 3u));
    let chance = evaluate(lobe, way);
    (*path).weight *= select(1.0, chance.gain, lobe.kind <= GLOSS);
    (*path).flags |= select(0u, TURNED_BACK, lobe.kind <= GLOSS) | select(0u, DIFFUSED, lobe.alpha >= WIDE_ALPHA) | select(BENT, 0u, lobe.kind == STRAIGHT);
    (*path).density = select(select(0.0, chance.density, draws_beams), (*path).density, lobe.kind == STRAIGHT);
    (*path).travelled = select(0.0, (*path).travelled, lobe.kind == STRAIGHT);
    let from_sky = (*path).weight * sky_seen(*path, way);
    *open += select(vec3f(), arriving * gathered.open + from_sky, is_first);
    if largest((*path).weight) <= 0.0 {
        return false;
    }
    let lots = draw_lots(sequence, purpose + 4u);
    var hit = first_hit((*path).origin, way);
    if HAS_PIECES && lots.z < piece_opacity(*path) {
        hit = nearer_piece((*path).origin, way, hit, false);
    }
    if HAS_EMITTERS && ((*path).flags & (TURNED_BACK | BENT)) != 0u {
        let start = to_camera((*path).origin) - way * (*path).travelled;
        (*path).light += (*path).weight * emitters_met(start, way, (*path).travelled + vec2f(0.0, hit.distance), (*path).density, blur_of(*path));
    }
    if hit.triangle == NOTHING {
        (*path).light += from_sky;
        return false;
    }

    (*path).travelled += hit.distance;
    (*path).width += hit.distance * CONE_SPREAD * lobe.alpha;
    (*path).weight *= unabsorbed((*path).media, hit.distance);
    var surface = surface_at(hit, (*path).origin, way, (*path).width, false, 0.0, lots.xy);
    if HAS_FLOOR && hit.triangle == FLOOR {
        surface = floor_surface((*path).origin, way, hit.distance);
    }
    if is_piece(hit) {
        surface = piece_surface(hit, (*path).origin, way);
    }
    if HAS_LAMPS {
        let by_beam = lamp_density(surface.lamp_density, (*path).travelled, dot(way, surface.face));
        let weight = select(1.0, power_weight((*path).density, by_beam), (*path).density > 0.0);
        (*path).light += (*path).weight * surface.host.emission * (surface.host.opacity * weight * (*path).indirect);
    }
    let is_scattered = scatter(path, surface, way, choices.y);
    (*path).bounces++;
    let safe = min(SAFE_WEIGHT * f32((*path).bounces), GREATEST_WEIGHT);
    let is_spared = (*path).lobe.kind == STRAIGHT || ((*path).lobe.kind > GLOSS && (is_first || ((*path).flags & DIFFUSED) == 0u));
    let survival = select(min(sqrt(largest((*path).weight) / safe), 1.0), 1.0, is_spared);
    (*path).weight /= survival;
    return is_scattered && draw_pair(sequence, purpose + 5u).x < survival && (*path).bounces < MOST_BOUNCES;
}

// Each dispatch takes a path on until its bounces have doubled. So the few long ones neither hold up the rest nor need many.
@compute @workgroup_size(TRACE_GROUP)
fn bounce(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= given.count {
        return;
    }
    let slot = given.slots[id.x];
    let is_matt = slot % 2u == 0u;
    let first_sum = SUMS * (trace.first_pixel + slot / 2u);
    let sequence = sequence_at(slot / 2u);
    var path = paths[slot];
    let is_corrected = is_matt && path.bounces == 0u && in_air(path.media);
    var open = vec3f();
    var goes_on = true;
    loop {
        goes_on = advance(&path, sequence, PURPOSES * (2u * path.bounces + slot % 2u + 1u), &open);
        if !goes_on || (path.bounces & (path.bounces - 1u)) == 0u {
            break;
        }
    }
    if is_corrected && is_finite(open) {
        path.open = dot(open, LUMINANCE);
        sums[first_sum + CORRECTION_SUM] -= vec4f(open, 0.0);
    }
    if goes_on {
        paths[slot] = path;
        pass_on(slot);
    } else if is_finite(path.light) {
        let light = path.light * min(max(ice.brightest / ice.grade.g, 2.0 * path.open) / max(dot(path.light, LUMINANCE), DARKNESS), 1.0);
        let brightness = dot(light, LUMINANCE);
        sums[first_sum + select(GLOSS_SUM, MATT_SUM, is_matt)] += vec4f(light, brightness * brightness / path.worth);
        if is_matt {
            sums[first_sum + CORRECTION_SUM].w += (brightness - path.open) * (brightness - path.open) / path.worth;
        }
    }
}
