//! Projects, strokes, masks and pixels, as a Rust program has them.

use crate::shapes::Shape;
use frostwork::glam::{DVec3, Vec2, dvec3};
use frostwork::{Error, Format, Map, Mask, Mesh, Preset, Progress, Project, Stroke};

fn small(mut project: Project) -> Project {
    project.settings_mut().segments = 3000;
    project
}

#[test]
fn strokes_and_masks_direct_the_frost_and_outlast_saving() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frost");
    let mut project = small(Project::new("pane").unwrap());
    project.choose(Preset::Fern);
    let plain = project.grow().unwrap().hash();
    let middle = dvec3(0.0, 0.25, 0.0);
    project.settings_mut().add_stroke(Stroke::never(&[middle], 0.1)).unwrap();
    project.settings_mut().add_mask(Mask::gradient(dvec3(0.0, 0.41, 0.0), dvec3(0.0, 0.4, 0.0))).unwrap();
    // Before it has grown again, its record is of another frost.
    project.save(&path).unwrap();
    let frost = project.grow().unwrap();
    assert!(frost.hash() != plain && frost.segment_count() > 1000);
    assert!(frost.points().all(|point| point.position.distance(middle) > 0.09 && point.position.y < 0.42));
    let hash = frost.hash();
    for _ in 0..2 {
        let mut reopened = Project::open(&path).unwrap();
        assert!(reopened.grow().unwrap().hash() == hash && reopened.warnings().is_empty());
        project.save(&path).unwrap();
    }
    let half = project.frost_at(project.frames().end() / 2).unwrap().segment_count();
    assert!(half > 0 && half < project.grow().unwrap().segment_count());
}

#[test]
fn what_a_project_could_not_hold_is_refused() {
    let mut project = small(Project::of_mesh(&Shape::ball(6).mesh()));
    let settings = project.settings_mut();
    assert!(
        settings.add_stroke(Stroke::nucleus(DVec3::NAN)).is_err()
            && settings.add_stroke(Stroke::guide(&[DVec3::X])).is_err()
    );
    let text = || Mask::text("A").unwrap();
    for mask in
        [Mask::gradient(DVec3::X, DVec3::X), text().softened(2.0), text().projected(DVec3::ZERO, DVec3::X, DVec3::X)]
    {
        assert!(settings.add_mask(mask).is_err());
    }
    assert!(project.set("sed", "1").unwrap_err().to_string().contains("seed") && project.bake(100).is_err());
    assert!(
        project
            .save(tempfile::tempdir().unwrap().path().join("a.frost"))
            .unwrap_err()
            .to_string()
            .contains("in memory")
    );
    let progress = Progress::default();
    progress.cancel();
    project.report_to(&progress);
    assert!(matches!(project.grow(), Err(Error::Cancelled)));
}

/// Some triangles are turned over, and one has no area, so repair renumbers and rewinds them.
#[test]
fn anchors_are_in_the_numbering_that_the_mesh_was_given_in() {
    let mut shape = Shape::ball(6).moved(|at| 3.0 * at + 10.0);
    shape.triangles.iter_mut().step_by(5).for_each(|corners| corners.swap(0, 1));
    shape.triangles.insert(2, [0, 0, 1]);
    let uv_of = |at: DVec3| (at.truncate() / 20.0).as_vec2();
    let uvs: Vec<Vec2> = shape.positions.iter().map(|&at| uv_of(at)).collect();
    let mut project =
        small(Project::of_mesh(&Mesh::from_triangles_with_uvs(&shape.positions, &uvs, &shape.triangles).unwrap()));
    project.settings_mut().hoar = 0.5;
    let frost = project.grow().unwrap();
    let roots = frost.hoar().into_iter().map(|needle| (needle.root, needle.anchor));
    let corners: Vec<[DVec3; 3]> = shape.corners().collect();
    for (position, anchor) in frost.points().map(|point| point.position).zip(frost.anchors()).chain(roots) {
        let [a, b, c] = corners[anchor.triangle as usize];
        let weights = anchor.weights.as_dvec3();
        assert!(
            position.distance(a * weights.x + b * weights.y + c * weights.z) < 1e-4
                && anchor.uv.distance(uv_of(position)) < 1e-4
        );
    }
    assert!(frost.hoar().len() > 100 && frost.deposits().count() > 100);
    for deposit in frost.deposits() {
        let ([a, b, c], weights) = (corners[deposit.anchor.triangle as usize], deposit.anchor.weights.as_dvec3());
        // A side column stands off its place by less than a crystal, and the ball is taken to be 0.25 m across.
        assert!(deposit.start.distance(a * weights.x + b * weights.y + c * weights.z) < 0.005 * 6.0 / 0.25);
    }
    assert_eq!(frost.polylines().iter().map(|line| line.len() - 1).sum::<usize>(), frost.segment_count());
}

