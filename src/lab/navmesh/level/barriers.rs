//! The lines on the ground that an agent cannot cross, found from the level's own triangles.
//!
//! Each walkable triangle offers two kinds: the outlines of whatever is over it, between the agent's climb and its
//! height; and those of its edges that no other ground continues. Probes on either side then keep the stretches
//! that border real ground, so that a floor which runs on under a staircase puts nothing in the way on the stairs.

use super::facing::Facing;
use super::probe::Probe;
use super::terrain::{Hit, Plane, Terrain};
use super::walls::ON_THE_LINE;
use crate::geometry::DAabb;
use crate::geometry::planar::{clip, edges, lifted, signed_area, turn};
use crate::mesh::NO_NEIGHBOUR;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Its ends, on the ground.
pub(super) type Barrier = [DVec3; 2];

/// How many places ahead a foot tries, within the crack and within the stride.
const FOOTHOLDS: [u32; 2] = [2, 6];
/// In cells: the most between two tries along a segment.
const LONGEST_PIECE: f64 = 2.0;
/// Halvings of such a piece, to find where a stretch ends.
const HALVINGS: u32 = 8;
/// A segment is compared with so many of the barriers that were found first on its triangle, and as many found last.
const RECALLED: usize = 6;
const TRIANGLES_A_TASK: u32 = 256;

pub(super) fn find(terrain: &Terrain) -> Vec<Barrier> {
    let count = terrain.mesh.info().triangles as u32;
    let next_task = AtomicU32::new(0);
    // Each thread keeps one finder, with what that remembers of the level.
    let on_thread = |_| {
        let mut finder = Finder { terrain, probe: Probe::for_many(terrain), found: Vec::new() };
        let mut found = Vec::new();
        while let first = next_task.fetch_add(TRIANGLES_A_TASK, Relaxed)
            && first < count
        {
            for triangle in first..count.min(first + TRIANGLES_A_TASK) {
                if terrain.facing(triangle) == Facing::Walkable
                    && let corners = terrain.corners(triangle)
                    && let Some(ground) = Plane::of(corners)
                {
                    finder.ledges(triangle, corners, ground);
                    finder.obstacles(corners, ground);
                    found.extend(finder.found.drain(..).map(|barrier| (triangle, barrier)));
                }
            }
        }
        found
    };
    let mut found: Vec<(u32, Barrier)> =
        (0..rayon::current_num_threads()).into_par_iter().flat_map_iter(on_thread).collect();
    found.sort_by_key(|entry| entry.0);
    found.into_iter().map(|entry| entry.1).collect()
}

struct Finder<'a> {
    terrain: &'a Terrain,
    probe: Probe<'a>,
    /// On the triangle in hand.
    found: Vec<Barrier>,
}

