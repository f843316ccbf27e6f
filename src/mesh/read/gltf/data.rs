//! The arrays of a glTF file: from its own buffer, a data URI or a file beside it. Every bound is checked.

use super::field::Field;
use super::{extensions, meshopt};
use crate::base::files::{self, Inputs};
use crate::mesh::Soup;
use crate::mesh::read::{CUT_OFF, LARGEST_FILE};
use crate::mesh::rig::Rig;
use crate::{Error, Result};
use base64::Engine;
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

/// An accessor with no buffer view is all zeros. It may have this many items for each that it lists as sparse.
const MOST_ZEROS_A_VALUE: u64 = 1000;

pub(super) struct Data<'a> {
    pub file: &'a Field<'a>,
    blob: Option<&'a [u8]>,
    pub folder: &'a Path,
    /// The buffers' files.
    named: files::SideFiles,
    /// Each is loaded when it is first needed.
    buffers: HashMap<usize, Cow<'a, [u8]>>,
    /// The views that were compressed.
    unpacked: HashMap<usize, Vec<u8>>,
    unpacked_bytes: u64,
    /// The numbers that skins, morph targets and clips have taken so far.
    spent: u64,
    /// Of the primitives that have been read.
    vertices: u64,
    pub inputs: Inputs,
}

#[derive(Clone, Copy)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

/// How an array's numbers are stored.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub count: u64,
    component: Component,
    /// Numbers an item.
    pub width: usize,
    is_normalized: bool,
}

/// The bytes of a data URI.
pub(super) fn embedded(uri: &str) -> Option<Vec<u8>> {
    base64::engine::general_purpose::STANDARD_NO_PAD.decode(uri.split_once(";base64,")?.1.trim_end_matches('=')).ok()
}

/// The name of the file that a URI means. Some exporters leave it unescaped.
pub(super) fn file_name<'a>(folder: &Path, uri: &'a str) -> Cow<'a, str> {
    let uri = uri.strip_prefix("file://").unwrap_or(uri);
    let unescaped = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let is_as_written = folder.join(uri).is_file()
        || (unescaped != uri && !files::find(folder, &unescaped).is_file() && files::find(folder, uri).is_file());
    if is_as_written { uri.into() } else { unescaped }
}

/// Those of a list of buffers or images.
pub(super) fn file_names<'a>(folder: &'a Path, list: &'a serde_json::Value) -> impl Iterator<Item = Cow<'a, str>> {
    let uris = list.as_array().into_iter().flatten().filter_map(|item| item["uri"].as_str());
    uris.filter(|uri| !uri.starts_with("data:")).map(move |uri| file_name(folder, uri))
}

fn offset(of: &Field) -> Result<u64> {
    Ok(of.optional("byteOffset", Field::whole)?.unwrap_or(0))
}

