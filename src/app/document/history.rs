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

    /// Ends an edit, if there was one. A whole drag is one step, so this is called only between drags.
    pub fn note(&mut self, scene: &Scene) {
        if !scene.differs_only_in_camera(&self.present) {
            self.past.push(std::mem::replace(&mut self.present, scene.clone()));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    pub fn undo(&mut self, scene: &mut Scene) {
        self.note(scene);
        if let Some(earlier) = self.past.pop() {
            let left = self.go_to(earlier, scene);
            self.future.push(left);
        }
    }

    pub fn redo(&mut self, scene: &mut Scene) {
        self.note(scene);
        if let Some(later) = self.future.pop() {
            let left = self.go_to(later, scene);
            self.past.push(left);
        }
    }

    pub fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.past.iter_mut().chain(&mut self.future).chain([&mut self.present])
    }

    /// The camera stays where it is, unless it is the shot's. Returns the step that was left.
    fn go_to(&mut self, step: Scene, scene: &mut Scene) -> Scene {
        let view = if step.holds_camera() { step.view.clone() } else { step.view.with_orbit_of(&scene.view) };
        // An orbit is measured from what it was framed on.
        let subject = scene.subject.filter(|_| step.has_objects() && !step.holds_camera()).or(step.subject);
        *scene = Scene { view, subject, ..step.clone() };
        std::mem::replace(&mut self.present, step)
    }
}
