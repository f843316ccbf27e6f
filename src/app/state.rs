//! What the window is showing, and the background jobs that change it.

use super::document::recent::Recent;
use super::document::{Intent, Opening, Work};
use super::platform::dialog::{Answer, Dialog, Question};
use super::platform::watch::{QUIET, Watch};
use super::ui::lab::Lab;
use super::ui::timeline::Timeline;
use super::ui::tools::Tools;
use super::work::grower::Grower;
use super::work::outputs::Outputs;
use super::work::task::{Task, Wake};
use crate::base::files;
use crate::lab::placement::Room;
use crate::lab::query::{self, Case};
use crate::render::{Gpu, ModelData, Renderer};
use crate::scene::camera::View;
use crate::scene::{Document, Scene, Source};
use crate::{Error, Mesh, Progress, Result};
use glam::Vec2;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How often a progress bar moves.
const BAR_PACE: Duration = Duration::from_millis(60);

struct Loaded {
    source: Source,
    mesh: Mesh,
    model: ModelData,
    /// The same file again, so the view and the playhead stay.
    is_reload: bool,
    /// The project that it is the mesh of.
    opening: Option<Opening>,
}

/// A file for a demo.
enum Reading {
    Cases(Vec<Case>),
    Room(Room),
}

/// A message over the picture. An error stays until it is dismissed.
pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

/// What to do with the file that the user picks.
type Sequel = fn(&mut App, PathBuf);

pub(super) struct App {
    pub scene: Scene,
    pub mesh: Option<Mesh>,
    pub grower: Grower,
    pub timeline: Timeline,
    pub lab: Lab,
    pub work: Work,
    pub tools: Tools,
    pub outputs: Outputs,
    /// Where to save the next frame of a demo.
    pub wants_capture: Option<PathBuf>,
    pub recent: Recent,
    pub notice: Option<Notice>,
    pub shows_help: bool,
    pub shows_panels: bool,
    pub has_quit: bool,
    pub frame_time: Duration,
    /// In pixels.
    pub viewport_size: Vec2,
    pub gpu: Option<Gpu>,
    loading: Option<Task<Loaded>>,
    reading: Option<Task<Reading>>,
    dialog: Option<(Dialog, Sequel)>,
    watch: Option<Watch>,
    pub wake: Wake,
}

impl App {
    pub fn new(playhead: Option<f32>, recent: Recent, wake: Wake) -> Self {
        Self {
            scene: Scene::default(),
            work: Work::default(),
            tools: Tools::default(),
            outputs: Outputs::default(),
            wants_capture: None,
            mesh: None,
            grower: Grower::default(),
            timeline: Timeline::new(playhead),
            lab: Lab::default(),
            recent,
            notice: None,
            shows_help: false,
            shows_panels: true,
            has_quit: false,
            frame_time: Duration::ZERO,
            viewport_size: Vec2::ONE,
            gpu: None,
            loading: None,
            reading: None,
            dialog: None,
            watch: None,
            wake,
        }
    }

    /// Opens what the command line asked for. If its mesh fails to load, its settings still hold.
    pub fn start(&mut self, opening: Opening) {
        self.scene = Scene { source: Source::default(), ..opening.project.scene.clone() };
        if opening.path.is_some() { self.open_project(Ok(opening)) } else { self.load_project(opening) }
    }

    pub fn title(&self) -> String {
        let name = self
            .work
            .path
            .as_ref()
            .map_or_else(|| self.scene.source.title(), |path| Source::File(path.clone()).title());
        if self.mesh.is_some() {
            format!("{name}{} - Frostwork", if self.is_unsaved() { "*" } else { "" })
        } else {
            "Frostwork".into()
        }
    }

    /// Starts loading. What is on show stays until that succeeds.
    pub fn load(&mut self, source: Source, is_reload: bool) {
        self.start_loading(source, is_reload, None);
    }

    pub fn load_project(&mut self, opening: Opening) {
        self.start_loading(opening.project.scene.source.clone(), self.mesh.is_none(), Some(opening));
    }

    fn start_loading(&mut self, source: Source, is_reload: bool, opening: Option<Opening>) {
        self.loading = Some(Task::start(&self.wake, move |progress| {
            let mesh = source.load(progress)?;
            progress.begin("Shading")?;
            Ok(Loaded { model: ModelData::new(&mesh), source, mesh, is_reload, opening })
        }));
    }

    /// Opens a file of any kind.
    pub fn open(&mut self, path: PathBuf) {
        self.intend(Intent::Open(Source::File(path)));
    }

    pub fn read_for_demo(&mut self, path: PathBuf) {
        self.recent.add(&path);
        self.reading = Some(Task::start(&self.wake, move |progress| {
            progress.begin("Reading")?;
            if Document::of(&path) == Document::Room {
                Room::load(&path).map(Reading::Room)
            } else {
                query::load(&path).map(Reading::Cases)
            }
        }));
    }

