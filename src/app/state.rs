//! Joins the document, the background jobs and the panels: it carries events to the first, and its effects to the rest.

use super::document::{Document, Effect, Event, Intent, Wanted};
use super::ui::demos::{self, Demos};
use super::ui::files::{self, Purpose};
use super::ui::notice::Notice;
use super::ui::panels::{Panels, Stage};
use super::ui::timeline::Timeline;
use super::ui::tools::Tools;
use super::work::export::{Export, Job};
use super::work::grower::Grower;
use super::work::lighting::Lighting;
use super::work::loader::Loader;
use super::work::masks::MaskWatch;
use super::work::preview::BakePreview;
use super::work::task::{Task, Wake};
use crate::base::files::extension;
use crate::frost::mask::PICTURE_EXTENSIONS;
use crate::mesh::{Pose, Source};
use crate::render::{Gpu, Renderer};
use crate::scene::FileKind;
use crate::scene::camera::View;
use crate::scene::look::Style;
use crate::scene::sky;
use crate::{Error, Frost, Progress, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often a progress bar moves.
const BAR_PACE: Duration = Duration::from_millis(60);

pub(super) struct App {
    pub document: Document,
    pub loader: Loader,
    pub grower: Grower,
    lighting: Lighting,
    pub preview: BakePreview,
    /// Gives the message to show when it is done.
    export: Option<Task<String>>,
    pub timeline: Timeline,
    /// Of the model at the playhead. None at rest.
    pub pose: Option<Arc<Pose>>,
    /// Where the user is looking from, while that is not the shot's camera.
    pub free_view: Option<View>,
    masks: MaskWatch,
    pub tools: Tools,
    pub demos: Demos,
    pub panels: Panels,
    pub has_quit: bool,
    pub gpu: Option<Gpu>,
    pub wake: Wake,
}

impl App {
    pub fn new((document, effects): (Document, Vec<Effect>), playhead: Option<f32>, wake: Wake) -> Self {
        let mut app = Self {
            document,
            loader: Loader::default(),
            grower: Grower::default(),
            lighting: Lighting::default(),
            preview: BakePreview::default(),
            export: None,
            timeline: Timeline::new(playhead),
            pose: None,
            free_view: None,
            masks: MaskWatch::default(),
            tools: Tools::default(),
            demos: Demos::default(),
            panels: Panels::default(),
            has_quit: false,
            gpu: None,
            wake,
        };
        app.obey(effects);
        app
    }

    pub fn send(&mut self, event: Event) {
        let effects = self.document.handle(event);
        self.obey(effects);
    }

    fn obey(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::LoadMesh(source) => self.loader.load(source, &self.wake),
                Effect::CancelLoad => self.loader.cancel(),
                Effect::ShowMesh { is_new_work } => self.show_mesh(is_new_work),
                Effect::ChooseFile(Wanted::NewProject) => files::ask(self, Purpose::SaveProject),
                Effect::ChooseFile(Wanted::LostMesh) => files::ask(self, Purpose::FindMesh),
                Effect::Report(outcome) => self.report(outcome),
                Effect::CancelExport => self.export.iter().for_each(|task| task.progress.cancel()),
                Effect::Quit => self.has_quit = true,
            }
        }
    }

    fn show_mesh(&mut self, is_new_work: bool) {
        // An error from the command line's file outlasts the model that stands in for it.
        if self.loader.mesh.is_some() {
            self.panels.notice.take_if(|notice| notice.is_error);
        }
        self.loader.show_loaded(&self.wake);
        self.grower = Grower::default();
        if is_new_work {
            self.timeline.restart();
            self.free_view = None;
            self.tools.select(None);
            self.panels.export_choices.take_all_frames();
        }
        self.demos.light_room(&mut self.document.scene);
    }

    /// Opens a file of any kind.
    pub fn open(&mut self, path: PathBuf) {
        if FileKind::of(&path).is_for_a_demo() {
            self.document.recent.add(&path);
            self.demos.read(path, &self.wake);
        } else if sky::EXTENSIONS.contains(&extension(&path).as_str()) {
            self.use_picture("environment", &path);
        } else if PICTURE_EXTENSIONS.contains(&extension(&path).as_str())
            && (self.panels.stage == Stage::Direct || extension(&path) == "svg")
        {
            super::ui::panels::masks::use_picture(self, path, None);
        } else if sky::PLATE_EXTENSIONS.contains(&extension(&path).as_str()) {
            self.use_picture("backplate", &path);
        } else {
            self.send(Event::Intend(Intent::Open(Source::File(path))));
        }
    }

    /// Makes a file the value of a setting.
    pub fn use_picture(&mut self, key: &str, path: &Path) {
        if let Err(error) = self.document.scene.set(key, &path.to_string_lossy()) {
            self.report(Err(error));
        }
    }

    pub fn start_export(&mut self, export: Export) {
        let (Some(mesh), Some(gpu)) = (self.loader.mesh.clone(), self.gpu.clone()) else { return };
        if self.export.is_some() {
            return self.report(Err(Error::invalid("another file is still being written; wait for it, or cancel it")));
        }
        let job = Job { export, scene: self.document.scene.clone(), mesh, frost: self.frost().cloned(), gpu };
        self.export = Some(Task::start(&self.wake, move |progress| job.run(progress)));
        self.send(Event::ExportBegan);
    }

    /// Takes in what the background jobs have finished, and moves the playhead. Runs before the panels.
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
        self.loader.deliver(renderer);
        if let Err(error) = self.lighting.deliver(renderer) {
            self.report(Err(error));
        }
        demos::take_in_reading(self);
        if let Some(outcome) = Task::finished(&mut self.export) {
            let has_failed = !matches!(outcome, Ok(_) | Err(Error::Cancelled));
            self.report(outcome);
            self.send(Event::ExportEnded { has_failed });
        }
        for reread in self.masks.follow(&self.document.scene.growth.masks, &self.wake) {
            match reread {
                Ok((path, stencil)) => self.document.refresh_mask(&path, &stencil),
                Err(error) => self.report(Err(error)),
            }
        }
        let progress = self.moment().progress;
        match self.grower.deliver(renderer, progress) {
            Ok(Some(frost)) => self.send(Event::Grown(frost)),
            Ok(None) => {}
            Err(error) => self.report(Err(error)),
        }
        let scene = &self.document.scene;
        if let Err(error) = self.preview.follow(self.grower.frost(&scene.growth), scene, renderer, &self.wake) {
            self.report(Err(error));
        }
        // A stroke is made on one pose.
        let is_drawn_on = self.pose.is_some() && self.tools.has_pointer();
        let is_held =
            !self.shows_frost() || is_drawn_on || self.grower.is_behind(progress) || self.lighting.progress().is_some();
        self.timeline.advance(Instant::now(), self.document.scene.output.duration, is_held);
    }

    /// Regrows if the panels changed a growth setting. Returns how long the next frame can wait, if anything is moving.
    pub fn follow_edits(&mut self, is_mid_edit: bool) -> Option<Duration> {
        self.document.scene.follow_up_axis();
        if !is_mid_edit {
            self.send(Event::EditEnded);
        }
        if !self.document.scene.holds_camera() {
            self.free_view = None;
        }
        self.lighting.want(&self.moment().look, &self.wake);
        // Demos draw the frost as lines.
        let style = if self.demos.is_open { Style::Lines } else { self.document.scene.look.style };
        let mut is_waiting = false;
        if let Some(mesh) = self.loader.mesh.as_ref().filter(|_| !self.demos.needs_no_frost()) {
            is_waiting =
                self.grower.want(mesh, &self.document.scene.growth, self.document.known_step(mesh), style, &self.wake);
        }
        if self.timeline.playing && self.shows_frost() {
            Some(Duration::ZERO)
        } else {
            (is_waiting || self.busy().is_some()).then_some(BAR_PACE)
        }
    }

    fn shows_frost(&self) -> bool {
        self.loader.mesh.is_some() && !self.demos.is_open
    }

    /// The scene's frost, if it has finished growing.
    pub fn frost(&self) -> Option<&Arc<Frost>> {
        self.grower.frost(&self.document.scene.growth)
    }

    pub fn after_device_loss(&mut self, cause: &Error) {
        self.report(Ok(format!("Restarted the graphics: {cause}")));
        self.loader.upload_again();
        self.lighting = Lighting::default();
        self.grower = Grower::default();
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
    pub fn view(&mut self) -> &mut View {
        match self.demos.running() {
            Some(player) => &mut player.view,
            None => &mut self.document.scene.view,
        }
    }

    /// Whether a dialog has the keyboard.
    pub fn is_asking(&self) -> bool {
        self.document.is_asking() || self.panels.is_asking()
    }

    /// Quitting waits for an export, so there is one here only if the window has failed. It is left to finish.
    pub fn close(&mut self) {
        if let Some(task) = self.export.take() {
            task.wait();
        }
    }
}
