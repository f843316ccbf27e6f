//! glTF's materials and textures. An odd one never refuses the file.

use super::data::{Data, file_name, file_names};
use crate::base::files::SideFiles;
use crate::mesh::host::{Alpha, Image, Map, Material, Slot, Wrap};
use glam::{Affine2, Vec2, Vec3};
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

const CLAMP_TO_EDGE: usize = 33071;
const MIRRORED_REPEAT: usize = 33648;
const NEAREST: usize = 9728;

pub(super) struct Materials<'a> {
    /// Has the file's `materials`, `textures`, `images` and `samplers`.
    file: &'a Value,
    named: SideFiles,
    images: HashMap<usize, Option<Arc<Image>>>,
    /// Those that a face uses, in the order of first use.
    pub used: Vec<Material>,
    numbers: HashMap<usize, u32>,
    pub warnings: Vec<String>,
}

fn number(value: &Value, otherwise: f32) -> f32 {
    value.as_f64().map_or(otherwise, |number| number.clamp(-1e6, 1e6) as f32)
}

fn share(value: &Value, otherwise: f32) -> f32 {
    number(value, otherwise).clamp(0.0, 1.0)
}

fn colour(value: &Value, otherwise: f32) -> Vec3 {
    Vec3::from([0, 1, 2].map(|channel| share(&value[channel], otherwise)))
}

fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0).map(|number| number as usize)
}

/// The extension lets 0 stand for an index without end.
fn index_of_refraction(value: &Value) -> f32 {
    const HIGHEST: f32 = 1000.0;
    let index = number(value, Material::default().index);
    if index == 0.0 { HIGHEST } else { index.clamp(1.0, HIGHEST) }
}

