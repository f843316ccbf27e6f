// The demos' own geometry: flat-shaded faces, see-through faces, and lines of a fixed width on screen.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
    // For a face, its point in the camera's frame. For a line, pixels from its middle and its half-width.
    @location(1) place: vec3f,
}

fn ink(colour: vec4f) -> vec4f {
    return vec4f(to_linear(colour.rgb), colour.a);
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) colour: vec4f) -> Corner {
    let point = to_camera(position);
    // A see-through face often lies on a solid one, so it is drawn a little nearer than it is.
    let lift = select(0.0, 1.5 * pixel_size(point), colour.a < 1.0);
    return Corner(frame.projection * vec4f(point + toward_eye(point) * lift, 1.0), ink(colour), point);
}

@fragment
fn lit(in: Corner) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(in.place), dpdx(in.place)));
    let key = saturate(dot(normal, normalize(vec3f(-0.45, 0.75, 0.5))));
    return vec4f(in.colour.rgb * (0.2 + 0.16 * normal.z + 0.55 * key), 1.0);
}

@fragment
fn see_through(in: Corner) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, 1.0) * in.colour.a;
}

@vertex
fn wire_vertex(@builtin(vertex_index) index: u32, @location(0) start: vec3f, @location(1) end: vec3f, @location(2) colour: vec4f, @location(3) width: f32) -> Corner {
    var ends = array(to_camera(start), to_camera(end));
    let limit = -1.01 * frame.near;
    if max(ends[0].z, ends[1].z) > limit {
        ends[u32(ends[1].z > limit)] = mix(ends[0], ends[1], saturate((limit - ends[0].z) / (ends[1].z - ends[0].z)));
    }
    let half_width = 0.5 * width * frame.point;
    let a = on_screen(ends[0], (2.0 + 2.0 * half_width) * pixel_size(ends[0]));
    let b = on_screen(ends[1], (2.0 + 2.0 * half_width) * pixel_size(ends[1]));
    let along = direction_or(b.xy - a.xy, vec2f(1.0, 0.0));
    let corner = (0x312210u >> (4u * index)) & 3u;
    let across = select(-1.0, 1.0, corner > 1u) * (half_width + 0.5) * f32(max(ends[0].z, ends[1].z) <= -frame.near);
    let centre = select(a - vec3f(along * half_width, 0.0), b + vec3f(along * half_width, 0.0), (corner & 1u) == 1u);
    let position = centre.xy + vec2f(-along.y, along.x) * across;
    return Corner(vec4f(position * 2.0 / frame.size, centre.z, 1.0), ink(colour), vec3f(across, half_width, 0.0));
}

@fragment
fn wire(in: Corner) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, 1.0) * (in.colour.a * saturate(in.place.y + 0.5 - abs(in.place.x)));
}
