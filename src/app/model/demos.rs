//! The demo that is open in the window, and the queries that came with it.

use super::demo_controls::{self, Control};
use crate::app::jobs::reading::{Checked, Reading};
use crate::app::jobs::task::Task;
use crate::lab::demos::{DEMOS, Player, Product, Report};
use crate::mesh::Source;
use crate::scene::Scene;
use crate::scene::camera::View;
use crate::scene::look::Material;
use std::path::PathBuf;
use std::time::Instant;

#[derive(Default)]
pub(in crate::app) struct Demos {
    /// Kept while the frost is on show, so that coming back finds it as it was.
    pub player: Option<Player>,
    pub is_open: bool,
    /// Those of the demo on show.
    pub controls: Vec<Control>,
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
    pub(super) reading: Option<Task<Reading>>,
    /// A furnished room that the document has been asked to open.
    pub(super) room_to_frost: Option<Source>,
}

impl Demos {
    pub fn play(&mut self, player: Player) {
        *self = Self { player: Some(player), is_open: true, ..Self::default() };
    }

    pub fn toggle(&mut self) {
        self.is_open ^= true;
        self.player.get_or_insert_with(|| Player::new(&DEMOS[0].parts[0]));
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
    pub fn running(&self) -> Option<&Player> {
        self.player.as_ref().filter(|_| self.is_open)
    }

    pub(super) fn running_mut(&mut self) -> Option<&mut Player> {
        self.player.as_mut().filter(|_| self.is_open)
    }

    pub(super) fn list_controls(&mut self) {
        self.controls = self.running_mut().map(demo_controls::list).unwrap_or_default();
    }
}
