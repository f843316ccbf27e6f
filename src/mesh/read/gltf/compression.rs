//! Draco and meshopt. What a stream says that it unpacks to is checked against the limits before it is unpacked.

use super::data::{Data, Layout};
use super::field::Field;
use crate::mesh::Soup;
use crate::mesh::read::{CUT_OFF, LARGEST_FILE};
use crate::mesh::soup::MOST_TRIANGLES;
use crate::{Error, Result};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use meshoptimizer_rs::codec::{self, Mode};
use meshoptimizer_rs::{Limits, Workspace};

pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
/// No meshopt stream unpacks to more than this many times its length: its best is 2 bits for 256 bytes.
const BEST_MESHOPT_RATIO: u64 = 1024;
/// The bytes that a Draco stream may unpack to for each vertex that it is said to have, and at least.
const MOST_BYTES_A_POINT: u64 = 1024;
const SMALL_STREAM: u64 = 1 << 20;

pub(super) fn check_size(unpacked_bytes: u64) -> Result<()> {
    if unpacked_bytes > LARGEST_FILE {
        let limit = LARGEST_FILE >> 30;
        return Err(Error::invalid(format!("it unpacks to over the limit of {limit} GiB; decimate it first")));
    }
    Ok(())
}

/// Undoes a meshopt filter, given the count and the stride.
type Filter = fn(&mut [u8], usize, usize, &mut Workspace) -> std::result::Result<(), meshoptimizer_rs::Error>;

/// In bytes, once unpacked.
pub(super) fn meshopt_size(packing: &Field) -> Result<u64> {
    Ok(packing.get("count")?.whole()?.saturating_mul(packing.get("byteStride")?.whole()?))
}

/// `tail` starts with the stream.
pub(super) fn meshopt(packing: &Field, tail: &[u8]) -> Result<Vec<u8>> {
    let size = meshopt_size(packing)?;
    let stream = tail.get(..packing.get("byteLength")?.whole()? as usize);
    let stream = stream.filter(|stream| size <= BEST_MESHOPT_RATIO * stream.len() as u64);
    let stream = stream.ok_or_else(|| packing.fault(format!("it promises more than its buffer holds; {CUT_OFF}")))?;
    let count = packing.get("count")?.whole()? as usize;
    let stride = packing.get("byteStride")?.whole()? as usize;
    let modes = [Mode::Attributes, Mode::Triangles, Mode::Indices];
    let mode = packing.get("mode")?.one_of(&["ATTRIBUTES", "TRIANGLES", "INDICES"], &modes)?;
    let names = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"];
    let filters: [Filter; 5] = [
        |_, _, _, _| Ok(()),
        codec::decode_filter_oct,
        codec::decode_filter_quat,
        codec::decode_filter_exp,
        codec::decode_filter_color,
    ];
    let filter = packing.optional("filter", |name| name.one_of(&names, &filters))?.unwrap_or(filters[0]);

    let damaged = |cause| packing.fault(format!("its meshopt data is damaged ({cause}); export the file again"));
    let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    // The library's `decode_buffer_view` takes only the older extension's vertex streams and filters.
    let decoded = match mode {
        Mode::Attributes => codec::decode_vertex_buffer(count, stride, stream, &mut workspace),
        _ => codec::decode_buffer_view(mode, codec::Filter::None, count, stride, stream, &mut workspace),
    };
    let mut bytes = decoded.map_err(damaged)?;
    filter(&mut bytes, count, stride, &mut workspace).map_err(damaged)?;
    Ok(bytes)
}

/// One primitive, unpacked.
pub(super) struct Draco<'a> {
    packing: Field<'a>,
    mesh: draco_core::Mesh,
}

impl<'a> Draco<'a> {
    /// `triangles` and `points` are what its accessors say that it has, which has been checked against the limits. Encoders
    /// are often a little out, so a stream may have twice that.
    pub fn unpack(packing: Field<'a>, triangles: u64, points: u64, data: &mut Data) -> Result<Self> {
        Soup::check_count(points / 3)?;
        let view = packing.get("bufferView")?.index(data.file.count("bufferViews"))?;
        let limits = DecodeLimits::default()
            .with_max_faces((2 * triangles + 64).min(MOST_TRIANGLES as u64))
            .with_max_decoded_bytes((points * MOST_BYTES_A_POINT + SMALL_STREAM).min(LARGEST_FILE));
        let mut stream = DecoderBuffer::new(data.view(view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut stream, &mut mesh);
        decoded
            .map_err(|cause| packing.fault(format!("its Draco data is damaged ({cause}); export the file again")))?;
        if mesh.num_points() > 3 * mesh.num_faces() + 2 * points as usize {
            return Err(packing.fault("its Draco data has more vertices than the file says; export the file again"));
        }
        Ok(Self { packing, mesh })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flat_map(|face| face.map(|point| point.0)).collect()
    }

    /// `None` if the attribute is stored plain, beside the stream.
    pub fn attribute<const N: usize>(&self, name: &str, accessor: &Field) -> Result<Option<Vec<[f64; N]>>> {
        let Some(id) = self.packing.get("attributes")?.find(name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id.whole()? as u32);
        let attribute =
            attribute.ok_or_else(|| id.fault("its Draco data has no such attribute; export the file again"))?;
        let layout = Layout::of(accessor)?;
        let is_float = attribute.data_type() == draco_core::DataType::Float32;
        let meaning = |stored: f32| if is_float { stored.into() } else { layout.meaning(stored.into()) };
        let numbers = attribute.read_f32s(self.mesh.num_points(), N);
        Ok(Some(numbers.as_chunks::<N>().0.iter().map(|item| item.map(meaning)).collect()))
    }
}
