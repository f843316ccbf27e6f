//! Keys, cameras, and the files that a compositor takes.

use crate::cli::{json, read_png, refusal, run};
use crate::exported::{exported, grown};
use crate::gltf_file::Gltf;
use serde_json::json;
use std::fs;
use std::path::Path;
use std::process::Command;

/// The middle of the pane, which fills the picture.
const PANE: &str = "pane --segments 4000 --size 64x48 --samples 2 --set yaw=0 --set pitch=0 --set zoom=3 --json";
const KEYED: &str = "model = 'pane'\n[growth]\nsegments = 3000\n\
    [output]\nfirst_frame = 1001\nduration = 1\nfps = 9\nwidth = 40\nheight = 30\nsamples = 1\n\
    [[keys]]\nframe = 1001\nease = 'linear'\nprogress = 0\nzoom = 1\n\
    [[keys]]\nframe = 1005\nprogress = 1\nzoom = 4\n\
    [[keys]]\nframe = 1006\nease = 'hold'\nmelt = 0\n\
    [[keys]]\nframe = 1009\nmelt = 0.5\n";

fn picture(folder: &Path, arguments: &str) -> Vec<u8> {
    json(folder, &format!("render {arguments} -o a.png"));
    read_png(&folder.join("a.png")).1
}

fn mean_difference(first: &[u8], second: &[u8]) -> f64 {
    assert_eq!(first.len(), second.len());
    first.iter().zip(second).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / first.len() as f64
}

#[test]
fn a_frame_is_the_still_that_its_keys_give_alone_in_a_clip_and_once_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let half_way = grown(path, KEYED, "--frame 1003").edges.len();
    assert_eq!(half_way, exported(path, "shot.frost --progress 0.5").edges.len());
    let [grown, held, melted] = [1005, 1008, 1009].map(|frame| exported(path, &format!("shot.frost --frame {frame}")));
    assert!(half_way < grown.edges.len() && grown.hash == held.hash && melted.edges.len() < held.edges.len());

    json(path, "grow shot.frost -o saved.frost --json");
    json(path, "render saved.frost -o f.%04d.png --frames 1002-1003 --json");
    let (size, in_clip) = read_png(&path.join("f.1003.png"));
    assert!(size == (40, 30) && in_clip == picture(path, "shot.frost --frame 1003 --json"));
    assert!(mean_difference(&in_clip, &picture(path, "shot.frost --progress 0.5 --set zoom=2 --json")) < 0.05);
    assert!(refusal(run(path, "render shot.frost -o f.%04d.png --frames 1-3")).contains("1001-1009"));
}

#[test]
fn the_frost_layer_is_ice_alone_and_goes_over_the_bare_picture() {
    let folder = tempfile::tempdir().unwrap();
    let layer = picture(folder.path(), &format!("{PANE} --layer frost --progress 0.4"));
    let share = |is: fn(u8) -> bool| layer.chunks(4).filter(|pixel| is(pixel[3])).count() * 100 / (64 * 48);
    assert!(share(|alpha| alpha < 8) > 10 && share(|alpha| alpha > 100) > 10);
    for nothing in ["--progress 0", "--melt 1"] {
        let layer = picture(folder.path(), &format!("{PANE} --layer frost {nothing}"));
        assert!(layer.chunks(4).all(|pixel| pixel[3] < 2), "{nothing}");
    }
    // An opaque pane hides the frost on its far side.
    let behind = picture(folder.path(), &format!("{PANE} --layer frost --set surface=glaze --set yaw=180"));
    assert!(behind.chunks(4).all(|pixel| pixel[3] < 2));
    assert!(refusal(run(folder.path(), &format!("render {PANE} --layer frost -o a.mp4"))).contains(".mov"));
}

