//! Distance, depth and time of impact of convex solids, against parry in double precision.

use crate::Outcome;
use crate::inputs::{Dice, Inputs};
use crate::timing::{best, faster};
use frostwork::geometry::{Obb, Solid};
use frostwork::glam::{DQuat, DVec3};
use parry3d_f64::math::Pose;
use parry3d_f64::query::{ShapeCastOptions, cast_shapes, contact};
use parry3d_f64::shape::SharedShape;
use std::hint::black_box;

const PAIRS: usize = 20_000;
const HULL_POINTS: usize = 16;
const MOTION: DVec3 = DVec3::new(-4.0, 0.0, 0.0);

/// One shape in its own frame for each side, and its pose. Posing is part of the work of both.
type Twins = (Solid, Pose, SharedShape);

fn posed((solid, pose, _): &Twins) -> Solid {
    solid.posed(pose.rotation, pose.translation).expect("the poses are finite")
}

/// A sphere, a capsule, a box or a hull, for both.
fn random(dice: &mut Dice, kind: usize, around: DVec3) -> Result<Twins, Box<dyn std::error::Error>> {
    let [place, size, turn] = [(); 3].map(|()| dice.point().as_dvec3());
    let (center, size, rotation) = (around + place, 0.6 + 0.3 * size, DQuat::from_scaled_axis(turn * 3.0));
    let pose = Pose::from_parts(center, rotation);
    Ok(match kind % 4 {
        0 => (Solid::sphere(DVec3::ZERO, size.x)?, pose, SharedShape::ball(size.x)),
        1 => {
            let ends = [-size.y, size.y].map(|y| DVec3::Y * y);
            (Solid::capsule(ends, size.x / 2.0)?, pose, SharedShape::capsule_y(size.y, size.x / 2.0))
        }
        2 => (Obb::new(DVec3::ZERO, size, DQuat::IDENTITY)?.into(), pose, SharedShape::cuboid(size.x, size.y, size.z)),
        _ => {
            let points: Vec<DVec3> = (0..HULL_POINTS).map(|_| dice.point().as_dvec3().normalize() * size).collect();

            (Solid::hull(&points)?, pose, SharedShape::convex_hull(&points).ok_or("a hull is flat")?)
        }
    })
}

pub fn run(_: &Inputs) -> Outcome {
    let mut dice = Dice(5);
    for (work, offset, is_colliding) in [("depth and MTV", 0.0, true), ("distance and closest points", 3.0, false)] {
        let mut pairs = Vec::new();
        for index in 0..PAIRS {
            pairs.push([random(&mut dice, index, DVec3::ZERO)?, random(&mut dice, index / 4, DVec3::X * offset)?]);
        }
        pairs.retain(|[a, b]| posed(a).separation(&posed(b)).collides == is_colliding);
        let each = |seconds: f64| seconds / pairs.len() as f64;
        let ours = |[a, b]: &[Twins; 2]| {
            let found = black_box(posed(a).separation(&posed(b)));
            found.distance - found.depth
        };
        let theirs = |[a, b]: &[Twins; 2]| Some(black_box(contact(&a.1, &*a.2, &b.1, &*b.2, 100.0)).ok()??.dist);
        let apart = pairs.iter().filter(|pair| theirs(pair).is_none_or(|gap| (gap - ours(pair)).abs() > 1e-4)).count();
        let us = best(7, || pairs.iter().map(ours).sum::<f64>());
        let them = best(7, || pairs.iter().filter_map(theirs).sum::<f64>());
        let title = format!("Two solids: {work}; {apart} of {} differ by over 1e-4", pairs.len());
        faster(&title, each(us), "parry3d-f64 `contact`", each(them));
        if !is_colliding {
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let cast =
                |[a, b]: &[Twins; 2]| cast_shapes(&a.1, DVec3::ZERO, &*a.2, &b.1, MOTION, &*b.2, options).ok()?;
            let us =
                best(7, || pairs.iter().filter_map(|[a, b]| posed(a).time_of_impact(&posed(b), MOTION)).sum::<f64>());
            let them = best(7, || pairs.iter().filter_map(cast).map(|hit| hit.time_of_impact).sum::<f64>());
            faster("Two solids: time of impact", each(us), "parry3d-f64 `cast_shapes`", each(them));
        }
    }
    Ok(())
}
