//! A drawn line that something round rides along.

use super::nearest_on_segment;
use crate::{Error, Result};
use glam::DVec2;

/// A line to ride on. The rider keeps to the side that is mostly up, whichever way the line was drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    points: Vec<DVec2>,
    /// Along the line, to each point.
    distances: Vec<f64>,
    /// 1 if the rider is on the line's left, and -1 if on its right.
    side: f64,
}

/// How a rider stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stance {
    /// The point of the line that it is over.
    pub ground: DVec2,
    /// The centre of its round foot.
    pub center: DVec2,
    /// The unit normal that it stands along.
    pub up: DVec2,
}

impl Track {
    /// A track through the points. Repeats are dropped.
    pub fn new(points: &[DVec2]) -> Result<Self> {
        let mut points = points.to_vec();
        points.dedup();
        if points.len() < 2 || !points.iter().all(|point| point.is_finite()) {
            return Err(Error::invalid("a track needs two different points or more, none NaN or infinite"));
        }
        let mut distances = vec![0.0];
        (1..points.len())
            .for_each(|index| distances.push(distances[index - 1] + points[index].distance(points[index - 1])));
        Ok(Self { side: if points[points.len() - 1].x < points[0].x { -1.0 } else { 1.0 }, points, distances })
    }

    /// The length of the whole line.
    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// Where a foot of `radius` rests, `distance` along the line. In a valley it rests on both walls.
    pub fn stance(&self, distance: f64, radius: f64) -> Stance {
        let distance = distance.clamp(0.0, self.length());
        let ground = self.at(distance);
        // The tangent is a chord, so that the normal swings smoothly around a corner.
        let half_chord = radius.max(1e-9 * self.length());
        let up =
            (self.at(distance + half_chord) - self.at(distance - half_chord)).perp().normalize_or(DVec2::Y * self.side)
                * self.side;
        // Only the stretch nearby counts, so that a line may loop over itself.
        let nearby = &self.points[self.segment(distance - 6.0 * radius)..=self.segment(distance + 6.0 * radius) + 1];
        let is_clear = |lift: f64| {
            let center = ground + up * lift;
            nearby.windows(2).all(|ends| nearest_on_segment([ends[0], ends[1]], center).distance(center) >= radius)
        };
        let mut high =
            (0..64).map(|step| radius * (1.0 + f64::from(step) / 8.0)).find(|&lift| is_clear(lift)).unwrap_or(radius);
        let mut low = (high - radius / 8.0).max(radius);
        for _ in 0..40 {
            let middle = low.midpoint(high);
            *(if is_clear(middle) { &mut high } else { &mut low }) = middle;
        }
        Stance { ground, center: ground + up * high, up }
    }

    fn segment(&self, distance: f64) -> usize {
        self.distances.partition_point(|&passed| passed <= distance).clamp(1, self.points.len() - 1) - 1
    }

    fn at(&self, distance: f64) -> DVec2 {
        let index = self.segment(distance);
        let share = (distance - self.distances[index]) / (self.distances[index + 1] - self.distances[index]);
        self.points[index].lerp(self.points[index + 1], if share > 0.0 { share.min(1.0) } else { 0.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rider_stays_on_top_and_rests_in_a_valley() {
        for ground in [[[0., 0.], [0., 0.], [4., 0.]], [[4., 0.], [4., 0.], [0., 0.]]] {
            assert_eq!(Track::new(&ground.map(DVec2::from)).unwrap().stance(1.0, 0.5).up, DVec2::Y);
        }
        let valley = Track::new(&[[-1., 1.], [0., 0.], [1., 1.]].map(DVec2::from)).unwrap();
        assert!(valley.stance(valley.length() / 2.0, 0.5).center.distance(DVec2::Y * 0.5f64.sqrt()) <= 1e-6);
    }
}
