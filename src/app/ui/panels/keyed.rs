//! Controls for numbers that can be keyed. Each has a diamond at its right, which sets or removes a key at the playhead.

use super::fields::{self, Picked};
use crate::app::model::commands::{Commands, Edit, File};
use crate::app::model::{App, Purpose};
use crate::base::params::{Change, Kind, Param, Table};
use crate::base::text::capitalised;
use crate::scene::keys::Channel;
use crate::scene::{Owner, Scene};
use egui::{Color32, DragValue, Layout, Painter, Pos2, Sense, Ui, vec2};

pub(super) const KEY_COLOUR: Color32 = Color32::from_rgb(0xff, 0xc8, 0x50);

pub(super) fn diamond(painter: &Painter, center: Pos2, radius: f32, fill: Color32, edge: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|way| center + way * radius);
    painter.add(egui::Shape::convex_polygon(corners.into(), fill, (1.2, edge)));
}

/// The settings of one group of a table of this owner's, as they are at the playhead.
pub(super) fn group<S: Table>(ui: &mut Ui, app: &App, out: &mut Commands, owner: Owner, values: &S, name: &str) {
    S::PARAMS.iter().filter(|param| param.group == name).for_each(|param| field(ui, app, out, owner, values, param));
}

pub(super) fn field<S>(ui: &mut Ui, app: &App, out: &mut Commands, owner: Owner, values: &S, param: &Param<S>) {
    if Channel::named(owner, param.key).is_some() {
        number(ui, app, out, owner, param.key);
    } else if let Kind::File { names, .. } = param.kind {
        match fields::name_or_file(ui, values, param, names) {
            Some(Picked::Name(name)) => out.send(Edit::Set(Change::Text(param.key, name.into()))),
            Some(Picked::File) => out.send(File::Ask(Purpose::Picture(param.key))),
            None => {}
        }
    } else if let Some(change) = fields::field(ui, values, param) {
        out.send(if owner == Owner::Scene { Edit::Set(change) } else { Edit::SetOf(owner, change) });
    }
}

pub(super) fn number(ui: &mut Ui, app: &App, out: &mut Commands, owner: Owner, key: &str) {
    if let Some(channel) = Channel::named(owner, key) {
        number_at(ui, app, out, owner, channel, app.moment().number(owner, key));
    }
}

/// `before` is the value that it shows.
pub(super) fn number_at(ui: &mut Ui, app: &App, out: &mut Commands, owner: Owner, channel: Channel, before: f64) {
    let Channel { key, label, help, kind } = channel;
    let tooltip = format!("{help}\n\n{key}");
    let mut value = before;
    let mut is_touched = false;
    fields::row(ui, label, &tooltip, |ui| {
        with_diamond(ui, app, out, (owner, &[key]), label, |ui| {
            is_touched = fields::edit(ui, &mut value, kind, &tooltip)
        });
    });
    if is_touched && value != before {
        out.send(Edit::SetKeyable(owner, key, value));
    }
}

/// A position, a rotation or a target on one line. Dragging a number by one point changes it by `speed`.
pub(super) fn triple(ui: &mut Ui, app: &App, out: &mut Commands, owner: Owner, stem: &'static str, speed: f64) {
    let Some(channels) = Scene::channels_of(stem) else { return };
    let Some(Channel { help, kind: Kind::Number(low, high), .. }) = Channel::named(owner, channels[0]) else { return };
    let (moment, label) = (app.moment(), capitalised(stem));
    let mut values = channels.map(|channel| moment.number(owner, channel));
    let mut is_touched = false;
    let numbers = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 1.0;
        let width = ui.available_width() / 3.0 - 2.0;
        for (value, axis) in values.iter_mut().zip(["X", "Y", "Z"]) {
            let field =
                DragValue::new(value).range(low..=high).speed(speed).max_decimals(4).update_while_editing(false);
            is_touched |= ui.add_sized([width, 21.0], field).on_hover_text(axis).changed();
        }
    };
    fields::row(ui, &label, &format!("{help}\n\n{stem}"), |ui| {
        with_diamond(ui, app, out, (owner, &channels), &label, numbers)
    });
    if is_touched {
        out.send(Edit::SetTriple(owner, stem, values.into()));
    }
}

fn with_diamond(
    ui: &mut Ui,
    app: &App,
    out: &mut Commands,
    (owner, channels): (Owner, &[&'static str]),
    label: &str,
    editor: impl FnOnce(&mut Ui),
) {
    let (keys, frame) = (app.scene().keys_of(owner), app.frame());
    let is_on_a_key = channels.iter().any(|channel| keys.get(channel, frame).is_some());
    ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(12.0, 20.0), Sense::CLICK);
        let action = format!("{} {label} on frame {frame}", if is_on_a_key { "Remove the key of" } else { "Key" });
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &action));
        let is_lit = channels.iter().any(|channel| keys.has(channel)) || response.hovered();
        let edge = if is_lit { KEY_COLOUR } else { ui.visuals().weak_text_color() };
        diamond(ui.painter(), rect.center(), 5.0, if is_on_a_key { KEY_COLOUR } else { Color32::TRANSPARENT }, edge);
        if response.on_hover_text(action).clicked() {
            out.send(Edit::ToggleKeys(owner, channels.into()));
        }
        ui.with_layout(Layout::left_to_right(egui::Align::Center), editor);
    });
}
