//! What kind of thing each sheet of neighbouring triangles is.

use super::{NO_NEIGHBOUR, Surface};

/// A patch is a sheet, such as a leaf, if the square of its border's length is this many times its area. A disc's is 4π.
const SHEET_BORDER: f32 = 8.0;

#[derive(Clone, Copy)]
pub(super) struct Patch {
    is_closed: bool,
    is_sheet: bool,
}

impl Surface {
    fn patch_of(&self, triangle: u32) -> Patch {
        self.patch_kinds.get_or_init(|| self.measure_patches())[self.patches[triangle as usize] as usize]
    }

    fn measure_patches(&self) -> Vec<Patch> {
        let mut borders = vec![0.0; self.patch_count];
        let mut areas = vec![0.0; self.patch_count];
        for (triangle, neighbours) in (0..).zip(&self.neighbours) {
            let (patch, corners) = (self.patches[triangle as usize] as usize, self.corners(triangle));
            areas[patch] += self.area_of(triangle);
            for edge in (0..3).filter(|&edge| neighbours[edge] == NO_NEIGHBOUR) {
                borders[patch] += corners[edge].distance(corners[(edge + 1) % 3]);
            }
        }
        let patch = |(border, area): (f32, f32)| Patch {
            is_closed: border == 0.0,
            is_sheet: border * border > SHEET_BORDER * area,
        };
        borders.into_iter().zip(areas).map(patch).collect()
    }

    /// Whether a triangle is part of the wall of a solid, so that what sees its back is inside the model.
    pub fn is_closed_at(&self, triangle: u32) -> bool {
        self.patch_of(triangle).is_closed
    }

    /// Whether it is part of something thin, with both of its sides in the open.
    pub fn is_sheet_at(&self, triangle: u32) -> bool {
        self.patch_of(triangle).is_sheet
    }
}
