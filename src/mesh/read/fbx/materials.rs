//! FBX's materials and textures, which ufbx brings from each program's own shaders to one set of names.

use crate::base::files::{self, Inputs, SideFiles};

use crate::mesh::Soup;
use crate::mesh::host::{Alpha, Image, Map, Material, Slot, Wrap};
use glam::{Affine2, Vec2, Vec3};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use ufbx::{MaterialMap, ShaderType};

pub(super) struct Materials<'a> {
    folder: &'a Path,
    /// Those that a face uses, in the order of first use.
    used: Vec<Material>,
    numbers: HashMap<u32, u32>,
    /// By the name that the file gives.
    images: HashMap<String, Option<Arc<Image>>>,
    named: SideFiles,
    inputs: Inputs,
    warnings: Vec<String>,
}

fn share(map: &MaterialMap, otherwise: f32) -> f32 {
    let value = map.value_vec4.x as f32;
    if map.has_value && value.is_finite() { value.clamp(0.0, 1.0) } else { otherwise }
}

fn strength(map: &MaterialMap) -> f32 {
    const BRIGHTEST_LAMP: f64 = 1e6;
    if map.has_value && map.value_vec4.x.is_finite() { map.value_vec4.x.clamp(0.0, BRIGHTEST_LAMP) as f32 } else { 1.0 }
}

fn colour(map: &MaterialMap, otherwise: f32) -> Vec3 {
    let value = Vec3::new(map.value_vec4.x as f32, map.value_vec4.y as f32, map.value_vec4.z as f32);
    if map.has_value && value.is_finite() { value.clamp(Vec3::ZERO, Vec3::ONE) } else { Vec3::splat(otherwise) }
}

/// Lambert and Phong have a transparency that exporters fill in at random, and an `Opacity` that they agree on.
fn opacity(material: &ufbx::Material) -> f32 {
    let classic = ufbx::find_prop(&material.element.props, "Opacity").map(|opacity| opacity.value_vec4.x as f32);
    let opacity = share(&material.pbr.opacity, classic.unwrap_or(1.0));
    // Nothing is meant to be invisible.
    if opacity > 0.0 && opacity < 1.0 { opacity } else { 1.0 }
}

impl<'a> Materials<'a> {
    pub fn new(folder: &'a Path, scene: &ufbx::Scene) -> Self {
        let (numbers, images) = Default::default();
        let mut named = SideFiles::default();
        for texture in scene.textures.iter().filter(|texture| texture.content.is_empty()) {
            named.expect(folder, name_to_find(folder, texture));
        }
        Self { folder, named, used: Vec::new(), numbers, images, inputs: Inputs::default(), warnings: Vec::new() }
    }

    pub fn hand_over(mut self, soup: &mut Soup) {
        soup.host.materials = self.used;
        soup.inputs = self.inputs;
        soup.warnings.append(&mut self.warnings);
    }

    /// The place of a material among those in use. `mesh` names its UV sets.
    pub fn number_of(&mut self, material: &ufbx::Material, mesh: &ufbx::Mesh) -> u32 {
        if let Some(&number) = self.numbers.get(&material.element.typed_id) {
            return number;
        }
        let read = self.read(material, mesh);
        self.used.push(read);
        *self.numbers.entry(material.element.typed_id).or_insert(self.used.len() as u32 - 1)
    }

