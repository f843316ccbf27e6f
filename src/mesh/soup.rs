//! Faces as a reader finds them: in the file's own coordinates, and not yet joined up.

use super::host::{Colour, Host, PackedNormal};
use super::rig::{Clip, Rig};
use crate::base::files::Inputs;
use crate::base::fingerprint::Fingerprint;
use crate::base::text::{counted, excerpt, grouped};
use crate::geometry::{DAabb, triangulate};
use crate::{Error, Result};
use glam::{DVec3, Vec2};

/// The most triangles in one mesh.
pub(crate) const MOST_TRIANGLES: usize = 50_000_000;
/// The most corners of one face.
const MOST_CORNERS: usize = 100_000;

/// A polygon whose corners are valid indices. Each other list is by corner, or empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Face<'a> {
    pub corners: &'a [u32],
    pub uvs: &'a [Vec2],
    pub second_uvs: &'a [Vec2],
    pub colours: &'a [Colour],
    pub painted: &'a [Colour],
    pub normals: &'a [PackedNormal],
    pub material: Option<u32>,
    pub object: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Soup {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// By triangle, or empty.
    pub uvs: Vec<[Vec2; 3]>,
    /// By triangle, or empty.
    pub colours: Vec<[Colour; 3]>,
    pub warnings: Vec<String>,
    /// Whether the format repeats vertices as a matter of course, so that welding them is no repair.
    pub is_unindexed: bool,
    pub short_faces: usize,
    pub faces_on_nan: usize,
    /// A warning about an object that only a clip brings to its size.
    pub shrunken: Option<String>,
    /// How many of the rig's clips are the file's own.
    pub own_clips: usize,
    pub inputs: Inputs,
    pub host: Host,
}

impl Soup {
    /// Refuses a mesh that has, or promises, too many triangles.
    pub fn check_count(triangles: u64) -> Result<()> {
        if triangles > MOST_TRIANGLES as u64 {
            return Err(Error::invalid(format!(
                "over the limit of {} triangles; decimate it first",
                grouped(MOST_TRIANGLES)
            )));
        }
        Ok(())
    }

    /// Adds a polygon that is only a shape.
    #[inline]
    pub fn add_plain(&mut self, corners: &[u32]) -> Result<()> {
        self.add(Face { corners, ..Face::default() })
    }

    #[inline]
    pub fn add(&mut self, face: Face) -> Result<()> {
        let corners = face.corners;
        Self::check_count((self.triangles.len() + corners.len().saturating_sub(2)) as u64)?;
        if corners.len() < 3 {
            self.short_faces += 1;
        } else if !corners.iter().all(|&corner| self.positions[corner as usize].is_finite()) {
            self.faces_on_nan += 1;
        } else if corners.len() == 3 {
            self.add_triangle([0, 1, 2], face);
        } else if corners.len() > MOST_CORNERS {
            return Err(Error::invalid(format!(
                "a face has over {} corners; triangulate it first",
                grouped(MOST_CORNERS)
            )));
        } else {
            let points: Vec<DVec3> = corners.iter().map(|&corner| self.positions[corner as usize]).collect();
            triangulate(&points, |picked| self.add_triangle(picked, face));
        }
        self.host.numbering.end_polygon(corners.len());
        Ok(())
    }

    #[inline]
    fn add_triangle(&mut self, picked: [usize; 3], face: Face) {
        /// A list is begun by the first triangle that has something for it.
        fn put<T: Copy>(list: &mut Vec<[T; 3]>, index: usize, picked: [usize; 3], values: &[T], none: T) {
            if !values.is_empty() {
                list.resize(index, [none; 3]);
                list.push(picked.map(|corner| values[corner]));
            }
        }
        let index = self.triangles.len();
        self.host.numbering.add_triangle(index, picked, face.corners.len());
        self.triangles.push(picked.map(|corner| face.corners[corner]));
        if !face.uvs.is_empty() && picked.iter().all(|&corner| face.uvs[corner].is_finite()) {
            put(&mut self.uvs, index, picked, face.uvs, Vec2::NAN);
        }
        put(&mut self.colours, index, picked, face.colours, [0; 4]);
        put(&mut self.host.painted, index, picked, face.painted, [0; 4]);
        put(&mut self.host.second_uvs, index, picked, face.second_uvs, Vec2::NAN);
        put(&mut self.host.normals, index, picked, face.normals, [0; 3]);
        if let Some(material) = face.material {
            self.host.material_of.resize(index, u32::MAX);
            self.host.material_of.push(material);
        }
        if let Some(object) = face.object {
            self.host.object_of.resize(index, u32::MAX);
            self.host.object_of.push(object);
        }
    }

