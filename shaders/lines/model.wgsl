// The model under the frost: a dark surface in a studio of soft boxes.

// By `Material` in src/scene/look.rs.
const METAL: u32 = 2u;
const GLAZE: u32 = 3u;
const OWN_COLOURS: u32 = 4u;

@group(1) @binding(0) var map_sampler: sampler;
// Its alpha is the arrival time.
@group(1) @binding(1) var map: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
    @location(3) uv: vec2f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: u32, @location(2) colour: vec4f, @location(3) uv: vec2f) -> Corner {
    let point = to_camera(position);
    // Faces without a colour of their own are a dark grey.
    let own = mix(vec3f(0.18), to_linear(colour.rgb), colour.a);
    return Corner(frame.projection * vec4f(point, 1.0), point, turn(unpack_direction(normal)), own, vec2f(uv.x, 1.0 - uv.y));
}

// A tall soft box, seen along `ray`. Its edges soften with `blur`.
fn soft_box(ray: vec3f, light: Light, half_size: vec2f, blur: f32) -> vec3f {
    let forward = light.direction.xyz;
    let across = normalize(cross(vec3f(0.0, 1.0, 0.0), forward));
    let at = vec2f(dot(ray, across), dot(ray, cross(forward, across))) / max(dot(ray, forward), 0.01);
    let inside = 1.0 - smoothstep(half_size * 0.6 - blur, half_size + blur, abs(at));
    let spread = half_size / (half_size + 0.4 * blur);
    return light.colour.rgb * (inside.x * inside.y * spread.x * spread.y * smoothstep(0.0, 0.2, dot(ray, forward)));
}

fn studio(ray: vec3f, blur: f32) -> vec3f {
    let dome = frame.sky.rgb * (0.25 + 1.6 * smoothstep(-0.4, 1.0, ray.y));
    return dome + 3.2 * soft_box(ray, frame.key, vec2f(0.2, 0.36), blur) + 3.5 * soft_box(ray, frame.rim, vec2f(0.3, 1.2), blur);
}

@fragment
fn fragment(in: Corner, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = normalize(in.normal) * select(-1.0, 1.0, is_front);
    let eye = toward_eye(in.point);
    let facing = saturate(dot(normal, eye));
    let mirror = reflect(-eye, normal);
    // Where the normal changes fast from pixel to pixel, a sharp reflection would flicker.
    let blur = 0.05 + 2.0 * length(fwidth(normal));
    let grazing = pow(1.0 - facing, 5.0);
    let key = saturate(dot(normal, frame.key.direction.xyz) * 0.8 + 0.2);
    let rim = saturate(dot(normal, frame.rim.direction.xyz));
    let light = frame.key.colour.rgb * key * key + 0.5 * frame.rim.colour.rgb * rim + frame.sky.rgb * (0.7 + 0.4 * normal.y);
    let tint = frame.surface_colour.rgb;

    var colour: vec3f;
    if frame.material == METAL {
        let steel = mix(vec3f(0.36), tint, 0.4);
        colour = studio(mirror, blur + 0.22) * mix(steel, vec3f(0.6), grazing) + 0.06 * steel * light;
    } else if frame.material >= GLAZE {
        let paint = select(tint, in.colour, frame.material == OWN_COLOURS);
        colour = 0.3 * paint / (1.0 + 1.5 * paint) * light + studio(mirror, blur + 0.3) * (0.025 + 0.3 * grazing);
    } else {
        // Light that enters the glass gathers on the side away from the lamp.
        let gathered = pow(saturate(dot(normal, normalize(vec3f(-frame.key.direction.xy, 0.35)))), 4.0);
        let inner = 0.085 * light + 0.05 * gathered * frame.key.colour.rgb + 0.3 * frame.backlit * facing * facing * frame.rim.colour.rgb;
        colour = tint * inner + studio(mirror, blur) * mix(0.016 + 0.07 * tint, vec3f(0.45), grazing);
    }
    if frame.map > 0u {
        let baked = textureSample(map, map_sampler, in.uv);
        let revealed = colour + sqrt(baked.rgb) * baked.rgb * (0.25 + light) * smoothstep(-0.01, 0.0, frame.playhead - baked.a);
        colour = select(baked.rgb * (0.55 + 0.25 * facing), revealed, frame.map == 1u);
    }
    return vec4f(colour, 1.0);
}
