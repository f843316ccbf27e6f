//! The jobs that run off the window's thread.

pub(super) mod export;
pub(super) mod grower;
pub(super) mod lighting;
pub(super) mod loader;
pub(super) mod masks;
pub(super) mod preview;
pub(super) mod task;
