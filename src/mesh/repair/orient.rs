//! Winds each sheet of triangles one way, with its front on the side that is seen.

use super::topology::Links;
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
    /// By patch: whether most of it had the other front in the file.
    pub turned_patches: Vec<bool>,
}

pub(in crate::mesh) fn choose(
    positions: &[Vec3],
    [triangles, joints]: [&[[u32; 3]]; 2],
    links: &Links,
    two_sided: &[bool],
    bvh: &TriangleBvh,
) -> Sides {
    let neighbours = &links.neighbours;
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

    let judge =
        Judge { positions, triangles, two_sided, flip: &flip, bvh, neighbours, is_crowded: links.crowded_edges > 0 };
    let turn: Vec<bool> = spans.par_iter().map(|span| judge.should_turn(&members[span.clone()])).collect();
    flip.iter_mut().zip(&patches).for_each(|(flip, &patch)| *flip ^= turn[patch as usize]);
    let repaired = flip.iter().zip(two_sided).filter(|&(&flipped, &both)| flipped && !both).count();
    let is_turned = |faces: &[u32]| {
        2 * faces.iter().filter(|&&face| flip[face as usize] && !two_sided[face as usize]).count() > faces.len()
    };
    let turned_patches = spans.iter().map(|span| is_turned(&members[span.clone()])).collect();
    Sides { flip, repaired, patches, patch_count: spans.len(), turned_patches }
}

struct Judge<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    two_sided: &'a [bool],
    flip: &'a [bool],
    bvh: &'a TriangleBvh,
    neighbours: &'a [[u32; 3]],
    /// Whether any edge has three faces or more.
    is_crowded: bool,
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

    /// For a face with no neighbour over some edge: others at growing distances in the order, which is by place. Where
    /// thousands share an edge, like the pages of a book, one of these stops nearly every ray.
    fn beside(&self, face: usize) -> impl Iterator<Item = [Vec3; 3]> {
        let is_page = self.is_crowded && self.neighbours[face].contains(&NO_NEIGHBOUR);
        let doublings = if is_page { self.triangles.len().ilog2() + 1 } else { 0 };
        let others = (0..doublings).flat_map(move |power| [face + (1 << power), face.wrapping_sub(1 << power)]);
        let triangles = others.filter_map(|other| self.triangles.get(other));
        triangles.map(|corners| corners.map(|corner| self.positions[corner as usize]))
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
                escaped[side] += if self.bvh.is_blocked(&ray, self.beside(face)) { 0.0 } else { twice.length() };
            }
        }
        escaped.map(|area| area / total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mesh;
    use glam::{DVec2, DVec3};

    #[test]
    fn among_the_pages_of_a_book_nearly_every_ray_is_stopped_without_a_search() {
        const PAGES: u32 = 5000;
        let edge =
            |page: u32| DVec2::from_angle(f64::from(page) / f64::from(PAGES) * std::f64::consts::TAU).extend(0.5);
        let corners: Vec<DVec3> = [DVec3::ZERO, DVec3::Z].into_iter().chain((0..PAGES).map(edge)).collect();
        let mesh =
            Mesh::from_triangles(&corners, &(0..PAGES).map(|page| [0, 1, page + 2]).collect::<Vec<_>>()).unwrap();
        let crate::mesh::Surface { positions, triangles, bvh, neighbours, .. } = mesh.surface();
        let judge = Judge { positions, triangles, two_sided: &[], flip: &[], bvh, neighbours, is_crowded: true };
        let empty = TriangleBvh::new(&[], &[]).unwrap();
        let (mut random, mut searches) = (Random::new(1, 0), 0);
        for _ in 0..1000 {
            let (face, point) = mesh.surface().sample(random.unit().into(), &mut random);
            let normal = mesh.surface().normals[face as usize] * random.signed().signum();
            let ray = Ray { origin: point + normal * 2e-6, direction: normal + random.direction() * 0.95 };
            assert_eq!(bvh.is_blocked(&ray, judge.beside(face as usize)), bvh.cast(&ray).is_some());
            searches += usize::from(!empty.is_blocked(&ray, judge.beside(face as usize)));
        }
        assert!(searches < 30, "{searches}");
    }
}
