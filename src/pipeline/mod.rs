//! The one way from a project to its frost, and from there to pictures and files. The command line, the window and the
//! library all take it, so they give the same bytes.
//!
//! Whatever the user should be told on the way goes to the job's [`Progress`], as a remark.

mod bake;
mod cache;
mod curves;
#[cfg(feature = "render")]
mod pictures;
#[cfg(feature = "render")]
mod shot;

use crate::base::files::{self, Inputs};
use crate::base::params::Table;

use crate::mesh::Source;
use crate::scene::project::{Cause, Comments, Mismatch, Project};
use crate::scene::{Moment, Owner, Recipe, Scene};
use crate::{Error, Frost, Mesh, Progress, Result, Settings};
pub(crate) use bake::BakeOrder;
pub(crate) use cache::{FrostCache, Grown};
pub(crate) use curves::CurvesOrder;
#[cfg(feature = "render")]
pub(crate) use pictures::FrameRenderer;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A project with its meshes. Its frost is grown when it is first needed, and again once the growth settings have changed.
pub(crate) struct Pipeline {
    pub scene: Scene,
    /// Where the project was paused, as a share of its shot.
    pub playhead: Option<f32>,
    pub tolerance: Tolerance,
    /// Whether it ends with its first delivery, which then needs no copy of a large frost.
    pub is_for_one_use: bool,
    pub report: Report,
    /// By object.
    meshes: Vec<Mesh>,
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
    /// For meshes that have been read already, and whatever is known of the frost on them.
    pub fn new(scene: Scene, meshes: Vec<Mesh>, cache: FrostCache) -> Self {
        let (report, comments) = Default::default();
        Self {
            scene,
            playhead: None,
            tolerance: Tolerance::WhatWasAskedFor,
            is_for_one_use: false,
            report,
            meshes,
            cache,
            comments,
            origin: None,
        }
    }

    /// Reads the project's meshes. `file` is what the project was read from, if anything.
    pub fn load(project: Project, file: Option<&Path>, progress: &Progress) -> Result<Self> {
        let scene = &project.scene;
        if let Some((mesh, file)) = scene.missing_file().zip(file) {
            let advice = "correct the `mesh` line, or open the project in the window to find it";
            return Err(Error::invalid(format!("its mesh, {}, is missing; {advice}", mesh.display())).in_file(file));
        }
        let start = Instant::now();
        let meshes = Source::load_all(&scene.sources(), progress)?;
        let mut told = HashSet::new();
        for (object, mesh) in meshes.iter().enumerate() {
            for warning in mesh.info().warnings.iter().filter(|&warning| told.insert(warning)) {
                progress.warn(scene.said_of(object, warning));
            }
        }
        let origin = Some(file.unwrap_or(scene.source.path()).into());
        let report = Report { loading: start.elapsed(), ..Report::default() };
        let cache = FrostCache::of(&project);
        Ok(Self {
            origin,
            report,
            playhead: project.playhead,
            comments: project.comments,
            ..Self::new(project.scene, meshes, cache)
        })
    }

    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// Every file that the project is made from.
    pub fn inputs(&self) -> Inputs {
        self.scene.inputs(&self.meshes)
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
        self.scene.check_names(&self.meshes).map_err(|error| self.blame(error))
    }

    /// Refuses a scene of objects, for a job that is about one model.
    pub fn check_one_model(&self, advice: &str) -> Result<()> {
        if self.scene.has_objects() {
            return Err(self.blame(Error::invalid(format!("this is a scene of objects; {advice}"))));
        }
        Ok(())
    }

    /// The screen takes its shape from the output, which may have changed since it was loaded.
    fn fit_screen(&mut self, progress: &Progress) -> Result<()> {
        if self.scene.is_screen() {
            let screen = self.scene.sources()[0].load(progress)?;
            if screen.fingerprint() != self.meshes[0].fingerprint() {
                self.meshes[0] = screen;
            }
        }
        Ok(())
    }

    pub fn grown(&mut self, progress: &Progress) -> Result<Grown> {
        self.check()?;
        self.scene.settle();
        self.fit_screen(progress)?;
        if let Some(grown) = self.cache.grown(&self.scene) {
            return Ok(grown.clone());
        }
        for (object, mesh) in self.meshes.iter().enumerate() {
            let growth = self.scene.objects.get(object).map_or(&self.scene.growth, |object| &object.growth);
            let is_first = !self.meshes[..object].iter().any(|earlier| earlier.is(mesh));
            if is_first
                && (growth.is_true_to_size() || self.scene.has_objects())
                && let Some(assumption) = growth.true_size(mesh).assumption()
            {
                progress.note(self.scene.said_of(object, assumption));
            }
        }
        let start = Instant::now();
        let grown = self.grow(progress)?;
        self.report.growing = start.elapsed();
        for (object, frost) in grown.frosts.iter().enumerate().filter(|&(object, _)| self.scene.frosts(object)) {
            for warning in frost.shortfall().iter().chain(&frost.idle_strokes()) {
                progress.warn(self.scene.said_of(object, warning));
            }
        }
        self.report.mismatch = self.cache.mismatch(&self.scene, &grown);
        if let Some(mismatch) = self.report.mismatch {
            if !self.tolerates(mismatch) {
                let advice = "Nothing was written. To take this frost, pass --accept, or save the project again: \
                              in the window, or with `frostwork grow PROJECT -o PROJECT`";
                return Err(self.blame(Error::invalid(format!("{mismatch}. {advice}"))));
            }
            progress.warn(self.blame(Error::invalid(mismatch.to_string())).to_string());
            self.cache.forget_record();
        }
        self.cache.keep(&self.scene, grown.clone());
        Ok(grown)
    }

