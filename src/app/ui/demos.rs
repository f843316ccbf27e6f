//! The demo that is open in the window, and the queries that came with it.

use crate::app::document::{Event, Intent};
use crate::app::state::App;
use crate::app::work::task::{Task, Wake};
use crate::export::{Piece, save_pieces};
use crate::lab::demos::{DEMOS, Inputs, Part, Player, Product, Report};
use crate::lab::placement::Room;
use crate::lab::query::{self, Answerer, Case, Mismatch};
use crate::mesh::Source;
use crate::scene::Scene;
use crate::scene::camera::View;
use crate::scene::look::Material;
use crate::{Error, Mesh, Progress, Result};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// A file for a demo.
enum Reading {
    Cases(Vec<Checked>),
    Room(Box<Room>),
}

/// A query, and how the answer that came with it differs from ours.
pub(in crate::app) struct Checked {
    pub case: Case,
    /// `None` without an answer to check.
    pub mismatches: Option<Vec<Mismatch>>,
}

impl Checked {
    pub fn differs(&self) -> bool {
        self.mismatches.as_ref().is_some_and(|mismatches| !mismatches.is_empty())
    }
}

fn check(cases: Vec<Case>, progress: &Progress) -> Result<Reading> {
    let mut answerer = Answerer::default();
    let mut checked = Vec::new();
    for mut case in cases {
        progress.check()?;
        let mut mismatches = None;
        if let (Ok(query), Ok(Some(expected))) = (&case.query, &case.expected) {
            match answerer.check(query, expected) {
                Ok(found) => mismatches = Some(found),
                Err(error) => case.query = Err(error),
            }
        }
        checked.push(Checked { case, mismatches });
    }
    Ok(Reading::Cases(checked))
}

#[derive(Default)]
pub(in crate::app) struct Demos {
    /// Kept while the frost is on show, so that coming back finds it as it was.
    pub player: Option<Player>,
    pub is_open: bool,
    pub cases: Vec<Checked>,
    pub case: usize,
    /// From the last frame, since the panel is laid out before the demo runs.
    pub report: Report,
    pub shows_mesh: bool,
    /// When the last frame of an animation ran.
    pub moved: Option<Instant>,
    /// Where to save the next frame.
    pub capture: Option<PathBuf>,
    /// What the user is choosing a file for.
    pub product: Option<Product>,
    /// The query as the user has typed it, and the demo's own wording of that.
    pub typed: Option<[serde_json::Value; 2]>,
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
        self.reading = Some(Task::start(wake, move |progress| {
            if query::is_queries(&path) {
                return check(query::load(&path)?, progress);
            }
            Room::load(&path).map(|room| Reading::Room(room.into()))
        }));
    }

    /// Whether the user is looking at something that has no frost on it, or is about to.
    pub fn needs_no_frost(&self) -> bool {
        self.reading.is_some() || (self.is_open && self.player.as_ref().is_some_and(|player| !player.needs_frost()))
    }

    /// If the scene's new mesh is the furnished room, leaves the demo and shows the room at its best.
    pub fn light_room(&mut self, scene: &mut Scene) {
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
    let inputs = Inputs { mesh, path: scene.source.path(), frost: app.grower.frost(&scene.growth), up: scene.view.up };
    Some((app.demos.running()?, inputs))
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

pub(super) fn query_json(app: &mut App) -> Option<serde_json::Value> {
    let mesh = app.loader.mesh.clone()?;
    let (player, inputs) = running(app, &mesh)?;
    Some(player.query(inputs)?.to_json())
}

pub(super) fn copy_query(context: &egui::Context, app: &mut App) {
    if let Some(query) = query_json(app) {
        context.copy_text(query.to_string());
        app.report(Ok("Copied the query".into()));
    }
}

/// Copies the demo's shapes, or opens pasted ones.
pub(super) fn obey_clipboard(context: &egui::Context, app: &mut App) {
    for event in context.input(|input| input.events.clone()) {
        match event {
            egui::Event::Copy => copy_query(context, app),
            egui::Event::Paste(text) => {
                let read = move |progress: &Progress| check(query::cases(text.as_bytes(), Path::new("")), progress);
                app.demos.reading = Some(Task::start(&app.wake, read));
            }
            _ => {}
        }
    }
}

fn fault_of(Checked { case, .. }: &Checked) -> Option<Error> {
    Some(Error::invalid(format!("Line {}: {}", case.line, case.query.as_ref().err()?)))
}

/// Shows the first mismatch, or else the first case that can be shown, and says what is wrong with the first that cannot.
fn open_cases(app: &mut App, cases: Vec<Checked>) {
    let mut fault = cases.iter().find_map(fault_of);
    let first = cases.iter().position(Checked::differs).or(cases.iter().position(|checked| checked.case.query.is_ok()));
    if let Some(first) = first {
        app.demos.cases = cases;
        show_case(app, first);
    } else {
        fault.get_or_insert_with(|| Error::invalid("There are no queries in it"));
    }
    if let Some(fault) = fault {
        app.report(Err(fault));
    }
}

pub(super) fn show_next_mismatch(app: &mut App) {
    let Demos { cases, case, .. } = &app.demos;
    match (1..=cases.len()).map(|ahead| (case + ahead) % cases.len()).find(|&index| cases[index].differs()) {
        Some(index) => show_case(app, index),
        None if cases.iter().any(|checked| checked.mismatches.is_some()) => {
            app.report(Ok("Every answer agrees".into()))
        }
        None => app.report(Ok("Open or paste queries that have an `expect`, to check them".into())),
    }
}

pub(super) fn show_case(app: &mut App, index: usize) {
    let Some(checked) = app.demos.cases.get(index) else { return };
    app.demos.case = index;
    if let Some(fault) = fault_of(checked) {
        return app.report(Err(fault));
    }
    let Ok(query) = &checked.case.query else { return };
    let source = query.mesh().map(Source::named).filter(|source| *source != app.document.scene.source);
    match Player::showing(query) {
        Ok(mut player) => {
            if let (Ok(Some(expected)), Some(mismatches)) = (&checked.case.expected, &checked.mismatches) {
                player.compare(query, expected, mismatches);
            }
            app.demos.player = Some(player);
        }
        Err(error) => return app.report(Err(error)),
    }
    app.demos.is_open = true;
    app.panels.notice = None;
    if let Some(source) = source {
        app.send(Event::Intend(Intent::Open(source)));
    }
}
