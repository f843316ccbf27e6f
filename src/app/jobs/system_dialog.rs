//! The system's own dialog for choosing a file.

use super::task::{Task, Wake};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::window::Window;

/// Nobody dismisses a dialog this fast, so an empty answer this soon means that none was shown.
const NEVER_SHOWN: Duration = Duration::from_millis(600);

#[derive(Clone)]
pub(in crate::app) struct Question {
    pub title: &'static str,
    /// A new file with none of these gets the first. With none at all, a folder is asked for.
    pub extensions: Vec<&'static str>,
    pub folder: PathBuf,
    /// The name to offer for a new file. None asks for an existing one.
    pub new_name: Option<String>,
    /// Whether it names numbered frames.
    pub is_sequence: bool,
}

pub(in crate::app) enum Reply {
    Chosen(PathBuf),
    /// It was cancelled, or it failed: the system does not say which.
    Nothing,
    /// The desktop has no such dialog.
    NeverShown,
}

/// Opens the dialog over the window that is to own it.
pub(in crate::app) fn ask(question: &Question, owner: Option<&Arc<Window>>, wake: &Wake) -> Task<Reply> {
    if cfg!(test) {
        // A test must not open a dialog on the desktop that it is run from.
        return Task::start(wake, |_| Ok(Reply::NeverShown));
    }
    let mut dialog = rfd::AsyncFileDialog::new().set_title(question.title).set_directory(&question.folder);
    if !question.extensions.is_empty() {
        // Filters are case-sensitive on Linux.
        let both_cases: Vec<String> =
            question.extensions.iter().flat_map(|name| [name.to_string(), name.to_uppercase()]).collect();
        dialog = dialog.add_filter(question.extensions.join(", "), &both_cases);
    }
    if let Some(window) = owner {
        dialog = dialog.set_parent(window);
    }
    // macOS wants the dialog made on this thread; only the waiting happens on the other.
    if question.extensions.is_empty() {
        wait_for(dialog.set_can_create_directories(true).pick_folder(), wake)
    } else if let Some(name) = &question.new_name {
        wait_for(dialog.set_file_name(name).save_file(), wake)
    } else {
        wait_for(dialog.pick_file(), wake)
    }
}

fn wait_for(answer: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static, wake: &Wake) -> Task<Reply> {
    let asked = Instant::now();
    Task::start(wake, move |_| {
        Ok(match pollster::block_on(answer) {
            Some(file) => Reply::Chosen(file.path().into()),
            None if asked.elapsed() > NEVER_SHOWN => Reply::Nothing,
            None => Reply::NeverShown,
        })
    })
}
