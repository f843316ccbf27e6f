//! Segments as roof-shaped blades. It follows `lib/blade.wgsl`.
//!
//! Lengths are in steps.

use super::chance::{Lots, climate, ramp};
use crate::Frost;
use crate::base::easing::smoothstep;
use crate::base::simd::{U32x8, Vector};
use crate::frost::{Lineage, Vertex};
use crate::scene::ice::*;
use crate::spatial::Octree;
use glam::{FloatExt, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::ops::ControlFlow::Continue;

#[derive(Clone, Copy)]
pub(super) struct Blade {
    pub along: Vec3,
    pub across: Vec3,
    pub normal: Vec3,
    pub length: f32,
    pub half_widths: [f32; 2],
    /// The steps of its branch before it.
    pub behind: f32,
    /// Of its frond, and of its rib.
    pub tilts: [Vec3; 2],
    pub body: f32,
    pub wet: f32,
    /// What it adds to the density.
    pub weight: f32,
    pub own: u32,
    pub births: [f32; 2],
    pub death: f32,
    /// How much higher it counts as, where it overlaps another.
    pub rise: f32,
}

pub(super) struct Blades {
    all: Vec<Blade>,
    /// Their starts. Few blades reach further than their halos, and those are kept apart.
    narrow: Octree<u32>,
    broad: Octree<u32>,
    broadest: f32,
    /// The look's.
    pub thickness: f32,
}

fn taper_at(ahead: f32) -> f32 {
    1.0 - TIP_NARROWING * (-TIP_RATE * ahead.max(0.0)).exp2()
}

/// By point: the time until its branch's next step.
fn paces(frost: &Frost) -> Vec<f32> {
    let mut paces = vec![USUAL_PACE; frost.vertex_count()];
    for vertex in frost.vertices() {
        if let Some(parent) = vertex.parent().filter(|_| vertex.steps_behind() > 1) {
            paces[parent.index()] = vertex.birth() - parent.birth();
        }
    }
    paces
}

impl Blade {
    /// With its start. `thickness` is the look's.
    fn new(
        frost: &Frost,
        end: Vertex,
        lineage: Lineage,
        pace: f32,
        playhead: f32,
        thickness: f32,
    ) -> Option<(Vec3, Self)> {
        let start = end.parent()?;
        let surface = frost.mesh().surface();
        let offset = (end.position() - start.position()) / frost.local_step();
        let normal = end.shading_normal();
        let settled = ramp(SETTLING, playhead);
        let age = (playhead - end.birth()).max(0.0);
        let steps_since = age / pace.max(QUICKEST_PACE) + SETTLED_STEPS * settled.powi(4);
        let ahead = (f32::from(end.steps_ahead()) + 1.0).min(steps_since);
        let grown = ahead.min(1.0);
        let ripeness = smoothstep(0.0, RIPENING, age + SETTLED_RIPENING * RIPENING * settled);
        let behind = f32::from(end.steps_behind() - 1);
        let death = end.death().min(start.death());
        let left = ((death - frost.melt()) / SHRINKING).clamp(0.0, 1.0);

        let [frond, rib] =
            [end.frond().into(), lineage.rib() + RIB_SEED].map(|seed: u32| 2.0 * Lots::new(U32x8::of(seed)).lane(0));
        let place = surface.noise_place(start.position()) / surface.radius;
        let chances = Vec3::new(if surface.is_tile { 0.0 } else { climate(place.into())[0] }, frond.w, rib.w);
        let usual = thickness * (end.thickness().sqrt() * left).sqrt() * HALF_WIDTHS[usize::from(end.level().min(3))];
        let scale = usual * UNRIPE_WIDTH.lerp(1.0, ripeness) * WIDTH_SPREAD.dot(chances).exp2();
        // The arms of a nucleus spread out at the root.
        let half_width = |behind: f32, ahead: f32| {
            let root = ROOT_SPREAD * (-ROOT_FALLOFF * behind * behind).exp2() * ramp(ROOT_ARMS, ahead);
            scale * taper_at(ahead) * (1.0 + root * f32::from(lineage.starts_at_nucleus()))
        };
        let bending = (place.yzx() * BENDING_RATE + frond.truncate().zxy() * BENDING_PHASE).map(f32::sin);
        let gathered = end.thickness() * UNRIPE_BODY.lerp(1.0, ripeness) * BODY_SPREAD.dot(chances).exp2();
        let faded_in = (age * HALO_FADE_RATE + ramp(HALO_SETTLING, playhead)).min(1.0);
        let blade = Self {
            along: offset.normalize_or_zero(),
            across: normal.cross(offset).normalize_or_zero(),
            normal,
            length: grown * offset.length(),
            half_widths: [half_width(behind, ahead), half_width(behind + grown, ahead - grown)],
            behind,
            tilts: [FROND_TILT * frond.truncate() + BENDING_TILT * bending, RIB_TILT * rib.truncate()],
            body: (gathered * TIP_BODY.lerp(1.0, taper_at(BODY_TIP_RATE * ahead))).min(MOST_BODY),
            wet: smoothstep((death - WETTING).max(0.0), death, frost.melt()),
            weight: faded_in * left * end.thickness().sqrt(),
            own: lineage.own(),
            // A side branch starts long after the point that it leaves.
            births: [if behind > 0.0 { start.birth() } else { end.birth() }, end.birth()],
            death,
            rise: LAYER_RISE * frost.settings().layering * end.birth(),
        };
        Some((start.position() / frost.local_step(), blade))
    }

    /// Its greatest half width.
    #[inline]
    pub fn widest(&self) -> f32 {
        self.half_widths[0].max(self.half_widths[1])
    }

    /// From its start.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.length + self.widest() * (1.0 + TOOTH_ROOM * TOOTH_DEPTH) + SKIRT
    }
}

