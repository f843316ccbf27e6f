//! One frame of the whole interface, drawn into any texture. It knows nothing of native windows, and it is
//! the one place where what the user does reaches the app.

use super::overlay::Overlay;
use super::pacing::Pacing;
use super::progressive::ProgressiveViewport;
use super::viewport::{self, Viewport};
use super::wash::Wash;
use super::{panels, shortcuts, theme};
use crate::app::document::Event;
use crate::app::model::App;
use crate::render::Gpu;
use std::time::Duration;

pub(in crate::app) struct Interface {
    pub context: egui::Context,
    overlay: Overlay,
    progressive: ProgressiveViewport,
    wash: Wash,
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
            wash: Wash::default(),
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
        let mut output = self.context.clone().run_ui(input, |ui| {
            let view = (app.scene().view.clone(), app.free_view.clone());
            self.run(ui, app);
            // A scroll of the wheel is a drag too: it moves the camera over many frames.
            let has_moved = (&app.scene().view, &app.free_view) != (&view.0, &view.1);
            if has_moved || has_more_input {
                ui.ctx().request_repaint();
            }
            let is_dragging = has_moved || ui.input(|input| input.pointer.any_down());
            if !is_dragging {
                app.apply(if ui.ctx().text_edit_focused() { Event::Typing } else { Event::EditEnded });
            }
            if let Some(delay) = app.follow_edits() {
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

    /// Each part sees what the commands of those before it have done.
    fn run(&mut self, ui: &mut egui::Ui, app: &mut App) {
        app.update(&mut self.progressive.renderer);
        for event in ui.input(|input| input.events.clone()) {
            if let Some(command) = shortcuts::command_for(ui.ctx(), app, event) {
                app.apply(command);
            }
        }
        let while_typing = shortcuts::command_while_typing(ui.ctx(), app);
        if while_typing.is_some() {
            panels::finish_typing_numbers(ui.ctx());
        }
        app.update_panels();
        let mut commands = panels::around_picture(ui, app);
        commands.send_all(while_typing);
        app.apply_all(commands);
        app.deliver_objects(&mut self.progressive.renderer);
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let viewport = Viewport::allocate(ui, app);
            let showing = app.run_viewport(&viewport.gesture());
            if let Some(outcome) = viewport::capture(&self.progressive.renderer, &showing) {
                app.report(outcome);
            }
            let is_flat = showing.is_flat;
            viewport.paint(ui, app, showing, &mut self.progressive, &mut self.wash, &mut self.overlay);
            app.apply_all(panels::over_picture(ui, viewport.whole, app, is_flat));
        });
    }
}
