//! Controls for numbers that can be keyed. Each has a diamond at its right, which sets or removes a key at the playhead.

use super::fields::{self, Picked};
use crate::app::model::commands::{Commands, Edit, File};
use crate::app::model::{App, Purpose};
use crate::base::params::{Change, Kind, Table};
use crate::scene::keys::Channel;
use egui::{Color32, Layout, Painter, Pos2, Sense, Ui, vec2};

pub(super) const KEY_COLOUR: Color32 = Color32::from_rgb(0xff, 0xc8, 0x50);

pub(super) fn diamond(painter: &Painter, center: Pos2, radius: f32, fill: Color32, edge: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|way| center + way * radius);
    painter.add(egui::Shape::convex_polygon(corners.into(), fill, (1.2, edge)));
}

/// The settings of one group of the look or the view, as they are at the playhead.
pub(super) fn group<S: Table>(ui: &mut Ui, app: &App, out: &mut Commands, values: &S, name: &str) {
    for param in S::PARAMS.iter().filter(|param| param.group == name) {
        if Channel::named(param.key).is_some() {
            number(ui, app, out, param.key);
        } else if let Kind::File { names, .. } = param.kind {
            match fields::name_or_file(ui, values, param, names) {
                Some(Picked::Name(name)) => out.send(Edit::Set(Change::Text(param.key, name.into()))),
                Some(Picked::File) => out.send(File::Ask(Purpose::Picture(param.key))),
                None => {}
            }
        } else {
            out.send_all(fields::field(ui, values, param).map(Edit::Set));
        }
    }
}

pub(super) fn number(ui: &mut Ui, app: &App, out: &mut Commands, key: &str) {
    if let Some(channel) = Channel::named(key) {
        number_at(ui, app, out, channel, app.moment().number(key));
    }
}

/// `before` is the value that it shows.
pub(super) fn number_at(ui: &mut Ui, app: &App, out: &mut Commands, channel: Channel, before: f64) {
    let Channel { key, label, help, kind } = channel;
    let tooltip = format!("{help}\n\n{key}");
    let frame = app.frame();
    let mut value = before;
    let scene = app.scene();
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
        out.send(Edit::SetKeyable(key, value));
    } else if is_toggled {
        out.send(Edit::ToggleKey(key));
    }
}
