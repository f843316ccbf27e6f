//! From the text of a project, in any released format, to its scene.

use super::members::{StoredLight, StoredObject};
use super::record::{Basis, recipe_fingerprint};
use super::text::{Section, Text};
use super::{Comments, FIRST_LINES, FORMAT, Project, Record, StoredStroke};
use crate::base::files;
use crate::base::params::{Kind, Table};
use crate::base::text::{decode, excerpt};
use crate::frost::Stroke;
use crate::frost::mask::{LARGEST_NUMBER, is_usable};
use crate::mesh::Source;
use crate::scene::camera::Fit;
use crate::scene::look::{Look, Material, Style};
use crate::scene::{Owner, Scene};
use crate::{Error, Preset, Result};
use glam::DVec4;
use serde::Deserialize;
use serde_json::Value;
use serde_spanned::Spanned;
use std::path::Path;
use toml_edit::Document;

pub(super) const LARGEST_FILE: u64 = 64 << 20;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Stored {
    format: u32,
    mesh: Option<String>,
    model: Option<Spanned<String>>,
    part: Option<String>,
    hidden_parts: bool,
    subject: Option<Spanned<DVec4>>,
    preset: Option<Spanned<String>>,
    playhead: Option<Spanned<Value>>,
    growth: Section,
    look: Section,
    view: Section,
    output: Section,
    masks: Vec<Spanned<super::masks::StoredMask>>,
    strokes: Vec<Spanned<StoredStroke>>,
    keys: Vec<Spanned<Section>>,
    objects: Vec<Spanned<StoredObject>>,
    lights: Vec<Spanned<StoredLight>>,
    frost: StoredFrost,
}

#[derive(Deserialize)]
struct Named {
    mesh: Option<String>,
    model: Option<Spanned<String>>,
    #[serde(default)]
    objects: Vec<Named>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredFrost {
    step: Option<f64>,
    mesh: Option<Spanned<String>>,
    recipe: Option<Spanned<String>>,
    /// It is written last, and is empty if the frost had not finished growing.
    hash: Option<Spanned<String>>,
}

impl Project {
    /// The mesh is not read, and need not exist.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&text_of(path)?, files::folder_of(path)).map_err(|error| error.in_file(path))
    }

    /// The first mesh that a project file names. Nothing else in it is looked at, and no file that it names is read.
    pub fn source_in(path: &Path) -> Result<Source> {
        let text = text_of(path)?;
        let named: Named = toml_edit::de::from_str(&text).map_err(|cause| Error::invalid(cause.message()))?;
        let first = named.objects.first().unwrap_or(&named);
        Text(&text).source([first.mesh.as_ref(), None], first.model.as_ref(), None, files::folder_of(path))
    }

