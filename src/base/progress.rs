//! Watching and cancelling a long job from another thread.

use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A handle shared by a job and whoever waits for it. Clones refer to the same job.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: Arc<AtomicBool>,
    fraction: AtomicU32,
    stage: Mutex<&'static str>,
    remarks: Arc<Mutex<Vec<Remark>>>,
}

/// Something that a job has to tell the user, and that does not stop it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    /// What was chosen for them.
    Note(String),
    /// Why the result may not be what they expect.
    Warning(String),
}

impl Progress {
    /// Makes the job return [`Error::Cancelled`] soon.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// How much of the current stage is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction.load(Relaxed))
    }

    /// A word or two on what the job is doing, for display.
    pub fn stage(&self) -> &'static str {
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a part of the job: it is cancelled with the whole, but does not move the bar.
    pub(crate) fn silenced(&self) -> Self {
        let State { cancelled, remarks, .. } = &*self.0;
        Self(Arc::new(State { cancelled: Arc::clone(cancelled), remarks: Arc::clone(remarks), ..State::default() }))
    }

    fn remarks(&self) -> MutexGuard<'_, Vec<Remark>> {
        self.0.remarks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn note(&self, text: impl Into<String>) {
        self.remarks().push(Remark::Note(text.into()));
    }

    pub(crate) fn warn(&self, text: impl Into<String>) {
        self.remarks().push(Remark::Warning(text.into()));
    }

    pub(crate) fn warn_of_all<'a>(&self, warnings: impl IntoIterator<Item = &'a String>) {
        self.remarks().extend(warnings.into_iter().cloned().map(Remark::Warning));
    }

    /// Those since the last time, in order.
    pub(crate) fn take_remarks(&self) -> Vec<Remark> {
        std::mem::take(&mut self.remarks())
    }

    pub(crate) fn begin(&self, stage: &'static str) -> Result<()> {
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
        self.report(0.0)
    }

    pub(crate) fn report(&self, fraction: f32) -> Result<()> {
        self.0.fraction.store(fraction.clamp(0.0, 1.0).to_bits(), Relaxed);
        self.check()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
