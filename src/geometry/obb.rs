//! Oriented boxes, and the separating axis test between two of them.
//!
//! Two boxes are apart exactly when one of 15 axes separates them: the three face normals of each, or the cross
//! product of an edge of each. If none does, the axis of least overlap gives the shortest way out.

use super::{DAabb, DRay, Span, TOUCHING};
use crate::base::simd::{F64x4, Vector};
use crate::{Error, Result};
use fearless_simd::prelude::*;
use glam::{DMat3, DQuat, DVec3};

/// Edges whose squared sine is below this are parallel. Their cross product is then mostly rounding, and the face
/// normals give the depth to within a millionth of the boxes' size.
const PARALLEL: f64 = 1e-12;

/// A box with any rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb {
    pub(crate) center: DVec3,
    pub(crate) half: DVec3,
    /// Its own X, Y and Z are the columns.
    pub(crate) axes: DMat3,
}

/// How two boxes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoxContact {
    /// The length of `mtv`; 0 if they only touch.
    pub depth: f64,
    /// The shortest move that takes the second box out of the first.
    pub mtv: DVec3,
    /// A point inside both, near the middle of what they share.
    pub point: DVec3,
}

/// Two boxes seen along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AxisOverlap {
    /// A unit vector, pointing from the first box toward the second.
    pub axis: DVec3,
    /// How far the second must move along it to be clear. Below 0, the axis separates them by that much.
    pub overlap: f64,
}

impl Obb {
    /// A box reaching `half` each way along its own axes. The rotation need not have unit length.
    pub fn new(center: DVec3, half: DVec3, rotation: DQuat) -> Result<Self> {
        if !(center.is_finite() && half.is_finite() && rotation.is_finite()) {
            return Err(Error::invalid("the box has a number that is NaN or infinite"));
        }
        if half.min_element() < 0.0 {
            return Err(Error::invalid("the box has a negative half extent"));
        }
        if !rotation.length_squared().is_normal() {
            return Err(Error::invalid("the box's rotation is zero; no rotation is the quaternion [0, 0, 0, 1]"));
        }
        Ok(Self::turned(center, half, rotation))
    }

    pub(crate) fn turned(center: DVec3, half: DVec3, rotation: DQuat) -> Self {
        Self { center, half, axes: DMat3::from_quat(rotation.normalize()) }
    }

    /// The middle.
    pub fn center(&self) -> DVec3 {
        self.center
    }

    /// Half its size along each of its own axes.
    pub fn half(&self) -> DVec3 {
        self.half
    }

    /// Its rotation, of unit length.
    pub fn rotation(&self) -> DQuat {
        DQuat::from_mat3(&self.axes)
    }

    /// The corners, in the order of [`DAabb::corners`].
    pub fn corners(&self) -> [DVec3; 8] {
        self.own_bounds().corners().map(|corner| self.center + self.axes * corner)
    }

    /// The least axis-aligned box around it.
    #[inline]
    pub fn bounds(&self) -> DAabb {
        let reach = self.axes.abs() * self.half;
        DAabb { min: self.center - reach, max: self.center + reach }
    }

    /// Whether the point is inside or on the surface.
    pub fn contains(&self, point: DVec3) -> bool {
        self.own_bounds().grown(self.slack()).contains(self.axes.transpose() * (point - self.center))
    }

    /// The stretch of a ray inside it.
    pub fn hit(&self, ray: &DRay) -> Option<Span<f64>> {
        let back = self.axes.transpose();
        DRay { origin: back * (ray.origin - self.center), direction: back * ray.direction }.hit_box(self.own_bounds())
    }

    /// Half its length along a unit axis.
    #[inline]
    pub fn reach(&self, axis: DVec3) -> f64 {
        (self.axes.transpose() * axis).abs().dot(self.half)
    }

    /// All 15 axes: this box's X, Y and Z; the other's; then X×X, X×Y and so on to Z×Z. `None` for parallel edges.
    pub fn axis_overlaps(&self, other: &Self) -> [Option<AxisOverlap>; 15] {
        std::array::from_fn(|index| {
            let axis = self.axis(other, index)?;
            Some(AxisOverlap {
                axis,
                overlap: self.reach(axis) + other.reach(axis) - axis.dot(other.center - self.center),
            })
        })
    }

    /// Whether the boxes share any volume. Those that only touch do not, so one can stand on another.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        Pair::new(self, other).least_overlap(self.slack() + other.slack()).is_some()
    }

    /// How the boxes overlap or touch; `None` if they are apart.
    #[inline]
    pub fn contact(&self, other: &Self) -> Option<BoxContact> {
        let (pair, slack) = (Pair::new(self, other), self.slack() + other.slack());
        let (depth, index) = pair.least_overlap(-slack)?;
        let depth = if depth <= slack { 0.0 } else { depth };
        let point = self.center + self.axes * pair.shared_point(slack);
        Some(BoxContact { depth, mtv: self.axis(other, index)? * depth + 0.0, point })
    }

    /// Whether a triangle passes through its inside.
    pub(crate) fn is_cut_by(&self, triangle: [DVec3; 3]) -> bool {
        let corners = triangle.map(|corner| self.axes.transpose() * (corner - self.center));
        let edges = [0, 1, 2].map(|i| corners[(i + 1) % 3] - corners[i]);
        let crossed = edges.into_iter().flat_map(|edge| DVec3::AXES.map(|axis| axis.cross(edge)));
        crossed.chain(DVec3::AXES).chain([edges[0].cross(edges[1])]).filter_map(DVec3::try_normalize).all(|axis| {
            let (along, reach) =
                (DVec3::from(corners.map(|corner| corner.dot(axis))), axis.abs().dot(self.half) - self.slack());
            along.min_element() < reach && along.max_element() > -reach
        })
    }

    fn own_bounds(&self) -> DAabb {
        DAabb { min: -self.half, max: self.half }
    }

    #[inline]
    fn slack(&self) -> f64 {
        TOUCHING * self.half.max_element() + 4.0 * f64::EPSILON * self.center.abs().max_element()
    }

    #[inline]
    fn axis(&self, other: &Self, index: usize) -> Option<DVec3> {
        let axis = match index {
            0..3 => self.axes.col(index),
            3..6 => other.axes.col(index - 3),
            _ => {
                let across = self.axes.col(index / 3 - 2).cross(other.axes.col(index % 3));
                (across.length_squared() > 0.5 * PARALLEL).then(|| across.normalize())?
            }
        };
        Some(if axis.dot(other.center - self.center) < 0.0 { -axis } else { axis })
    }
}

