//! What the user draws to direct the frost: strokes and masks.

pub(crate) mod mask;
mod moved;
pub(super) mod paint;
pub(super) mod strokes;
