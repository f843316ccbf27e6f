// A pixel's line of sight: through clear glass and off mirrors, until it is used up or sees the backdrop.
//
// It is not left to chance. At each surface on it, the lobes that it does not take are offered to the pixel's two paths,
// each of which keeps one to stand for all. So what is behind glass, or in a mirror, is as sharp as what is seen directly.

#import raster/ice/ice_light
#import trace/path

// A mirror carries the line on if it is smoother than this alpha, and keeps more than this share.
const MIRROR_ALPHA: f32 = 0.0064;
const LEAST_MIRRORED: f32 = 0.25;
// The share of the turn that ice gives it which is kept until it sees the world.
const DEFERRED_TURN: f32 = 0.96;
// A glossy path that matters less than this share of the matt one is traced only now and then.
const MINOR_GLOSS: f32 = 0.2;
// A line that would carry less leaves the rest to the glossy path: when it is sharp, and when ice has blurred it.
const FAINTEST_LINES = vec2f(0.02, 0.3);
// No channel of a lobe has less than this share of its brightest, so each tells what light there is.
const DARKEST_CHANNEL: f32 = 1e-3;
// As a share of the sky's mean: the least light that a side of the ice is taken to have.
const DIMMEST_SIDE: f32 = 0.03;
const MOST_INDIRECT: f32 = 3.0;
// A glint is tested for shadow if it is this many times brighter than a matt surface.
const BRIGHT_GLINT: f32 = 1.0;

// What is kept of the lobes that one path has been offered.
struct Reservoir {
    importance: f32,
    worth: f32,
    // From 0 to 1. Each offer uses it, and leaves it as evenly spread as it was.
    choice: f32,
}

struct Line {
    origin: vec3f,
    width: f32,
    way: vec3f,
    // How much ice has blurred what it sees, from 0 to 1.
    blur: f32,
    weight: vec3f,
    depth: f32,
    // What the facets of that ice add to its way when it looks at the world.
    turned: vec3f,
    media: Media,
    flags: u32,
    matt: Reservoir,
    gloss: Reservoir,
}

// What one dispatch has found, by the names of `trace/sums`.
struct Tally {
    direct: vec4f,
    open: vec3f,
    matt: vec3f,
    gloss: vec4f,
    shape: vec4f,
}

// A lobe that a path has kept.
struct Branch {
    origin: vec3f,
    lobe: Lobe,
    // For each unit of importance.
    weight: vec3f,
    media: Media,
    bulge: f32,
    indirect: f32,
    flags: u32,
    width: f32,
    is_new: bool,
}

@group(3) @binding(16) var<storage, read_write> lines: array<Line>;

var<private> sight_line: Line;
var<private> tally: Tally;
var<private> matt_branch: Branch;
var<private> gloss_branch: Branch;

fn start_line(pixel: u32, point: vec3f, way: vec3f) {
    let choices = draw_pair(sequence_at(pixel), 0u);
    let width = abs(pixel_size(point)) * ice.footprint;
    sight_line = Line(frame.eye + to_local(point), width, way, 0.0, vec3f(1.0), -point.z, vec3f(), Media(), 0u, Reservoir(0.0, 0.0, choices.x), Reservoir(0.0, 0.0, choices.y));
    tally.direct.a = f32(!IS_FROST_ONLY);
    light_at_point(point);
}

// Returns whether the new lobe takes the place of the one that was kept.
fn keeps_new(reservoir: ptr<function, Reservoir>, importance: f32, worth: f32) -> bool {
    (*reservoir).importance += importance;
    (*reservoir).worth += worth;
    let chance = select(0.0, importance / (*reservoir).importance, importance > 0.0);
    let is_kept = (*reservoir).choice < chance;
    (*reservoir).choice = min(select(((*reservoir).choice - chance) / (1.0 - chance), (*reservoir).choice / chance, is_kept), 1.0 - DARKNESS);
    return is_kept;
}

fn weighed(share: vec3f) -> vec3f {
    let weight = sight_line.weight * share;
    return max(weight, vec3f(DARKEST_CHANNEL * largest(weight)));
}

fn branch_at(surface: Surface, lobe: Lobe, side: f32, media: Media, weight: vec3f) -> Branch {
    let flags = sight_line.flags | select(0u, DIFFUSED, sight_line.blur > 0.5);
    return Branch(start_off(surface, side), lobe, weight, media, select(0.0, surface.bulge, side > 0.0), 1.0, flags, sight_line.width, true);
}

