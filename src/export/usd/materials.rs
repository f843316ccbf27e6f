//! Materials in USD, as preview surfaces, and the files of their textures.

use super::{pair, triple};
use crate::base::files::{self, Draft};
use crate::export::Item;
use crate::export::packing::Packer;
use crate::export::solids::ICE_INDEX;
use crate::mesh::host::{Alpha, Image, Map, Material, Slot};
use crate::scene::look::Look;
use crate::{Error, Progress, Result};
use glam::{Affine2, Vec2, Vec3, Vec4};
use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

const SLOTS: [Slot; 5] = [Slot::Colour, Slot::Finish, Slot::Normal, Slot::Occlusion, Slot::Emission];
/// By [`crate::mesh::host::Wrap`].
const WRAPS: [&str; 3] = ["repeat", "clamp", "mirror"];

#[derive(Default)]
pub(in crate::export) struct Textures {
    /// Where each picture is, from the USD file.
    files: HashMap<*const Image, String>,
    /// It gives the same pictures each time.
    packer: RefCell<Packer>,
}

/// The textures go into a folder that is named after the file.
pub(in crate::export) fn save_with_textures(items: &[Item], path: &Path, progress: &Progress) -> Result<()> {
    // An asset path is written between `@` signs.
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(|letter| !is_plain(letter), "_");
    let folder = format!("{stem}-textures");
    let mut textures = Textures::default();
    let mut drafts = Vec::new();
    let materials: Vec<Material> = items
        .iter()
        .flat_map(|item| item.options.look.materials(item.frost.mesh()))
        .map(|material| textures.packer.get_mut().pack(&material))
        .collect();
    progress.warn_of_all(&textures.packer.get_mut().warnings);
    for map in materials.iter().flat_map(|material| SLOTS.map(|slot| material.maps[slot as usize].as_ref())).flatten() {
        if textures.files.contains_key(&Arc::as_ptr(&map.image)) {
            continue;
        }
        let (bytes, kind) = map.image.for_gltf().map_err(Error::invalid)?;
        // Named after its content, a texture replaces no other file, nor one that an earlier export still uses.
        let extension = if kind == "image/png" { "png" } else { "jpg" };
        let name = format!("{folder}/{:08x}{:x}.{extension}", crc32fast::hash(&bytes), bytes.len());
        let file = files::folder_of(path).join(&name);

        std::fs::create_dir_all(files::folder_of(&file))
            .map_err(|source| Error::Write { path: file.clone(), source })?;
        items.iter().try_for_each(|item| item.frost.mesh().inputs().check_output(&file))?;
        if !textures.files.values().any(|other| *other == name) {
            drafts.push(Draft::write(&file, |out| out.write_all(&bytes))?);
        }
        textures.files.insert(Arc::as_ptr(&map.image), name);
    }
    drafts.push(Draft::write(path, |out| super::write(items, &textures, out, progress))?);
    Draft::commit_all(drafts)
}

/// The shaders of one material.
struct Network<'a> {
    /// The path of the prim that it is in.
    scope: &'a str,
    name: &'a str,
    /// Each shader's name, its kind and its lines.
    shaders: Vec<(String, &'static str, Vec<String>)>,
    /// The lines of the surface shader.
    inputs: Vec<String>,
}

impl Network<'_> {
    fn link(&self, input: &str, shader: &str, output: &str) -> String {
        format!("{input}.connect = <{}/{}/{shader}.outputs:{output}>", self.scope, self.name)
    }

    fn connect(&mut self, input: &str, shader: &str, output: &str) {
        self.inputs.push(self.link(input, shader, output));
    }

    fn add_texture(&mut self, shader: &str, map: &Map, file: &str, is_colour: bool, [scale, bias]: [Vec4; 2]) {
        let mut source = format!("{shader}Uv");
        let set = if map.uses_second_uvs { "st1" } else { "st" };
        let lines = vec![format!("string inputs:varname = \"{set}\""), "float2 outputs:result".into()];
        self.shaders.push((source.clone(), "UsdPrimvarReader_float2", lines));
        if map.transform != Affine2::IDENTITY && map.transform.matrix2.determinant() != 0.0 {
            // USD's V runs upward.
            let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
            let (scale, angle, offset) = (flip * map.transform * flip).to_scale_angle_translation();
            let lines = vec![
                self.link("float2 inputs:in", &source, "result"),
                format!("float2 inputs:scale = {}", pair(scale)),
                format!("float inputs:rotation = {}", angle.to_degrees()),
                format!("float2 inputs:translation = {}", pair(offset)),
                "float2 outputs:result".into(),
            ];
            source = format!("{shader}Transform");
            self.shaders.push((source.clone(), "UsdTransform2d", lines));
        }
        let four = |value: Vec4| format!("({}, {}, {}, {})", value.x, value.y, value.z, value.w);
        let mut lines = vec![
            format!("asset inputs:file = @./{file}@"),
            self.link("float2 inputs:st", &source, "result"),
            format!("token inputs:sourceColorSpace = \"{}\"", if is_colour { "sRGB" } else { "raw" }),
            format!("token inputs:wrapS = \"{}\"", WRAPS[map.wrap[0] as usize]),
            format!("token inputs:wrapT = \"{}\"", WRAPS[map.wrap[1] as usize]),
            format!("float4 inputs:scale = {}", four(scale)),
            format!("float4 inputs:bias = {}", four(bias)),
        ];
        lines.extend(
            ["float3 outputs:rgb", "float outputs:r", "float outputs:g", "float outputs:b", "float outputs:a"]
                .map(String::from),
        );
        self.shaders.push((shader.into(), "UsdUVTexture", lines));
    }

    fn write(mut self, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "    def Material \"{}\"\n    {{\n        {}",
            self.name,
            self.link("token outputs:surface", "Surface", "surface")
        )?;
        self.inputs.push("token outputs:surface".into());
        self.shaders.push(("Surface".into(), "UsdPreviewSurface", self.inputs));
        for (name, kind, lines) in self.shaders {
            writeln!(out, "        def Shader \"{name}\"\n        {{\n            uniform token info:id = \"{kind}\"")?;
            lines.iter().try_for_each(|line| writeln!(out, "            {line}"))?;
            writeln!(out, "        }}")?;
        }
        writeln!(out, "    }}")
    }
}

