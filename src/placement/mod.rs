//! Rooms, and what may go where in them. Y is up.

mod container;

pub use container::{Container, Role, Surroundings};
