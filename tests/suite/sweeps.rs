//! Solids swept against meshes: against formulas, and against small steps over every triangle.

use crate::levels::slab;
use crate::shapes::{Dice, Shape};
use frostwork::geometry::{Obb, Solid};
use frostwork::glam::{DQuat, DVec3, dvec3};

#[test]
fn a_sweep_stops_where_the_gap_to_any_triangle_first_closes() {
    let mut dice = Dice(80);
    let mut struck = 0;
    for _ in 0..150 {
        let mut shape = Shape::default();
        for _ in 0..12 {
            let middle = dice.point(2.0);
            let positions = (0..3).map(|_| middle + dice.point(1.0)).collect();
            shape = shape.with(Shape { positions, triangles: vec![[0, 1, 2]] });
        }
        let from = dice.point(1.0).normalize() * 7.0;
        let half = dice.point(0.5) * dice.below(2) as f64;
        let capsule = Solid::capsule([from - half, from + half], dice.range(0.05, 0.6)).unwrap();
        let motion = (dice.point(2.0) - from) * dice.range(0.7, 2.0);
        let faces: Vec<Solid> = shape.corners().map(|corners| Solid::hull(&corners).unwrap()).collect();
        let gap = |solid: &Solid| faces.iter().map(|face| face.separation(solid).distance).fold(f64::MAX, f64::min);

        let impact = shape.mesh().sweep(&capsule, motion);
        let end = impact.map_or(1.0, |impact| impact.time);
        assert!((0..60).all(|step| gap(&capsule.moved(motion * end * f64::from(step) / 60.0)) > 0.0));
        if let Some(impact) = impact {
            let (there, spot) = (capsule.moved(motion * end), Solid::sphere(impact.point, 0.0).unwrap());
            assert!(
                faces[impact.triangle].separation(&spot).distance < 1e-5 && there.separation(&spot).distance < 1e-5
            );
            // Only straight away from the mesh does the gap open as fast as the solid moves.
            let opened = faces[impact.triangle].separation(&there.moved(impact.normal * 0.01)).distance;
            assert!((opened - 0.01).abs() < 1e-5 && impact.depth == 0.0, "{impact:?}");
            struck += 1;
        }
    }
    assert!((50..140).contains(&struck), "{struck}");
}

#[test]
fn a_body_that_stands_on_tiles_slides_over_their_seams_to_the_wall() {
    let tiles = (0..20).map(f64::from).map(|x| slab([x, -0.3, 0.0], [x + 1.0, 0.1, 4.0]));
    let level = tiles.fold(slab([15.0, 0.1, 0.0], [16.0, 3.0, 4.0]), Shape::with);
    let capsule = Solid::capsule([dvec3(0.0, 0.5, 0.0), dvec3(0.0, 1.5, 0.0)], 0.5).unwrap();
    let crate_ = Obb::new(dvec3(0.0, 0.5, 0.0), DVec3::splat(0.5), DQuat::IDENTITY).unwrap().into();
    for body in [capsule, crate_] {
        for (turn, far) in [(0.0, 0.0), (0.7, 3000.0)] {
            let turn = DQuat::from_rotation_y(turn);
            let mesh = level.clone().moved(|corner| turn * corner + far).mesh();
            let body: Solid = body.posed(turn, turn * dvec3(1.5, 0.1, 2.0) + far).unwrap();
            let wall = mesh.sweep(&body, turn * DVec3::X * 26.0).unwrap();
            assert!((wall.time - 0.5).abs() < 1e-5 && wall.normal.distance(turn * DVec3::NEG_X) < 1e-3, "{wall:?}");
            assert!(mesh.sweep(&body, DVec3::Y).is_none() && mesh.sweep(&body, DVec3::ZERO).is_none());
            let floor = mesh.sweep(&body, DVec3::NEG_Y).unwrap();
            assert!(floor.time < 1e-5 && floor.depth == 0.0 && floor.normal.distance(DVec3::Y) < 1e-3, "{floor:?}");
        }
    }
}

#[test]
fn a_ball_that_starts_in_the_floor_is_told_the_way_out() {
    let floor = slab([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]).mesh();
    let impact = floor.sweep(&Solid::sphere(dvec3(1.0, 0.3, 2.0), 0.5).unwrap(), DVec3::X).unwrap();
    assert!(impact.time == 0.0 && (impact.depth - 0.2).abs() < 1e-6 && impact.normal.distance(DVec3::Y) < 1e-9);
}
