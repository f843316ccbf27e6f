//! Puts a shader together from `shaders/`.
//!
//! A line `#import lib/frame` brings in that file, and `#import Frame` that uniform block, each at most once. The constants
//! that Rust shares with the shaders need no import: those that a shader names are declared in front of it.

use super::pipeline::block::Field;
use super::{Gpu, Map, deposits, ice, records, store, uniforms};
use crate::base::constants::{Language, constants};
use crate::mesh::exposure::LATTICE;
use crate::mesh::host::Slot;
use crate::scene::deposited::DEPOSITED;
use crate::scene::ice::ICE;
use crate::scene::look::Material;
use crate::scene::tone::TONE;

macro_rules! files {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl")))),+]
    };
}

pub(super) const FILES: &[(&str, &str)] = files!(
    "lib/backdrop",
    "lib/blade",
    "lib/coat",
    "lib/coated",
    "lib/colour",
    "lib/deposited",
    "lib/dew",
    "lib/emitters",
    "lib/facet",
    "lib/frame",
    "lib/grain",
    "lib/ice",
    "lib/lattice",
    "lib/layer",
    "lib/maps",
    "lib/maths",
    "lib/melt_water",
    "lib/packing",
    "lib/piece",
    "lib/random",
    "lib/segment",
    "lib/sky",
    "lib/thaw",
    "lib/world",
    "post/accumulate",
    "post/blur",
    "post/denoise",
    "post/lines",
    "post/screen",
    "post/tone_map",
    "raster/chunk",
    "raster/cull",
    "raster/ice/blades",
    "raster/ice/clear",
    "raster/ice/crystals",
    "raster/ice/decal",
    "raster/ice/facets",
    "raster/ice/gbuffer",
    "raster/ice/halos",
    "raster/ice/host",
    "raster/ice/host_light",
    "raster/ice/ice_light",
    "raster/ice/layer",
    "raster/ice/needles",
    "raster/ice/passes",
    "raster/ice/rest",
    "raster/ice/shade",
    "raster/ice/visible",
    "raster/lines/frost",
    "raster/lines/line_light",
    "raster/lines/model",
    "raster/lines/solids",
    "raster/lines/studio",
    "raster/lines/visible",
    "raster/lines/weight",
    "raster/pose",
    "raster/quads",
    "reveal/preview",
    "trace/bounce",
    "trace/bvh",
    "trace/copy_map",
    "trace/emitters",
    "trace/facets",
    "trace/frost",
    "trace/ground",
    "trace/lay",
    "trace/lights",
    "trace/lobe",
    "trace/material",
    "trace/media",
    "trace/path",
    "trace/pieces",
    "trace/sequence",
    "trace/sight",
    "trace/sight_line",
    "trace/sums",
    "trace/surface",
    "trace/tables",
    "trace/tiles"
);

constants! { NUMBERING:
    CHUNK: u32 = store::CHUNK as u32;
    /// In place of a level.
    GRAIN: u32 = records::GRAIN as u32;
    NEEDLE: u32 = records::NEEDLE as u32;
    /// Of `Frame::material`.
    METAL: u32 = Material::Metal as u32;
    GLAZE: u32 = Material::Glaze as u32;
    OWN_COLOURS: u32 = Material::Own as u32;
    /// Of `Frame::map`.
    NO_MAP: u32 = Map::Off as u32;
    ALL_MAPS: u32 = Map::Reveal as u32;
    COLOUR_SLOT: u32 = Slot::Colour as u32;
    FINISH_SLOT: u32 = Slot::Finish as u32;
    NORMAL_SLOT: u32 = Slot::Normal as u32;
    OCCLUSION_SLOT: u32 = Slot::Occlusion as u32;
    EMISSION_SLOT: u32 = Slot::Emission as u32;
    TRANSMISSION_SLOT: u32 = Slot::Transmission as u32;
    OPACITY_SLOT: u32 = Slot::Opacity as u32;
    ROUGHNESS_SLOT: u32 = Slot::Roughness as u32;
    METALLIC_SLOT: u32 = Slot::Metallic as u32;
    CLEARCOAT_SLOT: u32 = Slot::Clearcoat as u32;
    CLEARCOAT_ROUGHNESS_SLOT: u32 = Slot::ClearcoatRoughness as u32;
}

fn text_of(name: &str) -> String {
    match name {
        "Frame" => uniforms::Uniforms::declarations(),
        "Ice" => ice::IceUniforms::declarations(),
        "Material" => ice::MaterialUniforms::declarations(),
        "Trace" => ice::trace::TraceUniforms::declarations(),
        "Object" => ice::trace::ObjectRecord::declarations().replace(&ice::Own::declarations(), "#import Ice\n"),
        "Range" => store::Range::declarations(),
        _ => FILES.iter().find(|file| file.0 == name).unwrap_or_else(|| panic!("no shader is called {name}")).1.into(),
    }
}

fn expand(text: &str, imported: &mut Vec<String>, source: &mut String) {
    for line in text.lines() {
        match line.strip_prefix("#import ") {
            None => source.extend([line, "\n"]),
            Some(name) if imported.iter().any(|other| other == name) => {}
            Some(name) => {
                imported.push(name.into());
                expand(&text_of(name), imported, source);
            }
        }
    }
}

/// Plain WGSL, from some that has imports.
pub(super) fn assemble(text: &str) -> String {
    let mut source = String::new();
    expand(text, &mut Vec::new(), &mut source);
    let tables = [ICE, DEPOSITED, TONE, NUMBERING, LATTICE, deposits::DEPOSITS, ice::trace::TRACING];
    Language::Wgsl.declare(tables.into_iter().flatten(), &source) + &source
}

impl Gpu {
    /// From the file of this name.
    pub(super) fn shader(&self, name: &str) -> wgpu::ShaderModule {
        self.shader_from(name, &text_of(name))
    }

    pub(super) fn shader_from(&self, label: &str, text: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(assemble(text).into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }
}
