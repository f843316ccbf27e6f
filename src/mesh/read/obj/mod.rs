//! Wavefront OBJ. A tidying layer rewrites the text into the one dialect that tobj reads exactly, and tobj parses it
//! as it arrives, on a second thread.

mod materials;
mod tidy;

use super::{colour, impostor};
use crate::base::text;
use crate::mesh::{Colour, Face, Soup};
use crate::{Error, Progress, Result};
use glam::{DVec3, Vec2};
use materials::Library;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use tidy::{Notes, Owner, Tidy};

pub(super) fn read(bytes: &[u8], folder: &Path, progress: &Progress) -> Result<Soup> {
    let text = text::decode(bytes);
    if impostor::is_binary(&text) {
        return Err(Error::invalid(
            "this is a binary file, such as a compiler's .obj, not a Wavefront OBJ; open a mesh from a 3D program",
        ));
    }
    // tobj wants a colour on every vertex or on none, so a first colour met half-way means starting again.
    let (mut mesh, mut notes) = parse(&text, false, progress)?;
    if notes.late_colour {
        (mesh, notes) = parse(&text, true, progress)?;
    }
    let library = materials::read(folder, &notes.libraries, &notes.materials);
    assemble(&mesh, notes, library)
}

fn parse(text: &[u8], coloured: bool, progress: &Progress) -> Result<(tobj::Mesh, Notes)> {
    let (sender, receiver) = sync_channel(8);
    std::thread::scope(|scope| {
        let parser = scope.spawn(move || {
            let mut pieces = Pieces { receiver, current: io::Cursor::default() };
            tobj::load_obj_buf(&mut pieces, &tobj::LoadOptions::default(), |_| Err(tobj::LoadError::OpenFileFailed))
        });
        let notes = Tidy::new(sender, coloured).run(text, progress);
        let parsed = parser.join().unwrap_or(Err(tobj::LoadError::GenericFailure));
        match (notes?, parsed) {
            (notes, _) if notes.late_colour => Ok((tobj::Mesh::default(), notes)),
            (notes, Ok((mut models, _))) => Ok((models.pop().map(|model| model.mesh).unwrap_or_default(), notes)),
            (_, Err(cause)) => Err(Error::invalid(format!("not a readable OBJ: {cause}"))),
        }
    })
}

fn assemble(mesh: &tobj::Mesh, notes: Notes, library: Library) -> Result<Soup> {
    let palette = library.colours;
    let positions = mesh.positions.as_chunks().0.iter().copied().map(DVec3::from).collect();
    let mut soup = Soup { positions, warnings: notes.warnings, short_faces: notes.short_faces, ..Soup::default() };
    soup.warnings.extend(library.warnings);
    soup.inputs = library.inputs;
    soup.host.objects = notes.objects;
    soup.host.materials = library.materials;
    soup.triangles.reserve(mesh.indices.len() / 3);
    let scale = if mesh.vertex_color.iter().any(|&channel| channel > 2.0) { 1.0 / 255.0 } else { 1.0 };
    let tints: Vec<Colour> = mesh.vertex_color.as_chunks().0.iter().map(|rgb| colour(rgb.map(|c| c * scale))).collect();
    soup.host.colours_are_painted = !tints.is_empty();
    let painted = !tints.is_empty() || palette.iter().any(|colour| colour[3] > 0);
    let uv = |&index: &u32| Vec2::from([0, 1].map(|axis| mesh.texcoords[index as usize * 2 + axis] as f32));

    let (mut start, mut uvs, mut colours) = (0, Vec::new(), Vec::new());
    for (face, &Owner { material, object }) in notes.owners.iter().enumerate() {
        let span = start..start + mesh.face_arities.get(face).map_or(3, |&arity| arity as usize);
        start = span.end;
        uvs.clear();
        uvs.extend(mesh.texcoord_indices.get(span.clone()).unwrap_or_default().iter().map(uv));
        colours.clear();
        if painted {
            let own = |&corner: &u32| tints.get(corner as usize).filter(|tint| tint[3] > 0);
            let fallback = palette.get(usize::from(material)).unwrap_or(&[0; 4]);
            colours.extend(mesh.indices[span.clone()].iter().map(|corner| *own(corner).unwrap_or(fallback)));
        }
        soup.add(Face {
            corners: &mesh.indices[span.clone()],
            uvs: &uvs,
            colours: &colours,
            normals: notes.corner_normals.get(span).unwrap_or_default(),
            material: (usize::from(material) < palette.len()).then_some(material.into()),
            second_uvs: &[],
            painted: &[],
            object: (object != u32::MAX).then_some(object),
        })?;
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
