use super::picture::Picture;
use super::shaders::{FILES, assemble};
use super::*;
use crate::scene::camera::View;
use crate::scene::look::Look;
use crate::{Mesh, Model, Progress, Settings};
use glam::Vec2;

const PLAIN: PictureOptions = PictureOptions::PLAIN;

fn grown(model: Model, segments: u32) -> (Renderer, Frost) {
    let frost = Frost::grow(&Mesh::embedded(model), &Settings { segments, ..Settings::ferns() }).unwrap();
    let mut renderer = Renderer::new(Gpu::headless().unwrap());
    renderer.show(&frost, Style::Lines);
    (renderer, frost)
}

fn shot(frost: &Frost, view: &View, side: f32) -> Shot {
    Shot::new(
        view.camera(frost.mesh().into(), Vec2::splat(side)),
        Look { style: Style::Lines, glints: 0.0, ..Look::default() },
        1.0,
    )
}

pub(super) fn take(renderer: &Renderer, shot: &Shot) -> Picture {
    renderer.picture(shot, PLAIN, &Progress::default()).unwrap()
}

/// The mean of the green channel, in linear light.
pub(super) fn light(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| crate::base::colour::to_linear(pixel[1])).sum::<f32>()
        / picture.pixels.len() as f32
}

pub(super) fn difference(a: &Picture, b: &Picture) -> f32 {
    a.pixels.iter().zip(&b.pixels).map(|(a, b)| f32::from(a[1].abs_diff(b[1]))).sum::<f32>() / a.pixels.len() as f32
}

/// Between the means of square blocks.
fn block_difference(a: &Picture, b: &Picture, side: usize) -> f32 {
    let width = a.size.x as usize;
    let mut sums = vec![0.0; a.pixels.len()];
    for (index, (a, b)) in a.pixels.iter().zip(&b.pixels).enumerate() {
        sums[index / width / side * width + index % width / side] += f32::from(a[1]) - f32::from(b[1]);
    }
    sums.iter().map(|sum| sum.abs()).sum::<f32>() / a.pixels.len() as f32
}

#[test]
fn the_shaders_are_valid_translate_for_every_system_and_their_structs_match_ours() {
    let sizes = [
        ("Segment", size_of::<records::Segment>()),
        ("Taper", size_of::<records::Taper>()),
        ("Anchors", size_of::<records::Anchors>()),
        ("Strain", size_of::<riding::GpuStrain>()),
        ("Path", ice::trace::PATH_BYTES),
        ("Line", ice::trace::LINE_BYTES),
    ];
    // Each file has all that it needs from its own imports, but for the one that is given `is_visible`.
    for (name, text) in FILES.iter().filter(|file| file.0 != "raster/cull") {
        let source = &assemble(text);
        let module = naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
        let info = naga::valid::Validator::new(
            naga::valid::ValidationFlags::all(),
            naga::valid::Capabilities::default() | naga::valid::Capabilities::SHADER_FLOAT16_IN_FLOAT32,
        )
        .validate(&module)
        .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
        translate(&module, &info);
        for (_, declared) in module.types.iter() {
            let ours = sizes.iter().find(|(name, _)| declared.name.as_deref() == Some(name));
            assert!(ours.is_none_or(|&(_, size)| size == declared.inner.size(module.to_ctx()) as usize));
        }
    }
}

#[test]
fn the_shaders_name_their_numbers() {
    // These come of halving, of going between ranges such as 0 to 1 and -1 to 1, and of the harmonics' own formula.
    let plain = ["0.0", "0.5", "1.0", "2.0", "3.0", "4.0"];
    for (name, text) in FILES {
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with("const ") && !line.starts_with("//")) {
            let words = line.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter));
            let mut numbers = words.filter(|word| word.starts_with(char::is_numeric) && !word.starts_with("0x"));
            let is_bare = |number: &str| number.contains(['.', 'e']) && !plain.contains(&number);
            assert!(!numbers.any(is_bare), "{name}: {line}");
        }
    }
}

/// Writes each entry point as HLSL and as MSL, with every switch off and with every one on.
fn translate(module: &naga::Module, info: &naga::valid::ModuleInfo) {
    use naga::back::{hlsl, msl, pipeline_constants::process_overrides};
    for (entry, value) in module.entry_points.iter().flat_map(|entry| [(entry, None), (entry, Some(1.0))]) {
        let constants =
            module.overrides.iter().filter_map(|(_, switch)| Some((switch.name.clone()?, value?))).collect();
        let (module, info) = process_overrides(module, info, Some((entry.stage, &entry.name)), &constants).unwrap();

        let mut for_windows = String::new();
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
        let written = hlsl::Writer::new(&mut for_windows, &options, &Default::default()).write(&module, &info, None);
        assert!(for_windows.contains(written.unwrap().entry_point_names[0].as_ref().unwrap()));

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (for_macos, written) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(for_macos.contains(written.entry_point_names[0].as_ref().unwrap()));
    }
}

