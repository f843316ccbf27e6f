//! Masks: a grey at each place of the surface, which controls one thing about the frost there.

mod fonts;
mod lettering;
mod reading;
mod stencil;
mod svg;

use crate::base::choice::choice;
use crate::base::files::Inputs;
use crate::base::fingerprint::Fingerprint;
use crate::{Error, Result};
use glam::{DVec3, DVec4};
pub(crate) use lettering::{FONT_EXTENSIONS, Lettering, USUAL_WEIGHT};
pub(crate) use reading::{Masks, Reading};
use serde::Deserialize;
use std::path::PathBuf;
pub(crate) use stencil::{PICTURE_EXTENSIONS, Stencil};

pub(crate) const MOST_MASKS: usize = 64;
/// Past this, products of coordinates overflow.
pub(crate) const LARGEST_NUMBER: f64 = 1e30;

choice! {
    /// What a [`Mask`](crate::Mask) decides.
    pub enum Controls {
        /// Black is bare, and white has frost.
        Where = "where",
        /// Black freezes first, and white last.
        When = "when",
        /// Black has small crystals, and white full ones.
        Size = "size",
        /// Black has thin, clear ice, and white has thick, white ice.
        Thickness = "thickness",
        /// Black melts first, and white last.
        Melt = "melt",
    }
}

choice! {
    pub(crate) enum Channel {
        Red = "r",
        Green = "g",
        Blue = "b",
        Alpha = "a",
    }
}

choice! {
    /// Of the mesh's file.
    pub(crate) enum Axis {
        X = "x",
        Y = "y",
        Z = "z",
    }
}

/// How the grey of a gradient spreads from its first point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spread {
    Linear,
    Radial,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mask {
    pub source: Source,
    pub controls: Controls,
    pub invert: bool,
    /// From 0 to 1: how far the edges of a picture, a text or a dab are blurred.
    pub softness: f32,
    /// For a picture or a text. Without it, they follow the UVs.
    pub plane: Option<Plane>,
    /// Whether faces that turn away from the plane are black, so that a logo is not on the back too.
    pub facing_only: bool,
    /// Reads its file as format 2 did: with no EXIF turn, no newer CSS and no vertex alpha but a glTF's; and one speck decides
    /// whether a picture is a logo.
    pub literal: bool,
    pub enabled: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    /// While the file is missing or damaged, the error says so, and the mask does nothing.
    Picture {
        path: PathBuf,
        stencil: std::result::Result<Stencil, String>,
    },
    Text(Lettering),
    VertexColour(Channel),
    /// Black at the first point and white at the second, in the mesh file's coordinates.
    Gradient([DVec3; 2], Spread),
    /// Black at the model's bottom and white at its top, with this axis up.
    Height(Axis),
    /// Black in shelter and white under open sky, with this axis up.
    Exposure(Axis),
    /// White within these spheres: each a centre, and then a radius.
    Brush(Vec<DVec4>),
}

/// A picture's place in the mesh file's coordinates. It is projected along its normal, which is `right` × `up`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Plane {
    /// Its bottom left.
    pub corner: DVec3,
    pub right: DVec3,
    pub up: DVec3,
}

pub(crate) fn is_usable(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(LARGEST_NUMBER)).all()
}

impl Plane {
    pub fn check(&self) -> Result<()> {
        let Self { corner, right, up } = *self;
        if ![corner, right, up].into_iter().all(is_usable) || !right.cross(up).length_squared().is_normal() {
            return Err(Error::invalid("plane: `right` and `up` must be finite, not zero, and not parallel"));
        }
        Ok(())
    }
}

impl Source {
    /// A file that cannot be read is kept by its name, so that it can be mended or relinked.
    pub fn picture(path: PathBuf, literal: bool) -> Self {
        let stencil = if path.exists() {
            Stencil::load(&path, literal).map_err(|cause| cause.to_string())
        } else {
            Err(format!("{} is missing", path.display()))
        };
        Self::Picture { path, stencil }
    }

