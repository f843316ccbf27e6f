//! The document, the background jobs and what is on show, in one place.

use super::chooser::Chooser;
use super::demos::Demos;
use super::export_dialog::ExportDialog;
use super::notice::Notice;
use super::panels::Panels;
use super::timeline::Timeline;
use super::tools::Tools;
use crate::app::document::Document;
use crate::app::jobs::grower::Grower;
use crate::app::jobs::lighting::Lighting;
use crate::app::jobs::loader::Loader;
use crate::app::jobs::masks::MaskWatch;
use crate::app::jobs::preview::BakePreview;
use crate::app::jobs::task::{Task, Wake};
use crate::app::jobs::tracing::Tracing;
use crate::lab::demos::Inputs;
use crate::mesh::{Pose, Source};
use crate::pipeline::Pipeline;
use crate::render::Gpu;
use crate::scene::Scene;
use crate::scene::camera::View;
use crate::{Frost, Mesh, Progress, Result};
use std::sync::Arc;
use winit::window::Window;

pub(in crate::app) struct App {
    pub document: Document,
    pub loader: Loader,
    pub grower: Grower,
    pub(super) lighting: Lighting,
    pub preview: BakePreview,
    pub tracing: Tracing,
    /// Gives the message to show when it is done.
    pub(super) export: Option<Task<String>>,
    pub(super) masks: MaskWatch,
    pub timeline: Timeline,
    /// Of the model at the playhead. None at rest.
    pub pose: Option<Arc<Pose>>,
    /// Where the user is looking from, while that is not the shot's camera.
    pub free_view: Option<View>,
    pub tools: Tools,
    pub demos: Demos,
    pub panels: Panels,
    pub export_dialog: ExportDialog,
    pub chooser: Option<Chooser>,
    pub has_quit: bool,
    pub gpu: Option<Gpu>,
    /// It owns the system's dialogs.
    pub window: Option<Arc<Window>>,
    /// winit is told of no dropped files on Wayland.
    pub ignores_drops: bool,
    pub(super) wake: Wake,
}

impl App {
    pub(super) fn with_document(document: Document, wake: Wake) -> Self {
        Self {
            timeline: Timeline::new(document.playhead),
            document,
            loader: Loader::default(),
            grower: Grower::default(),
            lighting: Lighting::default(),
            preview: BakePreview::default(),
            tracing: Tracing::default(),
            export: None,
            masks: MaskWatch::default(),
            pose: None,
            free_view: None,
            tools: Tools::default(),
            demos: Demos::default(),
            panels: Panels::default(),
            export_dialog: ExportDialog::default(),
            chooser: None,
            has_quit: false,
            gpu: None,
            window: None,
            ignores_drops: false,
            wake,
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    pub fn mesh(&self) -> Option<&Mesh> {
        self.loader.mesh.as_ref()
    }

    /// The scene's frost, if it has finished growing.
    pub fn frost(&self) -> Option<&Arc<Frost>> {
        self.grower.frost(&self.document.scene.growth)
    }

    /// A copy of the work as it stands, for a job to make files from.
    pub(super) fn pipeline(&self) -> Option<Pipeline> {
        Some(Pipeline::new(self.scene().clone(), self.mesh()?.clone(), self.document.cache().clone()))
    }

    /// What a demo works on.
    pub(super) fn demo_inputs(&self) -> Option<Inputs<'_>> {
        let scene = self.scene();
        Some(Inputs { mesh: self.mesh()?, path: scene.source.path(), frost: self.frost(), up: scene.view.up })
    }

    /// The job that the user is waiting for.
    pub fn busy(&self) -> Option<&Progress> {
        let export = self.export.as_ref().map(|task| &task.progress);
        self.loader
            .progress()
            .or(export)
            .or(self.grower.progress())
            .or(self.preview.progress())
            .or(self.lighting.progress())
    }

    pub fn report(&mut self, outcome: Result<String>) {
        self.panels.notice = Some(Notice::from(outcome).after(self.panels.notice.take()));
    }

    pub fn title(&self) -> String {
        if self.loader.mesh.is_none() {
            return "Frostwork".into();
        }
        let name = match self.document.path() {
            Some(path) => Source::File(path.into()).title(),
            None => self.document.scene.source.title(),
        };
        format!("{name}{} - Frostwork", if self.document.is_unsaved() { "*" } else { "" })
    }

    /// The view whose up axis and projection are in use: the demo's, or the scene's.
    pub fn view(&self) -> &View {
        self.demos.running().map_or(&self.document.scene.view, |player| &player.view)
    }

    pub(super) fn view_mut(&mut self) -> &mut View {
        self.demos.running_mut().map_or(&mut self.document.scene.view, |player| &mut player.view)
    }

    /// Whether a dialog has the keyboard.
    pub fn is_asking(&self) -> bool {
        self.document.is_asking()
            || self.chooser.is_some()
            || self.export_dialog.tab.is_some()
            || self.panels.shows_gallery
    }
}
