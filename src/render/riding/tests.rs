use crate::mesh::rig::tests::{doors, tumble};
use crate::render::tests::{difference, take};
use crate::render::{Gpu, Renderer, Shot};
use crate::scene::camera::View;
use crate::scene::look::{Look, Material, Style};
use crate::{Frost, Progress, Settings};
use glam::{Mat3, Vec2, Vec3};

fn shown(look: &Look, settings: Settings) -> (Renderer, Frost) {
    let frost = Frost::grow(&doors(), &Settings { segments: 12_000, ..settings }).unwrap();
    let mut renderer = Renderer::new(Gpu::headless().unwrap());
    renderer.light(look, &Progress::default()).unwrap();
    renderer.show(&frost, look.style);
    (renderer, frost)
}

#[test]
fn the_gpu_poses_and_tears_each_segment_as_the_exports_do() {
    let look = Look { style: Style::Lines, ..Look::default() };
    let (renderer, frost) = shown(&look, Settings::ferns());
    let gpu = &renderer.gpu;
    for (clip, time) in [("tumble", 0.7), ("part", 1.0), ("swell", 1.0)] {
        let pose = Some(frost.mesh().pose(clip, time, true).unwrap().into());
        let camera = View::default().camera(frost.mesh().into(), Vec2::ONE);
        let shot = Shot { pose, ..Shot::new(camera, look.clone(), 1.0) };
        let posed = &renderer.actors(&shot)[0].prop.frost.chunks().next().unwrap().0.riding.as_ref().unwrap().segments;
        let staging = gpu.buffer("posed segments, read back", wgpu::BufferUsages::MAP_READ, posed.size() as usize);
        let mut encoder = gpu.encoder("read back");
        encoder.copy_buffer_to_buffer(posed, 0, &staging, 0, None);
        gpu.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait().unwrap();
        let bytes = staging.get_mapped_range(..).unwrap();
        let expected = frost.clone().posed(shot.pose);
        for (end, record) in expected.vertices().zip(bytes.chunks(32)) {
            let start = Vec3::from_slice(bytemuck::cast_slice(&record[..12]));
            let [x, y, z, level]: [i16; 4] = bytemuck::pod_read_unaligned(&record[12..20]);
            let length = f32::from(level as u16 >> 4) / 16.0 * frost.local_step();
            let offset = Vec3::new(x.into(), y.into(), z.into()) / 32767.0 * length;
            match end.parent() {
                Some(parent) => {
                    assert!(start.distance(parent.position()) + (start + offset).distance(end.position()) < 1e-5)
                }
                None => assert_eq!(length, 0.0),
            }
        }
    }
}

/// Under an even sky, a model that turns with its camera looks as it did. Any grain, dew or hoar that stayed behind would show.
#[test]
fn ice_is_fixed_to_the_surface_as_it_moves() {
    let sky = tempfile::Builder::new().suffix(".hdr").tempfile().unwrap();
    let texels = [128; 4].repeat(16 * 32);
    std::fs::write(&sky, [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 32\n", &texels[..]].concat()).unwrap();
    let look = Look { environment: sky.path().display().to_string(), surface: Material::Glaze, ..Look::default() };
    let weather = Settings { real_size: 0.1, hoar_amount: 1.5, drop_amount: 0.5, ..Settings::default() };
    for settings in [Settings::ferns(), Settings { hoar: 0.3, ..Settings::ferns() }, weather] {
        let (renderer, frost) = shown(&look, settings);
        let mesh = frost.mesh();
        let view = View { zoom: 6.0, ..View::default() };
        let camera = view.camera(mesh.into(), Vec2::splat(160.0));
        let at_rest = take(&renderer, &Shot::new(camera, look.clone(), 0.7));

        let (turn, shift) = tumble();
        let mut along = camera;
        along.eye = mesh.frame().local(turn * mesh.frame().source(camera.eye) + shift);
        along.axes = Mat3::from_quat(turn.as_quat()) * camera.axes;
        let pose = Some(mesh.pose("tumble", 1.0, true).unwrap().into());
        let revision = renderer.revision();
        let [followed, left] = [along, camera]
            .map(|camera| take(&renderer, &Shot { pose: pose.clone(), ..Shot::new(camera, look.clone(), 0.7) }));
        let [same, other] = [&followed, &left].map(|picture| difference(&at_rest, picture));
        assert!(same < 0.5 && other > 10.0, "{same} against {other}");
        // Nothing of the frost was sent again, and it is still there at rest.
        assert_eq!(renderer.revision(), revision);
        assert!(take(&renderer, &Shot::new(camera, look.clone(), 0.7)).pixels == at_rest.pixels);
    }
}
