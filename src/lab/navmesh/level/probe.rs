//! The floors in single columns of a level.

use super::blocks::Blocks;
use super::facing::Facing;
use super::terrain::{Hit, Terrain};
use crate::geometry::DAabb;
use crate::geometry::planar::lifted;
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::ControlFlow::Continue;

pub(super) struct Probe<'a> {
    terrain: &'a Terrain,
    column: Vec<Hit>,
    blocks: Option<Blocks>,
}

impl<'a> Probe<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, column: Vec::new(), blocks: None }
    }

    /// For thousands of places, each near the last. The answers are the same.
    pub fn for_many(terrain: &'a Terrain) -> Self {
        Self { blocks: Some(Blocks::new()), ..Self::new(terrain) }
    }

    /// The floor nearest a place in its column, if one is within `reach` above or below.
    pub fn floor_near(&mut self, place: DVec3, reach: f64) -> Option<Hit> {
        let Self { terrain, column, blocks } = self;
        column.clear();
        let [low, high] = [place.y - (reach + terrain.slack), place.y + (reach + terrain.height)];
        let mut add = |triangle: u32, corners: &[DVec3; 3]| {
            if let Some(y) = height_on(*corners, place.xz()) {
                column.push(Hit { y, facing: terrain.facing(triangle) });
            }
        };
        if !blocks.as_mut().is_some_and(|blocks| blocks.each_at(terrain, place, [low, high], &mut add)) {
            let _ = terrain.each_lying_in(
                DAabb { min: place.with_y(low), max: place.with_y(high) },
                |triangle, corners| {
                    add(triangle, &corners);
                    Continue(())
                },
            );
        }
        column.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let gap = |floor: &Hit| (floor.y - place.y).abs();
        let floors = (0..column.len()).filter_map(|index| terrain.floor(column, index));
        floors.filter(|floor| gap(floor) <= reach).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The same, but not a floor that is only seen through a crack.
    pub fn ground_near(&mut self, place: DVec3, reach: f64) -> Option<Hit> {
        let floor = self.floor_near(place, reach)?;
        let is_a_dip = floor.y < place.y - self.terrain.climb;
        (!is_a_dip || !self.is_under_any_crack(place.with_y(floor.y))).then_some(floor)
    }

    /// Whether a place on a floor lies under a crack that is walked over: there is higher ground just `across` it, and just
    /// the other way too, and one is a step from the other.
    pub fn is_under_a_crack(&mut self, place: DVec3, across: DVec2) -> bool {
        let Terrain { crack, climb, height, slack, steepness, .. } = *self.terrain;
        let lowest = place.y + crack * steepness + slack;
        let (aside, reach) = (lifted(across * crack, 0.0), (place.y + height - lowest) / 2.0);
        let is_a_rim = |floor: &Hit| floor.facing == Facing::Walkable && floor.y > lowest;
        let Some(far) = self.floor_near((place + aside).with_y(lowest + reach), reach).filter(is_a_rim) else {
            return false;
        };
        self.floor_near((place - aside).with_y(far.y), climb + slack).filter(is_a_rim).is_some()
    }

    pub fn is_under_any_crack(&mut self, place: DVec3) -> bool {
        [DVec2::X, DVec2::Y].into_iter().any(|across| self.is_under_a_crack(place, across))
    }
}

/// The height of a triangle over a point of the plan, if it is over it. Neighbours get the same number for an edge, but for its sign, so
/// no point slips between them.
#[inline(always)]
fn height_on([first, second, third]: [DVec3; 3], point: DVec2) -> Option<f64> {
    let (a, b, c) = (first.xz() - point, second.xz() - point, third.xz() - point);
    let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let total = weights.element_sum();
    let is_inside = (weights.cmpge(DVec3::ZERO).all() | weights.cmple(DVec3::ZERO).all()) & (total != 0.0);
    is_inside.then(|| weights.dot(DVec3::new(first.y, second.y, third.y)) / total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mesh;
    use crate::base::random::Random;
    use crate::lab::navmesh::level::facing;
    use crate::lab::navmesh::{Agent, Up};

    #[test]
    fn kept_blocks_give_the_floors_that_the_tree_gives() {
        let mut random = Random::new(1, 0);
        // Large and small triangles, and a crowd of tiny ones.
        let mut positions = Vec::new();
        for index in 0..3000 {
            let (spread, size) = [(10.0, 3.0), (10.0, 0.3), (0.4, 0.05)][if index < 60 { 0 } else { 1 + index % 2 }];
            let center = random.in_cube().as_dvec3() * spread;
            positions.extend([(); 3].map(|()| center + random.in_cube().as_dvec3() * size));
        }
        let triangles: Vec<[u32; 3]> = (0..3000).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let (mesh, agent) = (Mesh::from_triangles(&positions, &triangles).unwrap(), Agent::default());
        let terrain = Terrain::new(&mesh, &agent, Up::Y, facing::of_all(mesh.surface(), &agent, Up::Y).into(), 0.3);
        let (mut kept, mut direct) = (Probe::for_many(&terrain), Probe::new(&terrain));
        let mut floors = 0;
        for case in 0..20_000 {
            let place = terrain.on_grid(random.in_cube().as_dvec3() * if case % 4 == 0 { 0.5 } else { 14.0 });
            let reach = random.between(0.0, 1.2) * terrain.height;
            let [ours, theirs] =
                [&mut kept, &mut direct].map(|probe| probe.floor_near(place, reach).map(|hit| (hit.y, hit.facing)));
            assert_eq!(ours, theirs, "{place}");
            floors += usize::from(ours.is_some());
        }
        assert!(floors > 500, "{floors}");
    }
}
