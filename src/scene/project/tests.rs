use super::*;
use crate::base::params::Table;
use crate::base::random::Random;
use crate::mesh::Source;
use crate::{Frost, Mesh, Model, Preset, Result};
use std::path::Path;

const FIRST_FORMAT: &str = include_str!("../../../tests/saved/project-1.frost");
const HERE: &str = ".";

fn parse(text: &str) -> Result<Project> {
    Project::parse(text, Path::new(HERE))
}

fn grown(scene: &Scene) -> Frost {
    Frost::grow(&scene.source.load(&Default::default()).unwrap(), &scene.growth).unwrap()
}

/// The first format's sample, saved in the present one with its frost.
fn saved_text() -> String {
    let scene = parse(FIRST_FORMAT).unwrap().scene;
    Project { record: Some(Record::of(&[grown(&scene).into()])), ..scene.into() }.text(Path::new(HERE)).unwrap()
}

#[test]
fn the_first_format_opens_whole_and_saves_the_same() {
    let project = parse(FIRST_FORMAT).unwrap();
    let scene = &project.scene;
    assert_eq!(
        (scene.preset, scene.growth.seed, scene.growth.coverage, scene.growth.strokes.len()),
        (Preset::Feather, 7, 0.9, 5)
    );
    assert_eq!((scene.look.frost_color, scene.view.yaw, scene.output.duration), (0xffeedd, -31.5, 4.0));
    assert_eq!(project.record.unwrap().mismatch(&[grown(scene).into()], false), None);
    let again = parse(&project.text(Path::new(HERE)).unwrap()).unwrap();
    assert!(again.scene == project.scene && again.record == project.record);
}

#[test]
fn every_released_project_is_the_same_scene_when_saved_again() {
    for format in ["format-1", "format-2", "format-2-directed", "format-3"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved").join(format);
        let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
        assert!(table.lines().count() > 1);
        for row in table.lines().skip(1) {
            let path = folder.join(row.split('\t').next().unwrap()).with_extension("frost");
            let project = Project::load(&path).unwrap();
            let again = Project::parse(&project.text(&folder).unwrap(), &folder).unwrap();
            assert!(again.scene == project.scene, "{}", path.display());
        }
    }
}

#[test]
fn a_project_by_hand_needs_only_a_format_and_a_model() {
    for format in 1..=FORMAT {
        let project = parse(&format!("format = {format}\nmodel = 'pane'")).unwrap();
        assert_eq!((project.scene.source, project.record), (Source::Embedded(Model::Pane), None));
        assert_eq!(project.scene.growth, if format < 3 { crate::Settings::ferns() } else { Default::default() });
    }
    assert!(parse("model = 'pane'").unwrap_err().to_string().contains("`format = 3`"));
    assert!(parse("format = 2\nmodel = 'jar'").unwrap_err().to_string().contains("line 2: model must be one of"));
}

#[test]
fn a_project_moves_with_its_mesh_and_regrows_the_same_frost() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    ["props", "shots"].iter().for_each(|name| std::fs::create_dir_all(old.join(name)).unwrap());
    let mesh = old.join("props/\"pane\" ], 서리.obj");
    std::fs::write(&mesh, include_str!("../../../assets/pane.obj")).unwrap();
    let mut scene = parse(FIRST_FORMAT).unwrap().scene;
    (scene.source, scene.growth.curl) = (Source::File(mesh), 100.0 / 3.0);
    Project { record: Some(Record::of(&[grown(&scene).into()])), ..scene.into() }
        .save(&old.join("shots/a.frost"))
        .unwrap();
    std::fs::rename(&old, &new).unwrap();
    let project = Project::load(&new.join("shots/a.frost")).unwrap();
    let (record, frost) = (project.record.unwrap(), grown(&project.scene));
    assert_eq!(
        (record.mismatch(&[frost.clone().into()], false), record.step_on(frost.mesh())),
        (None, Some(frost.local_step()))
    );
}

#[test]
fn another_frost_names_its_cause() {
    let text = saved_text();
    let cause = |text: &str, model: Model| {
        let Project { scene, record, .. } = parse(text).unwrap();
        let (mesh, record) = (Mesh::embedded(model), record.unwrap());
        let mismatch = record.mismatch(&[Frost::grow(&mesh, &scene.growth).unwrap().into()], false);
        (mismatch.map(|mismatch| mismatch.cause), record.step_on(&mesh).is_some())
    };
    assert_eq!(cause(&text.replace("yaw = -31.5", "yaw = 5"), Model::Pane), (None, true));
    assert_eq!(cause(&text, Model::Vase), (Some(Cause::Mesh), false));
    assert_eq!(cause(&text.replace("segments = 6000", "segments = 900"), Model::Pane), (Some(Cause::Edit), false));
    assert_eq!(cause(&text.replace("[0.1, 0.3, 0.0]", "[0.0, 0.3, 0.0]"), Model::Pane), (Some(Cause::Edit), false));
    assert_eq!(cause(&text.replace("\nstep = 0.0", "\nstep = 0.00"), Model::Pane), (None, false));
    let other_hash = format!("{}hash = '1234'", text.split_once("hash =").unwrap().0);
    assert_eq!(cause(&other_hash, Model::Pane), (Some(Cause::Program), true));
    assert_eq!(cause(FIRST_FORMAT, Model::Vase), (Some(Cause::Unknown), false));
}

