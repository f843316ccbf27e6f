//! PLY, as text or binary of either byte order.

mod header;

use super::encoding::{narrowed, spelt, unpadded};
use super::number::word;
use super::{CUT_OFF, colour, with_alpha};
use crate::base::files::SideFiles;
use crate::base::text::{Lines, counted, excerpt, grouped};
use crate::mesh::host::{Image, Map, Material, PackedNormal, Slot, pack_normal};
use crate::mesh::{Colour, Face, Soup};
use crate::{Error, Progress, Result};
use glam::{DVec3, Vec2};
use header::{Element, Format, Header, Scalar};
use std::path::Path;

/// A scan's texture holds its highlights already.
const SCAN_ROUGHNESS: f32 = 0.8;

/// The values after the header, one at a time.
struct Body<'a> {
    format: Format,
    lines: Lines<'a>,
    /// In a text: the number of the current line, and what is left of it.
    line: (usize, &'a [u8]),
    /// Whether each row is on a line of its own, so that values which the header leaves out can be passed over.
    has_line_a_row: bool,
}

impl Body<'_> {
    fn fault(&self, cause: String) -> Error {
        if self.format == Format::Text { Error::at_line(self.line.0, cause) } else { Error::invalid(cause) }
    }

    #[inline]
    fn next(&mut self, scalar: Scalar) -> Result<f64> {
        let ended = |body: &Self| body.fault(format!("it ends before all that its header promises; {CUT_OFF}"));
        if self.format == Format::Text {
            while self.line.1.trim_ascii_start().is_empty() {
                self.line = self.lines.next().ok_or_else(|| ended(self))?;
            }
            let rest = self.line.1.trim_ascii_start();
            let (text, rest) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
            self.line.1 = rest;
            return word(text).ok_or_else(|| self.fault(format!("`{}` is not a number", excerpt(text))));
        }
        let (bytes, rest) = self.lines.rest.split_at_checked(scalar.size()).ok_or_else(|| ended(self))?;
        self.lines.rest = rest;
        let gather = |bits: u64, byte: &u8| (bits << 8) | u64::from(*byte);
        let bits = if self.format == Format::BigEndian {
            bytes.iter().fold(0, gather)
        } else {
            bytes.iter().rev().fold(0, gather)
        };
        Ok(match scalar {
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Signed(size) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }

    /// Calls `visit` with each row of an element, as the values of each property.
    fn rows(
        &mut self,
        element: &Element,
        progress: &Progress,
        mut visit: impl FnMut(&[Vec<f64>]) -> std::result::Result<(), String>,
    ) -> Result<()> {
        let mut row = vec![Vec::new(); element.properties.len()];
        for index in (0..element.count).take_while(|_| !element.properties.is_empty()) {
            let mut first_line = None;
            for (values, property) in row.iter_mut().zip(&element.properties) {
                values.clear();
                for _ in 0..property.length.map_or(Ok(1.0), |length| self.next(length))? as u64 {
                    values.push(self.next(property.value)?);
                    if self.has_line_a_row && *first_line.get_or_insert(self.line.0) != self.line.0 {
                        let cause = "this row has fewer values than the header says; export the mesh again";
                        return Err(Error::at_line(first_line.unwrap_or_default(), cause));
                    }
                }
            }
            if self.has_line_a_row {
                self.line.1 = &[];
            }
            visit(&row)
                .map_err(|cause| self.fault(format!("{} {index}: {cause}", excerpt(element.name.as_bytes()))))?;
            if index.is_multiple_of(1 << 16) {
                progress.report(index as f32 / element.count as f32)?;
            }
        }
        Ok(())
    }
}

/// Reads the colour of a row, if its element has one.
fn colour_of(element: &Element) -> Option<impl Fn(&[Vec<f64>]) -> Colour + use<>> {
    let channels = [
        element.find(&["red", "diffuse_red", "r"])?,
        element.find(&["green", "diffuse_green", "g"])?,
        element.find(&["blue", "diffuse_blue", "b"])?,
    ];
    let full = element.properties[channels[0]].value.full();
    Some(move |row: &[Vec<f64>]| colour(channels.map(|channel| single(row, channel) / full)))
}

/// The same for its alpha, from 0 to 1.
fn alpha_of(element: &Element) -> Option<impl Fn(&[Vec<f64>]) -> f64 + use<>> {
    let channel = element.find(&["alpha", "diffuse_alpha", "a"])?;
    let full = element.properties[channel].value.full();
    Some(move |row: &[Vec<f64>]| single(row, channel) / full)
}

/// One for each texture that the header names. A scan's vertex colours repeat its texture, so they do not tint it.
fn add_materials(textures: &[Vec<u8>], folder: &Path, soup: &mut Soup) {
    let named = SideFiles::default();
    for name in textures {
        let name = spelt(name, &mut soup.warnings);
        let found = Image::find(folder, &name, &named, &mut soup.inputs, &mut soup.warnings);
        let map = found.map_err(|warning| soup.warnings.push(warning)).ok().map(|image| Map::plain(image.into()));
        let mut material = Material {
            name: name.into(),
            roughness: SCAN_ROUGHNESS,
            takes_corner_colours: map.is_none(),
            ..Material::default()
        };
        material.maps[Slot::Colour as usize] = map;
        soup.host.materials.push(material);
    }
}

fn single(row: &[Vec<f64>], property: usize) -> f64 {
    row[property].first().copied().unwrap_or(f64::NAN)
}

#[derive(Default)]
struct Vertices {
    uvs: Vec<Vec2>,
    colours: Vec<Colour>,
    /// Those with their alpha, if they have any.
    painted: Vec<Colour>,
    normals: Vec<PackedNormal>,
}

pub(super) fn read(bytes: &[u8], folder: &Path, progress: &Progress) -> Result<Soup> {
    // Only UTF-16 is decoded: a binary body may well end in zeros.
    let decoded = narrowed(bytes);
    let source =
        if matches!(decoded, std::borrow::Cow::Owned(_)) && decoded.starts_with(b"ply") { &decoded } else { bytes };
    let mut lines = Lines::new(source);
    let Header { format, elements, textures } = header::read(&mut lines)?;
    if header::is_of_splats(&elements) {
        return Err(Error::invalid(super::sniff::SPLATS));
    }
    lines.rest = match format {
        Format::Text => unpadded(lines.rest),
        _ => &source[header::length(source, source.len() - lines.rest.len())..],
    };
    let least = |element: &Element| {
        element
            .properties
            .iter()
            .map(|p| if format == Format::Text { 1 } else { p.length.unwrap_or(p.value).size() as u64 })
            .sum::<u64>()
    };
    if let Some(element) =
        elements.iter().find(|element| element.count.saturating_mul(least(element)) > lines.rest.len() as u64)
    {
        let name = excerpt(element.name.as_bytes());
        return Err(Error::invalid(format!(
            "the header promises {} of `{name}`, which is more than the file holds; {CUT_OFF}",
            grouped(element.count as usize)
        )));
    }
    elements
        .iter()
        .try_for_each(|element| Soup::check_count(element.count / if element.name == "face" { 1 } else { 3 }))?;

    let rows: u64 = elements.iter().filter(|element| !element.properties.is_empty()).map(|element| element.count).sum();
    let is_row = |line: &[u8]| {
        line.trim_ascii().first().is_some_and(|first| !first.is_ascii_alphabetic() && *first != b'#')
            || line.trim_ascii().to_ascii_lowercase().starts_with(b"nan")
    };
    let filled_lines =
        if format == Format::Text { lines.clone().filter(|(_, line)| is_row(line)).count() as u64 } else { 0 };
    let has_line_a_row = format == Format::Text && filled_lines == rows;
    let mut body = Body { format, lines, line: (0, &[]), has_line_a_row };
    let mut soup = Soup::default();
    soup.host.colours_are_painted = true;
    add_materials(&textures, folder, &mut soup);
    let mut vertices = Vertices::default();
    // Faces may come before the vertices that they use, so they are read last, from where they were passed.
    let mut later = Vec::new();
    for (index, element) in elements.iter().enumerate() {
        if element.name == "vertex" {
            read_vertices(&mut body, element, &mut soup, &mut vertices, progress)?;
        } else if element.name == "face" || element.name == "tristrips" {
            later.push((element, Body { lines: body.lines.clone(), ..body }));
            if index + 1 < elements.len() {
                body.rows(element, progress, |_| Ok(()))?;
            }
        } else if index + 1 < elements.len() {
            body.rows(element, progress, |_| Ok(()))?;
        }
    }
    for (element, mut body) in later {
        read_faces(&mut body, element, &mut soup, &vertices, progress)?;
        let is_last = elements.last().is_some_and(|last| std::ptr::eq(last, element));
        let left = if is_last && filled_lines > rows { body.lines.filter(|(_, line)| is_row(line)).count() } else { 0 };
        if left > 0 {
            let cause = format!(
                "it has {} more than its header says, so part of it is missing or misread; export it again",
                counted(left, "row")
            );
            if soup.triangles.is_empty() {
                return Err(Error::invalid(cause));
            }
            soup.warnings.push(cause);
        }
    }
    Ok(soup)
}

fn read_vertices(
    body: &mut Body,
    element: &Element,
    soup: &mut Soup,
    vertices: &mut Vertices,
    progress: &Progress,
) -> Result<()> {
    let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(|name| element.find(&[name])) else {
        return Err(Error::invalid("its vertices have no x, y and z"));
    };
    let (uv, tint) = (
        element.find(&["s", "u", "texture_u", "texture_s"]).zip(element.find(&["t", "v", "texture_v", "texture_t"])),
        colour_of(element),
    );
    let alpha = alpha_of(element);
    let normal = ["nx", "ny", "nz"].map(|name| element.find(&[name]));
    body.rows(element, progress, |row| {
        if let [Some(x), Some(y), Some(z)] = normal {
            vertices.normals.push(pack_normal(DVec3::from([x, y, z].map(|axis| single(row, axis))).as_vec3()));
        }
        soup.positions.push(DVec3::from([x, y, z].map(|axis| single(row, axis))));
        vertices.uvs.extend(uv.map(|(u, v)| Vec2::new(single(row, u) as f32, single(row, v) as f32)));
        vertices.colours.extend(tint.iter().map(|tint| tint(row)));
        vertices
            .painted
            .extend(tint.as_ref().zip(alpha.as_ref()).map(|(tint, alpha)| with_alpha(tint(row), alpha(row))));
        Ok(())
    })
}

fn read_faces(
    body: &mut Body,
    element: &Element,
    soup: &mut Soup,
    vertices: &Vertices,
    progress: &Progress,
) -> Result<()> {
    let lists = element
        .find(&["vertex_indices", "vertex_index"])
        .or_else(|| element.properties.iter().position(|property| property.length.is_some()));
    let Some(list) = lists else { return Ok(()) };
    let (own_uvs, tint, is_strip) = (element.find(&["texcoord"]), colour_of(element), element.name == "tristrips");
    let (texture, has_textures) = (element.find(&["texnumber"]), !soup.host.materials.is_empty());
    let mut painted = Vec::new();
    let (mut corners, mut uvs, mut colours, mut normals) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    body.rows(element, progress, |row| {
        let mut add = |indices: &[f64]| {
            let count = soup.positions.len();
            if let Some(index) =
                indices.iter().find(|&&index| !(index >= 0.0 && index < count as f64 && index.fract() == 0.0))
            {
                return Err(format!(
                    "vertex index {index} is out of range, with {} to choose from; export the mesh again",
                    grouped(count)
                ));
            }
            corners.clear();
            corners.extend(indices.iter().map(|&index| index as u32));
            uvs.clear();
            match own_uvs.map(|list| row[list].as_chunks().0).filter(|pairs| pairs.len() == corners.len()) {
                Some(pairs) => uvs.extend(pairs.iter().map(|&[u, v]| Vec2::new(u as f32, v as f32))),
                None => uvs.extend(
                    corners.iter().filter(|_| vertices.uvs.len() == count).map(|&corner| vertices.uvs[corner as usize]),
                ),
            }
            colours.clear();
            let own = |&corner: &u32| {
                tint.as_ref()
                    .map(|tint| tint(row))
                    .or_else(|| (vertices.colours.len() == count).then(|| vertices.colours[corner as usize]))
            };
            colours.extend(corners.iter().filter_map(own));
            normals.clear();
            if vertices.normals.len() == count {
                normals.extend(corners.iter().map(|&corner| vertices.normals[corner as usize]));
            }
            painted.clear();
            if tint.is_none() && vertices.painted.len() == count {
                painted.extend(corners.iter().map(|&corner| vertices.painted[corner as usize]));
            }
            let material =
                (has_textures && !uvs.is_empty()).then(|| texture.map_or(0, |texture| single(row, texture) as u32));
            let face = Face {
                corners: &corners,
                uvs: &uvs,
                colours: &colours,
                painted: &painted,
                normals: &normals,
                material,
                ..Face::default()
            };
            soup.add(face).map_err(|cause| cause.to_string())
        };
        if !is_strip {
            return add(&row[list]);
        }
        let mut triangles = row[list].split(|&index| index == -1.0).flat_map(|strip| strip.windows(3).enumerate());
        triangles.try_for_each(|(order, three)| add(&[three[order % 2], three[1 - order % 2], three[2]]))
    })
}
