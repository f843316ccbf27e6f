//! The fourth stage of the work: light, ice and lens.

use super::fields::{self, heading};
use super::keyed;
use crate::app::model::App;
use crate::app::model::commands::{Commands, Edit};
use crate::base::params::Table;
use crate::scene::look::{Look, Style};
use crate::scene::{Owner, Scene};
use egui::{CollapsingHeader, Ui};

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    let Scene { look, view, .. } = app.scene();
    if heading(ui, "Light and ice", "Reset", "Back to the default look and focus. Keys are kept") {
        out.send(Edit::ResetLook);
    }
    // Each style has one list of environments, and the other's is left out.
    let is_ice = look.style == Style::Ice;
    for param in Look::PARAMS.iter().filter(|param| param.group.is_empty()) {
        if param.key != if is_ice { "lighting" } else { "environment" } {
            keyed::field(ui, app, out, Owner::Scene, look, param);
        }
    }
    ui.separator();
    if is_ice {
        super::lamps::show(ui, app, out);
        ui.separator();
    }
    for name in fields::folded::<Look>().filter(|name| !["Melt", "Exposure"].contains(name)) {
        CollapsingHeader::new(name).show_unindented(ui, |ui| keyed::group(ui, app, out, Owner::Scene, look, name));
    }
    CollapsingHeader::new("Lens").show_unindented(ui, |ui| keyed::group(ui, app, out, Owner::Scene, view, "Lens"));
}
