//! A drawn stroke, and what its loops enclose.
//!
//! Each place where the stroke meets itself closes a loop: the stretch between the two visits. Those loops generate
//! every cycle of the drawing, so a point is cut off from the outside exactly when one of them winds around it.

use super::region::passes;
use super::{Convex, Meeting, meet, signed_area};
use crate::{Error, Result};
use glam::DVec2;

/// The most points in a stroke, and the most places where it meets itself.
const MOST_POINTS: usize = 10_000;
const MOST_KNOTS: usize = 100_000;

/// What a lasso does to a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    /// No loop has any of it.
    Missed,
    /// A loop runs through it or along it.
    Touched,
    /// All of it is inside.
    Enclosed,
}

/// The stroke passes `at` on segment `first`, and again on the later segment `second`.
#[derive(Clone, Copy, Debug)]
struct Knot {
    first: usize,
    second: usize,
    at: DVec2,
}

/// A stroke that may close on itself any number of times.
#[derive(Clone, Debug)]
pub struct Lasso {
    points: Vec<DVec2>,
    knots: Vec<Knot>,
    loops: Vec<Vec<DVec2>>,
}

impl Lasso {
    /// Finds the loops of a stroke of up to 10,000 points.
    pub fn new(stroke: &[DVec2]) -> Result<Self> {
        if stroke.len() > MOST_POINTS || !stroke.iter().all(|point| point.is_finite()) {
            return Err(Error::invalid(format!("a stroke may have up to {MOST_POINTS} points, none NaN or infinite")));
        }
        let mut points = stroke.to_vec();
        points.dedup();
        let mut knots = Vec::new();
        for second in 2..points.len().saturating_sub(1) {
            let met = |first: usize| {
                Some(Knot {
                    first,
                    second,
                    at: first_shared([points[second], points[second + 1]], [points[first], points[first + 1]])?,
                })
            };
            knots.extend((0..second - 1).filter_map(met));
            if knots.len() > MOST_KNOTS {
                return Err(Error::invalid(format!("the stroke crosses itself over {MOST_KNOTS} times; simplify it")));
            }
        }
        let mut loops = simple_loops(&points);
        if loops.is_empty() {
            // The stroke may have closed on a spur that it had retraced, and that was cut out as a loop of no area.
            let ring = |knot: &Knot| [&[knot.at], &points[knot.first + 1..=knot.second]].concat();
            loops.extend(knots.iter().map(ring).find(|ring| has_area(ring)));
        }
        Ok(Self { points, knots, loops })
    }

    /// Whether it encloses anything. A stroke that only doubles back on itself does not.
    pub fn is_closed(&self) -> bool {
        !self.loops.is_empty()
    }

    /// The simple loops that the stroke falls into when each is cut out as it closes, without the loose tails.
    pub fn loops(&self) -> &[Vec<DVec2>] {
        &self.loops
    }

    /// Whether the point is cut off from the outside, or lies on a loop.
    pub fn encloses(&self, point: DVec2) -> bool {
        let mut before = vec![0];
        before.extend(self.points.windows(2).scan(0, |sum, ends| {
            *sum += passes([ends[0], ends[1]], point);
            Some(*sum)
        }));
        let winds = |&Knot { first, second, at }: &Knot| {
            passes([at, self.points[first + 1]], point) + before[second] - before[first + 1]
                + passes([self.points[second], at], point)
                != 0
        };
        self.knots.iter().any(winds) || self.loop_edges().any(|edge| meet(edge, [point; 2]) != Meeting::Apart)
    }

    /// Whether the loops enclose a shape, only touch it, or miss it.
    pub fn capture(&self, shape: &Convex) -> Capture {
        if self.loop_edges().any(|edge| shape.contact(&Convex::hull(&edge)).is_some()) {
            Capture::Touched
        } else if self.encloses(shape.center()) {
            Capture::Enclosed
        } else {
            Capture::Missed
        }
    }

    fn loop_edges(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.loops.iter().flat_map(|ring| super::edges(ring))
    }
}

fn has_area(ring: &[DVec2]) -> bool {
    signed_area(ring).abs() > 1e-12 * ring.iter().map(|point| point.distance_squared(ring[0])).fold(0.0, f64::max)
}

/// The first point of `segment` that is on `other`.
fn first_shared(segment: [DVec2; 2], other: [DVec2; 2]) -> Option<DVec2> {
    match meet(segment, other) {
        Meeting::Apart => None,
        Meeting::Point(at) => Some(at),
        Meeting::Overlap([a, b]) => {
            Some(if a.distance_squared(segment[0]) < b.distance_squared(segment[0]) { a } else { b })
        }
    }
}

/// Follows the stroke, and cuts a loop out of the path each time that the path meets itself.
fn simple_loops(points: &[DVec2]) -> Vec<Vec<DVec2>> {
    // Each corner of the path, with the segment of the stroke that leaves it. Testing against whole segments keeps
    // the exact predicates away from rounded crossing points.
    let mut path: Vec<(DVec2, usize)> = Vec::new();
    let mut loops = Vec::new();
    for (index, ends) in points.windows(2).enumerate() {
        let segment = [ends[0], ends[1]];
        path.push((ends[0], index));
        loop {
            let from = path[path.len() - 1].0;
            let is_between = |at: DVec2, a: DVec2, b: DVec2| (at - a).dot(b - at) >= -1e-12 * a.distance_squared(b);
            let met = (0..path.len().saturating_sub(2)).filter_map(|corner| {
                let (start, other) = path[corner];
                let at = first_shared(segment, [points[other], points[other + 1]])?;
                (is_between(at, start, path[corner + 1].0) && is_between(at, from, ends[1])).then_some((corner, at))
            });
            let Some((corner, at)) =
                met.min_by(|p, q| p.1.distance_squared(from).total_cmp(&q.1.distance_squared(from)))
            else {
                break;
            };
            let mut ring: Vec<DVec2> =
                [at].into_iter().chain(path.drain(corner + 1..).map(|(point, _)| point)).collect();
            ring.dedup();
            if has_area(&ring) {
                loops.push(ring);
            }
            path.push((at, index));
        }
    }
    loops
}
