//! A bounding volume hierarchy of boxes that come, go and move.
//!
//! It is a binary tree kept in balance as an AVL tree is, so no order of insertion makes it deep.

mod balance;
mod search;

use crate::geometry::{DAabb, Obb};
use std::ops::ControlFlow::{Break, Continue};

const NONE: u32 = u32::MAX;

/// Names an item of a [`DynamicBvh`]. Once the item is removed, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Handle {
    slot: u32,
    generation: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: DAabb,
    /// For a leaf, the first is its item's slot.
    children: [u32; 2],
    parent: u32,
    /// 0 for a leaf, and for a spare node.
    height: u32,
}

#[derive(Clone, Debug)]
struct Slot<T> {
    value: Option<T>,
    leaf: u32,
    generation: u32,
}

/// Items with a box each, searchable by overlap.
#[derive(Clone, Debug)]
pub struct DynamicBvh<T> {
    nodes: Vec<Node>,
    spare_nodes: Vec<u32>,
    slots: Vec<Slot<T>>,
    spare_slots: Vec<u32>,
    root: u32,
    /// The summed surface of the inner nodes when the tree was last built whole.
    built_cost: f64,
}

impl<T> Default for DynamicBvh<T> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            spare_nodes: Vec::new(),
            slots: Vec::new(),
            spare_slots: Vec::new(),
            root: NONE,
            built_cost: 0.0,
        }
    }
}

impl<T> DynamicBvh<T> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.slots.len() - self.spare_slots.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of steps from the root to the deepest leaf.
    pub fn depth(&self) -> usize {
        self.nodes.get(self.root as usize).map_or(0, |root| root.height as usize)
    }

    /// Adds an item.
    pub fn insert(&mut self, bounds: DAabb, value: T) -> Handle {
        let slot = self.spare_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot { value: None, leaf: NONE, generation: 0 });
            self.slots.len() as u32 - 1
        });
        let leaf = self.allocate(Node { bounds, children: [slot, NONE], parent: NONE, height: 0 });
        (self.slots[slot as usize].value, self.slots[slot as usize].leaf) = (Some(value), leaf);
        self.attach(leaf);
        self.handle(slot)
    }

    /// Takes an item out.
    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        let leaf = self.slot(handle)?.leaf;
        self.detach(leaf);
        self.spare_nodes.push(leaf);
        self.spare_slots.push(handle.slot);
        let slot = &mut self.slots[handle.slot as usize];
        slot.generation = slot.generation.wrapping_add(1);
        slot.value.take()
    }

    /// Gives an item a new box, and returns its value to change.
    pub fn update(&mut self, handle: Handle, bounds: DAabb) -> Option<&mut T> {
        let leaf = self.slot(handle)?.leaf;
        self.detach(leaf);
        self.nodes[leaf as usize].bounds = bounds;
        self.attach(leaf);
        self.slots[handle.slot as usize].value.as_mut()
    }

    /// Lets `change` alter every item and give its new box. When most items move, this is far faster than updating
    /// each: it refits the tree, and builds it anew only when that has left it loose.
    pub fn update_all(&mut self, mut change: impl FnMut(&mut T) -> DAabb) {
        for Slot { value, leaf, .. } in &mut self.slots {
            value.iter_mut().for_each(|value| self.nodes[*leaf as usize].bounds = change(value));
        }
        if self.root != NONE && self.refit(self.root) > 1.25 * self.built_cost {
            self.rebuild();
        }
    }

    /// An item's value.
    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.slot(handle)?.value.as_ref()
    }

    /// Every item.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..self.slots.len() as u32).filter_map(|slot| self.item(slot))
    }

    #[inline]
    fn item(&self, slot: u32) -> Option<(Handle, &T)> {
        Some((self.handle(slot), self.slots[slot as usize].value.as_ref()?))
    }

    #[inline]
    fn handle(&self, slot: u32) -> Handle {
        Handle { slot, generation: self.slots[slot as usize].generation }
    }

    fn slot(&self, handle: Handle) -> Option<&Slot<T>> {
        self.slots.get(handle.slot as usize).filter(|slot| slot.generation == handle.generation && slot.value.is_some())
    }

    fn allocate(&mut self, node: Node) -> u32 {
        let Some(index) = self.spare_nodes.pop() else {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        };
        self.nodes[index as usize] = node;
        index
    }
}

impl<T> FromIterator<(DAabb, T)> for DynamicBvh<T> {
    /// Builds the tree whole, which is faster and tighter than inserting one by one.
    fn from_iter<I: IntoIterator<Item = (DAabb, T)>>(items: I) -> Self {
        let mut tree = Self::default();
        for ((bounds, value), index) in items.into_iter().zip(0..) {
            tree.nodes.push(Node { bounds, children: [index, NONE], parent: NONE, height: 0 });
            tree.slots.push(Slot { value: Some(value), leaf: index, generation: 0 });
        }
        if !tree.is_empty() {
            tree.rebuild();
        }
        tree
    }
}

impl AsRef<Obb> for Obb {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<T: AsRef<Obb>> DynamicBvh<T> {
    /// Whether a box would overlap no item. Touching is allowed.
    pub fn can_place(&self, shape: &Obb) -> bool {
        self.query(shape.bounds(), |_, item| if item.as_ref().overlaps(shape) { Break(()) } else { Continue(()) })
            .is_continue()
    }
}
