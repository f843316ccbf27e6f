//! All that is drawn with egui, and what the mouse and keys do.

pub(crate) mod annotate;
pub(super) mod commands;
pub(super) mod lab;
pub(super) mod mouse;
pub(super) mod overlay;
pub(super) mod panels;
pub(super) mod studio;
pub(super) mod theme;
pub(super) mod timeline;
pub(super) mod tools;
pub(super) mod viewport;
