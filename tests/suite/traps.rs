//! Inputs on which the textbook versions of these algorithms go wrong, each with its right answer.

use frostwork::geometry::planar::{self, Capture, Convex, Gjk, Lasso, Meeting, Region, Ring, Sat, Side};
use frostwork::geometry::{Aabb, DAabb, DRay, Faces, Obb, Ray, RayMethod, Span, centroid, segment_distance};
use frostwork::glam::{DQuat, DVec2, DVec3, dvec2, dvec3, vec3};
use frostwork::placement::{Container, Role};
use frostwork::spatial::{DynamicBvh, TriangleBvh};

pub const L: [[f64; 2]; 6] = [[0., 0.], [4., 0.], [4., 2.], [2., 2.], [2., 4.], [0., 4.]];
const T: [DVec3; 3] = [DVec3::ZERO, DVec3::X, DVec3::Y];
const CUBE: DAabb = DAabb { min: DVec3::NEG_ONE, max: DVec3::ONE };

#[track_caller]
pub fn near(got: f64, want: f64) {
    assert!((got - want).abs() <= 1e-6 * want.abs().max(1.0), "{got} is not {want}");
}

pub fn points(list: &[[f64; 2]]) -> Vec<DVec2> {
    list.iter().copied().map(DVec2::from).collect()
}

