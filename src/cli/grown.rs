//! The loading and growing that `grow`, `render` and `bake` share, and the summary that they print.

use super::args::Recipe;
use super::console::{print, warn, with_bar};
use crate::base::text::counted;
use crate::scene::project::{Mismatch, Project};
use crate::scene::{Moment, Scene};
use crate::{Error, Frost, Mesh, Result, Settings, bake};
use serde_json::json;
use std::time::Instant;

pub(super) struct Grown {
    pub frost: Frost,
    /// How it differs from the frost that the project saved.
    mismatch: Option<Mismatch>,
    load_seconds: f64,
    grow_seconds: f64,
}

impl Grown {
    /// `accept` may refuse the mesh before any frost is grown.
    pub fn new(recipe: &Recipe, project: &Project, accept: impl FnOnce(&Mesh) -> Result<()>) -> Result<Self> {
        Ok(Self::after(recipe, project, accept)?.0)
    }

    /// Like [`Grown::new`], with what `accept` returned.
    pub fn after<T>(recipe: &Recipe, project: &Project, accept: impl FnOnce(&Mesh) -> Result<T>) -> Result<(Self, T)> {
        let start = Instant::now();
        let mesh = with_bar(|progress| project.scene.source.load(progress))?;
        warn(&mesh.info().warnings);
        let blame = |error: Error| error.in_file(recipe.file.as_deref().unwrap_or(project.scene.source.path()));
        project.scene.check_names(&mesh).map_err(blame)?;
        let accepted = accept(&mesh)?;
        let loaded = Instant::now();
        let step = project.record.and_then(|record| record.step_on(&mesh));
        let frost = with_bar(|progress| Frost::grow_watched(&mesh, &project.scene.growth, step, progress, &mut |_| {}))
            .map_err(blame)?;
        let grow_seconds = loaded.elapsed().as_secs_f64();
        warn(frost.shortfall().as_slice());
        warn(frost.idle_strokes().as_slice());

        let mismatch = project.record.and_then(|record| record.mismatch(&frost));
        if let (Some(mismatch), Some(path)) = (mismatch, &recipe.file) {
            let error = Error::invalid(mismatch.to_string()).in_file(path);
            if recipe.strict {
                return Err(error);
            }
            warn(&[error.to_string()]);
        }
        Ok((Self { frost, mismatch, load_seconds: (loaded - start).as_secs_f64(), grow_seconds }, accepted))
    }

    pub fn tile(scene: &Scene) -> Result<Self> {
        let start = Instant::now();
        let frost = with_bar(|progress| bake::grow_tile(scene, progress))?;
        Ok(Self { frost, mismatch: None, load_seconds: 0.0, grow_seconds: start.elapsed().as_secs_f64() })
    }

    /// With other strokes, which leave the step as it is.
    pub fn grow_again(&mut self, settings: &Settings) -> Result<()> {
        let step = Some(self.frost.local_step());
        self.frost =
            with_bar(|progress| Frost::grow_watched(self.frost.mesh(), settings, step, progress, &mut |_| {}))?;
        Ok(())
    }

    pub fn at(self, scene: &Scene, moment: &Moment) -> Result<Self> {
        Ok(Self { frost: scene.frost_at(self.frost, moment)?, ..self })
    }

    pub fn print(&self, json: bool) -> Result<()> {
        let Self { frost, load_seconds, grow_seconds, .. } = self;
        let hash = format!("{:016x}", frost.hash());
        if !json {
            return print(&format!(
                "{}, {}, {}; step {:.3e}; hash {hash}; loaded in {load_seconds:.2} s, grown in {grow_seconds:.2} s",
                counted(frost.segment_count(), "segment"),
                counted(frost.branch_count(), "branch"),
                counted(frost.nucleus_count(), "nucleus"),
                frost.step(),
            ));
        }
        let mismatch = self.mismatch.map(|mismatch| {
            let saved_hash = format!("{:016x}", mismatch.saved);
            json!({"cause": mismatch.cause.name(), "saved_hash": saved_hash, "message": mismatch.to_string()})
        });
        let summary = json!({
            "segments": frost.segment_count(),
            "branches": frost.branch_count(),
            "nuclei": frost.nucleus_count(),
            "step": frost.step(),
            "hash": hash,
            "load_seconds": load_seconds,
            "grow_seconds": grow_seconds,
            "mismatch": mismatch,
        });
        print(&summary.to_string())
    }
}
