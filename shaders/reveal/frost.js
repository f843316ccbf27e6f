// Grows and melts a Frostwork bake on a three.js model.
//
//   const frost = addFrost(gltf.scene, maps, { texcoord, color });   // `texcoord` and `ice_color` are in bake.json
//   frost.growth.value = 0.5;
//   frost.melt.value = 0.2;
//
// `maps` has a texture for each of FROST_MAPS, from the PNG of that name. The model is the bake's model.glb.

export const FROST_MAPS = ["ice", "normal_gl", "arrival", "death", "veil", "beads"];

const FROST_COAT = /* glsl */ `
uniform sampler2D ${FROST_MAPS.map((name) => `frost_${name}`).join(", ")};
uniform float frostGrowth, frostMelt;
uniform vec3 frostColor;
varying vec2 vFrostUv;

// constants

struct Coat { float mask; float cover; float white; float water; vec2 lean; };

Coat frostCoat(vec2 uv) {
    vec3 ice = texture2D(frost_ice, uv).rgb;
    vec3 veil = texture2D(frost_veil, uv).rgb;
    vec3 bead = texture2D(frost_beads, uv).rgb;
    vec3 bump = texture2D(frost_normal_gl, uv).rgb * 2.0 - 1.0;
    float arrival = texture2D(frost_arrival, uv).r;
    float death = texture2D(frost_death, uv).r;

    // Crystals turn wet and clear, and then shrink away.
    float grown = smoothstep(0.0, GROWING_IN, frostGrowth * (1.0 + GROWING_IN) - arrival);
    float wet = smoothstep(max(death - WETTING, 0.0), max(death, EARLIEST_DEATH), frostMelt);
    float left = 1.0 - smoothstep(max(death - SHRINKING, 0.0), max(death, EARLIEST_DEATH), frostMelt);
    // Dew comes first, and draws back as frost nears it.
    float dew = smoothstep(0.0, DEW_FORMING, frostGrowth - veil.r) * (1.0 - smoothstep(max(veil.b - DEW_MELTING, 0.0), DEW_LIFE * veil.b, frostMelt));
    float haze = dew * mix(veil.g, ice.b, smoothstep(-MOAT_LEAD, 0.0, frostGrowth - arrival));
    // Melt water gathers in beads, which dry.
    float dried = max((frostMelt - veil.b) / (1.0 - veil.b), 0.0);
    float size = sqrt(smoothstep(max(veil.b - GATHERING.x, 0.0), veil.b + GATHERING.y, frostMelt) * clamp(BEAD_LASTING * (1.0 - dried), 0.0, 1.0));

    Coat coat;
    coat.mask = ice.r * grown * left;
    coat.water = smoothstep(0.0, BEAD_EDGE, BEAD_RIM * size - bead.b) * grown * (1.0 - coat.mask * (1.0 - wet));
    coat.cover = max(coat.mask + haze * (1.0 - coat.mask), coat.water);
    coat.white = (coat.mask * ice.g * (1.0 - WET_CLEARING * wet) + DEW_WHITENESS * haze * (1.0 - coat.mask)) * (1.0 - coat.water);
    coat.lean = bump.xy / max(bump.z, LEAST_RISE) * mix(dew, grown * left * (1.0 - WET_FLATTENING * wet), smoothstep(0.0, RELIEF_MASK, ice.r));
    coat.lean = mix(coat.lean, (bead.rg * 2.0 - 1.0) / max(size, SMALLEST_BEAD) * BEAD_STEEPNESS, coat.water);
    return coat;
}

// The way in which a slope in the maps tilts the surface. V runs down the picture, as in glTF.
vec3 frostTilt(vec2 lean, vec3 normal, vec3 position, vec2 uv) {
    vec3 right = cross(dFdy(position), normal);
    vec3 up = cross(normal, dFdx(position));
    vec3 alongU = right * dFdx(uv).x + up * dFdy(uv).x;
    vec3 alongV = right * dFdx(uv).y + up * dFdy(uv).y;
    return lean.x * alongU / max(length(alongU), 1e-30) - lean.y * alongV / max(length(alongV), 1e-30);
}
`;

// Each goes after the chunk of three.js's own shader that it is named for.
const FROST_STEPS = {
  color_fragment: `
    Coat coat = frostCoat(vFrostUv);
    diffuseColor.rgb = mix(diffuseColor.rgb, frostColor, coat.white);
    if (diffuseColor.a > FAINTEST_SURFACE) diffuseColor.a = mix(diffuseColor.a, 1.0, coat.white);`,
  roughnessmap_fragment: `
    roughnessFactor = mix(roughnessFactor, mix(ICE_ROUGHNESS.x, ICE_ROUGHNESS.y, coat.white / max(coat.cover, 0.001)), coat.cover);
    roughnessFactor = mix(roughnessFactor, WATER_ROUGHNESS, coat.water);`,
  metalnessmap_fragment: `
    metalnessFactor *= (1.0 - coat.white) * (1.0 - coat.white);`,
  normal_fragment_maps: `
    normal = normalize(mix(normal, nonPerturbedNormal, BUMP_HIDING * coat.mask) + frostTilt(coat.lean, nonPerturbedNormal, -vViewPosition, vFrostUv));`,
  emissivemap_fragment: `
    totalEmissiveRadiance *= 1.0 - coat.white;`,
};

// `material` names the one material that these maps are for, after a bake with --per-material.
// To drive several bakes together, pass what the first call returned as `controls`.
export function addFrost(model, maps, { texcoord = 0, color = [0.85, 0.9, 0.92], material = null, controls } = {}) {
  controls ??= { growth: { value: 1 }, melt: { value: 0 } };
  const uniforms = { frostGrowth: controls.growth, frostMelt: controls.melt, frostColor: { value: color } };
  for (const name of FROST_MAPS) {
    Object.assign(maps[name], { flipY: false, anisotropy: 8, needsUpdate: true });
    uniforms[`frost_${name}`] = { value: maps[name] };
  }
  model.traverse((mesh) => {
    if (!mesh.material?.isMeshStandardMaterial || (material !== null && mesh.material.name !== material)) return;
    mesh.geometry.setAttribute("frostUv", mesh.geometry.getAttribute(texcoord ? `uv${texcoord}` : "uv"));
    mesh.material = mesh.material.clone();
    mesh.material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, uniforms);
      shader.vertexShader = shader.vertexShader.replace(
        "void main() {",
        "attribute vec2 frostUv;\nvarying vec2 vFrostUv;\nvoid main() {\nvFrostUv = frostUv;",
      );
      let source = shader.fragmentShader.replace("void main() {", `${FROST_COAT}\nvoid main() {`);
      for (const [chunk, step] of Object.entries(FROST_STEPS)) {
        source = source.replace(`#include <${chunk}>`, `#include <${chunk}>${step}`);
      }
      // White ice hides what is behind glass.
      shader.fragmentShader = source.replace(
        "#include <transmission_fragment>",
        "vec3 frostLit = totalDiffuse;\n#include <transmission_fragment>\ntotalDiffuse = mix(totalDiffuse, frostLit, coat.white);",
      );
    };
  });
  return controls;
}
