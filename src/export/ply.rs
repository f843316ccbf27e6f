//! Binary PLY: a vertex for each point, and an edge from each parent to its child. Each object's ferns come first, and then its deposits.

use super::{Item, needs_double, pace};
use crate::frost::{Foothold, Piece, Shape, Vertex};
use crate::{Anchor, Progress};
use glam::Vec3;
use std::io::{self, Write};

const FERN: u8 = 0;

struct Row {
    /// In local coordinates.
    position: Vec3,
    normal: Vec3,
    birth: f32,
    /// In the mesh file's units.
    width: f32,
    branch: u32,
    level: u8,
    death: f32,
    form: u8,
}

/// What one frost has in the file.
struct Forest<'a> {
    item: Item<'a>,
    /// Those that have not melted; and by point, its place among those.
    points: Vec<Vertex<'a>>,
    places: Vec<u32>,
    pieces: Vec<(usize, Piece)>,
    /// As [`joined`] gives them.
    ends: Vec<(u32, usize)>,
    edges: Vec<[u32; 2]>,
}

/// What a forest's rows have beside their own.
#[derive(Clone, Copy)]
struct Place {
    is_double: bool,
    object: u32,
    first_branch: u32,
}

pub(super) fn write(items: &[Item], out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    let forests: Vec<Forest> = items.iter().copied().map(Forest::of).collect();
    let vertices = forests.iter().map(Forest::vertex_count).sum();
    let edges = forests.iter().map(|forest| forest.item.frost.segment_count() + forest.edges.len()).sum();
    let is_double =
        forests.iter().any(|it| it.vertex_count() > 0 && needs_double(it.item.frost, it.item.options.placement()));
    write_header(items[0], is_double, [vertices, edges], out)?;
    let mut first_branch = 0;
    for (object, forest) in (0..).zip(&forests) {
        first_branch += forest.write_vertices(Place { is_double, object, first_branch }, out, progress)?;
    }
    let mut first_vertex = 0;
    for forest in &forests {
        let ferns = forest
            .item
            .frost
            .vertices()
            .filter_map(|child| Some([child.parent()?, child].map(|end| forest.places[end.index()])));
        let deposits = forest.edges.iter().map(|edge| edge.map(|end| forest.points.len() as u32 + end));
        for edge in ferns.chain(deposits) {
            out.write_all(edge.map(|end| (first_vertex + end).to_le_bytes()).as_flattened())?;
        }
        first_vertex += forest.vertex_count() as u32;
    }
    Ok(())
}

impl<'a> Forest<'a> {
    fn of(item: Item<'a>) -> Self {
        let (points, places) = item.frost.remaining();
        let pieces: Vec<(usize, Piece)> = item.frost.pieces().collect();
        let (ends, edges) = joined(&pieces);
        Self { item, points, places, pieces, ends, edges }
    }

    fn vertex_count(&self) -> usize {
        self.points.len() + self.ends.len()
    }

    /// Returns how many numbers its branches take up.
    fn write_vertices(&self, place: Place, out: &mut impl Write, progress: &Progress) -> io::Result<u32> {
        let Item { frost, options } = self.item;
        let mut branches = 0;
        for (index, vertex) in self.points.iter().enumerate() {
            pace(progress, index, self.vertex_count())?;
            let point = vertex.to_point();
            let row = Row {
                position: vertex.position(),
                normal: point.normal,
                birth: point.birth,
                width: point.width,
                branch: point.branch,
                level: point.level,
                death: vertex.death(),
                form: FERN,
            };
            branches = branches.max(point.branch + 1);
            row.write(self.item, place, options.anchors.then(|| vertex.anchor()), out)?;
        }
        for (index, &(number, end)) in self.ends.iter().enumerate() {
            pace(progress, self.points.len() + index, self.vertex_count())?;
            let (among_all, piece) = &self.pieces[number as usize];
            let row = Row {
                position: piece.ends[end],
                normal: piece.normal,
                birth: piece.life.birth,
                width: piece.widths[end] * frost.mesh().frame().unit as f32,
                branch: branches + number,
                level: u8::from(piece.parent > 0 && piece.shape != Shape::Ring),
                death: piece.life.death,
                form: piece.form() as u8,
            };
            row.write(self.item, place, options.anchors.then(|| frost.piece_anchor(*among_all)), out)?;
        }
        Ok(branches + self.pieces.len() as u32)
    }
}

