//! Linear light and backplates come out as they went in.

use crate::cli::{json, program, read_png};
use crate::set::read_exr;
use std::fs;
use std::path::Path;

const FRONT: &str = "--segments 300 --progress 0 --set yaw=0 --set pitch=0 --json";
const MIRROR: &str = "pane --set surface=metal --set surface_color=#ffffff --set environment=sky.exr --size 32x32";
const HALF_MAX: f32 = 65_504.0;

fn write_sky(folder: &Path, light: f32) {
    exr::prelude::write_rgb_file(folder.join("sky.exr"), 32, 16, |_, _| (light, light, light)).unwrap();
}

/// The rows of a picture's green. No channel may be infinite or NaN.
fn light(folder: &Path, arguments: &str) -> Vec<Vec<f32>> {
    json(folder, &format!("render {arguments} -o a.exr"));
    read_exr(&folder.join("a.exr")).iter().map(|row| row.iter().map(|pixel| pixel.y).collect()).collect()
}

fn assert_near(found: f32, wanted: f32, share: f32) {
    assert!((found / wanted - 1.0).abs() < share, "{found}, not {wanted}");
}

#[test]
fn an_exr_is_in_proportion_to_its_sky_as_far_as_half_floats_go() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    for model in [
        MIRROR.into(),
        format!("{} --progress 1", MIRROR.replace("pane", "goblet --preset hoar").replace("metal", "glass")),
    ] {
        let front = if model.contains("progress") { FRONT.replace("--progress 0", "") } else { FRONT.into() };
        let under = |sky: f32, exposure: f32, kind: &str| {
            write_sky(folder, sky);
            light(folder, &format!("{model} {front} --samples 2 --set exposure={exposure} --set light={kind}")).concat()
        };
        let [fast, traced] = ["fast", "traced"].map(|kind| under(1.0, 1.0, kind));
        for (sky, exposure) in [(30_000.0, 1.0), (3e6, 0.01), (300.0, 100.0)] {
            for (found, usual) in under(sky, exposure, "fast").into_iter().zip(&fast) {
                assert_near(found, 30_000.0 * usual, 0.01);
            }
            // Rounding sends some paths another way, so only the whole is the same.
            assert_near(under(sky, exposure, "traced").iter().sum(), 30_000.0 * traced.iter().sum::<f32>(), 0.01);
        }
        assert!(under(1e7, 100.0, "traced").iter().all(|&found| found == HALF_MAX));
    }
}

#[test]
fn a_png_of_either_depth_still_has_its_highlights_held_down() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    // Before black, all that is beside the mirror is its glow.
    let glow = |sky: f32, more: &str, bits: u32| {
        write_sky(folder, sky);
        json(
            folder,
            &format!("render {MIRROR} {FRONT} --set background=#000000 --samples 1 {more} --bits {bits} -o a.png"),
        );
        read_png(&folder.join("a.png")).1.into_iter().step_by(bits as usize / 8).collect::<Vec<u8>>()
    };
    for bits in [8, 16] {
        // Some paths carry little of the sky's light, so theirs must be brighter to be held down.
        for (sky, more) in [(500.0, "--set light=fast"), (50_000.0, "")] {
            assert!(glow(sky, more, bits).iter().zip(glow(100.0 * sky, more, bits)).all(|(a, b)| a.abs_diff(b) <= 1));
        }
    }
}

#[test]
fn lamps_keep_their_strengths_side_by_side() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let corners = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 2 0\nv 1 2 0\nv 2 2 0\n";
    fs::write(folder.join("m.obj"), format!("mtllib m.mtl\n{corners}usemtl a\nf 1 2 5 4\nusemtl b\nf 2 3 6 5\n"))
        .unwrap();
    write_sky(folder, 1e-4);
    for (left, right) in [(0.3, 50.0), (7.0, 20_000.0)] {
        fs::write(folder.join("m.mtl"), format!("newmtl a\nKe {left}\nnewmtl b\nKe {right}\n")).unwrap();
        let rows = light(folder, &format!("m.obj {FRONT} --size 32x32 --set glow=0 --set environment=sky.exr"));
        assert_near(rows[16][12], left, 0.02);
        assert_near(rows[16][20], right, 0.02);
    }
}

#[test]
fn a_plate_that_is_wider_than_any_texture_is_sharp_from_end_to_end() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let grey = |x: u32, y: u32| 60 + ((x * 7 + y * 3) % 13 * 10) as u8;
    image::GrayImage::from_fn(16_384, 16, |x, y| [grey(x, y)].into()).save(folder.join("plate.png")).unwrap();
    let arguments =
        format!("render pane {FRONT} --size 16384x16 --samples 1 --set glow=0 --set backplate=plate.png -o a.png");
    for backend in if cfg!(target_os = "linux") { &["vulkan", "gl"][..] } else { &["dx12,metal"] } {
        assert!(program(folder, &arguments).env("WGPU_BACKEND", backend).output().unwrap().status.success());
        for (index, pixel) in (0..).zip(read_png(&folder.join("a.png")).1.chunks(4)) {
            let (x, y) = (index % 16_384, index / 16_384);
            let is_behind_pane = (8170..8214).contains(&x);
            assert!(is_behind_pane || pixel[1].abs_diff(grey(x, y)) <= 3, "{backend}: {pixel:?} at {x}, {y}");
        }
    }
}

#[test]
fn a_plate_of_16_bits_has_no_bands() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let ramp = image::ImageBuffer::from_fn(256, 16, |x, _| image::Luma([25_700 + 12 * x as u16]));
    ramp.save(folder.join("plate.png")).unwrap();
    let rows = light(folder, &format!("pane {FRONT} --size 256x16 --samples 1 --set glow=0 --set backplate=plate.png"));
    // These span five values of 8 bits.
    assert!(rows[8][..100].is_sorted_by(|a, b| a <= b) && rows[8][..100].windows(4).all(|four| four[0] < four[3]));
}

#[test]
fn an_orthographic_view_shows_the_plate_as_a_lens_does_through_glass_and_beside_it() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let ramps = image::GrayImage::from_fn(64, 64, |x, y| [(40 + 2 * x + y) as u8].into());
    ramps.save(folder.join("plate.png")).unwrap();
    let shot =
        format!("{FRONT} --size 64x64 --samples 1 --set glow=0 --set backplate=plate.png --set environment=sky.exr");
    write_sky(folder, 1e-4);
    let lens = light(folder, &format!("pane {shot}"));
    fs::write(folder.join("a.frost"), "format = 2\nmodel = 'pane'\n[view]\northographic = true\n").unwrap();
    let flat = light(folder, &format!("a.frost {shot}"));
    for (x, y) in [(1, 1), (62, 60), (22, 24), (42, 24), (32, 42)] {
        assert_near(flat[y][x], lens[y][x], 0.03);
    }
    assert!(flat[24][42] > 1.3 * flat[24][22]);
}
