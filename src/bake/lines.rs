//! Frost as lines, at one point of the surface.
//!
//! Texels are usually much smaller than segments. So the frost is searched once for a square block of them, and each texel
//! looks only at what was found.

use super::raster::{BAND, Patch};
use super::texel::{Texel, byte};
use crate::base::noise::noise;
use crate::base::simd::{F32x8, Vector};
use crate::frost::{Nearness, Shortlist};
use crate::spatial::Octree;
use crate::{Frost, Sides};
use fearless_simd::prelude::*;
use glam::Vec3;
use std::ops::ControlFlow::Continue;

/// Texels are taken down strips of this many columns.
pub(super) const STRIP: usize = 4;
/// A line is this many times as tall as its half-width.
const RELIEF: f32 = 0.6;
/// A block is at most this many texels a side, and its radius at most this many steps.
const LARGEST_BLOCK: usize = 16;
const BLOCK_RADIUS: f32 = 1.5;
/// Room for rounding, as a share of a block's radius.
const BLOCK_MARGIN: f32 = 0.05;
/// The same for a place, in local units.
const ROUNDING: f32 = 2e-6;

pub(super) struct Sampler<'a> {
    frost: &'a Frost,
    nearness: Option<Nearness<'a>>,
    /// The middle of each segment, with its newer point.
    middles: Octree<u32>,
    /// The height of the tallest line, in local units.
    pub tallest: f32,
}

/// A segment, as a texel needs it.
struct Line {
    middle: Vec3,
    start: Vec3,
    along: Vec3,
    /// At each end. Widths are in steps.
    widths: [f32; 2],
    births: [f32; 2],
}

#[derive(Default)]
struct Block {
    /// Its triangle, and its row of blocks.
    key: Option<(u32, usize)>,
    points: Shortlist,
    lines: Lines,
}

#[derive(Default)]
struct Lines {
    all: Vec<Line>,
    /// The same eight at a time, flattened along the normal: the start, the way to the end, the inverse of that's square, and
    /// the square of how far aside it can touch a texel.
    packs: Vec<[[f32; 8]; 8]>,
}

impl Lines {
    fn clear(&mut self) {
        self.all.clear();
        self.packs.clear();
    }

    fn push(&mut self, line: Line, normal: Vec3, aside: f32) {
        let (pack, lane) = (self.all.len() / 8, self.all.len() % 8);
        self.packs.resize(pack + 1, [[0.0; 8]; 8]);
        let [start, along] = [line.start, line.along].map(|way| way.reject_from_normalized(normal));
        let inverse = 1.0 / along.length_squared().max(f32::MIN_POSITIVE);
        let numbers = [start.x, start.y, start.z, along.x, along.y, along.z, inverse, aside * aside];
        for (row, number) in self.packs[pack].iter_mut().zip(numbers) {
            row[lane] = number;
        }
        self.all.push(line);
    }

    /// Visits, in order, those that may touch the texel at a point.
    #[inline]
    fn each_near(&self, point: Vec3, normal: Vec3, mut visit: impl FnMut(&Line)) {
        let point = point.reject_from_normalized(normal);
        for (packs, lines) in self.packs.chunks(8).zip(self.all.chunks(64)) {
            let mut near = 0u64;
            for (pack, shift) in packs.iter().zip((0..64).step_by(8)) {
                let row = |index: usize| F32x8::of(pack[index]);
                let to = |axis: usize| F32x8::of(point[axis]) - row(axis);
                let share = ((to(0) * row(3) + to(1) * row(4) + to(2) * row(5)) * row(6))
                    .max(F32x8::of(0.0))
                    .min(F32x8::of(1.0));
                let square = |axis: usize| (to(axis) - row(axis + 3) * share) * (to(axis) - row(axis + 3) * share);
                near |= (square(0) + square(1) + square(2)).simd_lt(row(7)).to_bitmask() << shift;
            }
            while near != 0 {
                visit(&lines[near.trailing_zeros() as usize]);
                near &= near - 1;
            }
        }
    }
}

/// What all the texels of a triangle share.
#[derive(Clone, Copy)]
struct Facet {
    triangle: u32,
    corners: [Vec3; 3],
    /// On the frost's side.
    normal: Vec3,
    texel: f32,
    /// No segment whose middle is further than this from a texel touches it.
    reach: f32,
    /// The side of a block is 2 to this power.
    block_power: u32,
    block_radius: f32,
}