/// The second box in the frame of the first.
struct Pair {
    halves: [DVec3; 2],
    offset: DVec3,
    axes: DMat3,
}

impl Pair {
    #[inline]
    fn new(a: &Obb, b: &Obb) -> Self {
        let back = a.axes.transpose();
        Self { halves: [a.half, b.half], offset: back * (b.center - a.center), axes: back * b.axes }
    }

    /// The least overlap and the index of its axis, or `None` as soon as one is below `floor`.
    #[inline]
    fn least_overlap(&self, floor: f64) -> Option<(f64, usize)> {
        let ([a, b], spans) = (self.halves, self.axes.abs());
        let on_a = a + spans * b - self.offset.abs();
        let on_b = b + spans.transpose() * a - (self.axes.transpose() * self.offset).abs();
        let mut least = (f64::INFINITY, 0);
        for (index, overlap) in on_a.to_array().into_iter().chain(on_b.to_array()).enumerate() {
            least = if overlap < least.0 { (overlap, index) } else { least };
        }
        let [r, s] = [self.axes, spans].map(|matrix| matrix.transpose().to_cols_array_2d());
        let [a, b, t] = [a, b, self.offset].map(|vector| vector.to_array());
        for (i, i1, i2) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            if least.0 < floor {
                return None;
            }
            for (j, j1, j2) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                let squared = r[i1][j] * r[i1][j] + r[i2][j] * r[i2][j];
                let reach = a[i1] * s[i2][j] + a[i2] * s[i1][j] + b[j1] * s[i][j2] + b[j2] * s[i][j1];
                let overlap = reach - (t[i2] * r[i1][j] - t[i1] * r[i2][j]).abs();
                // Comparing signed squares saves the root for the few axes that win.
                if squared > PARALLEL && overlap * overlap.abs() < least.0 * least.0.abs() * squared {
                    least = (overlap / squared.sqrt(), 6 + 3 * i + j);
                }
            }
        }
        (least.0 >= floor).then_some(least)
    }

    /// The mean of the middles of each box's edges, clipped to the other. Boxes that meet always have such an edge.
    #[inline]
    fn shared_point(&self, slack: f64) -> DVec3 {
        let ([a, b], back) = (self.halves, self.axes.transpose());
        // Boxes that pass for touching may be a hair apart, or a millionth of their size at parallel edges.
        for margin in [2.0 * slack, 2e4 * slack] {
            let (of_b, count_b) = clipped_edges(self.offset, self.axes, b, a + margin);
            let (of_a, count_a) = clipped_edges(-(back * self.offset), back, a, b + margin);
            if count_a + count_b > 0.0 {
                return (of_b + self.axes * of_a + self.offset * count_a) / (count_a + count_b);
            }
        }
        self.offset.clamp(-a, a)
    }
}

/// Clips a box's edges, four parallel ones at a time, to the box `±within`. Returns the sum and count of their middles.
#[inline]
fn clipped_edges(center: DVec3, axes: DMat3, half: DVec3, within: DVec3) -> (DVec3, f64) {
    let signs = [F64x4::of([-1.0, 1.0, -1.0, 1.0]), F64x4::of([-1.0, -1.0, 1.0, 1.0])];
    let arms = [0, 1, 2].map(|axis| (axes.col(axis) * half[axis]).to_array());
    let (mut sums, mut count) = ([F64x4::of(0.0); 3], F64x4::of(0.0));
    for [along, u, v] in [[arms[0], arms[1], arms[2]], [arms[1], arms[2], arms[0]], [arms[2], arms[0], arms[1]]] {
        let middles = [0, 1, 2].map(|k| signs[0] * u[k] + signs[1] * v[k] + center[k]);
        let (mut near, mut far) = (F64x4::of(-1.0), F64x4::of(1.0));
        for k in 0..3 {
            let inverse = 1.0 / if along[k].abs() < 1e-150 { 1e-150 } else { along[k] };
            let wall = F64x4::of(within[k].copysign(inverse));
            near = near.max((-wall - middles[k]) * inverse);
            far = far.min((wall - middles[k]) * inverse);
        }
        let (kept, at) = (near.simd_le(far), (near + far) * 0.5);
        (0..3).for_each(|k| sums[k] += kept.select(middles[k] + at * along[k], F64x4::of(0.0)));
        count += kept.select(F64x4::of(1.0), F64x4::of(0.0));
    }
    let total = |lanes: F64x4| (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    (DVec3::from(sums.map(total)), total(count))
}