/// Runs `body`, an expression of `it` that may call the functions of a shader, on each case.
pub(super) fn compute(shader: &str, body: &str, cases: &[[f32; 4]]) -> Vec<[f32; 4]> {
    use wgpu::BufferUsages as Usages;
    let gpu = Gpu::headless().unwrap();
    let text = format!(
        "#import {shader}
        @group(0) @binding(0) var<storage, read_write> cases: array<vec4f>;
        @compute @workgroup_size(1) fn probe(@builtin(global_invocation_id) id: vec3u) {{ let it = cases[id.x]; cases[id.x] = {body}; }}"
    );
    let probe = pipeline::compute(&gpu, &gpu.shader_from("probe", &text), "probe", None, &[]);
    let stored = gpu.filled_buffer("cases", Usages::STORAGE | Usages::COPY_SRC, cases);
    let mut encoder = gpu.encoder("probe");
    let mut pass = pipeline::compute_pass(&mut encoder, "probe");
    pass.set_pipeline(&probe);
    pass.set_bind_group(0, &gpu.group("cases", &probe.get_bind_group_layout(0), [stored.as_entire_binding()]), &[]);
    pass.dispatch_workgroups(cases.len() as u32, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    targets::read_buffer(&gpu, &stored).unwrap()
}

#[test]
fn the_shaders_give_each_point_the_birth_and_width_that_exports_do() {
    let frost = Frost::grow(&Mesh::embedded(Model::Vase), &Settings { segments: 20_000, ..Settings::ferns() }).unwrap();
    let case = |at: crate::frost::Vertex| {
        [at.index() as f32, frost.full_count() as f32, at.steps_ahead().into(), at.level().into()]
    };
    let cases: Vec<[f32; 4]> = frost.vertices().map(case).collect();
    let results = compute("lib/segment", "vec4f(birth_of(u32(it.x), it.y), width(it.z, u32(it.w)), 0.0, 0.0)", &cases);
    for (point, [birth, width, ..]) in frost.points().zip(results) {
        assert!((point.birth - birth).abs() < 1e-4 && (point.width / frost.step() as f32 - width).abs() < 1e-5);
    }
}

#[test]
fn every_visible_stem_is_drawn_where_the_camera_puts_it() {
    let (renderer, frost) = grown(Model::Goblet, 8000);
    for orthographic in [false, true] {
        let shot = shot(&frost, &View { orthographic, ..View::default() }, 700.0);
        let (picture, surface, mut seen) = (take(&renderer, &shot), frost.mesh().surface(), 0);
        let bare = take(&renderer, &Shot { playhead: 0.0, ..shot.clone() });
        for end in frost.vertices().filter(|vertex| vertex.width() > 0.35 && vertex.steps_behind() > 0) {
            let middle = end.position().midpoint(end.parent().unwrap().position());
            let pixel = shot.camera.project(middle).unwrap();
            let ray = shot.camera.ray(pixel);
            let is_first = surface.bvh.cast(&ray).is_some_and(|hit| ray.at(hit.t).distance(middle) < 1e-3);
            if is_first && end.normal().dot(ray.direction) < -0.4 {
                let green = |picture: &Picture| i32::from(picture.pixels[pixel.y as usize * 700 + pixel.x as usize][1]);
                assert!(
                    green(&picture) > green(&bare) + 25,
                    "nothing at {pixel}: {} over {}",
                    green(&picture),
                    green(&bare)
                );
                seen += 1;
            }
        }
        assert!(seen > 50);
    }
}

#[test]
fn frost_appears_with_the_playhead() {
    let (renderer, frost) = grown(Model::Pane, 10_000);
    let lights = [0.0, 0.3, 1.0]
        .map(|playhead| light(&take(&renderer, &Shot { playhead, ..shot(&frost, &View::default(), 200.0) })));
    assert!(lights[0] * 1.2 < lights[1] && lights[1] * 1.2 < lights[2], "{lights:?}");
}

#[test]
fn from_afar_frost_neither_whites_out_nor_shimmers() {
    let (renderer, frost) = grown(Model::Pane, 60_000);
    let view = View { zoom: 1.7, orthographic: true, ..View::default() };
    let (near, far) = (take(&renderer, &shot(&frost, &view, 400.0)), take(&renderer, &shot(&frost, &view, 40.0)));
    assert!((0.8..1.25).contains(&(light(&far) / light(&near))), "{} against {}", light(&far), light(&near));
    // Without shimmer, a twentieth of a pixel's move changes the picture far less than a whole pixel's does.
    let moved =
        |pivot_x: f32| difference(&far, &take(&renderer, &shot(&frost, &View { pivot_x, ..view.clone() }, 40.0)));
    assert!(moved(0.0016) < 0.1 * moved(0.032), "{} against {}", moved(0.0016), moved(0.032));
}

#[test]
fn culling_keeps_the_picture_from_near_and_the_brightness_from_afar() {
    let (renderer, frost) = grown(Model::Vase, 60_000);
    // In the middle view a run of segments is drawn as one, with the random grain of its first. That moves the glints
    // from pixel to pixel, so blocks of pixels are held more closely there. Released pictures fix the runs as they are.
    let views: [(f32, f32, &[_]); 3] =
        [(6.0, 300.0, &[(1, 0.6)]), (1.0, 300.0, &[(1, 3.0), (10, 1.0)]), (1.0, 16.0, &[])];
    for (zoom, side, limits) in views {
        let shot = shot(&frost, &View { zoom, ..View::default() }, side);
        let [culled, whole] = [true, false].map(|culls| take(&renderer, &Shot { culls, ..shot.clone() }));
        // Drawn whole, a tiny model lets its far side through, so the far view is held against a larger picture.
        let reference = if side > 100.0 {
            light(&whole)
        } else {
            light(&take(&renderer, &self::shot(&frost, &View::default(), 64.0)))
        };
        for &(block, limit) in limits {
            let apart = block_difference(&culled, &whole, block);
            assert!(apart < limit, "{zoom} {side} {block}: {apart}");
        }
        assert!((light(&culled) / reference - 1.0).abs() < 0.12, "{zoom} {side}");
    }
}

#[test]
fn tiles_join_without_a_seam() {
    let (renderer, frost) = grown(Model::Vase, 10_000);
    let shot = shot(&frost, &View::default(), 300.0);
    let tiled = renderer
        .picture_in_tiles(std::slice::from_ref(&shot), PLAIN, glam::UVec2::new(128, 192), &Progress::default())
        .unwrap();
    assert!(difference(&tiled, &take(&renderer, &shot)) < 0.1);
}

#[test]
fn streaming_sends_each_segment_once_and_ends_in_the_same_picture() {
    let (mut renderer, frost) = grown(Model::Vase, 140_000);
    let shot = shot(&frost, &View::default(), 200.0);
    let (whole, updates) = (take(&renderer, &shot), std::sync::Mutex::new(Vec::new()));
    let settings = Settings { segments: 140_000, ..Settings::ferns() };
    let keep = |update| updates.lock().unwrap().push(update);
    Streamer::new(Style::Lines).grow(frost.mesh(), &settings, Default::default(), &Progress::default(), keep).unwrap();
    let updates = updates.into_inner().unwrap();
    let last_start = updates.iter().rposition(|update| update.first == 0).unwrap();
    assert!(updates.len() - last_start > 10);
    assert_eq!(
        updates[last_start..].iter().map(|update| update.lines.segments.len()).sum::<usize>(),
        frost.vertex_count()
    );
    renderer.set_objects(&[(frost.mesh(), None)], ModelData::new);
    updates.into_iter().for_each(|update| renderer.update_frost(0, update));
    assert!(take(&renderer, &shot).pixels == whole.pixels);
}

#[test]
fn an_adapter_without_multisampling_still_draws() {
    use wgpu::TextureFormatFeatureFlags as Flags;
    assert_eq!(gpu::sample_count(Flags::all(), Flags::MULTISAMPLE_X2), 1);
    assert_eq!(gpu::sample_count(Flags::MULTISAMPLE_X4, Flags::all()), 1);
    let (usual, frost) = grown(Model::Vase, 3000);
    let mut gpu = usual.gpu.clone();
    gpu.samples = 1;
    let mut plain = Renderer::new(gpu);
    plain.show(&frost, Style::Lines);
    let shot = shot(&frost, &View::default(), 200.0);
    assert!(difference(&take(&plain, &shot), &take(&usual, &shot)) < 1.0);
}

#[test]
fn a_lost_device_is_an_error_and_not_a_panic() {
    let (renderer, frost) = grown(Model::Pane, 500);
    renderer.gpu.device.destroy();
    let outcome = renderer.picture(&shot(&frost, &View::default(), 50.0), PLAIN, &Progress::default());
    assert!(matches!(outcome, Err(crate::Error::Unavailable(_))));
}
