//! The second stage of the work: the pattern of the frost, and where it starts.

use super::fields::{self, heading};
use crate::app::state::App;
use crate::app::ui::{commands, tools};
use crate::base::params::Table;
use crate::base::text::counted;
use crate::frost::Stroke;
use crate::{Advance, Preset, Settings, Start};
use egui::Ui;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let scene = &mut app.document.scene;
    if heading(ui, "Pattern", "Reset", "Back to the preset's own settings. Strokes, masks and parts are kept") {
        let Settings { strokes, masks, only, except, outside_only, .. } = std::mem::take(&mut scene.growth);
        scene.growth = Settings { strokes, masks, only, except, outside_only, ..Settings::preset(scene.preset) };
    }
    let locked =
        scene.growth.strokes.iter().filter(|stroke| matches!(stroke, Stroke::Lock { moved: false, .. })).count();
    if locked > 0 {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("The stems of {} will stay.", counted(locked, "locked frond")),
            );
            if ui.button("Unlock").clicked() {
                tools::unlock_all(&mut scene.growth);
            }
        });
    }
    let tooltip = "A pattern to start from. Detail, seed and all that you have directed are kept";
    if let Some(index) = fields::grid(ui, Preset::NAMES, 5, Some(scene.preset as usize), tooltip) {
        scene.choose(Preset::ALL[index]);
    }
    for param in Settings::PARAMS.iter().filter(|param| param.group.is_empty()) {
        ui.horizontal(|ui| {
            fields::field(ui, &mut app.document.scene.growth, param);
            if param.key == "seed"
                && ui.button("New seed").on_hover_text("Another frost of the same kind (N)").clicked()
            {
                commands::new_seed(app);
            }
        });
    }
    ui.separator();
    let growth = &mut app.document.scene.growth;
    let start = growth.start;
    fields::group(ui, growth, "Start");
    if growth.start != start && growth.start != Start::Scattered {
        growth.advance = Advance::Front;
    }
    ui.separator();
    for name in fields::folded::<Settings>().filter(|name| !["Start", "Parts"].contains(name)) {
        egui::CollapsingHeader::new(name).show_unindented(ui, |ui| fields::group(ui, growth, name));
    }
}
