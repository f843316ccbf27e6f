//! The panel of the demos.

use super::fields::{self, heading};
use crate::app::state::App;
use crate::app::ui::annotate;
use crate::app::ui::demos;
use crate::base::params::Kind;
use crate::lab::demos::{Controls, DEMOS, Player};
use egui::{Button, Ui};
use std::ops::RangeInclusive;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let Some(part) = app.demos.player.as_ref().map(|player| player.part) else { return };
    let entry = part.entry();
    let current = DEMOS.iter().position(|other| other.name == entry.name);
    if let Some(index) = grid(ui, &DEMOS.iter().map(|entry| entry.title).collect::<Vec<_>>(), current) {
        app.demos.open(&DEMOS[index].parts[0]);
    }
    ui.separator();
    if heading(ui, entry.title, "Reset", "Back to the opening scene") {
        app.demos.open(entry.parts.iter().find(|other| other.name == part.name).unwrap_or(&entry.parts[0]));
    }
    let current = entry.parts.iter().position(|other| other.name == part.name);
    let titles: Vec<&str> = entry.parts.iter().map(|part| part.title).collect();
    if let Some(index) = (titles.len() > 1).then(|| grid(ui, &titles, current)).flatten() {
        app.demos.open(&entry.parts[index]);
    }
    ui.label(part.about);
    cases(ui, app);
    if let Some(player) = &mut app.demos.player {
        Player::controls(player, &mut Widgets(ui));
    }
    // Above the report, whose length changes as numbers are typed.
    let query = demos::query_json(app);
    let is_a_query = query.is_some();
    if let Some(query) = query {
        super::coordinates::show(ui, app, query);
    }
    ui.separator();
    annotate::rows(ui, &app.demos.report);
    ui.add_space(6.0);
    if is_a_query {
        let button = ui.add_sized([ui.available_width(), 22.0], Button::new("Copy as a query"));
        if button
            .on_hover_text("One line of JSON for `frostwork query` (Ctrl+C). Paste such a line here to see it (Ctrl+V)")
            .clicked()
        {
            demos::copy_query(ui.ctx(), app);
        }
    }
    if entry.name == "placement" && Widgets(ui).button("Open a room…") {
        crate::app::ui::commands::open(app);
    }
    if app.demos.shows_mesh {
        ui.separator();
        super::model::model(ui, app);
    }
}

/// Buttons in rows of three, or of two for two or four.
fn grid(ui: &mut Ui, names: &[&str], current: Option<usize>) -> Option<usize> {
    fields::grid(ui, names, if matches!(names.len(), 2 | 4) { 2 } else { 3 }, current, "")
}

/// Steps through the lines of an open query file.
fn cases(ui: &mut Ui, app: &mut App) {
    let (mut number, count) = (app.demos.case + 1, app.demos.cases.len());
    if count > 1 && Widgets(ui).count("Case", &mut number, 1..=count) {
        demos::show_case(app, number - 1);
    }
    if let Some(checked) = app.demos.cases.get(app.demos.case).filter(|_| count > 1) {
        ui.weak(format!("Line {} of the file. Page Up and Page Down turn the cases.", checked.case.line));
    }
    let checked = app.demos.cases.iter().filter(|checked| checked.mismatches.is_some()).count();
    let differing = app.demos.cases.iter().filter(|checked| checked.differs()).count();
    if count > 1 && differing > 0 {
        if Widgets(ui).button(&format!("Next mismatch (J): {differing} of {checked} differ")) {
            demos::show_next_mismatch(app);
        }
    } else if count > 1 && checked > 0 {
        ui.weak(format!("All {checked} expected answers agree."));
    }
}

struct Widgets<'a>(&'a mut Ui);

impl Widgets<'_> {
    fn edit(&mut self, label: &str, value: &mut f64, kind: Kind) -> bool {
        let before = *value;
        fields::row(self.0, label, "", |ui| _ = fields::edit(ui, value, kind, ""));
        *value != before
    }
}

impl Controls for Widgets<'_> {
    fn choice(&mut self, label: &str, value: &mut usize, names: &[&str]) -> bool {
        let before = *value;
        fields::row(self.0, label, "", |ui| fields::choose(ui, value, names, ""));
        *value != before
    }

    fn number(&mut self, label: &str, value: &mut f64, range: RangeInclusive<f64>) -> bool {
        self.edit(label, value, Kind::Number(*range.start(), *range.end()))
    }

    fn count(&mut self, label: &str, value: &mut usize, range: RangeInclusive<usize>) -> bool {
        let mut number = *value as f64;
        let changed = self.edit(label, &mut number, Kind::Count(*range.start() as f64, *range.end() as f64));
        *value = number.round() as usize;
        changed
    }

    fn switch(&mut self, label: &str, value: &mut bool) -> bool {
        self.0.checkbox(value, label).changed()
    }

    fn button(&mut self, label: &str) -> bool {
        self.0.add_sized([self.0.available_width(), 22.0], Button::new(label)).clicked()
    }
}
