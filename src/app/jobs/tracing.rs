//! Traces the view once it is still, again and again with more samples, until it has enough.
//!
//! It draws on a thread and a device of its own, as an export does. So no shader's compiling and no slow sample holds up a
//! frame, and what the window shows is what a file gets.

use super::task::{Task, Wake};
use crate::frost::Amounts;
use crate::pipeline::Grown;
use crate::render::{Gpu, Picture, PictureOptions, Renderer, Shot};
use crate::scene::look::Style;
use crate::scene::sky::World;
use crate::{Error, Progress, Result};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long the view must be still.
const SETTLE: Duration = Duration::from_millis(300);
/// How often the window says how far a picture is.
const PROGRESS_PACE: Duration = Duration::from_secs(1);
/// Each picture has this many times the samples of the last, and the first has this many.
const GAIN: u32 = 4;
/// It always goes on to a file's usual samples; and on a GPU past them, up to the most, while a picture takes less than this.
const ENOUGH_SAMPLES: u32 = 16;
const MOST_SAMPLES: u32 = 256;
const QUICK: Duration = Duration::from_secs(2);

/// All that a picture follows from.
#[derive(Clone)]
pub(in crate::app) struct Subject {
    pub shot: Shot,
    pub grown: Grown,
    /// By object.
    pub amounts: Vec<Amounts>,
    pub world: Arc<World>,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        self.shot == other.shot
            && self.grown.is(&other.grown)
            && self.amounts == other.amounts
            && Arc::ptr_eq(&self.world, &other.world)
    }
}

impl Subject {
    fn meshes(&self) -> Vec<u64> {
        self.grown.frosts.iter().map(|frost| frost.mesh().fingerprint()).collect()
    }
}

/// A renderer, and the world that it was last given.
type Studio = Option<(Renderer, Arc<World>)>;

#[derive(Default)]
pub(in crate::app) struct Tracing {
    studio: Arc<Mutex<Studio>>,
    /// With when it was first wanted.
    wanted: Option<(Subject, Instant)>,
    task: Option<Task<Picture>>,
    /// The best so far of what is wanted, and its samples.
    pub picture: Option<Arc<Picture>>,
    pub samples: u32,
    is_finished: bool,
    /// The fingerprints of meshes that could not be traced together, and are not tried again.
    refused: Option<Vec<u64>>,
}

impl Tracing {
    /// Whether what is wanted is being traced, or will be.
    pub fn is_on(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.task.as_ref().map(|task| &task.progress)
    }

    /// How long until it must be followed again.
    pub fn delay(&self) -> Option<Duration> {
        let (_, since) = self.wanted.as_ref().filter(|_| !self.is_finished)?;
        Some(if self.task.is_some() { PROGRESS_PACE } else { SETTLE.saturating_sub(since.elapsed()) })
    }

    pub fn follow(&mut self, subject: Option<Subject>, gpu: &Gpu, wake: &Wake) -> Result<()> {
        let subject =
            subject.filter(|subject| self.refused.as_ref().is_none_or(|refused| *refused != subject.meshes()));
        if subject.as_ref() != self.wanted.as_ref().map(|(wanted, _)| wanted) {
            self.wanted = subject.map(|subject| (subject, Instant::now()));
            (self.task, self.picture, self.samples, self.is_finished) = (None, None, 0, false);
        }
        let Some((subject, _)) = self.wanted.clone() else { return Ok(()) };
        let is_quick = self.task.as_ref().is_some_and(|task| task.started.elapsed() < QUICK);
        if let Some(outcome) = Task::finished(&mut self.task) {
            if outcome.is_err() {
                (self.refused, self.wanted) = (Some(subject.meshes()), None);
            }
            self.picture = Some(outcome?.into());
            self.samples = self.next_samples();
            self.is_finished =
                self.samples >= if is_quick && !gpu.is_software() { MOST_SAMPLES } else { ENOUGH_SAMPLES };
        }
        if self.delay() == Some(Duration::ZERO) {
            let (studio, gpu, samples) = (Arc::clone(&self.studio), gpu.clone(), self.next_samples());
            self.task = Some(Task::start(wake, move |progress| {
                // A job that was cancelled lets go soon.
                trace(&mut studio.lock().unwrap_or_else(PoisonError::into_inner), &gpu, subject, samples, progress)
            }));
        }
        Ok(())
    }

    pub fn next_samples(&self) -> u32 {
        GAIN * self.samples.max(1)
    }

    /// Waits for the job to leave the driver, which must not be unloaded under it.
    pub fn stop(&mut self) {
        self.task = None;
        self.studio.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

fn trace(studio: &mut Studio, gpu: &Gpu, subject: Subject, samples: u32, progress: &Progress) -> Result<Picture> {
    progress.check()?;
    let (mut renderer, held) = match studio.take() {
        Some((renderer, held)) => (renderer, Some(held)),
        None => (Renderer::new(gpu.another_device()?), None),
    };
    let Subject { shot, grown, amounts, world } = subject;
    if !held.is_some_and(|held| Arc::ptr_eq(&held, &world)) {
        renderer.set_world(&world);
    }
    renderer.show_all(&grown.frosts, Style::Ice);
    for (object, (frost, amounts)) in grown.frosts.iter().zip(amounts).enumerate() {
        renderer.set_amounts(object, frost, amounts);
    }
    if let Some(obstacle) = renderer.obstacle_to_tracing() {
        return Err(Error::Unavailable(obstacle));
    }
    let picture = renderer.picture(&shot, PictureOptions { samples: Some(samples), ..PictureOptions::PLAIN }, progress);
    // A device that has failed is dropped.
    if matches!(picture, Ok(_) | Err(Error::Cancelled)) {
        *studio = Some((renderer, world));
    }
    picture
}
