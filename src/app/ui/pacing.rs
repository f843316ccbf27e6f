//! Spreads a slow frame's input over several frames.
//!
//! egui takes a frame's events as if they came at once. So a press, a drag and a release in one frame move no slider, and
//! digits typed after a click on a number reach the shortcuts, since the field has yet to open.

use egui::{Event, Pos2};

/// In points. A pointer that has moved less since its press may still be clicking.
const SHAKE: f32 = 6.0;

#[derive(Default)]
pub(super) struct Pacing {
    waiting: Vec<Event>,
    /// Whether the last frame had a button. A field that it clicked opens in this one.
    follows_button: bool,
}

impl Pacing {
    /// Leaves in `events` those that this frame can take. Returns whether any are kept for the next.
    pub fn hold_back(&mut self, events: &mut Vec<Event>) -> bool {
        events.splice(0..0, self.waiting.drain(..));
        self.waiting = events.split_off(takeable(events, self.follows_button));
        self.follows_button = events.iter().any(|event| matches!(event, Event::PointerButton { .. }));
        !self.waiting.is_empty()
    }
}

fn takeable(events: &[Event], follows_button: bool) -> usize {
    let mut button_at: Option<Pos2> = None;
    let mut moved_from: Option<Pos2> = None;
    for (index, event) in events.iter().enumerate() {
        let is_far = |from: Option<Pos2>, to: Pos2| from.is_some_and(|from| from.distance(to) > SHAKE);
        match *event {
            Event::Key { .. } | Event::Text(_) if follows_button || button_at.is_some() => return index,
            Event::PointerMoved(to) if is_far(button_at, to) => return index,
            Event::PointerMoved(to) => moved_from = moved_from.or(Some(to)),
            Event::PointerButton { pressed: false, .. } if moved_from.is_some() && button_at.is_none() => return index,
            Event::PointerButton { pos, .. } => button_at = Some(pos),
            _ => {}
        }
    }
    events.len()
}
