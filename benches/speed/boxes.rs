//! Oriented boxes: one pair, and all pairs among many that move.

use crate::Outcome;
use crate::inputs::{Dice, Inputs};
use crate::timing::{best, faster, race};
use frostwork::geometry::{DAabb, Obb};
use frostwork::glam::{DQuat, DVec3};
use frostwork::spatial::DynamicBvh;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::details::contact_cuboid_cuboid;
use parry3d::shape::Cuboid;
use std::hint::black_box;

const FRAMES: usize = 120;

fn random_box(dice: &mut Dice, reach: f64) -> frostwork::Result<Obb> {
    let [place, size, turn] = [(); 3].map(|()| dice.point().as_dvec3());
    Obb::new(place * reach, 0.6 + 0.3 * size, DQuat::from_scaled_axis(turn * 3.0))
}

pub fn run(_: &Inputs) -> Outcome {
    let mut dice = Dice(2);
    let mut pairs = (0..40_000)
        .map(|_| Ok([random_box(&mut dice, 0.8)?, random_box(&mut dice, 0.8)?]))
        .collect::<frostwork::Result<Vec<_>>>()?;
    pairs.retain(|[a, b]| a.overlaps(b));
    let convert = |shape: Obb| {
        (Pose::from_parts(shape.center().as_vec3(), shape.rotation().as_quat()), Cuboid::new(shape.half().as_vec3()))
    };
    let peers: Vec<_> = pairs.iter().map(|pair| pair.map(convert)).collect();
    race(
        "Two overlapping boxes: depth, MTV and contact",
        pairs.len(),
        || pairs.iter().for_each(|[a, b]| _ = black_box(a.contact(b))),
        "parry3d's `contact_cuboid_cuboid`",
        || peers.iter().for_each(|[a, b]| _ = black_box(contact_cuboid_cuboid(&a.0.inv_mul(&b.0), &a.1, &b.1, 0.0))),
    );

    for count in [100, 1000, 10_000] {
        let start = (0..count)
            .map(|_| Ok((random_box(&mut dice, 2.0 * (count as f64).cbrt())?.bounds(), dice.point().as_dvec3() / 30.0)))
            .collect::<frostwork::Result<Vec<_>>>()?;
        let at = |index: usize, frame: usize| {
            let (DAabb { min, max }, shift): (_, DVec3) = (start[index].0, start[index].1 * frame as f64);
            DAabb { min: min + shift, max: max + shift }
        };
        let (mut by_us, mut by_all, mut by_them) = (0usize, 0, 0);
        let mut ours = || {
            let mut tree: DynamicBvh<usize> = (0..count).map(|index| (at(index, 0), index)).collect();
            for frame in 0..FRAMES {
                tree.update_all(|index| at(*index, frame));
                by_us = 0;
                tree.pairs(|_| by_us += 1);
            }
        };
        let brute = best(3, || {
            let boxes: Vec<DAabb> = (0..count).map(|index| at(index, FRAMES - 1)).collect();
            by_all =
                (0..count).map(|index| boxes[..index].iter().filter(|other| other.meets(boxes[index])).count()).sum();
        });
        let single = |bounds: DAabb| Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3());
        // parry3d can tidy its tree every frame, or now and then; the faster way counts.
        let mut theirs = |every: usize| {
            let (mut tree, mut workspace) = (
                Bvh::from_leaves(
                    BvhBuildStrategy::Binned,
                    &(0..count).map(|index| single(at(index, 0))).collect::<Vec<_>>(),
                ),
                BvhWorkspace::default(),
            );
            for frame in 0..FRAMES {
                for index in 0..count {
                    tree.insert_or_update_partially(single(at(index, frame)), index as u32, 0.0);
                }
                tree.refit(&mut workspace);
                if frame % every == 0 {
                    tree.optimize_incremental(&mut workspace);
                }
                by_them = 0;
                tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |_, _| by_them += 1);
            }
        };
        let tidyings = [1, 8, FRAMES].map(|every| (best(3, || theirs(every)), every));
        let every = tidyings.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |fastest| fastest.1);
        faster(
            &format!("Move {count} boxes and find all pairs"),
            best(3, &mut ours) / FRAMES as f64,
            "brute force",
            brute,
        );
        race("The same", FRAMES, ours, "parry3d's BVH", || theirs(every));
        assert!(by_us == by_all && by_us.abs_diff(by_them) <= 2, "the three disagree: {by_us}, {by_all}, {by_them}");
    }
    Ok(())
}
