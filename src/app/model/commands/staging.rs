//! The scene's objects and lamps.

use crate::app::model::state::App;
use crate::scene::Owner;
use crate::scene::lamp::LampKind;

/// All but the first three are about what is selected.
pub(in crate::app) enum Staging {
    Select(Owner),
    AddLamp(LampKind),
    Rename(Owner, String),
    Duplicate,
    Delete,
    SetDown,
    Split,
}

impl App {
    pub(super) fn apply_to_members(&mut self, command: Staging) {
        match command {
            Staging::Select(owner) => self.select(owner),
            Staging::AddLamp(kind) => self.add_lamp(kind),
            Staging::Rename(owner, name) => self.document.scene.rename(owner, &name),
            Staging::Duplicate => self.duplicate_selected(),
            Staging::Delete => self.delete_selected(),
            Staging::SetDown => self.set_down_selected(),
            Staging::Split => self.split_selected(),
        }
    }
}
