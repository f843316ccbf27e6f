//! Draws a scene into a texture with wgpu. The window and the picture files share this one path.

mod deposits;
mod formats;
mod frost;
mod gpu;
pub(crate) mod ice;
pub(crate) mod lines;
mod model;
mod options;
mod passes;
mod picture;
mod pipeline;
mod preview;
mod records;
mod riding;
mod segments;
mod shaders;
mod shot;
mod store;
mod targets;
#[cfg(test)]
mod tests;
mod textures;
mod uniforms;

use crate::frost::Amounts;
use crate::mesh::Similarity;
use crate::scene::look::Style;
use crate::scene::sky::World;
use crate::{Frost, Mesh, Progress};
use std::sync::Arc;

pub(crate) use formats::OUTPUT;
pub(crate) use gpu::Gpu;
pub(crate) use model::ModelData;
pub(crate) use options::PictureOptions;
pub(crate) use picture::Picture;
pub(crate) use pipeline::Attachments;
pub(crate) use preview::{Map, Preview};
pub(crate) use segments::{Streamer, Update};
pub(crate) use shot::{ObjectState, Shot, Staging};
pub(crate) use targets::{read_back, texture};

pub(crate) struct Renderer {
    pub gpu: Gpu,
    /// By object.
    props: Vec<Prop>,
    /// It holds no frost, and has what every prop's shares.
    frost: frost::GpuFrost,
    lines: lines::Lines,
    ice: ice::Ice,
    revision: u64,
}

/// One object on the GPU, with its frost.
struct Prop {
    model: model::GpuModel,
    frost: frost::GpuFrost,
    lines: lines::UniformGroup,
    ice: ice::IceProp,
    /// The renderer's, when this last changed.
    revision: u64,
    /// The frost that it was given whole, if it was.
    finished: Option<Arc<Frost>>,
    /// Those that its deposits are shown with, unless that is as they grew.
    amounts: Option<Amounts>,
}

