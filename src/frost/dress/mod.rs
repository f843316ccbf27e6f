//! What is added to frost once it has grown. None of it moves a point.

pub(super) mod nearness;
pub(super) mod pacing;
pub(super) mod rime;
pub(super) mod veil;
