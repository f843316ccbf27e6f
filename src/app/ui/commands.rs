//! Everything that a key or a menu can do. One table feeds the keys, the menus and the help.

use super::demos;
use super::files::{self, Purpose};
use super::panels::export::{self, Tab};
use super::panels::{self, Stage};
use super::tools::{self, Tool};
use crate::app::document::{Event, Intent, Opening};
use crate::app::state::App;
use crate::base::random::Random;
use crate::scene::Scene;
use crate::scene::camera::{Up, View};
use egui::{Key, KeyboardShortcut, Modifiers};

pub(in crate::app) struct Command {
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

const fn ctrl_shift(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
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

macro_rules! tool {
    ($label:literal, $key:ident, $tool:ident) => {
        switch("Edit", $label, key(Key::$key), |app| take_up(app, Tool::$tool), |app| app.tools.tool == Tool::$tool)
    };
}

pub(in crate::app) const MENUS: &[&str] = &["File", "Edit", "Play", "View", "Help"];

pub(in crate::app) const COMMANDS: &[Command] = &[
    action("File", "New", ctrl(Key::N), new_work),
    action("File", "Open…", ctrl(Key::O), open),
    action("File", "Examples…", key(Key::G), |app| app.panels.shows_gallery = true),
    action("File", "Replace mesh…", None, |app| files::ask(app, Purpose::ReplaceMesh)),
    action("File", "Reload", key(Key::F5), |app| app.send(Event::Reload)),
    action("File", "Save project", ctrl(Key::S), |app| app.send(Event::Save)),
    action("File", "Save project as…", ctrl_shift(Key::S), |app| app.send(Event::SaveAs)),
    action("File", "Export curves…", ctrl(Key::E), |app| app.panels.export_tab = Some(Tab::Curves)),
    action("File", "Bake textures…", ctrl(Key::B), |app| app.panels.export_tab = Some(Tab::Textures)),
    action("File", "Render a picture…", ctrl(Key::P), |app| app.panels.export_tab = Some(Tab::Picture)),
    action("File", "Render a clip…", ctrl(Key::M), |app| app.panels.export_tab = Some(Tab::Clip)),
    action("File", "Screenshot", key(Key::F12), export::screenshot),
    action("File", "Quit", ctrl(Key::Q), |app| app.send(Event::Intend(Intent::Quit))),
    action("Edit", "Undo", ctrl(Key::Z), |app| app.send(Event::Undo)),
    action("Edit", "Redo", ctrl_shift(Key::Z), |app| app.send(Event::Redo)),
    action("Edit", "Remove all strokes", None, |app| app.document.scene.growth.strokes.clear()),
    action("Edit", "Lock all fronds", ctrl(Key::L), lock_all),
    action("Edit", "Unlock all fronds", None, |app| tools::unlock_all(&mut app.document.scene.growth)),
    action("Edit", "Delete what is selected", key(Key::Delete), panels::direct::delete_selected),
    tool!("Orbit", V, Orbit),
    tool!("Nucleus tool", A, Nucleus),
    tool!("Guide", S, Guide),
    tool!("Lock tool", X, Lock),
    tool!("Brush", B, Brush),
    tool!("Lasso", C, Lasso),
    tool!("Wind", W, Wind),
    tool!("Melt tool", M, Melt),
    action("Play", "Play or pause", key(Key::Space), |app| app.timeline.toggle()),
    action("Play", "Replay from the start", key(Key::R), |app| app.timeline.restart()),
    action("Play", "Step back", key(Key::ArrowLeft), |app| step(app, -1)),
    action("Play", "Step forward", key(Key::ArrowRight), |app| step(app, 1)),
    action("Play", "Previous key", key(Key::Comma), |app| go_to_key(app, false)),
    action("Play", "Next key", key(Key::Period), |app| go_to_key(app, true)),
    action("Play", "Go to the start", key(Key::Home), |app| app.timeline.seek(0.0)),
    action("Play", "Go to the end", key(Key::End), |app| app.timeline.seek(1.0)),
    switch("Play", "Loop", key(Key::L), |app| app.timeline.looping ^= true, |app| app.timeline.looping),
    action("Play", "New seed", key(Key::N), new_seed),
    action("View", "Frame everything", key(Key::F), |app| app.steer(View::frame)),
    action("View", "Key the camera here", key(Key::K), |app| app.take_view(true)),
    action("View", "Back to the shot's camera", key(Key::Num0), |app| app.free_view = None),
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
    switch("View", "Demos", key(Key::D), |app| app.demos.toggle(), |app| app.demos.is_open),
    action("View", "Next query", key(Key::PageDown), |app| demos::show_case(app, app.demos.case + 1)),
    action("View", "Previous query", key(Key::PageUp), |app| demos::show_case(app, app.demos.case.wrapping_sub(1))),
    action("View", "Next mismatch", key(Key::J), demos::show_next_mismatch),
    switch("View", "Panels", key(Key::P), |app| app.panels.shows_panels ^= true, |app| app.panels.shows_panels),
    switch("Help", "Keys and mouse", key(Key::H), |app| app.panels.shows_help ^= true, |app| app.panels.shows_help),
];

fn new_work(app: &mut App) {
    app.send(Event::Intend(Intent::Adopt(Opening::untitled(Scene::default().into()).into())));
    app.panels.stage = Stage::Model;
}

pub(in crate::app) fn open(app: &mut App) {
    files::ask(app, Purpose::Open);
}

/// Short enough to note down.
pub(in crate::app) fn new_seed(app: &mut App) {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
    let seed = &mut app.document.scene.growth.seed;
    *seed = (*seed % 10_000 + 1 + Random::new(now, 0).below(9999) as u32) % 10_000;
}

/// The panel goes to the tool's controls.
fn take_up(app: &mut App, tool: Tool) {
    app.tools.choose(tool);
    if tool != Tool::Orbit {
        app.panels.stage = Stage::Direct;
    }
}

pub(in crate::app) fn lock_all(app: &mut App) {
    if let Some(frost) = app.frost().cloned() {
        tools::lock_all(&mut app.document.scene.growth, &frost);
    }
}

pub(in crate::app) fn step(app: &mut App, frames: i32) {
    app.go_to_frame(f64::from(app.frame()) + f64::from(frames));
}

fn go_to_key(app: &mut App, is_later: bool) {
    let now = app.frame();
    let frames = app
        .document
        .scene
        .keys
        .iter()
        .map(|(_, frame, _)| frame)
        .filter(|&frame| frame != now && (frame > now) == is_later);
    if let Some(frame) = frames.min_by_key(|frame| frame.abs_diff(now)) {
        app.go_to_frame(frame.into());
    }
}

fn face(app: &mut App, yaw: f32, pitch: f32) {
    app.steer(|view| (view.yaw, view.pitch) = (yaw, pitch));
}

fn swap_up(app: &mut App) {
    app.view().up = if app.view().up == Up::Y { Up::Z } else { Up::Y };
}

/// Runs the commands whose keys were pressed, unless the user is typing.
pub(in crate::app) fn obey_keys(context: &egui::Context, app: &mut App) {
    if context.text_edit_focused() || app.is_asking() {
        return;
    }
    demos::obey_clipboard(context, app);
    // A slider with the focus keeps its arrow keys.
    let has_focus = context.memory(|memory| memory.focused().is_some());
    for event in context.input(|input| input.events.clone()) {
        let egui::Event::Key { key, modifiers, pressed: true, .. } = event else { continue };
        let is_pressed =
            |keys: &egui::KeyboardShortcut| keys.logical_key == key && modifiers.matches_logically(keys.modifiers);
        // A shortcut also matches with Shift held, so the one that wants Shift, which is listed second, goes first.
        let Some(command) = COMMANDS.iter().rev().find(|command| command.keys.as_ref().is_some_and(is_pressed)) else {
            continue;
        };
        let is_arrow = matches!(key, Key::ArrowLeft | Key::ArrowRight);
        // One command may open a dialog, which then has the keyboard.
        if !(app.is_asking() || (is_arrow && has_focus)) {
            context.input_mut(|input| input.consume_key(modifiers, key));
            (command.run)(app);
        }
    }
}
