use crate::judge::{grows_well, judge, settings};
use crate::shapes::{Dice, Shape};
use frostwork::glam::{DVec3, dvec3};
use frostwork::{Error, Frost, Mesh, Model, Point, Preset, Progress, Settings};

#[test]
fn one_growth_is_pinned_at_every_thread_count() {
    let mesh = Mesh::embedded(Model::Goblet);
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let frost = pool.install(|| Frost::grow(&mesh, &settings(60_000, ""))).unwrap();
        assert_eq!(format!("{:016x}", frost.hash()), "ce8f4383e2098536", "with {threads} threads");
    }
}

#[test]
fn another_seed_gives_other_frost() {
    let [a, b] =
        ["seed=1", "seed=2"].map(|seed| Frost::grow(&Mesh::embedded(Model::Pane), &settings(3000, seed)).unwrap());
    assert_ne!(a.hash(), b.hash());
}

#[test]
fn every_preset_of_ferns_keeps_the_guarantees_and_the_count() {
    let shape = Shape::ball(24);
    for &preset in Preset::ALL.iter().filter(|&&preset| Settings::preset(preset).fern_exposure == 0.0) {
        for (segments, coverage) in [(1500, 0.8), (25_000, 0.4), (25_000, 1.0)] {
            let mut settings = Settings::preset(preset);
            (settings.segments, settings.coverage) = (segments, coverage);
            let frost = Frost::grow(&shape.mesh(), &settings).unwrap();
            assert!(judge(&shape, &frost) > 0.97 || coverage < 1.0);
            assert!((frost.segment_count() as f64 / f64::from(segments) - 1.0).abs() < 0.3, "{preset:?} {segments}");
        }
    }
}

#[test]
fn any_scale_and_offset() {
    for (scale, offset) in [(1e-6, 0.0), (1e7, 0.0), (2.0, 5e6)] {
        grows_well(&Shape::ball(16).moved(|point| point * scale + offset), 8000);
    }
}

#[test]
fn creases_holes_and_borders() {
    grows_well(&Shape::cuboid(dvec3(1.0, 0.6, 0.3)), 15_000);
    grows_well(&Shape::grid(12, |u, v| dvec3(f64::from(u) * 0.3, v.into(), f64::from(u % 2))), 15_000);
    let (mut holed, mut dice) = (Shape::sheet(14), Dice(2));
    holed.triangles.retain(|_| dice.unit() > 0.15);
    let frost = grows_well(&holed, 15_000);
    assert!(frost.points().all(|point| point.normal.z == 1.0));
}

#[test]
fn both_sides_of_a_wall_thinner_than_a_step_are_covered() {
    let frost = grows_well(&Shape::cuboid(dvec3(1.0, 1.0, 1e-4)), 20_000);
    let points: Vec<Point> = frost.points().collect();
    let upper = points.iter().filter(|point| point.normal.z > 0.5).count() as f64 / points.len() as f64;
    assert!((0.4..0.6).contains(&upper), "{upper}");
    let wraps = |point: &Point| point.parent.is_some_and(|parent| points[parent].normal.dot(point.normal) < -0.9);
    assert!(points.iter().any(wraps));
}

#[test]
fn separate_parts_are_all_reached() {
    let row =
        (0..12).fold(Shape::default(), |all, i| all.with(Shape::ball(8).moved(|p| p + DVec3::X * f64::from(i) * 5.0)));
    let frost = Frost::grow(&row.mesh(), &settings(15_000, "coverage=1 nuclei=1")).unwrap();
    assert!(judge(&row, &frost) > 0.97);
}

#[test]
fn frost_climbs_onto_a_part_that_pierces_its_own() {
    let frost = grows_well(&Shape::ball(20).with(Shape::ball(20).moved(|point| point + DVec3::X * 1.3)), 15_000);
    let points: Vec<Point> = frost.points().collect();
    let is_left = |point: &Point| (point.position - point.normal.as_dvec3()).x < 0.65;
    assert!(points.iter().any(|point| point.parent.is_some_and(|parent| is_left(&points[parent]) != is_left(point))));
}

#[test]
fn less_coverage_leaves_more_bare() {
    let bare = ["0.2", "0.6", "0.9", "1"].map(|coverage| {
        let frost = Frost::grow(&Shape::sheet(1).mesh(), &settings(30_000, &format!("coverage={coverage}"))).unwrap();
        let mut cells = [[true; 50]; 50];
        frost.points().for_each(|point| {
            cells[(point.position.x * 49.999) as usize][(point.position.y * 49.999) as usize] = false
        });
        cells.as_flattened().iter().filter(|&&bare| bare).count()
    });
    assert!(bare.is_sorted_by(|a, b| a > b) && bare[0] > 1000 && bare[3] < 25, "{bare:?}");
}

