//! Whether there is room for a new segment, found with an octree of the frost's points.
//!
//! Each point carries all that the rules need to know of it, so that judging a claim touches no other memory.

use super::rules::Rules;
use crate::frost::face::FAR_SIDE;
use crate::frost::{Node, Stop};
use crate::geometry::{Aabb, segment_distance_squared};
use crate::mesh::{TILE_MARGIN, images_in_tile, toward_tile};
use crate::spatial::{Bucket, Octree, Searches};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8};
use glam::{IVec3, Vec3};
use std::ops::ControlFlow::{self, Break, Continue};

/// Segments that pass nearer than this many steps count as crossing.
const CLEARANCE: f32 = 0.13;
/// The newer end of any segment that a claim could cross is within this many steps of the claim's middle.
const CROSSABLE: f32 = 1.5 + CLEARANCE;
/// In local units: more than two ways of working out a distance can differ by.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// A stem with its side branches. The high bits stand for its nucleus, and the low bits tell that one's stems apart.
/// Two neighbours that happen to share a number only keep no moat between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frond(pub u16);

impl Frond {
    const STEM_BITS: u32 = 7;

    pub(in crate::frost) fn new(nucleus: u32, stem: u64) -> Self {
        Self(((nucleus << Self::STEM_BITS) | (stem as u32 % (1 << Self::STEM_BITS))) as u16)
    }

    pub(in crate::frost) fn nucleus(self) -> u32 {
        u32::from(self.0) >> Self::STEM_BITS
    }
}

/// A point of the frost, as others see it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::frost) struct Occupant {
    branch: u32,
    frond: Frond,
    normal: [i8; 3],
    /// To the other end of its segment, in 127ths of a step.
    back: [i8; 3],
}

impl Occupant {
    #[inline]
    pub fn new(node: &Node, other_end: Vec3, frond: Frond, step: f32) -> Self {
        Self {
            branch: node.branch,
            frond,
            normal: node.normal,
            back: ((other_end - node.position) * (127.0 / step)).to_array().map(|part| part as i8),
        }
    }

    /// `back` as the three high bytes of a word, which is how it lies in memory.
    #[inline(always)]
    fn back_word(&self) -> i32 {
        i32::from_le_bytes([self.normal[2] as u8, self.back[0] as u8, self.back[1] as u8, self.back[2] as u8])
    }

    #[inline]
    fn is_on_side(&self, normal: Vec3) -> bool {
        unpacked(self.normal).dot(normal) > 127.0 * FAR_SIDE
    }
}

#[inline(always)]
fn unpacked([x, y, z]: [i8; 3]) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into())
}

/// A segment that a tip would like to add.
#[derive(Clone, Copy)]
pub(in crate::frost) struct Claim {
    pub ends: [Vec3; 2],
    /// At the new end.
    pub normal: Vec3,
    pub frond: Frond,
    pub is_stem: bool,
    /// The moat that it keeps, as a share of the full one.
    pub moat: f32,
    /// A branch that it may come near: its parent, for its first two steps.
    pub spared: u32,
    /// Whether nothing has grown from its start yet, so that a segment which begins close by is a stranger's.
    pub is_first: bool,
}

/// The distances of the rules, in local units.
#[derive(Clone, Copy)]
struct Radii {
    step: f32,
    stop: f32,
    moat: f32,
    is_tile: bool,
}

impl Radii {
    fn new(rules: &Rules) -> Self {
        Self {
            step: rules.step,
            stop: rules.stop_radius,
            moat: rules.moat_radius,
            is_tile: rules.ground.mesh().surface().is_tile,
        }
    }

    /// On a tile, a claim is judged by its image there.
    #[inline(always)]
    fn home(&self, claim: &Claim) -> Claim {
        if !self.is_tile {
            return *claim;
        }
        Claim { ends: claim.ends.map(|end| end + toward_tile(claim.ends[0])), ..*claim }
    }

    /// A bit for each of a bucket's points that [`Radii::judge`] must see. It would let the others pass, and they are most.
    #[inline(always)]
    fn suspects<S: Simd>(&self, simd: S, claim: &Claim, bucket: &Bucket<Occupant>) -> u32 {
        let [start, end] = claim.ends;
        let mut words = [0; 8];
        for (word, occupant) in words.iter_mut().zip(&bucket.values) {
            *word = occupant.back_word();
        }
        let words = i32x8::simd_from(simd, words);
        let [mut to_end, mut to_start, mut middles_apart] = [f32x8::splat(simd, 0.0); 3];
        for axis in 0..3 {
            let position = f32x8::load_array_ref(simd, &bucket.coordinates[axis]);
            let back: f32x8<S> = (words << (16 - 8 * axis as u32) >> 24).to_float();
            let [from_start, from_end] = [position - start[axis], position - end[axis]];
            let apart = from_start + from_end + back * (self.step / 127.0);
            to_end += from_end * from_end;
            to_start += from_start.abs();
            middles_apart += apart * apart;
        }
        let [near, crossing] = [self.stop.max(self.moat), 2.0 * (1.0 + CLEARANCE) * self.step];
        let [near, crossing] = [near + ROUNDING, crossing + ROUNDING];
        let is_close = to_end.simd_lt(near * near) | middles_apart.simd_lt(crossing * crossing);
        (is_close & to_start.simd_gt(0.0)).to_bitmask() as u32
    }

