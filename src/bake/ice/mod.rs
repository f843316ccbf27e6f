//! The layer of ice that the window shows, at one point of the surface. It follows `coat_at` in `shade.wgsl`, with a texel
//! in the place of a pixel, and a test holds the two together.
//!
//! Lengths are in steps.

mod blades;
mod chance;

use super::raster::Patch;
use super::texel::{Texel, byte};
use crate::frost::{Nearness, Veil};
use crate::scene::look::Look;
use crate::{Frost, Sides};
use blades::{Blades, Nearby};
pub(super) use chance::smoothstep;
use chance::{Grain, climate, grain_at, resolved, swell};
use glam::{FloatExt, Vec3, Vec3Swizzles};

/// The finest detail that is kept, in texels.
const FOOTPRINT: f32 = 0.55;
const FINE_GRAIN: f32 = 0.3;
const COARSE_GRAIN: f32 = 0.72;
/// The spacing of the large and the small beads of melt water, in model radii, and the largest radius of one, as a share of that.
const BEAD_SPACINGS: [f32; 2] = [0.042, 0.017];
const BEAD_RADIUS: f32 = 0.46;
const BEAD_STEEPNESS: f32 = 1.15;
/// The height of white in the height map, and what a blade rises for each step in from its edge.
const TALLEST: f32 = 1.0;
const RELIEF: f32 = 0.6;
/// The most of a texel that the clear film between close blades counts for.
const FILM: f32 = 0.48;
/// The share of the light that dew scatters. The reveal shaders have the same number.
pub(super) const DEW_WHITENESS: f32 = 0.3;

pub(super) struct Sampler<'a> {
    frost: &'a Frost,
    look: &'a Look,
    playhead: f32,
    nearness: Option<Nearness<'a>>,
    blades: Blades,
    veil: Veil,
}

/// What is kept from one texel to the next.
#[derive(Default)]
pub(super) struct Memory {
    guess: u32,
    nearby: Nearby,
}

/// Beads of frozen dew, which in a coarse map fade into a mist.
struct Mist {
    cover: f32,
    /// The share of that which is a bead.
    beads: f32,
    slope: Vec3,
}

fn mist(dew: f32, coarse: &Grain, normal: Vec3, footprint: f32) -> Mist {
    let seen = resolved(COARSE_GRAIN, footprint);
    let from_bead = coarse.offset.reject_from_normalized(normal);
    let radius = 0.5 * dew.sqrt() * (1.0 + 0.9 * coarse.lots.w);
    let rim = 0.04 + 0.5 * footprint / COARSE_GRAIN;
    let beads = smoothstep(-rim, rim, radius - from_bead.length()) * smoothstep(0.0, 0.1, dew);
    Mist {
        cover: (1.0 - (-0.9 * dew).exp()).lerp(beads.max(0.2 * dew.min(1.0)), seen),
        beads: beads * seen,
        slope: from_bead / radius.max(0.1) * 0.8 * beads * seen,
    }
}

impl<'a> Sampler<'a> {
    /// The frost has its deaths.
    pub fn new(frost: &'a Frost, look: &'a Look, playhead: f32) -> Self {
        let deaths: Vec<f32> = frost.vertices().map(|vertex| vertex.death()).collect();
        let (blades, veil) = rayon::join(|| Blades::new(frost, look.thickness), || frost.veil(&deaths));
        Self { frost, look, playhead, nearness: Nearness::new(frost), blades, veil }
    }

    /// In local units.
    pub fn tallest(&self) -> f32 {
        TALLEST * self.frost.local_step()
    }

    /// How thick the veil is where no frost is near. `cell` is the veil's.
    fn dew_at(&self, point: Vec3, cell: Vec3) -> f32 {
        if cell.y == 0.0 || self.look.haze == 0.0 {
            return 0.0;
        }
        let surface = self.frost.mesh().surface();
        let place = surface.noise_place(point) / surface.radius;
        let patches = swell(place * 13.0 + 3.0) + 0.5 * swell(place.zxy() * 41.0);
        let formed = smoothstep(0.0, 0.22, self.playhead * (1.0 + 0.12 * patches) - cell.x);
        let thick = smoothstep(0.05, 1.1, cell.y + 0.22 * patches * cell.y);
        self.look.haze * formed * thick * (0.62 + 0.36 * climate(place) + 0.17 * patches).max(0.1)
    }

    /// From the middle of the bead of melt water that is or would be here, in its full radius.
    fn bead_at(&self, point: Vec3, normal: Vec3, had_frost: f32) -> Option<Vec3> {
        let surface = self.frost.mesh().surface();
        BEAD_SPACINGS.into_iter().zip([0.0, 0.5]).find_map(|(spacing, shift)| {
            let spacing = spacing * surface.radius;
            let grain = grain_at((point + shift) / spacing);
            let ball = BEAD_RADIUS * (0.8 + 0.4 * grain.lots.w) * had_frost.sqrt();
            let radius = (ball * ball - grain.offset.dot(normal).powi(2)).max(0.0).sqrt();
            let out = grain.offset.reject_from_normalized(normal);
            let is_cut = surface.is_tile && (point - out * spacing).abs().max_element() + radius * spacing > 0.5;
            (out.length() < radius && !is_cut).then(|| out / radius)
        })
    }

