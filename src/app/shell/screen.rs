//! The native window and its surface, kept working through resizes, sleep and driver resets.

use crate::app::model::App;
use crate::app::ui::Interface;
use crate::base::system::System;
use crate::render::Gpu;
use crate::{Error, Result};
use glam::UVec2;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// A device that fails again this soon after being replaced will not get better.
const SHORTEST_LIFE: Duration = Duration::from_secs(5);
const RETRY: Duration = Duration::from_millis(50);

pub(in crate::app) struct Screen {
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    surface: Surface,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface has taken `config`.
    configured: bool,
    /// None only after a failure that ends the program.
    interface: Option<Interface>,
    input: egui_winit::State,
    title: String,
    replaced: Option<Instant>,
    is_short_of_memory: bool,
}

/// If the device is lost while a frame is out, wgpu panics as it drops the surface (wgpu issue 9277). Unwinding frees it all the same.
struct Surface(Option<wgpu::Surface<'static>>);

impl Surface {
    /// Makes one, if there is none.
    fn get(&mut self, instance: &wgpu::Instance, window: &Arc<Window>) -> Result<&wgpu::Surface<'static>> {
        let surface = self.0.take().map_or_else(|| instance.create_surface(Arc::clone(window)), Ok);
        Ok(self.0.insert(surface.map_err(unavailable)?))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        let surface = self.0.take();
        super::desktop::survive(|| drop(surface));
    }
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::Unavailable(format!("cannot draw in a window: {cause}. {}", System::here().graphics_advice()))
}

impl Screen {
    pub fn open(events: &ActiveEventLoop) -> Result<Self> {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let room = monitor
            .map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()))
            .filter(|room| room.width > 0.0);
        let fit = |wanted: f64, room: Option<f64>| room.map_or(wanted, |room| wanted.min(room * 0.92));
        let size = LogicalSize::new(fit(1400.0, room.map(|room| room.width)), fit(900.0, room.map(|room| room.height)));
        let attributes =
            super::desktop::window_attributes().with_inner_size(size).with_min_inner_size(LogicalSize::new(560, 360));
        let window = Arc::new(events.create_window(attributes).map_err(unavailable)?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let mut surface = Surface(None);
        let (config, interface, input) = equip(&instance, surface.get(&instance, &window)?, &window)?;
        Ok(Self {
            window,
            instance,
            surface,
            config,
            configured: false,
            interface: Some(interface),
            is_short_of_memory: false,
            input,
            title: String::new(),
            replaced: None,
        })
    }

    pub fn tell(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Runs and draws one frame. Returns how long the next can wait.
    pub fn frame(&mut self, app: &mut App) -> Result<Duration> {
        if let Some(gpu) = self.interface.as_ref().map(Interface::gpu)
            && let Err(error) = gpu.check()
        {
            self.is_short_of_memory |= gpu.has_run_out_of_memory();
            self.replace_device(app, error)?;
        }
        let Some(interface) = &mut self.interface else { return Ok(Duration::MAX) };
        let Some(size) = drawable_size(self.window.inner_size().into(), interface.gpu().largest_texture()) else {
            return Ok(Duration::MAX);
        };
        let surface = self.surface.get(&self.instance, &self.window)?;
        if !self.configured || size != UVec2::new(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            surface.configure(&interface.gpu().device, &self.config);
            self.configured = true;
        }
        let texture = match surface.get_current_texture() {
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => texture,
            Acquired::Occluded => return Ok(10 * RETRY),
            failure => {
                if matches!(failure, Acquired::Lost) {
                    self.surface = Surface(None);
                }
                self.configured &= matches!(failure, Acquired::Timeout);
                return Ok(RETRY);
            }
        };
        let (output, delay) = interface.frame(app, self.input.take_egui_input(&self.window), &texture.texture);
        self.input.handle_platform_output(&self.window, output);
        self.window.pre_present_notify();
        interface.gpu().queue.present(texture);
        if self.title != app.title() {
            self.title = app.title();
            self.window.set_title(&self.title);
        }
        Ok(if interface.gpu().check().is_ok() { delay } else { Duration::ZERO })
    }

    fn replace_device(&mut self, app: &mut App, cause: Error) -> Result<()> {
        if self.replaced.replace(Instant::now()).is_some_and(|last| last.elapsed() < SHORTEST_LIFE) {
            return Err(cause);
        }

        // The old device's memory is wanted for the new.
        self.surface = Surface(None);
        self.interface = None;
        let surface = self.surface.get(&self.instance, &self.window)?;
        let (config, mut interface, input) = equip(&self.instance, surface, &self.window)?;
        if self.is_short_of_memory {
            interface.save_memory();
        }
        (self.config, self.interface, self.input) = (config, Some(interface), input);
        self.configured = false;
        app.after_device_loss(&cause);
        Ok(())
    }
}

/// Everything that lives and dies with a device.
fn equip(
    instance: &wgpu::Instance,
    surface: &wgpu::Surface<'_>,
    window: &Window,
) -> Result<(wgpu::SurfaceConfiguration, Interface, egui_winit::State)> {
    let gpu = Gpu::new(instance, Some(surface))?;
    let mut config = surface
        .get_default_config(&gpu.adapter, 1, 1)
        .ok_or_else(|| unavailable("the adapter cannot reach this display"))?;
    // egui blends in sRGB, so it wants a target that does not encode again.
    let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
    config.format = surface
        .get_capabilities(&gpu.adapter)
        .formats
        .into_iter()
        .find(|format| plain.contains(format))
        .unwrap_or(config.format);
    config.present_mode = wgpu::PresentMode::AutoVsync;
    let (scale, largest) = (window.scale_factor() as f32, gpu.largest_texture() as usize);
    let interface = Interface::new(gpu, config.format);
    let input = egui_winit::State::new(
        interface.context.clone(),
        egui::ViewportId::ROOT,
        window,
        Some(scale),
        None,
        Some(largest),
    );
    Ok((config, interface, input))
}

/// The size to give the surface: none while minimised, and never more than the adapter allows.
pub(in crate::app) fn drawable_size(window: (u32, u32), largest: u32) -> Option<UVec2> {
    Some(UVec2::from(window).min(UVec2::splat(largest))).filter(|size| size.min_element() > 0)
}
