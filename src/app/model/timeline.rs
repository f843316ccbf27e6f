//! The playhead. It moves by the clock, so a slow machine shows fewer frames and not a slower growth.

use std::time::Instant;

pub(in crate::app) struct Timeline {
    /// From 0 to 1.
    pub playhead: f32,
    pub playing: bool,
    pub looping: bool,
    /// The time of the last frame played.
    last: Option<Instant>,
}

impl Timeline {
    /// Paused at the playhead if there is one, or else playing from the start.
    pub fn new(playhead: Option<f32>) -> Self {
        Self { playhead: playhead.unwrap_or(0.0), playing: playhead.is_none(), looping: false, last: None }
    }

    /// `None` while it plays, and once it has come to the end.
    pub fn paused_at(&self) -> Option<f32> {
        Some(self.playhead).filter(|&playhead| !self.playing && playhead < 1.0)
    }

    /// Moves on to `now`, unless `held` back.
    pub fn advance(&mut self, now: Instant, duration: f32, held: bool) {
        let moving = self.playing && !held;
        if let Some(last) = std::mem::replace(&mut self.last, moving.then_some(now)).filter(|_| moving) {
            self.playhead += (now - last).as_secs_f32() / duration;
        }
        if self.playing && self.playhead >= 1.0 {
            self.playing = self.looping;
            self.playhead = if self.looping { self.playhead.fract() } else { 1.0 };
        }
    }

    pub fn toggle(&mut self) {
        if !self.playing && self.playhead >= 1.0 { self.restart() } else { self.playing = !self.playing }
    }

    /// Plays on, or from the start if it has ended.
    pub fn resume(&mut self) {
        if !self.playing {
            self.toggle();
        }
    }

    pub fn restart(&mut self) {
        (self.playhead, self.playing, self.last) = (0.0, true, None);
    }

    /// Pauses at a moment.
    pub fn seek(&mut self, playhead: f32) {
        (self.playhead, self.playing) = (playhead.clamp(0.0, 1.0), false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn plays_by_the_clock_at_any_frame_rate_and_stops_at_the_end() {
        for frames in [1, 7, 240] {
            let (mut timeline, start) = (Timeline::new(None), Instant::now());
            (0..=frames)
                .for_each(|frame| timeline.advance(start + Duration::from_secs(3) * frame / frames, 12.0, false));
            assert!((timeline.playhead - 0.25).abs() < 1e-4);
            timeline.advance(start + Duration::from_secs(60), 12.0, false);
            assert_eq!((timeline.playhead, timeline.playing), (1.0, false));
        }
    }
}
