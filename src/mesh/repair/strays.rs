//! Notices faces that lie far from the model. They use up the range of single precision, and leave none for detail.

use crate::base::text::counted;
use crate::mesh::Surface;
use glam::Vec3;

/// A face strays if it is this many times as far from the middle as everything nearer is.
const LEAP: f32 = 30.0;

/// A warning that says where to look, if any face strays.
pub(super) fn warning(surface: &Surface) -> Option<String> {
    let extent = surface.bounds().size().length();
    if surface.area().sqrt() * LEAP > extent {
        return None;
    }
    let area_of = |triangle: u32| f64::from(surface.area_of(triangle));
    let half = f64::from(surface.area()) / 2.0;
    let mut triangles: Vec<u32> = (0..surface.triangles.len() as u32).collect();

    // The median by area, which strays cannot pull toward them.
    let mut middle = Vec3::ZERO;
    for axis in 0..3 {
        let along = |triangle: u32| surface.corners(triangle)[0][axis];
        triangles.sort_unstable_by(|&a, &b| along(a).total_cmp(&along(b)));
        let mut passed = 0.0;
        for &triangle in &triangles {
            middle[axis] = along(triangle);
            passed += area_of(triangle);
            if passed >= half {
                break;
            }
        }
    }

    let distance =
        |triangle: u32| surface.corners(triangle).map(|at| at.distance(middle)).into_iter().fold(0.0, f32::max);
    triangles.sort_by_cached_key(|&triangle| distance(triangle).to_bits());
    let mut passed = 0.0;
    for (count, pair) in (1..).zip(triangles.windows(2)) {
        passed += area_of(pair[0]);
        if passed >= half && distance(pair[1]) > LEAP * distance(pair[0]) {
            let strays = counted(triangles.len() - count, "stray triangle");
            let place = surface.frame.source(surface.corners(pair[1])[0]).as_vec3();
            return Some(format!(
                "found {strays} far from the rest, the nearest at {place}; delete such faces, since they make the model look tiny and can leave no room for fine frost"
            ));
        }
    }
    None
}
