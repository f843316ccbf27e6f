//! Widgets made from the tables of settings.

use crate::app::model::commands::{Commands, Edit};
use crate::base::params::{Change, Kind, Param, Table};
use crate::base::text::{capitalised, grouped};
use egui::{Button, DragValue, Label, Layout, RichText, Slider, Ui, vec2};

const LABEL_WIDTH: f32 = 92.0;
const VALUE_WIDTH: f32 = 60.0;
/// Where a logarithmic slider that starts at 0 leaves it, as a share of its other end.
const LEAST_OF_A_SCALE: f64 = 1e-4;

/// A section's title, with a button at its right. Returns whether that was clicked.
pub(super) fn heading(ui: &mut Ui, title: &str, button: &str, tooltip: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(title).heading().color(crate::app::ui::theme::ACCENT));
        ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| ui.button(button).tip(tooltip).clicked()).inner
    });
    row.inner
}

/// A section's title, with a menu at its right.
pub(super) fn heading_with_menu(ui: &mut Ui, title: &str, menu: &str, entries: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(title).heading().color(crate::app::ui::theme::ACCENT));
        ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| ui.menu_button(menu, entries));
    });
}

/// A label, and a widget that fills the rest of the line.
pub(super) fn row(ui: &mut Ui, label: &str, tooltip: &str, widget: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 21.0), Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(Label::new(label).truncate()).tip(tooltip);
        });
        widget(ui);
    });
}

/// A button that fills the line. Returns whether it was clicked.
pub(super) fn wide_button(ui: &mut Ui, label: &str, tooltip: &str) -> bool {
    ui.add_sized([ui.available_width(), 22.0], Button::new(label)).tip(tooltip).clicked()
}

/// Buttons of equal width that fill the line. Returns the one that was clicked.
pub(super) fn pick(ui: &mut Ui, names: &[&str], current: Option<usize>, tooltip: &str) -> Option<usize> {
    let line = ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 2.0);
        let width = (ui.available_width() + 3.0) / names.len() as f32 - 3.0;
        let mut clicked = None;
        for (index, name) in names.iter().enumerate() {
            let button = Button::new(capitalised(name)).truncate().selected(current == Some(index));
            if ui.add_sized([width, 22.0], button).tip(tooltip).clicked() {
                clicked = Some(index);
            }
        }
        clicked
    });
    line.inner
}

/// Like [`pick`], in rows of so many.
pub(super) fn grid(ui: &mut Ui, names: &[&str], across: usize, current: Option<usize>, tooltip: &str) -> Option<usize> {
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for (first, names) in (0..).step_by(across).zip(names.chunks(across)) {
            if let Some(index) = pick(ui, names, current.and_then(|index| index.checked_sub(first)), tooltip) {
                clicked = Some(first + index);
            }
        }
    });
    clicked
}

/// The settings of one group. Returns what the user has changed.
pub(super) fn group<S: Table>(ui: &mut Ui, values: &S, name: &str) -> Vec<Change> {
    S::PARAMS.iter().filter(|param| param.group == name).filter_map(|param| field(ui, values, param)).collect()
}

/// Like [`group`], for one of the scene's tables.
pub(super) fn settings<S: Table>(ui: &mut Ui, values: &S, name: &str, out: &mut Commands) {
    out.send_all(group(ui, values, name).into_iter().map(Edit::Set));
}

/// The name of every group but the essentials.
pub(super) fn folded<S: Table>() -> impl Iterator<Item = &'static str> {
    S::PARAMS.chunk_by(|a, b| a.group == b.group).map(|params| params[0].group).filter(|name| !name.is_empty())
}

fn tooltip_of<S>(param: &Param<S>) -> String {
    format!("{}\n\n--set {}=…", param.help, param.key)
}

/// For any setting but text or a file.
pub(super) fn field<S>(ui: &mut Ui, values: &S, param: &Param<S>) -> Option<Change> {
    let (tooltip, before) = (tooltip_of(param), (param.get)(values));
    let mut value = before;
    row(ui, param.label, &tooltip, |ui| _ = edit(ui, &mut value, param.kind, &tooltip));
    (value != before).then_some(Change::Number(param.key, value))
}

