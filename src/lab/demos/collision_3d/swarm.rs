//! Thousands of moving boxes in a dynamic BVH, timed beside brute force.

use crate::base::random::Random;
use crate::base::text::grouped;
use crate::geometry::{DAabb, Obb};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Stage};
use crate::lab::draw::Ink;
use crate::spatial::{DynamicBvh, Handle};
use glam::{DQuat, DVec3};
use std::cell::Cell;
use std::ops::ControlFlow::Continue;
use std::time::{Duration, Instant};

const MOST_BOXES: usize = 10_000;
const ARENA: DAabb = DAabb { min: DVec3::new(-5.0, -3.0, -5.0), max: DVec3::new(5.0, 3.0, 5.0) };
/// Brute force gets this long each frame, on a copy of the boxes, so that it cannot stall the window.
const BRUTE_SHARE: Duration = Duration::from_millis(8);

struct Mover {
    shape: Obb,
    velocity: DVec3,
    spin: DVec3,
    is_hit: Cell<bool>,
}

impl AsRef<Obb> for Mover {
    fn as_ref(&self) -> &Obb {
        &self.shape
    }
}

/// A test of every pair, part of the way through.
struct Brute {
    shapes: Vec<(DAabb, Obb)>,
    /// What the BVH found among the same boxes.
    expected: usize,
    done: usize,
    found: usize,
    took: Duration,
}

pub(in crate::lab::demos) struct Swarm {
    tree: DynamicBvh<Mover>,
    handles: Vec<Handle>,
    random: Random,
    wanted: usize,
    level: usize,
    moves: bool,
    probe: DVec3,
    /// Candidate pairs, overlapping pairs and the time to find them. None after a change.
    pairs: Option<(usize, usize, Duration)>,
    update_time: Duration,
    brute: Option<Brute>,
    last_brute: Option<Brute>,
}

impl Default for Swarm {
    fn default() -> Self {
        Self {
            tree: DynamicBvh::default(),
            handles: Vec::new(),
            random: Random::new(1, 0),
            wanted: 1000,
            level: 3,
            moves: true,
            probe: DVec3::new(3.2, 1.8, 4.4),
            pairs: None,
            update_time: Duration::ZERO,
            brute: None,
            last_brute: None,
        }
    }
}

impl Swarm {
    /// Boxes shrink as they multiply, so that about as many of them overlap.
    fn size(count: usize) -> f64 {
        1.45 / (count.max(20) as f64).cbrt()
    }

    fn insert(&mut self, shape: Obb) {
        let [velocity, spin] = [0.5, 0.8].map(|speed| self.random.in_cube().as_dvec3() * speed);
        self.handles.push(self.tree.insert(shape.bounds(), Mover { shape, velocity, spin, is_hit: Cell::new(false) }));
        self.pairs = None;
    }

    fn match_count(&mut self) {
        let scale = Self::size(self.wanted) / Self::size(self.handles.len());
        if self.wanted == self.handles.len() {
            return;
        }
        for handle in self.handles.drain(self.wanted.min(self.handles.len())..) {
            self.tree.remove(handle);
        }
        self.tree.update_all(|mover| {
            mover.shape.half *= scale;
            mover.shape.bounds()
        });
        while self.handles.len() < self.wanted {
            let [place, size, turn] = [(); 3].map(|()| self.random.in_cube().as_dvec3());
            self.insert(Obb::turned(
                place * ARENA.max,
                (1.0 + 0.5 * size) * Self::size(self.wanted),
                DQuat::from_scaled_axis(turn * 3.0),
            ));
        }
        (self.pairs, self.brute) = (None, None);
    }

    fn advance(&mut self, seconds: f64) {
        let start = Instant::now();
        self.tree.update_all(|Mover { shape, velocity, spin, .. }| {
            *velocity = DVec3::select(shape.center.abs().cmpgt(ARENA.max), -velocity.copysign(shape.center), *velocity);
            *shape = Obb::turned(
                shape.center + *velocity * seconds,
                shape.half,
                DQuat::from_scaled_axis(*spin * seconds) * shape.rotation(),
            );
            shape.bounds()
        });
        (self.update_time, self.pairs) = (start.elapsed(), None);
    }

    fn find_pairs(&mut self) -> (usize, usize, Duration) {
        self.tree.iter().for_each(|(_, mover)| mover.is_hit.set(false));
        let (start, mut candidates, mut overlapping) = (Instant::now(), 0, 0);
        self.tree.pairs(|[(_, a), (_, b)]| {
            candidates += 1;
            if a.shape.overlaps(&b.shape) {
                overlapping += 1;
                [a, b].iter().for_each(|mover| mover.is_hit.set(true));
            }
        });
        let took = start.elapsed();
        let shapes = || self.tree.iter().map(|(_, mover)| (mover.shape.bounds(), mover.shape)).collect();
        self.brute.get_or_insert_with(|| Brute {
            shapes: shapes(),
            expected: overlapping,
            done: 0,
            found: 0,
            took: Duration::ZERO,
        });
        (candidates, overlapping, took)
    }

