//! What ice needs to know of a branch, beyond its points.

use crate::Frost;

/// The low half is a number that a branch shares with its rib, which is the side branch of a stem that it is part of. Above
/// that is a number of its own, and in the top bit whether it starts at a nucleus. `lib/blade.wgsl` unpacks it too.
#[derive(Clone, Copy)]
pub(crate) struct Lineage(pub u32);

impl Lineage {
    pub fn rib(self) -> u32 {
        self.0 & 0xffff
    }

    pub fn own(self) -> u32 {
        self.0 >> 16
    }

    pub fn starts_at_nucleus(self) -> bool {
        self.0 >> 31 == 1
    }
}

impl Frost {
    /// Adds one for each branch that starts from point `first` on. Branches are numbered in the order that they start, so
    /// each new one's parent is known.
    pub(crate) fn trace_lineages(&self, first: usize, lineages: &mut Vec<Lineage>) {
        for node in self.nodes[first..].iter().filter(|node| node.along == 1) {
            let parent = &self.nodes[node.parent as usize];
            let own = node.branch.wrapping_mul(0x9e37_79b9) >> 17;
            let is_twig = self.branches[node.branch as usize].level > 1;
            let rib = if is_twig { lineages[parent.branch as usize].rib() } else { own };
            lineages.push(Lineage(rib | (own << 16) | (u32::from(parent.parent == crate::frost::NONE) << 31)));
        }
    }
}
