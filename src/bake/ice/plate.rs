//! The highest blade over a point, and how much frost is near. It follows `lib/blade.wgsl` and `raster/ice/halos.wgsl`.
//!
//! Lengths are in steps.

use super::blades::{Blade, Blades};
use super::chance::{Lots, SMALL, TINY, ramps, resolved};
use crate::base::lanes::{Vec3x8, mix, saturate};
use crate::base::simd::{F32x8, I32x8, U32x8, Vector};
use crate::scene::ice::*;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};
use std::f32::consts::PI;

/// A blade whose normal has less than this cosine to a point's is on the other side of the surface.
const OTHER_SIDE: f32 = -0.2;
/// The integral of a halo's kernel.
const HALO_AREA: f32 = PI / 3.0 * HALO_RADIUS * HALO_RADIUS;

#[derive(Clone, Copy)]
pub(crate) struct Plate {
    /// Below 0 it is the distance to the blade's edge.
    pub height: F32x8,
    /// That, with its blade's rise.
    pub rank: F32x8,
    pub slope: Vec3x8,
    pub body: F32x8,
    /// Below 0 if no blade is near.
    pub birth: F32x8,
    pub death: F32x8,
    /// In segments a square step.
    pub density: F32x8,
}

impl Plate {
    pub fn bare(footprint: f32) -> Self {
        let zero = F32x8::of(0.0);
        Self {
            height: F32x8::of(PLATE_HEIGHTS.x),
            rank: F32x8::of(lowest_rank(footprint)),
            slope: zero.into(),
            body: zero,
            birth: F32x8::of(-1.0),
            death: zero,
            density: zero,
        }
    }
}

fn lowest_rank(footprint: f32) -> f32 {
    -SKIRT - 0.5 * footprint
}

/// The blades that matter in a small ball on one side of the surface.
#[derive(Default)]
pub(super) struct Nearby {
    /// Each one's start and weight.
    halos: Vec<(Vec3, f32)>,
    /// The most that each one's rank can be in the ball, with its start and its number. The highest is first.
    contenders: Vec<(f32, Vec3, u32)>,
}

impl Nearby {
    /// On the side that `normal` leaves.
    pub fn gather(&mut self, blades: &Blades, center: Vec3, radius: f32, normal: Vec3, footprint: f32) {
        self.halos.clear();
        self.contenders.clear();
        blades.each_near(center, radius, |start, number, blade| {
            if blade.normal.dot(normal) < OTHER_SIDE {
                return;
            }
            self.halos.push((start, blade.weight));
            let (along, across) = ((center - start).dot(blade.along), (center - start).dot(blade.across));
            let distance = Vec2::new(along - along.max(0.0).min(blade.length), across).length();
            let highest = blade.widest().max(SMALL) * (1.0 + TOOTH_DEPTH) + blade.rise + SMALL - distance + radius;
            if highest >= lowest_rank(footprint) {
                self.contenders.push((highest, start, number));
            }
        });
        self.contenders.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    }

    /// For points of the ball.
    pub fn plate_at(&self, blades: &Blades, point: Vec3x8, footprint: f32) -> Plate {
        let mut plate = Plate::bare(footprint);
        for &(start, weight) in &self.halos {
            let offset = point - start;
            let inside = (HALO_RADIUS * HALO_RADIUS - offset.dot(offset)).max(0.0);
            plate.density += weight * inside * inside;
        }
        plate.density *= (HALO_AREA * HALO_RADIUS.powi(4)).recip();
        let seen = [TOOTH_SIZE, BLADE_SIZE, RIB_SIZE].map(|size| resolved(size, footprint));
        for &(highest, start, number) in &self.contenders {
            if plate.rank.simd_gt(highest).all_true() {
                break;
            }
            lay_over(&mut plate, blades.get(number), point - start, seen, blades.thickness);
        }
        plate.height = plate.height.max(PLATE_HEIGHTS.x).min(PLATE_HEIGHTS.y);
        plate
    }
}

/// Puts a blade in the plate's place where it is higher. `offset` is from its start.
#[inline(always)]
fn lay_over(
    plate: &mut Plate,
    blade: &Blade,
    offset: Vec3x8,
    [teeth_seen, blade_seen, rib_seen]: [f32; 3],
    thickness: f32,
) {
    let (along, across) = (offset.dot(blade.along), offset.dot(blade.across));
    // A chord sinks a little under a curved surface, which is no distance across it.
    let over = (offset.dot(blade.along.cross(blade.across)).abs() - (SAG + SAG_GAIN * blade.length)).max(0.0);
    let share = saturate(along * blade.length.max(TINY).recip());
    let past = along - share * blade.length;
    let half_width = mix(blade.half_widths[0], blade.half_widths[1], share).max(SMALL);
    let distance = Vec3x8 { x: past, y: across, z: over }.length();
    let may_win = (half_width * (1.0 + TOOTH_DEPTH) - distance + blade.rise).simd_ge(plate.rank)
        & offset.dot(offset).simd_lt(blade.reach().powi(2));
    if may_win.all_false() {
        return;
    }
    let one = F32x8::of(1.0);
    let side = one.copysign(across);
    let row = (blade.behind + along - TOOTH_LEAN * across.abs()) * TEETH + TOOTH_STAGGER * side + FIRST_ROW;
    let place: U32x8 = (row.max(0.0).to_int::<I32x8>() << 1).bitcast();
    let first = blade.own << 17;
    let crystal = Lots::new(place + across.simd_gt(0.0).select(U32x8::of(first + 1), U32x8::of(first)));
    let phase = row - row.floor();
    let rising = (phase * TOOTH_RISE.recip()).min((1.0 - phase) * (1.0 - TOOTH_RISE).recip());
    let tooth = rising * (1.0 + TOOTH_SPREAD * crystal.w) - TOOTH_INSET;
    let detail = teeth_seen * (1.0 - blade.wet);
    let outward = (distance / half_width).min(1.0);
    let rim = half_width + half_width.min(WIDEST_TOOTHED * thickness) * (detail * TOOTH_DEPTH) * outward * tooth;
    // A broad root lies flat, under the ribs.
    let is_on_it = rim.simd_gt(distance);
    let height = (rim - distance) * is_on_it.select((TALLEST_BLADE * thickness / half_width).min(1.0), one);
    let rank = is_on_it.select(height + blade.rise, height);
    let wins = may_win & rank.simd_gt(plate.rank);
    if wins.all_false() {
        return;
    }
    let roof = mix(ROOF_SLOPES.x, ROOF_SLOPES.y, outward) * blade_seen / distance.max(SMALL);
    let flank = phase.simd_gt(TOOTH_RISE).select(F32x8::of(FLANK_SLOPES.y), F32x8::of(FLANK_SLOPES.x));
    let root = ramps(ROOT_WIDTHS * thickness, half_width);
    let facet = detail * (1.0 - ROOT_SMOOTHING * root);
    let slope = Vec3x8::from(blade.along) * (past * roof + flank * facet)
        + Vec3x8::from(blade.across) * (across * roof - side * flank * facet)
        + crystal.xyz * (CRYSTAL_TILT * facet)
        + (blade.tilts[0] + blade.tilts[1] * rib_seen);
    plate.height = wins.select(height, plate.height);
    plate.rank = wins.select(rank, plate.rank);
    plate.slope = Vec3x8::select(wins, slope, plate.slope);
    plate.body = wins.select(mix(blade.body, blade.body.max(ROOT_BODY), root), plate.body);
    plate.birth = wins.select(mix(blade.births[0], blade.births[1], share), plate.birth);
    plate.death = wins.select(F32x8::of(blade.death), plate.death);
}
