//! The layer of ice that the window shows, with a texel in the place of a pixel, worked out for eight at once. Its numbers
//! are the shaders' own, from [`crate::scene::ice`], and `render/ice/against_bake.rs` holds the two together point by point.

mod blades;
mod chance;
mod coat;
mod deposited;
mod dew;
mod plate;
mod thaw;

use super::raster::{Patch, Place};
use super::texel::{Texel, bytes, whole};
use crate::base::lanes::{LANES, Vec3x8, opacity};
use crate::base::simd::{F32x8, Vector};
use crate::frost::{Nearness, Shortlist, Veil};
use crate::geometry::Aabb;
use crate::scene::deposited::YIELDING_HEIGHT;
use crate::scene::ice::{EXTINCTION, FILM_COVER, SLOPE_LEAN};
use crate::scene::look::Look;
use crate::{Frost, Sides};
use blades::Blades;
pub(super) use chance::{SMALL, ramps};
use deposited::Deposited;
use dew::Mist;
use fearless_simd::prelude::*;
use glam::Vec3;
use plate::Nearby;
pub(crate) use plate::Plate;

/// Texels share one search for frost, in squares of this side. Those in a wider ball than so many steps are parted.
pub(super) const SQUARE: usize = 8;
const WIDEST_BALL: f32 = 4.0;
/// What a ball is grown by for rounding: a share of it, and local units.
const BALL_SLACK: [f32; 2] = [1.01, 4.0 * f32::EPSILON];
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

/// What is known of the ball that the texels in hand are in.
#[derive(Default)]
pub(crate) struct Memory {
    center: Vec3,
    radius: f32,
    nearby: Nearby,
    /// It is made only if a texel has no blade near.
    shortlist: Shortlist,
    has_shortlist: bool,
    guess: u32,
}

/// Eight points of one triangle, in local coordinates.
pub(crate) struct Spots {
    pub point: Vec3x8,
    /// The one that the model is shaded by, and that of the face on the frost's side.
    pub normal: Vec3x8,
    pub outward: Vec3,
    /// The ways of U and V.
    pub tangents: [Vec3x8; 2],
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

    /// Gives a texel for each of some places that lie close together.
    pub(super) fn sample(&self, patch: &Patch, places: &[Place], texels: &mut [Texel], memory: &mut Memory) {
        let (surface, step) = (self.frost.mesh().surface(), self.frost.local_step());
        let corners @ [a, b, c] = surface.corners(patch.triangle);
        let bounds = Aabb::of(places.iter().map(|Place { weights, .. }| a * weights.x + b * weights.y + c * weights.z));
        let radius = bounds.size().length() / 2.0;
        if radius > WIDEST_BALL * step {
            let (first, second) = texels.split_at_mut(places.len() / 2);
            self.sample(patch, &places[..first.len()], first, memory);
            return self.sample(patch, &places[first.len()..], second, memory);
        }
        let front = surface.normals[patch.triangle as usize];
        let outward = if self.frost.settings().sides == Sides::Back { -front } else { front };
        let (normals, footprint) = (surface.file_normals(patch.triangle as usize), FOOTPRINT * patch.texel() / step);
        self.enter(bounds.center(), radius, outward, footprint, memory);
        for (places, texels) in places.chunks(LANES).zip(texels.chunks_mut(LANES)) {
            let weights = Place::weights_of(places);
            let normal = weights.blend(normals).normalize_or(front);
            let spots = Spots {
                point: weights.blend(corners),
                normal,
                outward,
                tangents: patch.all_tangents(normal),
                footprint,
            };
            texels.copy_from_slice(&self.with_deposits(&spots, memory)[..places.len()]);
        }
    }

    /// Finds the frost about a ball, which the next spots must be in.
    pub fn enter(&self, center: Vec3, radius: f32, outward: Vec3, footprint: f32, memory: &mut Memory) {
        let (step, radius) = (self.frost.local_step(), radius * BALL_SLACK[0] + BALL_SLACK[1]);
        (memory.center, memory.radius, memory.has_shortlist) = (center, radius, false);
        memory.nearby.gather(&self.blades, center / step, radius / step, outward, footprint);
    }

    fn with_deposits(&self, spots: &Spots, memory: &mut Memory) -> [Texel; LANES] {
        let Some(deposited) = &self.deposited else { return self.texels_at(spots, F32x8::of(0.0), memory) };
        let layers = deposited.layers_at(spots);
        let ferns = self.texels_at(spots, F32x8::of(layers.each_ref().map(|layer| layer.yielding)), memory);
        deposited.lay_over(ferns, &layers, spots, self.tallest())
    }

    pub fn plate_at(&self, spots: &Spots, memory: &Memory) -> Plate {
        memory.nearby.plate_at(&self.blades, spots.point / self.frost.local_step(), spots.footprint)
    }

    /// The arrival and the death at a point that no blade is near.
    fn life_between(&self, nearness: &Nearness, point: Vec3, outward: Vec3, memory: &mut Memory) -> (f32, f32) {
        if !std::mem::replace(&mut memory.has_shortlist, true) {
            nearness.shortlist(memory.center, memory.radius, outward, memory.guess, &mut memory.shortlist);
        }
        let nearest = nearness.nearest_in(&memory.shortlist, point, outward, memory.guess);
        memory.guess = nearest.node;
        let arrival = nearness.arrival_among_layers(&memory.shortlist, point, nearest);
        (arrival, self.frost.vertex(nearest.node as usize).death())
    }

