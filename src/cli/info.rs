//! `frostwork info`.

use super::console::{print, warn, with_bar};
use crate::base::text::{grouped, listed};
use crate::mesh::Source;
use crate::mesh::rig::Clip;
use crate::scene::project::Project;
use crate::scene::{FileKind, Scene};
use crate::{Mesh, Result};
use serde_json::json;
use std::path::Path;

/// A scene gives one for each object; in JSON, one a line.
pub(super) fn mesh(path: &Path, json: bool) -> Result<()> {
    let scene = if FileKind::of(path) == FileKind::Project {
        Project::load(path)?.scene
    } else {
        Scene::on(Source::named(path))
    };
    for (object, mesh) in with_bar(|progress| Source::load_all(&scene.sources(), progress))?.iter().enumerate() {
        describe(mesh, scene.objects.get(object).map(|object| &object.name), json)?;
    }
    Ok(())
}

fn describe(mesh: &Mesh, name: Option<&String>, json: bool) -> Result<()> {
    let info = mesh.info();
    if json {
        warn(&info.warnings);
        let mut summary = json!({
            "triangles": info.triangles,
            "area": info.area,
            "bounds": [info.bounds.min, info.bounds.max],
            "parts": info.parts,
            "has_uvs": info.has_uvs,
            "materials": info.materials,
            "objects": info.objects,
            "animations": info.animations,
            "warnings": info.warnings,
        });
        if let Some(name) = name {
            summary["name"] = name.as_str().into();
        }
        return print(&summary.to_string());
    }
    if let Some(name) = name {
        print(&format!("\nobject     {}", listed(std::slice::from_ref(name))))?;
    }
    let repairs = if info.warnings.is_empty() { "none".into() } else { info.warnings.join("\n           ") };
    let names = |names: &[String]| if names.is_empty() { "none".into() } else { listed(names) };
    let clip = |(number, clip): (usize, &Clip)| {
        format!("{number}: {} ({:.2} s)", listed(std::slice::from_ref(&clip.name)), clip.duration)
    };
    let clips: Vec<String> = mesh.rig().clips.iter().enumerate().map(clip).collect();
    print(&format!(
        "triangles  {}\narea       {}\nbounds     {} to {}\nparts      {}\nUVs        {}\nmaterials  {}\nobjects    {}\nanimations {}\nrepairs    {repairs}",
        grouped(info.triangles),
        info.area as f32,
        info.bounds.min,
        info.bounds.max,
        grouped(info.parts),
        if info.has_uvs { "yes" } else { "no" },
        names(&info.materials),
        names(&info.objects),
        if clips.is_empty() { "none".into() } else { clips.join("\n           ") },
    ))
}
