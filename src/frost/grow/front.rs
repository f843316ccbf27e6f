//! How far each place is from where something starts, going over the surface and jumping between separate parts where
//! they are nearest.
//!
//! Distances run through a cloud of points on the surface, and not along the mesh's edges, so two huge triangles serve
//! as well as a scan. Lengths are in local units.

use crate::base::random::Random;
use crate::frost::Ground;
use crate::geometry::Aabb;
use crate::spatial::Octree;
use glam::Vec3;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::ControlFlow::Continue;

/// Points are linked within this many times their usual spacing, which gives each about twenty links.
const LINK: f32 = 2.5;
/// No two places of a model are further apart than this.
const WIDEST: f32 = 4.0;

pub(crate) struct Front {
    points: Vec<Vec3>,
    tree: Octree<u32>,
    link: f32,
    /// By point.
    distances: Vec<f32>,
    pub furthest: f32,
}

/// The sets of points that are linked, each known by one of them.
struct Groups(Vec<u32>);

impl Groups {
    fn of(&mut self, mut point: u32) -> u32 {
        while self.0[point as usize] != point {
            self.0[point as usize] = self.0[self.0[point as usize] as usize];
            point = self.0[point as usize];
        }
        point
    }

    /// Whether they were apart.
    fn join(&mut self, a: u32, b: u32) -> bool {
        let [a, b] = [a, b].map(|point| self.of(point));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}

fn within(tree: &Octree<u32>, center: Vec3, radius: f32) -> Vec<u32> {
    let mut found = Vec::with_capacity(32);
    let _ = tree.within::<()>(center, radius, |_, index| {
        found.push(index);
        Continue(())
    });
    found
}

impl Front {
    /// About how many points its cloud has.
    pub const POINTS: usize = 16_000;

    /// `None` if it has nowhere to start.
    pub(in crate::frost) fn new(ground: &Ground, bounds: Aabb, starts: &[Vec3]) -> Option<Self> {
        let mut random = Random::new(0, 0);
        let cloud =
            (0..Self::POINTS).map(|index| ground.sample((index as f64 + 0.5) / Self::POINTS as f64, &mut random).1);
        Self::through(cloud, ground.area(), bounds, starts)
    }

    /// The same, over any surfaces of this area.
    pub fn through(cloud: impl Iterator<Item = Vec3>, area: f32, bounds: Aabb, starts: &[Vec3]) -> Option<Self> {
        let mut points = (!starts.is_empty()).then(|| starts.to_vec())?;
        points.extend(cloud);
        let link = LINK * (area / Self::POINTS as f32).sqrt();
        let mut tree = Octree::new(bounds, 2.0 * link);
        (0..).zip(&points).for_each(|(index, &point)| tree.insert(point, index));
        let mut front = Self { points, tree, link, distances: Vec::new(), furthest: 0.0 };
        let mut links: Vec<Vec<u32>> = front.points.par_iter().map(|&point| within(&front.tree, point, link)).collect();
        front.bridge(bounds, &mut links);
        front.spread(starts.len(), &links);
        Some(front)
    }

    fn gap(&self, a: u32, b: u32) -> f32 {
        self.points[a as usize].distance(self.points[b as usize])
    }

    /// Links each group to its nearest, and so on until all are one. Each round looks twice as far, among fewer points.
    fn bridge(&self, bounds: Aabb, links: &mut [Vec<u32>]) {
        let all = 0..self.points.len() as u32;
        let mut groups = Groups(all.clone().collect());
        let mut count = self.points.len();
        for point in all.clone() {
            count -= links[point as usize].iter().filter(|&&other| groups.join(point, other)).count();
        }
        let mut reach = self.link;
        while count > 1 && reach < 2.0 * WIDEST {
            reach *= 2.0;
            let group_of: Vec<u32> = all.clone().map(|point| groups.of(point)).collect();
            let cell = |point: u32| (self.points[point as usize] * 4.0 / reach).floor().as_ivec3();
            let mut taken = HashSet::new();
            let scouts: Vec<u32> =
                all.clone().filter(|&point| taken.insert((cell(point), group_of[point as usize]))).collect();
            let mut tree = Octree::new(bounds, reach);
            scouts.iter().for_each(|&scout| tree.insert(self.points[scout as usize], scout));
            let nearest = |tree: &Octree<u32>, from: u32, reach: f32, is_wanted: &dyn Fn(u32) -> bool| {
                let others = within(tree, self.points[from as usize], reach).into_iter();
                others
                    .filter(|&other| is_wanted(group_of[other as usize]))
                    .min_by_key(|&other| (self.gap(from, other).to_bits(), other))
            };
            let stranger =
                |&scout: &u32| Some((scout, nearest(&tree, scout, reach, &|group| group != group_of[scout as usize])?));
            let mut pairs: Vec<(u32, u32)> = scouts.par_iter().filter_map(stranger).collect();
            pairs.sort_by_key(|&(a, b)| self.gap(a, b).to_bits());
            for (mut a, mut b) in pairs {
                if !groups.join(a, b) {
                    continue;
                }
                count -= 1;
                // The scouts are only near to the nearest points.
                for _ in 0..4 {
                    let nearer = nearest(&self.tree, b, self.gap(a, b), &|group| group == group_of[a as usize]);
                    (a, b) = (b, nearer.unwrap_or(a));
                }
                links[a as usize].push(b);
                links[b as usize].push(a);
            }
        }
    }

