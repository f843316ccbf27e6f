//! The one way from a project to its frost, and from there to pictures and files. The command line, the window and the
//! library all take it, so they give the same bytes.
//!
//! Whatever the user should be told on the way goes to the job's [`Progress`], as a remark.

mod bake;
mod cache;
mod curves;
#[cfg(feature = "render")]
mod pictures;

use crate::base::files::{self, Inputs};
use crate::base::params::Table;
use crate::frost::Stroke;
use crate::mesh::Source;
use crate::scene::project::{Cause, Comments, Mismatch, Project};
use crate::scene::{Moment, Scene};
use crate::{Error, Frost, Mesh, Progress, Result};
pub(crate) use bake::BakeOrder;
pub(crate) use cache::FrostCache;
pub(crate) use curves::CurvesOrder;
#[cfg(feature = "render")]
pub(crate) use pictures::FrameRenderer;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A project with its mesh. Its frost is grown when it is first needed, and again once the growth settings have changed.
pub(crate) struct Pipeline {
    pub scene: Scene,
    /// Where the project was paused, as a share of its shot.
    pub playhead: Option<f32>,
    pub tolerance: Tolerance,
    /// Whether it ends with its first delivery, which then needs no copy of a large frost.
    pub is_for_one_use: bool,
    pub report: Report,
    mesh: Mesh,
    cache: FrostCache,
    comments: Comments,
    /// The project's file, or else the mesh's: what an error is blamed on.
    origin: Option<PathBuf>,
}

/// Which frost will do in place of the one that the project saved. Any other is an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tolerance {
    None,
    /// That of settings edited by hand, or of locked stems on a mesh that has changed.
    WhatWasAskedFor,
    Any,
}

/// How the work so far went.
#[derive(Clone, Copy, Default)]
pub(crate) struct Report {
    pub loading: Duration,
    pub growing: Duration,
    /// How the frost differs from the one that the project saved.
    pub mismatch: Option<Mismatch>,
}

impl Pipeline {
    /// For a mesh that has been read already, and whatever is known of the frost on it.
    pub fn new(scene: Scene, mesh: Mesh, cache: FrostCache) -> Self {
        let (report, comments) = Default::default();
        Self {
            scene,
            playhead: None,
            tolerance: Tolerance::WhatWasAskedFor,
            is_for_one_use: false,
            report,
            mesh,
            cache,
            comments,
            origin: None,
        }
    }

