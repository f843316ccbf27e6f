//! The list of keys and mouse actions.

use crate::app::model::App;
use crate::app::model::commands::{Commands, Show};
use crate::app::ui::shortcuts::ACTIONS;
use crate::app::ui::theme::ACCENT;
use egui::{Grid, ScrollArea, Ui, Vec2, vec2};

/// Around the lists, for the title and a gap.
const MARGIN: Vec2 = vec2(40.0, 80.0);

const MOUSE: &[(&str, &str)] = &[
    ("Drag", "Orbit"),
    ("Alt-, Ctrl- or middle-drag", "Orbit, with any tool"),
    ("Right-drag, or Shift+drag", "Pan"),
    ("Scroll or pinch", "Zoom at the cursor"),
    ("Double-click", "Orbit around that point"),
    ("Click", "Select an object, or focus an open lens"),
];
const DROP: (&str, &str) = ("Drop a file", "Open or add it, or use it as a sky or a mask");

pub(super) fn show(context: &egui::Context, app: &App, out: &mut Commands) {
    let mut is_open = app.panels.shows_help && !context.input(|input| input.key_pressed(egui::Key::Escape));
    let window = egui::Window::new("Keys and mouse").open(&mut is_open).collapsible(false).resizable(false);
    window.pivot(egui::Align2::CENTER_CENTER).default_pos(context.content_rect().center()).show(context, |ui| {
        let keys = |menus: &[&str]| {
            let listed = ACTIONS.iter().filter(|action| menus.contains(&action.menu));
            listed.filter_map(|action| Some((context.format_shortcut(&action.keys?), action.label))).collect::<Vec<_>>()
        };
        let room = context.content_rect().size() - MARGIN;
        ScrollArea::both()
            .max_width(room.x)
            .max_height(room.y)
            .min_scrolled_width(room.x)
            .min_scrolled_height(room.y)
            .show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    let mouse = MOUSE
                        .iter()
                        .chain((!app.ignores_drops).then_some(&DROP))
                        .map(|&(how, what)| (how.into(), what));
                    list(ui, "view", mouse.chain(keys(&["View", "Help"])));
                    for menus in [&["File", "Play"][..], &["Edit"]] {
                        ui.add_space(16.0);
                        list(ui, menus[0], keys(menus));
                    }
                })
            });
    });
    if app.panels.shows_help && !is_open {
        out.send(Show::Help(false));
    }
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
