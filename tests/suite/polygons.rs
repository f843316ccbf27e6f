//! The polygons that a game ships, against the exact ground that they are made from and against formulas.

use crate::levels::{ground, slab};
use crate::shapes::{Dice, Shape};
use frostwork::glam::{DQuat, DVec2, DVec3, Vec3Swizzles, dvec3};
use frostwork::navmesh::{Agent, NavMesh, Polygons, Simplification};
use std::collections::HashMap;
use std::f64::consts::TAU;

const SIDE: f64 = 30.0;

fn hill(at: DVec2) -> f64 {
    0.8 * (0.35 * at.x).sin() + 0.7 * (0.3 * at.y + 0.1 * at.x).cos()
}

/// Hills or a plain, with turned crates and a deck over them.
fn town(dice: &mut Dice, is_hilly: bool) -> Shape {
    let place = |at: DVec2| dvec3(at.x, if is_hilly { hill(at) } else { 0.0 }, at.y);
    let mut level = Shape::grid(30, |u, v| place(DVec2::new(v.into(), u.into())));
    for _ in 0..14 {
        let (half, turn) = (dice.point(1.5).abs().with_y(3.0) + 0.05, DQuat::from_rotation_y(dice.range(0.0, TAU)));
        let middle = (dice.point(13.0) + SIDE / 2.0).with_y(0.0);
        level = level.with(Shape::cuboid(half).moved(|corner| middle + turn * corner));
    }
    level.with(slab([3.0, 7.0, 8.0], [25.0, 7.3, 14.0]))
}

fn simplified(navmesh: &NavMesh, error: Option<f64>, keep: &[DVec3]) -> Polygons {
    let mut how = Simplification::default();
    (how.error, how.keep) = (error, keep.into());
    navmesh.polygons(&how).unwrap()
}

/// Seen from above, and positive if it is counter-clockwise from there.
fn area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).y / 2.0
}

