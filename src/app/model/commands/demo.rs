//! The geometry demos.

use crate::app::jobs::reading::Reading;
use crate::app::model::demo_controls;
use crate::app::model::state::App;
use crate::lab::demos::{Part, Player};

pub(in crate::app) enum Demo {
    /// From the frost to the demos, or back.
    Toggle,
    Open(&'static Part),
    /// For the control at this place in the demo's list.
    Set(usize, f64),
    /// Of the open queries, from 0.
    ShowCase(usize),
    NextMismatch,
    /// The query on show, with other numbers.
    Retype(serde_json::Value),
    /// Lines of queries.
    Paste(String),
    /// The query on show has gone to the clipboard.
    Copied,
}

impl App {
    pub(super) fn apply_to_demo(&mut self, command: Demo) {
        match command {
            Demo::Toggle => self.demos.toggle(),
            Demo::Open(part) => self.demos.play(Player::new(part)),
            Demo::Set(place, value) => {
                if let Some(player) = self.demos.running_mut() {
                    demo_controls::set(player, place, value);
                }
            }
            Demo::ShowCase(index) => self.show_case(index),
            Demo::NextMismatch => self.show_next_mismatch(),
            Demo::Retype(query) => self.retype_query(query),
            Demo::Paste(text) => self.demos.reading = Some(Reading::of_pasted(text, &self.wake)),
            Demo::Copied => self.report(Ok("Copied the query".into())),
        }
    }
}
