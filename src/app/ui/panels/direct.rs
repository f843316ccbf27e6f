//! The third stage of the work: the tools, the timing, and one list of every stroke, guide, lock and mask.

use super::fields;
use super::{keyed, masks};
use crate::Settings;
use crate::app::state::App;
use crate::app::ui::commands;
use crate::app::ui::tools::{self, Item, Tool};
use crate::base::text::{counted, excerpt};
use crate::frost::Stroke;
use crate::frost::mask::{Mask, Source};
use crate::scene::keys::PROGRESS;
use egui::{Button, Layout, RichText, Ui};

/// In points. A longer list scrolls.
const TALLEST_LIST: f32 = 170.0;
const ROW: f32 = 21.0;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let tooltip = "What a drag on the model does (V, A, S, X, B, C, W, M)";
    if let Some(index) = fields::grid(ui, &Tool::NAMES[..Tool::LISTED], 4, Some(app.tools.tool as usize), tooltip) {
        app.tools.choose(Tool::ALL[index]);
    }
    if app.tools.tool == Tool::Brush {
        fields::group(ui, &mut app.tools.brush, "Strokes");
        fields::group(ui, &mut app.tools.brush, "");
    }
    ui.separator();
    keyed::number(ui, app, PROGRESS);
    keyed::number(ui, app, "melt");
    ui.separator();
    ui.horizontal(|ui| {
        ui.menu_button("Add a mask…", |ui| masks::menu(ui, app));
        let lock = ui.add_enabled(app.frost().is_some(), Button::new("Lock all"));
        if lock
            .on_hover_text("Keeps every stem as it is, through new strokes, more detail and a re-export (Ctrl+L)")
            .clicked()
        {
            commands::lock_all(app);
        }
        let growth = &mut app.document.scene.growth;
        let clear = ui.add_enabled(growth.is_directed(), Button::new("Clear"));
        if clear.on_hover_text("Removes everything in the list. Ctrl+Z brings it back").clicked() {
            growth.strokes.clear();
            growth.masks.clear();
        }
    });
    list(ui, app);
    if let Some(index) = app.tools.selected_mask().filter(|&index| index < app.document.scene.growth.masks.len()) {
        ui.separator();
        masks::editor(ui, app, index);
    }
}

fn is_plain_lock(stroke: &Stroke) -> bool {
    matches!(stroke.inner(), Stroke::Lock { moved: false, .. })
}

fn mask_title(mask: &Mask) -> String {
    let source = match &mask.source {
        Source::Picture { path, .. } => excerpt(path.file_name().unwrap_or_default().as_encoded_bytes()),
        Source::Text(lettering) => format!("“{}”", excerpt(lettering.text.replace('\n', " ").as_bytes())),
        Source::VertexColour(_) => "Vertex colours".into(),
        Source::Gradient(_) => "Gradient".into(),
        Source::Brush(_) => "Painted mask".into(),
    };
    format!("{source}  ·  {}", if mask.missing_file().is_some() { "missing" } else { mask.controls.name() })
}

fn stroke_title(stroke: &Stroke) -> String {
    match stroke {
        Stroke::Nucleus { .. } => "Nucleus".into(),
        Stroke::NoNucleus { .. } => "Removed nucleus".into(),
        Stroke::Scratch { .. } => "Scratch".into(),
        Stroke::Brush { effect, .. } => format!("Brush  ·  {}", effect.name()),
        Stroke::Lasso { .. } => "Lasso".into(),
        Stroke::Guide { .. } => "Guide".into(),
        Stroke::Lock { .. } => "Moved frond".into(),
        Stroke::Melt { .. } => "Melting starts here".into(),
        Stroke::Off(stroke) => stroke_title(stroke),
    }
}

