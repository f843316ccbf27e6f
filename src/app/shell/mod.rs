//! What the operating system provides: the event loop, the native window and its surface.

mod desktop;
mod event_loop;
pub(super) mod screen;

pub(super) use event_loop::run;
