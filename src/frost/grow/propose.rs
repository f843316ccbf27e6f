//! The first half of a tick: each tip that is due works out its move, against the frost as it stood.

use super::front::Front;
use super::nuclei::Nuclei;
use super::proximity::{Checklist, Claim, ProximityIndex};
use super::rules::Rules;
use super::tip::Tip;
use super::walk::{Landing, Walker};
use crate::frost::{Branch, Face, NONE, Paint, Stop};
use crate::mesh::Surface;
use crate::spatial::prefetch;
use glam::Vec3;

/// Tips go through each stage of a step in groups of this many, so that their waits for memory overlap.
const GROUP: usize = 32;
/// A tip looks for sleeping nuclei on every step whose number divides by this.
const WAKE_EVERY: u16 = 4;
/// Under a front, this much of its way is added to a stem's heading at each step, for a frond's length, while its cosine to the way
/// is under that.
const KEEPS_UP: f32 = 9.0;
const LAGGING: f32 = 0.35;

/// A step that the surface allows.
struct Aim {
    /// Its tip's place in the batch.
    tip: u32,
    landing: Landing,
    claim: Claim,
    limit: f32,
}

/// A step that is clear of the frost as it stood.
pub(super) struct Move {
    /// Its tip's place in the batch.
    pub tip: u32,
    pub claim: Claim,
    /// How many of the batch's sprouts are its own.
    pub sprouts: u8,
    /// `Growing` unless this step is its last.
    pub then: Stop,
    pub limit: u16,
    pub wakes: u32,
}

/// What one thread works out for some of a tick's tips, which it moves on in place.
#[derive(Default)]
pub(super) struct Batch {
    aims: Vec<Aim>,
    checklist: Checklist,
    pub moves: Vec<Move>,
    pub sprouts: Vec<Tip>,
    /// The tips of branches that stop where they are.
    pub stopped: Vec<(u32, Stop)>,
}

pub(super) struct Proposer<'a> {
    pub rules: &'a Rules<'a>,
    pub surface: &'a Surface,
    pub walker: &'a Walker<'a>,
    pub nuclei: &'a Nuclei<'a>,
    pub paint: Option<&'a Paint<'a>>,
    pub front: Option<&'a Front>,
    pub branches: &'a [Branch],
    pub proximity: &'a ProximityIndex,
}

impl Proposer<'_> {
    pub fn propose(&self, tips: &mut [Tip], batch: &mut Batch) {
        batch.moves.clear();
        batch.sprouts.clear();
        batch.stopped.clear();
        let surface = self.surface;
        for (group, first) in tips.chunks_mut(GROUP).zip((0..).step_by(GROUP)) {
            for tip in &*group {
                let triangle = tip.face.triangle() as usize;
                prefetch(&surface.triangles[triangle]);
                prefetch(&surface.neighbours[triangle]);
                tip.ask_for_parent(self.branches);
            }
            for tip in &*group {
                for corner in surface.triangles[tip.face.triangle() as usize] {
                    prefetch(&surface.positions[corner as usize]);
                }
            }
            batch.aims.clear();
            batch.checklist.claims.clear();
            for (tip, index) in group.iter().zip(first..) {
                match self.aim(tip, index) {
                    Ok(aim) => {
                        batch.checklist.claims.push(aim.claim);
                        batch.aims.push(aim);
                    }
                    Err(why) if tip.branch != NONE => batch.stopped.push((index, why)),
                    Err(_) => {}
                }
            }
            self.proximity.check(&mut batch.checklist);
            for (aim, &verdict) in batch.aims.iter().zip(&batch.checklist.verdicts) {
                let tip = &mut group[(aim.tip - first) as usize];
                match verdict.break_value().map_or_else(|| self.step(tip, aim, &mut batch.sprouts), Err) {
                    Ok(made) => batch.moves.push(made),
                    Err(why) if tip.branch != NONE => batch.stopped.push((aim.tip, why)),
                    Err(_) => {}
                }
            }
        }
    }

    /// Where a tip would step, whatever frost is there.
    #[inline]
    fn aim(&self, tip: &Tip, index: u32) -> Result<Aim, Stop> {
        let rules = self.rules;
        let limit = tip.limit(self.branches, rules);
        if f32::from(tip.steps) + 1.0 > limit
            || (tip.level == 0 && rules.has_outgrown(tip.steps, tip.position, tip.face))
        {
            return Err(Stop::FullLength);
        }
        let landing = self.walker.step(&tip.circle(rules), tip.face).ok_or(Stop::NoSurface)?;
        let is_first = tip.is_on_nucleus() && self.nuclei.all[tip.node as usize].node == NONE;
        let claim = Claim { is_first, ..tip.claim(&landing, self.surface) };
        Ok(Aim { tip: index, landing, claim, limit })
    }

    /// Moves a tip on and adds its sprouts, or leaves it as it is and says why.
    #[inline]
    fn step(&self, tip: &mut Tip, aim: &Aim, sprouts: &mut Vec<Tip>) -> Result<Move, Stop> {
        let (rules, &Aim { tip: index, landing, claim, limit }) = (self.rules, aim);

        if !tip.may_reach(&landing, rules) {
            return Err(Stop::Painted);
        }
        let slowness = slowness(self.paint, landing.point, landing.face).ok_or(Stop::Painted)?;
        let looks = tip.level <= 1 && tip.steps % WAKE_EVERY == WAKE_EVERY - 1;
        let wakes = if looks { self.nuclei.woken_by(landing.point, claim.normal).unwrap_or(NONE) } else { NONE };

        let (wait, before) = (tip.advance(&landing, claim.normal, rules), sprouts.len());
        if let Some(front) = self.front.filter(|_| tip.level == 0 && !rules.settings.mirrored) {
            let way = front.way(landing.point, claim.normal);
            tip.lean(way * ((LAGGING - way.dot(tip.heading)).max(0.0) * KEEPS_UP / rules.frond).min(0.1));
        }
        let then = match landing.last {
            true => Stop::NoSurface,
            false if f32::from(tip.steps) + 1.0 > limit => Stop::FullLength,
            false => Stop::Growing,
        };
        if then == Stop::Growing {
            tip.sprout(limit, wait, true, rules, |child| sprouts.push(child));
        }
        sprouts[before..].iter_mut().chain([tip]).for_each(|tip| tip.wait *= slowness);
        Ok(Move { tip: index, claim, sprouts: (sprouts.len() - before) as u8, then, limit: limit as u16, wakes })
    }
}

/// What waits are multiplied by at a place. `None` where frost is painted out.
#[inline]
pub(super) fn slowness(paint: Option<&Paint>, point: Vec3, face: Face) -> Option<f32> {
    paint.map_or(Some(1.0), |paint| paint.slowness(point, face))
}
