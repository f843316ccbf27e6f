//! The panels around the picture, and the messages over it.

mod coordinates;
mod demo;
pub(in crate::app) mod direct;
pub(in crate::app) mod export;
mod fields;
mod frost;
mod gallery;
mod help;
mod keyed;
mod look;
pub(in crate::app) mod masks;
mod menu;
mod model;
mod output;
mod prompt;
mod scrubber;
mod transport;

use super::commands;
use super::files::Purpose;
use super::notice::Notice;
use super::tools::Tool;
use crate::app::platform::desktop::Desktop;
use crate::app::platform::dialog::Dialog;
use crate::app::state::App;
use crate::scene::camera::View;
use egui::{Align2, Color32, Frame, Margin, Panel, Rect, vec2};
use std::time::Duration;

crate::base::choice::choice! {
    /// The panel's pages, in the order of the work.
    pub(crate) enum Stage {
        Model = "model",
        Frost = "frost",
        Direct = "direct",
        Look = "look",
        Output = "output",
    }
}

/// What is on show, apart from the scene.
pub(in crate::app) struct Panels {
    pub stage: Stage,
    pub shows_panels: bool,
    pub shows_help: bool,
    pub shows_gallery: bool,
    pub notice: Option<Notice>,
    pub dialog: Option<(Dialog, Purpose)>,
    /// While the export dialog is open.
    pub export_tab: Option<export::Tab>,
    pub export_choices: export::Choices,
    pub bake_plan: Option<export::Planned>,
    /// Whether ffmpeg has been found.
    has_ffmpeg: bool,
    pub desktop: Desktop,
    pub frame_time: Duration,
    /// In pixels.
    pub viewport_size: glam::Vec2,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            desktop: Desktop::default(),
            stage: Stage::Model,
            shows_panels: true,
            shows_help: false,
            shows_gallery: false,
            notice: None,
            dialog: None,
            export_tab: None,
            export_choices: export::Choices::default(),
            bake_plan: None,
            has_ffmpeg: false,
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
    help::show(ui.ctx(), &mut app.panels.shows_help, app.panels.desktop.ignores_drops);
}

fn side(ui: &mut egui::Ui, app: &mut App) {
    if app.demos.is_open {
        return demo::show(ui, app);
    }
    if let Some(index) = fields::pick(ui, Stage::NAMES, Some(app.panels.stage as usize), "") {
        app.panels.stage = Stage::ALL[index];
        // A tool is left behind with its controls.
        app.tools.choose(Tool::Orbit);
    }
    ui.separator();
    match app.panels.stage {
        Stage::Model => model::show(ui, app),
        Stage::Frost => frost::show(ui, app),
        Stage::Direct => direct::show(ui, app),
        Stage::Look => look::show(ui, app),
        Stage::Output => output::show(ui, app),
    }
}

/// While the user looks around a shot whose camera is held: the ways back, or on.
fn free_view_bar(ui: &egui::Ui, picture: Rect, app: &mut App) {
    let area = egui::Area::new(egui::Id::unique("free view")).pivot(Align2::CENTER_BOTTOM);
    area.fixed_pos(picture.center_bottom() - vec2(0.0, 40.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("Looking around");
                if ui.button("Back to the camera (0)").clicked() {
                    app.free_view = None;
                }
                if ui.button(format!("Key this view on frame {} (K)", app.frame())).clicked() {
                    app.take_view(true);
                }
                let is_keyed = View::ORBIT.iter().any(|channel| app.document.scene.keys.has(channel));
                if !is_keyed && ui.button("Move the camera here").clicked() {
                    app.take_view(false);
                }
            });
        });
    });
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
        let text = painter.layout(hint(app, is_flat), font, faint, picture.width() - 24.0);
        let place = Align2::LEFT_BOTTOM.anchor_size(picture.left_bottom() + vec2(12.0, -10.0), text.size());
        painter.rect_filled(place.expand2(vec2(6.0, 3.0)), 4, Color32::from_black_alpha(150));
        painter.galley(place.min, text, faint);
    }

    if app.free_view.is_some() && !app.demos.is_open {
        free_view_bar(ui, picture, app);
    }
    super::notice::show(ui, picture, app);
}

fn hint(app: &App, is_flat: bool) -> String {
    let tool = if app.demos.is_open { Tool::Orbit } else { app.tools.tool };
    let mask = app.tools.selected_mask().and_then(|index| app.document.scene.growth.masks.get(index));
    let own = match mask.filter(|_| tool == Tool::Mask) {
        _ if is_flat => "Drag a shape",
        Some(mask) => super::tools::masks::hint(mask),
        None => tool.hint(),
    };
    if tool != Tool::Orbit {
        return format!("{own}  ·  Alt+drag or Ctrl+drag to orbit");
    }
    let can_focus = !app.demos.is_open && app.moment().view.aperture > 0.0;
    let focus = if can_focus { "  ·  click to focus" } else { "" };
    format!("{own}{focus}  ·  right-drag to pan  ·  scroll to zoom  ·  H for help")
}
