//! Printing, and the progress bar. For a program that is listening, all that goes to stderr can be JSON lines.

use crate::{Error, Progress, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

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

/// Runs a job, with a bar on the terminal if it takes a while.
pub(super) fn with_bar<T>(job: impl FnOnce(&Progress) -> Result<T>) -> Result<T> {
    let (progress, (done, waiting)) = (&Progress::default(), channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg:10} {wide_bar} {percent:>3}%")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(1000).with_style(style);
            while waiting.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                if IS_JSON.load(Ordering::Relaxed) {
                    to_stderr(
                        &json!({"type": "progress", "stage": progress.stage(), "fraction": progress.fraction()})
                            .to_string(),
                    );
                    continue;
                }
                bar.set_message(progress.stage());
                bar.set_position((progress.fraction() * 1000.0) as u64);
            }
            bar.finish_and_clear();
        });
        let _done = done;
        job(progress)
    })
}
