//! Baked maps, the UVs that they are in, and the models that come with them.

use crate::animation::points;
use crate::cli::{TETRAHEDRON, json, read_png, refusal, run};
use crate::gltf_file::Gltf;
use crate::judge::settings;
use frostwork::Project;
use frostwork::glam::{DVec2, dvec2};
use std::fs;
use std::path::Path;

/// Two squares that both fill the UV square, each with a material of its own.
const STACKED: &str = "mtllib cards.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 3 0 0\nv 3 1 0\nv 2 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl ../red\nf 1/1 2/2 3/3 4/4\nusemtl blue\nf 5/1 6/2 7/3 8/4\n";

fn samples(path: &Path, bytes_each: usize) -> Vec<f64> {
    let full = f64::from((1 << (8 * bytes_each)) - 1);
    read_png(path)
        .1
        .chunks(bytes_each)
        .map(|bytes| bytes.iter().fold(0.0, |sum, &byte| sum * 256.0 + f64::from(byte)) / full)
        .collect()
}

/// On the pane, a texel's place is a formula, and the nearest frost can be found by brute force.
#[test]
fn baked_maps_agree_with_the_curves() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = Project::new("pane").unwrap();
    *project.settings_mut() = settings(2500, "");
    project.set("style", "lines").unwrap();
    project.save_bake(folder.path().join("new/maps"), 1024).unwrap();
    let frost = project.grow().unwrap().clone();
    let map = |name: &str, bytes_each: usize| samples(&folder.path().join("new/maps").join(name), bytes_each);
    let (mask, arrival, height, haze, gl, dx) = (
        map("mask.png", 1),
        map("arrival.png", 2),
        map("height.png", 2),
        map("haze.png", 1),
        map("normal_gl.png", 1),
        map("normal_dx.png", 1),
    );
    let points: Vec<_> = frost.points().collect();
    let places: Vec<DVec2> =
        points.iter().map(|point| dvec2(point.position.x + 0.25, 0.5 - point.position.y) * 2048.0).collect();
    for (point, at) in points.iter().zip(&places) {
        let texel = (at.y as usize).min(1023) * 1024 + (at.x as usize).min(1023);
        assert!(
            mask[texel] > 0.3
                && height[texel] > 0.0
                && (arrival[texel] - f64::from(point.birth)).abs() < 0.15
                && haze[texel] == 0.0
        );
    }
    let (step, mut uphill) = (frost.step() * 2048.0, [0.0; 2]);
    for texel in (1025..1023 * 1024 - 1).step_by(97) {
        let at = dvec2((texel % 1024) as f64, (texel / 1024) as f64) + 0.5;
        let (nearest, distance) =
            places.iter().map(|place| place.distance(at)).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert!(
            distance < 1.2 * step || (mask[texel] == 0.0 && arrival[texel] >= f64::from(points[nearest].birth) - 1e-4)
        );
        assert!((gl[3 * texel + 1] + dx[3 * texel + 1] - 1.0).abs() < 1e-9 && gl[3 * texel] == dx[3 * texel]);
        uphill[0] += (gl[3 * texel] - 0.5) * (height[texel + 1] - height[texel - 1]);
        uphill[1] += (gl[3 * texel + 1] - 0.5) * (height[texel - 1024] - height[texel + 1024]);
    }
    assert!(
        uphill[0] < -1.0 && uphill[1] < -1.0 && haze.iter().any(|&haze| haze > 0.2) && project.warnings().is_empty(),
        "normals lean downhill: {uphill:?}"
    );
}

fn correlation(pairs: &[[f64; 2]]) -> f64 {
    let means = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / pairs.len() as f64);
    let moment = |a: usize, b: usize| pairs.iter().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])).sum::<f64>();
    moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt()
}