#[test]
fn sixteen_bits_are_the_same_picture_in_finer_steps() {
    let folder = tempfile::tempdir().unwrap();
    let eight = picture(folder.path(), &format!("{PANE} --transparent --set exposure=4"));
    let sixteen = picture(folder.path(), &format!("{PANE} --transparent --set exposure=4 --bits 16"));
    let rounded: Vec<u8> = sixteen.as_chunks().0.iter().map(|&two| (u16::from_be_bytes(two) / 257) as u8).collect();
    assert!(mean_difference(&eight, &rounded) < 0.8);
    assert!(sixteen.chunks(2).filter(|two| two[0] != two[1]).count() > 64 * 48);
}

#[test]
fn prores_keeps_the_colour_and_alpha_of_the_frames() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    for name in ["a.mov", "f%d.png", "f%d.exr"] {
        json(path, &format!("render {PANE} --layer frost --set duration=0.3 --set fps=10 -o {name}"));
    }
    let decode = "-v error -i a.mov -vf scale=in_color_matrix=bt709 -f rawvideo -pix_fmt rgba -";
    let video = Command::new("ffmpeg").args(decode.split(' ')).current_dir(path).output().unwrap().stdout;
    let frames: Vec<u8> = (1..=3).flat_map(|frame| read_png(&path.join(format!("f{frame}.png"))).1).collect();
    let covered = |pixels: &[u8]| -> Vec<u8> {
        let over_black = |pixel: &[u8; 4]| pixel.map(|channel| (u32::from(channel) * u32::from(pixel[3]) / 255) as u8);
        pixels.as_chunks().0.iter().flat_map(over_black).collect()
    };
    assert!(mean_difference(&covered(&video), &covered(&frames)) < 1.5 && path.join("f3.exr").exists());
    assert!(fs::read(path.join("a.mov")).unwrap().windows(4).any(|tag| tag == b"ap4h"));
}

#[test]
fn ice_bends_a_backplate_and_bare_glass_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let halves = image::RgbImage::from_fn(64, 48, |x, _| image::Rgb(if x < 32 { [220, 0, 0] } else { [0, 0, 220] }));
    halves.save(path.join("plate.png")).unwrap();
    // Red that has come over to the blue side. The sky's own light is the same with either plate.
    let carried = |progress: f32| {
        let shot = |plate: &str| picture(path, &format!("{PANE} --set backplate={plate} --progress {progress}"));
        let (split, plain) = (shot("plate.png"), shot("blue.png"));
        let channels = split.len() / (64 * 48);
        let right = (0..64 * 48).filter(|index| index % 64 > 33).map(|index| index * channels);
        right.map(|red| u32::from(split[red].saturating_sub(plain[red]))).sum::<u32>()
    };
    image::RgbImage::from_pixel(64, 48, image::Rgb([0, 0, 220])).save(path.join("blue.png")).unwrap();
    assert!(carried(1.0) > 500 + 5 * carried(0.0), "{} {}", carried(1.0), carried(0.0));
}

/// The box's front is 2 by 1.5. From 4 away through a lens whose half-height is 0.5, it is half and three eighths of the frame.
#[test]
fn a_gltf_camera_frames_pictures_and_drawings_as_its_formula_says() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let mut file = Gltf::of_box();
    file.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 2.0 * 0.5f64.atan(), "znear": 0.1}}]);
    file.push("nodes", json!({"name": "Hero", "camera": 0, "translation": [2.0, 1.5, 7.0]}));
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    fs::write(path.join("box.glb"), file.glb()).unwrap();
    let shot = "box.glb --segments 6000 --set camera=hero --json";
    let pixels =
        picture(path, &format!("{shot} --size 64x64 --samples 2 --transparent --set glow=0 --set surface=glaze"));
    for (index, pixel) in pixels.chunks(4).enumerate() {
        let is_on_box = |margin: usize| index % 64 < 31 + margin && (33 - margin..55 + margin).contains(&(index / 64));
        assert!(if is_on_box(0) { pixel[3] > 200 } else { is_on_box(2) || pixel[3] < 30 }, "{index}");
    }
    json(path, &format!("grow {shot} -o a.svg"));
    let drawing = fs::read_to_string(path.join("a.svg")).unwrap();
    let paths = drawing.split("d=\"M").skip(1).map(|rest| rest.split('"').next().unwrap());
    let numbers: Vec<f64> = paths.flat_map(|path| path.split(' ')).map(|word| word.parse().unwrap()).collect();
    assert!(numbers.len() > 500 && numbers.chunks(2).all(|at| at[0] < 801.0 && (799.0..1401.0).contains(&at[1])));
    assert!(refusal(run(path, "render box.glb --set camera=side -o a.png")).contains("Hero"));
}