/// What is kept from one texel to the next.
#[derive(Default)]
pub(super) struct Memory {
    /// The last nearest point of the frost.
    guess: u32,
    facet: Option<Facet>,
    /// By row, within a band.
    blocks: Vec<Block>,
}

fn blend([a, b, c]: [Vec3; 3], weights: Vec3) -> Vec3 {
    a * weights.x + b * weights.y + c * weights.z
}

impl Line {
    /// How far along it a point is, from 0 to 1, and the way from there to the point.
    #[inline]
    fn offset(&self, point: Vec3, normal: Vec3) -> (f32, Vec3) {
        let share = ((point - self.start).dot(self.along) / self.along.length_squared()).clamp(0.0, 1.0);
        // A chord sinks a little under a curved surface, which is no distance across it.
        (share, (point - self.start - self.along * share).reject_from_normalized(normal))
    }

    /// Whether it comes within `reach` of a point, seen along the normal.
    fn passes(&self, point: Vec3, normal: Vec3, reach: f32) -> bool {
        let [to_point, along] = [point - self.start, self.along].map(|way| way.reject_from_normalized(normal));
        let share = (to_point.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        (to_point - along * share).length_squared() <= reach * reach
    }
}

impl<'a> Sampler<'a> {
    pub fn new(frost: &'a Frost) -> Self {
        let index_segments = || {
            let mut middles = Octree::new(frost.mesh().surface().bounds(), 3.0 * frost.local_step());
            let mut widest = 0.1;
            for vertex in frost.vertices() {
                widest = vertex.width().max(widest);
                if let Some(parent) = vertex.parent() {
                    let middle = vertex.position().midpoint(parent.position());
                    for shift in frost.mesh().surface().images(middle) {
                        middles.insert(middle + shift, vertex.index() as u32);
                    }
                }
            }
            (middles, widest)
        };
        frost.mesh().surface().corner_normals();
        let (nearness, (middles, widest)) = rayon::join(|| Nearness::new(frost), index_segments);
        Self { frost, nearness, middles, tallest: widest * frost.local_step() / 2.0 * RELIEF }
    }

    fn is_front(&self) -> bool {
        self.frost.settings().sides != Sides::Back
    }

    fn facet(&self, patch: &Patch) -> Facet {
        let (surface, step) = (self.frost.mesh().surface(), self.frost.local_step());
        let front = surface.normals[patch.triangle as usize];
        let texel = patch.texel().min(8.0 * step);
        let [u, v] = patch.steps;
        let radius_at =
            |side: usize| (side - 1) as f32 / 2.0 * (u + v).length().max((u - v).length()) * (1.0 + BLOCK_MARGIN);
        let texels = surface.area_of(patch.triangle) / (texel * texel);
        let is_fit = |side: usize| radius_at(side) <= BLOCK_RADIUS * step && (side * side) as f32 <= texels;
        let block_power = (1..=LARGEST_BLOCK.ilog2()).rev().find(|power| is_fit(1 << power)).unwrap_or(0);
        Facet {
            triangle: patch.triangle,
            corners: surface.corners(patch.triangle),
            normal: if self.is_front() { front } else { -front },
            texel,
            reach: 0.55 * step + self.tallest / RELIEF + texel,
            block_power,
            block_radius: radius_at(1 << block_power),
        }
    }

    /// Lists the segments that may touch a texel of the block about `center`, where the nearest frost is `distance` away.
    fn find_lines(&self, facet: &Facet, center: Vec3, distance: f32, lines: &mut Lines) {
        let (frost, normal) = (self.frost, facet.normal);
        lines.clear();
        let reach = facet.reach + facet.block_radius;
        if distance > reach {
            return;
        }
        let _ = self.middles.within::<()>(center, reach, |middle, index| {
            let end = frost.vertex(index as usize);
            let Some(start) = end.parent() else { return Continue(()) };
            // On a tile, it may be an image of the segment that is near.
            let shift = if frost.mesh().surface().is_tile { (middle - end.position()).round() } else { Vec3::ZERO };
            let mut line = Line {
                middle,
                start: start.position() + shift,
                along: end.position() - start.position(),
                widths: [if start.branch() == end.branch() { start.width() } else { end.width() }, end.width()],
                births: [0.0; 2],
            };
            let half = line.widths[0].max(line.widths[1]) * frost.local_step() / 2.0;
            let aside = half + 0.5 * facet.texel + ROUNDING;
            if line.passes(center, normal, aside + facet.block_radius)
                && end.rough_normal().dot(normal).max(start.rough_normal().dot(normal)) > -0.2
            {
                line.births = [start.birth(), end.birth()];
                lines.push(line, normal, aside);
            }
            Continue(())
        });
    }

