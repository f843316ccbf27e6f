//! The `[[masks]]` of a project.

use super::strings::{portable_path, quoted};
use super::text::Text;
use crate::base::files;
use crate::base::params::Kind;
use crate::frost::mask::{
    Controls, LARGEST_NUMBER, Lettering, MOST_MASKS, Mask, Plane, Source, Spread, USUAL_WEIGHT, is_usable,
};
use crate::{Error, Result};
use glam::{DVec3, DVec4};
use serde::Deserialize;
use serde_spanned::Spanned;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const MOST_DABS: usize = 100_000;

/// Those that have been read, so that masks of one file share it.
type Pictures = HashMap<(PathBuf, bool), Source>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredMask {
    image: Option<Spanned<String>>,
    text: Option<Spanned<String>>,
    font: Option<Spanned<String>>,
    weight: Option<Spanned<f64>>,
    outline: Option<Spanned<String>>,
    /// The fingerprint of the text and the font that `outline` was made from.
    outline_of: Option<String>,
    vertex_color: Option<Spanned<String>>,
    gradient: Option<Spanned<[DVec3; 2]>>,
    radial: Option<Spanned<[DVec3; 2]>>,
    height: Option<Spanned<String>>,
    exposure: Option<Spanned<String>>,
    dabs: Option<Spanned<Vec<DVec4>>>,
    controls: Option<Spanned<String>>,
    #[serde(default)]
    invert: bool,
    softness: Option<Spanned<f64>>,
    plane: Option<Spanned<Plane>>,
    #[serde(default)]
    facing_only: bool,
    #[serde(default)]
    literal: bool,
    enabled: Option<bool>,
}

/// Paths are taken from `folder`. A picture that cannot be read is no fault yet, so that the window can ask for it.
pub(super) fn read(text: Text, stored: &[Spanned<StoredMask>], folder: &Path) -> Result<Vec<Mask>> {
    if let Some(extra) = stored.get(MOST_MASKS) {
        return Err(text.fault(extra.span().start, format!("over the limit of {MOST_MASKS} masks")));
    }
    let mut pictures = Pictures::new();
    stored.iter().map(|mask| mask.get_ref().read(text, mask.span().start, folder, &mut pictures)).collect()
}

fn share(text: Text, key: &str, value: Option<&Spanned<f64>>, otherwise: f32) -> Result<f32> {
    let Some(value) = value else { return Ok(otherwise) };
    let read = Kind::Number(0.0, 1.0).parse(key, &value.get_ref().to_string());
    Ok(read.map_err(|cause| text.fault(value.span().start, cause))? as f32)
}

fn brush(text: Text, dabs: &Spanned<Vec<DVec4>>) -> Result<Source> {
    let is_sound = |dab: &DVec4| is_usable(dab.truncate()) && dab.w > 0.0 && dab.w < LARGEST_NUMBER;
    if dabs.get_ref().len() > MOST_DABS || !dabs.get_ref().iter().all(is_sound) {
        let cause = format!("dabs: each is a finite point and a radius over 0, and there are at most {MOST_DABS}");
        return Err(text.fault(dabs.span().start, cause));
    }
    Ok(Source::Brush(dabs.get_ref().clone()))
}

impl StoredMask {
    /// If it is of a kind that can be.
    pub(super) fn take_literally(&mut self) {
        self.literal = self.image.is_some()
            || self.vertex_color.as_ref().is_some_and(|channel| channel.get_ref().trim().eq_ignore_ascii_case("a"));
    }

    fn read(&self, text: Text, start: usize, folder: &Path, pictures: &mut Pictures) -> Result<Mask> {
        if let Some(plane) = &self.plane {
            plane.get_ref().check().map_err(|cause| text.fault(plane.span().start, cause))?;
        }
        Ok(Mask {
            source: self.source(text, start, folder, pictures)?,
            controls: self.controls.as_ref().map_or(Ok(Controls::Where), |name| text.named(name))?,
            invert: self.invert,
            softness: share(text, "softness", self.softness.as_ref(), 0.0)?,
            plane: self.plane.as_ref().map(|plane| *plane.get_ref()),
            facing_only: self.facing_only,
            literal: self.literal,
            enabled: self.enabled.unwrap_or(true),
        })
    }

