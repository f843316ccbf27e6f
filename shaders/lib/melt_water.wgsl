// What melting leaves beside beads: drops that run down in tracks, and a mist. A bake has neither.

#import lib/thaw

// In model radii: how far apart tracks can be, and the fall in which each may have one run.
const LANE_SPACING: f32 = 0.055;
const RUN_FALL: f32 = 0.75;
// How many radians a track turns through in a radius, and how far that takes it aside, in lanes.
const MEANDER_RATE: f32 = 11.0;
const MEANDER: f32 = 0.3;
// The share of the places that have a run, at a `melt_runs` of 1.
const RUN_CHANCE: f32 = 0.75;
// Of `melt`: how long before the ice's death the first drop sets off, how much later the last does, and how long each takes.
const RUN_LEAD: f32 = 0.22;
const RUN_DELAY: f32 = 0.25;
const RUN_TIME: f32 = 0.16;
// In lanes: the radius of a drop at the head of a run, and how much longer it is behind than that.
const HEAD_RADIUS: f32 = 0.27;
const HEAD_TAIL: f32 = 2.6;
// The half-width of the water that it leaves, and of the way that it clears, as shares of that radius.
const TRAIL_WIDTH: f32 = 0.5;
const CLEARED_WIDTH: f32 = 1.15;
// The sines of the slope over which water begins to run.
const RUNNING_SLOPES = vec2f(0.3, 0.6);
// Of `melt`: when the last water dries.
const LAST_DRYING = vec2f(0.88, 1.0);

struct Run {
    water: Bead,
    // The share of the frost and the mist that it has washed away.
    cleared: f32,
}

// `death` is that of the ice about it, and `wetness` how much water that has given, from 0 to 1.
fn run_at(rest: Rest, normal: vec3f, footprint: f32, death: f32, wetness: f32) -> Run {
    let lane_width = LANE_SPACING * own().radius;
    let fall = dot(rest.local, own().down);
    let place = rest.local * (MEANDER_RATE / own().radius);
    let aside = MEANDER * lane_width * vec3f(swell(place), swell(place.yzx), swell(place.zxy));
    let lane = grain_at(along_surface(rest.local + aside, own().down), lane_width / own().step);
    let falls = fall / (RUN_FALL * own().radius) + lane.lots.x;
    let lots = random(bitcast<u32>(i32(floor(falls))) * 0x9e3779b9u + pack4x8unorm(lane.lots + 0.5));

    let down = along_surface(carried(rest, own_turn(own().down)), normal);
    let along = down / max(length(down), SMALL);
    let across = cross(normal, along);
    let gone = saturate((own().melt - max(death - RUN_LEAD, 0.0) - RUN_DELAY * lots.x) / RUN_TIME);
    let size = HEAD_RADIUS * mix(0.5, 1.0, lots.y) * sqrt(saturate(4.0 * gone) * wetness) * ramp(RUNNING_SLOPES, length(down));
    let radius = size * f32(lots.z < RUN_CHANCE * ice.melt_runs);

    // In lanes, from the middle of the head.
    let lanes_a_fall = RUN_FALL / LANE_SPACING;
    let head = gone * gone * mix(0.5, 1.0, lots.w) * (lanes_a_fall - 1.0) + 0.5;
    let out = vec2f(dot(carried(rest, lane.offset), across), fract(falls) * lanes_a_fall - head);
    let in_head = vec2f(out.x, select(out.y, out.y / HEAD_TAIL, out.y < 0.0));
    let behind = f32(out.y < 0.0) * saturate(fract(falls) * lanes_a_fall);
    let rim = BEAD_BLUR + 0.5 * footprint * own().step / lane_width;
    let wet = radius * (1.0 - ramp(LAST_DRYING, own().melt));
    let trail = TRAIL_WIDTH * wet * behind;
    let is_head = wet - length(in_head) > trail - abs(out.x);
    let half_width = select(trail, wet, is_head);
    let from_middle = select(vec2f(out.x, 0.0), in_head, is_head);
    let cover = smoothstep(-rim, rim, half_width - length(from_middle)) * saturate(half_width / rim);
    let slope = (across * from_middle.x + along * from_middle.y) / max(half_width, rim) * BEAD_STEEPNESS;
    let cleared = smoothstep(-rim, rim, CLEARED_WIDTH * radius * behind - abs(out.x)) * saturate(radius * behind / rim);
    return Run(Bead(cover, slope), max(cleared, cover));
}
