//! A surface at one moment of a clip. Its triangles keep their numbers, so whatever is anchored to one goes along with it.
//!
//! Places are in the mesh's local coordinates.

use super::{Clip, Part, Rig};
use crate::geometry::Ray;
use crate::mesh::Surface;
use crate::spatial::TriangleBvh;
use crate::{Mesh, Result};
use glam::{DMat2, DMat3, DMat4, DVec2, DVec3, Quat, Vec3};
use rayon::prelude::*;
use std::sync::OnceLock;

/// In local units. A clip that sends a vertex further, or to NaN, leaves it at the origin.
const FARTHEST: f32 = 1e6;

pub(crate) struct Pose {
    mesh: Mesh,
    pub clip: usize,
    /// Within the clip.
    pub seconds: f64,
    /// By vertex of the rig.
    pub positions: Vec<Vec3>,
    /// By triangle.
    pub strains: Vec<Strain>,
    /// How far the middle of the surface has gone, by its area at rest.
    pub travel: Vec3,
    bvh: OnceLock<TriangleBvh>,
}

/// What a pose does to one triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strain {
    pub turn: Quat,
    /// How many times longer it is than at rest: the way that it stretches most, and the way that it stretches least.
    pub most: f32,
    pub least: f32,
    /// Whether its part has become its own mirror image, so that its corners run the other way about its front.
    pub is_mirrored: bool,
}

impl Mesh {
    /// The pose of the named clip. Past its end it starts again if it `loops`, and otherwise holds.
    pub(crate) fn pose(&self, animation: &str, seconds: f64, loops: bool) -> Result<Pose> {
        let clip = self.clip_named(animation)?;
        Ok(Pose::new(self, clip, self.time_in(clip, seconds, loops)))
    }

    pub(crate) fn clip_named(&self, animation: &str) -> Result<usize> {
        Clip::find(&self.rig().clips.iter().map(|clip| clip.name.clone()).collect::<Vec<_>>(), animation)
    }

    pub(crate) fn time_in(&self, clip: usize, seconds: f64, loops: bool) -> f64 {
        let duration = self.rig().clips[clip].duration;
        // The clip's own times are single precision, so its end may be a little short of what the user types.
        let is_past = seconds > duration * (1.0 + 1e-6) && duration > 0.0;
        if loops && is_past { seconds % duration } else { seconds.min(duration) }
    }

    /// From a link, such as a camera's, to the file's coordinates at a moment of a clip. It is far quicker than a whole [`Pose`].
    pub(crate) fn link_placement(&self, link: usize, clip: usize, seconds: f64) -> DMat4 {
        self.rig().during(&self.rig().clips[clip], seconds).placements[link]
    }

    pub(crate) fn rig(&self) -> &Rig {
        &self.surface().host.rig
    }
}

impl Pose {
    pub fn new(mesh: &Mesh, clip: usize, seconds: f64) -> Self {
        let surface = mesh.surface();
        let rig = mesh.rig();
        let stance = rig.during(&rig.clips[clip], seconds);
        let local = |position: DVec3| {
            let local = surface.frame.local(position);
            if local.abs().cmplt(Vec3::splat(FARTHEST)).all() { local } else { Vec3::ZERO }
        };
        let positions: Vec<Vec3> =
            rig.parts.par_iter().flat_map_iter(|part| part.positions(&stance)).map(local).collect();
        let at_rest = rig.at_rest();
        let is_mirrored =
            |part: &Part| part.matrix(&stance, 0).determinant() * part.matrix(&at_rest, 0).determinant() < 0.0;
        let mirrored: Vec<bool> = rig.parts.iter().map(is_mirrored).collect();
        let part_ends = rig.part_ends();
        let strain = |(triangle, vertices): (usize, &[u32; 3])| {
            let strain =
                Strain::between(surface.corners(triangle as u32), vertices.map(|vertex| positions[vertex as usize]));
            if mirrored[Rig::part_of(&part_ends, vertices[0])] {
                strain.mirrored(surface.normals[triangle])
            } else {
                strain
            }
        };
        let strains = surface.host.rig_vertices.par_iter().enumerate().with_min_len(4096).map(strain).collect();
        let mut travel = DVec3::ZERO;
        for (triangle, vertices) in (0..).zip(&surface.host.rig_vertices) {
            let moved: Vec3 = vertices.iter().map(|&vertex| positions[vertex as usize]).sum();
            let moved = moved - surface.corners(triangle).into_iter().sum::<Vec3>();
            travel += moved.as_dvec3() * f64::from(surface.area_of(triangle) / 3.0);
        }
        let travel = travel.as_vec3() / surface.area();
        Self { mesh: mesh.clone(), clip, seconds, positions, strains, travel, bvh: OnceLock::new() }
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    fn surface(&self) -> &Surface {
        self.mesh.surface()
    }

    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.surface().host.rig_vertices[triangle as usize].map(|vertex| self.positions[vertex as usize])
    }

