//! What the user says about where frost grows.

pub(super) mod paint;
pub(super) mod starts;
pub(super) mod strokes;
