//! Triangle meshes: read, repaired and indexed, ready to grow on.

mod builtin;
pub(crate) mod exposure;
mod holes;
pub(crate) mod host;
mod instance;
mod outside;
mod parts;
mod patches;
mod rays;
mod read;
mod repair;
pub(crate) mod rig;
mod sample;
mod shading;
mod similarity;
mod soup;
mod source;
mod sweep;
mod tile;

use crate::base::files::Inputs;
use crate::geometry::{Aabb, DAabb};
use crate::spatial::TriangleBvh;
use crate::{Error, Progress, Result};
use glam::{DVec3, Vec2, Vec3};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use builtin::Model;
pub(crate) use host::Colour;
pub(crate) use instance::{Instance, Instances};
pub use rays::SurfaceHit;
pub(crate) use read::EXTENSIONS;
use read::Unshown;
pub(crate) use repair::topology::NO_NEIGHBOUR;
pub(crate) use rig::{Figure, Pose};
pub(crate) use sample::triangle_at;
pub(crate) use similarity::Similarity;
pub(crate) use soup::{Face, Soup};
pub(crate) use source::Source;
pub use sweep::Impact;
pub(crate) use tile::{TILE_MARGIN, images_in_tile, toward_tile};

/// A repaired triangle mesh. It never changes, and clones share it.
#[derive(Clone)]
pub struct Mesh(Arc<Surface>);

/// What was read from a mesh file, and what was repaired.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshInfo {
    /// The number of triangles after repair.
    pub triangles: usize,
    /// The area of the faces as read, duplicates included.
    pub area: f64,
    /// The box around the faces.
    pub bounds: DAabb,
    /// The number of pieces that share no vertex.
    pub parts: usize,
    /// Whether any face has texture coordinates.
    pub has_uvs: bool,
    /// The names of the materials that its faces use.
    pub materials: Vec<String>,
    /// The names of its objects that have faces.
    pub objects: Vec<String>,
    /// The names of its animation clips.
    pub animations: Vec<String>,
    /// One sentence for each kind of repair or doubt.
    pub warnings: Vec<String>,
}

/// Maps a file's coordinates to local ones, which lie within ±1 and so keep their detail in single precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub origin: DVec3,
    /// The length of a local unit. A power of two, so that scaling loses nothing.
    pub unit: f64,
}

impl Frame {
    pub fn around(bounds: DAabb) -> Self {
        let half = (bounds.max * 0.5 - bounds.min * 0.5).max_element();
        Self { origin: bounds.center(), unit: libm::ldexp(1.0, libm::frexp(half).1) }
    }

    pub fn local(self, point: DVec3) -> Vec3 {
        ((point - self.origin) / self.unit).as_vec3()
    }

    pub fn source(self, point: Vec3) -> DVec3 {
        point.as_dvec3() * self.unit + self.origin
    }
}

/// A mesh's data, in local coordinates. Lists by triangle are in the order of `repair::order`.
pub(crate) struct Surface {
    pub frame: Frame,
    pub positions: Vec<Vec3>,
    /// Wound so that the front is the side that is seen.
    pub triangles: Vec<[u32; 3]>,
    /// `triangles`, with the vertices on either side of a crack counted as one. Empty if there is no crack.
    joints: Vec<[u32; 3]>,
    /// Unit normals, by triangle.
    pub normals: Vec<Vec3>,
    /// The triangle across each edge, or [`NO_NEIGHBOUR`]. Edge `i` runs from corner `i` to the next.
    pub neighbours: Vec<[u32; 3]>,
    /// By triangle: the sheet of neighbours that it is part of.
    pub patches: Vec<u32>,
    pub patch_count: usize,
    patch_kinds: OnceLock<Vec<patches::Patch>>,
    /// By triangle: whether the file gave it the other front, or both.
    pub reversible: Vec<bool>,
    /// By patch: whether repair turned it inside out, as it does to a closed room.
    pub turned_patches: Vec<bool>,
    /// By triangle, or empty. NaN where a face has none.
    pub uvs: Vec<[Vec2; 3]>,
    /// By triangle, or empty.
    pub colours: Vec<[Colour; 3]>,
    pub host: host::Host,
    /// The running total of the triangles' areas.
    pub areas: Vec<f64>,
    /// The distance from the origin to the farthest vertex.
    pub radius: f32,
    /// The same from the Y axis, and from the Z axis.
    pub girths: [f32; 2],
    pub bvh: TriangleBvh,
    /// Whether it is the pane, repeating without end.
    pub is_tile: bool,
    pub info: MeshInfo,
    /// By triangle: its place in its group of the order, which decides ties.
    lanes: Vec<u8>,
    inputs: Inputs,
    fingerprint: u64,
    corner_normals: OnceLock<Vec<[Vec3; 3]>>,
    /// For the backs of the triangles, and their fronts.
    exposed: [OnceLock<Vec<bool>>; 2],
    exposures: exposure::Kept,
    stencils: OnceLock<Vec<Option<holes::Stencil>>>,
}

