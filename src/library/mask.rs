//! Masks, as a program makes them.

use crate::base::params::Kind;
use crate::frost::mask::{self, Lettering, MOST_MASKS, Plane, Source, Spread, Stencil, USUAL_WEIGHT};
use crate::{Controls, Error, Result, Settings};
use glam::DVec3;
use std::path::Path;

/// A grey at each place of the surface, which controls one thing about the frost there. At first that is [`Controls::Where`].
#[derive(Clone, Debug, PartialEq)]
pub struct Mask(mask::Mask);

impl Mask {
    fn of(source: Source) -> Self {
        Self(mask::Mask::new(source, Controls::Where))
    }

    /// A PNG, JPEG, WebP, TGA, BMP or SVG. It follows the mesh's UVs until it is [`Mask::projected`].
    pub fn picture(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::of(Source::Picture { path: path.into(), stencil: Ok(Stencil::load(path, false)?) }))
    }

    /// White letters in the built-in font. It follows the mesh's UVs until it is [`Mask::projected`].
    pub fn text(text: &str) -> Result<Self> {
        Ok(Self::of(Source::Text(Lettering::shape(text, "", USUAL_WEIGHT)?)))
    }

    /// From black at one point to white at another, in the mesh file's coordinates.
    pub fn gradient(black: DVec3, white: DVec3) -> Self {
        Self::of(Source::Gradient([black, white], Spread::Linear))
    }

    /// From black at a point to white on the sphere about it that passes through another.
    pub fn radial(black: DVec3, white: DVec3) -> Self {
        Self::of(Source::Gradient([black, white], Spread::Radial))
    }

    /// What its greys decide.
    pub fn controlling(self, controls: Controls) -> Self {
        Self(mask::Mask { controls, ..self.0 })
    }

    /// Swaps black and white.
    pub fn inverted(self) -> Self {
        Self(mask::Mask { invert: !self.0.invert, ..self.0 })
    }

    /// Blurs the edges of a picture or a text, by 0 to 1.
    pub fn softened(self, softness: f32) -> Self {
        Self(mask::Mask { softness, ..self.0 })
    }

    /// Projects a picture or a text from a rectangle in the mesh file's coordinates: its bottom left corner, and its two sides.
    pub fn projected(self, corner: DVec3, right: DVec3, up: DVec3) -> Self {
        Self(mask::Mask { plane: Some(Plane { corner, right, up }), ..self.0 })
    }
}

impl Settings {
    /// There can be 64.
    pub fn add_mask(&mut self, Mask(mask): Mask) -> Result<()> {
        if self.masks.len() >= MOST_MASKS {
            return Err(Error::invalid(format!("there can be at most {MOST_MASKS} masks")));
        }
        Kind::Number(0.0, 1.0).parse("softness", &mask.softness.to_string())?;
        mask.plane.as_ref().map(Plane::check).transpose()?;
        if let Source::Gradient(ends, spread) = mask.source {
            Source::gradient(ends, spread)?;
        }
        self.masks.push(mask);
        Ok(())
    }
}
