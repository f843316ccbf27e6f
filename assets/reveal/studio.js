// The light, as GLSL: a room with bright and dark walls, round lamps, and a sun. Directions are unit vectors in the world, with Y up.

const STUDIO = /* glsl */ `
const float PI = 3.14159265;
const vec3 FLOOR = vec3(0.2, 0.205, 0.22);
const vec3 CEILING = vec3(0.46, 0.48, 0.51);
// The walls' brightness swings by these shares, three and seven times about the room, which gives metal something to mirror.
const vec2 WALL_CONTRASTS = vec2(0.7, 0.28);
const vec2 WALL_RATES = vec2(3.0, 7.0);
const vec2 WALL_PHASES = vec2(0.6, 1.5);
const vec3 TO_SUN = vec3(-2.0, 2.0, 1.0) / 3.0;
const float SUN_IRRADIANCE = 1.6;

// The radius is in radians.
struct Lamp { vec3 way; float radius; float radiance; };
const Lamp LAMPS[5] = Lamp[](
    Lamp(vec3(0.1, 1.0, 0.1), 0.2, 9.0),
    Lamp(vec3(0.05, 0.45, 1.0), 0.12, 22.0),
    Lamp(vec3(1.0, 0.45, 0.25), 0.13, 13.0),
    Lamp(vec3(0.35, 0.5, -1.0), 0.2, 9.0),
    Lamp(vec3(-1.0, 0.3, -0.45), 0.16, 11.0)
);

// What a white, matt surface sends back of the room's light.
vec3 roomDiffuse(vec3 normal) {
    vec3 light = mix(FLOOR, CEILING, 0.5 + 0.4 * normal.y);
    for (int index = 0; index < LAMPS.length(); index++) {
        Lamp lamp = LAMPS[index];
        light += lamp.radiance * lamp.radius * lamp.radius * max(dot(normal, normalize(lamp.way)), 0.0);
    }
    return light;
}

// The room as a rough mirror shows it. A lamp spreads and dims, so that it gives about as much light.
vec3 roomReflection(vec3 way, float roughness) {
    float blur = 2.0 * roughness * roughness;
    vec3 light = mix(FLOOR, CEILING, smoothstep(-0.4 - blur, 0.4 + blur, way.y));
    float bearing = way.xz == vec2(0.0) ? 0.0 : atan(way.x, way.z);
    vec2 walls = cos(WALL_RATES * bearing + WALL_PHASES) * exp(-0.5 * WALL_RATES * WALL_RATES * blur * blur);
    light *= 1.0 + dot(WALL_CONTRASTS, walls) * length(way.xz);
    for (int index = 0; index < LAMPS.length(); index++) {
        Lamp lamp = LAMPS[index];
        float spread = length(vec2(lamp.radius, blur));
        // A sharp disc in a mirror, and a bell with a wide skirt where it is blurred.
        float away = distance(way, normalize(lamp.way)) / spread;
        float disc = mix(1.0 - smoothstep(0.7, 1.3, away), pow(1.0 + away * away, -2.0), smoothstep(0.0, 0.7, blur / spread));
        light += lamp.radiance * disc * lamp.radius * lamp.radius / (spread * spread);
    }
    return light;
}

// The share of an even light that a surface mirrors. The fit is from Karis, "Physically Based Shading on Mobile".
vec3 mirroredShare(vec3 headOn, float roughness, float facing) {
    vec4 fit = vec4(1.0, 0.0425, 1.04, -0.04) + roughness * vec4(-1.0, -0.0275, -0.572, 0.022);
    float grazing = fit.x * min(fit.x * fit.x, exp2(-9.28 * facing)) + fit.y;
    return headOn * (fit.z - 1.04 * grazing) + fit.w + 1.04 * grazing;
}

// GGX, with Smith's masking and Schlick's Fresnel term, as in the glTF 2.0 specification's appendix B.
vec3 sunGlint(vec3 normal, vec3 toEye, vec3 headOn, float roughness) {
    vec3 halfway = normalize(toEye + TO_SUN);
    float lit = max(dot(normal, TO_SUN), 0.0);
    float facing = max(dot(normal, toEye), 0.001);
    float aligned = max(dot(normal, halfway), 0.0);
    float slopes = pow(roughness, 4.0);
    float lobe = max(mix(1.0, slopes, aligned * aligned), slopes);
    float masking = (lit + sqrt(mix(slopes, 1.0, lit * lit))) * (facing + sqrt(mix(slopes, 1.0, facing * facing)));
    vec3 fresnel = mix(headOn, vec3(1.0), pow(max(1.0 - dot(toEye, halfway), 0.0), 5.0));
    return SUN_IRRADIANCE * lit * fresnel * slopes / (PI * lobe * lobe * masking);
}

// The Khronos PBR Neutral curve, which keeps a material's colour until it nears white; and then sRGB.
vec3 toDisplay(vec3 light) {
    const float GLARE = 0.04;
    const float KNEE = 0.76;
    const float BLEACHING = 0.15;
    float least = min(min(light.r, min(light.g, light.b)), 2.0 * GLARE);
    light -= least - least * least / (4.0 * GLARE);
    float peak = max(light.r, max(light.g, light.b));
    if (peak > KNEE) {
        float shown = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
        light = shown * mix(vec3(1.0), light / peak, 1.0 / (1.0 + BLEACHING * (peak - shown)));
    }
    return mix(1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308)));
}
`;