#[test]
fn a_newer_cut_or_damaged_project_is_refused() {
    let refusal = |text: &str| parse(text).err().map(|error| error.to_string());
    assert!(
        refusal(&FIRST_FORMAT.replace("format = 1", "format = 4\nnovelty = 1")).unwrap().contains("a newer Frostwork")
    );
    assert!(
        refusal(&FIRST_FORMAT.replace("coverage = 0.9", "coverage = 9")).unwrap().contains("line 8: coverage must be")
    );
    assert!(refusal(&FIRST_FORMAT.replace("radius = 0.05", "radius = nan")).unwrap().contains("stroke"));
    let mut random = Random::new(60, 0);
    for text in [FIRST_FORMAT, &saved_text()] {
        assert!((0..text.trim_end().len()).all(|length| refusal(&text[..length]).is_some()));
        for _ in 0..2000 {
            let mut bytes = text.as_bytes().to_vec();
            let at = random.below(bytes.len());
            bytes[at] = b"0-9e[]\"=\n x"[random.below(11)];
            let parsed = parse(&String::from_utf8_lossy(&bytes));
            assert!(parsed.map_or(true, |project| project.scene.growth.check_ranges().is_ok()));
        }
    }
}

#[test]
fn comments_outlive_saving_again_and_again() {
    let text = "# For the client\nformat = 2\nmesh = 'a #1.obj' # revised\n[growth] # tuned\n# Do not touch\nseed = 4 # approved\n\
        [[strokes]]\nkind = 'scratch'\npoints = [\n[0, 0, 0], # from\n[1, 0, 0]]\n# The end";
    let saved = parse(text).unwrap().text(Path::new(HERE)).unwrap();
    for kept in [
        "# For the client\nformat",
        "a #1.obj\" # revised\n",
        "[growth] # tuned\n",
        "# Do not touch\nseed = 4 # approved\n",
        "[0.0, 0.0, 0.0], # from\n",
        "# The end\n",
    ] {
        assert!(saved.contains(kept), "{kept}: {saved}");
    }
    assert_eq!(parse(&saved).unwrap().text(Path::new(HERE)).unwrap(), saved);
}

/// The text as saved after an edit. Saving that again changes nothing.
fn saved_after(tables: &str, edit: impl Fn(&mut Scene)) -> String {
    let mut project = parse(&format!("format = 2\nmodel = 'pane'\n{tables}")).unwrap();
    edit(&mut project.scene);
    let saved = project.text(Path::new(HERE)).unwrap();
    let again = parse(&saved).unwrap();
    assert!(again.scene == project.scene, "{saved}");
    assert_eq!(again.text(Path::new(HERE)).unwrap(), saved);
    saved
}

#[track_caller]
fn assert_holds(saved: &str, pieces: &[&str]) {
    for piece in pieces {
        assert_eq!(saved.matches(piece).count(), 1, "{piece}: {saved}");
    }
}

#[test]
fn comments_follow_keys_that_are_sorted_and_joined() {
    let tables = "[[keys]] # late\nframe = 60\nzoom = 3 # far\n[[keys]]\nframe = 30 # cut\nzoom = 2 # near\n\
        [[keys]]\nframe = 60\nease = 'linear'\nyaw = 5 # turned\n[[keys]]\nframe = 30\nyaw = 4 # straight";
    let kept = ["[[keys]] # late\nframe = 60\nease = \"smooth\"\nzoom = 3.0 # far\n", "frame = 30 # cut\n"];
    let saved = saved_after(tables, |_| {});
    assert_holds(&saved, &kept);
    assert_holds(&saved, &["zoom = 2.0 # near\n", "yaw = 5.0 # turned\n", "yaw = 4.0 # straight\n"]);
}

