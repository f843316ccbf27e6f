// Each plain needle of a fern becomes a tuft of short, feathery blades, which stand off the surface and catch light from behind.

#import lib/sky
#import raster/ice/gbuffer
#import raster/quads

// The seeds that a needle has for its tuft, two a blade.
const SEEDS_A_NEEDLE: u32 = 16u;
// A blade's length as a share of its needle's, and its half-width as a share of its own length.
const LENGTHS = vec2f(0.22, 0.6);
const SLENDERNESS: f32 = 0.17;
// The share of its length that it loses when wet.
const WET_SHORTENING: f32 = 0.5;
// The share of the timeline over which it grows, and the playheads over which all finish.
const SPROUTING: f32 = 0.12;
const LAST_SPROUTING = vec2f(0.85, 1.0);
// What its lots do to its direction, to its foot in steps, and to its turn from the eye.
const SPLAY: f32 = 1.3;
const FOOT_SCATTER: f32 = 1.6;
const TWIST: f32 = 0.9;
// In footprints: blades of less half-width are thinned out. Each fades this many times faster than they do as a whole.
const FINEST_BLADE: f32 = 0.6;
const THINNING_RATE: f32 = 8.0;

// The share of its light that comes from behind: deep in the fur, and how much more at the outline. Its foot has less.
const FUR_BACKLIGHT: f32 = 0.16;
const OUTLINE_BACKLIGHT: f32 = 0.6;
const FOOT_BACKLIGHT: f32 = 0.35;
// What its lots do to the way of that light, and to its brightness.
const BACKLIGHT_SCATTER: f32 = 0.7;
const BRIGHTNESS_SPREAD: f32 = 0.4;
// How far each half's normal leans from the surface's: to its face, and to its own side.
const FACE_LEAN: f32 = 0.5;
const SIDE_LEAN: f32 = 0.6;
// It is a mirror if the product of two lots is over this. Then what its lots tilt it by, and the share that it mirrors.
const MIRROR_LOT: f32 = 0.14;
const MIRROR_TILT: f32 = 2.0;
const MIRROR_SHINE: f32 = 0.3;
// Its brightness at the foot, and what it gains to the tip.
const FOOT_LIGHT: f32 = 0.55;
const TIP_LIGHT_GAIN: f32 = 0.7;

// Its outline: the width at the foot, how fast it widens, and how fast it narrows to the tip.
const FOOT_WIDTH: f32 = 0.45;
const WIDENING: f32 = 1.6;
const NARROWING: f32 = 1.75;
// Barbs: how many, their size as a share of the length, their lean, what the lot shifts them by, and each side's shift.
const BARBS: f32 = 6.0;
const BARB_SIZE: f32 = 0.16;
const BARB_LEAN: f32 = 0.22;
const BARB_SHIFT: f32 = 7.0;
const BARB_STAGGER: f32 = 0.25;
// The share of the width that is left between two barbs, and on the whole. Then how much brighter a barb's tip is.
const NOTCH_WIDTH: f32 = 0.42;
const MEAN_WIDTH: f32 = 0.72;
const BARB_CONTRAST: f32 = 0.3;

struct Feather {
    @builtin(position) clip: vec4f,
    // From its foot to its tip, and from -1 to 1 across it.
    @location(0) place: vec2f,
    // The light from each half of it. The last numbers are how much of its barbs can be seen, and its lot.
    @location(1) left: vec4f,
    @location(2) right: vec4f,
    // Of the surface under it; and its own depth.
    @location(3) normal: vec4f,
    @location(4) birth: f32,
}

