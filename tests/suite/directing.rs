//! Parts, fronts, guides, locks and melting.

use crate::cli::{json, read_png, refusal, run};
use crate::exported::{exported, grown, share_near};
use crate::shapes::{Dice, Shape};
use frostwork::glam::{DVec3, dvec3};
use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::fs;
use std::path::Path;

/// Each shape is an object of its name, with a material of that name and `_paint`.
fn write_obj(path: &Path, shapes: &[(&str, Shape)]) {
    let mut text = String::new();
    let mut first = 1;
    for (name, shape) in shapes {
        writeln!(text, "o {name}\nusemtl {name}_paint").unwrap();
        for at in &shape.positions {
            writeln!(text, "v {} {} {}", at.x, at.y, at.z).unwrap();
        }
        for [a, b, c] in &shape.triangles {
            writeln!(text, "f {} {} {}", a + first, b + first, c + first).unwrap();
        }
        first += shape.positions.len() as u32;
    }
    fs::write(path, text).unwrap();
}

#[test]
fn parts_are_chosen_by_object_by_material_or_by_being_outside() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let cube = |half: f64, x: f64| Shape::cuboid(DVec3::splat(half)).moved(|at| at + DVec3::X * x);
    write_obj(&path.join("m.obj"), &[("jar", cube(1.0, 0.0)), ("pea", cube(0.7, 0.0)), ("lid", cube(1.0, 3.0))]);
    let cases = [
        ("", [true, true, true]),
        ("--only lid", [false, false, true]),
        ("--only JAR_paint --only pea", [true, true, false]),
        ("--except jar", [false, true, true]),
        ("--set outside_only=true", [true, false, true]),
    ];
    for (flags, expected) in cases {
        let frost = exported(path, &format!("m.obj --segments 9000 {flags}"));
        let lid = frost.count(|at| at.x > 1.5);
        let pea = frost.count(|at| at.abs().max_element() < 0.8);
        let counts = [frost.points.len() - lid - pea, pea, lid];
        assert!(
            counts.iter().zip(expected).all(|(&count, has)| if has { count > 500 } else { count == 0 }),
            "{flags}: {counts:?}"
        );
        assert!((7000..11_500).contains(&frost.edges.len()), "{flags}: {}", frost.edges.len());
    }
    let said = refusal(run(path, "grow m.obj --only cap"));
    assert!(said.contains("`cap`") && said.contains("pea_paint") && said.contains("lid"), "{said}");
}

#[test]
fn a_front_climbs_a_tube_in_order_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let tube = Shape::grid(24, |u, v| {
        let around = f64::from(u % 24) / 24.0 * TAU;
        dvec3(around.cos(), f64::from(v) / 3.0, -around.sin())
    });
    write_obj(&folder.path().join("m.obj"), &[("tube", tube)]);
    let grow = |flags: &str| exported(folder.path(), &format!("m.obj --segments 20000 --set start=bottom {flags}"));
    let front = grow("--set advance=front");
    assert!(front.correlation(|point| point.birth, |point| point.at.y) > 0.95);
    assert!(front.points.iter().all(|point| point.birth > 0.3 || point.at.y < 4.0));
    front.assert_parents_come_first();
    assert_eq!(grow("--set advance=front --threads 1").hash, front.hash);
}

#[test]
fn a_front_goes_round_by_the_surface_and_jumps_to_another_part_where_it_is_nearest() {
    let folder = tempfile::tempdir().unwrap();
    // A strip bent into a horseshoe, whose ends face each other across a gap; and an island off its far end.
    let horseshoe = Shape::grid(40, |u, v| {
        let around = (0.05 + 1.9 * f64::from(u) / 40.0) * PI;
        dvec3(around.cos(), around.sin(), 0.0) * (4.0 - f64::from(v) / 40.0)
    });
    let island = Shape::sheet(4).moved(|at| dvec3(-10.0 + 5.7 * at.x, at.y - 0.5, 0.0));
    write_obj(&folder.path().join("m.obj"), &[("horseshoe", horseshoe), ("island", island)]);
    let project = "mesh = 'm.obj'\n[growth]\nsegments = 20000\nadvance = 'front'\nfrond_size = 0.2\n\
        [[strokes]]\nkind = 'nucleus'\nat = [3.4, 0.8, 0]";
    let mut frost = grown(folder.path(), project, "");
    let birth = |is_within: fn(DVec3) -> bool| frost.mean(is_within, |point| point.birth);
    let bend = birth(|at| (-4.0..-3.0).contains(&at.x));
    assert!(birth(|at| at.x > 3.0 && at.y > 0.0) < bend && bend < birth(|at| at.x > 3.0 && at.y < 0.0));
    assert!(bend < birth(|at| at.x < -4.2));
    frost.points.retain(|point| point.at.x < -4.2);
    assert!(frost.correlation(|point| point.birth, |point| -point.at.x) > 0.9);
}

