//! The export dialog.

use super::fields::{self, group, pick};
use crate::app::state::App;
use crate::app::ui::files::{self, Purpose};
use crate::app::ui::modal;
use crate::app::work::export::Export;
use crate::bake::{Plan, Uvs};
use crate::base::choice::choice;
use crate::base::params::settings;
use crate::base::text::capitalised;
use crate::film::Order;
use crate::mesh::Source;
use crate::render::PictureOptions;
use crate::scene::keys::PROGRESS;
use crate::scene::look::Style;
use crate::scene::{ClipFormat, Layer, Moment, Motion, Output, PictureFormat};
use crate::{Error, Mesh, Model, Result};
use egui::{Button, Ui};
use std::path::PathBuf;

/// By [`ClipFormat`].
const CLIP_FORMATS: [&str; 5] = ["MP4", "ProRes 4444", "GIF", "PNG frames", "EXR frames"];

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
    pub(crate) enum Side {
        S512 = "512",
        S1024 = "1024",
        S2048 = "2048",
        S4096 = "4096",
        S8192 = "8192",
    }
}

choice! {
    pub(crate) enum Packing {
        Maps = "Maps",
        Glb = "Frosted GLB",
    }
}

settings! {
    /// The export dialog's choices, which are not part of a project.
    pub(crate) struct Choices {
        /// USD for Blender and Houdini; GLB ribbons for game engines; SVG of this view for print and plotters.
        curves: Curves = ("Curves", "Format", Choice(Curves::NAMES)),
        /// Only the frost that has grown by the playhead, in the pose that the model has there. Otherwise all of it, at rest.
        at_playhead: bool = ("Curves", "At playhead", Switch),
        /// A folder of maps with shaders that grow and melt them; or one file that looks frosted in any glTF viewer.
        packing: Packing = ("Textures", "As", Choice(Packing::NAMES)),
        /// The frost as it has grown and melted by the playhead. Otherwise all of it.
        glb_at_playhead: bool = ("Glb", "At playhead", Switch),
        /// The side of each map, in texels.
        side: Side = ("Textures", "Size", Choice(Side::NAMES)),
        /// Auto takes the first set that is fit to bake into, and otherwise unwraps a new one.
        uvs: Uvs = ("UVs", "UV set", Choice(Uvs::NAMES)),
        /// A set of maps for each material, in the model's own UVs.
        per_material: bool = ("UVs", "Per material", Switch),
        /// Grows a frost of its own that repeats without a seam.
        tileable: bool = ("Pane", "Tileable", Switch),
        /// Samples along each side of a pixel.
        supersample: u32 = ("lines", "Supersample", Count(1.0, 4.0)),
        /// How many frames are left out at the start.
        skipped_first: u32 = ("Range", "Skip first", Count(0.0, 1e7)),
        /// How many frames are left out at the end.
        skipped_last: u32 = ("Range", "Skip last", Count(0.0, 1e7)),
    }
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            curves: Curves::Usd,
            at_playhead: false,
            side: Side::S2048,
            packing: Packing::Maps,
            glb_at_playhead: true,
            uvs: Uvs::Auto,
            per_material: false,
            tileable: false,
            supersample: 2,
            skipped_first: 0,
            skipped_last: 0,
        }
    }
}

/// What a bake with these choices would do, since finding out takes a while.
pub(in crate::app) struct Planned {
    mesh: Mesh,
    choices: (Uvs, bool),
    /// The plan and its warnings, or why there is none.
    outcome: std::result::Result<Vec<String>, String>,
}

impl Choices {
    pub fn take_all_frames(&mut self) {
        self.skipped_first = 0;
        self.skipped_last = 0;
    }

    fn frames(&self, output: &Output) -> std::ops::RangeInclusive<u32> {
        let (start, end) = output.frames().into_inner();
        let first = (start + self.skipped_first).min(end);
        first..=end.saturating_sub(self.skipped_last).max(first)
    }

    /// The file dialog's title, the extensions that it takes with the chosen one first, and how its name ends.
    pub fn naming(&self, tab: Tab, output: &Output) -> (&'static str, Vec<&'static str>, Option<String>) {
        let (title, chosen, all) = match tab {
            Tab::Textures if self.packing == Packing::Glb => ("Save the frosted model", "glb", &["glb"][..]),
            Tab::Textures => return ("Name a folder for the maps", Vec::new(), Some("-frost-maps".into())),
            Tab::Curves => (
                "Export the frost",
                ["usda", "glb", "ply", "obj", "svg"][self.curves as usize],
                crate::export::EXTENSIONS,
            ),
            Tab::Picture => ("Save a picture", output.picture_format.name(), crate::film::STILLS),
            Tab::Clip => ("Save a clip", output.clip_format.name(), crate::film::EXTENSIONS),
        };
        let mut extensions = vec![chosen];
        extensions.extend(all.iter().filter(|other| **other != chosen));
        let middle = if tab == Tab::Clip && crate::film::STILLS.contains(&chosen) { "%04d" } else { "frost" };
        (title, extensions, Some(format!("-{middle}.{chosen}")))
    }
}

