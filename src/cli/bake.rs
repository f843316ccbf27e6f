//! `frostwork bake`.

use super::args::Recipe;
use super::console::{warn, with_bar};
use super::grown::Grown;
use crate::Result;
use crate::bake::{SIZES, check_folder, check_uvs};
use crate::base::files::Inputs;
use std::path::Path;

pub(super) fn run(recipe: &Recipe, folder: &Path, size: &str, tileable: bool, json: bool) -> Result<()> {
    recipe.start_threads()?;
    let project = recipe.frost_project()?;
    let playhead = recipe.progress()?.unwrap_or(1.0);
    let size = SIZES.parse("--size", size)? as u32;
    check_folder(folder, &Inputs::default())?;
    let grown = if tileable {
        Grown::tile(&project.scene)?
    } else {
        Grown::new(recipe, &project, |mesh| {
            check_folder(folder, &project.scene.inputs(mesh))?;
            check_uvs(mesh).map_err(|error| error.in_file(project.scene.source.path()))
        })?
    };
    let grown = grown.until(playhead);
    let maps = with_bar(|progress| grown.frost.bake_with(size, progress))?;
    warn(maps.warnings());
    with_bar(|progress| maps.save_with(folder, progress))?;
    grown.print(json)
}