    /// Reads the project's mesh. `file` is what the project was read from, if anything.
    pub fn load(project: Project, file: Option<&Path>, progress: &Progress) -> Result<Self> {
        let source = &project.scene.source;
        if let (Source::File(mesh), Some(file)) = (source, file)
            && !mesh.exists()
        {
            let advice = "correct the `mesh` line, or open the project in the window to find it";
            return Err(Error::invalid(format!("its mesh, {}, is missing; {advice}", mesh.display())).in_file(file));
        }
        let start = Instant::now();
        let mesh = source.load(progress)?;
        progress.warn_of_all(&mesh.info().warnings);
        let origin = Some(file.unwrap_or(source.path()).into());
        let report = Report { loading: start.elapsed(), ..Report::default() };
        let cache = FrostCache::of(&project);
        Ok(Self {
            origin,
            report,
            playhead: project.playhead,
            comments: project.comments,
            ..Self::new(project.scene, mesh, cache)
        })
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Every file that the project is made from.
    pub fn inputs(&self) -> Inputs {
        self.scene.inputs(&self.mesh)
    }

    fn blame(&self, error: Error) -> Error {
        match &self.origin {
            Some(origin) => error.in_file(origin),
            None => error,
        }
    }

    /// Refuses a scene that names a clip, a camera or a mask's picture that is not there.
    fn check(&self) -> Result<()> {
        if let Some((number, fault)) = self.scene.unread_mask() {
            let advice = "correct its `image` line, or open the project in the window to relink it";
            let cause = format!("mask {number}, image: {fault}; {advice}");
            return Err(self.blame(Error::invalid(cause)));
        }
        self.scene.check_names(&self.mesh).map_err(|error| self.blame(error))
    }

    /// The finished frost, at rest.
    pub fn frost(&mut self, progress: &Progress) -> Result<Arc<Frost>> {
        self.check()?;
        self.scene.follow_up_axis();
        if let Some(frost) = self.cache.frost(&self.scene.growth) {
            return Ok(Arc::clone(frost));
        }
        if let Some(assumption) = self.scene.growth.true_size(&self.mesh).assumption()
            && self.scene.growth.is_true_to_size()
        {
            progress.note(assumption);
        }
        let start = Instant::now();
        let frost = Arc::new(self.grow(progress)?);
        self.report.growing = start.elapsed();
        progress.warn_of_all(frost.shortfall().iter().chain(&frost.idle_strokes()));
        self.report.mismatch = self.cache.mismatch(&frost);
        if let Some(mismatch) = self.report.mismatch {
            if !self.tolerates(mismatch) {
                let advice = "Nothing was written. To take this frost, pass --accept, or save the project again: \
                              in the window, or with `frostwork grow PROJECT -o PROJECT`";
                return Err(self.blame(Error::invalid(format!("{mismatch}. {advice}"))));
            }
            progress.warn(self.blame(Error::invalid(mismatch.to_string())).to_string());
            self.cache.forget_record();
        }
        self.cache.keep(Arc::clone(&frost));
        Ok(frost)
    }

    fn tolerates(&self, mismatch: Mismatch) -> bool {
        // A lock is there to carry its stems over to another version of the mesh.
        let is_locked = self.scene.growth.strokes.iter().any(|stroke| matches!(stroke, Stroke::Lock { .. }));
        let is_asked_for = mismatch.cause == Cause::Edit || (mismatch.cause == Cause::Mesh && is_locked);
        match self.tolerance {
            Tolerance::None => false,
            Tolerance::WhatWasAskedFor => is_asked_for,
            Tolerance::Any => true,
        }
    }

    fn grow(&self, progress: &Progress) -> Result<Frost> {
        let settings = &self.scene.growth;
        let step = self.cache.step(settings, &self.mesh);
        Frost::grow_watched(&self.mesh, settings, step, progress, &mut |_| {}).map_err(|error| self.blame(error))
    }

    /// The frost as a moment has it: grown so far, melted so far, and in the model's pose.
    pub fn frost_at(&mut self, moment: &Moment, progress: &Progress) -> Result<Frost> {
        let frost = self.take_frost(progress)?;
        self.scene.frost_at(frost, moment)
    }

    /// The finished frost, to change. It is a copy, unless this is its last use.
    fn take_frost(&mut self, progress: &Progress) -> Result<Frost> {
        let frost = self.frost(progress)?;
        if self.is_for_one_use {
            self.cache.forget_frost();
        }
        Ok(Arc::unwrap_or_clone(frost))
    }

    /// Makes a stroke of every stem, so that it outlasts more detail, new strokes and a re-export.
    pub fn lock(&mut self, progress: &Progress) -> Result<()> {
        let locks = self.frost(progress)?.locks(None);
        self.scene.growth.strokes.extend(locks);
        let locked = self.grow(progress)?;
        self.cache.keep(locked.into());
        Ok(())
    }

    /// Refuses a place that the project could not be saved to.
    pub fn check_project_path(&self, path: &Path) -> Result<()> {
        files::check_extension(path, &["frost"])?;
        self.inputs().check_output(path)
    }

    /// The file records the mesh, and the frost if that has grown, so that a later difference is noticed.
    pub fn save_project(&self, path: &Path) -> Result<()> {
        self.check_project_path(path)?;
        self.scene.growth.check_ranges()?;
        let record = self.cache.record(&self.scene.growth, Some(self.mesh.fingerprint()));
        Project { scene: self.scene.clone(), record, playhead: self.playhead, comments: self.comments.clone() }
            .save(path)
    }
}
