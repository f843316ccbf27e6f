//! Walkable ground and paths over it: in a room, and on a level.

mod cutaway;
mod level;
mod room;
mod survey;
mod trip;

pub(super) use level::Level;
pub(super) use room::Walk;
pub(super) use trip::draw_ground;
