//! The files that the window writes in the background, and the preview of baked maps.

use super::task::Task;
use crate::app::state::App;
use crate::bake::check_uvs;
use crate::base::params::{choice, settings};
use crate::film::Order;
use crate::render::{Map, PictureOptions, Preview, Renderer};
use crate::scene::Scene;
use crate::{Error, Frost, Maps, Progress, Result, Settings};
use glam::UVec2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const PREVIEW_SIZE: u32 = 2048;

choice! {
    pub(crate) enum Curves {
        Usd = "USD",
        Glb = "GLB",
        Ply = "PLY",
        Obj = "OBJ",
        Svg = "SVG",
    }
}

choice! {
    pub(crate) enum Clip {
        Mp4 = "MP4",
        Gif = "GIF",
        Frames = "PNG frames",
    }
}

choice! {
    pub(crate) enum Side {
        S512 = "512",
        S1024 = "1024",
        S2048 = "2048",
        S4096 = "4096",
        S8192 = "8192",
    }
}

settings! {
    /// The export dialog's choices, which are not part of a project.
    pub(crate) struct Choices {
        /// USD for Blender and Houdini; GLB ribbons for game engines; SVG of this view for print and plotters.
        curves: Curves = ("Curves", "Format", Choice(Curves::NAMES)),
        /// Only the frost that has grown by the playhead.
        at_playhead: bool = ("Curves", "At playhead", Switch),
        /// The side of each map, in texels.
        side: Side = ("Textures", "Size", Choice(Side::NAMES)),
        /// Grows a frost of its own that repeats without a seam. For the pane only.
        tileable: bool = ("Textures", "Tileable", Switch),
        /// In pixels.
        width: u32 = ("Picture", "Width", Count(16.0, 16384.0)),
        /// In pixels.
        height: u32 = ("Picture", "Height", Count(16.0, 16384.0)),
        /// Samples along each side of a pixel.
        supersample: u32 = ("Picture", "Supersample", Count(1.0, 4.0)),
        /// Leaves the background clear. PNG only.
        transparent: bool = ("Picture", "Transparent", Switch),
        /// MP4 needs ffmpeg.
        clip: Clip = ("Clip", "Format", Choice(Clip::NAMES)),
        /// The first frame to draw, counted from 1.
        first: u32 = ("Clip", "First frame", Count(1.0, 1e7)),
        /// The last frame to draw. 0 goes to the end.
        last: u32 = ("Clip", "Last frame", Count(0.0, 1e7)),
    }
}

pub(in crate::app) struct Outputs {
    /// The tab of the export dialog, while it is open.
    pub tab: Option<usize>,
    pub choices: Choices,
    /// Gives the message to show when it is done.
    pub writing: Option<Task<String>>,
    pub map: Map,
    pub baking: Option<Task<Maps>>,
    /// The frost that was last baked for the preview, and its maps once they are ready.
    baked: Option<(Arc<Frost>, Option<Maps>)>,
    /// The map that the GPU holds.
    pub shown: Map,
}

impl Default for Outputs {
    fn default() -> Self {
        let choices = Choices {
            curves: Curves::Usd,
            at_playhead: false,
            side: Side::S2048,
            tileable: false,
            width: 1920,
            height: 1080,
            supersample: 2,
            transparent: false,
            clip: Clip::Mp4,
            first: 1,
            last: 0,
        };
        Self { tab: None, choices, writing: None, map: Map::Off, baking: None, baked: None, shown: Map::Off }
    }
}

impl App {
    /// Writes something made from the finished frost, in the background. The job returns any warnings.
    fn write(
        &mut self,
        path: PathBuf,
        job: impl FnOnce(&Frost, &Scene, &Path, &Progress) -> Result<Vec<String>> + Send + 'static,
    ) {
        let Some(mesh) = self.mesh.clone() else { return };
        if self.outputs.writing.is_some() {
            return self.report(Err(Error::invalid("another file is still being written; wait for it, or cancel it")));
        }
        let (scene, grown) = (self.scene.clone(), self.grower.frost(&self.scene.growth).cloned());
        self.outputs.writing = Some(Task::start(&self.wake, move |progress| {
            scene.check_output(&path)?;
            let frost = grown.map_or_else(|| Frost::grow_with(&mesh, &scene.growth, progress).map(Into::into), Ok)?;
            let warnings = job(&frost, &scene, &path, progress)?;
            Ok(warnings
                .iter()
                .fold(format!("Saved {}", path.display()), |text, warning| format!("{text}\nNote: {warning}")))
        }));
    }