/// White ice under a clear skin, which lets a little of the model through.
pub(super) fn write_ice(look: &Look, scope: &str, out: &mut impl Write) -> io::Result<()> {
    let mut inputs = vec![format!("color3f inputs:diffuseColor = {}", triple(0.92 * look.ice_tint()))];
    for (input, value) in
        [("roughness", 0.35), ("ior", ICE_INDEX), ("opacity", 0.8), ("clearcoat", 1.0), ("clearcoatRoughness", 0.08)]
    {
        inputs.push(format!("float inputs:{input} = {value}"));
    }
    Network { scope, name: "Ice", shaders: Vec::new(), inputs }.write(out)
}

/// For crystals, and for icicles and drops.
pub(super) fn write_deposits(look: &Look, scope: &str, out: &mut impl Write) -> io::Result<()> {
    for (name, colour, roughness, opacity) in
        [("WhiteIce", look.ice_tint(), 0.3, 1.0), ("ClearIce", Vec3::ONE, 0.04, 0.0)]
    {
        let mut inputs = vec![format!("color3f inputs:diffuseColor = {}", triple(colour))];
        for (input, value) in [("roughness", roughness), ("ior", ICE_INDEX), ("opacity", opacity)] {
            inputs.push(format!("float inputs:{input} = {value}"));
        }
        Network { scope, name, shaders: Vec::new(), inputs }.write(out)?;
    }
    Ok(())
}

/// Without one `tint` for all of it, the mesh has a display colour.
pub(super) fn write(
    scope: &str,
    name: &str,
    material: &Material,
    tint: Option<Vec3>,
    textures: &Textures,
    out: &mut impl Write,
) -> io::Result<()> {
    let material = &textures.packer.borrow_mut().pack(material);
    let numbers = [
        ("ior", material.index),
        ("clearcoat", material.clearcoat),
        ("clearcoatRoughness", material.clearcoat_roughness),
    ];
    let inputs = numbers.map(|(input, value)| format!("float inputs:{input} = {value}")).into();
    let mut network = Network { scope, name, shaders: Vec::new(), inputs };
    let texture = |network: &mut Network, slot: Slot, scale: Vec4, bias: Vec4| {
        let map = material.maps[slot as usize].as_ref()?;
        let is_colour = matches!(slot, Slot::Colour | Slot::Emission);
        network.add_texture(
            &format!("{slot:?}"),
            map,
            textures.files.get(&Arc::as_ptr(&map.image))?,
            is_colour,
            [scale, bias],
        );
        Some(())
    };
    let colour = material.colour * tint.unwrap_or(Vec3::ONE);
    let opacity = if material.alpha == Alpha::Opaque { 1.0 } else { material.opacity } * (1.0 - material.transmission);
    let has_picture = texture(&mut network, Slot::Colour, colour.extend(opacity), Vec4::ZERO).is_some();
    if has_picture {
        network.connect("color3f inputs:diffuseColor", "Colour", "rgb");
    } else if tint.is_none() {
        let lines = vec!["string inputs:varname = \"displayColor\"".into(), "float3 outputs:result".into()];
        network.shaders.push(("Paint".into(), "UsdPrimvarReader_float3", lines));
        network.connect("color3f inputs:diffuseColor", "Paint", "result");
    } else {
        network.inputs.push(format!("color3f inputs:diffuseColor = {}", triple(colour)));
    }
    if has_picture && material.alpha != Alpha::Opaque {
        network.connect("float inputs:opacity", "Colour", "a");
    } else {
        network.inputs.push(format!("float inputs:opacity = {opacity}"));
    }
    if let Alpha::Mask(cutoff) = material.alpha {
        network.inputs.push(format!("float inputs:opacityThreshold = {cutoff}"));
    }

    let metallic = material.metallic;
    let finish = Vec4::new(1.0, material.roughness, metallic, 1.0);
    if texture(&mut network, Slot::Finish, finish, Vec4::ZERO).is_some() {
        network.connect("float inputs:roughness", "Finish", "g");
        network.connect("float inputs:metallic", "Finish", "b");
    } else {
        network.inputs.push(format!("float inputs:roughness = {}", material.roughness));
        network.inputs.push(format!("float inputs:metallic = {metallic}"));
    }
    let strength = material.occlusion_strength;
    if texture(&mut network, Slot::Occlusion, Vec4::splat(strength), Vec4::splat(1.0 - strength)).is_some() {
        network.connect("float inputs:occlusion", "Occlusion", "r");
    }
    let relief = Vec2::splat(material.normal_scale).extend(1.0);
    if texture(&mut network, Slot::Normal, (2.0 * relief).extend(1.0), (-relief).extend(0.0)).is_some() {
        network.connect("normal3f inputs:normal", "Normal", "rgb");
    }
    if texture(&mut network, Slot::Emission, material.emission.extend(1.0), Vec4::ZERO).is_some() {
        network.connect("color3f inputs:emissiveColor", "Emission", "rgb");
    } else {
        network.inputs.push(format!("color3f inputs:emissiveColor = {}", triple(material.emission)));
    }
    network.write(out)
}
