//! Walkable ground, and shortest paths over it. Y is up, and lengths are measured in X and Z.
//!
//! A [`NavMesh`] holds the places where the agent's centre can be. It comes from a [`FloorPlan`] or from a level mesh.
//! Its [`Polygons`] are the simpler form that a game ships.

mod detour;
mod exact;
mod file;
mod floor;
mod funnel;
mod level;
mod polygons;
mod rings;
mod topology;
mod triangulate;
mod validate;

use crate::base::choice::choice;
use crate::geometry::DAabb;
use crate::geometry::planar::{lifted, nearest_on_segment, turn};
use crate::spatial::DynamicBvh;
use crate::{Error, Result};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::ControlFlow::Continue;
use topology::{Topology, holds};

pub use crate::scene::camera::Up;
pub use floor::{FloorPlan, Obstacle};
pub(in crate::lab) use level::HEIGHT_ERROR;
pub use polygons::{Polygon, Polygons, Simplification};
pub use validate::Validation;

/// Who walks: an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// It keeps this far from walls, so it cannot pass a gap of twice this or less.
    pub radius: f64,
    /// It passes under anything higher.
    pub height: f64,
    /// The tallest step that it can take. Levels only.
    pub climb: f64,
    /// The steepest slope that it can walk, in degrees. Levels only.
    pub slope: f64,
    /// The largest cell that a level may be sampled with, if it is over the limits at the cell that suits this agent.
    /// That widens the agent, so it must be asked for.
    pub(crate) coarsest_cell: f64,
}

impl Default for Agent {
    fn default() -> Self {
        Self::new(0.6, 2.0)
    }
}

impl Agent {
    /// An agent that climbs 0.4 and walks slopes of 45°.
    pub fn new(radius: f64, height: f64) -> Self {
        Self { radius, height, climb: 0.4, slope: 45.0, coarsest_cell: 0.0 }
    }

    fn check(&self) -> Result<()> {
        let is_size = |size: f64| size >= 0.0 && size.is_finite();
        if !(is_size(self.radius)
            && is_size(self.climb)
            && is_size(self.height)
            && self.height > 0.0
            && (0.0..90.0).contains(&self.slope))
        {
            return Err(Error::invalid(
                "the agent needs a height above 0, a radius and climb of 0 or more, and a slope under 90°",
            ));
        }
        Ok(())
    }
}

choice! {
    /// How a path is found.
    #[derive(Default)]
    pub enum Search {
        /// The shortest path there is, at any angle.
        #[default]
        Exact = "exact",
        /// A* from triangle to triangle, then pulled tight. It can pick the wrong way around an obstacle.
        Funnel = "funnel",
    }
}

/// A way from one place to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Its ends and corners. On a level there are more between them, where the ground rises or falls.
    pub points: Vec<DVec3>,
    /// Seen from above.
    pub length: f64,
}

choice! {
    /// Why there is no path.
    pub(crate) enum Hindrance {
        Start = "start",
        Goal = "goal",
        Apart = "apart",
    }
}

/// A path that was not found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NoWay {
    pub reason: Hindrance,
    /// The ground nearest a start that is off it; otherwise the nearest to the goal that the start leads to.
    pub nearest: Option<DVec3>,
}

/// A triangle of ground that a search has looked at.
pub(crate) type Glance = [DVec3; 3];

/// A point of the ground, and every triangle that holds it.
struct Spot {
    at: DVec3,
    triangles: Vec<u32>,
}

/// Walkable ground, as triangles.
#[derive(Clone, Debug)]
pub struct NavMesh {
    mesh: Topology,
    index: DynamicBvh<u32>,
    agent: Agent,
    /// How far a point may be from the ground, sideways and vertically, and still count as on it.
    snap: [f64; 2],
    terrain: Option<level::Terrain>,
    /// Of the places that come in and go out. Inside, Y is up.
    up: Up,
}

impl NavMesh {
    fn new(mesh: Topology, agent: Agent, snap: [f64; 2], terrain: Option<level::Terrain>) -> Self {
        let flat_box = |triangle: u32| DAabb::of(mesh.corners(triangle).map(|corner| lifted(corner, 0.0)));
        Self {
            index: (0..mesh.count()).map(|triangle| (flat_box(triangle), triangle)).collect(),
            mesh,
            agent,
            snap,
            terrain,
            up: Up::Y,
        }
    }

