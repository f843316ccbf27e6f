//! Crystals that stand off the surface: tufts of hoar, and feathers of rime.
//!
//! Where there would be more than the budget allows, the best fed are kept, and the rest add to the layer of grains. Lengths
//! are in those of a well-fed crystal, unless they are of a piece.

use super::layer::Layer;
use super::piece::{Life, Piece, Shape};
use super::supply::steepened;
use super::weather::{Spot, Stream, Weather, deviate, rounded};
use crate::base::random::Random;
use crate::frost::Face;
use glam::{FloatExt, Vec3};
use rayon::prelude::*;

/// How a kind of crystal grows.
pub(super) struct Habit {
    shape: Shape,
    stream: Stream,
    /// The supply from which there are tufts, how many a unit of area then has at 1 more, and the most that is counted.
    threshold: f32,
    density: f32,
    richest: f32,
    /// Of a tuft's first column: with no supply, what a supply of 1 adds, the longest, and its spread as a natural logarithm.
    shortest: f32,
    length: f32,
    longest: f32,
    spread: f32,
    /// Of a column of length 1, at its foot and at its tip.
    widths: [f32; 2],
    /// How much it leans: along the open air, out over a rim, into the wind, and by chance.
    leans: [f32; 4],
    /// Side columns: the length from which a column has any, how many for each unit more, their generations, and their
    /// angles in degrees.
    branching_length: f32,
    branches: f32,
    levels: u32,
    angles: [f32; 2],
    /// The optical depth of the grains among the tufts, at a supply of 1.
    grains: f32,
}

pub(super) const HOAR: Habit = Habit {
    shape: Shape::Column,
    stream: Stream::Hoar,
    threshold: 0.2,
    density: 5.0,
    richest: 1.7,
    shortest: 0.06,
    length: 0.38,
    longest: 1.7,
    spread: 0.38,
    widths: [0.135, 0.175],
    leans: [0.8, 2.2, 0.0, 0.7],
    branching_length: 0.2,
    branches: 5.0,
    levels: 2,
    angles: [25.0, 60.0],
    grains: 0.95,
};

pub(super) const RIME: Habit = Habit {
    shape: Shape::Barb,
    stream: Stream::Rime,
    threshold: 0.12,
    density: 3.2,
    richest: 1.1,
    shortest: 0.15,
    length: 1.1,
    longest: 3.5,
    spread: 0.3,
    widths: [0.17, 0.1],
    leans: [0.25, 0.35, 1.0, 0.12],
    branching_length: 0.3,
    branches: 6.0,
    levels: 1,
    angles: [14.0, 34.0],
    grains: 5.0,
};

/// The supply below which there are no grains.
const LEAST_FED: f32 = 0.05;
/// A column's width goes by the root of its length, and strays from that by this share.
const WIDTH_SPREAD: f32 = 0.2;
/// Where on its parent a side column starts, and its length as a share of what is left of that.
const JOINTS: [f32; 2] = [0.1, 0.85];
const SIDE_LENGTHS: [f32; 2] = [0.35, 0.8];
const MOST_BRANCHES: usize = 8;
/// The area that a side column hides, beside the first column of its tuft.
const SIDE_AREA: f32 = 0.3;
/// The share of the way to the model that a column may go, and the length below which one is then not worth keeping.
const CLEARANCE: f32 = 0.85;
const STUB: f32 = 0.04;
/// The least cosine from the surface that a tuft sets off at.
const LEAST_RISE: f32 = 0.12;
/// The share of a place's time within which all of its tufts begin.
const SPROUTING: f32 = 0.6;
/// The share of its parent's endurance that a side column has, and the least share of its place's that a tuft has.
const SIDE_ENDURANCE: f32 = 0.88;
const FRAILEST: f32 = 0.65;
/// On ferns: the share of the budget, the tufts along a unit of a stem at a supply of 1, and how much better they are fed.
const FERN_BUDGET: f32 = 0.25;
const ALONG_FERNS: f32 = 2.0;
const FERN_FEEDING: f32 = 1.2;
/// The pieces that one of those is taken to have.
const FERN_TUFT: f32 = 2.0;
const BISECTIONS: usize = 24;
/// In doublings: the range of the factor that says how many tufts are kept.
const KEEPING: [f32; 2] = [-40.0, 12.0];

impl Habit {
    fn length_at(&self, fed: f32) -> f32 {
        (self.shortest + self.length * fed).min(self.longest)
    }

    fn branches_on(&self, length: f32) -> f32 {
        ((length - self.branching_length).max(0.0) * self.branches).min(MOST_BRANCHES as f32)
    }

