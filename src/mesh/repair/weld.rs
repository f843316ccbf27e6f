//! Joins vertices that coincide, and drops faces that are flat or repeated.

use super::topology::Groups;
use crate::mesh::{Frame, Soup, area_vector};
use glam::Vec3;
use rayon::prelude::*;

/// Moves the soup's faces onto local positions that are all different. Returns those, and how many were merged.
pub(in crate::mesh) fn weld(soup: &mut Soup, frame: Frame) -> (Vec<Vec3>, usize) {
    let mut used = vec![false; soup.positions.len()];
    soup.triangles.as_flattened().iter().for_each(|&corner| used[corner as usize] = true);
    // Adding zero turns -0 into 0.
    let key = |index: usize| (frame.local(soup.positions[index]) + 0.0).to_array().map(f32::to_bits);
    let mut sorted: Vec<u128> = (0..used.len())
        .into_par_iter()
        .filter(|&index| used[index])
        .map(|index| key(index).into_iter().chain([index as u32]).fold(0, |all, part| (all << 32) | u128::from(part)))
        .collect();
    sorted.par_sort_unstable();

    let mut renamed = vec![0; used.len()];
    for same in sorted.chunk_by(|a, b| a >> 32 == b >> 32) {
        same.iter().for_each(|&entry| renamed[entry as u32 as usize] = same[0] as u32);
    }
    // Keeping the file's order keeps whatever locality it has.
    let mut positions = Vec::new();
    for index in (0..used.len()).filter(|&index| used[index]) {
        renamed[index] = if renamed[index] as usize == index {
            positions.push(Vec3::from(key(index).map(f32::from_bits)));
            positions.len() as u32 - 1
        } else {
            renamed[renamed[index] as usize]
        };
    }
    soup.triangles.par_iter_mut().for_each(|triangle| *triangle = triangle.map(|corner| renamed[corner as usize]));
    let merged = sorted.len() - positions.len();
    (positions, merged)
}

pub(in crate::mesh) struct Kept {
    /// The faces to keep.
    pub faces: Vec<u32>,
    /// By original face: whether it had a twin wound the other way, and so has no front of its own.
    pub two_sided: Vec<bool>,
    pub flat: usize,
    pub repeated: usize,
}

pub(in crate::mesh) fn distinct_faces(positions: &[Vec3], triangles: &[[u32; 3]]) -> Kept {
    let has_area = |corners: &[u32; 3]| area_vector(corners.map(|c| positions[c as usize])).length_squared() > 1e-60;
    let mut keep: Vec<bool> = triangles.par_iter().map(has_area).collect();
    let flat = keep.iter().filter(|&&kept| !kept).count();

    let by_least_corner = Groups::new(positions.len(), || {
        triangles.iter().zip(0u32..).filter(|&(_, face)| keep[face as usize]).map(|(&[a, b, c], face)| {
            let (least, greatest) = (a.min(b).min(c), a.max(b).max(c));
            (least, [a ^ b ^ c ^ least ^ greatest, greatest, face])
        })
    });
    let rises = |face: u32| {
        let [a, b, c] = triangles[face as usize];
        u8::from(a < b) + u8::from(b < c) + u8::from(c < a) == 2
    };
    let (mut two_sided, mut repeated) = (vec![false; triangles.len()], 0);
    for same in by_least_corner.all().flat_map(|group| group.chunk_by(|a, b| a[..2] == b[..2])) {
        for &[_, _, twin] in &same[1..] {
            keep[twin as usize] = false;
            two_sided[same[0][2] as usize] |= rises(twin) != rises(same[0][2]);
            repeated += 1;
        }
    }
    Kept { faces: (0..triangles.len() as u32).filter(|&face| keep[face as usize]).collect(), two_sided, flat, repeated }
}