    /// Of the ferns alone, which give way to hoar by `yielding`.
    pub fn texels_at(&self, spots: &Spots, yielding: F32x8, memory: &mut Memory) -> [Texel; LANES] {
        let Some(nearness) = &self.nearness else { return [Texel::BARE; LANES] };
        let mut plate = self.plate_at(spots, memory);
        plate.height -= YIELDING_HEIGHT * yielding;
        for lane in 0..LANES {
            if plate.birth[lane] < 0.0 {
                (plate.birth[lane], plate.death[lane]) =
                    self.life_between(nearness, spots.point.lane(lane), spots.outward, memory);
            }
        }
        let mut cell = self.veil.at(spots.point);
        cell.y *= 1.0 - yielding;
        let strata = self.strata_at(spots, &plate, cell);
        let coat = strata.coat(spots, &plate);
        // Mixers give dew one whiteness, so dew that is clearer is baked as less of it.
        let mist = |dew: F32x8| Mist::new(dew * self.look.whiteness.min(1.0), &strata.coarse, spots.footprint).cover;
        let frozen = strata.blade + FILM_MASK / FILM_COVER * strata.film * (1.0 - strata.blade);
        let height = RELIEF * strata.ridge * strata.blade + DROPLET_HEIGHT * strata.mist.droplet;
        let [along_u, along_v] = spots.tangents;
        let slope = coat.slope * (SLOPE_LEAN * coat.cover);
        let tilt = Vec3x8 { x: slope.dot(along_u), y: slope.dot(along_v), z: F32x8::of(1.0) }.normalize_or(Vec3::Z)
            * 0.5
            + 0.5;
        let out = strata.bead.in_full;
        let in_bead = Vec3x8 { x: 0.5 + 0.5 * out.dot(along_u), y: 0.5 + 0.5 * out.dot(along_v), z: out.length() };
        let bead = Vec3x8::select(strata.bead.is_inside, in_bead, Vec3::new(0.5, 0.5, 1.0).into());

        let death = whole(plate.death * 65_535.0 + 0.5, u16::MAX);
        let height = whole(height * (self.frost.local_step() / self.tallest() * 65_535.0), u16::MAX);
        let (mask, haze) = (bytes(frozen.max(coat.water)), bytes(mist(strata.dew)));
        let thickness = bytes(opacity(EXTINCTION * strata.depth(&coat, self.look.whiteness)));
        let tilt = [bytes(tilt.x), bytes(tilt.y)];
        let veil = [bytes(cell.x), bytes(mist(strata.first_dew)), bytes(strata.thaw.usual_death)];
        let bead = [bytes(bead.x), bytes(bead.y), bytes(bead.z)];
        std::array::from_fn(|lane| Texel {
            arrival: plate.birth[lane],
            death: death[lane] as u16,
            height: height[lane] as u16,
            mask: mask[lane] as u8,
            haze: haze[lane] as u8,
            tilt: [tilt[0][lane] as u8, tilt[1][lane] as u8],
            thickness: thickness[lane] as u8,
            veil: [veil[0][lane] as u8, veil[1][lane] as u8, veil[2][lane] as u8],
            bead: [bead[0][lane] as u8, bead[1][lane] as u8, bead[2][lane] as u8],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::{Mesh, Model, Preset, Settings};

    /// `against_bake.rs` holds single points to the shaders. Where two blades tie, either may be taken.
    #[test]
    fn texels_that_are_sampled_together_are_those_that_are_sampled_alone() {
        let mesh = Mesh::embedded(Model::Goblet);
        let frost = Frost::grow(&mesh, &Settings { segments: 20_000, ..Settings::preset(Preset::Winter) }).unwrap();
        let (frost, look) = (frost.melted(0.2), Look::default());
        let sampler = Sampler::new(&frost, &frost, &look, 1.0);
        let (mut random, mut memory) = (Random::new(2, 0), Memory::default());
        let (mut unlike, mut frosted) = (0, 0);
        for case in 0..300 {
            let (triangle, _) = mesh.surface().sample(random.unit().into(), &mut random);
            let steps = <[Vec3; 2]>::from(mesh.surface().normals[triangle as usize].any_orthonormal_pair());
            let patch = Patch { triangle, steps: steps.map(|way| way * 0.2 * frost.local_step()) };
            let mut place = || {
                let weights = Vec3::new(random.unit(), random.unit(), random.unit()) + 1e-3;
                Place { at: [0; 2], weights: weights / weights.element_sum() }
            };
            let places: Vec<Place> = (0..1 + case % 40).map(|_| place()).collect();
            let mut together = vec![Texel::BARE; places.len()];
            sampler.sample(&patch, &places, &mut together, &mut memory);
            for (place, texel) in places.into_iter().zip(together) {
                let mut alone = [Texel::BARE];
                sampler.sample(&patch, &[place], &mut alone, &mut Memory::default());
                let bytes = |texel: Texel| {
                    [texel.mask, texel.haze, texel.thickness, texel.tilt[0], texel.veil[0], texel.bead[2]]
                };
                let is_alike = bytes(texel).into_iter().zip(bytes(alone[0])).all(|(a, b)| a.abs_diff(b) <= 1);
                unlike += usize::from(!is_alike || texel.arrival != alone[0].arrival);
                frosted += usize::from(texel.mask > 128);
            }
        }
        assert!(unlike <= 2 && frosted > 300, "{unlike} unlike, {frosted} frosted");
    }
}
