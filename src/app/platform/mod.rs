//! What the operating system provides: the window, file dialogs and news of changed files.

pub(super) mod dialog;
pub(super) mod overlay;
pub(super) mod screen;
pub(super) mod shell;
pub(super) mod watch;