    /// Takes in what the background jobs have finished, and moves the playhead. Runs before the panels.
    pub fn update(&mut self, context: &egui::Context, renderer: &mut Renderer) {
        self.gpu = Some(renderer.gpu.clone());
        if let Some(dropped) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.open(dropped);
        }
        match Task::finished(&mut self.loading) {
            Some(Ok(loaded)) => self.adopt(loaded, renderer),
            Some(Err(error)) => self.report(Err(error)),
            None => {}
        }
        if self.mesh.is_none() && self.loading.is_none() {
            self.scene.growth.strokes.clear();
            self.work.begin(&self.scene, None);
            self.load(Source::default(), true);
        }
        match Task::finished(&mut self.reading) {
            Some(Ok(Reading::Cases(cases))) => self.open_cases(cases),
            Some(Ok(Reading::Room(room))) => self.lab.play(crate::lab::demos::Player::furnishing(room)),
            Some(Err(error)) => self.report(Err(error)),
            None => {}
        }
        self.update_outputs(renderer);
        match self.watch.as_ref().and_then(Watch::saved) {
            Some(true) if self.loading.is_none() => self.load(self.scene.source.clone(), true),
            Some(_) => context.request_repaint_after(QUIET),
            None => {}
        }
        if let Err(error) = self.grower.deliver(renderer, self.timeline.playhead) {
            self.report(Err(error));
        }
        let held = self.mesh.is_none() || self.lab.is_open || self.grower.is_behind(self.timeline.playhead);
        self.timeline.advance(Instant::now(), self.scene.output.duration, held);
        if let Some((dialog, sequel)) = &mut self.dialog {
            match (dialog.show(context), *sequel) {
                (Answer::Waiting, _) => {}
                (Answer::Cancelled, _) => self.dialog = None,
                (Answer::Chosen(path), sequel) => {
                    self.dialog = None;
                    sequel(self, path);
                }
            }
        }
    }

    /// Regrows if the panels changed a growth setting, and asks for the next frame if anything is moving.
    pub fn follow_edits(&mut self, context: &egui::Context) {
        self.scene.follow_up_axis();
        if self.mesh.is_some() && !context.input(|input| input.pointer.any_down()) {
            self.look_after_work();
        }
        let waiting = self.mesh.as_ref().is_some_and(|mesh| self.grower.want(mesh, &self.scene.growth, &self.wake));
        if self.timeline.playing && self.mesh.is_some() && !self.lab.is_open {
            context.request_repaint();
        } else if waiting || self.busy().is_some() {
            context.request_repaint_after(BAR_PACE);
        }
    }

    fn adopt(&mut self, loaded: Loaded, renderer: &mut Renderer) {
        renderer.set_model(&loaded.model);
        self.watch = None;
        if let Source::File(path) = &loaded.source {
            self.watch = Watch::new(path, &self.wake);
            self.recent.add(path);
            self.notice.take_if(|notice| notice.is_error);
        }
        (self.scene.source, self.mesh, self.grower) = (loaded.source, Some(loaded.mesh), Grower::default());
        if !loaded.is_reload {
            self.timeline.restart();
        }
        match loaded.opening {
            Some(opening) => self.adopt_project(opening),
            None if loaded.is_reload => {}
            None => {
                // Strokes belong to the mesh that they were made on.
                self.scene.growth.strokes.clear();
                self.scene.view.frame();
                self.work.begin(&self.scene, None);
            }
        }
    }

    pub fn after_device_loss(&mut self, cause: &Error) {
        self.report(Ok(format!("Restarted the graphics: {cause}")));
        if let Some(mesh) = self.mesh.clone() {
            let source = self.scene.source.clone();
            self.loading = Some(Task::start(&self.wake, move |_| {
                Ok(Loaded { model: ModelData::new(&mesh), source, mesh, is_reload: true, opening: None })
            }));
        }
    }

    /// The job that the user is waiting for.
    pub fn busy(&self) -> Option<&Progress> {
        let (writing, baking) = (
            self.outputs.writing.as_ref().map(|task| &task.progress),
            self.outputs.baking.as_ref().map(|task| &task.progress),
        );
        self.loading.as_ref().map(|task| &task.progress).or(writing).or(self.grower.progress()).or(baking)
    }

    pub fn report(&mut self, outcome: Result<String>) {
        let is_error = outcome.as_ref().is_err_and(|error| !matches!(error, Error::Cancelled));
        let text = outcome.unwrap_or_else(|error| match error {
            // It starts with a file's name.
            Error::Malformed { .. } => error.to_string(),
            _ => crate::base::text::capitalised(&error.to_string()),
        });
        self.notice = Some(Notice { text, is_error, since: Instant::now() });
    }

    /// The camera that is in use: the demo's, or the frost's.
    pub fn view(&mut self) -> &mut View {
        self.lab.running().map_or(&mut self.scene.view, |player| &mut player.view)
    }

    /// Whether a dialog has the keyboard.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.work.prompt.is_some() || self.outputs.tab.is_some()
    }

    /// Asks for a file. `suffix` makes it a new one, named after the mesh.
    pub fn ask(&mut self, title: &'static str, extensions: &[&'static str], suffix: Option<&str>, sequel: Sequel) {
        let folder = match &self.work.path.clone().map_or_else(|| self.scene.source.clone(), Source::File) {
            Source::File(path) => files::folder_of(path).into(),
            Source::Embedded(_) => std::env::current_dir().unwrap_or_default(),
        };
        let title_of_mesh = self.scene.source.title();
        let new_name = suffix
            .map(|suffix| format!("{}{suffix}", Path::new(&title_of_mesh).file_stem().unwrap_or_default().display()));
        self.dialog = Some((
            Dialog::new(Question { title, extensions: extensions.to_vec(), folder, new_name }, &self.wake),
            sequel,
        ));
    }

    pub fn quit(&mut self) {
        self.intend(Intent::Quit);
    }

    /// Lets a file that is being written finish. The recovery copy goes only if the user chose to quit.
    pub fn close(&mut self) {
        self.outputs.writing.take().inspect(Task::wait);
        if self.has_quit {
            self.work.recovery.close();
        }
    }
}
