//! Rays fired exactly at the loaded mesh's corners and edges, with both triangle tests.

use super::METHOD_TITLES;
use crate::Mesh;
use crate::base::random::Random;
use crate::base::text::grouped;
use crate::geometry::{Faces, Ray, RayMethod};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Stage};
use crate::lab::draw::Ink;
use crate::mesh::{NO_NEIGHBOUR, Surface};
use glam::Vec3;
use rayon::prelude::*;

pub(in crate::lab::demos) struct Leaks {
    rays: usize,
    volley: u64,
    results: Option<Results>,
}

struct Results {
    mesh: Mesh,
    /// Each ray's target, the normal there, whether that is a corner, and whether it slipped through by each method.
    shots: Vec<(Vec3, Vec3, bool, [bool; 2])>,
}

impl Default for Leaks {
    fn default() -> Self {
        Self { rays: 10_000, volley: 0, results: None }
    }
}

/// A ray that reaches a corner or an edge at t = 1. None at a border or an outline, where a miss would be fair.
fn shot(surface: &Surface, at_corner: bool, mut random: Random) -> Option<(Ray, Vec3)> {
    let (first, edge) = (random.below(surface.triangles.len()) as u32, random.below(3));
    let (corners, normal) = (surface.corners(first), surface.normals[first as usize]);
    let target = if at_corner {
        corners[edge]
    } else {
        corners[edge].lerp(corners[(edge + 1) % 3], random.between(0.1, 0.9) as f32)
    };
    let outward = (normal + 0.6 * random.direction()).normalize();
    let (vertex, mut face) = (surface.triangles[first as usize][edge], first);
    for _ in 0..if at_corner { 256 } else { 1 } {
        face = surface.neighbours[face as usize]
            [surface.triangles[face as usize].iter().position(|&corner| corner == vertex)?];
        if face == NO_NEIGHBOUR || surface.normals[face as usize].dot(outward) < 0.1 {
            return None;
        }
        // Across a crack, the neighbour does not have the vertex.
        surface.triangles[face as usize].iter().find(|&&corner| corner == vertex)?;
        if face == first || !at_corner {
            let origin = target + outward * 0.3;
            return Some((Ray { origin, direction: target - origin }, normal));
        }
    }
    None
}

impl Demo for Leaks {
    fn stage(&mut self, inputs: Inputs) -> Stage {
        Stage::of_mesh(inputs.mesh).scaled(1.15)
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        if controls.count("Rays", &mut self.rays, 100..=100_000) | controls.button("Fire again") {
            (self.volley, self.results) = (self.volley + 1, None);
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let (mesh, surface) = (canvas.inputs.mesh, canvas.inputs.mesh.surface());
        self.results.take_if(|results| !results.mesh.is(mesh));
        let fire = |index: usize| {
            let at_corner = index.is_multiple_of(2);
            let (ray, normal) = shot(surface, at_corner, Random::new(self.volley, index as u64))?;
            let slips = |method| surface.bvh.cast_with(&ray, method, Faces::Front).is_none_or(|hit| hit.t > 1.001);
            Some((ray.at(1.0), normal, at_corner, [RayMethod::Watertight, RayMethod::MollerTrumbore].map(slips)))
        };
        let shots = &self
            .results
            .get_or_insert_with(|| Results {
                mesh: mesh.clone(),
                shots: (0..self.rays).into_par_iter().filter_map(fire).collect(),
            })
            .shots;

        let mut totals = [0; 2];
        for (method, ink) in [(1, Ink::RED), (0, Ink::YELLOW)] {
            for (at_corner, name) in [(true, "corners"), (false, "edges")] {
                let fired = shots.iter().filter(|shot| shot.2 == at_corner);
                let slipped = fired.clone().filter(|shot| shot.3[method]);
                for &(target, normal, ..) in slipped.clone() {
                    canvas.draw.wire(
                        [0.0, 0.025].map(|lift| surface.frame.source(target + normal * (lift * surface.radius))),
                        ink,
                        2.5,
                    );
                }
                let count = slipped.count();
                totals[method] += count;
                let text = format!("{} of {}", grouped(count), grouped(fired.count()));
                canvas.report.inked(format!("{}, {name}", METHOD_TITLES[method]), text, Ink::verdict(count == 0));
            }
        }
        canvas.report.headline(
            format!("Slipped through: {} with {}, {} watertight", grouped(totals[1]), METHOD_TITLES[1], totals[0]),
            Ink::WHITE,
        );
    }
}
