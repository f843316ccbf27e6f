// The model under the lines: a dark surface in a studio.

#import lib/colour
#import lib/packing
#import raster/lines/studio
#import reveal/preview

// Of faces without a colour of their own.
const BARE_GREY: f32 = 0.18;
// The least blur of a reflection. Where the normal changes fast from pixel to pixel it gains more, or it would flicker.
const LEAST_BLUR: f32 = 0.05;
const CURVATURE_BLUR: f32 = 2.0;
// The share of the key light that wraps around to a face which is square to it, and the rim light's brightness.
const KEY_WRAP: f32 = 0.2;
const RIM_GAIN: f32 = 0.5;
// The sky's light on an upright face, and how much more on one that looks up.
const SKY_GAIN: f32 = 0.7;
const SKY_UP_GAIN: f32 = 0.4;

// Metal: its grey and the share of the tint in that, its blur, what it mirrors at a graze, and what it scatters.
const STEEL_GREY: f32 = 0.36;
const STEEL_TINT: f32 = 0.4;
const STEEL_BLUR: f32 = 0.22;
const STEEL_GRAZING: f32 = 0.6;
const STEEL_DIFFUSE: f32 = 0.06;
// Glaze: what it scatters, how much pale paint is held back, its blur, and what it mirrors head on and more at a graze.
const GLAZE_DIFFUSE: f32 = 0.3;
const GLAZE_DIMMING: f32 = 1.5;
const GLAZE_BLUR: f32 = 0.3;
const GLAZE_HEAD_ON: f32 = 0.025;
const GLAZE_GRAZING: f32 = 0.3;
// Glass: what it scatters and lets through from behind; and what it mirrors head on, more for its tint, and at a graze.
const GLASS_DIFFUSE: f32 = 0.085;
const GLASS_BACKLIGHT: f32 = 0.3;
const GLASS_HEAD_ON: f32 = 0.016;
const GLASS_TINTED: f32 = 0.07;
const GLASS_GRAZING: f32 = 0.45;
// Light that enters it gathers on the side away from the lamp: how far toward the eye, how sharply, and how brightly.
const CAUSTIC_LEAN: f32 = 0.35;
const CAUSTIC_SHARPNESS: f32 = 4.0;
const CAUSTIC_GAIN: f32 = 0.05;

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
    let own = mix(vec3f(BARE_GREY), to_linear(colour.rgb), colour.a);
    return Corner(frame.projection * vec4f(point, 1.0), point, turn(unpack_direction(normal)), own, vec2f(uv.x, 1.0 - uv.y));
}

@fragment
fn fragment(in: Corner, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = normalize(in.normal) * select(-1.0, 1.0, is_front);
    let eye = toward_eye(in.point);
    let facing = saturate(dot(normal, eye));
    let mirror = reflect(-eye, normal);
    let blur = LEAST_BLUR + CURVATURE_BLUR * length(fwidth(normal));
    let grazing = fresnel(facing);
    let key = saturate(dot(normal, frame.key.direction) * (1.0 - KEY_WRAP) + KEY_WRAP);
    let rim = saturate(dot(normal, frame.rim.direction));
    let light = frame.key.colour * key * key + RIM_GAIN * frame.rim.colour * rim + frame.sky * (SKY_GAIN + SKY_UP_GAIN * normal.y);
    let tint = frame.surface_colour;

    var colour: vec3f;
    if frame.material == METAL {
        let steel = mix(vec3f(STEEL_GREY), tint, STEEL_TINT);
        colour = studio(mirror, blur + STEEL_BLUR) * mix(steel, vec3f(STEEL_GRAZING), grazing) + STEEL_DIFFUSE * steel * light;
    } else if frame.material >= GLAZE {
        let paint = select(tint, in.colour, frame.material == OWN_COLOURS);
        let gloss = studio(mirror, blur + GLAZE_BLUR) * (GLAZE_HEAD_ON + GLAZE_GRAZING * grazing);
        colour = GLAZE_DIFFUSE * paint / (1.0 + GLAZE_DIMMING * paint) * light + gloss;
    } else {
        let gathered = pow(saturate(dot(normal, normalize(vec3f(-frame.key.direction.xy, CAUSTIC_LEAN)))), CAUSTIC_SHARPNESS);
        let from_behind = GLASS_BACKLIGHT * frame.backlit * facing * facing * frame.rim.colour;
        let inner = GLASS_DIFFUSE * light + CAUSTIC_GAIN * gathered * frame.key.colour + from_behind;
        colour = tint * inner + studio(mirror, blur) * mix(GLASS_HEAD_ON + GLASS_TINTED * tint, vec3f(GLASS_GRAZING), grazing);
    }
    if frame.map != NO_MAP {
        colour = with_map(colour, light, facing, in.uv);
    }
    return vec4f(colour, 1.0);
}
