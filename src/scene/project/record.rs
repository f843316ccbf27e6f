//! What a saved project remembers of its frost, so that reopening is quick and a change can name its cause.

use crate::base::choice::choice;
use crate::base::fingerprint::{Fingerprint, combined};
use crate::base::params::Table;
use crate::scene::Scene;
use crate::{Frost, Mesh, Settings};
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Record {
    /// None if the frost had not grown.
    pub hash: Option<u64>,
    /// Format 1 has none.
    pub(super) basis: Option<Basis>,
    /// Whether other settings have been asked for since it was read, so that only the mesh can be checked.
    pub is_overridden: bool,
}

/// What the frost was grown from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Basis {
    /// Of the first frost, in its mesh file's units.
    pub step: f64,
    /// The meshes' fingerprint.
    pub mesh: u64,
    /// Whether the growth settings or strokes in the file have been edited since.
    pub is_edited: bool,
}

choice! {
    pub(crate) enum Cause {
        Mesh = "mesh",
        Edit = "edit",
        Program = "program",
        Unknown = "unknown",
    }
}

/// A frost that is not the one that was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mismatch {
    pub cause: Cause,
    pub saved: Option<u64>,
    pub grown: u64,
}

impl Record {
    /// `frosts` are by object.
    pub fn of(frosts: &[Arc<Frost>]) -> Self {
        let mesh = combined(frosts.iter().map(|frost| frost.mesh().fingerprint()));
        let basis = Basis { step: frosts[0].step(), mesh, is_edited: false };
        Self { hash: Some(combined(frosts.iter().map(|frost| frost.hash()))), basis: Some(basis), is_overridden: false }
    }

    /// For a frost that has not grown yet: only a change of the mesh, given by its fingerprint, can be noticed.
    pub fn of_mesh(mesh: u64) -> Self {
        Self { hash: None, basis: Some(Basis { step: 0.0, mesh, is_edited: true }), is_overridden: false }
    }

    /// The saved step in local units, if it still holds for this mesh.
    pub fn step_on(&self, mesh: &Mesh) -> Option<f32> {
        let basis =
            self.basis.filter(|basis| !basis.is_edited && !self.is_overridden && basis.mesh == mesh.fingerprint())?;
        Some((basis.step / mesh.frame().unit) as f32)
    }

    /// Where there are objects, an edit may have changed which meshes they are.
    pub fn mismatch(&self, frosts: &[Arc<Frost>], has_objects: bool) -> Option<Mismatch> {
        let now = Self::of(frosts);
        let cause = match self.basis {
            None => Cause::Unknown,
            Some(basis) if basis.is_edited && has_objects => Cause::Edit,
            Some(basis) if basis.mesh != now.basis?.mesh => Cause::Mesh,
            Some(basis) if basis.is_edited => Cause::Edit,
            Some(_) => Cause::Program,
        };
        if (self.is_overridden || self.hash.is_none()) && cause != Cause::Mesh {
            return None;
        }
        Some(Mismatch { cause, saved: self.hash, grown: now.hash? }).filter(|found| found.saved != Some(found.grown))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self.cause {
            Cause::Mesh => "the mesh has changed since",
            Cause::Edit => "its growth settings, strokes or masks have been edited since",
            Cause::Program => {
                "nothing that it uses has changed, so this program grows it differently. Please report that"
            }
            Cause::Unknown => {
                "the mesh, a setting in the file or the program has changed; format 1 does not record which"
            }
        };
        let hashes = self.saved.map(|saved| format!(" (hash {:016x}, not {saved:016x})", self.grown));
        write!(out, "the frost is not the one that was saved{}: {why}", hashes.unwrap_or_default())
    }
}

/// Of the step, the objects and each growth.
pub(super) fn recipe_fingerprint(scene: &Scene, is_named: impl Fn(&str) -> bool, step: f64) -> u64 {
    let mut fingerprint = growth_fingerprint(&scene.growth, &is_named);
    fingerprint.add(step.to_bits());
    for (number, object) in scene.objects.iter().enumerate() {
        let traits = scene.traits_at(number, scene.output.first_frame.into());
        fingerprint.add_text(&format!("{}/{}", object.source.title(), object.source.stem()));
        for number in [traits.position(), traits.angles()].map(|three| three.to_array()).into_iter().flatten() {
            fingerprint.add(number.to_bits());
        }
        fingerprint.add(traits.up as u64);
        fingerprint.add(scene.frosts(number).into());
        fingerprint.add(growth_fingerprint(&object.growth, &is_named).0);
    }
    fingerprint.0
}

/// Of the strokes, the masks, the parts and the settings that the file names. So it outlasts the addition of new settings.
fn growth_fingerprint(growth: &Settings, is_named: impl Fn(&str) -> bool) -> Fingerprint {
    let mut values: Vec<_> = growth.values().filter(|(key, _)| is_named(key)).collect();
    values.sort_by(|a, b| a.0.cmp(&b.0));
    let mut fingerprint = Fingerprint::default();
    for (key, value) in values {
        fingerprint.add_text(&format!("{key}={value}"));
    }
    let strokes: Vec<_> = growth.strokes.iter().filter(|stroke| stroke.is_on()).collect();
    fingerprint.add_text(&serde_json::to_string(&strokes).unwrap_or_default());
    growth.masks.iter().for_each(|mask| mask.add_to(&mut fingerprint));
    if !growth.only.is_empty() || !growth.except.is_empty() {
        fingerprint.add_text(&serde_json::to_string(&[&growth.only, &growth.except]).unwrap_or_default());
    }
    fingerprint.add(growth.z_up.into());
    fingerprint
}
