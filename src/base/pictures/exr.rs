//! OpenEXR as renderers write it: in colour or grey, and with or without layers.

use exr::prelude::{MetaData, ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};
use glam::UVec2;
use image::{ImageBuffer, Pixel};
use std::io::{BufRead, Seek};

/// Words in the name of the layer that holds the picture itself.
const MAIN_LAYERS: [&str; 5] = ["combined", "beauty", "rgba", "composite", "image"];

/// The channels that are read, and the size of their part.
struct Layer {
    /// Red, green, blue and alpha; or one grey.
    channels: Vec<String>,
    size: UVec2,
}

fn damaged(cause: exr::error::Error) -> String {
    format!("the EXR is damaged, or of a kind that is not read: {cause}")
}

/// Colour comes before grey, and then the layer with no name, or one that is named as the main one.
fn main_layer(file: impl BufRead) -> Result<Layer, String> {
    let mut layers = Vec::new();
    for header in MetaData::read_from_buffered(file, false).map_err(damaged)?.headers {
        let size = UVec2::new(header.layer_size.0 as u32, header.layer_size.1 as u32);
        let names: Vec<String> = header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
        for name in &names {
            let (layer, last) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
            let colour = [["R", "G", "B", "A"], ["r", "g", "b", "a"], ["red", "green", "blue", "alpha"]]
                .into_iter()
                .find(|colour| colour[0] == last);
            let colour = colour
                .map(|colour| colour.map(|channel| format!("{layer}{channel}")))
                .filter(|colour| colour[..3].iter().all(|it| names.contains(it)));
            let is_main = MAIN_LAYERS.iter().any(|word| layer.to_lowercase().contains(word));
            let rank = (colour.is_none() && last != "Y", !layer.is_empty(), !is_main, colour.is_none());
            layers.push((rank, Layer { channels: colour.map_or_else(|| vec![name.clone()], Vec::from), size }));
        }
    }
    layers.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, layer)| layer).ok_or_else(|| "it has no channels".into())
}

pub(crate) fn size(file: impl BufRead) -> Result<UVec2, String> {
    Ok(main_layer(file)?.size)
}

/// `pixel` makes each from red, green, blue and alpha.
pub(crate) fn read<P: Pixel + 'static>(
    mut file: impl BufRead + Seek,
    most_pixels: u64,
    pixel: impl Fn([f32; 4]) -> P + 'static,
) -> Result<ImageBuffer<P, Vec<P::Subpixel>>, String> {
    for header in MetaData::read_from_buffered(&mut file, false).map_err(damaged)?.headers {
        let Vec2(width, height) = header.layer_size;
        if (width as u64).saturating_mul(height as u64) > most_pixels {
            return Err(format!(
                "it is {width} by {height}, and the limit is 16,384 by {}",
                crate::base::text::grouped((most_pixels >> 14) as usize)
            ));
        }
    }
    file.rewind().map_err(|cause| cause.to_string())?;
    let channels = main_layer(&mut file)?.channels;
    file.rewind().map_err(|cause| cause.to_string())?;
    let blank = |Vec2(width, height): Vec2<usize>| ImageBuffer::<P, _>::new(width as u32, height as u32);
    let first =
        exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels().required(&*channels[0]);
    let pixels = if let [_, green, blue, alpha] = &channels[..] {
        let all = first.required(&**green).required(&**blue).optional(&**alpha, 1.0);
        let reader = all.collect_pixels(
            |size, _| blank(size),
            move |picture, Vec2(x, y), four: (f32, f32, f32, f32)| {
                picture.put_pixel(x as u32, y as u32, pixel(four.into()))
            },
        );
        reader.first_valid_layer().all_attributes().from_buffered(file).map(|read| read.layer_data.channel_data.pixels)
    } else {
        let reader = first.collect_pixels(
            |size, _| blank(size),
            move |picture, Vec2(x, y), (grey,): (f32,)| {
                picture.put_pixel(x as u32, y as u32, pixel([grey, grey, grey, 1.0]))
            },
        );
        reader.first_valid_layer().all_attributes().from_buffered(file).map(|read| read.layer_data.channel_data.pixels)
    };
    pixels.map_err(damaged)
}
