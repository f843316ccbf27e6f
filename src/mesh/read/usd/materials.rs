//! USD's preview surfaces and their textures. An odd one never refuses the file.

use super::assets::Assets;
use super::values::{self, Values, type_of};
use crate::base::files::{Inputs, SideFiles};
use crate::base::text::excerpt;
use crate::mesh::Soup;
use crate::mesh::host::{Alpha, Image, Map, Material, Role, Slot, Wrap};
use glam::{Affine2, Vec2, Vec3, Vec4};
use openusd::sdf::{self, AssetPath, Value};
use openusd::usd::{Attribute, Prim, Stage};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// From an input to the shader or the value that feeds it.
const MOST_LINKS: usize = 32;
/// The preview surface's own.
const USUAL_COLOUR: f32 = 0.18;
const USUAL_CLEARCOAT_ROUGHNESS: f32 = 0.01;
const UDIM: &str = "<UDIM>";

pub(super) struct Materials<'a> {
    stage: &'a Stage,
    values: Values,
    folder: &'a Path,
    assets: &'a Assets,
    /// Those that a mesh names, each with the primvars that are its first and second UVs.
    used: Vec<(Material, Vec<String>)>,
    numbers: HashMap<sdf::Path, Option<u32>>,
    images: HashMap<String, Option<Arc<Image>>>,
    inputs: Inputs,
    warnings: Vec<String>,
}

/// What an input gets.
enum Feed {
    Value(Option<Value>),
    /// With the name of its output.
    Shader(Prim, String),
}

impl<'a> Materials<'a> {
    pub fn new(stage: &'a Stage, values: Values, folder: &'a Path, assets: &'a Assets) -> Self {
        let (used, numbers, images, inputs, warnings) = Default::default();
        Self { stage, values, folder, assets, used, numbers, images, inputs, warnings }
    }

    pub fn hand_over(mut self, soup: &mut Soup) {
        soup.host.materials = self.used.into_iter().map(|(material, _)| material).collect();
        soup.inputs = self.inputs;
        soup.warnings.append(&mut self.warnings);
    }

    pub fn uvs_of(&self, material: u32) -> Vec<String> {
        self.used[material as usize].1.clone()
    }

    /// Its place among those in use. The instances of one thing share theirs.
    pub fn number_of(&mut self, path: &sdf::Path) -> Option<u32> {
        let prim = self.stage.prim(path.clone());
        let shared =
            prim.prim_in_prototype().ok().flatten().map_or_else(|| path.clone(), |shared| shared.path().clone());
        if !self.numbers.contains_key(&shared) {
            let read = (type_of(&prim) == "Material").then(|| self.read(&prim));
            self.numbers.insert(shared.clone(), read.is_some().then_some(self.used.len() as u32));
            self.used.extend(read);
        }
        self.numbers[&shared]
    }

    /// Through any node graphs, and the inputs of the material.
    fn feed_of(&self, mut attribute: Attribute) -> Feed {
        let mut value = None;
        for _ in 0..MOST_LINKS {
            value = self.values.of(&attribute).or(value);
            let Some(source) = attribute.connections().ok().and_then(|sources| sources.into_iter().next()) else {
                break;
            };
            attribute = self.stage.attribute(source.clone());
            let output = source.split_property().and_then(|(_, name)| name.strip_prefix("outputs:"));
            if let Some(output) = output.filter(|_| type_of(&attribute.prim()) == "Shader") {
                return Feed::Shader(attribute.prim(), output.into());
            }
        }
        Feed::Value(value)
    }

    fn value(&self, shader: &Prim, input: &str) -> Option<Value> {
        if let Feed::Value(value) = self.feed_of(shader.attribute(format!("inputs:{input}"))) { value } else { None }
    }

    /// What it leaves out is taken from `usual`.
    fn numbers(&self, shader: &Prim, input: &str, mut usual: Vec4) -> Vec4 {
        for (part, number) in
            self.value(shader, input).map(values::numbers).unwrap_or_default().into_iter().take(4).enumerate()
        {
            usual[part] = if (number as f32).is_finite() { number as f32 } else { usual[part] };
        }
        usual
    }

    /// The shader that feeds an input, if its kind begins so; and the name of its output.
    fn shader(&self, holder: &Prim, attribute: &str, kind: &str) -> Option<(Prim, String)> {
        match self.feed_of(holder.attribute(attribute)) {
            Feed::Shader(shader, output) if self.values.text(&shader, "info:id").starts_with(kind) => {
                Some((shader, output))
            }
            _ => None,
        }
    }

