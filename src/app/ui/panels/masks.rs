//! Adding a mask, and the controls of the one that is selected.

use super::fields::{self, pick};
use crate::app::model::commands::{Commands, Direct, File};
use crate::app::model::{App, FIRST_TEXT, NewMask, Purpose};
use crate::base::params::Kind;
use crate::base::text::capitalised;
use crate::frost::mask::{Axis, Channel, Controls, Lettering, Mask, Source};
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Button, Ui};
use std::path::Path;

pub(super) fn menu(ui: &mut Ui, app: &App, out: &mut Commands) {
    if ui.button("Picture or SVG…").clicked() {
        out.send(File::Ask(Purpose::Mask(None)));
    }
    if ui.button("Text").clicked() {
        start_typing(ui.ctx());
        out.send(Direct::AddMask(NewMask::Text));
    }
    for (label, kind) in [
        ("Gradient", NewMask::Gradient),
        ("Radial", NewMask::Radial),
        ("Height", NewMask::Height),
        ("Exposure", NewMask::Exposure),
        ("Painted", NewMask::Painted),
    ] {
        if ui.button(label).clicked() {
            out.send(Direct::AddMask(kind));
        }
    }
    let colours = ui.add_enabled(
        app.mesh().is_some_and(|mesh| !mesh.surface().vertex_colours().is_empty()),
        Button::new("Vertex colours"),
    );
    if colours.on_disabled_hover_text("This model has no vertex colours").clicked() {
        out.send(Direct::AddMask(NewMask::VertexColours));
    }
}

/// These groups of the brush's settings.
pub(super) fn brush(ui: &mut Ui, app: &App, out: &mut Commands, groups: [&str; 2]) {
    for name in groups {
        out.send_all(fields::group(ui, &app.tools.brush, name).into_iter().map(Direct::SetBrush));
    }
}

pub(super) fn editor(ui: &mut Ui, app: &App, out: &mut Commands, index: usize) {
    let before = &app.growth().masks[index];
    let mut mask = before.clone();
    let mut font = None;
    match &mut mask.source {
        Source::Text(lettering) => font = text(ui, out, index, lettering),
        Source::Picture { stencil, .. } => {
            if let Err(fault) = stencil {
                ui.colored_label(ui.visuals().warn_fg_color, format!("{fault}."));
            }
            if pick(ui, &["Relink…"], None, "Another file for this mask").is_some() {
                out.send(File::Ask(Purpose::Mask(Some(index))));
            }
        }
        Source::VertexColour(channel) => choice(ui, "Channel", channel, Channel::NAMES, Channel::ALL),
        Source::Brush(_) => brush(ui, app, out, ["", "Masks"]),
        Source::Height(up) | Source::Exposure(up) => choice(ui, "Up", up, Axis::NAMES, Axis::ALL),
        Source::Gradient(..) => {}
    }
    choice(ui, "Controls", &mut mask.controls, Controls::NAMES, Controls::ALL);
    fields::row(ui, "Invert", "Swaps black and white", |ui| {
        ui.add(egui::Checkbox::without_text(&mut mask.invert))
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::CheckBox, true, "Invert the mask"));
        ui.weak(format!("Tinted: {}", mask.controls.ends()[usize::from(!mask.invert)]));
    });
    if matches!(mask.source, Source::Picture { .. } | Source::Text(_) | Source::Brush(_)) {
        share(ui, "Softness", "Blurs its edges", &mut mask.softness);
    }
    if mask.stencil().is_some() {
        placement(ui, app, &mut mask);
    }
    if mask != *before {
        out.send(Direct::SetMask(index, mask.into()));
    }
    out.send_all(font.map(|font| Direct::SetFont(index, font)));
    if pick(ui, &["Done"], None, "Hides the mask and its handles").is_some() {
        out.send(Direct::Select(None));
    }
}

fn choice<T: Copy + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, names: &[&str], all: &[T]) {
    let current = all.iter().position(|each| each == value).unwrap_or(0);
    if let Some(index) = fields::choice(ui, label, "", current, names) {
        *value = all[index];
    }
}

