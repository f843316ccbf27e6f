//! The third stage of the work: the tools, and one list of every stroke, guide, lock and mask.

use super::{fields, masks, objects};
use crate::app::model::App;
use crate::app::model::commands::{Commands, Direct};
use crate::app::model::tools::{self, Row, Tool};

use egui::accesskit::Role;
use egui::{Button, Layout, RichText, Ui, WidgetInfo};

/// In points. A longer list scrolls.
const TALLEST_LIST: f32 = 170.0;
const ROW: f32 = 21.0;

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    objects::whose(ui, app, out);
    let growth = app.growth();
    let tooltip = "What a drag on the model does (V, A, S, X, B, C, W, M)";
    if let Some(index) = fields::grid(ui, &Tool::NAMES[..Tool::LISTED], 4, Some(app.tools.tool as usize), tooltip) {
        out.send(Direct::Choose(Tool::ALL[index]));
    }
    if app.tools.tool == Tool::Brush {
        masks::brush(ui, app, out, ["Strokes", ""]);
    }
    ui.separator();

    // These switch and renumber the masks, so they must come after any edit of one.
    let mut for_the_list = Vec::new();
    ui.horizontal(|ui| {
        ui.menu_button("Add a mask…", |ui| masks::menu(ui, app, out));
        let tooltip = "Keeps every stem as it is, through new strokes, more detail and a re-export (Ctrl+L)";
        if ui.add_enabled(app.frost().is_some(), Button::new("Lock all")).on_hover_text(tooltip).clicked() {
            out.send(Direct::LockAll);
        }
        let clear = ui.add_enabled(growth.is_directed(), Button::new("Clear"));
        if clear.on_hover_text("Removes everything in the list. Ctrl+Z brings it back").clicked() {
            for_the_list.extend([Direct::RemoveStrokes, Direct::RemoveMasks]);
        }
    });
    let rows = tools::rows(growth);
    if rows.is_empty() {
        ui.weak("Masks, strokes, guides and locks are listed here.");
    } else {
        let list = egui::ScrollArea::vertical().max_height(TALLEST_LIST).auto_shrink([false, true]);
        list.show_rows(ui, ROW, rows.len(), |ui, shown| {
            for each in &rows[shown] {
                ui.horizontal(|ui| row(ui, app, &mut for_the_list, each));
            }
        });
    }
    if let Some(index) = app.tools.selected_mask().filter(|&index| index < growth.masks.len()) {
        ui.separator();
        masks::editor(ui, app, out, index);
    }
    out.send_all(for_the_list);
}

fn row(ui: &mut Ui, app: &App, out: &mut Vec<Direct>, Row { item, title, is_on }: &Row) {
    let mut is_wanted = *is_on;
    let tick = ui.add(egui::Checkbox::without_text(&mut is_wanted)).on_hover_text("Switches it on or off");
    tick.widget_info(|| WidgetInfo::labeled(Role::CheckBox, true, format!("Use {title}")));
    if tick.changed() {
        out.push(Direct::Switch(*item, is_wanted));
    }
    ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
        let cross = ui.add(Button::new("×").frame(false)).on_hover_text("Deletes it");
        cross.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Delete {title}")));
        if cross.clicked() {
            out.push(Direct::Delete(*item));
        }
        let is_selected = app.tools.selected == Some(*item);
        let text = if *is_on { RichText::new(title) } else { RichText::new(title).weak() };
        let name =
            ui.add_sized([ui.available_width(), ROW], Button::selectable(is_selected, text).right_text("").truncate());
        if name.hovered() {
            out.push(Direct::Hover(*item));
        }
        if name.clicked() {
            out.push(Direct::Select((!is_selected).then_some(*item)));
        }
    });
}
