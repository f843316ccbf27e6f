//! Materials and their textures in glTF.

use crate::export::glb::Glb;
use crate::export::packing::Packer;
use crate::mesh::host::{Alpha, Image, Map, Material, Slot};
use glam::{Affine2, Vec3};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

/// By [`crate::mesh::host::Wrap`].
const WRAPS: [u32; 3] = [10497, 33071, 33648];
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const MIPMAPPED: u32 = 9987;

/// Each goes into the file when it is first used.
pub(super) struct Materials<'a> {
    all: &'a [Material],
    numbers: HashMap<(usize, [u32; 3]), usize>,
    images: HashMap<*const Image, Option<usize>>,
    packer: Packer,
    warnings: &'a mut Vec<String>,
}

fn place_of(file: &mut Glb, list: &str, item: Value) -> usize {
    file.has(list, &item).unwrap_or_else(|| file.push(list, item))
}

fn extend(file: &mut Glb, owner: &mut Value, name: &str, extension: Value) {
    place_of(file, "extensionsUsed", name.into());
    owner["extensions"][name] = extension;
}

fn volume_of(Material { thickness, attenuation_distance, absorption, .. }: &Material) -> Value {
    let mut volume = json!({"thicknessFactor": thickness});
    if *attenuation_distance > 0.0 {
        volume["attenuationDistance"] = json!(attenuation_distance);
        volume["attenuationColor"] = json!((-absorption * attenuation_distance).exp());
    }
    volume
}

impl<'a> Materials<'a> {
    pub fn new(all: &'a [Material], warnings: &'a mut Vec<String>) -> Self {
        Self { all, numbers: HashMap::new(), images: HashMap::new(), packer: Packer::default(), warnings }
    }

    /// Its place in the file, with its colour multiplied by `tint`.
    pub fn number(&mut self, file: &mut Glb, material: usize, tint: Vec3) -> usize {
        let key = (material, tint.to_array().map(f32::to_bits));
        if !self.numbers.contains_key(&key) {
            let packed = self.packer.pack(&self.all[material]);
            self.warnings.append(&mut self.packer.warnings);
            let described = self.describe(file, &packed, tint);
            self.numbers.insert(key, file.push("materials", described));
        }
        self.numbers[&key]
    }

    fn describe(&mut self, file: &mut Glb, material: &Material, tint: Vec3) -> Value {
        let mut json = json!({"name": material.name, "doubleSided": !material.is_one_sided, "pbrMetallicRoughness": {
            "baseColorFactor": (material.colour * tint).extend(material.opacity).clamp(glam::Vec4::ZERO, glam::Vec4::ONE),
            "metallicFactor": material.metallic.clamp(0.0, 1.0),
            "roughnessFactor": material.roughness.clamp(0.0, 1.0),
        }});
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Blend => json["alphaMode"] = "BLEND".into(),
            Alpha::Mask(cutoff) => {
                json["alphaMode"] = "MASK".into();
                json["alphaCutoff"] = cutoff.max(0.0).into();
            }
        }
        let mut texture = |file: &mut Glb, slot: Slot| self.texture(file, material.maps[slot as usize].as_ref()?);
        if let Some(colour) = texture(file, Slot::Colour) {
            json["pbrMetallicRoughness"]["baseColorTexture"] = colour;
        }
        if let Some(finish) = texture(file, Slot::Finish) {
            json["pbrMetallicRoughness"]["metallicRoughnessTexture"] = finish;
        }
        for (slot, key, factor, value) in [
            (Slot::Normal, "normalTexture", "scale", material.normal_scale),
            (Slot::Occlusion, "occlusionTexture", "strength", material.occlusion_strength),
        ] {
            if let Some(reference) = texture(file, slot) {
                json[key] = reference;
                json[key][factor] = value.into();
            }
        }
        let strength = material.emission.max_element();
        if strength > 0.0 {
            json["emissiveFactor"] = json!(material.emission / strength.max(1.0));
            if let Some(emission) = texture(file, Slot::Emission) {
                json["emissiveTexture"] = emission;
            }
        }
        if strength > 1.0 {
            extend(file, &mut json, "KHR_materials_emissive_strength", json!({"emissiveStrength": strength}));
        }
        if material.transmission > 0.0 {
            let mut transmission = json!({"transmissionFactor": material.transmission.min(1.0)});
            if let Some(reference) = texture(file, Slot::Transmission) {
                transmission["transmissionTexture"] = reference;
            }
            extend(file, &mut json, "KHR_materials_transmission", transmission);
        }
        if material.clearcoat > 0.0 {
            let mut clearcoat = json!({"clearcoatFactor": material.clearcoat, "clearcoatRoughnessFactor": material.clearcoat_roughness});
            for (slot, key) in
                [(Slot::Clearcoat, "clearcoatTexture"), (Slot::ClearcoatRoughness, "clearcoatRoughnessTexture")]
            {
                if let Some(reference) = texture(file, slot) {
                    clearcoat[key] = reference;
                }
            }
            extend(file, &mut json, "KHR_materials_clearcoat", clearcoat);
        }
        if material.index != Material::default().index {
            extend(file, &mut json, "KHR_materials_ior", json!({"ior": material.index}));
        }
        if material.thickness > 0.0 {
            extend(file, &mut json, "KHR_materials_volume", volume_of(material));
        }
        json
    }

    fn texture(&mut self, file: &mut Glb, map: &Map) -> Option<Value> {
        let source = *self.images.entry(Arc::as_ptr(&map.image)).or_insert_with(|| {
            let (bytes, kind) = map.image.for_gltf().map_err(|warning| self.warnings.push(warning)).ok()?;
            let view = file.view(&bytes);
            Some(file.push("images", json!({"bufferView": view, "mimeType": kind})))
        });
        let source = source?;
        let [along_u, along_v] = map.wrap.map(|wrap| WRAPS[wrap as usize]);
        let sampler = json!({"wrapS": along_u, "wrapT": along_v, "minFilter": MIPMAPPED, "magFilter": if map.is_blocky { NEAREST } else { LINEAR }});
        let sampler = place_of(file, "samplers", sampler);
        let index = place_of(file, "textures", json!({"source": source, "sampler": sampler}));
        let mut reference = json!({"index": index, "texCoord": u8::from(map.uses_second_uvs)});
        if map.transform != Affine2::IDENTITY && map.transform.matrix2.determinant() != 0.0 {
            let (scale, angle, offset) = map.transform.to_scale_angle_translation();
            extend(
                file,
                &mut reference,
                "KHR_texture_transform",
                json!({"scale": scale, "rotation": -angle, "offset": offset}),
            );
        }
        Some(reference)
    }
}
