//! The ground of level meshes, against floor plans of the same rooms and against formulas.

use crate::shapes::{Dice, Shape};
use crate::traps::corners;
use frostwork::geometry::planar::{Convex, Region};
use frostwork::glam::{DQuat, DVec2, DVec3, Vec3Swizzles, dvec3};
use frostwork::navmesh::{Agent, FloorPlan, NavMesh, Obstacle, Up};
use std::f64::consts::TAU;

pub fn slab(min: [f64; 3], max: [f64; 3]) -> Shape {
    let (min, max) = (DVec3::from(min), DVec3::from(max));
    Shape::cuboid((max - min) / 2.0).moved(|corner| corner + min.midpoint(max))
}

pub fn ground(level: &Shape, agent: Agent) -> NavMesh {
    NavMesh::from_level(&level.mesh(), &agent, Up::Y, &Default::default()).unwrap()
}

fn area(navmesh: &NavMesh, is_counted: impl Fn(DVec3) -> bool) -> f64 {
    let counted = navmesh.triangles().filter(|corners| is_counted(corners[0]));
    counted.map(|[a, b, c]| (b - a).cross(c - a).y.abs() / 2.0).sum()
}

/// Whether the agent gets there in a straight line, however the level is turned and wherever it is.
fn crosses(level: &Shape, agent: Agent, from: [f64; 3], to: [f64; 3]) -> bool {
    let outcomes = [(0.0, 0.0), (0.4, 0.0), (2.1, 5000.0)].map(|(turn, far)| {
        let place = |point: DVec3| DQuat::from_rotation_y(turn) * point + far;
        let [from, to] = [from, to].map(|end| place(end.into()));
        let path = ground(&level.clone().moved(place), agent).path(from, to);
        path.is_some_and(|path| {
            path.points.last().unwrap().distance(to) < 0.01 && path.length < 1.001 * from.xz().distance(to.xz())
        })
    });
    assert_eq!(outcomes, [outcomes[0]; 3]);
    outcomes[0]
}

