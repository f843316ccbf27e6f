//! The fourth stage of the work: light, ice and lens.

use super::fields::{self, heading};
use super::keyed;
use crate::app::state::App;
use crate::app::ui::files::{self, Purpose};
use crate::scene::camera::View;
use crate::scene::look::Look;
use egui::{CollapsingHeader, Ui};

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    if heading(ui, "Light and ice", "Reset", "Back to the default look and focus. Keys are kept") {
        app.document.scene.look = Look::default();
        let view = &mut app.document.scene.view;
        let View { aperture, autofocus, focus, .. } = View::default();
        *view = View { aperture, autofocus, focus, ..view.clone() };
    }
    keyed::group(ui, app, "", |scene| &mut scene.look);
    ui.separator();
    for name in fields::folded::<Look>().filter(|name| *name != "Melt") {
        CollapsingHeader::new(name).show_unindented(ui, |ui| keyed::group(ui, app, name, |scene| &mut scene.look));
    }
    CollapsingHeader::new("Lens").show_unindented(ui, |ui| keyed::group(ui, app, "Lens", |scene| &mut scene.view));
    if let Some(key) = fields::take_file_request(ui) {
        files::ask(app, Purpose::Picture(key));
    }
}
