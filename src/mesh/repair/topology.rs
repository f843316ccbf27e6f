//! Which triangles meet at which edges.

use rayon::prelude::*;

/// An open border, or an edge that three faces or more share.
pub(crate) const NO_NEIGHBOUR: u32 = u32::MAX;

/// Items sorted into numbered groups, in linear time.
pub(in crate::mesh) struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default + Ord + Send> Groups<T> {
    /// `entries` is called twice, and gives the same pairs of group and item both times.
    pub fn new<I: Iterator<Item = (u32, T)>>(groups: usize, entries: impl Fn() -> I) -> Self {
        let mut starts = vec![0u32; groups + 1];
        entries().for_each(|(group, _)| starts[group as usize] += 1);
        (1..=groups).for_each(|group| starts[group] += starts[group - 1]);
        let mut items = vec![T::default(); starts[groups] as usize];
        entries().for_each(|(group, item)| {
            starts[group as usize] -= 1;
            items[starts[group as usize] as usize] = item;
        });
        sort_each(&starts, &mut items);
        Self { starts, items }
    }

    pub fn get(&self, group: usize) -> &[T] {
        &self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    pub fn all(&self) -> impl Iterator<Item = &[T]> {
        (0..self.starts.len() - 1).map(|group| self.get(group))
    }
}

fn sort_each<T: Ord + Send>(starts: &[u32], items: &mut [T]) {
    let offset = |start: u32| (start - starts[0]) as usize;
    if starts.len() > 1 << 14 {
        let middle = starts.len() / 2;
        let (low, high) = items.split_at_mut(offset(starts[middle]));
        rayon::join(|| sort_each(&starts[..=middle], low), || sort_each(&starts[middle..], high));
    } else {
        starts.windows(2).for_each(|ends| items[offset(ends[0])..offset(ends[1])].sort_unstable());
    }
}

pub(in crate::mesh) struct Links {
    pub neighbours: Vec<[u32; 3]>,
    pub crowded_edges: usize,
}

impl Links {
    /// The ends of each edge that has no neighbour.
    pub fn borders<'a>(&'a self, triangles: &'a [[u32; 3]]) -> impl Iterator<Item = [u32; 2]> + 'a {
        let open = self.neighbours.as_flattened().iter().enumerate().filter(|(_, other)| **other == NO_NEIGHBOUR);
        open.map(|(edge, _)| [edge, edge + 1].map(|end| triangles[edge / 3][end % 3]))
    }
}

pub(in crate::mesh) fn link(vertices: usize, triangles: &[[u32; 3]]) -> Links {
    // By an edge's lesser end: its greater end in the high half, and its place among all corners in the low half.
    let edges = Groups::new(vertices, || {
        triangles.iter().zip(0u64..).flat_map(|(&[a, b, c], face)| {
            [(a, b, 0), (b, c, 1), (c, a, 2)]
                .map(|(p, q, edge)| (p.min(q), (u64::from(p.max(q)) << 32) | (face * 3 + edge)))
        })
    });
    let mut neighbours: Vec<[u32; 3]> = triangles.par_iter().map(|_| [NO_NEIGHBOUR; 3]).collect();
    let mut crowded_edges = 0;
    for sharing in edges.all().flat_map(|group| group.chunk_by(|a, b| a >> 32 == b >> 32)) {
        if let &[a, b] = sharing {
            neighbours.as_flattened_mut()[a as u32 as usize] = b as u32 / 3;
            neighbours.as_flattened_mut()[b as u32 as usize] = a as u32 / 3;
        }
        crowded_edges += usize::from(sharing.len() > 2);
    }
    Links { neighbours, crowded_edges }
}

/// The number of pieces that share no vertex.
pub(in crate::mesh) fn count_parts(vertices: usize, triangles: &[[u32; 3]]) -> usize {
    fn root(leaders: &mut [u32], mut at: u32) -> u32 {
        while leaders[at as usize] != at {
            leaders[at as usize] = leaders[leaders[at as usize] as usize];
            at = leaders[at as usize];
        }
        at
    }
    let mut leaders: Vec<u32> = (0..vertices as u32).collect();
    let mut used = vec![false; vertices];
    for triangle in triangles {
        let roots = triangle.map(|corner| root(&mut leaders, corner));
        let least = roots[0].min(roots[1]).min(roots[2]);
        roots.into_iter().for_each(|root| leaders[root as usize] = least);
        used[least as usize] = true;
    }
    (0..vertices).filter(|&vertex| used[vertex] && leaders[vertex] as usize == vertex).count()
}
