//! What melting does at one point. It follows `lib/thaw.wgsl`.

use super::chance::{Grain, Lattice, ramp};
use crate::base::easing::smoothstep;
use crate::mesh::Surface;
use crate::scene::ice::*;
use glam::Vec3;

pub(crate) struct Thaw {
    /// Of the frost about the point.
    pub usual_death: f32,
    /// From 0 to 1: how wet the ice is, and how much of the dew is left.
    pub wet: f32,
    pub dew: f32,
    /// How large beads become here, and how large they are, from 0 to 1; and how far they have dried.
    had_frost: f32,
    beads: f32,
    dried: f32,
}

impl Thaw {
    /// `cell` is the veil's.
    pub(super) fn new(cell: Vec3, playhead: f32, melt: f32) -> Self {
        let death = cell.z.clamp(USUAL_DEATHS.x, USUAL_DEATHS.y);
        let had_frost = ramp(FROSTED_VEILS, cell.y) * smoothstep(0.0, FROSTING, playhead - FROSTING_START * cell.x);
        Self {
            usual_death: death,
            wet: smoothstep((death - COAT_WETTING.x).max(0.0), death - COAT_WETTING.y, melt),
            dew: 1.0 - smoothstep((death - DEW_MELTING).max(0.0), DEW_LIFE * death, melt),
            had_frost,
            beads: had_frost * smoothstep((death - GATHERING.x).max(0.0), death + GATHERING.y, melt),
            dried: ((melt - death) / (1.0 - death)).clamp(0.0, 1.0),
        }
    }
}

/// The melt water at a point.
#[derive(Default)]
pub(crate) struct Bead {
    pub cover: f32,
    pub slope: Vec3,
    /// From the middle of the bead that is or would be here, in its full radius.
    pub in_full: Option<Vec3>,
}

impl Bead {
    /// The large bead at a point, or else the small one. The point and the footprint are in local units.
    pub(super) fn at(
        surface: &Surface,
        point: Vec3,
        normal: Vec3,
        footprint: f32,
        thaw: &Thaw,
        lattices: &mut [Lattice; 2],
    ) -> Self {
        let of_lattice = |lattice: &mut Lattice, spacing: f32, shift: f32| {
            let cell = lattice.grain_at((point + shift) / spacing);
            let out = cell.offset.reject_from_normalized(normal);
            let full_radius = radius_of(&cell, normal, thaw.had_frost);
            if full_radius == 0.0 {
                return Self::default();
            }
            // The lattice does not repeat, so a tile has no bead on its edge.
            if surface.is_tile && (point - out * spacing).abs().max_element() + full_radius * spacing > 0.5 {
                return Self::default();
            }
            let undried = ((1.0 - thaw.dried) * BEAD_LASTING * (1.0 + cell.lots.x)).min(1.0);
            let radius = radius_of(&cell, normal, thaw.beads * undried);
            let rim = BEAD_BLUR + 0.5 * footprint / spacing;
            Self {
                cover: smoothstep(-rim, rim, radius - out.length()) * (radius / rim - FAINTEST_BEAD).clamp(0.0, 1.0),
                slope: out / radius.max(rim) * BEAD_STEEPNESS,
                in_full: (out.length() < full_radius).then(|| out / full_radius),
            }
        };
        let large = of_lattice(&mut lattices[0], BEAD_SPACINGS.x * surface.radius, 0.0);
        let small = of_lattice(&mut lattices[1], BEAD_SPACINGS.y * surface.radius, SMALL_BEAD_SHIFT);
        Self {
            cover: large.cover.max(small.cover),
            slope: if large.cover > 0.0 { large.slope } else { small.slope },
            in_full: large.in_full.or(small.in_full),
        }
    }
}

/// Of the circle in which the surface cuts a cell's ball. `size` is the square of the share of its full radius that the ball has.
fn radius_of(cell: &Grain, normal: Vec3, size: f32) -> f32 {
    let ball = BEAD_RADIUS * (USUAL_BEAD + BEAD_SPREAD * cell.lots.w) * size.sqrt();
    (ball * ball - cell.offset.dot(normal).powi(2)).max(0.0).sqrt()
}
