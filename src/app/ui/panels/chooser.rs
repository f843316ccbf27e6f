//! The plain file dialog, for a desktop that has none of its own.

use crate::app::model::commands::{Commands, File};
use crate::app::model::{App, Chooser};
use crate::app::ui::modal;
use egui::text::{CCursor, CCursorRange};
use egui::{Key, ScrollArea, TextEdit, Ui};
use std::path::Path;

const LIST_HEIGHT: f32 = 240.0;

pub(super) fn show(context: &egui::Context, app: &App, out: &mut Commands) {
    let Some(chooser) = &app.chooser else { return };
    if !chooser.is_plain() {
        let has_lost_focus = context.input(|input| input.events.contains(&egui::Event::WindowFocused(false)));
        return out.send_all(has_lost_focus.then_some(File::SystemDialogSeen));
    }
    let modal = egui::Modal::new(egui::Id::unique("file dialog")).show(context, |ui| browse(ui, chooser, out));
    if modal.should_close() {
        out.send(File::CancelChoice);
    }
}

fn browse(ui: &mut Ui, chooser: &Chooser, out: &mut Commands) {
    let Chooser { question, to_replace, .. } = chooser;
    ui.set_width(480.0);
    ui.heading(question.title);
    ui.weak(question.folder.display().to_string());
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(4).show(ui, |ui| {
        let list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT);
        list.show(ui, |ui| entries(ui, chooser, out));
    });
    let mut typed = chooser.typed.clone();
    let is_entered = name_field(ui, &mut typed);
    if typed != chooser.typed {
        out.send(File::Type(typed.clone()));
    }
    let formats: Vec<String> = question.extensions.iter().map(|extension| format!(".{extension}")).collect();
    ui.weak(formats.join("  "));
    ui.horizontal(|ui| {
        let action = match (&question.new_name, to_replace) {
            (None, _) => "Open",
            (_, None) => "Save",
            _ => "Replace",
        };
        if (ui.button(action).clicked() || is_entered) && !typed.is_empty() {
            out.send(File::Choose(typed));
        }
        if ui.button("Cancel").clicked() {
            out.send(File::CancelChoice);
        }
        if let Some(name) = to_replace.as_deref().and_then(Path::file_name) {
            let as_frames = if name.to_string_lossy().contains('%') { " as frames" } else { "" };
            ui.colored_label(ui.visuals().warn_fg_color, format!("{} exists{as_frames}.", name.display()));
        }
    });
}

fn entries(ui: &mut Ui, chooser: &Chooser, out: &mut Commands) {
    for (is_file, name) in &chooser.entries {
        let row = ui.selectable_label(*name == chooser.typed, if *is_file { name.clone() } else { format!("{name}/") });
        if row.clicked() && *is_file && *name != chooser.typed {
            out.send(File::Type(name.clone()));
        }
        if row.double_clicked() || (row.clicked() && !*is_file) {
            out.send(File::Choose(name.clone()));
        }
    }
}

/// Returns whether Enter has ended the typing.
fn name_field(ui: &mut Ui, typed: &mut String) -> bool {
    let field = ui.add(TextEdit::singleline(typed).hint_text("A name or a path").desired_width(f32::INFINITY));
    let is_entered = field.lost_focus() && modal::is_fresh_press(ui.ctx(), Key::Enter);
    if ui.memory(|memory| memory.focused().is_none()) {
        // Typing replaces the name on offer.
        let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::default(), CCursor::new(typed.chars().count()))));
        state.store(ui.ctx(), field.id);
        field.request_focus();
    }
    is_entered
}
