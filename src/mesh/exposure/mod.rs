//! How open each place of a surface is to the air, the sky and the wind, found by rays from probes.
//!
//! Probes are spread evenly by area, so nothing here depends on how the surface is cut into triangles. Saved frost does
//! depend on every number in this folder. Lengths are in local units.

mod lattice;
mod obstacles;
mod probe;
#[cfg(test)]
mod tests;

use super::{Instances, Surface};
use crate::{Progress, Result};
use glam::Vec3;
pub(crate) use lattice::{LATTICE, Lattice};
pub(crate) use obstacles::Obstacles;
pub(crate) use probe::Probe;
use rayon::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

/// As many as the lattice can number.
pub(crate) const MOST_PROBES: usize = 120_000;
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
    /// The fingerprint of the neighbours that it was found among.
    shelter: u64,
}

/// The latest exposures of a surface, so that a moved slider casts no ray.
#[derive(Default)]
pub(super) struct Kept(Mutex<Vec<Arc<Exposure>>>);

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
    /// With nothing else about.
    pub fn exposure(&self, survey: Survey, progress: &Progress) -> Result<Arc<Exposure>> {
        self.exposure_among(&Instances::default(), survey, progress)
    }

    /// `neighbours` are in its local coordinates.
    pub fn exposure_among(&self, neighbours: &Instances, survey: Survey, progress: &Progress) -> Result<Arc<Exposure>> {
        let (survey, shelter) = (survey.rounded(self), neighbours.fingerprint());
        let is_wanted = |exposure: &Exposure| exposure.survey.is(&survey) && exposure.shelter == shelter;
        let kept = || self.exposures.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().iter().find(|known| is_wanted(known)).cloned();
        let exposure = match known {
            Some(known) => known,
            None => Arc::new(Exposure::new(Obstacles { surface: self, neighbours }, survey, progress)?),
        };
        let mut kept = kept();
        kept.retain(|other| !is_wanted(other));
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
    fn new(obstacles: Obstacles, survey: Survey, progress: &Progress) -> Result<Self> {
        let surface = obstacles.surface;
        let sides = |triangle: usize| 1 + u8::from(survey.has_backs || surface.is_sheet_at(triangle as u32));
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
            Ok(Probe::cast(obstacles, &survey, (triangle as u32, index.is_multiple_of(sides)), place, index))
        };
        let probes: Vec<Probe> = (0..survey.probes).into_par_iter().map(probe).collect::<Result<_>>()?;
        let lattice = Lattice::new(&probes, (area / survey.probes as f64).sqrt() as f32);
        Ok(Self { survey, probes, lattice, shelter: obstacles.neighbours.fingerprint() })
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
        is_front || self.survey.has_backs || surface.is_sheet_at(triangle)
    }
}
