//! An OBJ file that is put together from grids, tubes and boxes.

use glam::{DVec3, dvec3};
use std::f64::consts::TAU;

pub struct Obj {
    pub text: String,
    vertices: usize,
}

/// A point and its sRGB colour.
pub type Painted = (DVec3, DVec3);

impl Obj {
    pub fn new(title: &str) -> Self {
        Self { text: format!("# {title}, in metres.\n"), vertices: 0 }
    }

    pub fn use_material(&mut self, name: &str) {
        self.text += &format!("usemtl {name}\n");
    }

    /// Returns the number of the first.
    fn add_vertices(&mut self, points: &[Painted]) -> usize {
        for (DVec3 { x, y, z }, colour) in points {
            self.text += &format!("v {x:.5} {y:.5} {z:.5} {:.2} {:.2} {:.2}\n", colour.x, colour.y, colour.z);
        }
        self.vertices += points.len();
        self.vertices - points.len() + 1
    }

    fn add_face(&mut self, corners: impl IntoIterator<Item = usize>) {
        self.text += &format!("f{}\n", corners.into_iter().map(|corner| format!(" {corner}")).collect::<String>());
    }

    /// Rows of the same length. If they are `rings`, each is closed and the first and the last get lids.
    pub fn add_grid(&mut self, rows: &[Vec<Painted>], are_rings: bool) {
        let (first, across) = (self.add_vertices(&rows.concat()), rows[0].len());
        let at = |row: usize, column: usize| first + row * across + column % across;
        for row in 1..rows.len() {
            for column in 0..across - usize::from(!are_rings) {
                self.add_face([at(row - 1, column), at(row - 1, column + 1), at(row, column + 1), at(row, column)]);
            }
        }
        if are_rings {
            self.add_face((0..across).rev().map(|column| at(0, column)));
            self.add_face((0..across).map(|column| at(rows.len() - 1, column)));
        }
    }

    /// Each point of the course has its radius.
    pub fn add_tube(&mut self, course: &[(DVec3, f64)], sides: usize, colour: DVec3) {
        let mut across = (course[1].0 - course[0].0).normalize().any_orthonormal_vector();
        let mut rings = Vec::new();
        for (index, &(middle, radius)) in course.iter().enumerate() {
            let way = (course[(index + 1).min(course.len() - 1)].0 - course[index.saturating_sub(1)].0).normalize();
            across = across.reject_from_normalized(way).normalize();
            let corner = |side: usize| {
                let (sine, cosine) = (TAU * side as f64 / sides as f64).sin_cos();
                (middle + (across * cosine + way.cross(across) * sine) * radius, colour)
            };
            rings.push((0..sides).map(corner).collect());
        }
        self.add_grid(&rings, true);
    }

    /// Squares about the Y axis, from the bottom up: the half-width and the height of each.
    pub fn add_square_lathe(&mut self, outline: &[(f64, f64)], colour: DVec3) {
        let square = |&(half, y): &(f64, f64)| {
            [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
                .map(|(x, z)| (dvec3(x * half, y, z * half), colour))
                .to_vec()
        };
        self.add_grid(&outline.iter().map(square).collect::<Vec<_>>(), true);
    }
}
