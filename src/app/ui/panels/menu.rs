//! The menu bar, with the running job or the frame time at its right.

use crate::app::model::App;
use crate::app::model::commands::{Commands, Demo, File, Show};
use crate::app::ui::shortcuts::{ACTIONS, Action, MENUS};
use egui::{Button, Layout, Ui};

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for &menu in MENUS {
            ui.menu_button(menu, |ui| {
                for action in ACTIONS.iter().filter(|action| action.menu == menu) {
                    item(ui, app, out, action);
                    if action.label == "Open…" {
                        recent(ui, app, out);
                    }
                }
            });
        }
        ui.separator();
        let demos = ui.add(Button::selectable(app.demos.is_open, "Geometry demos"));
        if demos.on_hover_text("Collision, rays, paths and placement at work. D goes there and back").clicked() {
            out.send(Demo::Toggle);
        }
        ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| status(ui, app, out));
    });
}

fn item(ui: &mut Ui, app: &App, out: &mut Commands, action: &Action) {
    let keys = action.keys.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
    let button = Button::new(action.label).shortcut_text(keys).selected(action.is_on.is_some_and(|is_on| is_on(app)));
    if ui.add(button).clicked() {
        out.send((action.command)(app));
    }
}

fn recent(ui: &mut Ui, app: &App, out: &mut Commands) {
    ui.add_enabled_ui(!app.document.recent.files.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &app.document.recent.files {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                    out.send(File::Open(path.clone()));
                }
            }
        });
    });
}

fn status(ui: &mut Ui, app: &App, out: &mut Commands) {
    ui.spacing_mut().item_spacing.x = 10.0;
    if let Some(progress) = app.busy() {
        if ui.button("Cancel").clicked() {
            out.send(Show::CancelJob);
        }
        ui.add(egui::ProgressBar::new(progress.fraction()).desired_width(140.0).desired_height(8.0));
        ui.label(progress.stage());
    } else if app.grower.was_cancelled() {
        if ui.button("Grow again").clicked() {
            out.send(Show::GrowAgain);
        }
        ui.colored_label(ui.visuals().warn_fg_color, "Growth was cancelled");
    } else if let Some(gpu) = &app.gpu {
        let drawing = match (app.tracing.progress(), app.tracing.samples) {
            (Some(progress), _) => {
                format!("tracing {} samples: {:.0}%", app.tracing.next_samples(), 100.0 * progress.fraction())
            }
            (None, 0) => format!("frame {:.1} ms", app.panels.frame_time.as_secs_f32() * 1e3),
            (None, samples) => format!("traced with {samples} samples"),
        };
        let times = format!("Grown in {} ms  ·  {drawing}", app.grower.took.as_millis());
        ui.add(egui::Label::new(egui::RichText::new(times).weak()).truncate())
            .on_hover_text(format!("Drawn by {}", gpu.adapter.get_info().name));
    }
}
