//! The `[[objects]]` and the `[[lights]]` of a project.

use super::masks::StoredMask;
use super::strings::{assignments, portable_path, quoted};
use super::text::{Section, Text};
use super::{StoredStroke, directions, keys};
use crate::base::files;
use crate::base::params::Table;
use crate::base::text::{excerpt, grouped};
use crate::mesh::Source;
use crate::scene::lamp::{Lamp, LampKind, MOST_LAMPS};
use crate::scene::members::free_name;
use crate::scene::traits::Traits;
use crate::scene::{Light, MOST_OBJECTS, Object, Owner, Scene};
use crate::{Result, Settings};
use serde::Deserialize;
use serde_json::Value;
use serde_spanned::Spanned;
use std::collections::HashSet;
use std::path::Path;

type Given = Option<Spanned<Value>>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct StoredObject {
    name: Option<Spanned<String>>,
    mesh: Option<String>,
    model: Option<Spanned<String>>,
    part: Option<String>,
    hidden_parts: bool,
    position: Given,
    rotation: Given,
    frost: Given,
    up: Given,
    surface: Given,
    surface_color: Given,
    animation: Given,
    preset: Option<Spanned<String>>,
    growth: Section,
    masks: Vec<Spanned<StoredMask>>,
    strokes: Vec<Spanned<StoredStroke>>,
    keys: Vec<Spanned<Section>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct StoredLight {
    name: Option<Spanned<String>>,
    kind: Option<Spanned<String>>,
    intensity: Given,
    color: Given,
    size: Given,
    aspect: Given,
    cone: Given,
    cone_blend: Given,
    position: Given,
    target: Given,
    keys: Vec<Spanned<Section>>,
}

impl Text<'_> {
    /// `at` is where the table that names it starts, unless that is the top of the file.
    pub(super) fn source(
        self,
        [mesh, part]: [Option<&String>; 2],
        model: Option<&Spanned<String>>,
        at: Option<usize>,
        folder: &Path,
    ) -> Result<Source> {
        match (mesh, part, model, at) {
            (Some(mesh), None, None, _) => Ok(Source::File(files::typed(folder, mesh))),
            (Some(mesh), Some(part), None, _) => Ok(Source::Part(files::typed(folder, mesh), part.clone())),
            (None, None, Some(model), _) if model.get_ref().contains('.') => {
                Err(self.fault(model.span().start, "`model` names an embedded model; for a file, write `mesh`"))
            }
            (None, None, Some(model), _) => self.named(model).map(Source::Embedded),
            (.., Some(at)) => {
                Err(self
                    .fault(at, "an object names either a `mesh`, perhaps with a `part` of it, or an embedded `model`"))
            }
            _ => {
                Err(crate::Error::invalid("a project names either a `mesh` or an embedded `model`, or has [[objects]]"))
            }
        }
    }

    fn assign_given<S: Table>(self, values: &mut S, given: &[(&str, &Given)]) -> Result<()> {
        for (key, value) in given {
            let Some(value) = value else { continue };
            values
                .assign_any(key, &self.plain(value))
                .transpose()
                .map_err(|cause| self.fault(value.span().start, cause))?;
        }
        Ok(())
    }

    /// It starts from the scene's preset and growth.
    fn object(self, at: usize, stored: StoredObject, scene: &Scene, folder: &Path) -> Result<Object> {
        let source = self
            .source([stored.mesh.as_ref(), stored.part.as_ref()], stored.model.as_ref(), Some(at), folder)?
            .with_hidden(stored.hidden_parts);
        let StoredObject { position, rotation, frost, up, surface, surface_color, animation, .. } = &stored;
        let mut traits = Traits::default();
        let place = [("position", position), ("rotation", rotation), ("up", up), ("frost", frost)];
        let look = [("surface", surface), ("surface_color", surface_color), ("animation", animation)];
        self.assign_given(&mut traits, &[&place[..], &look].concat())?;
        let (mut preset, mut growth) = (scene.preset, inherited(scene));
        if let Some(name) = &stored.preset {
            preset = self.named(name)?;
            growth.choose(preset);
        }
        self.fill_growth(&mut growth, &stored.growth, &stored.masks, stored.strokes, folder)?;
        let keys = keys::read(self, Owner::Object(0), &stored.keys)?;
        Ok(Object { name: source.stem(), source, traits, preset, growth, keys })
    }

    fn light(self, stored: &StoredLight) -> Result<Light> {
        let StoredLight { intensity, color, size, aspect, cone, cone_blend, position, target, .. } = stored;
        let mut lamp = Lamp::new(stored.kind.as_ref().map_or(Ok(LampKind::Point), |kind| self.named(kind))?);
        let light = [("intensity", intensity), ("color", color), ("position", position), ("target", target)];
        let shape = [("size", size), ("aspect", aspect), ("cone", cone), ("cone_blend", cone_blend)];
        self.assign_given(&mut lamp, &[light, shape].concat())?;
        Ok(Light { name: lamp.kind.name().into(), lamp, keys: keys::read(self, Owner::Light(0), &stored.keys)? })
    }

    /// Adds them to a scene that has its own growth already. One without a name is called after its mesh or its kind.
    pub(super) fn add_members(
        self,
        scene: &mut Scene,
        objects: Vec<Spanned<StoredObject>>,
        lights: &[Spanned<StoredLight>],
        folder: &Path,
    ) -> Result<()> {
        if let Some(extra) = objects.get(MOST_OBJECTS) {
            return Err(self.fault(extra.span().start, format!("over the limit of {} objects", grouped(MOST_OBJECTS))));
        }
        if let Some(extra) = lights.get(MOST_LAMPS) {
            return Err(self.fault(extra.span().start, format!("over the limit of {MOST_LAMPS} lights")));
        }
        let given =
            objects.iter().map(|object| &object.get_ref().name).chain(lights.iter().map(|light| &light.get_ref().name));
        let given: Vec<Option<Spanned<String>>> = given.cloned().collect();
        let mut taken = HashSet::new();
        for name in given.iter().flatten() {
            if name.get_ref().trim().is_empty() || !taken.insert(name.get_ref().to_lowercase()) {
                let cause = format!(
                    "each object and light needs a name of its own, which `{}` is not",
                    excerpt(name.get_ref().as_bytes())
                );
                return Err(self.fault(name.span().start, cause));
            }
        }
        for object in objects {
            let object = self.object(object.span().start, object.into_inner(), scene, folder)?;
            scene.objects.push(object);
        }
        scene.lights = lights.iter().map(|light| self.light(light.get_ref())).collect::<Result<_>>()?;
        let names = scene
            .objects
            .iter_mut()
            .map(|object| &mut object.name)
            .chain(scene.lights.iter_mut().map(|light| &mut light.name));
        for (name, given) in names.zip(given) {
            *name = given.map_or_else(|| free_name(name, &taken), Spanned::into_inner);
            taken.insert(name.to_lowercase());
        }
        Ok(())
    }
}

