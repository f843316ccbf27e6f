//! `.frost` project files: a scene as readable TOML.
//!
//! A file may leave settings out, and they then take its preset's values. What it may not do is hold anything that
//! this release would drop on saving, so an unknown key or a newer format is refused.

#[cfg(test)]
mod tests;

use crate::base::files;
use crate::base::params::Table;
use crate::base::text::{decode, excerpt};
use crate::frost::Stroke;
use crate::scene::{Scene, Source};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use toml::Spanned;

const FORMAT: u32 = 1;
const LARGEST_FILE: u64 = 64 << 20;

pub(crate) struct Project {
    pub scene: Scene,
    /// Of the frost, when it was saved. None if that had not finished growing.
    pub hash: Option<u64>,
}

type Section = BTreeMap<String, Spanned<toml::Value>>;

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: u32,
    mesh: Option<String>,
    model: Option<String>,
    preset: String,
    #[serde(default)]
    growth: Section,
    #[serde(default)]
    look: Section,
    #[serde(default)]
    view: Section,
    #[serde(default)]
    output: Section,
    #[serde(default)]
    strokes: Vec<Spanned<Stroke>>,
    /// It comes last and is required, so a file that was cut short is noticed.
    frost: Option<Outcome>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outcome {
    hash: String,
}

impl Project {
    /// The mesh is not read, and need not exist.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = files::read(path, LARGEST_FILE)?;
        Self::parse(&String::from_utf8_lossy(&decode(&bytes)), files::folder_of(path))
            .map_err(|error| error.in_file(path))
    }

    fn parse(text: &str, folder: &Path) -> Result<Self> {
        let line = |at: usize| 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        let damaged = |cause: toml::de::Error| {
            let said = format!("the project is damaged, or is not a Frostwork project: {}", cause.message().trim());
            cause.span().map_or(Error::invalid(&said), |span| Error::at_line(line(span.start), &said))
        };
        let Version { format } = toml::from_str(text).map_err(damaged)?;
        if format != FORMAT {
            return Err(Error::invalid(format!(
                "it is in project format {format}, and this release reads format {FORMAT}; a newer Frostwork can open it"
            )));
        }
        let stored: Stored = toml::from_str(text).map_err(damaged)?;
        let outcome = stored
            .frost
            .ok_or_else(|| Error::invalid("the closing [frost] table is missing, so the project looks cut off"))?;
        let source = match (stored.mesh, stored.model) {
            (Some(mesh), None) => Source::File(folder.join(mesh)),
            (None, Some(model)) => Source::Embedded(model.parse()?),
            _ => return Err(Error::invalid("a project names either a `mesh` or an embedded `model`")),
        };
        let mut scene = Scene { source, ..Scene::default() };
        scene.choose(stored.preset.parse()?);
        fill(&mut scene.growth, &stored.growth, line)?;
        fill(&mut scene.look, &stored.look, line)?;
        fill(&mut scene.view, &stored.view, line)?;
        fill(&mut scene.output, &stored.output, line)?;
        if let Some(stroke) = stored.strokes.iter().find(|stroke| !stroke.get_ref().is_sound()) {
            return Err(Error::at_line(line(stroke.span().start), "this stroke has a number that cannot be used"));
        }
        scene.growth.strokes = stored.strokes.into_iter().map(Spanned::into_inner).collect();
        scene.follow_up_axis();
        let hash = Some(&outcome.hash).filter(|hash| !hash.is_empty()).map(|hash| u64::from_str_radix(hash, 16));
        Ok(Self {
            scene,
            hash: hash
                .transpose()
                .map_err(|_| Error::invalid(format!("`{}` is not a hash", excerpt(outcome.hash.as_bytes()))))?,
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        self.scene.check_output(path)?;
        let text = self.text(files::folder_of(path))?;
        files::write(path, |out| out.write_all(text.as_bytes()))
    }

    fn text(&self, folder: &Path) -> Result<String> {
        #[derive(Serialize)]
        struct Strokes<'a> {
            strokes: &'a [Stroke],
        }
        let (scene, quoted) = (&self.scene, |text: &str| toml::Value::from(text).to_string());
        let source = match &scene.source {
            Source::Embedded(model) => format!("model = {}", quoted(model.name())),
            Source::File(mesh) => {
                let path = relative(mesh, folder);
                let text = path.to_str().ok_or_else(|| {
                    Error::invalid(format!("the name {} is not valid Unicode; rename it", path.display()))
                })?;
                format!("mesh = {}", quoted(&text.replace(std::path::MAIN_SEPARATOR, "/")))
            }
        };
        let strokes = toml::to_string(&Strokes { strokes: &scene.growth.strokes })
            .map_err(|cause| Error::invalid(cause.to_string()))?;
        Ok([
            format!("# A Frostwork project\nformat = {FORMAT}\n{source}\npreset = {}\n", quoted(scene.preset.name())),
            section("growth", &scene.growth),
            section("look", &scene.look),
            section("view", &scene.view),
            section("output", &scene.output),
            if scene.growth.strokes.is_empty() { String::new() } else { format!("\n{strokes}") },
            format!("\n[frost]\nhash = \"{}\"\n", self.hash.map_or(String::new(), |hash| format!("{hash:016x}"))),
        ]
        .concat())
    }

    /// What to tell the user if the frost that has grown is not the one that was saved.
    pub fn mismatch(saved: Option<u64>, grown: u64) -> Option<String> {
        let said = |saved| {
            format!(
                "the frost is not the one that was saved (hash {grown:016x}, not {saved:016x}): the mesh, a setting in the file or a growth rule has changed"
            )
        };
        saved.filter(|&saved| saved != grown).map(said)
    }
}

fn section(name: &str, values: &impl Table) -> String {
    // These values are spelt alike in JSON and TOML.
    values.values().fold(format!("\n[{name}]\n"), |text, (key, value)| format!("{text}{key} = {value}\n"))
}

fn fill<S: Table>(values: &mut S, section: &Section, line: impl Fn(usize) -> usize) -> Result<()> {
    for (key, value) in section {
        let text = value.get_ref().as_str().map_or_else(|| value.get_ref().to_string(), String::from);
        let unknown = || {
            Err(Error::invalid(format!(
                "there is no setting `{}` in this table; a newer Frostwork may have written it",
                excerpt(key.as_bytes())
            )))
        };
        values
            .assign(key, &text)
            .unwrap_or_else(unknown)
            .map_err(|cause| Error::at_line(line(value.span().start), cause.to_string()))?;
    }
    Ok(())
}

/// The way from a folder to a file; or the file's whole path, if it is on another drive.
fn relative(file: &Path, folder: &Path) -> PathBuf {
    let whole =
        |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into());
    let (file, folder) = (whole(files::folder_of(file)).join(file.file_name().unwrap_or_default()), whole(folder));
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        file
    } else {
        folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared)).collect()
    }
}
