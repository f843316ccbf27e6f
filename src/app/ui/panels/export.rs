//! The export dialog.

use super::fields::{self, group, pick};
use crate::Model;
use crate::app::state::App;
use crate::scene::Source;
use egui::{Button, Ui};

const TABS: [&str; 4] = ["Curves", "Textures", "Picture", "Clip"];

pub(super) fn show(context: &egui::Context, app: &mut App) {
    let Some(tab) = app.outputs.tab else { return };
    let modal = egui::Modal::new(egui::Id::unique("export")).show(context, |ui| {
        ui.set_width(380.0);
        ui.heading("Export");
        app.outputs.tab = pick(ui, &TABS, Some(tab), "").or(Some(tab));
        ui.separator();
        options(ui, app, tab);
        ui.separator();
        let is_entered = !ui.ctx().text_edit_focused()
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
        ui.horizontal(|ui| {
            [ui.add(Button::new("Export…").selected(true)).clicked() || is_entered, ui.button("Cancel").clicked()]
        })
        .inner
    });
    let [is_confirmed, is_cancelled] = modal.inner;
    app.outputs.tab.take_if(|_| is_confirmed || is_cancelled || modal.should_close());
    if is_confirmed {
        [App::export_curves, App::export_textures, App::export_picture, App::export_clip][tab](app);
    }
}

fn options(ui: &mut Ui, app: &mut App, tab: usize) {
    let (choices, output) = (&mut app.outputs.choices, &mut app.scene.output);
    let (key, about) = [
        ("Curves", "The frost as lines, in the mesh file's own coordinates."),
        ("Textures", "Mask, arrival time, height, haze and normal maps, in the mesh's UVs."),
        ("Picture", "This view, at the playhead."),
        ("Clip", "The growth, a turn around the model, or both."),
    ][tab];
    ui.weak(about);
    group(ui, choices, key);
    match key {
        "Curves" => group(ui, output, "Curves"),
        "Textures" if choices.tileable && app.scene.source != Source::Embedded(Model::Pane) => {
            drop(ui.colored_label(ui.visuals().warn_fg_color, "Only the pane can be tileable."))
        }
        "Clip" => {
            group(ui, output, "Clip");
            group(ui, choices, "Picture");
            fields::row(ui, "Frames", "", |ui| drop(ui.weak(output.frame_count().to_string())));
        }
        _ => {}
    }
}
