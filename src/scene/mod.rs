//! The recipe for a picture: which meshes, how frost grows on them, and how they are shown.

mod arrangement;
pub(crate) mod camera;
mod changing;
mod crossing;
pub(crate) mod deposited;
pub(crate) mod gallery;
pub(crate) mod ice;
mod keying;
pub(crate) mod keys;
pub(crate) mod lamp;
pub(crate) mod look;
mod members;
mod moment;
mod output;
pub(crate) mod project;
mod recipes;
mod screen;
pub(crate) mod sky;
pub(crate) mod solids;
mod staging;
pub(crate) mod tone;
pub(crate) mod traits;

use crate::base::files::{self, Inputs};
use crate::frost::mask::Mask;
use crate::mesh::Source;
use crate::scene::camera::View;
use crate::scene::look::Look;
use crate::{Mesh, Preset, Settings};
pub(crate) use arrangement::Arrangement;
use glam::DVec4;
use keys::Keys;
pub(crate) use keys::Owner;
pub(crate) use members::{Light, MOST_OBJECTS, Object};
pub(crate) use moment::Moment;
pub(crate) use output::{
    BitDepth, ClipFormat, LARGEST_PICTURE, LAST_FRAME, LATEST_START, Layer, Motion, NONE, Output, PictureFormat,
};
pub(crate) use recipes::Recipe;
use std::path::{Path, PathBuf};

/// The kinds of file that can be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Mesh,
    Queries,
    Room,
    Project,
}

impl FileKind {
    /// The extensions of those that are not meshes.
    pub const EXTENSIONS: &[&str] = &["frost", "json", "jsonl"];

    pub fn is_for_a_demo(self) -> bool {
        matches!(self, Self::Queries | Self::Room)
    }

    pub fn of(path: &Path) -> Self {
        match files::extension(path).as_str() {
            "jsonl" | "ndjson" => Self::Queries,
            "frost" => Self::Project,
            "json" => Self::Room,
            _ => Self::Mesh,
        }
    }
}

/// One model in its file's coordinates; or objects, in metres with Y up. Whatever is by object has one entry for the one model.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scene {
    /// Of the one model. It is not used while there are objects.
    pub source: Source,
    /// What the growth settings started from, and go back to on a reset.
    pub preset: Preset,
    /// With objects, it is what a new one starts from, and its masks and strokes act on them all.
    pub growth: Settings,
    pub objects: Vec<Object>,
    /// With objects: the centre and the radius that the view is measured from. Without it, that is around them all.
    pub subject: Option<DVec4>,
    pub lights: Vec<Light>,
    pub look: Look,
    pub view: View,
    pub output: Output,
    pub keys: Keys,
}

impl Scene {
    /// New work on a mesh.
    pub fn on(source: Source) -> Self {
        let mut scene = Self { source, ..Self::default() };
        scene.suit_screen();
        scene
    }

    pub fn has_objects(&self) -> bool {
        !self.objects.is_empty()
    }

    /// Of an object, or of the one model.
    pub fn source_of(&self, object: usize) -> &Source {
        self.objects.get(object).map_or(&self.source, |object| &object.source)
    }

    /// By object.
    pub fn sources(&self) -> Vec<Source> {
        if self.is_screen() {
            return vec![Source::screen(self.output.size())];
        }
        if !self.has_objects() {
            return vec![self.source.clone()];
        }
        self.objects.iter().map(|object| object.source.clone()).collect()
    }

    /// The first of its files that is not there.
    pub fn missing_file(&self) -> Option<PathBuf> {
        self.sources().iter().filter_map(Source::file).find(|file| !file.exists()).map(PathBuf::from)
    }

    /// Puts another file in the place of one, in all that use it.
    pub fn relink(&mut self, lost: &Path, found: &Path) {
        for source in self.objects.iter_mut().map(|object| &mut object.source).chain([&mut self.source]) {
            if source.file() == Some(lost) {
                *source = source.in_file(found.into());
            }
        }
    }

