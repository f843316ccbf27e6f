//! A demo's controls as data. A demo asks for them one by one, and changes as each answers; a panel only reads them.

use crate::base::params::Kind;
use crate::lab::demos::{Controls, Player};
use std::ops::RangeInclusive;

pub(in crate::app) struct Control {
    pub label: String,
    pub widget: Widget,
    /// A choice's index; 0 or 1 for a switch; 0 for a button.
    pub value: f64,
}

pub(in crate::app) enum Widget {
    Choice(Vec<String>),
    Number(Kind),
    Switch,
    Button,
}

/// Answers a demo: the control at one place in its list takes a new value, and no other has changed.
struct Script {
    listed: Vec<Control>,
    change: Option<(usize, f64)>,
}

pub(super) fn list(player: &mut Player) -> Vec<Control> {
    let mut script = Script { listed: Vec::new(), change: None };
    player.controls(&mut script);
    script.listed
}

/// Gives a value to the control at this place in the list, or clicks it.
pub(super) fn set(player: &mut Player, place: usize, value: f64) {
    player.controls(&mut Script { listed: Vec::new(), change: Some((place, value)) });
}

impl Script {
    /// Returns the control's new value, if it has one.
    fn next(&mut self, label: &str, widget: Widget, value: f64) -> Option<f64> {
        let place = self.listed.len();
        self.listed.push(Control { label: label.into(), widget, value });
        self.change.filter(|change| change.0 == place).map(|change| change.1)
    }
}

impl Controls for Script {
    fn choice(&mut self, label: &str, value: &mut usize, names: &[&str]) -> bool {
        let widget = Widget::Choice(names.iter().map(|&name| name.into()).collect());
        self.next(label, widget, *value as f64).map(|new| *value = new as usize).is_some()
    }

    fn number(&mut self, label: &str, value: &mut f64, range: RangeInclusive<f64>) -> bool {
        let widget = Widget::Number(Kind::Number(*range.start(), *range.end()));
        self.next(label, widget, *value).map(|new| *value = new).is_some()
    }

    fn count(&mut self, label: &str, value: &mut usize, range: RangeInclusive<usize>) -> bool {
        let widget = Widget::Number(Kind::Count(*range.start() as f64, *range.end() as f64));
        self.next(label, widget, *value as f64).map(|new| *value = new.round() as usize).is_some()
    }

    fn switch(&mut self, label: &str, value: &mut bool) -> bool {
        self.next(label, Widget::Switch, u8::from(*value).into()).map(|new| *value = new != 0.0).is_some()
    }

    fn button(&mut self, label: &str) -> bool {
        self.next(label, Widget::Button, 0.0).is_some()
    }
}
