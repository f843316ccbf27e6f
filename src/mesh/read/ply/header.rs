//! The header of a PLY file.

use crate::base::text::{Lines, excerpt, words};
use crate::mesh::read::CUT_OFF;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

impl Scalar {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "char" | "int8" => Self::Signed(1),
            "short" | "int16" => Self::Signed(2),
            "int" | "int32" => Self::Signed(4),
            "int64" => Self::Signed(8),
            "uchar" | "uint8" => Self::Unsigned(1),
            "ushort" | "uint16" => Self::Unsigned(2),
            "uint" | "uint32" => Self::Unsigned(4),
            "uint64" => Self::Unsigned(8),
            "float" | "float32" => Self::Float(4),
            "double" | "float64" => Self::Float(8),
            _ => return None,
        })
    }

    /// The value of a colour's channel at its brightest.
    pub fn full(self) -> f64 {
        match self {
            Self::Float(_) => 1.0,
            Self::Unsigned(2) => 65_535.0,
            _ => 255.0,
        }
    }

    pub fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        size
    }
}

pub(super) struct Property {
    pub name: String,
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
    pub value: Scalar,
}

pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

impl Element {
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|property| names.contains(&property.name.as_str()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    LittleEndian,
    BigEndian,
}

pub(super) struct Header {
    pub format: Format,
    pub elements: Vec<Element>,
    /// The names in its `TextureFile` comments.
    pub textures: Vec<Vec<u8>>,
}

const MOST_TEXTURES: usize = 1024;

/// Reads up to and including `end_header`.
pub(super) fn read(lines: &mut Lines) -> Result<Header> {
    let mut textures = Vec::new();
    let (mut format, mut elements, mut has_begun) = (None, Vec::<Element>::new(), false);
    for (number, line) in lines {
        let owned: Vec<String> = words(line).take(6).map(|word| String::from_utf8_lossy(word).to_lowercase()).collect();
        let wrong = |what: &str| Error::at_line(number, format!("{what}: `{}`", excerpt(line)));
        let scalar = |name: &str| Scalar::named(name).ok_or_else(|| wrong("unknown type in the header"));
        let mut add = |name: &str, length: Option<Scalar>, value: Scalar| {
            let element = elements.last_mut().ok_or_else(|| wrong("a property comes before any element"))?;
            element.properties.push(Property { name: name.into(), length, value });
            Ok(())
        };
        match owned.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] => {}
            ["ply", ..] => has_begun = true,
            _ if !has_begun => return Err(wrong("not a PLY file, which starts with `ply`")),
            ["format", "ascii", ..] => format = Some(Format::Text),
            ["format", "binary_little_endian", ..] => format = Some(Format::LittleEndian),
            ["format", "binary_big_endian", ..] => format = Some(Format::BigEndian),
            ["element", name, count, ..] => {
                elements.push(Element {
                    name: name.into(),
                    count: count.parse().map_err(|_| wrong("the count is not a whole number"))?,
                    properties: Vec::new(),
                });
            }
            ["property", "list", length, value, name, ..] => add(name, Some(scalar(length)?), scalar(value)?)?,
            ["property", value, name, ..] => add(name, None, scalar(value)?)?,
            ["comment", "texturefile", _, ..] if textures.len() < MOST_TEXTURES => {
                let name = line.trim_ascii()["comment".len()..].trim_ascii()["texturefile".len()..].trim_ascii();
                textures.push(name.to_vec());
            }
            ["end_header", ..] => {
                return Ok(Header {
                    format: format.ok_or_else(|| wrong("the header names no format that is known"))?,
                    elements,
                    textures,
                });
            }
            [word, ..] if word.starts_with("element") || word.starts_with("property") => {
                return Err(wrong("this line of the header is incomplete, or not parted by plain spaces"));
            }
            _ => {}
        }
    }
    Err(Error::invalid(format!("the header has no `end_header`; {CUT_OFF}")))
}

/// Where a binary body starts, given where the header's last line seems to end. In a header whose lines end in a bare
/// carriage return, a line feed after the last is the body's first byte.
pub(super) fn length(file: &[u8], seeming: usize) -> usize {
    let header = &file[..seeming];
    let last_word = header.trim_ascii_end().len();
    if header[..last_word].contains(&b'\n') {
        return seeming;
    }
    memchr::memchr(b'\r', &header[last_word..]).map_or(seeming, |offset| last_word + offset + 1)
}

/// Whether it is a Gaussian splat scene, plain or compressed.
pub(super) fn is_of_splats(elements: &[Element]) -> bool {
    let has_faces = elements.iter().any(|element| ["face", "tristrips"].contains(&&*element.name) && element.count > 0);
    let marks = ["f_dc_0", "rot_0", "scale_0", "packed_position", "packed_rotation"];
    !has_faces && elements.iter().any(|element| element.find(&marks).is_some())
}
