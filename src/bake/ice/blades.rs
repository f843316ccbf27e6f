//! Segments as roof-shaped blades, and the highest of them over a point. It follows `lib/blade.wgsl` and `raster/ice/halos.wgsl`.
//!
//! Lengths are in steps.

use super::chance::{SMALL, TINY, climate, lots, ramp, resolved};
use crate::Frost;
use crate::base::easing::smoothstep;
use crate::base::simd::{F32x8, Vector};
use crate::frost::{Lineage, Vertex};
use crate::scene::ice::*;
use crate::spatial::Octree;
use fearless_simd::prelude::*;
use glam::{FloatExt, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::f32::consts::PI;
use std::ops::ControlFlow::Continue;

/// A search serves every point within this of it.
const SLACK: f32 = 1.3;
/// A blade whose normal has less than this cosine to a point's is on the other side of the surface.
const OTHER_SIDE: f32 = -0.2;
/// The integral of a halo's kernel.
const HALO_AREA: f32 = PI / 3.0 * HALO_RADIUS * HALO_RADIUS;

#[derive(Clone, Copy)]
struct Blade {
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
    /// How much higher it counts as, where it overlaps another.
    rise: f32,
}

/// The highest blade over a point, and how much frost is near.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plate {
    /// Below 0 it is the distance to the blade's edge.
    pub height: f32,
    /// That, with its blade's rise.
    pub rank: f32,
    pub slope: Vec3,
    pub body: f32,
    /// Its birth and its death, unless no blade is near.
    pub life: Option<[f32; 2]>,
    /// In segments a square step.
    pub density: f32,
}

pub(super) struct Blades {
    all: Vec<Blade>,
    /// Their starts. Few blades reach further than their halos, and those are kept apart.
    narrow: Octree<u32>,
    broad: Octree<u32>,
    broadest: f32,
    thickness: f32,
}

/// The blades about the last search.
#[derive(Default)]
pub(super) struct Nearby {
    center: Option<Vec3>,
    packs: Vec<Pack>,
    count: usize,
}

/// What every point needs of eight blades. An unused lane reaches nowhere and weighs nothing.
#[derive(Clone, Copy, Default)]
struct Pack {
    /// By axis.
    starts: [[f32; 8]; 3],
    normals: [[f32; 8]; 3],
    alongs: [[f32; 8]; 3],
    acrosses: [[f32; 8]; 3],
    lengths: [f32; 8],
    /// The highest rank that each could have, on its own middle line.
    peaks: [f32; 8],
    reaches_squared: [f32; 8],
    weights: [f32; 8],
    numbers: [u32; 8],
}

impl Pack {
    /// No blade's rank is higher than this, at these offsets from their starts.
    #[inline(always)]
    fn best_ranks(&self, [x, y, z]: [F32x8; 3]) -> F32x8 {
        let onto = |ways: &[[f32; 8]; 3]| x * F32x8::of(ways[0]) + y * F32x8::of(ways[1]) + z * F32x8::of(ways[2]);
        let (along, across) = (onto(&self.alongs), onto(&self.acrosses));
        let past = along - along.max(0.0).min(F32x8::of(self.lengths));
        F32x8::of(self.peaks) - (past * past + across * across).sqrt()
    }
}

impl Nearby {
    #[inline]
    fn add(&mut self, start: Vec3, blade: &Blade, number: u32) {
        let lane = self.count % 8;
        if lane == 0 {
            self.packs.push(Pack::default());
        }
        let pack = &mut self.packs[self.count / 8];
        for axis in 0..3 {
            (pack.starts[axis][lane], pack.normals[axis][lane]) = (start[axis], blade.normal[axis]);
            (pack.alongs[axis][lane], pack.acrosses[axis][lane]) = (blade.along[axis], blade.across[axis]);
        }
        pack.lengths[lane] = blade.length;
        pack.peaks[lane] =
            blade.half_widths[0].max(blade.half_widths[1]).max(SMALL) * (1.0 + TOOTH_DEPTH) + blade.rise + SMALL;
        pack.reaches_squared[lane] = blade.reach().powi(2);
        (pack.weights[lane], pack.numbers[lane]) = (blade.weight, number);
        self.count += 1;
    }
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

        let frond = 2.0 * lots(end.frond().into());
        let rib = 2.0 * lots(lineage.rib() + RIB_SEED);
        let place = surface.noise_place(start.position()) / surface.radius;
        let chances = Vec3::new(if surface.is_tile { 0.0 } else { climate(place) }, frond.w, rib.w);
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

    /// From its start.
    fn reach(&self) -> f32 {
        self.length + self.half_widths[0].max(self.half_widths[1]) * (1.0 + TOOTH_ROOM * TOOTH_DEPTH) + SKIRT
    }

