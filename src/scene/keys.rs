//! Keys: values at frames, for growth, the animation and any number of the look or the view, and how they are blended between.

use super::camera::View;
use super::look::Look;
use super::output::Output;
use crate::base::choice::choice;
use crate::base::params::{Kind, Table};
use std::collections::BTreeMap;

/// The channel for how far the frost has grown.
pub(crate) const PROGRESS: &str = "progress";
/// The channel for the moment of the model's animation.
pub(crate) const TIME: &str = "time";

choice! {
    /// How a value goes on from a key to the next.
    pub(crate) enum Ease {
        Smooth = "smooth",
        Linear = "linear",
        Hold = "hold",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Key {
    pub value: f64,
    pub ease: Ease,
}

/// By channel, and then by frame. No channel is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Keys(BTreeMap<&'static str, BTreeMap<u32, Key>>);

/// Something that can be keyed.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
}

impl Channel {
    pub fn all() -> impl Iterator<Item = Self> {
        fn of<S: Table>() -> impl Iterator<Item = Channel> {
            let numbers = S::PARAMS.iter().filter(|param| matches!(param.kind, Kind::Number(..) | Kind::Scale(..)));
            numbers.map(|param| Channel { key: param.key, label: param.label, help: param.help, kind: param.kind })
        }
        let help = "How far the frost has grown. Without keys it runs from the first frame to the last; a change here sets one.";
        let progress = Self { key: PROGRESS, label: "Growth", help, kind: Kind::Number(0.0, 1.0) };
        let time = of::<Output>().filter(|channel| channel.key == TIME).map(|time| Self { label: "Time", ..time });
        [progress].into_iter().chain(time).chain(of::<Look>()).chain(of::<View>())
    }

    pub fn named(key: &str) -> Option<Self> {
        Self::all().find(|channel| channel.key == key)
    }
}

impl Keys {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, channel: &str) -> bool {
        self.0.contains_key(channel)
    }

    pub fn get(&self, channel: &str, frame: u32) -> Option<Key> {
        self.0.get(channel)?.get(&frame).copied()
    }

    /// Returns the key that it replaces.
    pub fn insert(&mut self, channel: &'static str, frame: u32, key: Key) -> Option<Key> {
        self.0.entry(channel).or_default().insert(frame, key)
    }

    pub fn remove(&mut self, channel: &str, frame: u32) -> Option<Key> {
        let key = self.0.get_mut(channel)?.remove(&frame);
        self.0.retain(|_, keys| !keys.is_empty());
        key
    }

    pub fn remove_channel(&mut self, channel: &str) {
        self.0.remove(channel);
    }

    /// Each key with its channel and frame.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u32, Key)> + '_ {
        self.0.iter().flat_map(|(&channel, keys)| keys.iter().map(move |(&frame, &key)| (channel, frame, key)))
    }

    /// Moves every key by so many frames. One that would come before frame 0 stops there.
    pub fn shift(&mut self, frames: i64) {
        for keys in self.0.values_mut() {
            *keys = keys.iter().map(|(&frame, &key)| ((i64::from(frame) + frames).max(0) as u32, key)).collect();
        }
    }

    /// Before its first key and after its last, a channel holds.
    pub fn values_at(&self, frame: f64) -> impl Iterator<Item = (&'static str, f64)> + '_ {
        self.0.iter().map(move |(&channel, keys)| (channel, blend(keys, frame, is_scale(channel))))
    }

    /// How far each channel moves from a frame to a part of a frame before or after it. A cut is no movement.
    pub fn movements(&self, frame: f64, offset: f64) -> impl Iterator<Item = (&'static str, f64)> + '_ {
        let other = (frame + offset).max(0.0);
        self.0.iter().map(move |(&channel, keys)| {
            let is_held =
                keys.range(..=frame.min(other) as u32).next_back().is_some_and(|(_, key)| key.ease == Ease::Hold);
            let at = |frame: f64| blend(keys, frame, is_scale(channel));
            (channel, if is_held { 0.0 } else { at(other) - at(frame) })
        })
    }
}

/// A zoom from 1 to 4 should pass 2 half-way.
fn is_scale(channel: &str) -> bool {
    Channel::named(channel).is_some_and(|channel| matches!(channel.kind, Kind::Scale(..)))
}

fn blend(keys: &BTreeMap<u32, Key>, frame: f64, is_scale: bool) -> f64 {
    let mut earlier = keys.range(..=frame as u32).rev();
    let mut later = keys.range((frame as u32).saturating_add(1)..);
    let (start, end) = match (earlier.next(), later.next()) {
        (Some(start), Some(end)) if start.1.ease != Ease::Hold && f64::from(*start.0) < frame => (start, end),
        (start, end) => return start.or(end).map_or(0.0, |only| only.1.value),
    };
    let height = |key: &Key| if is_scale { key.value.ln() } else { key.value };
    let slope = |from: (&u32, &Key), to: (&u32, &Key)| (height(to.1) - height(from.1)) / f64::from(to.0 - from.0);
    let span = f64::from(end.0 - start.0);
    let share = (frame - f64::from(*start.0)) / span;
    let own = slope(start, end);
    // The harmonic mean of the slopes on each side of a key never overshoots (Fritsch and Butland). At a turn or an end it is level.
    let through =
        |other: Option<f64>| other.filter(|other| other * own > 0.0).map_or(0.0, |other| 2.0 * other / (other + own));
    let eased = if start.1.ease == Ease::Linear {
        share
    } else {
        let leaving =
            through(earlier.next().filter(|before| before.1.ease != Ease::Hold).map(|before| slope(before, start)));
        let arriving = through(later.next().filter(|_| end.1.ease != Ease::Hold).map(|after| slope(end, after)));
        share * share * (3.0 - 2.0 * share) + share * (1.0 - share) * (leaving * (1.0 - share) - arriving * share)
    };
    let value = height(start.1) + own * span * eased;
    if is_scale { value.exp() } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    fn keyed(channel: &'static str, ease: Ease, values: &[(u32, f64)]) -> impl Fn(f64) -> f64 {
        let mut keys = Keys::default();
        for &(frame, value) in values {
            keys.insert(channel, frame, Key { value, ease });
        }
        move |frame| keys.values_at(frame).next().unwrap().1
    }

    #[test]
    fn each_ease_follows_its_formula_and_holds_outside_its_keys() {
        let frames = [0.0, 10.0, 12.5, 15.0, 20.0, 99.0];
        let two = [(10, 0.0), (20, 1.0)];
        assert_eq!(frames.map(keyed("melt", Ease::Linear, &two)), [0.0, 0.0, 0.25, 0.5, 1.0, 1.0]);
        assert_eq!(frames.map(keyed("melt", Ease::Hold, &two)), [0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
        assert_eq!(frames.map(keyed("melt", Ease::Smooth, &two)), [0.0, 0.0, 0.15625, 0.5, 1.0, 1.0]);
        assert!((keyed("zoom", Ease::Linear, &[(10, 1.0), (20, 4.0)])(15.0) - 2.0).abs() < 1e-12);
    }

    #[test]
    fn smooth_keys_are_met_without_a_jolt_and_never_overshot() {
        let mut random = Random::new(2, 0);
        for _ in 0..100 {
            let values: Vec<(u32, f64)> =
                (0..6).map(|key| (key * 20 + random.below(15) as u32, random.unit().into())).collect();
            let at = keyed("melt", Ease::Smooth, &values);
            for &[(start, from), (end, to)] in values.array_windows() {
                let here = f64::from(end);
                assert!(at(here) == to && (at(here + 1e-4) - 2.0 * to + at(here - 1e-4)).abs() < 1e-7);
                assert!((start..end).all(|frame| (at(f64::from(frame + 1)) - at(frame.into())) * (to - from) >= 0.0));
            }
        }
    }
}
