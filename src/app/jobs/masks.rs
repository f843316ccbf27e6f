//! Reads a mask's picture again when it is saved.

use super::task::Wake;
use super::watch::Watch;
use crate::Result;
use crate::base::files::Inputs;
use crate::frost::mask::{Mask, Source, Stencil};
use std::collections::HashSet;
use std::path::PathBuf;

/// The files that are watched, as they were read.
#[derive(Default)]
pub(in crate::app) struct MaskWatch(Option<(Inputs, Watch)>);

impl MaskWatch {
    /// Each picture that has changed, as it is now.
    pub fn follow(&mut self, masks: &[&Mask], wake: &Wake) -> Vec<Result<(PathBuf, Stencil)>> {
        // First, since a picture that was missing is another input as soon as it is there.
        let was_saved = self.0.as_ref().is_some_and(|(_, watch)| watch.was_saved());
        let mut inputs = Inputs::default();
        masks.iter().for_each(|mask| mask.add_inputs(&mut inputs));
        if self.0.as_ref().is_none_or(|(watched, _)| !watched.are_the_same_files(&inputs)) {
            self.0 = (!inputs.is_empty()).then(|| (inputs.clone(), Watch::new(inputs, wake)));
        }
        let mut seen = HashSet::new();
        let reread = |mask: &Mask| {
            let Source::Picture { path, stencil } = &mask.source else { return None };
            let has_changed =
                stencil.as_ref().map_or(path.is_file(), |old| old.inputs().now().has_newer_than(old.inputs()));
            (has_changed && seen.insert(path.clone())).then(|| Ok((path.clone(), Stencil::load(path, mask.literal)?)))
        };
        masks.iter().copied().filter(|_| was_saved).filter_map(reread).collect()
    }
}
