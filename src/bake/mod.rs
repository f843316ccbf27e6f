//! Frost as a set of textures, made on the CPU.
//!
//! Each texel finds its point on the surface and measures from there to the frost in space, so a crystal keeps its shape
//! across a UV seam and under stretched UVs.

mod atlas;
mod delivery;
mod engines;
mod exr;
mod folder;
mod frosted;
mod guide;
mod host;
pub(crate) mod ice;
mod lines;
mod manifest;
mod maps;
mod points;
mod raster;
mod texel;
mod tile;
mod unwrap;
mod viewer;

use crate::base::files::{self, Inputs};
use crate::base::params::{Kind, Table};
use crate::frost::Timing;
use crate::scene::look::{Look, Style};
use crate::{Error, Frost, Progress, Result};
use atlas::Sheet;
pub(crate) use atlas::{Atlas, Plan, Uvs};
pub(crate) use delivery::Delivery;
use glam::USizeVec2;
pub use maps::{Map, Maps};
use raster::Layout;
use serde_json::json;
use std::path::Path;
pub(crate) use texel::Texel;
pub(crate) use tile::grow_tile;

/// The sides that a texture may have.
pub(crate) const SIZES: Kind = Kind::Count(512.0, 8192.0);
/// Those of one that is not square.
const OBLONG_SIZES: Kind = Kind::Count(128.0, 8192.0);
/// In steps: with larger texels than this, blades run together.
const COARSEST_FOR_ICE: f32 = 1.2;

enum Sampler<'a> {
    Lines(lines::Sampler<'a>),
    Ice(ice::Sampler<'a>),
}

/// One frost, made ready to be baked into one sheet after another.
pub(crate) struct Baker<'a> {
    frost: &'a Frost,
    look: &'a Look,
    atlas: &'a Atlas,
    size: USizeVec2,
    sampler: Sampler<'a>,
}

/// From one side, or `WIDTHxHEIGHT`.
pub(crate) fn parse_size(what: &str, text: &str) -> Result<USizeVec2> {
    let Some((width, height)) = text.split_once(['x', 'X', '×']) else {
        return Ok(USizeVec2::splat(SIZES.parse(what, text)? as usize));
    };
    let side = |text: &str| OBLONG_SIZES.parse(&format!("each side of {what}"), text).map(|side| side as usize);
    Ok(USizeVec2::new(side(width)?, side(height)?))
}

/// Whether a bake to this path is one frosted model, and not a folder of maps.
pub(crate) fn is_one_file(path: &Path) -> bool {
    files::extension(path) == "glb" && !path.is_dir()
}

/// Refuses a place that the bake could not be written to, or where it would replace an input.
pub(crate) fn check_output(path: &Path, inputs: &Inputs) -> Result<()> {
    if is_one_file(path) {
        files::check_writable(path).and(inputs.check_output(path))
    } else if !path.is_dir() && crate::mesh::EXTENSIONS.contains(&files::extension(path).as_str()) {
        Err(Error::invalid("a bake is a folder of maps, or one frosted model as a .glb; name one of those")
            .in_file(path))
    } else {
        maps::check_folder(path, inputs)
    }
}

/// The frost as a moment has it, but at rest, since maps suit every pose.
pub(crate) struct BakedFrost {
    pub so_far: Frost,
    /// If it has yet to finish growing: the finished frost, which says how fast its tips go and when dew comes.
    whole: Option<Frost>,
    /// With its own melt.
    look: Look,
    progress: f32,
}

impl BakedFrost {
    /// Ice always has its deaths. The melt and the progress are its scene's.
    pub fn new(mut frost: Frost, look: Look, progress: f32, has_deaths: bool) -> Self {
        let is_ice = look.style == Style::Ice;
        let has_deaths = has_deaths || look.melt > 0.0 || is_ice;
        let [progress, melt] = frost.timing().own([progress, look.melt]);
        if has_deaths {
            frost = frost.melted(melt);
        }
        let whole = (is_ice && progress < 1.0).then(|| frost.clone());
        Self { whole, so_far: frost.until(progress), look: Look { melt, ..look }, progress }
    }
}

impl<'a> Baker<'a> {
    pub fn new(baked: &'a BakedFrost, atlas: &'a Atlas, size: USizeVec2) -> Self {
        let (frost, look) = (&baked.so_far, &baked.look);
        let whole = baked.whole.as_ref().unwrap_or(frost);
        let sampler = match look.style {
            Style::Lines => Sampler::Lines(lines::Sampler::new(frost)),
            Style::Ice => Sampler::Ice(ice::Sampler::new(frost, whole, look, baked.progress)),
        };
        Self { frost, look, atlas, size, sampler }
    }

