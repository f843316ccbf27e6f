//! Finding a graphics adapter, and noticing when it fails.

use super::formats::{DEPTH, LIGHT};
use crate::base::system::System;
use crate::{Error, Result};
use std::sync::{Arc, OnceLock};

fn unavailable(cause: &str) -> Error {
    Error::Unavailable(format!("{cause}. {}. `frostwork grow` needs no adapter", System::here().graphics_advice()))
}

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// 4, or 1 where the adapter cannot multisample our targets.
    pub samples: u32,
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn headless() -> Result<Self> {
        Self::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| unavailable("no graphics adapter was found"))?;
        let first_choice = adapter.get_info();
        let failure = match Self::start(adapter) {
            Ok(gpu) => return Ok(gpu),
            Err(failure) => failure,
        };
        // One driver may fail where another, or the same card's other backend, works.
        for other in pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())) {
            let can_present = surface.is_none_or(|surface| other.is_surface_supported(surface));
            if can_present
                && other.get_info() != first_choice
                && let Ok(gpu) = Self::start(other)
            {
                return Ok(gpu);
            }
        }
        Err(failure)
    }

    fn start(adapter: wgpu::Adapter) -> Result<Self> {
        if !adapter.get_downlevel_capabilities().flags.contains(
            wgpu::DownlevelFlags::VERTEX_STORAGE
                | wgpu::DownlevelFlags::COMPUTE_SHADERS
                | wgpu::DownlevelFlags::INDIRECT_EXECUTION,
        ) {
            return Err(unavailable(&format!("{} is too old: it has no compute shaders", adapter.get_info().name)));
        }
        Self::on(adapter)
    }

    /// A device of its own on the same adapter, whose work and failures do not touch this one's.
    pub fn another_device(&self) -> Result<Self> {
        Self::on(self.adapter.clone())
    }

    fn on(adapter: wgpu::Adapter) -> Result<Self> {
        // The default limits would refuse a large HiDPI window.
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("Frostwork"),
            required_limits: adapter.limits(),
            // Otherwise memory is taken in blocks of 128 and 256 MiB.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| unavailable(&format!("the graphics adapter would not start ({cause})")))?;

        let failure = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (Arc::clone(&failure), Arc::clone(&failure));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("the device was lost. {message}"))));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        let flags = |format| adapter.get_texture_format_features(format).flags;
        Ok(Self { samples: sample_count(flags(LIGHT), flags(DEPTH)), adapter, device, queue, failure })
    }

    /// An error if the device has been lost, has run out of memory or has refused a command.
    pub fn check(&self) -> Result<()> {
        self.failure
            .get()
            .map_or(Ok(()), |cause| Err(Error::Unavailable(format!("the graphics adapter failed: {}", cause.trim()))))
    }

    pub fn has_run_out_of_memory(&self) -> bool {
        self.failure.get().is_some_and(|cause| cause.to_lowercase().contains("memory"))
    }

    /// Submits what has been recorded, and starts afresh. A driver resets the adapter if one submission takes two seconds.
    pub(super) fn flush(&self, encoder: &mut wgpu::CommandEncoder) {
        let recorded = std::mem::replace(encoder, self.encoder("continued"));
        self.queue.submit([recorded.finish()]);
    }

    /// Waits until all that was submitted is done.
    pub fn wait(&self) -> Result<()> {
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        waited.map(drop).map_err(|cause| Error::Unavailable(format!("the graphics adapter failed: {cause}")))
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn largest_texture(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }
}

pub(super) fn sample_count(colour: wgpu::TextureFormatFeatureFlags, depth: wgpu::TextureFormatFeatureFlags) -> u32 {
    let resolves = colour.contains(wgpu::TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE);
    if resolves && colour.sample_count_supported(4) && depth.sample_count_supported(4) { 4 } else { 1 }
}