    /// `x` and `y` are the texel's column and row.
    pub fn sample(&self, [x, y]: [usize; 2], patch: &Patch, weights: Vec3, memory: &mut Memory) -> Texel {
        let frost = self.frost;
        let Some(nearness) = &self.nearness else { return Texel::BARE };
        memory.facet.take_if(|facet| facet.triangle != patch.triangle);
        let facet = &*memory.facet.get_or_insert_with(|| self.facet(patch));
        let (point, power) = (blend(facet.corners, weights), facet.block_power);
        let row = if power == 0 { 0 } else { (y % BAND) >> power };
        if row >= memory.blocks.len() {
            memory.blocks.resize_with(row + 1, Block::default);
        }
        let block = &mut memory.blocks[row];
        let is_new = block.key.replace((patch.triangle, x >> power)) != Some((patch.triangle, x >> power));
        let nearest = if power == 0 {
            let nearest = nearness.nearest(point, facet.normal, memory.guess);
            self.find_lines(facet, point, nearest.distance, &mut block.lines);
            nearest
        } else {
            if is_new {
                let last = (1 << power) - 1;
                let [right, down] = [x, y].map(|place| last as f32 / 2.0 - (place & last) as f32);
                let center = point + patch.steps[0] * right - patch.steps[1] * down;
                let nearest =
                    nearness.shortlist(center, facet.block_radius, facet.normal, memory.guess, &mut block.points);
                self.find_lines(facet, center, nearest.distance, &mut block.lines);
            }
            nearness.nearest_in(&block.points, point, facet.normal, memory.guess)
        };
        memory.guess = nearest.node;

        let haze = nearness.haze(point, patch.triangle, self.is_front(), nearest);
        let grain = if haze > 0.0 { noise(point / (0.5 * frost.local_step()).max(1.2 * facet.texel), 0) } else { 0.0 };
        let bare = Texel {
            arrival: nearness.arrival(nearest),
            death: (frost.vertex(nearest.node as usize).death() * 65_535.0 + 0.5) as u16,
            haze: byte(haze * (2.2 * grain * grain).min(1.0)),
            ..Texel::BARE
        };
        if nearest.distance > facet.reach { bare } else { self.lined(bare, &block.lines, facet, patch, weights) }
    }

    /// Draws lines over a bare texel.
    fn lined(&self, mut found: Texel, lines: &Lines, facet: &Facet, patch: &Patch, weights: Vec3) -> Texel {
        let (point, texel) = (blend(facet.corners, weights), facet.texel);
        let (mut mask, mut height, mut downhill) = (0.0f32, 0.0, Vec3::ZERO);
        lines.each_near(point, facet.normal, |line| {
            let (share, offset) = line.offset(point, facet.normal);
            let half = (line.widths[0] + (line.widths[1] - line.widths[0]) * share) * self.frost.local_step() / 2.0;
            let distance = offset.length();
            if distance >= half + 0.5 * texel || line.middle.distance_squared(point) > facet.reach * facet.reach {
                return;
            }
            // A line thinner than a texel is spread over one, and is as much fainter and lower.
            let spread = half.max(0.5 * texel) + 0.5 * texel;
            let top = RELIEF * half * (2.0 * half / texel).min(1.0);
            let here = top * (1.0 - (distance / spread).powi(2));
            if here > height {
                (height, downhill) = (here, offset * (2.0 * top / (spread * spread)));
                found.arrival = line.births[0] + (line.births[1] - line.births[0]) * share;
            }
            mask = mask.max(((half + 0.5 * texel - distance) / texel).min(2.0 * half / texel).min(1.0));
        });
        if mask == 0.0 {
            return found;
        }
        let (surface, triangle) = (self.frost.mesh().surface(), patch.triangle);
        Texel {
            mask: byte(mask),
            height: (height / self.tallest * 65_535.0) as u16,
            tilt: Texel::tilt_of(downhill, patch.tangents(surface.smooth_normal(triangle, weights))),
            ..found
        }
    }
}
