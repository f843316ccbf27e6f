//! The frost nearest to any point of the surface, and the haze that forms between fronds.

use crate::base::noise::noise;
use crate::frost::direct::mask::Masks;
use crate::frost::grow::crowd::faces_same_way;
use crate::frost::{Face, Frost, Paint};
use crate::geometry::Aabb;
use glam::Vec3;

/// Frost on the far side of a wall counts as this many steps further away.
const THROUGH_WALL: f32 = 24.0;
const LEAF: usize = 12;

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
}

/// The nearest point of the frost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nearest {
    pub node: u32,
    /// In local units.
    pub distance: f32,
}

/// The few points of the frost that can be nearest to some place in a small ball.
#[derive(Default)]
pub(crate) struct Shortlist(Vec<Entry>);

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
            paint: frost.settings.paint(&frost.mesh),
            masks: Masks::new(frost.mesh.surface(), &frost.settings.masks),
        })
    }

    /// `guess` is any point of the frost. The nearer it is, the faster the search.
    pub fn nearest(&self, point: Vec3, normal: Vec3, guess: u32) -> Nearest {
        let mut best = self.guessed(point, normal, guess);
        self.search(0..self.entries.len(), point, normal, Vec3::ZERO, &mut best);
        best
    }

    /// Lists what [`Nearness::nearest_in`] needs for a ball on a face with this normal. Returns the nearest to its centre.
    pub fn shortlist(&self, center: Vec3, radius: f32, normal: Vec3, guess: u32, list: &mut Shortlist) -> Nearest {
        let best = self.nearest(center, normal, guess);
        list.0.clear();
        self.gather(0..self.entries.len(), center, best.distance + 2.0 * radius, Vec3::ZERO, &mut list.0);
        let apart = |entry: &Entry| entry.position.distance_squared(center);
        let near_side = list.0.iter().filter(|entry| entry.node == best.node && self.is_near_side(entry.node, normal));
        if let Some(&winner) = near_side.min_by(|a, b| apart(a).total_cmp(&apart(b))) {
            // Another can only win where the plane halfway between the two cuts the ball.
            list.0.retain(|entry| {
                let lead = apart(entry) - apart(&winner);
                lead * lead <= 4.0 * radius * radius * entry.position.distance_squared(winner.position) || lead < 0.0
            });
        }
        best
    }

    /// [`Nearness::nearest`], for a point in the list's ball.
    #[inline]
    pub fn nearest_in(&self, list: &Shortlist, point: Vec3, normal: Vec3, guess: u32) -> Nearest {
        let mut best = self.guessed(point, normal, guess);
        list.0.iter().for_each(|&entry| self.consider(entry, point, normal, &mut best));
        best
    }

    #[inline]
    fn guessed(&self, point: Vec3, normal: Vec3, node: u32) -> Nearest {
        let mut best = Nearest { node, distance: f32::MAX };
        self.consider(Entry { position: self.frost.nodes[node as usize].position, node }, point, normal, &mut best);
        best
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
    fn consider(&self, entry: Entry, point: Vec3, normal: Vec3, best: &mut Nearest) {
        let squared = entry.position.distance_squared(point);
        if squared < best.distance * best.distance {
            let is_near_side = self.is_near_side(entry.node, normal);
            let distance = squared.sqrt() + if is_near_side { 0.0 } else { THROUGH_WALL * self.frost.step };
            *best = if distance < best.distance { Nearest { node: entry.node, distance } } else { *best };
        }
    }

    /// `outside` is how far the point is from the range's cell, along each axis.
    fn search(&self, range: std::ops::Range<usize>, point: Vec3, normal: Vec3, mut outside: Vec3, best: &mut Nearest) {
        if range.len() <= LEAF {
            return self.entries[range].iter().for_each(|&entry| self.consider(entry, point, normal, best));
        }
        let middle = range.start + range.len() / 2;
        let axis = usize::from(self.axes[middle]);
        let beyond = point[axis] - self.entries[middle].position[axis];
        let (near, far) = if beyond < 0.0 {
            (range.start..middle, middle + 1..range.end)
        } else {
            (middle + 1..range.end, range.start..middle)
        };
        self.search(near, point, normal, outside, best);
        outside[axis] = beyond;
        if outside.length_squared() < best.distance * best.distance {
            self.consider(self.entries[middle], point, normal, best);
            self.search(far, point, normal, outside, best);
        }
    }

    /// When frost gets to a point between the lines: a little after the nearest of it was born.
    pub fn arrival(&self, nearest: Nearest) -> f32 {
        (self.frost.vertex(nearest.node as usize).birth()
            + 1.5 * nearest.distance / self.frost.mesh.surface().area().sqrt())
        .min(1.0)
    }

    /// How thick the haze is at a point, from 0 to 1. Growing frost draws the damp out of the air beside it, so a bare
    /// moat is left, and the bigger the frond the wider that is.
    pub fn haze(&self, point: Vec3, triangle: u32, is_front: bool, nearest: Nearest) -> f32 {
        let (frost, across) = (self.frost, self.frost.mesh.surface().area().sqrt());
        let branch = &frost.branches[frost.nodes[nearest.node as usize].branch as usize];
        let moat = frost.step + across * 0.002 * (0.4 + 0.3 * f32::from(branch.level.min(2)));
        let clear_of_moat = ((nearest.distance - moat) / (0.004 * across)).clamp(0.0, 1.0);
        let is_cleared = |paint: &Paint| paint.clears_haze(point, Face::new(triangle, is_front), frost.step);
        let face = Face::new(triangle, is_front);
        let has_gone = super::rime::Sliver::death_on(frost.vertex(nearest.node as usize).death()) <= frost.melt();
        if clear_of_moat == 0.0
            || has_gone
            || !frost.ground.has_room(point, face, frost.step)
            || self.paint.as_ref().is_some_and(is_cleared)
        {
            return 0.0;
        }
        let fading = 1.0 / (1.0 + (nearest.distance / (0.06 * across)).powi(2));
        self.masks.cover(point, face)
            * clear_of_moat
            * fading
            * (0.4 + 0.6 * noise(frost.mesh.surface().noise_place(point) * (14.0 / across), frost.settings.seed))
    }
}
