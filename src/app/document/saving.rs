//! Writing the project, and its recovery copy.

use super::{Document, Effect, Intent, Prompt, Question, Wanted, is_project};
use crate::Error;
use crate::base::files::Stamp;
use crate::scene::project::Project;
use std::path::PathBuf;

impl Document {
    /// Saves, asking where if need be, and then does what was intended.
    pub(super) fn save(&mut self, then: Option<Intent>) {
        let Some(path) = self.path.clone() else { return self.ask_where_to_save(then) };
        let is_ours = Stamp::of(&path) == self.stamp;
        self.save_as(path, is_ours, then);
    }

    pub(super) fn ask_where_to_save(&mut self, then: Option<Intent>) {
        self.cancel_load();
        self.question = Some(Question::WhereToSave { then });
        self.effects.push(Effect::ChooseFile(Wanted::NewProject));
    }

    pub(super) fn save_as(&mut self, path: PathBuf, may_replace: bool, then: Option<Intent>) {
        if !is_project(&path) {
            // Leave to replace one file is none to replace another.
            return self.save_as(path.with_added_extension("frost"), false, then);
        }
        self.cancel_load();
        if path.exists() && !may_replace {
            self.ask(Prompt::Replace { path, then });
        } else {
            self.write(path, then);
        }
    }

    pub(super) fn write(&mut self, path: PathBuf, then: Option<Intent>) {
        let mesh = self.mesh_fingerprint.filter(|_| self.load.is_none() && !self.reload_is_due);
        let project = Project { record: self.cache.record(&self.scene, mesh), ..self.project() };
        if let Err(error) = project.save(&path) {
            return self.effects.push(Effect::Report(Err(error)));
        }
        self.effects.push(Effect::Report(Ok(format!("Saved {}", path.display()))));
        self.recent.add(&path);
        self.cache.take_record_of(&project);
        self.stamp = Stamp::of(&path);
        self.path = Some(path);
        self.saved = Some(self.scene.clone());
        self.keep_recovery_copy();
        if let Some(intent) = then {
            self.intend(intent);
        }
    }

    /// Without a record of its frost.
    fn project(&self) -> Project {
        Project { scene: self.scene.clone(), playhead: self.playhead, record: None, comments: self.comments.clone() }
    }

    /// Returns whether the work would now outlive a crash.
    pub(super) fn keep_recovery_copy(&mut self) -> bool {
        if !self.is_unsaved() {
            self.recovery.drop_copy();
            return true;
        }
        if let Some(is_written) = self.recovery.holds(&self.scene) {
            return is_written;
        }
        let outcome = self.recovery.keep(self.project(), self.path.as_deref());
        if let Err(cause) = &outcome
            && !self.has_told_of_recovery
        {
            let warning = format!("unsaved work will not outlive a crash, so save it: {cause}");
            self.effects.push(Effect::Report(Err(Error::Unavailable(warning))));
        }
        self.has_told_of_recovery = outcome.is_err();
        outcome.is_ok()
    }
}