fn sky_part(open: vec3f, normal: vec3f) -> vec3f {
    if HAS_EMITTERS {
        return open_sky(normal);
    }
    return open;
}

// `open` is the `open_light` of the normal. `plain` is the share of any other light than the sky's.
fn offer_matt(surface: Surface, normal: vec3f, open: vec3f, side: f32, media: Media, share: vec3f, plain: vec3f) {
    let weight = weighed(share);
    let worth = dot(weight, LUMINANCE);
    let importance = worth * (dot(open + mean_light(), LUMINANCE) + DARKNESS);
    tally.open += select(vec3f(), weight * sky_part(open, normal), in_air(media));
    var reservoir = sight_line.matt;
    if keeps_new(&reservoir, importance, worth) {
        matt_branch = branch_at(surface, matt_lobe(normal), side, media, weight / importance);
        matt_branch.indirect = min(dot(plain, LUMINANCE) / dot(share, LUMINANCE), MOST_INDIRECT);
    }
    sight_line.matt = reservoir;
}

// `brightness` is a guess at what the lobe will see.
fn offer_gloss(surface: Surface, lobe: Lobe, side: f32, media: Media, share: vec3f, brightness: f32) {
    let weight = weighed(share);
    let worth = dot(weight, LUMINANCE);
    let importance = worth * (brightness + dot(mean_light(), LUMINANCE) + DARKNESS);
    tally.gloss += vec4f(weight, 0.0);
    tally.shape += worth * vec4f(surface.host.bumped, sight_line.depth);
    var reservoir = sight_line.gloss;
    if keeps_new(&reservoir, importance, worth) {
        gloss_branch = branch_at(surface, lobe, side, media, weight / importance);
    }
    sight_line.gloss = reservoir;
}

// For the denoiser: the colour that the matt lobes of a surface have together.
fn guide_matt(surface: Surface, share: vec3f) {
    let weight = weighed(share);
    tally.matt += weight;
    tally.shape += dot(weight, LUMINANCE) * vec4f(surface.host.bumped, sight_line.depth);
}

// The share that gives ice the `light` that it has under the open sky, with all of its relief. Shadows then dim that, as they
// would a matt surface of the `plain` share.
fn share_for(light: vec3f, plain: vec3f, open: vec3f) -> vec3f {
    let least = DIMMEST_SIDE * mean_light() + DARKNESS;
    return (held_down(light) + plain * least) / (open + least);
}

fn mirrored_brightness(lobe: Lobe) -> f32 {
    return dot(mirrored(reflect(lobe.view, lobe.normal), sqrt(lobe.alpha)), LUMINANCE);
}

// Offers the ice, with the `matt` share of the model under it. Returns the share of the model's light that the ice lets by.
fn offer_ice(surface: Surface, shares: Shares, tests_glints: bool) -> f32 {
    let host = surface.host;
    let coat = surface.coat;
    let normal = normalize(mix(shares.gloss_lobe.normal, host.normal, coat.cover));
    let open = open_light(normal);
    let of_model = select(shares.matt * coat.unshaded, vec3f(), IS_FROST_ONLY);
    if !HAS_FROST {
        offer_matt(surface, normal, open, 1.0, sight_line.media, of_model, of_model);
        guide_matt(surface, of_model);
        return 1.0;
    }
    let parts = ice_parts(host, sight_line.way, coat);
    var glint = parts.glint;
    if tests_glints && coat.cover > 0.0 && dot(glint - BRIGHT_GLINT * open, LUMINANCE) > 0.0 {
        // Glass may have a facet that looks through it.
        let side = select(1.0, sign(dot(parts.mirrored, surface.face)), clearness(host) > 0.0);
        let is_shaded = cast_ray(start_off(surface, side), parts.mirrored, FAR, true).triangle != NOTHING;
        glint = select(glint, min(glint, BRIGHT_GLINT * open), is_shaded);
    }
    let passed = mix(1.0, parts.passed, coat.cover);
    // At the outline of an opaque model, the light from behind has come round it and not through.
    let through = select(0.0, GLASS_BACKLIGHT * clearness(host) / parts.backlit, parts.backlit > 0.0);
    let back_share = parts.scattered * parts.backlit * through;
    let open_behind = open_light(-host.normal);
    let plain = coat.cover * (1.0 - parts.passed - back_share) * ice_tint();
    let plain_behind = coat.cover * back_share * ice_tint() * wall_tint(host);
    let light = coat.cover * (parts.front + parts.back * (1.0 - through) + glint);
    let light_behind = coat.cover * parts.back * through;
    offer_matt(surface, normal, open, 1.0, sight_line.media, share_for(light, plain, open) + passed * of_model, plain + passed * of_model);
    offer_matt(surface, -host.normal, open_behind, -1.0, shares.beyond, share_for(light_behind, plain_behind, open_behind), plain_behind);
    guide_matt(surface, share_for(light + light_behind, plain + plain_behind, mix(open, open_behind, parts.backlit * through)) + passed * of_model);
    if IS_FROST_ONLY {
        let straight = straight_through(host, coat, parts.passed);
        let aside = backdrop_beyond(to_camera(surface.point), sight_line.way + turned_by(coat), 1.0) * (parts.passed - straight);
        tally.direct += coat.cover * vec4f(sight_line.weight * aside, dot(sight_line.weight, LUMINANCE) * (1.0 - straight));
        return mix(1.0, straight, coat.cover);
    }
    return passed;
}

