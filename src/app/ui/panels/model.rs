//! The first stage of the work: the model, its animation, and which of its parts take frost.

use super::fields::{self, heading, pick};
use crate::app::document::{Event, Intent};
use crate::app::model::commands::{Commands, Direct, Edit, File, Play, Show};
use crate::app::model::tools::Tool;
use crate::app::model::{App, Purpose};
use crate::base::params::{Change, Kind, Table};
use crate::base::text::{capitalised, counted};

use crate::mesh::Source;
use crate::scene::camera::View;
use crate::scene::keys::{Channel, TIME};
use crate::scene::{NONE, Output, Owner};
use crate::{Mesh, Model};
use egui::{CollapsingHeader, RichText, Ui};

/// In points. A longer list of parts scrolls.
const TALLEST_LIST: f32 = 230.0;

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    if fields::wide_button(ui, "Examples…", "Finished scenes to start from (G)") {
        out.send(Show::Gallery(true));
    }
    if app.scene().has_objects() {
        super::objects::show(ui, app, out);
        file(ui, app, out);
    } else {
        model(ui, app, out);
        super::objects::true_size(ui, app, out);
        ui.separator();
        super::objects::show(ui, app, out);
    }
    ui.separator();
    parts(ui, app, out);
}

fn parts(ui: &mut Ui, app: &App, out: &mut Commands) {
    let Some(mesh) = app.mesh() else { return };
    let growth = app.growth();
    if heading(ui, "Parts", "All", "Frost on every material and object") {
        out.send(Edit::FrostAllParts);
    }
    fields::settings(ui, growth, "Parts", out);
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
    if app.tools.picks_objects != (title == "Objects") {
        out.send(Direct::PickObjects(title == "Objects"));
    }
    egui::ScrollArea::vertical().max_height(TALLEST_LIST).auto_shrink([false, true]).show_rows(
        ui,
        20.0,
        names.len(),
        |ui, rows| {
            for name in &names[rows] {
                let mut is_frosted = growth.frosts_part(name);
                if ui.checkbox(&mut is_frosted, crate::base::text::excerpt(name.as_bytes())).changed() {
                    out.send(Edit::FrostPart(name.clone(), is_frosted));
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
        out.send(Direct::Choose(if is_picking { Tool::Orbit } else { Tool::Parts }));
    }
}

pub(super) fn model(ui: &mut Ui, app: &App, out: &mut Commands) {
    let or_drop = if app.ignores_drops { "" } else { ", or drop one on the window" };
    if heading(ui, "Model", "Open…", &format!("Open a file (Ctrl+O){or_drop}")) {
        out.send(File::Ask(Purpose::Open));
    }
    let current = Model::ALL.iter().position(|&model| *app.scene().source_of(0) == Source::Embedded(model));
    if let Some(index) = fields::grid(ui, Model::NAMES, 4, current, "A built-in model") {
        out.send(Event::Intend(Intent::Open(Source::Embedded(Model::ALL[index]))));
    }
    if !app.scene().has_objects() {
        file(ui, app, out);
    }
}

/// What there is to know and to choose about the file of the selected object, or of the one model.
fn file(ui: &mut Ui, app: &App, out: &mut Commands) {
    let (Some(object), Some(mesh)) = (app.object(), app.mesh()) else { return };
    let source = app.scene().source_of(object);
    if let Some(path) = source.file() {
        let info = mesh.info();
        ui.add(egui::Label::new(RichText::new(source.title()).strong()).truncate())
            .on_hover_text(path.display().to_string());
        ui.weak(format!(
            "{}, {}, {}",
            counted(info.triangles, "triangle"),
            counted(info.parts, "part"),
            if info.has_uvs { "with UVs" } else { "no UVs" }
        ));
        let warnings = app.loader.warnings_of(source);
        if !warnings.is_empty() {
            let title = RichText::new(counted(warnings.len(), "note")).color(ui.visuals().warn_fg_color);
            CollapsingHeader::new(title)
                .id_salt("repairs")
                .default_open(true)
                .show(ui, |ui| warnings.iter().for_each(|warning| drop(ui.small(warning))));
        }
        match app.scene().objects.get(object) {
            Some(object) => super::keyed::group(ui, app, out, app.selected, &object.traits, "File"),
            None => out.send_all(fields::field(ui, &app.scene().view, &View::PARAMS[0]).map(Edit::Set)),
        }
        if !app.demos.is_open {
            animation(ui, app, object, mesh, out);
        }
        if ui.button("Replace mesh…").on_hover_text("Another version of this model, under the same strokes").clicked()
        {
            out.send(File::Ask(Purpose::ReplaceMesh));
        }
    }
}

/// The list of the model's clips, if it has any.
fn animation(ui: &mut Ui, app: &App, object: usize, mesh: &Mesh, out: &mut Commands) {
    let (clips, output) = (&mesh.rig().clips, &app.scene().output);
    let current = app.scene().clip_of(object, mesh);
    if clips.is_empty() && current.is_ok() {
        return;
    }
    let playing = current.as_ref().ok().copied().flatten();
    let play = |name: String| Edit::SetOf(app.edited(), Change::Text("animation", name));
    fields::row(ui, "Animation", "The clip that plays under the frost\n\n--animation NAME", |ui| {
        let shown = playing.map_or("Rest pose", |number| &clips[number].name);
        let list = egui::ComboBox::from_id_salt("clip").width(ui.available_width()).height(400.0).truncate();
        list.selected_text(shown).show_ui(ui, |ui| {
            if ui.selectable_label(playing.is_none(), "Rest pose").clicked() {
                out.send(play(NONE.into()));
            }
            for (number, clip) in clips.iter().enumerate() {
                if ui
                    .selectable_label(playing == Some(number), format!("{}  ·  {:.1} s", clip.name, clip.duration))
                    .clicked()
                {
                    out.send(play(if clip.name == NONE { number.to_string() } else { clip.name.clone() }));
                    out.send(Play::Resume);
                }
            }
        });
    });
    if let Err(error) = current {
        ui.colored_label(ui.visuals().warn_fg_color, capitalised(&error.to_string()));
    } else if let Some(number) = playing {
        let is_keyed = app.scene().keys.has(TIME);
        let (label, time) = if is_keyed { ("Time", app.moment().time) } else { ("Start at", output.time.into()) };
        // Keys may take a clip through several of its loops.
        let longest = clips[number].duration.max(if is_keyed { output.duration.into() } else { 0.0 });
        if let Some(channel) = Channel::named(Owner::Scene, TIME) {
            super::keyed::number_at(
                ui,
                app,
                out,
                Owner::Scene,
                Channel { label, kind: Kind::Number(0.0, longest.max(time)), ..channel },
                time,
            );
        }
        for param in Output::PARAMS.iter().filter(|param| param.group == "Animation" && param.key != TIME) {
            out.send_all(fields::field(ui, output, param).map(Edit::Set));
        }
    }
}
