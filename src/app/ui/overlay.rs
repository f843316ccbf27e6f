//! Paints egui's shapes and text: the panels of the window, and labels on pictures.

use crate::render::{Attachments, Gpu};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub(super) struct Overlay(egui_wgpu::Renderer);

impl Overlay {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self(egui_wgpu::Renderer::new(
            &gpu.device,
            format,
            egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
        ))
    }

    /// A context that finds system fonts for the scripts that its own lack, such as Korean, Chinese and Japanese.
    pub fn context() -> egui::Context {
        let context = egui::Context::default();
        context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
        context
    }

    /// Lets egui show a texture, under the id that it had before if there is one.
    pub fn share(&mut self, gpu: &Gpu, view: &wgpu::TextureView, id: Option<egui::TextureId>) -> egui::TextureId {
        let filter = wgpu::FilterMode::Linear;
        let Some(id) = id else { return self.0.register_native_texture(&gpu.device, view, filter) };
        self.0.update_egui_texture_from_wgpu_texture(&gpu.device, view, filter, id);
        id
    }

    /// Paints the shapes of `output`, over what the target holds if `keep` is set.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        context: &egui::Context,
        output: &mut egui::FullOutput,
        target: &wgpu::Texture,
        keep: bool,
    ) {
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.0.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let meshes = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        // The target's own size, not the window's: after a change of scale the two differ for a frame.
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.width(), target.height()],
            pixels_per_point: output.pixels_per_point,
        };
        let mut encoder = gpu.encoder("interface");
        // egui panics if the device is lost at this moment. The loss is on record, and the caller replaces both.
        let upload =
            AssertUnwindSafe(|| self.0.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &meshes, &screen));
        let freed = std::mem::take(&mut output.textures_delta.free);
        let Ok(uploads) = catch_unwind(upload) else { return };
        let view = target.create_view(&wgpu::TextureViewDescriptor { label: Some("window"), ..Default::default() });
        let pass = Attachments { keep_colour: keep, ..Attachments::of("interface", &view) }.begin(&mut encoder);
        self.0.render(&mut pass.forget_lifetime(), &meshes, &screen);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        freed.iter().for_each(|id| self.0.free_texture(id));
    }
}