fn share(ui: &mut Ui, label: &str, tooltip: &str, value: &mut f32) {
    let mut number = f64::from(*value);
    let mut is_touched = false;
    fields::row(ui, label, tooltip, |ui| is_touched = fields::edit(ui, &mut number, Kind::Number(0.0, 1.0), tooltip));
    if is_touched {
        *value = number as f32;
    }
}

fn placement(ui: &mut Ui, app: &App, mask: &mut Mask) {
    let has_uvs = app.mesh().is_some_and(|mesh| mesh.info().has_uvs);
    fields::row(ui, "Placed", "", |ui| {
        let projected = ui.add(Button::new("From this view").selected(mask.plane.is_some()));
        if projected.on_hover_text("Projects it from where you are looking now").clicked() {
            mask.plane = app.plane_in_view(mask).or(mask.plane);
        }
        let by_uvs = ui.add_enabled(has_uvs, Button::new("By UVs").selected(mask.plane.is_none()));
        if by_uvs.on_disabled_hover_text("This model has no UVs").clicked() {
            mask.plane = None;
        }
    });
    if mask.plane.is_some() {
        let tooltip = "Faces that turn away from it are left out, so that it is not on the back too";
        fields::row(ui, "Near side only", tooltip, |ui| {
            drop(ui.add(egui::Checkbox::without_text(&mut mask.facing_only)))
        });
    }
}

/// What is being typed, and why it cannot be set, if it cannot. The mask keeps the last text that could.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    fault: Option<String>,
    wants_focus: bool,
}

pub(super) fn text_id() -> egui::Id {
    egui::Id::unique("mask text")
}

/// Gives a new mask's text the keyboard, all selected.
fn start_typing(context: &egui::Context) {
    context.data_mut(|data| {
        data.insert_temp(text_id(), Draft { text: FIRST_TEXT.into(), fault: None, wants_focus: true })
    });
}

/// Returns a font that has just been picked from the list.
fn text(ui: &mut Ui, out: &mut Commands, index: usize, lettering: &mut Lettering) -> Option<String> {
    let id = text_id();
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    let kept = ui.data(|data| data.get_temp::<Draft>(id)).filter(|draft| has_focus || draft.wants_focus);
    let mut draft = kept.unwrap_or_else(|| Draft { text: lettering.text.clone(), ..Draft::default() });
    let field = egui::TextEdit::multiline(&mut draft.text).id(id).desired_rows(1).desired_width(f32::INFINITY);
    let response = ui.add(field);
    // The click that chose it from the menu would take the focus away again.
    if draft.wants_focus && !ui.input(|input| input.pointer.any_click()) {
        draft.wants_focus = false;
        response.request_focus();
        let mut state = TextEditState::default();
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(FIRST_TEXT.len()))));
        state.store(ui.ctx(), id);
    }
    if response.changed() {
        let shaped = Lettering::shape(&draft.text, &lettering.font, lettering.weight);
        draft.fault = shaped.map(|shaped| *lettering = shaped).err().map(|error| capitalised(&error.to_string()));
    }
    if let Some(fault) = &draft.fault {
        ui.colored_label(ui.visuals().warn_fg_color, fault);
    }
    ui.data_mut(|data| data.insert_temp(id, draft));

    let mut picked = None;
    fields::row(ui, "Font", "The project stores the letters' outlines, so it looks the same without the font", |ui| {
        let name = Path::new(&lettering.font).file_name().map_or("Built in".into(), |name| name.to_string_lossy());
        let list = egui::ComboBox::from_id_salt("font").width(ui.available_width()).height(400.0).truncate();
        list.selected_text(name).show_ui(ui, |ui| {
            if ui.selectable_label(false, "File…").clicked() {
                out.send(File::Ask(Purpose::Font(index)));
            }
            for family in [String::new()].into_iter().chain(Lettering::families()) {
                if ui
                    .selectable_label(lettering.font == family, if family.is_empty() { "Built in" } else { &family })
                    .clicked()
                {
                    picked = Some(family);
                }
            }
        });
    });
    let mut weight = lettering.weight;
    share(ui, "Weight", "Makes the letters bolder, which gives frost more room", &mut weight);
    if weight != lettering.weight
        && let Ok(bolder) = Lettering::of_outline(&lettering.text, &lettering.font, weight, lettering.outline.clone())
    {
        *lettering = bolder;
    }
    picked
}
