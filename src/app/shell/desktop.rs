//! What differs from one desktop to another.

use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Icon, Window, WindowAttributes};

const ICON: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/desktop/frostwork.png"));

pub(super) fn event_loop() -> Result<EventLoop<()>, winit::error::EventLoopError> {
    let mut builder = EventLoop::builder();
    // The default menu's Cmd+Q ends the program at once. Without it, the keys reach our own Quit, which asks about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

/// With the program's name and icon.
pub(super) fn window_attributes() -> WindowAttributes {
    let icon = image::load_from_memory(ICON).ok().map(image::DynamicImage::into_rgba8);
    let icon = icon.and_then(|icon| Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok());
    let attributes = Window::default_attributes().with_title("Frostwork").with_window_icon(icon);
    // Wayland's app id and X11's class, by which a desktop finds `frostwork.desktop`.
    #[cfg(target_os = "linux")]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "frostwork", "frostwork");
    attributes
}

#[cfg(target_os = "linux")]
pub(super) fn is_wayland(events: &ActiveEventLoop) -> bool {
    winit::platform::wayland::ActiveEventLoopExtWayland::is_wayland(events)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn is_wayland(_: &ActiveEventLoop) -> bool {
    false
}

/// Runs a library's code that is known to panic, without the panic's message. `None` if it did.
pub(super) fn survive<T>(risky: impl FnOnce() -> T) -> Option<T> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(risky));
    std::panic::set_hook(hook);
    outcome.ok()
}
