//! The frost nearest to any point of the surface, and the haze that forms between fronds.

use crate::base::noise::noise;
use crate::base::simd::{F32x8, Vector};
use crate::frost::direct::mask::Masks;
use crate::frost::face::faces_same_way;
use crate::frost::{Face, Frost, Paint};
use crate::geometry::Aabb;
use fearless_simd::prelude::*;
use glam::Vec3;

/// Frost on the far side of a wall counts as this many steps further away.
const THROUGH_WALL: f32 = 24.0;
const LEAF: usize = 12;
const FAR_AWAY: f32 = 1e9;

#[derive(Clone, Copy)]
struct Entry {
    position: Vec3,
    node: u32,
}

/// A k-d tree of the frost's points. The middle entry of each range splits it.
pub(crate) struct Nearness<'a> {
    frost: &'a Frost,
    entries: Vec<Entry>,
    axes: Vec<u8>,
    paint: Option<Paint<'a>>,
    masks: Masks<'a>,
    /// The square root of the model's area.
    across: f32,
}

/// The nearest point of the frost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nearest {
    pub node: u32,
    /// In local units.
    pub distance: f32,
}

struct Query {
    point: Vec3,
    normal: Vec3,
    /// Once frost is found within this distance, none nearer is looked for.
    near_enough: f32,
    /// What is added to the distance of frost on the far side of a wall.
    through_wall: f32,
}

/// The few points of the frost that can be nearest to some place in a small ball.
#[derive(Default)]
pub(crate) struct Shortlist {
    entries: Vec<Entry>,
    /// The same, eight at a time: X, Y, Z, and 1 if it is on the far side of a wall. Unused lanes are far away.
    packs: Vec<[F32x8; 4]>,
    /// Whether any is on the far side of a wall.
    has_far_side: bool,
}

fn build(entries: &mut [Entry], axes: &mut [u8]) {
    if entries.len() > LEAF {
        let (axis, middle) =
            (Aabb::of(entries.iter().map(|entry| entry.position)).size().max_position(), entries.len() / 2);
        let (low, _, high) =
            entries.select_nth_unstable_by(middle, |a, b| a.position[axis].total_cmp(&b.position[axis]));
        axes[middle] = axis as u8;
        let (low_axes, high_axes) = axes.split_at_mut(middle);
        rayon::join(|| build(low, low_axes), || build(high, &mut high_axes[1..]));
    }
}

impl<'a> Nearness<'a> {
    /// `None` if there is no frost.
    pub fn new(frost: &'a Frost) -> Option<Self> {
        let mut entries = Vec::with_capacity(frost.nodes.len());
        for (node, index) in frost.nodes.iter().zip(0..) {
            let images = frost.mesh.surface().images(node.position);
            entries.extend(images.map(|shift| Entry { position: node.position + shift, node: index }));
        }
        let mut axes = vec![0; entries.len()];
        build(&mut entries, &mut axes);
        (!entries.is_empty()).then(|| Self {
            frost,
            entries,
            axes,
            across: frost.mesh.surface().area().sqrt(),
            paint: frost.settings.paint(&frost.mesh),
            masks: Masks::new(frost.mesh.surface(), &frost.settings.masks),
        })
    }

    /// `guess` is any point of the frost. The nearer it is, the faster the search.
    pub fn nearest(&self, point: Vec3, normal: Vec3, guess: u32) -> Nearest {
        self.answer(&Query { point, normal, near_enough: 0.0, through_wall: THROUGH_WALL * self.frost.step }, guess)
    }

    /// The same, except that the search ends at any frost that is too near to leave room for haze.
    pub fn nearest_for_haze(&self, point: Vec3, normal: Vec3, guess: u32) -> Nearest {
        self.answer(
            &Query { point, normal, near_enough: self.moat(0), through_wall: THROUGH_WALL * self.frost.step },
            guess,
        )
    }

