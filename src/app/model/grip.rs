//! The handle that the mouse holds.

use crate::scene::lamp::Lamp;
use crate::scene::traits::Traits;
use glam::{DVec3, Vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// It slides an object over the level ground, and a lamp across the view.
    Middle,
    Arrow(usize),
    Ring(usize),
    Size,
    Target,
}

/// What is selected, as it was when the drag began.
#[derive(Clone)]
pub(super) enum Before {
    /// With its longest side, and the place that it grows from.
    Object { traits: Traits, size: f64, foot: DVec3 },
    /// With the share of the way from its target that its knob is.
    Lamp(Lamp, f64),
}

#[derive(Clone)]
pub(super) struct Grip {
    /// None while a lamp is aimed.
    pub part: Option<Part>,
    pub pivot: DVec3,
    pub from: Vec2,
    pub before: Before,
    pub has_moved: bool,
}

#[derive(Default)]
pub(super) struct Handles(pub Option<Grip>);

impl Handles {
    pub fn is_held(&self) -> bool {
        self.0.is_some()
    }
}
