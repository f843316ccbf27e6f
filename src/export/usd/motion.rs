//! A model's clip in USD, as time samples of its points and of the frost that rides on them.

use super::{array, triple};
use crate::Progress;
use crate::export::Item;
use crate::frost::Foothold;
use crate::geometry::Aabb;
use crate::mesh::{Figure, Pose};
use glam::{DVec3, Quat, Vec3};
use std::io::{self, Write};

/// In all of an object's samples, which is about 400 MB of text.
const MOST_POINTS: usize = 12_000_000;
/// About as many as one crystal, ring or drop has.
const POINTS_A_PIECE: usize = 8;

/// The poses that are written.
pub(super) struct Motion<'a> {
    /// The one that the plain values are in.
    figure: Figure<'a>,
    /// Each frame, with its clip and the seconds of that.
    frames: Vec<(u32, usize, f64)>,
    /// What points are measured from.
    origin: DVec3,
}

fn place_of(figure: Figure, Foothold { triangle, weights }: Foothold) -> Vec3 {
    let [a, b, c] = figure.pose.map_or_else(|| figure.mesh.surface().corners(triangle), |pose| pose.corners(triangle));
    a * weights.x + b * weights.y + c * weights.z
}

fn turn_of(figure: Figure, triangle: u32) -> Quat {
    figure.pose.map_or(Quat::IDENTITY, |pose| pose.strains[triangle as usize].turn)
}

impl<'a> Motion<'a> {
    /// Where every frame would be too much, the model and its frost skip the same ones, and so stay together.
    pub fn of(Item { frost, options }: Item<'a>, origin: DVec3, progress: &Progress) -> Self {
        let first = options.shot.as_ref().map_or(0, |shot| shot.first_frame);
        let posed = (first..)
            .zip(&options.motion)
            .filter_map(|(frame, stance)| stance.pose.map(|(clip, seconds)| (frame, clip, seconds)));
        let mut frames: Vec<(u32, usize, f64)> = posed.collect();
        if frames.iter().all(|frame| frame.2 == frames[0].2) {
            frames.clear();
        }
        if let Some(&last) = frames.last() {
            let points =
                frost.vertex_count() + POINTS_A_PIECE * frost.pieces().count() + 4 * frost.mesh().info().triangles;
            let stride = (points * frames.len()).div_ceil(MOST_POINTS);
            if stride > 1 {
                frames = frames.into_iter().step_by(stride).chain([last]).collect();
                frames.dedup();
                progress.warn(format!(
                    "the USD has the pose on one frame in {stride}; for all, lower `segments` or `duration`"
                ));
            }
        }
        Self { figure: frost.figure(), frames, origin }
    }

    pub fn is_still(&self) -> bool {
        self.frames.is_empty()
    }

    /// With their extent, which is grown by `margin`. Each point is in local coordinates, and is asked for its foothold only if it moves.
    pub fn write_points(
        &self,
        out: &mut impl Write,
        points: &[Vec3],
        foothold: impl Fn(usize) -> Foothold,
        margin: f32,
        progress: &Progress,
    ) -> io::Result<()> {
        let frame = self.figure.mesh.frame();
        let in_file = |point: Vec3| (frame.source(point) - self.origin).as_vec3();
        let mut bounds = Aabb::of(points.iter().copied().map(in_file));
        array(out, "point3f[] points", points.iter().map(|&point| triple(in_file(point))), "", progress)?;
        let footholds: Vec<Foothold> = (0..points.len()).filter(|_| !self.is_still()).map(foothold).collect();
        self.write_samples(out, "point3f[] points", progress, |posed| {
            let carried = |(&point, &foothold): (&Vec3, &Foothold)| {
                let turn = turn_of(posed, foothold.triangle) * turn_of(self.figure, foothold.triangle).inverse();
                in_file(place_of(posed, foothold) + turn * (point - place_of(self.figure, foothold)))
            };
            let moved: Vec<Vec3> = points.iter().zip(&footholds).map(carried).collect();
            bounds = bounds.union(Aabb::of(moved.iter().copied()));
            moved
        })?;
        if points.is_empty() {
            return Ok(());
        }
        let bounds = bounds.grown(margin);
        array(out, "float3[] extent", [bounds.min, bounds.max].map(triple).into_iter(), "", progress)
    }

    /// Each with the triangle that turns it.
    pub fn write_normals(
        &self,
        out: &mut impl Write,
        normals: &[(Vec3, u32)],
        interpolation: &str,
        progress: &Progress,
    ) -> io::Result<()> {
        let rounded = |normal: Vec3| (normal * 1e4).round() / 1e4;
        array(
            out,
            "normal3f[] normals",
            normals.iter().map(|&(normal, _)| triple(rounded(normal))),
            interpolation,
            progress,
        )?;
        self.write_samples(out, "normal3f[] normals", progress, |posed| {
            let turned = |&(normal, triangle): &(Vec3, u32)| {
                rounded(turn_of(posed, triangle) * turn_of(self.figure, triangle).inverse() * normal)
            };
            normals.iter().map(turned).collect()
        })
    }

    fn write_samples(
        &self,
        out: &mut impl Write,
        name: &str,
        progress: &Progress,
        mut values: impl FnMut(Figure) -> Vec<Vec3>,
    ) -> io::Result<()> {
        if self.is_still() {
            return Ok(());
        }
        writeln!(out, "        {name}.timeSamples = {{")?;
        for &(frame, clip, seconds) in &self.frames {
            let pose = Pose::new(self.figure.mesh, clip, seconds);
            write!(out, "            {frame}: ")?;
            super::list(out, values(Figure { pose: Some(&pose), ..self.figure }).into_iter().map(triple), progress)?;
            writeln!(out, ",")?;
        }
        writeln!(out, "        }}")
    }
}
