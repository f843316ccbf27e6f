//! Seeded random cases, against a second method, a peer library or brute force.

use crate::shapes::{Dice, Shape};
use frostwork::geometry::planar::{Convex, Gjk, Lasso, Sat};
use frostwork::geometry::{DAabb, DRay, Obb, Ray};
use frostwork::glam::{DQuat, DVec2, DVec3, dvec2};
use frostwork::placement::Container;
use frostwork::spatial::{DynamicBvh, Handle, TriangleBvh};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

fn convex(dice: &mut Dice, on_grid: bool) -> Convex {
    let snap = |point: DVec2| if on_grid { point.round() } else { point };
    let (center, radius) = (snap(dice.point(2.5).truncate()), dice.range(0.6, 3.0));
    if dice.below(5) == 0 {
        return Convex::circle(center, if on_grid { radius.round() } else { radius }).unwrap();
    }
    let mut angles: Vec<f64> = (0..1 + dice.below(8)).map(|_| dice.range(0.0, 6.2)).collect();
    angles.sort_by(f64::total_cmp);
    let corners: Vec<DVec2> = angles.iter().map(|&angle| snap(center + DVec2::from_angle(angle) * radius)).collect();
    Convex::polygon(&corners).unwrap_or_else(|_| convex(dice, on_grid))
}

#[test]
fn sat_and_gjk_agree_also_on_flat_and_touching_shapes() {
    let (mut dice, mut touching) = (Dice(10), 0);
    for case in 0..30_000 {
        let [a, b] = [(); 2].map(|()| convex(&mut dice, case % 2 == 0));
        let (sat, gjk) = (Sat::new(&a, &b).contact, Gjk::new(&a, &b).contact);
        assert_eq!(sat.is_some(), gjk.is_some(), "{a:?} {b:?}");
        let Some((sat, gjk)) = sat.zip(gjk) else { continue };
        assert!((sat.depth - gjk.depth).abs() < 1e-7, "{a:?} {b:?}");
        touching += usize::from(sat.depth == 0.0);
        let moved: Vec<DVec2> = b.corners().iter().map(|&corner| corner + gjk.mtv).collect();
        let moved = if b.radius() > 0.0 { Convex::circle(moved[0], b.radius()) } else { Convex::polygon(&moved) };
        assert!(a.contact(&moved.unwrap()).is_some_and(|left| left.depth < 1e-7), "{a:?} {b:?}");
    }
    assert!(touching > 500);
}

fn random_box(dice: &mut Dice, reach: f64) -> Obb {
    let turn = [dice.point(3.0), dice.point(1e-4), DVec3::Y * dice.unit(), DVec3::ZERO][dice.below(4)];
    Obb::new(dice.point(reach), dice.point(1.0).abs() + 0.05, DQuat::from_scaled_axis(turn)).unwrap()
}

#[test]
fn boxes_overlap_when_parry_says_so_and_the_mtv_parts_them() {
    use parry3d_f64::{math::Pose, query::intersection_test, shape::Cuboid};
    let (mut dice, mut hits) = (Dice(11), 0);
    for _ in 0..30_000 {
        let [a, b] = [(); 2].map(|()| random_box(&mut dice, 1.2));
        let pose = |shape: &Obb| Pose::from_parts(shape.center(), shape.rotation());
        let theirs = intersection_test(&pose(&a), &Cuboid::new(a.half()), &pose(&b), &Cuboid::new(b.half())).unwrap();
        assert_eq!((a.overlaps(&b), a.contact(&b).is_some()), (theirs.intersecting, theirs.intersecting));
        let Some(contact) = a.contact(&b) else { continue };
        let least = a.axis_overlaps(&b).iter().flatten().map(|axis| axis.overlap).fold(f64::MAX, f64::min);
        let roomy = |shape: &Obb| Obb::new(shape.center(), shape.half() + 1e-7, shape.rotation()).unwrap();
        assert!(
            (least - contact.depth).abs() < 1e-6
                && roomy(&a).contains(contact.point)
                && roomy(&b).contains(contact.point)
        );
        let moved = |share: f64| Obb::new(b.center() + contact.mtv * share, b.half(), b.rotation()).unwrap();
        assert!(a.overlaps(&moved(0.99)) && !a.overlaps(&moved(1.01)));
        hits += 1;
    }
    assert!(hits > 5000);
}

