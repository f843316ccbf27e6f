//! Cuts a face of any shape into triangles.

use glam::{DVec2, DVec3};

/// Calls `emit` with indices into `points`. A convex face is fanned from its first corner, as exporters expect; a
/// concave or keyhole face is cut by ear clipping. Triangles keep the face's winding.
pub(crate) fn triangulate(points: &[DVec3], mut emit: impl FnMut([usize; 3])) {
    let corners: Vec<usize> = (0..points.len()).filter(|&i| points[i] != points[(i + 1) % points.len()]).collect();
    let count = corners.len();
    if count < 3 {
        // A triangle of no area, which the caller can count and drop.
        return emit([0, 1, 2]);
    }
    let offset = |k: usize| points[corners[k % count]] - points[corners[0]];
    let normal: DVec3 = (1..count - 1).map(|k| offset(k).cross(offset(k + 1))).sum();
    let turns_left = |k: usize| {
        let (before, after) = (offset(k + 1) - offset(k), offset(k + 2) - offset(k + 1));
        before.cross(after).dot(normal) >= 0.0
    };
    // A twisted quad is concave from some sides only. Other programs fan it, unless the fan folds right over.
    let half = |k: usize| offset(k).cross(offset(k + 1)).normalize_or_zero();
    let fans = if count == 4 { half(1).dot(half(2)) > -0.5 } else { (0..count).all(turns_left) };
    let Some(normal) = normal.try_normalize().filter(|_| !fans) else {
        return (1..count - 1).for_each(|k| emit([corners[0], corners[k], corners[k + 1]]));
    };

    // Dropping an axis, unlike rotating, keeps collinear corners collinear.
    let axis = normal.abs().max_position();
    let (u, v) = if normal[axis] > 0.0 { ((axis + 1) % 3, (axis + 2) % 3) } else { ((axis + 2) % 3, (axis + 1) % 3) };
    let flat: Vec<DVec2> = (0..count).map(|k| DVec2::new(offset(k)[u], offset(k)[v])).collect();
    let mut cut: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat.iter().map(DVec2::to_array), &[], &mut cut);
    for &[a, b, c] in cut.as_chunks().0 {
        let wound = if (flat[b] - flat[a]).perp_dot(flat[c] - flat[a]) < 0.0 { [a, c, b] } else { [a, b, c] };
        emit(wound.map(|k| corners[k]));
    }
}