    fn answer(&self, query: &Query, guess: u32) -> Nearest {
        let mut best = Nearest { node: guess, distance: f32::MAX };
        self.consider(Entry { position: self.frost.nodes[guess as usize].position, node: guess }, query, &mut best);
        if best.distance > query.near_enough {
            self.search(0..self.entries.len(), query, Vec3::ZERO, &mut best);
        }
        best
    }

    /// Lists what [`Nearness::nearest_in`] needs for a ball on a face with this normal. Returns the nearest to its centre.
    pub fn shortlist(&self, center: Vec3, radius: f32, normal: Vec3, guess: u32, list: &mut Shortlist) -> Nearest {
        let best = self.nearest(center, normal, guess);
        list.entries.clear();
        self.gather(0..self.entries.len(), center, best.distance + 2.0 * radius, Vec3::ZERO, &mut list.entries);
        let apart = |entry: &Entry| entry.position.distance_squared(center);
        let near_side =
            list.entries.iter().filter(|entry| entry.node == best.node && self.is_near_side(entry.node, normal));
        if let Some(&winner) = near_side.min_by(|a, b| apart(a).total_cmp(&apart(b))) {
            // Another can only win where the plane halfway between the two cuts the ball.
            list.entries.retain(|entry| {
                let lead = apart(entry) - apart(&winner);
                lead * lead <= 4.0 * radius * radius * entry.position.distance_squared(winner.position) || lead < 0.0
            });
        }
        // On the far side, only what may be the nearest there counts.
        let is_far_side = |entry: &Entry| !self.is_near_side(entry.node, normal);
        let least = list.entries.iter().filter(|entry| is_far_side(entry)).map(apart).fold(f32::MAX, f32::min);
        let most = (least.sqrt() + 2.0 * radius).powi(2).max(least);
        list.entries.retain(|entry| apart(entry) <= most || !is_far_side(entry));
        list.packs.clear();
        list.has_far_side = false;
        for entries in list.entries.chunks(8) {
            let mut pack = [[FAR_AWAY; 8]; 4];
            for (lane, entry) in entries.iter().enumerate() {
                let is_far_side = !self.is_near_side(entry.node, normal);
                list.has_far_side |= is_far_side;
                for (row, number) in pack.iter_mut().zip(entry.position.extend(is_far_side.into()).to_array()) {
                    row[lane] = number;
                }
            }
            list.packs.push(pack.map(F32x8::of));
        }
        best
    }

    /// [`Nearness::nearest`], for a point in the list's ball.
    #[inline]
    pub fn nearest_in(&self, list: &Shortlist, point: Vec3, normal: Vec3, guess: u32) -> Nearest {
        self.answer_in(
            list,
            &Query { point, normal, near_enough: 0.0, through_wall: THROUGH_WALL * self.frost.step },
            guess,
        )
    }

    #[inline]
    fn answer_in(&self, list: &Shortlist, query: &Query, guess: u32) -> Nearest {
        let point = query.point;
        // Each lane keeps its least distance, which pack that is in, and whether it was ever tied.
        let (mut least, mut packs) = (F32x8::of(f32::MAX), F32x8::of(0.0));
        let mut ties = least.simd_eq(packs);
        for (pack, number) in list.packs.iter().zip(0u32..) {
            let along = |axis: usize| pack[axis] - F32x8::of(point[axis]);
            let distances =
                (along(0) * along(0) + along(1) * along(1) + along(2) * along(2)).sqrt() + pack[3] * query.through_wall;
            ties |= distances.simd_eq(least);
            packs = distances.simd_lt(least).select(F32x8::of(number as f32), packs);
            least = least.min(distances);
        }
        let distance = least.to_array().into_iter().fold(f32::MAX, |a, b| if b < a { b } else { a });
        let lanes = least.simd_eq(distance).to_bitmask();
        if !lanes.is_power_of_two() || ties.any_true() {
            return self.answer(query, guess);
        }
        let lane = lanes.trailing_zeros() as usize % 8;
        Nearest { node: list.entries[8 * packs.as_array()[lane] as usize + lane].node, distance }
    }

