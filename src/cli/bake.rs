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
    let mut project = recipe.frost_project()?;
    // Maps are in the UVs, and so suit every pose.
    project.scene.output.animation = crate::scene::NONE.into();
    let moment = recipe.moment(&project.scene)?;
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
    let grown = grown.at(&project.scene, &moment)?;
    let maps = with_bar(|progress| grown.frost.bake_with(size, progress))?;
    warn(maps.warnings());
    with_bar(|progress| maps.save_with(folder, progress))?;
    grown.print(json)
}
