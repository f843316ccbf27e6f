//! The panel of the demos.

use super::fields::{self, heading};
use super::{coordinates, model};
use crate::app::model::commands::{Commands, Demo, File};
use crate::app::model::{App, Control, Purpose, Widget};
use crate::app::ui::{annotate, shortcuts};
use crate::base::params::Kind;
use crate::lab::demos::DEMOS;
use egui::Ui;

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    let Some(part) = app.demos.running().map(|player| player.part) else { return };
    let mut opened = None;
    let entry = part.entry();
    let current = DEMOS.iter().position(|other| other.name == entry.name);
    if let Some(index) = grid(ui, &DEMOS.iter().map(|entry| entry.title).collect::<Vec<_>>(), current) {
        opened = Some(&DEMOS[index].parts[0]);
    }
    ui.separator();
    let current = entry.parts.iter().position(|other| other.name == part.name);
    if heading(ui, entry.title, "Reset", "Back to the opening scene") {
        opened = Some(&entry.parts[current.unwrap_or(0)]);
    }
    let titles: Vec<&str> = entry.parts.iter().map(|part| part.title).collect();
    if let Some(index) = (titles.len() > 1).then(|| grid(ui, &titles, current)).flatten() {
        opened = Some(&entry.parts[index]);
    }
    ui.label(part.about);
    let stepped = cases(ui, app);
    for (place, listed) in app.demos.controls.iter().enumerate() {
        out.send_all(control(ui, listed).map(|value| Demo::Set(place, value)));
    }
    // Above the report, whose length changes as numbers are typed.
    let query = app.query_json();
    let is_a_query = query.is_some();
    if let Some(query) = query {
        coordinates::show(ui, app, out, query);
    }
    ui.separator();
    annotate::rows(ui, &app.demos.report);
    ui.add_space(6.0);
    let about_copying = "One line of JSON for `frostwork query` (Ctrl+C). Paste such a line here to see it (Ctrl+V)";
    if is_a_query && fields::wide_button(ui, "Copy as a query", about_copying) {
        out.send_all(shortcuts::copy_query(ui.ctx(), app));
    }
    if entry.name == "placement" && fields::wide_button(ui, "Open a room…", "") {
        out.send(File::Ask(Purpose::Open));
    }
    if app.demos.shows_mesh {
        ui.separator();
        model::model(ui, app, out);
    }
    // Last, since the commands above are for the demo that these replace.
    out.send_all(stepped.or(opened.map(Demo::Open)));
}

/// Buttons in rows of three, or of two for two or four.
fn grid(ui: &mut Ui, names: &[&str], current: Option<usize>) -> Option<usize> {
    fields::grid(ui, names, if matches!(names.len(), 2 | 4) { 2 } else { 3 }, current, "")
}

/// Steps through the lines of an open query file.
fn cases(ui: &mut Ui, app: &App) -> Option<Demo> {
    let (cases, case) = (&app.demos.cases, app.demos.case);
    if cases.len() <= 1 {
        return None;
    }
    let typed = number(ui, "Case", (case + 1) as f64, Kind::Count(1.0, cases.len() as f64));
    let mut command = typed.map(|number| Demo::ShowCase(number.round() as usize - 1));
    if let Some(checked) = cases.get(case) {
        ui.weak(format!("Line {} of the file. Page Up and Page Down turn the cases.", checked.case.line));
    }
    let checked = cases.iter().filter(|checked| checked.mismatches.is_some()).count();
    let differing = cases.iter().filter(|checked| checked.differs()).count();
    if differing > 0 {
        if fields::wide_button(ui, &format!("Next mismatch (J): {differing} of {checked} differ"), "") {
            command = Some(Demo::NextMismatch);
        }
    } else if checked > 0 {
        ui.weak(format!("All {checked} expected answers agree."));
    }
    command
}

/// Returns its new value, if the user has changed or clicked it.
fn control(ui: &mut Ui, Control { label, widget, value }: &Control) -> Option<f64> {
    match widget {
        Widget::Choice(names) => {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            fields::choice(ui, label, "", *value as usize, &names).map(|index| index as f64)
        }
        Widget::Number(kind) => number(ui, label, *value, *kind),
        Widget::Switch => ui.checkbox(&mut (*value != 0.0), label).changed().then_some(1.0 - value),
        Widget::Button => fields::wide_button(ui, label, "").then_some(1.0),
    }
}

fn number(ui: &mut Ui, label: &str, current: f64, kind: Kind) -> Option<f64> {
    let mut value = current;
    fields::row(ui, label, "", |ui| _ = fields::edit(ui, &mut value, kind, ""));
    (value != current).then_some(value)
}