    /// Where a point that lies on this triangle at rest has gone.
    pub fn carry(&self, triangle: u32, point: Vec3) -> Vec3 {
        blend(self.corners(triangle), self.surface().weights(triangle, point))
    }

    /// Built when it is first wanted, since drawing needs none.
    pub fn bvh(&self) -> &TriangleBvh {
        self.bvh.get_or_init(|| {
            TriangleBvh::new(&self.positions, &self.surface().host.rig_vertices).expect("every posed vertex is finite")
        })
    }
}

/// A mesh as it is seen: in a pose, or at rest.
#[derive(Clone, Copy)]
pub(crate) struct Figure<'a> {
    pub mesh: &'a Mesh,
    pub pose: Option<&'a Pose>,
}

impl<'a> From<&'a Mesh> for Figure<'a> {
    fn from(mesh: &'a Mesh) -> Self {
        Self { mesh, pose: None }
    }
}

impl<'a> Figure<'a> {
    pub fn bvh(self) -> &'a TriangleBvh {
        self.pose.map_or(&self.mesh.surface().bvh, Pose::bvh)
    }

    /// Where a point that lies on this triangle at rest is seen.
    pub fn carry(self, triangle: u32, point: Vec3) -> Vec3 {
        self.pose.map_or(point, |pose| pose.carry(triangle, point))
    }

    /// The triangle that a ray meets, and where that point of it lies at rest.
    pub fn rest_point(self, ray: &Ray) -> Option<(u32, Vec3)> {
        let hit = self.bvh().cast(ray)?;
        let corners = self.mesh.surface().corners(hit.triangle);
        Some((hit.triangle, if self.pose.is_some() { blend(corners, hit.weights) } else { ray.at(hit.t) }))
    }
}

/// Two are equal if they look alike.
impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.mesh.is(&other.mesh) && self.clip == other.clip && self.seconds == other.seconds
    }
}

impl std::fmt::Debug for Pose {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "clip {} at {} s", self.clip, self.seconds)
    }
}

fn blend([a, b, c]: [Vec3; 3], weights: Vec3) -> Vec3 {
    a + (b - a) * weights.y + (c - a) * weights.z
}

/// A frame whose X is along the first edge and whose Z is the normal, and the two edges from the first corner in it.
fn laid_flat(corners: [Vec3; 3]) -> (DMat3, DMat2) {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    let along = (b - a).normalize_or(DVec3::X);
    let normal = along.cross(c - a).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
    let across = normal.cross(along);
    let edges = DMat2::from_cols(DVec2::X * a.distance(b), DVec2::new(along.dot(c - a), across.dot(c - a)));
    (DMat3::from_cols(along, across, normal), edges)
}

impl Strain {
    /// The polar decomposition of the map from one triangle to the other, which has a closed form in the plane.
    pub(super) fn between(rest: [Vec3; 3], posed: [Vec3; 3]) -> Self {
        let (rest_frame, rest_edges) = laid_flat(rest);
        let (posed_frame, posed_edges) = laid_flat(posed);
        let map = posed_edges * rest_edges.inverse();
        let turning = DVec2::new(map.x_axis.x + map.y_axis.y, map.x_axis.y - map.y_axis.x);
        let shearing = DVec2::new(map.x_axis.x - map.y_axis.y, map.x_axis.y + map.y_axis.x);
        let way = turning.normalize_or(DVec2::X);
        let in_plane = DMat3::from_cols(way.extend(0.0), way.perp().extend(0.0), DVec3::Z);
        let turn = Quat::from_mat3(&(posed_frame * in_plane * rest_frame.transpose()).as_mat3());
        let most = ((turning.length() + shearing.length()) / 2.0) as f32;
        let least = ((turning.length() - shearing.length()) / 2.0) as f32;
        if most.is_finite() && turn.is_finite() {
            Self { turn: turn.normalize(), most, least, is_mirrored: false }
        } else {
            Self { turn: Quat::IDENTITY, most: 1.0, least: 1.0, is_mirrored: false }
        }
    }

    /// No turn gives a mirror image, but one that goes half way round in the triangle's plane brings its front to the right side.
    fn mirrored(self, normal: Vec3) -> Self {
        let axis = Vec3::Y.reject_from_normalized(normal).normalize_or(Vec3::X);
        Self { turn: self.turn * Quat::from_vec4(axis.extend(0.0)), is_mirrored: true, ..self }
    }
}
