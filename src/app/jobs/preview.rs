//! Keeps the preview of baked maps in step with the frost.

use super::task::{Task, Wake};
use crate::bake::Uvs;
use crate::pipeline::{BakeOrder, Pipeline};
use crate::render::{Map, Preview, Renderer};
use crate::{Frost, Maps, Progress, Result};
use std::sync::Arc;

const SIZE: usize = 2048;

#[derive(Default)]
pub(in crate::app) struct BakePreview {
    pub wanted: Map,
    /// The map that the GPU holds.
    pub shown: Map,
    /// The frost that is baked, or being baked.
    frost: Option<Arc<Frost>>,
    task: Option<Task<Maps>>,
    maps: Option<Maps>,
}

impl BakePreview {
    /// `pipeline` gives the project whose frost this is.
    pub fn follow(
        &mut self,
        frost: Option<&Arc<Frost>>,
        pipeline: impl FnOnce() -> Option<Pipeline>,
        renderer: &mut Renderer,
        wake: &Wake,
    ) -> Result<()> {
        let frost = frost.filter(|_| self.wanted != Map::Off).cloned();
        if frost.as_ref().map(Arc::as_ptr) != self.frost.as_ref().map(Arc::as_ptr) {
            let task = frost.as_ref().and_then(|_| pipeline()).map(|mut pipeline| {
                // The model on show has only its own UVs.
                let order = BakeOrder { uvs: Uvs::First, ..BakeOrder::new(pipeline.scene.finished(), SIZE) };
                Task::start(wake, move |progress| pipeline.bake(&order, 0, progress))
            });
            *self = Self { wanted: self.wanted, frost, task, ..Self::default() };
        }
        if let Some(outcome) = Task::finished(&mut self.task) {
            self.maps = Some(outcome.inspect_err(|_| self.wanted = Map::Off)?);
        }
        if let Some(maps) = self.maps.as_ref().filter(|_| self.shown != self.wanted) {
            renderer.set_preview(&Preview::new(maps, self.wanted));
            self.shown = self.wanted;
        }
        Ok(())
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.task.as_ref().map(|task| &task.progress)
    }
}
