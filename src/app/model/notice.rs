//! The message over the picture.

use crate::base::text::capitalised;
use crate::{Error, Result};
use std::time::{Duration, Instant};

const MOST_LINES: usize = 6;
/// How long a message stays that is not an error or a warning.
const NOTICE_TIME: Duration = Duration::from_secs(4);

pub(in crate::app) struct Notice {
    pub text: String,
    pub is_error: bool,
    /// Whether it stays until it is dismissed, as an error or a warning does.
    stays: bool,
    since: Instant,
}

impl From<Result<String>> for Notice {
    fn from(outcome: Result<String>) -> Self {
        let is_error = !matches!(outcome, Ok(_) | Err(Error::Cancelled));
        let text = match outcome {
            Ok(text) => text,
            // It starts with a file's name.
            Err(error @ Error::Malformed { .. }) => error.to_string(),
            Err(error) => capitalised(&error.to_string()),
        };
        Self { stays: is_error || text.contains("\nNote: "), text, is_error, since: Instant::now() }
    }
}

impl Notice {
    /// What has not been read yet stays on show, under this.
    pub fn after(mut self, earlier: Option<Self>) -> Self {
        let Some(earlier) = earlier.filter(|earlier| earlier.stays) else { return self };
        for line in earlier.text.lines() {
            if !self.text.contains(line) && self.text.lines().count() < MOST_LINES {
                self.text += &format!("\n{line}");
            }
        }
        Self { is_error: self.is_error || earlier.is_error, stays: true, ..self }
    }

    /// Until it goes by itself. `None` if it stays until it is dismissed.
    pub fn time_left(&self) -> Option<Duration> {
        (!self.stays).then(|| NOTICE_TIME.saturating_sub(self.since.elapsed()))
    }
}
