//! Keeps the frost on the GPU in step with the settings, growing it in the background.

use super::task::{Task, Wake};
use crate::frost::count_at;
use crate::render::{Renderer, Streamer, Update};
use crate::scene::look::Style;
use crate::{Frost, Mesh, Progress, Result, Settings};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// The old frost stays up this long, if the new has not yet reached the playhead.
const GRACE: Duration = Duration::from_millis(150);

struct Running {
    /// Gives the frost, and how long it took.
    task: Task<(Arc<Frost>, Duration)>,
    updates: Receiver<Update>,
    held: Vec<Update>,
}

#[derive(Clone, Copy, Default)]
pub(in crate::app) struct Counts {
    pub segments: usize,
    pub branches: usize,
    pub nuclei: usize,
}

#[derive(Default)]
pub(in crate::app) struct Grower {
    /// What the latest growth was started with.
    settings: Option<Settings>,
    /// Each style has segments of its own on the GPU.
    style: Option<Style>,
    running: Option<Running>,
    /// When a growth was first dropped, since any frost was last shown.
    unseen_since: Option<Instant>,
    /// The finished frost for `settings`.
    frost: Option<Arc<Frost>>,
    /// Of the last finished frost.
    pub counts: Counts,
    /// The points on the GPU, and how many the finished frost has.
    pub delivered: usize,
    total: usize,
    pub took: Duration,
}

impl Grower {
    /// Starts growing, unless these settings are grown or growing already. Returns whether it has yet to start.
    pub fn want(
        &mut self,
        mesh: &Mesh,
        settings: &Settings,
        known_step: Option<f32>,
        style: Style,
        wake: &Wake,
    ) -> bool {
        if self.settings.as_ref() == Some(settings) && self.style == Some(style) {
            return false;
        }
        // Stale growth is dropped at once, unless a slider is being dragged and nothing of it has been seen for too long.
        if let Some(running) = &self.running {
            let is_starved = self.unseen_since.get_or_insert_with(Instant::now).elapsed() > GRACE;
            if is_starved && (running.task.started.elapsed() < GRACE || !running.held.is_empty()) {
                return true;
            }
        }
        (self.settings, self.frost) = (Some(settings.clone()), None);
        self.style = Some(style);
        let (sender, updates) = channel();
        let (mesh, settings) = (mesh.clone(), settings.clone());
        let task = Task::start(wake, move |progress| {
            let start = Instant::now();
            // If nobody listens any more, the cancellation is on its way.
            let send = |update| drop(sender.send(update));
            let frost = Streamer::new(style).grow(&mesh, &settings, known_step, progress, send)?;
            Ok((Arc::new(frost), start.elapsed()))
        });
        self.running = Some(Running { task, updates, held: Vec::new() });
        false
    }

    /// Uploads whatever has grown since the last frame. Returns the frost, once, when it is finished.
    pub fn deliver(&mut self, renderer: &mut Renderer, playhead: f32) -> Result<Option<Arc<Frost>>> {
        let Some(running) = &mut self.running else { return Ok(None) };
        let outcome = running.task.poll();
        running.held.extend(running.updates.try_iter());
        let caught_up = running.held.last().is_some_and(|update| update.count() >= count_at(playhead, update.total()));
        if outcome.is_some() || caught_up || running.task.started.elapsed() >= GRACE {
            for update in running.held.drain(..) {
                renderer.update_frost(&update);
                self.unseen_since = None;
                self.delivered = update.count();
                self.total = update.total();
            }
        }
        let Some(outcome) = outcome else { return Ok(None) };
        self.running = None;
        let (frost, took) = outcome?;
        self.took = took;
        let frost = self.frost.insert(frost);
        self.counts =
            Counts { segments: frost.segment_count(), branches: frost.branch_count(), nuclei: frost.nucleus_count() };
        Ok(Some(Arc::clone(frost)))
    }

    /// The finished frost, if it is that of these settings.
    pub fn frost(&self, settings: &Settings) -> Option<&Arc<Frost>> {
        self.frost.as_ref().filter(|_| self.settings.as_ref() == Some(settings))
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|running| &running.task.progress)
    }

    /// Whether the playhead has run ahead of a growth that is still going.
    pub fn is_behind(&self, playhead: f32) -> bool {
        self.running.is_some() && self.delivered <= count_at(playhead, self.total)
    }

    /// Whether the latest growth was cancelled, and nothing has started it again.
    pub fn was_cancelled(&self) -> bool {
        self.settings.is_some() && self.running.is_none() && self.frost.is_none()
    }
}
