//! A start and a goal, both searches between them, and an agent that walks the result.

use super::cutaway::Cut;
use crate::base::text::counted;
use crate::geometry::centroid;
use crate::lab::demos::{Canvas, Controls, Product, Shown};
use crate::lab::draw::{Drawing, Ink, circle};
use crate::lab::navmesh::{Agent, Glance, Hindrance, NavMesh, NoWay, Path, Polygons, Search, Simplification};
use crate::lab::query::Query;
use crate::scene::camera::Up;
use glam::DVec3;

const INKS: [Ink; 2] = [Ink::YELLOW, Ink::VIOLET];
/// In the agent's heights a second.
const PACE: f64 = 1.2;
/// How many places are tried for the longest path.
const FAR_TRIES: usize = 16;

/// What a search found, and what it looked at.
type Outcome = (Result<Path, NoWay>, Vec<Glance>);

pub(super) struct Trip {
    /// NaN until they are chosen.
    pub ends: [DVec3; 2],
    /// By search. None after a change.
    pub found: Option<[Outcome; 2]>,
    /// Those that it opened with, and which is on show, from 1.
    pairs: Vec<[DVec3; 2]>,
    pair: usize,
    /// 0 shows no search, 1 the exact one and 2 A*.
    watched: usize,
    steps: usize,
    walks: bool,
    walked: f64,
    wants_file: bool,
}

/// The ground of a room, as one tint.
pub(in crate::lab::demos) fn draw_ground(navmesh: &NavMesh, draw: &mut Drawing) {
    for corners in navmesh.triangles() {
        draw.faces(&corners, [[0, 1, 2]], NavMesh::island_ink(0).faded(0.12));
    }
}

fn draw_islands(navmesh: &NavMesh, ground: &Polygons, lift: DVec3, cut: Cut, draw: &mut Drawing) {
    let place = |vertex: u32| ground.vertices[vertex as usize];
    // Few polygons are worth seeing one by one. Thousands of slivers are not.
    let inner_opacity = if ground.polygons.len() < navmesh.triangles().len() { 0.35 } else { 0.07 };
    for polygon in &ground.polygons {
        if polygon.island > 0 && cut.roofs && navmesh.is_overhead(centroid(polygon.surface[0].map(place))) {
            continue;
        }
        let ink = NavMesh::island_ink(polygon.island);
        for face in polygon.surface.iter().flat_map(|triangle| cut.triangle(triangle.map(place)).0) {
            let opacity = if polygon.island == 0 { 0.13 } else { 0.3 };
            draw.faces(&face.map(|corner| corner + lift), [[0, 1, 2]], ink.faded(opacity));
        }
        for (edge, beyond) in polygon.neighbours.iter().enumerate() {
            let ends = [edge, (edge + 1) % polygon.corners.len()].map(|corner| place(polygon.corners[corner]));
            let Some(ends) = cut.segment(ends) else { continue };
            let (opacity, width) = if beyond.is_none() { (0.9, 1.4) } else { (inner_opacity, 1.0) };
            draw.wire(ends.map(|end| end + lift), ink.faded(opacity), width);
        }
    }
}

/// Two places far apart on the largest island.
pub(super) fn far_apart(navmesh: &NavMesh) -> Option<[DVec3; 2]> {
    let largest = navmesh.triangles().zip(navmesh.islands()).filter(|(_, island)| **island == 0);
    let centers: Vec<DVec3> = largest.map(|(corners, _)| centroid(corners)).collect();
    let farthest_from = |from: DVec3| {
        let paths = centers.iter().step_by(centers.len().div_ceil(FAR_TRIES)).filter_map(|&to| navmesh.path(from, to));
        paths.max_by(|a, b| a.length.total_cmp(&b.length))?.points.last().copied()
    };
    let start = farthest_from(*centers.first()?)?;
    Some([start, farthest_from(start)?])
}

impl Trip {
    pub fn new(pairs: Vec<[DVec3; 2]>) -> Self {
        let ends = pairs.first().copied().unwrap_or([DVec3::NAN; 2]);
        Self {
            ends,
            found: None,
            pairs,
            pair: 1,
            watched: 0,
            steps: usize::MAX,
            walks: false,
            walked: 0.0,
            wants_file: false,
        }
    }

    pub fn has_pairs(&self) -> bool {
        !self.pairs.is_empty()
    }

    pub fn start_over(&mut self) {
        self.turn_to(self.pair - 1);
    }

    pub fn turn_to(&mut self, item: usize) {
        (self.ends, self.found) = (self.pairs.get(item).copied().unwrap_or([DVec3::NAN; 2]), None);
        self.pair = item + 1;
    }

    pub fn retype(&mut self, query: &Query) -> bool {
        let Query::Paths(paths) = query else { return false };
        (self.ends, self.found) = (paths.pairs.first().copied().unwrap_or(self.ends), None);
        true
    }

    pub fn controls(&mut self, controls: &mut dyn Controls) {
        if self.pairs.len() > 1 && controls.count("Pair", &mut self.pair, 1..=self.pairs.len()) {
            self.start_over();
        }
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
        self.wants_file |= controls.button("Save the NavMesh…");
    }