    /// Dijkstra's search, from the first so many points.
    fn spread(&mut self, starts: usize, links: &[Vec<u32>]) {
        self.distances = vec![f32::MAX; self.points.len()];
        self.distances[..starts].fill(0.0);
        let mut open: BinaryHeap<Reverse<(u32, u32)>> = (0..starts as u32).map(|start| Reverse((0, start))).collect();
        while let Some(Reverse((bits, point))) = open.pop() {
            let distance = f32::from_bits(bits);
            if distance > self.distances[point as usize] {
                continue;
            }
            self.furthest = distance;
            for &other in &links[point as usize] {
                let through = distance + self.gap(point, other);
                if through < self.distances[other as usize] {
                    self.distances[other as usize] = through;
                    open.push(Reverse((through.to_bits(), other)));
                }
            }
        }
    }

    /// The distance to a place, and the point of the cloud that the way there comes through.
    fn approach(&self, place: Vec3) -> (f32, Vec3) {
        let mut best = (f32::MAX, place);
        let mut reach = self.link;
        while best.0 == f32::MAX && reach < 2.0 * WIDEST {
            let _ = self.tree.within::<()>(place, reach, |point, index| {
                let through = self.distances[index as usize] + point.distance(place);
                if through < best.0 {
                    best = (through, point);
                }
                Continue(())
            });
            reach *= 2.0;
        }
        best
    }

    pub fn distance(&self, place: Vec3) -> f32 {
        self.approach(place).0.min(self.furthest + self.link)
    }

    /// The way that it goes at a place: a unit vector along the surface, or zero where it has none.
    pub fn way(&self, place: Vec3, normal: Vec3) -> Vec3 {
        let before = self.approach(place).1;
        (place - self.approach(before).1).reject_from_normalized(normal).normalize_or_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mesh, Settings};
    use glam::{DVec3, dvec3};

    /// A strip bent like a U, whose ends are near; and past the bend, across a gap, a square.
    #[test]
    fn it_goes_round_a_bend_and_jumps_a_gap_where_that_is_narrowest() {
        let profile = [(0.0, 0.0), (4.0, 0.0), (4.0, 1.0), (0.0, 1.0), (5.0, 0.0), (6.0, 0.0)];
        let positions: Vec<DVec3> = profile.iter().flat_map(|&(x, y)| [dvec3(x, y, 0.0), dvec3(x, y, 1.0)]).collect();
        let triangles: Vec<[u32; 3]> =
            [0, 2, 4, 8].into_iter().flat_map(|at| [[at, at + 1, at + 3], [at, at + 3, at + 2]]).collect();
        let mesh = Mesh::from_triangles(&positions, &triangles).unwrap();
        let frame = mesh.frame();
        let ground = Ground::new(&mesh, &Settings::preset(crate::Preset::Fern), &crate::Progress::default()).unwrap();
        let front = Front::new(&ground, mesh.surface().bounds(), &[frame.local(dvec3(0.0, 0.0, 0.5))]).unwrap();
        for (place, distance) in [(dvec3(3.0, 0.0, 0.5), 3.0), (dvec3(0.0, 1.0, 0.5), 9.0), (dvec3(6.0, 0.0, 0.5), 6.0)]
        {
            let found = f64::from(front.distance(frame.local(place))) * frame.unit;
            assert!((found / distance - 1.0).abs() < 0.05, "{found} for {distance}");
        }
        assert!(front.way(frame.local(dvec3(2.0, 1.0, 0.5)), Vec3::Y).x < -0.9);
    }
}