    fn tolerates(&self, mismatch: Mismatch) -> bool {
        // A lock is there to carry its stems over to another version of the mesh.
        let is_locked = self.scene.growths().any(Settings::has_lock);
        let is_asked_for = mismatch.cause == Cause::Edit || (mismatch.cause == Cause::Mesh && is_locked);
        match self.tolerance {
            Tolerance::None => false,
            Tolerance::WhatWasAskedFor => is_asked_for,
            Tolerance::Any => true,
        }
    }

    /// Only what has changed grows again.
    fn grow(&self, progress: &Progress) -> Result<Grown> {
        let mut grown = Grown::default();
        for (object, (mesh, Recipe { settings, timing })) in
            self.meshes.iter().zip(self.scene.recipes(&self.meshes)).enumerate()
        {
            let frost = match grown.find(mesh, &settings).or_else(|| self.cache.latest()?.find(mesh, &settings)) {
                Some(frost) => Arc::clone(frost),
                None => Frost::grow_watched(mesh, &settings, self.cache.known(mesh, &settings), progress, None)
                    .map_err(|error| self.blame(self.scene.about(object, error)))?
                    .into(),
            };
            grown.frosts.push(frost);
            grown.timings.push(timing);
        }
        Ok(grown)
    }

    /// By object, as a moment has it: grown so far, melted so far, and in the model's pose.
    pub fn frosts_at(&mut self, moment: &Moment, progress: &Progress) -> Result<Vec<Frost>> {
        let frosts = self.take_grown(progress)?.into_frosts(moment);
        let instances = self.scene.arrange(&self.meshes, moment, None).instances;
        let has_deaths = moment.look.melt > 0.0 || self.scene.output.death;
        let mut all = Vec::new();
        for (mut frost, instance) in frosts.zip(instances.iter()) {
            let [progress, melt] = frost.timing().own([moment.progress, moment.look.melt]);
            if has_deaths {
                frost = frost.melted(melt);
            }
            all.push(frost.until(progress).posed(instance.pose.clone()));
        }
        Ok(all)
    }

    /// The finished frost, to change. The cache keeps it too, unless this is its last use.
    fn take_grown(&mut self, progress: &Progress) -> Result<Grown> {
        let grown = self.grown(progress)?;
        if self.is_for_one_use {
            self.cache.forget_frost();
        }
        Ok(grown)
    }

    /// Makes a stroke of every stem, so that it outlasts more detail, new strokes and a re-export.
    pub fn lock(&mut self, progress: &Progress) -> Result<()> {
        for (object, frost) in self.grown(progress)?.frosts.iter().enumerate() {
            let owner = if self.scene.has_objects() { Owner::Object(object) } else { Owner::Scene };
            self.scene.growth_of_mut(owner).strokes.extend(frost.locks(None));
        }
        let locked = self.grow(progress)?;
        self.cache.keep(&self.scene, locked);
        Ok(())
    }

    /// Makes an object of each that the files hold.
    pub fn split(&mut self, progress: &Progress) -> Result<()> {
        let mut outcome = Ok(());
        let mut has_split = false;
        for (object, source) in self.scene.sources().into_iter().enumerate().rev() {
            match source.parts(&self.meshes[object]) {
                Ok(parts) => {
                    let parts = Source::load_all(&parts, progress)?;
                    self.scene.split(&self.meshes, object, &parts)?;
                    self.meshes.remove(object);
                    self.meshes.extend(parts);
                    has_split = true;
                }
                Err(error) => outcome = Err(error.in_file(source.path())),
            }
        }
        if has_split { Ok(()) } else { outcome }
    }

    /// Refuses a place that the project could not be saved to.
    pub fn check_project_path(&self, path: &Path) -> Result<()> {
        files::check_extension(path, &["frost"])?;
        self.inputs().check_output(path)
    }

    /// The file records the mesh, and the frost if that has grown, so that a later difference is noticed.
    pub fn save_project(&self, path: &Path) -> Result<()> {
        self.check_project_path(path)?;
        self.scene.growths().try_for_each(Settings::check_ranges)?;
        let record = self.cache.record(&self.scene, Some(self.meshes[0].fingerprint()));
        Project { scene: self.scene.clone(), record, playhead: self.playhead, comments: self.comments.clone() }
            .save(path)
    }
}
