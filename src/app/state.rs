//! What the window is showing, and the background jobs that change it.

use super::dialog::{Answer, Dialog, Question};
use super::grower::Grower;
use super::lab::Lab;
use super::recent::Recent;
use super::task::{Task, Wake};
use super::timeline::Timeline;
use super::watch::{QUIET, Watch};
use crate::camera::View;
use crate::placement::Room;
use crate::query::{self, Case};
use crate::render::{Gpu, ModelData, PictureOptions, Renderer, Shot};
use crate::scene::{Document, Scene, Source};
use crate::{Error, Frost, Mesh, Progress, Result, export, files};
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
    /// Gives the message to show when it is done.
    writing: Option<Task<String>>,
    dialog: Option<(Dialog, Sequel)>,
    watch: Option<Watch>,
    wake: Wake,
}

impl App {
    pub fn new(mut scene: Scene, playhead: Option<f32>, recent: Recent, wake: Wake) -> Self {
        let source = std::mem::take(&mut scene.source);
        let mut app = Self {
            scene,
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
            writing: None,
            dialog: None,
            watch: None,
            wake,
        };
        app.load(source, true);
        app
    }

    pub fn title(&self) -> String {
        if self.mesh.is_some() { format!("{} - Frostwork", self.scene.source.title()) } else { "Frostwork".into() }
    }

    /// Starts loading. What is on show stays until that succeeds.
    pub fn load(&mut self, source: Source, is_reload: bool) {
        self.loading = Some(Task::start(&self.wake, move |progress| {
            let mesh = source.load(progress)?;
            progress.begin("Shading")?;
            Ok(Loaded { model: ModelData::new(&mesh), source, mesh, is_reload })
        }));
    }

    pub fn open(&mut self, path: PathBuf) {
        match Document::of(&path) {
            Document::Mesh => self.load(Source::File(path), false),
            kind => {
                self.recent.add(&path);
                self.reading = Some(Task::start(&self.wake, move |progress| {
                    progress.begin("Reading")?;
                    if kind == Document::Room {
                        Room::load(&path).map(Reading::Room)
                    } else {
                        query::load(&path).map(Reading::Cases)
                    }
                }));
            }
        }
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
            Some(Err(error)) => {
                self.report(Err(error));
                if self.mesh.is_none() {
                    self.load(Source::default(), true);
                }
            }
            None => {}
        }
        match Task::finished(&mut self.reading) {
            Some(Ok(Reading::Cases(cases))) => self.open_cases(cases),
            Some(Ok(Reading::Room(room))) => self.lab.play(crate::demos::Player::furnishing(room)),
            Some(Err(error)) => self.report(Err(error)),
            None => {}
        }
        if let Some(outcome) = Task::finished(&mut self.writing) {
            self.report(outcome);
        }
        match self.watch.as_ref().and_then(Watch::saved) {
            Some(true) if self.loading.is_none() => self.load(self.scene.source.clone(), true),
            Some(_) => context.request_repaint_after(QUIET),
            None => {}
        }
        if let Err(error) = self.grower.deliver(renderer, self.timeline.playhead) {
            self.report(Err(error));
        }
        let held = self.mesh.is_none() || self.lab.is_open || self.grower.is_behind(self.timeline.playhead);
        self.timeline.advance(Instant::now(), self.scene.playback.duration, held);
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
        if !loaded.is_reload {
            self.scene.view.frame();
            self.timeline.restart();
        }
        (self.scene.source, self.mesh, self.grower) = (loaded.source, Some(loaded.mesh), Grower::default());
    }

    pub fn after_device_loss(&mut self, cause: &Error) {
        self.report(Ok(format!("Restarted the graphics: {cause}")));
        if let Some(mesh) = self.mesh.clone() {
            let source = self.scene.source.clone();
            self.loading = Some(Task::start(&self.wake, move |_| {
                Ok(Loaded { model: ModelData::new(&mesh), source, mesh, is_reload: true })
            }));
        }
    }

    /// The job that the user is waiting for.
    pub fn busy(&self) -> Option<&Progress> {
        let (loading, writing) =
            (self.loading.as_ref().map(|task| &task.progress), self.writing.as_ref().map(|task| &task.progress));
        loading.or(writing).or(self.grower.progress())
    }

    pub fn report(&mut self, outcome: Result<String>) {
        let is_error = outcome.as_ref().is_err_and(|error| !matches!(error, Error::Cancelled));
        let mut text = outcome.unwrap_or_else(|error| error.to_string());
        if text.starts_with("cann") || text.starts_with("canc") {
            text.replace_range(..1, "C");
        }
        self.notice = Some(Notice { text, is_error, since: Instant::now() });
    }

    /// The camera that is in use: the demo's, or the frost's.
    pub fn view(&mut self) -> &mut View {
        self.lab.running().map_or(&mut self.scene.view, |player| &mut player.view)
    }

    /// Whether a dialog has the keyboard.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    /// Asks for a file. `suffix` makes it a new one, named after the mesh.
    pub fn ask(&mut self, title: &'static str, extensions: &[&'static str], suffix: Option<&str>, sequel: Sequel) {
        let folder = match &self.scene.source {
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

    /// Writes something made from the finished frost, in the background.
    fn write(&mut self, path: PathBuf, job: impl FnOnce(&Frost, &Path, &Progress) -> Result<()> + Send + 'static) {
        let Some(mesh) = self.mesh.clone() else { return };
        if self.writing.is_some() {
            return self.report(Err(Error::invalid("Another file is still being written. Wait for it, or cancel it.")));
        }
        let (scene, grown) = (self.scene.clone(), self.grower.frost(&self.scene.growth).cloned());
        self.writing = Some(Task::start(&self.wake, move |progress| {
            scene.check_output(&path)?;
            let frost = grown.map_or_else(|| Frost::grow_with(&mesh, &scene.growth, progress).map(Into::into), Ok)?;
            job(&frost, &path, progress)?;
            Ok(format!("Saved {}", path.display()))
        }));
    }

    pub fn ask_to_export(&mut self) {
        self.ask("Export the frost", export::EXTENSIONS, Some("-frost.ply"), |app, path| {
            app.write(path, |frost, path, progress| frost.save_with(path, progress));
        });
    }

    /// Saves the view as a new file in the pictures folder, or failing that the current one.
    pub fn screenshot(&mut self) {
        let (Some(gpu), Some(mesh)) = (self.gpu.clone(), &self.mesh) else { return };
        let folder = dirs::picture_dir()
            .filter(|folder| folder.is_dir())
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default();
        let Some(path) =
            (1..100_000).map(|number| folder.join(format!("frostwork-{number:03}.png"))).find(|path| !path.exists())
        else {
            return;
        };
        let shot = Shot::new(
            self.scene.view.camera(mesh.into(), self.viewport_size),
            self.scene.look.clone(),
            self.timeline.playhead,
        );
        self.write(path, move |frost, path, progress| {
            progress.begin("Drawing")?;
            let mut renderer = Renderer::new(gpu);
            renderer.show(&frost.mesh, Some(frost));
            renderer.picture(&shot, PictureOptions { supersample: 2, transparent: false }, progress)?.save_png(path)
        });
    }

    pub fn quit(&mut self) {
        self.has_quit = true;
    }

    /// Lets a file that is being written finish before the program ends.
    pub fn finish_writing(&mut self) {
        self.writing.take().inspect(Task::wait);
    }
}
