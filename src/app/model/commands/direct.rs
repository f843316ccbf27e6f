//! The tools, and the list of masks, strokes, guides and locks.

use crate::app::model::masks::NewMask;
use crate::app::model::panels::Stage;
use crate::app::model::state::App;
use crate::app::model::tools::{self, Item, Tool};
use crate::base::params::Change;
use crate::frost::mask::Mask;
use crate::scene::Owner;

pub(in crate::app) enum Direct {
    Choose(Tool),
    /// Like `Choose`, and the panel goes to the tool's controls.
    TakeUp(Tool),
    SetBrush(Change),
    /// Whether a click picks an object, and not a material.
    PickObjects(bool),
    Select(Option<Item>),
    /// The pointer is over its row, in this frame.
    Hover(Item),
    Switch(Item, bool),
    Delete(Item),
    DeleteSelected,
    LockAll,
    RemoveStrokes,
    RemoveMasks,
    AddMask(NewMask),
    SetMask(usize, Box<Mask>),
    /// For the text mask of this number: a family's name, or none for the built-in font.
    SetFont(usize, String),
}

impl App {
    pub(super) fn apply_to_directions(&mut self, command: Direct) {
        let (frost, owner) = (self.frost().cloned(), self.edited());
        let growth = self.document.scene.growth_of_mut(owner);
        match command {
            Direct::Choose(tool) => self.tools.choose(tool),
            Direct::TakeUp(tool) => {
                self.tools.choose(tool);
                if tool != Tool::Orbit {
                    self.panels.stage = Stage::Direct;
                }
            }
            Direct::SetBrush(change) => change.apply_to(&mut self.tools.brush),
            Direct::PickObjects(picks_objects) => self.tools.picks_objects = picks_objects,
            Direct::Select(item) => self.tools.select(item),
            Direct::Hover(item) => self.tools.hovered = Some(item),
            Direct::Switch(item, is_on) => item.switch(growth, is_on),
            Direct::Delete(item) => self.delete(item),
            Direct::DeleteSelected => {
                if let Some(item) = self.tools.selected {
                    self.delete(item);
                } else if self.selected != Owner::Scene {
                    self.delete_selected();
                }
            }
            Direct::LockAll => {
                if let Some(frost) = frost {
                    tools::lock_all(growth, &frost);
                }
            }
            Direct::RemoveStrokes => growth.strokes.clear(),
            Direct::RemoveMasks => growth.masks.clear(),
            Direct::AddMask(kind) => self.add_new_mask(kind),
            Direct::SetMask(index, mask) => {
                if let Some(old) = growth.masks.get_mut(index) {
                    *old = *mask;
                }
            }
            Direct::SetFont(index, font) => self.use_font(index, &font),
        }
    }

    fn delete(&mut self, item: Item) {
        let mesh = self.mesh().cloned();
        item.delete(self.growth_mut(), mesh.as_ref());
        self.tools.select(None);
    }
}