    fn run_brute_force(&mut self, is_patient: bool) {
        let (Some(brute), start) = (&mut self.brute, Instant::now()) else { return };
        while let Some((bounds, shape)) =
            brute.shapes.get(brute.done).filter(|_| is_patient || start.elapsed() < BRUTE_SHARE)
        {
            brute.found += brute.shapes[..brute.done]
                .iter()
                .filter(|other| other.0.meets(*bounds) && other.1.overlaps(shape))
                .count();
            brute.done += 1;
        }
        brute.took += start.elapsed();
        self.last_brute = self.brute.take_if(|brute| brute.done == brute.shapes.len()).or(self.last_brute.take());
    }

    fn probe(&self) -> Obb {
        Obb::turned(
            self.probe,
            DVec3::new(1.6, 1.0, 1.2) * Self::size(self.wanted).max(0.2),
            DQuat::from_rotation_y(0.3),
        )
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.2} ms", time.as_secs_f64() * 1e3)
}

impl Demo for Swarm {
    fn stage(&mut self, _: Inputs) -> Stage {
        Stage::around(ARENA.corners()).scaled(0.95)
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        controls.count("Boxes", &mut self.wanted, 2..=MOST_BOXES);
        controls.count("Draw level", &mut self.level, 0..=self.tree.depth().max(3));
        controls.switch("Move", &mut self.moves);
        if controls.button("Insert the probe, if it fits")
            && self.tree.can_place(&self.probe())
            && self.wanted < MOST_BOXES
        {
            self.insert(self.probe());
            self.wanted += 1;
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        self.match_count();
        canvas.hand.point(&mut self.probe, Ink::WHITE);
        let hit = |ray| {
            self.tree
                .iter()
                .filter_map(move |(handle, mover)| Some((handle, mover.shape.hit(&ray)?.near)))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        if let Some((handle, _)) = canvas.hand.click().and_then(hit).filter(|_| self.wanted > 2) {
            self.tree.remove(handle);
            self.handles.retain(|&other| other != handle);
            (self.wanted, self.pairs) = (self.handles.len(), None);
        }
        if self.moves {
            self.advance(canvas.tick(true));
        }
        let (candidates, overlapping, took) = self.pairs.unwrap_or_else(|| self.find_pairs());
        self.pairs = Some((candidates, overlapping, took));
        self.run_brute_force(canvas.is_patient);
        canvas.is_moving |= self.brute.is_some();

        for (_, mover) in self.tree.iter() {
            canvas.draw.block(mover.shape.corners(), if mover.is_hit.get() { Ink::RED } else { Ink::rgb(0x6f93bd) });
        }
        let level = self.tree.level(self.level);
        level.iter().for_each(|bounds| {
            canvas.draw.wire_box(bounds.corners(), Ink::YELLOW.faded(if level.len() > 100 { 0.3 } else { 0.6 }), 1.0)
        });
        let (probe, mut near) = (self.probe(), 0);
        let _ = self.tree.query::<()>(probe.bounds(), |_, mover| {
            near += 1;
            canvas.draw.cage(mover.shape.corners(), Ink::VIOLET, 1.0);
            Continue(())
        });
        let fits = self.tree.can_place(&probe);
        canvas.draw.cage(probe.corners(), Ink::verdict(fits), 2.5);

        let (count, report) = (self.tree.len(), &mut canvas.report);
        report
            .headline(format!("{} overlapping pairs among {} boxes", grouped(overlapping), grouped(count)), Ink::WHITE);
        report.inked("Tree depth", format!("{}; {} nodes drawn", self.tree.depth(), grouped(level.len())), Ink::YELLOW);
        report.row("Pairs to test", format!("{} of {}", grouped(candidates), grouped(count * (count - 1) / 2)));
        report.inked(
            "The probe",
            format!("{}; {near} near", if fits { "can be placed" } else { "is blocked" }),
            Ink::verdict(fits),
        );
        report.row("Move and refit", milliseconds(self.update_time));
        let slowest = self.last_brute.as_ref().map_or(took, |brute| brute.took.max(took)).as_secs_f64().max(1e-9);
        report.bar("BVH", milliseconds(took), Ink::GREEN, [0.0, took.as_secs_f64() / slowest]);
        if let Some(brute) = &self.last_brute {
            report.bar("Brute force", milliseconds(brute.took), Ink::ORANGE, [0.0, brute.took.as_secs_f64() / slowest]);
            report.inked(
                "Pairs found",
                format!("{} and {}", brute.expected, brute.found),
                Ink::verdict(brute.found == brute.expected),
            );
        }
    }
}
