//! All that is drawn with egui. It reads the app, and turns what the mouse and keys do into commands.

mod annotate;
mod fade;
mod interface;
mod labels;
mod modal;
mod mouse;
mod overlay;
mod pacing;
mod panels;
mod progressive;
mod shortcuts;
mod theme;
mod viewport;
mod wash;

pub(crate) use annotate::PICTURE_POINTS;
pub(super) use interface::Interface;
