//! A level as an agent meets it: which faces can be stood on, and the floors in a column.
//!
//! Places are upright, with Y up, and in cells of the grid.

use super::facing::Facing;
use crate::Mesh;
use crate::geometry::planar::lifted;
use crate::geometry::{Aabb, DAabb, Faces, Ray, centroid};
use crate::lab::navmesh::Agent;
use crate::scene::camera::Up;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

/// Cells of empty grid before the level. The odd fractions keep grid lines off walls that stand at round numbers.
pub(super) const BORDER: DVec3 = DVec3::new(2.3719, 0.0, 2.2837);
/// The widest crack that is walked over, as a share of the agent's radius.
const CRACK: f64 = 0.25;
/// The most that a unit normal points up or down, for its face to be drawn as a wall.
const WALL_LEAN: f64 = 0.2;
/// The widest steep face that can be stepped across, in cells.
const LONGEST_STRIDE: f64 = 3.0;
/// Steps that rise more than this many times their depth are a wall.
const STEEPEST_STAIRS: f64 = 4.0;
/// The most faces that a ray passes while it looks for the way out of a solid.
const MOST_CROSSINGS: usize = 64;

/// Where an upright line meets a face.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub y: f64,
    pub facing: Facing,
}

#[derive(Clone, Debug)]
pub(in crate::lab::navmesh) struct Terrain {
    pub(super) mesh: Mesh,
    up: Up,
    /// The grid's corner, in the mesh's local coordinates turned upright.
    origin: DVec3,
    cells_per_unit: f64,
    facings: Arc<[Facing]>,
    /// The tangent of the steepest slope.
    pub(super) steepness: f64,
    pub(super) radius: f64,
    pub(super) height: f64,
    pub(super) climb: f64,
    /// How far to the side of an edge a column is probed, to be clear of rounding.
    pub(super) hair: f64,
    /// Heights that differ by less are the same.
    pub(super) slack: f64,
    /// How far ahead a foot looks for ground.
    pub(super) stride: f64,
    /// The least depth in which steps may rise by more than `climb`.
    pub(super) tread: f64,
    /// The widest crack that is walked over.
    pub(super) crack: f64,
}

impl Terrain {
    /// `cell` is the grid's spacing, in the file's units.
    pub(super) fn new(mesh: &Mesh, agent: &Agent, up: Up, facings: Arc<[Facing]>, cell: f64) -> Self {
        let cells_per_unit = mesh.frame().unit / cell;
        let local = mesh.surface().bounds();
        let least = up.upright(local.min.as_dvec3()).min(up.upright(local.max.as_dvec3()));
        let rounding = f64::from(f32::EPSILON) * cells_per_unit;
        let (sine, cosine) = libm::sincos(agent.slope.to_radians());
        let height = agent.height / cell;
        let (hair, steepness) = (0.004 + 4.0 * rounding, sine / cosine);
        // A ramp has risen a little where it is probed, which must not count as a step.
        let least_climb = (4.0 * hair * steepness).min(height / 300.0);
        let climb = (agent.climb / cell).clamp(least_climb, 0.95 * height);
        Self {
            mesh: mesh.clone(),
            up,
            origin: least - BORDER / cells_per_unit,
            cells_per_unit,
            facings,
            steepness,
            radius: agent.radius / cell,
            height,
            climb,
            hair,
            slack: 1e-4 * height + 2.0 * rounding,
            stride: (climb * cosine / sine.max(1e-9)).min(LONGEST_STRIDE),
            tread: climb / STEEPEST_STAIRS,
            crack: (CRACK * agent.radius / cell).min(1.0),
        }
    }

    #[inline(always)]
    fn in_cells(&self, local: Vec3) -> DVec3 {
        (self.up.upright(local.as_dvec3()) - self.origin) * self.cells_per_unit
    }

    fn in_mesh(&self, place: DVec3) -> Vec3 {
        self.up.as_filed(place / self.cells_per_unit + self.origin).as_vec3()
    }

    /// From cells to the file's units, still upright.
    pub(super) fn in_level(&self, place: DVec3) -> DVec3 {
        let frame = self.mesh.frame();
        (place / self.cells_per_unit + self.origin) * frame.unit + self.up.upright(frame.origin)
    }

    pub(super) fn on_grid(&self, point: DVec3) -> DVec3 {
        let frame = self.mesh.frame();
        ((point - self.up.upright(frame.origin)) / frame.unit - self.origin) * self.cells_per_unit
    }

    pub(super) fn bounds(&self) -> DAabb {
        let local = self.mesh.surface().bounds();
        DAabb::of([self.in_cells(local.min), self.in_cells(local.max)])
    }

