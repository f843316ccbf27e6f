//! Whether a new obstacle may go where it is, and where else it could.

use super::floor::ARC_PIECE;
use super::rings::{Rings, subtract, swollen};
use super::{FloorPlan, NavMesh, Obstacle};
use crate::Result;
use crate::geometry::planar::{Convex, Region, edges, nearest_on_segment};
use glam::DVec2;

/// How many places are tried, nearest first, for one that blocks no path.
const MOST_TRIES: usize = 400;

/// The verdict on a new obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// Whether it fits and blocks no path.
    pub is_valid: bool,
    /// Whether all of it is on the floor, and clear of the other obstacles. It may touch them.
    pub fits: bool,
    /// Whether it cuts off places that were joined.
    pub blocks_path: bool,
}

impl FloorPlan {
    /// Judges a new obstacle. It blocks a path if it covers or parts any of the `waypoints` that could reach each
    /// other before; or, with none given, if it splits the ground in two.
    pub fn validate(&self, new: &Obstacle, waypoints: &[DVec2]) -> Result<Validation> {
        let (fits, blocks_path) =
            (self.fits(&Region { rings: self.floor() }, new), self.blocks(&self.navmesh()?, new, waypoints)?);
        Ok(Validation { is_valid: fits && !blocks_path, fits, blocks_path })
    }

    /// The shortest move, without turning, that makes a new obstacle valid; `None` if none is found. It is exact
    /// unless the nearest place that fits would block a path, and then good to about half the agent's radius.
    pub fn nearest_valid(&self, new: &Obstacle, waypoints: &[DVec2]) -> Result<Option<DVec2>> {
        let (floor, before) = (Region { rings: self.floor() }, self.navmesh()?);
        let moved = |shift: DVec2| Obstacle {
            outline: Convex { corners: new.outline.corners.iter().map(|&at| at + shift).collect(), ..new.outline },
            ..*new
        };
        // The moves that would hit a thing are its Minkowski difference with the newcomer.
        let hitting = |corners: &[DVec2], radius: f64| {
            let differences: Vec<DVec2> =
                corners.iter().flat_map(|&a| new.outline.corners.iter().map(move |&b| a - b)).collect();
            swollen(&Convex::hull(&differences).corners, radius + new.outline.radius, ARC_PIECE)
        };
        let others = self.others(new).map(|other| hitting(&other.corners, other.radius));
        let forbidden: Rings = floor.edges().map(|edge| hitting(&edge, 0.0)).chain(others).collect();
        let anywhere: Rings =
            floor.rings.iter().map(|ring| ring.iter().map(|&at| at - new.outline.center()).collect()).collect();
        let spacing = (0.5 * self.agent.radius).max(0.005 * floor.area().sqrt());
        let mut shifts = vec![DVec2::ZERO];
        // A place that fits exactly is a line or a point, which a subtraction loses, so the forbidden outlines count too.
        for edge in subtract(&anywhere, &forbidden).iter().chain(&forbidden).flat_map(|ring| edges(ring)) {
            let pieces = (edge[0].distance(edge[1]) / spacing).clamp(1.0, 200.0) as usize;
            shifts.extend(
                (0..pieces)
                    .map(|piece| edge[0].lerp(edge[1], piece as f64 / pieces as f64))
                    .chain([nearest_on_segment(edge, DVec2::ZERO)]),
            );
        }
        shifts.extend(
            (0..41 * 41).map(|cell| DVec2::new(f64::from(cell % 41 - 20), f64::from(cell / 41 - 20)) * spacing),
        );
        shifts.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        for shift in shifts.into_iter().filter(|&shift| self.fits(&floor, &moved(shift))).take(MOST_TRIES) {
            if !self.blocks(&before, &moved(shift), waypoints)? {
                return Ok(Some(shift));
            }
        }
        Ok(None)
    }

    /// The obstacles on the same side of the agent's head.
    fn others(&self, new: &Obstacle) -> impl Iterator<Item = &Convex> {
        let is_low = new.bottom < self.agent.height;
        self.obstacles
            .iter()
            .filter(move |other| (other.bottom < self.agent.height) == is_low)
            .map(|other| &other.outline)
    }

    fn fits(&self, floor: &Region, new: &Obstacle) -> bool {
        floor.holds(&new.outline)
            && self.others(new).all(|other| other.contact(&new.outline).is_none_or(|contact| contact.depth == 0.0))
    }

    fn blocks(&self, before: &NavMesh, new: &Obstacle, waypoints: &[DVec2]) -> Result<bool> {
        let mut plan = self.clone();
        plan.obstacles.push(new.clone());
        let after = plan.navmesh()?;
        let islands: Vec<(u32, Option<u32>)> =
            waypoints.iter().filter_map(|&at| Some((before.island_at(at, 0.0)?, after.island_at(at, 0.0)))).collect();
        let is_parted = |a: &(u32, Option<u32>)| a.1.is_none() || islands.iter().any(|b| a.0 == b.0 && a.1 != b.1);
        Ok(if waypoints.is_empty() {
            after.island_count() > before.island_count()
        } else {
            islands.iter().any(is_parted)
        })
    }
}
