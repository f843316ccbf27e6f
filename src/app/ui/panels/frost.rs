//! The second stage of the work: the pattern of the frost, and where it starts.

use super::fields::{self, heading};
use crate::app::model::App;
use crate::app::model::commands::{Commands, Direct, Edit};
use crate::app::model::tools::Item;
use crate::base::params::Table;
use crate::base::text::counted;
use crate::frost::Stroke;
use crate::{Preset, Settings};
use egui::{CollapsingHeader, Ui};

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    super::objects::whose(ui, app, out);
    let (scene, growth, owner) = (app.scene(), app.growth(), app.edited());
    let preset = scene.preset_of(owner);
    if heading(ui, "Pattern", "Reset", "Back to the preset's own settings. Strokes, masks and parts are kept") {
        out.send(Edit::ResetPattern);
    }
    let locked = growth.strokes.iter().filter(|stroke| matches!(stroke, Stroke::Lock { moved: false, .. })).count();
    if locked > 0 {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("The stems of {} will stay.", counted(locked, "locked frond")),
            );
            if ui.button("Unlock").clicked() {
                out.send(Direct::Delete(Item::Locks));
            }
        });
    }
    let tooltip = "A pattern to start from. Detail, seed and all that you have directed are kept";
    if let Some(index) = fields::grid(ui, Preset::NAMES, 5, Some(preset as usize), tooltip) {
        out.send(Edit::Choose(Preset::ALL[index]));
    }
    super::objects::true_size(ui, app, out);
    for param in Settings::PARAMS.iter().filter(|param| param.group.is_empty()) {
        ui.horizontal(|ui| {
            out.send_all(fields::field(ui, growth, param).map(Edit::Set));
            if param.key == "seed"
                && ui.button("New seed").on_hover_text("Another frost of the same kind (N)").clicked()
            {
                out.send(Edit::NewSeed);
            }
        });
    }
    ui.separator();
    fields::settings(ui, growth, "Start", out);
    ui.separator();

    // What the preset is chiefly made of is open.
    let weather = CollapsingHeader::new("Weather").id_salt(preset.name()).default_open(growth.has_deposits());
    weather.show_unindented(ui, |ui| {
        super::keyed::group(ui, app, out, owner, growth, "Weather");
        ui.add_enabled_ui(growth.has_deposits(), |ui| fields::settings(ui, &scene.look, "Exposure", out));
    });
    let ferns = CollapsingHeader::new("Ferns").id_salt(("ferns", preset.name())).default_open(!growth.has_deposits());
    ferns.show_unindented(ui, |ui| fields::settings(ui, growth, "Ferns", out));
    // Needles are for the projects that have them.
    let is_unused = |name: &str| name == "Needles" && growth.hoar == 0.0;
    let is_elsewhere = |name: &str| ["Size", "Weather", "Ferns", "Start", "Parts"].contains(&name);
    for name in fields::folded::<Settings>().filter(|name| !is_elsewhere(name) && !is_unused(name)) {
        CollapsingHeader::new(name).show_unindented(ui, |ui| fields::settings(ui, growth, name, out));
    }
}
