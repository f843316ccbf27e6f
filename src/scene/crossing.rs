//! A front, a mask or a melt that crosses a whole scene. Each object keeps its own order, and is given its stretch of the timeline.

use crate::base::random::Random;
use crate::frost::mask::{Controls, Reading};
use crate::frost::{Front, Schedule, Stroke, TIMED_RIPENING, eased};
use crate::geometry::{Aabb, DAabb};
use crate::mesh::{Frame, Instance, Similarity};
use crate::{Advance, Settings, Start};
use glam::{DVec3, Vec3};

/// The places of each object whose times make its schedule, and the knots of that.
const SAMPLES: usize = 512;
const KNOTS: usize = 32;
/// The least that an object has of the front's cloud.
const FEWEST_POINTS: usize = 48;
/// The share of the timeline that an object takes if all of it is reached at once.
const OWN_TIME: f32 = 0.15;
/// The share that is left for the last deposits to ripen in.
const RIPENING: f32 = 0.15;
/// As a share of the scene's height: what is this near to its bottom is where a front from the bottom starts.
const BOTTOM: f32 = 0.02;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sweep {
    Freezing,
    Melting,
}

pub(super) struct Crossing<'a> {
    /// The scene's own.
    pub growth: &'a Settings,
    /// In metres.
    pub standing: &'a [Instance],
    /// The numbers of those that take frost. A front crosses the others too.
    pub frosted: &'a [usize],
}

/// Evenly spread, each with its triangle. They are local.
fn places(instance: &Instance, count: usize) -> impl Iterator<Item = (u32, Vec3)> {
    let mut random = Random::new(0, 0);
    (0..count).map(move |index| instance.mesh.surface().sample((index as f64 + 0.5) / count as f64, &mut random))
}

impl Crossing<'_> {
    /// By object. Where a front jumps to an object, its settings get a stroke there.
    pub fn time(&self, sweep: Sweep, settings: &mut [Settings]) -> Vec<Schedule> {
        let mut schedules = vec![Schedule::default(); settings.len()];
        let Some(mut times) = self.by_masks(sweep, settings).or_else(|| self.by_front(sweep, settings)) else {
            return schedules;
        };
        let all = || times.iter().flatten().copied();
        let (first, last) = (all().fold(f32::MAX, f32::min), all().fold(f32::MIN, f32::max));
        let ripens = |object: usize| sweep == Sweep::Freezing && !settings[object].ferns;
        let room = if self.frosted.iter().any(|&object| ripens(object)) { 1.0 - RIPENING } else { 1.0 };

        for (&object, times) in self.frosted.iter().zip(&mut times) {
            times.sort_by(f32::total_cmp);
            let knots = &mut schedules[object].0;
            for knot in 0..=KNOTS {
                let share = knot as f32 / KNOTS as f32;
                let reached = (times[knot * (times.len() - 1) / KNOTS] - first) / (last - first).max(f32::MIN_POSITIVE);
                let own = match sweep {
                    Sweep::Melting => share,
                    Sweep::Freezing if ripens(object) => (1.0 - TIMED_RIPENING) * eased(share.into()),
                    Sweep::Freezing => eased(share.into()),
                };
                knots.push([(room * ((1.0 - OWN_TIME) * reached + OWN_TIME * share)).min(room), own]);
            }
            if ripens(object) {
                knots.push([knots[KNOTS][0] + (1.0 - room), 1.0]);
            }
        }
        schedules
    }

    /// By frosted object: the mean grey of the scene's masks at its places. They are the last among its own.
    fn by_masks(&self, sweep: Sweep, settings: &[Settings]) -> Option<Vec<Vec<f32>>> {
        let controls = if sweep == Sweep::Freezing { Controls::When } else { Controls::Melt };
        let count = self.growth.masks.iter().filter(|mask| mask.is_in_use() && mask.controls == controls).count();
        let greys = |&object: &usize| {
            let surface = self.standing[object].mesh.surface();
            let masks = settings[object].masks.iter().rev().filter(|mask| mask.controls == controls).take(count);
            // One that does not suit the object is refused when that grows.
            let readings: Vec<Reading> = masks.filter_map(|mask| Reading::new(surface, mask).ok()).collect();
            let grey = |(triangle, point): (u32, Vec3)| {
                readings.iter().map(|reading| reading.grey(point, triangle, surface.normals[triangle as usize])).sum()
            };
            places(&self.standing[object], SAMPLES).map(grey).collect()
        };
        (count > 0).then(|| self.frosted.iter().map(greys).collect())
    }

    /// The same of the distances from where the scene's front starts, if it has one.
    fn by_front(&self, sweep: Sweep, settings: &mut [Settings]) -> Option<Vec<Vec<f32>>> {
        let starts = self.starts(sweep);
        let is_from_bottom = sweep == Sweep::Freezing && self.growth.start == Start::Bottom;
        if (starts.is_empty() && !is_from_bottom) || (sweep == Sweep::Freezing && self.growth.advance != Advance::Front)
        {
            return None;
        }
        let corners = |it: &Instance| it.mesh.surface().bounds().corners().map(|at| it.placement.apply(at.as_dvec3()));
        let frame = Frame::around(DAabb::of(self.standing.iter().flat_map(corners)));
        let placed = |instance: &Instance| Similarity::from(frame).inverse() * instance.placement;
        let area_of = |it: &Instance| it.mesh.surface().area() * (placed(it).scale * placed(it).scale) as f32;
        let area: f32 = self.standing.iter().map(area_of).sum();
        let mut cloud = Vec::new();
        for instance in self.standing {
            let count = ((Front::POINTS as f32 * area_of(instance) / area) as usize).max(FEWEST_POINTS);
            cloud.extend(places(instance, count).map(|(_, point)| placed(instance).point(point)));
        }
        let bounds = Aabb::of(cloud.iter().copied());
        let mut origins: Vec<Vec3> = starts.iter().map(|&start| frame.local(start)).collect();
        origins.extend(cloud.iter().filter(|at| is_from_bottom && at.y <= bounds.min.y + BOTTOM * bounds.size().y));
        let front = Front::through(cloud.into_iter(), area, Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE }, &origins)?;

        let started: Vec<usize> = starts.iter().filter_map(|&at| Instance::nearest_of(self.standing, at)).collect();
        let mut times = Vec::new();
        for &object in self.frosted {
            let instance = &self.standing[object];
            let timed = |(_, point): (u32, Vec3)| (front.distance(placed(instance).point(point)), point);
            let timed: Vec<(f32, Vec3)> = places(instance, SAMPLES).map(timed).collect();
            let (_, landing) = timed.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
            let (own, at) = (&mut settings[object], instance.mesh.frame().source(*landing));
            if sweep == Sweep::Freezing {
                (own.advance, own.start) = (Advance::Front, self.growth.start);
            }
            if !started.contains(&object) && !is_from_bottom {
                own.strokes.push(if sweep == Sweep::Freezing { Stroke::Nucleus { at } } else { Stroke::Melt { at } });
            }
            times.push(timed.into_iter().map(|(time, _)| time).collect());
        }
        Some(times)
    }

    fn starts(&self, sweep: Sweep) -> Vec<DVec3> {
        let mut starts = Vec::new();
        for stroke in &self.growth.strokes {
            match (sweep, stroke) {
                (Sweep::Freezing, Stroke::Nucleus { at }) | (Sweep::Melting, Stroke::Melt { at }) => starts.push(*at),
                (Sweep::Freezing, Stroke::Scratch { points }) => starts.extend(points),
                _ => {}
            }
        }
        starts.retain(|&start| Instance::nearest_of(self.standing, start).is_some());
        starts
    }
}
