//! The questions that guard the user's work.

use crate::app::document::{Answer, Event, Prompt};
use crate::app::model::App;
use crate::app::model::commands::Commands;
use crate::app::ui::modal;
use crate::base::text::counted;
use egui::Button;

pub(super) fn show(context: &egui::Context, app: &App, out: &mut Commands) {
    let Some(prompt) = app.document.prompt() else { return };
    let (title, text) = words(prompt, app);
    let answers = prompt.answers(app.scene());
    let reply = modal::show(context, title, 440.0, |ui| {
        ui.label(text);
        ui.add_space(6.0);
        let mut clicked = None;
        ui.horizontal(|ui| {
            for &answer in answers {
                if ui.add(Button::new(label(prompt, answer)).selected(answer == answers[0])).clicked() {
                    clicked = Some(answer);
                }
            }
        });
        clicked
    });
    let keyed = if reply.is_entered { Some(answers[0]) } else { reply.is_escaped.then_some(Answer::Cancel) };
    if let Some(answer) = reply.inner.or(keyed) {
        out.send(Event::Answer(answer));
        context.request_repaint();
    }
}

fn words(prompt: &Prompt, app: &App) -> (&'static str, String) {
    let project = app.document.path();
    match prompt {
        Prompt::Unsaved(_) => {
            let mut text = match project {
                Some(path) => {
                    format!("The settings, strokes or camera have changed since {} was saved.", path.display())
                }
                None => "The settings, strokes and camera have not been saved.".into(),
            };
            if prompt.answers(app.scene()).contains(&Answer::ReplaceMesh) {
                text += " If this is a revision of the same model, Replace mesh keeps them all.";
            }
            ("Save your work?", text)
        }
        Prompt::AddOrOpen(source) => {
            let text = format!(
                "{} can stand beside this model, open alone, or take its place under the same strokes.",
                source.title()
            );
            ("Add it to the scene?", text)
        }
        Prompt::Replace { path, .. } if project == Some(path) => {
            ("Replace the file?", format!("Something else has changed {} since this window read it.", path.display()))
        }
        Prompt::Replace { path, .. } => ("Replace the file?", format!("{} exists.", path.display())),
        Prompt::Recover(orphan) => {
            let age = match orphan.age.as_secs() as usize / 60 {
                minutes @ ..120 => counted(minutes, "minute"),
                minutes @ ..2880 => counted(minutes / 60, "hour"),
                minutes => counted(minutes / 1440, "day"),
            };
            let text =
                format!("Frostwork did not close properly, and kept your work on {} from {age} ago.", orphan.title);
            ("Restore unsaved work?", text)
        }
        Prompt::MissingMesh(opening) => {
            let mesh = opening.project.scene.missing_file().unwrap_or_default();
            ("Where is the mesh?", format!("The project's mesh is no longer at {}.", mesh.display()))
        }
        Prompt::QuitDuringExport => ("Quit during an export?", "A file is still being written.".into()),
    }
}

fn label(prompt: &Prompt, answer: Answer) -> &'static str {
    match answer {
        Answer::Save => "Save",
        Answer::SaveAs => "Save as…",
        Answer::DontSave => "Don't save",
        Answer::Add => "Add",
        Answer::Open => "Open alone",
        Answer::ReplaceMesh => "Replace mesh",
        Answer::Replace => "Replace",
        Answer::Restore => "Restore",
        Answer::Discard => "Discard it",
        Answer::Find => "Find it…",
        Answer::Wait => "Quit when it is done",
        Answer::StopExport => "Stop it and quit",
        Answer::Cancel if matches!(prompt, Prompt::Recover(_)) => "Later",
        Answer::Cancel => "Cancel",
    }
}
