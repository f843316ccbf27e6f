//! Triangle meshes: read, repaired and indexed, ready to grow on.

mod builtin;
mod rays;
mod read;
mod repair;
mod sample;
mod shading;
mod soup;

use crate::base::text::counted;
use crate::geometry::{Aabb, DAabb};
use crate::spatial::TriangleBvh;
use crate::{Error, Progress, Result};
use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;
use repair::{cracks, orient, topology, weld};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use builtin::Model;
pub use rays::SurfaceHit;
pub(crate) use read::EXTENSIONS;
pub(crate) use repair::topology::NO_NEIGHBOUR;
pub(crate) use soup::{Colour, Soup};

/// A repaired triangle mesh. It never changes, and clones share it.
#[derive(Clone)]
pub struct Mesh(pub(crate) Arc<Surface>);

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

/// A mesh's data, in local coordinates. Lists by triangle are in the BVH's order.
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
    /// By triangle: whether the file gave it the other front, or both.
    pub reversible: Vec<bool>,
    /// By triangle, or empty. NaN where a face has none.
    pub uvs: Vec<[Vec2; 3]>,
    /// By triangle, or empty.
    pub colours: Vec<[Colour; 3]>,
    /// The running total of the triangles' areas.
    pub areas: Vec<f64>,
    /// The distance from the origin to the farthest vertex.
    pub radius: f32,
    pub bvh: TriangleBvh,
    pub info: MeshInfo,
    corner_normals: OnceLock<Vec<[Vec3; 3]>>,
}

impl Mesh {
    /// Reads and repairs a mesh file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Progress::default())
    }

    /// Like [`Mesh::load`], with progress and a way to cancel.
    pub fn load_with(path: impl AsRef<Path>, progress: &Progress) -> Result<Self> {
        let path = path.as_ref();
        read::file(path, progress).and_then(|soup| Self::repair(soup, progress)).map_err(|error| error.in_file(path))
    }

    /// Repairs a mesh that is already in memory. Each triangle is three indices into `positions`.
    pub fn from_triangles(positions: &[DVec3], triangles: &[[u32; 3]]) -> Result<Self> {
        if let Some(index) = triangles.iter().position(|corners| corners.iter().any(|&c| c as usize >= positions.len()))
        {
            return Err(Error::invalid(format!(
                "triangle {index} has an index past the {} positions",
                positions.len()
            )));
        }
        let mut soup = Soup { positions: positions.to_vec(), ..Soup::default() };
        triangles.iter().try_for_each(|triangle| soup.add_face(triangle, &[], &[]))?;
        Self::repair(soup, &Progress::default())
    }

    /// What was read, and what was repaired.
    pub fn info(&self) -> &MeshInfo {
        &self.0.info
    }

    pub(crate) fn repair(mut soup: Soup, progress: &Progress) -> Result<Self> {
        progress.begin("Repairing")?;
        let (bounds, area) = soup.measure()?;
        let frame = Frame::around(bounds);
        let mut warnings = soup.take_warnings();
        let mut note = |count: usize, verb: &str, noun: &str, rest: &str| {
            if count > 0 {
                warnings.push(format!("{verb} {} {rest}", counted(count, noun)).trim_end().into());
            }
        };

        let (positions, welded) = weld::weld(&mut soup, frame);
        note(if soup.is_unindexed { 0 } else { welded }, "welded", "repeated vertex", "");
        progress.report(0.25)?;
        let kept = weld::distinct_faces(&positions, &soup.triangles);
        note(kept.flat, "dropped", "face", "without area");
        note(kept.repeated, "merged", "duplicated or double-sided face", "");
        if kept.faces.is_empty() {
            return Err(Error::invalid("no faces with any area: every face is a line or a point"));
        }
        progress.report(0.4)?;

        let mut bvh = TriangleBvh::new(&positions, &gather(&soup.triangles, &kept.faces))?;
        let order = gather(&kept.faces, &bvh.renumber());
        let mut triangles = gather(&soup.triangles, &order);
        let (mut uvs, mut colours) = (gather(&soup.uvs, &order), gather(&soup.colours, &order));
        drop(soup);
        progress.report(0.65)?;

        let mut links = topology::link(positions.len(), &triangles);
        let (mut joints, bridged) = cracks::bridge(&positions, &triangles, links.borders(&triangles));
        note(bridged, "joined", "vertex", "across hairline cracks");
        if bridged > 0 {
            links = topology::link(positions.len(), &joints);
        }
        note(links.crowded_edges, "found", "non-manifold edge", "(shared by three faces or more)");
        progress.report(0.8)?;
        let two_sided = gather(&kept.two_sided, &order);
        let sides = orient::choose(
            &positions,
            [&triangles, if bridged > 0 { &joints } else { &triangles }],
            &links.neighbours,
            &two_sided,
            &bvh,
        );
        note(sides.repaired, "turned", "flipped face", "toward the side that is seen");
        for index in (0..triangles.len()).filter(|&index| sides.flip[index]) {
            triangles[index].swap(1, 2);
            joints.get_mut(index).into_iter().for_each(|corners| corners.swap(1, 2));
            links.neighbours[index].swap(0, 2);
            uvs.get_mut(index).into_iter().for_each(|corners| corners.swap(1, 2));
            colours.get_mut(index).into_iter().for_each(|corners| corners.swap(1, 2));
        }
        bvh.flip(&sides.flip);
        progress.report(0.95)?;

        let measure = |corners: &[u32; 3]| {
            let twice = area_vector(corners.map(|corner| positions[corner as usize]));
            (twice.normalize().as_vec3(), twice.length() / 2.0)
        };
        let (parts, (normals, mut areas)): (usize, (Vec<Vec3>, Vec<f64>)) = rayon::join(
            || topology::count_parts(positions.len(), if bridged > 0 { &joints } else { &triangles }),
            || triangles.par_iter().map(measure).unzip(),
        );
        (1..areas.len()).for_each(|index| areas[index] += areas[index - 1]);
        let has_uvs = uvs.iter().any(|corners| corners[0].is_finite());
        Ok(Self(Arc::new(Surface {
            info: MeshInfo { triangles: triangles.len(), area, bounds, parts, has_uvs, warnings },
            neighbours: links.neighbours,
            reversible: two_sided.iter().zip(&sides.flip).map(|(both, flipped)| both | flipped).collect(),
            patches: sides.patches,
            patch_count: sides.patch_count,
            corner_normals: OnceLock::new(),
            radius: positions.iter().map(|position| position.length_squared()).fold(0.0, f32::max).sqrt(),
            frame,
            positions,
            triangles,
            joints,
            normals,
            uvs,
            colours,
            areas,
            bvh,
        })))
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
        self.triangles[triangle as usize].map(|corner| self.positions[corner as usize])
    }

    /// The vertices by which a triangle is joined to its neighbours.
    fn joints(&self, triangle: usize) -> [u32; 3] {
        *self.joints.get(triangle).unwrap_or(&self.triangles[triangle])
    }

    pub fn area(&self) -> f32 {
        self.areas[self.areas.len() - 1] as f32
    }

    pub fn bounds(&self) -> Aabb {
        self.bvh.bounds()
    }
}

/// The normal of a triangle, twice its area long. Double precision keeps a sliver's direction.
#[inline]
fn area_vector(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    (b - a).cross(c - a)
}

/// The chosen items, in the order given. An empty list stays empty.
fn gather<T: Copy + Send + Sync>(items: &[T], chosen: &[u32]) -> Vec<T> {
    if items.is_empty() { Vec::new() } else { chosen.par_iter().map(|&index| items[index as usize]).collect() }
}