#[test]
fn a_stem_follows_a_guide_over_a_ball_from_root_to_tip() {
    let folder = tempfile::tempdir().unwrap();
    write_obj(&folder.path().join("m.obj"), &[("ball", Shape::ball(48))]);
    let wave = |share: f64| dvec3((4.0 * share).cos(), (4.0 * share).sin(), 0.5 * (7.0 * share).sin()).normalize();
    let curve: Vec<DVec3> = (0..=60).map(|i| wave(f64::from(i) / 60.0)).collect();
    let points: Vec<[f64; 3]> = curve.iter().map(DVec3::to_array).collect();
    let project = format!("mesh = 'm.obj'\n[[strokes]]\nkind = 'guide'\npoints = {points:?}");
    let frost = grown(folder.path(), &project, "--segments 20000");
    assert_eq!(share_near(&curve, &frost.stems(), frost.step), 1.0);
    let nearest = |at: DVec3| {
        let stems = frost.points.iter().filter(|point| point.is_stem);
        stems.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at))).unwrap()
    };
    let along = [2, 30, 58].map(|index| nearest(curve[index]));
    assert!(along.is_sorted_by(|a, b| a.branch == b.branch && a.birth < b.birth));
    frost.assert_parents_come_first();
}

#[test]
fn locked_stems_outlast_more_detail_a_new_seed_a_stroke_and_a_re_export() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let mut ball = Shape::ball(32);
    write_obj(&path.join("m.obj"), &[("ball", ball.clone())]);
    let approved = exported(path, "m.obj --segments 10000");
    json(path, "grow m.obj --segments 10000 --lock -o locked.frost --json");
    let kept = |arguments: &str| share_near(&approved.stems(), &exported(path, arguments).stems(), approved.step * 0.6);
    assert!(kept("m.obj --segments 50000") < 0.7);
    for flags in ["", "--segments 10100", "--segments 50000", "--seed 9"] {
        assert!(kept(&format!("locked.frost {flags}")) > 0.98, "{flags}");
    }
    let locked = fs::read_to_string(path.join("locked.frost")).unwrap();
    fs::write(path.join("touched.frost"), locked + "\n[[strokes]]\nkind = 'nucleus'\nat = [0, 1, 0]\n").unwrap();
    assert!(kept("touched.frost") > 0.98);

    let mut dice = Dice(3);
    for index in 1..ball.triangles.len() {
        ball.triangles.swap(index, dice.below(index + 1));
    }
    write_obj(&path.join("m.obj"), &[("ball", ball)]);
    assert!(kept("locked.frost") > 0.98);
}

#[test]
fn a_lock_keeps_the_density_with_a_size_mask_or_without() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let mask = "[[masks]]\ngradient = [[0, 0, 0], [0, 0.5, 0]]\ncontrols = 'size'\n";
    for (seed, fill_gaps, mask) in [(1, false, mask), (2, false, mask), (3, true, mask), (4, false, ""), (5, true, "")]
    {
        let growth = format!("[growth]\nsegments = 20000\nseed = {seed}\nfill_gaps = {fill_gaps}\n");
        fs::write(path.join("a.frost"), format!("format = 2\nmodel = 'pane'\npreset = 'fern'\n{growth}{mask}"))
            .unwrap();
        json(path, "grow a.frost --lock -o locked.frost --json");
        let [before, after] = ["a.frost", "locked.frost"].map(|name| exported(path, name));
        for is_low in [true, false] {
            let count = |frost: &crate::exported::Exported| {
                frost.points.iter().filter(|point| (point.at.y < 0.25) == is_low).count() as f64
            };
            let ratio = count(&after) / count(&before);
            assert!((ratio - 1.0).abs() < 0.1, "seed {seed}: {ratio}");
        }
    }
}

#[test]
fn a_size_mask_that_comes_after_a_lock_shortens_its_stems() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    json(path, "grow pane --preset fern --segments 20000 --set fill_gaps=false --lock -o a.frost --json");
    let before = exported(path, "a.frost").stems().len();
    let black = "\n[[masks]]\ngradient = [[0, 8, 0], [0, 9, 0]]\ncontrols = 'size'\n";
    fs::write(path.join("a.frost"), fs::read_to_string(path.join("a.frost")).unwrap() + black).unwrap();
    assert!(exported(path, "a.frost").stems().len() < before * 6 / 10);
}

