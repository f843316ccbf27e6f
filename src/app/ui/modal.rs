//! Dialogs that Enter can answer. A key press counts only if it was meant for this dialog, by someone who could see it.

use egui::{Context, Event, Id, Key, Ui};

/// In seconds: how long a dialog is on show before a key can answer it.
const GLANCE: f64 = 0.2;
/// egui measures a dialog in its first pass, and shows it in the second.
const PASSES_TO_APPEAR: u64 = 2;

#[derive(Clone, Copy)]
struct Showing {
    since: f64,
    first_pass: u64,
    last_pass: u64,
    /// The last pass with a click or typing in it. A field takes the focus one pass after its click.
    edited: u64,
}

pub(in crate::app) struct Reply<T> {
    pub inner: T,
    pub is_entered: bool,
    pub is_escaped: bool,
}

/// Whether a key has just gone down, and is not only being held.
pub(in crate::app) fn is_fresh_press(context: &Context, wanted: Key) -> bool {
    let is_it = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    context.input(|input| input.events.iter().any(is_it))
}

/// On a slow machine, the click on a field, the typing and the Enter may all arrive in one frame.
fn is_editing(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Paste(_) | Event::PointerButton { .. })
}

pub(in crate::app) fn show<T>(
    context: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> T,
) -> Reply<T> {
    let id = Id::unique(title);
    let now = context.input(|input| input.time);
    let pass = context.cumulative_pass_nr();
    let earlier = context.data(|data| data.get_temp::<Showing>(id)).filter(|showing| showing.last_pass + 1 >= pass);
    let mut showing = Showing {
        last_pass: pass,
        ..earlier.unwrap_or(Showing { since: now, first_pass: pass, last_pass: pass, edited: 0 })
    };
    if context.input(|input| input.events.iter().any(is_editing)) {
        showing.edited = pass;
    }
    context.data_mut(|data| data.insert_temp(id, showing));
    let was_seen = now - showing.since >= GLANCE && pass - showing.first_pass >= PASSES_TO_APPEAR;
    // Asked before the contents run, since Enter takes the focus from the field that it ends.
    let was_typing = context.text_edit_focused() || pass <= showing.edited + 1;

    let modal = egui::Modal::new(id).show(context, |ui| {
        ui.set_width(width);
        ui.heading(title);
        contents(ui)
    });
    Reply {
        is_entered: was_seen && !was_typing && is_fresh_press(context, Key::Enter),
        is_escaped: was_seen && modal.should_close(),
        inner: modal.inner,
    }
}