// Takes the line past a surface. Returns whether it goes on.
fn meet_surface(surface: Surface, lots: vec2f, tests_glints: bool) -> bool {
    let view = sight_line.way;
    let shares = shares_of(surface, view, sight_line.media);
    let passed = offer_ice(surface, shares, tests_glints);
    let shown = select(passed, 0.0, IS_FROST_ONLY);
    tally.direct += vec4f(sight_line.weight * surface.host.emission * surface.host.opacity * shown, 0.0);

    let gloss = shares.gloss * mix(1.0, surface.coat.unshaded, surface.host.metallic);
    let is_refracted = surface.host.roughness < CLEAR_ROUGHNESS && largest(shares.bent) > largest(shares.straight);
    let through = select(shares.straight, shares.bent, is_refracted);
    let is_mirrored = !IS_FROST_ONLY && shares.gloss_lobe.alpha < MIRROR_ALPHA && largest(gloss) > max(largest(through), LEAST_MIRRORED);
    let onward_weight = sight_line.weight * select(through, gloss, is_mirrored) * passed;
    // Only the line can make alpha.
    let goes_on = largest(onward_weight) > mix(FAINTEST_LINES.x, FAINTEST_LINES.y, sight_line.blur * f32(!IS_TRANSPARENT));
    offer_gloss(surface, shares.gloss_lobe, 1.0, sight_line.media, gloss * shown * f32(!goes_on || !is_mirrored), mirrored_brightness(shares.gloss_lobe));
    if HAS_CLEARCOAT {
        offer_gloss(surface, shares.clearcoat_lobe, 1.0, sight_line.media, vec3f(shares.clearcoat * shown), mirrored_brightness(shares.clearcoat_lobe));
    }
    var straight = shares.bent_lobe;
    straight.kind = STRAIGHT;
    straight.alpha = 0.0;
    if HAS_VOLUMES || HAS_THIN_WALLS {
        offer_gloss(surface, shares.bent_lobe, -1.0, shares.beyond, shares.bent * shown * f32(!goes_on || is_mirrored || !is_refracted), 0.0);
        offer_gloss(surface, straight, -1.0, shares.beyond, shares.straight * shown * f32(!goes_on || is_mirrored || is_refracted), 0.0);
    }

    var onward = straight;
    if is_mirrored {
        onward = shares.gloss_lobe;
    } else if is_refracted {
        onward = shares.bent_lobe;
    }
    // Each facet of ice looks at another part of the world, but at much the same far wall. None looks back out.
    let deferred = select(DEFERRED_TURN, 1.0, is_mirrored);
    let unturned = sample_lobe(onward, select(vec2f(), lots, onward.alpha > LEAST_ALPHA));
    let turned = normalize(unturned + (1.0 - deferred) * turned_by(surface.coat));
    sight_line.turned += deferred * turned_by(surface.coat) * f32(!is_mirrored);
    sight_line.way = select(unturned, turned, dot(turned, surface.face) < 0.0);
    sight_line.origin = start_off(surface, select(-1.0, 1.0, is_mirrored));
    sight_line.weight = onward_weight;
    sight_line.media = select(shares.beyond, sight_line.media, is_mirrored);
    sight_line.flags |= select(0u, TURNED_BACK, is_mirrored) | select(0u, BENT, is_refracted);
    sight_line.blur = max(sight_line.blur, blur_through(surface.host, surface.coat));
    return goes_on;
}

