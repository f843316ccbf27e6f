//! Which triangle each texel lies in.

use crate::base::text::counted;
use crate::mesh::Surface;
use glam::{DVec2, Vec3};

/// A triangle as it lies in the texture.
pub(super) struct Patch {
    pub triangle: u32,
    /// How far the surface moves for one texel along U, and along V.
    pub steps: [Vec3; 2],
}

pub(super) struct Layout<'a> {
    surface: &'a Surface,
    size: usize,
    rows: usize,
    /// The triangles that reach into each band of rows.
    bands: Vec<Vec<u32>>,
    without_uvs: usize,
    outside: usize,
}

impl<'a> Layout<'a> {
    pub fn new(surface: &'a Surface, size: usize, rows: usize) -> Self {
        let mut layout =
            Self { surface, size, rows, bands: vec![Vec::new(); size.div_ceil(rows)], without_uvs: 0, outside: 0 };
        for (triangle, uvs) in surface.uvs.iter().enumerate() {
            if !uvs[0].is_finite() {
                layout.without_uvs += 1;
                continue;
            }
            layout.outside += usize::from(uvs.iter().any(|uv| uv.min_element() < -1e-3 || uv.max_element() > 1.001));
            let heights = layout.corners(triangle as u32).map(|corner| corner.y);
            let [top, bottom] = [f64::min, f64::max]
                .map(|pick| (pick(pick(heights[0], heights[1]), heights[2]) as usize).min(size - 1) / rows);
            layout.bands[top..=bottom].iter_mut().for_each(|band| band.push(triangle as u32));
        }
        layout
    }

    pub fn warnings(&self) -> Vec<String> {
        let without =
            (self.without_uvs > 0).then(|| format!("left out {} without UVs", counted(self.without_uvs, "triangle")));
        let outside = (self.outside > 0).then(|| {
            format!(
                "the UVs of {} leave the unit square; each was moved into it, and cut at its edge",
                counted(self.outside, "triangle")
            )
        });
        without.into_iter().chain(outside).collect()
    }

    /// In texels from the top left. V runs upward.
    fn corners(&self, triangle: u32) -> [DVec2; 3] {
        let uvs = self.surface.uvs[triangle as usize].map(|uv| uv.as_dvec2());
        let tile = ((uvs[0] + uvs[1] + uvs[2]) / 3.0).floor();
        uvs.map(|uv| DVec2::new(uv.x - tile.x, 1.0 - uv.y + tile.y) * self.size as f64)
    }

    /// Calls `visit` for each texel of a band whose centre is in a triangle: with its index in the band, the
    /// triangle, and its barycentric weights.
    pub fn each_texel(&self, band: usize, mut visit: impl FnMut(usize, &Patch, Vec3)) {
        let first_row = band * self.rows;
        for &triangle in &self.bands[band] {
            let ([a, b, c], [p, q, r]) = (self.corners(triangle), self.surface.corners(triangle));
            let area = (b - a).perp_dot(c - a);
            if area == 0.0 {
                continue;
            }
            let step = |way: DVec2| {
                (q - p) * (way.perp_dot(c - a) / area) as f32 + (r - p) * ((b - a).perp_dot(way) / area) as f32
            };
            let patch = Patch { triangle, steps: [step(DVec2::X), step(DVec2::NEG_Y)] };
            let (low, high) = (a.min(b).min(c).as_usizevec2(), a.max(b).max(c).ceil().as_usizevec2());
            for y in low.y.max(first_row)..high.y.min(first_row + self.rows).min(self.size) {
                for x in low.x..high.x.min(self.size) {
                    let [a, b, c] = [a, b, c].map(|corner| corner - DVec2::new(x as f64 + 0.5, y as f64 + 0.5));
                    let weights = glam::DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                    if weights.min_element() >= 0.0 {
                        visit((y - first_row) * self.size + x, &patch, weights.as_vec3());
                    }
                }
            }
        }
    }
}
