//! Segments as roof-shaped blades, and the highest of them over a point. It follows `blades.wgsl`, for ice that has come of age.
//!
//! Lengths are in steps.

use super::chance::{climate, lots, resolved, smoothstep};
use crate::Frost;
use crate::frost::{Lineage, Vertex};
use crate::spatial::Octree;
use glam::{FloatExt, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::f32::consts::PI;
use std::ops::ControlFlow::Continue;

/// By level.
const HALF_WIDTHS: [f32; 4] = [0.82, 0.88, 0.7, 0.56];
/// How far past its edge a blade is recorded.
const SKIRT: f32 = 0.45;
const TEETH: f32 = 1.9;
const TOOTH_DEPTH: f32 = 0.5;
/// On the scale of `melt`: how long before its death ice starts to turn clear, and to shrink.
const WETTING: f32 = 0.3;
const SHRINKING: f32 = 0.055;
/// The radius within which frost adds to the density. Few blades reach further, and those are kept apart.
const HALO: f32 = 3.8;
/// A search serves every point within this of it.
const SLACK: f32 = 1.3;

#[derive(Clone, Copy)]
struct Blade {
    start: Vec3,
    along: Vec3,
    across: Vec3,
    normal: Vec3,
    length: f32,
    half_widths: [f32; 2],
    /// The steps of its branch before it.
    behind: f32,
    /// Of its frond, and of its rib.
    tilts: [Vec3; 2],
    body: f32,
    wet: f32,
    /// What it adds to the density.
    weight: f32,
    own: u32,
    births: [f32; 2],
    death: f32,
}

/// The highest blade over a point, and how much frost is near.
#[derive(Default)]
pub(super) struct Plate {
    /// Below 0 it is the distance to the blade's edge.
    pub height: f32,
    pub slope: Vec3,
    pub body: f32,
    /// Its birth and its death, unless no blade is near.
    pub life: Option<[f32; 2]>,
    /// In segments a square step.
    pub density: f32,
}

pub(super) struct Blades {
    all: Vec<Blade>,
    /// Their middles.
    narrow: Octree<u32>,
    broad: Octree<u32>,
    broadest: f32,
    thickness: f32,
}

/// The blades about the last search: each one's middle, the square of its reach, and its number.
#[derive(Default)]
pub(super) struct Nearby {
    center: Option<Vec3>,
    found: Vec<(Vec3, f32, u32)>,
}

fn taper_at(ahead: f32) -> f32 {
    1.0 - 0.7 * (-0.95 * ahead).exp2()
}

impl Blade {
    fn new(frost: &Frost, end: Vertex, lineage: Lineage, thickness: f32) -> Option<Self> {
        let start = end.parent()?;
        let surface = frost.mesh().surface();
        let offset = (end.position() - start.position()) / frost.local_step();
        let normal = end.shading_normal();
        let ahead = f32::from(end.steps_ahead());
        let behind = f32::from(end.steps_behind() - 1);
        let death = end.death().min(start.death());
        let left = ((death - frost.melt()) / SHRINKING).clamp(0.0, 1.0);

        let frond = 2.0 * lots(end.frond().into());
        let rib = 2.0 * lots(lineage.rib() + 0x1_0000);
        let place = surface.noise_place(start.position()) / surface.radius;
        let damp = climate(place);
        let usual = thickness * (end.thickness().sqrt() * left).sqrt() * HALF_WIDTHS[usize::from(end.level().min(3))];
        // The arms of a nucleus spread out at the root.
        let half_width = |behind: f32, ahead: f32| {
            let root = 4.0
                * (-0.028 * behind * behind).exp2()
                * smoothstep(2.0, 30.0, ahead)
                * f32::from(lineage.starts_at_nucleus());
            usual * (0.36 * damp + 0.22 * frond.w + 0.2 * rib.w).exp2() * taper_at(ahead) * (1.0 + root)
        };
        let bending = (place.yzx() * 9.0 + frond.truncate().zxy() * 3.0).map(f32::sin);
        let body = (0.55 * damp + 0.6 * frond.w + 0.2 * rib.w).exp2() * (0.7 + 0.3 * taper_at(0.2 * (ahead + 1.0)));
        Some(Self {
            start: start.position() / frost.local_step(),
            along: offset.normalize_or_zero(),
            across: normal.cross(offset).normalize_or_zero(),
            normal,
            length: offset.length(),
            half_widths: [half_width(behind, ahead + 1.0), half_width(behind + 1.0, ahead)],
            behind,
            tilts: [0.44 * frond.truncate() + 0.1 * bending, 0.2 * rib.truncate()],
            body: (end.thickness() * body).min(3.0),
            wet: smoothstep((death - WETTING).max(0.0), death, frost.melt()),
            weight: left * end.thickness().sqrt(),
            own: lineage.own(),
            // A side branch starts long after the point that it leaves.
            births: [if behind > 0.0 { start.birth() } else { end.birth() }, end.birth()],
            death,
        })
    }

    fn middle(&self) -> Vec3 {
        self.start + self.along * (self.length / 2.0)
    }

    /// From its middle.
    fn reach(&self) -> f32 {
        0.5 + self.half_widths[0].max(self.half_widths[1]) * (1.0 + 0.4 * TOOTH_DEPTH) + SKIRT
    }

    /// Takes the place of `plate` if it is higher. `offset` is from its start.
    fn lay_over(&self, plate: &mut Plate, offset: Vec3, footprint: f32, thickness: f32) {
        let along = offset.dot(self.along);
        let across = offset.dot(self.across);
        // A chord sinks a little under a curved surface, which is no distance across it.
        let over = (offset.dot(self.along.cross(self.across)).abs() - 0.4 - 0.1 * self.length).max(0.0);
        let share = (along / self.length.max(1e-4)).clamp(0.0, 1.0);
        let past = along - share * self.length;
        let half_width = self.half_widths[0].lerp(self.half_widths[1], share).max(1e-3);
        let distance = Vec3::new(past, across, over).length();
        if half_width * (1.0 + TOOTH_DEPTH) - distance < plate.height {
            return;
        }
        let side = across.signum();
        let row = (self.behind + along - 1.1 * across.abs()) * TEETH + 0.25 * side + 16.0;
        let crystal = lots((self.own << 17).wrapping_add(2 * row as u32 + u32::from(across > 0.0)));
        let phase = row - row.floor();
        let tooth = (phase / 0.7).min((1.0 - phase) / 0.3);
        let detail = resolved(0.5, footprint) * (1.0 - self.wet);
        let outward = (distance / half_width).min(1.0);
        let teeth =
            half_width.min(1.6 * thickness) * detail * TOOTH_DEPTH * outward * (tooth * (1.0 + 1.2 * crystal.w) - 0.6);
        let inside = half_width + teeth - distance;
        // A broad root lies flat, under the ribs.
        let height = if inside > 0.0 { inside * (1.2 * thickness / half_width).min(1.0) } else { inside };
        if height <= plate.height {
            return;
        }
        let away = (self.along * past + self.across * across) / distance.max(1e-3);
        let roof = away * 0.3.lerp(0.85, outward) * resolved(1.3, footprint);
        let flank = (self.along - self.across * side) * if phase > 0.7 { 0.3 } else { -0.13 };
        let root = smoothstep(1.5, 2.6, half_width / thickness);
        let facet = (flank + 0.55 * crystal.truncate()) * detail * (1.0 - 0.85 * root);
        plate.height = height;
        plate.slope = roof + facet + self.tilts[0] + self.tilts[1] * resolved(3.0, footprint);
        plate.body = self.body.lerp(self.body.max(1.35), root);
        plate.life = Some([self.births[0].lerp(self.births[1], share), self.death]);
    }
}

impl Blades {
    /// `thickness` is the look's.
    pub fn new(frost: &Frost, thickness: f32) -> Self {
        let surface = frost.mesh().surface();
        surface.corner_normals();
        let mut lineages = Vec::new();
        frost.trace_lineages(0, &mut lineages);
        let blade = |index: usize| {
            let end = frost.vertex(index);
            Blade::new(frost, end, *lineages.get(end.branch() as usize)?, thickness)
        };
        let all: Vec<Blade> = (0..frost.vertex_count()).into_par_iter().filter_map(blade).collect();
        let step = frost.local_step();
        let bounds = surface.bounds().grown(if surface.is_tile { crate::mesh::TILE_MARGIN } else { step });
        let in_steps = crate::geometry::Aabb::of([bounds.min / step, bounds.max / step]);
        let broadest = all.iter().map(Blade::reach).fold(HALO, f32::max);
        let mut narrow = Octree::new(in_steps, 1.5 * HALO);
        let mut broad = Octree::new(in_steps, 2.0 * broadest);
        for (blade, number) in all.iter().zip(0..) {
            for shift in surface.images(blade.middle() * step) {
                if blade.reach() > HALO { &mut broad } else { &mut narrow }
                    .insert(blade.middle() + shift / step, number);
            }
        }
        Self { all, narrow, broad, broadest, thickness }
    }

    fn search(&self, point: Vec3, nearby: &mut Nearby) {
        nearby.center = Some(point);
        nearby.found.clear();
        for (tree, reach) in [(&self.narrow, HALO), (&self.broad, self.broadest)] {
            let _ = tree.within::<()>(point, reach + SLACK, |middle, number| {
                nearby.found.push((middle, self.all[number as usize].reach().powi(2), number));
                Continue(())
            });
        }
    }

    /// Of the blades on the side of the surface that `normal` leaves.
    pub fn plate_at(&self, point: Vec3, normal: Vec3, footprint: f32, nearby: &mut Nearby) -> Plate {
        if nearby.center.is_none_or(|center| center.distance_squared(point) > SLACK * SLACK) {
            self.search(point, nearby);
        }
        let mut plate = Plate { height: -SKIRT - 0.5 * footprint, ..Plate::default() };
        for &(middle, reach_squared, number) in &nearby.found {
            let squared = middle.distance_squared(point);
            let blade = &self.all[number as usize];
            if squared > reach_squared.max(HALO * HALO) || blade.normal.dot(normal) < -0.2 {
                continue;
            }
            // The kernel's integral is a third of its disc's area.
            plate.density += blade.weight * (1.0 - squared / (HALO * HALO)).max(0.0).powi(2) * 3.0 / (PI * HALO * HALO);
            if squared < reach_squared {
                blade.lay_over(
                    &mut plate,
                    point - middle + blade.along * (blade.length / 2.0),
                    footprint,
                    self.thickness,
                );
            }
        }
        if plate.life.is_none() {
            plate.height = -1.0 - footprint;
        }
        plate
    }
}