fn inherited(scene: &Scene) -> Settings {
    Settings { real_size: scene.growth.real_size, ..scene.growth.for_another_mesh() }
}

/// The lines that name it, with paths as from `folder`.
pub(super) fn write_source(source: &Source, folder: &Path) -> Result<String> {
    let Some(file) = source.file() else { return Ok(format!("model = \"{}\"\n", source.stem())) };
    let part = source.part().map(|part| format!("part = {}\n", quoted(part))).unwrap_or_default();
    let hidden_parts = if matches!(source, Source::WithHidden(_)) { "hidden_parts = true\n" } else { "" };
    Ok(format!("mesh = {}\n{part}{hidden_parts}", quoted(&portable_path(file, folder)?)))
}

/// Those along X, Y and Z go on one line.
fn write_table<S: Table>(values: &S) -> String {
    let mut text = String::new();
    for (key, value) in values.values() {
        match key.rsplit_once('_').and_then(|(stem, axis)| Some((stem, axis, S::triple(stem)?))) {
            Some((stem, "x", params)) => text += &format!("{stem} = {:?}\n", params.map(|param| (param.get)(values))),
            Some(_) => {}
            None => text += &assignments([(key, value)]),
        }
    }
    text
}

/// An object's growth holds what differs from the scene's; or all, if it has another preset, whose values may change.
pub(super) fn write(scene: &Scene, folder: &Path) -> Result<String> {
    let mut text = String::new();
    let shared: Vec<(String, Value)> = scene.growth.values().collect();
    for object in &scene.objects {
        text += &format!("\n[[objects]]\nname = {}\n{}", quoted(&object.name), write_source(&object.source, folder)?);
        text += &write_table(&object.traits);
        let has_own_preset = object.preset != scene.preset;
        if has_own_preset {
            text += &format!("preset = \"{}\"\n", object.preset.name());
        }
        let own = object.growth.values().zip(&shared).filter(|(own, shared)| has_own_preset || own != *shared);
        text += &format!(
            "\n[objects.growth]\n{}{}",
            assignments(own.map(|(own, _)| own)),
            directions::write_parts(&object.growth)
        );
        text += &keys::write(&object.keys, Owner::Object(0), "objects.");
        text += &directions::write(&object.growth, folder, "objects.")?;
    }
    for light in &scene.lights {
        text += &format!("\n[[lights]]\nname = {}\n{}", quoted(&light.name), write_table(&light.lamp));
        text += &keys::write(&light.keys, Owner::Light(0), "lights.");
    }
    Ok(text)
}