pub(super) fn show(context: &egui::Context, app: &mut App) {
    let Some(mut tab) = app.panels.export_tab.take().filter(|_| !app.document.is_asking()) else { return };
    let mut is_confirmed = false;
    let mut is_cancelled = false;
    let mut is_possible = true;
    let reply = modal::show(context, "Export", 380.0, |ui| {
        if let Some(index) = pick(ui, Tab::NAMES, Some(tab as usize), "") {
            tab = Tab::ALL[index];
        }
        ui.separator();
        options(ui, app, tab);
        ui.separator();
        match check(app, tab) {
            Ok(notes) => notes.iter().for_each(|note| drop(ui.label(format!("{}.", capitalised(note))))),
            Err(reason) => {
                is_possible = false;
                ui.colored_label(ui.visuals().warn_fg_color, capitalised(&reason.to_string()));
            }
        }
        ui.horizontal(|ui| {
            is_confirmed = ui.add_enabled(is_possible, Button::new("Choose a file…").selected(true)).clicked();
            is_cancelled = ui.button("Cancel").clicked();
        });
    });
    if is_cancelled || reply.is_escaped {
        return;
    }
    if is_possible && (is_confirmed || reply.is_entered) {
        files::ask(app, Purpose::Export(tab));
    } else {
        app.panels.export_tab = Some(tab);
    }
}

/// What the user should know of the choices, or why they cannot be written.
fn check(app: &mut App, tab: Tab) -> Result<Vec<String>> {
    let scene = &app.document.scene;
    let mesh = app.loader.mesh.as_ref().ok_or_else(|| Error::invalid("no model has loaded yet"))?;
    scene.check_names(mesh)?;
    if let Some(picture) = scene.growth.masks.iter().filter(|mask| mask.enabled).find_map(|mask| mask.missing_file()) {
        return Err(Error::invalid(format!(
            "a mask's picture, {}, is missing; relink it under Direct",
            picture.display()
        )));
    }
    let name = app.panels.export_choices.naming(tab, &scene.output).2.unwrap_or_default();
    match to_path(app, tab, name.into()) {
        Export::Maps { is_tileable: true, .. } | Export::Curves { .. } => Ok(Vec::new()),
        Export::Maps { uvs, is_per_material, .. } => {
            let choices = (uvs, is_per_material);
            app.panels.bake_plan.take_if(|planned| !planned.mesh.is(mesh) || planned.choices != choices);
            let planned = app.panels.bake_plan.get_or_insert_with(|| {
                let notes = |plan: Plan| [vec![plan.reason.clone()], plan.warnings()].concat();
                let outcome = Plan::new(mesh, uvs, is_per_material).map(notes).map_err(|error| error.to_string());
                Planned { mesh: mesh.clone(), choices, outcome }
            });
            planned.outcome.clone().map_err(Error::invalid)
        }
        Export::Pictures(order) => {
            order.check_choices(scene)?;
            let needs_ffmpeg =
                tab == Tab::Clip && matches!(scene.output.clip_format, ClipFormat::Mp4 | ClipFormat::Mov);
            // Asking takes a while, so a yes is remembered.
            if needs_ffmpeg && !app.panels.has_ffmpeg {
                crate::film::video::check()?;
                app.panels.has_ffmpeg = true;
            }
            Ok(Vec::new())
        }
    }
}