/// A prop as one shot has it.
struct Actor<'a> {
    number: usize,
    prop: &'a Prop,
    /// In the prop's local coordinates, which `placement` puts in the scene's.
    shot: Shot,
    placement: Similarity,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let frost = frost::GpuFrost::new(&gpu);
        Self {
            lines: lines::Lines::new(&gpu, &frost),
            ice: ice::Ice::new(&gpu),
            props: Vec::new(),
            frost,
            gpu,
            revision: 0,
        }
    }

    /// Changes whenever a model, a frost or the world does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn revise(&mut self) -> u64 {
        self.revision += 1;
        self.revision
    }

    /// Each in its pose.
    fn actors(&self, shot: &Shot) -> Vec<Actor<'_>> {
        let mut actors = Vec::new();
        for (number, prop) in self.props.iter().enumerate() {
            actors.extend(shot.of_object(number).map(|(shot, placement)| Actor { number, prop, shot, placement }));
        }
        actors.iter().for_each(|actor| actor.take_pose(&self.gpu));
        actors
    }

    /// Replaces the objects. One that comes with its earlier number keeps its frost. Copies share their model, and `data` is asked
    /// only for a mesh that the GPU does not have.
    pub fn set_objects(&mut self, objects: &[(&Mesh, Option<usize>)], mut data: impl FnMut(&Mesh) -> ModelData) {
        let mut earlier: Vec<Option<Prop>> = self.props.drain(..).map(Some).collect();
        for (number, prop) in earlier.iter_mut().enumerate() {
            // It is freed before another takes its memory.
            prop.take_if(|prop| {
                !objects.get(number).into_iter().chain(objects).any(|(mesh, _)| mesh.is(&prop.model.mesh))
            });
        }
        for &(mesh, origin) in objects {
            let kept = origin.and_then(|origin| earlier.get_mut(origin)?.take_if(|prop| prop.model.mesh.is(mesh)));
            let prop = kept.unwrap_or_else(|| {
                let revision = self.revise();
                let gpu = &self.gpu;
                let (model, ice) =
                    match self.props.iter().chain(earlier.iter().flatten()).find(|prop| prop.model.mesh.is(mesh)) {
                        Some(original) => (original.model.copy(), original.ice.copy(gpu)),
                        None => {
                            let data = data(mesh);
                            (model::GpuModel::new(gpu, &data), self.ice.prop(gpu, &data))
                        }
                    };
                Prop {
                    model,
                    frost: self.frost.another(),
                    lines: self.lines.uniforms(gpu),
                    ice,
                    revision,
                    finished: None,
                    amounts: None,
                }
            });
            self.props.push(prop);
        }
        self.revise();
    }

    pub fn set_world(&mut self, world: &World) {
        self.ice.set_world(&self.gpu, world);
        self.revise();
    }

    pub fn set_preview(&mut self, preview: &Preview) {
        self.lines.set_preview(&self.gpu, preview);
        self.revise();
    }

    /// Adds to an object's frost, or starts it afresh.
    pub fn update_frost(&mut self, object: usize, update: Update) {
        let revision = self.revise();
        let Some(prop) = self.props.get_mut(object) else { return };
        prop.frost.update(&self.gpu, &update);
        prop.ice.take_frost(update.veil, update.deposits);
        (prop.revision, prop.finished, prop.amounts) = (revision, None, None);
    }

    /// Shows less of an object's deposits than have grown, as keys ask. Lines have them all.
    pub fn set_amounts(&mut self, object: usize, frost: &Frost, amounts: Amounts) {
        let thinned = Some(amounts).filter(|&amounts| amounts != frost.settings().amounts());
        if self.props.get(object).is_none_or(|prop| prop.amounts == thinned || prop.frost.deposits.is_none()) {
            return;
        }
        let revision = self.revise();
        let records = frost.deposits_at(amounts).map(|deposits| deposits::DepositRecords::of(frost, deposits));
        let prop = &mut self.props[object];
        prop.frost.update_deposits(&self.gpu, records.as_ref());
        prop.ice.take_frost(None, records);
        (prop.revision, prop.amounts) = (revision, thinned);
    }

    /// Shows finished frosts on their meshes, by object. Only what is new is loaded. Returns any warnings about its textures.
    pub fn show_all(&mut self, frosts: &[Arc<Frost>], style: Style) -> Vec<String> {
        let is_shown = |prop: &Prop, frost: &Arc<Frost>| {
            prop.frost.state.style == style && prop.finished.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, frost))
        };
        let mut warnings = Vec::new();
        if self.props.len() != frosts.len()
            || self.props.iter().zip(frosts).any(|(prop, frost)| !prop.model.mesh.is(frost.mesh()))
        {
            let origin = |frost: &Arc<Frost>| self.props.iter().position(|prop| is_shown(prop, frost));
            let objects: Vec<(&Mesh, Option<usize>)> =
                frosts.iter().map(|frost| (frost.mesh(), origin(frost))).collect();
            self.set_objects(&objects, |mesh| {
                let data = ModelData::new(mesh);
                warnings.extend_from_slice(data.warnings());
                data
            });
        }
        for (object, frost) in frosts.iter().enumerate() {
            if !is_shown(&self.props[object], frost) {
                self.update_frost(object, Streamer::new(style).finish(frost, &Progress::default()));
                self.props[object].finished = Some(Arc::clone(frost));
            }
        }
        warnings
    }
}

#[cfg(test)]
impl Renderer {
    /// Makes ready all that this look needs but the model and the frost.
    pub fn light(&mut self, look: &crate::scene::look::Look, progress: &Progress) -> crate::Result<()> {
        if look.style == Style::Ice {
            self.set_world(&World::new(crate::scene::sky::WorldRecipe::of(look), None, progress)?);
        }
        Ok(())
    }

    pub fn show(&mut self, frost: &Frost, style: Style) {
        self.show_all(&[frost.clone().into()], style);
    }
}
