// Hoar: each needle becomes a tuft of short, feathery blades, which stand off the surface and catch light from behind.

@group(1) @binding(1) var<storage, read> tapers: array<Taper>;
@group(1) @binding(2) var<storage, read> visible: array<u32>;
@group(1) @binding(4) var<storage, read> strains: array<Strain>;

// A blade's length as a share of its needle's, and its half-width as a share of its own length.
const LENGTHS: vec2f = vec2f(0.22, 0.6);
const SLENDERNESS: f32 = 0.17;
// The share of the timeline over which it grows.
const SPROUTING: f32 = 0.12;

struct Feather {
    @builtin(position) clip: vec4f,
    // From its foot to its tip, and from -1 to 1 across it.
    @location(0) place: vec2f,
    // The light from each half of it. The last numbers are how much of its barbs can be seen, and its lot.
    @location(1) left: vec4f,
    @location(2) right: vec4f,
}

// From a direction at rest to the camera's frame.
fn carried(index: u32, direction: vec3f) -> vec3f {
    if IS_POSED {
        return turn(rotate(unpack_rotation(strains[index % CHUNK].turn), direction));
    }
    return turn(direction);
}

@vertex
fn hoar_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) copy: u32) -> Feather {
    let index = visible[corner >> 2u];
    let segment = segments[index % CHUNK];
    let lots = random(index * 16u + copy * 2u) - 0.5;
    let more = random(index * 16u + copy * 2u + 1u) - 0.5;
    let normal = turn(unpack_direction(segment.normal));
    let needle = turn(offset_of(segment));
    let way = normalize(needle + 1.3 * carried(index, lots.xyz));
    let grown = smoothstep(0.0, SPROUTING, age_of(segment, index) + SPROUTING * smoothstep(0.85, 1.0, frame.playhead));
    let fate = tapers[index % CHUNK];
    let length = length_of(segment) * mix(LENGTHS.x, LENGTHS.y, (lots.w + 0.5) * (lots.w + 0.5)) * grown * sqrt(thickness_of(fate)) * left_of(fate) * (1.0 - 0.5 * wetness_of(fate));
    let scatter = carried(index, more.xyz);
    let foot = to_camera(start_of(segment)) + (scatter - normal * dot(scatter, normal)) * 1.6 * frame.step;

    // It is turned mostly toward the eye, so that none is a mere line.
    let eye = toward_eye(foot);
    let across = normalize(cross(way, eye + 0.9 * scatter.yzx));
    let face = cross(across, way);
    let half_width = SLENDERNESS * length * frame.thickness;
    let finest = footprint_at(foot) * frame.step;
    // Blades too fine to see are thinned out, and those that are left are as much wider.
    let kept = saturate(half_width / (0.6 * finest));
    let width = half_width / max(kept, 1e-3) * saturate((kept - (more.w + 0.5)) * 8.0 + kept);
    let place = vec2f(f32(corner & 1u), f32(corner & 2u) - 1.0);
    let point = foot + way * (length * place.x) + across * (width * place.y);

    // Deep in the fur little light comes from behind; at the outline it all does.
    let outline = 1.0 - saturate(dot(normal, eye));
    let backlit = (0.16 + 0.6 * outline * outline) * (0.35 + 0.65 * place.x);
    let behind = sky(-eye + 0.7 * scatter, HALO_LEVEL - 0.8);
    let tint = ice_tint() * (1.0 + 0.4 * more.x);
    let flash = sky(reflect(-eye, normalize(face + 2.0 * scatter.zxy)), FLASH_LEVEL) * min(0.3 * frame.glints, 0.9) * f32(lots.x * more.y > 0.14);
    let left = mix(irradiance(normalize(normal + 0.5 * face - 0.6 * across)), behind, backlit) * tint + flash;
    let right = mix(irradiance(normalize(normal + 0.5 * face + 0.6 * across)), behind, backlit) * tint;
    let barbs = resolved(0.16 * length, finest);
    return Feather(frame.projection * vec4f(point, 1.0), place, vec4f(min(left, vec3f(60.0)), barbs), vec4f(right, lots.y));
}

@fragment
fn hoar_fragment(in: Feather) -> @location(0) vec4f {
    let along = in.place.x;
    let out = abs(in.place.y);
    let barb = fract((along - 0.22 * out) * 6.0 + in.right.w * 7.0 + 0.25 * sign(in.place.y));
    let outline = min(0.45 + 1.6 * along, 1.75 * (1.0 - along)) * mix(0.72, 0.42 + 0.58 * barb, in.left.w);
    if out > outline {
        discard;
    }
    let light = select(in.right.rgb, in.left.rgb, in.place.y < 0.0);
    return vec4f(light * (0.55 + 0.7 * along) * (1.0 + 0.3 * in.left.w * (barb - 0.5)), 1.0);
}