    #[inline]
    fn is_near_side(&self, node: u32, normal: Vec3) -> bool {
        faces_same_way(self.frost.nodes[node as usize].rough_normal(), normal)
    }

    /// Adds the entries within `reach`. `outside` is as in [`Nearness::search`].
    fn gather(&self, range: std::ops::Range<usize>, point: Vec3, reach: f32, outside: Vec3, found: &mut Vec<Entry>) {
        let is_in_reach = |entry: &&Entry| entry.position.distance_squared(point) <= reach * reach;
        if range.len() <= LEAF {
            return found.extend(self.entries[range].iter().filter(is_in_reach));
        }
        let middle = range.start + range.len() / 2;
        let axis = usize::from(self.axes[middle]);
        let beyond = point[axis] - self.entries[middle].position[axis];
        found.extend(Some(&self.entries[middle]).filter(is_in_reach));
        for (half, is_far) in [(range.start..middle, beyond >= 0.0), (middle + 1..range.end, beyond < 0.0)] {
            let mut outside = outside;
            if is_far {
                outside[axis] = beyond;
            }
            if outside.length_squared() <= reach * reach {
                self.gather(half, point, reach, outside, found);
            }
        }
    }

    #[inline]
    fn consider(&self, entry: Entry, query: &Query, best: &mut Nearest) {
        let squared = entry.position.distance_squared(query.point);
        if squared < best.distance * best.distance {
            let is_near_side = self.is_near_side(entry.node, query.normal);
            let distance = squared.sqrt() + if is_near_side { 0.0 } else { query.through_wall };
            *best = if distance < best.distance { Nearest { node: entry.node, distance } } else { *best };
        }
    }

    /// `outside` is how far the point is from the range's cell, along each axis.
    fn search(&self, range: std::ops::Range<usize>, query: &Query, mut outside: Vec3, best: &mut Nearest) {
        if range.len() <= LEAF {
            return self.entries[range].iter().for_each(|&entry| self.consider(entry, query, best));
        }
        let middle = range.start + range.len() / 2;
        let axis = usize::from(self.axes[middle]);
        let beyond = query.point[axis] - self.entries[middle].position[axis];
        let (near, far) = if beyond < 0.0 {
            (range.start..middle, middle + 1..range.end)
        } else {
            (middle + 1..range.end, range.start..middle)
        };
        self.search(near, query, outside, best);
        outside[axis] = beyond;
        if best.distance > query.near_enough && outside.length_squared() < best.distance * best.distance {
            self.consider(self.entries[middle], query, best);
            self.search(far, query, outside, best);
        }
    }

    /// When frost gets to a point between the lines: a little after the nearest of it was born.
    pub fn arrival(&self, nearest: Nearest) -> f32 {
        (self.frost.vertex(nearest.node as usize).birth() + 1.5 * nearest.distance / self.across).min(1.0)
    }

    /// The same, but where layers lie close and its own side has no frost nearby, no sooner than the next layer's does.
    /// The point is in the list's ball.
    pub fn arrival_among_layers(&self, list: &Shortlist, point: Vec3, nearest: Nearest) -> f32 {
        if nearest.distance <= self.frost.step || !list.has_far_side {
            return self.arrival(nearest);
        }
        let of_any = self.answer_in(
            list,
            &Query { point, normal: Vec3::ZERO, near_enough: 0.0, through_wall: 0.0 },
            nearest.node,
        );
        self.arrival(nearest).max(self.arrival(of_any))
    }

    /// Growing frost draws the damp out of the air beside it, so a bare moat is left. It is narrowest beside a stem.
    fn moat(&self, level: u8) -> f32 {
        self.frost.step + self.across * 0.002 * (0.4 + 0.3 * f32::from(level.min(2)))
    }

