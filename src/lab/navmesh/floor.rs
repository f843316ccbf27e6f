//! Walkable ground from a floor plan: the zones, less the obstacles, shrunk by the agent's radius.

use super::topology::Topology;
use super::triangulate::triangulate;
use super::{Agent, NavMesh};
use crate::Result;
use crate::geometry::planar::{Convex, Region, edges, lifted};
use glam::DVec2;
use i_overlay::core::{fill_rule::FillRule, overlay_rule::OverlayRule};
use i_overlay::float::single::SingleFloatOverlay;

/// The most that one straight piece of an arc turns, in radians. The pieces lie outside the arc, by 0.6% at most.
const ARC_PIECE: f64 = 0.21;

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

/// Closed outlines with the inside on their left.
pub(super) type Rings = Vec<Vec<DVec2>>;

impl FloorPlan {
    /// A plan with no obstacles yet.
    pub fn new(zones: Vec<Region>, agent: Agent) -> Self {
        Self { zones, obstacles: Vec::new(), agent }
    }

    /// The ground on which the agent's centre can be, as a constrained Delaunay triangulation.
    pub fn navmesh(&self) -> Result<NavMesh> {
        self.agent.check()?;
        let (floor, radius) = (self.floor(), self.agent.radius);
        let size = floor.iter().flatten().map(|corner| corner.distance(floor[0][0])).fold(0.0, f64::max);
        // The hair more closes a gap of exactly the agent's width, whatever the rounding.
        let margin = if radius > 0.0 { radius + 1e-9 * size } else { 0.0 };
        let mut cuts: Rings =
            self.blocking().map(|outline| swollen(&outline.corners, outline.radius + margin)).collect();
        for ring in floor.iter().filter(|_| radius > 0.0) {
            cuts.extend(edges(ring).map(|edge| swollen(&edge, margin)));
        }
        let (points, triangles) = triangulate(&subtract(&floor, &cuts))?;
        let vertices: Vec<_> = points.into_iter().map(|point| lifted(point, 0.0)).collect();
        Ok(NavMesh::new(Topology::new(&vertices, &triangles), [0.02 * radius + 1e-7 * size, f64::INFINITY], None))
    }

    /// The floor with what blocks the agent cut out of it.
    pub(crate) fn free_zones(&self) -> Vec<Region> {
        let cuts: Rings = self.blocking().map(|outline| swollen(&outline.corners, outline.radius)).collect();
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

pub(super) fn subtract(kept: &Rings, cuts: &Rings) -> Rings {
    shapes_left(kept, cuts).flatten().collect()
}

/// Each piece that is left, as its outline and its holes.
fn shapes_left(kept: &Rings, cuts: &Rings) -> impl Iterator<Item = Rings> + use<> {
    let plain = |rings: &Rings| {
        rings.iter().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect::<Vec<Vec<[f64; 2]>>>()
    };
    let shapes = plain(kept).overlay_as::<i64>(&plain(cuts), OverlayRule::Difference, FillRule::NonZero);
    shapes.into_iter().map(|rings| rings.into_iter().map(|ring| ring.into_iter().map(DVec2::from).collect()).collect())
}

/// A convex outline, or a segment or point, grown by `margin` with round corners.
pub(super) fn swollen(corners: &[DVec2], margin: f64) -> Vec<DVec2> {
    if margin == 0.0 {
        return corners.to_vec();
    }
    let count = corners.len();
    let outward = |from: usize| (corners[from % count] - corners[(from + 1) % count]).perp().normalize_or(DVec2::X);
    let arc = |index: usize| {
        let (from, to) = (outward(index + count - 1), outward(index));
        let angle = if count > 2 { from.angle_to(to).max(0.0) } else { std::f64::consts::TAU / count as f64 };
        let pieces = (angle / ARC_PIECE).ceil().max(1.0);
        let reach = margin / libm::cos(angle / pieces / 2.0);
        (0..pieces as usize).map(move |piece| {
            let (sine, cosine) = libm::sincos(angle * (piece as f64 + 0.5) / pieces);
            corners[index] + DVec2::new(cosine, sine).rotate(from) * reach
        })
    };
    (0..count).flat_map(arc).collect()
}