    /// Every triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> + '_ {
        (0..self.mesh.count()).map(|triangle| self.mesh.triangle(triangle).map(|corner| self.up.as_filed(corner)))
    }

    /// The island of each triangle.
    pub(crate) fn islands(&self) -> &[u32] {
        &self.mesh.islands
    }

    /// Whether a place is high over the largest island, and on no storey of it.
    pub(crate) fn is_overhead(&self, place: DVec3) -> bool {
        let (place, Agent { radius, height, .. }) = (self.up.upright(place), self.agent);
        let near = self.near([place.xz() - 2.0 * radius, place.xz() + 2.0 * radius]);
        let grounds = near.iter().filter(|found| found.2 == 0).map(|found| self.nearest_in(found.0, place));
        let drops =
            grounds.filter(|ground| ground.xz().distance(place.xz()) <= 2.0 * radius).map(|ground| place.y - ground.y);
        drops.filter(|&drop| drop > -0.5 * height).min_by(f64::total_cmp).is_some_and(|drop| drop > 0.9 * height)
    }

    /// Whether a triangle of the level is a ceiling, or a roof over the largest island.
    pub(crate) fn is_a_roof(&self, triangle: u32) -> bool {
        let Some(terrain) = &self.terrain else { return false };
        terrain.lying_face(triangle).is_some_and(|(middle, is_a_ceiling)| is_a_ceiling || self.is_overhead(middle))
    }

    /// The number of pieces of ground that no path joins.
    pub fn island_count(&self) -> usize {
        self.mesh.island_count
    }

    /// Whether the agent's centre can be here. On a level, the ground must be within the agent's height.
    pub fn is_walkable(&self, point: DVec3) -> bool {
        self.locate(self.up.upright(point), [0.0, self.snap[1]]).is_some()
    }

    /// The nearest place where the agent's centre can be; `None` if there is no ground at all.
    pub fn nearest_walkable(&self, point: DVec3) -> Option<DVec3> {
        self.nearest(self.up.upright(point), None).map(|nearest| self.up.as_filed(nearest))
    }

    /// Searches ever wider squares, until one has ground that nothing outside it could be nearer than.
    fn nearest(&self, point: DVec3, island: Option<u32>) -> Option<DVec3> {
        let bounds = *self.index.level(0).first().filter(|_| point.is_finite())?;
        let farthest = (point - bounds.min).abs().max((point - bounds.max).abs()).xz().max_element();
        let mut reach = farthest / 4096.0;
        loop {
            let near = self.near([point.xz() - reach, point.xz() + reach]);
            let allowed = near.iter().filter(|found| island.is_none_or(|island| island == found.2));
            let places = allowed.map(|found| self.nearest_in(found.0, point));
            let best = places.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
            if reach >= farthest || best.is_some_and(|best| best.distance(point) <= reach) {
                return best.map(|best| self.settled(best));
            }
            reach *= 4.0;
        }
    }

    fn settled(&self, point: DVec3) -> DVec3 {
        self.terrain.as_ref().map_or(point, |terrain| terrain.settled(point))
    }

    /// Why two places have no path between them.
    pub(crate) fn why_not(&self, from: DVec3, to: DVec3) -> NoWay {
        let [from, to] = [from, to].map(|end| self.up.upright(end));
        let (reason, nearest) = match self.locate(from, self.snap) {
            None => (Hindrance::Start, self.nearest(from, None)),
            Some(start) => {
                let reason = if self.locate(to, self.snap).is_none() { Hindrance::Goal } else { Hindrance::Apart };
                (reason, self.nearest(to, Some(self.mesh.islands[start.triangles[0] as usize])))
            }
        };
        NoWay { reason, nearest: nearest.map(|nearest| self.up.as_filed(nearest)) }
    }

    /// The shortest path, if there is one. On a floor plan, heights are ignored and both ends must be on the ground.
    /// On a level, each end snaps to the nearest ground within the agent's radius sideways and its height vertically.
    pub fn path(&self, from: DVec3, to: DVec3) -> Option<Path> {
        self.path_with(from, to, Search::Exact)
    }

    /// Like [`NavMesh::path`], by a chosen search.
    pub fn path_with(&self, from: DVec3, to: DVec3, search: Search) -> Option<Path> {
        self.path_traced(from, to, search, None)
    }

    pub(crate) fn path_traced(
        &self,
        from: DVec3,
        to: DVec3,
        search: Search,
        mut trace: Option<&mut Vec<Glance>>,
    ) -> Option<Path> {
        let [from, to] = [from, to].map(|end| self.up.upright(end));
        let (start, goal) = (self.locate(from, self.snap)?, self.locate(to, self.snap)?);
        let islands = |spot: &Spot| {
            spot.triangles.iter().map(|&triangle| self.mesh.islands[triangle as usize]).collect::<Vec<_>>()
        };
        islands(&start).into_iter().find(|island| islands(&goal).contains(island))?;
        let corners = match search {
            Search::Exact => exact::search(&self.mesh, &start, &goal, trace.as_deref_mut())?,
            Search::Funnel => funnel::search(&self.mesh, &start, &goal, trace.as_deref_mut())?,
        };
        let mut points: Vec<DVec3> = [start.at]
            .into_iter()
            .chain(corners.into_iter().map(|vertex| self.mesh.vertex(vertex)))
            .chain([goal.at])
            .collect();
        // A path that runs along a wall passes corners without turning.
        for index in (1..points.len() - 1).rev() {
            if turn(points[index - 1].xz(), points[index].xz(), points[index + 1].xz()) == 0.0 {
                points.remove(index);
            }
        }
        let length = points.windows(2).map(|ends| ends[0].xz().distance(ends[1].xz())).sum();
        if let Some(terrain) = &self.terrain {
            points = terrain.drape(&points);
        }
        for point in points.iter_mut().chain(trace.into_iter().flatten().flatten()) {
            *point = self.up.as_filed(*point);
        }
        Some(Path { points, length })
    }

    /// The island that a point is on, or within `reach` of.
    pub(crate) fn island_at(&self, point: DVec2, reach: f64) -> Option<u32> {
        self.locate(lifted(point, 0.0), [reach.max(self.snap[0]), f64::INFINITY])
            .map(|spot| self.mesh.islands[spot.triangles[0] as usize])
    }

    /// The triangles whose boxes meet a box of the plan, each with its island.
    pub(crate) fn near(&self, [low, high]: [DVec2; 2]) -> Vec<(u32, [DVec2; 3], u32)> {
        let mut found = Vec::new();
        let _ = self.index.query::<()>(DAabb { min: lifted(low, 0.0), max: lifted(high, 0.0) }, |_, &triangle| {
            found.push((triangle, self.mesh.corners(triangle), self.mesh.islands[triangle as usize]));
            Continue(())
        });
        found
    }

    fn nearest_in(&self, triangle: u32, point: DVec3) -> DVec3 {
        let (corners, flat) = (self.mesh.corners(triangle), point.xz());
        let on_edges = [0, 1, 2].map(|edge| nearest_on_segment([corners[edge], corners[(edge + 1) % 3]], flat));
        let nearest = on_edges
            .into_iter()
            .min_by(|a, b| a.distance_squared(flat).total_cmp(&b.distance_squared(flat)))
            .unwrap_or(flat);
        let at = if holds(corners, flat) { flat } else { nearest };
        lifted(at, self.mesh.height_in(triangle, at))
    }

    fn locate(&self, point: DVec3, [sideways, vertically]: [f64; 2]) -> Option<Spot> {
        let near = self.near([point.xz() - sideways, point.xz() + sideways]);
        let cost = |at: DVec3| {
            if self.terrain.is_some() { at.distance_squared(point) } else { at.xz().distance_squared(point.xz()) }
        };
        let options = near.iter().map(|&(triangle, corners, _)| (triangle, corners, self.nearest_in(triangle, point)));
        let allowed =
            options.filter(|(.., at)| at.xz().distance(point.xz()) <= sideways && (at.y - point.y).abs() <= vertically);
        let (first, corners, nearest) = allowed.min_by(|a, b| cost(a.2).total_cmp(&cost(b.2)))?;
        // The nearest point of an edge may be rounded to just outside it.
        let middle = (corners[0] + corners[1] + corners[2]) / 3.0;
        let inward =
            [0.0, 1e-12, 1e-9, 1e-6, 1e-3].into_iter().map(|share| nearest.xz() + (middle - nearest.xz()) * share);
        let at = inward.into_iter().find(|&at| holds(corners, at)).unwrap_or(middle);
        let mut triangles = vec![first];
        for next in 0.. {
            let Some(&triangle) = triangles.get(next) else { break };
            let others: Vec<u32> = self
                .mesh
                .neighbours(triangle)
                .filter(|other| !triangles.contains(other) && holds(self.mesh.corners(*other), at))
                .collect();
            triangles.extend(others);
        }
        Some(Spot { at: self.settled(lifted(at, nearest.y)), triangles })
    }
}

/// An entry of a search's queue, least cost first.
struct Queued<T>(f64, T);

impl<T> Ord for Queued<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        // Costs are never negative, so their bits sort as they do.
        other.0.to_bits().cmp(&self.0.to_bits())
    }
}

impl<T> PartialOrd for Queued<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Queued<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Queued<T> {}
