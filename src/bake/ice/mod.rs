//! The layer of ice that the window shows, at one point of the surface, with a texel in the place of a pixel. Its numbers
//! are the shaders' own, from [`crate::scene::ice`], and `render/ice/against_bake.rs` holds the two together point by point.

mod blades;
mod chance;
mod coat;
mod deposited;
mod dew;
mod thaw;

use super::raster::Patch;
use super::texel::{Texel, byte};
use crate::frost::{Nearness, Veil};
use crate::scene::deposited::YIELDING_HEIGHT;
use crate::scene::ice::{EXTINCTION, FILM_COVER, SLOPE_LEAN};
use crate::scene::look::Look;
use crate::{Frost, Sides};
pub(crate) use blades::Plate;
use blades::{Blades, Nearby};
use chance::Lattice;
pub(super) use chance::{SMALL, ramp};
use deposited::Deposited;
use dew::Mist;
use glam::Vec3;

/// The finest detail that is kept, in texels.
const FOOTPRINT: f32 = 0.55;
/// In steps: the height of white in the height map, what a blade rises for each step in from its edge, and a droplet's height.
const TALLEST: f32 = 1.0;
const RELIEF: f32 = 0.6;
const DROPLET_HEIGHT: f32 = 0.15;
/// The most of a texel that the clear film counts for in the mask. It is under a half, so a mask cut there has the blades alone.
pub(crate) const FILM_MASK: f32 = 0.48;

pub(crate) struct Sampler<'a> {
    frost: &'a Frost,
    look: &'a Look,
    playhead: f32,
    nearness: Option<Nearness<'a>>,
    blades: Blades,
    pub veil: Veil,
    deposited: Option<Box<Deposited<'a>>>,
}

/// What is kept from one texel to the next.
#[derive(Default)]
pub(crate) struct Memory {
    guess: u32,
    nearby: Nearby,
    /// Of the ferns' fine and coarse grain, of large and small beads, and of hoar's grains and clumps.
    grain: [Lattice; 2],
    beads: [Lattice; 2],
    hoar: [Lattice; 2],
}

/// A point of the surface, in local coordinates.
pub(crate) struct Spot {
    pub point: Vec3,
    /// The one that the model is shaded by, and that of the face on the frost's side.
    pub normal: Vec3,
    pub outward: Vec3,
    /// The ways of U and V.
    pub tangents: [Vec3; 2],
    /// In steps: finer detail is replaced by its mean.
    pub footprint: f32,
}

impl<'a> Sampler<'a> {
    /// `frost` is what has grown of the `whole` by the playhead. Both have their deaths.
    pub fn new(frost: &'a Frost, whole: &Frost, look: &'a Look, playhead: f32) -> Self {
        let deaths: Vec<f32> = whole.vertices().map(|vertex| vertex.death()).collect();
        let blades = || Blades::new(whole, frost.vertex_count(), playhead, look.thickness);
        let (blades, veil) = rayon::join(blades, || whole.veil(&deaths));
        Self {
            frost,
            look,
            playhead,
            nearness: Nearness::new(frost),
            blades,
            veil,
            deposited: Deposited::new(frost, look).map(Box::new),
        }
    }

    /// In local units.
    pub fn tallest(&self) -> f32 {
        (TALLEST * self.frost.local_step()).max(self.deposited.as_deref().map_or(0.0, Deposited::tallest))
    }

    pub(super) fn sample(&self, patch: &Patch, weights: Vec3, memory: &mut Memory) -> Texel {
        let surface = self.frost.mesh().surface();
        let blend = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let front = surface.normals[patch.triangle as usize];
        let normal = blend(surface.file_normals(patch.triangle as usize)).normalize_or(front);
        let spot = Spot {
            point: blend(surface.corners(patch.triangle)),
            normal,
            outward: if self.frost.settings().sides == Sides::Back { -front } else { front },
            tangents: patch.tangents(normal),
            footprint: FOOTPRINT * patch.texel() / self.frost.local_step(),
        };
        let Some(deposited) = &self.deposited else { return self.texel_at(&spot, 0.0, memory) };
        let layer = deposited.layer_at(&spot);
        let ferns = self.texel_at(&spot, layer.yielding, memory);
        deposited.lay_over(ferns, &layer, &spot, self.tallest(), &mut memory.hoar)
    }

    pub fn plate_at(&self, spot: &Spot, memory: &mut Memory) -> Plate {
        self.blades.plate_at(spot.point / self.frost.local_step(), spot.outward, spot.footprint, &mut memory.nearby)
    }

    /// Of the ferns alone, which give way to hoar by `yielding`.
    pub fn texel_at(&self, spot: &Spot, yielding: f32, memory: &mut Memory) -> Texel {
        let Some(nearness) = &self.nearness else { return Texel::BARE };
        let mut plate = self.plate_at(spot, memory);
        plate.height -= YIELDING_HEIGHT * yielding;
        let [arrival, death] = plate.life.unwrap_or_else(|| {
            let nearest = nearness.nearest(spot.point, spot.outward, memory.guess);
            memory.guess = nearest.node;
            [nearness.arrival_among_layers(spot.point, nearest), self.frost.vertex(nearest.node as usize).death()]
        });
        let cell = self.veil.at(spot.point) * Vec3::new(1.0, 1.0 - yielding, 1.0);
        let strata = self.strata_at(spot, &plate, cell, memory);
        let coat = strata.coat(spot, &plate);
        // Mixers give dew one whiteness, so dew that is clearer is baked as less of it.
        let mist = |dew: f32| Mist::new(dew * self.look.whiteness.min(1.0), &strata.coarse, spot.footprint).cover;
        let frozen = strata.blade + FILM_MASK / FILM_COVER * strata.film * (1.0 - strata.blade);
        let [along_u, along_v] = spot.tangents;
        let in_bead = |out: Vec3| [0.5 + 0.5 * out.dot(along_u), 0.5 + 0.5 * out.dot(along_v), out.length()].map(byte);
        let height = RELIEF * strata.ridge * strata.blade + DROPLET_HEIGHT * strata.mist.droplet;
        Texel {
            arrival,
            death: (death * 65_535.0).round() as u16,
            height: (height * (self.frost.local_step() / self.tallest()) * 65_535.0) as u16,
            mask: byte(frozen.max(coat.water)),
            haze: byte(mist(strata.dew)),
            tilt: Texel::tilt_of(SLOPE_LEAN * coat.cover * coat.slope, spot.tangents),
            thickness: byte(1.0 - (-EXTINCTION * strata.depth(&coat, self.look.whiteness)).exp()),
            veil: [cell.x, mist(strata.first_dew), strata.thaw.usual_death].map(byte),
            bead: strata.bead.in_full.map_or(Texel::BARE.bead, in_bead),
        }
    }
}
