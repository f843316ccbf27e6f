//! Each triangle's place in its file, which repair would otherwise lose.

/// Polygons' corners and triangles are counted from 0, in the order in which they were read.
#[derive(Default)]
pub(crate) struct Numbering {
    /// By triangle: twice its number, and 1 more if repair has turned it over.
    turned_numbers: Vec<u32>,
    /// By triangle as read: the first corner of its polygon, and then its own three. Empty while every polygon has been a triangle.
    polygons: Vec<[u32; 4]>,
    pub corner_count: u32,
}

fn regular(number: u32) -> [u32; 4] {
    [0, 0, 1, 2].map(|corner| 3 * number + corner)
}

impl Numbering {
    /// While reading. `picked` are among the `count` corners of the polygon that has yet to be ended.
    #[inline]
    pub fn add_triangle(&mut self, number: usize, picked: [usize; 3], count: usize) {
        let first = self.corner_count;
        if count != 3 || first as usize != 3 * number || !self.polygons.is_empty() {
            self.polygons.extend((self.polygons.len() as u32..number as u32).map(regular));
            self.polygons.push([0, picked[0], picked[1], picked[2]].map(|corner| first.saturating_add(corner as u32)));
        }
    }

    #[inline]
    pub fn end_polygon(&mut self, count: usize) {
        self.corner_count = self.corner_count.saturating_add(count as u32);
    }

    /// Each list is by repaired triangle.
    pub fn after_repair(&mut self, numbers: &[u32], is_turned: &[bool]) {
        self.turned_numbers =
            numbers.iter().zip(is_turned).map(|(number, &turned)| 2 * number + u32::from(turned)).collect();
    }

    pub fn triangle(&self, triangle: u32) -> u32 {
        self.turned_numbers[triangle as usize] / 2
    }

    pub fn is_turned(&self, triangle: u32) -> bool {
        self.turned_numbers[triangle as usize] % 2 == 1
    }

    /// Puts what a triangle has at its corners into the file's order, or back.
    pub fn as_wound<T>(&self, triangle: u32, mut corners: [T; 3]) -> [T; 3] {
        if self.is_turned(triangle) {
            corners.swap(1, 2);
        }
        corners
    }

    fn polygon_and_corners(&self, triangle: u32) -> [u32; 4] {
        let number = self.triangle(triangle);
        self.polygons.get(number as usize).copied().unwrap_or(regular(number))
    }

    /// A number that the triangles of one polygon share.
    pub fn polygon(&self, triangle: u32) -> u32 {
        self.polygon_and_corners(triangle)[0]
    }

    pub fn corners(&self, triangle: u32) -> [u32; 3] {
        let [_, corners @ ..] = self.polygon_and_corners(triangle);
        self.as_wound(triangle, corners)
    }

    /// Every triangle, in the file's order.
    pub fn in_file_order(&self) -> Vec<u32> {
        let mut triangles: Vec<u32> = (0..self.turned_numbers.len() as u32).collect();
        triangles.sort_unstable_by_key(|&triangle| self.turned_numbers[triangle as usize]);
        triangles
    }
}
