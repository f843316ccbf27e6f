//! GJK for whether convex shapes meet, and EPA for how deeply.
//!
//! Two shapes meet exactly when their Minkowski difference holds the origin. GJK walks a simplex of its corners toward
//! the origin. If it gets there, EPA swells the simplex until it finds the difference's edge nearest the origin.
//! A circle takes part as its centre, and its radius is added at the end, so neither loop has a curve to chase.

use super::{Contact, Convex, edges, nearest_on_segment, turn};
use glam::DVec2;

/// GJK and EPA, with their working. All points are in the difference: the first shape minus the second.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gjk {
    /// The simplex after each step of GJK.
    pub simplices: Vec<Vec<DVec2>>,
    /// The corners that EPA added, in order.
    pub expansions: Vec<DVec2>,
    /// The distance between the shapes; 0 if they meet.
    pub gap: f64,
    /// `None` if the shapes are apart.
    pub contact: Option<Contact>,
}

impl Gjk {
    /// Tests two shapes.
    pub fn new(a: &Convex, b: &Convex) -> Self {
        let support = |toward: DVec2| farthest(a, toward) - farthest(b, -toward);
        let (slack, most_steps) = (a.slack() + b.slack(), a.corners.len() + b.corners.len() + 8);
        let mut simplex = vec![support((b.center() - a.center()).normalize_or(DVec2::X))];
        let (mut simplices, mut nearest) = (vec![simplex.clone()], simplex[0]);
        while nearest.length() > slack && simplices.len() < most_steps {
            let corner = support(-nearest);
            if (nearest - corner).dot(nearest.normalize()) <= 1e-3 * slack {
                break;
            }
            simplex.push(corner);
            simplices.push(simplex.clone());
            nearest = reduce(&mut simplex);
        }

        let mut expansions = Vec::new();
        let (axis, overlap) = if nearest.length() > slack {
            (-nearest.normalize(), -nearest.length())
        } else {
            expand(&simplex, support, slack, most_steps, &mut expansions)
        };
        let overlap = overlap + a.radius + b.radius;
        let contact = Contact::along(axis, overlap, slack);
        Self { simplices, expansions, gap: if contact.is_some() { 0.0 } else { -overlap }, contact }
    }
}

fn farthest(shape: &Convex, toward: DVec2) -> DVec2 {
    let first = shape.corners[0];
    shape
        .corners
        .iter()
        .copied()
        .max_by(|&p, &q| (p - first).dot(toward).total_cmp(&(q - first).dot(toward)))
        .unwrap_or(first)
}

/// The simplex's point nearest the origin. Keeps only the corners that it lies between.
fn reduce(simplex: &mut Vec<DVec2>) -> DVec2 {
    if let [a, b, c] = simplex[..] {
        let turns = [[a, b], [b, c], [c, a]].map(|[p, q]| turn(p, q, DVec2::ZERO));
        if turns.iter().all(|&cross| cross > 0.0) || turns.iter().all(|&cross| cross < 0.0) {
            return DVec2::ZERO;
        }
    }
    let distance = |edge: &[DVec2; 2]| nearest_on_segment(*edge, DVec2::ZERO).length_squared();
    let edge = edges(simplex).min_by(|p, q| distance(p).total_cmp(&distance(q))).unwrap_or_default();
    let nearest = nearest_on_segment(edge, DVec2::ZERO);
    *simplex = if edge.contains(&nearest) { vec![nearest] } else { edge.to_vec() };
    // Along an edge's normal, the direction stays true however short the distance gets.
    if simplex.len() == 1 { nearest } else { nearest.project_onto((edge[1] - edge[0]).perp()) }
}

/// EPA. Returns the outward normal of the difference's edge nearest the origin, and its distance.
fn expand(
    simplex: &[DVec2],
    support: impl Fn(DVec2) -> DVec2,
    slack: f64,
    most_steps: usize,
    added: &mut Vec<DVec2>,
) -> (DVec2, f64) {
    let mut polytope = Convex::hull(simplex);
    if polytope.corners.len() == 1 {
        // The origin is a corner of the difference.
        added.extend([DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(&support));
        polytope = Convex::hull(&[simplex, added].concat());
    }
    loop {
        let faces =
            polytope.edges().filter_map(|[p, q]| (p - q).perp().try_normalize().map(|normal| (normal, normal.dot(p))));
        let (normal, distance) = faces.min_by(|p, q| p.1.total_cmp(&q.1)).unwrap_or((DVec2::X, 0.0));
        let corner = support(normal);
        if corner.dot(normal) - distance <= 1e-3 * slack || added.len() > most_steps + 4 {
            return (normal, corner.dot(normal));
        }
        added.push(corner);
        polytope.corners.push(corner);
        polytope = Convex::hull(&polytope.corners);
    }
}