fn distance([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
}

/// Convex, joined edge to edge, and each covered by its surface. Returns the walls.
fn assert_sound(mesh: &Polygons) -> Vec<[DVec3; 2]> {
    let place = |vertex: u32| mesh.vertices[vertex as usize];
    let mut owners = HashMap::new();
    for (number, polygon) in (0..).zip(&mesh.polygons) {
        let corner = |index: usize| polygon.corners[index % polygon.corners.len()];
        let mut whole = 0.0;
        for index in 0..polygon.corners.len() {
            assert!(area([index, index + 1, index + 2].map(corner).map(place)) > -1e-6);
            assert!(owners.insert([corner(index), corner(index + 1)], (number, polygon.neighbours[index])).is_none());
            whole += area([0, index, index + 1].map(corner).map(place));
        }
        let parts = polygon.surface.iter().map(|triangle| area(triangle.map(place)));
        assert!(parts.clone().all(|part| part > 0.0) && (parts.sum::<f64>() - whole).abs() < 1e-6);
        assert!((3..=6).contains(&polygon.corners.len()) && polygon.surface.len() < 256);
        assert!(polygon.corners.iter().all(|&corner| (corner as usize) < mesh.corner_count));
    }
    let mut walls = Vec::new();
    for (&[from, to], &(own, beyond)) in &owners {
        assert_eq!(owners.get(&[to, from]).map(|other| other.0), beyond);
        match beyond {
            Some(other) => assert_eq!(mesh.polygons[other as usize].island, mesh.polygons[own as usize].island),
            None => walls.push([from, to].map(place)),
        }
    }
    walls
}

#[test]
fn polygons_lie_on_the_exact_ground_and_leave_out_only_what_the_error_allows() {
    let mut dice = Dice(70);
    for round in 0..12 {
        let (is_hilly, radius) = (round % 2 == 1, [0.3, 0.6][round / 2 % 2]);
        let error = [0.5, 0.1, 1.5][round / 4] * radius;
        let navmesh = ground(&town(&mut dice, is_hilly), Agent::new(radius, 2.0));
        let start = navmesh.nearest_walkable(dvec3(0.0, 0.0, 0.0)).unwrap();
        let mesh = simplified(&navmesh, Some(error), &[start]);
        let walls = assert_sound(&mesh);
        assert!(mesh.island_areas().len() == 1 && mesh.polygons.len() < navmesh.triangles().len() / 2);

        let triangles: Vec<[DVec3; 3]> = mesh
            .polygons
            .iter()
            .flat_map(|polygon| &polygon.surface)
            .map(|own| own.map(|at| mesh.vertices[at as usize]))
            .collect();
        for &[a, b, c] in &triangles {
            let at = a.lerp(b, dice.range(0.01, 0.99)).lerp(c, dice.range(0.01, 0.99));
            assert!(navmesh.is_walkable(at), "round {round}: {at}");
            assert!((at.y - if is_hilly { hill(at.xz()) } else { 0.0 }).abs() < 0.4, "round {round}: {at}");
        }
        for corner in navmesh
            .triangles()
            .flat_map(|[a, b, c]| [a, b.midpoint(c)])
            .step_by(5)
            .filter(|&corner| navmesh.path(start, corner).is_some())
        {
            let holds =
                |&[a, b, c]: &[DVec3; 3]| [[a, b], [b, c], [c, a]].iter().all(|&[p, q]| area([p, q, corner]) >= -1e-9);
            let gap = walls.iter().map(|wall| distance(wall.map(DVec3::xz), corner.xz())).fold(f64::MAX, f64::min);
            assert!(gap <= 1.05 * error || triangles.iter().any(holds), "round {round}: {corner} is {gap} off");
        }
    }
}

#[test]
fn a_square_pillar_costs_four_corners_and_a_door_that_is_barely_wide_enough_stays_open() {
    let floor = slab([0.0, -0.2, 0.0], [12.0, 0.0, 12.0]);
    let pillared = floor.clone().with(slab([5.0, 0.0, 5.0], [6.0, 3.0, 6.0]));
    let mesh = simplified(&ground(&pillared, Agent::default()), None, &[]);
    assert!(mesh.corner_count == 8 && mesh.polygons.len() <= 5 && assert_sound(&mesh).len() == 8, "{mesh:?}");

    let door = floor.with(slab([6.0, 0.0, 0.0], [6.2, 3.0, 5.35])).with(slab([6.0, 0.0, 6.65], [6.2, 3.0, 12.0]));
    let mesh = simplified(&ground(&door, Agent::default()), Some(2.0), &[]);
    let in_the_middle = |wall: &[DVec3; 2]| distance(wall.map(DVec3::xz), DVec2::new(6.1, 6.0));
    assert!(mesh.island_areas().len() == 1 && assert_sound(&mesh).iter().all(|wall| in_the_middle(wall) > 0.02));
}

#[test]
fn a_short_bridge_keeps_its_width() {
    let banks = slab([6.0, 2.8, 0.0], [9.0, 3.0, 4.0]).with(slab([11.0, 2.8, 0.0], [14.0, 3.0, 4.0]));
    let navmesh = ground(&banks.with(slab([9.0, 2.95, 1.0], [11.0, 3.0, 2.2])), Agent::new(0.3, 1.8));
    for error in [0.0, 0.05, 0.15] {
        let walls = assert_sound(&simplified(&navmesh, Some(error), &[]));
        assert!(
            walls.iter().all(|wall| distance(wall.map(DVec3::xz), DVec2::new(10.0, 1.6)) > 0.295 - error),
            "{error}"
        );
    }
}

#[test]
fn a_ramp_that_winds_over_itself_keeps_its_storeys() {
    let place = |along: f64, radius: f64| (DVec2::from_angle(along * 3.0 * TAU) * radius).extend(along * 7.8).xzy();
    let ramp = Shape::grid(100, |u, v| place(f64::from(u) / 100.0, 1.5 + 0.03 * f64::from(v)));
    let mesh = simplified(&ground(&ramp, Agent::new(0.4, 2.0)), None, &[]);
    assert_sound(&mesh);
    let whole = 3.0 * TAU / 2.0 * (4.1 * 4.1 - 1.9 * 1.9);
    assert!(matches!(mesh.island_areas()[..], [area] if area > 0.85 * whole && area < whole));
    for at in &mesh.vertices {
        let turns = at.y / 2.6 - at.z.atan2(at.x) / TAU;
        assert!((turns - turns.round()).abs() * 2.6 < 0.3, "{at}");
    }
}

#[test]
fn specks_are_left_out_unless_a_place_keeps_them() {
    let yard = slab([0.0, -0.2, 0.0], [20.0, 0.0, 10.0]);
    let level = yard.with(slab([2.0, 0.0, 2.0], [3.3, 1.0, 3.3])).with(slab([9.0, 0.0, 3.0], [13.0, 1.0, 7.0]));
    let navmesh = ground(&level, Agent::default());
    let areas = |keep: &[DVec3]| simplified(&navmesh, None, keep).island_areas();
    assert!(navmesh.island_count() == 3 && areas(&[]).len() == 2);
    let kept = areas(&[dvec3(2.65, 1.0, 2.65), dvec3(11.0, 1.0, 5.0)]);
    assert!(kept.len() == 2 && (kept[0] - 2.8 * 2.8).abs() < 0.05 && kept[1] < 0.011, "{kept:?}");
}

#[cfg(feature = "app")]
#[test]
fn each_file_has_the_same_polygons_and_a_place_off_the_ground_is_refused() {
    use crate::cli::{json, refusal, run};
    use serde_json::{Value, from_value};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let level = slab([-10.0, 0.0, -0.2], [0.0, 6.0, 0.0]).with(slab([-6.0, 2.0, 0.0], [-4.0, 4.0, 1.0]));
    let vertices = level.positions.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
    let faces = level.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    std::fs::write(path.join("level.obj"), vertices.chain(faces).collect::<String>()).unwrap();
    for name in ["nav.json", "nav.tres", "nav.obj"] {
        let summary = json(path, &format!("navmesh level.obj --radius 0.5 --up z --keep -9,1,0 -o {name} --json"));
        assert!(summary["islands"] == 1 && (summary["area"].as_f64().unwrap() - 36.0).abs() < 0.3, "{summary}");
    }
    let file: Value = serde_json::from_slice(&std::fs::read(path.join("nav.json")).unwrap()).unwrap();
    let vertices: Vec<DVec3> = from_value(file["vertices"].clone()).unwrap();
    let polygons: Vec<Vec<usize>> = from_value(file["polygons"].clone()).unwrap();
    assert!(polygons.iter().any(|polygon| polygon.len() > 3));

    let godot = std::fs::read_to_string(path.join("nav.tres")).unwrap();
    let arrays = |kind: &str| -> Vec<Vec<f64>> {
        let lists = godot.split(kind).skip(1).map(|rest| rest.split(')').next().unwrap());
        lists.map(|list| list.split(", ").map(|number| number.parse().unwrap()).collect()).collect()
    };
    let upright: Vec<DVec3> = arrays("PackedVector3Array(")[0].chunks(3).map(DVec3::from_slice).collect();
    assert_eq!(arrays("PackedInt32Array(").len(), polygons.len());
    for (theirs, ours) in arrays("PackedInt32Array(").iter().zip(&polygons) {
        for (&their, &our) in theirs.iter().rev().zip(ours) {
            assert!(upright[their as usize].distance(vertices[our].xzy() * dvec3(1.0, 1.0, -1.0)) < 1e-5);
        }
    }
    let said = refusal(run(path, "navmesh level.obj --up z --keep 4,3,0 -o none.json"));
    assert!(said.contains("no ground to keep at 4,3,0; the nearest is at -0.60,3.00,0.00"), "{said}");
    assert!(refusal(run(path, "navmesh level.obj --keep 4,3 -o none.json")).contains("three numbers"));
}