    /// Takes the place of `plate` if it is higher. `offset` is from its start.
    fn lay_over(&self, plate: &mut Plate, offset: Vec3, footprint: f32, thickness: f32) {
        let along = offset.dot(self.along);
        let across = offset.dot(self.across);
        // A chord sinks a little under a curved surface, which is no distance across it.
        let over = (offset.dot(self.along.cross(self.across)).abs() - SAG - SAG_GAIN * self.length).max(0.0);
        let share = (along / self.length.max(TINY)).clamp(0.0, 1.0);
        let past = along - share * self.length;
        let half_width = self.half_widths[0].lerp(self.half_widths[1], share).max(SMALL);
        let distance = Vec3::new(past, across, over).length();
        if half_width * (1.0 + TOOTH_DEPTH) - distance + self.rise < plate.rank {
            return;
        }
        let side = across.signum();
        let row = (self.behind + along - TOOTH_LEAN * across.abs()) * TEETH + TOOTH_STAGGER * side + FIRST_ROW;
        let crystal = lots((self.own << 17).wrapping_add(2 * row as u32 + u32::from(across > 0.0)));
        let phase = row - row.floor();
        let tooth = (phase / TOOTH_RISE).min((1.0 - phase) / (1.0 - TOOTH_RISE)) * (1.0 + TOOTH_SPREAD * crystal.w)
            - TOOTH_INSET;
        let detail = resolved(TOOTH_SIZE, footprint) * (1.0 - self.wet);
        let outward = (distance / half_width).min(1.0);
        let rim = half_width + half_width.min(WIDEST_TOOTHED * thickness) * detail * TOOTH_DEPTH * outward * tooth;
        // A broad root lies flat, under the ribs.
        let height =
            (rim - distance) * if rim > distance { (TALLEST_BLADE * thickness / half_width).min(1.0) } else { 1.0 };
        let rank = if height > 0.0 { height + self.rise } else { height };
        if rank <= plate.rank {
            return;
        }
        let away = (self.along * past + self.across * across) / distance.max(SMALL);
        let roof = away * ROOF_SLOPES.x.lerp(ROOF_SLOPES.y, outward) * resolved(BLADE_SIZE, footprint);
        let flank =
            (self.along - self.across * side) * if phase > TOOTH_RISE { FLANK_SLOPES.y } else { FLANK_SLOPES.x };
        let root = ramp(ROOT_WIDTHS, half_width / thickness);
        let facet = (flank + CRYSTAL_TILT * crystal.truncate()) * detail * (1.0 - ROOT_SMOOTHING * root);
        (plate.height, plate.rank) = (height, rank);
        plate.slope = roof + facet + self.tilts[0] + self.tilts[1] * resolved(RIB_SIZE, footprint);
        plate.body = self.body.lerp(self.body.max(ROOT_BODY), root);
        plate.life = Some([self.births[0].lerp(self.births[1], share), self.death]);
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
        let mut narrow = Octree::new(in_steps, 1.5 * HALO_RADIUS);
        let mut broad = Octree::new(in_steps, 2.0 * broadest);
        for ((start, blade), number) in starts.into_iter().zip(&all).zip(0..) {
            let tree = if blade.reach() > HALO_RADIUS { &mut broad } else { &mut narrow };
            for shift in surface.images(start * step) {
                tree.insert(start + shift / step, number);
            }
        }
        Self { all, narrow, broad, broadest, thickness }
    }

    fn search(&self, point: Vec3, nearby: &mut Nearby) {
        nearby.center = Some(point);
        nearby.packs.clear();
        nearby.count = 0;
        for (tree, reach) in [(&self.narrow, HALO_RADIUS), (&self.broad, self.broadest)] {
            let _ = tree.within::<()>(point, reach + SLACK, |start, number| {
                nearby.add(start, &self.all[number as usize], number);
                Continue(())
            });
        }
    }

    /// Of the blades on the side of the surface that `normal` leaves.
    pub fn plate_at(&self, point: Vec3, normal: Vec3, footprint: f32, nearby: &mut Nearby) -> Plate {
        if nearby.center.is_none_or(|center| center.distance_squared(point) > SLACK * SLACK) {
            self.search(point, nearby);
        }
        let mut plate = Plate { height: -SKIRT - 0.5 * footprint, rank: -SKIRT - 0.5 * footprint, ..Plate::default() };
        let mut halos = F32x8::of(0.0);
        for pack in &nearby.packs {
            let offset = |axis: usize| F32x8::of(point[axis]) - F32x8::of(pack.starts[axis]);
            let offsets = [offset(0), offset(1), offset(2)];
            let facing = |axis: usize| F32x8::of(pack.normals[axis]) * normal[axis];
            let squares = offsets[0] * offsets[0] + offsets[1] * offsets[1] + offsets[2] * offsets[2];
            let is_on_side = (facing(0) + facing(1) + facing(2)).simd_ge(OTHER_SIDE);
            let inside = (F32x8::of(1.0) - squares * (1.0 / (HALO_RADIUS * HALO_RADIUS))).max(0.0);
            halos += is_on_side.select(F32x8::of(pack.weights) * inside * inside, F32x8::of(0.0));
            let is_in_reach = is_on_side & squares.simd_lt(F32x8::of(pack.reaches_squared));
            if is_in_reach.all_false() {
                continue;
            }
            let best_ranks = pack.best_ranks(offsets);
            let mut reaching = (is_in_reach & best_ranks.simd_ge(plate.rank)).to_bitmask();
            while reaching != 0 {
                let lane = reaching.trailing_zeros() as usize % 8;
                reaching &= reaching - 1;
                let start = Vec3::from(pack.starts.each_ref().map(|starts| starts[lane]));
                self.all[pack.numbers[lane] as usize].lay_over(&mut plate, point - start, footprint, self.thickness);
            }
        }
        plate.density = halos.to_array().iter().sum::<f32>() / HALO_AREA;
        plate.height = plate.life.map_or(PLATE_HEIGHTS.x, |_| plate.height.clamp(PLATE_HEIGHTS.x, PLATE_HEIGHTS.y));
        plate
    }
}
