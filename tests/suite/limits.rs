//! Input that asks for much is done in bounded memory, or is refused in words.

use crate::cli::{json, refusal, run};
use std::fs;
use std::path::Path;

const SQUARE: &str = "<rect width='50' height='50' fill='#fff'/>";

fn write_masked(folder: &Path, picture: &str, count: usize) {
    let masks = format!("[[masks]]\nimage = '{picture}'\n").repeat(count);
    fs::write(folder.join("a.frost"), format!("format = 3\nmodel = 'pane'\n[growth]\nsegments = 1000\n{masks}"))
        .unwrap();
}

fn write_svg(folder: &Path, before: &str, body: &str) {
    let svg = format!("{before}<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{body}</svg>");
    fs::write(folder.join("m.svg"), svg).unwrap();
    write_masked(folder, "m.svg", 1);
}

/// Each link has its own number in place of `THIS`, and the one before in place of `LAST`.
fn chain(count: usize, link: &str) -> String {
    (1..=count)
        .map(|number| link.replace("THIS", &number.to_string()).replace("LAST", &(number - 1).to_string()))
        .collect()
}

/// Requires success with so many mebibytes of memory.
#[cfg(target_os = "linux")]
fn run_within(folder: &Path, mebibytes: u32, arguments: &str) {
    let script = format!("ulimit -d {} && exec \"$0\" {arguments} --threads 2", mebibytes * 1024);
    let mut shell = std::process::Command::new("bash");
    let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_frostwork")]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
}

#[test]
fn a_small_svg_that_asks_for_much_is_refused_by_its_cause() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 60_000, 60_000).write_header().unwrap());
    fs::write(folder.join("huge.png"), &header).unwrap();
    let data = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, header);
    let copies = format!(
        "<defs><g id='g0'>{SQUARE}</g>{}</defs>",
        chain(40, "<g id='gTHIS'><use href='#gLAST'/><use href='#gLAST'/></g>")
    );
    fs::write(
        folder.join("copies.svg"),
        format!("<svg xmlns='http://www.w3.org/2000/svg'>{copies}<use href='#g40'/></svg>"),
    )
    .unwrap();
    let zigzag = "d='M0 0L1 1L2 0L3 1L4 0L5 1'";
    let page = "<rect width='100' height='100'";
    for (body, cause) in [
        (
            format!(
                "<pattern id='p' width='5000' height='5000' patternUnits='userSpaceOnUse'>{SQUARE}</pattern>{page} fill='url(#p)'/>"
            ),
            "pattern",
        ),
        (format!("<image width='9' height='9' href='data:image/png;base64,{data}'/>"), "60000 by 60000"),
        ("<image width='9' height='9' href='huge.png'/>".into(), "60000 by 60000"),
        (format!("<g opacity='0.9'>{page}/>").repeat(200) + &"</g>".repeat(200), "groups within groups"),
        ("<g>".repeat(100_000) + &"</g>".repeat(100_000), "nested"),
        (format!("{copies}<use href='#g40'/>"), "copies"),
        ("<image width='9' height='9' href='copies.svg'/>".into(), "copies"),
        (
            chain(20, &format!("<marker id='mTHIS'><path {zigzag} marker-mid='url(#mLAST)'/></marker>"))
                + &format!("<path {zigzag} marker-mid='url(#m20)'/>"),
            "copies",
        ),
        (
            chain(
                40,
                &format!(
                    "<style>.cTHIS{{mask:url(#kLAST)}}</style><mask id='kTHIS'>{page} class='cTHIS'/>{page} class='cTHIS'/></mask>"
                ),
            ) + &format!("{page} mask='url(#k40)'/>"),
            "copies",
        ),
        (
            format!(
                "<filter id='f' x='-9' y='-9' width='20' height='20'>{}</filter>{page} filter='url(#f)'/>",
                "<feOffset dx='1'/>".repeat(9)
            ),
            "a filter",
        ),
        (
            format!(
                "<filter id='f'><feConvolveMatrix order='99' kernelMatrix='{}'/></filter>{page} filter='url(#f)'/>",
                "1 ".repeat(99 * 99)
            ),
            "time",
        ),
        (format!("{page} fill-opacity='0.5'/>").repeat(20_000), "time"),
    ] {
        write_svg(folder, "", &body);
        let said = refusal(run(folder, "grow a.frost --json"));
        assert!(said.contains("m.svg") && said.contains(cause), "{cause}: {said}");
    }
    write_svg(folder, &format!("<!DOCTYPE svg [<!ENTITY a '{}'>]>", "a".repeat(100_000)), &"&a;".repeat(100_000));
    assert!(refusal(run(folder, "grow a.frost --json")).contains("1 GiB"));
}

