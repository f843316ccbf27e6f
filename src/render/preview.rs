//! A baked map, made ready to be shown on the model.

use crate::Maps;
use crate::bake::Texel;
use crate::base::choice::choice;
use crate::scene::ice::DEW_WHITENESS;

/// In sRGB, of the maps shown together.
const TINT: [f32; 3] = [0.8, 0.9, 1.0];

choice! {
    /// `Reveal` shows the maps together as an engine would, up to the playhead.
    #[derive(Default)]
    pub(crate) enum Map {
        #[default]
        Off = "off",
        Reveal = "reveal",
        Mask = "mask",
        Arrival = "arrival",
        Height = "height",
        Haze = "haze",
        Normal = "normal",
    }
}

/// Each level of the texture, largest first: its side, and sRGB with the arrival time as alpha.
pub(crate) struct Preview(pub(super) Vec<(usize, Vec<[u8; 4]>)>);

impl Preview {
    pub fn new(maps: &Maps, map: Map) -> Self {
        let shown = |texel: &Texel| {
            let arrival = (texel.arrival * 255.0) as u8;
            let [red, green, blue] = match map {
                Map::Off | Map::Reveal => {
                    TINT.map(|tint| (f32::from(texel.mask).max(DEW_WHITENESS * f32::from(texel.haze)) * tint) as u8)
                }
                Map::Mask => [texel.mask; 3],
                Map::Arrival => [arrival; 3],
                Map::Height => [(texel.height >> 8) as u8; 3],
                Map::Haze => [texel.haze; 3],
                Map::Normal => texel.normal(),
            };
            [red, green, blue, if map == Map::Reveal { arrival } else { 0 }]
        };
        let halved = |(side, texels): &(usize, Vec<[u8; 4]>)| {
            let mean = |index: usize| {
                let corner = index / (side / 2) * 2 * side + index % (side / 2) * 2;
                std::array::from_fn(|channel| {
                    ([0, 1, *side, side + 1]
                        .iter()
                        .map(|offset| u32::from(texels[corner + offset][channel]))
                        .sum::<u32>()
                        / 4) as u8
                })
            };
            (*side > 1).then(|| (side / 2, (0..(side / 2).pow(2)).map(mean).collect()))
        };
        Self(std::iter::successors(Some((maps.size.x, maps.texels.iter().map(shown).collect())), halved).collect())
    }

    pub(super) fn blank() -> Self {
        Self(vec![(1, vec![[0; 4]])])
    }
}
