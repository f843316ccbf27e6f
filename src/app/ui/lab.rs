//! The demo that is open in the window, and the queries that came with it.

use crate::app::state::App;
use crate::lab::demos::{DEMOS, Inputs, Part, Player, Report};
use crate::lab::query::{Case, cases};
use crate::scene::Source;
use crate::{Error, Mesh};
use std::path::Path;
use std::time::Instant;

#[derive(Default)]
pub(in crate::app) struct Lab {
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
}

impl Lab {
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

    /// The demo, if it is on show.
    pub fn running(&mut self) -> Option<&mut Player> {
        self.player.as_mut().filter(|_| self.is_open)
    }
}

impl App {
    /// The running demo with what it works on.
    pub fn demo<'a>(&'a mut self, mesh: &'a Mesh) -> Option<(&'a mut Player, Inputs<'a>)> {
        let (path, settings) = (self.scene.source.path(), &self.scene.growth);
        Some((self.lab.running()?, Inputs { mesh, path, frost: self.grower.frost(settings) }))
    }

    /// Saves a furnished room among the user's data, where a project can refer to it, and grows frost on it.
    pub fn frost_room(&mut self, pieces: &[crate::lab::placement::Piece]) {
        let folder = dirs::data_dir().unwrap_or_else(std::env::temp_dir).join("frostwork").join("rooms");
        let path = folder.join(format!("room-{}.obj", std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()));
        let made = std::fs::create_dir_all(&folder).map_err(|source| Error::Write { path: folder, source });
        match made.and_then(|()| crate::export::save_pieces(pieces, &path)) {
            Ok(()) => {
                (self.lab.is_open, self.scene.view) =
                    (false, crate::scene::camera::View { pitch: 40.0, ..Default::default() });
                self.scene.look.surface = crate::scene::look::Material::Own;
                self.open(path);
            }
            Err(error) => self.report(Err(error)),
        }
    }

    pub fn query_line(&mut self) -> Option<String> {
        let mesh = self.mesh.clone()?;
        let (player, inputs) = self.demo(&mesh)?;
        Some(player.query(inputs)?.to_json().to_string())
    }

    pub fn copy(&mut self, context: &egui::Context, line: String) {
        context.copy_text(line);
        self.report(Ok("Copied the query".into()));
    }

    /// Copies the demo's shapes, or opens pasted ones.
    pub fn obey_clipboard(&mut self, context: &egui::Context) {
        for event in context.input(|input| input.events.clone()) {
            match event {
                egui::Event::Copy => self.query_line().into_iter().for_each(|line| self.copy(context, line)),
                egui::Event::Paste(text) => self.open_cases(cases(text.as_bytes(), Path::new(""))),
                _ => {}
            }
        }
    }

    /// Shows the first case that can be shown, and says what is wrong with the first that cannot.
    pub fn open_cases(&mut self, cases: Vec<Case>) {
        let fault = cases
            .iter()
            .find_map(|case| Some(Error::invalid(format!("Line {}: {}", case.line, case.query.as_ref().err()?))));
        match cases.iter().position(|case| case.query.is_ok()) {
            Some(first) => {
                self.lab.cases = cases;
                self.show_case(first);
                fault.into_iter().for_each(|fault| self.report(Err(fault)));
            }
            None => self.report(Err(fault.unwrap_or_else(|| Error::invalid("There are no queries in it")))),
        }
    }

    pub fn show_case(&mut self, index: usize) {
        let Some(case) = self.lab.cases.get(index) else { return };
        self.lab.case = index;
        let query = case.query.as_ref().map_err(|cause| Error::invalid(format!("Line {}: {cause}", case.line)));
        match query.and_then(|query| Ok((Player::showing(query)?, query.mesh().map(Source::named)))) {
            Ok((player, source)) => {
                (self.lab.player, self.lab.is_open, self.notice) = (Some(player), true, None);
                source
                    .filter(|source| *source != self.scene.source)
                    .into_iter()
                    .for_each(|source| self.intend(crate::app::document::Intent::Open(source)));
            }
            Err(error) => self.report(Err(error)),
        }
    }
}
