//! Convex solids against brute force: every direction in which two cores can meet or part is tried.

use crate::shapes::Dice;
use frostwork::geometry::planar::{Convex, Meeting, meet};
use frostwork::geometry::{Obb, Solid};
use frostwork::glam::{DQuat, DVec2, DVec3, dvec2, dvec3};

struct Sample {
    solid: Solid,
    core: Vec<DVec3>,
    radius: f64,
}

/// On a grid, faces and edges touch and line up all the time.
fn sample(dice: &mut Dice, is_on_a_grid: bool) -> Sample {
    let mut point = |reach: f64| if is_on_a_grid { (dice.point(reach) * 2.0).round() / 2.0 } else { dice.point(reach) };
    let (center, size, turn) = (point(1.2), point(1.0).abs(), point(3.0));
    let cloud: Vec<DVec3> = (0..6).map(|_| center + point(1.0)).collect();
    match dice.below(5) {
        0 => Sample { solid: Solid::sphere(center, size.x).unwrap(), core: vec![center], radius: size.x },
        1 => Sample {
            solid: Solid::capsule([cloud[0], cloud[1]], size.x).unwrap(),
            core: cloud[..2].into(),
            radius: size.x,
        },
        2 => {
            let shape =
                Obb::new(center, size, DQuat::from_scaled_axis(if is_on_a_grid { DVec3::ZERO } else { turn })).unwrap();
            Sample { solid: shape.into(), core: shape.corners().into(), radius: 0.0 }
        }
        kind => {
            let core = cloud[..3 * (kind - 2)].to_vec();
            Sample { solid: Solid::hull(&core).unwrap(), core, radius: 0.0 }
        }
    }
}

/// The gap, or below 0 the depth: the most that any direction parts them by.
fn signed_gap(a: &Sample, b: &Sample, shift: DVec3) -> f64 {
    let mut edges = vec![DVec3::X, DVec3::Y];
    for core in [&a.core, &b.core] {
        edges.extend((0..core.len()).flat_map(|i| (0..i).map(move |j| core[i] - core[j])));
    }
    let differences: Vec<DVec3> = a.core.iter().flat_map(|p| b.core.iter().map(move |q| q + shift - p)).collect();
    let mut ways = differences.clone();
    for (index, edge) in edges.iter().enumerate() {
        ways.extend(edges[..index].iter().map(|other| other.cross(*edge)));
        ways.extend(differences.iter().map(|between| edge.cross(between.cross(*edge))));
    }
    let parting = |way: DVec3| differences.iter().map(|between| between.dot(way)).fold(f64::MAX, f64::min);
    let ways = ways.into_iter().filter_map(DVec3::try_normalize);
    ways.map(|way| parting(way).max(parting(-way))).fold(f64::MIN, f64::max) - a.radius - b.radius
}

#[test]
fn distance_depth_and_closest_points_match_brute_force() {
    let mut dice = Dice(70);
    let mut colliding = 0;
    for round in 0..1200 {
        let [a, b] = [(); 2].map(|()| sample(&mut dice, round % 2 == 0));
        let (found, gap) = (a.solid.separation(&b.solid), signed_gap(&a, &b, DVec3::ZERO));
        assert!((found.distance - found.depth - gap).abs() < 1e-7, "round {round}: {found:?}, not {gap}");
        assert_eq!(found.collides, gap < 1e-9, "round {round}");
        assert!(!found.collides || signed_gap(&a, &b, found.mtv).abs() < 1e-7, "round {round}");
        assert!((found.closest[0].distance(found.closest[1]) - gap.abs()).abs() < 1e-7, "round {round}");
        for (shape, point) in [&a, &b].into_iter().zip(found.closest) {
            let speck = Sample { solid: shape.solid.clone(), core: vec![point], radius: 0.0 };
            assert!(signed_gap(shape, &speck, DVec3::ZERO).abs() < 1e-6, "round {round}");
        }
        colliding += usize::from(found.depth > 0.0);
    }
    assert!((200..1000).contains(&colliding), "{colliding}");
}

#[test]
fn an_impact_is_the_first_touch() {
    let mut dice = Dice(71);
    let mut impacts = 0;
    for round in 0..150 {
        let [a, b] = [(); 2].map(|()| sample(&mut dice, round % 2 == 0));
        let (start, motion) = (DVec3::X * 5.0, dvec3(-9.0, 0.0, f64::from(round % 3) - 1.0));
        let time = a.solid.time_of_impact(&b.solid.moved(start), motion);
        let gap = |time: f64| signed_gap(&a, &b, start + motion * time);
        assert!(time.is_none_or(|time| gap(time).abs() < 1e-7), "round {round}");
        assert!((0..12).all(|step| gap(time.unwrap_or(1.0) * f64::from(step) / 12.0) > 0.0), "round {round}");
        impacts += usize::from(time.is_some());
    }
    assert!(impacts > 40);
}

#[test]
fn a_crate_on_a_huge_slab_far_out_has_its_true_depth() {
    let far = DVec3::splat(1e5);
    let slab = Solid::from(Obb::new(far, dvec3(200.0, 1.0, 200.0), DQuat::IDENTITY).unwrap());
    for gap in [-0.01, -1e-5, 1e-5, 0.01] {
        let place = far + dvec3(170.0, 1.25 + gap, -33.0);
        let found = slab.separation(&Obb::new(place, DVec3::splat(0.25), DQuat::from_rotation_y(0.3)).unwrap().into());
        assert!(
            (found.distance - found.depth - gap).abs() < 1e-8 && found.mtv.with_y(0.0).length() < 1e-9,
            "{found:?}"
        );
    }
}

/// Whole numbers of this size are exact as doubles, and their cross products are exact in 128 bits.
#[test]
fn nearly_collinear_segments_cross_where_whole_number_arithmetic_says() {
    let mut dice = Dice(72);
    let mut crossings = 0;
    for _ in 0..2000 {
        let way = dvec2(dice.range(1e14, 1e15), dice.range(1e14, 1e15));
        let [a, b, p, q] = [0.0, 3.0, 0.7, 2.1].map(|along| (way * along + dice.point(2.0).truncate()).round());
        let cross = |point: DVec2| {
            let [run, to] = [q - p, point - p].map(|vector| vector.to_array().map(|part| part as i128));
            (run[0] * to[1] - run[1] * to[0]) as f64
        };
        if let Meeting::Point(point) = meet([a, b], [p, q]) {
            assert!(point.distance(a.lerp(b, cross(a) / (cross(a) - cross(b)))) < 1e-12 * way.length());
            crossings += 1;
        }
    }
    assert!(crossings > 200);
}

#[test]
fn a_dent_from_single_precision_is_filled_and_a_real_one_is_refused() {
    let outline = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0], [3.0, 2.0], [1.5, 2.0], [0.0, 2.0]].map(DVec2::from);
    for turn in 0..100 {
        let place = |corner: DVec2| (DVec2::from_angle(turn.into()).rotate(corner) + 300.0).as_vec2().as_dvec2();
        assert!((Convex::polygon(&outline.map(place)).unwrap().area() - 6.0).abs() < 1e-3);
        assert!(
            Convex::polygon(&outline.map(|corner| place(if corner.x == 1.0 { corner.with_y(0.002) } else { corner })))
                .is_err()
        );
    }
}