#[test]
fn comments_follow_strokes_and_masks_that_are_added_removed_reordered_or_edited() {
    let nucleus = |x: u32| format!("[[strokes]]\nkind = 'nucleus'\nat = [{x}, 0, 0] # at {x}\n");
    let saved = saved_after(&[1, 2, 3].map(nucleus).concat(), |scene| {
        let strokes = &mut scene.growth.strokes;
        strokes[0] = Stroke::Nucleus { at: glam::DVec3::Y };
        strokes[1] = Stroke::Off(strokes[1].clone().into());
        strokes.swap(1, 2);
    });
    assert_holds(&saved, &["[3.0, 0.0, 0.0] # at 3\n", "[2.0, 0.0, 0.0] # at 2\n", "at = [0.0, 1.0, 0.0]\n"]);
    assert_holds(&saved, &["# From `strokes.at`, since removed or changed:\n# at 1\n\nformat"]);

    let masks = "[[masks]]\nimage = 'a.png' # where\n[[masks]]\nimage = 'a.png'\ncontrols = 'size' # how large\n\
        [[masks]]\ndabs = [[0, 0, 0, 1]] # painted\n";
    let saved = saved_after(masks, |scene| {
        let masks = &mut scene.growth.masks;
        masks.reverse();
        masks[2].softness = 0.5;
        let crate::frost::mask::Source::Brush(dabs) = &mut masks[0].source else { panic!("it has dabs") };
        dabs.push(glam::DVec4::ONE);
    });
    assert_holds(&saved, &["# where\ncontrols = \"where\"", "\"size\" # how large\n", "1.0]] # painted\n"]);
}

#[test]
fn comments_inside_lists_and_inline_tables_stay_with_their_items() {
    let tables = "growth.only = [ # parts\n'a', # first\n# then\n'b' # second\n]\n\
        strokes = [\n# the stem\n{ kind = 'guide', points = [\n[0, 0, 0], # root\n[1, 0, 0], # tip\n] }, # drawn\n]\n\
        [[masks]]\nimage = 'a.png'\nplane.corner = [0, 0, 0] # low\nplane.right = [1, 0, 0]\nplane.up = [0, 1, 0]\n\
        [frost]\nhash = '' # unsaved\n# The end";
    let saved = saved_after(tables, |scene| {
        scene.growth.only.reverse();
        let Stroke::Guide { points } = &mut scene.growth.strokes[0] else { panic!("it is a guide") };
        points.push(glam::DVec3::ONE);
    });
    assert_holds(&saved, &["# parts\nonly = [\n    # then\n    \"b\", # second\n    \"a\", # first\n]"]);
    assert_holds(
        &saved,
        &["# the stem\n[[strokes]] # drawn\n", "[0.0, 0.0, 0.0], # root\n", "[1.0, 0.0, 0.0], # tip\n"],
    );
    assert_holds(&saved, &["corner = [0.0, 0.0, 0.0] # low\n"]);
    assert!(saved.ends_with("# The end\n[frost]\n# unsaved\nhash = \"\"\n"), "{saved}");
}

#[test]
fn a_project_is_read_by_its_byte_order_mark_and_refused_in_another_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: Vec<u8>| {
        std::fs::write(folder.path().join("a.frost"), bytes).unwrap();
        Project::load(&folder.path().join("a.frost")).map_err(|error| error.to_string())
    };
    let text = "format = 2\r\nmesh = 'Tür.obj'\r\n";
    let marked = format!("\u{feff}{text}");
    let wide = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for bytes in [wide(&marked, u16::to_le_bytes), wide(&marked, u16::to_be_bytes), marked.into()] {
        assert_eq!(load(bytes).unwrap().scene.source, Source::File(folder.path().join("Tür.obj")));
    }
    for bytes in [text.chars().map(|letter| letter as u8).collect(), wide(&text.replace('ü', "u"), u16::to_le_bytes)] {
        assert!(load(bytes).unwrap_err().ends_with("this is not UTF-8 text; save the file as UTF-8"));
    }
    assert!(load(b"format = 2\r\n# caf\xe9".into()).unwrap_err().contains("a.frost, line 2: "));
}

#[test]
fn a_slip_of_the_hand_is_answered_with_the_fix() {
    for (slip, fix) in [
        ("model = 'a.obj'", "write `mesh`"),
        (
            "model = 'pane'\n[growth]\nhaze = 1",
            "line 4: there is no setting `haze` in this table; it belongs under [look]",
        ),
        ("model = 'pane'\n[strokes]\nkind = 'nucleus'", "[[strokes]]"),
    ] {
        let said = parse(&format!("format = 2\n{slip}")).unwrap_err().to_string();
        assert!(said.contains(fix), "{said}");
    }
}

#[test]
fn pictures_are_named_from_the_projects_folder() {
    let folder = tempfile::tempdir().unwrap();
    let text = "format = 2\nmodel = 'pane'\n[look]\nenvironment = 'skies/a.exr'";
    let project = Project::parse(text, folder.path()).unwrap();
    assert_eq!(Path::new(&project.scene.look.environment), folder.path().join("skies/a.exr"));
    let moved = project.text(&folder.path().join("shots")).unwrap();
    assert!(moved.contains("environment = \"../skies/a.exr\"") && moved.contains("backplate = \"none\""));
}