    /// About how many pieces a tuft has.
    fn pieces(&self, length: f32) -> f32 {
        let twigs = if self.levels > 1 { self.branches_on(0.4 * length) } else { 0.0 };
        1.0 + self.branches_on(1.1 * length) * (1.0 + twigs)
    }
}

/// What a probe would have with no budget.
#[derive(Clone, Copy)]
struct Stand {
    tufts: f32,
    length: f32,
}

/// Grows one habit of crystals.
pub(super) struct Tufts<'a> {
    pub weather: &'a Weather<'a>,
    pub habit: &'a Habit,
    /// By probe.
    pub fed: &'a [f32],
}

impl Tufts<'_> {
    /// Adds at most about `budget` pieces, and all else to the layers.
    pub fn grow(&self, mut budget: f32, pieces: &mut Vec<Piece>, layers: &mut [Layer]) {
        let (weather, habit) = (self.weather, self.habit);
        if habit.shape == Shape::Column {
            let before = pieces.len();
            self.grow_on_ferns(FERN_BUDGET * budget, pieces);
            budget -= (pieces.len() - before) as f32;
        }
        let probe_area = weather.probe_area() / (weather.crystal * weather.crystal);
        let stand = |(&fed, allowance): (&f32, &super::weather::Allowance)| {
            let rich = (fed.min(habit.richest) - habit.threshold).max(0.0);
            Stand {
                tufts: probe_area * habit.density * rich * rich.sqrt(),
                length: habit.length_at(fed) * allowance.size,
            }
        };
        let stands: Vec<Stand> = self.fed.iter().zip(&weather.allowances).map(stand).collect();
        let keeping = self.keeping(&stands, budget);
        let kept = |stand: &Stand| (keeping * stand.length * stand.length).min(1.0);
        layers.par_iter_mut().zip(&stands).zip(self.fed).filter(|(_, fed)| **fed > LEAST_FED).for_each(
            |((layer, stand), fed)| {
                let column = stand.length * habit.widths[0].midpoint(habit.widths[1]) * stand.length.sqrt();
                let depth = stand.tufts / probe_area * column * (1.0 + SIDE_AREA * (habit.pieces(stand.length) - 1.0));
                layer.grains += habit.grains * steepened(fed - LEAST_FED) + depth * (1.0 - kept(stand));
                layer.crystals += depth * kept(stand);
            },
        );
        let on_probe = |mut pieces: Vec<Piece>, (index, stand): (usize, &Stand)| {
            let mut random = weather.random(habit.stream, index);
            let count =
                if weather.progress.check().is_ok() { rounded(stand.tufts * kept(stand), &mut random) } else { 0 };
            for _ in 0..count {
                if let Some(spot) = weather.scatter(&weather.exposure.probes[index], &mut random) {
                    self.add_tuft(spot, index, stand.length, 0.0, &mut random, &mut pieces);
                }
            }
            pieces
        };
        gather(stands.par_iter().enumerate().fold(Vec::new, on_probe).collect(), pieces);
    }

    /// The factor that meets the budget, if each stand keeps a share of its tufts that is this times its length squared.
    fn keeping(&self, stands: &[Stand], budget: f32) -> f32 {
        let stands = stands.iter().filter(|stand| stand.tufts > 0.0);
        let costs: Vec<[f32; 2]> =
            stands.map(|stand| [stand.tufts * self.habit.pieces(stand.length), stand.length * stand.length]).collect();
        let fits = |keeping: f32| {
            costs.iter().map(|&[cost, worth]| f64::from(cost * (keeping * worth).min(1.0))).sum::<f64>()
                <= budget.into()
        };
        if fits(f32::MAX) {
            return f32::MAX;
        }
        let [mut low, mut high] = KEEPING;
        for _ in 0..BISECTIONS {
            let middle = low.midpoint(high);
            if fits(libm::exp2f(middle)) { low = middle } else { high = middle }
        }
        libm::exp2f(low)
    }

    /// Stems and their ribs stand a little into the air, so they have tufts of their own.
    fn grow_on_ferns(&self, budget: f32, pieces: &mut Vec<Piece>) {
        let (weather, frost) = (self.weather, self.weather.frost);
        let is_rib = |index: &usize| frost.vertex(*index).level() <= 1;
        let ribs: Vec<usize> = (0..frost.nodes.len()).filter(is_rib).collect();
        let chance =
            (ALONG_FERNS * frost.step / weather.crystal).min(budget / FERN_TUFT / ribs.len().max(1) as f32).min(1.0);
        let on_point = |mut pieces: Vec<Piece>, &index: &usize| {
            let mut random = weather.random(Stream::OnFerns, index);
            let lot = random.unit();
            let spot = Spot { point: frost.nodes[index].position, face: frost.nodes[index].face };
            if let Some(probe) = (lot < chance).then(|| weather.probe_near(spot)).flatten() {
                let fed = FERN_FEEDING * self.fed[probe];
                if lot < chance * (fed - self.habit.threshold) {
                    let length = self.habit.length_at(fed) * weather.allowances[probe].size;
                    self.add_tuft(spot, probe, length, frost.vertex(index).birth(), &mut random, &mut pieces);
                }
            }
            pieces
        };
        gather(ribs.par_iter().fold(Vec::new, on_point).collect(), pieces);
    }

    /// It is born no sooner than `earliest`.
    fn add_tuft(
        &self,
        spot: Spot,
        probe: usize,
        usual: f32,
        earliest: f32,
        random: &mut Random,
        pieces: &mut Vec<Piece>,
    ) {
        let (weather, habit) = (self.weather, self.habit);
        let (open, normal) = (weather.exposure.probes[probe].way, spot.face.normal(weather.surface));
        let [to_air, over_rim, to_wind, by_chance] = habit.leans;
        let mut way = open * to_air + open.reject_from_normalized(normal) * over_rim + weather.wind() * to_wind;
        way = (way + random.direction() * (by_chance / self.fed[probe].max(1.0))).normalize_or(normal);
        way = (way + normal * (LEAST_RISE - way.dot(normal)).max(0.0)).normalize();
        let wanted = (usual * libm::expf(habit.spread * deviate(random))).min(habit.longest);
        let length = wanted.min(CLEARANCE * weather.room_from(spot, way) / weather.crystal);
        let place = weather.allowances[probe].life;
        // The longest began first.
        let birth = place.birth.lerp(place.ripe, SPROUTING * random.unit() * (usual / wanted).min(1.0)).max(earliest);
        if length > STUB && birth < 1.0 {
            let death = place.death * FRAILEST.lerp(1.0, random.unit());
            let life = Life { birth, ripe: place.ripe.max(birth.midpoint(1.0)), death, ..place };
            let first = self.column(spot.point, way, length, (spot.face, weather.normal(spot)), life, random);
            self.add_with_sides(first, habit.levels, random, pieces);
        }
    }

    fn column(
        &self,
        start: Vec3,
        way: Vec3,
        length: f32,
        (face, normal): (Face, Vec3),
        life: Life,
        random: &mut Random,
    ) -> Piece {
        let crystal = self.weather.crystal;
        let stoutness = crystal * length.sqrt() * (1.0 + WIDTH_SPREAD * deviate(random));
        let widths = self.habit.widths.map(|width| width * stoutness);
        Piece {
            shape: self.habit.shape,
            ends: [start, start + way * (length * crystal)],
            widths,
            face,
            normal,
            parent: 0,
            life,
        }
    }

    fn add_with_sides(&self, column: Piece, levels: u32, random: &mut Random, pieces: &mut Vec<Piece>) {
        let (weather, habit) = (self.weather, self.habit);
        let own = pieces.len();
        pieces.push(column);
        let [start, end] = column.ends;
        let (axis, length) = ((end - start).normalize_or(column.normal), column.length() / weather.crystal);
        let count = if levels > 0 { rounded(habit.branches_on(length), random) } else { 0 };
        for side in 0..count {
            let along = JOINTS[0].lerp(JOINTS[1], (side as f32 + random.unit()) / count as f32);
            let (sine, cosine) = libm::sincosf(habit.angles[0].lerp(habit.angles[1], random.unit()).to_radians());
            let way = axis * cosine + axis.cross(random.direction()).normalize_or_zero() * sine;
            let joint = start.lerp(end, along);
            let wanted = length * (1.05 - along) * SIDE_LENGTHS[0].lerp(SIDE_LENGTHS[1], random.unit());
            let free = CLEARANCE * weather.room(joint, way, wanted * weather.crystal / CLEARANCE) / weather.crystal;
            if free > STUB {
                let Life { birth, ripe, death, .. } = column.life;
                let life = Life { birth: birth.lerp(ripe, along), death: SIDE_ENDURANCE * death, ..column.life };
                let side = self.column(joint, way, free, (column.face, column.normal), life, random);
                self.add_with_sides(Piece { parent: (pieces.len() - own) as u16, ..side }, levels - 1, random, pieces);
            }
        }
    }
}

/// Joins lists in order, and frees each as it goes.
fn gather(lists: Vec<Vec<Piece>>, pieces: &mut Vec<Piece>) {
    pieces.reserve_exact(lists.iter().map(Vec::len).sum());
    for list in lists {
        pieces.extend(list);
    }
}
