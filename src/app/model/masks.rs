//! Adding a mask, and giving one another picture or font.

use super::panels::Stage;
use super::state::App;
use super::tools::Item;
use super::tools::masks::{plane_facing, upward};
use crate::frost::mask::{
    Axis, Channel, Controls, Lettering, MOST_MASKS, Mask, Plane, Source, Spread, Stencil, USUAL_WEIGHT,
};
use crate::scene::camera::Up;
use crate::{Error, Result};
use std::path::PathBuf;

pub(in crate::app) const FIRST_TEXT: &str = "FROST";
const BRUSH_SOFTNESS: f32 = 0.5;

/// The masks that need no file.
#[derive(Clone, Copy)]
pub(in crate::app) enum NewMask {
    Text,
    Gradient,
    Radial,
    Height,
    Exposure,

    Painted,
    VertexColours,
}

impl App {
    pub(super) fn add_new_mask(&mut self, kind: NewMask) {
        let Some(sight) = self.sight(1.0) else { return };
        let deciding_where = |source| Mask::new(source, Controls::Where);
        let own = self.object().and_then(|object| self.scene().objects.get(object));
        let up = if own.map_or(self.scene().view.up, |object| object.traits.up) == Up::Z { Axis::Z } else { Axis::Y };
        let mask = match kind {
            NewMask::Text => Lettering::shape(FIRST_TEXT, "", USUAL_WEIGHT).map(Source::Text).map(deciding_where),
            NewMask::Gradient => {
                let [bottom, top] = upward(&sight);
                Ok(Mask::new(Source::Gradient([top, top.midpoint(bottom)], Spread::Linear), Controls::Size))
            }
            NewMask::Radial => {
                let [bottom, top] = upward(&sight);
                Ok(Mask::new(Source::Gradient([top.midpoint(bottom), top], Spread::Radial), Controls::When))
            }
            NewMask::Height => Ok(deciding_where(Source::Height(up))),
            NewMask::Exposure => Ok(Mask { invert: true, ..Mask::new(Source::Exposure(up), Controls::When) }),
            NewMask::Painted => {
                Ok(Mask { softness: BRUSH_SOFTNESS, invert: true, ..deciding_where(Source::Brush(Vec::new())) })
            }
            NewMask::VertexColours => Ok(deciding_where(Source::VertexColour(Channel::Red))),
        };
        self.add_mask(mask);
    }

    /// A picture or a text is projected from the view.
    fn add_mask(&mut self, mask: Result<Mask>) {
        let index = self.growth().masks.len();
        let too_many = || Error::invalid(format!("there can be at most {MOST_MASKS} masks"));
        let mut mask = match mask.and_then(|mask| (index < MOST_MASKS).then_some(mask).ok_or_else(too_many)) {
            Ok(mask) => mask,
            Err(error) => return self.report(Err(error)),
        };
        mask.plane = self.plane_in_view(&mask);
        mask.facing_only = mask.plane.is_some() && self.mesh().is_none_or(|mesh| !mesh.surface().is_sheet());
        self.growth_mut().masks.push(mask);
        self.tools.select(Some(Item::Mask(index)));
        self.panels.stage = Stage::Direct;
        self.timeline.playing = false;
    }

    /// Where a picture or a text goes if it is projected from the view.
    pub fn plane_in_view(&self, mask: &Mask) -> Option<Plane> {
        Some(plane_facing(&self.sight(1.0)?, mask.stencil()?.aspect()))
    }

    /// For the mask of this number, or a new one. A file that cannot be read changes nothing.
    pub(super) fn use_mask_picture(&mut self, path: PathBuf, index: Option<usize>) {
        let owner = self.edited();
        let mask = index.and_then(|index| self.document.scene.growth_of_mut(owner).masks.get_mut(index));
        let picture = Stencil::load(&path, mask.as_ref().is_some_and(|mask| mask.literal));
        match (mask, picture) {
            (Some(mask), Ok(picture)) => {
                if mask.fault().is_some() {
                    self.panels.notice = None;
                }
                mask.replace_picture(path, picture);
            }
            (_, picture) => self.add_mask(
                picture.map(|picture| Mask::new(Source::Picture { path, stencil: Ok(picture) }, Controls::Where)),
            ),
        }
    }

    pub(super) fn use_font(&mut self, index: usize, font: &str) {
        let Some(Mask { source: Source::Text(old), .. }) = self.growth_mut().masks.get_mut(index) else {
            return;
        };
        // The built-in font is light. A weight that the user has set stays.
        let usual = |font: &str| if font.is_empty() { USUAL_WEIGHT } else { 0.0 };
        match Lettering::shape(&old.text, font, if old.weight == usual(&old.font) { usual(font) } else { old.weight }) {
            Ok(new) => *old = new,
            Err(error) => self.report(Err(error)),
        }
    }
}
