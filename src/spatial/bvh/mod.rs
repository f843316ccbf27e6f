//! A static bounding volume hierarchy over triangles, eight children to a node and four triangles to a leaf.

mod build;
mod cast;
#[cfg(feature = "render")]
mod flat;
mod top;

use crate::base::simd::{F32x4, F32x8, Vector};
use crate::geometry::Aabb;
use crate::{Error, Result};
use fearless_simd::prelude::*;
use glam::Vec3;
use std::ops::ControlFlow;

pub use cast::MeshHit;

/// Marks a child as an index into the leaves.
const LEAF: u32 = 1 << 31;
/// Marks an unused lane of a leaf.
const NO_TRIANGLE: u32 = u32::MAX;
/// Children of a node.
const WIDTH: usize = 8;
/// The builder splits by surface area so many times over and by halves below it, which bounds a traversal's stack.
const FREE_DEPTH: usize = 24;
const STACK: usize = (WIDTH - 1) * (FREE_DEPTH + 29) + 1;
/// The same for a tree of the usual depth. Clearing the full stack would take a tenth of an easy search's time.
const SHORT_STACK: usize = 64;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Node {
    /// Least X, Y and Z of each child, then greatest. An unused child is an empty box.
    planes: [[f32; WIDTH]; 6],
    children: [u32; WIDTH],
}

impl Node {
    fn of(children: impl IntoIterator<Item = (u32, Aabb)>) -> Self {
        let planes = std::array::from_fn(|plane| [if plane < 3 { f32::INFINITY } else { f32::NEG_INFINITY }; WIDTH]);
        let mut node = Self { planes, children: [u32::MAX; WIDTH] };
        for (lane, (child, bounds)) in children.into_iter().enumerate() {
            node.children[lane] = child;
            for axis in 0..3 {
                node.planes[axis][lane] = bounds.min[axis];
                node.planes[axis + 3][lane] = bounds.max[axis];
            }
        }
        node
    }

    fn child(&self, lane: usize) -> Aabb {
        let corner = |first: usize| Vec3::from([0, 1, 2].map(|axis| self.planes[first + axis][lane]));
        Aabb { min: corner(0), max: corner(3) }
    }

    fn bounds(&self) -> Aabb {
        (0..WIDTH).map(|lane| self.child(lane)).fold(Aabb::EMPTY, Aabb::union)
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Leaf {
    /// By corner, then by axis. Unused lanes are NaN.
    corners: [[F32x4; 3]; 3],
    triangles: [u32; 4],
}

impl Leaf {
    /// The index and corners of each triangle.
    #[inline]
    fn all(&self) -> impl Iterator<Item = (u32, [Vec3; 3])> + '_ {
        (0..4)
            .filter(|&lane| self.triangles[lane] != NO_TRIANGLE)
            .map(|lane| (self.triangles[lane], self.triangle(lane)))
    }

    #[inline]
    fn triangle(&self, lane: usize) -> [Vec3; 3] {
        let corner = |[x, y, z]: &[F32x4; 3]| Vec3::new(x.as_array()[lane], y.as_array()[lane], z.as_array()[lane]);
        [corner(&self.corners[0]), corner(&self.corners[1]), corner(&self.corners[2])]
    }
}

/// Finds the triangles of a fixed mesh that a ray or a box meets. It keeps its own copy of them.
#[derive(Clone, Debug)]
pub struct TriangleBvh {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    root: u32,
    /// No path from the root passes more nodes than this.
    levels: usize,
    bounds: Aabb,
    /// The largest of its coordinates.
    extent: f32,
}

impl TriangleBvh {
    /// Builds the tree. Answers name a triangle by its index in `triangles`.
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        let usable = |corner: &u32| positions.get(*corner as usize).is_some_and(|position| position.is_finite());
        if let Some(index) = triangles.iter().position(|triangle| !triangle.iter().all(usable)) {
            return Err(Error::invalid(format!("triangle {index} has a corner that is missing, NaN or infinite")));
        }
        Ok(build::build(positions, triangles))
    }

    /// The box around all the triangles.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Calls `visit` with the index and corners of each triangle whose own box meets `region`, until it breaks.
    pub fn overlapping<B>(&self, region: Aabb, visit: impl FnMut(u32, [Vec3; 3]) -> ControlFlow<B>) -> ControlFlow<B> {
        if self.is_shallow() {
            self.overlapping_with::<SHORT_STACK, B>(region, visit)
        } else {
            self.overlapping_with::<STACK, B>(region, visit)
        }
    }

    #[inline]
    fn is_shallow(&self) -> bool {
        (WIDTH - 1) * self.levels < SHORT_STACK
    }

    fn overlapping_with<const ROOM: usize, B>(
        &self,
        region: Aabb,
        mut visit: impl FnMut(u32, [Vec3; 3]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let [low, high] = [region.min.max(Vec3::MIN), region.max.min(Vec3::MAX)].map(|end| end.to_array());
        let (mut stack, mut depth) = ([self.root; ROOM], 1);
        while depth > 0 {
            depth -= 1;
            let at = stack[depth];
            if at & LEAF == 0 {
                let node = &self.nodes[at as usize];
                let meets = |axis: usize| {
                    F32x8::of(node.planes[axis]).simd_le(high[axis])
                        & F32x8::of(node.planes[axis + 3]).simd_ge(low[axis])
                };
                for lane in lanes((meets(0) & meets(1) & meets(2)).to_bitmask()) {
                    stack[depth] = node.children[lane];
                    depth += 1;
                }
            } else {
                let leaf = &self.leaves[(at & !LEAF) as usize];
                let [a, b, c] = &leaf.corners;
                let meets = |axis: usize| {
                    a[axis].min(b[axis]).min(c[axis]).simd_le(high[axis])
                        & a[axis].max(b[axis]).max(c[axis]).simd_ge(low[axis])
                };
                for lane in lanes((meets(0) & meets(1) & meets(2)).to_bitmask()) {
                    visit(leaf.triangles[lane % 4], leaf.triangle(lane % 4))?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[cfg(test)]
    pub(crate) fn relabel(&mut self, label: impl Fn(u32) -> u32) {
        for id in self.leaves.iter_mut().flat_map(|leaf| &mut leaf.triangles).filter(|id| **id != NO_TRIANGLE) {
            *id = label(*id);
        }
    }

    /// Swaps the last two corners of the chosen triangles.
    pub(crate) fn flip(&mut self, chosen: &[bool]) {
        for Leaf { corners: [_, second, third], triangles } in &mut self.leaves {
            for lane in (0..4).filter(|&lane| chosen.get(triangles[lane] as usize) == Some(&true)) {
                for (b, c) in second.iter_mut().zip(third.iter_mut()) {
                    std::mem::swap(&mut b.as_mut_array()[lane], &mut c.as_mut_array()[lane]);
                }
            }
        }
    }
}

/// The lanes in which a comparison held.
#[inline(always)]
fn lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let lane = bits.trailing_zeros() as usize % WIDTH;
            bits &= bits - 1;
            lane
        })
    })
}