    fn read(&mut self, source: &ufbx::Material, mesh: &ufbx::Mesh) -> Material {
        let pbr = &source.pbr;
        let is_classic =
            matches!(source.shader_type, ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong);
        let name = match source.element.name.trim() {
            "" => format!("material {}", source.element.typed_id),
            name => name.into(),
        };
        let mut material = Material {
            name,
            colour: colour(&pbr.base_color, 0.8) * share(&pbr.base_factor, 1.0),
            // Games keep wind and masks in vertex colours, and FBX's materials do not show them.
            takes_corner_colours: false,
            opacity: opacity(source),
            metallic: share(&pbr.metalness, 0.0),
            roughness: share(&pbr.roughness, 0.6),
            transmission: if is_classic { 0.0 } else { share(&pbr.transmission_factor, 0.0) },
            emission: colour(&pbr.emission_color, 0.0) * strength(&pbr.emission_factor),
            ..Material::default()
        };
        if material.opacity < 1.0 {
            material.alpha = Alpha::Blend;
        }
        let maps = [
            (Slot::Colour, &pbr.base_color),
            (Slot::Normal, &pbr.normal_map),
            (Slot::Occlusion, &pbr.ambient_occlusion),
            (Slot::Emission, &pbr.emission_color),
            (Slot::Opacity, if is_classic { &source.fbx.transparency_color } else { &pbr.opacity }),
            (Slot::Roughness, &pbr.roughness),
            (Slot::Metallic, &pbr.metalness),
        ];
        // A Phong shininess map is not a roughness map.
        for (slot, map) in maps.into_iter().filter(|(slot, _)| !is_classic || *slot != Slot::Roughness) {
            let Some(map) = map.texture.as_ref().and_then(|texture| self.map(texture, mesh)) else { continue };
            material.maps[slot as usize] = Some(map);
            // A texture takes the place of its value.
            match slot {
                Slot::Colour => material.colour = Vec3::ONE,
                Slot::Emission => material.emission = Vec3::splat(strength(&pbr.emission_factor).max(1.0)),
                Slot::Roughness => material.roughness = 1.0,
                Slot::Metallic => material.metallic = 1.0,
                _ => {}
            }
        }
        material.cut_holes();
        material
    }

    fn map(&mut self, texture: &ufbx::Texture, mesh: &ufbx::Mesh) -> Option<Map> {
        // Of layers or a shader's network, the first picture.
        let texture = texture.file_textures.iter().next().map_or(texture, |first| first);
        let image = self.image(texture)?;
        let moved = &texture.uv_to_texture;
        let upward = Affine2::from_cols_array(
            &[moved.m00, moved.m10, moved.m01, moved.m11, moved.m03, moved.m13].map(|part| part as f32),
        );
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        let is_named = |set: usize| mesh.uv_sets.get(set).is_some_and(|set| *set.name == *texture.uv_set);
        Some(Map {
            transform: if upward.is_finite() { flip * upward * flip } else { Affine2::IDENTITY },
            uses_second_uvs: is_named(1) && !is_named(0),
            wrap: [wrap(texture.wrap_u), wrap(texture.wrap_v)],
            ..Map::plain(image)
        })
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Option<Arc<Image>> {
        let given = given_name(texture);
        if let Some(known) = self.images.get(given) {
            return known.clone();
        }
        let image = if texture.content.is_empty() {
            let name = name_to_find(self.folder, texture);
            Image::find(self.folder, name, &self.named, &mut self.inputs, &mut self.warnings)
        } else {
            let last = given.rsplit(['/', '\\']).next().unwrap_or(given);
            Image::from_file_bytes(last, texture.content.to_vec())
        };
        let image = image.map(Arc::new).map_err(|warning| self.warnings.push(warning)).ok();
        self.images.insert(given.into(), image.clone());
        image
    }
}

fn given_name(texture: &ufbx::Texture) -> &str {
    let names = [&*texture.relative_filename, &*texture.absolute_filename];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or(&texture.element.name)
}

/// The whole path is used where only it leads to a file, but never to take a namesake that the relative path passed over.
fn name_to_find<'a>(folder: &Path, texture: &'a ufbx::Texture) -> &'a str {
    let (given, whole) = (given_name(texture), &*texture.absolute_filename);
    let (path, passed_over) = SideFiles::default().find(folder, given);
    let is_whole_found =
        || Path::new(whole).is_file() || (passed_over.is_none() && files::find(folder, whole).is_file());
    if !path.is_file() && is_whole_found() { whole } else { given }
}
