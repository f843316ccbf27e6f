//! Outlines in JSON, as rooms and queries both write them.

use crate::Result;
use crate::base::json::Field;
use crate::geometry::planar::Region;
use glam::DVec2;

impl Field<'_> {
    pub fn ring(&self) -> Result<Vec<DVec2>> {
        self.list(100_000, Self::point2)
    }

    /// An object with `outer` and perhaps `holes`.
    pub fn region(&self) -> Result<Region> {
        let holes = self.optional("holes", |holes| holes.list(100_000, Self::ring))?.unwrap_or_default();
        self.blame(Region::new(&self.get("outer")?.ring()?, &holes))
    }
}