    /// Paths in the text are taken from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let text = Text(text);
        let (mut stored, comments) = text.stored()?;
        if stored.format <= 2 && stored.frost.hash.is_some() {
            stored.keep_what_was_read();
        }
        let mut scene = Scene::default();
        match stored.objects.first() {
            None => {
                scene.source = text
                    .source([stored.mesh.as_ref(), stored.part.as_ref()], stored.model.as_ref(), None, folder)?
                    .with_hidden(stored.hidden_parts);
                scene.suit_screen();
            }
            Some(first) if stored.mesh.is_some() || stored.model.is_some() || stored.part.is_some() => {
                return Err(text.fault(
                    first.span().start,
                    "a project with [[objects]] has no `mesh` or `model` at the top; move that into an object",
                ));
            }
            Some(_) => scene.subject = stored.subject.as_ref().map(|subject| text.subject(subject)).transpose()?,
        }
        if stored.format <= 2 {
            scene.choose(Preset::Fern);
        }
        if let Some(preset) = &stored.preset {
            scene.choose(text.named(preset)?);
        }
        if stored.format <= 2 {
            keep_the_earlier_preset(&mut scene)?;
        }
        scene.keys = super::keys::read(text, Owner::Scene, &stored.keys)?;
        if stored.format <= 2 {
            scene.view.follow = false;
            scene.look.file_lights = 0.0;
            scene.look.melt_runs = 0.0;
        }
        scene.growth.skip_holes = stored.format > 2 || stored.frost.hash.is_none();
        if stored.format == 1 {
            keep_the_ways_of_format_1(&mut scene, !stored.strokes.is_empty());
        }
        text.fill_growth(
            &mut scene.growth,
            &stored.growth,
            &stored.masks,
            std::mem::take(&mut stored.strokes),
            folder,
        )?;
        for stroke in scene.growth.strokes.iter_mut().filter(|_| stored.format == 1) {
            if let Stroke::Brush { front_only, .. } = stroke {
                *front_only = true;
            }
        }
        text.add_members(&mut scene, std::mem::take(&mut stored.objects), &stored.lights, folder)?;
        text.fill(&mut scene.look, &stored.look)?;
        text.fill(&mut scene.view, &stored.view)?;
        text.fill(&mut scene.output, &stored.output)?;
        for param in Look::PARAMS {
            if let Some(file) = param.file(&scene.look).map(|file| files::typed(folder, &file.to_string_lossy())) {
                (param.set_text)(&mut scene.look, &file.to_string_lossy());
            }
        }
        scene.settle();
        let playhead = stored.playhead.as_ref().map(|value| text.playhead(value)).transpose()?;
        // The record is of the recipe as the file spells it.
        let record = text.record(&stored, &scene)?;
        if stored.format <= 2 && stored.frost.hash.is_some() {
            let is_edited = record.and_then(|record| record.basis).is_some_and(|basis| basis.is_edited);
            keep_what_was_saved(&mut scene, is_edited);
        }
        Ok(Self { record, scene, playhead, comments })
    }
}

impl Stored {
    /// Formats 1 and 2 read all that a mesh's file holds, and took masks literally. Saved frost rests on that.
    fn keep_what_was_read(&mut self) {
        let has_no_objects = |mesh: &String| ["stl", "ply"].contains(&files::extension(Path::new(mesh)).as_str());
        self.hidden_parts = !self.mesh.as_ref().is_some_and(has_no_objects);
        self.masks.iter_mut().for_each(|mask| mask.get_mut().take_literally());
    }
}

