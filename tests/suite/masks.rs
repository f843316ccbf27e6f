//! Masks, on the pane: it spans -0.25 to 0.25 in X and 0 to 0.5 in Y, so where a mask lands is a formula.

use crate::cli::{TETRAHEDRON, json, read_png, refusal, run};
use crate::exported::{exported, grown, share_near};
use frostwork::glam::{DVec3, dvec3};
use std::fs;
use std::path::Path;

const PANE: &str = "model = 'pane'\n[growth]\nsegments = 20000\n[[masks]]\n";
const WHOLE_PANE: &str = "plane = { corner = [-0.25, 0, 0], right = [0.5, 0, 0], up = [0, 0.5, 0] }\n";
const RIGHTWARD: &str = "gradient = [[-0.25, 0, 0], [0.25, 0, 0]]\n";

/// `grey` is given places on the pane.
fn write_picture(path: &Path, grey: impl Fn(DVec3) -> u8) {
    let texel = |x: u32, y: u32| {
        image::Luma([grey(dvec3((f64::from(x) + 0.5) / 512.0 - 0.25, 0.5 - (f64::from(y) + 0.5) / 512.0, 0.0))])
    };
    image::GrayImage::from_fn(256, 256, texel).save(path).unwrap();
}

fn is_left(at: DVec3) -> bool {
    at.x < -0.1
}

fn is_right(at: DVec3) -> bool {
    at.x > 0.1
}

#[test]
fn frost_keeps_to_the_islands_of_a_picture_and_fills_each_by_plane_or_by_uvs() {
    let folder = tempfile::tempdir().unwrap();
    let islands = [(dvec3(-0.12, 0.37, 0.0), 0.08), (dvec3(0.15, 0.1, 0.0), 0.04), (dvec3(0.18, 0.42, 0.0), 0.015)];
    let outside = |at: DVec3| islands.iter().map(|(middle, radius)| at.distance(*middle) - radius).fold(1.0, f64::min);
    write_picture(&folder.path().join("m.png"), |at| if outside(at) < 0.0 { 255 } else { 0 });
    let plain = grown(folder.path(), "model = 'pane'\n[growth]\nsegments = 20000", "");
    for placement in [WHOLE_PANE, ""] {
        let frost = grown(folder.path(), &format!("{PANE}image = 'm.png'\n{placement}"), "");
        assert_eq!((frost.count(|at| outside(at) > 0.003), frost.step), (0, plain.step));
        for (middle, radius) in islands {
            let as_dense = plain.points.len() as f64 * std::f64::consts::PI * radius * radius / 0.25;
            assert!(frost.count(|at| at.distance(middle) < radius) as f64 > 0.4 * as_dense, "{middle}");
        }
    }
    let inverted = grown(folder.path(), &format!("{PANE}image = 'm.png'\ninvert = true"), "");
    assert!(inverted.count(|at| outside(at) < -0.003) == 0 && inverted.points.len() > 12_000);
    assert_eq!(grown(folder.path(), &format!("{PANE}image = 'm.png'\nenabled = false"), "").hash, plain.hash);
}

#[test]
fn an_svg_vertex_colours_and_dabs_each_say_where() {
    let folder = tempfile::tempdir().unwrap();
    let black_on_clear = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 4'><rect width='2' height='1'/></svg>";
    fs::write(folder.path().join("m.svg"), black_on_clear).unwrap();
    let frost = grown(folder.path(), &format!("{PANE}image = 'm.svg'"), "");
    assert!(frost.points.len() > 1500 && frost.count(|at| at.x > 0.001 || at.y < 0.374) == 0);

    let frost = grown(folder.path(), &format!("{PANE}dabs = [[0.1, 0.2, 0, 0.07]]"), "");
    assert!(frost.points.len() > 700 && frost.count(|at| at.distance(dvec3(0.1, 0.2, 0.0)) > 0.07) == 0);

    let green_on_the_right =
        "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 1 1 0 1 0 0\nv 2 0 0 0 1 0\nv 3 0 0 0 1 0\nv 3 1 0 0 1 0\nf 1 2 3\nf 4 5 6\n";
    fs::write(folder.path().join("two.obj"), green_on_the_right).unwrap();
    let frost = grown(folder.path(), "mesh = 'two.obj'\n[[masks]]\nvertex_color = 'g'", "--segments 5000");
    assert!(frost.points.len() > 1500 && frost.count(|at| at.x < 1.5) == 0);
}

