//! The objects placed so far. They are added one by one, and taken back in the reverse order.

use super::Room;
use super::footprint::{Footprint, Pose};
use super::rule::Rule;
use super::walkway::Walkway;
use crate::geometry::planar::lifted;
use crate::geometry::{DAabb, Obb};
use crate::spatial::{DynamicBvh, Handle};
use glam::DVec2;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

/// How far past its own radius the agent can touch an object, in metres.
pub(super) const ARM: f64 = 0.34;

#[derive(Clone)]
pub(super) struct Item {
    pub index: usize,
    pub shape: Obb,
    pub print: Footprint,
}

#[derive(Clone)]
pub(super) struct Arrangement {
    pub room: Arc<Room>,
    /// By object.
    pub poses: Vec<Option<Pose>>,
    pub items: DynamicBvh<Item>,
    /// None in a room without doors.
    walkway: Option<Walkway>,
    /// Each object in the order placed, with the walkway's mark from before it.
    pub placed: Vec<(usize, Handle, usize)>,
}

impl Arrangement {
    pub fn new(room: Arc<Room>, walkway: Option<Walkway>) -> Self {
        Self { poses: vec![None; room.objects.len()], items: DynamicBvh::default(), walkway, placed: Vec::new(), room }
    }

    pub fn print_of(&self, index: usize) -> Option<Footprint> {
        self.poses[index].map(|pose| pose.footprint(self.room.objects[index].size))
    }

    /// Whether `test` holds for any object whose box meets a box of the plan.
    pub fn any_in(&self, [low, high]: [DVec2; 2], mut test: impl FnMut(&Item) -> bool) -> bool {
        let region = DAabb { min: lifted(low, 0.0), max: lifted(high, self.room.height) };
        self.items.query(region, |_, item| if test(item) { Break(()) } else { Continue(()) }).is_break()
    }

    /// The part of an object that the agent must get to, if any.
    pub fn used_from(room: &Room, index: usize, print: &Footprint) -> Option<Footprint> {
        let object = &room.objects[index];
        object.stands().then(|| if object.against_wall { print.forecourt(0.0) } else { *print })
    }

    /// Adds an object that keeps the other rules, unless it would break those of walking.
    pub fn push(&mut self, index: usize, pose: Pose) -> Result<(), Rule> {
        let size = self.room.objects[index].size;
        let item = Item { index, shape: pose.shape(size), print: pose.footprint(size) };
        let mark = self.walkway.as_ref().map_or(0, Walkway::mark);
        if pose.center.y - size.y / 2.0 < self.room.agent.height - 1e-6
            && !self.room.objects[index].is_rug()
            && let Err(rule) = self.keep_walkway(&item)
        {
            self.walkway.iter_mut().for_each(|walkway| walkway.undo(mark));
            return Err(rule);
        }
        self.poses[index] = Some(pose);
        self.placed.push((index, self.items.insert(item.shape.bounds(), item), mark));
        Ok(())
    }

    fn keep_walkway(&mut self, new: &Item) -> Result<(), Rule> {
        let Some(walkway) = &mut self.walkway else { return Ok(()) };
        let [low, high] = walkway.block(&new.print).ok_or(Rule::Doors)?;
        let (walkway, reach) = (self.walkway.as_ref().ok_or(Rule::Doors)?, self.room.agent.radius + ARM);
        let is_cut_off = |item: &Item| {
            Self::used_from(&self.room, item.index, &item.print).is_some_and(|part| !walkway.comes_within(&part, reach))
        };
        if is_cut_off(new) || self.any_in([low - reach, high + reach], is_cut_off) { Err(Rule::Reach) } else { Ok(()) }
    }

    /// Takes objects back until `count` are left.
    pub fn truncate(&mut self, count: usize) {
        for (index, handle, mark) in self.placed.drain(count..).rev() {
            self.poses[index] = None;
            self.items.remove(handle);
            self.walkway.iter_mut().for_each(|walkway| walkway.undo(mark));
        }
    }
}