    /// How thick the haze is at a point, from 0 to 1.
    pub fn haze(&self, point: Vec3, triangle: u32, is_front: bool, nearest: Nearest) -> f32 {
        let (frost, across) = (self.frost, self.across);
        let branch = &frost.branches[frost.nodes[nearest.node as usize].branch as usize];
        let moat = self.moat(branch.level);
        if nearest.distance <= moat {
            return 0.0;
        }
        let clear_of_moat = ((nearest.distance - moat) / (0.004 * across)).clamp(0.0, 1.0);
        let is_cleared = |paint: &Paint| paint.clears_haze(point, Face::new(triangle, is_front), frost.step);
        let face = Face::new(triangle, is_front);
        let has_gone = super::melt::fine_death(frost.vertex(nearest.node as usize).death()) <= frost.melt();
        if has_gone || !frost.ground.has_room(point, face, frost.step) || self.paint.as_ref().is_some_and(is_cleared) {
            return 0.0;
        }
        let fading = 1.0 / (1.0 + (nearest.distance / (0.06 * across)).powi(2));
        self.masks.cover(point, face)
            * clear_of_moat
            * fading
            * (0.4 + 0.6 * noise(frost.mesh.surface().noise_place(point) * (14.0 / across), frost.settings.seed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::{Mesh, Model, Settings};

    #[test]
    fn a_shortlist_gives_the_arrival_of_brute_force_on_both_sides_of_a_thin_wall() {
        let mesh = Mesh::embedded(Model::Goblet);
        let frost = Frost::grow(&mesh, &Settings { segments: 5000, coverage: 0.3, ..Settings::ferns() }).unwrap();
        let nearness = Nearness::new(&frost).unwrap();
        let (mut random, mut list) = (Random::new(4, 0), Shortlist::default());
        let mut through_walls = 0;
        for _ in 0..400 {
            let (triangle, center) = mesh.surface().sample(random.unit().into(), &mut random);
            let (normal, radius) = (mesh.surface().normals[triangle as usize], 3.0 * random.unit() * frost.step);
            let point = center + random.direction() * radius;
            let brute = |through_wall: f32| {
                let measured = frost.nodes.iter().zip(0..).map(|(node, index)| {
                    let added = if nearness.is_near_side(index, normal) { 0.0 } else { through_wall };
                    Nearest { node: index, distance: node.position.distance(point) + added }
                });
                measured.min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap()
            };
            let (own, any) = (brute(THROUGH_WALL * frost.step), brute(0.0));
            nearness.shortlist(center, 1.01 * radius, normal, 0, &mut list);
            let found = nearness.nearest_in(&list, point, normal, 0);
            assert_eq!(found.node, own.node);
            let later = if own.distance > frost.step { nearness.arrival(any) } else { 0.0 };
            assert_eq!(nearness.arrival_among_layers(&list, point, found), nearness.arrival(own).max(later));
            through_walls += usize::from(own.node != any.node);
        }
        assert!(through_walls > 20, "{through_walls}");
    }

    #[test]
    fn a_search_that_ends_early_gives_the_haze_of_brute_force() {
        let mesh = Mesh::embedded(Model::Pane);
        let frost = Frost::grow(&mesh, &Settings { segments: 4000, ..Settings::ferns() }).unwrap();
        let nearness = Nearness::new(&frost).unwrap();
        let mut random = Random::new(1, 0);
        let (mut hazy, mut ended_early) = (0, 0);
        for _ in 0..1000 {
            let (triangle, point) = mesh.surface().sample(random.unit().into(), &mut random);
            let measured = frost
                .vertices()
                .map(|vertex| Nearest { node: vertex.index() as u32, distance: vertex.position().distance(point) });
            let nearest = measured.min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap();
            let found = nearness.nearest_for_haze(point, mesh.surface().normals[triangle as usize], 0);
            let haze = nearness.haze(point, triangle, true, nearest);
            assert_eq!(nearness.haze(point, triangle, true, found), haze, "{point}");
            hazy += usize::from(haze > 0.0);
            ended_early += usize::from(found.distance > nearest.distance);
        }
        assert!(hazy > 50 && ended_early > 20, "{hazy} {ended_early}");
    }
}
