//! Eight numbers or vectors at once, with the functions that a shader has. Every machine gives the same answers.

use super::simd::{F32x8, I32x8, Mask8, Vector};
use fearless_simd::prelude::*;
use glam::{Mat3, Vec3};
use std::f32::consts::{LN_2, LOG2_E, TAU};
use std::ops::{Add, Div, Mul, Sub};

pub(crate) const LANES: usize = 8;
/// Added to a number under 2²², it leaves no bits for a fraction.
const ROUNDER: f32 = 12_582_912.0;

/// From `from` at a share of 0 to `to` at 1.
#[inline(always)]
pub(crate) fn mix<A, B>(from: A, to: B, share: F32x8) -> F32x8
where
    F32x8: Vector<A> + Vector<B>,
{
    let from = F32x8::of(from);
    from + (F32x8::of(to) - from) * share
}

#[inline(always)]
pub(crate) fn saturate(value: F32x8) -> F32x8 {
    value.max_precise(0.0).min(1.0)
}

/// From 0 at `from` to 1 at `to`, smoothly.
#[inline(always)]
pub(crate) fn smoothstep<A, B, C>(from: A, to: B, value: C) -> F32x8
where
    F32x8: Vector<A> + Vector<B> + Vector<C>,
{
    let from = F32x8::of(from);
    let share = saturate((F32x8::of(value) - from) / (F32x8::of(to) - from));
    share * share * (3.0 - 2.0 * share)
}

/// The terms of a power series, the constant first.
#[inline(always)]
fn series<const N: usize>(at: F32x8, terms: [f32; N]) -> F32x8 {
    terms.into_iter().rev().fold(F32x8::of(0.0), |sum, term| sum * at + term)
}

/// Good to 0.00001, and to the rounding of the angle.
#[inline(always)]
pub(crate) fn sin(angle: F32x8) -> F32x8 {
    let turns = angle * TAU.recip();
    let part = turns - (turns + ROUNDER - ROUNDER);
    let angle = (0.25 - (0.25 - part.abs()).abs()).copysign(part) * TAU;
    angle * series(angle * angle, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0])
}

/// `1 - exp(-depth)`: the share of the light that a depth of 0 or more stops. Good to 0.00001.
#[inline(always)]
pub(crate) fn opacity(depth: F32x8) -> F32x8 {
    const BIAS: f32 = 127.0;
    let power = (depth * -LOG2_E).max(1.0 - BIAS);
    let whole = power + ROUNDER - ROUNDER;
    let scale: F32x8 = ((whole + BIAS).to_int::<I32x8>() << (f32::MANTISSA_DIGITS - 1)).bitcast();
    1.0 - scale * series((power - whole) * LN_2, [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0])
}

#[derive(Clone, Copy)]
pub(crate) struct Vec3x8 {
    pub x: F32x8,
    pub y: F32x8,
    pub z: F32x8,
}

impl From<Vec3> for Vec3x8 {
    #[inline(always)]
    fn from(each: Vec3) -> Self {
        Self { x: F32x8::of(each.x), y: F32x8::of(each.y), z: F32x8::of(each.z) }
    }
}

impl From<F32x8> for Vec3x8 {
    #[inline(always)]
    fn from(part: F32x8) -> Self {
        Self { x: part, y: part, z: part }
    }
}

impl From<f32> for Vec3x8 {
    #[inline(always)]
    fn from(part: f32) -> Self {
        F32x8::of(part).into()
    }
}

macro_rules! part_by_part {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<Vec3x8>> $operator<T> for Vec3x8 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) }
            }
        }
    )*};
}

part_by_part!(Add add, Sub sub, Mul mul, Div div);

impl Vec3x8 {
    #[inline(always)]
    pub fn from_fn(of_lane: impl FnMut(usize) -> Vec3) -> Self {
        let all: [Vec3; LANES] = std::array::from_fn(of_lane);
        let part = |axis: usize| F32x8::of(std::array::from_fn::<f32, LANES, _>(|lane| all[lane][axis]));
        Self { x: part(0), y: part(1), z: part(2) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    /// Three vectors, each times one of its parts.
    #[inline(always)]
    pub fn blend(self, [a, b, c]: [Vec3; 3]) -> Self {
        Self::from(a) * self.x + Self::from(b) * self.y + Self::from(c) * self.z
    }

    #[inline(always)]
    pub fn transformed(self, matrix: Mat3) -> Self {
        self.blend([matrix.x_axis, matrix.y_axis, matrix.z_axis])
    }

    #[inline(always)]
    pub fn yzx(self) -> Self {
        Self { x: self.y, y: self.z, z: self.x }
    }

    #[inline(always)]
    pub fn zxy(self) -> Self {
        Self { x: self.z, y: self.x, z: self.y }
    }

    #[inline(always)]
    pub fn sin(self) -> Self {
        Self { x: sin(self.x), y: sin(self.y), z: sin(self.z) }
    }

    #[inline(always)]
    pub fn floor(self) -> Self {
        Self { x: self.x.floor(), y: self.y.floor(), z: self.z.floor() }
    }

    #[inline(always)]
    pub fn sum(self) -> F32x8 {
        self.x + self.y + self.z
    }

    #[inline(always)]
    pub fn dot(self, other: impl Into<Self>) -> F32x8 {
        (self * other).sum()
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        self.yzx() * other.zxy() - self.zxy() * other.yzx()
    }

    #[inline(always)]
    pub fn length(self) -> F32x8 {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn normalize_or(self, fallback: Vec3) -> Self {
        let length = self.length();
        Self::select(length.simd_gt(0.0), self * (1.0 / length), fallback.into())
    }

    /// Without its part along a unit vector.
    #[inline(always)]
    pub fn reject_from(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }

    #[inline(always)]
    pub fn lerp(self, to: Self, share: F32x8) -> Self {
        self + (to - self) * share
    }

    #[inline(always)]
    pub fn select(mask: Mask8, chosen: Self, other: Self) -> Self {
        Self { x: mask.select(chosen.x, other.x), y: mask.select(chosen.y, other.y), z: mask.select(chosen.z, other.z) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_opacities_are_those_of_the_standard_library() {
        for step in -40_000..40_000 {
            let value = step as f32 * 0.001;
            assert!((sin(F32x8::of(value))[3] - value.sin()).abs() < 1e-5, "{value}");
            let depth = (value * 0.5).powi(2);
            assert!((opacity(F32x8::of(depth))[5] - (1.0 - (-depth).exp())).abs() < 1e-5, "{depth}");
        }
    }
}