impl Finder<'_> {
    fn ledges(&mut self, triangle: u32, corners: [DVec3; 3], ground: Plane) {
        let terrain = self.terrain;
        let flat = corners.map(DVec3::xz);
        let winding = turn(flat[0], flat[1], flat[2]).signum();
        for (edge, &other) in terrain.mesh.surface().neighbours[triangle as usize].iter().enumerate() {
            if other != NO_NEIGHBOUR && terrain.facing(other) == Facing::Walkable {
                // Neighbours are wound alike, so one that is not has folded back over this one.
                let [a, b, c] = terrain.corners(other).map(DVec3::xz);
                if turn(a, b, c).signum() == winding {
                    continue;
                }
            }
            let ends = [flat[edge], flat[(edge + 1) % 3]];
            let outward = (ends[0] - ends[1]).perp().normalize_or_zero() * winding;
            self.keep_where(ends, ground, |finder, at| {
                finder.is_bare(ground.at(at - outward * terrain.hair)) && !finder.leads_on(ground.at(at), outward)
            });
        }
    }

    /// Whether the floor at a place is the one of that height, or else the foot of something steep that stands on it.
    fn is_bare(&mut self, place: DVec3) -> bool {
        let terrain = self.terrain;
        let level = terrain.slack + 2.0 * terrain.hair * terrain.steepness;
        let floor = self.probe.floor_near(place, terrain.climb + level);
        floor.is_some_and(|floor| {
            (floor.y - place.y).abs() <= level || (floor.facing == Facing::Steep && floor.y > place.y)
        })
    }

    /// Whether it is bare, and not merely the bottom of a crack that runs square to a `way`.
    fn is_open(&mut self, place: DVec3, way: DVec2) -> bool {
        self.is_bare(place) && !self.probe.is_under_a_crack(place, way)
    }

    /// Whether a step from an edge finds ground, and not a mere sill on the way down a wall.
    fn leads_on(&mut self, from: DVec3, way: DVec2) -> bool {
        let terrain = self.terrain;
        let Some(landing) = self.foothold(from, way, 0.0) else { return false };
        if landing > from.y - terrain.slack - terrain.hair * terrain.steepness {
            return true;
        }
        let body = from + DVec3::Y * terrain.climb.midpoint(terrain.height);
        self.foothold(from, way, terrain.tread).is_some()
            || terrain.is_blocked(body, body + lifted(way * (terrain.tread + terrain.hair), 0.0))
    }

    /// The height of the first ground at least `least` ahead: up or down, over a crack, or across a bevel.
    fn foothold(&mut self, from: DVec3, way: DVec2, least: f64) -> Option<f64> {
        let terrain = self.terrain;
        let reach = terrain.climb + terrain.slack + (least + terrain.hair) * terrain.steepness;
        let crack = terrain.crack;
        let across_crack = (0..=FOOTHOLDS[0]).map(|step| crack * f64::from(step) / f64::from(FOOTHOLDS[0]));
        let across_bevel = (1..=FOOTHOLDS[1]).map(|step| terrain.stride * f64::from(step) / f64::from(FOOTHOLDS[1]));
        for distance in across_crack.chain(across_bevel.filter(|&distance| distance > crack)) {
            let to = from + lifted(way * (least + distance + terrain.hair), 0.0);
            match self.probe.floor_near(to, reach) {
                Some(Hit { y, .. })
                    if y < from.y - crack * terrain.steepness && self.probe.is_under_a_crack(to.with_y(y), way) => {}
                Some(Hit { y, facing: Facing::Walkable }) => {
                    // A thin wall may stand in the crack.
                    let heights = [reach + terrain.slack, 0.5 * (reach + terrain.height)].map(|y| DVec3::Y * y);
                    let is_walled = |lift: &DVec3| terrain.is_blocked(from + lift, to + lift);
                    return (distance == 0.0 || !heights.iter().any(is_walled)).then_some(y);
                }
                None if distance >= crack => return None,
                _ => {}
            }
        }
        None
    }

    fn obstacles(&mut self, corners: [DVec3; 3], ground: Plane) {
        let terrain = self.terrain;
        let [lowest, highest] = [terrain.climb + terrain.slack, terrain.height - terrain.slack];
        let flat = corners.map(DVec3::xz);
        let winding = turn(flat[0], flat[1], flat[2]).signum();
        let bounds = DAabb::of(corners).grown(terrain.hair);
        let region = DAabb { min: bounds.min + DVec3::Y * lowest, max: bounds.max + DVec3::Y * highest };
        let sides = [0, 1, 2]
            .map(|side| (flat[side], (flat[(side + 1) % 3] - flat[side]).perp().normalize_or_zero() * winding));
        let within = |side: usize, corner: DVec3| sides[side].1.dot(corner.xz() - sides[side].0) + terrain.hair;
        let (mut polygon, mut spare, mut ring) = (Vec::new(), Vec::new(), Vec::new());
        terrain.each_in(region, |triangle, other| {
            if (0..3).any(|side| other.iter().all(|&corner| within(side, corner) < 0.0)) {
                return;
            }
            // Heights are counted from the ground.
            polygon.clear();
            polygon.extend(other.iter().map(|corner| corner.with_y(corner.y - ground.at(corner.xz()).y)));
            clip(&mut polygon, &mut spare, |corner| corner.y - lowest);
            clip(&mut polygon, &mut spare, |corner| highest - corner.y);
            for side in 0..3 {
                clip(&mut polygon, &mut spare, |corner| within(side, corner));
            }
            if !polygon.is_empty() {
                let normal = (other[1] - other[0]).cross(other[2] - other[0]);
                let is_a_riser = terrain.facing(triangle) != Facing::Walkable && normal.y.abs() < normal.xz().length();
                ring.clear();
                ring.extend(polygon.iter().map(|corner| corner.xz()));
                self.outline(&ring, ground, is_a_riser);
            }
        });
    }

    /// Keeps the parts of an obstacle's outline that have bare ground outside them. For a riser, that may be a tread away.
    fn outline(&mut self, ring: &[DVec2], ground: Plane, is_a_riser: bool) {
        let Terrain { hair, tread, .. } = *self.terrain;
        let faces_ground = |finder: &mut Self, at: DVec2, way: DVec2, gap: f64| {
            finder.is_open(ground.at(at + way * gap), way)
                || (is_a_riser && finder.is_open(ground.at(at + way * (gap + tread)), way))
        };
        let farthest = |from: DVec2| {
            let distance = |corner: &DVec2| corner.distance_squared(from);
            ring.iter().copied().max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(from)
        };
        let ends = [farthest(ring[0]), farthest(farthest(ring[0]))];
        let area = signed_area(ring);
        if 2.0 * area.abs() <= 0.5 * hair * ends[0].distance(ends[1]) {
            // A wall, seen from above.
            let aside = (ends[1] - ends[0]).perp().normalize_or(DVec2::X);
            return self.keep_where(ends, ground, |finder, at| {
                [aside, -aside].into_iter().any(|way| faces_ground(finder, at, way, 1.5 * hair))
            });
        }
        for [a, b] in edges(ring) {
            let outward = (a - b).perp().normalize_or_zero() * area.signum();
            self.keep_where([a, b], ground, |finder, at| faces_ground(finder, at, outward, hair));
        }
    }

    /// Whether a segment lies along a barrier that has been found. Most do: each face of a wall gives the line of the floor's edge again.
    fn is_known(&self, ends: [DVec2; 2], within: f64) -> bool {
        let (first, rest) = self.found.split_at(RECALLED.min(self.found.len()));
        let past_an_end = 2.0 * self.terrain.hair;
        first.iter().chain(rest.iter().rev().take(RECALLED)).any(|[a, b]| {
            let (way, length) = (b - a).xz().normalize_and_length();
            ends.iter().map(|end| end - a.xz()).all(|end| {
                way.perp_dot(end).abs() <= within && (-past_an_end..=length + past_an_end).contains(&way.dot(end))
            })
        })
    }

    /// Adds the stretches of a segment where a test holds. It is tried once in the agent's radius, since no ground is narrower
    /// than that, and each change is then closed in on.
    fn keep_where(&mut self, [a, b]: [DVec2; 2], ground: Plane, test: impl Fn(&mut Self, DVec2) -> bool) {
        let length = a.distance(b);
        let inset = 2.0 * self.terrain.hair;
        let is_a_point = length <= 4.0 * inset;
        if self.is_known([a, b], if is_a_point { inset } else { ON_THE_LINE }) {
            return;
        }
        if is_a_point {
            if test(self, a.midpoint(b)) {
                self.found.push([ground.at(a), ground.at(b)]);
            }
            return;
        }
        let place = |along: f64| a.lerp(b, along / length);
        let pieces = (length / self.terrain.radius.clamp(1.0, LONGEST_PIECE)).ceil() as u32;
        let mut start = test(self, place(inset)).then_some(a);
        let mut before = inset;
        for piece in 1..=pieces {
            let along = inset + (length - 2.0 * inset) * f64::from(piece) / f64::from(pieces);
            if test(self, place(along)) != start.is_some() {
                let mut after = along;
                for _ in 0..HALVINGS {
                    let middle = before.midpoint(after);
                    if test(self, place(middle)) == start.is_some() { before = middle } else { after = middle }
                }
                match start.take() {
                    Some(start) => self.found.push([ground.at(start), ground.at(place(after))]),
                    None => start = Some(place(before)),
                }
            }
            before = along;
        }
        if let Some(start) = start {
            self.found.push([ground.at(start), ground.at(b)]);
        }
    }
}
