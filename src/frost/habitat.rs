//! Where ferns thrive, and how large they grow there: by the sky that a place sees, and by what it is made of.

use super::{Face, Settings, Sides};
use crate::base::noise::noise;
use crate::mesh::exposure::{Exposure, Probe, Survey};
use crate::mesh::host::Slot;
use crate::mesh::{Mesh, Surface};
use crate::{Progress, Result};
use glam::{FloatExt, Vec3};
use std::sync::Arc;

/// Ferns are far larger than a rim, so they need few.
const PROBES: usize = 8000;
/// The shares of the sky over which they come to thrive.
const SKIES: [f32; 2] = [0.12, 0.5];
/// On what is rough they need a broad face. It is felt for over this share of a frond, or of the model at most. Then the air
/// over which a place is too narrow, and the vigour that it keeps.
const BREADTH: f32 = 0.045;
const NARROW: [f32; 2] = [1.2, 1.45];
const NARROW_VIGOUR: f32 = 0.15;
/// The size of a frond on a rough surface, beside one on glass.
const ROUGH_SIZE: f32 = 0.45;
/// A metal that is less rough than this is polished.
const POLISHED: f32 = 0.35;
/// In steps: a frond that is shorter than this no longer looks like one. The area that a segment takes, in square steps.
const SHORTEST_FROND: f32 = 60.0;
const SEGMENT_AREA: f32 = 1.4;
/// Where `segments` cannot pay for such fronds everywhere, they keep to patches. These take at least this share of the model.
const LEAST_SHARE: f32 = 0.07;
/// In fronds: the width of a patch. Then what glass and vigour add to the noise that chooses them, and the width of their
/// edge in it.
const PATCH: f32 = 3.0;
const GLASS_FAVOUR: f32 = 0.5;
const VIGOUR_FAVOUR: f32 = 0.5;
const PATCH_EDGE: f32 = 0.1;

#[derive(Debug)]
pub(in crate::frost) struct Habitat {
    exposure: Arc<Exposure>,
    /// By probe, from 0 to 1: the vigour, and the share of it that was taken for want of segments.
    vigours: Vec<f32>,
    unpaid: Vec<f32>,
    /// By material.
    sizes: Vec<f32>,
}

/// By material: whether it is glass or polished metal. A flat sheet with no look of its own is a pane.
pub(super) fn smooth_materials(surface: &Surface) -> Vec<bool> {
    let is_pane = surface.is_sheet() && !surface.has_look();
    let mut smooth = Vec::new();
    for material in &surface.host.materials {
        let is_polished =
            material.metallic > 0.5 && material.roughness < POLISHED && material.maps[Slot::Finish as usize].is_none();
        smooth.push(is_pane || is_polished || material.is_seen_through());
    }
    smooth.push(is_pane);
    smooth
}

/// From 0 to 1 as a value goes over a range.
pub(super) fn ramp([low, high]: [f32; 2], value: f32) -> f32 {
    f32::inverse_lerp(low, high, value).clamp(0.0, 1.0)
}

impl Habitat {
    /// `None` if ferns do not follow exposure.
    pub fn new(mesh: &Mesh, settings: &Settings, progress: &Progress) -> Result<Option<Self>> {
        let surface = mesh.surface();
        if !settings.ferns || settings.fern_exposure == 0.0 || surface.is_tile {
            return Ok(None);
        }
        let frond = settings.fern_mm * settings.true_size(mesh).mm;
        let reach = BREADTH * frond.min(surface.bounds().size().max_element());
        let survey = Survey { probes: PROBES, reach, up: settings.up(), has_backs: settings.sides != Sides::Front };
        let exposure = surface.exposure(survey, progress)?;
        let is_smooth = smooth_materials(surface);
        let is_on_glass = |probe: &Probe| is_smooth[surface.material_of(probe.triangle)];
        let mut vigours = Vec::with_capacity(PROBES);
        for probe in &exposure.probes {
            let mut vigour = ramp(SKIES, probe.sky) * 1.0.lerp(NARROW_VIGOUR, ramp(NARROW, probe.air));
            if is_on_glass(probe) {
                // Glass cools by itself, whichever way it faces.
                vigour = ramp(SKIES, probe.escape);
            }
            vigours.push(1.0.lerp(vigour, settings.fern_exposure));
        }
        let mut unpaid = vec![0.0; vigours.len()];
        let step = frond / SHORTEST_FROND;
        let share = (SEGMENT_AREA * step * step * settings.segments as f32 / surface.area()).max(LEAST_SHARE);
        if frond > 0.0 && share < 1.0 {
            let width = (PATCH * frond).max(PATCH * exposure.spacing());
            let favour = |(probe, vigour): (&Probe, &f32)| {
                noise(probe.position / width, !settings.seed)
                    + GLASS_FAVOUR * f32::from(is_on_glass(probe))
                    + VIGOUR_FAVOUR * vigour
            };
            let favours: Vec<f32> = exposure.probes.iter().zip(&vigours).map(favour).collect();
            let least =
                *favours.clone().select_nth_unstable_by(((1.0 - share) * PROBES as f32) as usize, f32::total_cmp).1;
            // Glass has little hoar to stand in for its ferns, so it keeps them all.
            for (index, favour) in
                favours.into_iter().enumerate().filter(|&(index, _)| !is_on_glass(&exposure.probes[index]))
            {
                let taken = settings.fern_exposure * (1.0 - ramp([least - PATCH_EDGE, least], favour));
                vigours[index] *= 1.0 - taken;
                // Even within a patch, coarse ferns lack their twigs.
                unpaid[index] = taken.max(settings.fern_exposure * (1.0 - share));
            }
        }
        let sizes = is_smooth
            .iter()
            .map(|&is_smooth| if is_smooth { 1.0 } else { 1.0.lerp(ROUGH_SIZE, settings.fern_exposure) });
        Ok(Some(Self { exposure, vigours, unpaid, sizes: sizes.collect() }))
    }

    /// From 0 where no fern starts, to 1.
    pub fn vigour(&self, surface: &Surface, point: Vec3, face: Face) -> f32 {
        self.blend(&self.vigours, surface, point, face)
    }

    /// The share of the ferns of a place that are not grown, for want of segments.
    pub fn unpaid(&self, surface: &Surface, point: Vec3, face: Face) -> f32 {
        self.blend(&self.unpaid, surface, point, face)
    }

    fn blend(&self, by_probe: &[f32], surface: &Surface, point: Vec3, face: Face) -> f32 {
        let mut sum = 0.0;
        let normal = surface.facing(face.triangle(), point, face.is_front());
        self.exposure.lattice.blend(point, normal, |probe, weight| sum += weight * by_probe[probe]);
        sum
    }

    /// What the size of a frond is multiplied by.
    pub fn size(&self, surface: &Surface, face: Face) -> f32 {
        self.sizes[surface.material_of(face.triangle())]
    }
}
