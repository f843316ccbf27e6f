//! What happens in each frame without the user: jobs end and begin, and the playhead moves.

use super::chooser::Chooser;
use super::state::App;
use crate::Error;
use crate::app::document::Event;
use crate::app::jobs::grower::Grower;
use crate::app::jobs::lighting::Lighting;
use crate::app::jobs::task::Task;
use crate::app::jobs::tracing::Tracing;
use crate::render::Renderer;
use crate::scene::look::Style;
use std::time::{Duration, Instant};

/// How often a progress bar moves.
const BAR_PACE: Duration = Duration::from_millis(60);

impl App {
    /// Takes in what the background jobs have finished, and moves the playhead.
    pub fn update(&mut self, renderer: &mut Renderer) {
        self.gpu = Some(renderer.gpu.clone());
        if self.loader.has_changed_on_disk() {
            self.send(Event::Reload);
        }
        match self.loader.poll() {
            Some(Ok(())) => self.send(Event::MeshLoaded),
            Some(Err(error)) => {
                self.report(Err(error));
                self.send(Event::MeshFailed);
            }
            None => {}
        }
        self.deliver_objects(renderer);
        if let Err(error) = self.lighting.deliver(renderer) {
            self.report(Err(error));
        }
        self.take_in_reading();
        if let Some(outcome) = Task::finished(&mut self.export) {
            let has_failed = !matches!(outcome, Ok(_) | Err(Error::Cancelled));
            self.report(outcome);
            self.send(Event::ExportEnded { has_failed });
        }
        let masks: Vec<_> = self.document.scene.masks().collect();
        for reread in self.masks.follow(&masks, &self.wake) {
            match reread {
                Ok((path, stencil)) => self.document.refresh_mask(&path, &stencil),
                Err(error) => self.report(Err(error)),
            }
        }
        let progress = self.moment().progress;
        match self.grower.deliver(renderer, progress) {
            Ok(Some((scene, grown))) => self.send(Event::Grown(scene.into(), grown)),
            Ok(None) => {}
            Err(error) => self.report(Err(error)),
        }
        let mut preview = std::mem::take(&mut self.preview);
        let frost = self.frost().filter(|_| !self.scene().has_objects());
        if let Err(error) = preview.follow(frost, || self.pipeline(), renderer, &self.wake) {
            self.report(Err(error));
        }
        self.preview = preview;
        // A stroke is made on one pose, and a handle is dragged on one frame.
        let is_posed = self.arranged.iter().flat_map(|arranged| arranged.instances.iter()).any(|it| it.pose.is_some());
        let is_drawn_on = (is_posed && self.tools.has_pointer()) || self.handles.is_held();
        let is_held =
            !self.shows_frost() || is_drawn_on || self.grower.is_behind(progress) || self.lighting.progress().is_some();
        self.timeline.advance(Instant::now(), self.document.scene.output.duration, is_held);
    }

    /// The GPU must have the scene's objects before any shot of them is drawn.
    pub fn deliver_objects(&mut self, renderer: &mut Renderer) {
        let meshes = self.loader.meshes.clone();
        self.grower.follow_objects(&self.document.scene, &meshes, renderer, |mesh| self.loader.take_data(mesh));
        self.grower.follow_amounts(&self.moment(), renderer);
    }

    /// Brings up to date what the panels read.
    pub fn update_panels(&mut self) {
        self.step_chooser(Chooser::poll);
        if self.document.is_asking() {
            self.export_dialog.tab = None;
            self.panels.shows_gallery = false;
        }
        self.export_dialog.verdict = self.export_dialog.tab.map(|tab| self.check_export(tab));
        self.panels.notice.take_if(|notice| notice.time_left() == Some(Duration::ZERO));
        self.demos.list_controls();
        self.tools.hovered = None;
    }

    /// Regrows if the panels changed a growth setting. Returns how long the next frame can wait, if anything is moving.
    pub fn follow_edits(&mut self) -> Option<Duration> {
        if !self.document.scene.holds_camera() {
            self.free_view = None;
        }
        self.lighting.want(&self.moment().look, &self.wake);
        // Demos draw the frost as lines.
        let style = if self.demos.is_open { Style::Lines } else { self.document.scene.look.style };
        let mut is_waiting = false;
        // Frost rides on an object until its handle is let go.
        if !self.meshes().is_empty() && !self.demos.needs_no_frost() && !self.handles.is_held() {
            let Self { document, loader, grower, wake, .. } = self;
            is_waiting = grower.want(&document.scene, &loader.meshes, document.cache(), style, wake);
        }
        if self.timeline.playing && self.shows_frost() {
            Some(Duration::ZERO)
        } else {
            (is_waiting || self.busy().is_some()).then_some(BAR_PACE).or(self.tracing.delay())
        }
    }

    fn shows_frost(&self) -> bool {
        !self.meshes().is_empty() && !self.demos.is_open
    }

    pub fn after_device_loss(&mut self, cause: &Error) {
        self.report(Ok(format!("Restarted the graphics: {cause}")));

        self.lighting = Lighting::default();
        self.grower = Grower::default();
        self.tracing = Tracing::default();
    }

    /// Quitting waits for an export, so there is one here only if the window has failed. It is left to finish.
    pub fn close(&mut self) {
        self.tracing.stop();
        if let Some(task) = self.export.take() {
            task.wait();
        }
    }
}