/// The pieces as a forest: its vertices, each an end of a piece, and its edges. A piece is cut where another leaves it.
fn joined(pieces: &[(usize, Piece)]) -> (Vec<(u32, usize)>, Vec<[u32; 2]>) {
    let mut ends: Vec<(u32, usize)> = (0..pieces.len() as u32).map(|number| (number, 0)).collect();
    let mut edges = Vec::new();
    // By piece: its vertex that is furthest along so far, unless the next length of its icicle has ended it.
    let mut furthest: Vec<Option<u32>> = (0..pieces.len() as u32).map(Some).collect();
    for (number, (place, piece)) in (0..).zip(pieces).filter(|(_, (_, piece))| piece.parent > 0) {
        let Ok(parent) = pieces.binary_search_by_key(&(place - usize::from(piece.parent)), |other| other.0) else {
            continue;
        };
        edges.extend(furthest[parent].map(|before| [before, number]));
        furthest[parent] = (piece.shape != Shape::Ring).then_some(number);
    }
    for (number, before) in (0..).zip(furthest) {
        if let Some(before) = before {
            edges.push([before, ends.len() as u32]);
            ends.push((number, 1));
        }
    }
    (ends, edges)
}

fn write_header(
    Item { frost, options }: Item,
    is_double: bool,
    [vertices, edges]: [usize; 2],
    out: &mut impl Write,
) -> io::Result<()> {
    let real = if is_double { "double" } else { "float" };
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment Frostwork\nelement vertex {vertices}")?;
    ["x", "y", "z"].iter().try_for_each(|name| writeln!(out, "property {real} {name}"))?;
    ["nx", "ny", "nz", "birth", "width"].iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
    writeln!(out, "property int branch\nproperty uchar level")?;
    if frost.has_deaths() {
        writeln!(out, "property float death")?;
    }
    if options.anchors {
        writeln!(out, "property int triangle")?;
        ["weight1", "weight2", "s", "t"].iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
    }
    writeln!(out, "property uchar form")?;
    if options.object.is_some() {
        writeln!(out, "property int object")?;
    }
    writeln!(out, "element edge {edges}")?;
    writeln!(out, "property int vertex1\nproperty int vertex2\nend_header")
}

impl Row {
    fn write(
        &self,
        Item { frost, options }: Item,
        place: Place,
        foothold: Option<Foothold>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let (mut position, mut normal, mut width) =
            (frost.mesh().frame().source(self.position), self.normal, self.width);
        if let Some(object) = &options.object {
            let placement = object.placement;
            (position, normal, width) =
                (placement.apply(position), placement.way(normal), width * placement.scale as f32);
        }
        for coordinate in position.to_array() {
            if place.is_double {
                out.write_all(&coordinate.to_le_bytes())?
            } else {
                out.write_all(&(coordinate as f32).to_le_bytes())?
            }
        }
        for value in [normal.x, normal.y, normal.z, frost.birth_in_scene(self.birth), width] {
            out.write_all(&value.to_le_bytes())?;
        }
        out.write_all(&(place.first_branch + self.branch).to_le_bytes())?;
        out.write_all(&[self.level])?;
        if frost.has_deaths() {
            out.write_all(&frost.death_in_scene(self.death).to_le_bytes())?;
        }
        if let Some(foothold) = foothold {
            let Anchor { triangle, weights, uv } = frost.file_anchor(foothold);
            out.write_all(&triangle.to_le_bytes())?;
            out.write_all([weights.y, weights.z, uv.x, uv.y].map(f32::to_le_bytes).as_flattened())?;
        }
        out.write_all(&[self.form])?;
        if options.object.is_some() { out.write_all(&place.object.to_le_bytes()) } else { Ok(()) }
    }
}
