//! The distance between two line segments in space.

use glam::Vec3;

/// The squared distance between the nearest points of two segments, neither of zero length.
#[inline]
pub(crate) fn segment_distance_squared([a, b]: [Vec3; 2], [c, d]: [Vec3; 2]) -> f32 {
    let (u, v, w) = (b - a, d - c, a - c);
    let (uu, uv, vv, uw, vw) = (u.dot(u), u.dot(v), v.dot(v), u.dot(w), v.dot(w));
    let det = uu * vv - uv * uv;
    // Start from the nearest points of the two lines, then clamp each in turn.
    let s = if det > 1e-7 * uu * vv { ((uv * vw - vv * uw) / det).clamp(0.0, 1.0) } else { 0.0 };
    let t = ((uv * s + vw) / vv).clamp(0.0, 1.0);
    let s = ((uv * t - uw) / uu).clamp(0.0, 1.0);
    (w + u * s - v * t).length_squared()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn agrees_with_dense_sampling() {
        let mut random = Random::new(1, 0);
        for _ in 0..200 {
            let [a, b, c, d] = [(); 4].map(|()| random.in_cube());
            let along = |from: Vec3, to: Vec3| (0..=100).map(move |i| from.lerp(to, i as f32 / 100.0));
            let sampled = along(a, b).flat_map(|p| along(c, d).map(move |q| p.distance(q))).fold(f32::MAX, f32::min);
            let exact = segment_distance_squared([a, b], [c, d]).sqrt();
            assert!(exact <= sampled + 1e-5 && sampled < exact + 0.03, "{exact} against {sampled}");
        }
    }
}
