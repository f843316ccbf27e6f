//! The export dialog.

use super::fields::{self, pick, settings};
use super::output;
use crate::Model;
use crate::app::model::commands::{Commands, Edit, File};
use crate::app::model::{App, Choices, Packing, Tab};
use crate::app::ui::modal;
use crate::base::params::Change;
use crate::base::text::capitalised;
use crate::mesh::Source;
use crate::scene::look::Style;
use crate::scene::{ClipFormat, Output, PictureFormat};
use egui::{Button, Ui};

/// By [`ClipFormat`].
const CLIP_FORMATS: [&str; 5] = ["MP4", "ProRes 4444", "GIF", "PNG frames", "EXR frames"];

pub(super) fn show(context: &egui::Context, app: &App, out: &mut Commands) {
    let (Some(tab), Some(verdict)) = (app.export_dialog.tab, &app.export_dialog.verdict) else { return };
    let reply = modal::show(context, "Export", 380.0, |ui| {
        if let Some(index) = pick(ui, Tab::NAMES, Some(tab as usize), "") {
            out.send(File::ShowExport(Some(Tab::ALL[index])));
        }
        ui.separator();
        ui.weak(match tab {
            Tab::Curves => "The frost as lines, in the mesh file's own coordinates.",
            Tab::Textures => "The frost baked onto the model, for engines and viewers.",
            Tab::Picture => "The shot's camera, at the playhead.",
            Tab::Clip => "The shot, with its keys.",
        });
        match tab {
            Tab::Curves | Tab::Textures => geometry_options(ui, app, out, tab),
            Tab::Picture | Tab::Clip => picture_options(ui, app, out, tab),
        }
        ui.separator();
        match verdict {
            Ok(notes) => notes.iter().for_each(|note| drop(ui.label(format!("{}.", capitalised(note))))),
            Err(reason) => drop(ui.colored_label(ui.visuals().warn_fg_color, capitalised(&reason.to_string()))),
        }
        ui.horizontal(|ui| {
            if ui.add_enabled(verdict.is_ok(), Button::new("Choose a file…").selected(true)).clicked() {
                out.send(File::ConfirmExport);
            }
            if ui.button("Cancel").clicked() {
                out.send(File::ShowExport(None));
            }
        });
    });
    if reply.is_escaped {
        out.send(File::ShowExport(None));
    } else if reply.is_entered {
        out.send(File::ConfirmExport);
    }
}

/// One group of the dialog's own choices.
fn choices(ui: &mut Ui, app: &App, out: &mut Commands, name: &str) {
    out.send_all(fields::group(ui, &app.export_dialog.choices, name).into_iter().map(File::SetExportChoice));
}

fn geometry_options(ui: &mut Ui, app: &App, out: &mut Commands, tab: Tab) {
    let (scene, chosen) = (app.scene(), &app.export_dialog.choices);
    choices(ui, app, out, tab.name());
    if tab == Tab::Textures {
        if chosen.packing == Packing::Glb {
            choices(ui, app, out, "Glb");
        }
        let is_pane = scene.source == Source::Embedded(Model::Pane) && !scene.has_objects();
        if is_pane {
            choices(ui, app, out, "Pane");
        }
        if !(is_pane && chosen.tileable) {
            choices(ui, app, out, "UVs");
        }
    }
    settings(ui, &scene.output, tab.name(), out);
    settings(ui, &scene.output, "Units", out);
    if tab == Tab::Curves || scene.look.style == Style::Lines {
        settings(ui, &scene.output, "Death", out);
    }
}

fn picture_options(ui: &mut Ui, app: &App, out: &mut Commands, tab: Tab) {
    let scene = app.scene();
    let output = &scene.output;
    let is_exr = if tab == Tab::Clip {
        output.clip_format == ClipFormat::Exr
    } else {
        output.picture_format == PictureFormat::Exr
    };
    let (key, picked, is_png) = if tab == Tab::Clip {
        let picked = fields::choice(ui, "Format", "", output.clip_format as usize, &CLIP_FORMATS);
        ("clip_format", picked, output.clip_format == ClipFormat::Png)
    } else {
        let tooltip = "EXR holds linear light, before the filmic curve";
        let picked = fields::choice(ui, "Format", tooltip, output.picture_format as usize, &["PNG", "EXR"]);
        ("picture_format", picked, output.picture_format == PictureFormat::Png)
    };
    out.send_all(picked.map(|index| Edit::Set(Change::Number(key, index as f64))));
    if is_png {
        settings(ui, output, "Depth", out);
    }
    output::size(ui, output, out);
    settings(ui, output, "Layer", out);
    if scene.look.style == Style::Ice {
        samples(ui, output, out);
        settings(ui, output, "Shutter", out);
        if is_exr {
            settings(ui, output, "Passes", out);
        }
    }
    choices(ui, app, out, scene.look.style.name());
    if tab == Tab::Clip {
        output::timing(ui, output, out);
        range(ui, &app.export_dialog.choices, output, out);
    }
}

fn samples(ui: &mut Ui, output: &Output, out: &mut Commands) {
    const QUALITIES: [(&str, u32); 3] = [("Draft", 2), ("Usual", 0), ("Fine", 96)];
    let tooltip = "Samples a pixel: 2; 16, or 48 with an aperture; or 96\n\n--samples N";
    let current = QUALITIES.iter().position(|quality| quality.1 == output.samples);
    fields::row(ui, "Quality", tooltip, |ui| {
        if let Some(index) = pick(ui, &QUALITIES.map(|quality| quality.0), current, tooltip) {
            out.send(Edit::Set(Change::Number("samples", QUALITIES[index].1.into())));
        }
    });
}

fn range(ui: &mut Ui, choices: &Choices, output: &Output, out: &mut Commands) {
    let (start, end) = output.frames().into_inner();
    let (first, last) = choices.frames(output).into_inner();
    let skip = |key, frames: u32| File::SetExportChoice(Change::Number(key, frames.into()));
    fields::row(ui, "Frames", "The part of the shot to draw\n\n--frames FIRST-LAST", |ui| {
        out.send_all(
            fields::count(ui, first, start..=last, "The first").map(|first| skip("skipped_first", first - start)),
        );
        ui.label("to");
        out.send_all(fields::count(ui, last, first..=end, "The last").map(|last| skip("skipped_last", end - last)));
    });
}
