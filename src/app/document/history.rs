//! Undo and redo. Frost is a function of the scene, so going back is only restoring an earlier one.

use crate::scene::Scene;

const MOST_STEPS: usize = 500;

#[derive(Default)]
pub(in crate::app) struct History {
    past: Vec<Scene>,
    future: Vec<Scene>,
    /// As the last finished edit left it.
    present: Scene,
}

impl History {
    pub fn starting_at(scene: &Scene) -> Self {
        Self { present: scene.clone(), ..Self::default() }
    }

    /// Whether nothing has been edited yet.
    pub fn is_at_start(&self) -> bool {
        self.past.is_empty()
    }

    /// Ends an edit, if there was one. A whole drag is one step, so this is called only between drags.
    pub fn note(&mut self, scene: &Scene) {
        if !scene.is_same_work(&self.present) {
            self.past.push(std::mem::replace(&mut self.present, scene.clone()));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    /// The camera stays where it is.
    pub fn travel(&mut self, scene: &mut Scene, is_back: bool) {
        self.note(scene);
        let (from, to) = if is_back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        if let Some(other) = from.pop() {
            to.push(std::mem::replace(&mut self.present, other));
            let view = crate::scene::camera::View { up: self.present.view.up, ..scene.view };
            *scene = Scene { view, ..self.present.clone() };
        }
    }
}
