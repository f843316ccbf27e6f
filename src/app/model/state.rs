//! The document, the background jobs and what is on show, in one place.

use super::chooser::Chooser;
use super::demos::Demos;
use super::export_dialog::ExportDialog;
use super::grip::Handles;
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
use crate::mesh::Source;
use crate::pipeline::Pipeline;
use crate::render::Gpu;
use crate::scene::camera::View;
use crate::scene::{Arrangement, Owner, Scene};
use crate::{Frost, Mesh, Progress, Result, Settings};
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
    /// Of the last frame, whose poses the next may use again.
    pub(super) arranged: Option<Arrangement>,
    /// The object or the lamp that the panels and the handles are about.
    pub selected: Owner,
    pub(super) handles: Handles,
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

/// What a demo works on: the one model, or the first object.
pub(super) fn demo_inputs<'a>(scene: &'a Scene, meshes: &'a [Mesh], grower: &'a Grower) -> Option<Inputs<'a>> {
    let frost = grower.grown(scene).and_then(|grown| grown.frosts.first());
    let up = scene.objects.first().map_or(scene.view.up, |object| object.traits.up);
    Some(Inputs { mesh: meshes.first()?, path: scene.source_of(0).path(), frost, up })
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
            arranged: None,
            selected: Owner::Scene,
            handles: Handles::default(),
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

    /// By object. It is empty until they have loaded.
    pub fn meshes(&self) -> &[Mesh] {
        &self.loader.meshes
    }

    /// Whose frost the panels and the tools change: the selected object's, or else the scene's.
    pub fn edited(&self) -> Owner {
        if matches!(self.selected, Owner::Object(_)) { self.selected } else { Owner::Scene }
    }

    pub fn growth(&self) -> &Settings {
        self.scene().growth_of(self.edited())
    }

    pub(super) fn growth_mut(&mut self) -> &mut Settings {
        let owner = self.edited();
        self.document.scene.growth_of_mut(owner)
    }

    /// The number of the selected object, or 0 for the one model.
    pub fn object(&self) -> Option<usize> {
        match self.selected {
            Owner::Object(number) => Some(number),
            _ => (!self.scene().has_objects()).then_some(0),
        }
    }

    /// Of that object.
    pub fn mesh(&self) -> Option<&Mesh> {
        self.meshes().get(self.object()?)
    }

    /// Of that object, if the scene's frost has finished growing.
    pub fn frost(&self) -> Option<&Arc<Frost>> {
        self.grower.grown(self.scene())?.frosts.get(self.object()?)
    }

    /// Brings up to date what follows from the scene, which has just changed.
    pub(super) fn follow_scene(&mut self) {
        let scene = &mut self.document.scene;
        scene.settle();
        self.loader.meshes = self.loader.meshes_of(&scene.sources()).unwrap_or_default();
        if !scene.owners().any(|owner| owner == self.selected) {
            self.selected = Owner::Scene;
            self.tools.select(None);
        }
    }

    /// A copy of the work as it stands, for a job to make files from.
    pub(super) fn pipeline(&self) -> Option<Pipeline> {
        let meshes = Some(self.meshes().to_vec()).filter(|meshes| !meshes.is_empty())?;
        Some(Pipeline::new(self.scene().clone(), meshes, self.document.cache().clone()))
    }

    pub(super) fn demo_inputs(&self) -> Option<Inputs<'_>> {
        demo_inputs(self.scene(), self.meshes(), &self.grower)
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
        if self.meshes().is_empty() {
            return "Frostwork".into();
        }
        let name = match self.document.path() {
            Some(path) => Source::File(path.into()).title(),
            None => self.scene().source_of(0).title(),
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
