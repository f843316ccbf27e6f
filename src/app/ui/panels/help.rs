//! The list of keys and mouse actions.

use crate::app::ui::commands::COMMANDS;
use crate::app::ui::theme::ACCENT;
use egui::{Grid, Ui};

const MOUSE: &[(&str, &str)] = &[
    ("Drag", "Orbit"),
    ("Alt+drag, Ctrl+drag or middle-drag", "Orbit, with any tool"),
    ("Right-drag, or Shift+drag", "Pan"),
    ("Scroll or pinch", "Zoom at the cursor"),
    ("Double-click", "Orbit around that point"),
    ("Click", "Focus there, if the lens has an aperture"),
];
const DROP: (&str, &str) = ("Drop a file", "Open it, or use it as the sky, the backplate or a mask");

pub(super) fn show(context: &egui::Context, open: &mut bool, ignores_drops: bool) {
    *open &= !context.input(|input| input.key_pressed(egui::Key::Escape));
    let window = egui::Window::new("Keys and mouse").open(open).collapsible(false).resizable(false);
    window.pivot(egui::Align2::CENTER_CENTER).default_pos(context.content_rect().center()).show(context, |ui| {
        let keys = |menus: &[&str]| {
            let listed = COMMANDS.iter().filter(|command| menus.contains(&command.menu));
            listed
                .filter_map(|command| Some((context.format_shortcut(&command.keys?), command.label)))
                .collect::<Vec<_>>()
        };
        ui.horizontal_top(|ui| {
            let mouse = MOUSE.iter().chain((!ignores_drops).then_some(&DROP)).map(|&(how, what)| (how.into(), what));
            list(ui, "view", mouse.chain(keys(&["View", "Help"])));
            ui.add_space(24.0);
            list(ui, "others", keys(&["File", "Edit", "Play"]));
        });
    });
}

fn list(ui: &mut Ui, id: &str, rows: impl IntoIterator<Item = (String, &'static str)>) {
    Grid::new(id).spacing([16.0, 1.0]).show(ui, |ui| {
        for (how, what) in rows {
            ui.colored_label(ACCENT, how);
            ui.label(what);
            ui.end_row();
        }
    });
}
