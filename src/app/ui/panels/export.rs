//! The export dialog.

use super::fields::{self, group, pick};
use crate::app::state::App;
use crate::app::ui::files::{self, Purpose};
use crate::app::ui::modal;
use crate::app::work::export::Export;
use crate::base::choice::choice;
use crate::base::params::settings;
use crate::film::Order;
use crate::mesh::Source;
use crate::render::PictureOptions;
use crate::scene::Motion;
use crate::{Model, bake};
use egui::{Button, Ui};
use glam::UVec2;
use std::path::PathBuf;

choice! {
    pub(crate) enum Tab {
        Curves = "Curves",
        Textures = "Textures",
        Picture = "Picture",
        Clip = "Clip",
    }
}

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
        ExrFrames = "EXR frames",
    }
}

choice! {
    pub(crate) enum Still {
        Png = "PNG",
        Exr = "EXR",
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
        /// Only the frost that has grown by the playhead, in the pose that the model has there. Otherwise all of it, at rest.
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
        supersample: u32 = ("lines", "Supersample", Count(1.0, 4.0)),
        /// Samples a pixel. 16 is smooth, and an open lens wants 48 or more.
        samples: u32 = ("ice", "Samples", Count(1.0, 4096.0)),
        /// EXR holds linear light, before the filmic curve.
        still: Still = ("Still", "Format", Choice(Still::NAMES)),
        /// Leaves the background clear. Not for MP4 or GIF.
        transparent: bool = ("Picture", "Transparent", Switch),
        /// MP4 needs ffmpeg.
        clip: Clip = ("Clip", "Format", Choice(Clip::NAMES)),
        /// The first frame to draw, counted from 1.
        first: u32 = ("Clip", "First frame", Count(1.0, 1e7)),
        /// The last frame to draw. 0 goes to the end.
        last: u32 = ("Clip", "Last frame", Count(0.0, 1e7)),
    }
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            curves: Curves::Usd,
            at_playhead: false,
            side: Side::S2048,
            tileable: false,
            width: 1920,
            height: 1080,
            supersample: 2,
            samples: 16,
            still: Still::Png,
            transparent: false,
            clip: Clip::Mp4,
            first: 1,
            last: 0,
        }
    }
}

impl Choices {
    /// The file dialog's title, the extensions that it takes with the chosen one first, and how its name ends.
    pub fn naming(&self, tab: Tab) -> (&'static str, Vec<&'static str>, Option<String>) {
        let (title, chosen, all) = match tab {
            Tab::Textures => return ("Name a folder for the maps", Vec::new(), Some("-frost-maps".into())),
            Tab::Curves => (
                "Export the frost",
                ["usda", "glb", "ply", "obj", "svg"][self.curves as usize],
                crate::export::EXTENSIONS,
            ),
            Tab::Picture => ("Save a picture", crate::film::STILLS[self.still as usize], crate::film::STILLS),
            Tab::Clip => ("Save a clip", ["mp4", "gif", "png", "exr"][self.clip as usize], crate::film::EXTENSIONS),
        };
        let mut extensions = vec![chosen];
        extensions.extend(all.iter().filter(|other| **other != chosen));
        let middle =
            if tab == Tab::Clip && matches!(self.clip, Clip::Frames | Clip::ExrFrames) { "%04d" } else { "frost" };
        (title, extensions, Some(format!("-{middle}.{chosen}")))
    }
}

