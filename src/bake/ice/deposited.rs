//! Deposits at one point: glaze, mist, drops and the grains of hoar. It follows `lib/deposited.wgsl`, seen from straight above.

use super::chance::{Grain, TINY, lumps_of, ramp, resolved};
use super::dew::Mist;
use super::{FILM_MASK, Spots};
use crate::Frost;
use crate::bake::texel::{Texel, byte};
use crate::base::lanes::LANES;
use crate::base::simd::{F32x8, Vector};
use crate::frost::{DROP_HEIGHT, Deposits, Layer, Piece, Shape};
use crate::scene::deposited::*;
use crate::scene::ice::{COARSE_GRAIN, EXTINCTION, SLOPE_LEAN};
use crate::scene::look::Look;
use crate::spatial::Octree;
use glam::{FloatExt, Vec3, Vec4};
use std::ops::ControlFlow::{Break, Continue};

/// The share of the kept crystals' depth that is in the maps, since the longest of them go beside those as a mesh.
const IN_THE_MAPS: f32 = 0.6;
/// In its cell: the height of a grain.
const GRAIN_HEIGHT: f32 = 1.0;
/// How much light a drop scatters, as a depth: if it is water, and if it has frozen.
const DROP_DEPTHS: [f32; 2] = [0.02, 0.9];
/// The steepest that a normal map shows a drop's rim.
const STEEPEST_DROP: f32 = 1.6;

/// One of some [`Spots`], with the noise there.
struct Spot {
    point: Vec3,
    normal: Vec3,
    outward: Vec3,
    tangents: [Vec3; 2],
    footprint: f32,
    /// Of the nearest grain: the way from it along the surface, and its lots.
    offset: Vec3,
    lots: Vec4,
    clump: f32,
    mist: f32,
    lumps: Vec3,
}

/// One thing that lies over a texel.
struct Stratum {
    cover: f32,
    slope: Vec3,
    depth: f32,
    /// In local units.
    height: f32,
    arrival: f32,
}

pub(super) struct Deposited<'a> {
    frost: &'a Frost,
    deposits: &'a Deposits,
    look: &'a Look,
    mm: f32,
    drops: Vec<Piece>,
    /// Their middles, and the radius of the largest.
    middles: Octree<u32>,
    widest: f32,
}

impl<'a> Deposited<'a> {
    pub fn new(frost: &'a Frost, look: &'a Look) -> Option<Self> {
        let deposits = frost.laid_down()?;
        let drops: Vec<Piece> = frost.pieces().map(|(_, piece)| piece).filter(|piece| piece.shape.is_drop()).collect();
        let widest = drops.iter().map(|drop| drop.widths[0] / 2.0).fold(0.0, f32::max);
        let mut middles = Octree::new(frost.mesh().surface().bounds(), 2.0 * widest);
        (0..).zip(&drops).for_each(|(index, drop)| middles.insert(drop.ends[0], index));
        Some(Self { frost, deposits, look, mm: frost.settings().true_size(frost.mesh()).mm, drops, middles, widest })
    }

    /// In local units.
    pub fn tallest(&self) -> f32 {
        (DROP_HEIGHT * self.widest).max(GRAIN_HEIGHT * GRAIN_CELL * self.deposits.crystal)
    }

    pub fn layers_at(&self, spots: &Spots) -> [Layer; LANES] {
        std::array::from_fn(|lane| {
            let normal = spots.normal.lane(lane);
            let side = normal * normal.dot(spots.outward).signum();
            self.deposits.layer_at(spots.point.lane(lane), side, self.frost.playhead(), self.frost.melt())
        })
    }

    /// Lays them over texels of ferns, whose white in the height map is `tallest`.
    pub fn lay_over(
        &self,
        texels: [Texel; LANES],
        layers: &[Layer; LANES],
        spots: &Spots,
        tallest: f32,
    ) -> [Texel; LANES] {
        let cell = GRAIN_CELL * self.deposits.crystal;
        let footprint = spots.footprint * self.frost.local_step() / cell;
        let clumps = Grain::at(spots.point / (CLUMP_CELLS * cell)).lots.w * resolved(CLUMP_CELLS, footprint);
        let grain = Grain::at(spots.point / cell).flattened(spots.normal);
        let mist = F32x8::of(layers.each_ref().map(|layer| MIST_THICKNESS * layer.mist));
        let mist = Mist::new(mist, &grain, footprint * COARSE_GRAIN).cover;
        let is_glazed = layers.iter().any(|layer| layer.glaze > GLAZING.x);
        let lumps = is_glazed.then(|| lumps_of(spots.point * (GLAZE_LUMP_RATE / self.mm)).reject_from(spots.normal));
        std::array::from_fn(|lane| {
            let spot = Spot {
                point: spots.point.lane(lane),
                normal: spots.normal.lane(lane),
                outward: spots.outward,
                tangents: [spots.tangents[0].lane(lane), spots.tangents[1].lane(lane)],
                footprint: spots.footprint,
                offset: grain.offset.lane(lane),
                lots: grain.lots.lane(lane),
                clump: clumps[lane],
                mist: mist[lane],
                lumps: lumps.as_ref().map_or(Vec3::ZERO, |lumps| lumps.lane(lane)),
            };
            self.lay_over_one(texels[lane], &layers[lane], &spot, tallest, footprint)
        })
    }

