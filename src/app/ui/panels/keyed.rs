//! Controls for numbers that can be keyed. Each has a diamond at its right, which sets or removes a key at the playhead.

use super::fields;
use crate::app::state::App;
use crate::base::params::Table;
use crate::scene::Scene;
use crate::scene::keys::Channel;
use egui::{Color32, Layout, Painter, Pos2, Sense, Ui, vec2};

pub(super) const KEY_COLOUR: Color32 = Color32::from_rgb(0xff, 0xc8, 0x50);

pub(super) fn diamond(painter: &Painter, center: Pos2, radius: f32, fill: Color32, edge: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|way| center + way * radius);
    painter.add(egui::Shape::convex_polygon(corners.into(), fill, (1.2, edge)));
}

/// The settings of one group of the look or the view, as they are at the playhead.
pub(super) fn group<S: Table>(ui: &mut Ui, app: &mut App, name: &str, table: fn(&mut Scene) -> &mut S) {
    for param in S::PARAMS.iter().filter(|param| param.group == name) {
        match Channel::named(param.key) {
            Some(_) => number(ui, app, param.key),
            None => fields::field(ui, table(&mut app.document.scene), param),
        }
    }
}

pub(super) fn number(ui: &mut Ui, app: &mut App, key: &str) {
    let Some(Channel { key, label, help, kind }) = Channel::named(key) else { return };
    let tooltip = format!("{help}\n\n{key}");
    let frame = app.frame();
    let before = app.moment().number(key);
    let mut value = before;
    let scene = &mut app.document.scene;
    let is_on_a_key = scene.keys.get(key, frame).is_some();
    let mut is_toggled = false;
    let mut is_touched = false;
    fields::row(ui, label, &tooltip, |ui| {
        ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
            let (rect, response) = ui.allocate_exact_size(vec2(12.0, 20.0), Sense::CLICK);
            let action = format!("{} {label} on frame {frame}", if is_on_a_key { "Remove the key of" } else { "Key" });
            response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &action));
            let edge =
                if scene.keys.has(key) || response.hovered() { KEY_COLOUR } else { ui.visuals().weak_text_color() };
            diamond(
                ui.painter(),
                rect.center(),
                5.0,
                if is_on_a_key { KEY_COLOUR } else { Color32::TRANSPARENT },
                edge,
            );
            is_toggled = response.on_hover_text(action).clicked();
            let editor = ui.with_layout(Layout::left_to_right(egui::Align::Center), |ui| {
                fields::edit(ui, &mut value, kind, &tooltip)
            });
            is_touched = editor.inner;
        });
    });
    if is_touched && value != before {
        scene.change(key, frame, value);
    } else if is_toggled && is_on_a_key {
        scene.keys.remove(key, frame);
    } else if is_toggled {
        scene.key(key, frame, before);
    } else {
        return;
    }
    if scene.keys.has(key) {
        // Or a drag during playback would leave a key on every frame.
        app.go_to_frame(frame.into());
    }
}