#[test]
fn a_sleeping_nucleus_wakes_when_frost_comes_near() {
    // How far each of the first nuclei to wake is from the frost before it.
    let distances = |radius: &str| {
        let changes = format!("nuclei=60 awake=0 frond_size=1 curl=0 wake_radius={radius}");
        let points: Vec<Point> =
            Frost::grow(&Shape::sheet(1).mesh(), &settings(30_000, &changes)).unwrap().points().collect();
        let nuclei = (1..points.len()).filter(|&index| points[index].parent.is_none()).take(6);
        let nearest = |index: usize| {
            points[..index].iter().map(|old| old.position.distance(points[index].position)).fold(f64::MAX, f64::min)
        };
        nuclei.map(|index| (index, nearest(index))).collect::<Vec<_>>()
    };
    let (woken, left) = (distances("0.07"), distances("0"));
    assert!(woken.iter().all(|&(_, distance)| distance <= 0.07 * 2f64.sqrt()), "{woken:?}");
    assert!(woken[0].0 < left[0].0);
}

#[test]
fn classic_has_straight_stems_and_side_branches_at_sixty_degrees_that_never_fork() {
    let mut classic = Settings::preset(Preset::Classic);
    classic.segments = 10_000;
    let points: Vec<Point> = Frost::grow(&Shape::sheet(1).mesh(), &classic).unwrap().points().collect();
    let direction = |point: &Point| Some((point.position - points[point.parent?].position).normalize());
    for point in &points {
        let Some(parent) = point.parent.map(|parent| &points[parent]) else { continue };
        let Some(before) = direction(parent) else { continue };
        let turn = before.angle_between(direction(point).unwrap()).to_degrees();
        assert!(
            point.level <= 1 && (turn - if point.branch == parent.branch { 0.0 } else { 60.0 }).abs() < 0.5,
            "{turn}"
        );
    }
}

#[test]
fn the_timeline_is_a_prefix_and_half_grown_half_way() {
    let whole = Frost::grow(&Mesh::embedded(Model::Vase), &settings(10_000, "")).unwrap();
    let half = whole.clone().until(0.5);
    assert!((0.25..0.75).contains(&(half.segment_count() as f64 / whole.segment_count() as f64)));
    assert!(half.points().zip(whole.points()).all(|(a, b)| a == b && a.birth <= 0.5));
    assert_eq!(whole.clone().until(0.0).points().len(), 0);
    assert_eq!(whole.clone().until(1.0).hash(), whole.hash());
}

#[test]
fn settings_at_the_ends_of_their_ranges_finish() {
    let ends = "coverage=0.05|1 frond_size=0.02|2 curl=0|360 nuclei=1|2000 awake=0|1 wake_radius=0|0.5 arms=1|8 missing_arms=0|1 \
        sides=back|both angle=20|90 gap=1.5|20 levels=1|4 spread=0.05|1 sweep=-60|60 forks=0|8 mirrored=0|1 irregularity=0|1 \
        branch_speed=0.1|0.9 slowing=0|10 stop_radius=0.5|0.95 moat=0|5 segments=100|4000";
    let (shape, mut dice) = (Shape::cuboid(DVec3::ONE).with(Shape::sheet(2).moved(|point| point * 3.0)), Dice(3));
    for _ in 0..40 {
        let pick = |pair: &str| {
            let (key, values) = pair.split_once('=').unwrap();
            format!("{key}={} ", values.split('|').nth(dice.below(2)).unwrap())
        };
        let changes: String = ends.split_whitespace().map(pick).collect();
        let frost = Frost::grow(&shape.mesh(), &settings(100, &changes)).unwrap();
        assert!(frost.segment_count() > 0, "{changes}");
        judge(&shape, &frost);
    }
}

#[test]
fn a_bad_setting_or_a_cancellation_is_an_error() {
    let (mesh, mut wrong, progress) = (Mesh::embedded(Model::Pane), Settings::default(), Progress::default());
    wrong.coverage = f32::NAN;
    assert!(Frost::grow(&mesh, &wrong).unwrap_err().to_string().contains("coverage must be a number from 0.05 to 1"));
    progress.cancel();
    let mut project = frostwork::Project::of_mesh(&mesh);
    project.report_to(&progress);
    assert!(matches!(project.grow(), Err(Error::Cancelled)));
}

#[test]
fn the_embedded_models_need_no_repair_and_those_of_one_part_have_uvs() {
    for info in Model::ALL.iter().map(|&model| Mesh::embedded(model).info().clone()) {
        assert!(info.warnings.is_empty() && info.has_uvs == (info.parts == 1), "{info:?}");
    }
}
