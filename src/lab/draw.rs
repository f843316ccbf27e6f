//! A plain list of things to draw. It knows no graphics API, so the demos run, and are tested, without one.

pub(crate) use crate::base::colour::Ink;
use crate::geometry::planar::{Convex, edges};
use crate::geometry::triangulate;
use crate::mesh::Frame;
use crate::scene::solids::Solids;
use glam::{DVec2, DVec3, Vec3};
use std::f64::consts::TAU;

/// A point in space. Flat demos lie in the XY plane.
pub(crate) trait Place: Copy {
    fn in_space(self) -> DVec3;
}

impl Place for DVec3 {
    fn in_space(self) -> DVec3 {
        self
    }
}

impl Place for DVec2 {
    fn in_space(self) -> DVec3 {
        self.extend(0.0)
    }
}

/// Drawn over everything, in order. Widths and radii are in interface points.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mark {
    Path {
        points: Vec<Vec3>,
        closed: bool,
        width: f32,
    },
    Dashes([Vec3; 2]),
    Arrow([Vec3; 2]),
    Triangles(Vec<[Vec3; 3]>),
    Dot(Vec3, f32),
    /// Something to drag, and whether the pointer is on it.
    Knob(Vec3, bool),
    /// Centred a number of points above the place.
    Label(Vec3, String, f32),
}

pub(crate) struct Drawing {
    frame: Frame,
    pub marks: Vec<(Mark, Ink)>,
    pub solids: Solids,
}

/// The corners of each face of a box, in the order of `DAabb::corners`.
pub(crate) const BOX_FACES: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

fn box_edges<T: Copy>(corners: [T; 8]) -> impl Iterator<Item = [T; 2]> {
    (0..8).flat_map(move |from| {
        [1, 2, 4].into_iter().filter(move |bit| from & bit == 0).map(move |bit| [corners[from], corners[from | bit]])
    })
}

/// Points around a circle, whose plane the two radii span.
pub(crate) fn circle<P: Place>(center: P, first: P, second: P) -> Vec<DVec3> {
    let around = (0..72).map(|index| DVec2::from_angle(f64::from(index) / 72.0 * TAU));
    around.map(|at| center.in_space() + first.in_space() * at.x + second.in_space() * at.y).collect()
}

pub(crate) fn flat_circle(center: DVec2, radius: f64) -> Vec<DVec3> {
    circle(center, DVec2::X * radius, DVec2::Y * radius)
}

impl Drawing {
    pub fn new(frame: Frame) -> Self {
        Self { frame, marks: Vec::new(), solids: Solids::default() }
    }

    fn local(&self, place: impl Place) -> Vec3 {
        self.frame.local(place.in_space())
    }

    pub fn line<P: Place>(&mut self, ends: [P; 2], ink: Ink, width: f32) {
        self.path(&ends, ink, width);
    }

    pub fn path<P: Place>(&mut self, points: &[P], ink: Ink, width: f32) {
        self.marks.push((
            Mark::Path { points: points.iter().map(|&point| self.local(point)).collect(), closed: false, width },
            ink,
        ));
    }

    pub fn outline<P: Place>(&mut self, points: &[P], ink: Ink, width: f32) {
        self.marks.push((
            Mark::Path { points: points.iter().map(|&point| self.local(point)).collect(), closed: true, width },
            ink,
        ));
    }

    /// A flat polygon, which may be concave.
    pub fn fill<P: Place>(&mut self, points: &[P], ink: Ink) {
        let (points, mut triangles): (Vec<DVec3>, _) =
            (points.iter().map(|point| point.in_space()).collect(), Vec::new());
        if points.len() >= 3 {
            triangulate(&points, |picked| triangles.push(picked.map(|index| self.local(points[index]))));
        }
        self.marks.push((Mark::Triangles(triangles), ink));
    }

    /// A tinted polygon with an outline.
    pub fn panel<P: Place>(&mut self, points: &[P], ink: Ink) {
        self.fill(points, ink.faded(0.2));
        self.outline(points, ink, 2.0);
    }

