//! All that is drawn with egui, and what the mouse and keys do.

pub(crate) mod annotate;
mod commands;
pub(super) mod demos;
pub(super) mod files;
pub(super) mod interface;
mod labels;
pub(super) mod modal;
mod mouse;
pub(super) mod notice;
mod pacing;
pub(super) mod panels;
mod progressive;
mod theme;
pub(super) mod timeline;
pub(super) mod tools;
mod viewport;
