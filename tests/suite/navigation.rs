use crate::shapes::Dice;
use crate::traps::{corners, near, points, rect};
use frostwork::geometry::planar::Region;
use frostwork::glam::{DVec2, Vec3Swizzles, dvec2, dvec3};
use frostwork::navmesh::{Agent, FloorPlan, Obstacle, Search};

fn block(x: [f64; 2], z: [f64; 2]) -> Obstacle {
    Obstacle { outline: rect(x, z), bottom: 0.0 }
}

fn plan([width, depth]: [f64; 2], radius: f64, obstacles: &[Obstacle]) -> FloorPlan {
    let mut plan =
        FloorPlan::new(vec![Region::new(&corners([0., width], [0., depth]), &[]).unwrap()], Agent::new(radius, 2.0));
    plan.obstacles = obstacles.into();
    plan
}

fn length(plan: &FloorPlan, from: [f64; 2], to: [f64; 2], search: Search) -> Option<f64> {
    plan.navmesh()
        .unwrap()
        .path_with(dvec3(from[0], 0., from[1]), dvec3(to[0], 0., to[1]), search)
        .map(|path| path.length)
}

#[test]
fn the_agents_radius_shuts_a_door_and_its_height_passes_a_lamp() {
    let walls = [
        block([4.9, 5.1], [0., 2.55]),
        block([4.9, 5.1], [3.45, 6.]),
        Obstacle { bottom: 2.6, ..block([4.5, 5.5], [2., 4.]) },
    ];
    assert_eq!(
        [0.3, 0.45, 0.6].map(|radius| length(&plan([10., 6.], radius, &walls), [2., 3.], [8., 3.], Search::Exact)),
        [Some(6.0), None, None]
    );
}

#[test]
fn walls_stay_edges_where_plain_delaunay_would_cut_them() {
    let zones = [[[0., 0.], [10., 0.], [5., 1.]], [[0., -0.001], [5., -1.], [10., -0.001]]]
        .map(|outline| Region::new(&points(&outline), &[]).unwrap());
    let navmesh = FloorPlan::new(zones.into(), Agent::new(0.0, 2.0)).navmesh().unwrap();
    assert_eq!((navmesh.island_count(), navmesh.triangles().len()), (2, 2));
    near(navmesh.nearest_walkable(dvec3(5., 0., 3.)).unwrap().distance(dvec3(5., 0., 1.)), 0.0);
    assert!(navmesh.is_walkable(dvec3(5., 0., 0.5)) && !navmesh.is_walkable(dvec3(5., 0., -0.0005)));
}

#[test]
fn the_funnel_straightens_a_path_and_the_exact_search_picks_the_right_corridor() {
    near(length(&plan([10., 10.], 0.0, &[]), [1., 0.5], [0.5, 1.], Search::Funnel).unwrap(), 0.5f64.sqrt());
    let room = plan([11., 8.], 0.0, &[block([4., 7.], [1., 3.])]);
    near(length(&room, [4., 3.5], [5., 0.5], Search::Exact).unwrap(), 3.618034);
}

#[test]
fn a_corner_is_rounded_on_an_arc() {
    let found =
        length(&plan([20., 20.], 1.0, &[block([10., 20.], [0., 10.])]), [9., 2.], [18., 11.], Search::Exact).unwrap();
    assert!((0.0..0.02).contains(&(found - 16.0 - std::f64::consts::FRAC_PI_2)), "{found}");
}

#[test]
fn validation_tests_the_whole_footprint_and_the_way_through() {
    assert!(!plan([4., 4.], 0.3, &[]).validate(&block([-0.8, 1.2], [1.5, 2.5]), &[]).unwrap().fits);
    let (first, second, ends) =
        (block([4.5, 5.5], [0., 1.3]), block([4.5, 5.5], [1.7, 3.]), [dvec2(1., 1.5), dvec2(9., 1.5)]);
    assert!(plan([10., 3.], 0.3, &[]).validate(&second, &ends).unwrap().is_valid);
    let corridor = plan([10., 3.], 0.3, &[first]);
    assert!([&ends[..], &[]].iter().all(|waypoints| {
        corridor.validate(&second, waypoints).is_ok_and(|verdict| verdict.fits && verdict.blocks_path)
    }));
    let shift = corridor.nearest_valid(&second, &ends).unwrap().unwrap();
    assert!(
        shift.length() < 1.7
            && corridor
                .validate(&block([4.5 + shift.x, 5.5 + shift.x], [1.7 + shift.y, 3. + shift.y]), &ends)
                .unwrap()
                .is_valid
    );
    assert_eq!(
        plan([10., 3.], 0.3, &[])
            .nearest_valid(&block([4.5, 5.5], [0., 3.]), &[dvec2(0.4, 1.5), dvec2(9.6, 1.5)])
            .unwrap(),
        None
    );
    near(
        plan([4., 4.], 0.0, &[block([3., 4.], [1.5, 2.5])])
            .nearest_valid(&block([4.5, 5.5], [1.5, 2.5]), &[])
            .unwrap()
            .unwrap()
            .length(),
        1.802776,
    );
}

