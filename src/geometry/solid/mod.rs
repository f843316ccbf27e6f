//! Convex solids: distance by GJK, depth by EPA, and time of impact.
//!
//! Every solid is a core of points, padded by a radius. The searches see only the cores, which have corners, so they
//! end on the exact answer after finitely many steps; round shapes are not approximated.

mod epa;
mod gjk;
mod polytope;

use super::{DAabb, Obb, TOUCHING};
use crate::{Error, Result};
use gjk::{Corner, Difference};
use glam::{DQuat, DVec3};

pub(crate) use polytope::Polytope;

/// The most moves toward an impact. Each at least halves what is left, even in a graze.
const MOST_ADVANCES: usize = 100;

/// A sphere, a capsule, a box or the convex hull of some points.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub(crate) core: Core,
    pub(crate) radius: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Core {
    Point(DVec3),
    Segment([DVec3; 2]),
    Box(Obb),
    Hull(Vec<DVec3>),
}

/// How two solids lie to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// Whether they overlap or touch.
    pub collides: bool,
    /// The gap between them; 0 if they collide.
    pub distance: f64,
    /// The length of `mtv`; 0 if they are apart or only touch.
    pub depth: f64,
    /// The shortest move that takes the second out of the first.
    pub mtv: DVec3,
    /// A point on each: the nearest to the other, or the deepest in it.
    pub closest: [DVec3; 2],
}

/// A step of the searches, among the differences of the first core's points and the second's.
#[derive(Clone, Debug)]
pub(crate) enum Working {
    /// Of GJK: its corners, and its point that is nearest the origin.
    Simplex(Vec<DVec3>, DVec3),
    /// Of EPA: its faces, and the one that is nearest the origin.
    Polytope(Vec<[DVec3; 3]>, [DVec3; 3]),
}

impl Core {
    #[inline]
    fn support(&self, toward: DVec3) -> DVec3 {
        match self {
            Self::Point(center) => *center,
            Self::Segment([a, b]) => *if (b - a).dot(toward) > 0.0 { b } else { a },
            Self::Box(shape) => shape.center + shape.axes * shape.half.copysign(shape.axes.transpose() * toward),
            Self::Hull(points) => {
                let mut best = (f64::MIN, points[0]);
                for &point in points {
                    let along = (point - points[0]).dot(toward);
                    if along > best.0 {
                        best = (along, point);
                    }
                }
                best.1
            }
        }
    }

    #[inline]
    fn bounds(&self) -> DAabb {
        match self {
            Self::Point(center) => DAabb::of([*center]),
            Self::Segment(ends) => DAabb::of(*ends),
            Self::Box(shape) => shape.bounds(),
            Self::Hull(points) => DAabb::of(points.iter().copied()),
        }
    }
}

impl From<Obb> for Solid {
    fn from(shape: Obb) -> Self {
        Self { core: Core::Box(shape), radius: 0.0 }
    }
}

impl Solid {
    /// A ball.
    pub fn sphere(center: DVec3, radius: f64) -> Result<Self> {
        Self { core: Core::Point(center), radius }.checked()
    }

    /// Everything within `radius` of a segment.
    pub fn capsule(ends: [DVec3; 2], radius: f64) -> Result<Self> {
        Self { core: Core::Segment(ends), radius }.checked()
    }

    /// The least convex solid around some points. It may be as flat as a polygon, a segment or a point.
    pub fn hull(points: &[DVec3]) -> Result<Self> {
        if points.is_empty() {
            return Err(Error::invalid("the hull has no points"));
        }
        Self { core: Core::Hull(points.into()), radius: 0.0 }.checked()
    }

    fn checked(self) -> Result<Self> {
        if !(self.radius.is_finite() && self.points().iter().all(|point| point.is_finite())) {
            return Err(Error::invalid("the shape has a number that is NaN or infinite"));
        }
        if self.radius < 0.0 {
            return Err(Error::invalid("the shape's radius is negative"));
        }
        Ok(self)
    }

    /// The least axis-aligned box around it.
    pub fn bounds(&self) -> DAabb {
        self.core.bounds().grown(self.radius)
    }

    /// The same solid in another place.
    pub fn moved(&self, by: DVec3) -> Self {
        let core = match &self.core {
            Core::Point(center) => Core::Point(center + by),
            Core::Segment(ends) => Core::Segment(ends.map(|end| end + by)),
            Core::Box(shape) => Core::Box(Obb { center: shape.center + by, ..*shape }),
            Core::Hull(points) => Core::Hull(points.iter().map(|point| point + by).collect()),
        };
        Self { core, radius: self.radius }
    }

