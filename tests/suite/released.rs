//! Projects saved by earlier releases still give their frost and their picture.
//!
//! Each folder of `tests/saved/` was written by the release that introduced its format. Nothing in one may be changed:
//! a failure here is a broken promise, not an outdated file.

use crate::cli::{json, read_png};
use std::fs;
use std::path::{Path, PathBuf};

/// The mean difference that two adapters may show, of 255.
const PICTURE_TOLERANCE: f64 = 1.0;

struct Saved {
    project: PathBuf,
    hash: String,
    /// Of positions, births, widths and needles.
    digests: Vec<String>,
}

fn saved(format: &str) -> Vec<Saved> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved").join(format);
    let mut all = Vec::new();
    for row in fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let cells: Vec<String> = row.split('\t').map(String::from).collect();
        let project = folder.join(format!("{}.frost", cells[0]));
        all.push(Saved { project, hash: cells[1].clone(), digests: cells[2..].to_vec() });
    }
    assert!(!all.is_empty());
    all
}

/// FNV-1a over whole 32-bit words.
fn digest(numbers: impl IntoIterator<Item = f32>) -> String {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for number in numbers {
        hash = (hash ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3);
    }
    format!("{hash:016x}")
}

/// The first eight columns of a PLY export: position, normal, birth and width.
pub fn ply_vertices(path: &Path) -> Vec<[f32; 8]> {
    let bytes = fs::read(path).unwrap();
    let start = bytes.windows(11).position(|window| window == b"end_header\n").unwrap() + 11;
    let header = std::str::from_utf8(&bytes[..start]).unwrap();
    assert!(header.contains("property float x"));
    let count = header.lines().find_map(|line| line.strip_prefix("element vertex ")).unwrap().parse().unwrap();
    let stride = crate::exported::offset_of(header, "element edge").unwrap();
    let rows = bytes[start..].chunks(stride).take(count);
    rows.map(|row| std::array::from_fn(|column| f32::from_le_bytes(row.as_chunks().0[column]))).collect()
}

/// The ends, widths and births of the needles in a USD export.
fn needles(path: &Path) -> Vec<f32> {
    let text = fs::read_to_string(path).unwrap();
    let Some((_, hoar)) = text.split_once("\"Hoar\"") else { return Vec::new() };
    let mut numbers = Vec::new();
    for key in [" points = [", " widths = [", "primvars:birth = ["] {
        let list = hoar.split_once(key).unwrap().1.split_once(']').unwrap().0;
        let words = list.split(['(', ')', ',', ' ', '\n']).filter(|word| !word.is_empty());
        numbers.extend(words.map(|word| word.parse::<f32>().unwrap()));
    }
    numbers
}

/// `project` is the saved one, or a copy of it. It is named from `folder`, where the outputs go.
fn assert_same_frost(saved: &Saved, folder: &Path, project: &str) {
    let name = saved.project.display();
    assert_eq!(json(folder, &format!("grow {project} -o a.ply --json"))["hash"], saved.hash, "{name}");
    assert_eq!(json(folder, &format!("grow {project} -o a.usda --threads 1 --json"))["hash"], saved.hash, "{name}");
    let vertices = ply_vertices(&folder.join("a.ply"));
    let digests = [
        digest(vertices.iter().flat_map(|vertex| &vertex[..3]).copied()),
        digest(vertices.iter().map(|vertex| vertex[6])),
        digest(vertices.iter().map(|vertex| vertex[7])),
        digest(needles(&folder.join("a.usda"))),
    ];
    assert_eq!(digests[..], saved.digests, "{name}");
}

/// The mean, of 255. `reference` is what the release drew with these arguments.
fn difference_from(reference: &Path, folder: &Path, args: &str) -> f64 {
    let ((width, height), then) = read_png(reference);
    json(folder, &format!("render {args} --size {width}x{height} -o a.png --json"));
    let (_, now) = read_png(&folder.join("a.png"));
    let total: f64 = now.iter().zip(&then).map(|(now, then)| f64::from(now.abs_diff(*then))).sum();
    total / f64::from(3 * width * height)
}

/// These releases had only the light that is now called fast.
fn assert_same_picture(reference: &Path, folder: &Path, args: &str) {
    let difference = difference_from(reference, folder, &format!("{args} --set light=fast"));
    assert!(difference < PICTURE_TOLERANCE, "{}: {difference}", reference.display());
}

/// A scratch folder with a copy of the project, as `saved.frost`, and of the meshes beside it.
fn copied(saved: &Saved) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(&saved.project, folder.path().join("saved.frost")).unwrap();
    fs::create_dir(folder.path().join("meshes")).unwrap();
    for mesh in fs::read_dir(saved.project.with_file_name("meshes")).into_iter().flatten().flatten() {
        fs::copy(mesh.path(), folder.path().join("meshes").join(mesh.file_name())).unwrap();
    }
    folder
}

#[test]
fn format_1_gives_its_frost_and_picture_as_it_is_and_when_saved_again() {
    assert_kept("format-1");
}

/// These pictures are also the references that guard the look of ice.
#[test]
fn format_2_gives_its_frost_and_picture_as_it_is_and_when_saved_again() {
    assert_kept("format-2");
}

/// Masks, guides, locks, keys, melting and animation.
#[test]
fn directed_projects_give_their_frost_and_picture_as_they_are_and_when_saved_again() {
    assert_kept("format-2-directed");
}

/// A playhead, `grows_to`, an open lasso, locks under a `size` mask, each form of the weather, and a scene.
#[test]
fn format_3_gives_its_frost_and_picture_as_it_is_and_when_saved_again() {
    assert_kept("format-3");
}

#[test]
fn keyed_projects_give_the_frames_that_they_gave() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved/format-2-directed");
    for (name, frame) in [("advert", 45), ("freeze", 70), ("title", 1100)] {
        let saved =
            saved("format-2-directed").into_iter().find(|saved| saved.project.ends_with(format!("{name}.frost")));
        let reference = folder.join(format!("{name}-frame-{frame}.png"));
        assert_same_picture(&reference, copied(&saved.unwrap()).path(), &format!("saved.frost --frame {frame}"));
    }
}

fn assert_kept(format: &str) {
    for saved in saved(format) {
        let folder = copied(&saved);
        json(folder.path(), "grow saved.frost -o again.frost --json");
        for project in ["saved.frost", "again.frost"] {
            assert_same_frost(&saved, folder.path(), project);
        }
        // A test of `scene::project` holds that both are the same scene, and so the same picture.
        // The release drew a still without its keys.
        let text = fs::read_to_string(&saved.project).unwrap();
        let unkeyed: Vec<&str> = text.split("\n[").filter(|table| !table.starts_with("[keys]]")).collect();
        fs::write(folder.path().join("unkeyed.frost"), unkeyed.join("\n[")).unwrap();
        assert_same_picture(&saved.project.with_extension("png"), folder.path(), "unkeyed.frost");
    }
}

/// Nothing shades a pane, so tracing has little to change.
#[test]
fn traced_panes_look_as_they_did() {
    for name in ["sunrise", "night-window"] {
        let saved =
            saved("format-2").into_iter().find(|saved| saved.project.ends_with(format!("{name}.frost"))).unwrap();
        let difference = difference_from(&saved.project.with_extension("png"), copied(&saved).path(), "saved.frost");
        assert!(difference < 1.5 * PICTURE_TOLERANCE, "{name}: {difference}");
    }
}