    pub fn shape(&mut self, shape: &Convex, ink: Ink) {
        match shape.corners[..] {
            [center] if shape.radius > 0.0 => self.panel(&flat_circle(center, shape.radius), ink),
            [point] => self.dot(point, ink, 4.0),
            _ => self.panel(&shape.corners, ink),
        }
    }

    /// The outline of a shape moved by `shift`.
    pub fn ghost(&mut self, shape: &Convex, shift: DVec2, ink: Ink) {
        match shape.corners[..] {
            [center] => self.outline(&flat_circle(center + shift, shape.radius), ink, 1.0),
            _ => edges(&shape.corners).for_each(|edge| self.dashes(edge.map(|end| end + shift), ink)),
        }
    }

    pub fn dashes<P: Place>(&mut self, ends: [P; 2], ink: Ink) {
        self.marks.push((Mark::Dashes(ends.map(|end| self.local(end))), ink));
    }

    pub fn arrow<P: Place>(&mut self, ends: [P; 2], ink: Ink) {
        self.marks.push((Mark::Arrow(ends.map(|end| self.local(end))), ink));
    }

    pub fn dot(&mut self, place: impl Place, ink: Ink, radius: f32) {
        self.marks.push((Mark::Dot(self.local(place), radius), ink));
    }

    pub fn knob(&mut self, place: impl Place, ink: Ink, is_hot: bool) {
        self.marks.push((Mark::Knob(self.local(place), is_hot), ink));
    }

    /// Text just above a place.
    pub fn label(&mut self, place: impl Place, text: impl Into<String>, ink: Ink) {
        self.label_at(place, 18.0, text, ink);
    }

    pub fn label_at(&mut self, place: impl Place, above: f32, text: impl Into<String>, ink: Ink) {
        self.marks.push((Mark::Label(self.local(place), text.into(), above), ink));
    }

    /// The edges of a box, over everything.
    pub fn cage(&mut self, corners: [DVec3; 8], ink: Ink, width: f32) {
        box_edges(corners).for_each(|edge| self.line(edge, ink, width));
    }

    pub fn wire(&mut self, ends: [DVec3; 2], ink: Ink, width: f32) {
        self.solids.wires.push((ends.map(|end| self.local(end)), ink, width));
    }

    pub fn wire_box(&mut self, corners: [DVec3; 8], ink: Ink, width: f32) {
        let corners = corners.map(|corner| self.local(corner));
        self.solids.wires.extend(box_edges(corners).map(|edge| (edge, ink, width)));
    }

    /// Solid triangles. They are lit if the ink is opaque.
    pub fn faces(&mut self, corners: &[DVec3], triangles: impl IntoIterator<Item = [usize; 3]>, ink: Ink) {
        self.painted_faces(corners.iter().map(|&corner| (corner, ink)), triangles);
    }

    /// Like [`Drawing::faces`], with an ink for each corner. The first decides whether they are opaque.
    pub fn painted_faces(
        &mut self,
        corners: impl Iterator<Item = (DVec3, Ink)>,
        triangles: impl IntoIterator<Item = [usize; 3]>,
    ) {
        let (frame, first) = (self.frame, self.solids.corners.len());
        self.solids.corners.extend(corners.map(|(corner, ink)| (frame.local(corner), ink)));
        let list = if self.solids.corners.get(first).is_some_and(|(_, ink)| ink.0[3] == 255) {
            &mut self.solids.opaque
        } else {
            &mut self.solids.clear
        };
        list.extend(triangles.into_iter().flatten().map(|index| (first + index) as u32));
    }

    pub fn face(&mut self, corners: &[DVec3], ink: Ink) {
        let mut triangles = Vec::new();
        triangulate(corners, |picked| triangles.push(picked));
        self.faces(corners, triangles, ink);
    }

    pub fn block(&mut self, corners: [DVec3; 8], ink: Ink) {
        self.faces(&corners, BOX_FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]), ink);
    }

    /// A see-through box with firm edges.
    pub fn glass_box(&mut self, corners: [DVec3; 8], ink: Ink) {
        self.block(corners, ink.faded(0.07));
        self.wire_box(corners, ink, 2.0);
    }
}