pub(super) fn show(context: &egui::Context, app: &mut App) {
    let Some(mut tab) = app.panels.export_tab.take().filter(|_| !app.document.is_asking()) else { return };
    app.panels.last_export_tab = tab;
    let mut is_confirmed = false;
    let mut is_cancelled = false;
    let reply = modal::show(context, "Export", 380.0, |ui| {
        if let Some(index) = pick(ui, Tab::NAMES, Some(tab as usize), "") {
            tab = Tab::ALL[index];
        }
        ui.separator();
        options(ui, app, tab);
        ui.separator();
        ui.horizontal(|ui| {
            is_confirmed = ui.add(Button::new("Choose a file…").selected(true)).clicked();
            is_cancelled = ui.button("Cancel").clicked();
        });
    });
    if is_cancelled || reply.is_escaped {
        return;
    }
    if !is_confirmed && !reply.is_entered {
        app.panels.export_tab = Some(tab);
    } else if let (Tab::Textures, Some(Err(error))) = (tab, app.loader.mesh.as_ref().map(bake::check_uvs)) {
        app.report(Err(error));
    } else {
        files::ask(app, Purpose::Export(tab));
    }
}

fn options(ui: &mut Ui, app: &mut App, tab: Tab) {
    let choices = &mut app.panels.export_choices;
    let scene = &mut app.document.scene;
    ui.weak(match tab {
        Tab::Curves => "The frost as lines, in the mesh file's own coordinates.",
        Tab::Textures => "Mask, arrival time, height, haze and normal maps, in the mesh's UVs.",
        Tab::Picture => "This view, at the playhead.",
        Tab::Clip => "The growth, a turn around the model, or both.",
    });
    group(ui, choices, tab.name());
    match tab {
        Tab::Curves => group(ui, &mut scene.output, "Curves"),
        Tab::Textures if choices.tileable && scene.source != Source::Embedded(Model::Pane) => {
            ui.colored_label(ui.visuals().warn_fg_color, "Only the pane can be tileable.");
        }
        Tab::Picture => {
            group(ui, choices, scene.look.style.name());
            group(ui, choices, "Still");
        }
        Tab::Clip => {
            group(ui, &mut scene.output, "Clip");
            group(ui, choices, "Picture");
            group(ui, choices, scene.look.style.name());
            fields::row(ui, "Frames", "", |ui| drop(ui.weak(scene.output.frame_count().to_string())));
        }
        _ => {}
    }
}

/// What the dialog's choices amount to.
pub(in crate::app) fn to_path(app: &App, tab: Tab, path: PathBuf) -> Export {
    let choices = &app.panels.export_choices;
    let output = &app.document.scene.output;
    let playhead = app.timeline.playhead;
    let picture = |path| Order {
        path,
        size: UVec2::new(choices.width, choices.height),
        options: PictureOptions {
            supersample: choices.supersample,
            samples: Some(choices.samples),
            transparent: choices.transparent,
            keeps_light: false,
        },
        playhead,
        elapsed: app.elapsed(),
        frames: None,
    };
    match tab {
        Tab::Curves => {
            Export::Curves { path, playhead: choices.at_playhead.then_some(playhead), page: app.panels.viewport_size }
        }
        Tab::Textures => Export::Maps { folder: path, side: 512 << choices.side as u32, is_tileable: choices.tileable },
        Tab::Picture => Export::Pictures(picture(path)),
        Tab::Clip => {
            let last = if choices.last == 0 { output.frame_count() } else { choices.last };
            let playhead = if output.motion == Motion::Turntable { playhead } else { 1.0 };
            Export::Pictures(Order { playhead, frames: Some(choices.first..=last), ..picture(path) })
        }
    }
}

/// Saves the view as a new file in the pictures folder, or failing that the current one.
pub(in crate::app) fn screenshot(app: &mut App) {
    let pictures = dirs::picture_dir().filter(|folder| folder.is_dir());
    let folder = pictures.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    let mut names = (1..100_000).map(|number| folder.join(format!("frostwork-{number:03}.png")));
    let Some(path) = names.find(|path| !path.exists()) else { return };
    if app.demos.is_open {
        app.demos.capture = Some(path);
        return;
    }
    app.start_export(Export::Pictures(Order {
        path,
        size: app.panels.viewport_size.as_uvec2(),
        options: PictureOptions { supersample: 2, ..PictureOptions::PLAIN },
        playhead: app.timeline.playhead,
        elapsed: app.elapsed(),
        frames: None,
    }));
}
