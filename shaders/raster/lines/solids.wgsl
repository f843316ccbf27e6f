// The demos' own geometry: flat-shaded faces, see-through faces, and lines of a fixed width on screen.

#import lib/colour
#import lib/frame
#import lib/maths

// In pixels: how much nearer than they are see-through faces and lines are drawn, since they often lie on a solid face.
const FACE_LIFT: f32 = 1.5;
const WIRE_LIFT: f32 = 2.0;
// Toward the lamp. Then the light from all round, from the eye and from the lamp.
const LAMP = vec3f(-0.45, 0.75, 0.5);
const AMBIENT: f32 = 0.2;
const HEADLIGHT: f32 = 0.16;
const LAMPLIGHT: f32 = 0.55;
// Lines are cut off at this many times the distance of the near plane.
const NEAR_MARGIN: f32 = 1.01;
// The corner of a quad for each vertex of its two triangles, four bits each.
const QUAD_CORNERS: u32 = 0x312210u;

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
    let lift = select(0.0, FACE_LIFT * pixel_size(point), colour.a < 1.0);
    return Corner(frame.projection * vec4f(point + toward_eye(point) * lift, 1.0), ink(colour), point);
}

@fragment
fn lit(in: Corner) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(in.place), dpdx(in.place)));
    let key = saturate(dot(normal, normalize(LAMP)));
    return vec4f(in.colour.rgb * (AMBIENT + HEADLIGHT * normal.z + LAMPLIGHT * key), 1.0);
}

@fragment
fn see_through(in: Corner) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, 1.0) * in.colour.a;
}

@vertex
fn wire_vertex(@builtin(vertex_index) index: u32, @location(0) start: vec3f, @location(1) end: vec3f, @location(2) colour: vec4f, @location(3) width: f32) -> Corner {
    var ends = array(to_camera(start), to_camera(end));
    let limit = -NEAR_MARGIN * frame.near;
    if max(ends[0].z, ends[1].z) > limit {
        ends[u32(ends[1].z > limit)] = mix(ends[0], ends[1], saturate((limit - ends[0].z) / (ends[1].z - ends[0].z)));
    }
    let half_width = 0.5 * width * frame.point;
    let a = on_screen(ends[0], (WIRE_LIFT + 2.0 * half_width) * pixel_size(ends[0]));
    let b = on_screen(ends[1], (WIRE_LIFT + 2.0 * half_width) * pixel_size(ends[1]));
    let along = direction_or(b.xy - a.xy, vec2f(1.0, 0.0));
    let corner = (QUAD_CORNERS >> (4u * index)) & 3u;
    let across = select(-1.0, 1.0, corner > 1u) * (half_width + 0.5) * f32(max(ends[0].z, ends[1].z) <= -frame.near);
    let centre = select(a - vec3f(along * half_width, 0.0), b + vec3f(along * half_width, 0.0), (corner & 1u) == 1u);
    let position = centre.xy + vec2f(-along.y, along.x) * across;
    return Corner(vec4f(position * 2.0 / frame.size, centre.z, 1.0), ink(colour), vec3f(across, half_width, 0.0));
}

@fragment
fn wire(in: Corner) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, 1.0) * (in.colour.a * saturate(in.place.y + 0.5 - abs(in.place.x)));
}
