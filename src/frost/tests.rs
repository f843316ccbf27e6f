use super::*;
use crate::Model;
use crate::mesh::Surface;
use glam::{dvec2, dvec3};

fn on_pane(strokes: Vec<Stroke>, changes: &[(&str, &str)]) -> Frost {
    let mut settings = Settings { segments: 12_000, strokes, ..Settings::ferns() };
    changes.iter().for_each(|(key, value)| settings.set(key, value).unwrap());
    Frost::grow(&Mesh::embedded(Model::Pane), &settings).unwrap()
}

fn brush(effect: Effect, x: f64) -> Stroke {
    Stroke::Brush {
        effect,
        radius: 0.1,
        front_only: false,
        points: (0..=10).map(|y| dvec3(x, f64::from(y) * 0.05, 0.0)).collect(),
    }
}

#[test]
fn a_growth_that_is_cancelled_on_its_way_goes_no_further() {
    let settings = Settings { segments: 200_000, ..Settings::ferns() };
    let progress = Progress::default();
    let sizes = std::sync::Mutex::new(Vec::new());
    let watch = |frost: &Frost| {
        sizes.lock().unwrap().push(frost.segment_count());
        progress.cancel();
    };
    let grown =
        Frost::grow_watched(&Mesh::embedded(Model::Pane), &settings, Default::default(), &progress, Some(&watch));
    let sizes = sizes.into_inner().unwrap();
    assert!(matches!(grown, Err(crate::Error::Cancelled)));
    assert!(matches!(sizes[..], [size] if size < 100_000) && progress.fraction() < 0.5, "{sizes:?}");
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
    assert!(
        on_pane(vec![Stroke::NoNucleus { at: scattered, radius: None }], &[])
            .points()
            .all(|point| point.position != scattered)
    );
}

#[test]
fn the_brush_and_the_lasso_keep_frost_out_and_the_eraser_lets_it_back() {
    let count = |frost: &Frost| {
        frost.points().filter(|point| point.position.x.abs() < 0.09 && (0.05..0.45).contains(&point.position.y)).count()
    };
    let lens = Lens { eye: dvec3(0.0, 0.25, 2.0), right: DVec3::X, up: DVec3::Y, orthographic: false };
    let lasso = Stroke::Lasso {
        pose: None,
        open: false,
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

#[test]
fn a_stroke_that_paints_nothing_changes_nothing() {
    let idle = Stroke::Brush { effect: Effect::Erase, radius: 0.002, points: vec![DVec3::ZERO], front_only: false };
    let mut corrected = 0;
    for seed in ["1", "2", "3", "4"] {
        let sparse = [("coverage", "0.3"), ("segments", "20000"), ("seed", seed)];
        let plain = on_pane(vec![], &sparse);
        assert_eq!(on_pane(vec![idle.clone()], &sparse).hash(), plain.hash());
        let unsettled = on_pane(vec![], &[&sparse[..], &[("settle_step", "false")]].concat());
        corrected += usize::from(unsettled.step() != plain.step());
    }
    assert!(corrected > 0, "no case needed a second growth");
}

#[test]
fn with_both_sides_the_brush_reaches_both() {
    let frost = on_pane(vec![brush(Effect::Never, 0.0)], &[("sides", "both")]);
    let (inside, outside): (Vec<Point>, Vec<Point>) = frost.points().partition(|point| point.position.x.abs() < 0.09);
    assert_eq!(inside.len(), 0);
    assert!([1.0, -1.0].iter().all(|side| outside.iter().filter(|point| point.normal.z == *side).count() > 1000));
}

#[test]
fn no_haze_forms_on_a_sheet_just_under_a_lassoed_one() {
    let square = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
    let corners: Vec<DVec3> = [0.0, -0.002].iter().flat_map(|&z| square.map(|(x, y)| dvec3(x, y, z))).collect();
    let mesh = Mesh::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]).unwrap();
    let lens = Lens { eye: dvec3(0.5, 0.5, 2.0), right: DVec3::X, up: DVec3::Y, orthographic: true };
    let outline = [(-0.3, -0.3), (0.3, -0.3), (0.3, 0.3), (-0.3, 0.3), (-0.3, -0.31)].map(|(x, y)| dvec2(x, y)).into();
    let settings = Settings {
        segments: 10_000,
        strokes: vec![Stroke::Lasso { pose: None, lens, outline, open: false }],
        ..Settings::ferns()
    };
    let grains = Frost::grow(&mesh, &settings).unwrap().grains(&crate::Progress::default());
    let is_inside = |grain: &&Sliver| (mesh.frame().source(grain.ends[0]) - 0.5).truncate().abs().max_element() < 0.29;
    assert!(grains.len() > 100);
    assert_eq!(grains.iter().filter(is_inside).count(), 0);
}