#[test]
fn an_mp4_of_odd_sides_is_tagged_srgb_and_has_no_black_edge() {
    let folder = tempfile::tempdir().unwrap();
    let recipe = "pane --segments 500 --size 65x33 --set style=lines --set background=#c0c0c0 --set duration=0.1";
    json(folder.path(), &format!("render {recipe} -o a.mp4 --json"));
    let tool = |name: &str, args: &str| {
        std::process::Command::new(name).args(args.split(' ')).current_dir(&folder).output().unwrap().stdout
    };
    let tags = tool("ffprobe", "-v error -show_entries stream=width,height,color_transfer -of csv a.mp4");
    assert!(String::from_utf8_lossy(&tags).contains("66,34,iec61966-2-1"));
    let grey = tool("ffmpeg", "-v error -i a.mp4 -frames:v 1 -f rawvideo -pix_fmt gray -");
    for (edge, inner) in [(66 * 16 + 65, 66 * 16 + 63), (66 * 33 + 2, 66 * 31 + 2)] {
        assert!(grey[inner] > 60 && grey[edge].abs_diff(grey[inner]) < 10);
    }
}

#[test]
fn an_open_shutter_spreads_an_edge_over_the_way_that_it_moves_but_not_over_a_cut() {
    let folder = tempfile::tempdir().unwrap();
    let alphas = |ease: &str, flags: &str| {
        let key = |frame: u32, pivot: f64| format!("[[keys]]\nframe = {frame}\nease = '{ease}'\npivot_x = {pivot:?}\n");
        let project =
            format!("format = 3\nmodel = 'pane'\npreset = 'fern'\n{}{}{}", key(1, -0.2), key(2, 0.0), key(3, 0.2));
        fs::write(folder.path().join("a.frost"), project).unwrap();
        let look =
            "--set surface=glaze --set yaw=0 --set pitch=0 --set zoom=0.6 --set glow=0 --set light=fast --transparent";
        let pixels =
            picture(folder.path(), &format!("a.frost --segments 500 --size 128x96 --samples 32 {look} {flags} --json"));
        pixels.chunks(4).skip(48 * 128).take(128).map(|pixel| f64::from(pixel[3]) / 255.0).collect::<Vec<f64>>()
    };
    let middle =
        |row: &[f64]| (0..).zip(row).map(|(x, alpha)| f64::from(x) * alpha).sum::<f64>() / row.iter().sum::<f64>();
    let sharp = alphas("linear", "--frame 2");
    let speed = (middle(&alphas("linear", "--frame 3")) - middle(&sharp)).abs();
    let blurred = alphas("linear", "--frame 2 --set shutter=1");
    // Over a ramp, the mean of alpha × (1 − alpha) is a sixth. There are two.
    let ramp = 3.0 * blurred.iter().map(|alpha| alpha * (1.0 - alpha)).sum::<f64>();
    assert!(
        speed > 4.0 && (ramp - speed).abs() < 0.7 && (middle(&blurred) - middle(&sharp)).abs() < 0.2,
        "{ramp} {speed}"
    );
    assert_eq!(alphas("hold", "--frame 2 --set shutter=1"), sharp);
}
