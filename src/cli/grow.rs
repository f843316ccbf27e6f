//! `frostwork grow`.

use super::args::Recipe;
use super::console::{tell, with_bar};
use super::grown::Grown;
use crate::base::files;
use crate::scene::FileKind;
use crate::scene::project::{Project, Record};
use crate::{Error, ExportOptions, Result, export};
use std::path::Path;

pub(super) fn run(recipe: &Recipe, output: Option<&Path>, lock: bool, json: bool) -> Result<()> {
    recipe.start_threads()?;
    let mut project = recipe.frost_project()?;
    let moment = recipe.moment(&project.scene)?;
    let is_project = output.is_some_and(|path| FileKind::of(path) == FileKind::Project);
    if lock && !is_project {
        return Err(Error::invalid("--lock stores the stems in a project; add -o NAME.frost"));
    }
    let Some(path) = output else {
        return Grown::new(recipe, &project, |_| Ok(()))?.at(&project.scene, &moment)?.print(json);
    };
    files::check_extension(path, &[export::EXTENSIONS, &["frost"]].concat())?;
    files::check_writable(path)?;
    let mut grown = Grown::new(recipe, &project, |mesh| project.scene.inputs(mesh).check_output(path))?;
    if is_project {
        if lock {
            project.scene.growth.strokes.extend(grown.frost.locks(None));
            grown.grow_again(&project.scene.growth)?;
        }
        Project { record: Some(Record::of(&grown.frost)), ..project.clone() }.save(path)?;
        return grown.at(&project.scene, &moment)?.print(json);
    }
    if project.scene.output.with_model && files::extension(path) != "usda" {
        tell("warning", "only USD takes the model along; `bake -o FILE.glb` writes a frosted model");
    }
    let grown = grown.at(&project.scene, &moment)?;
    let options = ExportOptions::of(&project.scene, &moment, &grown.frost, export::SQUARE_PAGE);
    with_bar(|progress| grown.frost.save_with(path, &options, progress))?;
    grown.print(json)
}
