//! `frostwork bake`.

use super::args::Recipe;
use super::console::{warn, with_bar};
use super::grow::Grown;
use crate::bake::{SIZES, check_uvs};
use crate::{Error, Result};
use std::path::Path;

pub(super) fn run(recipe: &Recipe, folder: &Path, size: &str, tileable: bool, json: bool) -> Result<()> {
    recipe.start_threads()?;
    let (project, playhead, size) =
        (recipe.frost_project()?, recipe.progress()?.unwrap_or(1.0), SIZES.parse("--size", size)? as u32);
    if folder.exists() && !folder.is_dir() {
        return Err(Error::invalid(format!("{} is a file; the maps need a folder", folder.display())));
    }
    let grown = if tileable {
        Grown::tile(&project.scene)?
    } else {
        Grown::new(&project, |mesh| check_uvs(mesh).map_err(|error| error.in_file(project.scene.source.path())))?
    };
    let grown = grown.until(playhead);
    let maps = with_bar(|progress| grown.frost.bake_with(size, progress))?;
    warn(maps.warnings());
    with_bar(|progress| maps.save_with(folder, progress))?;
    grown.print(json)
}