    /// Breaks with the reason if this one point refuses the claim.
    #[inline(always)]
    fn judge(&self, claim: &Claim, position: Vec3, occupant: Occupant) -> ControlFlow<Stop> {
        let ([start, end], square) = (claim.ends, |length: f32| length * length);
        let distance = position.distance_squared(end);
        // A stem may run beside its own kin, or no fork could leave the frond that it starts in.
        let is_foreign = (occupant.frond.0 ^ claim.frond.0) >> if claim.is_stem { Frond::STEM_BITS } else { 0 } != 0;
        let in_moat = is_foreign & (distance < square(self.moat * claim.moat));
        let is_crossable = position.distance_squared(start.midpoint(end)) < square(CROSSABLE * self.step);

        let other_end = position + unpacked(occupant.back) * (self.step / 127.0);
        let is_sibling = (other_end.distance_squared(start) < square(0.016 * self.step)) & !claim.is_first;
        let is_too_near = (distance < square(self.stop)) & (occupant.branch != claim.spared);
        let may_cross =
            (position + other_end).distance_squared(start + end) < square(2.0 * (1.0 + CLEARANCE) * self.step);
        let is_own = (position.x == start.x) & (position.y == start.y) & (position.z == start.z);
        // One branch, which most points take.
        if !(in_moat | is_crossable)
            | is_own
            | is_sibling
            | !occupant.is_on_side(claim.normal)
            | !(is_too_near | in_moat | may_cross)
        {
            return Continue(());
        }
        if is_too_near {
            return Break(Stop::NearFrost);
        }
        if in_moat {
            return Break(Stop::Moat);
        }
        if segment_distance_squared(claim.ends, [other_end, position]) < square(CLEARANCE * self.step) {
            Break(Stop::WouldCross)
        } else {
            Continue(())
        }
    }
}

/// Claims that are checked together.
#[derive(Default)]
pub(in crate::frost) struct Checklist {
    pub claims: Vec<Claim>,
    pub verdicts: Vec<ControlFlow<Stop>>,
    centers: Vec<Vec3>,
    searches: Searches,
}

pub(in crate::frost) struct ProximityIndex {
    points: Octree<Occupant>,
    radii: Radii,
    /// The least sphere that holds both a claim's moat and all that it could cross: its radius, and how far its
    /// centre is along the claim.
    reach: f32,
    along: f32,
}

impl ProximityIndex {
    pub fn new(bounds: Aabb, rules: &Rules) -> Self {
        let moat = rules.moat_radius / rules.step;
        let shift = ((moat + 0.5 - CROSSABLE) / 2.0).clamp(0.0, 0.5);
        let reach = (CROSSABLE + shift).max(moat + 0.5 - shift) * rules.step;
        let radii = Radii::new(rules);
        Self {
            points: Octree::new(bounds.grown(if radii.is_tile { TILE_MARGIN } else { rules.step }), 2.01 * reach),
            radii,
            reach,
            along: 0.5 + shift,
        }
    }

    #[inline]
    pub fn add(&mut self, position: Vec3, occupant: Occupant) {
        if self.radii.is_tile {
            images_in_tile(position).for_each(|shift| self.points.insert(position + shift, occupant));
        } else {
            self.points.insert(position, occupant);
        }
    }

    pub fn add_all(&mut self, fresh: &Fresh) {
        if self.radii.is_tile {
            fresh.points.iter().for_each(|&(position, occupant)| self.add(position, occupant));
        } else {
            self.points.insert_all(&fresh.points);
        }
    }

    /// Gives each of the checklist's claims a verdict, which breaks with the reason if it must be refused.
    #[inline]
    pub fn check(&self, Checklist { claims, verdicts, centers, searches }: &mut Checklist) {
        centers.clear();
        for claim in &mut *claims {
            *claim = self.radii.home(claim);
            centers.push(claim.ends[0].lerp(claim.ends[1], self.along));
        }
        verdicts.clear();
        verdicts.resize(claims.len(), Continue(()));
        dispatch!(Level::new(), simd => self.judge_all(simd, claims, centers, searches, verdicts));
    }

    #[inline(always)]
    fn judge_all<S: Simd>(
        &self,
        simd: S,
        claims: &[Claim],
        centers: &[Vec3],
        searches: &mut Searches,
        verdicts: &mut [ControlFlow<Stop>],
    ) {
        let radii = self.radii;
        self.points.buckets_near_each(
            centers,
            self.reach,
            searches,
            #[inline(always)]
            |index, bucket| {
                let mut suspects = radii.suspects(simd, &claims[index], bucket);
                while suspects != 0 && verdicts[index].is_continue() {
                    let (position, occupant) = bucket.first_of(suspects);
                    suspects &= suspects - 1;
                    if position.distance_squared(centers[index]) <= self.reach * self.reach {
                        verdicts[index] = radii.judge(&claims[index], position, occupant);
                    }
                }
            },
        );
    }