    /// Puts an object, or the one model, on another mesh. A part of a file becomes that part of the new file.
    pub fn replace_source(&mut self, object: usize, new: Source) {
        if !self.has_objects() {
            self.source = new;
        } else if let Some(Object { source, .. }) = self.objects.get_mut(object) {
            *source = new.file().map_or_else(|| new.clone(), |file| source.in_file(file.into()));
        }
    }

    /// An object's own, or else the scene's.
    pub fn growth_of(&self, owner: Owner) -> &Settings {
        if let Owner::Object(number) = owner { &self.objects[number].growth } else { &self.growth }
    }

    pub fn growth_of_mut(&mut self, owner: Owner) -> &mut Settings {
        if let Owner::Object(number) = owner { &mut self.objects[number].growth } else { &mut self.growth }
    }

    /// Those whose growth a change to this owner's is meant for: itself, or all if it is the scene.
    pub fn growers_under(&self, owner: Owner) -> Vec<Owner> {
        let is_under = |other: &Owner| *other == owner || (owner == Owner::Scene && matches!(other, Owner::Object(_)));
        self.owners().filter(is_under).collect()
    }

    pub fn preset_of(&self, owner: Owner) -> Preset {
        if let Owner::Object(number) = owner { self.objects[number].preset } else { self.preset }
    }

    /// The scene's, and then each object's.
    pub fn growths(&self) -> impl Iterator<Item = &Settings> {
        [&self.growth].into_iter().chain(self.objects.iter().map(|object| &object.growth))
    }

    pub fn growths_mut(&mut self) -> impl Iterator<Item = &mut Settings> {
        [&mut self.growth].into_iter().chain(self.objects.iter_mut().map(|object| &mut object.growth))
    }

    pub fn masks(&self) -> impl Iterator<Item = &Mask> {
        self.growths().flat_map(|growth| &growth.masks)
    }

    /// Its look, with what that leaves to the preset.
    pub fn staged_look(&self) -> Look {
        Look { is_outdoors: self.preset.is_outdoors(), ..self.look.clone() }
    }

    /// Whether the two have the same frost on the same meshes.
    pub fn grows_like(&self, other: &Self) -> bool {
        self.growth == other.growth
            && (self.has_objects() || self.sources() == other.sources())
            && self.objects.len() == other.objects.len()
            && self.objects.iter().zip(&other.objects).all(|(own, other)| own.grows_like(other))
            && (!self.has_objects() || self.output.first_frame == other.output.first_frame)
    }

    /// Whether the two differ in nothing but where a free camera is, which is not worth an undo step.
    pub fn differs_only_in_camera(&self, other: &Self) -> bool {
        let Self { source, preset, growth, objects, subject: _, lights, look, view, output, keys } = other;
        let own_view = if self.holds_camera() { self.view.clone() } else { self.view.with_orbit_of(view) };
        (&self.source, &self.preset, &self.growth, &self.objects, &self.lights)
            == (source, preset, growth, objects, lights)
            && (&self.look, &own_view, &self.output, &self.keys) == (look, view, output, keys)
    }

    /// Every file that the scene is made from, given its meshes.
    pub fn inputs(&self, meshes: &[Mesh]) -> Inputs {
        let mut inputs = Inputs::default();
        meshes.iter().for_each(|mesh| inputs.extend(mesh.inputs()));
        inputs.extend(&sky::WorldRecipe::of(&self.look).inputs());
        self.masks().for_each(|mask| mask.add_inputs(&mut inputs));
        inputs
    }

    /// The first mask in use whose picture was missing or damaged: its number from 1 among its owner's, and what is wrong with the file.
    pub fn unread_mask(&self) -> Option<(usize, String)> {
        let mut in_use = self.growths().flat_map(|growth| (1..).zip(&growth.masks)).filter(|(_, mask)| mask.enabled);
        in_use.find_map(|(number, mask)| Some((number, mask.fault()?.into())))
    }
}
