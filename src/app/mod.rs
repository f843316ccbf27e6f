//! The window. It sleeps until something happens, and draws a frame only when one is asked for.

mod document;
mod platform;
mod state;
#[cfg(test)]
mod tests;
pub(crate) mod ui;
mod work;

use crate::lab::demos::Part;
use crate::scene::Document;
use crate::scene::project::Project;
use crate::{Error, Result};
use document::recovery::Recovery;
use document::{Opening, Prompt};
use platform::screen::Screen;
use state::App;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

const NO_DISPLAY: &str = "Run it on a desktop, or under `xvfb-run`. Without a display, `frostwork render -o frost.png` \
    draws a picture and `frostwork grow -o frost.ply` writes the curves";
const NO_LIBRARIES: &str = "On Debian and Ubuntu: `sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1`";

/// Opens the window, and returns when it is closed. With a playhead, it opens paused there.
/// `file` is the one that was named, if any.
pub(crate) fn run(
    project: Project,
    playhead: Option<f32>,
    file: Option<PathBuf>,
    demo: Option<&'static Part>,
) -> Result<()> {
    let events = open_display()?;
    let proxy = events.create_proxy();
    let wake = Arc::new(move || proxy.send_event(()).unwrap_or(()));
    let mut app = App::new(playhead, document::recent::Recent::load(), wake);
    let (path, other) = match file.map(|path| (Document::of(&path), path)) {
        Some((Document::Project, path)) => (Some(path), None),
        Some((Document::Room | Document::Queries, path)) => (None, Some(path)),
        _ => (None, None),
    };
    let (recovery, orphan) = Recovery::usual_folder().map(|folder| Recovery::new(&folder)).unwrap_or_default();
    (app.work.recovery, app.work.prompt) = (recovery, orphan.map(Prompt::Recover));
    app.start(Opening { project, path, is_changed: false, orphan: None });
    demo.into_iter().for_each(|part| app.lab.open(part));
    other.into_iter().for_each(|path| app.read_for_demo(path));
    let mut shell = Shell { app, screen: None, due: None, outcome: Ok(()) };
    events.run_app(&mut shell).map_err(|cause| Error::Unavailable(format!("the window failed: {cause}")))?;
    shell.outcome
}

fn open_display() -> Result<EventLoop<()>> {
    // winit panics if the keyboard library is missing.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let opened = std::panic::catch_unwind(EventLoop::new);
    std::panic::set_hook(hook);
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    match opened {
        Ok(Ok(events)) => Ok(events),
        _ if !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") => {
            Err(Error::Unavailable(format!("there is no display. {NO_DISPLAY}")))
        }
        _ => Err(Error::Unavailable(format!(
            "the display cannot be reached, or its libraries are missing. {NO_LIBRARIES}. {NO_DISPLAY}"
        ))),
    }
}

struct Shell {
    app: App,
    screen: Option<Screen>,
    /// When the next frame is wanted, if nothing happens before.
    due: Option<Instant>,
    outcome: Result<()>,
}

impl Shell {
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        events.exit();
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            match Screen::open(events) {
                Ok(screen) => self.screen = Some(screen),
                Err(error) => self.fail(events, error),
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.due = Some(Instant::now());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            // egui answers this event by asking for a repaint, which would never end, so it is not told.
            WindowEvent::RedrawRequested => match screen.frame(&mut self.app) {
                Ok(delay) => self.due = Instant::now().checked_add(delay),
                Err(error) => self.fail(events, error),
            },
            WindowEvent::CloseRequested => {
                self.app.quit();
                screen.window.request_redraw();
            }
            event => screen.tell(&event),
        }
        if self.app.has_quit {
            events.exit();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if let Some(screen) = &self.screen
            && self.due.take_if(|due| *due <= Instant::now()).is_some()
        {
            screen.window.request_redraw();
        }
        events.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.close();
        // The surface must go before the connection to the display does.
        self.screen = None;
    }
}
