//! A start and a goal, both searches between them, and an agent that walks the result.

use crate::base::text::{counted, grouped};
use crate::lab::demos::{Canvas, Controls, Shown};
use crate::lab::draw::{Drawing, Ink, circle};
use crate::lab::navmesh::{Agent, Glance, NavMesh, Path, Search};
use glam::DVec3;

const INKS: [Ink; 2] = [Ink::YELLOW, Ink::VIOLET];

pub(super) struct Trip {
    pub ends: [DVec3; 2],
    /// By each search: the path, and what it looked at. None after a change.
    pub found: Option<[(Option<Path>, Vec<Glance>); 2]>,
    /// 0 shows no search, 1 the exact one and 2 A*.
    watched: usize,
    steps: usize,
    walks: bool,
    walked: f64,
}

/// The triangles of the ground, `lift` above it.
pub(in crate::lab::demos) fn draw_ground(navmesh: &NavMesh, lift: f64, with_edges: bool, draw: &mut Drawing) {
    for corners in navmesh.triangles().map(|corners| corners.map(|corner| corner + DVec3::Y * lift)) {
        draw.faces(&corners, [[0, 1, 2]], Ink::rgb(0x30c0b0).faded(0.2));
        (0..3)
            .filter(|_| with_edges)
            .for_each(|edge| draw.wire([corners[edge], corners[(edge + 1) % 3]], Ink::rgb(0x60e0d0).faded(0.16), 1.0));
    }
}

impl Trip {
    pub fn new(ends: [DVec3; 2]) -> Self {
        Self { ends, found: None, watched: 0, steps: usize::MAX, walks: false, walked: 0.0 }
    }

    pub fn controls(&mut self, controls: &mut dyn Controls) {
        controls.switch("Walk the path", &mut self.walks);
        if controls.choice("Show search", &mut self.watched, &["None", "Exact", "A*"]) {
            self.steps = usize::MAX;
        }
        if let Some((_, glances)) = self.found.as_ref().and_then(|found| found.get(self.watched.wrapping_sub(1))) {
            let mut steps = self.steps.min(glances.len());
            if controls.count("Search step", &mut steps, 0..=glances.len()) {
                self.steps = steps;
            }
        }
    }

    pub fn show(&mut self, navmesh: &NavMesh, agent: &Agent, lift: f64, canvas: &mut Canvas) {
        let found = self.found.get_or_insert_with(|| {
            [Search::Exact, Search::Funnel].map(|search| {
                let mut glances = Vec::new();
                (navmesh.path_traced(self.ends[0], self.ends[1], search, Some(&mut glances)), glances)
            })
        });
        draw_ground(navmesh, lift, true, &mut canvas.draw);
        if let Some((_, glances)) = found.get(self.watched.wrapping_sub(1)) {
            let (seen, ink) = (&glances[..self.steps.min(glances.len())], INKS[self.watched - 1]);
            seen.iter().for_each(|glance| {
                canvas.draw.faces(&glance.map(|corner| corner + DVec3::Y * lift), [[0, 1, 2]], ink.faded(0.14))
            });
            seen.iter()
                .rev()
                .take(6)
                .enumerate()
                .for_each(|(age, glance)| canvas.draw.outline(glance, ink.faded(1.0 - age as f64 / 6.0), 1.5));
        }
        for (((path, glances), ink), (name, width)) in
            found.iter().zip(INKS).zip([("Exact", 2.5), ("A* and funnel", 5.5)]).rev()
        {
            path.iter().for_each(|path| canvas.draw.path(&path.points, ink, width));
            let length = path.as_ref().map_or("no way".into(), |path| path.length.shown());
            canvas.report.inked(name, format!("{length}, in {}", counted(glances.len(), "step")), ink);
        }
        canvas.report.row(
            "Ground",
            format!("{} triangles, {}", grouped(navmesh.triangles().len()), counted(navmesh.island_count(), "island")),
        );
        for (end, name, ink) in [(self.ends[0], "start", Ink::GREEN), (self.ends[1], "goal", Ink::ORANGE)] {
            canvas.draw.label_at(end, -22.0, name, ink);
            if let Some(nearest) = (!navmesh.is_walkable(end)).then(|| navmesh.nearest_walkable(end)).flatten() {
                canvas.draw.dashes([end, nearest], Ink::RED);
                canvas.draw.dot(nearest, ink, 3.5);
                canvas.report.inked(format!("The {name}"), "is off the ground", Ink::RED);
            }
        }
        let [(Some(exact), _), (funnel, _)] = &*found else {
            return canvas.report.headline("There is no way", Ink::RED);
        };
        let excess = funnel.as_ref().map_or(0.0, |funnel| 100.0 * (funnel.length / exact.length.max(1e-300) - 1.0));
        let other = if excess < 0.05 {
            "A* with a funnel finds the same".into()
        } else {
            format!("A* with a funnel is {excess:.1}% longer")
        };
        canvas.report.headline(format!("The shortest path is {} long; {other}", exact.length.shown()), Ink::YELLOW);

        self.walked = (self.walked + canvas.tick(self.walks) * agent.height * 1.2) % exact.length.max(1e-300);
        let mut left = self.walked;
        let within = |ends: &[DVec3]| {
            let length = ends[0].distance(ends[1]);
            left -= length;
            (left <= 0.0 && length > 0.0).then(|| ends[1].lerp(ends[0], -left / length))
        };
        draw_agent(exact.points.windows(2).find_map(within).unwrap_or(self.ends[0]), agent, &mut canvas.draw);
    }
}

fn draw_agent(feet: DVec3, agent: &Agent, draw: &mut Drawing) {
    let radius = agent.radius.max(0.02 * agent.height);
    let rings = [(0.0, 1.0), (0.72, 1.0), (0.8, 0.35), (0.9, 0.6), (1.0, 0.3), (1.0, 0.0)];
    let corners: Vec<DVec3> = rings
        .into_iter()
        .flat_map(|(height, width)| {
            circle(feet + DVec3::Y * height * agent.height, DVec3::X * radius * width, DVec3::Z * radius * width)
        })
        .collect();
    let around = corners.len() / rings.len();
    let quads = (0..corners.len() - around).map(|a| (a, a / around * around + (a + 1) % around));
    draw.faces(&corners, quads.flat_map(|(a, b)| [[a, b, b + around], [a, b + around, a + around]]), Ink::GREEN);
}
