//! New UVs, through `uvunwrap`. No seam runs through a polygon, so each of the file's corners has one UV.

use crate::mesh::Surface;
use crate::{Error, Progress, Result};
use glam::Vec2;
use uvunwrap::{Density, MeshInput, Options, Packing, Stage};

/// Islands are laid out on a page of this side, or the maps' own if that is less; and on larger ones until they fit.
const USUAL_PAGE: usize = 1024;
const LARGEST_PAGE: usize = 16_384;
/// In texels of the page.
const PADDING: u32 = 2;
/// With more parts than this, nesting islands in each other takes longer than the bake.
const MOST_NESTED_PARTS: usize = 200;
/// Flattening an island costs more than in proportion to its triangles, so one has at most about this many.
const LARGEST_ISLAND: f32 = 4000.0;

/// By triangle.
pub(super) fn unwrap(surface: &Surface, size: usize, progress: &Progress) -> Result<Vec<[Vec2; 3]>> {
    progress.begin("Unwrapping")?;
    let count = surface.triangles.len();
    let positions: Vec<[f32; 3]> = surface.positions.iter().map(|position| position.to_array()).collect();
    let polygons: Vec<u32> = (0..count as u32).map(|triangle| surface.host.numbering.polygon(triangle)).collect();
    let input = MeshInput { polygons: Some(&polygons), ..MeshInput::new(&positions, surface.triangles.as_flattened()) };
    let report = |state: uvunwrap::Progress| {
        let stage =
            [Stage::Segmenting, Stage::Parameterizing, Stage::Packing].iter().position(|&stage| stage == state.stage);
        let within = state.total.map_or(0.0, |total| state.done as f32 / total.max(1) as f32);
        progress.report((stage.unwrap_or(3) as f32 + within) / 3.0).is_ok()
    };
    let mut page = size.min(USUAL_PAGE);
    let atlas = loop {
        let options = Options {
            density: Density::Auto { page_size: page as u32 },
            padding: PADDING,
            packing: if surface.info.parts > MOST_NESTED_PARTS { Packing::Fast } else { Packing::Shape },
            max_chart_area: surface.area() * LARGEST_ISLAND / count as f32,
            ..Options::default()
        };
        match uvunwrap::generate_with_progress(std::slice::from_ref(&input), &options, report) {
            Ok(atlas) if atlas.page_count <= 1 => break atlas,
            Err(uvunwrap::Error::Cancelled) => return Err(Error::Cancelled),
            _ if page < LARGEST_PAGE => page *= 4,
            _ => return Err(Error::invalid("it has too many separate pieces to unwrap; join them, or give it UVs")),
        }
    };
    // The page is cut down to what is used, and the maps are square.
    let shape = Vec2::new(atlas.width as f32, atlas.height as f32) / atlas.width.max(atlas.height).max(1) as f32;
    let flat = &atlas.meshes[0];
    let uv = |corner: u32| Vec2::from(flat.vertices[corner as usize].uv) * shape;
    Ok(flat.indices.as_chunks().0.iter().map(|corners| corners.map(uv)).collect())
}
