//! Growth: against the same steps on peer libraries, and against itself at other sizes.

use crate::Outcome;
use crate::inputs::{Inputs, Triangles};
use crate::timing::{alone, best, faster, in_own_process, longer, race, with_threads};
use frostwork::geometry::{Circle, segment_distance};
use frostwork::glam::{Mat3, Vec3};
use frostwork::{Frost, Mesh, Point, Preset, Settings};
use kiddo::{KdTree, SquaredEuclidean};
use parry3d::bounding_volume::Aabb;
use parry3d::shape::TriMesh;

/// For us and for the peer.
const TRIES: usize = 5;

pub fn grow(mesh: &Mesh, segments: u32) -> frostwork::Result<Frost> {
    let mut settings = Settings::preset(Preset::Fern);
    settings.segments = segments;
    Frost::grow(mesh, &settings)
}

pub fn run(inputs: &Inputs) -> Outcome {
    let mesh = inputs.mesh.repaired()?;
    let time =
        |threads: usize, mesh: &Mesh, segments: u32| with_threads(threads, || best(TRIES, || grow(mesh, segments)));
    alone("The preset `fern`, 2 threads", time(2, &mesh, Settings::default().segments));
    let (frost, two) = (grow(&mesh, 1_000_000)?, time(2, &mesh, 1_000_000));
    let (points, peer) = (
        frost.points().collect::<Vec<_>>(),
        TriMesh::new(inputs.mesh.positions.clone(), inputs.mesh.triangles.clone())?,
    );
    let theirs = best(TRIES, || replay(&points, frost.step() as f32, &inputs.mesh, &peer));
    let one = time(1, &mesh, 1_000_000);
    let work = format!("Grow {} segments, 1 thread", frost.segment_count());
    faster(&work, one, "our replay on parry3d's BVH and kiddo, 1 thread", theirs);
    let once = |threads: usize| drop(with_threads(threads, || grow(&mesh, 1_000_000)));
    race("The same, 2 threads", 1, || once(2), "1 thread", || once(1));

    let [small, [seconds, bytes, count]] =
        [in_own_process(3, "1000000", &inputs.mesh_path)?, in_own_process(3, "10000000", &inputs.mesh_path)?];
    longer(
        &format!("Grow {count} segments, in {:.0} bytes each at peak", bytes / count),
        seconds,
        "a tenth as many",
        small[0] / small[2] * count / 10.0,
    );
    let dense = inputs.mesh.dense();
    let (ours, beside) = (
        format!("Grow 1M segments on {} triangles", dense.triangles.len()),
        format!("on {}", inputs.mesh.triangles.len()),
    );
    longer(&ours, time(2, &dense.repaired()?, 1_000_000), &beside, two);
    Ok(())
}

/// Takes each step of a finished frost again on the peers: the circle against the triangles that parry3d finds, then
/// the stop, moat and crossing rules against the points that kiddo finds. Each branch also gets the one refused step
/// that ended it. Steering, scheduling and side branches that never grew are left out, all in the peers' favour.
fn replay(points: &[Point], step: f32, mesh: &Triangles, peer: &TriMesh) -> usize {
    let (mut tree, mut known, mut refused) =
        (KdTree::<f32, 3>::with_capacity(points.len()), Vec::with_capacity(points.len()), 0);
    // kiddo cannot split a bucket whose points share a coordinate, as they do on a flat face, so they are turned.
    let turn = Mat3::from_axis_angle(Vec3::new(0.6, 0.64, 0.48), 0.7);
    let mut last = vec![0; points.len()];
    points.iter().enumerate().for_each(|(index, point)| last[point.branch as usize] = index);
    let settings = Settings::preset(Preset::Fern);
    let moat = settings.moat * ((1.0 - settings.coverage) / 0.2).min(1.0);
    for (index, point) in points.iter().enumerate() {
        let Some(parent) = point.parent.map(|parent| &points[parent]) else { continue };
        let heading = (point.position - parent.position).as_vec3();
        for from in [parent, point].into_iter().take(if last[point.branch as usize] == index { 2 } else { 1 }) {
            let center = from.position.as_vec3();
            let circle = Circle {
                center,
                radius: step,
                axis_x: from.normal,
                axis_y: heading.reject_from_normalized(from.normal).normalize_or(Vec3::X),
            };
            let region = Aabb::from_half_extents(
                center,
                (circle.axis_x.powf(2.0) + circle.axis_y.powf(2.0)).map(f32::sqrt) * step * 1.02,
            );
            let hits =
                peer.bvh().intersect_aabb(&region).flat_map(|triangle| circle.hits(mesh.corners(triangle as usize)));
            let Some(hit) = hits.filter(|hit| hit.front).max_by(|a, b| a.direction.x.total_cmp(&b.direction.x)) else {
                continue;
            };
            let (end, reach) = ((turn * hit.point).to_array(), moat.max(2.13) * step);
            let is_refused = tree.within_unsorted::<SquaredEuclidean>(&end, reach * reach).iter().any(|found| {
                let [position, before, normal]: [Vec3; 3] = known[found.item as usize];
                let crosses = || {
                    position != center
                        && before != center
                        && (position + before).distance_squared(center + hit.point) < (2.26 * step).powi(2)
                        && segment_distance(
                            [center, hit.point].map(Vec3::as_dvec3),
                            [before, position].map(Vec3::as_dvec3),
                        ) < 0.13 * f64::from(step)
                };
                normal.dot(from.normal) > -0.35 && (found.distance < (settings.stop_radius * step).powi(2) || crosses())
            });
            refused += usize::from(is_refused);
        }
        known.push([point.position.as_vec3(), parent.position.as_vec3(), point.normal]);
        tree.add(&(turn * point.position.as_vec3()).to_array(), known.len() as u64 - 1);
    }
    refused
}
