//! Meshopt streams. What a stream says that it unpacks to is checked against the limits before it is unpacked.

use super::field::Field;
use crate::mesh::read::{CUT_OFF, LARGEST_FILE};
use crate::{Error, Result};
use meshoptimizer_rs::codec::{self, Mode};
use meshoptimizer_rs::{Limits, Workspace};

pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// No meshopt stream unpacks to more than this many times its length: its best is 2 bits for 256 bytes.
const BEST_MESHOPT_RATIO: u64 = 1024;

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
pub(super) fn size(packing: &Field) -> Result<u64> {
    Ok(packing.get("count")?.whole()?.saturating_mul(packing.get("byteStride")?.whole()?))
}

/// `tail` starts with the stream.
pub(super) fn unpack(packing: &Field, tail: &[u8]) -> Result<Vec<u8>> {
    let size = size(packing)?;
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