#[test]
fn a_gradient_controls_density_time_size_thickness_and_melting() {
    let folder = tempfile::tempdir().unwrap();
    let with =
        |controls: &str, flags: &str| grown(folder.path(), &format!("{PANE}{RIGHTWARD}controls = '{controls}'"), flags);
    let sparse = with("where", "");
    assert!(sparse.count(is_left) > 0 && 3 * sparse.count(is_left) < sparse.count(is_right));

    let timed = with("when", "");
    assert!(timed.correlation(|point| point.birth, |point| point.at.x) > 0.9);
    timed.assert_parents_come_first();

    let sized = with("size", "");
    assert!(3 * sized.longest_stem(is_left) < 2 * sized.longest_stem(is_right));

    let thick = with("thickness", "");
    assert!(1.5 * thick.mean(is_left, |point| point.width) < thick.mean(is_right, |point| point.width));

    let melting = with("melt", "--set death=true");
    assert!(melting.correlation(|point| point.death.unwrap(), |point| point.at.x) > 0.9);
}

#[test]
fn the_veil_keeps_to_the_mask() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    write_picture(&path.join("m.png"), |at| if at.x < 0.0 { 255 } else { 0 });
    fs::write(path.join("a.frost"), format!("format = 2\n{PANE}image = 'm.png'")).unwrap();
    let view = "--set yaw=0 --set pitch=0 --set zoom=2 --set haze=1 --size 64x64 --samples 2 --layer frost";
    json(path, &format!("render a.frost {view} -o a.png --json"));
    let (_, bytes) = read_png(&path.join("a.png"));
    let cover = |columns: std::ops::Range<usize>| -> u32 {
        bytes.chunks(4).enumerate().filter(|(i, _)| columns.contains(&(i % 64))).map(|(_, p)| u32::from(p[3])).sum()
    };
    assert!(cover(0..29) > 40 * 29 * 64 && cover(35..64) < cover(0..29) / 100, "{} {}", cover(0..29), cover(35..64));
}

#[test]
fn thin_letters_fill_and_a_saved_text_needs_no_font() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("mine.ttf"), epaint_default_fonts::HACK_REGULAR).unwrap();
    let frost = grown(path, &format!("{PANE}text = 'H'\nfont = 'mine.ttf'\n{WHOLE_PANE}"), "");
    let places: Vec<DVec3> = frost.points.iter().map(|point| point.at).collect();
    let left_edge = places.iter().map(|at| at.x).fold(0.0, f64::min);
    let uprights =
        (0..40).map(|i| dvec3((left_edge + 0.02) * f64::from(i % 2 * 2 - 1), 0.06 + 0.0095 * f64::from(i), 0.0));
    assert!(share_near(&uprights.collect::<Vec<_>>(), &places, 0.015) > 0.9);
    assert_eq!(frost.count(|at| at.x.abs() < 0.03 && (at.y - 0.25).abs() > 0.1), 0);

    json(path, "grow shot.frost -o saved.frost --json");
    fs::remove_file(path.join("mine.ttf")).unwrap();
    assert_eq!(exported(path, "saved.frost --strict").hash, frost.hash);
    assert!(refusal(run(path, "grow shot.frost")).contains("mine.ttf"));
}

#[test]
fn text_stays_text_in_any_script() {
    let folder = tempfile::tempdir().unwrap();
    let mut hashes = Vec::new();
    for text in [r#"'</text> & "x"'"#, "'서리'", "'Иней'", r#""two\nlines""#] {
        let frost = grown(folder.path(), &format!("{PANE}text = {text}\n"), "");
        assert!(frost.points.len() > 300 && !hashes.contains(&frost.hash), "{text}");
        json(folder.path(), "grow shot.frost -o saved.frost --json");
        assert_eq!(exported(folder.path(), "saved.frost --strict").hash, frost.hash);
        hashes.push(frost.hash);
    }
}

