//! All that the window knows and does, without egui. The panels read an [`App`], and only its commands change it.

mod chooser;
pub(super) mod commands;
mod demo_controls;
mod demos;
mod export_dialog;
mod exporting;
mod files;
mod gesture;
mod grip;
mod handles;
mod masks;
mod notice;
mod panels;
mod queries;
mod shot;
mod staging;
mod state;
mod timeline;
pub(super) mod tools;
mod update;
mod viewport;

pub(super) use chooser::{Chooser, Purpose};
pub(super) use demo_controls::{Control, Widget};
pub(super) use export_dialog::{Choices, Packing, Tab};
pub(super) use gesture::Gesture;
pub(super) use handles::SIZES;
pub(super) use masks::{FIRST_TEXT, NewMask};
pub(super) use panels::Stage;
pub(super) use state::App;
pub(crate) use viewport::Annotations;
pub(super) use viewport::{Cursor, Showing};
