//! The numbers of a demo's query, as fields to type in.

use super::fields;
use crate::app::model::App;
use crate::app::model::commands::{Commands, Demo};
use egui::{CollapsingHeader, DragValue, Ui};
use serde_json::Value;

/// A longer list is left to the mouse.
const MOST_ROWS: usize = 16;
/// Outlines, and what the panel has other controls for.
const LEFT_OUT: [&str; 3] = ["floor", "obstacles", "stroke"];
/// Levels of a query that add nothing to a field's name.
const UNNAMED: [&str; 8] = ["sphere", "capsule", "box", "hull", "circle", "polygon", "pairs", "rays"];

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands, query: Value) {
    // What was typed stays as typed, so that a quaternion is not made a unit between one number and the next.
    let kept = app.demos.typed.as_ref().filter(|[_, worded]| *worded == query);
    let mut typed = kept.map_or(&query, |[typed, _]| typed).clone();
    let before = typed.clone();
    CollapsingHeader::new("Coordinates").show(ui, |ui| {
        for (key, value) in typed.as_object_mut().into_iter().flatten() {
            if !value.is_number() && !LEFT_OUT.contains(&key.as_str()) {
                edit(ui, &joined("", key), value);
            }
        }
    });
    if typed != before {
        out.send(Demo::Retype(typed));
    }
}

fn joined(name: &str, key: &str) -> String {
    let key = if UNNAMED.contains(&key) { "" } else { key };
    crate::base::text::capitalised(format!("{name} {key}").trim())
}

fn edit(ui: &mut Ui, name: &str, value: &mut Value) {
    match value {
        Value::Number(_) => numbers(ui, name, std::slice::from_mut(value)),
        Value::Array(items) if items.len() == 6 && items[0].is_number() => {
            let (origin, direction) = items.split_at_mut(3);
            numbers(ui, "Origin", origin);
            numbers(ui, "Direction", direction);
        }
        Value::Array(items) if items.first().is_some_and(Value::is_number) => numbers(ui, name, items),
        Value::Array(items) if items.len() == 1 => edit(ui, name, &mut items[0]),
        Value::Array(items) if items.len() <= MOST_ROWS => {
            let is_a_trip = name.is_empty() && items.len() == 2;
            for (index, item) in items.iter_mut().enumerate() {
                edit(ui, &if is_a_trip { ["Start", "Goal"][index].into() } else { format!("{name} {index}") }, item);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                edit(ui, &joined(name, key), member);
            }
        }
        _ => {}
    }
}

fn numbers(ui: &mut Ui, name: &str, values: &mut [Value]) {
    fields::row(ui, name, "Click a number to type it", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 1.0;
        let width = ui.available_width() / values.len().max(2) as f32 - 2.0;
        ui.spacing_mut().interact_size.x = width;
        let decimals = if values.len() > 3 { 2 } else { 3 };
        for value in values {
            let mut number = value.as_f64().unwrap_or_default();
            let shown = format!("{number:.decimals$}");
            // A field that is clicked and left gives back its own rounded text, which is no change.
            let parse = |text: &str| text.trim().parse().ok().filter(|typed: &f64| typed.is_finite() && text != shown);
            let field =
                DragValue::new(&mut number).speed(0.01).custom_formatter(|number, _| format!("{number:.decimals$}"));
            if ui.add_sized([width, 21.0], field.custom_parser(parse).update_while_editing(false)).changed() {
                *value = number.into();
            }
        }
    });
}