    /// The ground is drawn `lift` above where it is, to clear the level's bumps.
    pub fn show(
        &mut self,
        navmesh: &NavMesh,
        ground: &Polygons,
        agent: &Agent,
        lift: f64,
        cut: Cut,
        canvas: &mut Canvas,
    ) {
        let lift = cut.up.as_filed(DVec3::Y * lift);
        let [from, to] = self.ends;
        let found = self.found.take().unwrap_or_else(|| {
            [Search::Exact, Search::Funnel].map(|search| {
                let mut glances = Vec::new();
                let path = navmesh.path_traced(from, to, search, Some(&mut glances));
                (path.ok_or_else(|| navmesh.why_not(from, to)), glances)
            })
        });
        draw_islands(navmesh, ground, lift, cut, &mut canvas.draw);
        self.show_searches(&found, lift, cut, canvas);
        let islands = ground.island_count();
        let piece = if ground.polygons.len() == navmesh.triangles().len() { "triangle" } else { "polygon" };
        canvas
            .report
            .row("Ground", format!("{}, {}", counted(ground.polygons.len(), piece), counted(islands, "island")));
        canvas.draw.label_at(from, -22.0, "start", Ink::GREEN);
        canvas.draw.label_at(to, -22.0, "goal", Ink::ORANGE);
        match &found {
            [(Ok(exact), _), (funnel, _)] => {
                let excess =
                    funnel.as_ref().map_or(0.0, |funnel| 100.0 * (funnel.length / exact.length.max(1e-300) - 1.0));
                let other = if excess < 0.05 { "finds the same".into() } else { format!("is {excess:.1}% longer") };
                let headline = format!("The shortest path is {} long; A* with a funnel {other}", exact.length.shown());
                canvas.report.headline(headline, Ink::YELLOW);
                let feet = self.walk(exact, canvas.tick(self.walks) * agent.height * PACE);
                if cut.keeps(feet) {
                    draw_agent(feet, agent, cut.up, &mut canvas.draw);
                }
            }
            [(Err(no_way), _), _] => self.explain(*no_way, canvas),
        }
        self.found = Some(found);
        if std::mem::take(&mut self.wants_file) {
            let (navmesh, level) = (navmesh.clone(), canvas.inputs.mesh.clone());
            canvas.to_save = Some(Product {
                title: "Save the NavMesh",
                name: "navmesh.obj".into(),
                extensions: Polygons::EXTENSIONS,
                save: Box::new(move |path| {
                    level.inputs().check_output(path)?;
                    navmesh.polygons(&Simplification::default())?.save(path)
                }),
            });
        }
    }

    fn show_searches(&self, found: &[Outcome; 2], lift: DVec3, cut: Cut, canvas: &mut Canvas) {
        if let Some((_, glances)) = found.get(self.watched.wrapping_sub(1)) {
            let (seen, ink) = (&glances[..self.steps.min(glances.len())], INKS[self.watched - 1]);
            for face in seen.iter().flat_map(|&glance| cut.triangle(glance).0) {
                canvas.draw.faces(&face.map(|corner| corner + lift), [[0, 1, 2]], ink.faded(0.14));
            }
            for (age, glance) in seen.iter().rev().take(6).enumerate() {
                canvas.draw.outline(&glance.map(|corner| corner + lift), ink.faded(1.0 - age as f64 / 6.0), 1.5);
            }
        }
        for (((path, glances), ink), (name, width)) in
            found.iter().zip(INKS).zip([("Exact", 3.5), ("A* and funnel", 3.0)]).rev()
        {
            for ends in path.iter().flat_map(|path| path.points.windows(2)) {
                // Faint where something hides it, or where it is cut away.
                canvas.draw.dashes([ends[0] + lift, ends[1] + lift], ink.faded(0.35));
                if let Some(ends) = cut.segment([ends[0], ends[1]]) {
                    canvas.draw.wire(ends.map(|end| end + lift), ink, width);
                }
            }
            let length = path.as_ref().map_or("no way".into(), |path| path.length.shown());
            canvas.report.inked(name, format!("{length}, in {}", counted(glances.len(), "step")), ink);
        }
    }

    fn explain(&self, NoWay { reason, nearest }: NoWay, canvas: &mut Canvas) {
        let (why, end, name) = match reason {
            Hindrance::Start => ("the start is off the ground", self.ends[0], "nearest ground"),
            Hindrance::Goal => ("the goal is off the ground", self.ends[1], "nearest reachable"),
            Hindrance::Apart => ("the start and the goal are on different islands", self.ends[1], "nearest reachable"),
        };
        canvas.report.headline(format!("There is no way: {why}"), Ink::RED);
        if let Some(nearest) = nearest {
            canvas.draw.dashes([end, nearest], Ink::RED);
            canvas.draw.dot(nearest, Ink::RED, 4.5);
            canvas.draw.label(nearest, name, Ink::RED);
            canvas.report.inked(crate::base::text::capitalised(name), nearest.shown(), Ink::RED);
        }
    }

    /// Moves the agent on, and says where it is.
    fn walk(&mut self, path: &Path, distance: f64) -> DVec3 {
        let whole: f64 = path.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        self.walked = (self.walked + distance) % whole.max(1e-300);
        let mut left = self.walked;
        for ends in path.points.windows(2) {
            let length = ends[0].distance(ends[1]);
            if left < length {
                return ends[0].lerp(ends[1], left / length);
            }
            left -= length;
        }
        path.points[0]
    }
}

fn draw_agent(feet: DVec3, agent: &Agent, up: Up, draw: &mut Drawing) {
    let radius = agent.radius.max(0.02 * agent.height);
    let rings = [(0.0, 1.0), (0.72, 1.0), (0.8, 0.35), (0.9, 0.6), (1.0, 0.3), (1.0, 0.0)];
    let mut corners = Vec::new();
    for (height, width) in rings {
        let ring = circle(DVec3::Y * height * agent.height, DVec3::X * radius * width, DVec3::Z * radius * width);
        corners.extend(ring.into_iter().map(|offset| feet + up.as_filed(offset)));
    }
    let around = corners.len() / rings.len();
    let quads = (0..corners.len() - around).map(|a| (a, a / around * around + (a + 1) % around));
    draw.faces(&corners, quads.flat_map(|(a, b)| [[a, b, b + around], [a, b + around, a + around]]), Ink::GREEN);
}
