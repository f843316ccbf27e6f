//! `frostwork grow`, and the loading and growing that the other commands share with it.

use super::args::Recipe;
use super::console::{print, warn, with_bar};
use crate::base::files;
use crate::base::text::counted;
use crate::scene::project::Project;
use crate::scene::{Document, Scene};
use crate::{ExportOptions, Mesh};
use crate::{Frost, Result, export};
use serde_json::json;
use std::path::Path;
use std::time::Instant;

pub(super) struct Grown {
    /// Finished, whatever `--progress` says.
    pub frost: Frost,
    load_seconds: f64,
    grow_seconds: f64,
}

impl Grown {
    /// `accept` may refuse the mesh before any frost is grown.
    pub fn new(project: &Project, accept: impl FnOnce(&Mesh) -> Result<()>) -> Result<Self> {
        let (scene, start) = (&project.scene, Instant::now());
        let mesh = with_bar(|progress| scene.source.load(progress))?;
        warn(&mesh.info().warnings);
        accept(&mesh)?;
        let loaded = Instant::now();
        let frost = with_bar(|progress| Frost::grow_with(&mesh, &scene.growth, progress))?;
        let (got, wanted) = (frost.segment_count(), scene.growth.segments as usize);
        if got.abs_diff(wanted) * 10 > wanted * 3 && scene.growth.strokes.is_empty() && scene.growth.fill_gaps {
            warn(&[format!(
                "these settings give {} on this mesh, and cannot come nearer to {wanted}",
                counted(got, "segment")
            )]);
        }
        warn(project.hash.and_then(|saved| Project::mismatch(Some(saved), frost.hash())).as_slice());
        Ok(Self { frost, load_seconds: (loaded - start).as_secs_f64(), grow_seconds: loaded.elapsed().as_secs_f64() })
    }

    pub fn tile(scene: &Scene) -> Result<Self> {
        let start = Instant::now();
        Ok(Self {
            frost: with_bar(|progress| scene.grow_tile(progress))?,
            load_seconds: 0.0,
            grow_seconds: start.elapsed().as_secs_f64(),
        })
    }

    pub fn until(self, playhead: f32) -> Self {
        Self { frost: self.frost.until(playhead), ..self }
    }

    pub fn print(&self, json: bool) -> Result<()> {
        let frost = &self.frost;
        let (segments, branches, nuclei) = (frost.segment_count(), frost.branch_count(), frost.nucleus_count());
        let hash = format!("{:016x}", frost.hash());
        print(&if json {
            json!({
                "segments": segments,
                "branches": branches,
                "nuclei": nuclei,
                "step": frost.step(),
                "hash": hash,
                "load_seconds": self.load_seconds,
                "grow_seconds": self.grow_seconds,
            })
            .to_string()
        } else {
            let counts =
                [counted(segments, "segment"), counted(branches, "branch"), counted(nuclei, "nucleus")].join(", ");
            format!(
                "{counts}; step {:.3e}; hash {hash}; loaded in {:.2} s, grown in {:.2} s",
                frost.step(),
                self.load_seconds,
                self.grow_seconds
            )
        })
    }
}

/// Refuses, before any work is done, an output that could not be written or that is the mesh itself.
pub(super) fn check_output(path: &Path, formats: &[&str], scene: &Scene) -> Result<()> {
    if !formats.contains(&files::extension(path).as_str()) {
        return Err(export::unknown_format(path, formats));
    }
    scene.check_output(path)
}

pub(super) fn run(recipe: &Recipe, output: Option<&Path>, json: bool) -> Result<()> {
    recipe.start_threads()?;
    let (project, playhead) = (recipe.frost_project()?, recipe.progress()?.unwrap_or(1.0));
    output
        .iter()
        .try_for_each(|path| check_output(path, &[export::EXTENSIONS, &["frost"]].concat(), &project.scene))?;
    let grown = Grown::new(&project, |_| Ok(()))?;
    let is_project = |path: &&Path| Document::of(path) == Document::Project;
    output
        .filter(is_project)
        .into_iter()
        .try_for_each(|path| Project { scene: project.scene.clone(), hash: Some(grown.frost.hash()) }.save(path))?;
    let (grown, options) = (grown.until(playhead), project.scene.export_options(ExportOptions::default().page));
    output
        .filter(|path| !is_project(path))
        .into_iter()
        .try_for_each(|path| with_bar(|progress| grown.frost.save_with(path, &options, progress)))?;
    grown.print(json)
}
