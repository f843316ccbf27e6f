use crate::shapes::{Dice, Shape};
use frostwork::geometry::{Aabb, Ray};
use frostwork::glam::DVec3;
use frostwork::spatial::TriangleBvh;
use parry3d::query::RayCast;
use std::ops::ControlFlow;

/// Triangles of very different sizes, many of them in one tight cluster, and some identical.
fn litter(count: u32, dice: &mut Dice) -> Shape {
    let mut shape = Shape::default();
    for i in 0..count {
        let (center, size) =
            if i % 3 == 0 { (dice.point(1e-4), 1e-4) } else { (dice.point(1.0), dice.unit().powi(3) * 0.5 + 0.02) };
        shape.positions.extend([(); 3].map(|()| center + dice.point(size)));
        shape.triangles.push(if i % 10 == 9 { [3, 4, 5] } else { [3 * i, 3 * i + 1, 3 * i + 2] });
    }
    shape
}

#[test]
fn box_queries_find_what_brute_force_finds() {
    let mut dice = Dice(4);
    for count in [0, 1, 4, 5, 37, 3000] {
        let shape = litter(count, &mut dice);
        let bvh = TriangleBvh::new(&shape.singles(), &shape.triangles).unwrap();
        for reach in [1e-4, 1.0].repeat(50) {
            let region = Aabb::of([dice.point(reach).as_vec3(), dice.point(reach).as_vec3()]);
            let mut found = vec![];
            let _ = bvh.overlapping::<()>(region, |index, _| {
                found.push(index as usize);
                ControlFlow::Continue(())
            });
            found.sort_unstable();
            let meets = |(_, corners): &(usize, [DVec3; 3])| Aabb::of(corners.map(DVec3::as_vec3)).meets(region);
            assert_eq!(found, shape.corners().enumerate().filter(meets).map(|(index, _)| index).collect::<Vec<_>>());
        }
    }
}

#[test]
fn rays_hit_what_parry_hits_by_brute_force() {
    let (mut dice, mut hits) = (Dice(5), 0);
    for count in [0, 3, 600] {
        let shape = litter(count, &mut dice);
        let bvh = TriangleBvh::new(&shape.singles(), &shape.triangles).unwrap();
        for case in 0..2000 {
            let direction = if case % 5 == 0 { DVec3::AXES[case % 3] } else { dice.point(1.0) };
            let ray = Ray::new(dice.point(1.2).as_vec3(), direction.as_vec3()).unwrap();
            let theirs = parry3d::query::Ray::new(ray.origin(), ray.direction());
            let each = shape.corners().filter_map(|corners| {
                parry3d::shape::Triangle::from(corners.map(DVec3::as_vec3)).cast_local_ray(&theirs, f32::MAX, true)
            });
            let (expected, hit) = (each.min_by(f32::total_cmp), bvh.cast(&ray));
            assert_eq!(hit.is_some(), expected.is_some());
            if let Some((hit, t)) = hit.zip(expected) {
                let [a, b, c] = shape.corners().nth(hit.triangle as usize).unwrap().map(DVec3::as_vec3);
                assert!(
                    (hit.t - t).abs() < 1e-4
                        && ray.at(t).distance(a * hit.weights.x + b * hit.weights.y + c * hit.weights.z) < 1e-4
                );
                assert_eq!(hit.front, (b - a).cross(c - a).dot(ray.direction()) < 0.0);
                hits += 1;
            }
        }
    }
    assert!(hits > 150);
}

#[test]
fn of_triangles_that_coincide_a_ray_hits_the_first_whatever_the_scale() {
    let mut dice = Dice(6);
    let mut shape = litter(200, &mut dice);
    // So many copies that they fill leaves of their own.
    shape.triangles = shape.triangles.repeat(9);
    for (size, speed) in [(1.0, 1.0), (1e12, 1e-12), (1e-9, 1e20), (1.0, 1e-25)] {
        let positions: Vec<_> = shape.singles().into_iter().map(|position| position * size).collect();
        let bvh = TriangleBvh::new(&positions, &shape.triangles).unwrap();
        let mut hits = 0;
        for case in 0..1000 {
            let direction = if case % 4 == 0 { -DVec3::AXES[case % 3] } else { dice.point(1.0) };
            let ray = Ray::new(dice.point(1.2).as_vec3() * size, direction.as_vec3() * speed).unwrap();
            let each = (0..).zip(&shape.triangles[..200]).filter_map(|(index, corners)| {
                let corners = corners.map(|corner| positions[corner as usize]);
                Some((ray.hit_triangle(corners, Default::default(), Default::default())?.t, index))
            });
            let first = each.min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1);
            assert_eq!(bvh.cast(&ray).map(|hit| hit.triangle), first, "{size} {speed} {case}");
            hits += usize::from(first.is_some());
        }
        assert!(hits > 20);
    }
}
