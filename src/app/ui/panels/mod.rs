//! The panels around the picture, and the messages over it. Each reads the app, and sends commands.

mod chooser;
mod coordinates;
mod demo;
mod direct;
mod export;
mod fields;
mod frost;
mod gallery;
mod help;
mod keyed;
mod lamps;
mod look;
mod masks;
mod menu;
mod model;
mod notice;
mod objects;
mod output;
mod over_picture;
mod prompt;
mod scrubber;
mod transport;

use crate::app::model::commands::{Commands, File, Show};
use crate::app::model::{App, Stage};
use egui::{Frame, Margin, Panel, Ui};
pub(super) use over_picture::over_picture;

/// In points.
const SIDE_WIDTH: f32 = 330.0;

pub(super) fn around_picture(ui: &mut Ui, app: &App) -> Commands {
    let mut commands = Commands::default();
    let out = &mut commands;
    let padded = |x: i8, y: i8| Frame::new().fill(super::theme::PANEL).inner_margin(Margin::symmetric(x, y));
    Panel::top("menu").frame(padded(8, 4)).show(ui, |ui| menu::show(ui, app, out));
    if app.panels.shows_panels {
        Panel::right("settings").frame(padded(0, 0)).resizable(false).exact_size(SIDE_WIDTH).show(ui, |ui| {
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| padded(14, 10).show(ui, |ui| side(ui, app, out)));
        });
    }
    if app.panels.shows_panels && !app.demos.is_open {
        Panel::bottom("transport").frame(padded(12, 8)).show(ui, |ui| transport::show(ui, app, out));
    }
    let dropped: Vec<_> = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
    if !dropped.is_empty() && !app.is_asking() {
        out.send(File::Drop(dropped));
    }
    for dialog in [chooser::show, export::show, gallery::show, prompt::show, help::show] {
        dialog(ui.ctx(), app, out);
    }
    commands
}

/// A number takes effect when its field loses the cursor. A mask's text does as it is typed, and keeps the cursor.
pub(super) fn finish_typing_numbers(context: &egui::Context) {
    context.memory_mut(|memory| {
        if let Some(field) = memory.focused().filter(|&field| field != masks::text_id()) {
            memory.surrender_focus(field);
        }
    });
}

fn side(ui: &mut Ui, app: &App, out: &mut Commands) {
    if app.demos.is_open {
        return demo::show(ui, app, out);
    }
    if let Some(index) = fields::pick(ui, Stage::NAMES, Some(app.panels.stage as usize), "") {
        out.send(Show::Stage(Stage::ALL[index]));
    }
    ui.separator();
    match app.panels.stage {
        Stage::Model => model::show(ui, app, out),
        Stage::Frost => frost::show(ui, app, out),
        Stage::Direct => direct::show(ui, app, out),
        Stage::Look => look::show(ui, app, out),
        Stage::Output => output::show(ui, app, out),
    }
}
