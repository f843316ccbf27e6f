//! What the operating system provides: the window, file dialogs and news of changed files.

pub(super) mod dialog;
pub(super) mod screen;
pub(super) mod watch;
