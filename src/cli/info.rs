//! `frostwork info`.

use super::console::{print, warn, with_bar};
use crate::Result;
use crate::base::text::{grouped, listed};
use crate::mesh::Source;
use crate::mesh::rig::Clip;
use crate::scene::FileKind;
use serde_json::json;
use std::path::Path;

pub(super) fn mesh(path: &Path, json: bool) -> Result<()> {
    let source = if FileKind::of(path) == FileKind::Project {
        crate::scene::project::Project::load(path)?.scene.source
    } else {
        Source::named(path)
    };
    let mesh = with_bar(|progress| source.load(progress))?;
    let info = mesh.info();
    if json {
        warn(&info.warnings);
        let summary = json!({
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
        return print(&summary.to_string());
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