    pub fn export_curves(&mut self) {
        let extension = ["usda", "glb", "ply", "obj", "svg"][self.outputs.choices.curves as usize];
        self.ask("Export the frost", &[extension], Some(&format!("-frost.{extension}")), |app, path| {
            let (playhead, page) =
                (app.outputs.choices.at_playhead.then_some(app.timeline.playhead), app.viewport_size);
            app.write(path, move |frost, scene, path, progress| {
                let part = playhead.map(|playhead| frost.clone().until(playhead));
                part.as_ref()
                    .unwrap_or(frost)
                    .save_with(path, &scene.export_options(page), progress)
                    .map(|()| Vec::new())
            });
        });
    }

    pub fn export_textures(&mut self) {
        if let Some(Err(error)) = self.mesh.as_ref().map(check_uvs) {
            return self.report(Err(error));
        }
        self.ask("Name a folder for the maps", &[], Some("-frost-maps"), |app, folder| {
            let (side, is_tileable) = (512 << app.outputs.choices.side as u32, app.outputs.choices.tileable);
            app.write(folder, move |frost, scene, folder, progress| {
                let tile = is_tileable.then(|| scene.grow_tile(progress)).transpose()?;
                let maps = tile.as_ref().unwrap_or(frost).bake_with(side, progress)?;
                maps.save_with(folder, progress).map(|()| maps.warnings().to_vec())
            });
        });
    }

    pub fn export_picture(&mut self) {
        self.ask("Save a picture", &["png"], Some("-frost.png"), |app, path| app.draw(app.order(path)));
    }

    pub fn export_clip(&mut self) {
        let (extension, suffix) =
            [("mp4", "-frost.mp4"), ("gif", "-frost.gif"), ("png", "-%04d.png")][self.outputs.choices.clip as usize];
        self.ask("Save a clip", &[extension], Some(suffix), |app, path| {
            let (Choices { first, last, .. }, output) = (&app.outputs.choices, &app.scene.output);
            let playhead = if output.motion == crate::scene::Motion::Turntable { app.timeline.playhead } else { 1.0 };
            app.draw(Order {
                playhead,
                frames: Some(*first..=if *last == 0 { output.frame_count() } else { *last }),
                ..app.order(path)
            });
        });
    }

    /// Saves the view as a new file in the pictures folder, or failing that the current one.
    pub fn screenshot(&mut self) {
        let folder = dirs::picture_dir()
            .filter(|folder| folder.is_dir())
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default();
        let Some(path) =
            (1..100_000).map(|number| folder.join(format!("frostwork-{number:03}.png"))).find(|path| !path.exists())
        else {
            return;
        };
        if self.lab.is_open {
            self.wants_capture = Some(path);
        } else {
            self.draw(Order {
                size: self.viewport_size.as_uvec2(),
                options: PictureOptions { supersample: 2, transparent: false },
                ..self.order(path)
            });
        }
    }

    fn order(&self, path: PathBuf) -> Order {
        let Choices { width, height, supersample, transparent, .. } = self.outputs.choices;
        Order {
            path,
            size: UVec2::new(width, height),
            options: PictureOptions { supersample, transparent },
            playhead: self.timeline.playhead,
            frames: None,
        }
    }

    fn draw(&mut self, order: Order) {
        let Some(gpu) = self.gpu.clone() else { return };
        self.write(order.path.clone(), move |frost, scene, _, progress| {
            order.check(scene)?;
            let mut renderer = Renderer::new(gpu);
            renderer.show(&frost.mesh, Some(frost));
            renderer.fulfil(&order, scene, (&frost.mesh).into(), progress).map(|()| Vec::new())
        });
    }

    /// Takes in finished files, and keeps the preview baked from the present frost.
    pub fn update_outputs(&mut self, renderer: &mut Renderer) {
        if let Some(outcome) = Task::finished(&mut self.outputs.writing) {
            self.report(outcome);
        }
        let (settings, outputs): (&Settings, _) = (&self.scene.growth, &mut self.outputs);
        let frost = self.grower.frost(settings).filter(|_| outputs.map != Map::Off);
        if outputs.baked.take_if(|(baked, _)| frost.is_none_or(|frost| !Arc::ptr_eq(frost, baked))).is_some() {
            (outputs.baking, outputs.shown) = (None, Map::Off);
        }
        let Some(frost) = frost else { return };
        let (_, maps) = outputs.baked.get_or_insert_with(|| {
            let shared = Arc::clone(frost);
            outputs.baking = Some(Task::start(&self.wake, move |progress| shared.bake_with(PREVIEW_SIZE, progress)));
            (Arc::clone(frost), None)
        });
        match Task::finished(&mut outputs.baking) {
            Some(Ok(baked)) => *maps = Some(baked),
            Some(Err(error)) => {
                outputs.map = Map::Off;
                return self.report(Err(error));
            }
            None => {}
        }
        if let Some(maps) = maps.as_ref().filter(|_| outputs.shown != outputs.map) {
            renderer.set_preview(&Preview::new(maps, outputs.map));
            outputs.shown = outputs.map;
        }
    }
}
