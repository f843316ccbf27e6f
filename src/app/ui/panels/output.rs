//! The last stage of the work: the shot's camera, frame and length, and the files that it becomes.

use super::fields::{self, heading, pick};
use super::keyed;
use crate::app::model::commands::{Camera, Commands, Edit, File, Show};
use crate::app::model::{App, Tab};
use crate::base::params::Change;
use crate::base::text::capitalised;
use crate::render::Map;
use crate::scene::{LARGEST_PICTURE, LATEST_START, NONE, Output, Owner, Scene};
use egui::{CollapsingHeader, Ui};

const SHAPES: [(&str, [u32; 2]); 5] = [
    ("HD", [1920, 1080]),
    ("4K", [3840, 2160]),
    ("Scope", [2048, 858]),
    ("Square", [1080, 1080]),
    ("Tall", [1080, 1920]),
];

fn set(key: &'static str, value: u32) -> Edit {
    Edit::Set(Change::Number(key, value.into()))
}

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    let Scene { view, output, .. } = app.scene();
    if heading(ui, "Camera", "Key camera", "Keys what you see as the camera of this frame (K)") {
        out.send(Camera::KeyHere);
    }
    file_camera(ui, app, out);
    fields::settings(ui, output, "Camera", out);
    CollapsingHeader::new("Position")
        .show_unindented(ui, |ui| keyed::group(ui, app, out, Owner::Scene, view, "Camera"));
    ui.separator();

    let current = SHAPES.iter().position(|shape| shape.1 == output.size().to_array());
    if let Some(index) = pick(ui, &SHAPES.map(|shape| shape.0), current, "The size of pictures and clips") {
        let [width, height] = SHAPES[index].1;
        out.send_all([set("width", width), set("height", height), set("gate", true.into())]);
    }
    size(ui, output, out);
    gate(ui, app, out);
    ui.separator();
    timing(ui, output, out);
    ui.separator();

    if let Some(index) = fields::grid(ui, &["Picture…", "Clip…", "Curves…", "Textures…"], 2, None, "Write a file")
    {
        out.send(File::ShowExport(Some([Tab::Picture, Tab::Clip, Tab::Curves, Tab::Textures][index])));
    }
    let tooltip = "Bakes the textures and shows one on the model. Reveal plays them as an engine would";
    let has_uvs = !app.scene().has_objects() && app.mesh().is_some_and(|mesh| mesh.info().has_uvs);
    let row = ui.add_enabled_ui(has_uvs, |ui| {
        fields::choice(ui, "Preview bake", tooltip, app.preview.wanted as usize, Map::NAMES)
    });
    row.response.on_disabled_hover_text("The preview needs one model with its own UVs. A bake unwraps new ones");
    out.send_all(row.inner.map(|index| Show::Preview(Map::ALL[index])));
}

/// Its box is ticked, and says why, while the shot needs it.
fn gate(ui: &mut Ui, app: &App, out: &mut Commands) {
    let scene = app.scene();
    let tooltip = "The window shows just what the output's frame holds. It always does on this page\n\n--set gate=…";
    fields::row(ui, "Frame gate", tooltip, |ui| {
        let mut is_on = scene.output.gate || scene.camera_matters();
        let label = if scene.camera_matters() { "On, since the camera matters" } else { "On every page" };
        let tick = ui.add_enabled(!scene.camera_matters(), egui::Checkbox::new(&mut is_on, label));
        if tick.on_disabled_hover_text("The shot has keys, objects, lamps, an aperture or a locked camera").changed() {
            out.send(set("gate", is_on.into()));
        }
    });
}

pub(super) fn size(ui: &mut Ui, output: &Output, out: &mut Commands) {
    fields::row(ui, "Size", "Of pictures and clips, in pixels\n\n--size WxH", |ui| {
        out.send_all(fields::count(ui, output.width, 1..=LARGEST_PICTURE, "Width").map(|width| set("width", width)));
        ui.label("×");
        out.send_all(
            fields::count(ui, output.height, 1..=LARGEST_PICTURE, "Height").map(|height| set("height", height)),
        );
    });
}

/// The clip's length, rate and first frame.
pub(super) fn timing(ui: &mut Ui, output: &Output, out: &mut Commands) {
    fields::settings(ui, output, "Clip", out);
    let tooltip = "The number of the first frame, such as 1001. Keys move with it\n\n--set first_frame=…";
    fields::row(ui, "First frame", tooltip, |ui| {
        out.send_all(
            fields::count(ui, output.first_frame, 0..=LATEST_START, tooltip).map(|frame| set("first_frame", frame)),
        );
    });
}

/// The list of the model's own cameras, if it has any.
fn file_camera(ui: &mut Ui, app: &App, out: &mut Commands) {
    let cameras: Vec<_> = Scene::file_cameras(app.meshes()).into_iter().map(|(_, camera)| camera).collect();
    let current = app.scene().camera_among(app.meshes());
    if app.meshes().is_empty() || (cameras.is_empty() && current.is_ok()) {
        return;
    }
    let chosen = current.as_ref().ok().copied().flatten();
    fields::row(
        ui,
        "Look through",
        "A camera of the model's file. It moves with the animation that is playing",
        |ui| {
            let list = egui::ComboBox::from_id_salt("camera").width(ui.available_width()).truncate();
            list.selected_text(chosen.map_or("The view", |number| &cameras[number].name)).show_ui(ui, |ui| {
                let entries = cameras.iter().enumerate().map(|(number, camera)| (Some(number), camera.name.as_str()));
                for (number, name) in [(None, "The view")].into_iter().chain(entries) {
                    if ui.selectable_label(chosen == number, name).clicked() {
                        out.send(Edit::Set(Change::Text("camera", number.map_or(NONE, |_| name).into())));
                    }
                }
            });
        },
    );
    if let Err(error) = current {
        ui.colored_label(ui.visuals().warn_fg_color, capitalised(&error.to_string()));
    }
}