/// The library's own tests compare the two point by point. This one follows them through the commands into their files.
#[test]
fn baked_ice_is_the_ice_that_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    // On glass, alpha would also count the light that clear ice bends.
    for melt in ["0", "0.45"] {
        let recipe = format!(
            "pane --segments 4000 --melt {melt} --set orthographic=true --set yaw=0 --set pitch=0 --set glow=0 --set surface=metal --json"
        );
        json(path, &format!("bake {recipe} --size 512 -o maps"));
        json(path, &format!("render {recipe} --size 720x720 --set light=fast --samples 4 --layer frost -o ice.png"));
        json(
            path,
            &format!(
                "render {recipe} --size 720x720 --set light=fast --samples 1 --transparent --set floor=false -o pane.png"
            ),
        );
        let [ice, pane] = ["ice.png", "pane.png"].map(|name| samples(&path.join(name), 1));
        let maps = samples(&path.join("maps/ice.png"), 1);
        let side = (0..720).filter(|column| pane[4 * (360 * 720 + column) + 3] > 0.5).count();
        let margin = (720 - side) / 2;
        let pair = |pixel: usize| {
            let (row, column) = (pixel / side, pixel % side);
            let texel = 3 * ((512 * row + 256) / side * 512 + (512 * column + 256) / side);
            let [mask, thickness, haze] = [0, 1, 2].map(|channel| maps[texel + channel]);
            // Water and clear ice scatter nothing, but what they mirror counts in alpha.
            [
                mask * (0.15 + 0.85 * thickness) + 0.3 * haze * (1.0 - mask),
                ice[4 * ((margin + row) * 720 + margin + column) + 3],
            ]
        };
        let likeness = correlation(&(0..side * side).map(pair).collect::<Vec<_>>());
        assert!(likeness > 0.9, "at a melt of {melt}: {likeness}");
    }
}

#[test]
fn a_tileable_sheet_has_no_seam_and_takes_strokes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let brush = "kind = 'brush'\neffect = 'never'\nradius = 0.08\npoints = [[0.1, 0.15, 0.0]]";
    fs::write(path.join("a.frost"), format!("format = 2\nmodel = 'pane'\n[[strokes]]\n{brush}\n")).unwrap();
    let hashes = [("pane --set style=lines", "lines"), ("pane", "ice"), ("a.frost", "tile")].map(|(recipe, maps)| {
        let report = json(path, &format!("bake {recipe} --tileable --segments 8000 --size 512 -o {maps} --json"));
        let arrival = samples(&path.join(maps).join("arrival.png"), 2);
        let jump = |a: usize, b: usize, stride: usize| {
            (0..512).map(|k| (arrival[a + k * stride] - arrival[b + k * stride]).abs()).sum::<f64>() / 512.0
        };
        assert!(jump(0, 511, 512) < 0.03 && jump(0, 511 * 512, 1) < 0.03 && jump(0, 256, 512) > 0.1, "{recipe}");
        report["hash"].as_str().unwrap().to_owned()
    });
    assert!(hashes[0] == hashes[1] && hashes[1] != hashes[2], "{hashes:?}");
    let mask = samples(&path.join("tile/mask.png"), 1);
    let from_brush =
        |texel: usize| (dvec2((texel % 512) as f64, (texel / 512) as f64) / 1024.0).distance(dvec2(0.35, 0.35));
    let most = |within: f64| {
        (0..mask.len()).filter(|&texel| from_brush(texel) < within).map(|texel| mask[texel]).fold(0.0, f64::max)
    };
    assert!(most(0.07) < 0.1 && most(0.1) > 0.9, "{} {}", most(0.07), most(0.1));
}

