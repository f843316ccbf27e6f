//! Geometry questions as lines of JSON: read, answered, and written back from a demo.

mod answer;
mod check;
mod container;
mod paths;
mod read;
mod records;
mod write;
mod written;

use crate::base::choice::choice;
use crate::geometry::planar::Convex;
use crate::geometry::{DAabb, DRay, Faces, Obb, RayMethod, Solid};
use glam::{DVec2, DVec3};
use std::path::PathBuf;

pub(crate) use answer::Answerer;
pub(crate) use check::{Deviation, Expected, Mismatch, Verdict};
pub(crate) use container::{Containment, Walls};
pub(crate) use paths::{Blocking, Ground, Nearest, Paths};
pub(crate) use read::{Case, LARGEST_FILE, cases, is_queries, load};
pub(crate) use records::Records;

choice! {
    /// How two flat shapes are tested.
    pub(crate) enum ShapeMethod {
        Aabb = "aabb",
        PointInRect = "point_in_rect",
        LeftRight = "left_right",
        Sat = "sat",
        Gjk = "gjk",
    }
}

/// How far rays reach, as a distance. With none, they have no end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Length(pub Option<f64>);

impl Length {
    /// In lengths of a ray's direction.
    pub fn last_t(self, ray: &DRay) -> f64 {
        self.0.map_or(f64::INFINITY, |length| length / ray.direction.length())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Query {
    Obb([Obb; 2]),
    Shapes([Convex; 2], Option<ShapeMethod>),
    /// With how far the second moves.
    Solids([Solid; 2], Option<DVec3>),
    Segments([[DVec2; 2]; 2]),
    Enclosure {
        stroke: Vec<DVec2>,
        points: Vec<DVec2>,
    },
    RayTriangle {
        ray: DRay,
        triangle: [DVec3; 3],
        method: RayMethod,
        faces: Faces,
        length: Length,
    },
    RayBox(DRay, DAabb, Length),
    RayMesh {
        mesh: PathBuf,
        rays: Vec<DRay>,
        length: Length,
    },
    Sweep {
        mesh: PathBuf,
        solid: Solid,
        motion: DVec3,
    },
    Paths(Paths),
    Nearest(Nearest),
    Blocks(Blocking),
    Container(Containment),
}

impl Query {
    /// The mesh that it is asked of.
    pub fn mesh(&self) -> Option<&std::path::Path> {
        match self {
            Self::RayMesh { mesh, .. }
            | Self::Sweep { mesh, .. }
            | Self::Paths(Paths { ground: Ground::Level(mesh, ..), .. })
            | Self::Nearest(Nearest { ground: Ground::Level(mesh, ..), .. })
            | Self::Container(Containment { walls: Walls::Mesh(mesh), .. }) => Some(mesh),
            _ => None,
        }
    }
}
