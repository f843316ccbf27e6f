//! Draws a scene into a texture with wgpu. The window and the picture files share this one path.

mod deposits;
mod formats;
mod frost;
mod gpu;
pub(crate) mod ice;
pub(crate) mod lines;
mod model;
mod options;
mod picture;
mod pipeline;
mod preview;
mod records;
mod riding;
mod segments;
mod shaders;
mod store;
mod targets;
#[cfg(test)]
mod tests;
mod textures;
mod uniforms;

use crate::mesh::{Figure, Pose};
use crate::scene::camera::Camera;
use crate::scene::look::{Look, Style};
use crate::scene::sky::World;
use crate::scene::solids::Solids;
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
pub(crate) use targets::{read_back, texture};

/// One moment, seen from one place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    pub camera: Camera,
    pub look: Look,
    pub playhead: f32,
    /// Of the renderer's model. None at rest.
    pub pose: Option<Arc<Pose>>,
    pub shows_model: bool,
    /// A baked map to show in place of the frost.
    pub map: Map,
    /// Whether to skip the frost that cannot be seen. Only comparisons turn it off.
    pub culls: bool,
    pub solids: Arc<Solids>,
    /// Pixels to an interface point, which the width of a demo's lines is given in.
    pub point: f32,
}

impl Shot {
    /// Of a model, which the lens is focused on.
    pub fn of(mesh: &Mesh, pose: Option<Arc<Pose>>, camera: Camera, look: Look, playhead: f32) -> Self {
        let camera = camera.focused_on(Figure { mesh, pose: pose.as_deref() });
        Self { pose, ..Self::new(camera, look, playhead) }
    }

    pub fn new(camera: Camera, look: Look, playhead: f32) -> Self {
        Self {
            camera,
            look,
            playhead,
            pose: None,
            shows_model: true,
            map: Map::Off,
            culls: true,
            solids: Arc::default(),
            point: 1.0,
        }
    }
}

pub(crate) struct Renderer {
    pub gpu: Gpu,
    model: Option<model::GpuModel>,
    frost: frost::GpuFrost,
    lines: lines::Lines,
    ice: ice::Ice,
    revision: u64,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let frost = frost::GpuFrost::new(&gpu);
        Self { lines: lines::Lines::new(&gpu, &frost), ice: ice::Ice::new(&gpu), model: None, frost, gpu, revision: 0 }
    }

    /// Changes whenever the model, the frost or the world does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Replaces the model, and drops the frost.
    pub fn set_model(&mut self, model: &ModelData) {
        self.model = Some(model::GpuModel::new(&self.gpu, model));
        self.ice.set_model(&self.gpu, model);
        self.frost.clear();
        self.revision += 1;
    }

    pub fn set_world(&mut self, world: &World) {
        self.ice.set_world(&self.gpu, world);
        self.revision += 1;
    }

    pub fn set_preview(&mut self, preview: &Preview) {
        self.lines.set_preview(&self.gpu, preview);
        self.revision += 1;
    }

    /// Adds to the frost, or starts it afresh.
    pub fn update_frost(&mut self, update: &Update) {
        self.frost.update(&self.gpu, update);
        if let Some(veil) = &update.veil {
            self.ice.set_veil(&self.gpu, veil);
        }
        self.ice.set_layers(&self.gpu, update.deposits.as_ref().map(|records| &records.table[..]));
        self.revision += 1;
    }

    /// Makes ready all that this look needs but the model and the frost.
    #[cfg(test)]
    pub fn light(&mut self, look: &Look, progress: &Progress) -> crate::Result<()> {
        if look.style == Style::Ice {
            self.set_world(&World::new(crate::scene::sky::WorldRecipe::of(look), None, progress)?);
        }
        Ok(())
    }

    /// Shows a finished frost on its mesh. Returns any warnings about textures.
    pub fn show(&mut self, frost: &Frost, style: Style) -> Vec<String> {
        let model = ModelData::new(frost.mesh());
        self.set_model(&model);
        self.update_frost(&Streamer::new(style).finish(frost, &Progress::default()));
        model.warnings().to_vec()
    }
}