/// Squares of a grid meet at corners and line up everywhere, which is the hardest case for the search.
#[test]
fn exact_paths_match_dijkstra_on_the_visibility_graph() {
    let (mut dice, mut found, mut detours) = (Dice(30), 0, 0);
    for _ in 0..120 {
        let walls: Vec<[f64; 2]> =
            (0..49).filter(|_| dice.unit() < 0.3).map(|cell| [f64::from(cell % 7), f64::from(cell / 7)]).collect();
        let is_wall =
            |at: DVec2| at.min_element() < 0.0 || at.max_element() > 7.0 || walls.contains(&at.floor().to_array());
        let navmesh =
            plan([7., 7.], 0.0, &walls.iter().map(|&[x, z]| block([x, x + 1.], [z, z + 1.])).collect::<Vec<_>>())
                .navmesh()
                .unwrap();
        // The reference keeps a hair away from every wall, so it too cannot pass where two only touch.
        let hair = [dvec2(1., 1.), dvec2(1., -1.), dvec2(-1., 1.), dvec2(-1., -1.)].map(|way| way * 1e-6);
        let bends = (0..64)
            .flat_map(|at| hair.map(|way| (dvec2(f64::from(at % 8), f64::from(at / 8)), way)))
            .filter(|&(at, way)| is_wall(at - way) && !is_wall(at + way));
        let ends: Vec<DVec2> = (0..6)
            .map(|_| (dice.point(3.4).xy() + 3.5).floor() + [0.5, dice.range(0.1, 0.9)][dice.below(2)])
            .filter(|&at| !is_wall(at))
            .collect();
        let nodes: Vec<DVec2> = ends
            .iter()
            .copied()
            .chain(bends.map(|(at, way)| at + way))
            .filter(|at| at.min_element() > 0.0 && at.max_element() < 7.0)
            .collect();
        let sees = |a: DVec2, b: DVec2| {
            walls.iter().all(|&low| {
                let [p, q] = [-1e-7, 1.0 + 1e-7].map(|side| (DVec2::from(low) + side - a) / (b - a));
                p.min(q).max_element().max(0.0) > p.max(q).min_element().min(1.0)
            })
        };
        let mut far: Vec<Vec<f64>> = nodes
            .iter()
            .map(|&a| nodes.iter().map(|&b| if sees(a, b) { a.distance(b) } else { f64::INFINITY }).collect())
            .collect();
        for (k, i, j) in
            (0..nodes.len().pow(3)).map(|n| (n / nodes.len().pow(2), n / nodes.len() % nodes.len(), n % nodes.len()))
        {
            far[i][j] = far[i][j].min(far[i][k] + far[k][j]);
        }
        for (i, j) in (0..ends.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let [exact, funnel] = [Search::Exact, Search::Funnel]
                .map(|search| navmesh.path_with(ends[i].extend(0.).xzy(), ends[j].extend(0.).xzy(), search));
            assert_eq!(
                (exact.is_some(), funnel.is_some()),
                (far[i][j].is_finite(), far[i][j].is_finite()),
                "{walls:?}"
            );
            let Some((exact, funnel)) = exact.zip(funnel) else { continue };
            assert!(
                (exact.length - far[i][j]).abs() < 1e-4 && funnel.length >= exact.length - 1e-9,
                "{walls:?} {exact:?} {}",
                far[i][j]
            );
            (found, detours) = (found + 1, detours + usize::from(funnel.length > exact.length + 0.01));
        }
    }
    assert!(found > 400 && detours > 0);
}

#[test]
fn a_shrunken_floor_is_exactly_what_lies_a_radius_from_every_wall() {
    let mut dice = Dice(31);
    for round in 0..60 {
        let count = [5, 12, 40, 400][round % 4];
        let roughness = [0.0, 0.02, 0.7][round % 3];
        let corner = |index: i32| {
            DVec2::from_angle(f64::from(index) / f64::from(count) * std::f64::consts::TAU)
                * 3.0
                * (1.0 - roughness * dice.unit())
        };
        let outline: Vec<DVec2> = (0..count).map(corner).collect();
        let radius = dice.range(0.05, 1.0) * if round % 5 == 0 { 4.0 } else { 1.0 };
        let floor = Region::new(&outline, &[]).unwrap();
        let navmesh = FloorPlan::new(vec![floor.clone()], Agent::new(radius, 2.0)).navmesh().unwrap();
        for _ in 0..200 {
            let at = dice.point(3.0).xz();
            let to_wall = |(&a, &b): (&DVec2, &DVec2)| {
                at.distance(a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
            };
            let clearance = outline.iter().zip(outline.iter().cycle().skip(1)).map(to_wall).fold(f64::MAX, f64::min);
            if (clearance / radius - 1.003).abs() > 0.004 {
                assert_eq!(
                    navmesh.is_walkable(dvec3(at.x, 0.0, at.y)),
                    floor.contains(at) && clearance > radius,
                    "{round}"
                );
            }
        }
    }
}