    pub fn sample(&self, patch: &Patch, weights: Vec3, memory: &mut Memory) -> Texel {
        let Some(nearness) = &self.nearness else { return Texel::BARE };
        let Self { frost, look, .. } = self;
        let surface = frost.mesh().surface();
        let blend = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let point = blend(surface.corners(patch.triangle));
        let front =
            blend(surface.file_normals(patch.triangle as usize)).normalize_or(surface.normals[patch.triangle as usize]);
        let normal =
            surface.normals[patch.triangle as usize] * if frost.settings().sides == Sides::Back { -1.0 } else { 1.0 };
        let in_steps = point / frost.local_step();
        let footprint = FOOTPRINT * patch.texel() / frost.local_step();
        let plate = self.blades.plate_at(in_steps, normal, footprint, &mut memory.nearby);
        let cell = self.veil.at(point);
        let usual_death = cell.z.clamp(0.05, 0.9);
        let wet = smoothstep((usual_death - 0.38).max(0.0), usual_death - 0.04, frost.melt());
        let [arrival, death] = plate.life.unwrap_or_else(|| {
            let nearest = nearness.nearest(point, normal, memory.guess);
            memory.guess = nearest.node;
            [nearness.arrival(nearest), frost.vertex(nearest.node as usize).death()]
        });

        // The blades, with ragged edges. In a coarse map they fade into the cover that so dense a frost has.
        let [fine_seen, coarse_seen] = [FINE_GRAIN, COARSE_GRAIN].map(|size| resolved(size, footprint) * (1.0 - wet));
        let blades_seen = resolved(1.3, footprint);
        let fine = if fine_seen > 0.0 { grain_at(in_steps / FINE_GRAIN) } else { Grain::default() };
        let coarse = grain_at(in_steps / COARSE_GRAIN);
        let height = plate.height + 0.2 * (fine.lots.w * fine_seen + coarse.lots.w * coarse_seen);
        let edge = 0.03 + 0.35 * footprint;
        let blade =
            (1.0 - (-1.7 * look.thickness * plate.density).exp()).lerp(smoothstep(-edge, edge, height), blades_seen);
        let ridge = 0.3.lerp(height.max(0.0), blades_seen);
        let grain = 0.62 * fine.lots.truncate() * fine_seen + 0.42 * coarse.lots.truncate() * coarse_seen;
        let depth = (0.75 * ridge + 0.42 * plate.density.min(1.2) + 0.08) * plate.body.max(0.55 * (1.0 - blades_seen));
        let mut cover = blade + FILM * smoothstep(0.3, 0.7, plate.density) * (1.0 - blade);
        let milk = |depth: f32| 1.0 - (-1.15 * look.whiteness * depth * (1.0 - 0.85 * wet)).exp();
        let mut thickness = milk(0.03).lerp(milk(depth), blade / cover.max(1e-4));

        // Growing frost draws the damp from beside it, which leaves a bare moat.
        let unmelted = 1.0 - smoothstep((usual_death - 0.45).max(0.0), 0.8 * usual_death, frost.melt());
        let dew = self.dew_at(point, cell) * unmelted * look.whiteness.min(1.0);
        let haze = mist(dew * (1.0 - smoothstep(0.0, 0.3, plate.density)), &coarse, normal, footprint);
        let mut slope = (haze.slope + 0.5 * grain * haze.cover.max(cover)).lerp(plate.slope + grain, blade);

        let tangents = patch.tangents(front);
        let bead = self.bead_at(point, normal, smoothstep(0.25, 0.9, cell.y));
        let dried = ((frost.melt() - usual_death) / (1.0 - usual_death)).max(0.0);
        let size = (smoothstep((usual_death - 0.16).max(0.0), usual_death + 0.03, frost.melt())
            * (2.0 - 2.0 * dried).min(1.0))
        .sqrt();
        if let Some(out) = bead.filter(|out| out.length() < size) {
            let water = 1.0 - blade * (1.0 - wet);
            slope = slope.lerp(out / size * BEAD_STEEPNESS, water);
            thickness *= 1.0 - water;
            cover = 1.0;
        }
        let in_bead =
            |out: Vec3| [0.5 + 0.5 * out.dot(tangents[0]), 0.5 + 0.5 * out.dot(tangents[1]), out.length()].map(byte);
        Texel {
            arrival,
            death: (death * 65_535.0).round() as u16,
            height: ((RELIEF * ridge * blade + 0.15 * haze.beads) / TALLEST * 65_535.0) as u16,
            mask: byte(cover),
            haze: byte(haze.cover),
            tilt: Texel::tilt_of(0.9 * slope, tangents),
            thickness: byte(thickness),
            veil: [cell.x, mist(dew, &coarse, normal, footprint).cover, usual_death].map(byte),
            bead: bead.map_or(Texel::BARE.bead, in_bead),
        }
    }
}
