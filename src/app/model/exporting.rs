//! From the export dialog's choices to a running job.

use super::export_dialog::{Packing, Tab};
use super::state::App;
use crate::app::jobs::export::{Export, Job};
use crate::app::jobs::task::Task;
use crate::film::Order;
use crate::mesh::Source;
use crate::pipeline::{BakeOrder, CurvesOrder};
use crate::render::PictureOptions;
use crate::scene::keys::PROGRESS;
use crate::scene::{ClipFormat, Moment, Motion};
use crate::{Error, Model, Result};
use std::path::PathBuf;

const SMALLEST_MAP: usize = 512;
const MOST_SCREENSHOTS: u32 = 100_000;

impl App {
    /// What the dialog's choices amount to.
    pub fn export_to(&self, tab: Tab, path: PathBuf) -> Export {
        let choices = &self.export_dialog.choices;
        let scene = &self.document.scene;
        let order = |path| Order::new(path, scene, self.moment(), choices.supersample);
        match tab {
            Tab::Curves => {
                let mut moment = self.seen();
                if !choices.at_playhead {
                    moment = Moment { view: moment.view, is_free: moment.is_free, ..scene.finished() };
                }
                let order = CurvesOrder { path, moment, page: self.panels.viewport_size };
                Export::Curves { order, is_posed: choices.at_playhead }
            }
            Tab::Textures => {
                let is_at_playhead = choices.packing == Packing::Glb && choices.glb_at_playhead;
                let order = BakeOrder {
                    moment: if is_at_playhead { self.moment() } else { scene.finished() },
                    size: glam::USizeVec2::splat(SMALLEST_MAP << choices.side as u32),
                    uvs: choices.uvs,
                    is_per_material: choices.per_material,
                    is_tileable: choices.tileable
                        && scene.sources() == [Source::Embedded(Model::Pane)]
                        && !scene.has_objects(),
                };
                Export::Bake { order, path }
            }
            Tab::Picture => Export::Pictures(order(path)),
            Tab::Clip => Export::Pictures(Order { frames: Some(choices.frames(&scene.output)), ..order(path) }),
        }
    }

    /// What the user should know of the choices, or why they cannot be written.
    pub(super) fn check_export(&mut self, tab: Tab) -> Result<Vec<String>> {
        let scene = &self.document.scene;
        let mesh = self.loader.meshes.first().ok_or_else(|| Error::invalid("no model has loaded yet"))?;
        scene.check_names(&self.loader.meshes)?;
        if let Some((_, fault)) = scene.unread_mask() {
            return Err(Error::invalid(format!("a mask's picture cannot be used: {fault}; relink it under Direct")));
        }
        let name = self.export_dialog.choices.naming(tab, &scene.output).2.unwrap_or_default();
        match self.export_to(tab, name.into()) {
            Export::Bake { .. } if scene.has_objects() => {
                return Ok(vec!["each object with frost is baked apart, by its name".into()]);
            }
            Export::Bake { order, .. } if !order.is_tileable => return self.export_dialog.plan_bake(mesh),
            Export::Bake { .. } | Export::Curves { .. } => {}
            Export::Pictures(order) => {
                order.check_choices(scene)?;
                if tab == Tab::Clip && matches!(scene.output.clip_format, ClipFormat::Mp4 | ClipFormat::Mov) {
                    self.export_dialog.check_ffmpeg()?;
                }
            }
        }
        Ok(Vec::new())
    }

    /// Returns whether it has begun.
    pub(super) fn start_job(&mut self, export: Export) -> bool {
        let (Some(mut pipeline), Some(gpu)) = (self.pipeline(), self.gpu.clone()) else { return false };
        if self.export.is_some() {
            self.report(Err(Error::invalid("another file is still being written; wait for it, or cancel it")));
            return false;
        }
        let scene = &mut pipeline.scene;
        // A turntable shows the frost as the window has it.
        if matches!(export, Export::Pictures(_))
            && scene.output.motion == Motion::Turntable
            && !scene.keys.has(PROGRESS)
        {
            scene.output.grows_to *= self.timeline.playhead;
        }
        let known = scene.sources().iter().flat_map(|source| self.loader.warnings_of(source)).cloned().collect();
        let job = Job { export, pipeline, gpu, known };
        self.export = Some(Task::start(&self.wake, move |progress| job.run(progress)));
        true
    }

    /// The view as it is, at the size that it has.
    pub(super) fn screenshot(&self, path: PathBuf) -> Export {
        let options = PictureOptions { supersample: PictureOptions::USUAL_SUPERSAMPLE, ..PictureOptions::PLAIN };
        let order = Order::new(path, &self.document.scene, self.seen(), options.supersample);
        Export::Pictures(Order { size: self.panels.viewport_size.as_uvec2(), options, ..order })
    }
}

/// A new file in the pictures folder, or failing that the current one.
pub(super) fn screenshot_path() -> Option<PathBuf> {
    let pictures = dirs::picture_dir().filter(|folder| folder.is_dir());
    let folder = pictures.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    (1..MOST_SCREENSHOTS).map(|number| folder.join(format!("frostwork-{number:03}.png"))).find(|path| !path.exists())
}
