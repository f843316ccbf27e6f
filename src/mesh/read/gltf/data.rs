//! The arrays of a glTF file: from its own buffer, a data URI or a file beside it.

use crate::base::files::Inputs;
use crate::mesh::Soup;
use crate::mesh::read::{CUT_OFF, LARGEST_FILE};
use crate::{Error, Result};
use base64::Engine;
use gltf::json::Root;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::validation::Checked::Valid;
use std::borrow::Cow;
use std::path::Path;

pub(super) struct Data<'a> {
    root: &'a Root,
    blob: Option<&'a [u8]>,
    pub folder: &'a Path,
    /// Each is loaded when it is first needed.
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    pub inputs: Inputs,
}

/// Where an array lies, and how its numbers are stored.
#[derive(Clone, Copy)]
struct Layout {
    view: usize,
    offset: u64,
    count: u64,
    component: ComponentType,
    width: usize,
    is_normalized: bool,
}

fn missing(what: &str, index: usize) -> Error {
    Error::invalid(format!("{what} {index} is missing or not valid; export the file again"))
}

/// The bytes of a data URI.
pub(super) fn embedded(uri: &str) -> Option<Vec<u8>> {
    base64::engine::general_purpose::STANDARD_NO_PAD.decode(uri.split_once(";base64,")?.1.trim_end_matches('=')).ok()
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, blob: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self { root, blob, folder, buffers: vec![None; root.buffers.len()], inputs: Inputs::default() }
    }

    /// The first `N` numbers of each item of an accessor.
    pub fn read<const N: usize>(&mut self, index: usize) -> Result<Vec<[f64; N]>> {
        let accessor = self.root.accessors.get(index).ok_or_else(|| missing("accessor", index))?;
        let (&Valid(GenericComponentType(component)), Valid(kind)) = (&accessor.component_type, &accessor.type_) else {
            return Err(missing("accessor", index));
        };
        Soup::check_count(accessor.count.0 / 3)?;
        let (offset, count) = (accessor.byte_offset.map_or(0, |offset| offset.0), accessor.count.0);
        let layout = Layout {
            view: 0,
            offset,
            count,
            component,
            width: kind.multiplicity(),
            is_normalized: accessor.normalized,
        };
        let mut items = match accessor.buffer_view {
            Some(view) => self.items(Layout { view: view.value(), ..layout })?,
            // With no view it is all zeros, which only a sparse accessor has reason to be.
            None if accessor.sparse.as_ref().is_some_and(|sparse| count <= 1000 * (sparse.count.0.min(count) + 1)) => {
                vec![[0.0; N]; count as usize]
            }
            None => {
                return Err(Error::invalid(format!(
                    "accessor {index} has no data, so it may be compressed; export the file without compression"
                )));
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(component)) = sparse.indices.component_type else {
                return Err(missing("accessor", index));
            };
            let count = sparse.count.0;
            let places = self.items::<1>(Layout {
                view: sparse.indices.buffer_view.value(),
                offset: sparse.indices.byte_offset.0,
                count,
                component,
                width: 1,
                is_normalized: false,
            })?;
            let values = self.items(Layout {
                view: sparse.values.buffer_view.value(),
                offset: sparse.values.byte_offset.0,
                count,
                ..layout
            })?;
            for ([place], value) in places.into_iter().zip(values) {
                *items.get_mut(place as usize).ok_or_else(|| missing("accessor", index))? = value;
            }
        }
        Ok(items)
    }

    /// The bytes of a buffer view.
    pub fn view(&mut self, index: usize) -> Option<&[u8]> {
        let view = self.root.buffer_views.get(index)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        self.buffer(view.buffer.value()).ok()?.get(start..)?.get(..view.byte_length.0 as usize)
    }

    fn items<const N: usize>(&mut self, layout: Layout) -> Result<Vec<[f64; N]>> {
        let view = self
            .root
            .buffer_views
            .get(layout.view)
            .filter(|_| layout.width >= N)
            .ok_or_else(|| missing("buffer view", layout.view))?;
        let size = layout.component.size();
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(size * layout.width);
        let start = u128::from(view.byte_offset.map_or(0, |offset| offset.0)) + u128::from(layout.offset);
        let end = start + u128::from(layout.count.saturating_sub(1)) * stride as u128 + (size * layout.width) as u128;
        let buffer = self.buffer(view.buffer.value())?;
        if layout.count > 0 && end > buffer.len() as u128 {
            return Err(Error::invalid(format!(
                "buffer view {} promises more than its buffer holds; {CUT_OFF}",
                layout.view
            )));
        }
        let number = |at: usize| {
            let bits = buffer[at..at + size].iter().rev().fold(0, |bits, &byte| (bits << 8) | u32::from(byte));
            let (value, full) = match layout.component {
                ComponentType::I8 => (f64::from(bits as i8), 127.0),
                ComponentType::I16 => (f64::from(bits as i16), 32_767.0),
                ComponentType::U8 => (f64::from(bits), 255.0),
                ComponentType::U16 => (f64::from(bits), 65_535.0),
                ComponentType::U32 => (f64::from(bits), 1.0),
                ComponentType::F32 => return f64::from(f32::from_bits(bits)),
            };
            if layout.is_normalized { (value / full).max(-1.0) } else { value }
        };
        Ok((0..layout.count as usize)
            .map(|item| std::array::from_fn(|part| number(start as usize + item * stride + part * size)))
            .collect())
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        let slot = self.buffers.get_mut(index).ok_or_else(|| missing("buffer", index))?;
        let loaded = match (slot.take(), self.root.buffers[index].uri.as_deref()) {
            (Some(loaded), _) => loaded,
            (None, None) => {
                self.blob.ok_or_else(|| Error::invalid(format!("its binary chunk is missing; {CUT_OFF}")))?.into()
            }
            (None, Some(uri)) if uri.starts_with("data:") => {
                embedded(uri).ok_or_else(|| missing("buffer", index))?.into()
            }
            (None, Some(uri)) => {
                // Some exporters leave the name unescaped.
                let (plain, escaped) = (
                    self.folder.join(uri),
                    self.folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
                );
                let read = self.inputs.read(if plain.is_file() { &plain } else { &escaped }, LARGEST_FILE);
                read.map_err(|cause| {
                    Error::invalid(format!("{cause}; keep the .bin file beside the .gltf, or export one .glb"))
                })?
                .into()
            }
        };
        Ok(slot.insert(loaded))
    }
}
