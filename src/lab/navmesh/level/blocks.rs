//! The triangles over small blocks of the plan, kept for whoever probes one neighbourhood again and again.

use super::terrain::Terrain;
use crate::base::simd::{F32x4, Vector};
use crate::geometry::DAabb;
use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, UVec3, Vec3, Vec3Swizzles};
use std::ops::ControlFlow::{Break, Continue};

/// The sides of blocks, in cells. Each is as tall as the agent. Where one is crowded, the next smaller is used.
const SIDES: [f64; 3] = [4.0, 1.0, 0.25];
/// A block is crowded if the boxes of more triangles than this meet it.
const MOST_TRIANGLES: [usize; 3] = [32, 48, 128];
/// So many blocks of each size are kept along each axis. A block takes the place of one that is a multiple of this away.
const KEPT: UVec3 = UVec3::new(32, 2, 32);
/// In heights of the agent: how far under and over its own floor a block's triangles are gathered.
const REACH: [f64; 2] = [1.0, 3.0];
/// In cells: more than single precision can be off by, within a block.
const ROUNDING: f32 = 1e-4;

/// Four triangles, in their block's coordinates.
struct Quad {
    /// By edge: the X and Z of its inward normal, which is about 1 long, and how far inside it the block's corner is.
    edges: [[F32x4; 3]; 3],
    lowest: F32x4,
    highest: F32x4,
}

#[derive(Default)]
struct Block {
    number: Option<UVec3>,
    is_crowded: bool,
    triangles: Vec<(u32, [DVec3; 3])>,
    quads: Vec<Quad>,
}

pub(super) struct Blocks {
    /// By size.
    kept: [Vec<Block>; SIDES.len()],
}

impl Blocks {
    pub fn new() -> Self {
        Self { kept: SIDES.map(|_| (0..KEPT.element_product()).map(|_| Block::default()).collect()) }
    }

    /// Visits each triangle that is over or under a place between two heights, and perhaps a few that just miss it. Returns false,
    /// having visited none, where the level's tree must be asked instead.
    #[inline]
    pub fn each_at(
        &mut self,
        terrain: &Terrain,
        place: DVec3,
        [low, high]: [f64; 2],
        visit: impl FnMut(u32, &[DVec3; 3]),
    ) -> bool {
        let height = terrain.height;
        let storey = (place.y / height) as u32;
        let floor = f64::from(storey) * height;
        let [under, over] = [floor - REACH[0] * height, floor + REACH[1] * height];
        if place.xz().min_element() < 0.0 || low < under || high > over {
            return false;
        }
        for ((kept, side), most) in self.kept.iter_mut().zip(SIDES).zip(MOST_TRIANGLES) {
            let number = (place * side.recip()).as_uvec3().with_y(storey);
            let origin = (number.as_dvec3() * side).with_y(floor);
            let block = &mut kept[(number % KEPT).dot(UVec3::new(1, KEPT.x, KEPT.x * KEPT.y)) as usize];
            if block.number != Some(number) {
                block.number = Some(number);
                block.fill(
                    terrain,
                    origin,
                    DAabb { min: origin.with_y(under), max: (origin + side).with_y(over) },
                    most,
                );
            }
            if !block.is_crowded {
                let margin = f64::from(ROUNDING) * height;
                block.scan(
                    (place - origin).as_vec3(),
                    [low - floor - margin, high - floor + margin].map(|y| y as f32),
                    visit,
                );
                return true;
            }
        }
        false
    }
}

impl Block {
    #[inline(always)]
    fn scan(&self, within: Vec3, [low, high]: [f32; 2], mut visit: impl FnMut(u32, &[DVec3; 3])) {
        for (quad, triangles) in self.quads.iter().zip(self.triangles.chunks(4)) {
            let inside = |[x, z, offset]: [F32x4; 3]| x * within.x + z * within.z + offset;
            let depth = inside(quad.edges[0]).min(inside(quad.edges[1])).min(inside(quad.edges[2]));
            let is_met = depth.simd_ge(-ROUNDING) & quad.lowest.simd_le(high) & quad.highest.simd_ge(low);
            let mut lanes = is_met.to_bitmask();
            while lanes != 0 {
                let (triangle, corners) = &triangles[lanes.trailing_zeros() as usize];
                lanes &= lanes - 1;
                visit(*triangle, corners);
            }
        }
    }

    #[inline(never)]
    fn fill(&mut self, terrain: &Terrain, origin: DVec3, region: DAabb, most: usize) {
        self.triangles.clear();
        self.quads.clear();
        let search = terrain.each_lying_in(region, |triangle, corners| {
            self.triangles.push((triangle, corners));
            if self.triangles.len() > most { Break(()) } else { Continue(()) }
        });
        self.is_crowded = search.is_break();
        if self.is_crowded {
            return;
        }
        let mut kept = 0;
        self.triangles.retain(|(_, corners)| {
            let sides = sides(corners, origin);
            let width = region.size().x as f32;
            let reaches = |side: &Vec3| side.z + width * (side.x.max(0.0) + side.y.max(0.0)) >= -ROUNDING;
            if !(reaches(&sides[0]) & reaches(&sides[1]) & reaches(&sides[2])) {
                return false;
            }
            if kept % 4 == 0 {
                self.quads.push(Quad::empty());
            }
            self.quads[kept / 4].set(kept % 4, sides, Vec3::from(corners.map(|corner| (corner.y - origin.y) as f32)));
            kept += 1;
            true
        });
    }
}

impl Quad {
    fn empty() -> Self {
        let [zero, never] = [0.0, f32::INFINITY].map(F32x4::of);
        Self { edges: [[zero; 3]; 3], lowest: never, highest: never }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, sides: [Vec3; 3], heights: Vec3) {
        for (edge, side) in self.edges.iter_mut().zip(sides) {
            for (lanes, part) in edge.iter_mut().zip(side.to_array()) {
                lanes.as_mut_array()[lane] = part;
            }
        }
        self.lowest.as_mut_array()[lane] = heights.min_element();
        self.highest.as_mut_array()[lane] = heights.max_element();
    }
}

/// A triangle's edges, as a [`Quad`] has them. Single precision serves once they are measured from the block.
#[inline(always)]
fn sides(corners: &[DVec3; 3], origin: DVec3) -> [Vec3; 3] {
    let [a, b, c] = [(corners[0] - origin).xz(), (corners[1] - origin).xz(), (corners[2] - origin).xz()];
    let winding = (b - a).perp_dot(c - a).signum();
    let side = |from: DVec2, to: DVec2| {
        let run = to - from;
        (run.perp().extend(from.perp_dot(run)) * (winding / run.abs().element_sum())).as_vec3()
    };
    [side(a, b), side(b, c), side(c, a)]
}