pub(super) enum Picked {
    Name(&'static str),
    File,
}

/// A list of the names, which ends with a way to choose a file.
pub(super) fn name_or_file<S>(ui: &mut Ui, values: &S, param: &Param<S>, names: &[&'static str]) -> Option<Picked> {
    let (tooltip, current) = (tooltip_of(param), (param.text)(values));
    let shown = match param.file(values) {
        Some(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        None => capitalised(current),
    };
    let mut picked = None;
    let entries = |ui: &mut Ui| {
        for name in names {
            if ui.selectable_label(current == *name, capitalised(name)).clicked() {
                picked = Some(Picked::Name(name));
            }
        }
        if ui.selectable_label(false, "File…").clicked() {
            picked = Some(Picked::File);
        }
    };
    row(ui, param.label, &tooltip, |ui| {
        let list = egui::ComboBox::from_id_salt(param.key).width(ui.available_width()).height(400.0).truncate();
        list.selected_text(shown).show_ui(ui, entries).response.tip(&tooltip);
    });
    picked
}

/// A labelled choice. Returns the one that has just been picked.
pub(super) fn choice(ui: &mut Ui, label: &str, tooltip: &str, current: usize, names: &[&str]) -> Option<usize> {
    let mut index = current;
    row(ui, label, tooltip, |ui| choose(ui, &mut index, names, tooltip));
    (index != current).then_some(index)
}

/// Returns whether the user is at a number, which may also be rounded without them.
pub(super) fn edit(ui: &mut Ui, value: &mut f64, kind: Kind, tooltip: &str) -> bool {
    let mut is_touched = false;
    let mut note = |response: egui::Response| {
        is_touched |= response.changed()
            && (response.contains_pointer() || response.dragged() || response.has_focus() || response.lost_focus())
    };
    match kind {
        Kind::Number(low, high) | Kind::Scale(low, high) | Kind::Count(low, high) => {
            let is_count = matches!(kind, Kind::Count(..));
            let is_log = matches!(kind, Kind::Scale(..)) || (is_count && (1e3..1e9).contains(&high));
            // A range too wide to slide over, such as a seed's, is only typed or dragged.
            let slides = is_log || high - low < 1e6;
            ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x;
            let decimals = if is_count {
                0
            } else if high - low > 50.0 && !is_log {
                1
            } else if high < 0.1 {
                6
            } else {
                3
            };
            if slides {
                let slider = Slider::new(value, low..=high)
                    .logarithmic(is_log)
                    .smallest_positive(high * LEAST_OF_A_SCALE)
                    .show_value(false)
                    .max_decimals(decimals);
                note(ui.add(slider.clamping(egui::SliderClamping::Edits)).tip(tooltip));
            }
            let speed = if is_log {
                *value * 0.01
            } else if slides {
                (high - low) / 300.0
            } else {
                0.1
            };
            let mut number =
                DragValue::new(value).range(low..=high).speed(speed).max_decimals(decimals).update_while_editing(false);
            if is_count && is_log {
                number = number
                    .custom_formatter(|count, _| grouped(count as usize))
                    .custom_parser(|text| text.replace([',', ' '], "").parse().ok());
            }
            ui.spacing_mut().button_padding.x = 2.0;
            note(ui.add_sized([VALUE_WIDTH, 21.0], number).tip(tooltip));
        }
        Kind::Choice(names) => {
            let mut index = *value as usize;
            choose(ui, &mut index, names, tooltip);
            *value = index as f64;
        }
        // These are not numbers.
        Kind::Text | Kind::File { .. } => {}
        Kind::Switch => {
            let mut on = *value != 0.0;
            ui.checkbox(&mut on, "").tip(tooltip);
            *value = u8::from(on).into();
        }
        Kind::Colour => {
            let [_, mut channels @ ..] = (*value as u32).to_be_bytes();
            is_touched = ui.color_edit_button_srgb(&mut channels).tip(tooltip).changed();
            *value = u32::from_be_bytes([0, channels[0], channels[1], channels[2]]).into();
        }
    }
    is_touched
}

/// A whole number that is typed or dragged, with no slider. Returns its new value, if it has one.
pub(super) fn count(ui: &mut Ui, current: u32, range: std::ops::RangeInclusive<u32>, tooltip: &str) -> Option<u32> {
    let mut value = current;
    let number = DragValue::new(&mut value).range(range).speed(0.5).update_while_editing(false);
    ui.add_sized([VALUE_WIDTH, 21.0], number).tip(tooltip);
    (value != current).then_some(value)
}

/// Buttons if the names fit on the line, and otherwise a list that drops down.
fn choose(ui: &mut Ui, value: &mut usize, names: &[&str], tooltip: &str) {
    if names.iter().map(|name| name.len()).max().unwrap_or(0) * names.len() <= 27 {
        *value = pick(ui, names, Some(*value), tooltip).unwrap_or(*value);
        return;
    }
    let list =
        egui::ComboBox::from_id_salt(names).width(ui.available_width()).selected_text(capitalised(names[*value]));
    let entries = |ui: &mut Ui| {
        names.iter().enumerate().for_each(|(index, name)| drop(ui.selectable_value(value, index, capitalised(name))))
    };
    list.show_ui(ui, entries).response.tip(tooltip);
}

/// A tooltip, unless the text is empty.
trait Tip {
    fn tip(self, text: &str) -> Self;
}

impl Tip for egui::Response {
    fn tip(self, text: &str) -> Self {
        if text.is_empty() { self } else { self.on_hover_text(text) }
    }
}
