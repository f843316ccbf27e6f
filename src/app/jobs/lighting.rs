//! Keeps the world on the GPU in step with the look and with its files, preparing it in the background.

use super::task::{Task, Wake};
use super::watch::Watch;
use crate::render::Renderer;
use crate::scene::look::{Look, Style};
use crate::scene::sky::{World, WorldRecipe};
use crate::{Progress, Result};
use std::sync::Arc;

#[derive(Default)]
pub(in crate::app) struct Lighting {
    /// What the latest job was started with.
    recipe: Option<WorldRecipe>,
    task: Option<Task<World>>,
    pub world: Option<Arc<World>>,
    watch: Option<Watch>,
}

impl Lighting {
    /// Starts on this look's world, unless that is made or another is being made.
    pub fn want(&mut self, look: &Look, wake: &Wake) {
        if self.watch.as_ref().is_some_and(Watch::was_saved) {
            self.recipe = None;
        }
        let recipe = WorldRecipe::of(look);
        if look.style == Style::Lines || self.task.is_some() {
            return;
        }
        if self.recipe.as_ref() != Some(&recipe) {
            self.watch =
                Some(recipe.inputs()).filter(|inputs| !inputs.is_empty()).map(|inputs| Watch::new(inputs, wake));
            self.recipe = Some(recipe.clone());
            self.start(recipe, wake);
        } else if self.world.is_none() {
            // Its file could not be read, and there is no earlier world to go on showing.
            self.start(WorldRecipe::of(&Look::default()), wake);
        }
    }

    fn start(&mut self, recipe: WorldRecipe, wake: &Wake) {
        let earlier = self.world.clone();
        self.task = Some(Task::start(wake, move |progress| World::new(recipe, earlier.as_deref(), progress)));
    }

    /// After an error, the world that was on show stays.
    pub fn deliver(&mut self, renderer: &mut Renderer) -> Result<()> {
        if let Some(world) = Task::finished(&mut self.task).transpose()? {
            renderer.set_world(&world);
            self.world = Some(world.into());
        }
        Ok(())
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.task.as_ref().map(|task| &task.progress)
    }
}
