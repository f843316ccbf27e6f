//! One frame of the whole interface, drawn into any texture. It knows nothing of native windows.

use super::pacing::Pacing;
use super::progressive::ProgressiveViewport;
use super::{panels, theme, viewport};
use crate::app::platform::overlay::Overlay;
use crate::app::state::App;
use crate::render::Gpu;
use std::time::Duration;

pub(in crate::app) struct Interface {
    pub context: egui::Context,
    overlay: Overlay,
    progressive: ProgressiveViewport,
    pacing: Pacing,
}

impl Interface {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let context = Overlay::context();
        theme::apply(&context);
        Self {
            context,
            overlay: Overlay::new(&gpu, format),
            progressive: ProgressiveViewport::new(gpu),
            pacing: Pacing::default(),
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.progressive.renderer.gpu
    }

    /// From now on the scene is drawn small, and stretched.
    pub fn save_memory(&mut self) {
        self.progressive.is_short_of_memory = true;
    }

    /// Returns what egui asks of the platform, and how long the next frame can wait.
    pub fn frame(
        &mut self,
        app: &mut App,
        mut input: egui::RawInput,
        target: &wgpu::Texture,
    ) -> (egui::PlatformOutput, Duration) {
        let has_more_input = self.pacing.hold_back(&mut input.events);
        let mut output = self.context.run_ui(input, |ui| {
            let view = (app.document.scene.view.clone(), app.free_view.clone());
            app.update(&mut self.progressive.renderer);
            panels::show(ui, app);
            egui::CentralPanel::no_frame()
                .show(ui, |ui| viewport::show(&mut self.progressive, ui, app, &mut self.overlay));
            // A scroll of the wheel is a drag too: it moves the camera over many frames.
            let has_moved = (&app.document.scene.view, &app.free_view) != (&view.0, &view.1);
            if has_moved || has_more_input {
                ui.ctx().request_repaint();
            }
            let is_mid_edit = has_moved || ui.input(|input| input.pointer.any_down()) || ui.ctx().text_edit_focused();
            if let Some(delay) = app.follow_edits(is_mid_edit) {
                ui.ctx().request_repaint_after(delay);
            }
        });
        if let Some(took) = self.progressive.draw() {
            app.panels.frame_time = took;
        }
        self.overlay.paint(&self.progressive.renderer.gpu, &self.context, &mut output, target, false);

        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        (output.platform_output, delay.unwrap_or(Duration::MAX))
    }
}
