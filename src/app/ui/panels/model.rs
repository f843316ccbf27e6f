//! The first stage of the work: the model, its animation, and which of its parts take frost.

use super::fields::{self, heading, pick};
use crate::app::document::{Event, Intent};
use crate::app::state::App;
use crate::app::ui::commands;
use crate::app::ui::files::{self, Purpose};
use crate::app::ui::tools::Tool;
use crate::base::params::{Kind, Table};
use crate::base::text::{capitalised, counted};
use crate::mesh::Source;
use crate::scene::camera::View;
use crate::scene::{NONE, Output};
use crate::{Mesh, Model};
use egui::{CollapsingHeader, RichText, Ui};

/// In points. A longer list of parts scrolls.
const TALLEST_LIST: f32 = 230.0;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let examples = ui.add_sized([ui.available_width(), 22.0], egui::Button::new("Examples…"));
    if examples.on_hover_text("Finished scenes to start from (G)").clicked() {
        app.panels.shows_gallery = true;
    }
    model(ui, app);
    ui.separator();
    parts(ui, app);
}

fn parts(ui: &mut Ui, app: &mut App) {
    let Some(mesh) = &app.loader.mesh else { return };
    let growth = &mut app.document.scene.growth;
    if heading(ui, "Parts", "All", "Frost on every material and object") {
        growth.only.clear();
        growth.except.clear();
    }
    fields::group(ui, growth, "Parts");
    let lists = [("Materials", &mesh.info().materials), ("Objects", &mesh.info().objects)];
    let lists: Vec<_> = lists.into_iter().filter(|(_, names)| names.len() > 1).collect();
    let Some(&(mut title, mut names)) = lists.first() else {
        ui.weak("This model is one material and one object.");
        return;
    };
    if lists.len() > 1 {
        let current = usize::from(app.tools.picks_objects);
        (title, names) = lists[pick(ui, &[lists[0].0, lists[1].0], Some(current), "").unwrap_or(current)];
    }
    app.tools.picks_objects = title == "Objects";
    egui::ScrollArea::vertical().max_height(TALLEST_LIST).auto_shrink([false, true]).show_rows(
        ui,
        20.0,
        names.len(),
        |ui, rows| {
            for name in &names[rows] {
                let mut is_frosted = growth.frosts_part(name);
                if ui.checkbox(&mut is_frosted, crate::base::text::excerpt(name.as_bytes())).changed() {
                    growth.frost_part(name, is_frosted);
                }
            }
        },
    );
    let is_picking = app.tools.tool == Tool::Parts;
    if pick(
        ui,
        &["Pick in the view"],
        is_picking.then_some(0),
        "Click a part of the model to leave it bare, or to frost it again",
    )
    .is_some()
    {
        app.tools.choose(if is_picking { Tool::Orbit } else { Tool::Parts });
    }
}

pub(super) fn model(ui: &mut Ui, app: &mut App) {
    let or_drop = if app.panels.desktop.ignores_drops { "" } else { ", or drop one on the window" };
    if heading(ui, "Model", "Open…", &format!("Open a file (Ctrl+O){or_drop}")) {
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
                output.animation = NONE.into();
            }
            for (number, clip) in clips.iter().enumerate() {
                if ui
                    .selectable_label(playing == Some(number), format!("{}  ·  {:.1} s", clip.name, clip.duration))
                    .clicked()
                {
                    output.animation = if clip.name == NONE { number.to_string() } else { clip.name.clone() };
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
        fields::row(ui, "Start at", tooltip, |ui| _ = fields::edit(ui, &mut time, range, tooltip));
        if time != f64::from(output.time) {
            output.time = time as f32;
        }
        for param in Output::PARAMS.iter().filter(|param| param.group == "Animation" && param.key != "time") {
            fields::field(ui, output, param);
        }
    }
    is_picked
}