    /// The same solid, turned about the origin and then moved to a `position`.
    pub fn posed(&self, rotation: DQuat, position: DVec3) -> Result<Self> {
        let rotation = Obb::new(position, DVec3::ZERO, rotation)?.rotation();
        let placed = |point: DVec3| position + rotation * point;
        let core = match &self.core {
            Core::Point(center) => Core::Point(placed(*center)),
            Core::Segment(ends) => Core::Segment(ends.map(placed)),
            Core::Box(shape) => Core::Box(Obb::turned(placed(shape.center), shape.half, rotation * shape.rotation())),
            Core::Hull(points) => Core::Hull(points.iter().copied().map(placed).collect()),
        };
        Ok(Self { core, radius: self.radius })
    }

    /// With about this much taken off all round.
    pub(crate) fn shrunk(&self, by: f64) -> Self {
        let core = match &self.core {
            Core::Box(shape) => Core::Box(Obb { half: (shape.half - by).max(DVec3::ZERO), ..*shape }),
            Core::Hull(points) => {
                let bounds = self.core.bounds();
                let scale = ((bounds.size() - 2.0 * by) / bounds.size()).max(DVec3::ZERO);
                Core::Hull(points.iter().map(|point| bounds.center() + (point - bounds.center()) * scale).collect())
            }
            round => round.clone(),
        };
        Self { core, radius: (self.radius - by).max(0.0) }
    }

    /// The corners of its core.
    pub(crate) fn points(&self) -> Vec<DVec3> {
        match &self.core {
            Core::Point(center) => vec![*center],
            Core::Segment(ends) => ends.into(),
            Core::Box(shape) => shape.corners().into(),
            Core::Hull(points) => points.clone(),
        }
    }

    /// How far apart the two are, or how deeply they overlap.
    pub fn separation(&self, other: &Self) -> Separation {
        self.separation_traced(other, None)
    }

    pub(crate) fn separation_traced(&self, other: &Self, mut trace: Option<&mut Vec<Working>>) -> Separation {
        let slack = self.slack() + other.slack();
        let difference = Difference { cores: [&self.core, &other.core], shift: DVec3::ZERO, slack };
        let simplex = gjk::nearest(&difference, trace.as_deref_mut());
        let mut nearest = simplex.nearest();
        let (normal, core_gap) = if simplex.holds_origin(slack) {
            let (normal, depth, deepest) = epa::way_out(&difference, &simplex, trace);
            nearest = deepest;
            (normal, -depth)
        } else {
            (-nearest.difference.normalize(), nearest.difference.length())
        };
        let Corner { on_first, difference } = nearest;
        let gap = core_gap - self.radius - other.radius;
        let depth = if gap < -slack { -gap } else { 0.0 };
        Separation {
            collides: gap <= slack,
            distance: if gap > slack { gap } else { 0.0 },
            depth,
            mtv: normal * depth + 0.0,
            closest: [on_first + normal * self.radius, on_first - difference - normal * other.radius],
        }
    }

    /// The share of `motion`, from 0 to 1, that the other solid can move before it touches this one; `None` if it
    /// never does. Neither turns.
    pub fn time_of_impact(&self, other: &Self, motion: DVec3) -> Option<f64> {
        let slack = self.slack() + other.slack() + 4.0 * f64::EPSILON * motion.abs().max_element();
        let mut time = 0.0;
        // Each move goes up to the plane that parts them, which cannot overshoot.
        for _ in 0..MOST_ADVANCES {
            let difference = Difference { cores: [&self.core, &other.core], shift: motion * time, slack };
            let simplex = gjk::nearest(&difference, None);
            let between = simplex.nearest().difference;
            let gap = between.length() - self.radius - other.radius;
            if simplex.holds_origin(slack) || gap <= slack {
                return Some(time);
            }
            let closing = motion.dot(between.normalize());
            if closing * (1.0 - time) < gap - slack || !closing.is_finite() {
                return None;
            }
            time = (time + gap / closing).min(1.0);
        }
        Some(time)
    }

    /// The distance within which it counts as touching.
    #[inline]
    fn slack(&self) -> f64 {
        let bounds = self.bounds();
        let far = bounds.min.abs().max(bounds.max.abs()).max_element();
        TOUCHING * bounds.size().max_element() / 2.0 + 8.0 * f64::EPSILON * far
    }
}
