//! A project with its mesh and its frost.

use crate::bake::{self, Baker, Plan, SIZES, Uvs};
use crate::base::params::Table;
use crate::mesh::Source;
use crate::scene::project::{self, Record};
use crate::scene::{Moment, Scene};
use crate::{Error, ExportOptions, Frost, Maps, Mesh, Preset, Progress, Result, Settings};
use std::ops::RangeInclusive;
use std::path::Path;

/// What a `.frost` file holds: a mesh, how frost grows on it, and how the shot looks.
///
/// Its frost is grown when it is first needed, and again once the growth settings have changed.
///
/// ```
/// use frostwork::{Project, Stroke, glam::DVec3};
///
/// let mut project = Project::new("pane")?; // or a mesh file
/// project.set("segments", "5000")?;
/// project.settings_mut().add_stroke(Stroke::nucleus(DVec3::ZERO))?;
/// let hash = project.grow()?.hash();
/// # let folder = tempfile::tempdir().unwrap();
/// # std::env::set_current_dir(&folder).unwrap();
/// project.save("shot.frost")?;
/// assert_eq!(Project::open("shot.frost")?.grow()?.hash(), hash);
/// # Ok::<(), frostwork::Error>(())
/// ```
pub struct Project {
    file: project::Project,
    mesh: Mesh,
    /// Whether a project file can name the mesh.
    is_named: bool,
    /// The settings that the record is of.
    recorded: Settings,
    frost: Option<Frost>,
    /// About the frost.
    warnings: Vec<String>,
    progress: Progress,
}

impl Project {
    fn with_mesh(file: project::Project, mesh: Mesh, is_named: bool) -> Self {
        let recorded = file.scene.growth.clone();
        Self { file, mesh, is_named, recorded, frost: None, warnings: Vec::new(), progress: Progress::default() }
    }

    /// For a mesh file, or an embedded model by its name.
    pub fn new(mesh: impl AsRef<Path>) -> Result<Self> {
        let scene = Scene { source: Source::named(mesh.as_ref()), ..Scene::default() };
        let mesh = scene.source.load(&Progress::default())?;
        Ok(Self::with_mesh(scene.into(), mesh, true))
    }

    /// For a mesh in memory. A project file names its mesh, so this one cannot be saved.
    pub fn of_mesh(mesh: &Mesh) -> Self {
        Self::with_mesh(Scene::default().into(), mesh.clone(), false)
    }

    /// Reads a `.frost` file of any format so far, and its mesh.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let file = project::Project::load(path.as_ref())?;
        let mesh = file.scene.source.load(&Progress::default())?;
        Ok(Self::with_mesh(file, mesh, true))
    }

    /// Writes a `.frost` file. If the frost has been grown, the file records it, so that a later difference is noticed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if !self.is_named {
            return Err(Error::invalid(
                "a project names its mesh's file, and this mesh was given in memory; use Project::new",
            ));
        }
        crate::base::files::check_extension(path, &["frost"])?;
        self.scene().inputs(&self.mesh).check_output(path)?;
        self.settings().check_ranges()?;
        let record = self.file.record.filter(|_| self.recorded == *self.settings());
        project::Project { record, ..self.file.clone() }.save(path)
    }

    pub(super) fn scene(&self) -> &Scene {
        &self.file.scene
    }

    /// The model that frost grows on.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// All that decides the frost.
    pub fn settings(&self) -> &Settings {
        &self.file.scene.growth
    }

    /// To change them, or to add strokes and masks.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.file.scene.growth
    }

    /// Takes a preset's pattern. The seed, the number of segments, the strokes and the masks stay.
    pub fn choose(&mut self, preset: Preset) {
        self.file.scene.choose(preset);
    }

    /// Changes any setting of growth, look, view or output, as `--set` does. `frostwork settings` lists them.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.file.scene.set(key, value)?;
        self.file.scene.keys.remove_channel(key);
        Ok(())
    }

    /// From now on, long work reports here, and can be cancelled from another thread.
    pub fn report_to(&mut self, progress: &Progress) {
        self.progress = progress.clone();
    }

    pub(super) fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The finished frost, at rest.
    pub fn grow(&mut self) -> Result<&Frost> {
        self.file.scene.follow_up_axis();
        let frost = match self.frost.take().filter(|_| self.recorded == *self.settings()) {
            Some(frost) => frost,
            None => self.grow_anew()?,
        };
        Ok(self.frost.insert(frost))
    }

    fn grow_anew(&mut self) -> Result<Frost> {
        let settings = self.settings();
        if let Some(picture) = settings.masks.iter().filter(|mask| mask.enabled).find_map(|mask| mask.missing_file()) {
            return Err(Error::invalid("this picture of a mask is missing").in_file(picture));
        }
        let record = self.file.record.filter(|_| self.recorded == *settings);
        let step = record.and_then(|record| record.step_on(&self.mesh));
        let frost = Frost::grow_watched(&self.mesh, settings, step, &self.progress, &mut |_| {})?;
        self.recorded = settings.clone();
        let mismatch = record.and_then(|record| record.mismatch(&frost)).map(|mismatch| mismatch.to_string());
        self.warnings = [mismatch, frost.shortfall(), frost.idle_strokes()].into_iter().flatten().collect();
        self.file.record = Some(Record::of(&frost));
        Ok(frost)
    }

    /// About the frost that was last grown: that it is not the one that was saved, or that strokes did nothing.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The shot's first and last frame.
    pub fn frames(&self) -> RangeInclusive<u32> {
        self.scene().output.frames()
    }

    pub(super) fn moment(&self, frame: u32) -> Moment {
        self.scene().at(frame, 1.0)
    }

    /// The frost as a frame of the shot has it: grown so far, melted so far, and in the model's pose.
    pub fn frost_at(&mut self, frame: u32) -> Result<Frost> {
        let frost = self.grow()?.clone();
        self.scene().frost_at(frost, &self.moment(frame))
    }

    /// Its up axis, units and look, for [`Frost::save_with`] and [`Frost::write`].
    pub fn export_options(&self) -> ExportOptions {
        ExportOptions::for_scene(self.scene())
    }

    /// Bakes the finished frost into square maps, from 512 to 8192 texels a side. They are in the mesh's first set of UVs that
    /// is fit, or else in new ones: see [`Maps::uvs`].
    pub fn bake(&mut self, size: u32) -> Result<Maps> {
        let progress = self.progress.clone();
        self.with_baker(size, |baker, _| Ok(baker.first_maps(&progress)?.with_uvs(baker.corner_uvs())))
    }

    /// Writes what `frostwork bake` does: a folder of maps with the model and shaders; or, to a `.glb`, the frosted model.
    /// Returns its warnings.
    pub fn save_bake(&mut self, path: impl AsRef<Path>, size: u32) -> Result<Vec<String>> {
        let progress = self.progress.clone();
        bake::check_output(path.as_ref(), &self.scene().inputs(&self.mesh))?;
        self.with_baker(size, |baker, scene| baker.save(scene, path.as_ref(), &progress))
    }

    fn with_baker<T>(&mut self, size: u32, job: impl FnOnce(&Baker, &Scene) -> Result<T>) -> Result<T> {
        let size = SIZES.parse("the texture size", &size.to_string())? as usize;
        let frost = self.grow()?.clone();
        let scene = self.scene();
        let frost = scene.frost_to_bake(frost, &scene.still(1.0));
        let atlas = Plan::new(&self.mesh, Uvs::Auto, false)?.carry_out(&self.mesh, size, &self.progress)?;
        job(&Baker::new(&frost, &scene.look, 1.0, &atlas, size), scene)
    }
}
