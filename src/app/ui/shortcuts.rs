//! Everything that a key or a menu can do. One table feeds the keys, the menus and the help.

use crate::app::document::{Event, Intent};
use crate::app::model::commands::{Camera, Command, Demo, Direct, Edit, File, Play, Show, Staging};
use crate::app::model::tools::{Item, Tool};
use crate::app::model::{App, Purpose, Tab};
use crate::scene::camera::Up;
use egui::{Key, KeyboardShortcut, Modifiers};

type Keys = Option<KeyboardShortcut>;

pub(super) struct Action {
    pub menu: &'static str,
    pub label: &'static str,
    pub keys: Keys,
    pub command: fn(&App) -> Command,
    /// For a switch: whether it is on.
    pub is_on: Option<fn(&App) -> bool>,
}

const fn key(key: Key) -> Keys {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn ctrl(key: Key) -> Keys {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn ctrl_shift(key: Key) -> Keys {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

const fn action(menu: &'static str, label: &'static str, keys: Keys, command: fn(&App) -> Command) -> Action {
    Action { menu, label, keys, command, is_on: None }
}

impl Action {
    const fn on_if(self, is_on: fn(&App) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }
}

macro_rules! tool {
    ($label:literal, $key:ident, $tool:ident) => {
        action("Edit", $label, key(Key::$key), |_| Direct::TakeUp(Tool::$tool).into())
            .on_if(|app| app.tools.tool == Tool::$tool)
    };
}

fn export(tab: Tab) -> Command {
    File::ShowExport(Some(tab)).into()
}

fn face(yaw: f32, pitch: f32) -> Command {
    Camera::Face { yaw, pitch }.into()
}

pub(super) const MENUS: &[&str] = &["File", "Edit", "Play", "View", "Help"];

pub(super) const ACTIONS: &[Action] = &[
    action("File", "New", ctrl(Key::N), |_| File::New.into()),
    action("File", "Open…", ctrl(Key::O), |_| File::Ask(Purpose::Open).into()),
    action("File", "Examples…", key(Key::G), |_| Show::Gallery(true).into()),
    action("File", "Add a model…", ctrl(Key::I), |_| File::Ask(Purpose::AddObject).into()),
    action("File", "Replace mesh…", None, |_| File::Ask(Purpose::ReplaceMesh).into()),
    action("File", "Reload", key(Key::F5), |_| Event::Reload.into()),
    action("File", "Save project", ctrl(Key::S), |_| Event::Save.into()),
    action("File", "Save project as…", ctrl_shift(Key::S), |_| Event::SaveAs.into()),
    action("File", "Export curves…", ctrl(Key::E), |_| export(Tab::Curves)),
    action("File", "Bake textures…", ctrl(Key::B), |_| export(Tab::Textures)),
    action("File", "Render a picture…", ctrl(Key::P), |_| export(Tab::Picture)),
    action("File", "Render a clip…", ctrl(Key::M), |_| export(Tab::Clip)),
    action("File", "Screenshot", key(Key::F12), |_| File::Screenshot.into()),
    action("File", "Quit", ctrl(Key::Q), |_| Event::Intend(Intent::Quit).into()),
    action("Edit", "Undo", ctrl(Key::Z), |_| Event::Undo.into()),
    action("Edit", "Redo", ctrl_shift(Key::Z), |_| Event::Redo.into()),
    action("Edit", "Remove all strokes", None, |_| Direct::RemoveStrokes.into()),
    action("Edit", "Lock all fronds", ctrl(Key::L), |_| Direct::LockAll.into()),
    action("Edit", "Unlock all fronds", None, |_| Direct::Delete(Item::Locks).into()),
    action("Edit", "Duplicate", ctrl(Key::D), |_| Staging::Duplicate.into()),
    action("Edit", "Set down", key(Key::T), |_| Staging::SetDown.into()),
    action("Edit", "Delete what is selected", key(Key::Delete), |_| Direct::DeleteSelected.into()),
    tool!("Orbit", V, Orbit),
    tool!("Nucleus tool", A, Nucleus),
    tool!("Guide", S, Guide),
    tool!("Lock tool", X, Lock),
    tool!("Brush", B, Brush),
    tool!("Lasso", C, Lasso),
    tool!("Wind", W, Wind),
    tool!("Melt tool", M, Melt),
    action("Play", "Play or pause", key(Key::Space), |_| Play::Toggle.into()),
    action("Play", "Replay from the start", key(Key::R), |_| Play::Restart.into()),
    action("Play", "Step back", key(Key::ArrowLeft), |_| Play::Step(-1).into()),
    action("Play", "Step forward", key(Key::ArrowRight), |_| Play::Step(1).into()),
    action("Play", "Previous key", key(Key::Comma), |_| Play::PreviousKey.into()),
    action("Play", "Next key", key(Key::Period), |_| Play::NextKey.into()),
    action("Play", "Go to the start", key(Key::Home), |_| Play::Seek(0.0).into()),
    action("Play", "Go to the end", key(Key::End), |_| Play::Seek(1.0).into()),
    action("Play", "Loop", key(Key::L), |app| Play::Loop(!app.timeline.looping).into())
        .on_if(|app| app.timeline.looping),
    action("Play", "New seed", key(Key::N), |_| Edit::NewSeed.into()),
    action("View", "Frame the selection, or all", key(Key::F), |_| Camera::Frame.into()),
    action("View", "Key the camera here", key(Key::K), |_| Camera::KeyHere.into()),
    action("View", "Back to the shot's camera", key(Key::Num0), |_| Camera::BackToShot.into()),
    action("View", "Front", key(Key::Num1), |_| face(0.0, 0.0)),
    action("View", "Right", key(Key::Num3), |_| face(90.0, 0.0)),
    action("View", "Top", key(Key::Num7), |_| face(0.0, 90.0)),
    action("View", "Back", ctrl(Key::Num1), |_| face(180.0, 0.0)),
    action("View", "Left", ctrl(Key::Num3), |_| face(-90.0, 0.0)),
    action("View", "Bottom", ctrl(Key::Num7), |_| face(0.0, -90.0)),
    action("View", "Orthographic", key(Key::Num5), |_| Camera::ToggleOrthographic.into())
        .on_if(|app| app.view().orthographic),
    action("View", "Z is up", key(Key::U), |_| Camera::SwapUp.into()).on_if(|app| app.view().up == Up::Z),
    action("View", "Demos", key(Key::D), |_| Demo::Toggle.into()).on_if(|app| app.demos.is_open),
    action("View", "Next query", key(Key::PageDown), |app| Demo::ShowCase(app.demos.case + 1).into()),
    action("View", "Previous query", key(Key::PageUp), |app| Demo::ShowCase(app.demos.case.wrapping_sub(1)).into()),
    action("View", "Next mismatch", key(Key::J), |_| Demo::NextMismatch.into()),
    action("View", "Panels", key(Key::P), |app| Show::Panels(!app.panels.shows_panels).into())
        .on_if(|app| app.panels.shows_panels),
    action("Help", "Keys and mouse", key(Key::H), |app| Show::Help(!app.panels.shows_help).into())
        .on_if(|app| app.panels.shows_help),
];

fn action_of(key: Key, modifiers: Modifiers) -> Option<&'static Action> {
    let is_pressed = |keys: KeyboardShortcut| keys.logical_key == key && modifiers.matches_logically(keys.modifiers);
    // A shortcut also matches with Shift held, so the one that wants Shift, which is listed second, goes first.
    ACTIONS.iter().rev().find(|action| action.keys.is_some_and(is_pressed))
}

/// The File menu's shortcuts work while the user is typing, too. The command must wait until the field has given up its text.
pub(super) fn command_while_typing(context: &egui::Context, app: &App) -> Option<Command> {
    if !context.text_edit_focused() || app.is_asking() {
        return None;
    }
    let of_file_menu = |event: &egui::Event| match *event {
        // AltGr, which types letters, is Ctrl and Alt on Windows.
        egui::Event::Key { key, modifiers, pressed: true, .. } if modifiers.command && !modifiers.alt => {
            action_of(key, modifiers)
                .filter(|action| action.menu == "File" && action.keys.is_some_and(|keys| keys.modifiers.command))
        }
        _ => None,
    };
    Some((context.input(|input| input.events.iter().find_map(of_file_menu))?.command)(app))
}

/// What a key, a copy or a paste asks for, unless the user is typing or a dialog has the keyboard.
pub(super) fn command_for(context: &egui::Context, app: &App, event: egui::Event) -> Option<Command> {
    if context.text_edit_focused() || app.is_asking() {
        return None;
    }
    match event {
        egui::Event::Copy => copy_query(context, app),
        egui::Event::Paste(text) => Some(Demo::Paste(text).into()),
        egui::Event::Key { key: Key::Escape, pressed: true, .. } => {
            // It first closes what is over the picture.
            let has_notice = app.panels.notice.as_ref().is_some_and(|notice| notice.time_left().is_none());
            (!app.panels.shows_help && !has_notice).then(|| Direct::Choose(Tool::Orbit).into())
        }
        egui::Event::Key { key, modifiers, pressed: true, .. } => {
            // A slider with the focus keeps its arrow keys.
            if matches!(key, Key::ArrowLeft | Key::ArrowRight) && context.memory(|memory| memory.focused().is_some()) {
                return None;
            }
            let action = action_of(key, modifiers)?;
            context.input_mut(|input| input.consume_key(modifiers, key));
            Some((action.command)(app))
        }
        _ => None,
    }
}

/// Puts the demo's shapes on the clipboard.
pub(super) fn copy_query(context: &egui::Context, app: &App) -> Option<Command> {
    context.copy_text(app.query_json()?.to_string());
    Some(Demo::Copied.into())
}
