//! Keeps the objects and their frost on the GPU in step with the scene, growing what has changed in the background.

use super::task::{Task, Wake};
use crate::frost::{Known, Timing, count_at};
use crate::pipeline::{FrostCache, Grown};
use crate::render::{ModelData, Renderer, Streamer, Update};
use crate::scene::look::Style;
use crate::scene::{Moment, Scene};
use crate::{Frost, Mesh, Progress, Result, Settings};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// The old frost stays up this long, if the new has not yet reached the playhead.
const GRACE: Duration = Duration::from_millis(150);

/// One object as the GPU has it.
struct Slot {
    name: String,
    mesh: Mesh,
    /// Its frost, if that is whole.
    frost: Option<Arc<Frost>>,
    /// The points on the GPU, and how many the finished frost has.
    delivered: usize,
    total: usize,
}

/// The growth that an object is waiting for.
struct Order {
    object: usize,
    mesh: Mesh,
    settings: Settings,
    known: Known,
}

enum News {
    Grew(Box<Update>),
    Finished(Arc<Frost>),
}

struct Running {
    /// Gives how long it took.
    task: Task<Duration>,
    /// By the number of the object.
    news: Receiver<(usize, News)>,
    held: Vec<(usize, News)>,
}

#[derive(Clone, Copy, Default)]
pub(in crate::app) struct Counts {
    pub segments: usize,
    pub branches: usize,
    pub nuclei: usize,
}

#[derive(Default)]
pub(in crate::app) struct Grower {
    slots: Vec<Slot>,
    /// What the latest growth was started with. Each style has segments of its own on the GPU.
    scene: Option<Scene>,
    style: Option<Style>,
    running: Option<Running>,
    /// When a growth was first dropped, since any frost was last shown.
    unseen_since: Option<Instant>,
    /// The finished frost of `scene`.
    grown: Option<Grown>,
    /// By object.
    pub timings: Vec<Timing>,
    /// Of the last finished frost.
    pub counts: Counts,
    pub took: Duration,
}

/// An object takes the frost of any that grows just as it does.
fn grow(
    orders: Vec<Order>,
    mut ready: Grown,
    style: Style,
    news: &Sender<(usize, News)>,
    progress: &Progress,
) -> Result<()> {
    for Order { object, mesh, settings, known } in orders {
        // If nobody listens any more, the cancellation is on its way.
        let send = |update: Update| drop(news.send((object, News::Grew(update.into()))));
        let whole = ready.find(&mesh, &settings).cloned();
        let frost = match whole {
            Some(frost) => {
                let update = Streamer::new(style).finish(&frost, progress);
                progress.check()?;
                send(update);
                frost
            }
            None => Streamer::new(style).grow(&mesh, &settings, known, progress, send)?.into(),
        };
        ready.frosts.push(Arc::clone(&frost));
        drop(news.send((object, News::Finished(frost))));
    }
    Ok(())
}

impl Grower {
    /// Gives the GPU the scene's objects, if they have changed. One that was there keeps its frost, under any name.
    pub fn follow_objects(
        &mut self,
        scene: &Scene,
        meshes: &[Mesh],
        renderer: &mut Renderer,
        data: impl FnMut(&Mesh) -> ModelData,
    ) {
        let name = |object: usize| scene.objects.get(object).map_or("", |object| &object.name);
        let is_the_same = |(object, slot): (usize, &Slot)| slot.mesh.is(&meshes[object]) && slot.name == name(object);
        if self.slots.len() == meshes.len() && self.slots.iter().enumerate().all(is_the_same) {
            return;
        }
        let numbers: HashMap<String, usize> =
            (0..).zip(&self.slots).map(|(number, slot)| (slot.name.clone(), number)).collect();
        let mut earlier: Vec<Option<Slot>> = self.slots.drain(..).map(Some).collect();
        let mut objects = Vec::new();
        for (object, mesh) in meshes.iter().enumerate() {
            let origin = numbers.get(name(object)).copied().unwrap_or(object);
            let kept = earlier.get_mut(origin).and_then(|slot| slot.take_if(|slot| slot.mesh.is(mesh)));
            objects.push((mesh, kept.is_some().then_some(origin)));
            let new = || Slot { name: String::new(), mesh: mesh.clone(), frost: None, delivered: 0, total: 0 };
            self.slots.push(Slot { name: name(object).into(), ..kept.unwrap_or_else(new) });
        }
        renderer.set_objects(&objects, data);
        self.running = None;
        self.timings.clear();
        self.forget();
    }

    /// The next wish is taken as new, so that a cancelled growth starts again.
    pub fn forget(&mut self) {
        self.scene = None;
        self.grown = None;
    }