    pub fn gradient([from, to]: [DVec3; 2], spread: Spread) -> Result<Self> {
        if !is_usable(from) || !is_usable(to) || from == to {
            return Err(Error::invalid(format!("{}: it needs two finite points that differ", spread.key())));
        }
        Ok(Self::Gradient([from, to], spread))
    }
}

impl Spread {
    /// In a project.
    pub fn key(self) -> &'static str {
        match self {
            Self::Linear => "gradient",
            Self::Radial => "radial",
        }
    }
}

impl Controls {
    /// What black and white mean.
    pub(crate) fn ends(self) -> [&'static str; 2] {
        match self {
            Self::Where => ["bare", "frost"],
            Self::When => ["first", "last"],
            Self::Size => ["small crystals", "full size"],
            Self::Thickness => ["thin and clear", "thick and white"],
            Self::Melt => ["melts first", "melts last"],
        }
    }
}

impl Mask {
    pub fn new(source: Source, controls: Controls) -> Self {
        Self {
            source,
            controls,
            invert: false,
            softness: 0.0,
            plane: None,
            facing_only: false,
            literal: false,
            enabled: true,
        }
    }

    pub fn is_in_use(&self) -> bool {
        self.enabled && self.fault().is_none()
    }

    pub fn stencil(&self) -> Option<&Stencil> {
        match &self.source {
            Source::Picture { stencil, .. } => stencil.as_ref().ok(),
            Source::Text(lettering) => Some(&lettering.stencil),
            _ => None,
        }
    }

    /// Takes another picture. If that has another shape, so does the plane, which keeps its middle and its area.
    pub fn replace_picture(&mut self, path: PathBuf, picture: Stencil) {
        let widening = self.stencil().map_or(1.0, |old| f64::from(picture.aspect() / old.aspect()).sqrt());
        if let Some(Plane { corner, right, up }) = self.plane.as_mut().filter(|_| widening != 1.0) {
            let middle = *corner + (*right + *up) / 2.0;
            *right *= widening;
            *up /= widening;
            *corner = middle - (*right + *up) / 2.0;
        }
        self.source = Source::Picture { path, stencil: Ok(picture) };
    }

    /// What is wrong with the picture that it names, if that could not be read.
    pub fn fault(&self) -> Option<&str> {
        if let Source::Picture { stencil: Err(fault), .. } = &self.source { Some(fault) } else { None }
    }

    /// The files that it was read from, as they were then.
    pub fn add_inputs(&self, inputs: &mut Inputs) {
        match &self.source {
            Source::Picture { stencil: Ok(stencil), .. } => inputs.extend(stencil.inputs()),
            Source::Picture { path, .. } => inputs.add(path),
            _ => {}
        }
    }

    /// Adds all that decides its greys, and nothing of where its files are.
    pub fn add_to(&self, fingerprint: &mut Fingerprint) {
        let mut numbers = vec![self.softness.into()];
        numbers.extend(
            self.plane.iter().flat_map(|plane| [plane.corner, plane.right, plane.up]).flat_map(|at| at.to_array()),
        );
        match &self.source {
            Source::VertexColour(channel) => fingerprint.add_text(channel.name()),
            Source::Gradient(ends, spread) => {
                numbers.extend(ends.iter().flat_map(|end| end.to_array()));
                if *spread == Spread::Radial {
                    fingerprint.add_text(spread.key());
                }
            }
            Source::Height(up) => fingerprint.add_text(&format!("height {}", up.name())),
            Source::Exposure(up) => fingerprint.add_text(&format!("exposure {}", up.name())),
            Source::Brush(dabs) => numbers.extend(dabs.iter().flat_map(|dab| dab.to_array())),
            Source::Picture { .. } | Source::Text(_) => fingerprint.add(self.stencil().map_or(0, Stencil::fingerprint)),
        }
        numbers.into_iter().for_each(|number: f64| fingerprint.add(number.to_bits()));
        fingerprint.add_text(&format!(
            "{} {} {} {}",
            self.controls.name(),
            self.invert,
            self.facing_only,
            self.enabled
        ));
    }
}
