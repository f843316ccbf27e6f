//! What to do about the extensions that a glTF file says it cannot be read without.

use super::field::Field;
use crate::base::text::excerpt;
use crate::mesh::read::sniff::SPLATS;
use crate::{Error, Result};
use serde_json::Value;

const READ: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
/// Parts of the names of extensions that may sit on a mesh, and leave its shape alone.
const HARMLESS: &[&str] = &["_materials_", "_metadata", "_features", "_outline", "_xmp"];
const MOST: usize = 64;

pub(super) fn is_required(file: &Field, name: &str) -> bool {
    file.value()["extensionsRequired"].as_array().is_some_and(|names| names.iter().take(MOST).any(|it| it == name))
}

/// One that is not read refuses the file if the geometry is stored with it. Any other gets a warning.
pub(super) fn check(file: &Field) -> Result<Vec<String>> {
    let list = |value: &'_ Value, key: &str| -> usize { value[key].as_array().map_or(0, Vec::len) };
    let root = file.value();
    let mut holders: Vec<&Value> = Vec::new();
    for mesh in root["meshes"].as_array().into_iter().flatten() {
        holders.push(mesh);
        holders.extend((0..list(mesh, "primitives")).map(|index| &mesh["primitives"][index]));
    }
    for key in ["accessors", "bufferViews", "buffers"] {
        holders.extend(root[key].as_array().into_iter().flatten());
    }
    holders.retain(|holder| holder["extensions"].is_object());

    let mut warnings = Vec::new();
    for entry in file.items("extensionsRequired").take(MOST) {
        let Some(name) = entry.value().as_str().filter(|name| !READ.contains(name)) else { continue };
        let shown = excerpt(name.as_bytes());
        let holds_geometry = holders.iter().any(|holder| !holder["extensions"][name].is_null());
        if name.contains("gaussian_splat") {
            return Err(Error::invalid(SPLATS));
        } else if holds_geometry && !HARMLESS.iter().any(|part| name.contains(part)) {
            return Err(entry.fault(format!(
                "its geometry is stored with the extension {shown}, which is not read; export it without that"
            )));
        }
        warnings.push(format!("it requires the extension {shown}, which is not read, so it may not look as it should"));
    }
    Ok(warnings)
}
