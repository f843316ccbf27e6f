//! The fourth stage of the work: light, ice and lens.

use super::fields::{self, heading};
use super::keyed;
use crate::app::model::App;
use crate::app::model::commands::{Commands, Edit};
use crate::scene::Scene;
use crate::scene::look::Look;
use egui::{CollapsingHeader, Ui};

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    let Scene { look, view, .. } = app.scene();
    if heading(ui, "Light and ice", "Reset", "Back to the default look and focus. Keys are kept") {
        out.send(Edit::ResetLook);
    }
    keyed::group(ui, app, out, look, "");
    ui.separator();
    for name in fields::folded::<Look>().filter(|name| !["Melt", "Exposure"].contains(name)) {
        CollapsingHeader::new(name).show_unindented(ui, |ui| keyed::group(ui, app, out, look, name));
    }
    CollapsingHeader::new("Lens").show_unindented(ui, |ui| keyed::group(ui, app, out, view, "Lens"));
}