/// From the colour that white light has once it has gone a given distance.
fn absorption(volume: &Value) -> Vec3 {
    const DARKEST: f32 = 1e-6;
    let distance = number(&volume["attenuationDistance"], f32::INFINITY);
    let left = colour(&volume["attenuationColor"], 1.0).max(Vec3::splat(DARKEST));
    if distance > 0.0 { left.map(|share| (-share.ln() / distance).min(f32::MAX.sqrt())) } else { Vec3::ZERO }
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a Value, folder: &Path) -> Self {
        let mut named = SideFiles::default();
        for name in file_names(folder, &file["images"]) {
            named.expect(folder, &name);
        }
        Self { file, named, images: HashMap::new(), used: Vec::new(), numbers: HashMap::new(), warnings: Vec::new() }
    }

    /// The place in `used` of one of the file's materials.
    pub fn number_of(&mut self, material: usize, data: &mut Data) -> u32 {
        if let Some(&number) = self.numbers.get(&material) {
            return number;
        }
        let json = &self.file["materials"][material];
        let given = json["name"].as_str().filter(|name| !name.trim().is_empty());
        let name = given.map_or_else(|| format!("material {material}"), str::to_owned);
        let read = Material { name, ..self.read(json, data) };
        self.used.push(read);
        *self.numbers.entry(material).or_insert(self.used.len() as u32 - 1)
    }

    /// Linear. `None` if the file has no such material.
    pub fn base_colour(&self, material: usize) -> Option<[f64; 3]> {
        let factor = &self.file["materials"].get(material)?["pbrMetallicRoughness"]["baseColorFactor"];
        Some([0, 1, 2].map(|channel| number(&factor[channel], 1.0).into()))
    }

    fn read(&mut self, json: &Value, data: &mut Data) -> Material {
        let pbr = &json["pbrMetallicRoughness"];
        let extensions = &json["extensions"];
        let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
        let transmission = &extensions["KHR_materials_transmission"];
        let volume = &extensions["KHR_materials_volume"];
        let clearcoat = &extensions["KHR_materials_clearcoat"];
        let strength = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0).max(0.0);
        let mut material = Material {
            opacity: share(&pbr["baseColorFactor"][3], 1.0),
            alpha: match json["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(number(&json["alphaCutoff"], 0.5)),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            is_one_sided: json["doubleSided"] != true,
            metallic: share(&pbr["metallicFactor"], 1.0),
            roughness: share(&pbr["roughnessFactor"], 1.0),
            transmission: share(&transmission["transmissionFactor"], 0.0),
            index: index_of_refraction(&extensions["KHR_materials_ior"]["ior"]),
            is_solid: number(&volume["thicknessFactor"], 0.0) > 0.0,
            absorption: absorption(volume),
            thickness: number(&volume["thicknessFactor"], 0.0).max(0.0),
            attenuation_distance: number(&volume["attenuationDistance"], 0.0).max(0.0),
            clearcoat: share(&clearcoat["clearcoatFactor"], 0.0),
            clearcoat_roughness: share(&clearcoat["clearcoatRoughnessFactor"], 0.0),
            emission: colour(&json["emissiveFactor"], 0.0) * strength,
            normal_scale: number(&json["normalTexture"]["scale"], 1.0),
            occlusion_strength: share(&json["occlusionTexture"]["strength"], 1.0),
            ..Material::default()
        };
        let mut textures = [
            (Slot::Colour, &pbr["baseColorTexture"]),
            (Slot::Finish, &pbr["metallicRoughnessTexture"]),
            (Slot::Normal, &json["normalTexture"]),
            (Slot::Occlusion, &json["occlusionTexture"]),
            (Slot::Emission, &json["emissiveTexture"]),
            (Slot::Transmission, &transmission["transmissionTexture"]),
            (Slot::Clearcoat, &clearcoat["clearcoatTexture"]),
            (Slot::ClearcoatRoughness, &clearcoat["clearcoatRoughnessTexture"]),
        ];
        if glossy.is_object() {
            material.colour = colour(&glossy["diffuseFactor"], 1.0);
            material.takes_corner_colours = pbr["baseColorFactor"].is_null();
            material.opacity = share(&glossy["diffuseFactor"][3], 1.0);
            material.specular = Some(colour(&glossy["specularFactor"], 1.0));
            material.roughness = 1.0 - share(&glossy["glossinessFactor"], 1.0);
            textures[0].1 = &glossy["diffuseTexture"];
            textures[1].1 = &glossy["specularGlossinessTexture"];
        }
        for (slot, reference) in textures {
            material.maps[slot as usize] = self.map(reference, data);
            // Without its texture, a factor of 1 would flood the model with light.
            if slot == Slot::Emission && reference.is_object() && material.maps[slot as usize].is_none() {
                material.emission = Vec3::ZERO;
            }
        }
        material
    }

    fn map(&mut self, reference: &Value, data: &mut Data) -> Option<Map> {
        let number_in_file = index(&reference["index"])?;
        let texture = &self.file["textures"][number_in_file];
        let sources = [
            texture,
            &texture["extensions"]["EXT_texture_webp"],
            &texture["extensions"]["MSFT_texture_dds"],
            &texture["extensions"]["KHR_texture_basisu"],
        ];
        let Some(source) = sources.into_iter().find_map(|source| index(&source["source"])) else {
            self.warnings.push(format!("texture {number_in_file} has no image, and is left out"));
            return None;
        };
        let image = self.images.entry(source).or_insert_with(|| {
            read_image(&self.file["images"][source], source, data, &self.named, &mut self.warnings)
                .map(Arc::new)
                .map_err(|warning| self.warnings.push(warning))
                .ok()
        });
        let sampler = index(&texture["sampler"]).map_or(&Value::Null, |sampler| &self.file["samplers"][sampler]);
        let wrap = |key: &str| match index(&sampler[key]) {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let moved = &reference["extensions"]["KHR_texture_transform"];
        let pair = |key: &str, otherwise: f32| Vec2::from([0, 1].map(|axis| number(&moved[key][axis], otherwise)));
        Some(Map {
            image: image.clone()?,
            uses_second_uvs: index(&moved["texCoord"]).or(index(&reference["texCoord"])).unwrap_or(0) > 0,
            // Its rotation is counter-clockwise in the picture, where V runs downward.
            transform: Affine2::from_scale_angle_translation(
                pair("scale", 1.0),
                -number(&moved["rotation"], 0.0),
                pair("offset", 0.0),
            ),
            wrap: [wrap("wrapS"), wrap("wrapT")],
            is_blocky: index(&sampler["magFilter"]) == Some(NEAREST),
        })
    }
}

fn read_image(
    json: &Value,
    number: usize,
    data: &mut Data,
    named: &SideFiles,
    warnings: &mut Vec<String>,
) -> Result<Image, String> {
    let name = match json["name"].as_str() {
        Some(name) => format!("`{}` (image {number})", crate::base::text::excerpt(name.as_bytes())),
        None => format!("image {number}"),
    };
    let bytes = match (json["uri"].as_str(), index(&json["bufferView"])) {
        (Some(uri), _) if uri.starts_with("data:") => super::data::embedded(uri),
        (Some(uri), _) => {
            return Image::find(data.folder, &file_name(data.folder, uri), named, &mut data.inputs, warnings);
        }
        (None, Some(view)) => data.view(view).ok().map(<[u8]>::to_vec),
        (None, None) => None,
    };
    Image::from_bytes(name.clone(), bytes.ok_or_else(|| format!("the texture {name} has no data, and is left out"))?)
}