/// The share of the frost's points that the folder's model has under ice in the folder's mask.
fn share_under_ice(folder: &Path, recipe: &str, maps: &str) -> f64 {
    let (models, _) = tobj::load_obj(folder.join(maps).join("model.obj"), &tobj::GPU_LOAD_OPTIONS).unwrap();
    let model = &models[0].mesh;
    let mask = samples(&folder.join(maps).join("mask.png"), 1);
    let mut covers = Vec::new();
    for point in points(folder, recipe) {
        for corners in model.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2]
                .map(|corner| frostwork::glam::DVec3::from_slice(&model.positions[3 * corners[corner] as usize..]));
            let areas = [(b, c), (c, a), (a, b)]
                .map(|(p, q)| (p - point).cross(q - point).length() / (b - a).cross(c - a).length());
            if areas.iter().sum::<f64>() < 1.0001 {
                let uv: DVec2 = (0..3)
                    .map(|corner| areas[corner] * DVec2::from_slice(&model.texcoords[2 * corners[corner] as usize..]))
                    .sum();
                let texel = (dvec2(uv.x, 1.0 - uv.y) * 512.0).as_uvec2().min(frostwork::glam::UVec2::splat(511));
                covers.push(mask[(512 * texel.y + texel.x) as usize]);
            }
        }
    }
    assert!(covers.len() > 300 && mask.iter().sum::<f64>() < 0.8 * mask.len() as f64);
    covers.iter().filter(|&&cover| cover > 0.4).count() as f64 / covers.len() as f64
}

#[test]
fn unfit_uvs_are_replaced_or_kept_as_asked_and_the_choice_is_said() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("bare.obj"), TETRAHEDRON).unwrap();
    fs::write(path.join("cards.obj"), STACKED).unwrap();
    fs::write(path.join("cards.mtl"), "newmtl ../red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n").unwrap();
    for (model, flags, said, folders) in [
        ("bare.obj", "", "unwrapping new UVs, since the model has none", &["maps"][..]),
        ("cards.obj", "", "unwrapping new UVs, since its first set overlaps", &["maps"]),
        ("cards.obj", "--per-material", "apart for 2 materials", &["maps/___red", "maps/blue"]),
        ("cards.obj", "--uv 0", "warning: the first set of UVs overlaps", &[]),
    ] {
        let recipe = format!("{model} --set style=lines");
        let output = run(path, &format!("bake {recipe} --segments 3000 {flags} --size 512 -o maps"));
        assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains(said), "{output:?}");
        for maps in folders {
            let share = share_under_ice(path, &recipe, maps);
            assert!(share > 0.9, "{model} {flags}: {share}");
        }
    }
    assert!(
        refusal(run(path, "bake cards.obj --uv 1 -o none")).contains("no second set") && !path.join("none").exists()
    );
}

#[test]
fn a_frosted_glb_moves_as_its_model_did() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let bent = Gltf::of_box().skinned().animated("lift", 2, "translation", "VEC3", &[0.0, 0.0, 0.0, 1.0, 2.0, 0.0]);
    let swollen = Gltf::of_box().morphed().animated("swell", 0, "weights", "SCALAR", &[0.0, 1.0]);
    for (name, bytes) in [
        ("bent.glb", &bent.glb()[..]),
        ("swollen.glb", &swollen.glb()),
        ("arm.fbx", include_bytes!("../models/arm.fbx")),
    ] {
        fs::write(path.join(name), bytes).unwrap();
        json(path, &format!("bake {name} --segments 2000 --size 512 -o frosted.glb --json"));
        let file = gltf::Gltf::open(path.join("frosted.glb")).unwrap();
        assert!(file.materials().all(|material| material.normal_texture().is_some()) && file.animations().count() == 1);
        let [before, after] = [name, "frosted.glb"].map(|model| {
            let posed = points(path, &format!("{model} --animation 0 --time 1.5"));
            [posed.iter().fold(posed[0], |low, &at| low.min(at)), posed.iter().fold(posed[0], |high, &at| high.max(at))]
        });
        assert!(
            before[0].distance(after[0]).max(before[1].distance(after[1])) < 0.03 * before[0].distance(before[1]),
            "{name}: {before:?} {after:?}"
        );
    }
}
