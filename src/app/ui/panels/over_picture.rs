//! The hint, the bar and the messages that lie over the picture.

use super::notice;
use crate::app::model::App;
use crate::app::model::commands::{Camera, Commands};
use crate::app::model::tools::{self, Tool};
use crate::scene::Owner;
use crate::scene::camera::View;
use egui::{Align2, Color32, Frame, Rect, vec2};

/// While the user looks around a shot whose camera is held: the ways back, or on.
fn free_view_bar(ui: &egui::Ui, picture: Rect, app: &App, out: &mut Commands) {
    let area = egui::Area::new(egui::Id::unique("free view")).pivot(Align2::CENTER_BOTTOM);
    area.fixed_pos(picture.center_bottom() - vec2(0.0, 40.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("Looking around");
                if ui.button("Back to the camera (0)").clicked() {
                    out.send(Camera::BackToShot);
                }
                if ui.button(format!("Key this view on frame {} (K)", app.frame())).clicked() {
                    out.send(Camera::KeyHere);
                }
                let is_keyed = View::ORBIT.iter().any(|channel| app.scene().keys.has(channel));
                if !is_keyed && ui.button("Move the camera here").clicked() {
                    out.send(Camera::MoveHere);
                }
            });
        });
    });
}

pub(in crate::app::ui) fn over_picture(ui: &egui::Ui, picture: Rect, app: &App, is_flat: bool) -> Commands {
    let (font, faint) = (egui::FontId::proportional(12.0), Color32::from_white_alpha(160));
    let painter = ui.painter_at(picture);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect_filled(picture, 0, Color32::from_black_alpha(140));
        painter.text(
            picture.center(),
            Align2::CENTER_CENTER,
            if app.scene().has_objects() { "Drop to add" } else { "Drop to open or add" },
            egui::FontId::proportional(24.0),
            Color32::WHITE,
        );
    }
    if app.panels.shows_panels {
        let text = painter.layout(hint(app, is_flat), font, faint, picture.width() - 24.0);
        let place = Align2::LEFT_BOTTOM.anchor_size(picture.left_bottom() + vec2(12.0, -10.0), text.size());
        painter.rect_filled(place.expand2(vec2(6.0, 3.0)), 4, Color32::from_black_alpha(150));
        painter.galley(place.min, text, faint);
    }
    let mut commands = Commands::default();
    if app.free_view.is_some() && !app.demos.is_open {
        free_view_bar(ui, picture, app, &mut commands);
    }
    notice::show(ui, picture, app, &mut commands);
    commands
}

fn hint(app: &App, is_flat: bool) -> String {
    let tool = if app.demos.is_open { Tool::Orbit } else { app.tools.tool };
    let mask = app.tools.selected_mask().and_then(|index| app.growth().masks.get(index));
    let own = match mask.filter(|_| tool == Tool::Mask) {
        _ if is_flat => "Drag a shape",
        Some(mask) => tools::masks::hint(mask),
        None if tool == Tool::Lock && app.object().is_none() => "Click an object to select it, and then its fronds",
        None => tool.hint(),
    };
    if tool != Tool::Orbit {
        return format!("{own}  ·  Alt+drag or Ctrl+drag to orbit");
    }
    let focus = match app.selected {
        _ if app.demos.is_open => "",
        _ if app.click_focuses() => "  ·  click to focus",
        Owner::Object(_) => "  ·  arrows move it, rings turn it, and the violet knob sizes it",
        _ if app.scene().has_objects() => "  ·  click to select",
        _ => "",
    };
    format!("{own}{focus}  ·  right-drag to pan  ·  scroll to zoom  ·  H for help")
}
