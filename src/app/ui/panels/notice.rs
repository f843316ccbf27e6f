//! The message over the picture.

use crate::app::model::App;
use crate::app::model::commands::{Commands, Show};
use egui::{Align2, Color32, Frame, Rect, vec2};

const ERROR_FILL: Color32 = Color32::from_rgb(0x4a, 0x1e, 0x24);
const ERROR_EDGE: Color32 = Color32::from_rgb(0xb0, 0x50, 0x58);

pub(super) fn show(ui: &egui::Ui, picture: Rect, app: &App, out: &mut Commands) {
    let Some(notice) = &app.panels.notice else { return };
    let mut frame = Frame::popup(ui.style()).inner_margin(12);
    if notice.is_error {
        frame = frame.fill(ERROR_FILL).stroke((1.0, ERROR_EDGE));
    }
    let time_left = notice.time_left();
    if let Some(time_left) = time_left {
        ui.ctx().request_repaint_after(time_left);
    }
    let area = egui::Area::new(egui::Id::unique("notice"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(picture.center_top() + vec2(0.0, if app.demos.is_open { 56.0 } else { 16.0 }));
    area.show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_max_width((picture.width() - 60.0).clamp(100.0, 620.0));
            ui.colored_label(Color32::WHITE, &notice.text);
            if time_left.is_none()
                && (ui.button("Dismiss").clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)))
            {
                out.send(Show::NoNotice);
            }
        });
    });
}