#[test]
fn one_wide_dab_does_not_widen_the_search_among_fine_ones() {
    let mesh = Mesh::embedded(Model::Pane);
    let dabs = |radius, points| Stroke::Brush { effect: Effect::Slower, radius, points, front_only: false };
    let grid = (0..2500).map(|index| dvec3(f64::from(index % 50) / 100.0 - 0.25, f64::from(index / 50) / 100.0, 0.0));
    let fine = dabs(0.01, grid.collect());
    let searched = |strokes: &[Stroke]| {
        Paint::new(&mesh, strokes, Sides::Front).unwrap().dabs_searched(Vec3::new(0.003, 0.001, 0.0))
    };
    assert_eq!(searched(&[fine.clone(), dabs(0.4, vec![dvec3(0.0, 0.25, 0.0)])]), searched(&[fine]) + 1);
}

#[test]
fn the_frost_does_not_depend_on_the_shape_of_the_bvh() {
    // Both strokes lie on the pane's diagonal, where its two triangles tie.
    let scratch = Stroke::Scratch { points: vec![dvec3(-0.2, 0.05, 0.0), dvec3(0.2, 0.45, 0.0)] };
    let strokes = vec![Stroke::Nucleus { at: dvec3(0.0, 0.25, 0.0) }, scratch];
    let settings = Settings { segments: 6000, sides: Sides::Both, strokes, ..Settings::ferns() };
    let dirty = || Mesh::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saved/format-1/meshes/dirty.obj")).unwrap();
    for (usual, mut other) in [(dirty(), dirty()), (Mesh::embedded(Model::Pane), Mesh::embedded(Model::Pane))] {
        Surface::rebuild_bvh(&mut other);
        assert_eq!(Frost::grow(&other, &settings).unwrap().hash(), Frost::grow(&usual, &settings).unwrap().hash());
    }
}

#[test]
fn an_anchor_gives_its_point_back() {
    let mesh = Mesh::embedded(Model::Goblet);
    let frost = Frost::grow(&mesh, &Settings { segments: 3000, ..Settings::ferns() }).unwrap();
    for vertex in frost.vertices() {
        let anchor = vertex.anchor();
        let [a, b, c] = mesh.surface().corners(anchor.triangle);
        assert!((glam::Mat3::from_cols(a, b, c) * anchor.weights).distance(vertex.position()) < 1e-5);
    }
}

#[test]
fn a_stroke_far_from_the_mesh_is_reported() {
    assert_eq!(on_pane(vec![brush(Effect::Never, 0.0)], &[]).idle_strokes(), None);
    assert!(on_pane(vec![brush(Effect::Never, 9.0)], &[]).idle_strokes().unwrap().starts_with("left out 1 stroke far"));
}

#[test]
fn drift_makes_crystals_uneven_from_place_to_place() {
    // The spread of the logarithm of how many nuclei each sixteenth of the pane has.
    let unevenness = |drift: &str| {
        let small = [("segments", "60000"), ("frond_size", "0.06"), ("nuclei", "400"), ("drift", drift)];
        let mut counts = [1.0f64; 16];
        for point in on_pane(vec![], &small).points().filter(|point| point.parent.is_none()) {
            let cell = ((point.position.truncate() + dvec2(0.25, 0.0)) * 7.999).as_usizevec2();
            counts[cell.x + 4 * cell.y] += 1.0;
        }
        let mean = counts.iter().map(|count| count.ln()).sum::<f64>() / 16.0;
        (counts.iter().map(|count| (count.ln() - mean).powi(2)).sum::<f64>() / 16.0).sqrt()
    };
    assert!(unevenness("1") > 2.5 * unevenness("0"), "{} against {}", unevenness("1"), unevenness("0"));
}

#[test]
fn the_veil_comes_before_the_frost_and_keeps_out_of_a_brushed_place() {
    let frost = on_pane(vec![brush(Effect::Never, 0.0)], &[]);
    let veil = frost.veil(&frost.deaths());
    let cell_at = |point: Vec3| {
        let cell = ((point - veil.origin) / veil.cell).as_uvec3();
        veil.cells[(cell.x + veil.size.x * (cell.y + veil.size.y * cell.z)) as usize]
    };
    for vertex in frost.vertices().filter(|vertex| vertex.birth() > 0.2 && vertex.position().x.abs() > 0.25) {
        let [arrival, thickness, _] = cell_at(vertex.position());
        assert!(arrival < vertex.birth() && thickness > 0.9);
    }
    assert_eq!(cell_at(Vec3::ZERO)[1], 0.0);
}

impl Settings {
    /// What most tests grow.
    pub(crate) fn ferns() -> Self {
        Self::preset(Preset::Fern)
    }
}
