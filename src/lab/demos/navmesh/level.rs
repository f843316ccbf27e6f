//! The ground of a level mesh: a small built-in one, or the loaded mesh.

use super::cutaway::{Cut, Cutaway};
use super::survey::{Survey, Surveyor};
use super::trip::Trip;
use crate::geometry::DAabb;
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Stage};
use crate::lab::draw::{BOX_FACES, Ink};
use crate::lab::navmesh::{Agent, HEIGHT_ERROR, Search};
use crate::lab::query::{Ground, Paths, Query};
use crate::scene::camera::Up;
use crate::{Mesh, Result};
use glam::{DVec3, dvec3};

/// A larger level is left to the renderer's own copy of it, unless it is cut away.
const MOST_TRIANGLES: usize = 300_000;
/// How far above its floor a storey is cut, as a share of the agent's height.
const CUT_HEIGHT: f64 = 0.6;
/// A level of another size is taken to be a prop, or not in metres.
const USUAL_SIZES: std::ops::Range<f64> = 6.0..2000.0;

pub(in crate::lab::demos) struct Level {
    is_built_in: bool,
    /// The mesh that `ground` is of.
    mesh: Option<Mesh>,
    agent: Agent,
    up: Up,
    /// As of the last frame: this demo's up axis, and the window's.
    last_ups: [Option<Up>; 2],
    /// The size of a metre, for the ranges of the sliders.
    scale: f64,
    /// The last that was finished, which stays on show while the agent changes.
    ground: Option<Result<Survey>>,
    surveyor: Option<Surveyor>,
    /// Whether the ground has yet to be built for this agent.
    is_stale: bool,
    /// The one on show, from 1; 0 for the whole level.
    storey: usize,
    cuts_roofs: bool,
    /// Among the survey's forms.
    form: usize,
    cutaway: Option<Cutaway>,
    trip: Trip,
}

/// A yard, a deck that can be walked under, stairs up one side, a ramp up the other, and some walls.
fn storeys() -> Vec<[DVec3; 8]> {
    let block = |min: [f64; 3], max: [f64; 3]| DAabb { min: min.into(), max: max.into() }.corners();
    let mut blocks = vec![
        block([-13.0, -0.5, -9.0], [13.0, 0.0, 10.0]),
        block([-10.0, 2.7, -9.0], [10.0, 3.0, -3.0]),
        block([-3.0, 0.0, 2.0], [2.5, 1.4, 2.6]),
        block([2.0, 0.0, 2.6], [2.5, 1.4, 7.0]),
        block([-1.0, 3.0, -6.2], [0.6, 4.2, -3.0]),
        block([6.2, -0.2, -3.0], [10.0, 3.0, 6.0])
            .map(|corner| if corner.z > 0.0 { corner.with_y(corner.y.min(0.0)) } else { corner }),
    ];
    blocks.extend([-5.0, 4.0].map(|x| block([x, 0.0, -4.0], [x + 0.7, 2.7, -3.3])));
    blocks.extend(
        (0..14)
            .map(f64::from)
            .map(|step| block([-10.0, 0.0, -3.0 + 0.5 * step], [-6.2, 2.8 - 0.2 * step, -2.5 + 0.5 * step])),
    );
    blocks
}

impl Level {
    pub fn built_in() -> Self {
        let blocks = storeys();
        let mut faces = Vec::new();
        for first in (0..blocks.len() as u32).map(|block| 8 * block) {
            for [a, b, c, d] in BOX_FACES.map(|face| face.map(|corner| first + corner as u32)) {
                faces.extend([[a, b, c], [a, c, d]]);
            }
        }
        let pairs = vec![[dvec3(0.0, 0.0, 5.0), dvec3(3.0, 3.0, -5.0)]];
        Self {
            is_built_in: true,
            mesh: Mesh::from_triangles(blocks.as_flattened(), &faces).ok(),
            ..Self::of(Agent::default(), Up::Y, pairs)
        }
    }

    pub fn loaded() -> Self {
        Self::of(Agent::default(), Up::Y, Vec::new())
    }

    pub fn of(agent: Agent, up: Up, pairs: Vec<[DVec3; 2]>) -> Self {
        Self {
            is_built_in: false,
            mesh: None,
            agent,
            up,
            last_ups: [None; 2],
            scale: 1.0,
            ground: None,
            surveyor: None,
            is_stale: true,
            storey: 0,
            cuts_roofs: true,
            form: 0,
            cutaway: None,
            trip: Trip::new(pairs),
        }
    }

    fn follow(&mut self, inputs: Inputs) {
        let is_asked = self.trip.has_pairs();
        if self.last_ups[1].map_or(!is_asked, |last| last != inputs.up) {
            self.up = inputs.up;
        }
        let is_new = self.mesh.as_ref().is_none_or(|mesh| !mesh.is(inputs.mesh));
        if is_new && !is_asked {
            let size = inputs.mesh.info().bounds.size().max_element();
            self.scale = if USUAL_SIZES.contains(&size) { 1.0 } else { size / 60.0 };
            let usual = Agent::default();
            self.agent = Agent {
                climb: usual.climb * self.scale,
                ..Agent::new(usual.radius * self.scale, usual.height * self.scale)
            };
        }
        if is_new || self.last_ups[0] != Some(self.up) {
            self.mesh = Some(inputs.mesh.clone());
            (self.ground, self.surveyor, self.cutaway) = (None, None, None);
            (self.is_stale, self.storey) = (true, 0);
            self.trip.start_over();
        }
        self.last_ups = [Some(self.up), Some(inputs.up)];
    }

    fn survey(&self) -> Option<&Survey> {
        self.ground.as_ref()?.as_ref().ok()
    }

