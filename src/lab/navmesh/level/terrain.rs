//! A level as an agent meets it: which faces can be stood on, and the floors in a column.
//!
//! Places are upright, with Y up, and in cells of the grid.

use crate::Mesh;
use crate::geometry::planar::{lifted, turn};
use crate::geometry::{Aabb, DAabb, Faces, Ray};
use crate::lab::navmesh::Agent;
use crate::scene::camera::Up;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use std::ops::ControlFlow::{Break, Continue};

/// Cells of empty grid before the level. The odd fractions keep grid lines off walls that stand at round numbers.
pub(super) const BORDER: DVec3 = DVec3::new(2.3719, 0.0, 2.2837);
/// The least upward part of a unit normal for a face to be a slope, and not a wall or a ceiling.
const LEAST_RISE: f32 = 1e-3;
/// Rounding in a normal, which must not make a slope at the very limit too steep.
const NORMAL_SLACK: f64 = 1e-5;
/// The widest steep face that can be stepped across, in cells.
const LONGEST_STRIDE: f64 = 3.0;
/// Steps that rise more than this many times their depth are a wall.
const STEEPEST_STAIRS: f64 = 4.0;
/// The most faces that a ray passes while it looks for the way out of a solid.
const MOST_CROSSINGS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Facing {
    Walkable,
    /// Upward, but too steep.
    Steep,
    /// A wall or a ceiling.
    Away,
}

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
    /// The cosine of the steepest slope, and its tangent.
    least_rise: f32,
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
}

impl Terrain {
    /// `cell` is the grid's spacing, in the file's units.
    pub(super) fn new(mesh: &Mesh, agent: &Agent, up: Up, cell: f64) -> Self {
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
            least_rise: (cosine - NORMAL_SLACK) as f32,
            steepness,
            radius: agent.radius / cell,
            height,
            climb,
            hair,
            slack: 1e-4 * height + 2.0 * rounding,
            stride: (climb * cosine / sine.max(1e-9)).min(LONGEST_STRIDE),
            tread: climb / STEEPEST_STAIRS,
        }
    }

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
        self.mesh.surface().corners(triangle).map(|corner| self.in_cells(corner))
    }

    pub(super) fn facing(&self, triangle: u32) -> Facing {
        let surface = self.mesh.surface();
        let normal = surface.normals[triangle as usize];
        let rise = if self.up == Up::Y { normal.y } else { normal.z };
        // A face that the file gave another front, or two, may be walked on from either side.
        let rise = if surface.reversible[triangle as usize] { rise.abs() } else { rise };
        if rise >= self.least_rise {
            Facing::Walkable
        } else if rise > LEAST_RISE {
            Facing::Steep
        } else {
            Facing::Away
        }
    }

    /// Visits each triangle whose box meets a region.
    pub(super) fn each_in(&self, region: DAabb, mut visit: impl FnMut(u32, [DVec3; 3])) {
        let local = Aabb::of([self.in_mesh(region.min), self.in_mesh(region.max)]).grown(f32::EPSILON);
        let _ = self.mesh.surface().bvh.overlapping::<()>(local, |triangle, corners| {
            visit(triangle, corners.map(|corner| self.in_cells(corner)));
            Continue(())
        });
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

/// Looks at single columns.
pub(super) struct Probe<'a> {
    terrain: &'a Terrain,
    column: Vec<Hit>,
}

impl<'a> Probe<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, column: Vec::new() }
    }

    /// The floor nearest a place in its column, if one is within `reach` above or below.
    pub fn floor_near(&mut self, place: DVec3, reach: f64) -> Option<Hit> {
        let Self { terrain, column } = self;
        column.clear();
        let min = place - DVec3::Y * (reach + terrain.slack);
        let max = place + DVec3::Y * (reach + terrain.height);
        terrain.each_in(DAabb { min, max }, |triangle, corners| {
            if let Some(y) = height_on(corners, place.xz()) {
                column.push(Hit { y, facing: terrain.facing(triangle) });
            }
        });
        column.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let gap = |floor: &Hit| (floor.y - place.y).abs();
        let floors = (0..column.len()).filter_map(|index| terrain.floor(column, index));
        floors.filter(|floor| gap(floor) <= reach).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}

/// The height of a triangle over a point of the plan, if it is over it. No point slips between neighbours.
fn height_on(corners: [DVec3; 3], point: DVec2) -> Option<f64> {
    let [a, b, c] = corners.map(DVec3::xz);
    let weights = DVec3::new(turn(b, c, point), turn(c, a, point), turn(a, b, point));
    let total = weights.element_sum();
    let is_inside = (weights.min_element() >= 0.0 || weights.max_element() <= 0.0) && total != 0.0;
    is_inside.then(|| weights.dot(DVec3::from(corners.map(|corner| corner.y))) / total)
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
