//! `frostwork grow`.

use super::args::Recipe;
use super::console::with_bar;
use super::grown::Grown;
use crate::base::files;
use crate::scene::FileKind;
use crate::scene::project::{Project, Record};
use crate::{ExportOptions, Result, export};
use std::path::Path;

pub(super) fn run(recipe: &Recipe, output: Option<&Path>, json: bool) -> Result<()> {
    recipe.start_threads()?;
    let project = recipe.frost_project()?;
    let playhead = recipe.progress()?.unwrap_or(1.0);
    let Some(path) = output else {
        return Grown::new(recipe, &project, |_| Ok(()))?.until(playhead).posed(&project.scene)?.print(json);
    };
    files::check_extension(path, &[export::EXTENSIONS, &["frost"]].concat())?;
    files::check_writable(path)?;
    let grown = Grown::new(recipe, &project, |mesh| mesh.inputs().check_output(path))?;
    if FileKind::of(path) == FileKind::Project {
        Project { record: Some(Record::of(&grown.frost)), ..project }.save(path)?;
        return grown.until(playhead).print(json);
    }
    let grown = grown.until(playhead).posed(&project.scene)?;
    let options = ExportOptions::of(&project.scene, ExportOptions::default().page);
    with_bar(|progress| grown.frost.save_with(path, &options, progress))?;
    grown.print(json)
}
