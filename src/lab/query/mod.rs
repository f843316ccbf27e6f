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
pub(crate) use check::{Expected, Mismatch};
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
    },
    RayBox(DRay, DAabb),
    RayMesh {
        mesh: PathBuf,
        rays: Vec<DRay>,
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
            | Self::Paths(Paths { ground: Ground::Level(mesh, ..), .. })
            | Self::Nearest(Nearest { ground: Ground::Level(mesh, ..), .. })
            | Self::Container(Containment { walls: Walls::Mesh(mesh), .. }) => Some(mesh),
            _ => None,
        }
    }
}
