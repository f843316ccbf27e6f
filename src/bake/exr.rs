//! A grey picture as OpenEXR. The `exr` crate lays out the file; the rows are packed here, since it offers only a slow level of ZIP.

use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::prelude::Compression;
use rayon::prelude::*;
use std::io::{self, Seek, Write};

/// The rows that ZIP packs together.
const ROWS: usize = 16;
const CHANNELS: [&str; 3] = ["B", "G", "R"];
const FASTEST: u8 = 1;

/// Top row first. R, G and B have the same value, since not every program reads a file of one channel.
pub(super) fn write<T: Sync>(
    out: impl Write + Seek,
    pixels: &[T],
    width: usize,
    grey: impl Fn(&T) -> f32 + Sync,
) -> io::Result<()> {
    let blocks: Vec<Vec<u8>> = pixels.par_chunks(ROWS * width).map(|rows| packed(rows, width, &grey)).collect();
    let channels = CHANNELS.iter().map(|&name| ChannelDescription::named(name, SampleType::F32)).collect();
    let mut header = Header::new("grey".into(), (width, pixels.len() / width), channels).with_encoding(
        Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;
    let written = exr::block::write(out, [header].into_iter().collect(), true, |_, writer| {
        blocks.into_iter().enumerate().try_for_each(|(index, compressed_pixels_le)| {
            let block = CompressedScanLineBlock { y_coordinate: (index * ROWS) as i32, compressed_pixels_le };
            writer.write_chunk(index, Chunk { layer_index: 0, compressed_block: CompressedBlock::ScanLine(block) })
        })
    });
    written.map_err(io::Error::other)
}

/// ZIP puts the even bytes before the odd, and deflates the differences from each to the next.
fn packed<T>(rows: &[T], width: usize, grey: impl Fn(&T) -> f32) -> Vec<u8> {
    let rows: Vec<Vec<[u8; 4]>> =
        rows.chunks(width).map(|row| row.iter().map(|pixel| grey(pixel).to_le_bytes()).collect()).collect();
    let mut split = Vec::with_capacity(rows.len() * width * 4 * CHANNELS.len());
    for parity in 0..2 {
        for row in &rows {
            let half: Vec<[u8; 2]> = row.iter().map(|bytes| [bytes[parity], bytes[parity + 2]]).collect();
            CHANNELS.iter().for_each(|_| split.extend_from_slice(half.as_flattened()));
        }
    }
    let mut differences = vec![split[0]];
    differences
        .extend(split[1..].iter().zip(&split).map(|(byte, before)| byte.wrapping_sub(*before).wrapping_add(128)));
    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&differences, FASTEST);
    if deflated.len() < split.len() {
        return deflated;
    }
    // A block that did not shrink is stored plain, and its size says so.
    rows.iter().flat_map(|row| row.as_flattened().repeat(CHANNELS.len())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use exr::prelude::{ReadChannels, ReadLayers, Vec2, read};

    #[test]
    fn the_exr_crate_reads_back_every_value() {
        let mut random = Random::new(1, 0);
        for size in [1, 37] {
            let values: Vec<f32> = (0..size * size).map(|_| random.unit()).collect();
            let mut file = io::Cursor::new(Vec::new());
            write(&mut file, &values, size, |&value| value).unwrap();
            file.set_position(0);
            let keep = move |pixels: &mut Vec<[f32; 3]>, Vec2(x, y): Vec2<usize>, (r, g, b): (f32, f32, f32)| {
                pixels[y * size + x] = [r, g, b];
            };
            let reader = read().no_deep_data().largest_resolution_level();
            let reader = reader.rgb_channels(|sides, _| vec![[0.0; 3]; sides.area()], keep).first_valid_layer();
            let image = reader.all_attributes().pedantic().from_buffered(file).unwrap();
            assert!(image.layer_data.channel_data.pixels.into_iter().eq(values.iter().map(|&value| [value; 3])));
        }
    }
}
