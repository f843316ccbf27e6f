//! The panels around the picture, and the messages over it.

mod demo;
pub(in crate::app) mod export;
mod fields;
mod gallery;
mod help;
mod menu;
mod prompt;
mod settings;
mod transport;

use super::commands;
use super::files::Purpose;
use super::notice::Notice;
use crate::app::platform::dialog::Dialog;
use crate::app::state::App;
use egui::{Align2, Color32, Frame, Margin, Panel, Rect, vec2};
use std::time::Duration;

/// What is on show, apart from the scene.
pub(in crate::app) struct Panels {
    pub shows_panels: bool,
    pub shows_help: bool,
    pub shows_gallery: bool,
    pub notice: Option<Notice>,
    pub dialog: Option<(Dialog, Purpose)>,
    /// While the export dialog is open.
    pub export_tab: Option<export::Tab>,
    last_export_tab: export::Tab,
    pub export_choices: export::Choices,
    pub frame_time: Duration,
    /// In pixels.
    pub viewport_size: glam::Vec2,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            shows_panels: true,
            shows_help: false,
            shows_gallery: false,
            notice: None,
            dialog: None,
            export_tab: None,
            last_export_tab: export::Tab::Curves,
            export_choices: export::Choices::default(),
            frame_time: Duration::ZERO,
            viewport_size: glam::Vec2::ONE,
        }
    }
}

impl Panels {
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.export_tab.is_some() || self.shows_gallery
    }
}

pub(in crate::app) fn show(ui: &mut egui::Ui, app: &mut App) {
    commands::obey_keys(ui.ctx(), app);
    let padded = |x: i8, y: i8| Frame::new().fill(super::theme::PANEL).inner_margin(Margin::symmetric(x, y));
    Panel::top("menu").frame(padded(8, 4)).show(ui, |ui| menu::show(ui, app));
    if app.panels.shows_panels {
        Panel::right("settings").frame(padded(0, 0)).resizable(false).exact_size(330.0).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| padded(14, 10).show(ui, |ui| side(ui, app)));
        });
    }
    if app.panels.shows_panels && !app.demos.is_open {
        Panel::bottom("transport").frame(padded(12, 8)).show(ui, |ui| transport::show(ui, app));
    }
    super::files::show(ui.ctx(), app);
    export::show(ui.ctx(), app);
    gallery::show(ui.ctx(), app);
    prompt::show(ui.ctx(), app);
    help::show(ui.ctx(), &mut app.panels.shows_help);
}

fn side(ui: &mut egui::Ui, app: &mut App) {
    let tab = usize::from(app.demos.is_open);
    if fields::pick(ui, &["Frost", "Geometry demos"], Some(tab), "Switch with D").is_some_and(|picked| picked != tab) {
        app.demos.toggle();
    }
    ui.separator();
    if app.demos.is_open { demo::show(ui, app) } else { settings::show(ui, app) }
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
    if app.panels.shows_panels {
        let tool = if app.demos.is_open { super::tools::Tool::Orbit } else { app.tools.tool };
        let can_focus =
            !app.demos.is_open && tool == super::tools::Tool::Orbit && app.document.scene.view.aperture > 0.0;
        let hint = format!(
            "{}{}  ·  right-drag to pan  ·  scroll to zoom  ·  H for help",
            if is_flat { "Drag a shape" } else { tool.hint() },
            if can_focus { "  ·  click to focus" } else { "" }
        );
        let text = painter.layout_no_wrap(hint, font, faint);
        let place = Align2::LEFT_BOTTOM.anchor_size(picture.left_bottom() + vec2(12.0, -10.0), text.size());
        painter.rect_filled(place.expand2(vec2(6.0, 3.0)), 4, Color32::from_black_alpha(150));
        painter.galley(place.min, text, faint);
    }

    super::notice::show(ui, picture, app);
}
