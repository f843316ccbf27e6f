//! The comments that a person wrote in a project. Saving writes the file afresh, and puts each back with its own key,
//! table or item. One whose owner is gone goes to the top of the file, under a line that says where it was.

mod gather;
mod identity;
mod restore;

use identity::Identity;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Comments(Arc<Note>);

/// The comments of a table, a key or an item of a list.
#[derive(Clone, Debug, Default)]
struct Note {
    /// Empty for an item.
    key: String,
    /// Whole lines.
    above: String,
    /// At the end of its line.
    beside: String,
    /// Of every key or item in it; or none, if none has a comment.
    inside: Vec<Note>,
    /// Of each item inside.
    identities: Vec<Identity>,
}

impl Comments {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Note {
    fn is_empty(&self) -> bool {
        self.above.is_empty() && self.beside.is_empty() && self.inside.is_empty()
    }
}