#[test]
fn each_storey_of_a_random_building_has_the_ground_and_the_paths_of_its_floor_plan() {
    let mut dice = Dice(60);
    let mut compared = 0;
    for round in 0..24 {
        let agent = Agent::new([0.2, 0.3, 0.6][round % 3], 2.0);
        let size = if round % 4 == 0 { 50.0 } else { 14.0 };
        let (mut level, mut plans) = (Shape::default(), Vec::new());
        for floor in [0.0, 4.5] {
            level = level.with(slab([0.0, floor - 0.2, 0.0], [size, floor, size]));
            let mut plan = FloorPlan::new(vec![Region::new(&corners([0.0, size], [0.0, size]), &[]).unwrap()], agent);
            for _ in 0..12 {
                // A wall, a low beam, a kerb and a high beam. Only the first two are in the way.
                let kind = dice.below(4);
                let [bottom, top] = [[0.0, 3.5], [1.5, 3.5], [0.0, 0.15], [2.4, 3.5]][kind];
                let (half, turn) = (dice.point(1.0).abs() + 0.01, DQuat::from_rotation_y(dice.range(0.0, TAU)));
                let middle = dice.point(size / 2.0 - 1.5).with_y(floor) + dvec3(size, 0.0, size) / 2.0;
                let thing =
                    slab([-half.x, bottom, -half.z], [half.x, top, half.z]).moved(|corner| middle + turn * corner);
                let outline = Convex::polygon(&[0, 1, 5, 4].map(|corner| thing.positions[corner].xz())).unwrap();
                plan.obstacles.extend((kind < 2).then_some(Obstacle { outline, bottom: 0.0 }));
                level = level.with(thing);
            }
            plans.push((floor, plan.navmesh().unwrap()));
        }
        let navmesh = ground(&level, agent);
        for (floor, flat) in plans {
            let off = area(&navmesh, |corner| (corner.y - floor).abs() < 0.5) - area(&flat, |_| true);
            assert!(off.abs() < 0.5, "round {round}: {off}");
            for _ in 0..10 {
                let [from, to] = [(); 2].map(|()| dice.point(size / 2.0).with_y(floor) + dvec3(size, 0.0, size) / 2.0);
                if flat.is_walkable(from) && flat.is_walkable(to) {
                    let [ours, exact] =
                        [&navmesh, &flat].map(|navmesh| navmesh.path(from, to).map_or(0.0, |path| path.length));
                    assert!((ours - exact).abs() <= 0.005 * exact + 0.02, "round {round}: {ours} and {exact}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 200);
}

#[test]
fn the_agents_radius_height_climb_and_slope_mean_what_they_say() {
    let floor = slab([0.0, -0.2, 0.0], [12.0, 0.0, 6.0]);
    let agent = Agent::new(0.3, 1.8);
    for (share, is_under) in [(0.98, true), (1.02, false)] {
        let half = 0.3 / share;
        let door = floor
            .clone()
            .with(slab([6.0, 0.0, 0.0], [6.2, 3.0, 3.0 - half]))
            .with(slab([6.0, 0.0, 3.0 + half], [6.2, 3.0, 6.0]));
        assert_eq!(crosses(&door, agent, [2.0, 0.0, 3.0], [10.0, 0.0, 3.0]), is_under);
        let beam = floor.clone().with(slab([6.0, 1.8 / share, 0.0], [6.02, 3.0, 6.0]));
        assert_eq!(crosses(&beam, agent, [2.0, 0.0, 3.0], [10.0, 0.0, 3.0]), is_under);
        let step = floor.clone().with(slab([6.0, -0.1, 0.0], [12.0, 0.4 * share, 6.0]));
        assert_eq!(crosses(&step, agent, [2.0, 0.0, 3.0], [10.0, 0.4 * share, 3.0]), is_under);
        let rise = 3.0 * (45.0 * share).to_radians().tan();
        let wedge = slab([5.0, -0.1, 0.0], [8.0, 0.0, 6.0])
            .moved(|p| if p.x > 6.0 && p.y > -0.05 { p.with_y(rise) } else { p });
        let ramp = floor.clone().with(wedge).with(slab([8.0, -0.1, 0.0], [12.0, rise, 6.0]));
        assert_eq!(crosses(&ramp, agent, [2.0, 0.0, 3.0], [10.0, rise, 3.0]), is_under);
    }
}

#[test]
fn stairs_are_climbed_whether_they_are_solid_or_open() {
    for (rise, tread, is_solid) in [(0.18, 0.28, true), (0.18, 0.28, false), (0.2, 0.18, true), (0.39, 0.5, false)] {
        let (top, end) = (16.0 * rise, 4.0 + 16.0 * tread);
        let mut level =
            slab([0.0, -0.2, 0.0], [20.0, 0.0, 8.0]).with(slab([end, top - 0.1, 1.0], [end + 3.0, top, 3.0]));
        for step in (0..16).map(f64::from) {
            let y = rise * (step + 1.0);
            let x = 4.0 + tread * step;
            level = level.with(slab([x - 0.02, if is_solid { 0.0 } else { y - 0.04 }, 1.0], [x + tread, y, 3.0]));
        }
        for radius in [0.15, 0.3, 0.6, 0.95] {
            assert!(
                crosses(&level, Agent::new(radius, 2.0), [2.0, 0.0, 2.0], [end + 1.5, top, 2.0]),
                "{rise} {radius}"
            );
        }
        assert!(!crosses(&level, Agent::new(1.02, 2.0), [2.0, 0.0, 2.0], [end + 1.5, top, 2.0]));
    }
}

#[test]
fn a_wall_of_courses_that_are_each_set_back_is_no_staircase() {
    for (course, setback) in [(0.2, 0.003), (0.1, 0.01), (0.35, 0.04), (0.05, 0.0005)] {
        let mut level = slab([0.0, -0.2, 0.0], [12.0, 0.0, 6.0]);
        let count = (3.0f64 / course).round();
        for row in (0..count as u32).map(f64::from) {
            let inset = row * setback;
            level = level.with(slab([5.0 + inset, row * course, 0.0], [7.5 - inset, (row + 1.0) * course, 6.0]));
        }
        let (agent, top) = (Agent::new(0.3, 1.8), count * course);
        assert!(!crosses(&level, agent, [2.0, 0.0, 3.0], [10.0, 0.0, 3.0]), "{course}");
        let navmesh = ground(&level, agent);
        assert_eq!(navmesh.island_count(), 3, "{course}");
        let roof = (2.5 - 2.0 * (count - 1.0) * setback - 0.6) * 5.4;
        assert!((area(&navmesh, |corner| corner.y > top - 0.4) / roof - 1.0).abs() < 0.07, "{course}");
    }
}

#[test]
fn an_agent_that_climbs_nothing_still_rolls_up_a_ramp() {
    let rise = 3.0 * 30f64.to_radians().tan();
    let wedge =
        slab([5.0, -0.1, 0.0], [8.0, 0.0, 6.0]).moved(|p| if p.x > 6.0 && p.y > -0.05 { p.with_y(rise) } else { p });
    let floor = slab([0.0, -0.2, 0.0], [12.0, 0.0, 6.0]);
    let mut agent = Agent::new(0.3, 1.8);
    agent.climb = 0.0;
    let ramp = floor.clone().with(wedge).with(slab([8.0, -0.1, 0.0], [12.0, rise, 6.0]));
    assert!(crosses(&ramp, agent, [2.0, 0.0, 3.0], [10.0, rise, 3.0]));
    let kerb = floor.with(slab([6.0, -0.1, 0.0], [12.0, 0.02, 6.0]));
    assert!(!crosses(&kerb, agent, [2.0, 0.0, 3.0], [10.0, 0.02, 3.0]));
}

#[test]
fn a_spiral_ramp_is_followed_turn_after_turn_at_the_agents_radius_from_its_inner_edge() {
    const TURNS: f64 = 3.0;
    let place =
        |along: f64, radius: f64| (DVec2::from_angle(along * TURNS * TAU) * radius).extend(along * TURNS * 2.6).xzy();
    let ramp = Shape::grid(150, |u, v| place(f64::from(u) / 150.0, 1.5 + 2.0 * f64::from(v) / 150.0));
    let navmesh = ground(&ramp, Agent::new(0.4, 2.0));
    let path = navmesh.path(place(0.05, 1.91), place(0.95, 1.91)).unwrap();
    assert_eq!(navmesh.island_count(), 1);
    assert!((path.length / (0.9 * TURNS * TAU * 1.9) - 1.0).abs() < 0.01, "{}", path.length);
    assert!(path.points.windows(2).all(|ends| ends[1].y > ends[0].y - 1e-3));
}

#[test]
fn hills_over_many_tiles_are_one_island_whose_triangles_follow_them() {
    let height = |at: DVec2| 1.5 * (0.2 * at.x).sin() + 1.2 * (0.15 * at.y + 0.1 * at.x).cos();
    let place = |at: DVec2| dvec3(at.x, height(at), at.y);
    let navmesh = ground(&Shape::grid(100, |u, v| place(DVec2::new(v.into(), u.into()))), Agent::default());
    assert_eq!(navmesh.island_count(), 1);
    assert!((area(&navmesh, |_| true) - 98.8 * 98.8).abs() < 2.0);
    assert!(navmesh.triangles().map(frostwork::geometry::centroid).all(|at| (at.y - height(at.xz())).abs() < 0.32));
    let path = navmesh.path(place(DVec2::splat(3.0)), place(DVec2::new(97.0, 80.0))).unwrap();
    assert!((path.length - 94f64.hypot(77.0)).abs() < 1e-6);
    assert!(path.points.iter().all(|at| (at.y - height(at.xz())).abs() < 0.03));
}

#[test]
fn cracks_and_bevels_are_walked_over_but_not_a_sheet_of_glass_or_a_gap() {
    let agent = Agent::new(0.4, 2.0);
    let planks = |gap: f64| {
        (0..20)
            .map(f64::from)
            .fold(Shape::default(), |all, n| all.with(slab([0.5 * n, -0.1, 0.0], [0.5 * n + 0.5 - gap, 0.0, 4.0])))
    };
    let (from, to) = ([1.1, 0.0, 2.0], [8.6, 0.0, 2.0]);
    assert!(crosses(&planks(0.06), agent, from, to) && !crosses(&planks(0.2), agent, from, to));
    let glass = Shape::sheet(1).moved(|p| dvec3(4.97, 3.0 * p.y - 0.1, 4.0 * p.x));
    assert!(!crosses(&planks(0.06).with(glass), agent, from, to));
    for (height, is_low) in [(0.3, true), (0.6, false)] {
        let kerb = slab([5.0, -0.05, 0.0], [10.0, height, 4.0])
            .moved(|p| if p.y > 0.0 && p.x < 6.0 { p.with_x(5.0 + 0.5 * height) } else { p });
        assert_eq!(
            crosses(&slab([0.0, -0.1, 0.0], [10.0, 0.0, 4.0]).with(kerb), agent, from, [8.6, height, 2.0]),
            is_low
        );
    }
}

#[test]
fn planks_that_are_as_far_apart_as_the_grids_cells_are_one_floor() {
    for (radius, pitch) in [(0.3, 0.3), (0.6, 0.336), (0.25, 0.125)] {
        let (agent, gap) = (Agent::new(radius, 2.0), 0.2 * radius);
        // A post sets where the grid starts.
        for shift in (0..8).map(|step| pitch * f64::from(step) / 8.0) {
            let mut level = slab([-1.0 - shift, -0.1, 0.0], [-0.9, 0.0, 0.1]);
            for plank in (0..(9.0 / pitch) as u32).map(f64::from) {
                level = level.with(slab([pitch * plank, -0.04, 0.0], [pitch * (plank + 1.0) - gap, 0.0, 3.0]));
            }
            let path = ground(&level, agent).path(dvec3(1.0, 0.0, 1.5), dvec3(7.5, 0.0, 1.5));
            assert!(path.is_some_and(|path| (path.length - 6.5).abs() < 0.01), "{radius} {pitch} {shift}");
        }
    }
}

#[test]
fn a_floor_that_shows_through_a_crack_neither_cuts_the_path_nor_dips_it() {
    let agent = Agent::new(0.3, 1.8);
    for (gap, drop) in [(0.002, 0.5), (0.04, 0.5), (0.07, 0.9), (0.02, 1.3), (0.05, 0.2)] {
        let mut level = slab([-1.0, -drop - 0.2, -2.0], [11.0, -drop, 6.0]);
        for plank in (0..40).map(f64::from) {
            level = level.with(slab([0.25 * plank, -0.04, 0.0], [0.25 * (plank + 1.0) - gap, 0.0, 4.0]));
        }
        let (from, to) = ([1.1, 0.0, 2.0], [8.6, 0.0, 2.0]);
        assert!(crosses(&level, agent, from, to), "{gap} over {drop}");
        let path = ground(&level, agent).path(from.into(), to.into()).unwrap();
        assert!(path.points.iter().all(|at| at.y > -agent.climb), "{gap} over {drop}");
        let glass = Shape::sheet(1).moved(|p| dvec3(5.0 - gap / 2.0, 5.0 * p.y - 2.0, 8.0 * p.x - 2.0));
        assert!(!crosses(&level.with(glass), agent, from, to), "{gap} over {drop}");
    }
    for gap in [0.002, 0.04] {
        let mut level = slab([0.0, -0.2, 0.0], [12.0, 0.0, 8.0]).with(slab([6.8, 1.88, 1.0], [11.0, 1.98, 3.0]));
        for step in (0..10).map(f64::from) {
            let (x, y) = (4.0 + 0.28 * step, 0.18 * (step + 1.0));
            level = level.with(slab([x, y - 0.04, 1.0], [x + 0.28 - gap, y, 3.0]));
        }
        assert!(crosses(&level, agent, [2.0, 0.0, 2.0], [9.0, 1.98, 2.0]), "{gap}");
    }
}

#[test]
fn a_closed_room_has_no_ground_on_its_ceiling_but_a_slab_that_is_inside_out_has_on_its_top() {
    let inside_out = |mut shape: Shape| {
        shape.triangles.iter_mut().for_each(|corners| corners.reverse());
        ground(&shape, Agent::new(0.5, 2.0))
    };
    let room = inside_out(slab([0.0, 0.0, 0.0], [10.0, 3.0, 6.0]));
    let floor = inside_out(slab([0.0, -0.3, 0.0], [10.0, 0.0, 6.0]));
    for navmesh in [room, floor] {
        assert!(navmesh.triangles().flatten().all(|corner| corner.y.abs() < 1e-4));
        assert!((area(&navmesh, |_| true) - 45.0).abs() < 0.2);
    }
}

#[test]
fn there_is_no_ground_inside_a_solid_but_a_box_around_the_level_is_no_solid() {
    let yard = slab([0.0, -0.2, 0.0], [20.0, 0.0, 20.0]);
    for blocks in [
        slab([6.0, 0.0, 6.0], [14.0, 4.0, 14.0]),
        slab([6.0, -0.1, 6.0], [11.0, 4.0, 14.0]).with(slab([9.0, 0.0, 5.0], [20.0, 5.0, 20.0])),
        slab([6.0, 0.0, 6.0], [10.0, 4.0, 14.0]).with(slab([10.0, 0.0, 5.0], [14.0, 3.0, 15.0])),
    ] {
        let navmesh = ground(&yard.clone().with(blocks), Agent::new(0.3, 2.0));
        assert!([7.5, 12.0].iter().all(|&x| !navmesh.is_walkable(dvec3(x, 0.0, 10.0))));
        assert!(navmesh.is_walkable(dvec3(2.0, 0.0, 2.0)) && navmesh.is_walkable(dvec3(7.5, 4.0, 10.0)));
    }
    let shelled = yard.with(slab([-1.0, -1.0, -1.0], [21.0, 6.0, 21.0]));
    assert!(ground(&shelled, Agent::default()).is_walkable(dvec3(9.0, 0.0, 9.0)));
}

#[test]
fn a_heap_of_random_triangles_builds_and_no_path_goes_through_one() {
    let mut dice = Dice(61);
    let mut walked = 0;
    for _ in 0..20 {
        let mut level = slab([-8.0, -0.2, -8.0], [8.0, 0.0, 8.0]);
        for _ in 0..25 {
            let middle = dice.point(7.0).with_y(dice.range(0.0, 2.0));
            let positions = (0..3).map(|_| middle + dice.point(2.0) * dvec3(1.0, 0.5, 1.0)).collect();
            level = level.with(Shape { positions, triangles: vec![[0, 1, 2]] });
        }
        let (mesh, navmesh) = (level.mesh(), ground(&level, Agent::new(0.3, 1.8)));
        for _ in 0..20 {
            let Some(path) = navmesh.path(dice.point(7.5).with_y(0.0), dice.point(7.5).with_y(0.0)) else { continue };
            for ends in path.points.windows(2).filter(|ends| ends[0] != ends[1]) {
                let chest = frostwork::geometry::DRay::new(ends[0] + DVec3::Y * 1.1, ends[1] - ends[0]).unwrap();
                assert!(mesh.cast(&chest).is_none_or(|hit| hit.t > 1.0), "{ends:?}");
            }
            walked += 1;
        }
    }
    assert!(walked > 150, "{walked}");
}

#[cfg(feature = "app")]
#[test]
fn cell_sizes_are_accepted_and_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let level = slab([0.0, -0.2, 0.0], [12.0, 0.0, 6.0]).with(slab([5.0, 0.0, 2.0], [5.4, 3.0, 2.4]));
    let vertices = level.positions.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
    let faces = level.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    std::fs::write(folder.path().join("level.obj"), vertices.chain(faces).collect::<String>()).unwrap();
    let usual = ground(&level, Agent::default()).path([1.0, 0.0, 2.1].into(), [11.0, 0.0, 2.1].into()).unwrap();
    for cell_size in [1e-4, 0.12, 5.0] {
        let query = serde_json::json!({
            "kind": "paths", "level": "level.obj", "pairs": [[[1, 0, 2.1], [11, 0, 2.1]]], "cell_size": cell_size, "cell_height": 0.5,
        });
        std::fs::write(folder.path().join("q.jsonl"), query.to_string()).unwrap();
        assert_eq!(crate::cli::json(folder.path(), "query q.jsonl")["paths"][0], serde_json::json!(usual.points));
    }
}

#[test]
fn a_level_past_the_limits_is_refused() {
    let level = slab([0.0, -0.2, 0.0], [12.0, 0.0, 6.0]).with(slab([5.0, 0.0, 2.0], [5.4, 3.0, 2.4]));
    let in_millimetres = level.moved(|corner| corner * 1000.0).mesh();
    let error = NavMesh::from_level(&in_millimetres, &Agent::default(), Up::Y, &Default::default()).unwrap_err();
    assert!(error.to_string().contains("in one unit"), "{error}");
}

#[cfg(feature = "app")]
#[test]
fn a_level_with_z_up_is_written_and_queried_in_its_own_coordinates() {
    use crate::cli::{json, refusal, run};
    use serde_json::{from_value, json};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let level = slab([0.0, 0.0, -0.2], [10.0, 6.0, 0.0]).with(slab([4.0, 2.0, 0.0], [6.0, 4.0, 1.0]));
    let vertices = level.positions.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
    let faces = level.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    std::fs::write(path.join("level.obj"), vertices.chain(faces).collect::<String>()).unwrap();
    let wanted = 9.0 * 5.0 - (8.0 + TAU / 8.0) + 1.0;
    for name in ["nav.json", "nav.obj", "nav.glb"] {
        let summary = json(path, &format!("navmesh level.obj --radius 0.5 --up z --triangles -o {name} --json"));
        assert!(summary["islands"] == 2 && (summary["area"].as_f64().unwrap() - wanted).abs() < 0.1, "{summary}");
    }
    for (name, up) in [("nav.obj", 2), ("nav.glb", 1)] {
        let info = frostwork::Mesh::load(path.join(name)).unwrap().info().clone();
        assert!(
            (info.area - wanted).abs() < 0.1 && (info.bounds.size()[up] - 1.0).abs() < 1e-4 && info.objects.len() == 2
        );
    }
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path.join("nav.json")).unwrap()).unwrap();
    let vertices: Vec<DVec3> = from_value(file["vertices"].clone()).unwrap();
    let polygons: Vec<[usize; 3]> = from_value(file["polygons"].clone()).unwrap();
    for (index, &[a, b, c]) in polygons.iter().enumerate() {
        assert!((vertices[b] - vertices[a]).cross(vertices[c] - vertices[a]).z > 0.0);
        assert_eq!(file["islands"][index], usize::from(vertices[a].z > 0.5));
        for (edge, ends) in [[a, b], [b, c], [c, a]].into_iter().enumerate() {
            let across = (0..polygons.len())
                .find(|&other| other != index && ends.iter().all(|end| polygons[other].contains(end)));
            assert_eq!(file["neighbours"][index][edge], json!(across));
        }
    }

    let (here, top, nowhere) = ([1.0, 1.0, 0.0], [5.0, 2.8, 1.0], [1.0, 30.0, 0.0]);
    let pairs = [[nowhere, here], [here, nowhere], [here, top], [here, [9.0, 1.0, 0.0]]];
    let expect = json!({
        "lengths": [null, null, null, 8],
        "reasons": ["start", "goal", "apart", null],
        "nearest": [[1, 5.5, 0], [1, 5.5, 0], [5, 1.5, 0], null],
    });
    let query = json!({"kind": "paths", "level": "level.obj", "up": "z", "radius": 0.5, "pairs": pairs, "expect": expect, "tolerance": 0.002});
    std::fs::write(path.join("q.jsonl"), query.to_string()).unwrap();
    assert!(run(path, "query --check q.jsonl").stdout.starts_with(b"1 of 1 agree\n"));
    assert!(refusal(run(path, "navmesh level.obj -o none.obj")).contains("--up"));
    assert!(refusal(run(path, "navmesh level.obj --up z -o level.obj")).contains("level.obj"));
}
