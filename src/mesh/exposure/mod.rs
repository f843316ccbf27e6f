//! How open each place of a surface is to the air, the sky and the wind, found by rays from probes.
//!
//! Probes are spread evenly by area, so nothing here depends on how the surface is cut into triangles. Saved frost does
//! depend on every number in this folder. Lengths are in local units.

mod lattice;
mod probe;
#[cfg(test)]
mod tests;

use super::{NO_NEIGHBOUR, Surface};
use crate::{Progress, Result};
use glam::Vec3;
pub(crate) use lattice::{LATTICE, Lattice};
pub(crate) use probe::Probe;
use rayon::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

/// As many as the lattice can number.
pub(crate) const MOST_PROBES: usize = 120_000;
/// A patch is a sheet, such as a leaf, if the square of its border's length is this many times its area. A disc's is 4π.
const SHEET_BORDER: f32 = 8.0;
/// In spacings of the probes: the narrowest rim that they can follow.
const NARROWEST_RIM: f32 = 1.2;
/// A mesh keeps those of its ferns, of its deposits, and of masks along each axis.
const MOST_KEPT: usize = 5;

/// What an exposure is asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survey {
    pub probes: usize,
    /// The height at which the air is felt. A rim is about as wide.
    pub reach: f32,
    pub up: Vec3,
    /// Whether the backs of all faces are probed, and not only those of sheets.
    pub has_backs: bool,
}

#[derive(Debug)]
pub(crate) struct Exposure {
    survey: Survey,
    pub probes: Vec<Probe>,
    pub lattice: Lattice,
    patches: Patches,
}

/// The latest exposures of a surface, so that a moved slider casts no ray.
#[derive(Default)]
pub(super) struct Kept(Mutex<Vec<Arc<Exposure>>>);

/// By patch.
#[derive(Debug)]
struct Patches {
    is_closed: Vec<bool>,
    is_sheet: Vec<bool>,
}

impl Patches {
    fn of(surface: &Surface) -> Self {
        let mut borders = vec![0.0; surface.patch_count];
        let mut areas = vec![0.0; surface.patch_count];
        for (triangle, neighbours) in (0..).zip(&surface.neighbours) {
            let (patch, corners) = (surface.patches[triangle as usize] as usize, surface.corners(triangle));
            areas[patch] += surface.area_of(triangle);
            for edge in (0..3).filter(|&edge| neighbours[edge] == NO_NEIGHBOUR) {
                borders[patch] += corners[edge].distance(corners[(edge + 1) % 3]);
            }
        }
        Self {
            is_closed: borders.iter().map(|&border| border == 0.0).collect(),
            is_sheet: borders.iter().zip(areas).map(|(border, area)| border * border > SHEET_BORDER * area).collect(),
        }
    }

    fn is_closed_at(&self, surface: &Surface, triangle: u32) -> bool {
        self.is_closed[surface.patches[triangle as usize] as usize]
    }
}

impl Survey {
    /// The reach goes by half octaves of the model's size, so that most changes of it need no new rays.
    fn rounded(self, surface: &Surface) -> Self {
        let size = surface.bounds().size().max_element();
        let reach = self.reach.max(NARROWEST_RIM * (surface.area() / self.probes as f32).sqrt());
        Self { reach: size * libm::exp2f((2.0 * libm::log2f(reach / size)).round() / 2.0), ..self }
    }

    fn is(&self, other: &Self) -> bool {
        (self.probes, self.reach, self.up, self.has_backs) == (other.probes, other.reach, other.up, other.has_backs)
    }
}

impl Surface {
    pub fn exposure(&self, survey: Survey, progress: &Progress) -> Result<Arc<Exposure>> {
        let survey = survey.rounded(self);
        let kept = || self.exposures.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().iter().find(|known| known.survey.is(&survey)).cloned();
        let exposure = match known {
            Some(known) => known,
            None => Arc::new(Exposure::new(self, survey, progress)?),
        };
        let mut kept = kept();
        kept.retain(|other| !other.survey.is(&survey));
        kept.insert(0, Arc::clone(&exposure));
        kept.truncate(MOST_KEPT);
        Ok(exposure)
    }

    /// The normal that a point is shaded by, on one side of its triangle.
    pub fn facing(&self, triangle: u32, point: Vec3, is_front: bool) -> Vec3 {
        let ([a, b, c], weights) = (self.file_normals(triangle as usize), self.weights(triangle, point));
        let front = (a * weights.x + b * weights.y + c * weights.z).normalize_or(self.normals[triangle as usize]);
        if is_front { front } else { -front }
    }
}

impl Exposure {
    fn new(surface: &Surface, survey: Survey, progress: &Progress) -> Result<Self> {
        let patches = Patches::of(surface);
        let sides =
            |triangle: usize| 1 + u8::from(survey.has_backs || patches.is_sheet[surface.patches[triangle] as usize]);
        let mut areas = Vec::with_capacity(surface.triangles.len());
        let mut area = 0.0;
        for triangle in 0..surface.triangles.len() {
            area += f64::from(surface.area_of(triangle as u32)) * f64::from(sides(triangle));
            areas.push(area);
        }
        surface.corner_normals();
        surface.stencils();
        let probe = |index: usize| {
            progress.check()?;
            let share = (index as f64 + 0.5) / survey.probes as f64;
            let triangle = areas.partition_point(|&before| before < share * area).min(areas.len() - 1);
            let sides = usize::from(sides(triangle));
            let place = probe::spread(surface.corners(triangle as u32), index / sides);
            Ok(Probe::cast(surface, &patches, &survey, (triangle as u32, index.is_multiple_of(sides)), place, index))
        };
        let probes: Vec<Probe> = (0..survey.probes).into_par_iter().map(probe).collect::<Result<_>>()?;
        let lattice = Lattice::new(&probes, (area / survey.probes as f64).sqrt() as f32);
        Ok(Self { survey, probes, lattice, patches })
    }

    /// The side of the square that each probe stands for.
    pub fn spacing(&self) -> f32 {
        self.lattice.spacing
    }

    pub fn reach(&self) -> f32 {
        self.survey.reach
    }

    /// Whether a side of a triangle can have probes.
    pub fn is_probed(&self, surface: &Surface, triangle: u32, is_front: bool) -> bool {
        is_front || self.survey.has_backs || self.patches.is_sheet[surface.patches[triangle as usize] as usize]
    }

    /// Whether a triangle is part of the wall of a solid, so that what sees its back is inside the model.
    pub fn is_closed_at(&self, surface: &Surface, triangle: u32) -> bool {
        self.patches.is_closed_at(surface, triangle)
    }
}
