//! Walkable ground from a floor plan: the zones, less the obstacles, shrunk by the agent's radius.

use super::rings::{Rings, shapes_left, shrunk, subtract, swollen};
use super::topology::Topology;
use super::triangulate::triangulate;
use super::{Agent, NavMesh};
use crate::base::text::grouped;
use crate::geometry::planar::{Convex, Region, lifted};
use crate::{Error, Result};

/// The most that one straight piece of an arc turns, in radians. The pieces lie outside the arc, by 0.6% at most.
pub(super) const ARC_PIECE: f64 = 0.21;
/// Of the zones, their holes and the obstacles together.
const MOST_CORNERS: usize = 1_000_000;

/// Something in the way.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Seen from above, in X and Z.
    pub outline: Convex,
    /// The height of its underside above the floor. At the agent's height or more, it does not block.
    pub bottom: f64,
}

/// A floor at height 0, in X and Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloorPlan {
    /// Zones that overlap or share an edge are one floor.
    pub zones: Vec<Region>,
    /// What stands on it or hangs over it.
    pub obstacles: Vec<Obstacle>,
    /// Who walks on it.
    pub agent: Agent,
}

impl FloorPlan {
    /// A plan with no obstacles yet.
    pub fn new(zones: Vec<Region>, agent: Agent) -> Self {
        Self { zones, obstacles: Vec::new(), agent }
    }

    /// The ground on which the agent's centre can be, as a constrained Delaunay triangulation.
    pub fn navmesh(&self) -> Result<NavMesh> {
        self.agent.check()?;
        let rings = self.zones.iter().flat_map(|zone| &zone.rings);
        let corners: usize = rings.chain(self.blocking().map(|outline| &outline.corners)).map(Vec::len).sum();
        if corners > MOST_CORNERS {
            let [corners, limit] = [corners, MOST_CORNERS].map(grouped);
            return Err(Error::invalid(format!("the floor has {corners} corners, which is over the limit of {limit}")));
        }
        let (floor, radius) = (self.floor(), self.agent.radius);
        let size = floor.iter().flatten().map(|corner| corner.distance(floor[0][0])).fold(0.0, f64::max);
        // The hair more closes a gap of exactly the agent's width, whatever the rounding.
        let margin = if radius > 0.0 { radius + 1e-9 * size } else { 0.0 };
        let cuts: Rings =
            self.blocking().map(|outline| swollen(&outline.corners, outline.radius + margin, ARC_PIECE)).collect();
        let inner =
            if radius > 0.0 { floor.iter().map(|ring| shrunk(ring, margin, ARC_PIECE)).collect() } else { floor };
        let ground = subtract(&inner, &cuts);
        drop((inner, cuts));
        let (points, triangles) = triangulate(&ground, &[])?;
        let vertices: Vec<_> = points.into_iter().map(|point| lifted(point, 0.0)).collect();
        Ok(NavMesh::new(
            Topology::new(&vertices, &triangles),
            self.agent,
            [0.02 * radius + 1e-7 * size, f64::INFINITY],
            None,
        ))
    }

    /// The floor with what blocks the agent cut out of it.
    pub(crate) fn free_zones(&self) -> Vec<Region> {
        let cuts: Rings = self.blocking().map(|outline| swollen(&outline.corners, outline.radius, ARC_PIECE)).collect();
        shapes_left(&self.floor(), &cuts).map(|rings| Region { rings }).collect()
    }

    fn blocking(&self) -> impl Iterator<Item = &Convex> {
        self.obstacles.iter().filter(|obstacle| obstacle.bottom < self.agent.height).map(|obstacle| &obstacle.outline)
    }

    /// The zones as one.
    pub(super) fn floor(&self) -> Rings {
        subtract(&self.zones.iter().flat_map(|zone| zone.rings.clone()).collect(), &Vec::new())
    }
}
