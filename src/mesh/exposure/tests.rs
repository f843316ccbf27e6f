use super::*;
use crate::Mesh;
use glam::{DVec3, dvec3};

/// Each is a corner and two sides, and is cut into this many strips.
fn panels(panels: &[[DVec3; 3]], strips: u32) -> Mesh {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for &[corner, across, along] in panels {
        for strip in 0..strips {
            let [near, far] = [strip, strip + 1].map(|edge| corner + along * f64::from(edge) / f64::from(strips));
            let first = positions.len() as u32;
            positions.extend([near, near + across, far + across, far]);
            triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
    }
    Mesh::from_triangles(&positions, &triangles).unwrap()
}

const GROUND: [DVec3; 3] = [dvec3(-1.0, 0.0, -1.0), dvec3(0.0, 0.0, 2.0), dvec3(2.0, 0.0, 0.0)];

fn exposure(mesh: &Mesh) -> Arc<Exposure> {
    let survey = Survey { probes: 20_000, reach: 0.0, up: Vec3::Y, has_backs: false };
    mesh.surface().exposure(survey, &Progress::default()).unwrap()
}

/// Over the probes that face up on the ground, where `is_within` holds in the file's own coordinates.
fn mean(mesh: &Mesh, is_within: impl Fn(DVec3) -> bool, of: impl Fn(&Probe) -> f32) -> f32 {
    let is_counted = |probe: &&Probe| {
        let point = mesh.frame().source(probe.position);
        probe.normal.y > 0.5 && point.y < 0.01 && is_within(point)
    };
    let values: Vec<f32> = exposure(mesh).probes.iter().filter(is_counted).map(of).collect();
    assert!(values.len() > 20);
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn open_ground_has_all_the_sky_and_its_rim_more_air_however_it_is_cut() {
    for strips in [1, 200] {
        let mesh = panels(&[GROUND], strips);
        let middle = |point: DVec3| point.length() < 0.2;
        assert!((mean(&mesh, middle, |probe| probe.air) - 1.0).abs() < 0.02);
        assert_eq!(mean(&mesh, middle, |probe| probe.sky), 1.0);
        // At the very edge of a half-plane, half of the way down is open as well.
        let rim = mean(&mesh, |point| point.x > 0.992 && point.z.abs() < 0.8, |probe| probe.air);
        assert!((1.3..1.52).contains(&rim), "{rim}");
    }
}

#[test]
fn a_roof_hides_the_share_of_the_sky_that_its_form_factor_says() {
    let (half, height) = (0.5_f32, 0.6);
    let roof = [dvec3(-0.5, 0.6, -0.5), DVec3::Z, DVec3::X];
    let mesh = panels(&[GROUND, roof], 1);
    // From a small patch to a parallel square that is centred over it. Rays start a little above the ground.
    let lift = 0.6 * exposure(&mesh).reach() * mesh.frame().unit as f32;
    let side = half / (height - lift);
    let slant = side / side.hypot(1.0);
    let hidden = 4.0 / std::f32::consts::PI * slant * slant.atan();
    let sky = mean(&mesh, |point| point.length() < 0.1, |probe| probe.sky);
    assert!((sky - (1.0 - hidden)).abs() < 0.04, "{sky}, not {}", 1.0 - hidden);
}

#[test]
fn the_lattice_gives_probes_that_are_near_and_on_the_same_side() {
    let mesh = Mesh::embedded(crate::Model::Goblet);
    let exposure = exposure(&mesh);
    for probe in exposure.probes.iter().step_by(7) {
        let mut total = 0.0;
        exposure.lattice.blend(probe.position, probe.normal, |other, weight| {
            let other = &exposure.probes[other];
            assert!(other.position.distance(probe.position) < 5.0 * exposure.spacing());
            assert!(other.normal.dot(probe.normal) > -0.5);
            total += weight;
        });
        assert!((total - 1.0).abs() < 1e-4, "{total}");
    }
}
