//! `frostwork grow`.

use super::console::with_bar;
use super::recipe::Recipe;
use super::summary::print_summary;
use crate::base::files;
use crate::pipeline::{CurvesOrder, Pipeline, Tolerance};
use crate::scene::FileKind;
use crate::scene::project::Handwork;
use crate::{Error, Progress, Result, export};
use std::path::Path;

pub(super) fn run(recipe: &Recipe, output: Option<&Path>, [lock, split]: [bool; 2], json: bool) -> Result<()> {
    recipe.start_threads()?;
    let mut project = recipe.frost_project()?;
    let mut moment = recipe.moment(&mut project, |project| project.scene.finished())?;
    let is_project = output.is_some_and(|path| FileKind::of(path) == FileKind::Project);
    if lock && !is_project {
        return Err(Error::invalid("--lock stores the stems in a project; add -o NAME.frost"));
    }
    if let Some(path) = output {
        files::check_extension(path, &[export::EXTENSIONS, &["frost"]].concat())?;
        files::check_writable(path)?;
    }
    let mut pipeline = recipe.load(project.clone())?;
    if split {
        with_bar(|progress| pipeline.split(progress))?;
        project.scene = pipeline.scene.clone();
        moment = recipe.moment(&mut project, |project| project.scene.finished())?;
    }
    let handwork = Handwork::of(&project, lock);
    // A summary delivers nothing, and saving a project is how its new frost is accepted.
    if (output.is_none() || is_project) && pipeline.tolerance == Tolerance::WhatWasAskedFor {
        pipeline.tolerance = Tolerance::Any;
    }
    let frosts = with_bar(|progress| match output {
        Some(path) if is_project => {
            save_project(&mut pipeline, path, lock, &handwork, progress)?;
            pipeline.frosts_at(&moment, progress)
        }
        Some(path) => pipeline.save_curves(&CurvesOrder::new(path.into(), moment), progress),
        None => pipeline.frosts_at(&moment, progress),
    })?;
    print_summary(&frosts, &pipeline, json)
}

fn save_project(
    pipeline: &mut Pipeline,
    path: &Path,
    lock: bool,
    handwork: &Handwork,
    progress: &Progress,
) -> Result<()> {
    pipeline.check_project_path(path)?;
    pipeline.grown(progress)?;
    if lock {
        pipeline.lock(progress)?;
    }
    if let Some(kept) = handwork.keep_what_it_replaces(path)? {
        progress.note(kept);
    }
    pipeline.save_project(path)
}