#[test]
fn a_bad_mask_or_key_is_refused_by_its_file_and_key() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("junk.png"), "not a picture").unwrap();
    fs::write(path.join("junk.svg"), "<svg").unwrap();
    fs::write(path.join("junk.ttf"), "not a font").unwrap();
    fs::write(path.join("t.obj"), TETRAHEDRON).unwrap();
    let cases = [
        ("[[masks]]\nimage = 'gone.png'", "gone.png is missing"),
        ("[[masks]]\nimage = 'junk.png'", "junk.png"),
        ("[[masks]]\nimage = 'junk.svg'", "junk.svg"),
        ("[[masks]]\ntext = 'a'\nfont = 'junk.ttf'", "font:"),
        ("[[masks]]\ntext = 'a'\nfont = 'No Such Family'", "No Such Family"),
        ("[[masks]]\ntext = ' '", "text:"),
        ("[[masks]]\ntext = 'a'", "no UVs"),
        ("[[masks]]\ntext = 'a'\nimage = 'junk.png'", "just one of"),
        ("[[masks]]\ntext = 'a'\ncontrols = 'colour'", "thickness"),
        ("[[masks]]\ntext = 'a'\nsoftness = 2", "softness"),
        ("[[masks]]\ntext = 'a'\nplane = { corner = [0, 0, 0], right = [1, 0, 0], up = [2, 0, 0] }", "plane:"),
        ("[[masks]]\nvertex_color = 'r'", "no vertex colours"),
        ("[[masks]]\ngradient = [[0, 0, 0], [0, 0, nan]]", "gradient:"),
        ("[[masks]]\ndabs = [[0, 0, 0, -1]]", "dabs:"),
        ("[[keys]]\nprogress = 1", "`frame`"),
        ("[[keys]]\nframe = 1\nprogress = 2", "progress"),
        ("[[keys]]\nframe = 1\nseed = 2", "`seed` cannot be keyed"),
        ("[[keys]]\nframe = 1\nmelt = 0\n[[keys]]\nframe = 1\nmelt = 1", "two keys on frame 1"),
    ];
    for (table, cause) in cases {
        fs::write(path.join("bad.frost"), format!("format = 2\nmesh = 't.obj'\n{table}")).unwrap();
        let said = refusal(run(path, "grow bad.frost -o out.ply"));
        assert!(said.contains("bad.frost") && said.contains(cause), "{table}: {said}");
    }
    assert!(!path.join("out.ply").exists());
}

#[test]
fn radial_height_and_exposure_masks_follow_their_formulas_and_outlast_saving() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    // A floor, and a low roof over the half of it past X = 0.5.
    let floor = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n";
    fs::write(path.join("porch.obj"), format!("{floor}v .5 .03 0\nv .5 .03 1\nv 1 .03 1\nv 1 .03 0\nf 5 6 7 8\n"))
        .unwrap();
    let masked = |model: &str, mask: &str| {
        let frost = grown(path, &format!("{model}\n[growth]\nsegments = 6000\n[[masks]]\n{mask}"), "");
        json(path, "grow shot.frost -o again.frost --json");
        assert_eq!(json(path, "grow again.frost --strict --json")["hash"], frost.hash);
        frost
    };
    let middle = dvec3(0.0, 0.25, 0.0);
    let frost = masked("model = 'pane'", "radial = [[0.0, 0.25, 0.0], [0.0, 0.6, 0.0]]\ncontrols = 'when'");
    let births =
        [0.05, 0.15, 0.25].map(|ring| frost.mean(|at| (at.distance(middle) - ring).abs() < 0.02, |it| it.birth));
    assert!(births[0] + 0.1 < births[1] && births[1] + 0.1 < births[2], "{births:?}");
    let frost = masked("model = 'pane'", "height = 'y'\ncontrols = 'when'");
    let births = [0.05, 0.25, 0.45].map(|height| frost.mean(|at| (at.y - height).abs() < 0.02, |it| it.birth));
    assert!(births[0] < 0.3 && (births[1] - 0.5).abs() < 0.1 && births[2] > 0.7, "{births:?}");
    let frost = masked("mesh = 'porch.obj'", "exposure = 'y'");
    let on_floor = |x: f64| frost.count(|at| at.y < 0.01 && (at.x - x).abs() < 0.08 && (at.z - 0.5).abs() < 0.25);
    assert!(on_floor(0.2) > 100 && on_floor(0.75) * 20 < on_floor(0.2), "{} {}", on_floor(0.2), on_floor(0.75));
}
