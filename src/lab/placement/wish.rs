//! That one object should be close to another, or apart from it.

use super::footprint::Footprint;

/// In metres, between boxes: what `close_to` and `apart_from` ask for, unless they say.
pub(super) const CLOSE: f64 = 1.0;
pub(super) const APART: f64 = 2.5;
/// A thing that is this many metres too far is wholly out of place.
const FAR_OFF: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gap {
    AtMost(f64),
    AtLeast(f64),
}

/// It is about the nearest of the `others`.
#[derive(Clone, Debug)]
pub(crate) struct Wish {
    pub owner: usize,
    pub others: Vec<usize>,
    pub gap: Gap,
}

impl Gap {
    /// How badly a gap misses it, from 0 to 1.
    pub fn miss(self, gap: f64) -> f64 {
        match self {
            Self::AtMost(most) => ((gap - most) / FAR_OFF).clamp(0.0, 1.0),
            Self::AtLeast(least) if gap < least => 1.0 - gap / least,
            Self::AtLeast(_) => 0.0,
        }
    }
}

impl Wish {
    /// The nearest of the others that is placed, and how far it is.
    pub fn nearest(&self, print_of: impl Fn(usize) -> Option<Footprint>) -> Option<(usize, f64)> {
        let own = print_of(self.owner)?;
        let gaps = self.others.iter().filter_map(|&other| Some((other, own.distance(&print_of(other)?).max(0.0))));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn miss(&self, print_of: impl Fn(usize) -> Option<Footprint>) -> f64 {
        self.nearest(print_of).map_or(0.0, |(_, gap)| self.gap.miss(gap))
    }
}
