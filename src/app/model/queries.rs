//! Stepping through queries in the demos, and frosting a furnished room.

use super::state::App;
use crate::Error;
use crate::app::document::{Event, Intent};
use crate::app::jobs::reading::{Checked, Reading};
use crate::app::jobs::task::Task;
use crate::export::{Piece, save_pieces};
use crate::lab::demos::Player;
use crate::lab::query::Case;
use crate::mesh::Source;
use serde_json::Value;
use std::path::Path;

impl App {
    pub(super) fn take_in_reading(&mut self) {
        match Task::finished(&mut self.demos.reading) {
            Some(Ok(Reading::Cases(cases))) => self.open_cases(cases),
            Some(Ok(Reading::Room(room))) => self.demos.play(Player::furnishing(*room)),
            Some(Err(error)) => self.report(Err(error)),
            None => {}
        }
    }

    /// Saves a furnished room among the user's data, where a project can refer to it, and grows frost on it.
    pub(super) fn frost_room(&mut self, pieces: &[Piece]) {
        let folder = dirs::data_dir().unwrap_or_else(std::env::temp_dir).join("frostwork").join("rooms");
        let path = folder.join(format!("room-{}.obj", std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()));
        let made = std::fs::create_dir_all(&folder).map_err(|source| Error::Write { path: folder, source });
        match made.and_then(|()| save_pieces(pieces, &path)) {
            Ok(()) => {
                self.demos.room_to_frost = Some(Source::File(path.clone()));
                self.open(path);
            }
            Err(error) => self.report(Err(error)),
        }
    }

    /// The shapes of the demo on show, if a query can say them.
    pub fn query_json(&self) -> Option<Value> {
        Some(self.demos.running()?.query(self.demo_inputs()?)?.to_json())
    }

    /// Shows the demo's own query with other numbers.
    pub(super) fn retype_query(&mut self, typed: Value) {
        let read = Case::read(1, typed.to_string().as_bytes(), Path::new("")).query;
        match read.and_then(|query| self.demos.player.as_mut().map_or(Ok(()), |player| player.retype(&query))) {
            Ok(()) => drop(self.panels.notice.take_if(|notice| notice.is_error)),
            Err(error) => self.report(Err(error)),
        }
        self.demos.typed = self.query_json().map(|worded| [typed, worded]);
    }

    /// Shows the first mismatch, or else the first case that can be shown, and says what is wrong with the first that cannot.
    fn open_cases(&mut self, cases: Vec<Checked>) {
        let mut fault = cases.iter().find_map(Checked::fault);
        let first =
            cases.iter().position(Checked::differs).or(cases.iter().position(|checked| checked.case.query.is_ok()));
        if let Some(first) = first {
            self.demos.cases = cases;
            self.show_case(first);
        } else {
            fault.get_or_insert_with(|| Error::invalid("There are no queries in it"));
        }
        if let Some(fault) = fault {
            self.report(Err(fault));
        }
    }

    pub(super) fn show_next_mismatch(&mut self) {
        let (cases, case) = (&self.demos.cases, self.demos.case);
        match (1..=cases.len()).map(|ahead| (case + ahead) % cases.len()).find(|&index| cases[index].differs()) {
            Some(index) => self.show_case(index),
            None if cases.iter().any(|checked| checked.mismatches.is_some()) => {
                self.report(Ok("Every answer agrees".into()))
            }
            None => self.report(Ok("Open or paste queries that have an `expect`, to check them".into())),
        }
    }

    pub(super) fn show_case(&mut self, index: usize) {
        let Some(checked) = self.demos.cases.get(index) else { return };
        self.demos.case = index;
        if let Some(fault) = checked.fault() {
            return self.report(Err(fault));
        }
        let Ok(query) = &checked.case.query else { return };
        let source = query.mesh().map(Source::named).filter(|source| source != self.scene().source_of(0));
        match Player::showing(query) {
            Ok(mut player) => {
                if let (Ok(Some(expected)), Some(mismatches)) = (&checked.case.expected, &checked.mismatches) {
                    player.compare(query, expected, mismatches);
                }
                self.demos.player = Some(player);
            }
            Err(error) => return self.report(Err(error)),
        }
        self.demos.is_open = true;
        self.panels.notice = None;
        if let Some(source) = source {
            self.send(Event::Intend(Intent::Open(source)));
        }
    }
}
