//! Work that runs off the UI thread.

use crate::{Error, Progress, Result};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Instant;

/// Asks the window for a frame, from any thread.
pub(in crate::app) type Wake = Arc<dyn Fn() + Send + Sync>;

/// A job on a thread of its own. Dropping it cancels the job.
pub(in crate::app) struct Task<T> {
    pub progress: Progress,
    pub started: Instant,
    result: Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(wake: &Wake, job: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let (sender, result) = channel();
        let task = Self { progress: Progress::default(), started: Instant::now(), result };
        let (progress, wake) = (task.progress.clone(), Arc::clone(wake));
        std::thread::spawn(move || {
            if sender.send(job(&progress)).is_ok() {
                wake();
            }
        });
        task
    }

    /// The outcome, once there is one.
    pub fn poll(&self) -> Option<Result<T>> {
        match self.result.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(Error::Unavailable("the job stopped on an internal error".into())))
            }
        }
    }

    /// Takes the outcome out of a slot, and empties the slot, once there is one.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T>> {
        slot.as_ref()?.poll().inspect(|_| *slot = None)
    }

    /// Blocks until the job is over.
    pub fn wait(&self) {
        let _ = self.result.recv();
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