impl Mesh {
    /// Reads and repairs a mesh file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, Unshown::LeftOut, &Progress::default())
    }

    /// Like [`Mesh::load`], with progress and a way to cancel.
    fn load_with(path: impl AsRef<Path>, unshown: Unshown, progress: &Progress) -> Result<Self> {
        let path = path.as_ref();
        read::file(path, unshown, progress)
            .and_then(|soup| Self::repair(soup, progress))
            .map_err(|error| error.in_file(path))
    }

    /// Repairs a mesh that is already in memory. Each triangle is three indices into `positions`.
    pub fn from_triangles(positions: &[DVec3], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::from_triangles_with_uvs(positions, &[], triangles)
    }

    /// Like [`Mesh::from_triangles`], with a UV for each position. V runs upward. Positions that repeat along a seam are welded.
    pub fn from_triangles_with_uvs(positions: &[DVec3], uvs: &[Vec2], triangles: &[[u32; 3]]) -> Result<Self> {
        if !uvs.is_empty() && uvs.len() != positions.len() {
            return Err(Error::invalid(format!("there are {} UVs for {} positions", uvs.len(), positions.len())));
        }
        if let Some(index) = triangles.iter().position(|corners| corners.iter().any(|&c| c as usize >= positions.len()))
        {
            return Err(Error::invalid(format!(
                "triangle {index} has an index past the {} positions",
                positions.len()
            )));
        }
        let mut soup = Soup { positions: positions.to_vec(), is_unindexed: !uvs.is_empty(), ..Soup::default() };
        for corners in triangles {
            let own_uvs = (!uvs.is_empty()).then(|| corners.map(|corner| uvs[corner as usize]));
            soup.add(Face { corners, uvs: own_uvs.as_slice().as_flattened(), ..Face::default() })?;
        }
        Self::repair(soup, &Progress::default())
    }

    /// What was read, and what was repaired.
    pub fn info(&self) -> &MeshInfo {
        &self.0.info
    }

    pub(crate) fn surface(&self) -> &Surface {
        &self.0
    }

    pub(crate) fn frame(&self) -> Frame {
        self.0.frame
    }

    /// Whether the two are clones of one mesh.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The files that it was read from.
    pub(crate) fn inputs(&self) -> &Inputs {
        &self.0.inputs
    }

    /// Of the faces as they were read, so that no change to the repairs can pass for a change to the mesh.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.info().fmt(out)
    }
}

impl Surface {
    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    /// The vertices by which a triangle is joined to its neighbours.
    fn joints(&self, triangle: usize) -> [u32; 3] {
        *self.joints.get(triangle).unwrap_or(&self.triangles[triangle])
    }

    /// Of two triangles that answer a search equally well, the one of lesser precedence is taken. So the frost does not
    /// depend on the order in which the BVH finds them.
    #[inline]
    pub fn precedence(&self, triangle: u32) -> impl Ord + use<> {
        let lane = self.lanes[triangle as usize];
        (std::cmp::Reverse(triangle - u32::from(lane)), lane)
    }

    pub fn area(&self) -> f32 {
        self.areas[self.areas.len() - 1] as f32
    }

    /// Whether it is flat and open, like a pane.
    pub fn is_sheet(&self) -> bool {
        let mut facing = DVec3::ZERO;
        let mut before = 0.0;
        for (normal, &total) in self.normals.iter().zip(&self.areas) {
            facing += normal.as_dvec3() * (total - before);
            before = total;
        }
        facing.length() > 0.5 * f64::from(self.area())
    }

    pub fn area_of(&self, triangle: u32) -> f32 {
        (area_vector(self.corners(triangle)).length() / 2.0) as f32
    }

    pub fn bounds(&self) -> Aabb {
        self.bvh.bounds()
    }

    /// Swaps the BVH for one of another shape over the same triangles.
    #[cfg(test)]
    pub fn rebuild_bvh(mesh: &mut Mesh) {
        let surface = Arc::get_mut(&mut mesh.0).unwrap();
        let reversed: Vec<[u32; 3]> = surface.triangles.iter().rev().copied().collect();
        surface.bvh = TriangleBvh::new(&surface.positions, &reversed).unwrap();
        surface.bvh.relabel(|index| reversed.len() as u32 - 1 - index);
    }
}

/// The normal of a triangle, twice its area long. Double precision keeps a sliver's direction.
#[inline]
pub(crate) fn area_vector(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    (b - a).cross(c - a)
}
