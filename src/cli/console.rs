//! Printing, and the progress bar. For a program that is listening, all that goes to stderr can be JSON lines.

use crate::base::progress::Remark;
use crate::{Error, Progress, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const BAR_STEPS: u64 = 1000;
const BAR_PACE: Duration = Duration::from_millis(200);

static IS_JSON: AtomicBool = AtomicBool::new(false);

pub(super) fn log_as_json() {
    IS_JSON.store(true, Ordering::Relaxed);
}

/// Prints a result. A reader that has stopped listening, as `head` does, is no fault.
pub(super) fn print(text: &str) -> Result<()> {
    print_if_heard(text).map(drop)
}

/// Like [`print`], and says whether anyone is still reading.
pub(super) fn print_if_heard(text: &str) -> Result<bool> {
    match writeln!(std::io::stdout(), "{text}") {
        Ok(()) => Ok(true),
        Err(source) if source.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(source) => Err(Error::Write { path: "standard output".into(), source }),
    }
}

fn to_stderr(line: &str) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// `kind` is note, warning or error.
pub(super) fn tell(kind: &str, message: &str) {
    if IS_JSON.load(Ordering::Relaxed) {
        to_stderr(&json!({"type": kind, "message": message}).to_string());
    } else {
        to_stderr(&format!("{kind}: {message}"));
    }
}

pub(super) fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| tell("warning", warning));
}

fn tell_remarks(progress: &Progress) {
    for remark in progress.take_remarks() {
        match remark {
            Remark::Note(text) => tell("note", &text),
            Remark::Warning(text) => tell("warning", &text),
        }
    }
}

/// Runs a job, with a bar on the terminal if it takes a while, and passes on its remarks.
pub(super) fn with_bar<T>(job: impl FnOnce(&Progress) -> Result<T>) -> Result<T> {
    let (progress, (done, waiting)) = (&Progress::default(), channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg:10} {wide_bar} {percent:>3}%")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let target = if IS_JSON.load(Ordering::Relaxed) {
                ProgressDrawTarget::hidden()
            } else {
                ProgressDrawTarget::stderr()
            };
            let bar = ProgressBar::with_draw_target(Some(BAR_STEPS), target).with_style(style);
            while waiting.recv_timeout(BAR_PACE) == Err(RecvTimeoutError::Timeout) {
                bar.suspend(|| tell_remarks(progress));
                let (stage, fraction) = (progress.stage(), progress.fraction());
                if IS_JSON.load(Ordering::Relaxed) {
                    to_stderr(&json!({"type": "progress", "stage": stage, "fraction": fraction}).to_string());
                } else {
                    bar.set_message(stage);
                    bar.set_position((fraction * BAR_STEPS as f32) as u64);
                }
            }
            bar.finish_and_clear();
            tell_remarks(progress);
        });
        let _done = done;
        job(progress)
    })
}
