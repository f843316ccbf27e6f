//! The weather through the command line: the default, its files and its pictures.

use crate::cli::{TETRAHEDRON, as_typed, json, read_png};
use crate::exported::exported;
use serde_json::Value;
use std::fs;

#[test]
fn the_default_is_winter_and_says_what_size_it_assumed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.obj"), TETRAHEDRON).unwrap();
    let output = as_typed(folder.path(), "grow t.obj --segments 5000 --json").output().unwrap();
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(summary["hash"], json(folder.path(), "grow t.obj --preset winter --segments 5000 --json")["hash"]);
    assert!(summary["segments"].as_u64() > Some(2000) && summary["crystals"].as_u64() > Some(500), "{summary}");
    assert_eq!(summary["real_size"], 0.25);
    assert!(String::from_utf8_lossy(&output.stderr).contains("no units, so it is taken to be 0.25 m long"));
}

#[test]
fn each_form_goes_out_to_ply_glb_and_usd() {
    let folder = tempfile::tempdir().unwrap();
    let recipe = "lantern --preset winter --segments 8000 --set icicle_amount=1 --set drop_amount=1 --set glaze_mm=1";
    let ply = exported(folder.path(), recipe);
    assert!(ply.edges.iter().all(|&[from, to]| ply.points[from].form == ply.points[to].form));
    let edges = |form: u8| ply.edges.iter().filter(|edge| ply.points[edge[1]].form == form).count();
    let summary = json(folder.path(), &format!("grow {recipe} -o a.glb --json"));
    assert_eq!([&summary["segments"], &summary["drops"]], [edges(0), edges(3)]);
    // A column is cut at each joint of a side column.
    let crystals = summary["crystals"].as_u64().unwrap() as usize;
    assert!((crystals..2 * crystals).contains(&edges(1)) && edges(2) > 100 && edges(3) > 500);
    let parts = json(folder.path(), "info a.glb --json").to_string();
    json(folder.path(), &format!("grow {recipe} -o a.usda --json"));
    let usd = fs::read_to_string(folder.path().join("a.usda")).unwrap();
    for name in ["Crystals", "Grains", "Icicles", "Drops", "Glaze"] {
        assert!(parts.contains(name) && usd.contains(&format!("\"{name}\"")), "{name} is not in {parts}");
    }
}

/// The mean green of the middle of a picture of the pane, which fills it.
fn brightness(arguments: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let look = "--set surface=slate --set glints=0 --set light=fast --set yaw=0 --set pitch=0 --set zoom=6";
    json(folder.path(), &format!("render pane --preset hoar --set real_size=0.2 {look} {arguments} -o a.png --json"));
    let (_, pixels) = read_png(&folder.path().join("a.png"));
    let light = |pixel: &[u8]| (f64::from(pixel[1]) / 255.0).powf(2.2);
    pixels.chunks(4).map(light).sum::<f64>() / (pixels.len() / 4) as f64
}

#[test]
fn hoar_is_as_bright_from_afar_as_from_near_and_with_few_crystals_kept() {
    let thick = "--set hoar_amount=2 --samples 8";
    let near = brightness(&format!("{thick} --size 256x256"));
    assert!(near > 2.0 * brightness("--set hoar_amount=0 --size 32x32"));
    for other in ["--size 64x64", "--size 16x16", "--size 256x256 --segments 1000"] {
        let other = brightness(&format!("{thick} {other}"));
        assert!((other / near - 1.0).abs() < 0.15, "{other} beside {near}");
    }
}

#[test]
fn a_bake_has_hoar_where_the_sky_is_open_and_its_rims_as_a_mesh() {
    let folder = tempfile::tempdir().unwrap();
    // One square faces the sky and has the left of the map; one under it has the right.
    let square = |height: f32, left: f32| {
        let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, z)| (x as f32, z as f32));
        let rows = corners.map(|(x, z)| format!("v {x} {height} {z}\nvt {} {z}\n", left + 0.45 * x));
        rows.concat() + "f -4/-4 -3/-3 -2/-2 -1/-1\n"
    };
    fs::write(folder.path().join("shelf.obj"), square(0.05, 0.0) + &square(0.0, 0.55)).unwrap();
    json(folder.path(), "bake shelf.obj --preset hoar --segments 8000 --size 512 -o maps --json");
    let mask = image::open(folder.path().join("maps/mask.png")).unwrap().into_luma8();
    let mean = |left: u32| {
        (0..400).map(|at| f64::from(mask[(left + 4 * (at % 20), 216 + 4 * (at / 20))][0])).sum::<f64>() / 400.0
    };
    assert!(mean(76) > 60.0 && mean(356) < 2.0, "{} and {}", mean(76), mean(356));
    assert!(json(folder.path(), "info maps/deposits.glb --json")["triangles"].as_u64() > Some(1000));
}

#[test]
fn every_form_melts_away() {
    let folder = tempfile::tempdir().unwrap();
    let recipe = "grow twig --preset hoar --segments 6000 --set icicle_amount=1 --set drop_amount=1 --json";
    let [whole, thawing, gone] = [0.0, 0.5, 1.0].map(|melt| json(folder.path(), &format!("{recipe} --melt {melt}")));
    for form in ["crystals", "icicles", "drops"] {
        let [whole, thawing, gone] = [&whole, &thawing, &gone].map(|summary| summary[form].as_u64().unwrap());
        assert!(whole > thawing && thawing > 0 && gone == 0, "{form}: {whole}, {thawing}, {gone}");
    }
}

#[test]
fn a_leaf_that_is_cut_from_a_card_has_its_fringe_on_the_cut() {
    let folder = tempfile::tempdir().unwrap();
    let is_leaf = |x: u32, y: u32| (f64::from(x) - 299.5).hypot(f64::from(y) - 299.5) < 180.0;
    let disc = image::GrayImage::from_fn(600, 600, |x, y| image::Luma([255 * u8::from(is_leaf(x, y))]));
    disc.save(folder.path().join("disc.png")).unwrap();
    fs::write(folder.path().join("leaf.mtl"), "newmtl leaf\nmap_d disc.png\n").unwrap();
    let corners = "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nvt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\n";
    fs::write(folder.path().join("card.obj"), format!("mtllib leaf.mtl\nusemtl leaf\n{corners}f 1/1 2/2 3/3 4/4\n"))
        .unwrap();
    let frost = exported(folder.path(), "card.obj --preset hoar --segments 20000 --set real_size=0.1");
    let feet = |from: f64, to: f64| {
        frost.count(|at| at.y.abs() < 1e-6 && (from..to).contains(&at.length())) as f64 / (to * to - from * from)
    };
    assert!(feet(0.61, 1.5) == 0.0 && feet(0.57, 0.6) > 3.0 * feet(0.0, 0.4) && feet(0.0, 0.4) > 0.0);
}

#[test]
fn only_a_recipe_with_no_frost_at_all_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let mask = "[[masks]]\ngradient = [[0.0, 0.1, 0.0], [0.0, 0.2, 0.0]]";
    fs::write(folder.path().join("a.frost"), format!("format = 3\nmodel = 'vase'\npreset = 'hoar'\n{mask}")).unwrap();
    let said =
        |more: &str| as_typed(folder.path(), &format!("grow a.frost --segments 1000 {more}")).output().unwrap().stderr;
    assert_eq!(String::from_utf8_lossy(&said("")), "");
    assert!(String::from_utf8_lossy(&said("--set hoar_amount=0")).contains("there is no frost"));
}