/// Each with its title, and whether it is on.
fn rows(growth: &Settings) -> Vec<(Item, String, bool)> {
    let masks =
        growth.masks.iter().enumerate().map(|(index, mask)| (Item::Mask(index), mask_title(mask), mask.enabled));
    let mut rows: Vec<_> = masks.collect();
    let locks: Vec<&Stroke> = growth.strokes.iter().filter(|stroke| is_plain_lock(stroke)).collect();
    if !locks.is_empty() {
        rows.push((Item::Locks, counted(locks.len(), "locked frond"), locks.iter().any(|lock| lock.is_on())));
    }
    let vacancies: Vec<usize> = growth.strokes.iter().filter_map(|stroke| growth.vacancy_of(stroke)).collect();
    let others = growth
        .strokes
        .iter()
        .enumerate()
        .filter(|(index, stroke)| !is_plain_lock(stroke) && !vacancies.contains(index));
    rows.extend(others.map(|(index, stroke)| (Item::Stroke(index), stroke_title(stroke), stroke.is_on())));
    rows
}

fn switch(growth: &mut Settings, item: Item, is_on: bool) {
    match item {
        Item::Mask(index) => growth.masks[index].enabled = is_on,
        Item::Stroke(index) => {
            for index in growth.vacancy_of(&growth.strokes[index]).into_iter().chain([index]) {
                growth.strokes[index].switch(is_on);
            }
        }
        Item::Locks => {
            growth.strokes.iter_mut().filter(|stroke| is_plain_lock(stroke)).for_each(|lock| lock.switch(is_on))
        }
    }
}

fn delete(app: &mut App, item: Item) {
    let growth = &mut app.document.scene.growth;
    match item {
        Item::Mask(index) if index < growth.masks.len() => drop(growth.masks.remove(index)),
        Item::Stroke(index) if index < growth.strokes.len() => {
            if let Some(mesh) = &app.loader.mesh {
                growth.remove_stroke(index, mesh.surface());
            }
        }
        Item::Locks => tools::unlock_all(growth),
        _ => {}
    }
    app.tools.select(None);
}

pub(in crate::app) fn delete_selected(app: &mut App) {
    if let Some(item) = app.tools.selected {
        delete(app, item);
    }
}

fn list(ui: &mut Ui, app: &mut App) {
    let rows = rows(&app.document.scene.growth);
    if rows.is_empty() {
        ui.weak("Masks, strokes, guides and locks are listed here.");
        return;
    }
    let mut doomed = None;
    egui::ScrollArea::vertical().max_height(TALLEST_LIST).auto_shrink([false, true]).show_rows(
        ui,
        ROW,
        rows.len(),
        |ui, shown| {
            for (item, title, is_on) in &rows[shown] {
                ui.horizontal(|ui| {
                    let mut is_wanted = *is_on;
                    let tick =
                        ui.add(egui::Checkbox::without_text(&mut is_wanted)).on_hover_text("Switches it on or off");
                    tick.widget_info(|| {
                        egui::WidgetInfo::labeled(egui::accesskit::Role::CheckBox, true, format!("Use {title}"))
                    });
                    if tick.changed() {
                        switch(&mut app.document.scene.growth, *item, is_wanted);
                    }
                    ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
                        let cross = ui.add(Button::new("×").frame(false)).on_hover_text("Deletes it");
                        cross.widget_info(|| {
                            egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Delete {title}"))
                        });
                        doomed = doomed.or(cross.clicked().then_some(*item));
                        let is_selected = app.tools.selected == Some(*item);
                        let text = if *is_on { RichText::new(title) } else { RichText::new(title).weak() };
                        let button = Button::selectable(is_selected, text).right_text("").truncate();
                        let name = ui.add_sized([ui.available_width(), ROW], button);
                        if name.hovered() {
                            app.tools.hovered = Some(*item);
                        }
                        if name.clicked() {
                            app.tools.select((!is_selected).then_some(*item));
                        }
                    });
                });
            }
        },
    );
    if let Some(item) = doomed {
        delete(app, item);
    }
}
