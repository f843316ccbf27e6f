//! The tree in another order, for a traversal elsewhere: the root is first, and each node's children lie side by side.

use super::{LEAF, TriangleBvh, WIDTH};
use crate::spatial::boxes::FlatNode;
use glam::Vec3;

impl TriangleBvh {
    /// No path from the root passes more nodes than this.
    pub(crate) fn levels(&self) -> usize {
        self.levels
    }

    pub(crate) fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    /// The index and the corners of the triangle in each of a leaf's four lanes.
    pub(crate) fn leaf(&self, leaf: usize) -> [Option<(u32, [Vec3; 3])>; 4] {
        // Unused lanes come last.
        let mut triangles = self.leaves[leaf].all();
        [(); 4].map(|()| triangles.next())
    }

    pub(crate) fn flattened(&self) -> Vec<FlatNode> {
        let mut order = vec![self.root];
        let mut flat = Vec::with_capacity(self.nodes.len());
        while let Some(&next) = order.get(flat.len()) {
            let node = &self.nodes[next as usize];
            let count = node.children.iter().position(|&child| child == u32::MAX).unwrap_or(WIDTH);
            let has_leaves = node.children[0] & LEAF != 0;
            let first_child = if has_leaves { node.children[0] & !LEAF } else { order.len() as u32 };
            if !has_leaves {
                order.extend(&node.children[..count]);
            }
            flat.push(FlatNode { first_child, has_leaves, boxes: (0..count).map(|lane| node.child(lane)).collect() });
        }
        flat
    }
}
