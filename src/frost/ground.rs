//! The part of a surface that takes frost: what `only`, `except` and `outside_only` leave of it.

use crate::base::random::Random;
use crate::base::text::{excerpt, listed};
use crate::frost::habitat::Habitat;
use crate::frost::{Face, Settings, Sides};
use crate::geometry::Ray;
use crate::mesh::{Surface, triangle_at};
use crate::{Error, Mesh, Progress, Result};
use glam::Vec3;
use std::ops::Range;

/// In steps. Frost stays out from under a part that is left bare and lies this close over it, as a label does.
const HEADROOM: f32 = 1.5;

#[derive(Debug)]
pub(in crate::frost) struct Ground {
    mesh: Mesh,
    /// By triangle: whether `only` or `except` leaves it bare. Empty without them.
    is_left_out: Vec<bool>,
    /// The running total of the chosen triangles' areas. Empty if all are.
    areas: Vec<f64>,
    outside_only: bool,
    /// Whether it has holes that ferns keep out of.
    has_holes: bool,
    /// If ferns follow exposure.
    pub habitat: Option<Habitat>,
}

impl Mesh {
    /// The names of a triangle's material and of its object.
    pub(crate) fn parts_of(&self, triangle: usize) -> [Option<&String>; 2] {
        let host = &self.surface().host;
        let material = host.material_of.get(triangle).and_then(|&number| host.materials.get(number as usize));
        let object = host.object_of.get(triangle).and_then(|&number| host.objects.get(number as usize));
        [material.map(|material| &material.name), object]
    }

    /// The name that the mesh has for a material or an object, which may be given in any case.
    pub(crate) fn part_named(&self, wanted: &str) -> Result<&String> {
        let info = self.info();
        let all = || info.materials.iter().chain(&info.objects);
        let found = all()
            .find(|name| *name == wanted)
            .or_else(|| all().find(|name| name.to_lowercase() == wanted.to_lowercase()));
        found.ok_or_else(|| {
            let list = |names: &[String]| if names.is_empty() { "none".into() } else { listed(names) };
            Error::invalid(format!(
                "the model has no material or object `{}`. Its materials: {}. Its objects: {}",
                excerpt(wanted.as_bytes()),
                list(&info.materials),
                list(&info.objects)
            ))
        })
    }
}

/// By triangle: whether its material or its object is one of these.
fn among(mesh: &Mesh, names: &[String]) -> Result<Vec<bool>> {
    let names = names.iter().map(|name| mesh.part_named(name)).collect::<Result<std::collections::HashSet<_>>>()?;
    let host = &mesh.surface().host;
    let materials: Vec<bool> = host.materials.iter().map(|material| names.contains(&material.name)).collect();
    let objects: Vec<bool> = host.objects.iter().map(|name| names.contains(name)).collect();
    let is_in = |named: &[bool], numbers: &[u32], triangle: usize| {
        numbers.get(triangle).is_some_and(|&number| named.get(number as usize) == Some(&true))
    };
    let is_named =
        |triangle| is_in(&materials, &host.material_of, triangle) || is_in(&objects, &host.object_of, triangle);
    Ok((0..mesh.info().triangles).map(is_named).collect())
}

impl Ground {
    pub fn new(mesh: &Mesh, settings: &Settings, progress: &Progress) -> Result<Self> {
        let mut ground = Self {
            mesh: mesh.clone(),
            is_left_out: Vec::new(),
            areas: Vec::new(),
            outside_only: settings.outside_only,
            has_holes: settings.skip_holes && mesh.surface().has_holes(),
            habitat: Habitat::new(mesh, settings, progress)?,
        };
        if !settings.only.is_empty() || !settings.except.is_empty() {
            let pairs = among(mesh, &settings.only)?.into_iter().zip(among(mesh, &settings.except)?);
            ground.is_left_out =
                pairs.map(|(is_only, is_excepted)| is_excepted || !(is_only || settings.only.is_empty())).collect();
        } else if !settings.outside_only {
            return Ok(ground);
        }
        let sides = match settings.sides {
            Sides::Front => &[true][..],
            Sides::Back => &[false],
            Sides::Both => &[true, false],
        };
        let mut total = 0.0;
        for triangle in 0..mesh.info().triangles as u32 {
            if sides.iter().any(|&is_front| ground.holds(Face::new(triangle, is_front))) {
                total += f64::from(mesh.surface().area_of(triangle));
            }
            ground.areas.push(total);
        }
        if total == 0.0 {
            return Err(Error::invalid("the chosen parts and `outside_only` leave no surface for frost"));
        }
        Ok(ground)
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    fn surface(&self) -> &Surface {
        self.mesh.surface()
    }

    #[inline]
    pub fn is_whole(&self) -> bool {
        self.areas.is_empty() && !self.has_holes
    }

    pub fn area(&self) -> f32 {
        self.areas.last().map_or(self.surface().area(), |&area| area as f32)
    }

    /// Like [`Surface::sample`].
    pub fn sample(&self, share: f64, random: &mut Random) -> (u32, Vec3) {
        let triangle = self.triangle_at(share, self.triangles());
        (triangle, self.surface().point_in(triangle, random))
    }

    pub fn triangles(&self) -> Range<usize> {
        0..self.surface().triangles.len()
    }

    /// The triangle that is `share` of the way through its area. It must be `among` these.
    #[inline]
    pub fn triangle_at(&self, share: f64, among: Range<usize>) -> u32 {
        triangle_at(if self.areas.is_empty() { &self.surface().areas } else { &self.areas }, share, among)
    }

    pub fn leaves_parts_out(&self) -> bool {
        !self.is_left_out.is_empty()
    }

    /// Whether `only` or `except` leaves this triangle bare.
    pub fn is_left_out(&self, triangle: u32) -> bool {
        self.is_left_out.get(triangle as usize) == Some(&true)
    }

    pub fn holds(&self, face: Face) -> bool {
        !self.is_left_out(face.triangle())
            && (!self.outside_only || self.surface().exposed(face.is_front())[face.triangle() as usize])
    }

    /// Whether frost may be at this point.
    pub fn has_room(&self, point: Vec3, face: Face, step: f32) -> bool {
        if self.has_holes && self.surface().is_cut_away(face.triangle(), point) {
            return false;
        }
        if !self.holds(face) || !self.leaves_parts_out() {
            return self.holds(face);
        }
        let up = face.normal(self.surface()) * (HEADROOM * step);
        let over = self.surface().bvh.cast(&Ray { origin: point + up * 1e-3, direction: up });
        over.is_none_or(|hit| hit.t > 1.0 || !self.is_left_out(hit.triangle))
    }
}