#[test]
fn baked_pixels_are_under_the_frost_by_the_uvs_that_come_with_them() {
    let mut project = small(Project::of_mesh(&Shape::ball(6).mesh()));
    project.choose(Preset::Fern);
    let maps = project.bake(512).unwrap();
    let [mask, arrival] = [Map::Mask, Map::Arrival].map(|map| maps.pixels(map).unwrap());
    let frost = project.grow().unwrap();
    let mut found = 0;
    for (point, anchor) in frost.points().zip(frost.anchors()) {
        let uv: Vec2 =
            (0..3).map(|corner| maps.uvs()[3 * anchor.triangle as usize + corner] * anchor.weights[corner]).sum();
        let texel = ((1.0 - uv.y) * 512.0) as usize * 512 + (uv.x * 512.0) as usize;
        found += usize::from(mask[texel] > 0.4 && (arrival[texel] - point.birth).abs() < 0.1);
    }
    assert!(found as f64 > 0.85 * frost.points().len() as f64, "{found}");
    assert!(mask.iter().sum::<f32>() < 0.8 * 512.0 * 512.0 && maps.pixels(Map::Ice).unwrap().len() == 3 * mask.len());
}

#[test]
fn writing_to_memory_gives_the_files_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = small(Project::new("vase").unwrap());
    project.set("anchors", "true").unwrap();
    let (options, frost) = (project.export_options(), project.grow().unwrap().clone());
    for (format, name) in [
        (Format::Ply, "a.ply"),
        (Format::Obj, "a.obj"),
        (Format::Usda, "a.usda"),
        (Format::Glb, "a.glb"),
        (Format::Svg, "a.svg"),
    ] {
        let mut bytes = Vec::new();
        frost.write(format, &options, &mut bytes).unwrap();
        project.save_curves(folder.path().join(name)).unwrap();
        assert!(bytes.len() > 10_000 && bytes == std::fs::read(folder.path().join(name)).unwrap(), "{name}");
        assert!(frost.write(format, &options, &mut [0; 100][..]).is_err(), "{name}");
    }
}

#[test]
#[cfg(feature = "app")]
fn a_rendered_buffer_is_the_command_lines_picture() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = small(Project::new("vase").unwrap());
    let mut renderer = frostwork::Renderer::new().unwrap();
    for (key, value) in [("width", "96"), ("height", "64"), ("samples", "2")] {
        project.set(key, value).unwrap();
    }
    for (key, value) in
        [("style", "lines"), ("style", "ice"), ("seed", "4"), ("environment", "sun"), ("transparent", "true")]
    {
        project.set(key, value).unwrap();
        let pixels = renderer.render(&mut project, 100).unwrap();
        project.save(folder.path().join("a.frost")).unwrap();
        crate::cli::json(folder.path(), "render a.frost --frame 100 -o a.png --json");
        assert!(crate::cli::read_png(&folder.path().join("a.png")).1 == pixels.as_flattened(), "{key}");
    }
}