    pub fn first_maps(&self, progress: &Progress) -> Result<Maps> {
        Ok(Maps { corner_uvs: self.corner_uvs(), ..self.maps(&self.atlas.sheets[0], progress)? })
    }

    fn layout(&self, sheet: &Sheet) -> Layout<'_> {
        Layout::new(self.frost.mesh().surface(), &self.atlas.uvs, &sheet.triangles, self.size)
    }

    fn maps(&self, sheet: &Sheet, progress: &Progress) -> Result<Maps> {
        progress.begin("Baking")?;
        let Self { frost, size, .. } = *self;
        let surface = frost.mesh().surface();
        let layout = self.layout(sheet);
        let (filled, tallest) = match &self.sampler {
            Sampler::Lines(lines) => (
                layout.fill::<{ lines::STRIP }, _, _>(Texel::BARE, progress, |patch, places, texels, memory| {
                    for (place, texel) in places.iter().zip(texels) {
                        *texel = lines.sample(place.at, patch, place.weights, memory);
                    }
                })?,
                lines.tallest,
            ),
            Sampler::Ice(ice) => (
                layout.fill::<{ ice::SQUARE }, _, _>(Texel::BARE, progress, |patch, places, texels, memory| {
                    ice.sample(patch, places, texels, memory)
                })?,
                ice.tallest(),
            ),
        };
        if filled.used == 0 && sheet.material.is_none() {
            return Err(Error::invalid("the mesh's UVs have no area; unwrap it again"));
        }
        let area: f32 =
            sheet.triangles.iter().map(|&triangle| f64::from(surface.area_of(triangle))).sum::<f64>() as f32;
        let mut warnings = sheet.warnings.clone();
        if filled.used > 0 && frost.settings().ferns {
            warnings
                .extend(self.coarseness((area / (filled.used + filled.overlaps) as f32).sqrt() / frost.local_step()));
        }
        let record = json!({
            "size": size.max_element(),
            "width": size.x,
            "height": size.y,
            "height_scale": f64::from(tallest) * surface.frame.unit,
            "segments": frost.segment_count(),
            "step": frost.step(),
            "hash": format!("{:016x}", frost.hash()),
            "settings": frost.settings().values().collect::<serde_json::Map<_, _>>(),
            "warnings": warnings,
            "style": self.look.style.name(),
            "uv": self.atlas.set.name(),
            "material": sheet.material,
            "ice_color": self.ice_colour().to_array(),
        });
        let mut texels = filled.padded(size);
        if *frost.timing() != Timing::default() {
            texels.iter_mut().for_each(|texel| texel.time_by_scene(frost));
        }
        Ok(Maps { size, texels, kinds: self.kinds(), corner_uvs: Vec::new(), warnings, record })
    }

    /// The maps that it makes.
    fn kinds(&self) -> Vec<Map> {
        let is_made = |map: &Map| match map {
            Map::Death => self.frost.has_deaths(),
            Map::Thickness | Map::Ice | Map::Veil | Map::Beads | Map::Reveal => self.look.style == Style::Ice,
            _ => true,
        };
        Map::ALL.iter().copied().filter(is_made).collect()
    }

    /// Linear.
    fn ice_colour(&self) -> glam::Vec3 {
        0.92 * self.look.ice_tint()
    }

    /// A warning, if texels of this size in steps are too large for the frost.
    fn coarseness(&self, texel: f32) -> Option<String> {
        let advice = "use a larger size or fewer segments";
        if self.look.style == Style::Ice {
            return (texel > COARSEST_FOR_ICE)
                .then(|| format!("a texel is {texel:.1} segments wide, so the crystals will blur; {advice}"));
        }
        let widths: f64 = self.frost.vertices().map(|vertex| f64::from(vertex.width())).sum();
        let share = widths as f32 / self.frost.vertex_count() as f32 / texel;
        (share < 1.0)
            .then(|| format!("the lines are thinner than a texel, at {share:.2} of one, and will look faint; {advice}"))
    }

    /// One for each corner of each polygon of the mesh's file, in its order. Those of a face that repair dropped are 0.
    fn corner_uvs(&self) -> Vec<glam::Vec2> {
        let numbering = &self.frost.mesh().surface().host.numbering;
        let mut by_corner = vec![glam::Vec2::ZERO; numbering.corner_count as usize];
        for (triangle, uvs) in (0..).zip(self.atlas.placed()) {
            for (corner, uv) in numbering.corners(triangle).into_iter().zip(uvs) {
                by_corner[corner as usize] = uv;
            }
        }
        by_corner
    }
}