// From a direction at rest to the camera's frame.
fn ridden(index: u32, direction: vec3f) -> vec3f {
    if IS_POSED {
        return turn(rotate(unpack_rotation(strains[index % CHUNK].turn), direction));
    }
    return turn(direction);
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) copy: u32) -> Feather {
    let index = visible[corner >> 2u];
    let segment = segments[index % CHUNK];
    let lots = random(index * SEEDS_A_NEEDLE + copy * 2u) - 0.5;
    let more = random(index * SEEDS_A_NEEDLE + copy * 2u + 1u) - 0.5;
    let normal = turn(unpack_direction(segment.normal));
    let needle = turn(offset_of(segment));
    let way = normalize(needle + SPLAY * ridden(index, lots.xyz));
    let grown = smoothstep(0.0, SPROUTING, age_of(segment, index) + SPROUTING * ramp(LAST_SPROUTING, frame.playhead));
    let fate = tapers[index % CHUNK];
    let full_length = length_of(segment) * mix(LENGTHS.x, LENGTHS.y, (lots.w + 0.5) * (lots.w + 0.5));
    let length = full_length * grown * sqrt(thickness_of(fate)) * left_of(fate) * (1.0 - WET_SHORTENING * wetness_of(fate));
    let scatter = ridden(index, more.xyz);
    let foot = to_camera(start_of(segment)) + along_surface(scatter, normal) * FOOT_SCATTER * frame.step;

    // It is turned mostly toward the eye, so that none is a mere line.
    let eye = toward_eye(foot);
    let across = normalize(cross(way, eye + TWIST * scatter.yzx));
    let face = cross(across, way);
    let half_width = SLENDERNESS * length * frame.thickness;
    let finest = footprint_at(foot) * frame.step;
    // Blades too fine to see are thinned out, and those that are left are as much wider.
    let kept = saturate(half_width / (FINEST_BLADE * finest));
    let width = half_width / max(kept, SMALL) * saturate((kept - (more.w + 0.5)) * THINNING_RATE + kept);
    let place = vec2f(f32(corner & 1u), f32(corner & 2u) - 1.0);
    let point = foot + way * (length * place.x) + across * (width * place.y);

    light_at_point(foot);
    let outline = 1.0 - saturate(dot(normal, eye));
    let backlit = (FUR_BACKLIGHT + OUTLINE_BACKLIGHT * outline * outline) * mix(FOOT_BACKLIGHT, 1.0, place.x);
    let behind = sky(-eye + BACKLIGHT_SCATTER * scatter, HALO_LEVEL - FORWARD_SHARPENING);
    let tint = ice_tint() * (1.0 + BRIGHTNESS_SPREAD * more.x);
    let mirror = normalize(face + MIRROR_TILT * scatter.zxy);
    let flash = sky(reflect(-eye, mirror), FLASH_LEVEL) * min(MIRROR_SHINE * frame.glints, MOST_SHINE) * f32(lots.x * more.y > MIRROR_LOT);
    let left = mix(irradiance(normalize(normal + FACE_LEAN * face - SIDE_LEAN * across)), behind, backlit) * tint + flash;
    let right = mix(irradiance(normalize(normal + FACE_LEAN * face + SIDE_LEAN * across)), behind, backlit) * tint;
    let barbs = resolved(BARB_SIZE * length, finest);
    return Feather(frame.projection * vec4f(point, 1.0), place, vec4f(min(left, vec3f(ice.brightest)), barbs), vec4f(right, lots.y), vec4f(normal, -point.z), frame.playhead - age_of(segment, index));
}

// Discards what is outside its outline.
fn light_of(in: Feather) -> vec3f {
    let along = in.place.x;
    let out = abs(in.place.y);
    let barb = fract((along - BARB_LEAN * out) * BARBS + in.right.w * BARB_SHIFT + BARB_STAGGER * sign(in.place.y));
    let outline = min(FOOT_WIDTH + WIDENING * along, NARROWING * (1.0 - along)) * mix(MEAN_WIDTH, mix(NOTCH_WIDTH, 1.0, barb), in.left.w);
    if out > outline {
        discard;
    }
    let light = select(in.right.rgb, in.left.rgb, in.place.y < 0.0);
    return light * (FOOT_LIGHT + TIP_LIGHT_GAIN * along) * (1.0 + BARB_CONTRAST * in.left.w * (barb - 0.5));
}

@fragment
fn fragment(in: Feather) -> @location(0) vec4f {
    return vec4f(stored(light_of(in)), 1.0);
}

// In place of the model's depth and host, as `trace/sight.wgsl` reads them. A depth below 0 says that it stands off the surface.
struct TracedNeedle {
    @location(0) depth: vec2u,
    @location(1) light: vec4u,
}

@fragment
fn for_tracing(in: Feather) -> TracedNeedle {
    return TracedNeedle(pack_depth(-in.normal.w, in.birth), vec4u(bitcast<vec3u>(light_of(in)), pack_normal(in.normal.xyz) | (NEEDLE << 24u)));
}