    /// Whether the claim would cross a segment, whatever else it comes near.
    pub fn would_cross(&self, claim: &Claim) -> bool {
        let claim = &self.radii.home(claim);
        let radii = Radii { stop: 0.0, moat: 0.0, ..self.radii };
        let middle = claim.ends[0].midpoint(claim.ends[1]);
        self.points
            .within(middle, CROSSABLE * radii.step, |position, occupant| radii.judge(claim, position, occupant))
            .is_break()
    }

    /// The cells that [`ProximityIndex::check`] opens for a claim with these ends, and the points that it looks at.
    pub fn survey(&self, [start, end]: [Vec3; 2]) -> (Vec<Aabb>, Vec<Vec3>) {
        let (center, mut points) = (start.lerp(end, self.along), Vec::new());
        let _ = self.points.within::<()>(center, self.reach, |point, _| {
            points.push(point);
            Continue(())
        });
        (self.points.cells(center, self.reach), points)
    }

    /// Asks for the memory that [`ProximityIndex::is_bare`] will read first.
    #[inline]
    pub fn expect(&self, position: Vec3) {
        self.points.ask_for_leaf(position);
    }

    /// Whether no frost on this side of the surface is within `radius`.
    pub fn is_bare(&self, position: Vec3, normal: Vec3, radius: f32) -> bool {
        let blocks = |_, occupant: Occupant| if occupant.is_on_side(normal) { Break(()) } else { Continue(()) };
        // Most places are covered, and a small search says so sooner.
        if self.points.in_own_leaf(position, radius, blocks).is_break() {
            return false;
        }
        [self.reach.min(radius), radius]
            .into_iter()
            .all(|radius| self.points.within(position, radius, blocks).is_continue())
    }
}

/// The points of the current tick, which are not in the octree yet. They are few and scattered, so a small hash of
/// their cells serves. The moat is left out here: a tip that enters one now is stopped at its next step.
pub(in crate::frost) struct Fresh {
    radii: Radii,
    cells_per_unit: f32,
    /// By the hash of a cell: its newest point, plus one.
    heads: Vec<u32>,
    points: Vec<(Vec3, Occupant)>,
    /// By point: the next of its chain.
    older: Vec<u32>,
}

impl Fresh {
    pub fn new(rules: &Rules) -> Self {
        Self {
            radii: Radii { moat: 0.0, ..Radii::new(rules) },
            cells_per_unit: 1.0 / (2.02 * CROSSABLE * rules.step),
            heads: Vec::new(),
            points: Vec::new(),
            older: Vec::new(),
        }
    }

    /// Empties it, with room for about `expected` points.
    pub fn restart(&mut self, expected: usize) {
        self.points.clear();
        self.older.clear();
        self.heads.clear();
        self.heads.resize((16 * expected).next_power_of_two(), 0);
    }

    /// Local coordinates lie within ±1, so adding 2 makes truncation a floor.
    #[inline]
    fn cell(&self, point: Vec3, shift: f32) -> IVec3 {
        ((point + 2.0) * self.cells_per_unit + shift).as_ivec3()
    }

    #[inline]
    fn slot(&self, cell: IVec3) -> usize {
        cell.x.wrapping_add(cell.y.wrapping_mul(0x2c9_7f4b)).wrapping_add(cell.z.wrapping_mul(0x71a_d395)) as usize
            & (self.heads.len() - 1)
    }

    #[inline]
    pub fn add(&mut self, position: Vec3, occupant: Occupant) {
        let position = if self.radii.is_tile { position + toward_tile(position) } else { position };
        let slot = self.slot(self.cell(position, 0.0));
        self.points.push((position, occupant));
        self.older.push(self.heads[slot]);
        self.heads[slot] = self.points.len() as u32;
    }

    /// The reason given is that of the oldest point that refuses, so the size of the table cannot matter.
    #[inline]
    pub fn check(&self, claim: &Claim) -> ControlFlow<Stop> {
        let claim = &self.radii.home(claim);
        let corner = self.cell(claim.ends[0].midpoint(claim.ends[1]), -0.5);
        let mut heads = [0; 8];
        for (head, octant) in heads.iter_mut().zip(0..) {
            *head = self.heads[self.slot(corner + IVec3::new(octant & 1, (octant >> 1) & 1, octant >> 2))];
        }
        let (mut used, mut oldest) =
            ((0..8).map(|octant| u32::from(heads[octant] != 0) << octant).sum::<u32>(), (u32::MAX, Continue(())));
        while used != 0 {
            let mut next = heads[used.trailing_zeros() as usize % 8];
            used &= used - 1;
            while let Some(&(position, occupant)) = self.points.get((next as usize).wrapping_sub(1)) {
                let verdict = self.radii.judge(claim, position, occupant);
                oldest = if verdict.is_break() && next < oldest.0 { (next, verdict) } else { oldest };
                next = self.older[next as usize - 1];
            }
        }
        oldest.1
    }
}