pub fn corners([x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> Vec<DVec2> {
    points(&[[x0, y0], [x1, y0], [x1, y1], [x0, y1]])
}

pub fn rect(x: [f64; 2], y: [f64; 2]) -> Convex {
    Convex::polygon(&corners(x, y)).unwrap()
}

fn polygon(list: &[[f64; 2]]) -> Convex {
    Convex::polygon(&points(list)).unwrap()
}

fn yawed(center: [f64; 3], half: [f64; 3], degrees: f64) -> Obb {
    Obb::new(center.into(), half.into(), DQuat::from_rotation_y(degrees.to_radians())).unwrap()
}

fn cube(center: [f64; 3]) -> Obb {
    yawed(center, [1.0; 3], 0.0)
}

fn holding(shape: Obb) -> DynamicBvh<Obb> {
    let mut tree = DynamicBvh::default();
    tree.insert(shape.bounds(), shape);
    tree
}

fn ray(origin: [f64; 3], direction: [f64; 3]) -> DRay {
    DRay::new(origin.into(), direction.into()).unwrap()
}

/// The `t` on which both methods agree.
fn both(ray: DRay, corners: [DVec3; 3], faces: Faces) -> Option<f64> {
    let [a, b] = [RayMethod::Watertight, RayMethod::MollerTrumbore]
        .map(|method| ray.hit_triangle(corners, method, faces).map(|hit| hit.t));
    assert_eq!(a.is_some(), b.is_some());
    a.zip(b).inspect(|(a, b)| near(a / b, 1.0)).map(|pair| pair.0)
}

fn meet(ends: [[f64; 2]; 4]) -> Meeting {
    let [a, b, p, q] = ends.map(DVec2::from);
    planar::meet([a, b], [p, q])
}

fn lasso(stroke: &[[f64; 2]]) -> (Lasso, Vec<f64>) {
    let lasso = Lasso::new(&points(stroke)).unwrap();
    let areas = lasso.loops().iter().map(|ring| Region::new(ring, &[]).unwrap().area()).collect();
    (lasso, areas)
}

#[test]
fn the_mtv_has_a_sign_and_the_contact_is_in_both_boxes() {
    assert_eq!(cube([0.; 3]).contact(&cube([-1.5, 0., 0.])).unwrap().mtv, dvec3(-0.5, 0., 0.));
    let contact = cube([0.; 3]).contact(&cube([1.5, 0.5, 0.])).unwrap();
    assert!(contact.depth == 0.5 && DAabb { min: dvec3(0.5, -0.5, -1.), max: DVec3::ONE }.contains(contact.point));
}

#[test]
fn nearly_parallel_edges_still_separate() {
    let (roll, half) = (DQuat::from_rotation_x(45f64.to_radians()), dvec3(5., 0.1, 0.1));
    let a = Obb::new(DVec3::ZERO, half, roll).unwrap();
    let b = Obb::new(dvec3(0., 0.29, 0.), half, DQuat::from_rotation_y(0.5f64.to_radians()) * roll).unwrap();
    assert!(a.contact(&b).is_none());
    near(a.axis_overlaps(&b).iter().flatten().map(|axis| axis.overlap).fold(0.0, f64::min), -0.007157);
}

#[test]
fn touching_boxes_stack_and_nan_is_refused() {
    assert_eq!(cube([0.; 3]).contact(&cube([0., 2., 0.])).unwrap().depth, 0.0);
    assert!(holding(cube([0.; 3])).can_place(&cube([0., 2., 0.])));
    assert!(Obb::new(dvec3(f64::NAN, 0., 0.), DVec3::ONE, DQuat::IDENTITY).is_err());
}

#[test]
fn rotation_counts_and_turns_the_right_way() {
    for (shape, probe, depth) in [
        (yawed([0.; 3], [1., 0.5, 0.5], 90.), yawed([0., 0., 0.9], [0.2; 3], 0.), 0.3),
        (yawed([0.; 3], [2., 0.1, 0.1], 30.), yawed([1.3, 0., -0.75], [0.1; 3], 0.), 0.2),
    ] {
        assert!(!holding(shape).can_place(&probe));
        near(shape.contact(&probe).unwrap().depth, depth);
    }
}

#[test]
fn sorted_insertion_leaves_the_tree_balanced() {
    let mut tree = DynamicBvh::default();
    for i in (0..1000).map(f64::from) {
        tree.insert(DAabb { min: DVec3::X * 2. * i, max: dvec3(2. * i + 1., 1., 1.) }, ());
    }
    assert_eq!(tree.depth(), 10);
}

#[test]
fn slabs_from_inside_on_the_boundary_and_at_any_scale() {
    assert_eq!(ray([0.; 3], [1., 0., 0.]).hit_box(CUBE), Some(Span { near: 0.0, far: 1.0 }));
    near(ray([-2., 0., 0.], [1e-9, 0., 0.]).hit_box(CUBE).unwrap().near, 1e9);
    assert!(DRay::new(DVec3::ZERO, DVec3::ZERO).is_err() && DRay::new(dvec3(f64::NAN, 0., 1.), DVec3::Z).is_err());
    assert_eq!(ray([0.; 3], [1.; 3]).hit_box(DAabb::EMPTY), None);
    assert_eq!([1., -1.].map(|x| ray([x, 0., 0.], [1., 0., 0.]).hit_box(CUBE).unwrap().near), [0.0; 2]);
    let grazing = Ray::new(vec3(-3., -1.6, 0.5), vec3(4.7, 3.3, 0.)).unwrap();
    near(grazing.hit_box(Aabb { min: vec3(0., 1.7, 0.), max: vec3(1.7, 4., 1.) }).unwrap().near.into(), 1.0);
}

#[test]
fn a_container_has_walls_and_roles_hold_the_whole_box() {
    let room = Container::room(Region::new(&points(&L), &[]).unwrap(), 0.0, 3.0).unwrap();
    assert!(!room.contains(dvec3(3., 1., 3.)) && room.contains(dvec3(1., 1., 3.)));
    let found = room.surroundings(dvec3(1., 1., 3.), 4);
    assert_eq!((found.floor, found.ceiling), (Some(0.0), Some(3.0)));
    found.walls.iter().zip([1., 1., 1., 3.]).for_each(|(wall, want)| near(wall.1.unwrap(), want));
    assert!(room.holds(&cube([1., 1., 1.])) && !room.holds(&yawed([2.2, 1., 2.2], [1.7, 0.1, 0.1], 45.)));
    assert_eq!(Role::FurnitureFloor.center_heights(0., 3., 1.), Some([0.5, 0.5]));
    near(Role::DecorationHanging.center_heights(0., 3., 0.4).unwrap()[1], 2.8);
}

#[test]
fn culling_scale_and_range_of_ray_triangle_tests() {
    let down = |origin: [f64; 3]| ray(origin, [0., 0., -1.]);
    assert_eq!(both(ray([0.25, 0.25, -1.], [0., 0., 1.]), T, Faces::Front), None);
    assert_eq!(both(down([0.25, 0.25, 1.]), T, Faces::Front), Some(1.0));
    assert_eq!(both(down([2.5e-5, 2.5e-5, 1.]), T.map(|corner| corner * 1e-4), Faces::Both), Some(1.0));
    assert_eq!(both(ray([0.25, 0.25, 1.], [0., 0., -2.]), T, Faces::Both), Some(0.5));
    assert_eq!([1e4, 1e-8].map(|z| both(down([0.25, 0.25, z]), T, Faces::Both)), [Some(1e4), Some(1e-8)]);
    for &method in RayMethod::ALL {
        assert_eq!(down([0.5, 0.125, 1.]).hit_triangle(T, method, Faces::Both).unwrap().weights, [0.375, 0.5, 0.125]);
        assert!((down([0.1, 0., 1.]).hit_triangle(T, method, Faces::Both).unwrap().weights[1] - 0.1).abs() < 1e-15);
    }
    assert_eq!(centroid([DVec3::splat(1e6); 3]), DVec3::splat(1e6));
}

#[test]
fn a_shared_edge_is_hit_and_is_crossed_once() {
    let quad = TriangleBvh::new(
        &[vec3(0., 0., 0.), vec3(3., 0., 0.), vec3(3., 3., 0.), vec3(0., 3., 0.)],
        &[[0, 1, 2], [3, 0, 2]],
    )
    .unwrap();
    near(quad.cast(&Ray::new(vec3(0., 1., 7.), vec3(2.3, 1.3, -7.)).unwrap()).unwrap().t.into(), 1.0);
    assert_eq!(quad.crossings(&Ray::new(vec3(1., 1., 1.), vec3(0., 0., -1.)).unwrap()), 1);
}

#[test]
fn a_polygon_is_hit_inside_its_outline_only() {
    let hit = |outline: &[[f64; 2]], at: f64| {
        ray([at, at, 1.], [0., 0., -1.])
            .hit_polygon(&points(outline).iter().map(|p| p.extend(0.)).collect::<Vec<_>>(), Faces::Both)
    };
    assert_eq!(hit(&[[2., 0.], [1., 2.], [-1., 2.], [-2., 0.], [-1., -2.], [1., -2.]], 0.0), Some(1.0));
    assert_eq!(hit(&L, 2.5), None);
}

#[test]
fn crossed_nested_and_touching_rectangles_have_their_depth_by_sat_and_gjk() {
    for (a, b, depth) in [
        (rect([-3., 3.], [-1., 1.]), rect([-1., 1.], [-3., 3.]), 4.0),
        (rect([0., 10.], [0., 10.]), rect([4., 5.], [4., 6.]), 5.0),
        (rect([0., 1.], [0., 1.]), rect([1., 2.], [0., 1.]), 0.0),
        (rect([-1., 1.], [-1., 1.]), rect([-1., 1.], [-1., 1.]), 2.0),
    ] {
        assert_eq!(
            [Sat::new(&a, &b).contact, Gjk::new(&a, &b).contact].map(|contact| contact.unwrap().depth),
            [depth; 2]
        );
    }
    assert_eq!(rect([0., 10.], [0., 10.]).contact(&rect([4., 5.], [4., 6.])).unwrap().mtv, dvec2(-5., 0.));
}

#[test]
fn points_beside_lines() {
    assert_eq!(planar::side(DVec2::ZERO, DVec2::X, dvec2(0., -1.)), Side::Right);
    assert_eq!(meet([[0., 0.], [1., 0.], [5., 0.], [5., 0.]]), Meeting::Apart);
    assert_eq!(planar::side(DVec2::ZERO, dvec2(4097., 4096.), dvec2(4098., 4097.)), Side::Left);
}

#[test]
fn concave_and_flat_shapes() {
    let road = Region::new(&points(&L), &[]).unwrap();
    assert!(
        road.contains(dvec2(1., 3.))
            && Convex::polygon(&points(&L)).unwrap_err().to_string().contains("concave at corner 3")
    );
    let side = 0.1 * 0.5f64.sqrt();
    let bar =
        polygon(&[[3.5 + side, 1. + side], [1. + side, 3.5 + side], [1. - side, 3.5 - side], [3.5 - side, 1. - side]]);
    assert!(bar.corners().iter().all(|&corner| road.contains(corner)) && !road.holds(&bar));
    near(road.distance(&rect([2.2, 2.6], [2.2, 2.6])), 0.2);
    let (a, b) = (polygon(&[[0., 0.], [1., 0.]]), polygon(&[[2., 0.], [3., 0.]]));
    assert_eq!((Gjk::new(&a, &b).gap, Sat::new(&a, &b).contact), (1.0, None));
}

#[test]
fn circles_meet_edges_and_not_only_corners() {
    let depth = |y: f64| rect([-2., 2.], [-1., 1.]).contact(&Convex::circle(dvec2(0., y), 1.).unwrap()).unwrap().depth;
    assert_eq!([1.5, 0., 2.].map(depth), [0.5, 2.0, 0.0]);
    let track = Ring { center: DVec2::ZERO, inner: 2., outer: 4. };
    assert!(!track.holds(&rect([-2., 2.], [1.5, 2.5])) && track.holds(&rect([-2., 2.], [2., 2.5])));
}

#[test]
fn segments_that_overlap_touch_or_are_tiny() {
    assert_eq!(meet([[0., 0.], [2., 0.], [1., 0.], [3., 0.]]), Meeting::Overlap([dvec2(1., 0.), dvec2(2., 0.)]));
    assert_eq!(meet([[0., 0.], [2., 0.], [1., 0.], [1., 1.]]), Meeting::Point(dvec2(1., 0.)));
    assert_eq!(meet([[0., 0.], [1., 0.], [2., 0.], [3., 0.]]), Meeting::Apart);
    assert_eq!(meet([[0., 0.], [4., 0.], [1., -1.], [1., 1.]]), Meeting::Point(dvec2(1., 0.)));
    assert_eq!(meet([[-1e-12, 0.], [1e-12, 0.], [0., -1e-12], [0., 1e-12]]), Meeting::Point(DVec2::ZERO));
    let from_x = |other: [DVec3; 2]| segment_distance([DVec3::NEG_X, DVec3::X], other);
    assert_eq!([from_x([DVec3::NEG_Z, DVec3::Z]), from_x([dvec3(0., -1., 5.), dvec3(0., 1., 5.)])], [0.0, 5.0]);
}

#[test]
fn a_lasso_closes_on_a_sample_drops_its_tails_and_counts_both_loops() {
    assert_eq!(lasso(&[[0., 0.], [4., 0.], [4., 4.], [2., 4.], [2., 0.], [2., -2.]]).1, [8.0]);
    assert_eq!(lasso(&[[0., 0.], [2., 2.], [2., 0.], [0., 2.], [0., 0.]]).1, [1.0, 1.0]);
    assert!(!lasso(&[[0., 0.], [3., 0.], [3., 1.], [3., 0.], [1., 0.]]).0.is_closed());
    let (tailed, areas) = lasso(&[[-4., 0.], [4., 0.], [4., 4.], [0., 4.], [0., -2.]]);
    assert!(areas == [16.0] && !tailed.encloses(dvec2(-1., -0.5)));
    assert_eq!(
        [3., 1., 6.].map(|x| tailed.capture(&rect([x, x + 2.], [1., 2.]))),
        [Capture::Touched, Capture::Enclosed, Capture::Missed]
    );
}