// Ends the line at the floor and what is beyond it. `backdrop` is what it would see without one.
fn meet_world(backdrop: vec3f) {
    if IS_FROST_ONLY {
        return;
    }
    let is_turned_back = (sight_line.flags & TURNED_BACK) != 0u;
    let weight = sight_line.weight;
    // Alpha has no colour, so only the grey part of the line is left clear. A tinted glass keeps the rest as its own light.
    let clear = select(0.0, min(weight.r, min(weight.g, weight.b)), IS_TRANSPARENT && !is_turned_back);
    var seen = weight - clear;
    let distance = distance_to_floor(sight_line.origin, sight_line.way);
    if HAS_FLOOR && distance < FAR {
        let ground = floor_surface(sight_line.origin, sight_line.way, distance);
        let shares = shares_of(ground, sight_line.way, Media());
        light_at_point(to_camera(ground.point));
        let open = open_light(ice.floor_normal);
        let cover = ground.host.opacity;
        // Over a plate or nothing, the floor is only what its shadow takes away.
        let is_plate = HAS_PLATE && !is_turned_back;
        let own = 1.0 - clear / max(weight, vec3f(DARKNESS));
        let matt = mix(vec3f(cover), select(shares.matt, cover * backdrop / (open + DARKNESS), is_plate), own);
        sight_line.depth += distance;
        offer_matt(ground, ice.floor_normal, open, 1.0, Media(), matt, matt);
        guide_matt(ground, matt);
        offer_gloss(ground, shares.gloss_lobe, 1.0, Media(), shares.gloss * own * f32(!is_plate), 0.0);
        tally.gloss.w += clear * cover;
        seen *= 1.0 - cover;
    }
    tally.direct += vec4f(seen * backdrop, -clear);
}

// `chance` is that it is traced, once its line has ended.
fn keep_branch(slot: u32, branch: Branch, reservoir: Reservoir, has_ended: bool, chance: f32) {
    let is_traced = has_ended && reservoir.importance > 0.0 && reservoir.choice < chance;
    if branch.is_new && (is_traced || !has_ended) {
        paths[slot] = Path(branch.origin, 0u, branch.lobe, branch.weight, branch.flags, vec3f(), 0.0, branch.media, branch.bulge, branch.indirect, 0.0, 0.0, 0.0, branch.width);
    }
    if is_traced {
        paths[slot].weight *= reservoir.importance / chance;
        paths[slot].worth = reservoir.worth;
        let place = atomicAdd(&branched.count, 1u);
        branched.slots[place] = slot;
        if place % TRACE_GROUP == 0u {
            atomicAdd(&branched.groups[0], 1u);
        }
    }
}

// Adds the tally to the pixel. A line that has ended hands its paths on to `trace/bounce`, and any other is itself handed on.
fn hand_on(pixel: u32, has_ended: bool) {
    let index = trace.first_pixel + pixel;
    if is_finite(tally.direct.rgb + tally.open + tally.matt + tally.gloss.rgb + tally.shape.xyz) {
        sums[SUMS * index + DIRECT_SUM] += tally.direct;
        sums[SUMS * index + CORRECTION_SUM] += vec4f(tally.open, 0.0);
        guides[GUIDES * index + MATT_GUIDE] += vec4f(tally.matt, dot(tally.open, LUMINANCE));
        guides[GUIDES * index + GLOSS_GUIDE] += tally.gloss;
        guides[GUIDES * index + SHAPE_GUIDE] += tally.shape;
    }
    keep_branch(2u * pixel, matt_branch, sight_line.matt, has_ended, 1.0);
    let gloss_chance = sight_line.gloss.importance / max(MINOR_GLOSS * sight_line.matt.importance, sight_line.gloss.importance);
    keep_branch(2u * pixel + 1u, gloss_branch, sight_line.gloss, has_ended, gloss_chance);
    if !has_ended {
        lines[pixel] = sight_line;
        pass_on(pixel);
    }
}
