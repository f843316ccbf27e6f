//! Wavefront OBJ. A tidying layer rewrites the text into the one dialect that tobj reads exactly, and tobj parses it
//! as it arrives, on a second thread.

mod described;
mod materials;
mod tidy;

use super::unshown::{self, Unshown};
use super::{colour, encoding, sniff};
use crate::mesh::{Colour, Face, Soup};
use crate::{Error, Progress, Result};
use glam::{DVec3, Vec2};
use materials::Library;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use tidy::{Notes, Owner, Tidy};

pub(super) fn read(bytes: &[u8], path: &Path, unshown: Unshown, progress: &Progress) -> Result<Soup> {
    let text = encoding::narrowed(bytes);
    if sniff::is_binary(&text) {
        return Err(Error::invalid(
            "this is a binary file, such as a compiler's .obj, not a Wavefront OBJ; open a mesh from a 3D program",
        ));
    }
    // tobj wants a colour on every vertex or on none, so a first colour met half-way means starting again.
    let (mut groups, mut notes) = parse(&text, false, progress)?;
    if notes.late_colour {
        (groups, notes) = parse(&text, true, progress)?;
    }
    let library = materials::read(path, &notes.libraries, &notes.materials, std::mem::take(&mut notes.warnings));
    assemble(groups, notes, library, unshown)
}

fn parse(text: &[u8], coloured: bool, progress: &Progress) -> Result<(Vec<tobj::Mesh>, Notes)> {
    let (sender, receiver) = sync_channel(8);
    std::thread::scope(|scope| {
        let parser = scope.spawn(move || {
            let mut pieces = Pieces { receiver, current: io::Cursor::default() };
            tobj::load_obj_buf(&mut pieces, &tobj::LoadOptions::default(), |_| Err(tobj::LoadError::OpenFileFailed))
        });
        let notes = Tidy::new(sender, coloured).run(text, progress);
        let parsed = parser.join().unwrap_or(Err(tobj::LoadError::GenericFailure));
        match (notes?, parsed) {
            (notes, _) if notes.late_colour => Ok((Vec::new(), notes)),
            (notes, Ok((models, _))) => Ok((models.into_iter().map(|model| model.mesh).collect(), notes)),
            (_, Err(cause)) => Err(Error::invalid(format!("not a readable OBJ: {cause}"))),
        }
    })
}

/// tobj numbers the vertices of each group afresh. This takes each of the file's once, in the order of first use, and
/// changes `corners` from the file's numbers to those. Returns their positions, and their colours if they have any.
fn join_vertices(groups: &[tobj::Mesh], corners: &mut [u32], vertex_count: usize) -> (Vec<DVec3>, Vec<Colour>) {
    const UNUSED: u32 = u32::MAX;
    let is_in_bytes = groups.iter().flat_map(|group| &group.vertex_color).any(|&channel| channel > 2.0);
    let scale = if is_in_bytes { 1.0 / 255.0 } else { 1.0 };
    let mut numbers = vec![UNUSED; vertex_count];
    let mut positions = Vec::with_capacity(vertex_count.min(corners.len()));
    let mut tints = Vec::new();
    let mut corners = corners.iter_mut();
    for group in groups {
        for (&in_group, corner) in group.indices.iter().zip(&mut corners) {
            let number = &mut numbers[*corner as usize];
            if *number == UNUSED {
                *number = positions.len() as u32;
                positions.push(DVec3::from(group.positions.as_chunks().0[in_group as usize]));
                if let Some(rgb) = group.vertex_color.as_chunks().0.get(in_group as usize) {
                    tints.push(colour(rgb.map(|channel| channel * scale)));
                }
            }
            *corner = *number;
        }
    }
    (positions, tints)
}

/// By object: whether its faces are read.
fn shown_objects(notes: &Notes, unshown: Unshown, warnings: &mut Vec<String>) -> Vec<bool> {
    let nodes: Vec<_> =
        notes.objects.iter().map(|name| unshown::Node { name, parent: None, is_hidden: false }).collect();
    let is_unshown = unshown::among(&nodes);
    let mut objects: Vec<usize> =
        notes.owners.chunk_by(|a, b| a.object == b.object).map(|run| run[0].object as usize).collect();
    objects.sort_unstable();
    objects.dedup();
    unshown.sift(&mut objects, |&object| notes.objects.get(object).filter(|_| is_unshown[object]).cloned(), warnings);
    (0..nodes.len()).map(|object| objects.binary_search(&object).is_ok()).collect()
}

