//! The last stage of the work: the shot's camera, frame and length, and the files that it becomes.

use super::export::Tab;
use super::fields::{self, heading, pick};
use super::keyed;
use crate::app::state::App;
use crate::base::text::capitalised;
use crate::render::Map;
use crate::scene::{LARGEST_PICTURE, LATEST_START, NONE, Output, Scene};
use egui::{CollapsingHeader, Ui};

const SHAPES: [(&str, [u32; 2]); 5] = [
    ("HD", [1920, 1080]),
    ("4K", [3840, 2160]),
    ("Scope", [2048, 858]),
    ("Square", [1080, 1080]),
    ("Tall", [1080, 1920]),
];

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    if heading(ui, "Camera", "Key camera", "Keys what you see as the camera of this frame (K)") {
        app.take_view(true);
    }
    file_camera(ui, app);
    fields::group(ui, &mut app.document.scene.output, "Camera");
    CollapsingHeader::new("Position")
        .show_unindented(ui, |ui| keyed::group(ui, app, "Camera", |scene| &mut scene.view));
    ui.separator();

    let output = &mut app.document.scene.output;
    let current = SHAPES.iter().position(|shape| shape.1 == output.size().to_array());
    if let Some(index) = pick(ui, &SHAPES.map(|shape| shape.0), current, "The size of pictures and clips") {
        [output.width, output.height] = SHAPES[index].1;
        output.gate = true;
    }
    size(ui, output);
    fields::group(ui, output, "Gate");
    ui.separator();
    timing(ui, app);
    ui.separator();

    if let Some(index) = fields::grid(ui, &["Picture…", "Clip…", "Curves…", "Textures…"], 2, None, "Write a file")
    {
        app.panels.export_tab = Some([Tab::Picture, Tab::Clip, Tab::Curves, Tab::Textures][index]);
    }
    let mut map = app.preview.wanted as usize;
    let tooltip = "Bakes the textures and shows one on the model. Reveal plays them as an engine would";
    let has_uvs = app.loader.mesh.as_ref().is_some_and(|mesh| mesh.info().has_uvs);
    let row = ui.add_enabled_ui(has_uvs, |ui| {
        fields::row(ui, "Preview bake", tooltip, |ui| fields::choose(ui, &mut map, Map::NAMES, tooltip))
    });
    row.response.on_disabled_hover_text("The preview needs the model's own UVs. A bake unwraps new ones");
    app.preview.wanted = Map::ALL[map];
}

pub(super) fn size(ui: &mut Ui, output: &mut Output) {
    fields::row(ui, "Size", "Of pictures and clips, in pixels\n\n--size WxH", |ui| {
        fields::count(ui, &mut output.width, 1..=LARGEST_PICTURE, "Width");
        ui.label("×");
        fields::count(ui, &mut output.height, 1..=LARGEST_PICTURE, "Height");
    });
}

/// The clip's length and rate. Keys go along with its first frame, and another rate does not cut them off.
pub(super) fn timing(ui: &mut Ui, app: &mut App) {
    let Scene { output, keys, .. } = &mut app.document.scene;
    let before = output.clone();
    fields::group(ui, output, "Clip");
    let tooltip = "The number of the first frame, such as 1001. Keys move with it\n\n--set first_frame=…";
    fields::row(ui, "First frame", tooltip, |ui| fields::count(ui, &mut output.first_frame, 0..=LATEST_START, tooltip));
    if output.first_frame != before.first_frame {
        keys.shift(i64::from(output.first_frame) - i64::from(before.first_frame));
    }
    if output.fps != before.fps && !keys.is_empty() {
        output.set_frame_count(before.frame_count());
    }
}

/// The list of the model's own cameras, if it has any.
fn file_camera(ui: &mut Ui, app: &mut App) {
    let Some(mesh) = &app.loader.mesh else { return };
    let output = &mut app.document.scene.output;
    let cameras = &mesh.surface().host.cameras;
    let current = output.camera_of(mesh);
    if cameras.is_empty() && current.is_ok() {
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
                        output.camera = number.map_or(NONE, |_| name).into();
                        app.free_view = None;
                    }
                }
            });
        },
    );
    if let Err(error) = current {
        ui.colored_label(ui.visuals().warn_fg_color, capitalised(&error.to_string()));
    }
}
