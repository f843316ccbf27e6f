//! A project with its mesh and its frost.

use crate::bake::SIZES;
use crate::base::progress::Remark;
use crate::mesh::Source;
use crate::pipeline::{BakeOrder, CurvesOrder, FrostCache, Pipeline, Tolerance};
use crate::scene::{Owner, Scene, project};
use crate::{Error, ExportOptions, Frost, Maps, Mesh, Preset, Progress, Result, Settings};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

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
    pipeline: Pipeline,
    /// Whether a project file can name the mesh.
    is_named: bool,
    /// What [`Project::grow`] has lent.
    lent: Option<Arc<Frost>>,
    warnings: Vec<String>,
    progress: Progress,
}

impl Project {
    fn of(pipeline: Pipeline, is_named: bool) -> Self {
        Self { pipeline, is_named, lent: None, warnings: Vec::new(), progress: Progress::default() }
    }

    /// For a mesh file, or an embedded model by its name.
    pub fn new(mesh: impl AsRef<Path>) -> Result<Self> {
        let scene = Scene::on(Source::named(mesh.as_ref()));
        Ok(Self::of(Pipeline::load(scene.into(), None, &Progress::default())?, true))
    }

    /// For a mesh in memory. A project file names its mesh, so this one cannot be saved.
    pub fn of_mesh(mesh: &Mesh) -> Self {
        Self::of(Pipeline::new(Scene::default(), vec![mesh.clone()], FrostCache::default()), false)
    }

    /// Reads a `.frost` file of any format so far, and its mesh.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::of(Pipeline::load(project::Project::load(path)?, Some(path), &Progress::default())?, true))
    }

    /// Writes a `.frost` file. It records the mesh, and the frost if that has grown, so that a later difference is noticed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if !self.is_named {
            let cause = "a project names its mesh's file, and this mesh was given in memory; use Project::new";
            return Err(Error::invalid(cause));
        }
        self.pipeline.save_project(path.as_ref())
    }

    /// The model that frost grows on. In a scene, it is the first object's.
    pub fn mesh(&self) -> &Mesh {
        &self.pipeline.meshes()[0]
    }

    /// The names of a scene's objects. A project of one model has none.
    pub fn objects(&self) -> Vec<&str> {
        self.pipeline.scene.objects.iter().map(|object| object.name.as_str()).collect()
    }

    /// All that decides the frost. In a scene, its masks and strokes act on every object, and [`Project::set`] changes the rest.
    pub fn settings(&self) -> &Settings {
        &self.pipeline.scene.growth
    }

    fn edit(&mut self) -> &mut Scene {
        self.warnings.clear();
        &mut self.pipeline.scene
    }

    /// To change them, or to add strokes and masks.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.edit().growth
    }

    /// Takes a preset's pattern. The seed, the number of segments, the strokes and the masks stay.
    pub fn choose(&mut self, preset: Preset) {
        self.edit().choose(preset);
    }

    /// Changes any setting of growth, look, view or output, as `--set` does. `frostwork settings` lists them.
    /// A key such as `bottle.position` is that of one object or light.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.edit().override_with(&[(key, value)])
    }

    /// From now on, a frost that is not the one that the file saved, as when its mesh has changed, is a warning and no error.
    pub fn accept_another_frost(&mut self) {
        self.pipeline.tolerance = Tolerance::Any;
    }

    /// From now on, long work reports here, and can be cancelled from another thread.
    pub fn report_to(&mut self, progress: &Progress) {
        self.progress = progress.clone();
    }

    /// Runs a job, and keeps its warnings.
    pub(super) fn run<T>(&mut self, job: impl FnOnce(&mut Pipeline, &Progress) -> Result<T>) -> Result<T> {
        let outcome = job(&mut self.pipeline, &self.progress);
        for remark in self.progress.take_remarks() {
            if let Remark::Warning(warning) = remark
                && !self.warnings.contains(&warning)
            {
                self.warnings.push(warning);
            }
        }
        outcome
    }

    /// What the command line would have warned of, since the last change of a setting. [`Mesh::info`] has the mesh's own.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The finished frost, at rest.
    pub fn grow(&mut self) -> Result<&Frost> {
        self.pipeline.check_one_model("`grow_object` gives the frost of each")?;
        self.lend(0)
    }

    /// The finished frost of one of a scene's objects, at rest and in the coordinates of its own file.
    pub fn grow_object(&mut self, name: &str) -> Result<&Frost> {
        match self.pipeline.scene.owner_named(name)? {
            Owner::Object(object) => self.lend(object),
            _ => Err(Error::invalid(format!("`{name}` is a light"))),
        }
    }

    fn lend(&mut self, object: usize) -> Result<&Frost> {
        let frost = self.run(Pipeline::grown)?.frosts.swap_remove(object);
        Ok(self.lent.insert(frost))
    }

    /// The shot's first and last frame.
    pub fn frames(&self) -> RangeInclusive<u32> {
        self.pipeline.scene.output.frames()
    }

    /// The frost as a frame of the shot has it: grown so far, melted so far, and in the model's pose.
    pub fn frost_at(&mut self, frame: u32) -> Result<Frost> {
        let moment = self.pipeline.scene.at(frame);
        self.pipeline.check_one_model("`save_curves` writes the frost of them all")?;
        Ok(self.run(|pipeline, progress| pipeline.frosts_at(&moment, progress))?.swap_remove(0))
    }

    /// Its up axis, units and look, for [`Frost::write`].
    pub fn export_options(&self) -> ExportOptions {
        ExportOptions::for_scene(&self.pipeline.scene)
    }

    /// Writes what `frostwork grow -o` does: the frost as `.ply`, `.obj`, `.usda`, `.glb` or `.svg`.
    pub fn save_curves(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let order = CurvesOrder::new(path.as_ref().into(), self.pipeline.scene.finished());
        self.run(|pipeline, progress| pipeline.save_curves(&order, progress).map(drop))
    }

    /// Bakes the finished frost into square maps, from 512 to 8192 texels a side. They are in the mesh's first set of UVs that
    /// is fit, or else in new ones: see [`Maps::uvs`].
    pub fn bake(&mut self, size: u32) -> Result<Maps> {
        let order = self.bake_order(size)?;
        self.pipeline.check_one_model("`save_bake` writes the maps of each")?;
        self.run(|pipeline, progress| pipeline.bake(&order, 0, progress))
    }

    /// Writes what `frostwork bake` does: a folder of maps with the model and shaders; or, to a `.glb`, the frosted model.
    pub fn save_bake(&mut self, path: impl AsRef<Path>, size: u32) -> Result<()> {
        let order = self.bake_order(size)?;
        self.run(|pipeline, progress| pipeline.save_bake(&order, path.as_ref(), progress).map(drop))
    }

    fn bake_order(&self, size: u32) -> Result<BakeOrder> {
        let size = SIZES.parse("the texture size", &size.to_string())? as usize;
        Ok(BakeOrder::new(self.pipeline.scene.finished(), size))
    }
}
