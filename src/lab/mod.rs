//! The geometry demos and what they show. None of it is needed to grow or draw frost.

pub(crate) mod demos;
pub(crate) mod draw;
mod json;
pub mod navmesh;
pub mod placement;
pub(crate) mod query;