    /// Starts growing, unless this scene is grown or growing already. Returns whether it has yet to start.
    pub fn want(&mut self, scene: &Scene, meshes: &[Mesh], cache: &FrostCache, style: Style, wake: &Wake) -> bool {
        if self.scene.as_ref().is_some_and(|own| own.grows_like(scene)) && self.style == Some(style) {
            return false;
        }
        if self.slots.len() != meshes.len() || self.slots.iter().zip(meshes).any(|(slot, mesh)| !slot.mesh.is(mesh)) {
            return true;
        }
        // Stale growth is dropped at once, unless a slider is being dragged and nothing of it has been seen for too long.
        if let Some(running) = &self.running {
            let is_starved = self.unseen_since.get_or_insert_with(Instant::now).elapsed() > GRACE;
            if is_starved && (running.task.started.elapsed() < GRACE || !running.held.is_empty()) {
                return true;
            }
        }

        let mut ready = cache.latest().cloned().unwrap_or_default();
        let is_restyled = self.style.replace(style) != Some(style);
        let mut orders = Vec::new();
        self.timings.clear();
        for (object, (slot, recipe)) in self.slots.iter_mut().zip(scene.recipes(meshes)).enumerate() {
            ready.frosts.extend(slot.frost.take_if(|frost| is_restyled || *frost.settings() != recipe.settings));
            if slot.frost.is_none() {
                let known = cache.known(&slot.mesh, &recipe.settings);
                orders.push(Order { object, mesh: slot.mesh.clone(), settings: recipe.settings, known });
            }
            self.timings.push(recipe.timing);
        }
        self.scene = Some(scene.clone());
        self.grown = None;
        let (sender, news) = channel();
        let task = Task::start(wake, move |progress| {
            let start = Instant::now();
            grow(orders, ready, style, &sender, progress).map(|()| start.elapsed())
        });
        self.running = Some(Running { task, news, held: Vec::new() });
        false
    }

    /// How many of an object's points are on show at a moment.
    pub fn count_shown(&self, object: usize, progress: f32, total: usize) -> usize {
        count_at(self.timings.get(object).map_or(progress, |timing| timing.growth.own(progress)), total)
    }

    /// Uploads whatever has grown since the last frame. Returns the frost with its scene, once, when it is finished.
    pub fn deliver(&mut self, renderer: &mut Renderer, progress: f32) -> Result<Option<(Scene, Grown)>> {
        let Some(mut running) = self.running.take() else { return Ok(None) };
        let outcome = running.task.poll();
        running.held.extend(running.news.try_iter());
        let has_caught_up = running.held.last().is_some_and(|(object, news)| match news {
            News::Grew(update) => update.count() >= self.count_shown(*object, progress, update.total()),
            News::Finished(_) => true,
        });
        if outcome.is_some() || has_caught_up || running.task.started.elapsed() >= GRACE {
            for (object, news) in running.held.drain(..) {
                let slot = &mut self.slots[object];
                match news {
                    News::Grew(update) => {
                        (slot.delivered, slot.total) = (update.count(), update.total());
                        renderer.update_frost(object, *update);
                    }
                    News::Finished(frost) => slot.frost = Some(frost),
                }
                self.unseen_since = None;
            }
        }
        let Some(outcome) = outcome else {
            self.running = Some(running);
            return Ok(None);
        };
        self.took = outcome?;
        let frosts: Vec<Arc<Frost>> = self.slots.iter().filter_map(|slot| slot.frost.clone()).collect();
        let sum = |count: fn(&Frost) -> usize| frosts.iter().map(|frost| count(frost)).sum();
        self.counts = Counts {
            segments: sum(Frost::segment_count),
            branches: sum(Frost::branch_count),
            nuclei: sum(Frost::nucleus_count),
        };
        self.grown = Some(Grown { frosts, timings: self.timings.clone() });
        Ok(self.scene.clone().zip(self.grown.clone()))
    }

    /// Thins each object's deposits, as the keys have them at a moment.
    pub fn follow_amounts(&self, moment: &Moment, renderer: &mut Renderer) {
        for (object, slot) in self.slots.iter().enumerate() {
            if let Some(frost) = &slot.frost {
                renderer.set_amounts(object, frost, moment.amounts_of(object));
            }
        }
    }

    /// The finished frost, if it is that of this scene.
    pub fn grown(&self, scene: &Scene) -> Option<&Grown> {
        self.grown.as_ref().filter(|_| self.scene.as_ref().is_some_and(|own| own.grows_like(scene)))
    }

    /// The points on the GPU that are on show at a moment.
    pub fn shown(&self, progress: f32) -> usize {
        let shown = |(object, slot): (usize, &Slot)| {
            let total = slot.frost.as_ref().map_or(slot.total, |frost| frost.segment_count());
            self.count_shown(object, progress, total).min(slot.delivered)
        };
        self.slots.iter().enumerate().map(shown).sum()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|running| &running.task.progress)
    }

    /// Whether the playhead has run ahead of a growth that is still going.
    pub fn is_behind(&self, progress: f32) -> bool {
        let is_behind = |(object, slot): (usize, &Slot)| {
            slot.frost.is_none() && slot.delivered <= self.count_shown(object, progress, slot.total)
        };
        self.running.is_some() && self.slots.iter().enumerate().any(is_behind)
    }

    /// Whether the latest growth was cancelled, and nothing has started it again.
    pub fn was_cancelled(&self) -> bool {
        self.scene.is_some() && self.running.is_none() && self.grown.is_none()
    }
}
