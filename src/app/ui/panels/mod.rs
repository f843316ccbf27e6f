//! The panels around the picture, and the messages over it.

mod demo;
mod export;
mod fields;
mod help;
mod menu;
mod prompt;
mod settings;
mod transport;

use super::commands;
use crate::app::state::App;
use egui::{Align2, Color32, Frame, Margin, Panel, Rect, vec2};
use std::time::Duration;

/// How long a message that is not an error stays.
const NOTICE_TIME: Duration = Duration::from_secs(4);

pub(in crate::app) fn show(ui: &mut egui::Ui, app: &mut App) {
    commands::obey_keys(ui.ctx(), app);
    let padded = |x: i8, y: i8| Frame::new().fill(super::theme::PANEL).inner_margin(Margin::symmetric(x, y));
    Panel::top("menu").frame(padded(8, 4)).show(ui, |ui| menu::show(ui, app));
    if app.shows_panels {
        Panel::right("settings").frame(padded(0, 0)).resizable(false).exact_size(330.0).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| padded(14, 10).show(ui, |ui| side(ui, app)));
        });
    }
    if app.shows_panels && !app.lab.is_open {
        Panel::bottom("transport").frame(padded(12, 8)).show(ui, |ui| transport::show(ui, app));
    }
    prompt::show(ui.ctx(), app);
    export::show(ui.ctx(), app);
    help::show(ui.ctx(), &mut app.shows_help);
}

fn side(ui: &mut egui::Ui, app: &mut App) {
    let tab = usize::from(app.lab.is_open);
    if fields::pick(ui, &["Frost", "Geometry demos"], Some(tab), "Switch with D").is_some_and(|picked| picked != tab) {
        app.lab.toggle();
    }
    ui.separator();
    if app.lab.is_open { demo::show(ui, app) } else { settings::show(ui, app) }
}

pub(in crate::app) fn over_picture(ui: &egui::Ui, picture: Rect, app: &mut App, is_flat: bool) {
    let (font, faint) = (egui::FontId::proportional(12.0), Color32::from_white_alpha(160));
    let painter = ui.painter_at(picture);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect_filled(picture, 0, Color32::from_black_alpha(140));
        painter.text(
            picture.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            egui::FontId::proportional(24.0),
            Color32::WHITE,
        );
    }
    if app.shows_panels {
        let tool = if app.lab.is_open { super::tools::Tool::Orbit } else { app.tools.tool };
        let hint = format!(
            "{}  ·  right-drag to pan  ·  scroll to zoom  ·  H for help",
            if is_flat { "Drag a shape" } else { tool.hint() }
        );
        let text = painter.layout_no_wrap(hint, font, faint);
        let place = Align2::LEFT_BOTTOM.anchor_size(picture.left_bottom() + vec2(12.0, -10.0), text.size());
        painter.rect_filled(place.expand2(vec2(6.0, 3.0)), 4, Color32::from_black_alpha(150));
        painter.galley(place.min, text, faint);
    }

    app.notice.take_if(|notice| !notice.is_error && notice.since.elapsed() >= NOTICE_TIME);
    let Some(notice) = &app.notice else { return };
    let mut frame = Frame::popup(ui.style()).inner_margin(12);
    if notice.is_error {
        frame = frame.fill(Color32::from_rgb(0x4a, 0x1e, 0x24)).stroke((1.0, Color32::from_rgb(0xb0, 0x50, 0x58)));
    } else {
        ui.ctx().request_repaint_after(NOTICE_TIME.saturating_sub(notice.since.elapsed()));
    }
    let area = egui::Area::new(egui::Id::unique("notice"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(picture.center_top() + vec2(0.0, if app.lab.is_open { 56.0 } else { 16.0 }));
    let dismissed = area.show(ui.ctx(), |ui| {
        let contents = |ui: &mut egui::Ui| {
            ui.set_max_width((picture.width() - 60.0).clamp(100.0, 620.0));
            ui.colored_label(Color32::WHITE, &notice.text);
            notice.is_error
                && (ui.button("Dismiss").clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)))
        };
        frame.show(ui, contents).inner
    });
    app.notice.take_if(|_| dismissed.inner);
}