    fn cut(&self) -> Cut {
        let floor = self.survey().and_then(|survey| survey.storeys.get(self.storey.wrapping_sub(1)));
        let height = floor.map_or(f64::INFINITY, |floor| floor + CUT_HEIGHT * self.agent.height);
        Cut { up: self.up, height, roofs: self.cuts_roofs }
    }

    /// Starts a build if one is wanted, and takes up one that has ended.
    fn keep_up(&mut self, mesh: &Mesh, canvas: &mut Canvas) {
        if std::mem::take(&mut self.is_stale) {
            self.surveyor = Some(Surveyor::start(mesh, self.agent, self.up));
        }
        let Some(surveyor) = &mut self.surveyor else { return };
        let Some(survey) = surveyor.poll(canvas.is_patient) else {
            canvas.is_moving = true;
            let share = f64::from(surveyor.progress.fraction());
            return canvas.report.bar("Building", format!("{:.0}%", 100.0 * share), Ink::BLUE, [0.0, share]);
        };
        self.storey = self.storey.min(survey.as_ref().map_or(0, |survey| survey.storeys.len()));
        (self.ground, self.surveyor) = (Some(survey), None);
        (self.cutaway, self.trip.found) = (None, None);
    }
}

impl Demo for Level {
    fn stage(&mut self, inputs: Inputs) -> Stage {
        if !self.is_built_in {
            self.follow(inputs);
        }
        let whole = Stage::of_mesh(self.mesh.as_ref().unwrap_or(inputs.mesh));
        Stage { shows_mesh: !self.is_built_in, ..whole.scaled(0.85).seen_from(dvec3(0.25, 0.7, 0.7)) }
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        controls.choice("Show", &mut self.form, &["Polygons", "Exact ground"]);
        controls.switch("Cut away roofs", &mut self.cuts_roofs);
        let storeys = self.survey().map_or(0, |survey| survey.storeys.len());
        if storeys > 1 {
            let numbers = (1..=storeys).map(|number| number.to_string());
            let names: Vec<String> = ["All".into()].into_iter().chain(numbers).collect();
            controls.choice("Storey", &mut self.storey, &names.iter().map(String::as_str).collect::<Vec<_>>());
        }
        let Agent { radius, height, climb, slope, .. } = &mut self.agent;
        let settings = [
            ("Agent radius", radius, [0.1 * self.scale, 2.5 * self.scale]),
            ("Agent height", height, [0.5 * self.scale, 4.0 * self.scale]),
            ("Climb", climb, [0.0, 1.5 * self.scale]),
            ("Slope", slope, [0.0, 70.0]),
        ];
        for (label, value, [low, high]) in settings {
            let range = value.min(low)..=value.max(high);
            self.is_stale |= controls.number(label, value, range);
        }
        self.trip.controls(controls);
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let Some(mesh) = &self.mesh.clone() else { return };
        self.keep_up(mesh, canvas);
        let cut = self.cut();
        let survey = self.ground.as_ref().and_then(|ground| ground.as_ref().ok());
        if mesh.info().triangles <= MOST_TRIANGLES || self.storey > 0 {
            self.cutaway.take_if(|drawn| drawn.cut != cut);
            let roofs = survey.filter(|_| cut.roofs).map_or(&[][..], |survey| &survey.roofs);
            self.cutaway.get_or_insert_with(|| Cutaway::of(mesh, cut, roofs)).draw(&mut canvas.draw);
            canvas.hides_model = true;
        }
        let Survey { navmesh, forms, ends, .. } = match &self.ground {
            Some(Ok(survey)) if survey.navmesh.island_count() > 0 => survey,
            Some(Ok(_)) => {
                return canvas.report.headline("Nowhere to stand: check the up axis, or shrink the agent", Ink::YELLOW);
            }
            Some(Err(cause)) => return canvas.report.headline(cause.to_string(), Ink::RED),
            None => return canvas.report.headline("Finding the ground…", Ink::WHITE),
        };
        if self.trip.ends[0].is_nan() {
            self.trip.ends = ends.unwrap_or([mesh.info().bounds.center(); 2]);
        }
        for (end, ink) in self.trip.ends.iter_mut().zip([Ink::GREEN, Ink::ORANGE]) {
            // Under the pointer, the first ground that is on show, even through a roof.
            if let Some(ray) = canvas.hand.aimed(*end, ink) {
                let hit = |corners| ray.hit_triangle(corners, Default::default(), Default::default());
                let on_ground = navmesh
                    .triangles()
                    .filter_map(hit)
                    .map(|hit| hit.t)
                    .filter(|&t| cut.keeps_ground(navmesh, ray.at(t)));
                let nearest = on_ground.min_by(f64::total_cmp).or_else(|| Some(mesh.cast(&ray)?.t));
                *end = nearest.map(|t| ray.at(t)).filter(|&place| cut.keeps(place)).unwrap_or(*end);
                self.trip.found = None;
            }
        }
        self.trip.show(navmesh, &forms[self.form], &self.agent, 0.8 * HEIGHT_ERROR * self.agent.height, cut, canvas);
    }

    fn query(&self, inputs: Inputs) -> Option<Query> {
        let paths = Paths {
            ground: Ground::Level(inputs.path.into(), self.up),
            agent: self.agent,
            pairs: vec![self.trip.ends],
            search: Search::Exact,
        };
        (!self.is_built_in && self.trip.ends[0].is_finite()).then_some(Query::Paths(paths))
    }

    fn retype(&mut self, query: &Query) -> bool {
        self.trip.retype(query)
    }

    fn turn_to(&mut self, item: usize) {
        self.trip.turn_to(item);
    }

    fn up_axis(&mut self) -> Option<&mut Up> {
        (!self.is_built_in).then_some(&mut self.up)
    }
}
