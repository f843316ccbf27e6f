//! Rooms, and furnishing them by Monte Carlo tree search. Y is up, the floor is at 0, and lengths are in metres.
//!
//! ```
//! use frostwork::placement::{Options, Room};
//!
//! let room = Room::from_json(r#"{
//!     "floor": {"outer": [[0, 0], [4, 0], [4, 3], [0, 3]]}, "height": 2.6,
//!     "objects": [{"id": "desk", "size": [1.2, 0.75, 0.6], "role": "furniture_floor", "against_wall": true}]
//! }"#)?;
//! let layout = room.place(&Options::default(), &Default::default())?;
//! assert!(layout.unplaced.is_empty());
//! # Ok::<(), frostwork::Error>(())
//! ```

mod affinity;
mod arrangement;
mod container;
mod footprint;
mod furniture;
mod layout;
mod order;
mod propose;
mod read;
mod room;
mod rule;
mod rules;
mod search;
mod soft_cost;
mod tree;
mod walkway;
mod wish;

pub use container::{Container, Role, Surroundings};
pub(crate) use footprint::Pose;
pub(crate) use furniture::corners_of;
pub use layout::{Layout, Misfit, Placed, Stats, Unplaced};
pub use room::Room;
pub(crate) use room::Window;
pub(crate) use search::Search;
pub use search::{Method, Options};
