//! Winds each sheet of triangles one way, with its front on the side that is seen.

use crate::base::random::Random;
use crate::geometry::Ray;
use crate::mesh::{NO_NEIGHBOUR, area_vector};
use crate::spatial::TriangleBvh;
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;

pub(in crate::mesh) struct Sides {
    /// By triangle: whether to reverse it.
    pub flip: Vec<bool>,
    /// How many of those had a front of their own.
    pub repaired: usize,
    pub patches: Vec<u32>,
    pub patch_count: usize,
}

pub(in crate::mesh) fn choose(
    positions: &[Vec3],
    [triangles, joints]: [&[[u32; 3]]; 2],
    neighbours: &[[u32; 3]],
    two_sided: &[bool],
    bvh: &TriangleBvh,
) -> Sides {
    let (mut flip, mut patches) = (vec![false; triangles.len()], vec![u32::MAX; triangles.len()]);
    let (mut members, mut spans): (Vec<u32>, Vec<Range<usize>>) = (Vec::with_capacity(triangles.len()), Vec::new());
    for seed in 0..triangles.len() {
        if patches[seed] != u32::MAX {
            continue;
        }
        let start = members.len();
        patches[seed] = spans.len() as u32;
        members.push(seed as u32);
        let mut next = start;
        while let Some(&face) = members.get(next) {
            let face = face as usize;
            next += 1;
            for (edge, &other) in neighbours[face].iter().enumerate() {
                if other != NO_NEIGHBOUR && patches[other as usize] == u32::MAX {
                    // Neighbours that agree run along their shared edge in opposite directions.
                    let (from, to) = (joints[face][edge], joints[face][(edge + 1) % 3]);
                    let [a, b, c] = joints[other as usize];
                    flip[other as usize] = flip[face] ^ [(a, b), (b, c), (c, a)].contains(&(from, to));
                    patches[other as usize] = patches[seed];
                    members.push(other);
                }
            }
        }
        spans.push(start..members.len());
    }

    let judge = Judge { positions, triangles, two_sided, flip: &flip, bvh };
    let turn: Vec<bool> = spans.par_iter().map(|span| judge.should_turn(&members[span.clone()])).collect();
    flip.iter_mut().zip(&patches).for_each(|(flip, &patch)| *flip ^= turn[patch as usize]);
    let repaired = flip.iter().zip(two_sided).filter(|&(&flipped, &both)| flipped && !both).count();
    Sides { flip, repaired, patches, patch_count: spans.len() }
}

struct Judge<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    two_sided: &'a [bool],
    flip: &'a [bool],
    bvh: &'a TriangleBvh,
}

impl Judge<'_> {
    /// Whether a sheet, as `flip` winds it, faces the wrong way. The file's winding stands unless it is mixed, or
    /// its front is all but hidden: the floor of a level is seen from above, although it is more exposed from below.
    fn should_turn(&self, faces: &[u32]) -> bool {
        let mut votes = [0; 2];
        for &face in faces.iter().filter(|&&face| !self.two_sided[face as usize]) {
            votes[usize::from(self.flip[face as usize])] += 1;
        }
        let authored = usize::from(votes[1] > votes[0]);
        let odds = if votes[1 - authored] * 10 < votes[authored] { 8.0 } else { 1.3 };
        let seen = self.exposure(faces);
        (authored == 1) ^ (seen[1 - authored] > odds * seen[authored] && seen[1 - authored] > 0.1)
    }

    /// The share of rays that escape from the front, and from the back.
    fn exposure(&self, faces: &[u32]) -> [f64; 2] {
        let mut random = Random::new(0, faces[0].into());
        let rays = (faces.len() * 8192 / self.triangles.len()).clamp(12, 256);
        let (mut escaped, mut total) = ([0.0; 2], 0.0);
        for _ in 0..rays {
            let face = faces[random.below(faces.len())] as usize;
            let corners = self.triangles[face].map(|corner| self.positions[corner as usize]);
            let twice = area_vector(corners);
            let normal = twice.normalize().as_vec3() * if self.flip[face] { -1.0 } else { 1.0 };
            let point = crate::mesh::sample::in_triangle(corners, &mut random);
            let outward = normal + random.direction() * 0.95;
            total += twice.length();
            for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
                let ray = Ray { origin: point + normal * (2e-6 * sign), direction: outward * sign };
                escaped[side] += if self.bvh.cast(&ray).is_none() { twice.length() } else { 0.0 };
            }
        }
        escaped.map(|area| area / total)
    }
}