fn options(ui: &mut Ui, app: &mut App, tab: Tab) {
    ui.weak(match tab {
        Tab::Curves => "The frost as lines, in the mesh file's own coordinates.",
        Tab::Textures => "The frost baked onto the model, for engines and viewers.",
        Tab::Picture => "The shot's camera, at the playhead.",
        Tab::Clip => "The shot, with its keys.",
    });
    let choices = &mut app.panels.export_choices;
    let scene = &mut app.document.scene;
    let output = &mut scene.output;
    if matches!(tab, Tab::Curves | Tab::Textures) {
        group(ui, choices, tab.name());
        if tab == Tab::Textures && choices.packing == Packing::Glb {
            group(ui, choices, "Glb");
        }
        let is_pane = scene.source == Source::Embedded(Model::Pane);
        if tab == Tab::Textures && is_pane {
            group(ui, choices, "Pane");
        }
        if tab == Tab::Textures && !(is_pane && choices.tileable) {
            group(ui, choices, "UVs");
        }
        group(ui, output, tab.name());
        group(ui, output, "Units");
        if tab == Tab::Curves || scene.look.style == Style::Lines {
            group(ui, output, "Death");
        }
        return;
    }
    let is_png = if tab == Tab::Clip {
        let mut format = output.clip_format as usize;
        fields::row(ui, "Format", "", |ui| fields::choose(ui, &mut format, &CLIP_FORMATS, ""));
        output.clip_format = ClipFormat::ALL[format];
        output.clip_format == ClipFormat::Png
    } else {
        let mut format = output.picture_format as usize;
        fields::row(ui, "Format", "EXR holds linear light, before the filmic curve", |ui| {
            fields::choose(ui, &mut format, &["PNG", "EXR"], "")
        });
        output.picture_format = PictureFormat::ALL[format];
        output.picture_format == PictureFormat::Png
    };
    if is_png {
        group(ui, output, "Depth");
    }
    super::output::size(ui, output);
    let layer = output.layer;
    group(ui, output, "Layer");
    if output.layer != layer
        && output.layer == Layer::Frost
        && matches!(output.clip_format, ClipFormat::Mp4 | ClipFormat::Gif)
    {
        output.clip_format = ClipFormat::Mov;
    }
    if scene.look.style == Style::Ice {
        samples(ui, output);
    }
    group(ui, choices, scene.look.style.name());
    if tab == Tab::Clip {
        super::output::timing(ui, app);
        range(ui, &mut app.panels.export_choices, &app.document.scene.output);
    }
}

fn samples(ui: &mut Ui, output: &mut Output) {
    const QUALITIES: [(&str, u32); 3] = [("Draft", 2), ("Usual", 0), ("Fine", 96)];
    let tooltip = "Samples a pixel: 2; 16, or 48 with an aperture; or 96\n\n--samples N";
    let current = QUALITIES.iter().position(|quality| quality.1 == output.samples);
    fields::row(ui, "Quality", tooltip, |ui| {
        if let Some(index) = pick(ui, &QUALITIES.map(|quality| quality.0), current, tooltip) {
            output.samples = QUALITIES[index].1;
        }
    });
}

fn range(ui: &mut Ui, choices: &mut Choices, output: &Output) {
    let (start, end) = output.frames().into_inner();
    let (mut first, mut last) = choices.frames(output).into_inner();
    fields::row(ui, "Frames", "The part of the shot to draw\n\n--frames FIRST-LAST", |ui| {
        fields::count(ui, &mut first, start..=last, "The first");
        ui.label("to");
        fields::count(ui, &mut last, first..=end, "The last");
    });
    choices.skipped_first = first - start;
    choices.skipped_last = end - last;
}

/// What the dialog's choices amount to.
pub(in crate::app) fn to_path(app: &App, tab: Tab, path: PathBuf) -> Export {
    let choices = &app.panels.export_choices;
    let scene = &app.document.scene;
    let order = |path| Order::new(path, scene, app.moment(), choices.supersample);
    match tab {
        Tab::Curves => {
            let seen = app.seen();
            let moment = if choices.at_playhead {
                seen
            } else {
                Moment { view: seen.view, is_free: seen.is_free, ..scene.still(1.0) }
            };
            Export::Curves {
                path,
                moment: moment.into(),
                is_posed: choices.at_playhead,
                page: app.panels.viewport_size,
            }
        }
        Tab::Textures => {
            let is_tileable = choices.tileable && scene.source == Source::Embedded(Model::Pane);
            let (uvs, is_per_material) =
                if is_tileable { (Uvs::First, false) } else { (choices.uvs, choices.per_material) };
            let is_at_playhead = choices.packing == Packing::Glb && choices.glb_at_playhead;
            let moment = if is_at_playhead { app.moment() } else { scene.still(1.0) };
            Export::Maps {
                path,
                moment: moment.into(),
                side: 512 << choices.side as u32,
                uvs,
                is_per_material,
                is_tileable,
            }
        }
        Tab::Picture => Export::Pictures(order(path).into()),
        Tab::Clip => {
            let is_still = scene.output.motion == Motion::Turntable && !scene.keys.has(PROGRESS);
            let end = if is_still { app.timeline.playhead } else { 1.0 };
            let frames = Some(choices.frames(&scene.output));
            Export::Pictures(Order { end, frames, ..order(path) }.into())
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
    let options = PictureOptions { supersample: 2, ..PictureOptions::PLAIN };
    let order = Order::new(path, &app.document.scene, app.seen(), options.supersample);
    app.start_export(Export::Pictures(Order { size: app.panels.viewport_size.as_uvec2(), options, ..order }.into()));
}
