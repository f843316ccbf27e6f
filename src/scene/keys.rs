//! Keys: the values of numbers and colours at frames, and how they are blended between.

use super::camera::View;
use super::lamp::Lamp;
use super::look::Look;

use super::output::Output;
use super::traits::Traits;
use crate::Settings;
use crate::base::choice::choice;
use crate::base::colour::{to_linear, to_srgb};
use crate::base::params::{Kind, Table};
use crate::frost::AMOUNTS;
use std::collections::BTreeMap;
use std::convert::identity;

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

/// What a setting or a key belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    #[default]
    Scene,
    Object(usize),
    Light(usize),
}

/// Something that can be keyed.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
}

impl Channel {
    fn of<S: Table>() -> impl Iterator<Item = Self> {
        let keyable =
            S::PARAMS.iter().filter(|param| matches!(param.kind, Kind::Number(..) | Kind::Scale(..) | Kind::Colour));
        keyable.map(|param| Self { key: param.key, label: param.label, help: param.help, kind: param.kind })
    }

    fn amounts() -> impl Iterator<Item = Self> {
        Self::of::<Settings>().filter(|channel| AMOUNTS.contains(&channel.key))
    }

    fn of_scene() -> impl Iterator<Item = Self> {
        let help = "How far the frost has grown. Without keys it runs from the first frame to the last; a change here sets one.";
        let progress = Self { key: PROGRESS, label: "Growth", help, kind: Kind::Number(0.0, 1.0) };
        let time =
            Self::of::<Output>().filter(|channel| channel.key == TIME).map(|time| Self { label: "Time", ..time });
        [progress].into_iter().chain(time).chain(Self::of::<Look>()).chain(Self::of::<View>()).chain(Self::amounts())
    }

    /// If this owner can key it.
    pub fn named(owner: Owner, key: &str) -> Option<Self> {
        let is_named = |channel: &Self| channel.key == key;
        match owner {
            Owner::Scene => Self::of_scene().find(is_named),
            Owner::Object(_) => Self::of::<Traits>().chain(Self::amounts()).find(is_named),
            Owner::Light(_) => Self::of::<Lamp>().find(is_named),
        }
    }

    /// Owners that have a channel of one name have the same kind of value in it.
    fn kind_of(key: &str) -> Option<Kind> {
        let mut owners = [Owner::Scene, Owner::Object(0), Owner::Light(0)].into_iter();
        owners.find_map(|owner| Self::named(owner, key)).map(|channel| channel.kind)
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
        self.0.iter().map(move |(&channel, keys)| (channel, value_at(channel, keys, frame)))
    }

    /// Puts each channel's value at a frame into the table that has it.
    pub fn apply_to<S: Table>(&self, values: &mut S, frame: f64) {
        for (channel, value) in self.values_at(frame) {
            if let Some(param) = S::param(channel) {
                (param.set)(values, value);
            }
        }
    }

    /// No blend of its keys is greater.
    pub fn greatest(&self, channel: &str) -> Option<f64> {
        self.0.get(channel)?.values().map(|key| key.value).reduce(f64::max)
    }

    /// How far each channel moves from a frame to a part of a frame before or after it. A cut is no movement.
    pub fn movements(&self, frame: f64, offset: f64) -> impl Iterator<Item = (&'static str, f64)> + '_ {
        let other = (frame + offset).max(0.0);
        self.0.iter().map(move |(&channel, keys)| {
            let is_held =
                keys.range(..=frame.min(other) as u32).next_back().is_some_and(|(_, key)| key.ease == Ease::Hold);
            let at = |frame: f64| value_at(channel, keys, frame);
            (channel, if is_held { 0.0 } else { at(other) - at(frame) })
        })
    }
}

fn value_at(channel: &str, keys: &BTreeMap<u32, Key>, frame: f64) -> f64 {
    match Channel::kind_of(channel) {
        // A zoom from 1 to 4 should pass 2 half-way.
        Some(Kind::Scale(..)) => blend(keys, frame, f64::ln, f64::exp),
        // Colours are blended as light.
        Some(Kind::Colour) => {
            let part = |shift: u32| {
                let light = |colour: f64| to_linear((colour as u32 >> shift) as u8).into();
                let mixed =
                    blend(keys, frame, light, |light| f64::from(((255.0 * to_srgb(light)).round() as u32) << shift));
                mixed as u32 & (0xff << shift)
            };
            (part(16) | part(8) | part(0)).into()
        }
        _ => blend(keys, frame, identity, identity),
    }
}

/// Values are blended as the heights that `raise` makes of them, which `lower` undoes.
fn blend(keys: &BTreeMap<u32, Key>, frame: f64, raise: impl Fn(f64) -> f64, lower: impl Fn(f64) -> f64) -> f64 {
    let mut earlier = keys.range(..=frame as u32).rev();
    let mut later = keys.range((frame as u32).saturating_add(1)..);
    let (start, end) = match (earlier.next(), later.next()) {
        (Some(start), Some(end)) if start.1.ease != Ease::Hold && f64::from(*start.0) < frame => (start, end),
        (start, end) => return start.or(end).map_or(0.0, |only| only.1.value),
    };
    let height = |key: &Key| raise(key.value);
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
    lower(height(start.1) + own * span * eased)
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
        // Half of the light of 255 is 188 in sRGB.
        let two = [(10, 0xff0040.into()), (20, 0x00ff40.into())];
        let colour = keyed("color", Ease::Linear, &two);
        assert_eq!([0.0, 15.0, 20.0].map(|frame| colour(frame) as u32), [0xff0040, 0xbcbc40, 0x00ff40]);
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
