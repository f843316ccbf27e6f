//! Constrained Delaunay triangulation of outlines, which keeps every wall as an edge.

use super::rings::Rings;
use crate::{Error, Result};
use glam::DVec2;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

/// The points, and the counter-clockwise triangles that fill the rings. The `inner` points become corners too.
pub(super) fn triangulate(rings: &Rings, inner: &[DVec2]) -> Result<(Vec<DVec2>, Vec<[u32; 3]>)> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let points: Vec<DVec2> = rings.iter().flatten().chain(inner).copied().collect();
    // Coarse to fine. In their own order, each corner of a long curve would undo the triangles of the one before.
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(index.trailing_zeros()));
    let mut handles = vec![FixedVertexHandle::from_index(0); points.len()];
    for index in order {
        let inserted = mesh.insert(mitigate_underflow(Point2::new(points[index].x, points[index].y)));
        handles[index] =
            inserted.map_err(|cause| Error::invalid(format!("the floor cannot be triangulated: {cause}")))?;
    }
    let mut rest = &handles[..];
    let handles: Vec<&[FixedVertexHandle]> = rings.iter().filter_map(|ring| rest.split_off(..ring.len())).collect();

    // Rounding can leave a sliver inside out, so the sides of the walls vote, by length, on each walled-in piece.
    let mut walls = Vec::new();
    for (from, to) in
        handles.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))).filter(|(from, to)| from != to)
    {
        let added = mesh.try_add_constraint(*from, *to);
        walls.extend(if added.is_empty() { mesh.add_constraint_and_split(*from, *to, |point| point) } else { added });
    }
    let mut votes = vec![0.0; mesh.num_all_faces()];
    for wall in walls.into_iter().map(|wall| mesh.directed_edge(wall)) {
        votes[wall.face().fix().index()] += wall.length_2().sqrt();
        votes[wall.rev().face().fix().index()] -= wall.length_2().sqrt();
    }
    let (mut seen, mut triangles) = (vec![false; mesh.num_all_faces()], Vec::new());
    for seed in mesh.inner_faces() {
        let (mut open, mut piece, mut vote) = (vec![seed], Vec::new(), 0.0);
        while let Some(face) = open.pop() {
            if !std::mem::replace(&mut seen[face.fix().index()], true) {
                vote += votes[face.fix().index()];
                piece.push(face.vertices().map(|vertex| vertex.fix().index() as u32));
                open.extend(
                    face.adjacent_edges()
                        .into_iter()
                        .filter(|edge| !edge.is_constraint_edge())
                        .filter_map(|edge| edge.rev().face().as_inner()),
                );
            }
        }
        triangles.extend(piece.into_iter().filter(|_| vote > 0.0));
    }
    Ok((mesh.vertices().map(|vertex| DVec2::new(vertex.position().x, vertex.position().y)).collect(), triangles))
}
