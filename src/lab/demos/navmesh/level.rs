//! The ground of a level mesh: a small built-in one, or the loaded mesh.

use super::trip::Trip;
use crate::geometry::{DAabb, centroid};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Stage};
use crate::lab::draw::{BOX_FACES, Ink};
use crate::lab::navmesh::{Agent, NavMesh, Search, Voxels};
use crate::lab::query::{Ground, Paths, Query};
use crate::{Mesh, Result};
use glam::{DVec3, dvec3};

pub(in crate::lab::demos) struct Level {
    /// Empty for the loaded mesh.
    blocks: Vec<[DVec3; 8]>,
    /// The mesh that `ground` is of.
    mesh: Option<Mesh>,
    agent: Agent,
    voxels: Voxels,
    /// The size of a metre, for the ranges of the sliders.
    scale: f64,
    ground: Option<Result<NavMesh>>,
    trip: Trip,
    pairs: Vec<[DVec3; 2]>,
    pair: usize,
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
        let faces = |block: usize| {
            BOX_FACES.into_iter().flat_map(move |[a, b, c, d]| {
                [[a, b, c], [a, c, d]].map(|face| face.map(|corner| (8 * block + corner) as u32))
            })
        };
        let mesh =
            Mesh::from_triangles(blocks.as_flattened(), &(0..blocks.len()).flat_map(faces).collect::<Vec<_>>()).ok();
        Self {
            blocks,
            mesh,
            ..Self::of(Agent::default(), Voxels::default(), vec![[dvec3(0.0, 0.0, 5.0), dvec3(3.0, 3.0, -5.0)]])
        }
    }

    pub fn loaded() -> Self {
        Self::of(Agent::default(), Voxels::default(), Vec::new())
    }

    pub fn of(agent: Agent, voxels: Voxels, pairs: Vec<[DVec3; 2]>) -> Self {
        Self {
            blocks: Vec::new(),
            mesh: None,
            agent,
            voxels,
            scale: 1.0,
            ground: None,
            trip: Trip::new(pairs.first().copied().unwrap_or_default()),
            pairs,
            pair: 1,
        }
    }
}

/// Two places far apart on the largest stretch of ground.
fn far_apart(navmesh: &NavMesh) -> Option<[DVec3; 2]> {
    let centers: Vec<DVec3> = navmesh.triangles().map(centroid).step_by(navmesh.triangles().len() / 24 + 1).collect();
    let pairs =
        centers.iter().enumerate().flat_map(|(index, &from)| centers[..index].iter().map(move |&to| [from, to]));
    pairs
        .filter_map(|[from, to]| navmesh.path(from, to))
        .max_by(|a, b| a.length.total_cmp(&b.length))
        .map(|path| [path.points[0], path.points[path.points.len() - 1]])
}

impl Demo for Level {
    fn stage(&mut self, inputs: Inputs) -> Stage {
        let is_loaded = self.blocks.is_empty();
        if is_loaded && self.mesh.as_ref().is_none_or(|mesh| !mesh.is(inputs.mesh)) {
            (self.mesh, self.ground) = (Some(inputs.mesh.clone()), None);
            if self.pairs.is_empty() {
                // A prop, or a level in centimetres, gets an agent to suit.
                let (size, agent, voxels) =
                    (inputs.mesh.info().bounds.size().max_element(), Agent::default(), Voxels::default());
                self.scale = if (6.0..600.0).contains(&size) { 1.0 } else { size / 60.0 };
                self.agent = Agent {
                    climb: agent.climb * self.scale,
                    ..Agent::new(agent.radius * self.scale, agent.height * self.scale)
                };
                self.voxels =
                    Voxels { cell_size: voxels.cell_size * self.scale, cell_height: voxels.cell_height * self.scale };
            }
            self.trip.ends = self.pairs.get(self.pair - 1).copied().unwrap_or([DVec3::NAN; 2]);
        }
        Stage {
            shows_mesh: is_loaded,
            ..Stage::of_mesh(self.mesh.as_ref().unwrap_or(inputs.mesh)).scaled(0.85).seen_from(dvec3(0.25, 0.7, 0.7))
        }
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        if self.pairs.len() > 1 && controls.count("Pair", &mut self.pair, 1..=self.pairs.len()) {
            (self.trip.ends, self.trip.found) = (self.pairs[self.pair - 1], None);
        }
        let (Agent { radius, height, climb, slope }, Voxels { cell_size, cell_height }) =
            (&mut self.agent, &mut self.voxels);
        let settings = [
            ("Agent radius", radius, 0.0, 2.5),
            ("Agent height", height, 0.5, 4.0),
            ("Climb", climb, 0.0, 1.5),
            ("Slope", slope, 0.0, 80.0),
            ("Cell size", cell_size, 0.1, 1.0),
            ("Cell height", cell_height, 0.05, 0.5),
        ];
        for (label, value, low, high) in settings {
            let scale = if label == "Slope" { 1.0 } else { self.scale };
            let range = value.min(low * scale)..=value.max(high * scale);
            if controls.number(label, value, range) {
                self.ground = None;
            }
        }
        self.trip.controls(controls);
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let Some(mesh) = &self.mesh else { return };
        self.blocks.iter().for_each(|&block| canvas.draw.block(block, Ink::rgb(0x454f63)));
        self.trip.found.take_if(|_| self.ground.is_none());
        let navmesh = match self.ground.get_or_insert_with(|| NavMesh::from_level(mesh, &self.agent, self.voxels)) {
            Ok(navmesh) if navmesh.triangles().len() > 0 => navmesh,
            Ok(_) => {
                return canvas.report.headline(
                    "Nowhere to stand: open a level that is in metres with Y up, or shrink the agent",
                    Ink::YELLOW,
                );
            }
            Err(cause) => return canvas.report.headline(cause.to_string(), Ink::RED),
        };
        if self.trip.ends[0].is_nan() {
            self.trip.ends = far_apart(navmesh).unwrap_or([mesh.info().bounds.center(); 2]);
        }
        for (end, ink) in self.trip.ends.iter_mut().zip([Ink::GREEN, Ink::ORANGE]) {
            // Under the pointer, the first ground that can be walked on, even through a roof.
            if let Some(ray) = canvas.hand.aimed(*end, ink) {
                let hits = navmesh
                    .triangles()
                    .filter_map(|corners| ray.hit_triangle(corners, Default::default(), Default::default()));
                *end = hits
                    .map(|hit| hit.t)
                    .min_by(f64::total_cmp)
                    .or_else(|| Some(mesh.cast(&ray)?.t))
                    .map_or(*end, |t| ray.at(t));
                self.trip.found = None;
            }
        }
        self.trip.show(navmesh, &self.agent, self.voxels.cell_height, canvas);
    }

    fn query(&self, inputs: Inputs) -> Option<Query> {
        let paths = Paths {
            ground: Ground::Level(inputs.path.into(), self.voxels),
            agent: self.agent,
            pairs: vec![self.trip.ends],
            search: Search::Exact,
        };
        (self.blocks.is_empty() && self.trip.ends[0].is_finite()).then_some(Query::Paths(paths))
    }
}
