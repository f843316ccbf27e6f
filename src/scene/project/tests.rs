use super::*;
use crate::base::random::Random;
use crate::frost::{Effect, Lens};
use crate::{Frost, Mesh, Model, Preset, Settings};
use glam::{DVec3, dvec2, dvec3};

const FIRST_FORMAT: &str = include_str!("../../../tests/saved/project-1.frost");

fn on_pane(strokes: Vec<Stroke>, changes: &[(&str, &str)]) -> Frost {
    let mut settings = Settings { segments: 12_000, strokes, ..Settings::default() };
    changes.iter().for_each(|(key, value)| settings.set(key, value).unwrap());
    Frost::grow(&Mesh::embedded(Model::Pane), &settings).unwrap()
}

fn brush(effect: Effect, x: f64) -> Stroke {
    Stroke::Brush { effect, radius: 0.1, points: (0..=10).map(|y| dvec3(x, f64::from(y) * 0.05, 0.0)).collect() }
}

#[test]
fn the_first_format_opens_whole_and_saves_the_same() {
    let project = Project::parse(FIRST_FORMAT, Path::new(".")).unwrap();
    let scene = &project.scene;
    assert_eq!(
        (scene.preset, scene.growth.seed, scene.growth.coverage, scene.growth.strokes.len()),
        (Preset::Feather, 7, 0.9, 5)
    );
    assert_eq!((scene.look.frost_color, scene.view.yaw, scene.output.duration), (0xffeedd, -31.5, 4.0));
    let again = Project::parse(&project.text(Path::new(".")).unwrap(), Path::new(".")).unwrap();
    assert!(again.scene == project.scene && again.hash == project.hash && project.hash.is_some());
}

#[test]
fn a_project_moves_with_its_mesh_and_regrows_the_same_frost() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    ["props", "shots"].iter().for_each(|name| std::fs::create_dir_all(old.join(name)).unwrap());
    let mesh = old.join("props/\"pane\" ], 서리.obj");
    std::fs::write(&mesh, include_str!("../../../assets/pane.obj")).unwrap();
    let mut scene = Project::parse(FIRST_FORMAT, Path::new(".")).unwrap().scene;
    (scene.source, scene.growth.curl) = (Source::File(mesh), 100.0 / 3.0);
    let hash =
        |scene: &Scene| Frost::grow(&scene.source.load(&Default::default()).unwrap(), &scene.growth).unwrap().hash();
    Project { hash: Some(hash(&scene)), scene }.save(&old.join("shots/a.frost")).unwrap();
    std::fs::rename(&old, &new).unwrap();
    let project = Project::load(&new.join("shots/a.frost")).unwrap();
    assert_eq!(Project::mismatch(project.hash, hash(&project.scene)), None);
}

#[test]
fn a_newer_cut_or_damaged_project_is_refused() {
    let refusal = |text: &str| Project::parse(text, Path::new(".")).err().map(|error| error.to_string());
    assert!(
        refusal(&FIRST_FORMAT.replace("format = 1", "format = 2\nnovelty = 1")).unwrap().contains("a newer Frostwork")
    );
    assert!(
        refusal(&FIRST_FORMAT.replace("coverage = 0.9", "coverage = 9")).unwrap().contains("line 8: coverage must be")
    );
    assert!(refusal(&FIRST_FORMAT.replace("radius = 0.05", "radius = nan")).unwrap().contains("stroke"));
    assert!((0..FIRST_FORMAT.trim_end().len()).all(|length| refusal(&FIRST_FORMAT[..length]).is_some()));
    let mut random = Random::new(60, 0);
    for _ in 0..2000 {
        let mut bytes = FIRST_FORMAT.as_bytes().to_vec();
        let at = random.below(bytes.len());
        bytes[at] = b"0-9e[]\"=\n x"[random.below(11)];
        let parsed = Project::parse(&String::from_utf8_lossy(&bytes), Path::new("."));
        assert!(parsed.map_or(true, |project| project.scene.growth.check_ranges().is_ok()));
    }
}

#[test]
fn a_placed_nucleus_or_scratch_is_where_frost_starts_even_after_a_re_export() {
    let spot = dvec3(0.1, 0.3, 0.004);
    let first = on_pane(vec![Stroke::Nucleus { at: spot }], &[]).points().next().unwrap();
    assert!(first.position.distance(spot.with_z(0.0)) < 1e-6);
    let scratched = on_pane(
        vec![Stroke::Scratch { points: vec![dvec3(-0.2, 0.1, 0.0), dvec3(0.2, 0.1, 0.0)] }],
        &[("nuclei", "0"), ("fill_gaps", "false")],
    );
    assert!(
        scratched.nucleus_count() > 5
            && scratched
                .points()
                .filter(|point| point.parent.is_none())
                .all(|point| (point.position.y - 0.1).abs() < 1e-6)
    );
    let scattered = on_pane(vec![], &[]).points().next().unwrap().position;
    assert!(on_pane(vec![Stroke::NoNucleus { at: scattered }], &[]).points().all(|point| point.position != scattered));
}

#[test]
fn the_brush_and_the_lasso_keep_frost_out_and_the_eraser_lets_it_back() {
    let count = |frost: &Frost| {
        frost.points().filter(|point| point.position.x.abs() < 0.09 && (0.05..0.45).contains(&point.position.y)).count()
    };
    let lens = Lens { eye: dvec3(0.0, 0.25, 2.0), right: DVec3::X, up: DVec3::Y, orthographic: false };
    let lasso = Stroke::Lasso {
        lens,
        outline: [(-0.06, -0.11), (0.05, -0.11), (0.05, 0.11), (-0.05, 0.11), (-0.05, -0.12)]
            .map(|(x, y)| dvec2(x, y))
            .into(),
    };
    for stroke in [brush(Effect::Never, 0.0), lasso] {
        let cleared = on_pane(vec![stroke.clone()], &[]);
        assert!(count(&cleared) == 0 && cleared.segment_count() > 4000);
        assert!(count(&on_pane(vec![stroke, brush(Effect::Erase, 0.0)], &[])) > 1000);
    }
}

#[test]
fn painted_pace_wind_and_starts_steer_the_growth() {
    let mean =
        |values: &mut dyn Iterator<Item = f64>| values.fold([0.0; 2], |[sum, count], value| [sum + value, count + 1.0]);
    let birth_at_left = |effect| {
        let frost = on_pane(vec![brush(effect, -0.15)], &[("awake", "1"), ("nuclei", "30")]);
        let [sum, count] =
            mean(&mut frost.points().filter(|point| point.position.x < -0.06).map(|point| point.birth.into()));
        sum / count
    };
    assert!(birth_at_left(Effect::Faster) + 0.2 < birth_at_left(Effect::Slower));

    let points: Vec<_> = on_pane(vec![], &[("wind_x", "1")]).points().collect();
    let [sum, count] = mean(
        &mut points.iter().filter_map(|point| Some((point.position - points[point.parent?].position).normalize().x)),
    );
    assert!(sum / count > 0.25);

    let early = |start| {
        on_pane(vec![], &[("start", start), ("nuclei", "0")])
            .until(0.08)
            .points()
            .filter(|point| point.parent.is_none())
            .map(|point| point.position)
            .collect::<Vec<_>>()
    };
    assert!(early("bottom").len() > 2 && early("bottom").iter().all(|at| at.y < 0.03));
    assert!(
        early("borders").len() > 5 && early("borders").iter().all(|at| at.x.abs().max((at.y - 0.25).abs()) > 0.249)
    );
}