    fn read(&mut self, prim: &Prim) -> (Material, Vec<String>) {
        let mut material = Material { name: prim.path().name().unwrap_or_default().into(), ..Material::default() };
        let mut uvs = Vec::new();
        let Some((surface, _)) = self.shader(prim, "outputs:surface", "UsdPreviewSurface") else {
            self.warnings.push(format!(
                "left the material `{}` plain, since it has no preview surface",
                excerpt(material.name.as_bytes())
            ));
            return (material, uvs);
        };
        material.takes_corner_colours = self.shader(&surface, "inputs:diffuseColor", "UsdPrimvarReader").is_some();
        material.index = self.numbers(&surface, "ior", Vec4::splat(material.index)).x.max(1.0);
        let cutoff = self.numbers(&surface, "opacityThreshold", Vec4::ZERO).x;
        let is_specular = self.numbers(&surface, "useSpecularWorkflow", Vec4::ZERO).x > 0.0;
        material.specular = is_specular
            .then(|| self.numbers(&surface, "specularColor", Vec4::ZERO).truncate().clamp(Vec3::ZERO, Vec3::ONE));

        let (usual_colour, usual_roughness) =
            (if material.takes_corner_colours { 1.0 } else { USUAL_COLOUR }, material.roughness);
        let mut maps: [Option<Map>; Slot::COUNT] = Default::default();
        let mut input = |name: &str, slot: Slot, usual: f32| {
            let Some((map, scale)) = self.map(&surface, name, &mut uvs) else {
                return self.numbers(&surface, name, Vec4::splat(usual)).truncate().max(Vec3::ZERO);
            };
            maps[slot as usize] = Some(map);
            scale
        };
        material.colour = input("diffuseColor", Slot::Colour, usual_colour).min(Vec3::ONE);
        material.emission = input("emissiveColor", Slot::Emission, 0.0);
        // A texture's bytes are doubled to give a normal.
        material.normal_scale = input("normal", Slot::Normal, 0.0).x / 2.0;
        let mut share = |name: &str, slot: Slot, usual: f32| input(name, slot, usual).x.min(1.0);
        material.roughness = share("roughness", Slot::Roughness, usual_roughness);
        material.metallic = share("metallic", Slot::Metallic, 0.0);
        material.occlusion_strength = share("occlusion", Slot::Occlusion, 1.0);
        material.clearcoat = share("clearcoat", Slot::Clearcoat, 0.0);
        material.clearcoat_roughness = share("clearcoatRoughness", Slot::ClearcoatRoughness, USUAL_CLEARCOAT_ROUGHNESS);
        let opacity = share("opacity", Slot::Opacity, 1.0);
        let has_holes = maps[Slot::Opacity as usize].is_some();
        if has_holes {
            material.opacity = opacity;
            material.alpha = if cutoff > 0.0 { Alpha::Mask(cutoff) } else { Alpha::Blend };
        } else if cutoff <= 0.0 {
            // It keeps its highlights, as glass does.
            material.transmission = 1.0 - opacity;
        }
        // The colour's alpha counts as opacity already.
        if let [Some(colour), Some(opacity)] = [Slot::Colour, Slot::Opacity].map(|slot| &maps[slot as usize])
            && Arc::ptr_eq(&colour.image.in_role(Role::Channel(3)), &opacity.image)
        {
            maps[Slot::Opacity as usize] = None;
        }
        (Material { maps, ..material }, uvs)
    }

    /// With what it is scaled by. `uvs` gains the primvar that it reads.
    fn map(&mut self, surface: &Prim, input: &str, uvs: &mut Vec<String>) -> Option<(Map, Vec3)> {
        let (texture, output) = self.shader(surface, &format!("inputs:{input}"), "UsdUVTexture")?;
        let Value::AssetPath(file) = self.value(&texture, "file")? else { return None };
        let mut map = Map::plain(self.image(&file)?);
        let mut scale =
            self.numbers(&texture, "scale", Vec4::splat(if input == "normal" { 2.0 } else { 1.0 })).max(Vec4::ZERO);
        if let Some(channel) = ["r", "g", "b", "a"].iter().position(|&channel| channel == output) {
            (map.image, scale) = (map.image.in_role(Role::Channel(channel)), Vec4::splat(scale[channel]));
        }
        map.wrap = ["wrapS", "wrapT"].map(|axis| match self.value(&texture, axis).and_then(values::text).as_deref() {
            Some("clamp" | "black") => Wrap::Clamp,
            Some("mirror") => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let mut reader = self.shader(&texture, "inputs:st", "UsdPrimvarReader");
        if let Some((moved, _)) = self.shader(&texture, "inputs:st", "UsdTransform2d") {
            let pair = |input: &str, usual: f32| self.numbers(&moved, input, Vec4::splat(usual)).truncate().truncate();
            let upward = Affine2::from_scale_angle_translation(
                pair("scale", 1.0),
                pair("rotation", 0.0).x.to_radians(),
                pair("translation", 0.0),
            );
            let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
            map.transform = flip * upward * flip;
            reader = self.shader(&moved, "inputs:in", "UsdPrimvarReader");
        }
        if let Some(name) = reader.and_then(|(reader, _)| self.value(&reader, "varname")).and_then(values::text) {
            map.uses_second_uvs = uvs.first().is_some_and(|first| *first != name);
            uvs.extend((!uvs.contains(&name)).then_some(name));
        }
        Some((map, scale.truncate()))
    }

    fn image(&mut self, file: &AssetPath) -> Option<Arc<Image>> {
        let name = file.resolved_path().filter(|path| !path.is_empty()).unwrap_or(file.asset_path());
        let Self { assets, folder, inputs, warnings, stage, .. } = self;
        let packed = |inner: &str| {
            let in_root =
                format!("{}[{}]", stage.root_layer().identifier().split('[').next()?, inner.trim_start_matches("./"));
            let bytes = assets.packed(inner).or_else(|| assets.packed(&in_root))?;
            Some(Image::from_file_bytes(file.asset_path(), bytes))
        };
        let image = self.images.entry(name.into()).or_insert_with(|| {
            let tiles = || Image::of_tiles(name, |tile| packed(&name.replace(UDIM, tile))).ok().map(Ok);
            let in_package = if name.contains(UDIM) { tiles() } else { packed(name) };
            let found =
                in_package.unwrap_or_else(|| Image::find(folder, name, &SideFiles::default(), inputs, warnings));
            found.map(Arc::new).map_err(|warning| warnings.push(warning)).ok()
        });
        image.clone()
    }
}
