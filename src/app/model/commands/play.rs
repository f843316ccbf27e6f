//! The playhead.

use crate::app::model::state::App;

pub(in crate::app) enum Play {
    Toggle,
    /// Plays on, or from the start if it has ended.
    Resume,
    Restart,
    /// Pauses at a share of the shot, from 0 to 1.
    Seek(f32),
    GoToFrame(u32),
    /// By so many frames.
    Step(i32),
    PreviousKey,
    NextKey,
    Loop(bool),
}

impl App {
    pub(super) fn apply_to_timeline(&mut self, command: Play) {
        match command {
            Play::Toggle => self.timeline.toggle(),
            Play::Resume => self.timeline.resume(),
            Play::Restart => self.timeline.restart(),
            Play::Seek(share) => self.timeline.seek(share),
            Play::GoToFrame(frame) => self.go_to_frame(frame.into()),
            Play::Step(frames) => self.go_to_frame(f64::from(self.frame()) + f64::from(frames)),
            Play::PreviousKey => self.go_to_key(false),
            Play::NextKey => self.go_to_key(true),
            Play::Loop(is_on) => self.timeline.looping = is_on,
        }
    }

    fn go_to_key(&mut self, is_later: bool) {
        let now = self.frame();
        let frames = self.scene().keyed_frames();
        let that_way = frames.filter(|&frame| frame != now && (frame > now) == is_later);
        if let Some(frame) = that_way.min_by_key(|frame| frame.abs_diff(now)) {
            self.go_to_frame(frame.into());
        }
    }
}
