//! The work that runs off the window's thread. None of it knows of egui.

pub(super) mod export;
pub(super) mod grower;
pub(super) mod lighting;
pub(super) mod loader;
pub(super) mod masks;
pub(super) mod preview;
pub(super) mod reading;
pub(super) mod system_dialog;
pub(super) mod task;
pub(super) mod tracing;
mod watch;