fn text_of(path: &Path) -> Result<String> {
    let bytes = files::read(path, LARGEST_FILE)?;
    let text = decode(&bytes).map_err(|error| error.in_file(path))?;
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// In formats 1 and 2, `hoar` and `rime` were ferns with needles.
fn keep_the_earlier_preset(scene: &mut Scene) -> Result<()> {
    let changes = match scene.preset {
        Preset::Hoar => "coverage=0.84 frond_size=0.16 curl=60 nuclei=40 arms=4 angle=52 spread=0.22 forks=2 hoar=0.5",
        Preset::Rime => {
            "drift=0.8 coverage=0.9 frond_size=0.11 curl=50 nuclei=80 awake=0.08 arms=5 missing_arms=0.4 angle=48 gap=2.6 \
             spread=0.26 forks=2 moat=1.2 irregularity=0.9 hoar=0.6 hoar_length=0.02"
        }
        _ => return Ok(()),
    };
    scene.choose(Preset::Fern);
    changes
        .split(' ')
        .filter_map(|change| change.split_once('='))
        .try_for_each(|(key, value)| scene.growth.set(key, value))
}

/// Says outright what format 1 took for granted.
fn keep_the_ways_of_format_1(scene: &mut Scene, has_strokes: bool) {
    scene.look.style = Style::Lines;
    scene.look.surface = Material::Glass;
    scene.view.fit = Fit::Sphere;
    scene.growth.settle_step = !has_strokes;
}

/// Formats 1 and 2 had two faults that a saved project's frost and picture rest on. One that was written by hand, or
/// whose growth has been edited by hand, rests on nothing and gets what it asks for.
fn keep_what_was_saved(scene: &mut Scene, is_edited: bool) {
    scene.look.flat_through_glass = scene.view.orthographic && scene.look.style == Style::Ice;
    for stroke in scene.growth.strokes.iter_mut().filter(|_| !is_edited) {
        if let Stroke::Lasso { outline, open, .. } = stroke {
            *open = outline.first() != outline.last();
        }
    }
}

impl Text<'_> {
    fn subject(self, subject: &Spanned<DVec4>) -> Result<DVec4> {
        let sphere = *subject.get_ref();
        if !(is_usable(sphere.truncate()) && sphere.w > 0.0 && sphere.w < LARGEST_NUMBER) {
            return Err(self.fault(subject.span().start, "subject must be a finite point and a radius over 0"));
        }
        Ok(sphere)
    }

    fn playhead(self, value: &Spanned<Value>) -> Result<f32> {
        let share = Kind::Number(0.0, 1.0).parse("playhead", &self.plain(value));
        Ok(share.map_err(|cause| self.fault(value.span().start, cause))? as f32)
    }

    fn stored(self) -> Result<(Stored, Comments)> {
        let was_saved = FIRST_LINES.contains(&self.0.lines().next().unwrap_or_default().trim());
        let unreadable = |cause: toml_edit::de::Error| {
            let mut said = format!("the project is damaged or mistyped: {}", cause.message().trim());
            for item in ["stroke", "mask", "key", "object", "light"] {
                if self.0.lines().any(|line| line.trim() == format!("[{item}s]")) {
                    said += &format!("; each {item} starts with [[{item}s]], in double brackets");
                }
            }
            let line_at = |at: usize| self.0.get(..at)?.rsplit('\n').next();
            if cause
                .span()
                .and_then(|span| line_at(span.end))
                .is_some_and(|line| line.contains('"') && line.contains('\\'))
            {
                said += "; in double quotes a backslash begins an escape, so write a path in single quotes, or with forward slashes";
            }
            match cause.span() {
                Some(span) => self.fault(span.start, said),
                None => Error::invalid(said),
            }
        };
        let document = Document::parse(self.0).map_err(|cause| unreadable(cause.into()))?;
        match document.get("format").and_then(|format| u32::try_from(format.as_integer()?).ok()) {
            Some(1..=FORMAT) => {}
            Some(newer @ 1..) => {
                return Err(Error::invalid(format!(
                    "it is in project format {newer}, and this release reads up to format {FORMAT}; a newer Frostwork can open it"
                )));
            }
            _ => return Err(Error::invalid(format!("a project needs the line `format = {FORMAT}`, above any table"))),
        }
        let comments = Comments::of(&document);
        let stored = Stored::deserialize(toml_edit::de::Deserializer::from(document)).map_err(unreadable)?;
        if was_saved && stored.frost.hash.is_none() {
            return Err(Error::invalid(
                "the closing [frost] table is missing or incomplete, so the project looks cut off. If you removed it, remove the file's first line too",
            ));
        }
        Ok((stored, comments))
    }

    fn hash(self, hex: Option<&Spanned<String>>) -> Result<Option<u64>> {
        let Some(hex) = hex.filter(|hex| !hex.get_ref().is_empty()) else { return Ok(None) };
        let wrong = |_| self.fault(hex.span().start, format!("`{}` is not a hash", excerpt(hex.get_ref().as_bytes())));
        u64::from_str_radix(hex.get_ref(), 16).map(Some).map_err(wrong)
    }

    fn record(self, stored: &Stored, scene: &Scene) -> Result<Option<Record>> {
        let frost = &stored.frost;
        let hash = self.hash(frost.hash.as_ref())?;
        if hash.is_none() {
            let mesh = frost.mesh.as_ref().filter(|_| frost.step.is_none());
            return Ok(self.hash(mesh)?.map(Record::of_mesh));
        }
        let mut record = Record { hash, basis: None, is_overridden: false };
        if let (Some(step), Some(mesh)) = (frost.step, self.hash(frost.mesh.as_ref())?) {
            let recipe = recipe_fingerprint(scene, |key| stored.growth.contains_key(key), step);
            record.basis = Some(Basis { step, mesh, is_edited: self.hash(frost.recipe.as_ref())? != Some(recipe) });
        }
        Ok(Some(record))
    }
}