fn assemble(groups: Vec<tobj::Mesh>, notes: Notes, mut library: Library, unshown: Unshown) -> Result<Soup> {
    let is_shown = shown_objects(&notes, unshown, &mut library.warnings);
    let palette = library.colours;
    let mut corners = notes.corner_vertices;
    let (positions, tints) = join_vertices(&groups, &mut corners, notes.vertex_count);
    let mut soup = Soup { positions, warnings: library.warnings, short_faces: notes.short_faces, ..Soup::default() };
    soup.inputs = library.inputs;
    soup.host.objects = notes.objects;
    soup.host.materials = library.materials;
    soup.triangles.reserve(corners.len() / 3);
    soup.host.colours_are_painted = !tints.is_empty();
    let painted = !tints.is_empty() || palette.iter().any(|colour| colour[3] > 0);

    let mut owners = notes.owners.into_iter();
    let mut span = 0..0;
    let (mut uvs, mut colours) = (Vec::new(), Vec::new());
    for group in groups {
        let face_count = if group.face_arities.is_empty() { group.indices.len() / 3 } else { group.face_arities.len() };
        let uv = |&index: &u32| Vec2::from([0, 1].map(|axis| group.texcoords[index as usize * 2 + axis] as f32));
        let mut uv_indices = group.texcoord_indices.iter();
        for (face, Owner { material, object }) in (0..face_count).zip(&mut owners) {
            span = span.end..span.end + group.face_arities.get(face).map_or(3, |&arity| arity as usize);
            uvs.clear();
            uvs.extend(uv_indices.by_ref().take(span.len()).map(uv));
            if is_shown.get(object as usize) == Some(&false) {
                soup.host.numbering.end_polygon(span.len());
                continue;
            }
            colours.clear();
            if painted {
                let own = |&corner: &u32| tints.get(corner as usize).filter(|tint| tint[3] > 0);
                let fallback = palette.get(usize::from(material)).unwrap_or(&[0; 4]);
                colours.extend(corners[span.clone()].iter().map(|corner| *own(corner).unwrap_or(fallback)));
            }
            soup.add(Face {
                corners: &corners[span.clone()],
                uvs: &uvs,
                colours: &colours,
                normals: notes.corner_normals.get(span.clone()).unwrap_or_default(),
                material: (usize::from(material) < palette.len()).then_some(material.into()),
                second_uvs: &[],
                painted: &[],
                object: (object != u32::MAX).then_some(object),
            })?;
        }
    }
    Ok(soup)
}

/// The tidied text, as it comes from the other thread.
struct Pieces {
    receiver: Receiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
}

impl BufRead for Pieces {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.current.position() as usize == self.current.get_ref().len() {
            self.current = io::Cursor::new(self.receiver.recv().unwrap_or_default());
        }
        self.current.fill_buf()
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.current.consume(amount);
    }
}

impl Read for Pieces {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.current.read(into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fmt::Write;

    /// Each vertex of a grid has a colour and a UV that follow from its place. The cells are out of order.
    #[test]
    fn a_file_of_many_groups_keeps_each_vertex_once_with_its_colour_and_uv() {
        const SIDE: usize = 200;
        const CELLS: usize = (SIDE - 1) * (SIDE - 1);
        const WITHOUT_UVS: usize = CELLS / 2;
        let places = || (0..SIDE * SIDE).map(|vertex| (vertex % SIDE, vertex / SIDE));
        let mut text = String::new();
        places().for_each(|(x, y)| writeln!(text, "v {x} {y} 0 {x} {y} 0").unwrap());
        for order in 0..CELLS {
            if order == WITHOUT_UVS {
                places().for_each(|(x, y)| writeln!(text, "vt {x} {y}").unwrap());
            }
            let cell = order * 7919 % CELLS;
            let [a, b, c, d] = [0, 1, SIDE + 1, SIDE].map(|step| 1 + cell + cell / (SIDE - 1) + step);
            if order < WITHOUT_UVS {
                writeln!(text, "f {a} {b} {c}\nf {a} {c} {d}").unwrap();
            } else {
                writeln!(text, "f {a}/{a} {b}/{b} {c}/{c} {d}/{d}").unwrap();
            }
        }
        let progress = Progress::default();
        assert!(parse(text.as_bytes(), false, &progress).unwrap().0.len() > 4);

        let mut soup = read(text.as_bytes(), Path::new(""), Unshown::LeftOut, &progress).unwrap();
        assert_eq!((soup.positions.len(), soup.triangles.len()), (SIDE * SIDE, 2 * CELLS));
        assert_eq!(soup.measure().unwrap().1, CELLS as f64);
        for (corner, &vertex) in soup.triangles.as_flattened().iter().enumerate() {
            let place = soup.positions[vertex as usize];
            let uv = soup.uvs.as_flattened()[corner];
            assert!(if corner < 6 * WITHOUT_UVS { uv.is_nan() } else { uv == place.truncate().as_vec2() }, "{corner}");
            assert_eq!(soup.colours.as_flattened()[corner], [place.x as u8, place.y as u8, 0, 255]);
        }
    }
}