#[test]
fn the_dynamic_bvh_matches_brute_force_through_every_kind_of_change() {
    let (mut dice, mut tree, mut all) = (Dice(12), DynamicBvh::<Obb>::default(), BTreeMap::<Handle, Obb>::new());
    for round in 0..3000 {
        let (shape, old) = (random_box(&mut dice, 8.0), all.keys().nth(dice.below(all.len())).copied());
        match (dice.below(if round < 2000 { 9 } else { 4 }), old) {
            (0..=2, Some(old)) => {
                assert_eq!((tree.remove(old), tree.remove(old), tree.get(old)), (all.remove(&old), None, None))
            }
            (3, Some(old)) if round % 5 != 0 => {
                *tree.update(old, shape.bounds()).unwrap() = shape;
                all.insert(old, shape);
            }
            (3, _) => {
                tree.update_all(|item| {
                    *item = Obb::new(item.center() + dice.point(0.3), item.half(), item.rotation()).unwrap();
                    item.bounds()
                });
                all = tree.iter().map(|(handle, item)| (handle, *item)).collect();
            }
            _ => drop(all.insert(tree.insert(shape.bounds(), shape), shape)),
        }
        assert!(tree.len() == all.len() && tree.depth() as f64 <= 1.45 * (all.len() as f64 + 2.0).log2());
        let (probe, mut found) = (random_box(&mut dice, 8.0), vec![]);
        let _ = tree.query::<()>(probe.bounds(), |handle, _| {
            found.push(handle);
            ControlFlow::Continue(())
        });
        found.sort();
        assert!(
            found
                .iter()
                .eq(all.iter().filter(|(_, item)| item.bounds().meets(probe.bounds())).map(|(handle, _)| handle))
        );
        assert_eq!(tree.can_place(&probe), !all.values().any(|item| item.overlaps(&probe)));
        if round % 100 == 0 {
            let (boxes, mut pairs): (Vec<(Handle, DAabb)>, _) =
                (all.iter().map(|(handle, item)| (*handle, item.bounds())).collect(), vec![]);
            tree.pairs(|[(a, _), (b, _)]| pairs.push((a.min(b), a.max(b))));
            pairs.sort();
            let brute =
                boxes.iter().flat_map(|a| boxes.iter().filter(|b| a.0 < b.0 && a.1.meets(b.1)).map(|b| (a.0, b.0)));
            assert!(pairs.into_iter().eq(brute));
        }
    }
}

#[test]
fn no_ray_from_inside_slips_through_a_corner_or_an_edge_at_any_scale() {
    for scale in [1e-3, 1.0, 1e4] {
        let shape = Shape::ball(40).moved(|point| point * (1.0 + 0.05 * (7.0 * point.x).sin()) * scale);
        let (mut dice, positions, mesh) = (Dice(13), shape.singles(), shape.mesh());
        let bvh = TriangleBvh::new(&positions, &shape.triangles).unwrap();
        for case in 0..100_000 {
            let [a, b, _] = shape.triangles[dice.below(shape.triangles.len())].map(|corner| positions[corner as usize]);
            let (origin, target) =
                (dice.point(0.2 * scale).as_vec3(), if case % 2 == 0 { a } else { a.lerp(b, dice.unit() as f32) });
            let ray = Ray::new(origin, target - origin).unwrap();
            assert!(bvh.cast(&ray).is_some_and(|hit| (hit.t - 1.0).abs() < 1e-4), "lost a ray at scale {scale}");
            if case % 15 == 0 {
                assert_eq!(bvh.crossings(&ray), 1);
                assert!(
                    (mesh.cast(&DRay::new(origin.as_dvec3(), ray.direction().as_dvec3()).unwrap()).unwrap().t - 1.0)
                        .abs()
                        < 1e-4
                );
            }
        }
    }
}

#[test]
fn a_mesh_holds_the_points_and_boxes_that_the_formula_says() {
    let (container, mut dice) = (Container::mesh(&Shape::cuboid(DVec3::splat(2.0)).mesh()), Dice(14));
    for _ in 0..2000 {
        let shape = random_box(&mut dice, 2.5);
        assert_eq!(container.contains(shape.center()), shape.center().abs().max_element() < 2.0);
        assert_eq!(container.holds(&shape), shape.corners().iter().all(|corner| corner.abs().max_element() < 2.0));
    }
}

/// Strokes along the lines of a grid retrace and touch themselves all the time, and a flood fill gives the answer.
#[test]
fn a_lasso_encloses_what_a_flood_from_outside_cannot_reach() {
    let mut dice = Dice(15);
    for _ in 0..3000 {
        let (mut stroke, mut wet) = (vec![[6, 6]], [[None; 13]; 13]);
        for _ in 0..2 + dice.below(14) {
            let (from, mut to) = (stroke[stroke.len() - 1], stroke[stroke.len() - 1]);
            to[dice.below(2)] = 2 + 2 * dice.below(5);
            (from[0].min(to[0])..=from[0].max(to[0]))
                .for_each(|x| (from[1].min(to[1])..=from[1].max(to[1])).for_each(|y| wet[x][y] = Some(false)));
            stroke.push(to);
        }
        let mut open = vec![[0usize, 0]];
        while let Some([x, y]) = open.pop() {
            if x < 13 && y < 13 && wet[x][y].is_none() {
                wet[x][y] = Some(true);
                open.extend([[x + 1, y], [x, y + 1], [x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]]);
            }
        }
        let lasso = Lasso::new(&stroke.iter().map(|&[x, y]| dvec2(x as f64, y as f64)).collect::<Vec<_>>()).unwrap();
        assert_eq!(lasso.is_closed(), wet.as_flattened().contains(&None), "{stroke:?}");
        for (x, y) in (0..36).map(|cell| (cell % 6 * 2 + 1, cell / 6 * 2 + 1)) {
            assert_eq!(lasso.encloses(dvec2(x as f64, y as f64)), wet[x][y].is_none(), "{stroke:?}");
        }
    }
}
