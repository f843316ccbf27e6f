//! What the operating system provides: the window, file dialogs and news of changed files.

pub(super) mod desktop;
pub(super) mod dialog;
pub(super) mod overlay;
pub(super) mod screen;
pub(super) mod shell;
pub(super) mod watch;

/// Runs a library's code that is known to panic, without the panic's message. `None` if it did.
fn survive<T>(risky: impl FnOnce() -> T) -> Option<T> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(risky));
    std::panic::set_hook(hook);
    outcome.ok()
}