#[test]
fn an_svg_that_uses_all_of_those_in_measure_is_drawn() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    write_svg(folder, "", SQUARE);
    let plain = json(folder, "grow a.frost --json")["segments"].as_f64().unwrap();
    image::GrayImage::from_pixel(8, 8, [255].into()).save(folder.join("white.png")).unwrap();
    let body = format!(
        "<style>.soft{{filter:url(#f)}}</style><defs><filter id='f'><feGaussianBlur stdDeviation='0.1'/></filter>\
         <pattern id='p' width='5' height='5' patternUnits='userSpaceOnUse'><image width='5' height='5' href='white.png'/></pattern>\
         <clipPath id='c'>{SQUARE}</clipPath><path id='line' d='M0 0L100 100' stroke='#fff' stroke-width='0.01'/></defs>\
         <g clip-path='url(#c)' class='soft'><rect width='90' height='90' fill='url(#p)'/>{}</g>",
        "<use href='#line'/>".repeat(10_000)
    );
    write_svg(folder, "", &body);
    let rich = json(folder, "grow a.frost --json")["segments"].as_f64().unwrap();
    assert!((rich / plain - 1.0).abs() < 0.3, "{rich}, {plain}");
    assert!(refusal(run(folder, "render a.frost -o white.png")).contains("a file that it uses"));
}

#[test]
fn a_large_mask_is_the_same_as_its_halves_made_beforehand() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let hash = |picture: &image::ImageBuffer<image::Luma<u16>, Vec<u16>>| {
        picture.save(folder.join("m.png")).unwrap();
        write_masked(folder, "m.png", 1);
        json(folder, "grow a.frost -o b.frost --json");
        fs::read_to_string(folder.join("b.frost")).unwrap().split_once("[frost]").unwrap().1.to_owned()
    };
    let mut picture = image::ImageBuffer::from_fn(9001, 37, |x, y| image::Luma([(x * 6 + y * y * 41) as u16]));
    let whole = hash(&picture);
    for _ in 0..2 {
        let (width, height) = picture.dimensions();
        let at = |x: u32, y: u32| u32::from(picture[(x.min(width - 1), y.min(height - 1))][0]);
        let mean = |x: u32, y: u32| (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4;
        picture = image::ImageBuffer::from_fn(width.div_ceil(2), height.div_ceil(2), |x, y| {
            [mean(2 * x, 2 * y) as u16].into()
        });
    }
    assert_eq!(hash(&picture), whole);
}

#[test]
#[cfg(target_os = "linux")]
fn a_mask_takes_little_more_than_its_pixels_however_often_it_is_used() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    // Its pixels take 128 MiB, and its greys 11.
    let file = std::io::BufWriter::new(fs::File::create(folder.join("m.png")).unwrap());
    let mut encoder = png::Encoder::new(file, 8192, 2048);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap().write_image_data(&vec![255; 128 << 20]).unwrap();
    write_masked(folder, "m.png", 64);
    run_within(folder, 200, "grow a.frost --json");
}

#[test]
#[cfg(target_os = "linux")]
fn a_sky_at_the_limit_is_read_in_3_gb() {
    let scratch = tempfile::tempdir().unwrap();
    let row = [&[2, 2, 64, 0], &[128 + 64, 128].repeat(1024)[..]].concat();
    let sky = [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8192 +X 16384\n".to_vec(), row.repeat(8192)].concat();
    fs::write(scratch.path().join("sky.hdr"), sky).unwrap();
    run_within(
        scratch.path(),
        2860,
        "render pane --segments 300 --size 32x32 --samples 1 --set environment=sky.hdr -o a.png",
    );
}

#[test]
fn an_agent_in_the_wrong_unit_is_refused_and_never_widened_to_fit() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    for (side, tall) in [(100, 1), (50, 20)] {
        let level =
            format!("v 0 0 0\nv 0 0 {side}\nv {side} 0 {side}\nv {side} 0 0\nv 0 {tall} 0\nf 1 2 3 4\nf 1 2 5\n");
        fs::write(folder.join("l.obj"), level).unwrap();
        let said = refusal(run(folder, "navmesh l.obj --radius 0.006 --height 0.02 --climb 0.004 -o n.json"));
        assert!(said.contains("Are the level and the agent in one unit?"), "{said}");
        for more in ["", r#", "cell_size": 0.3"#] {
            let agent = format!(r#""radius": 0.006, "height": 0.02, "climb": 0.004{more}"#);
            let query = format!(r#"{{"kind": "nearest_walkable", "level": "l.obj", "points": [[1, 0, 1]], {agent}}}"#);
            fs::write(folder.join("q.jsonl"), query).unwrap();
            let output = run(folder, "query q.jsonl");
            assert!(!output.status.success() && String::from_utf8_lossy(&output.stdout).contains("in one unit"));
        }
    }
}