    /// `footprint` is in the size of the grain's cells.
    fn lay_over_one(&self, mut texel: Texel, layer: &Layer, spot: &Spot, tallest: f32, footprint: f32) -> Texel {
        let drop = if self.drops.is_empty() { None } else { self.drop_at(spot) };
        if layer.mist > 0.0 && drop.is_none() {
            let mist = byte(spot.mist);
            texel.haze = texel.haze.max(mist);
            texel.veil = [byte(layer.life.birth), texel.veil[1].max(mist), byte(layer.life.death)];
        }
        let ferns = f32::from(texel.mask) / 255.0 * f32::from(texel.thickness) / 255.0;
        let kept = 1.0.lerp(YIELDING_COVER * layer.exposure.min(1.0).sqrt(), layer.yielding);
        texel.mask = (f32::from(texel.mask) * kept + 0.5) as u8;
        let mut slope = slope_of(&texel, spot);
        let glaze = (layer.glaze > GLAZING.x).then(|| self.glaze(layer, spot));
        let mut is_covered = false;
        for stratum in [&glaze, &drop, &Some(self.grains(layer, spot, ferns, footprint))] {
            let Some(Stratum { cover, depth, height, arrival, slope: own_slope }) =
                stratum.as_ref().filter(|it| it.cover > 0.0)
            else {
                continue;
            };
            is_covered = true;
            let [under, white] = [texel.mask, texel.thickness].map(|share| f32::from(share) / 255.0);
            let both = cover + under * (1.0 - cover);
            let own = cover * (1.0 - (-EXTINCTION * depth * self.look.whiteness).exp());
            let scattered = 1.0 - (1.0 - own) * (1.0 - white * under);
            slope = slope.lerp(SLOPE_LEAN * own_slope, *cover);
            if *cover > under {
                (texel.arrival, texel.death) = (*arrival, (layer.life.death * 65_535.0) as u16);
            }
            texel.height = texel.height.max((cover * height / tallest * 65_535.0) as u16);
            (texel.mask, texel.thickness) = (byte(both), byte(scattered / both));
        }
        if is_covered {
            texel.tilt = Texel::tilt_of(slope, spot.tangents);
        }
        texel
    }

    fn glaze(&self, layer: &Layer, spot: &Spot) -> Stratum {
        let seen = resolved(self.mm / (GLAZE_LUMP_RATE * self.frost.local_step()), spot.footprint);

        let arrival = layer.life.birth.midpoint(layer.life.ripe);
        Stratum {
            cover: FILM_MASK * ramp(GLAZING, layer.glaze),
            slope: spot.lumps * GLAZE_SLOPE * seen / FILM_MASK,
            depth: GLAZE_DEPTH,
            height: 0.0,
            arrival,
        }
    }

    fn drop_at(&self, spot: &Spot) -> Option<Stratum> {
        let over = |middle: Vec3, index: u32| {
            let drop = &self.drops[index as usize];
            let out = (spot.point - middle) / (drop.widths[0] / 2.0);
            if out.length_squared() < 1.0 && drop.normal.dot(spot.outward) > 0.0 {
                Break((drop, out))
            } else {
                Continue(())
            }
        };
        let (drop, out) = self.middles.within(spot.point, self.widest, over).break_value()?;
        let radius = drop.widths[0] / 2.0;
        Some(Stratum {
            cover: (radius * (1.0 - out.length()) / (spot.footprint * self.frost.local_step())).min(1.0),
            slope: out.reject_from_normalized(spot.normal) * STEEPEST_DROP,
            depth: DROP_DEPTHS[usize::from(drop.shape == Shape::FrozenDrop)],
            height: DROP_HEIGHT * radius * (1.0 - out.length_squared()),
            arrival: drop.life.birth.lerp(drop.life.ripe, out.length()),
        })
    }

    /// `footprint` is in the size of the grain's cells.
    fn grains(&self, layer: &Layer, spot: &Spot, ferns: f32, footprint: f32) -> Stratum {
        let among_ferns = if self.frost.full_count() > 0 { BETWEEN_FERNS + ON_FERNS * ferns } else { 1.0 };
        let depth = layer.grains * among_ferns * (1.0 + CLUMPING * spot.clump) * self.look.thickness
            + IN_THE_MAPS * layer.crystals;
        let mean = 1.0 - (-depth).exp();
        let sum = 0.5 * (spot.lots.w + 0.5 + (spot.offset.length_squared() / GRAIN_REACH).min(1.0));
        let rank = if sum < 0.5 { 2.0 * sum * sum } else { 1.0 - 2.0 * (1.0 - sum) * (1.0 - sum) };
        let seen = resolved(1.0, footprint);
        let depth_in = (rank / mean.max(TINY)).min(1.0);
        Stratum {
            cover: mean.lerp(
                ((mean - rank) / GRAIN_BLUR.min(mean).max(TINY) + 0.5).clamp(0.0, 1.0) * f32::from(mean > 0.0),
                seen,
            ),
            slope: (GRAIN_DOMING * spot.offset + GRAIN_TILT * spot.lots.truncate().reject_from_normalized(spot.normal))
                * seen,
            depth: GRAIN_DEPTH,
            height: GRAIN_HEIGHT * GRAIN_CELL * self.deposits.crystal * 0.5.lerp(1.0 - depth_in, seen),
            // Texels that hold many grains arrive in a random order, so that the layer fades in.
            arrival: layer.life.birth.lerp(layer.life.ripe, rank.lerp(depth_in, seen)),
        }
    }
}

/// The inverse of [`Texel::tilt_of`].
fn slope_of(texel: &Texel, spot: &Spot) -> Vec3 {
    let normal = Vec3::from(texel.normal().map(f32::from)) / 127.5 - 1.0;
    (spot.tangents[0] * normal.x + spot.tangents[1] * normal.y) / normal.z.max(TINY)
}
