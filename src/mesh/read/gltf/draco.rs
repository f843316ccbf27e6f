//! Draco streams. What one says that it unpacks to is checked against the limits before it is unpacked.

use super::data::{Data, Layout};
use super::field::Field;
use crate::Result;
use crate::mesh::Soup;
use crate::mesh::read::LARGEST_FILE;
use crate::mesh::soup::MOST_TRIANGLES;
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
/// The bytes that a Draco stream may unpack to for each vertex that it is said to have, and at least.
const MOST_BYTES_A_POINT: u64 = 1024;
const SMALL_STREAM: u64 = 1 << 20;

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
