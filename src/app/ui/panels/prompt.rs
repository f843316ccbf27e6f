//! The questions that guard the user's work.

use crate::app::document::Prompt;
use crate::app::state::App;
use egui::{Button, Key, Modifiers};

pub(super) fn show(context: &egui::Context, app: &mut App) {
    let Some(prompt) = app.work.prompt.take() else { return };
    let (title, text, answers): (_, _, &[&str]) = match &prompt {
        Prompt::Unsaved(_) => (
            "Save your work?",
            "The settings or strokes have changed since they were last saved.".into(),
            &["Save", "Don't save", "Cancel"],
        ),
        Prompt::Recover(_) => (
            "Restore unsaved work?",
            "Frostwork did not close properly last time, and kept a copy of your work.".into(),
            &["Restore", "Discard it", "Later"],
        ),
        Prompt::Missing(opening) => (
            "Where is the mesh?",
            format!("The project's mesh is no longer at {}.", opening.project.scene.source.path().display()),
            &["Find it…", "Cancel"],
        ),
    };
    let modal = egui::Modal::new(egui::Id::unique("prompt")).show(context, |ui| {
        ui.set_width(400.0);
        ui.heading(title);
        ui.label(text);
        ui.add_space(6.0);
        let clicked = ui.horizontal(|ui| {
            answers
                .iter()
                .enumerate()
                .filter(|&(index, answer)| ui.add(Button::new(*answer).selected(index == 0)).clicked())
                .last()
        });
        let pressed = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        clicked.inner.map(|(index, _)| index).or(pressed(Key::Enter).then_some(0)).or(pressed(Key::Escape).then_some(2))
    });
    match (prompt, modal.inner) {
        (prompt, None) => app.work.prompt = Some(prompt),
        (Prompt::Unsaved(intent), Some(0)) => app.save(false, Some(intent)),
        (Prompt::Unsaved(intent), Some(1)) => app.carry_out(intent),
        (Prompt::Recover(orphan), Some(0)) => app.recover(orphan),
        (Prompt::Recover(orphan), Some(1)) => orphan.discard(),
        (Prompt::Missing(opening), Some(0)) => app.find_mesh(opening),
        _ => {}
    }
}
