//! The demo that is open in the window, and the queries that came with it.

use crate::app::document::{Event, Intent};
use crate::app::state::App;
use crate::app::work::task::{Task, Wake};
use crate::export::{Piece, save_pieces};
use crate::lab::demos::{DEMOS, Inputs, Part, Player, Report};
use crate::lab::placement::Room;
use crate::lab::query::{self, Case};
use crate::mesh::Source;
use crate::scene::camera::View;
use crate::scene::look::Material;
use crate::scene::{FileKind, Scene};
use crate::{Error, Mesh};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// A file for a demo.
enum Reading {
    Cases(Vec<Case>),
    Room(Box<Room>),
}

#[derive(Default)]
pub(in crate::app) struct Demos {
    /// Kept while the frost is on show, so that coming back finds it as it was.
    pub player: Option<Player>,
    pub is_open: bool,
    pub cases: Vec<Case>,
    pub case: usize,
    /// From the last frame, since the panel is laid out before the demo runs.
    pub report: Report,
    pub shows_mesh: bool,
    /// When the last frame of an animation ran.
    pub moved: Option<Instant>,
    /// Where to save the next frame.
    pub capture: Option<PathBuf>,
    reading: Option<Task<Reading>>,
    /// A furnished room that the document has been asked to open.
    room_to_frost: Option<Source>,
}

impl Demos {
    pub fn open(&mut self, part: &'static Part) {
        self.play(Player::new(part));
    }

    pub fn play(&mut self, player: Player) {
        *self = Self { player: Some(player), is_open: true, ..Self::default() };
    }

    pub fn toggle(&mut self) {
        self.is_open ^= true;
        self.player.get_or_insert_with(|| Player::new(&DEMOS[0].parts[0]));
    }

    /// Starts reading a room or a file of queries.
    pub fn read(&mut self, path: PathBuf, wake: &Wake) {
        self.reading = Some(Task::start(wake, move |_| match FileKind::of(&path) {
            FileKind::Room => Room::load(&path).map(|room| Reading::Room(room.into())),
            _ => query::load(&path).map(Reading::Cases),
        }));
    }

    /// If the scene's new mesh is the furnished room, leaves the demo and shows the room at its best.
    pub fn dress_room(&mut self, scene: &mut Scene) {
        if self.room_to_frost.take().as_ref() == Some(&scene.source) {
            self.is_open = false;
            scene.view = View { pitch: 40.0, ..View::default() };
            scene.look.surface = Material::Own;
        }
    }

    /// The demo, if it is on show.
    pub fn running(&mut self) -> Option<&mut Player> {
        self.player.as_mut().filter(|_| self.is_open)
    }
}

pub(in crate::app) fn take_in_reading(app: &mut App) {
    match Task::finished(&mut app.demos.reading) {
        Some(Ok(Reading::Cases(cases))) => open_cases(app, cases),
        Some(Ok(Reading::Room(room))) => app.demos.play(Player::furnishing(*room)),
        Some(Err(error)) => app.report(Err(error)),
        None => {}
    }
}

/// The running demo with what it works on.
pub(super) fn running<'a>(app: &'a mut App, mesh: &'a Mesh) -> Option<(&'a mut Player, Inputs<'a>)> {
    let scene = &app.document.scene;
    Some((app.demos.running()?, Inputs { mesh, path: scene.source.path(), frost: app.grower.frost(&scene.growth) }))
}

/// Saves a furnished room among the user's data, where a project can refer to it, and grows frost on it.
pub(super) fn frost_room(app: &mut App, pieces: &[Piece]) {
    let folder = dirs::data_dir().unwrap_or_else(std::env::temp_dir).join("frostwork").join("rooms");
    let path = folder.join(format!("room-{}.obj", std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()));
    let made = std::fs::create_dir_all(&folder).map_err(|source| Error::Write { path: folder, source });
    match made.and_then(|()| save_pieces(pieces, &path)) {
        Ok(()) => {
            app.demos.room_to_frost = Some(Source::File(path.clone()));
            app.open(path);
        }
        Err(error) => app.report(Err(error)),
    }
}

pub(super) fn query_line(app: &mut App) -> Option<String> {
    let mesh = app.loader.mesh.clone()?;
    let (player, inputs) = running(app, &mesh)?;
    Some(player.query(inputs)?.to_json().to_string())
}

pub(super) fn copy_query(context: &egui::Context, app: &mut App) {
    if let Some(line) = query_line(app) {
        context.copy_text(line);
        app.report(Ok("Copied the query".into()));
    }
}

/// Copies the demo's shapes, or opens pasted ones.
pub(super) fn obey_clipboard(context: &egui::Context, app: &mut App) {
    for event in context.input(|input| input.events.clone()) {
        match event {
            egui::Event::Copy => copy_query(context, app),
            egui::Event::Paste(text) => open_cases(app, query::cases(text.as_bytes(), Path::new(""))),
            _ => {}
        }
    }
}

fn fault_of(case: &Case) -> Option<Error> {
    Some(Error::invalid(format!("Line {}: {}", case.line, case.query.as_ref().err()?)))
}

/// Shows the first case that can be shown, and says what is wrong with the first that cannot.
fn open_cases(app: &mut App, cases: Vec<Case>) {
    let mut fault = cases.iter().find_map(fault_of);
    if let Some(first) = cases.iter().position(|case| case.query.is_ok()) {
        app.demos.cases = cases;
        show_case(app, first);
    } else {
        fault.get_or_insert_with(|| Error::invalid("There are no queries in it"));
    }
    if let Some(fault) = fault {
        app.report(Err(fault));
    }
}

pub(super) fn show_case(app: &mut App, index: usize) {
    let Some(case) = app.demos.cases.get(index) else { return };
    app.demos.case = index;
    if let Some(fault) = fault_of(case) {
        return app.report(Err(fault));
    }
    let Ok(query) = &case.query else { return };
    let source = query.mesh().map(Source::named).filter(|source| *source != app.document.scene.source);
    match Player::showing(query) {
        Ok(player) => app.demos.player = Some(player),
        Err(error) => return app.report(Err(error)),
    }
    app.demos.is_open = true;
    app.panels.notice = None;
    if let Some(source) = source {
        app.send(Event::Intend(Intent::Open(source)));
    }
}
