//! The event loop. It sleeps until something happens, and draws a frame only when one is asked for.

use super::desktop;
use super::screen::Screen;
use crate::app::document::{Event, Intent};
use crate::app::jobs::task::Wake;
use crate::app::model::App;
use crate::base::system::System;
use crate::{Error, Result};
use std::sync::Arc;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

const NO_DISPLAY: &str = "Without a display, `frostwork render -o frost.png` \
    draws a picture and `frostwork grow -o frost.ply` writes the curves";

/// Opens the window on the app that `start` makes, and returns when it is closed.
pub(in crate::app) fn run(start: impl FnOnce(Wake) -> App) -> Result<()> {
    let events = open_display()?;
    let proxy = events.create_proxy();
    let app = start(Arc::new(move || proxy.send_event(()).unwrap_or(())));
    let mut shell = Shell { app, screen: None, due: None, outcome: Ok(()) };
    events.run_app(&mut shell).map_err(|cause| Error::Unavailable(format!("the window failed: {cause}")))?;
    shell.outcome
}

fn open_display() -> Result<EventLoop<()>> {
    // winit panics if the keyboard library is missing.
    if let Some(Ok(events)) = desktop::survive(desktop::event_loop) {
        return Ok(events);
    }
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    Err(Error::Unavailable(match System::here().display_advice() {
        None => format!("no window can be opened here. {NO_DISPLAY}"),
        Some(_) if !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") => {
            format!("there is no display. Run it on a desktop, or under `xvfb-run`. {NO_DISPLAY}")
        }
        Some(install) => format!(
            "the display cannot be reached, or its libraries are missing ({install}). Run it on a desktop, or under `xvfb-run`. {NO_DISPLAY}"
        ),
    }))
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
                Ok(screen) => {
                    self.app.window = Some(Arc::clone(&screen.window));
                    self.app.ignores_drops = desktop::is_wayland(events);
                    self.screen = Some(screen);
                }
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
                self.app.apply(Event::Intend(Intent::Quit));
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
        self.app.window = None;
        self.screen = None;
    }
}
