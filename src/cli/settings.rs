//! `frostwork settings`.

use super::console::print;
use crate::base::params::{Kind, Table};
use crate::scene::Scene;
use crate::scene::lamp::{Lamp, LampKind};
use crate::scene::traits::Traits;
use crate::{Preset, Result, Settings};
use serde_json::{Map, Value, json};

const PAGE_HEAD: &str = "\
# Settings

Each is a control in the window and a key for `--set key=value`. `frostwork settings --preset NAME` prints this list with
that preset's values, and `frostwork settings --markdown` writes this page. A step is the length of one segment.
Those of an object or a light take its name: `--set bottle.position=0.1,0,0`.
";

pub(super) fn run(preset: Option<&str>, json: bool, markdown: bool) -> Result<()> {
    let mut scene = Scene::default();
    scene.choose(preset.map_or(Ok(scene.preset), str::parse)?);
    if json {
        return print(&catalogue(&scene).to_string());
    }
    let Scene { growth, look, view, output, .. } = &scene;
    let (object, light) = (&Traits::default(), &Lamp::new(LampKind::Point));
    if markdown {
        let tables = [
            table("Growth", growth),
            table("Look", look),
            table("View", view),
            table("Output", output),
            table("Object", object),
            table("Light", light),
        ];
        return print(format!("{PAGE_HEAD}{}", tables.concat()).trim_end());
    }
    let sections = [
        section("Growth", growth),
        section("Look", look),
        section("View", view),
        section("Output", output),
        section("Object", object),
        section("Light", light),
    ];
    print(sections.join("\n").trim_end())
}

/// The scene's values are the defaults.
pub(super) fn catalogue(Scene { growth, look, view, output, .. }: &Scene) -> Value {
    let settings = [rows("growth", growth), rows("look", look), rows("view", view), rows("output", output)].concat();
    let values =
        |&preset: &Preset| (preset.name().into(), Settings::preset(preset).values().collect::<Map<_, _>>().into());
    let presets: Map<String, Value> = Preset::ALL.iter().map(values).collect();
    json!({"version": env!("CARGO_PKG_VERSION"), "settings": settings, "presets": presets})
}

fn section<S: Table>(title: &str, values: &S) -> String {
    let rows = S::PARAMS.iter().map(|param| {
        let current = format!("{}={}", param.key, param.show(values));
        format!("  {current:24}{}\n      {}\n", param.kind.describe(), param.help)
    });
    format!("{title}\n{}", rows.collect::<String>())
}

fn table<S: Table>(title: &str, values: &S) -> String {
    let rows = S::PARAMS.iter().map(|param| {
        format!("| `{}` | {} | {} | {} |\n", param.key, param.show(values), param.kind.describe(), param.help)
    });
    format!("\n## {title}\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n{}", rows.collect::<String>())
}

fn rows<S: Table>(table: &str, values: &S) -> Vec<Value> {
    let mut rows = Vec::new();
    for (param, (key, default)) in S::PARAMS.iter().zip(values.values()) {
        let mut row = match param.kind {
            Kind::Number(low, high) | Kind::Scale(low, high) => json!({"type": "number", "min": low, "max": high}),
            Kind::Count(low, high) => json!({"type": "integer", "min": low as u64, "max": high as u64}),
            Kind::Choice(names) => json!({"type": "choice", "choices": names}),
            Kind::Switch => json!({"type": "boolean"}),
            Kind::Colour => json!({"type": "color"}),
            Kind::Text => json!({"type": "text"}),
            Kind::File { names, extensions } => json!({"type": "file", "choices": names, "extensions": extensions}),
        };
        for (name, text) in
            [("key", &key[..]), ("table", table), ("group", param.group), ("label", param.label), ("help", param.help)]
        {
            row[name] = text.into();
        }
        row["default"] = default;
        rows.push(row);
    }
    rows
}
