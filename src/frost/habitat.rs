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
/// The size of a frond on a rough surface, beside one on glass.
const ROUGH_SIZE: f32 = 0.45;
/// A metal that is less rough than this is polished.
const POLISHED: f32 = 0.35;
/// In steps: a frond that is shorter than this no longer looks like one. The area that a segment takes, in square steps.
const SHORTEST_FROND: f32 = 60.0;
const SEGMENT_AREA: f32 = 1.4;
/// Where `segments` cannot pay for such fronds everywhere, they keep to patches. These take at least this share of the model.
const LEAST_SHARE: f32 = 0.15;
/// In fronds: the width of a patch. Then what glass adds to the noise that chooses them, and the width of their edge in it.
const PATCH: f32 = 3.0;
const GLASS_FAVOUR: f32 = 0.5;
const PATCH_EDGE: f32 = 0.08;

#[derive(Debug)]
pub(in crate::frost) struct Habitat {
    exposure: Arc<Exposure>,
    /// By probe, from 0 to 1.
    vigours: Vec<f32>,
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

impl Habitat {
    /// `None` if ferns do not follow exposure.
    pub fn new(mesh: &Mesh, settings: &Settings, progress: &Progress) -> Result<Option<Self>> {
        let surface = mesh.surface();
        if !settings.ferns || settings.fern_exposure == 0.0 || surface.is_tile {
            return Ok(None);
        }
        let survey =
            Survey { probes: PROBES, reach: 0.0, up: settings.up(), has_backs: settings.sides != Sides::Front };
        let exposure = surface.exposure(survey, progress)?;
        let is_smooth = smooth_materials(surface);
        let is_on_glass = |probe: &Probe| is_smooth[surface.material_of(probe.triangle)];
        let mut vigours = Vec::with_capacity(PROBES);
        for probe in &exposure.probes {
            // Glass cools by itself, whichever way it faces.
            let sky = if is_on_glass(probe) { probe.escape } else { probe.sky };
            vigours.push(1.0.lerp(f32::inverse_lerp(SKIES[0], SKIES[1], sky).clamp(0.0, 1.0), settings.fern_exposure));
        }
        let frond = settings.fern_mm * settings.true_size(mesh).mm;
        let step = frond / SHORTEST_FROND;
        let share = (SEGMENT_AREA * step * step * settings.segments as f32 / surface.area()).max(LEAST_SHARE);
        if frond > 0.0 && share < 1.0 {
            let width = (PATCH * frond).max(PATCH * exposure.spacing());
            let favour = |probe: &Probe| {
                noise(probe.position / width, !settings.seed) + GLASS_FAVOUR * f32::from(is_on_glass(probe))
            };
            let favours: Vec<f32> = exposure.probes.iter().map(favour).collect();
            let least =
                *favours.clone().select_nth_unstable_by(((1.0 - share) * PROBES as f32) as usize, f32::total_cmp).1;
            for (vigour, favour) in vigours.iter_mut().zip(favours) {
                *vigour *= 1.0.lerp(((favour - least) / PATCH_EDGE + 1.0).clamp(0.0, 1.0), settings.fern_exposure);
            }
        }
        let sizes = is_smooth
            .iter()
            .map(|&is_smooth| if is_smooth { 1.0 } else { 1.0.lerp(ROUGH_SIZE, settings.fern_exposure) });
        Ok(Some(Self { exposure, vigours, sizes: sizes.collect() }))
    }

    /// From 0 where no fern starts, to 1.
    pub fn vigour(&self, surface: &Surface, point: Vec3, face: Face) -> f32 {
        let mut vigour = 0.0;
        let normal = surface.facing(face.triangle(), point, face.is_front());
        self.exposure.lattice.blend(point, normal, |probe, weight| vigour += weight * self.vigours[probe]);
        vigour
    }

    /// What the size of a frond is multiplied by.
    pub fn size(&self, surface: &Surface, face: Face) -> f32 {
        self.sizes[surface.material_of(face.triangle())]
    }
}