#[test]
fn a_lasso_is_closed_unless_a_saved_frost_rests_on_its_being_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let lasso = "[[strokes]]\nkind = 'lasso'\noutline = [[-0.1, -0.1], [0.1, -0.1], [0.1, 0.1], [-0.1, 0.1]]\n\
        lens = { eye = [0, 0.25, 2], right = [1, 0, 0], up = [0, 1, 0], orthographic = true }\n";
    let inside = |name: &str| {
        let points = exported(path, name).points;
        points.iter().filter(|point| point.at.x.abs().max((point.at.y - 0.25).abs()) < 0.099).count()
    };
    let project =
        |format: u32| format!("format = {format}\nmodel = 'pane'\npreset = 'fern'\n[growth]\nsegments = 3000\n{lasso}");
    for format in 1..=3 {
        fs::write(path.join("a.frost"), project(format)).unwrap();
        assert_eq!(inside("a.frost"), 0);
    }

    let saved = include_str!("../saved/open-lasso-2.frost");
    fs::write(path.join("a.frost"), saved).unwrap();
    json(path, "grow a.frost -o again.frost --json");
    for name in ["a.frost", "again.frost"] {
        let output = run(path, &format!("grow {name} --json"));
        assert!(output.status.success() && output.stderr.is_empty() && inside(name) > 200, "{output:?}");
    }
    fs::write(path.join("a.frost"), saved.replace("segments = 3000", "segments = 3100")).unwrap();
    assert_eq!(inside("a.frost"), 0);
}

#[test]
fn melting_takes_tips_before_stems_by_their_deaths_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let melted = |melt: f64| exported(folder.path(), &format!("pane --segments 10000 --set death=true --melt {melt}"));
    let whole = melted(0.0);
    let deaths: Vec<f64> = whole.points.iter().map(|point| point.death.unwrap()).collect();
    for melt in [0.3, 0.6, 1.0] {
        let lasting = whole.edges.iter().filter(|ends| ends.iter().all(|&end| deaths[end] > melt)).count();
        assert_eq!(melted(melt).edges.len(), lasting);
        assert_eq!(lasting == 0, melt == 1.0);
    }
    let outlived = whole.edges.iter().filter(|[parent, child]| deaths[*child] <= deaths[*parent]).count();
    assert!(outlived > whole.edges.len() * 9 / 10);
    assert!(whole.correlation(|point| point.death.unwrap(), |point| -point.birth) < 0.8, "it is growth in reverse");
}

#[test]
fn melting_spreads_from_a_touch_and_every_export_can_carry_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let touch = dvec3(0.2, 0.1, 0.0);
    let project = "model = 'pane'\n[growth]\nsegments = 5000\n[output]\ndeath = true\n\
        [[strokes]]\nkind = 'melt'\nat = [0.2, 0.1, 0]";
    let frost = grown(path, project, "");
    assert!(frost.correlation(|point| point.death.unwrap(), |point| point.at.distance(touch)) > 0.9);

    for output in [
        "grow shot.frost -o a.usda",
        "grow shot.frost -o a.glb",
        "bake shot.frost --set style=lines --size 512 -o maps",
    ] {
        json(path, &format!("{output} --json"));
    }
    assert!(fs::read_to_string(path.join("a.usda")).unwrap().contains("float[] primvars:death"));
    let file = gltf::Gltf::open(path.join("a.glb")).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    for (at, [death, _]) in reader.read_positions().unwrap().zip(reader.read_tex_coords(2).unwrap().into_f32()) {
        assert!(DVec3::from(at.map(f64::from)).distance(touch) > 0.05 || death < 0.3);
    }
    let (_, map) = read_png(&path.join("maps/death.png"));
    for point in frost.points.iter().step_by(50) {
        let [column, row] = [point.at.x + 0.25, 0.5 - point.at.y].map(|along| ((along * 1024.0) as usize).min(511));
        assert!((f64::from(map[2 * (512 * row + column)]) / 255.0 - point.death.unwrap()).abs() < 0.1);
    }
}

#[test]
fn a_crystal_that_is_taken_away_does_not_come_back_to_fill_its_gap() {
    let folder = tempfile::tempdir().unwrap();
    let roots_near = |stroke: &str, place: DVec3| {
        let frost = grown(folder.path(), &format!("model = 'pane'\n[growth]\nsegments = 20000\n{stroke}"), "");
        let mut is_root = vec![true; frost.points.len()];
        frost.edges.iter().for_each(|&[_, child]| is_root[child] = false);
        frost.points.iter().zip(is_root).filter(|(point, is_root)| *is_root && point.at.distance(place) < 0.1).count()
    };
    let middle = dvec3(0.0, 0.25, 0.0);
    let scattered_only = roots_near("fill_gaps = false", middle);
    assert!(roots_near("", middle) > scattered_only);
    assert_eq!(roots_near("[[strokes]]\nkind = 'no_nucleus'\nat = [0, 0.25, 0]\nradius = 0.1", middle), scattered_only);
}