impl Blades {
    /// Of the finished frost's first `count` points. `thickness` is the look's.
    pub fn new(frost: &Frost, count: usize, playhead: f32, thickness: f32) -> Self {
        let surface = frost.mesh().surface();
        surface.corner_normals();
        let mut lineages = Vec::new();
        frost.trace_lineages(0, &mut lineages);
        let paces = paces(frost);
        let blade = |index: usize| {
            let end = frost.vertex(index);
            Blade::new(frost, end, *lineages.get(end.branch() as usize)?, paces[index], playhead, thickness)
        };
        let (starts, all): (Vec<Vec3>, Vec<Blade>) = (0..count).into_par_iter().filter_map(blade).unzip();
        let step = frost.local_step();
        let bounds = surface.bounds().grown(if surface.is_tile { crate::mesh::TILE_MARGIN } else { step });
        let in_steps = crate::geometry::Aabb::of([bounds.min / step, bounds.max / step]);
        let broadest = all.iter().map(Blade::reach).fold(HALO_RADIUS, f32::max);
        let mut narrow = Octree::new(in_steps, 2.6 * HALO_RADIUS);
        let mut broad = Octree::new(in_steps, 2.0 * broadest);
        for ((start, blade), number) in starts.into_iter().zip(&all).zip(0..) {
            let tree = if blade.reach() > HALO_RADIUS { &mut broad } else { &mut narrow };
            for shift in surface.images(start * step) {
                tree.insert(start + shift / step, number);
            }
        }
        Self { all, narrow, broad, broadest, thickness }
    }

    #[inline]
    pub fn get(&self, number: u32) -> &Blade {
        &self.all[number as usize]
    }

    /// Visits the start and the number of each that reaches into a ball, or whose halo does, and of a few more.
    #[inline]
    pub fn each_near(&self, center: Vec3, radius: f32, mut visit: impl FnMut(Vec3, u32, &Blade)) {
        for (tree, reach) in [(&self.narrow, HALO_RADIUS), (&self.broad, self.broadest)] {
            let _ = tree.within::<()>(center, reach + radius, |start, number| {
                visit(start, number, self.get(number));
                Continue(())
            });
        }
    }
}
