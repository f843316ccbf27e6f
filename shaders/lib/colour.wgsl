// Between linear light and sRGB, by IEC 61966-2-1.

const SRGB_GAMMA: f32 = 2.4;
const SRGB_OFFSET: f32 = 0.055;
const SRGB_SCALE: f32 = 1.055;
// The straight part near black: its slope, and where it ends in light and in sRGB.
const SRGB_TOE_SLOPE: f32 = 12.92;
const LINEAR_TOE: f32 = 0.0031308;
const SRGB_TOE: f32 = 0.04045;
// The share that each channel has of the brightness.
const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

fn to_srgb(colour: vec3f) -> vec3f {
    let curved = SRGB_SCALE * pow(colour, vec3f(1.0 / SRGB_GAMMA)) - SRGB_OFFSET;
    return select(curved, colour * SRGB_TOE_SLOPE, colour <= vec3f(LINEAR_TOE));
}

fn to_linear(colour: vec3f) -> vec3f {
    let curved = pow((colour + SRGB_OFFSET) / SRGB_SCALE, vec3f(SRGB_GAMMA));
    return select(curved, colour / SRGB_TOE_SLOPE, colour <= vec3f(SRGB_TOE));
}
