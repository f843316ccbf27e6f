//! The distance between two line segments in space.

use glam::{DVec3, Vec3};

/// The squared distance between two segments, in the precision of their ends.
macro_rules! distance_squared {
    ($first:expr, $second:expr, $parallel:expr) => {{
        let ([a, b], [c, d]) = ($first, $second);
        let (u, v, w) = (b - a, d - c, a - c);
        let (uu, uv, vv, uw, vw) = (u.dot(u), u.dot(v), v.dot(v), u.dot(w), v.dot(w));
        let det = uu * vv - uv * uv;
        // Start from the nearest points of the two lines, then clamp each in turn.
        let s = if det > $parallel * uu * vv { ((uv * vw - vv * uw) / det).clamp(0.0, 1.0) } else { 0.0 };
        let t = if vv > 0.0 { ((uv * s + vw) / vv).clamp(0.0, 1.0) } else { 0.0 };
        let s = if uu > 0.0 { ((uv * t - uw) / uu).clamp(0.0, 1.0) } else { 0.0 };
        (w + u * s - v * t).length_squared()
    }};
}

/// The distance between the nearest points of two segments; 0 if they cross.
pub fn segment_distance(first: [DVec3; 2], second: [DVec3; 2]) -> f64 {
    distance_squared!(first, second, 1e-15).sqrt()
}

#[inline]
pub(crate) fn segment_distance_squared(first: [Vec3; 2], second: [Vec3; 2]) -> f32 {
    distance_squared!(first, second, 1e-7)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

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
