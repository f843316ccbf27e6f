//! Scenes of several objects: where they stand, what crosses them, and how they go out.

use crate::cli::{json, read_png, refusal, run};
use crate::exported::{Exported, exported};
use crate::set::{Set, matt};
use frostwork::glam::{DQuat, DVec3, EulerRot, dvec3};
use std::fs;
use std::path::Path;

/// A square metre about the origin, facing +Z.
const CARD: &str =
    "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

pub fn card(size: f64, more: &str) -> String {
    format!("[[objects]]\nmesh = 'card.obj'\ngrowth.real_size = {size:?}\n{more}\n")
}

/// Writes `scene.frost`, with the card beside it.
pub fn stage(folder: &Path, preset: &str, tables: &[String]) {
    fs::write(folder.join("card.obj"), CARD).unwrap();
    let text = format!("format = 3\npreset = '{preset}'\ngrowth.segments = 3000\n{}", tables.concat());
    fs::write(folder.join("scene.frost"), text).unwrap();
}

fn grown(preset: &str, tables: &[String], flags: &str) -> Exported {
    let folder = tempfile::tempdir().unwrap();
    stage(folder.path(), preset, tables);
    exported(folder.path(), &format!("scene.frost {flags}"))
}

fn points_on(frost: &Exported, object: usize) -> Vec<DVec3> {
    frost.points.iter().filter(|point| point.object == Some(object)).map(|point| point.at).collect()
}

/// Three cards, out of order along X.
fn row(more: &str) -> Vec<String> {
    let mut tables: Vec<String> = [1.2, -1.2, 0.0].map(|x| card(1.0, &format!("position = [{x:?}, 0, 0]"))).into();
    tables.push(more.into());
    tables
}

#[test]
fn an_object_keeps_its_ferns_wherever_it_stands_and_whatever_joins_it() {
    let alone = points_on(&grown("fern", &[card(0.4, "")], ""), 0);
    let placed = card(0.4, "position = [2, 3, -1]\nrotation = [20, -70, 35]");
    let together = points_on(&grown("fern", &[card(1.0, "preset = 'stars'"), placed], ""), 1);
    let turn = DQuat::from_euler(EulerRot::ZYX, 35f64.to_radians(), -70f64.to_radians(), 20f64.to_radians());
    assert!(alone.len() > 2000 && alone.len() == together.len());
    assert!(
        alone.iter().zip(together).all(|(&own, there)| (turn * own + dvec3(2.0, 3.0, -1.0)).distance(there) < 1e-5)
    );
}

#[test]
fn a_bare_roof_shelters_what_is_under_it() {
    let roof = card(0.1, "position = [0.05, 0.015, 0]\nrotation = [-90, 0, 0]\nfrost = false");
    let frost = grown("hoar", &[card(0.2, "rotation = [-90, 0, 0]"), roof], "--segments 100000");
    let about = |x: f64| frost.count(|at| (at.x - x).abs() < 0.02 && at.z.abs() < 0.02);
    assert!(points_on(&frost, 1).is_empty() && about(-0.05) > 100 && about(0.05) < about(-0.05) / 4);
}

#[test]
fn a_front_a_mask_and_a_melt_each_cross_the_scene_in_order() {
    let gradient = "[[masks]]\ngradient = [[-2, 0, 0], [2, 0, 0]]\ncontrols =";
    for (more, flags) in [
        (format!("{gradient} 'when'"), ""),
        ("[[strokes]]\nkind = 'nucleus'\nat = [-1.65, 0, 0]".into(), "--set advance=front"),
        (format!("{gradient} 'melt'"), "--set death=true"),
        ("[[strokes]]\nkind = 'melt'\nat = [-1.65, 0, 0]".into(), "--set death=true"),
    ] {
        let frost = grown("fern", &row(&more), flags);
        let times = [-1.2, 0.0, 1.2]
            .map(|x| frost.mean(|at| (at.x - x).abs() < 0.5, |point| point.death.unwrap_or(point.birth)));
        assert!(times[0] + 0.15 < times[1] && times[1] + 0.15 < times[2], "{more}: {times:?}");
    }
}

#[test]
fn places_and_amounts_follow_their_keys() {
    let keys = "[[objects.keys]]\nframe = 1\nease = 'linear'\nposition = [0, 0, 0]\nhoar_amount = 0.0\n\
        [[objects.keys]]\nframe = 5\nposition = [0, 4, 0]\nhoar_amount = 1.0";
    let frames = [1, 2, 5].map(|frame| grown("hoar", &[card(0.2, keys)], &format!("--frame {frame} --progress 1")));
    let tallest = |frost: &Exported| frost.points.iter().map(|point| point.at.z.abs()).fold(0.0, f64::max);
    assert!(frames[0].points.is_empty() && (tallest(&frames[1]) / tallest(&frames[2]) - 0.25).abs() < 0.01);
    for (frost, height) in frames[1..].iter().zip([1.0, 4.0]) {
        assert!(!frost.points.is_empty() && frost.points.iter().all(|point| (point.at.y - height).abs() < 0.11));
    }
}

