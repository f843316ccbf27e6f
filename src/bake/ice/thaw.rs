//! What melting does. It follows `lib/thaw.wgsl`.

use super::Spots;
use super::chance::{Grain, ramps};
use crate::base::lanes::{Vec3x8, saturate, smoothstep};
use crate::base::simd::{F32x8, Mask8, Vector};
use crate::mesh::Surface;
use crate::scene::ice::*;
use fearless_simd::prelude::*;

pub(crate) struct Thaw {
    /// Of the frost about the point.
    pub usual_death: F32x8,
    /// From 0 to 1: how wet the ice is, and how much of the dew is left.
    pub wet: F32x8,
    pub dew: F32x8,
    /// How large beads become here, and how large they are, from 0 to 1; and how far they have dried.
    had_frost: F32x8,
    beads: F32x8,
    dried: F32x8,
}

impl Thaw {
    /// `cell` is the veil's.
    pub(super) fn new(cell: Vec3x8, playhead: f32, melt: f32) -> Self {
        let death = cell.z.max(USUAL_DEATHS.x).min(USUAL_DEATHS.y);
        let had_frost = ramps(FROSTED_VEILS, cell.y) * smoothstep(0.0, FROSTING, playhead - FROSTING_START * cell.x);
        Self {
            usual_death: death,
            wet: smoothstep((death - COAT_WETTING.x).max(0.0), death - COAT_WETTING.y, melt),
            dew: 1.0 - smoothstep((death - DEW_MELTING).max(0.0), DEW_LIFE * death, melt),
            had_frost,
            beads: had_frost * smoothstep((death - GATHERING.x).max(0.0), death + GATHERING.y, melt),
            dried: saturate((melt - death) / (1.0 - death)),
        }
    }
}

/// The melt water at a point.
pub(crate) struct Bead {
    pub cover: F32x8,
    pub slope: Vec3x8,
    /// Whether a bead is or would be here; and then the way from its middle, in its full radius.
    pub is_inside: Mask8,
    pub in_full: Vec3x8,
}

impl Bead {
    /// The large bead at each point, or else the small one. The footprint is in local units.
    pub(super) fn at(surface: &Surface, spots: &Spots, footprint: f32, thaw: &Thaw) -> Self {
        let Spots { point, normal, .. } = *spots;
        let of_lattice = |spacing: f32, shift: f32| {
            let cell = Grain::at((point + shift) / spacing);
            let out = cell.offset.reject_from(normal);
            let full_radius = radius_of(&cell, normal, thaw.had_frost);
            let mut is_there = full_radius.simd_gt(0.0);
            // The lattice does not repeat, so a tile has no bead on its edge.
            if surface.is_tile {
                let middle = point - out * spacing;
                let farthest = middle.x.abs().max(middle.y.abs()).max(middle.z.abs());
                is_there &= (farthest + full_radius * spacing).simd_le(0.5);
            }
            let undried = ((1.0 - thaw.dried) * BEAD_LASTING * (1.0 + cell.lots.xyz.x)).min(1.0);
            let radius = radius_of(&cell, normal, thaw.beads * undried);
            let rim = BEAD_BLUR + 0.5 * footprint / spacing;
            let cover = smoothstep(-rim, rim, radius - out.length()) * saturate(radius / rim - FAINTEST_BEAD);
            Self {
                cover: is_there.select(cover, F32x8::of(0.0)),
                slope: out * (BEAD_STEEPNESS / radius.max(rim)),
                is_inside: is_there & out.length().simd_lt(full_radius),
                in_full: out * (1.0 / full_radius),
            }
        };
        let large = of_lattice(BEAD_SPACINGS.x * surface.radius, 0.0);
        let small = of_lattice(BEAD_SPACINGS.y * surface.radius, SMALL_BEAD_SHIFT);
        Self {
            cover: large.cover.max(small.cover),
            slope: Vec3x8::select(large.cover.simd_gt(0.0), large.slope, small.slope),
            is_inside: large.is_inside | small.is_inside,
            in_full: Vec3x8::select(large.is_inside, large.in_full, small.in_full),
        }
    }
}

/// Of the circle in which the surface cuts a cell's ball. `size` is the square of the share of its full radius that the ball has.
#[inline(always)]
fn radius_of(cell: &Grain, normal: Vec3x8, size: F32x8) -> F32x8 {
    let (ball, above) = (BEAD_RADIUS * (USUAL_BEAD + BEAD_SPREAD * cell.lots.w), cell.offset.dot(normal));
    (ball * ball * size - above * above).max(0.0).sqrt()
}
