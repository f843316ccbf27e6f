//! The jobs that run off the window's thread.

pub(super) mod grower;
pub(super) mod outputs;
pub(super) mod task;
