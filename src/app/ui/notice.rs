//! The message over the picture.

use crate::app::state::App;
use crate::base::text::capitalised;
use crate::{Error, Result};
use egui::{Align2, Color32, Frame, Rect, vec2};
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
}

pub(super) fn show(ui: &egui::Ui, picture: Rect, app: &mut App) {
    app.panels.notice.take_if(|notice| !notice.stays && notice.since.elapsed() >= NOTICE_TIME);
    let Some(notice) = &app.panels.notice else { return };
    let mut frame = Frame::popup(ui.style()).inner_margin(12);
    if notice.is_error {
        frame = frame.fill(Color32::from_rgb(0x4a, 0x1e, 0x24)).stroke((1.0, Color32::from_rgb(0xb0, 0x50, 0x58)));
    } else if !notice.stays {
        ui.ctx().request_repaint_after(NOTICE_TIME.saturating_sub(notice.since.elapsed()));
    }
    let area = egui::Area::new(egui::Id::unique("notice"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(picture.center_top() + vec2(0.0, if app.demos.is_open { 56.0 } else { 16.0 }));
    let dismissed = area.show(ui.ctx(), |ui| {
        let contents = |ui: &mut egui::Ui| {
            ui.set_max_width((picture.width() - 60.0).clamp(100.0, 620.0));
            ui.colored_label(Color32::WHITE, &notice.text);
            notice.stays && (ui.button("Dismiss").clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)))
        };
        frame.show(ui, contents).inner
    });
    app.panels.notice.take_if(|_| dismissed.inner);
}
