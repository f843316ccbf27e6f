//! Everything that a panel, a menu or a key can ask for.

mod demo;
mod direct;
mod edit;
mod file;
mod play;
mod show;
mod staging;

use super::state::App;
use crate::app::document::Event;
pub(in crate::app) use demo::Demo;
pub(in crate::app) use direct::Direct;
pub(in crate::app) use edit::Edit;
pub(in crate::app) use file::File;
pub(in crate::app) use play::Play;
pub(in crate::app) use show::{Camera, Show};
pub(in crate::app) use staging::Staging;

/// Declares [`Command`], with a variant for each kind of command and the method of [`App`] that carries it out.
macro_rules! commands {
    ($($kind:ident => $method:ident),+) => {
        pub(in crate::app) enum Command { $($kind($kind)),+ }

        $(impl From<$kind> for Command {
            fn from(command: $kind) -> Self {
                Self::$kind(command)
            }
        })+

        impl App {
            pub fn apply(&mut self, command: impl Into<Command>) {
                match command.into() { $(Command::$kind(command) => self.$method(command)),+ }
                self.follow_scene();
            }
        }
    };
}

commands! {
    Event => send,
    File => apply_to_files,
    Edit => apply_to_scene,
    Staging => apply_to_members,
    Direct => apply_to_directions,
    Play => apply_to_timeline,
    Camera => apply_to_camera,
    Show => apply_to_panels,
    Demo => apply_to_demo
}

/// What the panels have asked for in one frame, in order.
#[derive(Default)]
pub(in crate::app) struct Commands(Vec<Command>);

impl Commands {
    pub fn send(&mut self, command: impl Into<Command>) {
        self.0.push(command.into());
    }

    pub fn send_all(&mut self, commands: impl IntoIterator<Item = impl Into<Command>>) {
        self.0.extend(commands.into_iter().map(Into::into));
    }
}

impl App {
    pub fn apply_all(&mut self, Commands(commands): Commands) {
        for command in commands {
            self.apply(command);
        }
    }
}
