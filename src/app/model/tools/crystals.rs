//! Picking up, moving, locking and removing single crystals.

use super::{Shown, Sight};
use crate::base::text::counted;
use crate::frost::{Crystal, Stroke};
use crate::lab::draw::{Drawing, Ink};
use crate::{Frost, Settings};
use glam::{DVec3, Vec2};
use std::sync::Arc;

/// Only so many of the largest crystals have a dot, or the dots would hide the frost.
const MOST_KNOBS: usize = 40;

/// No new crystal starts within this share of the reach of one that has been moved or removed.
const VACATED: f64 = 0.45;

/// The root of a crystal, which can be dragged.
#[derive(Clone)]
pub(super) struct Knob {
    at: DVec3,
    /// Of its crystal, in the file's units, if that has grown.
    reach: Option<f64>,
    /// The stroke that put it there, among the strokes.
    stroke: Option<usize>,
    /// Its nucleus among the frost's points, if it has grown.
    root: Option<usize>,
    /// Its stems, once they have been picked up.
    lifted: Option<Stroke>,
}

/// The largest crystals of the latest frost.
#[derive(Default)]
pub(super) struct Knobs {
    frost: Option<Arc<Frost>>,
    largest: Vec<Crystal>,
    /// How many of its points have grown by the playhead.
    shown: usize,
}

fn is_lock(stroke: &Stroke) -> bool {
    matches!(stroke.inner(), Stroke::Lock { .. })
}

/// Returns how many fronds that were not locked now are.
pub(in crate::app) fn lock_all(settings: &mut Settings, frost: &Frost) -> usize {
    let locks = frost.locks(None);
    let count = locks.len();
    settings.strokes.extend(locks);
    count
}

pub(super) fn toggle_lock(point: Option<DVec3>, settings: &mut Settings, frost: Shown) {
    let (Some(point), Some((frost, shown))) = (point, frost) else { return };
    let Some(crystal) = frost.crystal_near(frost.mesh().frame().local(point), shown) else { return };
    match crystal.stroke {
        Some(index) if is_lock(&settings.strokes[index]) => drop(settings.strokes.remove(index)),
        Some(_) => {}
        None => settings.strokes.extend(frost.locks(Some(crystal.root))),
    }
}

impl Knobs {
    pub fn follow(&mut self, shown: Shown) {
        self.shown = shown.map_or(0, |(_, count)| count);
        let frost = shown.map(|(frost, _)| frost);
        if frost.map(Arc::as_ptr) != self.frost.as_ref().map(Arc::as_ptr) {
            self.frost = frost.cloned();
            self.largest = frost.map(|frost| frost.crystals()).unwrap_or_default();
            self.largest.sort_by_key(|crystal| std::cmp::Reverse(crystal.segments));
            self.largest.truncate(MOST_KNOBS);
        }
    }

    /// A frond that follows a stroke comes first, then the user's nuclei, then those that came of themselves.
    fn all(&self, settings: &Settings) -> Vec<Knob> {
        let mut knobs = Vec::new();
        let reach_of = |crystal: &Crystal| Some(f64::from(crystal.reach) * self.frost.as_ref()?.mesh().frame().unit);
        for (index, stroke) in settings.strokes.iter().enumerate().rev() {
            let reach = self.largest.iter().find(|crystal| crystal.stroke == Some(index)).and_then(reach_of);
            if reach.is_some()
                || matches!(stroke, Stroke::Nucleus { .. } | Stroke::Guide { .. } | Stroke::Lock { moved: true, .. })
            {
                knobs.extend(stroke.root().map(|at| Knob { at, reach, stroke: Some(index), root: None, lifted: None }));
            }
        }
        let Some(frost) = &self.frost else { return knobs };
        for crystal in self.largest.iter().filter(|crystal| crystal.stroke.is_none() && crystal.root < self.shown) {
            let at = frost.vertex(crystal.root).to_point().position;
            if knobs.iter().all(|knob| knob.at.distance(at) > frost.step()) {
                knobs.push(Knob { at, reach: reach_of(crystal), stroke: None, root: Some(crystal.root), lifted: None });
            }
        }
        knobs
    }

    pub fn at(&self, pixel: Vec2, sight: &Sight, settings: &Settings) -> Option<Knob> {
        self.all(settings).into_iter().find(|knob| sight.seen(knob.at).is_some_and(|at| sight.is_at(at, pixel)))
    }

    pub fn show(&self, sight: &Sight, settings: &Settings, pointer: Option<Vec2>, draw: &mut Drawing) {
        for knob in self.all(settings) {
            let Some(at) = sight.seen(knob.at) else { continue };
            let ink = match knob.stroke.map(|index| &settings.strokes[index]) {
                Some(Stroke::Lock { .. }) => Ink::VIOLET,
                Some(Stroke::Guide { .. }) => Ink::GREEN,
                Some(_) => Ink::YELLOW,
                None => Ink::GREY,
            };
            draw.knob(at, ink, pointer.is_some_and(|pixel| sight.is_at(at, pixel)));
        }
    }
}

impl Knob {
    /// What moves with it.
    pub fn stroke(&mut self, settings: &Settings, frost: Option<&Frost>) -> Option<Stroke> {
        if self.lifted.is_none() {
            self.lifted = match self.stroke {
                Some(index) => settings.strokes.get(index).cloned(),
                None => frost?.locks(Some(self.root?)).pop(),
            };
        }
        self.lifted.clone()
    }

    /// Keeps the nucleus of a locked frond from growing it again in the place that it has left.
    fn clear_place(&self, settings: &mut Settings, within: f64) {
        let is_here = |stroke: &Stroke| matches!(stroke, Stroke::Nucleus { at } if at.distance(self.at) <= within);
        let count = settings.strokes.len();
        settings.strokes.retain(|stroke| !is_here(stroke));
        if settings.strokes.len() == count {
            settings.strokes.push(Stroke::NoNucleus { at: self.at, radius: self.reach.map(|reach| VACATED * reach) });
        }
    }

    /// Puts it down. Returns anything that the user should be told.
    pub fn put(self, mut moved: Stroke, settings: &mut Settings, frost: Option<&Frost>) -> Option<String> {
        let mut news = None;
        let was_in_place =
            self.lifted.as_ref().is_some_and(|stroke| matches!(stroke, Stroke::Lock { moved: false, .. }));
        if was_in_place && let Stroke::Lock { from, .. } = &mut moved {
            *from = Some(self.at);
        }
        match self.stroke {
            Some(index) => *settings.strokes.get_mut(index)? = moved,
            None => {
                // Any change lets all that is unlocked grow another way, and the user has asked for one frond to move.
                let count = lock_all(settings, frost?);
                *settings.strokes.iter_mut().find(|stroke| Some(&**stroke) == self.lifted.as_ref())? = moved;
                news = (count > 1).then(|| format!("Locked {}, so that only this one moves", counted(count, "frond")));
            }
        }
        if was_in_place {
            self.clear_place(settings, frost.map_or(0.0, Frost::step));
        }
        news
    }

    pub fn remove(self, settings: &mut Settings) {
        let removed =
            self.stroke.filter(|&index| index < settings.strokes.len()).map(|index| settings.strokes.remove(index));
        if removed.is_none_or(|stroke| matches!(stroke, Stroke::Lock { moved: false, .. })) {
            self.clear_place(settings, 0.0);
        }
    }
}