    pub(super) fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.all_in_cells(self.mesh.surface().corners(triangle))
    }

    #[inline]
    pub(super) fn facing(&self, triangle: u32) -> Facing {
        self.facings[triangle as usize]
    }

    /// For a face that is no wall: its middle in the file's coordinates, and whether it is a ceiling.
    pub(in crate::lab::navmesh) fn lying_face(&self, triangle: u32) -> Option<(DVec3, bool)> {
        let surface = self.mesh.surface();
        let middle = centroid(surface.corners(triangle).map(|corner| surface.frame.source(corner)));
        let rise = self.up.upright(surface.normals[triangle as usize].as_dvec3()).y;
        (rise.abs() > WALL_LEAN).then_some((middle, self.facing(triangle) == Facing::Away))
    }

    /// Visits each triangle whose box meets a region.
    pub(super) fn each_in(&self, region: DAabb, mut visit: impl FnMut(u32, [DVec3; 3])) {
        let _ = self.mesh.surface().bvh.overlapping::<()>(self.local(region), |triangle, corners| {
            visit(triangle, self.all_in_cells(corners));
            Continue(())
        });
    }

    /// The same until `visit` breaks, but without the upright ones, which nothing is under.
    pub(super) fn each_lying_in(
        &self,
        region: DAabb,
        mut visit: impl FnMut(u32, [DVec3; 3]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.mesh.surface().bvh.overlapping(self.local(region), |triangle, corners| {
            if self.facing(triangle) == Facing::Upright {
                Continue(())
            } else {
                visit(triangle, self.all_in_cells(corners))
            }
        })
    }

    fn local(&self, region: DAabb) -> Aabb {
        Aabb::of([self.in_mesh(region.min), self.in_mesh(region.max)]).grown(f32::EPSILON)
    }

    #[inline(always)]
    fn all_in_cells(&self, [a, b, c]: [Vec3; 3]) -> [DVec3; 3] {
        [self.in_cells(a), self.in_cells(b), self.in_cells(c)]
    }

    pub(super) fn has_any_in(&self, region: DAabb) -> bool {
        let local = Aabb::of([self.in_mesh(region.min), self.in_mesh(region.max)]);
        self.mesh.surface().bvh.overlapping(local, |_, _| Break(())).is_break()
    }

    /// Of a column's hits, from the bottom up: whether this one faces up, with room for the agent over it.
    pub(super) fn floor(&self, column: &[Hit], index: usize) -> Option<Hit> {
        let Hit { y, facing } = column[index];
        if facing == Facing::Away {
            return None;
        }
        for above in column[index + 1..].iter().take_while(|above| above.y < y + self.height - self.slack) {
            if above.facing != Facing::Away || above.y > y + self.climb + self.slack {
                return None;
            }
        }
        let mut level = column[..=index].iter().rev().take_while(|below| below.y >= y - self.slack);
        Some(Hit { y, facing: if level.any(|hit| hit.facing == Facing::Walkable) { Facing::Walkable } else { facing } })
    }

    /// Whether a face lies between two places.
    pub(super) fn is_blocked(&self, from: DVec3, to: DVec3) -> bool {
        let ray = Ray { origin: self.in_mesh(from), direction: self.in_mesh(to) - self.in_mesh(from) };
        ray.direction != Vec3::ZERO && self.mesh.surface().bvh.cast(&ray).is_some_and(|hit| hit.t <= 1.0)
    }

    /// Whether a place is inside a solid: the way up, and most ways sideways, lead out through the back of a face.
    /// A box around the whole level is a shell, and not a solid.
    pub(super) fn is_in_a_solid(&self, place: DVec3) -> bool {
        if self.way_out(place, DVec3::new(0.013, 1.0, 0.007)).is_none() {
            return false;
        }
        let ahead = DVec2::new(1.0, 0.031);
        let sideways = [ahead, ahead.perp(), -ahead, -ahead.perp()];
        let exits: Vec<DVec3> = sideways.into_iter().filter_map(|way| self.way_out(place, lifted(way, 0.0))).collect();
        let inner = self.bounds().grown(-self.hair);
        let is_inner = |exit: &DVec3| exit.xz().cmpgt(inner.min.xz()).all() && exit.xz().cmplt(inner.max.xz()).all();
        exits.len() >= 3 && exits.iter().any(is_inner)
    }

    /// Where a ray has first left more solids than it has entered.
    fn way_out(&self, from: DVec3, direction: DVec3) -> Option<DVec3> {
        let surface = self.mesh.surface();
        let mut ray = Ray { origin: self.in_mesh(from), direction: self.up.as_filed(direction).as_vec3() };
        let mut entered = 0;
        for _ in 0..MOST_CROSSINGS {
            let hit = surface.bvh.cast(&ray)?;
            if !surface.reversible[hit.triangle as usize] {
                entered += if hit.front { 1 } else { -1 };
            }
            if entered < 0 {
                return Some(self.in_cells(ray.at(hit.t)));
            }
            // Two solids that abut have a face each at one place. The ray is in the second, whichever was hit.
            let beyond = ray.at(hit.t + (self.hair / self.cells_per_unit) as f32);
            if hit.front && self.is_backed(ray.at(hit.t), beyond - ray.at(hit.t), hit.triangle) {
                entered -= 1;
            }
            ray.origin = beyond;
        }
        None
    }

    /// Whether a face that points the other way lies on this one, at a point of it.
    fn is_backed(&self, point: Vec3, step: Vec3, triangle: u32) -> bool {
        let surface = self.mesh.surface();
        let back = Ray { origin: point + step, direction: -step };
        let hit = surface.bvh.cast_with(&back, Default::default(), Faces::Front);
        hit.is_some_and(|hit| hit.t <= 2.0 && hit.triangle != triangle)
    }
}

/// The plane of a triangle that is not upright.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    through: DVec3,
    gradient: DVec2,
}

impl Plane {
    pub fn of([a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (b - a).cross(c - a);
        let gradient = -normal.xz() / normal.y;
        gradient.is_finite().then_some(Self { through: a, gradient })
    }

    #[inline]
    pub fn at(&self, point: DVec2) -> DVec3 {
        lifted(point, self.through.y + self.gradient.dot(point - self.through.xz()))
    }
}