#[test]
fn a_saved_scene_gives_the_same_frost_and_a_flag_changes_one_object() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    stage(path, "fern", &row("[[lights]]\nkind = 'spot'\n[[lights.keys]]\nframe = 3\ncolor = '#ff0000'"));
    let first = exported(path, "scene.frost");
    json(path, "grow scene.frost -o saved.frost --json");
    assert_eq!(exported(path, "saved.frost --strict").hash, first.hash);
    let changed = exported(path, "saved.frost --set card.seed=9");
    assert!(points_on(&changed, 0) != points_on(&first, 0) && points_on(&changed, 1) == points_on(&first, 1));
    assert!(refusal(run(path, "grow saved.frost --set cart.seed=9")).contains("`card 2`"));
}

#[test]
fn exports_and_bakes_keep_objects_apart_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let objects = [
        card(1.0, "name = 'left'"),
        card(1.0, "name = '../right'\nposition = [2, 0, 0]"),
        card(1.0, "name = 'wall'\nfrost = false"),
    ];
    stage(path, "fern", &objects);
    for file in ["a.usda", "a.glb", "a.obj", "a.svg"] {
        json(path, &format!("grow scene.frost -o {file} --json"));
        let text = String::from_utf8_lossy(&fs::read(path.join(file)).unwrap()).into_owned();
        assert!(text.contains("left") && text.contains("right"), "{file}");
    }
    json(path, "bake scene.frost -o maps --size 512 --json");
    let folders: Vec<_> = fs::read_dir(path.join("maps"))
        .unwrap()
        .flatten()
        .filter(|entry| entry.path().join("mask.png").exists())
        .collect();
    assert!(folders.len() == 2 && path.join("maps/left").is_dir() && !path.join("right").exists());
    assert!(read_png(&path.join("maps/left/mask.png")).1.iter().any(|&cover| cover > 200));
}

#[test]
fn a_set_splits_into_its_objects_where_they_stood() {
    let set = Set::new()
        .block([0.0; 3], [1.0, 0.1, 1.0], matt(0.5))
        .block([0.4, 0.1, 0.4], [0.5, 0.3, 0.5], matt(0.2))
        .camera([0.0, 3.0, 1.0], [0.0; 3], 1.0);
    fs::write(set.path().join("set.glb"), set.file.glb()).unwrap();
    json(set.path(), "grow set.glb --segments 3000 --preset fern --split -o set.frost --json");
    let frost = exported(set.path(), "set.frost");
    let [ground, hero] = [0, 1].map(|object| points_on(&frost, object));
    assert!(ground.len() > 2000 && hero.len() > 2000, "each has its own detail");
    assert!(hero.iter().all(|at| (*at - dvec3(0.45, 0.2, 0.45)).abs().cmple(dvec3(0.051, 0.101, 0.051)).all()));
}

#[test]
fn a_fault_in_an_object_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    for (more, said) in [
        ("position = [1, 2]", "three numbers"),
        ("name = 'a'\n[[lights]]\nname = 'A'", "a name of its own"),
        ("[[objects.keys]]\nframe = 1\nzoom = 2", "zoom"),
        ("scale = 2", "scale"),
    ] {
        stage(folder.path(), "fern", &[card(1.0, more)]);
        let message = refusal(run(folder.path(), "grow scene.frost"));
        assert!(message.contains("scene.frost, line") && message.contains(said), "{message}");
    }
}

#[test]
fn passes_hold_the_depth_normal_and_number_of_each_object_and_the_frost_alone() {
    use exr::prelude::*;
    let folder = tempfile::tempdir().unwrap();
    let turned = card(1.0, "position = [0.6, 0, -0.5]\nrotation = [0, 30, 0]\nfrost = false");
    stage(folder.path(), "fern", &[card(1.0, "position = [-0.6, 0, 0]"), turned]);
    let view = "--set yaw=0 --set pitch=0 --set orthographic=true --set surface=glaze --set light=fast";
    json(
        folder.path(),
        &format!("render scene.frost {view} --set passes=true --size 96x96 --samples 4 -o a.exr --json"),
    );
    let layer = read_first_flat_layer_from_file(folder.path().join("a.exr")).unwrap().layer_data;
    let channel = |name: &str| -> Vec<f32> {
        layer
            .channel_data
            .list
            .iter()
            .find(|channel| channel.name == *name)
            .unwrap()
            .sample_data
            .values_as_f32()
            .collect()
    };
    let mean = |name: &str, object: f32| {
        let on_it: Vec<f32> = channel(name)
            .into_iter()
            .zip(channel("object.id"))
            .filter(|&(_, id)| id == object)
            .map(|(value, _)| value)
            .collect();
        assert!(on_it.len() > 500);
        on_it.iter().sum::<f32>() / on_it.len() as f32
    };
    assert!((mean("depth.Z", 1.0) - mean("depth.Z", 0.0) - 0.5).abs() < 0.02 && mean("depth.Z", -1.0) > 1e9);
    assert!((mean("normal.X", 1.0) - 0.5).abs() < 0.01 && mean("normal.Z", 0.0) > 0.999);
    assert!(mean("frost.A", 0.0) > 0.1 && mean("frost.A", 1.0) < 0.002);
    assert!((0.3..0.8).contains(&mean("frost.birth", 0.0)) && mean("frost.birth", 1.0) == 1.0);
}

#[test]
fn a_seed_for_the_whole_scene_leaves_copies_different() {
    let copies = [card(1.0, "growth.seed = 1"), card(1.0, "growth.seed = 2")];
    let (usual, seeded) = (grown("fern", &copies, ""), grown("fern", &copies, "--seed 7"));
    assert!(points_on(&seeded, 0) != points_on(&seeded, 1) && points_on(&seeded, 0) != points_on(&usual, 0));
}
