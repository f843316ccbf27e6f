//! Everything that a key or a menu can do. One table feeds the keys, the menus and the help.

use super::state::App;
use crate::camera::Up;
use crate::mesh;
use crate::random::Random;
use egui::{Key, KeyboardShortcut, Modifiers};

pub(super) struct Command {
    pub menu: &'static str,
    pub label: &'static str,
    pub keys: Option<KeyboardShortcut>,
    pub run: fn(&mut App),
    /// For a switch: whether it is on.
    pub is_on: Option<fn(&mut App) -> bool>,
}

const fn key(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn ctrl(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn action(menu: &'static str, label: &'static str, keys: Option<KeyboardShortcut>, run: fn(&mut App)) -> Command {
    Command { menu, label, keys, run, is_on: None }
}

const fn switch(
    menu: &'static str,
    label: &'static str,
    keys: Option<KeyboardShortcut>,
    run: fn(&mut App),
    is_on: fn(&mut App) -> bool,
) -> Command {
    Command { menu, label, keys, run, is_on: Some(is_on) }
}

pub(super) const MENUS: &[&str] = &["File", "Play", "View", "Help"];

pub(super) const COMMANDS: &[Command] = &[
    action("File", "Open…", ctrl(Key::O), open),
    action("File", "Reload", key(Key::F5), |app| app.load(app.scene.source.clone(), true)),
    action("File", "Export frost…", ctrl(Key::E), App::ask_to_export),
    action("File", "Screenshot", key(Key::F12), App::screenshot),
    action("File", "Quit", ctrl(Key::Q), App::quit),
    action("Play", "Play or pause", key(Key::Space), |app| app.timeline.toggle()),
    action("Play", "Replay from the start", key(Key::R), |app| app.timeline.restart()),
    action("Play", "Step back", key(Key::ArrowLeft), |app| app.timeline.step(-1.0, app.scene.playback.duration)),
    action("Play", "Step forward", key(Key::ArrowRight), |app| app.timeline.step(1.0, app.scene.playback.duration)),
    action("Play", "Go to the start", key(Key::Home), |app| app.timeline.seek(0.0)),
    action("Play", "Go to the end", key(Key::End), |app| app.timeline.seek(1.0)),
    switch("Play", "Loop", key(Key::L), |app| app.timeline.looping ^= true, |app| app.timeline.looping),
    action("Play", "New seed", key(Key::N), new_seed),
    action("View", "Frame everything", key(Key::F), |app| app.view().frame()),
    action("View", "Front", key(Key::Num1), |app| face(app, 0.0, 0.0)),
    action("View", "Right", key(Key::Num3), |app| face(app, 90.0, 0.0)),
    action("View", "Top", key(Key::Num7), |app| face(app, 0.0, 90.0)),
    action("View", "Back", ctrl(Key::Num1), |app| face(app, 180.0, 0.0)),
    action("View", "Left", ctrl(Key::Num3), |app| face(app, -90.0, 0.0)),
    action("View", "Bottom", ctrl(Key::Num7), |app| face(app, 0.0, -90.0)),
    switch(
        "View",
        "Orthographic",
        key(Key::Num5),
        |app| app.view().orthographic ^= true,
        |app| app.view().orthographic,
    ),
    switch("View", "Z is up", key(Key::U), swap_up, |app| app.view().up == Up::Z),
    switch("View", "Demos", key(Key::D), |app| app.lab.toggle(), |app| app.lab.is_open),
    action("View", "Next query", key(Key::PageDown), |app| app.show_case(app.lab.case + 1)),
    action("View", "Previous query", key(Key::PageUp), |app| app.show_case(app.lab.case.wrapping_sub(1))),
    switch("View", "Panels", key(Key::P), |app| app.shows_panels ^= true, |app| app.shows_panels),
    switch("Help", "Keys and mouse", key(Key::H), |app| app.shows_help ^= true, |app| app.shows_help),
];

pub(super) fn open(app: &mut App) {
    app.ask("Open", &[mesh::EXTENSIONS, crate::scene::Document::EXTENSIONS].concat(), None, App::open);
}

/// Short enough to note down.
pub(super) fn new_seed(app: &mut App) {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
    let seed = &mut app.scene.growth.seed;
    *seed = (*seed % 10_000 + 1 + Random::new(now, 0).below(9999) as u32) % 10_000;
}

fn face(app: &mut App, yaw: f32, pitch: f32) {
    (app.view().yaw, app.view().pitch) = (yaw, pitch);
}

fn swap_up(app: &mut App) {
    app.view().up = if app.view().up == Up::Y { Up::Z } else { Up::Y };
}

/// Runs the commands whose keys were pressed, unless the user is typing.
pub(super) fn obey_keys(context: &egui::Context, app: &mut App) {
    if context.text_edit_focused() || app.is_asking() {
        return;
    }
    app.obey_clipboard(context);
    // A slider with the focus keeps its arrow keys.
    let has_focus = context.memory(|memory| memory.focused().is_some());
    for command in COMMANDS {
        let Some(keys) = command.keys else { continue };
        let is_arrow = matches!(keys.logical_key, Key::ArrowLeft | Key::ArrowRight);
        if !(is_arrow && has_focus) && context.input_mut(|input| input.consume_shortcut(&keys)) {
            (command.run)(app);
        }
    }
}
