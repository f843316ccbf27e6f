//! The panel of model, growth and look settings.

use super::fields::{self, heading, pick};
use crate::app::document::{Event, Intent};
use crate::app::state::App;
use crate::app::ui::commands;
use crate::app::ui::files::{self, Purpose};
use crate::app::ui::tools::Tool;
use crate::base::params::{Kind, Table};
use crate::base::text::{capitalised, counted};
use crate::mesh::Source;
use crate::render::Map;
use crate::scene::camera::View;
use crate::scene::look::Look;
use crate::scene::{NO_ANIMATION, Output};
use crate::{Mesh, Model, Preset, Settings};
use egui::{CollapsingHeader, RichText, Ui};

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let examples = ui.add_sized([ui.available_width(), 22.0], egui::Button::new("Examples…"));
    if examples.on_hover_text("Finished scenes to start from (G)").clicked() {
        app.panels.shows_gallery = true;
    }
    model(ui, app);
    ui.add_space(4.0);
    ui.separator();
    growth(ui, app);
    ui.separator();
    direct(ui, app);
    ui.separator();
    if heading(ui, "Look", "Reset", "Back to the default look") {
        app.document.scene.look = Look::default();
    }
    fields::group(ui, &mut app.document.scene.look, "");
    fields::folds(ui, &mut app.document.scene.look);
    for group in ["Lens", "Camera"] {
        CollapsingHeader::new(group).show_unindented(ui, |ui| fields::group(ui, &mut app.document.scene.view, group));
    }
    if let Some(key) = fields::take_file_request(ui) {
        files::ask(app, Purpose::Picture(key));
    }
    ui.separator();
    if heading(ui, "Output", "Export…", "Curves, textures, a picture or a clip") {
        app.panels.export_tab = Some(app.panels.last_export_tab);
    }
    let mut map = app.preview.wanted as usize;
    let tooltip = "Bakes the textures and shows one on the model. Reveal plays them as an engine would";
    fields::row(ui, "Preview bake", tooltip, |ui| fields::choose(ui, &mut map, Map::NAMES, tooltip));
    app.preview.wanted = Map::ALL[map];
}

fn direct(ui: &mut Ui, app: &mut App) {
    if heading(ui, "Direct", "Clear", "Remove every nucleus, scratch, brush stroke and lasso. Ctrl+Z brings them back")
    {
        app.document.scene.growth.strokes.clear();
    }
    let picked = pick(ui, Tool::NAMES, Some(app.tools.tool as usize), "What a drag on the model does (V, A, B, C, W)");
    app.tools.tool = picked.map_or(app.tools.tool, |index| Tool::ALL[index]);
    if app.tools.tool == Tool::Brush {
        fields::group(ui, &mut app.tools.brush, "");
    }
}

pub(super) fn model(ui: &mut Ui, app: &mut App) {
    if heading(ui, "Model", "Open…", "Open a file (Ctrl+O), or drop one on the window") {
        commands::open(app);
    }
    let current = Model::ALL.iter().position(|&model| app.document.scene.source == Source::Embedded(model));
    if let Some(index) = pick(ui, Model::NAMES, current, "A built-in model") {
        app.send(Event::Intend(Intent::Open(Source::Embedded(Model::ALL[index]))));
    }
    if let (Some(mesh), Source::File(path)) = (&app.loader.mesh, &app.document.scene.source) {
        let info = mesh.info();
        ui.add(egui::Label::new(RichText::new(app.document.scene.source.title()).strong()).truncate())
            .on_hover_text(path.display().to_string());
        ui.weak(format!(
            "{}, {}, {}",
            counted(info.triangles, "triangle"),
            counted(info.parts, "part"),
            if info.has_uvs { "with UVs" } else { "no UVs" }
        ));
        let warnings = &app.loader.warnings;
        if !warnings.is_empty() {
            let title = RichText::new(counted(warnings.len(), "note")).color(ui.visuals().warn_fg_color);
            CollapsingHeader::new(title)
                .id_salt("repairs")
                .default_open(true)
                .show(ui, |ui| warnings.iter().for_each(|warning| drop(ui.small(warning))));
        }
        fields::field(ui, &mut app.document.scene.view, &View::PARAMS[0]);
        if !app.demos.is_open && animation(ui, mesh, &mut app.document.scene.output) {
            app.timeline.resume();
        }
        if ui.button("Replace mesh…").on_hover_text("Another version of this model, under the same strokes").clicked()
        {
            files::ask(app, Purpose::ReplaceMesh);
        }
    }
}

/// The list of the model's clips, if it has any. Returns whether one has just been picked.
fn animation(ui: &mut Ui, mesh: &Mesh, output: &mut Output) -> bool {
    let clips = &mesh.rig().clips;
    let current = output.clip_of(mesh);
    if clips.is_empty() && current.is_ok() {
        return false;
    }
    let playing = current.as_ref().ok().copied().flatten();
    let mut is_picked = false;
    fields::row(ui, "Animation", "The clip that plays under the frost\n\n--animation NAME", |ui| {
        let shown = playing.map_or("Rest pose", |number| &clips[number].name);
        let list = egui::ComboBox::from_id_salt("clip").width(ui.available_width()).height(400.0).truncate();
        list.selected_text(shown).show_ui(ui, |ui| {
            if ui.selectable_label(playing.is_none(), "Rest pose").clicked() {
                output.animation = NO_ANIMATION.into();
            }
            for (number, clip) in clips.iter().enumerate() {
                if ui
                    .selectable_label(playing == Some(number), format!("{}  ·  {:.1} s", clip.name, clip.duration))
                    .clicked()
                {
                    output.animation = if clip.name == NO_ANIMATION { number.to_string() } else { clip.name.clone() };
                    is_picked = true;
                }
            }
        });
    });
    if let Err(error) = current {
        ui.colored_label(ui.visuals().warn_fg_color, capitalised(&error.to_string()));
    } else if let Some(number) = playing {
        let tooltip = "The moment of the clip that the first frame shows, in seconds\n\n--time SECONDS";
        let mut time = f64::from(output.time);
        let range = Kind::Number(0.0, clips[number].duration.max(time));
        fields::row(ui, "Start at", tooltip, |ui| fields::edit(ui, &mut time, range, tooltip));
        if time != f64::from(output.time) {
            output.time = time as f32;
        }
        for param in Output::PARAMS.iter().filter(|param| param.group == "Animation" && param.key != "time") {
            fields::field(ui, output, param);
        }
    }
    is_picked
}

fn growth(ui: &mut Ui, app: &mut App) {
    if heading(ui, "Frost", "Reset", "Back to the preset's own settings") {
        app.document.scene.growth = Settings {
            strokes: std::mem::take(&mut app.document.scene.growth.strokes),
            ..Settings::preset(app.document.scene.preset)
        };
    }
    if let Some(index) = fields::grid(
        ui,
        Preset::NAMES,
        5,
        Some(app.document.scene.preset as usize),
        "A pattern to start from. Detail, seed and strokes are kept",
    ) {
        app.document.scene.choose(Preset::ALL[index]);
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
    fields::folds(ui, &mut app.document.scene.growth);
}