    fn source(&self, text: Text, start: usize, folder: &Path, pictures: &mut Pictures) -> Result<Source> {
        let axis = |key: &str, name: &Spanned<String>| {
            let cause = format!("{key} takes the axis that is up: one of x, y, z");
            name.get_ref().parse().map_err(|_| text.fault(name.span().start, cause))
        };
        let mut sources = Vec::new();
        if let Some(name) = &self.image {
            let picture = pictures.entry((files::typed(folder, name.get_ref()), self.literal));
            sources.push(Ok(picture
                .or_insert_with_key(|(path, literal)| Source::picture(path.clone(), *literal))
                .clone()));
        }
        sources.extend(self.text.as_ref().map(|words| self.lettering(text, words, folder).map(Source::Text)));
        if let Some(channel) = &self.vertex_color {
            let wrong = |_| text.fault(channel.span().start, "vertex_color must be one of r, g, b, a");
            sources.push(channel.get_ref().parse().map(Source::VertexColour).map_err(wrong));
        }
        for (ends, spread) in [(&self.gradient, Spread::Linear), (&self.radial, Spread::Radial)] {
            if let Some(ends) = ends {
                sources.push(
                    Source::gradient(*ends.get_ref(), spread).map_err(|cause| text.fault(ends.span().start, cause)),
                );
            }
        }
        sources.extend(self.height.as_ref().map(|name| axis("height", name).map(Source::Height)));
        sources.extend(self.exposure.as_ref().map(|name| axis("exposure", name).map(Source::Exposure)));
        sources.extend(self.dabs.as_ref().map(|dabs| brush(text, dabs)));
        let keys = "`image`, `text`, `vertex_color`, `gradient`, `radial`, `height`, `exposure` and `dabs`";
        let only = sources.pop().filter(|_| sources.is_empty());
        only.unwrap_or_else(|| Err(text.fault(start, format!("a mask needs just one of {keys}"))))
    }

    fn lettering(&self, text: Text, words: &Spanned<String>, folder: &Path) -> Result<Lettering> {
        let weight = share(text, "weight", self.weight.as_ref(), if self.font.is_some() { 0.0 } else { USUAL_WEIGHT })?;
        let mut font = self.font.as_ref().map(|font| font.get_ref().clone()).unwrap_or_default();
        if Lettering::names_a_file(&font) {
            font = files::typed(folder, &font).to_string_lossy().into();
        }
        let is_current = self.outline_of == Some(Lettering::fingerprint(words.get_ref(), &font));
        let made = match self.outline.as_ref().filter(|_| is_current) {
            Some(outline) => Lettering::of_outline(words.get_ref(), &font, weight, outline.get_ref().as_str().into()),
            None => Lettering::shape(words.get_ref(), &font, weight),
        };
        made.map_err(|cause: Error| {
            let keys = [("font:", &self.font), ("outline:", &self.outline)];
            let at_fault =
                keys.into_iter().find(|key| cause.to_string().starts_with(key.0)).and_then(|key| key.1.as_ref());
            text.fault(at_fault.unwrap_or(words).span().start, cause)
        })
    }
}

/// Paths are written as from `folder`. `within` is what comes before `masks` in its header.
pub(super) fn write(mask: &Mask, folder: &Path, within: &str) -> Result<String> {
    let point = |at: DVec3| format!("{:?}", at.to_array());
    let mut lines = Vec::new();
    let mut last = Vec::new();
    match &mask.source {
        Source::Picture { path, .. } => lines.push(("image", quoted(&portable_path(path, folder)?))),
        Source::Text(Lettering { text, font, weight, outline, .. }) => {
            lines.push(("text", quoted(text)));
            if Lettering::names_a_file(font) {
                lines.push(("font", quoted(&portable_path(Path::new(font), folder)?)));
            } else if !font.is_empty() {
                lines.push(("font", quoted(font)));
            }
            lines.push(("weight", format!("{weight:?}")));
            last = vec![("outline_of", quoted(&Lettering::fingerprint(text, font))), ("outline", quoted(outline))];
        }
        Source::VertexColour(channel) => lines.push(("vertex_color", quoted(channel.name()))),
        Source::Gradient(ends, spread) => lines.push((spread.key(), format!("[{}]", ends.map(point).join(", ")))),
        Source::Height(up) => lines.push(("height", quoted(up.name()))),
        Source::Exposure(up) => lines.push(("exposure", quoted(up.name()))),
        Source::Brush(dabs) => {
            last.push(("dabs", format!("{:?}", dabs.iter().map(DVec4::to_array).collect::<Vec<_>>())))
        }
    }
    lines.push(("controls", quoted(mask.controls.name())));
    lines.push(("invert", mask.invert.to_string()));
    lines.push(("softness", format!("{:?}", mask.softness)));
    if let Some(Plane { corner, right, up }) = mask.plane {
        lines
            .push(("plane", format!("{{ corner = {}, right = {}, up = {} }}", point(corner), point(right), point(up))));
    }
    lines.extend(mask.facing_only.then(|| ("facing_only", "true".into())));
    lines.extend(mask.literal.then(|| ("literal", "true".into())));
    lines.extend((!mask.enabled).then(|| ("enabled", "false".into())));
    Ok(lines
        .into_iter()
        .chain(last)
        .fold(format!("\n[[{within}masks]]\n"), |text: String, (key, value)| text + &format!("{key} = {value}\n")))
}