impl Component {
    fn read(holder: &Field) -> Result<Self> {
        let field = holder.get("componentType")?;
        Ok(match field.whole()? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            // Signed 32-bit indices are not glTF, but are written.
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(field.fault(format!("{other} is not a type of number that glTF has"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

impl Layout {
    pub fn of(accessor: &Field) -> Result<Self> {
        let names = ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"];
        Ok(Self {
            count: accessor.get("count")?.whole()?,
            component: Component::read(accessor)?,
            width: accessor.get("type")?.one_of(&names, &[1, 2, 3, 4, 4, 9, 16])?,
            is_normalized: accessor.value()["normalized"] == true,
        })
    }

    /// What a stored number stands for.
    pub fn meaning(self, stored: f64) -> f64 {
        let full = match self.component {
            Component::I8 => 127.0,
            Component::U8 => 255.0,
            Component::I16 => 32_767.0,
            Component::U16 => 65_535.0,
            Component::U32 | Component::F32 => return stored,
        };
        if self.is_normalized { (stored / full).max(-1.0) } else { stored }
    }

    fn number(self, bytes: &[u8]) -> f64 {
        let bits = bytes[..self.component.size()].iter().rev().fold(0, |bits, &byte| (bits << 8) | u32::from(byte));
        self.meaning(match self.component {
            Component::I8 => f64::from(bits as i8),
            Component::I16 => f64::from(bits as i16),
            Component::F32 => f64::from(f32::from_bits(bits)),
            _ => f64::from(bits),
        })
    }
}

impl<'a> Data<'a> {
    pub fn new(file: &'a Field<'a>, blob: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let (buffers, unpacked) = Default::default();
        let mut named = files::SideFiles::default();
        for name in file_names(folder, &file.value()["buffers"]) {
            named.expect(folder, &name);
        }
        Self {
            file,
            blob,
            folder,
            named,
            buffers,
            unpacked,
            unpacked_bytes: 0,
            spent: 0,
            vertices: 0,
            inputs: Inputs::default(),
        }
    }

    /// The item of the file's list under `key` that `reference` gives the index of.
    pub fn follow(&self, reference: &Field, key: &str) -> Result<Field<'a>> {
        Ok(self.file.item(key, reference.index(self.file.count(key))?))
    }

    /// Counts numbers toward the limit on a rig, before they are read.
    pub fn spend(&mut self, numbers: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(numbers);
        self.check_spending()
    }

    /// Many primitives may each have a copy of one large array.
    pub fn count_vertices(&mut self, count: usize) -> Result<()> {
        self.vertices += count as u64;
        Soup::check_count(self.vertices / 3)
    }

    pub fn check_spending(&self) -> Result<()> {
        Rig::check_size(self.spent)
    }

    /// The first `N` numbers of each item of an accessor.
    pub fn read<const N: usize>(&mut self, reference: &Field) -> Result<Vec<[f64; N]>> {
        let accessor = self.follow(reference, "accessors")?;
        let layout = Layout::of(&accessor)?;
        Soup::check_count(layout.count / 3)?;
        let stored = self.stored(&accessor, layout)?;
        let changes = self.sparse::<N>(&accessor, layout)?;
        let mut items = match stored {
            Some(items) => items,
            None if layout.count <= MOST_ZEROS_A_VALUE * changes.len() as u64 => vec![[0.0; N]; layout.count as usize],
            None => return Err(accessor.fault("it has no `bufferView`, and so no data; export the file again")),
        };
        for (place, value) in changes {
            items[place] = value;
        }
        Ok(items)
    }

    /// The items that are not zero, each with its place. A morph target is often sparse, or has no data at all.
    pub fn read_offsets(&mut self, reference: &Field) -> Result<Vec<(usize, [f64; 3])>> {
        let accessor = self.follow(reference, "accessors")?;
        let layout = Layout::of(&accessor)?;
        if accessor.find("bufferView").is_none() {
            self.spend(accessor.value()["sparse"]["count"].as_f64().unwrap_or(0.0) as u64)?;
            return self.sparse(&accessor, layout);
        }
        self.spend(layout.count)?;
        Ok(self.read(reference)?.into_iter().enumerate().filter(|(_, offset)| *offset != [0.0; 3]).collect())
    }

    /// All the numbers of an accessor of keys.
    pub fn read_flat(&mut self, reference: &Field) -> Result<Vec<f64>> {
        let layout = Layout::of(&self.follow(reference, "accessors")?)?;
        self.spend(layout.count.saturating_mul(layout.width as u64))?;
        Ok(match layout.width {
            1 => self.read::<1>(reference)?.into_flattened(),
            3 => self.read::<3>(reference)?.into_flattened(),
            _ => self.read::<4>(reference)?.into_flattened(),
        })
    }

    fn stored<const N: usize>(&mut self, accessor: &Field, layout: Layout) -> Result<Option<Vec<[f64; N]>>> {
        if layout.width < N {
            return Err(accessor.fault(format!("it needs {N} numbers an item, and has {}", layout.width)));
        }
        accessor.find("bufferView").map(|_| self.items(accessor, layout)).transpose()
    }

    fn sparse<const N: usize>(&mut self, accessor: &Field, layout: Layout) -> Result<Vec<(usize, [f64; N])>> {
        let Some(sparse) = accessor.find("sparse").filter(|_| layout.width >= N) else { return Ok(Vec::new()) };
        let count = sparse.get("count")?.whole()?;
        Soup::check_count(count / 3)?;
        let indices = sparse.get("indices")?;
        let component = Component::read(&indices)?;
        let places = self.items::<1>(&indices, Layout { count, component, width: 1, is_normalized: false })?;
        if places.iter().any(|&[place]| !(0.0..layout.count as f64).contains(&place)) {
            return Err(indices.fault("one of them is out of range; export the file again"));
        }
        let values = self.items(&sparse.get("values")?, Layout { count, ..layout })?;
        Ok(places.into_iter().map(|[place]| place as usize).zip(values).collect())
    }

    /// `holder` has a `bufferView`, and may have a `byteOffset`.
    fn items<const N: usize>(&mut self, holder: &Field, layout: Layout) -> Result<Vec<[f64; N]>> {
        let index = holder.get("bufferView")?.index(self.file.count("bufferViews"))?;
        let view = self.file.item("bufferViews", index);
        let size = layout.component.size();
        let item_size = size * layout.width;
        let stride = view.optional("byteStride", Field::whole)?.unwrap_or(0).max(item_size as u64);
        let start = offset(holder)?;
        let end =
            u128::from(start) + u128::from(layout.count.saturating_sub(1)) * u128::from(stride) + item_size as u128;
        // A view's own length is not held against it, since exporters get that wrong.
        let bytes = self.bytes_from(index)?;
        if layout.count > 0 && end > bytes.len() as u128 {
            return Err(holder.fault(format!("it promises more than its buffer holds; {CUT_OFF}")));
        }
        let item = |index: u64| {
            let bytes = &bytes[(start + index * stride) as usize..];
            std::array::from_fn(|part| layout.number(&bytes[part * size..]))
        };
        Ok((0..layout.count).map(item).collect())
    }

    /// The bytes of a buffer view.
    pub fn view(&mut self, index: usize) -> Result<&[u8]> {
        let view = self.file.item("bufferViews", index);
        let length = view.get("byteLength")?.whole()?;
        let bytes = self.bytes_from(index)?.get(..length as usize);
        bytes.ok_or_else(|| view.fault(format!("it promises more than its buffer holds; {CUT_OFF}")))
    }

    /// From the start of a view to the end of its buffer.
    fn bytes_from(&mut self, index: usize) -> Result<&[u8]> {
        let view = self.file.item("bufferViews", index);
        if !self.unpacked.contains_key(&index) {
            let Some(packing) = self.packing(&view) else { return self.tail(&view) };
            let size = meshopt::size(&packing)?;
            self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
            meshopt::check_size(self.unpacked_bytes)?;
            let bytes = meshopt::unpack(&packing, self.tail(&packing)?)?;
            self.unpacked.insert(index, bytes);
        }
        Ok(&self.unpacked[&index])
    }

    /// The view's meshopt extension, unless the file also has its data plain.
    fn packing(&mut self, view: &Field<'a>) -> Option<Field<'a>> {
        let all = view.find("extensions")?;
        let name = meshopt::MESHOPT.into_iter().find(|name| all.find(name).is_some())?;
        let buffer = view.get("buffer").and_then(|index| self.follow(&index, "buffers"));
        let is_stand_in =
            buffer.is_ok_and(|it| it.value()["extensions"][name]["fallback"] == true && it.find("uri").is_none());
        let is_packed = is_stand_in || extensions::is_required(self.file, name) || self.tail(view).is_err();
        all.find(name).filter(|_| is_packed)
    }

    /// `holder` has a `buffer`, and may have a `byteOffset`.
    fn tail(&mut self, holder: &Field) -> Result<&[u8]> {
        let index = holder.get("buffer")?.index(self.file.count("buffers"))?;
        if !self.buffers.contains_key(&index) {
            let loaded = self.load(&self.file.item("buffers", index))?;
            self.buffers.insert(index, loaded);
        }
        Ok(self.buffers[&index].get(offset(holder)? as usize..).unwrap_or_default())
    }

    fn load(&mut self, buffer: &Field) -> Result<Cow<'a, [u8]>> {
        let Some(field) = buffer.find("uri").filter(|uri| uri.value() != "") else {
            return Ok(self
                .blob
                .ok_or_else(|| Error::invalid(format!("its binary chunk is missing; {CUT_OFF}")))?
                .into());
        };
        let uri = field.text()?;
        if uri.starts_with("data:") {
            return Ok(embedded(uri)
                .ok_or_else(|| field.fault("its data is not valid base64; export the file again"))?
                .into());
        }
        let (path, _) = self.named.find(self.folder, &file_name(self.folder, uri));
        let read = self.inputs.read(&path, LARGEST_FILE);
        let advice = "keep the .bin file beside the .gltf, or export one .glb";
        Ok(read.map_err(|cause| field.fault(format!("{cause}; {advice}")))?.into())
    }
}
