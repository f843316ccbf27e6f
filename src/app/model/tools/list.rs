//! The one list of every mask, stroke, guide and lock.

use crate::base::text::{counted, excerpt};
use crate::frost::Stroke;
use crate::frost::mask::{Mask, Source, Spread};
use crate::{Mesh, Settings};

/// What a row stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum Item {
    Mask(usize),
    Stroke(usize),
    /// All the locked fronds that have not been moved.
    Locks,
}

pub(in crate::app) struct Row {
    pub item: Item,
    pub title: String,
    pub is_on: bool,
}

impl Item {
    pub(super) fn of_stroke(index: usize, stroke: &Stroke) -> Self {
        if is_plain_lock(stroke) { Self::Locks } else { Self::Stroke(index) }
    }

    pub fn switch(self, growth: &mut Settings, is_on: bool) {
        match self {
            Self::Mask(index) if index < growth.masks.len() => growth.masks[index].enabled = is_on,
            Self::Stroke(index) if index < growth.strokes.len() => {
                for index in growth.vacancy_of(&growth.strokes[index]).into_iter().chain([index]) {
                    growth.strokes[index].switch(is_on);
                }
            }
            Self::Locks => {
                growth.strokes.iter_mut().filter(|stroke| is_plain_lock(stroke)).for_each(|lock| lock.switch(is_on))
            }
            _ => {}
        }
    }

    pub fn delete(self, growth: &mut Settings, mesh: Option<&Mesh>) {
        match self {
            Self::Mask(index) if index < growth.masks.len() => drop(growth.masks.remove(index)),
            Self::Stroke(index) if index < growth.strokes.len() => match mesh {
                Some(mesh) => growth.remove_stroke(index, mesh.surface()),
                None => drop(growth.strokes.remove(index)),
            },
            // A frond that has been moved stays, since nothing else would put it there.
            Self::Locks => growth.strokes.retain(|stroke| !is_plain_lock(stroke)),
            _ => {}
        }
    }
}

fn is_plain_lock(stroke: &Stroke) -> bool {
    matches!(stroke.inner(), Stroke::Lock { moved: false, .. })
}

fn mask_title(mask: &Mask) -> String {
    let source = match &mask.source {
        Source::Picture { path, .. } => excerpt(path.file_name().unwrap_or_default().as_encoded_bytes()),
        Source::Text(lettering) => format!("“{}”", excerpt(lettering.text.replace('\n', " ").as_bytes())),
        Source::VertexColour(_) => "Vertex colours".into(),
        Source::Gradient(_, Spread::Linear) => "Gradient".into(),
        Source::Gradient(_, Spread::Radial) => "Radial".into(),
        Source::Height(_) => "Height".into(),
        Source::Exposure(_) => "Exposure".into(),
        Source::Brush(_) => "Painted mask".into(),
    };
    format!("{source}  ·  {}", if mask.fault().is_some() { "to relink" } else { mask.controls.name() })
}

fn stroke_title(stroke: &Stroke) -> String {
    match stroke {
        Stroke::Nucleus { .. } => "Nucleus".into(),
        Stroke::NoNucleus { .. } => "Removed nucleus".into(),
        Stroke::Scratch { .. } => "Scratch".into(),
        Stroke::Brush { effect, .. } => format!("Brush  ·  {}", effect.name()),
        Stroke::Lasso { .. } => "Lasso".into(),
        Stroke::Guide { .. } => "Guide".into(),
        Stroke::Lock { .. } => "Moved frond".into(),
        Stroke::Melt { .. } => "Melting starts here".into(),
        Stroke::Off(stroke) => stroke_title(stroke),
    }
}

pub(in crate::app) fn rows(growth: &Settings) -> Vec<Row> {
    let mut rows = Vec::new();
    for (index, mask) in growth.masks.iter().enumerate() {
        rows.push(Row { item: Item::Mask(index), title: mask_title(mask), is_on: mask.enabled });
    }
    let locks: Vec<&Stroke> = growth.strokes.iter().filter(|stroke| is_plain_lock(stroke)).collect();
    if !locks.is_empty() {
        let is_on = locks.iter().any(|lock| lock.is_on());
        rows.push(Row { item: Item::Locks, title: counted(locks.len(), "locked frond"), is_on });
    }
    let vacancies: Vec<usize> = growth.strokes.iter().filter_map(|stroke| growth.vacancy_of(stroke)).collect();
    for (index, stroke) in growth.strokes.iter().enumerate() {
        if !is_plain_lock(stroke) && !vacancies.contains(&index) {
            rows.push(Row { item: Item::Stroke(index), title: stroke_title(stroke), is_on: stroke.is_on() });
        }
    }
    rows
}
