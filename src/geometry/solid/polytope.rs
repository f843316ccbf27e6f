//! A convex hull that grows a point at a time. Which faces a point sees is decided exactly, so it stays convex.

use glam::DVec3;

/// A face narrower than this share of its length has a normal that is mostly rounding.
const THINNEST: f64 = 1e-11;

/// Above 0 if a point is in front of a triangle. The sign is exact (Shewchuk, 1997).
#[inline]
pub(super) fn side([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|at| robust::Coord3D { x: at.x, y: at.y, z: at.z });
    -robust::orient3d(a, b, c, point)
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Counter-clockwise from outside.
    pub corners: [usize; 3],
    /// Of unit length; or zero, for a face too thin to have one.
    pub normal: DVec3,
    /// Of its plane from the origin; infinite without a normal.
    pub distance: f64,
}

pub(crate) struct Polytope {
    points: Vec<DVec3>,
    pub(super) faces: Vec<Face>,
    rim: Vec<[usize; 2]>,
}

impl Polytope {
    /// `None` if the points are in one plane.
    pub(super) fn tetrahedron(points: [DVec3; 4]) -> Option<Self> {
        let volume = side([points[0], points[1], points[2]], points[3]);
        let (b, c) = if volume > 0.0 { (2, 1) } else { (1, 2) };
        let mut hull =
            Self { points: Vec::with_capacity(16), faces: Vec::with_capacity(32), rim: Vec::with_capacity(16) };
        hull.points.extend(points);
        for corners in [[0, b, c], [b, 0, 3], [c, b, 3], [0, c, 3]] {
            hull.add_face(corners);
        }
        (volume != 0.0).then_some(hull)
    }

    /// The faces of the hull of some points; none if they are in one plane.
    pub fn around(points: &[DVec3]) -> Vec<[DVec3; 3]> {
        let farthest = |distance: &dyn Fn(DVec3) -> f64| {
            points.iter().copied().max_by(|&p, &q| distance(p).total_cmp(&distance(q))).unwrap_or_default()
        };
        let a = farthest(&|point| point.x);
        let b = farthest(&|point| point.distance(a));
        let c = farthest(&|point| (point - a).cross(b - a).length());
        let d = farthest(&|point| side([a, b, c], point).abs());
        let Some(mut hull) = Self::tetrahedron([a, b, c, d]) else { return Vec::new() };
        for &point in points {
            hull.add(point);
        }
        hull.triangles()
    }

    pub(super) fn triangle(&self, face: &Face) -> [DVec3; 3] {
        face.corners.map(|corner| self.points[corner])
    }

    pub(super) fn triangles(&self) -> Vec<[DVec3; 3]> {
        self.faces.iter().map(|face| self.triangle(face)).collect()
    }

    fn add_face(&mut self, corners: [usize; 3]) {
        let [a, b, c] = corners.map(|corner| self.points[corner]);
        let across = (b - a).cross(c - a);
        let longest = a.distance_squared(b).max(a.distance_squared(c));
        let is_sound = across.length_squared() > THINNEST * THINNEST * longest * longest;
        let normal = if is_sound { across.normalize() } else { DVec3::ZERO };
        self.faces.push(Face { corners, normal, distance: if is_sound { normal.dot(a) } else { f64::INFINITY } });
    }

    /// Returns whether the point was outside. If so, it takes the next number.
    pub(super) fn add(&mut self, point: DVec3) -> bool {
        let Self { points, faces, rim } = self;
        faces.retain(|face| {
            let [a, b, c] = face.corners;
            let is_seen = side([points[a], points[b], points[c]], point) > 0.0;
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| is_seen) {
                match rim.iter().position(|edge| *edge == [to, from]) {
                    Some(inner) => drop(rim.swap_remove(inner)),
                    None => rim.push([from, to]),
                }
            }
            !is_seen
        });
        if self.rim.is_empty() {
            return false;
        }
        self.points.push(point);
        while let Some([from, to]) = self.rim.pop() {
            self.add_face([from, to, self.points.len() - 1]);
        }
        true
    }
}
