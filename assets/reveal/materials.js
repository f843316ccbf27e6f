// Turns the model's materials, and the maps of the bake's sheets, into the shader's uniforms.

// KHR_texture_transform, by columns.
function uvTransform({ offset = [0, 0], rotation = 0, scale = [1, 1] } = {}) {
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  return [scale[0] * cosine, -scale[0] * sine, 0, scale[1] * sine, scale[1] * cosine, 0, ...offset, 1];
}

async function loadSheet(gl, sheet, read) {
  const load = async (name) => [`frost_${name}`, await loadTexture(gl, await read(sheet.maps[name]), gl.RGBA8, {})];
  return Object.fromEntries(await Promise.all(FROST_MAPS.map(load)));
}

// `textureOf` gives the texture with this number in the file, in this format.
async function loadMaterial(gl, material, textureOf) {
  const { pbrMetallicRoughness: pbr, emissiveFactor = [0, 0, 0], extensions = {} } = material;
  const glass = extensions.KHR_materials_transmission;
  const emissiveStrength = extensions.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
  const uniforms = {
    colour: pbr.baseColorFactor,
    metallic: pbr.metallicFactor,
    roughness: pbr.roughnessFactor,
    normalScale: material.normalTexture?.scale ?? 1,
    occlusionStrength: material.occlusionTexture?.strength ?? 1,
    emission: emissiveFactor.map((channel) => channel * emissiveStrength),
    transmission: glass?.transmissionFactor ?? 0,
    alphaCutoff: material.alphaCutoff ?? 0,
    isBlended: material.alphaMode === "BLEND",
  };
  for (const [slot, reference, format] of [
    ["colour", pbr.baseColorTexture, gl.SRGB8_ALPHA8],
    ["finish", pbr.metallicRoughnessTexture, gl.RGBA8],
    ["normal", material.normalTexture, gl.RGBA8],
    ["occlusion", material.occlusionTexture, gl.RGBA8],
    ["emission", material.emissiveTexture, gl.SRGB8_ALPHA8],
    ["transmission", glass?.transmissionTexture, gl.RGBA8],
  ]) {
    uniforms[`${slot}Map`] = reference ? await textureOf(reference.index, format) : null;
    uniforms[`${slot}Placing.set`] = reference?.texCoord ?? -1;
    uniforms[`${slot}Placing.transform`] = uvTransform(reference?.extensions?.KHR_texture_transform);
  }
  return { uniforms, isDoubleSided: material.doubleSided, isGlass: uniforms.transmission > 0, isBlended: uniforms.isBlended };
}

// In the file's order. `read` gives one of the bake's files as a Blob.
async function loadMaterials(gl, glb, bake, read) {
  const textures = new Map();
  const textureOf = async (number, format) => {
    const { source, sampler } = glb.json.textures[number];
    const key = `${number} ${format}`;
    if (!textures.has(key)) textures.set(key, await loadTexture(gl, glb.image(source), format, glb.json.samplers[sampler]));
    return textures.get(key);
  };
  // By the name of a material, or by null for the one sheet that covers them all.
  const sheets = new Map();
  for (const sheet of bake.sheets) sheets.set(sheet.material, await loadSheet(gl, sheet, read));
  const materials = [];
  for (const described of glb.json.materials) {
    const material = await loadMaterial(gl, described, textureOf);
    const maps = sheets.get(described.name) ?? sheets.get(null);
    Object.assign(material.uniforms, maps, { isFrosted: maps !== undefined, frostSet: bake.texcoord, frostColor: bake.color });
    materials.push(material);
  }
  return materials;
}
