//! The triangle BVH against parry3d's.

use crate::Outcome;
use crate::inputs::{Dice, Inputs};
use crate::timing::{best, faster, with_threads};
use frostwork::geometry::Ray;
use frostwork::glam::vec3;
use frostwork::spatial::TriangleBvh;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::RayCast;
use parry3d::shape::TriMesh;

const SIDE: usize = 600;

pub fn run(inputs: &Inputs) -> Outcome {
    for mesh in [inputs.mesh.clone(), inputs.mesh.dense()] {
        let (ours, theirs) = (
            TriangleBvh::new(&mesh.positions, &mesh.triangles)?,
            TriMesh::new(mesh.positions.clone(), mesh.triangles.clone())?,
        );
        let (center, size, count, mut dice) =
            (ours.bounds().center(), ours.bounds().size(), mesh.triangles.len(), Dice(1));
        let eye = center + vec3(0.3, 0.4, 1.5) * size.length();
        let pixel =
            |index: usize| vec3((index % SIDE) as f32, (index / SIDE) as f32, SIDE as f32 / 2.0) / SIDE as f32 - 0.5;
        let coherent: Vec<_> = (0..SIDE * SIDE).map(|index| (eye, center + pixel(index) * size)).collect();
        let random: Vec<_> = (0..SIDE * SIDE)
            .map(|_| (center + dice.point().normalize() * size.length(), center + dice.point() * size / 2.0))
            .collect();
        for (name, ends) in [("coherent", coherent), ("random", random)] {
            let rays = ends.iter().map(|&(from, to)| Ray::new(from, to - from)).collect::<Result<Vec<_>, _>>()?;
            let mut hits = [0; 2];
            let us = best(5, || hits[0] = rays.iter().filter_map(|ray| ours.cast(ray)).count());
            let them = best(5, || {
                hits[1] = rays
                    .iter()
                    .filter_map(|ray| {
                        theirs.cast_local_ray(&parry3d::query::Ray::new(ray.origin(), ray.direction()), f32::MAX, true)
                    })
                    .count()
            });
            assert!(hits[0].abs_diff(hits[1]) * 1000 < hits[0], "the two disagree: {hits:?}");
            faster(
                &format!("A {name} ray at {count} triangles, 1 thread"),
                us / rays.len() as f64,
                "parry3d",
                them / rays.len() as f64,
            );
        }
        let boxes = || (0..count).map(|triangle| Aabb::from_points(mesh.corners(triangle))).collect::<Vec<_>>();
        let them = [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc]
            .map(|strategy| best(3, || Bvh::from_leaves(strategy, &boxes())));
        faster(
            &format!("Build the BVH of {count} triangles, 1 thread"),
            with_threads(1, || best(3, || TriangleBvh::new(&mesh.positions, &mesh.triangles))),
            "parry3d's faster builder",
            them[0].min(them[1]),
        );
    }
    Ok(())
}
