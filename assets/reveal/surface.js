// The shaders of a glTF material with ice on it. The ice is frost.js's own GLSL, which sets the names of the variables that it changes.

// What a pass draws: the depth of the nearest glass, the light of what is behind that, or the picture.
const PASSES = { glass: 0, behind: 1, picture: 2 };

const VERTEX_SHADER = /* glsl */ `#version 300 es
uniform mat4 modelView, projection;
uniform int frostSet;
in vec3 POSITION, NORMAL, COLOR_0;
in vec4 TANGENT;
in vec2 TEXCOORD_0, TEXCOORD_1, TEXCOORD_2;
out vec3 vViewPosition, vNormal, vTint;
out vec4 vTangent, vUvs;
out vec2 vFrostUv;

void main() {
    vec4 position = modelView * vec4(POSITION, 1.0);
    // The scale is taken out first, so that a model in any unit keeps its precision.
    mat3 turn = mat3(modelView) / length(modelView[0].xyz);
    vViewPosition = -position.xyz;
    vNormal = normalize(transpose(inverse(turn)) * NORMAL);
    vTangent = vec4(turn * TANGENT.xyz, TANGENT.w * sign(determinant(turn)));
    vTint = COLOR_0;
    vUvs = vec4(TEXCOORD_0, TEXCOORD_1);
    vFrostUv = frostSet == 0 ? TEXCOORD_0 : frostSet == 1 ? TEXCOORD_1 : TEXCOORD_2;
    gl_Position = projection * position;
}
`;

const FRAGMENT_SHADER = /* glsl */ `#version 300 es
precision highp float;
#define varying in
#define texture2D texture
${FROST_COAT}
${STUDIO}
const float DIELECTRIC_REFLECTANCE = 0.04;
const float LEAST_ROUGHNESS = 0.05;
// How far a roughness of 1 blurs what is behind glass, in mip levels for each that the picture has.
const float GLASS_BLUR = 0.85;
// What is behind glass is dimmed, so that the frost in front stands out.
const float GLASS_SHADE = 0.65;
// A few steps of a 24-bit depth.
const float DEPTH_TOLERANCE = 3e-7;

// The set of UVs that a texture is in, or -1 where the material has none.
struct Placing { int set; mat3 transform; };
uniform Placing colourPlacing, finishPlacing, normalPlacing, occlusionPlacing, emissionPlacing, transmissionPlacing;
uniform sampler2D colourMap, finishMap, normalMap, occlusionMap, emissionMap, transmissionMap;
uniform vec4 colour;
uniform vec3 emission;
uniform float metallic, roughness, normalScale, occlusionStrength, transmission, alphaCutoff;
uniform bool isBlended, isFrosted;
uniform int pass;
uniform mat4 eyeToWorld;
uniform highp sampler2D glassDepth;
uniform sampler2D behindGlass;
in vec3 vViewPosition, vNormal, vTint;
in vec4 vTangent, vUvs;
// Multiplied by its alpha.
out vec4 pixel;

vec4 read(sampler2D map, Placing placing) {
    if (placing.set < 0) return vec4(1.0);
    return texture(map, (placing.transform * vec3(placing.set == 0 ? vUvs.xy : vUvs.zw, 1.0)).xy);
}

vec3 bumped(vec3 normal) {
    if (normalPlacing.set < 0) return normal;
    vec3 bump = read(normalMap, normalPlacing).xyz * 2.0 - 1.0;
    vec3 tangent = normalize(vTangent.xyz);
    return normalize(normalScale * (bump.x * tangent + bump.y * vTangent.w * cross(normal, tangent)) + bump.z * normal);
}

vec3 seenThroughGlass(float roughness) {
    vec2 size = vec2(textureSize(behindGlass, 0));
    return textureLod(behindGlass, gl_FragCoord.xy / size, GLASS_BLUR * roughness * log2(size.y)).rgb;
}

void main() {
    vec4 diffuseColor = colour * read(colourMap, colourPlacing) * vec4(vTint, 1.0);
    if (pass == ${PASSES.glass}) {
        if (diffuseColor.a < alphaCutoff) discard;
        pixel = vec4(0.0);
        return;
    }
    vec4 finish = read(finishMap, finishPlacing);
    float roughnessFactor = roughness * finish.g;
    float metalnessFactor = metallic * finish.b;
    float clearness = transmission * read(transmissionMap, transmissionPlacing).r;
    float openness = mix(1.0, read(occlusionMap, occlusionPlacing).r, occlusionStrength);
    vec3 totalEmissiveRadiance = emission * read(emissionMap, emissionPlacing).rgb;
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 nonPerturbedNormal = side * normalize(vNormal);
    vec3 normal = side * bumped(normalize(vNormal));
    if (isFrosted) {
        ${Object.values(FROST_STEPS).join("")}
        // White ice hides what is behind glass.
        clearness *= 1.0 - coat.white;
    }
    // A surface that curves within a pixel is drawn rougher, or its glints would flicker.
    roughnessFactor = min(max(roughnessFactor, LEAST_ROUGHNESS) + 0.5 * length(fwidth(nonPerturbedNormal)), 1.0);
    if (diffuseColor.a < alphaCutoff) discard;
    if (pass == ${PASSES.behind} && gl_FragCoord.z <= texelFetch(glassDepth, ivec2(gl_FragCoord.xy), 0).r + DEPTH_TOLERANCE) discard;

    normal = mat3(eyeToWorld) * normal;
    vec3 toEye = mat3(eyeToWorld) * normalize(vViewPosition);
    vec3 headOn = mix(vec3(DIELECTRIC_REFLECTANCE), diffuseColor.rgb, metalnessFactor);
    vec3 mirrored = mirroredShare(headOn, roughnessFactor, clamp(dot(normal, toEye), 0.0, 1.0));
    vec3 body = diffuseColor.rgb * (1.0 - metalnessFactor) * (1.0 - mirrored);
    vec3 light = totalEmissiveRadiance + sunGlint(normal, toEye, headOn, roughnessFactor);
    light += openness * mirrored * roomReflection(reflect(-toEye, normal), roughnessFactor);
    light += (1.0 - clearness) * body * (openness * roomDiffuse(normal) + SUN_IRRADIANCE / PI * max(dot(normal, TO_SUN), 0.0));

    vec3 passed = clearness * body;
    float alpha = isBlended ? diffuseColor.a : 1.0;
    if (pass == ${PASSES.behind}) {
        // Blending has one alpha for all colours, so further layers of glass dim what is behind them, but do not tint it.
        pixel = alpha * vec4(GLASS_SHADE * light, 1.0 - (passed.r + passed.g + passed.b) / 3.0);
    } else {
        pixel = alpha * vec4(toDisplay(light + passed * seenThroughGlass(roughnessFactor)), 1.0);
    }
}
`;
