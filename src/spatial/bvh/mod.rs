//! A static bounding volume hierarchy over triangles, four children to a node and four triangles to a leaf.

mod build;
mod cast;

use crate::geometry::Aabb;
use crate::{Error, Result};
use glam::Vec3;
use std::ops::ControlFlow;
use wide::f32x4;

pub use cast::MeshHit;

/// Marks a child as an index into the leaves.
const LEAF: u32 = 1 << 31;
/// Marks an unused lane of a leaf.
const NO_TRIANGLE: u32 = u32::MAX;
/// The builder splits by Morton code down to this depth and by halves below it, which bounds a traversal's stack.
const MORTON_DEPTH: usize = 24;
const STACK: usize = 3 * (MORTON_DEPTH + 16) + 1;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Node {
    /// Least X, Y and Z of each child, then greatest. An unused child is an empty box.
    planes: [f32x4; 6],
    children: [u32; 4],
}

#[derive(Clone, Copy, Debug)]
struct Leaf {
    /// By corner, then by axis. Unused lanes are NaN.
    corners: [[f32x4; 3]; 3],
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
        self.corners.each_ref().map(|corner| Vec3::from(corner.each_ref().map(|axis| axis.as_array()[lane])))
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
    pub fn overlapping<B>(
        &self,
        region: Aabb,
        mut visit: impl FnMut(u32, [Vec3; 3]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let [low, high] =
            [region.min.max(Vec3::MIN), region.max.min(Vec3::MAX)].map(|end| end.to_array().map(f32x4::splat));
        let meets =
            |axis: usize, least: f32x4, greatest: f32x4| least.simd_le(high[axis]) & greatest.simd_ge(low[axis]);
        let (mut stack, mut depth) = ([self.root; STACK], 1);
        while depth > 0 {
            depth -= 1;
            let at = stack[depth];
            if at & LEAF == 0 {
                let node = &self.nodes[at as usize];
                let [x, y, z] = [0, 1, 2].map(|axis| meets(axis, node.planes[axis], node.planes[axis + 3]));
                for lane in lanes(x & y & z) {
                    stack[depth] = node.children[lane];
                    depth += 1;
                }
            } else {
                let leaf = &self.leaves[(at & !LEAF) as usize];
                let [a, b, c] = &leaf.corners;
                let [x, y, z] = [0, 1, 2].map(|axis| {
                    meets(
                        axis,
                        a[axis].fast_min(b[axis]).fast_min(c[axis]),
                        a[axis].fast_max(b[axis]).fast_max(c[axis]),
                    )
                });
                lanes(x & y & z).try_for_each(|lane| visit(leaf.triangles[lane], leaf.triangle(lane)))?;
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
#[inline]
fn lanes(mask: f32x4) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let lane = bits.trailing_zeros() as usize % 4;
            bits &= bits - 1;
            lane
        })
    })
}
