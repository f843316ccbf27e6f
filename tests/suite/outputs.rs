use crate::cli::{TETRAHEDRON, json, program, read_png, refusal, run};
use crate::judge::settings;
use frostwork::glam::{DVec2, dvec2};
use frostwork::{Frost, Mesh, Model};
use std::fs;
use std::path::Path;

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
    let (folder, frost) =
        (tempfile::tempdir().unwrap(), Frost::grow(&Mesh::embedded(Model::Pane), &settings(2500, "")).unwrap());
    let maps = frost.bake(1024).unwrap();
    maps.save(folder.path().join("new/maps")).unwrap();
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
        uphill[0] < -1.0 && uphill[1] < -1.0 && haze.iter().any(|&haze| haze > 0.2) && maps.warnings().is_empty(),
        "normals lean downhill: {uphill:?}"
    );
}

#[test]
fn a_tileable_sheet_has_no_seam_and_bad_uvs_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    json(path, "bake pane --tileable --segments 8000 --size 512 -o tile --json");
    let arrival = samples(&path.join("tile/arrival.png"), 2);
    let jump = |a: usize, b: usize, stride: usize| {
        (0..512).map(|k| (arrival[a + k * stride] - arrival[b + k * stride]).abs()).sum::<f64>() / 512.0
    };
    assert!(jump(0, 511, 512) < 0.03 && jump(0, 511 * 512, 1) < 0.03 && jump(0, 256, 512) > 0.1);

    fs::write(path.join("t.obj"), TETRAHEDRON).unwrap();
    assert!(
        refusal(run(path, "bake t.obj -o none")).contains("no UVs to bake into; unwrap it")
            && !path.join("none").exists()
    );
    fs::write(
        path.join("t.obj"),
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 1/1 4/2 2/3\n",
    )
    .unwrap();
    let said = String::from_utf8(run(path, "bake t.obj --segments 50000 --size 512 -o maps").stderr).unwrap();
    assert!(said.contains("UVs overlap") && said.contains("thinner than a texel"), "{said}");
}

#[test]
fn glb_usd_and_svg_hold_every_segment() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let summary = ["a.glb", "a.usda", "a.svg"]
        .map(|name| json(path, &format!("grow pane --segments 3000 --set up=z --set pitch=90 -o {name} --json")));
    let [segments, branches] = ["segments", "branches"].map(|key| summary[0][key].as_u64().unwrap() as usize);
    let file = gltf::Gltf::open(path.join("a.glb")).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    assert_eq!(reader.read_indices().unwrap().into_u32().count(), 6 * segments);
    assert!(
        reader.read_positions().unwrap().all(|[_, _, z]| z > 0.0 && z < 0.002)
            && reader.read_tex_coords(1).unwrap().into_f32().any(|[birth, _]| birth > 0.98)
    );

    let usd = fs::read_to_string(path.join("a.usda")).unwrap();
    let length =
        |name: &str| usd.split(&format!("{name} = [")).nth(1).unwrap().split(']').next().unwrap().split(',').count();
    assert_eq!(
        [length("curveVertexCounts"), length("widths"), length("points")],
        [branches, segments + branches, 3 * (segments + branches)]
    );
    assert!(usd.contains("upAxis = \"Z\"") && usd.contains("type = \"linear\"") && !usd.contains("Hoar"));
    let svg = fs::read_to_string(path.join("a.svg")).unwrap();
    assert_eq!(
        svg.split("d=\"M")
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap().split(' ').count() / 2 - 1)
            .sum::<usize>(),
        segments
    );
}

#[test]
fn a_project_stands_for_its_mesh_and_says_when_that_has_changed_or_gone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("t.obj"), TETRAHEDRON).unwrap();
    let saved = json(path, "grow t.obj --preset stars --seed 5 --segments 2000 --set wind_y=0.3 -o a.frost --json");
    assert!(json(path, "grow a.frost --json")["hash"] == saved["hash"] && run(path, "grow a.frost").stderr.is_empty());
    assert_eq!(json(path, "info a.frost --json")["triangles"], 4);
    fs::write(path.join("t.obj"), TETRAHEDRON.replace("v 2 0 0", "v 3 0 0")).unwrap();
    assert!(String::from_utf8(run(path, "grow a.frost").stderr).unwrap().contains("not the one that was saved"));
    fs::remove_file(path.join("t.obj")).unwrap();
    assert!(refusal(run(path, "render a.frost -o a.png")).contains("t.obj, is missing"));
}

#[test]
fn a_range_of_frames_matches_the_whole_clip_and_the_gif_has_them_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let clip = "render --segments 2000 --size 96x64 --set duration=0.5 --set fps=10 --set motion=both --json";
    for output in ["all-%04d.png", "some%d.png --frames 3-4", "a.gif"] {
        json(path, &format!("{clip} -o {output}"));
    }
    let frame = |name: &str| read_png(&path.join(name)).1;
    assert!(
        frame("all-0004.png") == frame("some4.png")
            && frame("all-0004.png") != frame("all-0005.png")
            && fs::read_dir(path).unwrap().count() == 8
    );
    let mut gif = gif::Decoder::new(fs::File::open(path.join("a.gif")).unwrap()).unwrap();
    assert_eq!(
        std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay)).collect::<Vec<_>>(),
        [10; 5]
    );
    assert!(refusal(run(path, &format!("{clip} --frames 4-6 -o f%d.png"))).contains("within 1-5"));
    assert!(
        refusal(program(path, &format!("{clip} -o a.mp4")).env("PATH", path).output().unwrap())
            .contains("needs ffmpeg")
    );
}

#[test]
#[cfg(unix)]
fn a_write_that_is_cut_short_leaves_the_earlier_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ply"), "earlier").unwrap();
    let limited = std::process::Command::new("sh")
        .args([
            "-c",
            "ulimit -c 0; ulimit -f 20; exec \"$0\" grow --segments 5000 -o a.ply",
            env!("CARGO_BIN_EXE_frostwork"),
        ])
        .current_dir(&folder)
        .status();
    assert!(!limited.unwrap().success() && fs::read(folder.path().join("a.ply")).unwrap() == b"earlier");
}
