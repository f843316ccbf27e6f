//! What a demo has to say in words and figures.

use crate::lab::draw::Ink;
use glam::{DVec2, DVec3};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub label: String,
    pub value: String,
    pub ink: Ink,
    /// A stretch of a scale that runs from 0 to 1.
    pub bar: Option<[f32; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Report {
    /// The result, in a few words.
    pub headline: Option<(String, Ink)>,
    /// How another engine's answer compares.
    pub verdicts: Vec<(String, Ink)>,
    pub rows: Vec<Row>,
    /// Sentences that need the user's attention.
    pub notes: Vec<String>,
}

impl Report {
    pub fn headline(&mut self, text: impl Into<String>, ink: Ink) {
        self.headline = Some((text.into(), ink));
    }

    pub fn row(&mut self, label: impl Into<String>, value: impl Into<String>) {
        self.inked(label, value, Ink::WHITE);
    }

    pub fn inked(&mut self, label: impl Into<String>, value: impl Into<String>, ink: Ink) {
        self.rows.push(Row { label: label.into(), value: value.into(), ink, bar: None });
    }

    pub fn bar(&mut self, label: impl Into<String>, value: impl Into<String>, ink: Ink, [from, to]: [f64; 2]) {
        let bar = Some([from.min(to), from.max(to)].map(|end| if end > 0.0 { end.min(1.0) as f32 } else { 0.0 }));
        self.rows.push(Row { label: label.into(), value: value.into(), ink, bar });
    }

    /// The usual headline for two shapes: apart, touching, or overlapping by a depth.
    pub fn contact(&mut self, depth: Option<f64>) {
        match depth {
            None => self.headline("Apart", Ink::GREEN),
            Some(0.0) => self.headline("Touching", Ink::YELLOW),
            Some(depth) => self.headline(format!("Colliding, {} deep", depth.shown()), Ink::RED),
        }
    }
}

/// Numbers to about four figures.
pub(crate) trait Shown {
    fn shown(&self) -> String;
}

impl Shown for f64 {
    fn shown(&self) -> String {
        match self.abs() {
            0.0 => "0".into(),
            size if (1e-3..1e7).contains(&size) => {
                format!("{self:.0$}", (3.0 - size.log10().floor()).clamp(0.0, 5.0) as usize)
            }
            _ => format!("{self:.2e}"),
        }
    }
}

impl Shown for [f64] {
    /// All with the decimals that suit the largest, so that rounding noise reads as 0.
    fn shown(&self) -> String {
        let largest = self.iter().fold(0.0f64, |largest, part| largest.max(part.abs()));
        let decimals = if largest > 0.0 { (2.0 - largest.log10().floor()).clamp(2.0, 12.0) as usize } else { 0 };
        let tidy = |part: &f64| {
            format!("{:.decimals$}", if part.abs() < 0.5 * 0.1f64.powi(decimals as i32) { 0.0 } else { *part })
        };
        self.iter().map(tidy).collect::<Vec<_>>().join(", ")
    }
}

impl Shown for DVec2 {
    fn shown(&self) -> String {
        self.to_array()[..].shown()
    }
}

impl Shown for DVec3 {
    fn shown(&self) -> String {
        self.to_array()[..].shown()
    }
}