    /// Keeps the rig that placed the positions, if anything can move it.
    pub fn set_rig(&mut self, mut rig: Rig) {
        let mut taken = std::collections::HashSet::new();
        for (number, clip) in rig.clips.iter_mut().enumerate() {
            if clip.name.trim().is_empty() {
                clip.name = format!("clip {number}");
            }
            while !taken.insert(clip.name.clone()) {
                clip.name += &format!(" ({number})");
            }
        }
        if let Some(object) = rig.shrunken_object() {
            let name = excerpt(self.host.objects[object as usize].as_bytes());
            self.shrunken = Some(format!(
                "`{name}` is scaled to almost nothing in the rest pose, which is where frost grows; export it on a frame where it has its full size"
            ));
        }
        self.own_clips = rig.clips.len();
        rig.clips.extend(Clip::together(&rig.clips));
        if !rig.clips.is_empty() || !rig.skins.is_empty() {
            self.host.rig_vertices.clone_from(&self.triangles);
            self.host.rig = rig.into();
        }
    }

    /// Ends reading. Returns the bounds and the area of the faces.
    pub fn measure(&mut self) -> Result<(DAabb, f64)> {
        if self.triangles.is_empty() {
            return Err(Error::invalid(if self.faces_on_nan > 0 {
                "no faces are left: every face has a vertex that is NaN or infinite"
            } else {
                "no faces, only points or lines; export it as a polygon mesh"
            }));
        }
        fn complete<T: Clone>(list: &mut Vec<T>, count: usize, none: T) {
            if !list.is_empty() {
                list.resize(count, none);
            }
        }
        let count = self.triangles.len();
        complete(&mut self.uvs, count, [Vec2::NAN; 3]);
        complete(&mut self.colours, count, [[0; 4]; 3]);
        complete(&mut self.host.painted, count, [[0; 4]; 3]);
        complete(&mut self.host.second_uvs, count, [Vec2::NAN; 3]);
        complete(&mut self.host.normals, count, [[0; 3]; 3]);
        complete(&mut self.host.material_of, count, u32::MAX);
        complete(&mut self.host.object_of, count, u32::MAX);
        let (mut bounds, mut area) = (DAabb::EMPTY, 0.0);
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.positions[corner as usize]);
            bounds = bounds.union(DAabb::of([a, b, c]));
            area += (b - a).cross(c - a).length() / 2.0;
        }
        let size = bounds.size().max_element();
        if size != 0.0 && !(1e-30..=1e30).contains(&size) {
            return Err(Error::invalid(format!("the mesh is {size:e} across; scale it to between 1e-30 and 1e30")));
        }
        Ok((bounds, area))
    }

    /// Of the corners of every triangle, in order.
    pub fn fingerprint(&self) -> u64 {
        let mut fingerprint = Fingerprint::default();
        for &corner in self.triangles.as_flattened() {
            let [x, y, z] = self.positions[corner as usize].to_array().map(f64::to_bits);
            fingerprint.add(x ^ y.rotate_left(21) ^ z.rotate_left(42));
        }
        fingerprint.0
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.extend(self.shrunken.clone());
        if self.faces_on_nan > 0 {
            warnings.push(format!("dropped {} on a NaN or infinite vertex", counted(self.faces_on_nan, "face")));
        }
        if self.short_faces > 0 {
            warnings.push(format!("skipped {} with fewer than three corners", counted(self.short_faces, "face")));
        }
        warnings
    }
}
