//! Frost as a set of textures, made on the CPU.
//!
//! Each texel finds its point on the surface and measures from there to the frost in space, so a line keeps its width
//! across a UV seam and under stretched UVs.

mod raster;
mod texel;
mod tile;
mod write;

use crate::base::params::Kind;
use crate::frost::Nearness;
use crate::{Error, Frost, Mesh, Progress, Result};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use texel::Sampler;
pub(crate) use texel::Texel;

pub(crate) use tile::grow_tile;
pub(crate) use write::check_folder;

/// The sides that a texture may have.
pub(crate) const SIZES: Kind = Kind::Count(512.0, 8192.0);
/// Rows in one piece of work.
const BAND: usize = 32;

/// Baked maps: mask, arrival time, height, haze and normals.
#[derive(Clone, Debug)]
pub struct Maps {
    pub(crate) size: usize,
    /// Top row first.
    pub(crate) texels: Vec<Texel>,
    has_deaths: bool,
    warnings: Vec<String>,
    /// What goes into `bake.json`.
    record: serde_json::Value,
    inputs: crate::base::files::Inputs,
}

/// Refuses a mesh that cannot be baked.
pub(crate) fn check_uvs(mesh: &Mesh) -> Result<()> {
    let advice = "the mesh has no UVs to bake into; unwrap it (in Blender: Edit Mode, then U, Smart UV Project) and export it with its UVs, or bake the embedded `pane`";
    if mesh.info().has_uvs { Ok(()) } else { Err(Error::invalid(advice)) }
}

impl Frost {
    /// Bakes square maps, from 512 to 8192 texels a side, in the mesh's UVs.
    pub fn bake(&self, size: u32) -> Result<Maps> {
        self.bake_with(size, &Progress::default())
    }

    /// Like [`Frost::bake`], with progress and a way to cancel.
    pub fn bake_with(&self, size: u32, progress: &Progress) -> Result<Maps> {
        let size = SIZES.parse("the texture size", &size.to_string())? as usize;
        check_uvs(self.mesh())?;
        progress.begin("Baking")?;
        let (surface, nearness) = (self.mesh().surface(), Nearness::new(self));
        let (layout, sampler) = (raster::Layout::new(surface, size, BAND), Sampler::new(self, nearness.as_ref()));
        let (mut texels, done) = (vec![Texel::UNUSED; size * size], AtomicUsize::new(0));
        let band = |(band, texels): (usize, &mut [Texel])| {
            progress.report(done.fetch_add(BAND, Relaxed) as f32 / size as f32)?;
            let (mut guess, mut overlaps) = (0, 0);
            layout.each_texel(band, |index, patch, weights| {
                // A texel on the edge between two triangles is in both, and is no overlap.
                overlaps += usize::from(texels[index].is_used() && weights.min_element() > 1e-3);
                if !texels[index].is_used() {
                    texels[index] = sampler.sample(patch, weights, &mut guess);
                }
            });
            Ok(overlaps)
        };
        let overlaps: usize = texels.par_chunks_mut(BAND * size).enumerate().map(band).sum::<Result<usize>>()?;
        let used = texels.iter().filter(|texel| texel.is_used()).count();
        if used == 0 {
            return Err(Error::invalid("the mesh's UVs have no area; unwrap it again"));
        }
        pad(&mut texels, size);

        let mut warnings = layout.warnings();
        if overlaps * 200 > used {
            warnings.push(format!(
                "UVs overlap on {:.0}% of the texels, so some faces show another's frost; unwrap it without overlaps",
                (100.0 * overlaps as f64 / used as f64).min(100.0).ceil()
            ));
        }
        let texel = (surface.area() / (used + overlaps) as f32).sqrt();
        let usual_width = self.vertices().map(|vertex| f64::from(vertex.width())).sum::<f64>() as f32
            / self.vertex_count() as f32
            * self.local_step();
        if usual_width < texel {
            warnings.push(format!("the lines are thinner than a texel, at {:.2} of one, and will look faint; use a larger size or fewer segments", usual_width / texel));
        }
        let record = write::record(self, size, f64::from(sampler.tallest) * surface.frame.unit, &warnings);
        Ok(Maps { size, texels, has_deaths: self.has_deaths(), warnings, record, inputs: self.mesh().inputs().clone() })
    }
}

impl Maps {
    /// One sentence for each thing that will make the maps look worse than they could.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Gives every texel outside the islands the value of about the nearest inside, so that filtering and mipmaps pull
/// in nothing foreign. Two sweeps carry the offset to that texel from neighbour to neighbour.
fn pad(texels: &mut [Texel], size: usize) {
    const FAR: [i16; 2] = [20_000; 2];
    let mut offsets: Vec<[i16; 2]> = texels.iter().map(|texel| if texel.is_used() { [0; 2] } else { FAR }).collect();
    let length = |[x, y]: [i16; 2]| i32::from(x).pow(2) + i32::from(y).pow(2);
    for way in [1i16, -1] {
        let walk = || (0..size).map(move |step| if way > 0 { step } else { size - 1 - step });
        for (x, y) in walk().flat_map(|y| walk().map(move |x| (x, y))).filter(|(x, y)| !texels[y * size + x].is_used())
        {
            for [dx, dy] in [[-way, 0], [-1, -way], [0, -way], [1, -way]] {
                let (from_x, from_y) = (x.wrapping_add_signed(dx.into()), y.wrapping_add_signed(dy.into()));
                if let Some(&[ox, oy]) = (from_x < size && from_y < size)
                    .then(|| &offsets[from_y * size + from_x])
                    .filter(|offset| **offset != FAR)
                {
                    offsets[y * size + x] =
                        std::cmp::min_by_key(offsets[y * size + x], [ox + dx, oy + dy], |&offset| length(offset));
                }
            }
        }
    }
    for (index, &[dx, dy]) in offsets.iter().enumerate().filter(|(_, offset)| ![[0; 2], FAR].contains(offset)) {
        texels[index] = texels[index.wrapping_add_signed(isize::from(dy) * size as isize + isize::from(dx))];
    }
    // The sweeps miss only the odd corner that looks toward no island.
    let fallback = texels.iter().copied().find(Texel::is_used).unwrap_or(Texel::UNUSED);
    texels.iter_mut().filter(|texel| !texel.is_used()).for_each(|texel| *texel = fallback);
}
