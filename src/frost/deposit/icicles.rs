//! Icicles: the rippled cones that freeze where water drips, and the lip of glaze that joins them.

use super::layer::Layer;
use super::piece::{Life, Piece, Shape};
use super::run_off::Drip;
use super::weather::{Spot, Stream, Weather, deviate};
use crate::base::random::Random;
use glam::{FloatExt, Vec3};
use std::f32::consts::TAU;

/// In millimetres: the usual length under a catchment of this area. It goes by the cube root of the area.
const USUAL_LENGTH: f32 = 42.0;
const USUAL_CATCHMENT: f32 = 1000.0;
const LENGTH_SPREAD: f32 = 0.6;
/// As a share of the model's longest side.
const LONGEST: f32 = 0.5;
/// In millimetres: the shortest, the width of a tip, and what a root has more for each of its length.
const SHORTEST: f32 = 3.0;
const TIP_WIDTH: f32 = 1.3;
const TAPER: f32 = 0.085;
/// How many widths a root has more where it joins the model, and in how many of those widths that halves.
const FLARE: f32 = 0.3;
const FLARE_LENGTH: f32 = 0.6;
/// The lip of glaze between icicles: its width in millimetres. Then, in its radius, how far it sags and how far apart its balls are.
const LIP_WIDTH: f32 = 3.5;
const LIP_SAG: f32 = 0.5;
const LIP_APART: f32 = 0.35;
/// As shares of the model's height: that of its feet, and of its very bottom. One drip in this many must be above that.
const FEET: f32 = 0.02;
const BOTTOM: f32 = 0.15;
const MOST_AT_THE_BOTTOM: usize = 8;
/// Ripples: how many millimetres apart, their height as a share of the width, and how much their phase wavers in radians.
const RIPPLE: f32 = 10.0;
const RIPPLE_HEIGHT: f32 = 0.09;
const RIPPLE_WAVERING: f32 = 2.5;
const RINGS_A_RIPPLE: f32 = 5.0;
const FEWEST_RINGS: usize = 4;
const MOST_RINGS: usize = 400;
/// In its own width: how far it strays from plumb. Then the tangent of its lean away from a full wind.
const CROOKEDNESS: f32 = 0.22;
const WIND_LEAN: f32 = 0.2;
/// The share of a place's time within which its icicle begins.
const STARTING: f32 = 0.3;
/// The least share of its place's endurance that a tip has.
const TIP_ENDURANCE: f32 = 0.5;
impl Weather<'_> {
    /// Adds at most about `budget` pieces, and the glaze above them to the layers.
    pub fn hang_icicles(&self, budget: f32, pieces: &mut Vec<Piece>, layers: &mut [Layer]) {
        let drips = self.drain(layers);
        let ground = self.ground_under(&drips);
        let mut icicles = Vec::new();
        for (index, drip) in drips.iter().enumerate() {
            let mut random = self.random(Stream::Icicles, index);
            icicles.extend(
                self.length_under(drip, ground, &mut random).map(|(probe, length)| (drip, probe, length, random)),
            );
        }
        let ring = (RIPPLE / RINGS_A_RIPPLE * self.mm).max(icicles.iter().map(|icicle| icicle.2).sum::<f32>() / budget);
        for (drip, probe, length, mut random) in icicles {
            let (rings, place) =
                (((length / ring) as usize).clamp(FEWEST_RINGS, MOST_RINGS), self.allowances[probe].life);
            let first = pieces.len();
            self.add_icicle(drip.spot, place, (length, rings), &mut random, pieces);
            self.add_lip(drip, pieces[first], rings, pieces);
        }
    }

    /// The glaze along an edge, which swells toward the icicle whose first ring is `root`. It has at most `most` balls.
    fn add_lip(&self, drip: &Drip, root: Piece, most: usize, pieces: &mut Vec<Piece>) {
        let (width, first) = (root.widths[0], pieces.len());
        for &spot in drip.outfalls.iter().filter(|&&spot| self.cover(spot) > 0.0) {
            let swelling = libm::exp2f(-spot.point.distance(drip.spot.point) / width);
            let radius = 0.5 * (LIP_WIDTH * self.mm).min(width).lerp(width, swelling);
            let middle = spot.point + self.plumb() * (LIP_SAG * radius);
            let has_room = pieces[first..].iter().all(|ball| ball.ends[0].distance(middle) > LIP_APART * radius);
            if has_room && pieces.len() - first < most {
                let (normal, life) = (self.normal(spot), root.life);
                let (ends, widths) = ([middle, middle + normal * radius], [2.0 * radius; 2]);
                pieces.push(Piece { shape: Shape::Glaze, ends, widths, face: spot.face, normal, parent: 0, life });
            }
        }
    }

    /// The height of the ground that the model stands on. It is far below one that could not stand, such as a twig, and
    /// below one that drips only at its very bottom, such as a roof or a shelf. In a scene, other objects may be its ground.
    fn ground_under(&self, drips: &[Drip]) -> f32 {
        if self.settings.surroundings.as_ref().is_some_and(|around| !around.is_lowest) {
            return f32::MIN;
        }
        let heights = self.surface.positions.iter().map(|position| position.dot(self.up));
        let (lowest, highest) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
        let is_under = |point: Vec3, share: f32| point.dot(self.up) <= lowest.lerp(highest, share);
        let level = |point: Vec3| point.reject_from_normalized(self.up);
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for &foot in self.surface.positions.iter().filter(|&&position| is_under(position, FEET)) {
            (low, high) = (low.min(level(foot)), high.max(level(foot)));
        }
        let probes = &self.exposure.probes;
        let middle = level(probes.iter().map(|probe| probe.position).sum::<Vec3>() / probes.len() as f32);
        let stands = middle.cmpge(low).all() && middle.cmple(high).all();
        let drips_above = drips.iter().filter(|drip| !is_under(drip.spot.point, BOTTOM)).count();
        if stands && drips_above * MOST_AT_THE_BOTTOM > drips.len() { lowest } else { f32::MIN }
    }

    fn plumb(&self) -> Vec3 {
        (-self.up - self.turned(self.settings.wind()).reject_from_normalized(self.up) * WIND_LEAN).normalize()
    }

    /// With the probe that it hangs from. `None` if it has no room, or is not wanted.
    fn length_under(&self, drip: &Drip, ground: f32, random: &mut Random) -> Option<(usize, f32)> {
        let probe = self.probe_near(drip.spot).filter(|_| self.cover(drip.spot) > 0.0)?;
        let allowance = self.allowances[probe];
        let fed = libm::cbrtf(drip.catchment / (self.mm * self.mm) / USUAL_CATCHMENT);
        let usual = USUAL_LENGTH * self.mm * fed * self.settings.icicle_amount * allowance.amount * allowance.size;
        let longest = LONGEST * self.surface.bounds().size().max_element();
        let length = (usual * libm::expf(LENGTH_SPREAD * deviate(random))).min(longest * 0.5.lerp(1.0, random.unit()));
        // A drip is just short of its edge, so the way down is tried from a little beside it.
        let beside = drip.spot.point + drip.spot.face.normal(self.surface) * (TIP_WIDTH * self.mm);
        let length = self.room(beside, self.plumb(), length).min(drip.spot.point.dot(self.up) - ground);
        (length > SHORTEST * self.mm).then_some((probe, length))
    }

    fn add_icicle(
        &self,
        spot: Spot,
        place: Life,
        (length, rings): (f32, usize),
        random: &mut Random,
        pieces: &mut Vec<Piece>,
    ) {
        let (plumb, normal) = (self.plumb(), self.normal(spot));
        let root = TAPER * length * libm::expf(0.2 * deviate(random));
        let (phase, begins) = (TAU * random.unit(), place.birth.lerp(place.ripe, STARTING * random.unit()));
        let ripple = RIPPLE * self.mm;
        // Too few rings would turn the ripples into noise.
        let rippling = if length / rings as f32 <= ripple / 3.0 { RIPPLE_HEIGHT } else { 0.0 };
        let section = |ring: usize| {
            let share = ring as f32 / rings as f32;
            let on_plumb = spot.point + plumb * (share * length);
            let swing = |shift: Vec3| self.swing(on_plumb + shift, 2.0 * ripple, Stream::Icicles);
            let wave = libm::sinf(phase + TAU * share * length / ripple + RIPPLE_WAVERING * swing(Vec3::ZERO));
            let flare = FLARE * libm::exp2f(-share * length / (FLARE_LENGTH * root));
            let width =
                (TIP_WIDTH * self.mm + root * (1.0 - share + flare)) * (1.0 + rippling * (wave + swing(Vec3::Y)));
            let stray = Vec3::new(swing(Vec3::X), swing(-Vec3::X), swing(Vec3::Z)).reject_from_normalized(plumb);
            (on_plumb + stray * (CROOKEDNESS * width * (4.0 * share).min(1.0)), width)
        };
        let mut above = section(0);
        for ring in 0..rings {
            let (below, share) = (section(ring + 1), ring as f32 / rings as f32);
            let life = Life {
                birth: begins.lerp(place.ripe, share),
                death: place.death * 1.0.lerp(TIP_ENDURANCE, share),
                ..place
            };
            let (ends, widths) = ([above.0, below.0], [above.1, below.1]);
            pieces.push(Piece {
                shape: Shape::Ring,
                ends,
                widths,
                face: spot.face,
                normal,
                parent: (ring > 0).into(),
                life,
            });
            above = below;
        }
    }
}
